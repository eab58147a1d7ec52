"""Paragraphs with maths in them, set in Qt's rich text.

A blank line ends a paragraph, **this** is bold, and `formulas` stand between $ signs. A paragraph with nothing but a
formula on each line, after one word at most, is centred and keeps its lines.
"""

import html
import re

from svmviz.scene.formulas import HARD_SPACE, SERIF, rich, unbroken

_FORMULA = re.compile(r"\$(?=\S)([^$]+)(?<=\S)\$(?!\d)")  # Prices, as in "$5 or $10", are no formula.
_LONGEST_UNBROKEN = 22


def paragraphs(text: str) -> str:
    return "".join(map(_paragraph, text.strip().split("\n\n")))


def _paragraph(text: str) -> str:
    if all(re.fullmatch(r"(\w+ )?\$[^$]+\$", line) for line in text.splitlines()):
        return f"<p align=center style='margin:6px 0'>{'<br>'.join(map(inline, text.splitlines()))}</p>"
    return f"<p style='margin:6px 0'>{inline(text)}</p>"


def inline(text: str) -> str:
    pieces = _FORMULA.split(text)
    marked = "".join(maths(piece) if k % 2 else html.escape(piece) for k, piece in enumerate(pieces))
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", marked, flags=re.DOTALL)


def maths(formula: str) -> str:
    """A short formula is never broken across lines. A long one keeps its double spaces, which rich text would merge."""
    spaced = unbroken(formula) if len(formula) <= _LONGEST_UNBROKEN else formula.replace("  ", f" {HARD_SPACE}")
    return f'<span style="{SERIF};font-size:large">{rich(spaced)}</span>'
