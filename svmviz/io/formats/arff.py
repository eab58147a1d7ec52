"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from dataclasses import replace

import numpy as np

from svmviz.core.errors import InputError
from svmviz.io.columns.table import Table, check_shape
from svmviz.io.formats.delimited import split
from svmviz.io.formats.numerals import bare, parse_column

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(?:\{([^,}]*))?""", re.I)


def recognises(text: str) -> bool:
    return re.search(r"^[ \t]*@attribute\s", text[:100_000], re.I | re.M) is not None


def parse(name: str, text: str) -> Table:
    lines = ["" if line.lstrip().startswith("%") else line.strip() for line in text.split("\n")]
    start = next((k + 1 for k, line in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    attributes = [match for line in lines[:start] if (match := _ATTRIBUTE.match(line))]
    names = [match[1] or match[2] or match[3] or "" for match in attributes]
    # What a sparse row leaves out is zero, or the first of the listed values.
    zeros = [match[4] or "0" for match in attributes]
    body = [""] * start + lines[start:]
    first = next((line for line in body if line), None)
    if first is None or not names:
        raise InputError("This ARFF file has no rows after a @data line. Download or export it again.")
    check_shape(sum(map(bool, body)), len(names) - 1)

    separator = "," if "," in first or first.startswith("{") else " "
    rows = [row for row in split(body, separator, '"' if '"' in "".join(body) else "'") if row.cells]
    points = [_densify(row.cells, zeros) if row.cells[0].startswith("{") else row.cells for row in rows]
    for row, cells in zip(rows, points, strict=True):
        if len(cells) < len(names) or any(cells[len(names) :]):
            raise InputError(f"Line {row.line} does not have a value for each of the {len(names)} attributes. Fix it.")
    numbers = [row.line for row in rows]
    columns = [parse_column([cells[k] for cells in points], title, numbers, ".") for k, title in enumerate(names)]
    table = Table(name, tuple(columns), lines=np.array(numbers))

    output = re.search(r"^@outputs?\s+(.+)", "\n".join(lines[:start]), re.I | re.M)
    label = table.find(bare(output[1])) if output else len(names) - 1 if attributes[-1][4] else None
    return replace(table, label=label, task="classification" if label and attributes[label][4] else None)


def _densify(pairs: list[str], zeros: list[str]) -> list[str]:
    """The cells of a row written {index value, ...}, or none if it is malformed."""
    cells = zeros.copy()
    for pair in filter(None, (pair.strip("{} ") for pair in pairs)):
        index, _, value = pair.partition(" ")
        if not index.isdecimal() or int(index) >= len(cells):
            return []
        cells[int(index)] = value
    return cells
