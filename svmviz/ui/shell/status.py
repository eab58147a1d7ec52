"""The model's figures, along the foot of the window. Each explains itself on hover."""

from PySide6.QtCore import QEvent, QRect
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QStatusBar, QToolTip

from svmviz.app.session import Session
from svmviz.scene.explanations import figure_tip
from svmviz.scene.summary import key_figures
from svmviz.ui.controls.text import tip_text

_BETWEEN = "   ·   "


class _Figures(QLabel):
    """One label of a fixed size spares the whole window a new layout on every frame."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._figures: dict[str, str] = {}
        self.setContentsMargins(6, 0, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        session.pictured.connect(self._refresh)
        session.waiting.connect(self._refresh)

    def _refresh(self) -> None:
        frame, delay = self._session.frame, self._session.delay
        self._figures = key_figures(frame) if frame and not delay else {}
        otherwise = "The answer is hidden while you look for it" if frame and frame.model else "No model yet"
        self.setText(_BETWEEN.join(self._figures.values()) or delay or otherwise)

    def boxes(self) -> dict[str, QRect]:
        boxes, left, metrics = {}, self.contentsRect().left(), self.fontMetrics()
        for key, text in self._figures.items():
            boxes[key] = QRect(left, 0, metrics.horizontalAdvance(text), self.height())
            left += metrics.horizontalAdvance(text + _BETWEEN)
        return boxes

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().event(event)
        for key, box in self.boxes().items():
            if box.adjusted(-8, 0, 8, 0).contains(event.pos()) and (frame := self._session.frame):
                QToolTip.showText(event.globalPos(), tip_text(figure_tip(key, frame), self._figures[key]), self, box)
        return True


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self.text = _Figures(session)
        self.addWidget(self.text, 1)
        session.said.connect(lambda news: self.showMessage(news and f"  {news}", 3000))
