"""The pane beside the canvas. It shows one panel at a time, under a row of tabs."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QStackedWidget, QToolButton, QWidget

from svmviz.app.session import Session
from svmviz.ui.controls.layouts import column, holding, row, scrolling
from svmviz.ui.controls.sizes import digits_wide
from svmviz.ui.controls.switch import Switch
from svmviz.ui.controls.text import label
from svmviz.ui.controls.theme import on_paper
from svmviz.ui.controls.widgets import control, made
from svmviz.ui.panels.base import Panel
from svmviz.ui.shell.places import HELP, PLACES, TABS

NARROWEST = 50
"""In digits: enough for the tabs."""


class Pane(QWidget):
    turned = Signal()

    def __init__(self, session: Session, panel: Callable[[str], Panel]) -> None:
        super().__init__()
        self._session, self._panel, self.key = session, panel, ""
        self._pages: dict[str, QScrollArea] = {}
        self._last = {place.tab: key for key, place in reversed(PLACES.items())}
        self.tabs = Switch(
            {tab: (tab, tip) for tab, tip in TABS.items()}, lambda tab: self.open(self._last[tab]), "tab"
        )
        self.panels = Switch({key: (place.name, place.tip) for key, place in PLACES.items() if place.tab}, self.open)
        self._panels_row, self._stack = holding(row(None, self.panels)), QStackedWidget()
        self._untrained = True
        """Whether the experiment has no picture yet. After another experiment, it waits until that is late."""
        self._stand_in = holding(column(label("Training the model…", "muted"), None, margin=9))
        self._stack.addWidget(self._stand_in)
        self._panels_row.setContentsMargins(9, 6, 9, 0)
        heading = QFrame()
        heading.setProperty("role", "tabs")
        self.leave = control(made(QToolButton, text="Hide ▸"), "Hide the pane", "Give the canvas this room.")
        self.leave.hide()
        heading.setLayout(row(self.leave, None, self.tabs))  # On the right, they hold still as the pane widens.
        self.foot = column()
        layout = column(heading, self._panels_row, self._stack, self.foot, spacing=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        # What it holds has no say in its width, since a layout goes on asking for the last panel's for a moment.
        self.setMinimumWidth(digits_wide(self, NARROWEST))
        on_paper(self)
        session.waiting.connect(self._follow_picture)
        session.pictured.connect(self._follow_picture)

    def open(self, key: str) -> None:
        tab = PLACES[key].tab
        assert tab is not None
        if (focused := QApplication.focusWidget()) and self._stack.isAncestorOf(focused) and key != self.key:
            focused.clearFocus()  # Qt would hand it to the next panel's first field, which would then take the keys.
        self.key = self._last[tab] = key
        self.tabs.mark(tab)
        self.tabs.buttons[HELP].setVisible(tab == HELP)
        self.panels.mark(key)
        for other, button in self.panels.buttons.items():
            button.setVisible(PLACES[other].tab == tab)
        self._panels_row.setVisible(sum(place.tab == tab for place in PLACES.values()) > 1)
        self.turned.emit()
        if key not in self._pages:
            self._pages[key] = scrolling(self._panel(key))
            self._stack.addWidget(self._pages[key])
        self._show_page()

    def _follow_picture(self) -> None:
        self._untrained = self._session.frame is None
        self._show_page()

    def _show_page(self) -> None:
        waits = self._untrained and self._panel(self.key).needs_picture
        self._stack.setCurrentWidget(self._stand_in if waits else self._pages[self.key])
