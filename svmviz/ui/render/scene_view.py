"""The renderer for the screen: a scene in a pyqtgraph plot, with its title above and its legend below."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from svmviz.core.arrays import Floats
from svmviz.core.study.projection import View
from svmviz.scene.palette import LIGHT, Palette
from svmviz.scene.parts import Axis, Part, Scene, Sheet
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.sizes import zoom_of
from svmviz.ui.controls.text import label
from svmviz.ui.controls.theme import on_paper
from svmviz.ui.render.axes import AxisItem
from svmviz.ui.render.legend import Legend
from svmviz.ui.render.painting import Viewport, colour_of, paint

_GREEDY, _UNBOUNDED = 10_000, 100_000
_SMALLEST = QSize(60, 50)


class _Stage(pg.ViewBox):
    """The plot's inside."""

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


class _Plot(pg.PlotWidget):
    """It passes the mouse on in the stage's pixels, and does nothing with it by itself."""

    mouse = Signal(object, object)
    wheeled = Signal(object, float)
    left = Signal()

    def __init__(self) -> None:
        self.stage = _Stage()
        super().__init__(
            viewBox=self.stage, enableMenu=False, axisItems={side: AxisItem(side) for side in ("left", "bottom")}
        )
        self.hideButtons()
        self.setBackground(None)  # It is blank until its first scene.
        for side in "left", "bottom":
            self.hideAxis(side)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setMinimumSize(_SMALLEST)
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


class SceneView(QWidget):
    pointed = Signal(object, object)
    """A mouse event, and where it was in data units."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.plot, self.legend, self._title = _Plot(), Legend(), label(wrap=True)
        self.scene: Scene | None = None
        self._dress: object = None
        self._keeps_view = False
        self._title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        on_paper(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 6, 4)
        layout.setSpacing(3)
        layout.addStretch(1)
        layout.addWidget(self._title)
        layout.addLayout(centred := row(None, self.plot, None), _GREEDY)
        layout.addWidget(self.legend)
        layout.addStretch(1)
        centred.setSpacing(0)
        for place, stretch in enumerate((1, _GREEDY, 1)):
            centred.setStretch(place, stretch)
        self.plot.stage.sigResized.connect(self._hug, Qt.ConnectionType.QueuedConnection)
        self.plot.mouse.connect(lambda event, pixels: self.pointed.emit(event, self.viewport.to_data(pixels)))

    @property
    def viewport(self) -> Viewport:
        return self.plot.stage.viewport()

    @property
    def zoom(self) -> float:
        return zoom_of(self)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.scene is not None:
            self.show_scene(self.scene, self.plot.stage.colours, keep_view=self._keeps_view)

    def add_heading(self, widget: QWidget) -> None:
        self._layout.insertWidget(0, widget)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def show_scene(self, scene: Scene, palette: Palette, *, keep_view: bool = False) -> None:
        old, self.scene, stage = self.scene, scene, self.plot.stage
        stage.parts, stage.colours, stage.zoom, stage.framed = scene.parts, palette, self.zoom, scene.framed
        self._keeps_view, stage.crop = keep_view, scene.view if scene.equal and scene.framed and not keep_view else None
        stage.least_marks = 0.5 if stage.crop else 0.7 if keep_view else 1.0
        if (dress := (scene.x, scene.y, scene.framed, palette, self.zoom)) != self._dress:
            self._dress = dress
            self._dress_axes(scene, palette)
        if old is None or old.equal != scene.equal:
            stage.setAspectLocked(scene.equal)
        if not keep_view and (old is None or (old.view, old.equal) != (scene.view, scene.equal)):
            self.set_view(scene.view)
        self._title.setText(scene.title)
        self._title.setVisible(bool(scene.title))
        self.legend.show_entries(scene.entries)
        self._hug()
        stage.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hug()

    def _hug(self) -> None:
        """A picture with equal axes takes only the room that it needs, so that its ticks and title stay close."""
        plot, stage, largest = self.plot, self.plot.stage, QSize(_UNBOUNDED, _UNBOUNDED)
        if stage.crop is not None:
            left, right, bottom, top = stage.crop
            axes = (plot.plotItem.size() - stage.size()).toSize()
            title = self._title.heightForWidth(self.width() - 10) + 3 if self._title.text() else 0
            room = self.size() - QSize(10, 11 + title + self.legend.height()) - axes
            scale = min(room.width() / (right - left), room.height() / (top - bottom))
            largest = (QSize(round(scale * (right - left)), round(scale * (top - bottom))) + axes).expandedTo(_SMALLEST)
        if largest != plot.maximumSize():
            plot.setMaximumSize(largest)

    def narrow_axes(self) -> None:
        """Give back the room that long tick labels took."""
        self._dress = None

    def set_view(self, view: View) -> None:
        self.plot.stage.setRange(xRange=view[:2], yRange=view[2:], padding=0)

    def _dress_axes(self, scene: Scene, palette: Palette) -> None:
        self.plot.setBackground(colour_of(palette.paper))
        self.plot.stage.setFont(self.font())
        for side, axis in ("bottom", scene.x), ("left", scene.y):
            shown = scene.framed and axis != Axis(ticks=())
            self.plot.showAxis(side, shown)
            if shown:
                self.plot.getAxis(side).dress(axis, palette, self.font())


class SheetView(QWidget):
    pointed = Signal(int, object, object)
    """A scene's number, a mouse event on it, and where that was in data units."""
    left = Signal()

    def __init__(self, name: str, *, reflows: bool = False, first_row: int = 1) -> None:
        """One that `reflows` chooses the number of columns that makes its scenes largest.

        The first row is `first_row` times as tall as each of the others.
        """
        super().__init__()
        self.reflows, self._first_row = reflows, first_row
        self.views: list[SceneView] = []
        self._shape = (0, 0)
        self._grid, self.legend = QGridLayout(), Legend()
        layout = column(self._grid, self.legend, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self.setAccessibleName(name)
        on_paper(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_sheet(self, sheet: Sheet, palette: Palette) -> None:
        self._arrange(len(sheet.scenes), sheet.columns)
        for view, scene in zip(self.views, sheet.scenes, strict=False):
            view.show_scene(replace(scene, legend=False), palette)
        self.legend.show_entries(sheet.entries)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(*self._shape)

    def clear(self) -> None:
        self.show_sheet(Sheet([]), LIGHT)

    def _arrange(self, count: int, columns: int) -> None:
        if self.reflows and count:
            words = 3 * self.fontMetrics().height()
            sides = {
                k: min(self.width() / k / 1.15, self.height() / -(-count // k) - words) for k in range(1, count + 1)
            }
            columns = max(sides, key=sides.__getitem__)
        if (count, columns) == self._shape:
            return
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
            self._grid.setRowStretch(k, (1 if k else self._first_row) * (k * columns < count))
            self._grid.setColumnStretch(k, int(k < min(columns, count)))


def is_click(event: QMouseEvent) -> bool:
    pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
    return pressed and event.button() == Qt.MouseButton.LeftButton
