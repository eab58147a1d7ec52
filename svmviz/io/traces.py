"""Finding the steps among the lines that a student's program printed, and writing them."""

import csv
import math
import re
from collections import defaultdict
from functools import lru_cache

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import InputError
from svmviz.core.grading.submission import Printed, Trace
from svmviz.io.columns.table import plain
from svmviz.io.formats.numerals import is_gap, parse_lone_cell

LAYOUTS = "Give a trace with the columns step,i,j,alpha_i,alpha_j,b, or a column alpha and a last line such as b,-0.5."
NUMBER = r"(?<![\w.])[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf|null|none)\b)"

_ALPHA = "(?:alphas?|α|a|lambda)"
_NAMES = {
    "step": r"steps?|iter|iteration|it|t",
    "i": r"i1?|(?:index|idx|point)i|index|idx|point|id",
    "j": r"j|i2|(?:index|idx|point)j",
    "alpha_i": rf"(?:new)?{_ALPHA}(?:i|i?1)(?:new)?",
    "alpha_j": rf"(?:new)?{_ALPHA}(?:j|i?2)(?:new)?",
    "alpha": _ALPHA,
    "b": r"(?:new)?(?:b|bias|threshold|intercept)(?:new)?",
    "E_i": r"e[i1]",
    "E_j": r"e[j2]",
}
_COLUMNS = ("step", "i", "j", "alpha_i", "alpha_j", "b")
_NEEDED = _COLUMNS[1:5]
_NUMBERS = re.compile(f"({NUMBER})")
_START = re.compile(r"\W*start\w*[\s:=,;]+(?=[-+.\d])", re.I)
_WORD_AFTER_A_NUMBER = re.compile(r"\d\W*[a-df-z]", re.I)  # An e may begin an exponent.
_MAY_NAME_J = re.compile(r"[jJ]|[iIaA]_?2")
_NUMBERED_ALPHA = re.compile(r"(alpha|α|a) ?[12]", re.I)
_NUMBERED_FROM = re.compile(r"# points are numbered from ([01])")

Rows = dict[int, list[float]]
"""The numbers on each line."""


@lru_cache(256)
def meaning(header: str) -> str:
    """The usual name of the column that has this header, if any."""
    bare = re.sub(r"[\W_]", "", plain(header))
    return next((name for name, pattern in _NAMES.items() if re.fullmatch(pattern, bare)), "")


def find_trace(lines: list[str]) -> Trace | None:
    first = next((int(found[1]) for line in lines[:3] if (found := _NUMBERED_FROM.match(line))), None)
    start, lines = _without_the_start(lines)
    names, rows = _under_a_header(lines) or _of_one_shape(lines)
    if not rows:
        return None
    table = np.array(list(rows.values()))
    columns = {name: table[:, names.index(name)] for name in names}
    return _trace(columns, np.array(list(rows)) + 1, start, first)


def _without_the_start(lines: list[str]) -> tuple[Printed | None, list[str]]:
    """The α of a line such as "start 0.5 0.25 0.75", and the lines with that one left blank."""
    for k, line in enumerate(lines):
        if _START.match(line) and not _WORD_AFTER_A_NUMBER.search(line):
            alpha = np.array([float(each) for each in _NUMBERS.findall(line)])
            return Printed.of(alpha) if len(alpha) > 2 else None, [*lines[:k], "", *lines[k + 1 :]]
    return None, lines


def _under_a_header(lines: list[str]) -> tuple[list[str], Rows] | None:
    for line in filter(_MAY_NAME_J.search, lines):
        separator = next((each for each in "\t;,|" if each in line), " ")
        names = [meaning(cell) for cell in _cells(line.lstrip("#% "), separator)]
        if len(set(names) & set(_NEEDED)) < 3 or _NUMBERS.search(_NUMBERED_ALPHA.sub("", line)):
            continue
        if missing := [name for name in _NEEDED if name not in names]:
            raise InputError(f"The trace has no column {missing[0]}. {LAYOUTS}")
        return list(filter(None, names)), _rows(lines, separator, names)
    return None


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    return next(csv.reader([line[:100_000]], delimiter=separator)) if '"' in line else line.split(separator)


def _rows(lines: list[str], separator: str, names: list[str]) -> Rows:
    """A line with numbers for i and j is a step. Any other is the program's other output."""
    used, needed = [k for k, name in enumerate(names) if name], [names.index(name) for name in _NEEDED]
    rows, last_needed = {}, max(needed)
    for k, line in enumerate(lines):
        cells = _cells(line, separator)
        short = len(cells) <= last_needed
        values = {column: _value(cells[column] if column < len(cells) else "") for column in used}
        i, j, *alpha = (values[column] for column in needed)
        if i is None or j is None or math.isnan(j) or (math.isnan(i) and short):
            continue
        if short or None in alpha:
            if separator == " " or not "".join(lines[k + 1 :]).strip():
                continue  # Other output, or a last line that was cut off.
            raise InputError(f"Line {k + 1} has a pair, but no number for each of its α. Correct it.")
        rows[k] = [math.nan if value is None else value for value in values.values()]
    return rows


def _value(cell: str) -> float | None:
    """NaN for a gap, and None for a word."""
    try:
        return float(cell)
    except ValueError:
        return math.nan if is_gap(cell) else parse_lone_cell(cell)


def _of_one_shape(lines: list[str]) -> tuple[list[str], Rows]:
    """Lines that one print statement wrote have the same words between their numbers. Take those most like steps."""
    shapes: dict[tuple[str, ...], Rows] = defaultdict(dict)
    for k, line in enumerate(lines):
        line = re.sub(r'"(-?\d+),(\d+)"', r"\1.\2", line)
        parts = _NUMBERS.split(line.replace(",", ".") if _has_decimal_commas(line) else line)
        if len(numbers := parts[1::2]) >= len(_NEEDED):
            words = tuple(part.strip(" \t,;:=|\"'{}") for part in parts[:-1:2])
            shapes[words][k] = [math.nan if cell[0] in "nN" else float(cell) for cell in numbers]
    found = []
    for words, rows in shapes.items():
        table = np.array(list(rows.values()))
        labels = [meaning(word) or meaning(re.split(r"[\s,;:]+", word)[-1]) for word in words]
        labelled = set(_NEEDED) <= set(labels)
        names = labels if labelled else _by_position(table)
        has_fractions = bool((table[np.isfinite(table)] % 1).any())
        if names and (labelled or has_fractions or not any(words)):  # Whole numbers among words report progress.
            weight = len(rows) * (1 if any(words) else 3)
            found.append(((labelled, has_fractions, weight), names, rows))
    if not found:
        return [], {}
    _, names, rows = max(found, key=lambda each: each[0])
    return names, rows


def _has_decimal_commas(line: str) -> bool:
    """Whether each comma is inside a number of its own, and something else parts the numbers, as in 1;3;0,25;0,5."""
    first, *others = line.split(",")
    if not others or re.search(r"\.|(?<!\d),|,(?!\d)", line):
        return False
    return bool(re.search(r"\d[;\s]", first)) and all(re.search(r"[;\s]", piece) for piece in others[:-1])


def _by_position(table: Floats) -> list[str]:
    """The columns in their usual order, if they can be those of a trace."""
    whole, width = (table == table.round()).all(axis=0), table.shape[1]
    # Five columns lack either the step or b. Only a step rises, with two columns of whole numbers after it.
    has_steps = width > 5 or (width == 5 and (np.diff(table[:, 0]) > 0).all() and whole[2])
    names = [*(_COLUMNS if has_steps else _COLUMNS[1:]), *[""] * width][:width]
    i, j = names.index("i"), names.index("j")
    is_row_of_alpha = len(table) == 1 and (width > len(_COLUMNS) or table[0, 0] == table[0, 1] == 0)
    if not whole[: j + 1].all() or np.mean(table[:, i] == table[:, j]) > 0.5 or is_row_of_alpha:
        return []
    return names


def whole_numbers(values: Floats, name: str, lines: Ints) -> Ints:
    wrong = np.flatnonzero(~(np.abs(values) < 1e15) | (values != values.round()))
    if len(wrong):
        raise InputError(f"Line {lines[wrong[0]]} has no whole number for {name}. Correct it, or name the columns.")
    return values.astype(np.int64)


def _trace(columns: dict[str, Floats], lines: Ints, start: Printed | None, first: int | None) -> Trace:
    if len(lines) > 1 and columns["i"][0] == columns["j"][0] <= 0:  # Such a first row shows the start.
        columns, lines = {name: values[1:] for name, values in columns.items()}, lines[1:]
    lone, nothing = np.isnan(columns["i"]) & np.isnan(columns["alpha_i"]), np.full(len(lines), np.nan)
    i, alpha_i = np.where(lone, columns["j"], columns["i"]), np.where(lone, columns["alpha_j"], columns["alpha_i"])
    steps = whole_numbers(columns.get("step", np.arange(1.0, len(lines) + 1)), "the step", lines)
    pairs = np.column_stack([whole_numbers(i, "i", lines), whole_numbers(columns["j"], "j", lines)])
    alpha, b = Printed.of(np.column_stack([alpha_i, columns["alpha_j"]])), Printed.of(columns.get("b", nothing))
    errors = np.column_stack([columns.get(name, nothing) for name in ("E_i", "E_j")])
    return Trace(steps, pairs, alpha, b, lone, errors, start, first)


def trace_text(trace: Trace) -> str:
    """What `find_trace` reads back as this very trace."""
    lines = [] if trace.first is None else [f"# points are numbered from {trace.first}"]
    if trace.start is not None:
        lines.append(",".join(["start", *map(repr, trace.start.values.tolist())]))
    lines.append(",".join([*_COLUMNS, "E_i", "E_j"]))
    optional = np.column_stack([trace.b.values, trace.errors]).tolist()
    rows = zip(trace.steps, trace.pairs.tolist(), trace.alpha.values.tolist(), optional, trace.lone, strict=True)
    for step, (i, j), (alpha_i, alpha_j), others, lone in rows:
        if lone:
            i = alpha_i = ""
        cells = [step, i, j, alpha_i, alpha_j, *("" if math.isnan(value) else value for value in others)]
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines) + "\n"
