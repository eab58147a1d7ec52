"""A part of a panel that stays out of the way until it is wanted."""

from collections.abc import Callable

from PySide6.QtWidgets import QToolButton, QWidget

from svmviz.ui.controls.widgets import column, control, made, row


class Fold(QWidget):
    def __init__(self, title: str, tip: str, body: QWidget, opened: Callable[[], object]) -> None:
        super().__init__()
        self._title, self.body, self._opened = title, body, opened
        self.button = control(made(QToolButton, checkable=True), title, tip)
        self.button.toggled.connect(self._turn)
        layout = column(row(self.button, None), body)
        layout.setSpacing(2)
        self.setLayout(layout)
        self._turn()

    @property
    def is_open(self) -> bool:
        return self.button.isChecked()

    def _turn(self) -> None:
        self.button.setText(f"{'▾' if self.is_open else '▸'} {self._title}")
        self.button.setStyleSheet("QToolButton { background: transparent; font-weight: bold; }" * self.is_open)
        self.setContentsMargins(0, 0, 0, 10 * self.is_open)
        if self.is_open:
            self._opened()
        self.body.setVisible(self.is_open)
