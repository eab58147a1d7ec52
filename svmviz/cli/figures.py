"""The flags for figures, on top of the choices that an experiment was saved with."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import Any

from svmviz.cli.progress import Progress
from svmviz.core.study.design import PRESETS, Design
from svmviz.export.saving import save_designed
from svmviz.scene.edits import axis_keys, with_axes
from svmviz.scene.palette import PALETTES, Palette
from svmviz.scene.parts import Sheet


def design_of(arguments: Namespace, saved: Design, picture: str, axes: Sequence[str] = ("x", "y")) -> Design:
    """`axes` are the names that the picture's own have in a design."""
    width, height = arguments.size or (None, None)
    given: dict[str, Any] = {
        "width": width,
        "height": height,
        "font_size": arguments.font_size,
        "colours": arguments.colours,
        "dpi": arguments.dpi,
        "animation_dpi": arguments.dpi,
        "titles": None if arguments.title is None else {**saved.titles, picture: arguments.title},
        "layers": None if arguments.legend is None else {**saved.layers, "legend": arguments.legend},
        "wording": {**saved.wording, **dict(arguments.reword)},
    }
    design = saved.but(**PRESETS.get(arguments.preset, {}) | {name: v for name, v in given.items() if v is not None})
    x, y = (ends and tuple(ends) for ends in (arguments.xlim, arguments.ylim))
    return with_axes(design, axes, (arguments.xlabel, arguments.ylabel), (x, y))


def save_picture(
    draw: Callable[[Palette], Sheet], arguments: Namespace, saved: Design, picture: str, progress: Progress
) -> Sheet:
    """As --figure. It returns the sheet in svmviz's own words."""
    progress.stage("Drawing")
    sheet = draw(PALETTES[design_of(arguments, saved, picture).colours])
    design = design_of(arguments, saved, picture, axis_keys(sheet, picture))
    save_designed(sheet, arguments.figure, design, picture, progress)
    return sheet
