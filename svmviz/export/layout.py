"""Where everything on a page goes. Text is measured first, and the plots get all that it leaves.

The legend is tried below the plots and beside them, and panels in several numbers of columns. The arrangement with the
largest plots wins. Where even that is mostly text, the lesser texts shrink first, and then the font.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmviz.core.study.projection import View
from svmviz.export.artists import mark_scale
from svmviz.export.legend import Key, Legend
from svmviz.export.lettering import LEADING, Block, Box, Face, Label
from svmviz.export.style import POINTS_PER_INCH, Style
from svmviz.export.ticks import Ticks, ticks_of
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Scene, Sheet

_TITLE, _CAPTION, _SMALL, _SMALLEST = 1.1, 0.95, 0.85, 0.6
"""Multiples of the font size: a title, a panel's caption, and all that comes second to those, usually and at least."""
_EDGE, _GAP, _CLOSE = 0.5, 0.7, 0.3
"""Likewise: the page's margin, the gap between things, and that between a thing and its text."""
_MOST_LINES = 6
_WIDEST = 2.5
"""How many times as much of the plane a plot may show, to fill its place."""
_COMFORTABLE, _READABLE = 8, 5
"""Points. The lesser texts shrink alone down to the first. Below the second, text shrinks only if it has to."""
_ENOUGH_ALONE, _ENOUGH = 0.47, 0.3
"""Of the area that one plot, or several, would have on a page without text."""
_NARROWEST = 11
"""In font sizes: the width under which a few panels take another row, if the page can grow."""


@dataclass(frozen=True)
class Heading:
    """The place for a scene's title. Its first paragraph leads, and the rest are smaller and paler."""

    sizes: Sequence[float]
    lines: Sequence[int]
    room: Box
    middle: float

    def labels(self, title: str, face: Face, palette: Palette) -> list[Label]:
        labels, top = [], self.room.top
        for k, (text, size, lines) in enumerate(zip(title.split("\n"), self.sizes, self.lines, strict=False)):
            block = face.block(text, size, self.room.width, max(lines, 1))
            middle = min(max(self.middle, self.room.left + block.width / 2), self.room.right - block.width / 2)
            labels += block.at(middle, top, palette.muted if k else palette.ink)
            top += lines * LEADING * size
        return labels


class Panel(NamedTuple):
    plot: Box
    view: View
    scale: float
    """Points for each of the scene's pixels."""
    heading: Heading


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    font_size: float
    small: float
    """The size of the lesser texts."""
    panels: list[Panel]
    rules: list[Box]
    """Frames, and ticks, which are boxes with no width or no height."""
    keys: list[Key]
    labels: list[Label]
    """All but the headings and the texts inside the plots, which may change from frame to frame."""

    def pixels(self, dpi: float) -> tuple[int, int]:
        return int(self.width * dpi / POINTS_PER_INCH), int(self.height * dpi / POINTS_PER_INCH)


def lay_out(sheet: Sheet, style: Style, face: Face) -> Layout:
    width, height = POINTS_PER_INCH * style.width, style.height and POINTS_PER_INCH * style.height
    size, small = style.font_size, _SMALL * style.font_size
    while True:
        page = _Page(sheet, face, style.palette, size, small, width, height)
        best = max(page.arrangements(), key=lambda grid: grid.merit, default=None)
        if best is not None and best.roominess >= (1 if size > _READABLE else 0.5):
            return best.layout()
        if 0.93 * small < max(_SMALLEST * size, _COMFORTABLE):
            size *= 0.93
        small *= 0.93


@dataclass(frozen=True)
class _Page:
    sheet: Sheet
    face: Face
    palette: Palette
    size: float
    small: float
    width: float
    height: float | None

    def arrangements(self) -> Iterator["_Grid"]:
        size, entries, room = self.size, self.sheet.entries, self.width - 2 * _EDGE * self.size
        if room < 4 * size:
            return
        title_size = self.face.fitting(self.sheet.title.split("\n"), _TITLE * size, room)
        title = [self.face.block(line, title_size, room, _MOST_LINES) for line in self.sheet.title.splitlines()]
        legends = [(Legend.below(entries, self.face, self.small, room), False)]
        if self.height is not None and room > 20 * size:
            tallest = self.height - sum(block.height for block in title) - 4 * size
            options = (
                Legend.beside(entries, self.face, self.small, share * room, tallest) for share in (0.2, 0.25, 0.3)
            )
            legends += [(legend, True) for legend in options if legend]
        for legend, beside in legends:
            for order, columns in self._orders():
                if (grid := _Grid(self, title, legend, beside, order, columns)).settle():
                    yield grid

    def _orders(self) -> list[tuple[list[int], int]]:
        """Ways to set out the scenes: their numbers row by row, and how many make a row."""
        sheet, order = self.sheet, np.arange(count := len(self.sheet.scenes))
        as_given = order.tolist(), sheet.columns
        if self.height is None:
            is_cramped = sheet.reflows and 2 < count <= 6 and self.width < _NARROWEST * self.size * sheet.columns
            return [(order.tolist(), 2) if is_cramped else as_given]
        if not sheet.reflows:  # A table of panels can still swap its rows for its columns.
            is_table = count > 1 and count % sheet.columns == 0
            return (
                [as_given, (order.reshape(sheet.rows, -1).T.ravel().tolist(), sheet.rows)] if is_table else [as_given]
            )
        ideal = math.sqrt(count * self.width / self.height * _natural_shape(sheet.scenes))
        counts = sorted({-(-count // rows) for rows in range(1, count + 1)}, key=lambda n: abs(math.log(n / ideal)))
        return [(order.tolist(), columns) for columns in counts[:3]]

    def bare_area(self, height: float) -> float:
        """That of the plots, if they had the page to themselves."""
        scenes = self.sheet.scenes
        places = ((self.width / columns, height / -(-len(scenes) // columns)) for _, columns in self._orders())
        return max(sum(_area(scene, *shaped(scene, *place)) for scene in scenes) for place in places)


class _Trim(NamedTuple):
    """A plot's size and view, and what stands around it."""

    width: float
    height: float
    view: View
    ticks: tuple[Ticks, Ticks]
    written: tuple[bool, bool]
    names: tuple[Block, Block]
    heading: list[Block]

    def depth(self, axis: int) -> float:
        name = self.names[axis]
        return self.ticks[axis].depth(self.written[axis]) + name.height + _CLOSE * name.size * bool(name.lines)


class _Grid:
    """One arrangement. Text depends on the plots' size and that on the text, so margins grow until they hold it."""

    def __init__(
        self, page: _Page, title: list[Block], legend: Legend, beside: bool, order: list[int], columns: int
    ) -> None:
        self.page, self.title, self.legend, self.beside, self.columns = page, title, legend, beside, columns
        self.order, self.scenes = order, [page.sheet.scenes[k] for k in order]
        self.gap, self.edge = _GAP * page.small / _SMALL, _EDGE * page.size
        self.rows = -(-len(self.scenes) // columns)
        self.lefts, self.tops, self.bottoms = np.zeros(columns), np.zeros(self.rows), np.zeros(self.rows)
        self.outer = np.zeros(2)
        """The room for the names of axes that all panels share."""
        self.above = sum(block.height for block in title) + _CLOSE * page.size * bool(title)
        self.aside = (legend.width + self.gap) * beside
        self.under = (legend.height + _CLOSE * page.size) * (not beside and bool(legend.columns))

    def settle(self) -> bool:
        """False if the text leaves no room."""
        page = self.page
        while True:
            self.width = (page.width - self._text_width) / self.columns
            if page.height is None:
                self.height = min(self.width * _natural_shape(self.scenes), 1.2 * page.width / self.rows)
            else:
                self.height = (page.height - self._text_height) / self.rows
            if min(self.width, self.height) < 1.5 * page.size:
                return False
            sizes = self._heading_sizes()
            self.trims = [self._trim(k, sizes) for k in range(len(self.scenes))]
            rooms = self.columns * self.width, self.rows * self.height
            self.shared = [self._name(self._shared_name(axis), room) for axis, room in enumerate(rooms)]
            if not self._grow():
                return True

    @property
    def _text_width(self) -> float:
        return 2 * self.edge + self.aside + self.outer[1] + self.lefts.sum() + self.gap * (self.columns - 1)

    @property
    def _text_height(self) -> float:
        margins = self.outer[0] + self.tops.sum() + self.bottoms.sum() + self.gap * (self.rows - 1)
        return 2 * self.edge + self.above + self.under + margins

    def _grow(self) -> bool:
        margins, close = (self.lefts, self.tops, self.bottoms, self.outer), _CLOSE * self.page.size
        before = np.concatenate(margins)
        for k, trim in enumerate(self.trims):
            row, column = divmod(k, self.columns)
            heading = sum(block.height for block in trim.heading)
            self.tops[row] = max(self.tops[row], heading + close * bool(heading))
            self.bottoms[row] = max(self.bottoms[row], trim.depth(0))
            self.lefts[column] = max(self.lefts[column], trim.depth(1))
        np.maximum(self.outer, [name.height + close * bool(name.lines) for name in self.shared], out=self.outer)
        return bool((np.concatenate(margins) > before + 0.01 * close).any())

    @property
    def _heading_room(self) -> float:
        return self.page.width - 2 * self.edge if len(self.scenes) == 1 else self.width

    def _heading_sizes(self) -> list[float]:
        """One size for the first paragraphs of all panels, one for the second, and so on."""
        titles, lead = [scene.title.split("\n") for scene in self.scenes], _CAPTION if self.scenes[1:] else _TITLE
        sizes: list[float] = []
        for k in range(max(map(len, titles))):
            size = min(self.page.small, sizes[0]) if k else lead * self.page.size
            least = min(max(0.6, 1.3 * _READABLE / size), 0.8) if k else 0.75
            sizes.append(
                self.page.face.fitting([each[k] for each in titles if each[k:]], size, self._heading_room, least)
            )
        return sizes

    def _shared_name(self, axis: int) -> str:
        names = {(scene.x, scene.y)[axis].label if scene.framed else "" for scene in self.scenes}
        return names.pop() if len(names) == 1 and self.scenes[1:] else ""

    def _name(self, text: str, room: float) -> Block:
        face = self.page.face
        return face.block(text, face.fitting([text], self.page.size, room), room, 3)

    def _trim(self, k: int, sizes: list[float]) -> _Trim:
        page, scene = self.page, self.scenes[k]
        width, height, view = shaped(scene, self.width, self.height)
        # The panel below speaks for this one's x axis if it has the same, and that to the left for its y axis.
        others = self.scenes[k + self.columns :][:1], self.scenes[k - 1 : k] if k % self.columns else ()
        ticks, written, names = [], [], []
        for axis, (length, deepest) in enumerate(((width, 0.5 * self.height), (height, 0.5 * self.width))):
            own = (scene.x, scene.y)[axis] if scene.framed else replace(scene.x, label="", ticks=())
            alike = [other for other in others[axis] if other.framed and (other.x, other.y)[axis] == own]
            ends, small = view[2 * axis : 2 * axis + 2], page.small
            ticks.append(ticks_of(own, ends, length, page.face, small, max(deepest, 3 * small), vertical=axis == 1))
            written.append(not any((other.view, other.equal) == (scene.view, scene.equal) for other in alike))
            names.append(self._name("" if alike or self._shared_name(axis) else own.label, length))
        paragraphs = zip(scene.title.split("\n"), sizes, strict=False)
        heading = [page.face.block(text, size, self._heading_room, _MOST_LINES) for text, size in paragraphs]
        return _Trim(width, height, view, (ticks[0], ticks[1]), (written[0], written[1]), (names[0], names[1]), heading)

    @property
    def roominess(self) -> float:
        """1 where the plots have just enough of the page."""
        if self.page.height is None:
            return self.columns * self.width / self.page.width / 0.66
        return self._area / self.page.bare_area(self.page.height) / (_ENOUGH if self.scenes[1:] else _ENOUGH_ALONE)

    @property
    def _area(self) -> float:
        return sum(_area(scene, trim.width, trim.height, trim.view) for scene, trim in self._panels())

    @property
    def merit(self) -> float:
        """The usual arrangement, and unbroken text of full size, give way only to plots that are clearly larger."""
        usual = (1 if self.beside else 1.05) * (1.1 if self.order == sorted(self.order) else 1)
        breaks = sum(len(text.lines[1:]) for column in self.legend.columns for _, text in column)
        least = min(block.size for block in self.trims[0].heading)
        return self._area * usual * 0.99**breaks * min(least / self.page.small, 1)

    def _panels(self) -> Iterator[tuple[Scene, _Trim]]:
        return zip(self.scenes, self.trims, strict=True)

    def layout(self) -> Layout:
        page, ink, close = self.page, self.page.palette.ink, _CLOSE * self.page.size
        tallest = max(trim.height for trim in self.trims)
        used = self._text_height + self.rows * tallest
        top, labels = self.edge + ((page.height or used) - used) / 2, []
        for k, block in enumerate(self.title):
            labels += block.at(page.width / 2, top + sum(each.height for each in self.title[:k]), ink)
        xs = self.edge + self.outer[1] + self.lefts.cumsum() + (self.width + self.gap) * np.arange(self.columns)
        ys = top + self.above + (self.tops + self.bottoms).cumsum() - self.bottoms
        ys += (tallest + self.gap) * np.arange(self.rows)
        panels, rules = [], []
        for k, (scene, trim) in enumerate(self._panels()):
            row, column = divmod(k, self.columns)
            plot = Box(xs[column] + (self.width - trim.width) / 2, ys[row], trim.width, trim.height)
            panels.append(self._panel(scene, trim, plot))
            rules += [plot] * scene.framed + [stroke for ticks in trim.ticks for stroke in ticks.strokes(plot)]
            labels += self._axis_labels(trim, plot)

        left, right = min(each.plot.left for each in panels), max(each.plot.right for each in panels)
        bottom = ys[-1] + tallest
        labels += self.shared[0].at((xs[0] + xs[-1] + self.width) / 2, bottom + self.bottoms[-1] + close, ink)
        labels += self.shared[1].turned_at(self.edge, (ys[0] + bottom) / 2, ink)
        if self.beside:
            lowest = (page.height or used) - self.edge - self.legend.height
            x = (xs[-1] + self.width if self.scenes[1:] else right) + self.gap
            y = min(max((ys[0] + bottom - self.legend.height) / 2, ys[0]), lowest)
        else:
            x = min(max((left + right - self.legend.width) / 2, self.edge), page.width - self.edge - self.legend.width)
            y = bottom + self.bottoms[-1] + self.outer[0] + close
        keys, texts = self.legend.at(x, y, ink)
        panels = [panels[k] for k in np.argsort(self.order)]
        return Layout(page.width, page.height or used, page.size, page.small, panels, rules, keys, labels + texts)

    def _panel(self, scene: Scene, trim: _Trim, plot: Box) -> Panel:
        middle, room, height = plot.left + plot.width / 2, self._heading_room, sum(each.height for each in trim.heading)
        box = Box(middle - room / 2 if self.scenes[1:] else self.edge, 0, room, height)
        box = box._replace(top=plot.top - _CLOSE * self.page.size - height)
        heading = Heading([each.size for each in trim.heading], [len(each.lines) for each in trim.heading], box, middle)
        return Panel(plot, trim.view, mark_scale(plot.width * _kept(scene, trim.view), plot.height), heading)

    def _axis_labels(self, trim: _Trim, plot: Box) -> list[Label]:
        palette, (x, y) = self.page.palette, trim.names
        shown = (ticks for ticks, written in zip(trim.ticks, trim.written, strict=True) if written)
        return [
            *(label for ticks in shown for label in ticks.labels(plot, palette.muted)),
            *x.at(plot.left + plot.width / 2, plot.bottom + trim.depth(0) - x.height, palette.ink),
            *y.turned_at(plot.left - trim.depth(1), plot.top + plot.height / 2, palette.ink),
        ]


def _shape(view: View) -> float:
    return (view[3] - view[2]) / (view[1] - view[0])


def _natural_shape(scenes: Sequence[Scene]) -> float:
    if scenes[0].equal:
        return min(max(_shape(scenes[0].view), 0.3), 1.1)
    return 0.8 if scenes[1:] else 0.62


def _area(scene: Scene, width: float, height: float, view: View) -> float:
    """A plot's. What was added only to fill its place does not count, and a squeezed plot counts for less."""
    if scene.equal:
        return width * height * _kept(scene, view)
    squeeze = height / width / _natural_shape([scene])
    return width * height * min(squeeze, 1 / squeeze) ** 0.6


def _kept(scene: Scene, view: View) -> float:
    """The share of `view` that the scene asked for."""
    ratio = _shape(scene.view) / _shape(view)
    return min(ratio, 1 / ratio)


def shaped(scene: Scene, width: float, height: float) -> tuple[float, float, View]:
    """The plot's size and view. With equal scales it fills its place by showing more, if it can."""
    if not scene.equal:
        return width, height, scene.view
    left, right, bottom, top = scene.view
    unit = min(width / (right - left), height / (top - bottom))

    def widened(low: float, high: float, room: float, fixed: bool) -> tuple[float, float]:
        times = 1 if fixed or scene.redraw is None else min(room / unit / (high - low), _WIDEST)
        more = (high - low) * (times - 1) / 2 * (times > 1.001)
        return low - more, high + more

    view = (*widened(left, right, width, scene.x.fixed), *widened(bottom, top, height, scene.y.fixed))
    return unit * (view[1] - view[0]), unit * (view[3] - view[2]), view
