"""A legend whose entries flow like words, and explain themselves on hover."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from svmviz.scene.parts import Entry, Marks
from svmviz.ui.controls.sizes import zoom_of
from svmviz.ui.controls.text import tip_text
from svmviz.ui.render.painting import paint_sample

_MOST_LINES = 4


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.explain: Callable[[str], str] = lambda label: ""
        """What the entry with this label means."""
        self.least_lines = 0
        """With some, the legend keeps its height as entries come and go, so that the plot above it stays put."""
        self._looks: object = None
        self._lines = 0
        self._cells: list[tuple[Entry, str, QRectF]] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_entries(self, entries: list[Entry]) -> None:
        entries = [part.unfaded if isinstance(part, Marks) else part for part in entries]
        looks = [[value for value in vars(part).values() if isinstance(value, str)] for part in entries]
        if looks != self._looks:
            self.entries, self._looks = entries, looks
            self._arrange()

    def shrink(self) -> None:
        """Give back the lines that earlier entries took."""
        self._lines, self._looks = 0, None

    def _arrange(self) -> None:
        """Long names are cut, further and further, until the entries fit."""
        dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        held = dragging and self.least_lines and self._lines  # Its height must not change under the mouse.
        most, widest = self._lines if held else _MOST_LINES, self.width() - self.fontMetrics().height() * 3
        while len(lines := self._flowed(widest)) > most and widest > 3 * self.fontMetrics().height():
            widest = widest * 9 // 10
        if not held:
            self._lines = max(len(lines), self.least_lines, self._lines) if self.least_lines and lines else len(lines)
        height, self._cells = self.fontMetrics().height() + 2, []
        for place, line in enumerate(lines):
            left = (self.width() - sum(width for *_, width in line) + self._gap) / 2
            for part, text, width in line:
                self._cells.append((part, text, QRectF(left, place * height, width - self._gap + 1, height)))
                left += width
        self.setFixedHeight(self._lines * height)
        self.update()

    def _flowed(self, widest: int) -> list[list[tuple[Entry, str, float]]]:
        lines: list[list[tuple[Entry, str, float]]] = []
        metrics = self.fontMetrics()
        for part in self.entries:
            text = metrics.elidedText(part.label, Qt.TextElideMode.ElideMiddle, widest)
            width = self._sample_width(part) + 4 + metrics.horizontalAdvance(text) + self._gap
            if not lines or sum(taken for *_, taken in lines[-1]) + width > self.width():
                lines.append([])
            lines[-1].append((part, text, width))
        return lines

    @property
    def _gap(self) -> float:
        return 12 * zoom_of(self)

    def _sample_width(self, part: Entry) -> float:
        return zoom_of(self) * (14 if isinstance(part, Marks) else 20)

    def box_of(self, label: str) -> QRectF:
        return next(box for part, _, box in self._cells if part.label == label)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lines = 0
            self._arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self._lines = 0
            self._arrange()
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().event(event)
        for part, _, box in self._cells:
            if box.contains(event.pos()):
                tip = tip_text(part.tip or self.explain(part.label), part.label)
                QToolTip.showText(event.globalPos(), tip, self, box.toRect())
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for part, text, box in self._cells:
                sample = self._sample_width(part)
                paint_sample(painter, part, QRectF(box.x(), box.y(), sample, box.height()), zoom_of(self))
                painter.setPen(self.palette().windowText().color())
                painter.drawText(box.adjusted(sample + 4, 0, self._gap, 0), Qt.AlignmentFlag.AlignVCenter, text)
