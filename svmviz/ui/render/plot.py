"""A pyqtgraph plot that paints a scene's parts between its axes."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from svmviz.core.arrays import Floats
from svmviz.core.study.projection import View
from svmviz.scene.palette import LIGHT
from svmviz.scene.parts import Part
from svmviz.ui.render.axes import AxisItem
from svmviz.ui.render.painting import Viewport, colour_of, paint

SMALLEST = QSize(60, 50)


class _Inside(pg.ViewBox):
    """The rectangle between the axes."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.parts: Sequence[Part] = ()
        self.colours, self.zoom, self.framed = LIGHT, 1.0, True
        self.crop: View | None = None
        """A picture with equal axes that is not the canvas shows this and no more."""
        self.least_marks = 1.0
        """The share of their size to which marks shrink in a small picture."""

    def viewport(self) -> Viewport:
        (left, right), (bottom, top) = self.viewRange()
        return Viewport(
            (float(left), float(right), float(bottom), float(top)), max(self.width(), 1), max(self.height(), 1)
        )

    def paint(self, painter: QPainter, *_: Any) -> None:
        viewport, box, zoom = self.viewport(), self.rect(), self.zoom
        if self.crop is not None:
            box = viewport.rectangle(self.crop)
        zoom *= min(max(round(np.sqrt(box.width() * box.height()) / 45) / 10, self.least_marks), 1)
        painter.save()
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        try:
            for part in self.parts:
                paint(painter, part, viewport, self.colours, zoom)
        except Exception as error:  # Left pending while Qt paints on, it would make PySide free objects still in use.
            sys.excepthook(type(error), error, error.__traceback__)
        painter.restore()
        if self.framed:
            painter.setPen(colour_of(self.colours.faint))
            painter.drawRect(box.adjusted(0, 0, -1, -1))


class Plot(pg.PlotWidget):
    """It passes the mouse on in the pixels of its inside, and does nothing with it by itself."""

    mouse = Signal(object, object)
    wheeled = Signal(object, float)
    left = Signal()

    def __init__(self) -> None:
        self.inside = _Inside()
        super().__init__(
            viewBox=self.inside, enableMenu=False, axisItems={side: AxisItem(side) for side in ("left", "bottom")}
        )
        self.hideButtons()
        self.setBackground(None)  # It is blank until its first scene.
        for side in "left", "bottom", "right", "top":
            self.hideAxis(side)
            self.getAxis(side).enableAutoSIPrefix(False)  # Even a hidden axis would rewrite its name for each view.
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setMinimumSize(SMALLEST)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def _in_pixels(self, position: QPointF) -> Floats:
        return np.array((position - self.inside.scenePos()).toTuple())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mouse.emit(event, self._in_pixels(event.position()))

    mousePressEvent = mouseReleaseEvent = mouseDoubleClickEvent = mouseMoveEvent

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.wheeled.emit(self._in_pixels(event.position()), event.angleDelta().y() / 120)

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()
