"""The workspace: the Model panel, the canvas and one pane side by side, with the lesson's strip under them."""

import math
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from svmviz.app.session import Session
from svmviz.scene.legends import legend_tip
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.controls.layouts import column, holding, scrolling
from svmviz.ui.controls.sizes import digits_wide
from svmviz.ui.controls.theme import set_zoom
from svmviz.ui.controls.widgets import made
from svmviz.ui.panels.answer import AnswerPanel
from svmviz.ui.panels.base import Drawing, Panel
from svmviz.ui.panels.lesson import LessonStrip
from svmviz.ui.panels.model import ModelPanel
from svmviz.ui.render.legend import Legend
from svmviz.ui.shell.lectern import Lectern
from svmviz.ui.shell.messages import Messages
from svmviz.ui.shell.pane import NARROWEST, Pane
from svmviz.ui.shell.places import PLACES
from svmviz.ui.shell.stage import Stage

# Widths are counted in digits of the usual font. These are for a laptop's screen, on which text has its usual size.
_WINDOW, _MODEL, _CANVAS, _ROOMY_CANVAS = 176, 30, 54, 62
_PANE = {False: 56, True: 80}
"""A usual and a wide one."""
_NARROWEST_PANE = {False: NARROWEST, True: 70}
_LARGEST_ZOOM = 1.45
_BETWEEN_IMPORTS_MS = 200
_LECTURE_ZOOM, _LECTURE_PANE_ZOOM, _LECTURE_HEIGHT, _LECTURE_MODEL = 1.5, 1.15, 100, 26


class Workspace(QWidget):
    export_requested = Signal(str)

    def __init__(self, session: Session, canvas: Canvas, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._arithmetic = session, actions["arithmetic"]
        self._shares = {wide: digits / _WINDOW for wide, digits in _PANE.items()}
        self._lecturing = self._stepping = self._followed = False
        self.model, self.lesson, self.messages = ModelPanel(session), LessonStrip(session), Messages(session)
        self.lectern = Lectern(session, actions)
        self._panels: dict[str, Panel] = {"model": self.model}
        self.stage, self.pane = Stage(session, canvas, actions, self.panel), Pane(session, self.panel)
        self.stage.foot.addWidget(self.lectern.summary)
        beside = column(self.model, self.lectern)
        beside.setStretchFactor(self.lectern, 1)
        self.side = scrolling(holding(beside))
        self._splitter = made(QSplitter, childrenCollapsible=False, handleWidth=1)
        for part in self.side, self.stage, self.pane:
            self._splitter.addWidget(part)
        layout = column(self._splitter, self.lesson, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._explain_legends(canvas)
        self.model.formula_wanted.connect(lambda: self._set_up("kernel", {"typing": True}))
        self.lesson.pane_wanted.connect(self._set_up)
        self._splitter.splitterMoved.connect(self._keep_share)
        self.lectern.more.clicked.connect(lambda more: self.model.set_brief(not more))
        self.pane.turned.connect(self._on_turn)
        self.pane.leave.clicked.connect(self._hide_pane)
        session.document.changed.connect(self._follow_run)
        answer = self.open("answer")
        assert isinstance(answer, AnswerPanel)
        self.lesson.running.connect(answer.set_guided)
        for turn, place in enumerate(PLACES.values(), 1):  # All at once, their imports would hold up the export dialog.
            QTimer.singleShot(turn * _BETWEEN_IMPORTS_MS, self, lambda place=place: place.kind)

    def panel(self, key: str) -> Panel:
        """Each is made when it is first needed."""
        if key not in self._panels:
            self._panels[key] = panel = PLACES[key].make(self._session)
            panel.setParent(self)
            panel.export_requested.connect(lambda: self.export_requested.emit(PLACES[key].title))
            panel.place_requested.connect(self.open)
            self._explain_legends(panel)
        return self._panels[key]

    def open(self, key: str) -> Panel:
        """Bring a panel into sight, wherever it lives."""
        if key in PLACES and PLACES[key].tab:
            self.pane.show()
            self.pane.open(key)
        elif key in PLACES:
            self.stage.views.choose(key)
        return self.panel(key)

    def drawings(self) -> dict[str, Drawing]:
        """The pictures that can be exported: those that need only the current frame, and results that still hold."""
        return {place.title: drawing for key, place in PLACES.items() if (drawing := self._drawing(key))}

    def reset(self) -> None:
        self._shares = {wide: digits / _WINDOW for wide, digits in _PANE.items()}
        self.lesson.finish()
        self._set_up("answer", {})

    def set_lecturing(self, lecturing: bool) -> None:
        """A lecture has the pane only while it is asked for."""
        self._lecturing = lecturing
        self.model.set_brief(lecturing)
        self.lectern.more.setChecked(False)
        self.model.slice.flatten.setVisible(not lecturing)
        self.lectern.setVisible(lecturing)
        self.pane.leave.setVisible(lecturing)
        self.lectern.refresh()
        self.pane.setVisible(not lecturing or (self.lesson.lesson is not None and self.pane.key != "answer"))
        self._on_turn()

    def toggle_arithmetic(self) -> None:
        if self.pane.isHidden() or self.pane.key != "step":
            self.open("step")
        else:
            self._hide_pane()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_out()

    def _drawing(self, key: str) -> Drawing | None:
        if panel := self._panels.get(key):
            return panel.drawing() if panel.up_to_date else None
        return PLACES[key].kind.usual_drawing(self._session.frame) if self._session.frame else None

    def _explain_legends(self, holder: QWidget) -> None:
        for legend in holder.findChildren(Legend):
            legend.explain = lambda label: legend_tip(label, self._session.frame)

    def _set_up(self, key: str, options: Mapping[str, Any]) -> None:
        """Whatever a lesson does not ask for goes back to its usual place."""
        self.stage.views.show_other("")
        if PLACES[key].tab is None:
            self.open("answer")
        self.open(key).set_up(**options)
        if self._lecturing and self.pane.key == "answer":
            self._hide_pane()

    def _hide_pane(self) -> None:
        self.pane.hide()
        self._on_turn()

    def _follow_run(self) -> None:
        """A run turns the pane from Answer to Step, and its end turns it back, unless the user has turned it since."""
        was_stepping, self._stepping = self._stepping, self._session.experiment.step is not None
        if was_stepping == self._stepping or self._lecturing or self.lesson.lesson:
            return
        if self._stepping and self.pane.key == "answer":
            self.open("step")
            self._followed = True
        elif not self._stepping and self._followed:
            self.open("answer")

    def _on_turn(self) -> None:
        self._followed = False
        if PLACES[self.pane.key].tab == "Step":
            self.model.bring_out_rule()
        self._arithmetic.setChecked(not self.pane.isHidden() and self.pane.key == "step")
        home = self.lectern.foot if self.pane.isHidden() else self.pane.foot
        if home.indexOf(self.messages) < 0:
            home.addWidget(self.messages)
        self._share_out()

    @property
    def _digit(self) -> float:
        return digits_wide(self, 100) / 100

    @property
    def _wide(self) -> bool:
        """Where the settings keep their place beside it, a tab with one wide panel is wide for all, and holds still."""
        shown = PLACES[self.pane.key]
        if self._lecturing:  # An audience cannot scroll.
            return shown.wide or self.pane.key == "step"
        has_room = self.width() / self._digit >= _MODEL + _ROOMY_CANVAS + _PANE[True]
        return shown.wide or (has_room and any(place.wide for place in PLACES.values() if place.tab == shown.tab))

    def _share_out(self) -> None:
        """The pane gets its share, and the canvas the rest. Where that is too little, the side makes way."""
        digit, wide = self._digit, self._wide
        width, height = self.width() / digit, self.height() / digit
        if self._lecturing:
            screen = min(width / _WINDOW, height / _LECTURE_HEIGHT)
            zoom, side_digits = max(_LECTURE_ZOOM * screen, 1), _LECTURE_MODEL
            pane_zoom = max(_LECTURE_PANE_ZOOM * screen, 1)
            pane = _PANE[wide] * pane_zoom * min(width / _WINDOW, 1)
        else:
            zoom, side_digits = _grown(width / _WINDOW), _MODEL
            pane = self._shares[wide] * width
            pane_zoom = _grown(pane / _PANE[wide])
        pane = 0 if self.pane.isHidden() else max(pane, _NARROWEST_PANE[wide])
        side = side_digits * zoom
        if pane and (wide or self._lecturing) and width - side - pane < _CANVAS * math.sqrt(zoom):
            side = 0
        set_zoom(self.side, zoom)
        set_zoom(self.stage, zoom)
        set_zoom(self.lesson, min(zoom, 1.1 * pane_zoom))
        self._zoom_pane(pane_zoom)
        self.side.setFixedWidth(round(side_digits * zoom * digit))
        self.side.setVisible(side > 0)
        self.lectern.summary.setVisible(self._lecturing and not side)
        self._splitter.setSizes([round(digit * each) for each in (side, width - side - pane, pane)])

    def _keep_share(self) -> None:
        if not self._lecturing:
            wide = self._wide
            self._shares[wide] = self.pane.width() / self.width()
            self._zoom_pane(_grown(self.pane.width() / digits_wide(self, _PANE[wide])))

    def _zoom_pane(self, zoom: float) -> None:
        set_zoom(self.pane, zoom)
        set_zoom(self.messages, zoom)


def _grown(room: float) -> float:
    """Text grows more slowly than its room, so that more of it fits too."""
    return min(max(math.sqrt(room), 1), _LARGEST_ZOOM)
