"""Colours. The classes start from Okabe and Ito's colour-blind safe set, and also differ by marker."""

from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.scene.parts import Colour

_CLASS_SYMBOLS = ("circle", "triangle", "square", "diamond", "wedge", "star", "pentagon")


@dataclass(frozen=True)
class Palette:
    paper: Colour
    ink: Colour
    muted: Colour
    faint: Colour
    accent: Colour
    """The pair being optimised, and the cursor."""
    warning: Colour
    classes: tuple[Colour, ...]
    tint: float
    """How much of a class's colour its side of the field takes."""
    fields: tuple[Colour, ...] = ()
    """The classes' colours as fields, where they differ. Darkened, orange and yellow would turn to mud."""

    def colour(self, code: int) -> Colour:
        return self.classes[code % len(self.classes)]

    def field(self, code: int) -> Colour:
        return (self.fields or self.classes)[code % len(self.classes)]

    @staticmethod
    def symbol(code: int) -> str:
        return _CLASS_SYMBOLS[code % len(_CLASS_SYMBOLS)]

    def mix(self, colour: Colour, amount: Floats | float) -> Floats:
        """Red, green and blue of the paper, with this much of `colour` in it."""
        return rgb(self.paper) + np.multiply.outer(amount, rgb(colour) - rgb(self.paper))

    def tinted(self, colour: Colour, amount: float) -> Colour:
        return f"#{bytes(self.mix(colour, amount).round().astype(int).tolist()).hex()}"


def rgb(colour: Colour) -> Floats:
    return np.array(list(bytes.fromhex(colour[1:7])), dtype=float)


def faded(colour: Colour, opacity: float) -> Colour:
    return f"{colour[:7]}{round(255 * opacity):02x}"


def _colours(digits: str) -> tuple[Colour, ...]:
    return tuple(f"#{each}" for each in digits.split())


LIGHT = Palette(
    paper="#ffffff",
    ink="#1d2530",
    muted="#66707c",
    faint="#d5dae0",
    accent="#8e24c9",
    warning="#c8102e",
    classes=_colours("0072b2 e07b00 009e73 cc79a7 56b4e9 8c6d31 b5a800 5b4bb7 7f8c8d 8b1e5b"),
    tint=0.21,
)
DARK = Palette(
    paper="#171b21",
    ink="#e8ecf1",
    muted="#98a2ae",
    faint="#39414b",
    accent="#d69bff",
    warning="#ff8fa3",
    classes=_colours("4fb0f0 f5a238 35c9a0 e896c4 a8dcf7 c2a266 e8dc4a 9b8cf2 a9b4b5 e0448f"),
    tint=0.24,
    fields=_colours("2b8cff ff6048 10c9a4 f060d0 60d8ff d9aeb4 9fe870 8870ff a0b4cc e01070"),
)
GREY = Palette(
    paper="#ffffff",
    ink="#000000",
    muted="#555555",
    faint="#d0d0d0",
    accent="#000000",
    warning="#000000",
    classes=("#383838", "#909090", "#585858", "#a0a0a0", "#484848", "#787878"),
    tint=0.17,
)
PALETTES = {"light": LIGHT, "dark": DARK, "greyscale": GREY}
