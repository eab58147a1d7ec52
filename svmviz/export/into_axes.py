"""A scene in axes that belong to someone else's figure. Its texts are sized and broken to stay within their room."""

from dataclasses import replace

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.colors import to_rgba

from svmviz.export.artists import Pen, mark_scale
from svmviz.export.callouts import callouts
from svmviz.export.fonts import families
from svmviz.export.legend import Legend
from svmviz.export.lettering import Box, Face
from svmviz.export.proportions import shaped
from svmviz.export.style import POINTS_PER_INCH
from svmviz.export.ticks import ticks_of
from svmviz.scene.labels import AFTER_THE_POINTS
from svmviz.scene.palette import DARK, LIGHT, Palette
from svmviz.scene.parts import Axis, Entry, Marks, Scene, Sheet

_SMALL, _LEGEND = 0.9, 0.8
"""Sizes, as multiples of the font's."""
_MOST_LEGEND = 0.22
"""Of the plot's height."""


def palette_for(axes: Axes | None) -> Palette:
    """The one whose ink shows on the figure of these axes, or else on a new one."""
    figure = axes and axes.get_figure(root=True)
    red, green, blue, opacity = to_rgba(figure.get_facecolor() if figure else mpl.rcParams["figure.facecolor"])
    return DARK if opacity > 0.5 and 0.3 * red + 0.6 * green + 0.1 * blue < 0.5 else LIGHT


def draw_into(axes: Axes, scene: Scene, palette: Palette) -> None:
    figure = axes.get_figure(root=False)
    assert figure is not None
    place = axes.get_position(original=True).transformed(figure.transSubfigure)
    width, height = (side * POINTS_PER_INCH / figure.dpi for side in (place.width, place.height))
    size = min(mpl.rcParams["font.size"], max(min(width, 1.3 * height) / 22, 6))
    fonts, _ = families(Sheet([scene]))
    face = Face(tuple(fonts))

    # The legend gets a strip of its own along the top, where it can hide no point.
    entries, legend = _legend(scene, face, _LEGEND * size, width, height)
    share = (legend.height + 0.7 * size) / height if entries else 0.0
    left, right, bottom, top = scene.view
    taller = replace(scene, view=(left, right, bottom, top + (top - bottom) * share / (1 - share)))
    width, height, view = shaped(taller, width, height)
    scene, pen = scene.within(view), Pen(palette, fonts, size, mark_scale(width, height))

    pen.frame(axes, scene)
    pen.draw(axes, scene.parts)
    title_size = face.fitting(scene.title.split("\n"), size, 1.1 * width, 0.8)
    title = _broken(scene.title, face, title_size, 1.1 * width)
    axes.set_title(title, loc="center", pad=6, **pen.lettering(title_size / size))
    for side, axis, room in (axes.xaxis, scene.x, width), (axes.yaxis, scene.y, height):
        side.label.set_text(_broken(axis.label, face, size, room))
        if axis.ticks:
            _thin_ticks(side, axis, room, face, pen)
    _add_texts(axes, scene, Box(0, 0, width, height), face, pen)
    if entries:
        _add_legend(axes, entries, len(legend.columns), replace(pen, font_size=0.9 * size), _LEGEND * size)


def _legend(scene: Scene, face: Face, size: float, width: float, height: float) -> tuple[list[Entry], Legend]:
    """Every entry if there is room, else only the classes, or else none."""
    points = [part for part in scene.entries if isinstance(part, Marks) and part.label not in AFTER_THE_POINTS]
    for entries in scene.entries, points if len(points) > 1 else []:
        legend = Legend.below(entries, face, size, width - size)
        if legend.height <= _MOST_LEGEND * height:
            texts = [(part, text) for column in legend.columns for part, text in column]
            return [replace(part, label="\n".join(text.lines)) for part, text in texts], legend
    return [], legend


def _broken(text: str, face: Face, size: float, room: float) -> str:
    return "\n".join(line for paragraph in text.split("\n") for line in face.block(paragraph, size, room, 3).lines)


def _thin_ticks(side: XAxis | YAxis, axis: Axis, room: float, face: Face, pen: Pen) -> None:
    """matplotlib finds room for numbers by itself, but not for named ticks."""
    low, high = side.get_view_interval()
    ticks = ticks_of(axis, (low, high), room, face, _SMALL * pen.font_size, room / 2, vertical=isinstance(side, YAxis))
    side.set_ticks(
        [low + (high - low) * place / room for place in ticks.places],
        ["".join(text.lines) for text in ticks.texts],
        rotation=90 * ticks.turned,
        **pen.lettering(min((text.size for text in ticks.texts), default=1) / pen.font_size, pen.palette.muted),
    )


def _add_texts(axes: Axes, scene: Scene, plot: Box, face: Face, pen: Pen) -> None:
    """At places in the data's units, so that they follow when the user zooms."""
    left, right, bottom, top = scene.view
    for label in callouts(scene, plot, face, _SMALL * pen.font_size, pen.scale):
        x = left + (right - left) * (label.box.left + label.box.width / 2) / plot.width
        y = top - (top - bottom) * (label.box.top + label.box.height / 2) / plot.height
        halo = {"boxstyle": "square,pad=0.1", **pen.patch} if label.halo else None
        look = {"bbox": halo, **pen.lettering(label.size / pen.font_size, label.colour)}
        axes.text(x, y, label.text, ha="center", va="center_baseline", clip_on=True, in_layout=False, **look)


def _add_legend(axes: Axes, entries: list[Entry], columns: int, pen: Pen, size: float) -> None:
    spacing = {"borderpad": 0.3, "borderaxespad": 0.25, "labelspacing": 0.3, "columnspacing": 0.9}
    legend = axes.legend(
        [pen.handle(part) for part in entries],
        [""] * len(entries),
        loc="upper center",
        ncols=columns,
        prop=pen.font(size / pen.font_size),
        handlelength=1.6,
        handletextpad=0.45,
        markerscale=1,
        numpoints=1,
        frameon=True,
        framealpha=0.85,
        facecolor=pen.palette.paper,
        edgecolor="none",
        **spacing,
    )
    legend.set_in_layout(False)
    for text, part in zip(legend.get_texts(), entries, strict=True):
        text.set(text=part.label, **pen.lettering(size / pen.font_size))
