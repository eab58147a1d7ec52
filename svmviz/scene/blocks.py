"""A piece of writing as data, from which rich text, plain text, Markdown and LaTeX are all made.

Its texts are in the notation of `prose`, with formulas between $ signs. Users' words go into them through `verbatim`.
"""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from svmviz.scene.formulas import HARD_SPACE, SERIF, plain, rich, unbroken, unsealed
from svmviz.scene.prose import inline

_JOINT = re.compile(r"(?<=[+−=]) |(?<=[\d)],) | (?=K\()")
_LONGEST_LARGE = 90
_RULE = "1px solid #98a2ae"


@dataclass(frozen=True)
class Heading:
    title: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    strong: bool = False


@dataclass(frozen=True)
class Display:
    """Lines that are set apart from the text. A long one wraps."""

    lines: Sequence[str]
    large: bool = False
    """Whether they are a result to catch the eye. Each is then nothing but a formula."""


@dataclass(frozen=True)
class Tabular:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = Heading | Paragraph | Display | Tabular


def as_html(blocks: Iterable[Block]) -> str:
    """For Qt's rich text, and for a notebook."""
    return unsealed("".join(map(_html, blocks)), html.escape)


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_text, blocks))


def plain_text(text: str) -> str:
    return unsealed("".join(plain(part) if k % 2 else part for k, part in enumerate(text.split("$"))))


def _html(block: Block) -> str:
    match block:
        case Heading(title):
            return f"<p style='margin:10px 0 2px 0'><b>{inline(title)}</b></p>"
        case Paragraph(text, strong):
            return f"<p style='margin:5px 0'>{f'<b>{inline(text)}</b>' if strong else inline(text)}</p>"
        case Display(lines, True):
            formulas = "<br>".join(rich(_glued(line.strip("$"))) for line in lines)
            formulas = unsealed(formulas, lambda name: unbroken(html.escape(name)))
            size = "x-large" if sum(map(len, map(plain_text, lines))) <= _LONGEST_LARGE else "large"
            return f'<p align=center style="margin:9px 0;{SERIF};font-size:{size}">{formulas}</p>'
        case Display(lines):
            hanging = "margin:2px 0 2px 28px;text-indent:-14px"
            return "".join(f"<p style='{hanging}'>{inline(_glued(line))}</p>" for line in lines)
        case Tabular(header, rows):
            cells = (
                "".join(_cell(text, down, across) for across, text in enumerate(row))
                for down, row in enumerate((header, *rows))
            )
            table = "<table style='border-collapse:collapse;margin:3px 0 3px 14px'>"
            return f"{table}<tr>{'</tr><tr>'.join(cells)}</tr></table>"


def _cell(text: str, down: int, across: int) -> str:
    """Rules set off the first row and column, which name the others and in a matrix are numbers too."""
    rules = f"border-bottom:{_RULE};" * (down == 0) + f"border-right:{_RULE};" * (across == 0)
    style = f"{rules}padding:2px 7px;white-space:nowrap;{SERIF}"
    return f'<td align=right style="{style}">{html.escape(plain_text(text))}</td>'


def _glued(line: str) -> str:
    """A line breaks before a sign, and never inside a term."""
    return _JOINT.sub(HARD_SPACE, line)


def _text(block: Block) -> str:
    match block:
        case Heading(title):
            return f"\n{plain_text(title)}"
        case Paragraph(text):
            return plain_text(text)
        case Display(lines):
            return "\n".join(f"    {plain_text(line)}" for line in lines)
        case Tabular(header, rows):
            table = [list(map(plain_text, row)) for row in (header, *rows)]
            widths = [max(map(len, column)) for column in zip(*table, strict=True)]
            return "\n".join("    " + "  ".join(map(str.rjust, row, widths)) for row in table)
