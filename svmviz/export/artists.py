"""A scene as matplotlib's artists, in any axes.

matplotlib's own settings belong to the user and to every thread. So they are never changed, and each artist is told how
to look instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator, NullLocator, ScalarFormatter

from svmviz.export.fonts import upright
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import DASHES, SYMBOLS, Areas, Bars, Dash, Entry, Image, Lines, Marks, Part, Scene, rectangle

HAIRLINE = 0.6
_USUAL_SCALE = 0.7
_MARKS_AT_ONCE = 2000  # No other thread runs while an artist is stamped, so more would hold up the window.


@dataclass(frozen=True)
class Pen:
    palette: Palette
    fonts: list[str]
    font_size: float
    scale: float
    """Points for each of the scene's pixels."""

    def font(self, size: float) -> FontProperties:
        """`size` is a multiple of the pen's own."""
        return upright(self.fonts, size * self.font_size)

    def lettering(self, size: float, colour: str | None = None) -> dict[str, Any]:
        """The properties of text that is printed exactly as typed."""
        as_typed = {"parse_math": False, "usetex": False, "antialiased": True}
        return {"fontproperties": self.font(size), "color": colour or self.palette.ink, **as_typed}

    @property
    def patch(self) -> dict[str, Any]:
        """What lies behind a text that stands over other parts."""
        return {"facecolor": faded(self.palette.paper, 0.8), "edgecolor": "none", "linewidth": 0, "antialiased": True}

    def frame(self, axes: Axes, scene: Scene) -> None:
        """The limits, the box, the ticks and the axes' labels."""
        axes.set(aspect="equal" if scene.equal else "auto", autoscale_on=False, facecolor=self.palette.paper)
        axes.grid(False, which="both")
        axes.set_axisbelow("line")
        for spine in axes.spines.values():
            spine.set(visible=True, linewidth=HAIRLINE, edgecolor=self.palette.muted)
        sides: dict[str, Any] = {"bottom": True, "left": True, "top": False, "right": False}
        sides |= {f"label{side}": shown for side, shown in sides.items()}
        axes.tick_params(direction="out", length=2.5, width=HAIRLINE, pad=3.5, colors=self.palette.muted, **sides)
        axes.tick_params(labelsize=0.9 * self.font_size)  # The number of ticks depends on it.
        for side, axis in (axes.xaxis, scene.x), (axes.yaxis, scene.y):
            side.set_label_text(axis.label, **self.lettering(1))
            side.labelpad = 4
            side.set_minor_locator(NullLocator())
            if axis.ticks is None:
                _number(side)
            else:
                side.set_ticks([tick[0] for tick in axis.ticks], [tick[1] for tick in axis.ticks])
            # Ticks that are made later copy the first.
            for text in side.get_offset_text(), *(tick.label1 for tick in side.get_major_ticks()):
                text.set(**self.lettering(0.9, self.palette.muted))
        axes.set(xlim=scene.view[:2], ylim=scene.view[2:])  # Last, since ticks can widen the limits.
        if not scene.framed:
            axes.set_axis_off()

    def draw(self, axes: Axes, parts: Sequence[Part]) -> None:
        """All but the texts, which `callouts` finds places for."""
        for order, part in enumerate(parts):
            self._draw(axes, part, order / len(parts))

    def _draw(self, axes: Axes, part: Part, zorder: float) -> None:
        scale = self.scale
        match part:
            case Image():
                axes.imshow(
                    part.colours[part.indices],
                    extent=part.extent,
                    origin="lower",
                    aspect=axes.get_aspect(),
                    interpolation="bilinear" if part.smooth else "nearest",
                    interpolation_stage="rgba",
                    resample=True,
                    zorder=zorder,
                )
            case Lines():
                # In a small plot lines thin less than marks do, so that the boundary stays on top of the story.
                width = part.width * max(scale, (scale * _USUAL_SCALE) ** 0.5)
                pen = {"colors": part.colour, "linewidths": width, "linestyles": [_dashes(part.dash, width)]}
                lines = LineCollection(part.paths, zorder=zorder, joinstyle="round", antialiaseds=True, **pen)
                axes.add_collection(lines, autolim=False)
            case Areas():
                tiled = not isinstance(part.fills, str)  # Tiles get an edge of their own colour, which hides the seams.
                edges = part.edge or ("face" if tiled else "none")
                areas = PolyCollection(part.outlines, facecolors=part.fills, edgecolors=edges, linewidths=scale * 0.8)
                areas.set(zorder=zorder, antialiased=True, linestyle="solid")
                axes.add_collection(areas, autolim=False)
            case Bars():
                boxes = [rectangle(x, x + part.width, 0, top) for x, top in zip(part.left, part.heights, strict=True)]
                self._draw(axes, Areas(boxes, part.colour), zorder)
            case Marks():
                for size, xy in part.by_size():
                    look = marker(part, size, scale)
                    for first in range(0, len(xy), _MARKS_AT_ONCE):
                        axes.add_artist(Line2D(*xy[first : first + _MARKS_AT_ONCE].T, zorder=zorder, **look))

    def handle(self, part: Entry) -> Line2D | Rectangle:
        """What stands for the part in a legend."""
        scale = self.font_size / 14
        if isinstance(part, Areas):
            return Rectangle(
                (0, 0),
                1,
                1,
                antialiased=True,
                facecolor=part.fills if isinstance(part.fills, str) else "none",
                edgecolor=part.edge or "none",
                linewidth=1,
            )
        if isinstance(part, Lines):
            return Line2D(
                [],
                [],
                color=part.colour,
                linewidth=part.width * scale,
                linestyle=_dashes(part.dash, part.width * scale),
                antialiased=True,
                dash_capstyle="butt",
                dash_joinstyle="round",
                solid_joinstyle="round",
                marker="none",
                solid_capstyle="butt",
            )
        return Line2D([], [], **marker(part.unfaded, part.legend_size, scale))


def mark_scale(width: float, height: float) -> float:
    """A pen's scale for a plot of this many points. Marks shrink a little more slowly than it does."""
    return _USUAL_SCALE * (width * height / 330**2) ** 0.4


def parts_of(axes: Axes) -> list[Artist]:
    return [*axes.images, *axes.collections, *axes.lines]


def _number(side: Axis) -> None:
    formatter = ScalarFormatter(useOffset=True, useMathText=False, useLocale=False, usetex=False)
    formatter.set_powerlimits((-5, 6))
    side.set_major_formatter(formatter)
    side.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))


def _dashes(dash: Dash, width: float) -> Any:
    unit = 1 if mpl.rcParams["lines.scale_dashes"] else width  # No artist can be told this.
    return (0, [length * unit for length in DASHES[dash]]) if DASHES[dash] else "solid"


def marker(marks: Marks, size: int, scale: float) -> dict[str, Any]:
    """A line's markers are stored once and stamped, which a scatter plot's are not."""
    outline, span = SYMBOLS[marks.symbol], 1.0
    if outline is not None:
        # matplotlib scales an outline to a unit square, which the span undoes.
        path, span = Path(np.vstack([outline, outline[:1]]), closed=True), 2 * float(np.abs(outline).max())
    elif marks.dash == "solid":
        path = Path.unit_circle()
    else:  # Markers cannot have a dashed edge, so the dashes are the marker.
        path = Path.make_compound_path(*(Path.arc(start, start + 26) for start in range(0, 360, 45)))
    return {
        "linestyle": "none",
        "marker": path,
        "fillstyle": "full",
        "antialiased": True,
        "markersize": size * scale * span,
        "markerfacecolor": marks.fill or "none",
        "markeredgecolor": marks.edge or "none",
        "markeredgewidth": marks.width * scale,
    }
