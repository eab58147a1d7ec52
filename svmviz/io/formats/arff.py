"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmviz.core.errors import InputError
from svmviz.io.columns.table import Column, Table, check_shape
from svmviz.io.formats.numerals import as_text, is_number, parse_column

_QUOTED = r"""(?<![^\s,{])(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_COMMENT = re.compile(rf"({_QUOTED})|%.*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}})?", re.I)
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|\S+")
_SPARSE_VALUE = re.compile(rf"(?:^|,)\s*([^\s,]+)\s*({_QUOTED}|[^,]*)")
_WEIGHT = re.compile(r"[,\s]\s*\{\s*[-+.\deE]+\s*\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_MISSING = ("?", "<null>")


def recognises(text: str) -> bool:
    return re.search(r"^[ \t]*@attribute\s", text[:100_000], re.I | re.M) is not None


def parse(name: str, text: str) -> Table:
    lines = [(_COMMENT.sub(r"\1", line) if "%" in line else line).strip() for line in text.split("\n")]
    start = next((k + 1 for k, line in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    attributes = [match for line in lines[:start] if (match := _ATTRIBUTE.match(line))]
    body = {number: line for number, line in enumerate(lines[start:], start + 1) if line.strip("`")}
    if not body or not attributes:
        raise InputError("This ARFF file has no rows after a @data line. Download or export it again.")
    check_shape(len(body), len(attributes))

    classes = [_cells(match[2]) if match[2] else [] for match in attributes]
    # What a sparse row leaves out is zero, or the first of the listed classes.
    zeros = [listed[0] if listed else "0" for listed in classes]
    rows, notes = [], set()
    for number, line in body.items():
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line = line[: weight.start()].rstrip()
            notes.add("Left out the rows' weights: every point counts once.")
        cells = _densify(line.strip("{} "), zeros) if line.startswith("{") else _cells(line)
        if len(cells) < len(zeros) or any(cells[len(zeros) :]):
            raise InputError(f"Line {number} does not have a value for each of the {len(zeros)} attributes. Fix it.")
        rows.append(cells)
    numbers = list(body)
    columns = (
        _column([row[k] for row in rows], _unquoted(match[1]), classes[k], numbers)
        for k, match in enumerate(attributes)
    )
    table = Table(name, tuple(columns), lines=np.array(numbers), notes=tuple(notes))

    if output := re.search(r"^@outputs?\s+(.+)", "\n".join(lines[:start]), re.I | re.M):
        label = table.find(_unquoted(output[1]))
    else:
        label = len(classes) - 1 if classes[-1] else None
    return replace(table, label=label, task="classification" if label is not None and classes[label] else None)


def _cells(line: str) -> list[str]:
    """The values of a row or of a list of classes, still in their quotes."""
    if "'" not in line and '"' not in line:
        return line.split("," if "," in line else None)
    cells = _BETWEEN_COMMAS.findall(line)
    return cells if len(cells) > 1 and "," in re.sub(_QUOTED, "", line) else _BETWEEN_SPACES.findall(line)


def _densify(pairs: str, zeros: list[str]) -> list[str]:
    """The cells of a row written {index value, ...}, or none if it is malformed."""
    cells = zeros.copy()
    for index, value in _SPARSE_VALUE.findall(pairs):
        if not index.isdecimal() or int(index) >= len(cells):
            return []
        cells[int(index)] = value
    return cells


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), cell[1:-1])
    return cell


def _column(cells: list[str], name: str, classes: list[str], lines: Sequence[int]) -> Column:
    """Listed classes are taken as written, even one such as NA, unless all of them are numbers."""
    values, joined = list(map(str.strip, cells)), "".join(cells)
    if any(mark in joined for mark in "'\"?<"):  # Most columns have no quotes and no gaps.
        texts = {cell: "" if cell in _MISSING else _unquoted(cell) for cell in set(values)}
        values = [texts[cell] for cell in values]
    if all(is_number(_unquoted(cell)) for cell in classes):
        return parse_column(values, name, lines, ".")
    return Column(as_text(values), name)
