"""The number of folds of a cross-validation."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from svmviz.core.study.experiment import Experiment
from svmviz.ui.controls.widgets import control

_USUAL, _MOST = 5, 1000


class FoldsBox(QSpinBox):
    def __init__(self, act: Callable[[], object] = lambda: None) -> None:
        super().__init__(minimum=2, maximum=_MOST, value=_USUAL, suffix=" folds")
        control(self, "Folds", "Train this many times, each time testing on a different part of the training points.")
        self.setKeyboardTracking(False)
        self._wanted, self._act = _USUAL, act
        self.valueChanged.connect(self._on_change)

    def suited_to(self, experiment: Experiment) -> int:
        """As many as were asked for, or one for each point while there are fewer."""
        with QSignalBlocker(self):
            self.setValue(min(self._wanted, int((~experiment.held_out).sum())))
        return self.value()

    def _on_change(self, folds: int) -> None:
        self._wanted = folds
        self._act()
