"""The workspace: the Model panel, the canvas and one pane side by side, with the lesson's strip under them."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from svmviz.app.session import Session
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.controls.widgets import column, made, scrolling
from svmviz.ui.panels.base import Drawing, Panel
from svmviz.ui.panels.lesson import LessonStrip
from svmviz.ui.panels.model import ModelPanel
from svmviz.ui.shell.pane import Pane
from svmviz.ui.shell.places import PLACES
from svmviz.ui.shell.stage import Stage

_SHARES = {False: 0.32, True: 0.48}
"""How much of the width a usual and a wide pane take."""


class Workspace(QWidget):
    export_requested = Signal(str)

    def __init__(self, session: Session, canvas: Canvas, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._shares = session, dict(_SHARES)
        self.model, self.lesson = ModelPanel(session), LessonStrip(session)
        self._panels: dict[str, Panel] = {"model": self.model}
        self.stage, self.pane = Stage(session, canvas, actions, self.panel), Pane(self.panel)
        self._splitter = made(QSplitter, childrenCollapsible=False, handleWidth=1)
        for part in scrolling(self.model), self.stage, self.pane:
            self._splitter.addWidget(part)
        layout = column(self._splitter, self.lesson)
        layout.setStretch(0, 1)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.lesson.pane_wanted.connect(self._set_up)
        self._splitter.splitterMoved.connect(self._keep_share)
        self.pane.turned.connect(self._share_out)
        self.open("answer")

    def panel(self, key: str) -> Panel:
        """Each is made when it is first needed."""
        if key not in self._panels:
            self._panels[key] = panel = PLACES[key].make(self._session)
            panel.setParent(self)
            panel.export_requested.connect(lambda: self.export_requested.emit(PLACES[key].title))
            panel.place_requested.connect(self.open)
        return self._panels[key]

    def open(self, key: str) -> Panel:
        """Bring a panel into sight, wherever it lives."""
        if key in PLACES:
            (self.pane.open if PLACES[key].tab else self.stage.views.choose)(key)
        return self.panel(key)

    def _set_up(self, key: str, options: Mapping[str, Any]) -> None:
        """Whatever a lesson does not ask for goes back to its usual place."""
        self.stage.views.show_other("")
        if PLACES[key].tab is None:
            self.open("answer")
        self.open(key).set_up(**options)

    def drawings(self) -> dict[str, Drawing]:
        """The pictures that can be exported: those that need only the current frame, and results that still hold."""
        panels = {place.title: self.panel(key) for key, place in PLACES.items()}
        return {title: drawing for title, panel in panels.items() if panel.up_to_date and (drawing := panel.drawing())}

    def reset(self) -> None:
        self._shares = dict(_SHARES)
        self.lesson.finish()
        self.stage.views.show_other("")
        self.open("answer")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_out()

    def _share_out(self) -> None:
        model, pane = (
            29 * self.fontMetrics().horizontalAdvance("0"),
            round(self.width() * self._shares[PLACES[self.pane.key].wide]),
        )
        self._splitter.setSizes([model, self.width() - model - pane - 2, pane])

    def _keep_share(self) -> None:
        self._shares[PLACES[self.pane.key].wide] = self.pane.width() / self.width()
