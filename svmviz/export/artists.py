"""A scene as matplotlib's artists, in any axes.

matplotlib's own settings belong to the user and to every thread. So they are never changed, and each artist is told how
to look instead.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator, NullLocator, ScalarFormatter
from matplotlib.transforms import offset_copy

from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import DASHES, SYMBOLS, Areas, Bars, Dash, Image, Lines, Marks, Part, Scene, Texts, rectangle

_HAIRLINE = 0.6


@dataclass(frozen=True)
class Pen:
    palette: Palette
    fonts: list[str]
    font_size: float
    scale: float
    """Points for each of the scene's pixels."""

    def font(self, size: float) -> FontProperties:
        """`size` is a multiple of the pen's own."""
        plain: dict[str, Any] = dict.fromkeys(("style", "variant", "weight", "stretch"), "normal")
        return FontProperties(family=self.fonts, size=size * self.font_size, **plain)

    def lettering(self, size: float, colour: str | None = None) -> dict[str, Any]:
        """The properties of text that is printed exactly as typed."""
        colour = colour or self.palette.ink
        return {"fontproperties": self.font(size), "color": colour, "parse_math": False, "usetex": False}

    def frame(self, axes: Axes, scene: Scene) -> None:
        """The limits, the box, the ticks and the axes' labels."""
        axes.set(aspect="equal" if scene.equal else "auto", autoscale_on=False, facecolor=self.palette.paper)
        axes.grid(False, which="both")
        axes.set_axisbelow("line")
        for spine in axes.spines.values():
            spine.set(visible=True, linewidth=_HAIRLINE, edgecolor=self.palette.muted)
        sides: dict[str, Any] = {"bottom": True, "left": True, "top": False, "right": False}
        sides |= {f"label{side}": shown for side, shown in sides.items()}
        axes.tick_params(direction="out", length=2.5, width=_HAIRLINE, pad=3.5, colors=self.palette.muted, **sides)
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

    def fill(self, axes: Axes, scene: Scene, title_size: float = 1.05) -> None:
        """The scene's parts and its title."""
        for order, part in enumerate(scene.parts):
            self._draw(axes, part, order / len(scene.parts))
        axes.set_title(scene.title, loc="center", pad=6, **self.lettering(title_size))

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
                    zorder=zorder,
                )
            case Lines():
                pen = {"colors": part.colour, "linewidths": part.width * scale, "linestyles": [_dashes(part.dash)]}
                axes.add_collection(LineCollection(part.paths, zorder=zorder, joinstyle="round", **pen), autolim=False)
            case Areas():
                tiled = not isinstance(part.fills, str)  # Tiles get an edge of their own colour, which hides the seams.
                edges = part.edge or ("face" if tiled else "none")
                areas = PolyCollection(part.outlines, facecolors=part.fills, edgecolors=edges, linewidths=scale * 0.8)
                areas.set_zorder(zorder)
                axes.add_collection(areas, autolim=False)
            case Bars():
                boxes = [rectangle(x, x + part.width, 0, top) for x, top in zip(part.left, part.heights, strict=True)]
                self._draw(axes, Areas(boxes, part.colour), zorder)
            case Marks():
                for size, xy in part.by_size():
                    axes.add_line(Line2D(xy[:, 0], xy[:, 1], zorder=zorder, **_marker(part, size, scale)))
            case Texts():
                shift = offset_copy(
                    axes.transData,
                    axes.get_figure(root=True),
                    scale * part.offset[0],
                    scale * part.offset[1],
                    units="points",
                )
                halo = {"boxstyle": "round,pad=0.2", "facecolor": faded(self.palette.paper, 0.8), "linewidth": 0}
                for (x, y), text in zip(part.xy, part.texts, strict=True):
                    axes.text(
                        x,
                        y,
                        text,
                        ha=("left", "center", "right")[round(2 * part.anchor[0])],
                        va=("bottom", "center_baseline", "top")[round(2 * part.anchor[1])],
                        transform=shift,
                        bbox=halo if part.halo else None,
                        clip_on=axes.axison,
                        in_layout=False,
                        zorder=zorder,
                        **self.lettering(0.9 * part.scale, part.colour),
                    )

    def handle(self, part: Lines | Areas | Marks) -> Line2D | Patch:
        """What stands for the part in a legend."""
        scale = self.font_size / 14
        if isinstance(part, Areas):
            return Patch(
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
                linestyle=_dashes(part.dash),
                marker="none",
                solid_capstyle="projecting",
            )
        return Line2D([], [], **_marker(replace(part, edge=part.edge and part.edge[:7]), part.legend_size, scale))


def parts_of(axes: Axes) -> list[Artist]:
    return [*axes.images, *axes.collections, *axes.lines, *axes.texts]


def _number(side: Axis) -> None:
    formatter = ScalarFormatter(useOffset=True, useMathText=False, useLocale=False, usetex=False)
    formatter.set_powerlimits((-5, 6))
    side.set_major_formatter(formatter)
    side.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))


def _dashes(dash: Dash) -> Any:
    return (0, DASHES[dash]) if DASHES[dash] else "solid"


def _marker(marks: Marks, size: int, scale: float) -> dict[str, Any]:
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
        "markersize": size * scale * span,
        "markerfacecolor": marks.fill or "none",
        "markeredgecolor": marks.edge or "none",
        "markeredgewidth": marks.width * scale,
    }
