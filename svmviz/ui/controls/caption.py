"""Words that change often, in a space that does not."""

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QWidget

_SCALES = (1.0, 0.92, 0.84, 0.76, 0.68)


class Caption(QWidget):
    """It is always this many lines tall, so that nothing around it moves. A long text is set smaller."""

    def __init__(
        self,
        lines: int,
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
        role: QPalette.ColorRole = QPalette.ColorRole.PlaceholderText,
    ) -> None:
        super().__init__()
        self._lines, self._role, self._text = lines, role, ""
        self._flags = align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleDescription(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self._lines * self.fontMetrics().lineSpacing() + 2)

    def changeEvent(self, event: QEvent) -> None:
        self.updateGeometry()

    def fitting_font(self) -> QFont | None:
        for scale in _SCALES:
            font = QFont(self.font())
            font.setPointSizeF(font.pointSizeF() * scale)
            needed = QFontMetrics(font).boundingRect(QRect(0, 0, self.width(), 0), self._flags, self._text)
            if needed.width() <= self.width() and needed.height() <= self.height():
                return font
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        font, cut = self.fitting_font(), Qt.TextElideMode.ElideRight
        text = self._text if font else self.fontMetrics().elidedText(self._text, cut, self.width())
        with QPainter(self) as painter:
            painter.setFont(font or self.font())
            painter.setPen(self.palette().color(self._role))
            painter.drawText(self.rect(), self._flags, text)
