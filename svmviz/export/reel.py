"""The frames of an animation as bitmaps. Making artists costs more than drawing them, so few are made."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image as Bitmap

from svmviz.export import writers
from svmviz.export.arranging import lay_out
from svmviz.export.artists import marker, parts_of
from svmviz.export.figure import Plate, halo_of, plain, refuse_missing
from svmviz.export.fonts import families
from svmviz.export.layout import Layout
from svmviz.export.lettering import BASELINE, Face, Label
from svmviz.export.outlines import outline
from svmviz.export.style import Style
from svmviz.scene.parts import Image, Marks, Sheet


def steady_layout(sheets: Sequence[Sheet], style: Style) -> Layout:
    """One for all the frames, with room for the longest of each line of their titles."""
    face, scene = Face(tuple(families(*sheets)[0])), sheets[0].scenes[0]
    titles = [sheet.scenes[0].title.split("\n") for sheet in sheets]
    lines = [[title[k] for title in titles if k < len(title)] for k in range(max(map(len, titles)))]
    longest = "\n".join(max(each, key=lambda line: face.width(line, 1)) for each in lines)
    return lay_out(replace(sheets[0], scenes=[replace(scene, title=longest, redraw=None)]), style, face)


class Reel(Plate):
    """A plate for sheets of one scene each. All that they share is drawn once."""

    def __init__(self, sheets: Sequence[Sheet], style: Style) -> None:
        fonts, missing = families(*sheets)
        refuse_missing(missing)
        super().__init__(sheets[0], style, fonts, steady_layout(sheets, style))
        self._scenes, self._panel = [sheet.scenes[0] for sheet in sheets], self.layout.panels[0]
        self._headings = [self._heading(self._panel, scene) for scene in self._scenes]
        self._constant = [label for label in self._headings[0] if all(label in each for each in self._headings)]
        for label in self._constant:
            self.figure.add_artist(self._text(label))
        self._canvas = writers.canvas(self.figure)
        self._canvas.draw()
        self._backdrop = self._canvas.copy_from_bbox(self.figure.bbox)
        self._stamps: dict[tuple[object, ...], Line2D] = {}

    def frame(self, number: int) -> Bitmap.Image:
        scene, (axes,), renderer = self._scenes[number], self._axes, self._canvas.renderer
        self._canvas.restore_region(self._backdrop)
        for part in scene.parts:
            if isinstance(part, Image):
                self._paint(part)
            elif isinstance(part, Marks):
                self._stamp(part)
            else:
                self._draw(axes, self._panel, [part])
                for artist in parts_of(axes):
                    artist.draw(renderer)
                    artist.remove()
        self._rules.draw(renderer)
        for label in self._headings[number] + self._callouts(self._panel, scene):
            if label not in self._constant:
                self._write(label)
        return Bitmap.frombytes("RGB", self._canvas.get_width_height(), self._canvas.buffer_rgba(), "raw", "RGBX")

    def _paint(self, field: Image) -> None:
        """Straight into the canvas's pixels, which is several times as fast as matplotlib's resampling."""
        (rows, columns), (left, right, bottom, top), view = field.indices.shape, field.extent, self._panel.view
        across, up = columns / (right - left), rows / (top - bottom)
        seen = (view[0] - left) * across, (top - view[3]) * up, (view[1] - left) * across, (top - view[2]) * up
        x0, y0, x1, y1 = map(math.floor, self._axes[0].bbox.extents)
        colours = Bitmap.fromarray(field.indices[::-1])
        colours.putpalette(field.colours.tobytes())
        # The field is so smooth that blending every second pixel will do.
        size, half = (x1 - x0, y1 - y0), ((x1 - x0) // 2 + 1, (y1 - y0) // 2 + 1)
        blended = colours.convert("RGBX").resize(half, Bitmap.Resampling.BILINEAR, seen)
        scaled = blended.resize(size, Bitmap.Resampling.NEAREST)
        pixels = np.asarray(self._canvas.buffer_rgba())
        pixels[len(pixels) - y1 : len(pixels) - y0, x0:x1] = np.asarray(scaled)

    def _stamp(self, marks: Marks) -> None:
        for size, xy in marks.by_size():
            look = marks.symbol, size, marks.fill, marks.edge, marks.width, marks.dash
            if (stamp := self._stamps.get(look)) is None:
                axes = self._axes[0]
                place: dict[str, Any] = {"transform": axes.transData, "clip_box": axes.bbox, "figure": self.figure}
                stamp = self._stamps[look] = Line2D([], [], **place, **marker(marks, size, self._panel.scale))
                plain(stamp)
            stamp.set_data(*xy.T)
            stamp.draw(self._canvas.renderer)

    def _write(self, label: Label) -> None:
        """The label already has its place, which an artist would measure again."""
        renderer, box = self._canvas.renderer, label.box
        ink = renderer.new_gc()
        ink.set_linewidth(0)
        ink.set_snap(False)
        if label.halo:
            renderer.draw_path(ink, Path(halo_of(label)), self._page, to_rgba(self._pen.patch["facecolor"]))
        place = Affine2D().scale(label.size, -label.size).translate(box.left, box.top + BASELINE * label.size)
        renderer.draw_path(ink, outline(label.text, self._face), place + self._page, to_rgba(label.colour))
