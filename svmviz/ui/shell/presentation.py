"""Presentation mode: the workspace full screen, with only what a lecture needs, large enough for the back row."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QToolBar

from svmviz.ui.shell.slides import Slides
from svmviz.ui.shell.workspace import Workspace

_PUT_AWAY = ("brush", "select", "erase")
"""A clicker's button for a blank screen sends B, which must not take up the brush."""
_TAKEN_OUT = ("pointer", "arithmetic")


class Presentation:
    def __init__(
        self, window: QMainWindow, workspace: Workspace, slides: Slides, actions: Mapping[str, QAction]
    ) -> None:
        self._window, self._workspace, self._slides, self._actions = window, workspace, slides, actions
        self._before: Qt.WindowState | None = None
        self._offer_commands()

    @property
    def on(self) -> bool:
        return self._before is not None

    def set_on(self, on: bool) -> None:
        window = self._window
        if on == self.on:
            return
        for bar in window.menuBar(), window.statusBar(), *window.findChildren(QToolBar):
            bar.setVisible(not on)
        self._workspace.set_lecturing(on)
        if self._before is None:
            self._before = window.windowState()
            self._slides.begin()
            window.showFullScreen()
        else:
            state, self._before = self._before, None
            window.setWindowState(state)
        self._offer_commands()

    def _offer_commands(self) -> None:
        for key in _PUT_AWAY:
            self._actions[key].setEnabled(not self.on)
        for key in _TAKEN_OUT:
            self._actions[key].setEnabled(self.on)
