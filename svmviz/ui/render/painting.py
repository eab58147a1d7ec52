"""A scene's parts, painted on the screen.

pyqtgraph's own curve and scatter items rebuild themselves whenever their data changes, which is too slow for a drag.
These routines keep no state: marks are stamped from small cached images, and lines go straight to Qt.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from math import ceil

import numpy as np
from pyqtgraph import functions
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPixmap, QPolygonF

from svmviz.core.arrays import Floats
from svmviz.core.lazy import lazy
from svmviz.core.study.projection import View
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import DASHES, SYMBOLS, Areas, Bars, Colour, Dash, Entry, Image, Lines, Marks, Part, Texts

_HAIRLINE = 1.15  # A thinner line is drawn one pixel wide, which Qt does several times as fast.
_SMALLEST_POINTS = 5.5
_STAMPS_AT_ONCE = 1024  # They share one table, which then stays in the processor's cache.


@dataclass(frozen=True)
class Viewport:
    """Between data units and the pixels of a rectangle."""

    view: View
    width: float
    height: float

    @lazy
    def _corner(self) -> Floats:
        return np.array([[self.view[0]], [self.view[3]]])

    @lazy
    def scale(self) -> Floats:
        left, right, bottom, top = self.view
        return np.array([self.width / (right - left), -self.height / (top - bottom)])

    def to_pixels(self, xy: Floats) -> Floats:
        # Transposed, the long axis is innermost, which numpy runs through much faster.
        pixels = np.subtract(xy.T, self._corner, order="C")
        pixels *= self.scale[:, None]
        return np.minimum(np.maximum(pixels, -1e6, out=pixels), 1e6, out=pixels).T

    def rectangle(self, view: View) -> QRectF:
        left, right, bottom, top = view
        first, last = self.to_pixels(np.array([[left, top], [right, bottom]])).tolist()
        return QRectF(QPointF(*first), QPointF(*last))

    def to_data(self, pixels: Floats) -> Floats:
        return pixels / self.scale + (self.view[0], self.view[3])


def paint(painter: QPainter, part: Part, viewport: Viewport, palette: Palette, zoom: float) -> None:
    """`zoom` enlarges marks and lines, for a projector."""
    match part:
        case Image():
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, part.smooth)
            painter.drawImage(viewport.rectangle(part.extent), _picture(part))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        case Lines():
            painter.setPen(_pen(part.colour, part.width * zoom, part.dash))
            for polygon in _polygons(part.paths, viewport):
                painter.drawPolyline(polygon)
        case Areas():
            fills = [part.fills] * len(part.outlines) if isinstance(part.fills, str) else part.fills
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, part.smooth)
            painter.setPen(_pen(part.edge, zoom))
            for polygon, fill in zip(_polygons(part.outlines, viewport), fills, strict=True):
                painter.setBrush(colour_of(fill))
                painter.drawPolygon(polygon)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        case Bars():
            boxes = PrimitiveArray(QRectF, 4)
            boxes.resize(len(part.left))
            table, (across, down) = boxes.ndarray(), viewport.scale
            table[:, :2] = viewport.to_pixels(np.column_stack([part.left, part.heights]))
            table[:, 2], table[:, 3] = part.width * across, -part.heights * down
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour_of(part.colour))
            painter.drawRects(*boxes.drawargs())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        case Marks():
            for size, xy in part.by_size():
                _stamp(painter, viewport.to_pixels(xy), part, size, zoom)
        case Texts():
            _write(painter, part, viewport, palette, zoom)


def paint_sample(painter: QPainter, part: Entry, box: QRectF, zoom: float) -> None:
    """The part's look, for a legend."""
    middle = box.center()
    if isinstance(part, Lines):
        painter.setPen(_pen(part.colour, part.width * zoom, part.dash))
        painter.drawLine(QPointF(box.left(), middle.y()), QPointF(box.right(), middle.y()))
    elif isinstance(part, Areas):
        painter.fillRect(
            box.adjusted(2, 4, -2, -4), colour_of(part.fills if isinstance(part.fills, str) else "#00000000")
        )
    else:
        _stamp(painter, np.array([[middle.x(), middle.y()]]), part, part.legend_size, zoom)


@lru_cache(maxsize=4096)
def colour_of(colour: Colour) -> QColor:
    return QColor(*bytes.fromhex(colour[1:]))


@lru_cache(maxsize=256)
def _pen(colour: Colour | None, width: float, dash: Dash = "solid") -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(colour_of(colour), 1.0 if 1 < width < _HAIRLINE else width, c=Qt.PenCapStyle.FlatCap)
    if DASHES[dash]:
        pen.setDashPattern(DASHES[dash])
    return pen


def _polygons(paths: Sequence[Floats], viewport: Viewport) -> Iterator[QPolygonF]:
    """Each is good only until the next, since making a new one for each of many small paths is slow."""
    if not len(paths):
        return
    pixels, polygon = viewport.to_pixels(np.concatenate(paths)), functions.create_qpolygonf(max(1, *map(len, paths)))
    corners = functions.ndarray_from_qpolygonf(polygon)
    for start, end in pairwise(accumulate(map(len, paths), initial=0)):
        polygon.resize(end - start)  # It keeps its memory, since it never grows past its first size.
        corners[: end - start] = pixels[start:end]
        yield polygon


@lru_cache(maxsize=16)
def _picture(image: Image) -> QImage:
    red, green, blue = image.colours.astype(np.uint32).T
    pixels = (0xFF000000 | red << 16 | green << 8 | blue).take(image.indices[::-1])
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


def _stamp(painter: QPainter, pixels: Floats, marks: Marks, size: int, zoom: float) -> None:
    ratio = painter.device().devicePixelRatioF()
    stamp = sprite(marks.symbol, size, marks.fill, marks.edge, marks.width, marks.dash, zoom * ratio)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(min(len(pixels), _STAMPS_AT_ONCE))
    table, (xs, ys) = fragments.ndarray(), (pixels.T * ratio).round() / ratio
    table[:] = 0, 0, 0, 0, stamp.width(), stamp.height(), 1 / ratio, 1 / ratio, 0, 1
    for first in range(0, len(pixels), _STAMPS_AT_ONCE):
        fragments.resize(count := min(len(pixels) - first, _STAMPS_AT_ONCE))
        table[:count, 0], table[:count, 1] = xs[first : first + count], ys[first : first + count]
        painter.drawPixmapFragments(*fragments.drawargs(), stamp)  # type: ignore[call-arg]


@lru_cache(maxsize=1024)
def sprite(
    symbol: str, size: int, fill: Colour | None, edge: Colour | None, width: float, dash: Dash, scale: float
) -> QPixmap:
    half = ceil((0.7 * size + width) * scale)  # An even side keeps a ring and its point concentric.
    pixmap = QPixmap(2 * half, 2 * half)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        painter.scale(scale, scale)
        painter.setPen(_pen(edge, width, dash))
        painter.setBrush(QBrush() if fill is None else colour_of(fill))
        if (outline := SYMBOLS[symbol]) is None:
            painter.drawEllipse(QPointF(0, 0), size / 2, size / 2)
        else:
            painter.drawPolygon([QPointF(size * x, -size * y) for x, y in outline.tolist()])
    return pixmap


def _write(painter: QPainter, part: Texts, viewport: Viewport, palette: Palette, zoom: float) -> None:
    font = QFont(painter.font())
    font.setPointSizeF(font.pointSizeF() * part.scale)
    if part.in_cell and part.texts:
        metrics, (across, down) = QFontMetricsF(font), np.abs(viewport.scale)
        fit = min((across - 3) / max(1, *map(metrics.horizontalAdvance, part.texts)), down / metrics.height(), 1)
        if fit * font.pointSizeF() < _SMALLEST_POINTS:
            return
        font.setPointSizeF(fit * font.pointSizeF())
    painter.save()
    painter.setFont(font)
    painter.setPen(colour_of(part.colour))
    metrics = QFontMetricsF(font)
    height, ascent = round(metrics.height()), round(metrics.ascent())
    places = viewport.to_pixels(part.xy) + np.array([zoom * part.offset[0], -zoom * part.offset[1]])
    for (x, y), text in zip(places.tolist(), part.texts, strict=True):
        width = round(metrics.horizontalAdvance(text)) + 6
        if width > viewport.width and len(part.texts) == 1:  # A notice in a narrow pane.
            box = QRectF(0, 0, viewport.width, viewport.height)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
            continue
        left, top = round(x - part.anchor[0] * width), round(y - (1 - part.anchor[1]) * height)
        if part.halo:
            painter.fillRect(left, top, width, height, colour_of(faded(palette.paper, 0.8)))
        painter.drawText(left + 3, top + ascent, text)
    painter.restore()
