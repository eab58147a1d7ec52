"""Where everything on a page goes, in points from its top left. `arranging` works it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svmviz.core.study.projection import View
from svmviz.export.legend import Key
from svmviz.export.lettering import LEADING, Box, Face, Label
from svmviz.export.style import POINTS_PER_INCH
from svmviz.scene.palette import Palette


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
