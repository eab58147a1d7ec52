"""A student's submission: the trace of their SMO, or their final α and b."""

import re
import unicodedata
from pathlib import Path

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import InputError
from svmviz.core.grading.submission import Final, Printed, Submission
from svmviz.core.notation import exact
from svmviz.core.svm.inputs import LARGEST_NUMBER
from svmviz.io.columns.table import Table
from svmviz.io.formats import delimited, excel
from svmviz.io.formats.numerals import parse_cell
from svmviz.io.text import decode, read_bytes
from svmviz.io.traces import LAYOUTS, NUMBER, find_trace, meaning, whole_numbers

_B, _GAP, _VALUE = "(?:b|bias)", r"""["' \t=:,;|]""", r"([-+]?[.,]?\d[-+.,\de]*?)"
_REMARK = r"(?:[,;\t][^\d\n]*)?"
_B_LINE = re.compile(rf"^[#%]?{_GAP}*(?:{_B}{_GAP}+{_VALUE}|{_VALUE}{_GAP}+{_B}){_GAP}*{_REMARK}$", re.I | re.M)
# What Python prints around a number, as in np.float64(0.25), array([0.25]), [[0.25]] or tensor(0.25, dtype=…).
_WRAPPING = re.compile(r"\b(?:np\.|numpy\.)?(?:u?int\d+|float\d+|array|matrix|tensor)\(|, dtype=[\w.]+|[()\[\]]")
_IN_BRACKETS = re.compile(r"(?<![^,;\t\n])\(([\d.]+)\)")  # A spreadsheet's way to show a negative number.
# An answer by hand, such as α₁ = 2/9.
_FRACTION = re.compile(r"(?<![\w./])(\d{1,15}) ?[/⁄] ?([1-9]\d{0,14})(?![\w/]|\.\d)\.?")
_ASSIGNED = re.compile(rf"\b(?:alphas?|α|a)[_ ]?(\d+) *= *({NUMBER})[,;.]?(?= *$|(?<=[,;]) +[a-zα])", re.I | re.M)
_MEANT_AS_B = re.compile(rf"^\W*{_B} *(?:[=:]|[,;\t].*\d)", re.I | re.M)
_BARE_NUMBERS = re.compile(rf"(?:\s*{NUMBER})+\s*")


def read_submission(path: str | Path) -> Submission:
    content = read_bytes(path)
    return parse_submission(_as_text(excel.parse(content)[0]) if excel.recognises(content) else decode(content))


def parse_submission(text: str) -> Submission:
    """From a program's output, which may hold other lines too."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("\r\n", "\n")
    text = _IN_BRACKETS.sub(r"-\1", text)
    text = _WRAPPING.sub("", re.sub(r"([])])([(\[])", r"\1 \2", text))  # [1][2] stays two numbers.
    if not re.search(r"(?<![a-z_])\d", text, re.I):
        raise InputError(
            "The submission has no numbers. If your solver never took a step, check the sign of η and the two cases "
            "of L and H, and also write out the pairs that did not move."
        )
    return find_trace(text.split("\n")) or _final(text)


def _as_text(table: Table) -> str:
    cells = ([exact(cell) if each.is_numeric else cell for cell in each.values.tolist()] for each in table.columns)
    rows = [[each.header for each in table.columns], *zip(*cells, strict=True)]
    return "\n".join("\t".join(row).replace("nan", "") for row in rows)


def _final(text: str) -> Final:
    # Fractions with no decimals beside them have lost no digits.
    is_exact = bool(_FRACTION.search(text)) and not re.search(r"\.\d|\d,\d+$", _FRACTION.sub("", text), re.M)
    text, b = _without_b(_as_printed(text))
    try:
        table = delimited.parse("submission", "\n".join(_as_column(text.rstrip().split("\n"))))
    except InputError as error:  # Its advice is about tables of points.
        raise InputError(f"This is neither a trace nor a list of α. {LAYOUTS}") from error
    named, lines = _named(table), np.arange(len(table)) + 1 if table.lines is None else table.lines
    if "alpha" not in named:
        raise InputError(f"There is no column of α. {LAYOUTS}")
    if len(wrong := np.flatnonzero(~(np.abs(named["alpha"]) < LARGEST_NUMBER))):
        raise InputError(f"Line {lines[wrong[0]]} has no usable number for α. Correct it.")
    if b is None and "b" in named:
        b = _b_in_column(named["b"])
    if b is not None and not abs(b[0]) < LARGEST_NUMBER:
        raise InputError("b is not a usable number. Correct it, or leave it out.")
    points: Ints | None = whole_numbers(named["i"], "the point", lines) if "i" in named else None
    if points is not None and len(np.unique(points)) < len(points):
        raise InputError(f"A point is listed twice, and each has one final α. {LAYOUTS}")
    alpha = Printed(named["alpha"], np.zeros(len(table))) if is_exact else Printed.of(named["alpha"])
    return Final(alpha, None if b is None else Printed.of(b), points)


def _as_printed(text: str) -> str:
    """An answer by hand, as a program would have written it."""
    text = _FRACTION.sub(lambda found: repr(int(found[1]) / int(found[2])), text.replace("= - ", "= -"))
    return _ASSIGNED.sub(r"\1,\2\n", text) if len(_ASSIGNED.findall(text)) > 1 else text


def _without_b(text: str) -> tuple[str, Floats | None]:
    """The other lines, and b. A b that cannot be read must not pass for none, which the best b would stand in for."""
    if stated := _B_LINE.search(text):
        b = parse_cell((stated[1] or stated[2]).replace(",", "."), ".")
        return text[: stated.start()] + text[stated.end() :], np.array([b], dtype=float)
    return text, np.array([np.nan]) if _MEANT_AS_B.search(text) else None


def _b_in_column(values: Floats) -> Floats | None:
    """It may stand on one row, or on every row."""
    given = np.unique(values[~np.isnan(values)])
    if len(given) > 1:
        raise InputError(f"The column b holds different values, and a final α has one b. {LAYOUTS}")
    return given if len(given) else None


def _as_column(lines: list[str]) -> list[str]:
    """Rewrite the lists of α that would pass for wider tables: a row, and a column with decimal commas."""
    filled = [line.strip() for line in lines if line.strip()]
    if all(_BARE_NUMBERS.fullmatch(line) for line in filled) and any(len(line.split()) > 3 for line in filled):
        return " ".join(filled).split()  # numpy breaks a long row into lines.
    if len(filled) == 1:
        row = filled[0].removesuffix(";")
        cells = re.split(r"\s*;\s*" if ";" in row else r"[\s,]+", row)
        return [cell.replace(",", ".") for cell in cells]
    commas = [line for line in filled if "," in line]
    if commas and all(re.fullmatch(r"-?\d+,\d+([eE][-+]?\d+)?", line) for line in commas):
        wholes = [line.partition(",")[0] for line in filled]
        if len(set(wholes)) < len(wholes):  # Point numbers would not repeat.
            return [line.replace(",", ".") for line in lines]
    return lines


def _named(table: Table) -> dict[str, Floats]:
    """The columns by their headers or, without one that names α, in their usual order."""
    columns = [
        each.values if each.is_numeric else np.array([parse_cell(cell, ".") for cell in each.values], dtype=float)
        for each in table.columns
    ]
    names = [meaning(each.header).replace("alpha_i", "alpha") for each in table.columns]
    if "alpha" in names or (len(columns) == 1 and names[0]):
        return {name: columns[names.index(name)] for name in names}
    if len(columns) == 2 and (columns[0] % 1 == 0).all() and len(np.unique(columns[0])) == len(table):
        return {"i": columns[0], "alpha": columns[1]}
    return {"alpha": columns[0]} if len(columns) == 1 else {}
