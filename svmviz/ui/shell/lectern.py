"""What a lecture has in place of the bars: the key figures, and the few buttons that it needs."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QWidget

from svmviz.app.session import Session
from svmviz.scene.explanations import figure_tip
from svmviz.scene.formulas import unbroken
from svmviz.scene.summary import key_figures
from svmviz.ui.controls.caption import Caption
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.text import tip_text
from svmviz.ui.controls.widgets import action_button, unfolder

_LINES = 6
_BUTTONS = (("pointer", "add", "pin"), ("arithmetic", "present"))


class Lectern(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self.lines = [Caption(1, Qt.AlignmentFlag.AlignLeft, QPalette.ColorRole.WindowText) for _ in range(_LINES)]
        self.summary = Caption(1, role=QPalette.ColorRole.WindowText)
        """The same figures, to stand under the canvas while a wide pane has the lectern's room."""
        self.summary.hide()
        self.name = Caption(1, Qt.AlignmentFlag.AlignLeft)
        self.buttons = {key: action_button(actions[key]) for keys in _BUTTONS for key in keys}
        for each in self.buttons.values():
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        buttons = (row(*(self.buttons[key] for key in keys), None) for keys in _BUTTONS)
        self.more = unfolder("More settings", "Show them all.")
        self.foot = column()
        """Where the messages stand while there is no pane."""
        layout = column(self.more, *self.lines, self.foot, None, self.name, *buttons, margin=9, spacing=3)
        layout.insertSpacing(1, 14)
        self.setLayout(layout)
        self.hide()
        session.pictured.connect(self.refresh)
        session.waiting.connect(self.refresh)

    def refresh(self) -> None:
        if self.isHidden():
            return
        frame = self._session.frame
        figures = list(key_figures(frame).items()) if frame else []
        for place, line in enumerate(self.lines):
            key, text = figures[place] if place < len(figures) else ("", "")
            line.setText(text)
            line.setVisible(bool(text))
            line.setToolTip(tip_text(figure_tip(key, frame)) if frame and key else "")
        self.summary.setText("  ·  ".join(unbroken(text) for _, text in figures))
        self.name.setText(self._session.experiment.name)
