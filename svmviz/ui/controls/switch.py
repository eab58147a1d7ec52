"""A row of buttons of which one is chosen."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from svmviz.ui.controls.layouts import row
from svmviz.ui.controls.widgets import control, made


class Switch(QWidget):
    """`choices` has a name and a tip for each key. A click only calls `act`: the owner then marks what is chosen."""

    def __init__(
        self, choices: Mapping[str, tuple[str, str]], act: Callable[[str], object], role: str = "pill"
    ) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self.chosen = ""
        self._act = act
        for key, (name, tip) in choices.items():
            self.buttons[key] = button = control(made(QToolButton, text=name, checkable=True), name, tip)
            button.setProperty("role", role)
            button.clicked.connect(partial(self._on_click, key))
        self.setLayout(row(*self.buttons.values(), spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def mark(self, chosen: str) -> None:
        self.chosen = chosen
        for key, button in self.buttons.items():
            button.setChecked(key == chosen)

    def _on_click(self, key: str, *_: object) -> None:
        self.mark(self.chosen)
        self._act(key)
