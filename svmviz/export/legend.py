"""A legend's entries in columns, to stand below the plots or beside them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svmviz.export.lettering import LEADING, Block, Box, Face, Label
from svmviz.scene.parts import Colour, Entry

_SAMPLE, _INDENT, _GUTTER, _BETWEEN = 1.6, 2.05, 1.1, 0.2
"""In font sizes: the sample's width, the text's indent, and the gaps between columns and between entries."""


class Key(NamedTuple):
    """A sample of a part."""

    part: Entry
    box: Box


@dataclass(frozen=True)
class Legend:
    columns: Sequence[Sequence[tuple[Entry, Block]]]
    size: float

    @staticmethod
    def below(entries: Sequence[Entry], face: Face, size: float, width: float) -> "Legend":
        """In as few rows as this width allows."""
        texts = [face.block(part.label, size, width - _INDENT * size, 3) for part in entries]
        options = (Legend._of(entries, texts, size, rows) for rows in range(1, len(entries) + 1))
        return next((legend for legend in options if legend.width <= width + 1e-6), Legend((), size))

    @staticmethod
    def beside(entries: Sequence[Entry], face: Face, size: float, width: float, height: float) -> "Legend | None":
        """In as few columns as this height allows. None of them is wider than `width`."""
        texts = [face.block(part.label, size, width - _INDENT * size, 4) for part in entries]
        options = (Legend._of(entries, texts, size, math.ceil(len(entries) / count)) for count in (1, 2, 3) if entries)
        is_cut = any(len(text.lines) == 4 for text in texts)
        return None if is_cut else next((legend for legend in options if legend.height <= height), None)

    @staticmethod
    def _of(entries: Sequence[Entry], texts: Sequence[Block], size: float, rows: int) -> "Legend":
        pairs = list(zip(entries, texts, strict=True))
        return Legend([pairs[start : start + rows] for start in range(0, len(pairs), rows)], size)

    @property
    def _widths(self) -> list[float]:
        return [(_INDENT + _GUTTER) * self.size + max(text.width for _, text in column) for column in self.columns]

    def _height(self, text: Block) -> float:
        return max(text.height, LEADING * self.size) + _BETWEEN * self.size

    @property
    def width(self) -> float:
        return max(sum(self._widths) - _GUTTER * self.size, 0)

    @property
    def height(self) -> float:
        return max((sum(self._height(text) for _, text in column) for column in self.columns), default=0)

    def at(self, left: float, top: float, colour: Colour) -> tuple[list[Key], list[Label]]:
        keys, labels = [], []
        for column, width in zip(self.columns, self._widths, strict=True):
            y = top + _BETWEEN * self.size / 2
            for part, text in column:
                keys.append(Key(part, Box(left, y, _SAMPLE * self.size, LEADING * self.size)))
                labels += text.at(left + _INDENT * self.size, y, colour, 0)
                y += self._height(text)
            left += width
        return keys, labels
