"""As many ticks on an axis as have room for their texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from svmviz.core.notation import round_numbers
from svmviz.export.lettering import LEADING, Block, Box, Face, Label
from svmviz.scene.parts import Axis, Colour

Marked = Sequence[tuple[float, str]]

_LENGTH, _AWAY, _OVERHANG = 0.3, 0.55, 0.3
"""In font sizes: a tick's length, its text's distance from the plot, and how far that may pass the plot's corner."""


@dataclass(frozen=True)
class Ticks:
    places: Sequence[float]
    """In points from the axis's low end, like `middles`."""
    texts: Sequence[Block]
    middles: Sequence[float]
    """Of the texts. At an end, one moves inwards."""
    size: float
    vertical: bool
    turned: bool = False

    def depth(self, written: bool) -> float:
        """The room that they take beside the plot."""
        if not self.places or not written:
            return _LENGTH * self.size * bool(self.places)
        crosswise = self.vertical or self.turned
        return _AWAY * self.size + max(text.width if crosswise else text.height for text in self.texts)

    def strokes(self, plot: Box) -> list[Box]:
        length = _LENGTH * self.size
        if self.vertical:
            return [Box(plot.left - length, plot.bottom - place, length, 0) for place in self.places]
        return [Box(plot.left + place, plot.bottom, 0, length) for place in self.places]

    def labels(self, plot: Box, colour: Colour) -> list[Label]:
        away, labels = _AWAY * self.size, []
        for text, middle in zip(self.texts, self.middles, strict=True):
            if self.vertical:
                labels += text.at(plot.left - away, plot.bottom - middle - text.height / 2, colour, 1)
            elif self.turned:
                labels += text.turned_at(plot.left + middle - text.height / 2, plot.bottom + away, colour, 1)
            else:
                labels += text.at(plot.left + middle, plot.bottom + away, colour)
        return labels


def ticks_of(
    axis: Axis, ends: Sequence[float], length: float, face: Face, size: float, deepest: float, *, vertical: bool
) -> Ticks:
    """For an axis of this length, beside which a name may take up to `deepest`."""
    low, high = ends

    def spaced(marked: Marked, scale: float = 1.0, *, turned: bool = False) -> Ticks | None:
        """None if their texts would touch."""
        crosswise = vertical or turned
        room = 1e9 if axis.ticks is None or not crosswise else deepest
        texts = [face.block(text, scale * size, room) for _, text in marked]
        halves = [(LEADING * text.size if crosswise else text.width) / 2 for text in texts]
        places, spare = [(value - low) / (high - low) * length for value, _ in marked], _OVERHANG * size
        middles = [min(max(at, half - spare), length + spare - half) for at, half in zip(places, halves, strict=True)]
        spans = sorted((middle - half, middle + half) for middle, half in zip(middles, halves, strict=True))
        between = 0 if crosswise else 0.6 * size
        too_long = any(2 * half > length + 2 * spare for half in halves)
        too_close = any(end + between > start for (_, end), (start, _) in pairwise(spans))
        return None if too_long or too_close else Ticks(places, texts, middles, size, vertical, turned)

    def options() -> Iterator[Ticks | None]:
        if axis.ticks is None:
            apart = (2.4 if vertical else 3.6) * size
            yield from map(spaced, round_numbers(low, high, min(max(length / apart, 4.5), 10)))
            return
        named = [(value, text) for value, text in axis.ticks if low <= value <= high]
        # A gap in a row of numbers can be filled in by eye, and one in a row of names cannot.
        are_words = any(character.isalpha() for _, text in named for character in text)
        for stride in range(1, len(named) + 1):
            for turned in (False, True) if are_words and not vertical else (False,):
                yield from (spaced(named[::stride], scale, turned=turned) for scale in (1, 0.85, 0.7))

    return next(filter(None, options()), Ticks((), (), (), size, vertical))
