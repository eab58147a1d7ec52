"""A student's answer: the trace of their SMO, or their final α and b."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.data.dataset import MAX_POINTS
from svmviz.core.errors import InputError
from svmviz.core.grading.answer import Answer, FinalAnswer, Printed, TraceAnswer
from svmviz.core.svm.inputs import LARGEST_NUMBER
from svmviz.io.columns.table import Table, plain
from svmviz.io.formats import delimited, excel
from svmviz.io.formats.numerals import parse_cell
from svmviz.io.text import decode, read_bytes

_ALPHA = "(?:alphas?|α|a|lambda)"
_NAMES = {
    "step": r"steps?|iter|iteration|it|t",
    "i": r"i1?|(?:index|idx|point)i|index|idx|point|id",
    "j": r"j|i2|(?:index|idx|point)j",
    "alpha_i": rf"(?:new)?{_ALPHA}[i1](?:new)?",
    "alpha_j": rf"(?:new)?{_ALPHA}[j2](?:new)?",
    "alpha": _ALPHA,
    "b": r"(?:new)?(?:b|bias|threshold|intercept)(?:new)?",
}
_TRACE = ("step", "i", "j", "alpha_i", "alpha_j", "b")
_B, _GAP, _VALUE = "(?:b|bias)", r"""["' \t=:,;|]""", r"([-+−]?[.,]?\d[-+.,\de]*?)"
_B_LINE = re.compile(rf"^[#%]?{_GAP}*(?:{_B}{_GAP}+{_VALUE}|{_VALUE}{_GAP}+{_B}){_GAP}*$", re.I | re.M)
_LAYOUTS = "Give a trace with the columns step,i,j,alpha_i,alpha_j,b, or a column alpha and a last line such as b,-0.5."
_LINES_PER_TABLE = MAX_POINTS


def read_answer(path: str | Path) -> Answer:
    content, b = read_bytes(path), None
    if excel.recognises(content):
        tables = excel.parse(content)[:1]
    else:
        text = decode(content)
        if stated := _B_LINE.search(text):
            b = Printed.of(np.array([parse_cell((stated[1] or stated[2]).replace(",", "."), ".")], dtype=float))
            text = text[: stated.start()] + text[stated.end() :]
        tables = _tables(text)
    width = len(tables[0].columns)
    if any(len(table.columns) != width for table in tables):
        raise InputError("The number of columns changes along the file. Give every row the same columns.")
    columns = [np.concatenate([_numbers(table, k) for table in tables]) for k in range(width)]
    lines = np.concatenate([np.arange(len(table)) + 1 if table.lines is None else table.lines for table in tables])
    named = _by_header(tables[0], columns) or _by_position(columns)
    if {"i", "j", "alpha_i", "alpha_j"} <= named.keys():
        return _trace(named, lines)
    if missing := [name for name in _TRACE[1:5] if name not in named and {"j", "alpha_j"} & named.keys()]:
        raise InputError(f"The trace has no column {missing[0]}. {_LAYOUTS}")
    if "alpha" not in named and "alpha_i" not in named:
        raise InputError(f"There is no column of α. {_LAYOUTS}")
    return _final(named, lines, b)


def _tables(text: str) -> list[Table]:
    """A trace may have more rows than a table of points is allowed, so it is read in parts."""
    if not re.search(r"(?<![a-z_])\d", text, re.I):
        raise InputError(
            "The answer has no numbers. If your solver never took a step, check the sign of η and the two cases of "
            "L and H, and also write out the pairs that did not move."
        )
    lines = _as_column(text.rstrip().split("\n"))
    cuts = np.linspace(0, len(lines), 2 + len(lines) // _LINES_PER_TABLE).astype(int).tolist()
    return [delimited.parse("answer", "\n" * start + "\n".join(lines[start:stop])) for start, stop in pairwise(cuts)]


def _as_column(lines: list[str]) -> list[str]:
    """Rewrite the two lists of α that would pass for wider tables: one row, and one column with decimal commas."""
    filled = [line.strip("[] \t") for line in lines if line.strip()]
    if len(filled) == 1:
        cells = re.split(r"\s*;\s*" if ";" in filled[0] else r"[\s,]+", filled[0])
        is_step = 4 <= len(cells) <= len(_TRACE) and all(cell.isdecimal() for cell in cells[:2])
        return lines if is_step else [cell.replace(",", ".") for cell in cells]
    commas = [line for line in filled if "," in line]
    if commas and all(re.fullmatch(r"-?\d+,\d+([eE][-+]?\d+)?", line) for line in commas):
        wholes = [line.partition(",")[0] for line in filled]
        if len(set(wholes)) < len(wholes):  # Point numbers would not repeat.
            return [line.replace(",", ".") for line in lines]
    return lines


def _numbers(table: Table, k: int) -> Floats:
    """NaN where a cell is not a number."""
    column = table.columns[k]
    return (
        column.values if column.is_numeric else np.array([parse_cell(cell, ".") for cell in column.values], dtype=float)
    )


def _by_header(table: Table, columns: Sequence[Floats]) -> dict[str, Floats]:
    named: dict[str, Floats] = {}
    for column, values in zip(table.columns, columns, strict=True):
        header = re.sub(r"[\W_]", "", plain(column.header))
        for name, pattern in _NAMES.items():
            if re.fullmatch(pattern, header):
                named.setdefault(name, values)
    return named if len(columns) == 1 or any(name.startswith("alpha") for name in named) else {}


def _by_position(columns: Sequence[Floats]) -> dict[str, Floats]:
    """Without a header that names α, the columns have their usual order."""
    if len(columns) >= 4:
        # Five columns lack either the step or b. Only a step rises, with two columns of whole numbers after it.
        has_steps = len(columns) > 5 or (len(columns) == 5 and (np.diff(columns[0]) > 0).all() and _whole(columns[2]))
        return dict(zip(_TRACE[not has_steps :], columns, strict=False))
    if len(columns) == 2 and _whole(columns[0]) and len(np.unique(columns[0])) == len(columns[0]):
        return {"i": columns[0], "alpha": columns[1]}
    return {"alpha": columns[0]} if len(columns) == 1 else {}


def _whole(values: Floats) -> bool:
    return bool((values == values.round()).all())


def _counted(values: Floats, name: str, lines: Ints) -> Ints:
    wrong = np.flatnonzero(~(np.abs(values) < 1e15) | (values != values.round()))
    if len(wrong):
        raise InputError(f"Line {lines[wrong[0]]} has no whole number for {name}. Correct it, or name the columns.")
    return values.astype(np.int64)


def _trace(named: dict[str, Floats], lines: Ints) -> TraceAnswer:
    # A first row without a pair shows the start.
    start = int(len(lines) > 1 and not named["i"][0] > 0 and not named["j"][0] > 0)
    named, lines = {name: values[start:] for name, values in named.items()}, lines[start:]
    steps = _counted(named.get("step", np.arange(1, len(lines) + 1, dtype=np.float64)), "the step", lines)
    pairs = np.column_stack([_counted(named[name], name, lines) for name in "ij"])
    alpha = np.column_stack([named["alpha_i"], named["alpha_j"]])
    return TraceAnswer(steps, pairs, Printed.of(alpha), Printed.of(named.get("b", np.full(len(lines), np.nan))))


def _final(named: dict[str, Floats], lines: Ints, b: Printed | None) -> FinalAnswer:
    alpha = named["alpha"] if "alpha" in named else named["alpha_i"]
    if len(wrong := np.flatnonzero(~(np.abs(alpha) < LARGEST_NUMBER))):
        raise InputError(f"Line {lines[wrong[0]]} has no usable number for α. Correct it.")
    if b is None and "b" in named:
        given = np.unique(named["b"][~np.isnan(named["b"])])
        if len(given) > 1:
            raise InputError(f"The column b holds different values, and a final answer has one. {_LAYOUTS}")
        b = Printed.of(given) if len(given) else None
    if b is not None and not abs(b.values[0]) < LARGEST_NUMBER:
        raise InputError("b is not a usable number. Correct it, or leave it out.")
    points = _counted(named["i"], "the point", lines) if "i" in named else None
    if points is not None and len(np.unique(points)) < len(points):
        raise InputError(f"A point is listed twice, and a final answer has one α for each. {_LAYOUTS}")
    return FinalAnswer(Printed.of(alpha), b, points)
