"""The middle of the window: the canvas, with its views above it and the transport below."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from svmviz.app.session import Session
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.canvas.hint import Hint
from svmviz.ui.canvas.views import ViewSwitch
from svmviz.ui.controls.caption import Caption
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.sizes import digits_wide
from svmviz.ui.controls.theme import on_paper
from svmviz.ui.panels.base import Panel
from svmviz.ui.shell.places import PLACES
from svmviz.ui.shell.transport import Transport

_LEAST_HINT = 30
"""In digits. With less room beside the switch, the hint goes under it."""


class Stage(QWidget):
    def __init__(
        self, session: Session, canvas: Canvas, actions: Mapping[str, QAction], panel: Callable[[str], Panel]
    ) -> None:
        super().__init__()
        self._session, self._canvas, self._panel = session, canvas, panel
        others = {key: (place.name, place.tip) for key, place in PLACES.items() if place.tab is None}
        self.views = ViewSwitch(session, others)
        self.views.switched.connect(self._show_view)
        self.hint, self.note = Hint(session, canvas), Caption(1)
        self.transport = Transport(session, actions)
        self._stack = QStackedWidget()
        self._stack.addWidget(canvas)
        self._heading = row(self.views, self.hint, spacing=2)
        self._heading.setContentsMargins(6, 3, 6, 0)
        self._heading.setStretch(1, 1)
        self.foot = column()
        layout = column(self._heading, self.note, self._stack, self.foot, self.transport, spacing=0)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        on_paper(self)
        canvas.legend.least_lines = 2
        session.document.replaced.connect(canvas.legend.shrink)
        session.document.changed.connect(self._arrange)
        for signal in session.pictured, session.document.replaced:
            signal.connect(lambda: self.note.setText(session.picture.note if session.picture else ""))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        experiment, way = self._session.experiment, QBoxLayout.Direction
        self.note.setVisible(
            self._canvas is self._stack.currentWidget() and experiment.sliced and experiment.projection.kind != "margin"
        )
        room = self.width() - self.views.sizeHint().width()
        beside = room >= digits_wide(self, _LEAST_HINT)
        if (direction := way.LeftToRight if beside else way.TopToBottom) != self._heading.direction():
            self._heading.setDirection(direction)

    def _show_view(self, key: str) -> None:
        view = self._panel(key) if key else self._canvas
        if self._stack.indexOf(view) < 0:
            self._stack.addWidget(view)
        self._stack.setCurrentWidget(view)
        self.hint.stand_in(PLACES[key].tip if key else "")
        self._arrange()
