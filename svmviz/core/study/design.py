"""The user's choices for figures and animations. They are part of the experiment, so they are saved with it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from svmviz.core.errors import InputError

CANVAS, COMPARISON, SEARCH, CHECK = "Canvas", "Compare", "Grid search", "Check my SMO"
"""The names of the pictures that both the window and the command line make."""

COLOURS = ("light", "dark", "greyscale")
FORMATS = ("png", "svg", "pdf")
ANIMATION_FORMATS = ("gif", "html", *FORMATS)
LENGTHS, FONT_SIZES, RESOLUTIONS, RATES = (1, 200), (4, 40), (20, 1200), (1, 50)

Limits = tuple[float, float]


@dataclass(frozen=True)
class Design:
    width: float = 16.0
    """In cm, like `height`."""
    height: float | None = None
    """None suits the height to the picture."""
    font_size: float = 9.0
    colours: str = "light"
    dpi: int = 300
    file_format: str = "png"
    animation_dpi: int = 110
    animation_format: str = "gif"
    rate: int = 10
    """Frames a second."""
    layers: Mapping[str, bool] = field(default_factory=dict)
    """Those that are to differ from the canvas's. The legend's counts for every picture."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """By the name of the picture."""
    wording: Mapping[str, str] = field(default_factory=dict)
    """What to print in place of a text. Since it goes by the text, a label never lands on another axis."""
    limits: Mapping[str, Limits] = field(default_factory=dict)
    """By the name of the axis."""

    def __post_init__(self) -> None:
        for what, value, (low, high) in (
            ("width in cm", self.width, LENGTHS),
            ("height in cm", 1 if self.height is None else self.height, LENGTHS),
            ("font size", self.font_size, FONT_SIZES),
            ("resolution in dpi", self.dpi, RESOLUTIONS),
            ("resolution in dpi", self.animation_dpi, RESOLUTIONS),
            ("number of frames a second", self.rate, RATES),
        ):
            if not low <= value <= high:
                raise InputError(f"A figure's {what} must be from {low} to {high}.")
        for name, known in (
            (self.colours, COLOURS),
            (self.file_format, FORMATS),
            (self.animation_format, ANIMATION_FORMATS),
        ):
            if name not in known:
                raise InputError(f"“{name}” is none of {', '.join(known)}.")
        for first, last in self.limits.values():
            if not max(abs(first), abs(last)) < 1e50:
                raise InputError("An axis's limits must be finite numbers between ±1e+50.")
            if not last - first > 1e-100 or math.isclose(first, last, rel_tol=1e-10):
                raise InputError("An axis's limits must be two different numbers, with the lower one first.")

    def but(self, **changes: Any) -> Design:
        return replace(self, **changes)

    @property
    def typed(self) -> tuple[object, ...]:
        """What the user would have to type again if it were lost."""
        return self.titles, self.wording, self.limits

    def layers_over(self, layers: frozenset[str]) -> frozenset[str]:
        return frozenset(layer for layer in (*layers, *self.layers) if self.layers.get(layer, True))


def _preset(width: float, height: float | None, font_size: float, colours: str, dpi: int) -> dict[str, Any]:
    return {"width": width, "height": height, "font_size": font_size, "colours": colours, "dpi": dpi}


PRESETS = {
    "standard": _preset(Design.width, Design.height, Design.font_size, Design.colours, Design.dpi),
    "slide": _preset(24, 13.5, 16, "light", 200),
    "column": _preset(8.5, None, 8, "light", 600),
    "print": _preset(16, None, 9, "greyscale", 600),
}
