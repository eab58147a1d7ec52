"""Notes, advice and refusals. They stand beside the canvas, where they hide no point and move none."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from svmviz.app.session import Session
from svmviz.core.errors import Remedy
from svmviz.core.notation import shortened
from svmviz.core.study.frame import Frame
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.text import label
from svmviz.ui.controls.theme import close_button
from svmviz.ui.controls.widgets import button


class _Card(QFrame):
    def __init__(self, role: str, action: QPushButton | None = None) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumWidth(1)  # One very long word must not widen the pane.
        self.dismiss = close_button("Dismiss", "Hide this message.")
        self.dismiss.clicked.connect(self.hide)
        words = column(self.text) if action is None else column(self.text, row(action, None))
        layout = row(words, self.dismiss, margin=9)
        layout.setStretch(0, 1)
        layout.setAlignment(self.dismiss, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.hide()

    def tell(self, text: str) -> None:
        self.text.setText(shortened(text, 700))
        self.setVisible(bool(text))


class _NoticeCard(_Card):
    """What was guessed about a file, or changed in saving one."""

    columns_requested = Signal()

    def __init__(self, session: Session) -> None:
        tip = "Choose the variable, label, axes and classes."
        columns = button("Choose columns…", tip, lambda: self.columns_requested.emit())
        super().__init__("note", columns)
        self._document, self.columns = session.document, columns
        session.document.replaced.connect(self._show_notes)

    def tell(self, text: str) -> None:
        self.columns.hide()
        super().tell(text)

    def _show_notes(self) -> None:
        self.tell(" ".join(self._document.origin.notes))
        self.columns.setVisible(self._document.origin.source is not None)


class _AdviceCard(_Card):
    """What is missing or doubtful, for as long as it is."""

    def __init__(self, session: Session) -> None:
        remedy = button("Remedy", "Do what the message suggests.", lambda: self._apply())
        super().__init__("advice", remedy)
        self._session, self.remedy = session, remedy
        self._offered: Remedy | None = None
        self.dismiss.hide()
        session.pictured.connect(self._refresh)
        session.waiting.connect(lambda: self.remedy.setEnabled(False))
        session.document.replaced.connect(self.hide)

    def _refresh(self) -> None:
        if (frame := self._session.frame) is None:
            return
        if frame.model is None:
            text, self._offered = _missing(frame), frame.remedy
        else:
            text, self._offered = frame.model.advice, frame.model.trouble.remedy if frame.model.trouble else None
        self.remedy.setText(self._offered.label if self._offered else "")
        self.remedy.setVisible(bool(self._offered))
        self.remedy.setEnabled(True)
        self.tell(text)

    def _apply(self) -> None:
        if self._offered:
            self._session.set(**self._offered.changes)


class _RefusalCard(_Card):
    """Why something was refused, until the next edit or step."""

    def __init__(self, session: Session) -> None:
        super().__init__("refusal")
        self._session, self._step = session, session.experiment.step
        session.refused.connect(self.tell)
        session.document.history.indexChanged.connect(self.hide)
        session.document.replaced.connect(self.hide)
        session.document.changed.connect(self._on_change)

    def _on_change(self) -> None:
        if (step := self._session.experiment.step) != self._step:
            self._step = step
            self.hide()


class Messages(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.notice, self.advice, self.refusal = _NoticeCard(session), _AdviceCard(session), _RefusalCard(session)
        self.setLayout(column(self.notice, self.advice, self.refusal, spacing=1))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)


def _missing(frame: Frame) -> str:
    experiment = frame.experiment
    if experiment.projection.kind == "margin" and len(experiment.classes_trained) < 2:
        return "The margin view needs a model. Go back to the plane, and add points there."
    if not len(experiment.points):
        return "Click to add points, type them in the Points tab, or drop a data file on the window."
    if experiment.settings.task == "classification" and len(np.unique(experiment.points.codes)) == 1:
        return "Add points of a second class: right-click, or choose a class above. Or set the type to One class."
    return frame.problem
