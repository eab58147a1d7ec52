"""The bars that speak: notes above the canvas, refusals on it, and the model's state below it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QStatusBar, QToolButton, QWidget

from svmviz.app.session import Session
from svmviz.core.notation import shortened
from svmviz.scene.palette import DARK
from svmviz.scene.summary import facts, verdict
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.controls.theme import icon
from svmviz.ui.controls.widgets import button, control, footer, label


class _Bar(QFrame):
    def __init__(self, role: str, *buttons: QWidget) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = control(QToolButton(), "Dismiss", "Hide this message.")
        dismiss.setIcon(icon("close", DARK.muted))
        dismiss.clicked.connect(self.hide)
        self.setLayout(footer(self.text, *buttons, dismiss, margin=6))
        self.hide()

    def tell(self, text: str) -> None:
        self.text.setText(shortened(text, 700))
        self.setVisible(bool(text))


class NoticeBar(_Bar):
    """What was guessed about a file, or changed in saving one."""

    def __init__(self, session: Session, choose_columns: Callable[[], None]) -> None:
        columns = button("Choose columns…", "Choose the variable, label, axes and classes.", choose_columns)
        super().__init__("note", columns)
        self._document, self.columns = session.document, columns
        session.document.replaced.connect(self._show_notes)

    def tell(self, text: str) -> None:
        self.columns.hide()
        super().tell(text)

    def _show_notes(self) -> None:
        self.tell(" ".join(self._document.origin.notes))
        self.columns.setVisible(self._document.origin.source is not None)


class RefusalBar(_Bar):
    """Why something was refused, until the next edit. It lies on the canvas, so that nothing moves under the mouse."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__("refusal")
        self._session, self._canvas, self._step = session, canvas, session.experiment.step
        self.setParent(canvas)
        self.hide()
        session.refused.connect(self.tell)
        session.document.history.indexChanged.connect(self.hide)
        session.document.changed.connect(self._on_change)
        canvas.plot.stage.sigResized.connect(self._place)

    def tell(self, text: str) -> None:
        super().tell(text)
        self._place()
        self.raise_()

    def _place(self) -> None:
        self.setGeometry(0, 0, self._canvas.width(), self.heightForWidth(self._canvas.width()))

    def _on_change(self) -> None:
        if (step := self._session.experiment.step) != self._step:
            self._step = step
            self.hide()


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.text = label()
        self.text.setContentsMargins(6, 0, 0, 0)
        # A fixed size spares the whole window a new layout on every frame.
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.addWidget(self.text, 1)
        session.pictured.connect(self._refresh)
        session.waiting.connect(self._refresh)
        session.said.connect(lambda news: self.showMessage(news and f"  {news}", 3000))

    def _refresh(self) -> None:
        frame = self._session.frame
        if self._session.delay or frame is None or frame.model is None:
            self.text.setText(self._session.delay or "No model yet")
        else:
            self.text.setText(
                "   ·   ".join([verdict(frame.model), *facts(frame.model, frame.training_score, frame.test_score)])
            )
