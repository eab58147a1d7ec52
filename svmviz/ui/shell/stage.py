"""The middle of the window: the canvas, with its views above it and the transport below."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from svmviz.app.session import Session
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.canvas.views import ViewSwitch
from svmviz.ui.controls.widgets import column, label, row
from svmviz.ui.panels.base import Panel
from svmviz.ui.shell.places import PLACES
from svmviz.ui.shell.transport import Transport


class Stage(QWidget):
    def __init__(
        self, session: Session, canvas: Canvas, actions: Mapping[str, QAction], panel: Callable[[str], Panel]
    ) -> None:
        super().__init__()
        self._canvas, self._panel = canvas, panel
        others = {key: (place.name, place.tip) for key, place in PLACES.items() if place.tab is None}
        self.views = ViewSwitch(session, others)
        self.views.switched.connect(self._show_view)
        self.note = label(role="muted", wrap=True)
        self.transport = Transport(session, actions)
        self._stack = QStackedWidget()
        self._stack.addWidget(canvas)
        heading = row(self.views, self.note, margin=5)
        heading.setStretch(1, 1)
        layout = column(heading, self._stack, self.transport)
        layout.setStretch(1, 1)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(self.palette().ColorRole.Base)
        session.pictured.connect(lambda: self.note.setText(session.picture.note if session.picture else ""))

    def _show_view(self, key: str) -> None:
        view = self._panel(key) if key else self._canvas
        self._stack.setCurrentIndex(
            self._stack.addWidget(view) if view.parent() is not self._stack else self._stack.indexOf(view)
        )
