"""Presentation mode: the canvas and the transport alone, large enough for the back row."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QMainWindow, QToolBar

from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.controls.theme import set_zoom
from svmviz.ui.shell.workspace import Workspace

_ZOOM = 1.7


class Presentation:
    def __init__(self, window: QMainWindow, canvas: Canvas, workspace: Workspace) -> None:
        self._window, self._canvas, self._transport = window, canvas, workspace.stage.transport
        self._sides = workspace.model, workspace.pane
        self._before: tuple[QByteArray, Qt.WindowState] | None = None

    def set_on(self, on: bool) -> None:
        window, zoom = self._window, _ZOOM if on else 1.0
        if on == (self._before is not None):
            return
        for part in self._canvas, self._transport:
            set_zoom(part, zoom)
        self._transport.set_zoom(zoom)
        window.menuBar().setVisible(not on)
        window.statusBar().setVisible(not on)
        for side in self._sides:
            side.setVisible(not on)
        if self._before is None:
            self._before = window.saveState(), window.windowState()
            for widget in window.findChildren(QToolBar):
                widget.hide()
            window.showFullScreen()
        else:
            (layout, state), self._before = self._before, None
            window.setWindowState(state)
            window.restoreState(layout)
        self._canvas.redraw()
        self._transport.refresh()
