"""How a figure is to look, in the renderer's terms."""

from dataclasses import dataclass

from svmviz.core.study.design import Design
from svmviz.scene.palette import LIGHT, PALETTES, Palette

CM_PER_INCH = 2.54
POINTS_PER_INCH = 72


@dataclass(frozen=True)
class Style:
    width: float = Design.width / CM_PER_INCH
    """In inches, like `height`."""
    height: float | None = None
    """None suits the height to the picture."""
    dpi: float = Design.dpi
    font_size: float = Design.font_size
    palette: Palette = LIGHT

    @staticmethod
    def of(design: Design, *, animated: bool = False) -> "Style":
        height, dpi = design.height and design.height / CM_PER_INCH, design.animation_dpi if animated else design.dpi
        return Style(design.width / CM_PER_INCH, height, dpi, design.font_size, PALETTES[design.colours])
