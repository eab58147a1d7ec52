"""The flags for figures, on top of the choices that an experiment was saved with."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import Any

from svmviz.cli.progress import Progress
from svmviz.cli.report import print_notes
from svmviz.core.study.design import PRESETS, Design
from svmviz.export.saving import save_designed
from svmviz.scene.edits import axis_keys, editable, pattern, title_of, with_axes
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
    if not getattr(arguments, "animation", None):  # That has texts of its own.
        print_notes(_unknown_texts([old for old, _ in arguments.reword], sheet))
    return sheet


def _unknown_texts(wanted: list[str], sheet: Sheet) -> list[str]:
    known, first = editable(sheet), sheet.scenes[0]
    others = first.x.label, first.y.label, title_of(sheet)
    unknown = [text for text in wanted if not {text, pattern(text)} & {*known, *others, *map(pattern, others)}]
    listing = ", ".join(f"“{text}”" for text in known)
    return [f"The figure has no text “{text}” to reword. It has {listing or 'none'}." for text in unknown]
