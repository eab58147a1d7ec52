"""The parts that every picture is made of. Positions are in data units, and sizes in screen pixels.

A part with a `label` gets an entry in the legend, which its `tip` or else `legends` explains.
All text is plain, never markup.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmviz.core.arrays import Floats, Ints
from svmviz.core.study.projection import View
from svmviz.scene.labels import AFTER_THE_POINTS

Colour = str
"""#rrggbb or #rrggbbaa."""

Dash = Literal["solid", "dashed", "dotted"]
DASHES: dict[Dash, tuple[float, ...]] = {"solid": (), "dashed": (4, 3), "dotted": (1, 2)}
"""Lengths on and off, in line widths."""


def _polygon(radii: Sequence[float], corners: int, turn: float = 0.0) -> Floats:
    angles = np.pi / 2 + turn + 2 * np.pi * np.arange(corners) / corners
    return np.resize(radii, corners)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


_CROSS_WAIST = _polygon([0.085], 4, np.pi / 2)  # Each arm has two outer corners, and then one of these.
SYMBOLS: dict[str, Floats | None] = {
    "circle": None,
    "triangle": _polygon([0.66], 3),
    "square": _polygon([0.62], 4, np.pi / 4),
    "diamond": _polygon([0.62], 4),
    "wedge": _polygon([0.66], 3, np.pi),
    "star": _polygon([0.7, 0.34], 10),
    "pentagon": _polygon([0.57], 5),
    "stroke": np.array([[-0.38, -0.32], [0.32, 0.38], [0.38, 0.32], [-0.32, -0.38]]),
    "cross": np.hstack([_polygon([0.62], 4, 0.69), _polygon([0.62], 4, 0.88), _CROSS_WAIST]).reshape(-1, 2),
}
"""Outlines that look about as large as a circle of diameter 1, with y upwards."""


@dataclass(frozen=True, eq=False)
class Image:
    """`colours[indices]`, with the first row at the bottom and the outer edges at `extent`."""

    indices: NDArray[np.uint8]
    colours: NDArray[np.uint8]
    """Up to 256 rows of red, green and blue."""
    extent: View
    smooth: bool = True


@dataclass(frozen=True, eq=False)
class Lines:
    paths: Sequence[Floats]
    colour: Colour
    width: float = 1.5
    dash: Dash = "solid"
    label: str = ""
    tip: str = ""


@dataclass(frozen=True, eq=False)
class Areas:
    """Filled polygons, painted in order."""

    outlines: Sequence[Floats]
    fills: Colour | Sequence[Colour]
    edge: Colour | None = None
    label: str = ""
    tip: str = ""
    smooth: bool = True
    """Soft edges would show the seams between tiles, and are slow on jagged outlines."""


@dataclass(frozen=True, eq=False)
class Bars:
    """Rectangles that stand on y = 0."""

    left: Floats
    width: float
    heights: Floats
    colour: Colour


@dataclass(frozen=True, eq=False)
class Marks:
    xy: Floats
    symbol: str = "circle"
    size: int | Ints = 8
    fill: Colour | None = None
    edge: Colour | None = None
    width: float = 1.0
    dash: Dash = "solid"
    label: str = ""
    tip: str = ""

    def by_size(self) -> list[tuple[int, Floats]]:
        if isinstance(self.size, int):
            return [(self.size, self.xy)] if len(self.xy) else []
        return [(size, self.xy[self.size == size]) for size in np.bincount(self.size).nonzero()[0].tolist()]

    @property
    def legend_size(self) -> int:
        return 9 if self.fill and self.label not in AFTER_THE_POINTS else 12

    @property
    def unfaded(self) -> Marks:
        """For a legend. Thin marks fade in a crowd, and one alone would be hard to see."""
        fill = self.fill[:7] if self.fill and self.symbol == "stroke" else self.fill
        return replace(self, fill=fill, edge=self.edge and self.edge[:7])


@dataclass(frozen=True, eq=False)
class Texts:
    xy: Floats
    texts: Sequence[str]
    colour: Colour
    anchor: tuple[float, float] = (0.5, 0.5)
    """The point of each text that stands at its position: (0, 0) is its bottom left and (1, 1) its top right."""
    offset: tuple[float, float] = (0, 0)
    scale: float = 1.0
    halo: bool = False
    """Whether a patch of the background colour keeps it readable over other parts."""
    in_cell: bool = False
    """Whether each stands in a cell one unit wide and tall. The screen shrinks it to fit, or leaves it out."""


Part = Image | Lines | Areas | Bars | Marks | Texts
Entry = Lines | Areas | Marks
"""A part that a legend can list."""


@dataclass(frozen=True)
class Axis:
    label: str = ""
    ticks: tuple[tuple[float, str], ...] | None = None
    """Positions and their texts. None leaves them to the renderer, and () shows none."""
    fixed: bool = False
    """Whether the user chose its limits, which a figure then keeps to."""


@dataclass(frozen=True, eq=False)
class Scene:
    parts: Sequence[Part]
    view: View
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    equal: bool = False
    """Whether a unit is as long along x as along y."""
    framed: bool = True
    legend: bool = True
    redraw: Callable[[View], Sequence[Part]] | None = None
    """The parts for another view, if they go on beyond this one."""

    def within(self, view: View) -> Scene:
        if tuple(view) == tuple(self.view):
            return self
        return replace(self, view=view, parts=self.redraw(view) if self.redraw else self.parts)

    @property
    def entries(self) -> list[Entry]:
        """The first part with each label, starting with the classes."""
        labelled = [part for part in self.parts if isinstance(part, Entry) and part.label]
        firsts = {part.label: part for part in reversed(labelled)}
        entries = [part for part in labelled if firsts[part.label] is part and self.legend]
        return sorted(entries, key=_place_in_legend)


def _place_in_legend(part: Entry) -> int:
    if part.label in AFTER_THE_POINTS:
        return AFTER_THE_POINTS.index(part.label)
    return -1 if isinstance(part, Marks) and part.fill and part.symbol != "cross" else len(AFTER_THE_POINTS)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Scenes side by side, filled in by rows."""

    scenes: Sequence[Scene]
    columns: int = 1
    title: str = ""
    legend: Sequence[Entry] | None = None
    """None lists what the scenes draw."""
    reflows: bool = False
    """Whether any other number of columns would do as well."""

    @property
    def entries(self) -> list[Entry]:
        """The scenes share one legend."""
        if self.legend is not None:
            return list(self.legend)
        parts = {part.label: part for scene in self.scenes for part in scene.entries}
        return sorted(parts.values(), key=_place_in_legend)

    @property
    def rows(self) -> int:
        return -(-len(self.scenes) // self.columns)


def segments(starts: Floats, ends: Floats) -> list[Floats]:
    return list(np.stack([starts, ends], axis=1))


def rectangle(left: float, right: float, bottom: float, top: float) -> Floats:
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]])


def notice(text: str, colour: Colour) -> Scene:
    """A picture of nothing but a few words."""
    return Scene([Texts(np.zeros((1, 2)), [text], colour)], (-1, 1, -1, 1), framed=False)
