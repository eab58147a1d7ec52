"""Saving a figure. matplotlib is imported only then, since that takes half a second."""

from pathlib import Path

from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.study.design import FORMATS, Design
from svmviz.export.style import Style
from svmviz.io.atomic import write_atomically
from svmviz.scene.edits import edited
from svmviz.scene.parts import Sheet


def suffix_of(path: str | Path) -> str:
    return Path(path).suffix.lower().removeprefix(".")


def figure_format(path: str | Path) -> str:
    if (suffix := suffix_of(path)) not in FORMATS:
        raise InputError(f"{Path(path).name} names no figure format. End it in .png, .svg or .pdf.")
    return suffix


def figure_bytes(sheet: Sheet, style: Style, file_format: str) -> bytes:
    from svmviz.export.figure import render

    return render(sheet, style, file_format)


def save_designed(
    sheet: Sheet, path: str | Path, design: Design, picture: str, checkpoint: Checkpoint = carry_on
) -> None:
    """The picture of this name, as the user chose to have it."""
    save_figure(edited(sheet, design, picture), path, Style.of(design), checkpoint)


def save_figure(sheet: Sheet, path: str | Path, style: Style, checkpoint: Checkpoint = carry_on) -> None:
    content = figure_bytes(sheet, style, figure_format(path))
    checkpoint()
    write_atomically(path, content)
