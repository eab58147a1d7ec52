"""The renderer for the screen: a scene in a pyqtgraph plot, with its title above and its legend below."""

import html
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from svmviz.core.arrays import Floats
from svmviz.core.notation import number
from svmviz.core.study.projection import View
from svmviz.scene.palette import LIGHT, Palette
from svmviz.scene.parts import Areas, Axis, Image, Lines, Marks, Part, Scene, Sheet
from svmviz.ui.controls.widgets import column, label
from svmviz.ui.render.painting import Viewport, colour_of, paint, paint_sample


class _Stage(pg.ViewBox):
    """The plot's inside."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.parts: Sequence[Part] = ()
        self.colours, self.zoom, self.framed = LIGHT, 1.0, True
        self.crop: View | None = None
        """A small picture with equal axes leaves the rest of the stage empty, and shrinks its marks."""

    def viewport(self) -> Viewport:
        (left, right), (bottom, top) = self.viewRange()
        return Viewport((left, right, bottom, top), max(self.width(), 1), max(self.height(), 1))

    def paint(self, painter: QPainter, *_: Any) -> None:
        viewport, box, zoom = self.viewport(), self.rect(), self.zoom
        if self.crop is not None:
            box = viewport.rectangle(self.crop)
            zoom *= min(max(round(np.sqrt(box.width() * box.height()) / 45) / 10, 0.5), 1)
        painter.save()
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for part in self.parts:
            paint(painter, part, viewport, self.colours, zoom)
        painter.restore()
        if self.framed:
            painter.setPen(colour_of(self.colours.faint))
            painter.drawRect(box.adjusted(0, 0, -1, -1))


class _Axis(pg.AxisItem):
    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        """With a real minus sign, and enough digits to tell the ticks apart however far they are from 0."""
        digits = min(6 + int(np.log10(max([*map(abs, values), spacing]) / spacing)), 15)
        return [number(round(value / spacing) * spacing, digits) for value in values]


class _Plot(pg.PlotWidget):
    """It passes the mouse on in the stage's pixels, and does nothing with it by itself."""

    mouse = Signal(object, object)
    wheeled = Signal(object, float)
    left = Signal()

    def __init__(self) -> None:
        self.stage = _Stage()
        super().__init__(
            viewBox=self.stage, enableMenu=False, axisItems={side: _Axis(side) for side in ("left", "bottom")}
        )
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setMinimumSize(90, 70)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def _on_stage(self, position: QPointF) -> Floats:
        return np.array((position - self.stage.scenePos()).toTuple())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mouse.emit(event, self._on_stage(event.position()))

    mousePressEvent = mouseReleaseEvent = mouseDoubleClickEvent = mouseMoveEvent

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.wheeled.emit(self._on_stage(event.position()), event.angleDelta().y() / 120)

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()


class _Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Lines | Areas | Marks] = []
        self.zoom = 1.0
        self._looks: object = None
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_entries(self, entries: list[Lines | Areas | Marks], zoom: float) -> None:
        looks = [zoom, *([value for value in vars(part).values() if isinstance(value, str)] for part in entries)]
        if looks != self._looks:
            self.entries, self.zoom, self._looks = entries, zoom, looks
            self.setVisible(bool(entries))
            self.updateGeometry()
            self.update()

    def _boxes(self, width: int) -> list[QRectF]:
        """Entries flow like words, in centred lines."""
        metrics, gap = self.fontMetrics(), 12 * self.zoom
        lines: list[list[float]] = [[]]
        for part in self.entries:
            size = metrics.horizontalAdvance(part.label) + self._sample_width(part) + 4 + gap
            if lines[-1] and sum(lines[-1]) + size > width:
                lines.append([])
            lines[-1].append(size)
        height = metrics.height() + 3
        return [
            QRectF((width - sum(line) + gap) / 2 + sum(line[:k]), number * height, size, height)
            for number, line in enumerate(lines)
            for k, size in enumerate(line)
        ]

    def _sample_width(self, part: Lines | Areas | Marks) -> float:
        return self.zoom * (14 if isinstance(part, Marks) else 20)

    def heightForWidth(self, width: int) -> int:
        return round(max((box.bottom() for box in self._boxes(width)), default=0)) + 3

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for part, box in zip(self.entries, self._boxes(self.width()), strict=True):
                sample = self._sample_width(part)
                paint_sample(painter, part, QRectF(box.x(), box.y(), sample, box.height()), self.zoom)
                painter.setPen(self.palette().windowText().color())
                painter.drawText(box.adjusted(sample + 4, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, part.label)


class SceneView(QWidget):
    pointed = Signal(object, object)
    """A mouse event, and where it was in data units."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.plot, self._legend, self._title = _Plot(), _Legend(), label(wrap=True)
        self.scene: Scene | None = None
        self.zoom = 1.0
        self._dress: object = None
        self._title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(self.palette().ColorRole.Base)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 6, 4)
        layout.setSpacing(3)
        layout.addStretch(1)
        for widget, stretch in (self._title, 0), (self.plot, 10_000), (self._legend, 0):
            layout.addWidget(widget, stretch)
        layout.addStretch(1)
        self.plot.mouse.connect(lambda event, pixels: self.pointed.emit(event, self.viewport.to_data(pixels)))

    @property
    def viewport(self) -> Viewport:
        return self.plot.stage.viewport()

    def add_heading(self, widget: QWidget) -> None:
        self._layout.insertWidget(0, widget)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def show_scene(self, scene: Scene, palette: Palette, *, keep_view: bool = False) -> None:
        old, self.scene, stage = self.scene, scene, self.plot.stage
        stage.parts, stage.colours, stage.zoom, stage.framed = scene.parts, palette, self.zoom, scene.framed
        small = scene.x.ticks == () or any(isinstance(part, Image) for part in scene.parts)
        stage.crop = scene.view if scene.equal and small and not keep_view else None
        if (dress := (scene.x, scene.y, scene.framed, palette, self.zoom)) != self._dress:
            self._dress = dress
            self._dress_axes(scene, palette)
        if old is None or old.equal != scene.equal:
            stage.setAspectLocked(scene.equal)
        if not keep_view and (old is None or (old.view, old.equal) != (scene.view, scene.equal)):
            self.set_view(scene.view)
        self._title.setText(scene.title)
        self._title.setVisible(bool(scene.title))
        self._legend.show_entries(scene.entries, self.zoom)
        self._hug()
        stage.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hug()

    def _hug(self) -> None:
        """A wide picture with equal axes takes only the height that it needs, so that its title stays close."""
        left, right, bottom, top = self.plot.stage.crop or (0, 1, 0, 1000)
        self.plot.setMaximumHeight(round(min(max(self.width() * (top - bottom) / (right - left), 70), 100_000)))

    def narrow_axes(self) -> None:
        """Give back the room that long tick labels took."""
        self._dress = None

    def set_view(self, view: View) -> None:
        self.plot.stage.setRange(xRange=view[:2], yRange=view[2:], padding=0)

    def _dress_axes(self, scene: Scene, palette: Palette) -> None:
        self.plot.setBackground(colour_of(palette.paper))
        for side, axis in ("bottom", scene.x), ("left", scene.y):
            shown = scene.framed and axis != Axis(ticks=())
            self.plot.showAxis(side, shown)
            if shown:
                item = self.plot.getAxis(side)
                item.enableAutoSIPrefix(False)
                item.setPen(colour_of(palette.faint))
                item.setTextPen(colour_of(palette.muted))
                item.setStyle(tickLength=3, tickFont=self.font(), maxTickLevel=0, hideOverlappingLabels=2)
                # Were the axis to shrink again, equal scales would change the ticks, and the two could swing for ever.
                item.setStyle(autoReduceTextSpace=False)
                item.textWidth = item.textHeight = self.fontMetrics().height()
                item.setTickDensity(1.5)
                item.label.setFont(self.font())
                item.setLabel(html.escape(axis.label), color=palette.ink)
                item.setTicks(None if axis.ticks is None else [list(axis.ticks)])


class SheetView(QWidget):
    pointed = Signal(int, object, object)
    """A scene's number, a mouse event on it, and where that was in data units."""
    left = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.views: list[SceneView] = []
        self._shape = (0, 0)
        self._grid, self._legend = QGridLayout(), _Legend()
        layout = column(self._grid, self._legend)
        layout.setStretch(0, 1)
        layout.setSpacing(0)
        self.setLayout(layout)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self.setAccessibleName(name)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(self.palette().ColorRole.Base)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_sheet(self, sheet: Sheet, palette: Palette) -> None:
        if (len(sheet.scenes), sheet.columns) != self._shape:
            self._arrange(len(sheet.scenes), sheet.columns)
        for view, scene in zip(self.views, sheet.scenes, strict=False):
            view.show_scene(replace(scene, legend=False), palette)
        self._legend.show_entries(sheet.entries, 1)

    def clear(self) -> None:
        self.show_sheet(Sheet([]), LIGHT)

    def _arrange(self, count: int, columns: int) -> None:
        self._shape = (count, columns)
        for index in range(len(self.views), count):
            view = SceneView(self)
            view.pointed.connect(lambda event, xy, index=index: self.pointed.emit(index, event, xy))
            view.plot.left.connect(self.left)
            self.views.append(view)
        for index, view in enumerate(self.views):
            self._grid.removeWidget(view)
            view.setVisible(index < count)
            if index < count:
                self._grid.addWidget(view, *divmod(index, columns))
        for k in range(max(self._grid.rowCount(), self._grid.columnCount())):
            self._grid.setRowStretch(k, int(k * columns < count))
            self._grid.setColumnStretch(k, int(k < min(columns, count)))


def is_click(event: QMouseEvent) -> bool:
    pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
    return pressed and event.button() == Qt.MouseButton.LeftButton
