"""A plot's axis, whose words never run into each other or off its ends."""

import html
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen

from svmviz.core.notation import number
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Axis
from svmviz.ui.render.painting import colour_of


class AxisItem(pg.AxisItem):
    labelText: str
    _name = ""

    def dress(self, axis: Axis, palette: Palette, font: QFont) -> None:
        self.setPen(colour_of(palette.faint))
        self.setTextPen(colour_of(palette.muted))
        self.setStyle(tickLength=3, tickFont=font, maxTickLevel=0, hideOverlappingLabels=2)
        # Were the axis to shrink again, equal scales would change the ticks, and the two could swing for ever.
        self.setStyle(autoReduceTextSpace=False, textFillLimits=[(0, np.inf)])
        self.textWidth = self.textHeight = QFontMetrics(font).height()
        self.setTickDensity(1.5)
        self.label.setFont(font)
        self._name = axis.label
        self.setLabel(self._fitting_name(), color=palette.ink)
        self.setTicks(None if axis.ticks is None else [list(axis.ticks)])
        self.resizeEvent()  # Only this centres a new name.

    def _fitting_name(self) -> str:
        length = self.height() if self.orientation == "left" else self.width()
        metrics = QFontMetrics(self.label.font())
        return html.escape(metrics.elidedText(self._name, Qt.TextElideMode.ElideMiddle, round(length)))

    def resizeEvent(self, event: object = None) -> None:
        if self._name and self.label is not None and (name := self._fitting_name()) != self.labelText:
            self.labelText = name
            self.label.setHtml(self.labelString())
        super().resizeEvent(event)

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        """With a real minus sign, and enough digits to tell the ticks apart however far they are from 0."""
        digits = min(6 + int(np.log10(max([*map(abs, values), spacing]) / spacing)), 15)
        return [number(round(value / spacing) * spacing, digits) for value in values]

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Where the ticks' texts would touch, every second one is written, or every third."""
        if (specs := super().generateDrawSpecs(painter)) is None:
            return None
        (_, *ends), ticks, texts = specs
        every = 1
        while _touch([box for box, *_ in texts[::every]]):
            every += 1
        return (QPen(Qt.PenStyle.NoPen), *ends), ticks, texts[::every]  # The plot's frame is the axis's line.


def _touch(boxes: list[QRectF]) -> bool:
    """A text's box is a little taller than its letters."""
    return any(box.adjusted(-3, 2, 3, -2).intersects(other) for box, other in pairwise(boxes))
