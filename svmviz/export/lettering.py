"""Setting text: measuring it, breaking it into lines, and saying where each line stands.

Lengths are in points, from the top left of the page.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from svmviz.core.notation import printable
from svmviz.export.fonts import advance
from svmviz.scene.parts import Colour

LEADING = 1.25
"""The height of a line, as a multiple of its size."""
BASELINE = 0.96
"""Likewise, below the line's top."""

# A line may break after a space, though not inside "C = 1" or "5 %", and between Chinese characters, though not
# before their punctuation.
_BREAKS = re.compile(r"(?<=[^=≈] )(?![=≈%] |%$|%,)|(?<=[\u3001-\u9fff，；：！？）])(?![、。，；：！？）” ])")
_CLAUSES = re.compile(r"(?<=[,;] )|(?<=[，；。])")
"""The best places to break it."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


class Label(NamedTuple):
    """One line of text."""

    text: str
    box: Box
    size: float
    colour: Colour
    align: float = 0.5
    """The place along it that stays put where an SVG viewer's font is of another width."""
    turned: bool = False
    """Whether it reads upwards."""
    halo: bool = False


@dataclass(frozen=True)
class Block:
    """Lines of one size, which have no place yet."""

    lines: Sequence[str]
    widths: Sequence[float]
    size: float

    @property
    def width(self) -> float:
        return max(self.widths, default=0.0)

    @property
    def height(self) -> float:
        return len(self.lines) * LEADING * self.size

    def at(self, x: float, top: float, colour: Colour, align: float = 0.5) -> list[Label]:
        step = LEADING * self.size
        return [
            Label(line, Box(x - align * width, top + k * step, width, step), self.size, colour, align)
            for k, (line, width) in enumerate(zip(self.lines, self.widths, strict=True))
        ]

    def turned_at(self, left: float, y: float, colour: Colour, align: float = 0.5) -> list[Label]:
        step = LEADING * self.size
        return [
            Label(line, Box(left + k * step, y - (1 - align) * width, step, width), self.size, colour, align, True)
            for k, (line, width) in enumerate(zip(self.lines, self.widths, strict=True))
        ]


@dataclass(frozen=True)
class Face:
    """Fonts, each of which stands in for those before it."""

    fonts: tuple[str, ...]

    def width(self, text: str, size: float) -> float:
        return size * _ems(printable(text), self.fonts)

    def block(self, text: str, size: float, room: float = 1e9, most: int = 1) -> Block:
        """In at most this many even lines. What does not fit even so is cut from the middle of the last."""
        lines = _lines(printable(text).strip(), self.fonts, room / size, most)
        return Block(lines, [size * _ems(line, self.fonts) for line in lines], size)

    def fitting(self, texts: Sequence[str], size: float, room: float, least: float = 0.75) -> float:
        """The size at which to set them. It falls as far as the `least` share of `size`, to keep each on one line."""
        widest = max(self.width(text, size) for text in texts)
        if widest <= room:
            return size
        if least * widest <= room:
            return 0.999 * size * room / widest  # Rounding must not break the line after all.
        return 0.9 * size  # It will be broken anyway.


@lru_cache(8192)
def _ems(text: str, fonts: tuple[str, ...]) -> float:
    return sum(advance(character, fonts) for character in text)


def _lines(text: str, fonts: tuple[str, ...], room: float, most: int) -> list[str]:
    """As few as will do, broken between clauses if that takes no more, and otherwise of nearly even length."""

    def fits(line: str) -> bool:
        return _ems(line.rstrip(), fonts) <= room

    if not text:
        return []
    if fits(text):
        return [text]
    words: list[str] = []
    for word in _BREAKS.split(text):
        words += [word] if fits(word) else list(word)
    lines = _filled(words, fonts, room)
    if len(lines) > most:
        return [*(line.rstrip() for line in lines[: most - 1]), _cut("".join(lines[most - 1 :]), fonts, room)]
    clauses, even = _filled(_CLAUSES.split(text), fonts, room), _ems(text, fonts) / len(lines)
    if len(clauses) == len(lines) and all(map(fits, clauses)):
        lines = clauses
    elif even < room:
        tighter = (_filled(words, fonts, even + (room - even) * share) for share in (0.1, 0.25, 0.5))
        lines = next((each for each in tighter if len(each) == len(lines)), lines)
    return [line.rstrip() for line in lines]


def _filled(words: list[str], fonts: tuple[str, ...], room: float) -> list[str]:
    lines, used = [""], 0.0
    for word in words:
        if lines[-1] and used + _ems(word.rstrip(), fonts) > room:
            lines, used = [*lines, ""], 0.0
        lines[-1] += word
        used += _ems(word, fonts)
    return lines


def _cut(text: str, fonts: tuple[str, ...], room: float) -> str:
    """Names that start alike often differ at the end, so that is kept."""
    head = tail = 0
    room -= advance("…", fonts)
    while head + tail < len(text):
        from_start = head <= 2 * tail
        if (room := room - advance(text[head if from_start else -tail - 1], fonts)) < 0:
            break
        head, tail = head + from_start, tail + (not from_start)
    return f"{text[:head]}…{text[len(text) - tail :]}"
