"""How a figure is to look."""

from dataclasses import dataclass

from svmviz.core.errors import InputError
from svmviz.scene.palette import LIGHT, Palette
from svmviz.scene.parts import Sheet

CM_PER_INCH = 2.54
MAX_PIXELS = 60_000_000


@dataclass(frozen=True)
class Style:
    width: float = 16 / CM_PER_INCH
    """In inches, like `height`."""
    height: float | None = None
    """None suits the height to the picture."""
    dpi: int = 300
    font_size: float = 9.0
    palette: Palette = LIGHT

    def inches(self, sheet: Sheet) -> tuple[float, float]:
        height = self.height or self._natural_height(sheet)
        if self.width * height * self.dpi**2 > MAX_PIXELS:
            raise InputError(f"That is more than {MAX_PIXELS // 10**6} million pixels. Lower the size or resolution.")
        return self.width, height

    def _natural_height(self, sheet: Sheet) -> float:
        first, line = sheet.scenes[0], 1.5 * self.font_size / 72
        left, right, bottom, top = first.view
        shape = (
            min(max((top - bottom) / (right - left), 0.3), 1.1) if first.equal else 0.8 if sheet.columns > 1 else 0.62
        )
        labelled = 2.5 * line * (first.framed and first.x.ticks != ())
        row = (
            (self.width / sheet.columns - labelled - line / 2) * shape
            + labelled
            + line * (len(first.title.splitlines()) + 0.7)
        )
        legend = -(-len(sheet.entries) // 4)
        return min(sheet.rows * row, 1.3 * self.width) + line * (legend + 1.5 * bool(sheet.title))
