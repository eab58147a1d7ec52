"""Finding the header and the data in rows of cells, from a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmviz.core.errors import InputError
from svmviz.io.columns.table import Table, check_shape
from svmviz.io.formats.numerals import bare, decimal_mark, is_gap, is_number, parse_column

_UNIT = re.compile(r"[-=(\[$€£%°]|([mck]?[mg]|s)$")


class Row(NamedTuple):
    line: int
    cells: list[str]


def parse_grid(name: str, rows: list[Row], point: str | None = None, comment: Sequence[str] = ()) -> Table:
    """`point` is the likelier decimal mark. `comment` is the last comment above the data, which may be its header."""
    rows = [row for row in rows if "".join(row.cells).strip()]
    if _has_points_in_columns(rows):
        turned = zip(*(row.cells for row in rows), strict=True)
        table = parse_grid(name, [Row(k, list(cells)) for k, cells in enumerate(turned, 1)], point)
        return replace(table, lines=None, notes=(f"Took each of the {len(table):,} columns as a point.",))
    sample = [row.cells for row in rows[:: max(1, len(rows) // 60)] if any(map(is_number, row.cells))]
    if not sample:
        raise InputError("There are no columns of numbers. Give one point a row: its coordinates, then its label.")
    widths = Counter(map(_filled_width, sample))
    width = max(widths, key=lambda width: (widths[width], width))
    check_shape(0, width - 2)
    numeric = [k for k in range(width) if 2 * sum(is_number(_cell(cells, k)) for cells in sample) > len(sample)]

    start = next((k for k, row in enumerate(rows) if _is_data(row.cells, numeric, width)), 0)
    stop = next((k for k in range(len(rows), start, -1) if _is_data(rows[k - 1].cells, numeric, 1)), len(rows))
    if (
        start == 0
        and len(rows) > 1
        and _filled_width(rows[0].cells) > width
        and all(len(row.cells) <= width for row in rows[1:])
    ):
        start = int(not is_number(rows[0].cells[width]))  # A title that begins with the table's size.
    while start and _is_incomplete(rows[start - 1].cells, numeric, width):
        start -= 1
    start += _numbers_the_columns(rows[start].cells, rows[start + 1 :])
    above, body, below = rows[:start], rows[start:stop], rows[stop:]

    # Cells past the usual width are columns with gaps if the file is regular there, and a mistake if not.
    full = max(width, min(len(row.cells) for row in body), *(_filled_width(row.cells) for row in above[-1:]))
    for row in body:
        if len(row.cells) > full and _filled_width(row.cells) > full:
            raise InputError(
                f"Line {row.line} has {_filled_width(row.cells)} values, and the other lines have {width}. "
                "Correct that line, or put quotes around text that holds the separator."
            )
    check_shape(len(body), width - 2)
    cells = [[row.cells[k] if k < len(row.cells) else "" for row in body] for k in range(full)]
    used = [k for k, column in enumerate(cells) if any(map(str.strip, column))]
    span = range(used[0], used[-1] + 1)

    header = _header(above, span)
    names = header.cells if header else comment if _filled_width(comment) == span.stop else ()
    point = decimal_mark(cell for cells in sample for cell in cells[:20]) or point
    lines = [row.line for row in body]
    if 0 < len(names) == full - 1 == len(used) - 1 and _may_name_rows(cells[0]):
        names = ["", *names]  # R writes no name over its row names.
    columns = [parse_column(cells[k], name, lines, point) for k, name in zip(span, _names(names, span), strict=True)]
    skipped = [str(row.line) for row in above + below if row is not header]
    listed = ", ".join(skipped[:5]) + "…" * (len(skipped) > 5)
    notes = (f"Skipped text around the data, on line{'s' * (len(skipped) > 1)} {listed}.",) if skipped else ()
    return Table(name, tuple(columns), lines=np.array(lines), notes=notes)


def _has_points_in_columns(rows: list[Row]) -> bool:
    """Whether this is MATLAB's 3 × N: a few long rows of numbers, with labels in the first or the last."""
    if not 3 <= len(rows) <= 5 or len(rows[0].cells) < 10 or len({len(row.cells) for row in rows}) > 1:
        return False
    counts = [len(set(row.cells)) for row in rows]
    return min(counts[0], counts[-1]) <= 4 and counts[1] > 8 and all(is_number(row.cells[1]) for row in rows)


def _cell(cells: Sequence[str], k: int) -> str:
    return cells[k] if k < len(cells) else ""


def _filled_width(cells: Sequence[str]) -> int:
    return next((k for k in range(len(cells), 0, -1) if cells[k - 1].strip()), 0)


def _is_data(cells: list[str], numeric: list[int], width: int) -> bool:
    """Only numbers where numbers belong or, in a row of the full width, at least as many numbers as words."""
    present = [cell for k in numeric if not is_gap(cell := _cell(cells, k))]
    numbers = sum(map(is_number, present))
    if numbers == len(present):
        return numbers > 0 and 2 * _filled_width(cells) > width
    return 2 * numbers >= len(present) and _filled_width(cells) >= width


def _is_incomplete(cells: list[str], numeric: list[int], width: int) -> bool:
    """Whether a row has every cell, with only numbers and gaps where numbers belong. A title has words there."""
    values = [cell for k in numeric if not is_gap(cell := _cell(cells, k))]
    return len(cells) >= width and bool(values) and all(map(is_number, values)) and not any(cells[width:])


def _numbers_the_columns(cells: list[str], following: list[Row]) -> bool:
    """Whether a row is the header 0, 1, 2 that pandas gives to columns without names."""
    numerals = [cell.strip() for cell in cells if is_number(cell)]
    if len(numerals) < 2 or numerals != [str(k) for k in range(len(numerals))] or not following:
        return False
    decimals = len(following) > 5 and all("." in _cell(row.cells, 0) for row in following[:20])
    # Among whole numbers, the header shows as a class that no other row has.
    last = {_cell(row.cells, len(cells) - 1).strip() for row in following}
    is_stranger = len(numerals) == len(cells) and len(following) >= 10 * len(last) and numerals[-1] not in last
    return not cells[0].strip() or decimals or is_stranger


def _header(above: list[Row], span: range) -> Row | None:
    """The nearest row above the data that names about as many columns as there are, and is not their units."""
    fitting = []
    for row in reversed(above):
        names = sum(bool(cell.strip()) for cell in row.cells)
        is_wide = names >= max(len(span) - 1, min(2, len(span))) or _filled_width(row.cells) == span.stop
        if is_wide and names <= len(span) + (not is_number(row.cells[0])):
            fitting.append(row)
    return min(fitting[:2], key=lambda row: any(_UNIT.match(cell.strip()) for cell in row.cells), default=None)


def _may_name_rows(cells: list[str]) -> bool:
    """Row names never repeat, and are words or whole numbers."""
    return len(set(cells)) == len(cells) and (bare(cells[0]).isdecimal() or not is_number(cells[0]))


def _names(header: Sequence[str], span: range) -> list[str]:
    """pandas writes an empty name over its index."""
    if not header:
        return [""] * len(span)
    names = [" ".join(bare(_cell(header, k)).split()) for k in span]
    names[0] = names[0] or "row"
    return ["" if name.isdecimal() and len(name) < 4 else name for name in names]
