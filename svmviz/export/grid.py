"""One arrangement of a sheet's plots in rows and columns, with their text around them."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmviz.core.study.projection import View
from svmviz.export.artists import mark_scale
from svmviz.export.layout import Heading, Layout, Panel
from svmviz.export.legend import Legend
from svmviz.export.lettering import Block, Box, Face, Label
from svmviz.export.proportions import natural_shape, shaped, share_asked_for
from svmviz.export.ticks import Ticks, ticks_of
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Scene, Sheet

TITLE, _CAPTION, SMALL = 1.1, 0.95, 0.85
"""Multiples of the font size: a title, a panel's caption, and the lesser texts, such as ticks and the legend."""
EDGE, _GAP, _CLOSE = 0.5, 0.7, 0.3
"""Likewise: the paper's margin, the gap between things, and that between a thing and its text."""
READABLE = 5
"""Points. Below this, text shrinks only if it has to."""
MOST_LINES = 6
_X, _Y = 0, 1


@dataclass(frozen=True)
class Paper:
    """What is to be set, in which sizes of text, and on how large a page."""

    sheet: Sheet
    face: Face
    palette: Palette
    size: float
    small: float
    width: float
    height: float | None
    """None lets the page grow."""


class _Trim(NamedTuple):
    """A plot's size and view, and what stands around it."""

    width: float
    height: float
    view: View
    ticks: tuple[Ticks, Ticks]
    written: tuple[bool, bool]
    """Whether the ticks have their texts."""
    names: tuple[Block, Block]
    heading: list[Block]

    def depth(self, axis: int) -> float:
        """The room that an axis takes beside the plot."""
        name = self.names[axis]
        return self.ticks[axis].depth(self.written[axis]) + name.height + _CLOSE * name.size * bool(name.lines)


class Grid:
    """Text depends on the plots' size and that on the text, so margins grow until they hold it."""

    def __init__(
        self, paper: Paper, title: list[Block], legend: Legend, beside: bool, order: list[int], columns: int
    ) -> None:
        self.paper, self.title, self.legend, self.beside, self.columns = paper, title, legend, beside, columns
        self.order, self.scenes = order, [paper.sheet.scenes[k] for k in order]
        self.several = len(order) > 1
        self.gap, self.edge = _GAP * paper.small / SMALL, EDGE * paper.size
        self.rows = math.ceil(len(order) / columns)
        self.lefts, self.tops, self.bottoms = np.zeros(columns), np.zeros(self.rows), np.zeros(self.rows)
        """The margins for text: to the left of each column, and above and below each row."""
        self.outer = np.zeros(2)
        """The room for the names of axes that all panels share."""
        self.above = sum(block.height for block in title) + _CLOSE * paper.size * bool(title)
        self.aside = legend.width + self.gap if beside else 0
        self.under = legend.height + _CLOSE * paper.size if legend.columns and not beside else 0

    def fit(self) -> bool:
        """Find the `width` and `height` of each plot's place, and its `trims`. False if the text leaves no room."""
        paper = self.paper
        while True:
            self.width = (paper.width - self._text_width) / self.columns
            if paper.height is None:
                self.height = min(self.width * natural_shape(self.scenes), 1.2 * paper.width / self.rows)
            else:
                self.height = (paper.height - self._text_height) / self.rows
            if min(self.width, self.height) < 1.5 * paper.size:
                return False
            sizes = self._heading_sizes()
            self.trims = [self._trim(k, sizes) for k in range(len(self.scenes))]
            rooms = self.columns * self.width, self.rows * self.height
            self.shared = [self._name(self._shared_name(axis), room) for axis, room in enumerate(rooms)]
            if not self._grow():
                return True

    @property
    def _text_width(self) -> float:
        return 2 * self.edge + self.aside + self.outer[_Y] + self.lefts.sum() + self.gap * (self.columns - 1)

    @property
    def _text_height(self) -> float:
        margins = self.outer[_X] + self.tops.sum() + self.bottoms.sum() + self.gap * (self.rows - 1)
        return 2 * self.edge + self.above + self.under + margins

    def _grow(self) -> bool:
        """Widen the margins to hold the text. True if any had to."""
        margins, close = (self.lefts, self.tops, self.bottoms, self.outer), _CLOSE * self.paper.size
        before = np.concatenate(margins)
        for k, trim in enumerate(self.trims):
            row, column = divmod(k, self.columns)
            heading = sum(block.height for block in trim.heading)
            self.tops[row] = max(self.tops[row], heading + close * bool(heading))
            self.bottoms[row] = max(self.bottoms[row], trim.depth(_X))
            self.lefts[column] = max(self.lefts[column], trim.depth(_Y))
        np.maximum(self.outer, [name.height + close * bool(name.lines) for name in self.shared], out=self.outer)
        return bool((np.concatenate(margins) > before + 0.01 * close).any())

    @property
    def _heading_room(self) -> float:
        return self.width if self.several else self.paper.width - 2 * self.edge

    def _heading_sizes(self) -> list[float]:
        """One size for the first paragraphs of all panels, one for the second, and so on."""
        paper, titles = self.paper, [scene.title.split("\n") for scene in self.scenes]
        sizes: list[float] = []
        for k in range(max(map(len, titles))):
            if k == 0:
                size, least = (_CAPTION if self.several else TITLE) * paper.size, 0.75
            else:
                size = min(paper.small, sizes[0])
                least = min(max(0.6, 1.3 * READABLE / size), 0.8)
            paragraphs = [title[k] for title in titles if k < len(title)]
            sizes.append(paper.face.fitting(paragraphs, size, self._heading_room, least))
        return sizes

    def _shared_name(self, axis: int) -> str:
        names = {(scene.x, scene.y)[axis].label if scene.framed else "" for scene in self.scenes}
        return names.pop() if len(names) == 1 and self.several else ""

    def _name(self, text: str, room: float) -> Block:
        face = self.paper.face
        return face.block(text, face.fitting([text], self.paper.size, room), room, 3)

    def _trim(self, k: int, sizes: list[float]) -> _Trim:
        paper, scene = self.paper, self.scenes[k]
        width, height, view = shaped(scene, self.width, self.height)
        # The panel below speaks for this one's x axis if it has the same, and that to the left for its y axis.
        below = self.scenes[k + self.columns :][:1]
        to_the_left = [self.scenes[k - 1]] if k % self.columns else []
        ticks, written, names = [], [], []
        for axis, length, deepest, others in (
            (_X, width, self.height / 2, below),
            (_Y, height, self.width / 2, to_the_left),
        ):
            own = (scene.x, scene.y)[axis] if scene.framed else replace(scene.x, label="", ticks=())
            alike = [other for other in others if other.framed and (other.x, other.y)[axis] == own]
            ends, small = view[2 * axis : 2 * axis + 2], paper.small
            ticks.append(ticks_of(own, ends, length, paper.face, small, max(deepest, 3 * small), vertical=axis == _Y))
            written.append(not any((other.view, other.equal) == (scene.view, scene.equal) for other in alike))
            names.append(self._name("" if alike or self._shared_name(axis) else own.label, length))
        paragraphs = zip(scene.title.split("\n"), sizes, strict=False)
        heading = [paper.face.block(text, size, self._heading_room, MOST_LINES) for text, size in paragraphs]
        return _Trim(width, height, view, (ticks[0], ticks[1]), (written[0], written[1]), (names[0], names[1]), heading)

    def layout(self) -> Layout:
        paper, ink, close = self.paper, self.paper.palette.ink, _CLOSE * self.paper.size
        tallest = max(trim.height for trim in self.trims)
        used = self._text_height + self.rows * tallest
        top, labels = self.edge + ((paper.height or used) - used) / 2, []
        for k, block in enumerate(self.title):
            labels += block.at(paper.width / 2, top + sum(each.height for each in self.title[:k]), ink)
        # The top left corners of the plots' places.
        xs = self.edge + self.outer[_Y] + self.lefts.cumsum() + (self.width + self.gap) * np.arange(self.columns)
        ys = top + self.above + (self.tops + self.bottoms).cumsum() - self.bottoms
        ys += (tallest + self.gap) * np.arange(self.rows)
        panels, rules = [], []
        for k, (scene, trim) in enumerate(zip(self.scenes, self.trims, strict=True)):
            row, column = divmod(k, self.columns)
            plot = Box(xs[column] + (self.width - trim.width) / 2, ys[row], trim.width, trim.height)
            panels.append(self._panel(scene, trim, plot))
            rules += [plot] * scene.framed + [stroke for ticks in trim.ticks for stroke in ticks.strokes(plot)]
            labels += self._axis_labels(trim, plot)

        left, right = min(each.plot.left for each in panels), max(each.plot.right for each in panels)
        bottom = ys[-1] + tallest
        labels += self.shared[_X].at((xs[0] + xs[-1] + self.width) / 2, bottom + self.bottoms[-1] + close, ink)
        labels += self.shared[_Y].turned_at(self.edge, (ys[0] + bottom) / 2, ink)
        if self.beside:
            lowest = (paper.height or used) - self.edge - self.legend.height
            x = (xs[-1] + self.width if self.several else right) + self.gap
            y = min(max((ys[0] + bottom - self.legend.height) / 2, ys[0]), lowest)
        else:
            x = min(max((left + right - self.legend.width) / 2, self.edge), paper.width - self.edge - self.legend.width)
            y = bottom + self.bottoms[-1] + self.outer[_X] + close
        keys, texts = self.legend.at(x, y, ink)
        panels = [panels[k] for k in np.argsort(self.order)]
        return Layout(paper.width, paper.height or used, paper.size, paper.small, panels, rules, keys, labels + texts)

    def _panel(self, scene: Scene, trim: _Trim, plot: Box) -> Panel:
        middle, room = plot.left + plot.width / 2, self._heading_room
        height = sum(block.height for block in trim.heading)
        left = middle - room / 2 if self.several else self.edge
        box = Box(left, plot.top - _CLOSE * self.paper.size - height, room, height)
        heading = Heading([each.size for each in trim.heading], [len(each.lines) for each in trim.heading], box, middle)
        return Panel(plot, trim.view, mark_scale(plot.width * share_asked_for(scene, trim.view), plot.height), heading)

    def _axis_labels(self, trim: _Trim, plot: Box) -> list[Label]:
        palette, (x, y) = self.paper.palette, trim.names
        shown = (ticks for ticks, written in zip(trim.ticks, trim.written, strict=True) if written)
        return [
            *(label for ticks in shown for label in ticks.labels(plot, palette.muted)),
            *x.at(plot.left + plot.width / 2, plot.bottom + trim.depth(_X) - x.height, palette.ink),
            *y.turned_at(plot.left - trim.depth(_Y), plot.top + plot.height / 2, palette.ink),
        ]
