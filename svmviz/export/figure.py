"""The renderer for files: a sheet of scenes, laid out by matplotlib as PNG, SVG or PDF."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image as Bitmap

from svmviz.core.errors import InputError
from svmviz.export import writers
from svmviz.export.artists import Pen, parts_of
from svmviz.export.fonts import families, is_truetype
from svmviz.export.style import Style
from svmviz.scene.parts import Sheet

_PAD = 3 / 72
"""Inches around each panel."""
_SPACE = 0.02
"""Between panels, as a share of the figure."""
_LEGEND: dict[str, Any] = {
    "frameon": False,
    "shadow": False,
    "numpoints": 1,
    "markerscale": 1,
    "columnspacing": 1.4,
    "labelspacing": 0.5,
    "handlelength": 2,
    "handleheight": 0.7,
    "handletextpad": 0.4,
    "borderpad": 0.4,
    "borderaxespad": 0.5,
}


def render(sheet: Sheet, style: Style, file_format: str) -> bytes:
    if file_format == "svg":
        fonts, missing = families(sheet)
        return writers.svg(_Plate(sheet, style, fonts).figure, missing)
    fonts = _fonts(sheet)
    figure = _Plate(sheet, style, fonts).figure
    return writers.png(figure) if file_format == "png" else writers.pdf(figure, truetype=all(map(is_truetype, fonts)))


def bitmaps(sheets: Iterator[Sheet], style: Style) -> Iterator[Bitmap.Image]:
    """Sheets with the same axes. They all keep the layout of the first, which is steadier and much faster."""
    first = next(sheets)
    yield from map(_Plate(first, style, _fonts(first)).bitmap, chain([first], sheets))


def _fonts(sheet: Sheet) -> list[str]:
    fonts, missing = families(sheet)
    if missing:
        raise InputError(f"No installed font has “{missing[:10]}”. Install one, such as Noto Sans CJK, or export SVG.")
    return fonts


class _Layout(ConstrainedLayoutEngine):
    """It leaves alone a figure that is too small for its text, where matplotlib would print a warning."""

    def __init__(self) -> None:
        super().__init__(h_pad=_PAD, w_pad=_PAD, hspace=_SPACE, wspace=_SPACE, compress=True)

    def execute(self, fig: Figure) -> Any:
        rows, columns, *_ = fig.axes[0].get_subplotspec().get_geometry()  # type: ignore[union-attr]
        margins = np.zeros((rows * columns, 2))
        for k, axes in enumerate(fig.axes):
            margins[k] = np.subtract(axes.get_tightbbox(for_layout_only=True).size, axes.bbox.size)  # type: ignore[union-attr]
        margins = margins.reshape(rows, columns, 2) + 2 * _PAD * fig.dpi
        around = sum(each.get_window_extent().height + 2 * _PAD * fig.dpi for each in (*fig.legends, *fig.texts))
        needed = margins[..., 0].max(axis=0).sum(), margins[..., 1].max(axis=1).sum() + around
        return super().execute(fig) if (np.divide(needed, fig.bbox.size) < 0.9).all() else None


class _Plate:
    def __init__(self, sheet: Sheet, style: Style, fonts: list[str]) -> None:
        width, height = style.inches(sheet)
        # Marks keep their proportion to the text, and shrink in small panels.
        scale = style.font_size / 14 * min(1.0, max(0.45, width / sheet.columns / 5))
        self._pen = Pen(style.palette, fonts, style.font_size, scale)
        paper = style.palette.paper
        self.figure = Figure(
            (width, height), style.dpi, facecolor=paper, edgecolor=paper, frameon=True, layout=_Layout()
        )
        self.figure.subplotpars.update(0.125, 0.11, 0.9, 0.88, 0.2, 0.2)  # Where the layout starts from.
        self.canvas = FigureCanvasAgg(self.figure)
        self._axes = [self.figure.add_subplot(sheet.rows, sheet.columns, k + 1) for k in range(len(sheet.scenes))]
        for axes, scene in zip(self._axes, sheet.scenes, strict=True):
            self._pen.frame(axes, scene)
        self._backdrop: Any = None
        self._redraw(sheet)
        if sheet.title:
            self.figure.suptitle(sheet.title, wrap=True, **self._pen.lettering(1.1))
        self._add_legends(sheet, width)

    def _redraw(self, sheet: Sheet) -> None:
        for axes, scene in zip(self._axes, sheet.scenes, strict=True):
            for artist in parts_of(axes):
                artist.remove()
            self._pen.fill(axes, scene, 1.05 if len(self._axes) == 1 else 0.95)

    def bitmap(self, sheet: Sheet) -> Bitmap.Image:
        """The axes, ticks and legend are drawn once, and only the parts and titles each time."""
        if self._backdrop is None:
            self.figure.draw_without_rendering()
            self.figure.set_layout_engine("none")
            self._redraw(replace(sheet, scenes=[replace(scene, parts=(), title="") for scene in sheet.scenes]))
            self.canvas.draw()
            self._backdrop = self.canvas.copy_from_bbox(self.figure.bbox)
        self._redraw(sheet)
        self.canvas.restore_region(self._backdrop)
        for axes in self._axes:
            for artist in *sorted(parts_of(axes), key=Artist.get_zorder), *axes.spines.values(), axes.title:
                axes.draw_artist(artist)
        return Bitmap.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")

    def _add_legends(self, sheet: Sheet, width: float) -> None:
        entries = sheet.entries
        if not entries:
            return
        labels = [part.label for part in entries]
        entry_inches = (0.55 * max(map(len, labels)) + 3.5) * 0.9 * self._pen.font_size / 72
        rows = -(-len(labels) // max(1, int(width / entry_inches)))
        legend = self.figure.legend(
            [self._pen.handle(part) for part in entries],
            ["x"] * len(labels),
            loc="outside lower center",
            ncols=-(-len(labels) // rows),
            prop=self._pen.font(0.9),
            **_LEGEND,
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            # Given at once, a label that starts with "_" would be dropped.
            text.set(text=label, **self._pen.lettering(0.9))
