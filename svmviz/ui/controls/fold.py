"""A part of a panel that stays out of the way until it is wanted."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.widgets import unfolder


class Fold(QWidget):
    def __init__(self, title: str, tip: str, body: QWidget, opened: Callable[[], object]) -> None:
        super().__init__()
        self.body, self._opened = body, opened
        self.button = unfolder(title, tip)
        self.button.toggled.connect(self._turn)
        self.setLayout(column(row(self.button, None), body, spacing=2))
        self._turn()

    @property
    def is_open(self) -> bool:
        return self.button.isChecked()

    def _turn(self) -> None:
        self.button.setStyleSheet("QToolButton { background: transparent; font-weight: bold; }" * self.is_open)
        self.setContentsMargins(0, 0, 0, 10 * self.is_open)
        if self.is_open:
            self._opened()
        self.body.setVisible(self.is_open)
