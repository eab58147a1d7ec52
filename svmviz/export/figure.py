"""The renderer for files: a sheet of scenes, laid out on a page and drawn by matplotlib as PNG, SVG or PDF."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from svmviz.core.arrays import Floats
from svmviz.core.errors import InputError
from svmviz.export import writers
from svmviz.export.arranging import lay_out
from svmviz.export.artists import HAIRLINE, Pen, parts_of
from svmviz.export.callouts import callouts
from svmviz.export.fonts import families, is_truetype
from svmviz.export.layout import Layout, Panel
from svmviz.export.legend import Key
from svmviz.export.lettering import BASELINE, Box, Face, Label
from svmviz.export.style import POINTS_PER_INCH, Style
from svmviz.scene.parts import Marks, Part, Scene, Sheet, rectangle

MAX_PIXELS = 60_000_000


def render(sheet: Sheet, style: Style, file_format: str, layout: Layout | None = None) -> bytes:
    fonts, missing = families(sheet)
    if file_format != "svg":
        refuse_missing(missing)
    figure = Plate(sheet, style, fonts, layout).filled(sheet)
    if file_format == "svg":
        return writers.svg(figure, missing)
    return writers.png(figure) if file_format == "png" else writers.pdf(figure, truetype=all(map(is_truetype, fonts)))


def layout_of(sheet: Sheet, style: Style) -> Layout:
    return lay_out(sheet, style, Face(tuple(families(sheet)[0])))


def refuse_missing(missing: str) -> None:
    """Characters that no font has would come out as empty boxes."""
    if missing:
        raise InputError(f"No installed font has “{missing[:10]}”. Install one, such as Noto Sans CJK, or export SVG.")


class Plate:
    """A page with its frames, ticks and legend, ready for the scenes."""

    def __init__(self, sheet: Sheet, style: Style, fonts: list[str], layout: Layout | None = None) -> None:
        self._face = Face(tuple(fonts))
        self.layout = layout = layout or lay_out(sheet, style, self._face)
        self._pixels = style.dpi / POINTS_PER_INCH
        if math.prod(layout.pixels(style.dpi)) > MAX_PIXELS:
            raise InputError(f"That is more than {MAX_PIXELS // 10**6} million pixels. Lower the size or resolution.")
        self._pen, paper = Pen(style.palette, fonts, layout.font_size, 1), style.palette.paper
        inches = style.width, style.height or layout.height / POINTS_PER_INCH
        self.figure = Figure(inches, style.dpi, facecolor=paper, edgecolor=paper, frameon=True, layout="none")  # type: ignore[arg-type]
        self._page = Affine2D().scale(1 / layout.width, -1 / layout.height).translate(0, 1) + self.figure.transFigure
        self._axes = [self._add_axes(panel) for panel in layout.panels]
        pen: dict[str, Any] = {"colors": style.palette.muted, "linewidths": HAIRLINE, "linestyles": "solid"}
        self._rules = LineCollection(
            list(map(self._rule, layout.rules)), transform=self._page, antialiaseds=True, joinstyle="miter", **pen
        )
        for artist in self._rules, *map(self._sample, layout.keys), *map(self._text, layout.labels):
            self.figure.add_artist(artist)
        plain(self.figure.patch, *self.figure.artists)

    def filled(self, sheet: Sheet) -> Figure:
        for axes, panel, scene in zip(self._axes, self.layout.panels, sheet.scenes, strict=True):
            seen = scene.within(panel.view)
            self._draw(axes, panel, seen.parts)
            for label in self._heading(panel, seen) + self._callouts(panel, seen):
                self.figure.add_artist(self._text(label))
                if label.halo:
                    plain(self.figure.add_artist(Polygon(halo_of(label), transform=self._page, **self._pen.patch)))
        return self.figure

    def _add_axes(self, panel: Panel) -> Axes:
        plot, width, height = panel.plot, self.layout.width, self.layout.height
        axes = self.figure.add_axes(
            (plot.left / width, 1 - plot.bottom / height, plot.width / width, plot.height / height)
        )
        axes.set(xlim=panel.view[:2], ylim=panel.view[2:], autoscale_on=False, zorder=-1)
        axes.set_axis_off()
        return axes

    def _draw(self, axes: Axes, panel: Panel, parts: Sequence[Part]) -> None:
        replace(self._pen, scale=panel.scale).draw(axes, parts)
        plain(*parts_of(axes))

    def _heading(self, panel: Panel, scene: Scene) -> list[Label]:
        return panel.heading.labels(scene.title, self._face, self._pen.palette)

    def _callouts(self, panel: Panel, scene: Scene) -> list[Label]:
        return callouts(scene, panel.plot, self._face, self.layout.small, panel.scale)

    def _rule(self, box: Box) -> Any:
        """Through the middles of pixels, which keeps a thin line sharp."""
        corners = rectangle(box.left, box.right, box.top, box.bottom)
        outline = np.vstack([corners, corners[1]]) if box.width and box.height else corners[:3:2]
        from_below = (outline - [0, self.layout.height]) * self._pixels
        return (np.floor(from_below) + 0.5) / self._pixels + [0, self.layout.height]

    def _sample(self, key: Key) -> Artist:
        handle, box = self._pen.handle(key.part), key.box
        if isinstance(handle, Line2D):
            xs = [box.left + box.width / 2] if isinstance(key.part, Marks) else [box.left, box.right]
            handle.set_data(xs, [box.top + 0.52 * box.height] * len(xs))
        else:
            handle.set_bounds(box.left, box.top + 0.22 * box.height, box.width, 0.6 * box.height)
        handle.set_transform(self._page)
        return handle

    def _size(self, label: Label) -> float:
        """FreeType refuses text of under half a pixel, as in the preview of a poster."""
        return max(label.size, 0.6 / self._pixels)

    def _text(self, label: Label) -> Text:
        box, baseline = label.box, BASELINE * label.size
        if label.turned:
            x, y = box.left + baseline, box.bottom - label.align * box.height
        else:
            x, y = box.left + label.align * box.width, box.top + baseline
        text = Text(
            x,
            y,
            label.text,
            horizontalalignment=("left", "center", "right")[round(2 * label.align)],
            rotation=90 * label.turned,
            rotation_mode="anchor",
            transform=self._page,
            figure=self.figure,
            **self._pen.lettering(self._size(label) / self._pen.font_size, label.colour),
        )
        plain(text)
        return text


def halo_of(label: Label) -> Floats:
    box, pad = label.box, 0.1 * label.size
    return rectangle(box.left - pad, box.right + pad, box.top + pad, box.bottom - pad / 2)


def plain(*artists: Artist) -> None:
    """Undo what every new artist takes from the user's settings."""
    for artist in artists:
        artist.set_snap(False)
        artist.set_sketch_params(None)
        artist.set_path_effects([])
