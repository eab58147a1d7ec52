"""The classes' weights: equal, balanced, or one typed for each."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from svmviz.app.session import Session
from svmviz.core.data.dataset import Label
from svmviz.core.notation import exact
from svmviz.core.svm.settings import SETTINGS
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.text import elided, label
from svmviz.ui.controls.typed import typed_number
from svmviz.ui.controls.widgets import choose, combo, number_edit, show_text

_WEIGHTINGS = {"equal": "Equal", "balanced": "Balanced", "each": "For each class"}


class WeightControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.weighting = combo("Class weights", SETTINGS["class_weight"].help, _WEIGHTINGS, self._set_weighting)
        self.fields: dict[Label, QLineEdit] = {}
        self._form = QFormLayout()
        self.setLayout(column(row("Weights", self.weighting), self._form))

    def refresh(self) -> None:
        given = self._session.experiment.settings.class_weight
        weighting = "each" if isinstance(given, tuple) else given or "equal"
        choose(self.weighting, weighting)
        weights = self._weights() if weighting == "each" else {}
        if list(weights) != list(self.fields):
            self._make_fields(list(weights))
        for own, weight in weights.items():
            show_text(self.fields[own], exact(weight))

    def _make_fields(self, classes: list[Label]) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self.fields = {}
        for code, own in enumerate(classes):
            name, tip = self._session.experiment.class_name(code), "This class's C is multiplied by it."
            self.fields[own] = number_edit(f"Weight of {name}", tip, partial(self._weigh, own))
            self._form.addRow(label(elided(self, name, 14)), self.fields[own])

    def _weights(self) -> dict[Label, float]:
        experiment = self._session.experiment
        given = experiment.settings.class_weight
        return {own: dict(given if isinstance(given, tuple) else ()).get(own, 1.0) for own in experiment.classes}

    def _set_weighting(self, weighting: str) -> None:
        self._session.set(class_weight={"equal": None, "balanced": "balanced", "each": self._weights()}[weighting])

    def _weigh(self, own: Label, text: str) -> None:
        self._session.set(class_weight=self._weights() | {own: typed_number(text)})
        self.refresh()
