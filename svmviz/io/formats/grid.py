"""Finding the table in rows of cells, from a text file or a sheet."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

import numpy as np

from svmviz.core.errors import InputError
from svmviz.core.notation import listed
from svmviz.io.columns.clues import has_usual_labels, is_curve, labels_the_rows
from svmviz.io.columns.table import Column, Table, check_shape
from svmviz.io.formats import declarations, header
from svmviz.io.formats.numerals import decimal_mark, is_gap, is_number, parse_column
from svmviz.io.formats.rows import Row, shares_words, spread, without_blanks

_SUMMARY = re.compile(r"((grand )?totals?|sum(me)?|mean|average|合计|总计|平均值?):?", re.I)
_USUAL_REMARKS = 6
"""So many lines of titles and remarks may surround a table, however small it is."""
_ADVICE = "Give one point a row: its coordinates, then its label."


@dataclass(frozen=True)
class _Pattern:
    """What a row of the table usually looks like."""

    sample: list[Row]
    width: int
    numeric: list[int]
    """The columns of numbers. Of a wide table, the outer ones tell enough."""

    @staticmethod
    def of(rows: list[Row]) -> _Pattern:
        sample = [row for row in spread(rows) if row.has_numbers]
        if not sample:
            raise InputError(f"There are no columns of numbers. {_ADVICE}")
        widths = Counter(row.width for row in sample)
        width = max(widths, key=lambda width: (widths[width], width))
        check_shape(0, width)
        outer = (k for k in range(width) if min(k, width - 1 - k) < 12)
        columns = {k: [row.cell(k) for row in sample if not is_gap(row.cell(k))] for k in outer}
        numeric = [k for k, cells in columns.items() if 2 * sum(map(is_number, cells)) > len(cells)]
        return _Pattern(sample, width, numeric)

    @cached_property
    def clean(self) -> list[Row]:
        """The sample without titles and slips."""
        return [row for row in self.sample if not self.words(row)] or self.sample

    def numbers(self, row: Row) -> int:
        return sum(is_number(row.cell(k)) for k in self.numeric)

    def words(self, row: Row) -> int:
        """How many it has where numbers belong."""
        return sum(not is_gap(row.cell(k)) for k in self.numeric) - self.numbers(row)

    def is_point(self, row: Row) -> bool:
        """Most of a row, with only numbers where they belong; or a whole one, with no more slips than numbers."""
        if slips := self.words(row):
            return self.numbers(row) >= slips and row.width == self.width
        return self.numbers(row) > 0 and 2 * row.width > self.width

    def has_gaps(self, row: Row) -> bool:
        """Whether the row is a point that lacks values. A title has words of its own."""
        if self.words(row) or declarations.describes_columns(row):
            return False
        if self.numbers(row):
            return len(row.cells) >= self.width >= row.width
        return any(row.cell(k).strip() for k in self.numeric) or shares_words(row, self.clean)

    def may_be_point(self, row: Row) -> bool:
        """For a row among the points or next to them: it has no stray words, or it has a label."""
        return not declarations.describes_columns(row) and (not self.words(row) or shares_words(row, self.clean))

    @property
    def is_ragged(self) -> bool:
        """Whether most rows differ in length, both with their empty last cells and without them."""
        lengths = Counter(len(row.cells) for row in self.sample)
        of_usual_width = sum(row.width == self.width for row in self.sample)
        return 2 * max(*lengths.values(), of_usual_width) < len(self.sample)


def parse_grid(name: str, rows: list[Row], decimal: str | None = None, comment: Sequence[str] = ()) -> Table:
    """`decimal` is the likelier decimal mark. `comment` is the last comment above the data, which may be its header."""
    rows, blank = without_blanks(rows)
    task, rows = declarations.stated_task(rows)
    if task is None and (turned := _turned(name, rows, decimal)):
        return turned
    pattern = _Pattern.of(rows)
    above, heading, body, below = _parts(rows, pattern)
    skipped = [row for row in above + below if row is not heading and not declarations.is_declaration(row)]
    _check_is_table(body, skipped, pattern, is_headed=heading is not None)

    cells = _columns_of(body, heading, pattern)
    used = [k for k, column in enumerate(cells) if any(map(str.strip, column)) or (heading and heading.cell(k).strip())]
    span = slice(used[0], used[-1] + 1)
    if heading is None and Row(0, list(comment)).width == span.stop:
        heading = Row(0, list(comment))

    decimal = decimal_mark(cell for row in pattern.sample for cell in row.cells[:20]) or decimal
    lines = [row.line for row in body]
    titled = zip(cells[span], header.names(heading, cells, span), strict=True)
    columns = tuple(parse_column(column, title, lines, decimal) for column, title in titled)
    place = f"line{'s' * (len(skipped) > 1)} {listed((row.line for row in skipped), 5)}"
    notes: tuple[str, ...] = (f"Skipped text around the data, on {place}.",) if skipped else ()
    if heading is None:
        notes += header.doubt(body[0], body[1:])
    top = above[-1].line if above else lines[0]
    blank_lines = tuple(line for line, cells in blank if cells and top < line < lines[-1])
    table = Table(name, columns, lines=np.array(lines), blank_lines=blank_lines, notes=notes)
    if task is not None:
        return declarations.as_saved(table, task, cells[span])
    return declarations.with_roles(table, [Row(row.line, row.cells[span]) for row in above if row is not heading])


def _parts(rows: list[Row], pattern: _Pattern) -> tuple[list[Row], Row | None, list[Row], list[Row]]:
    """The rows above the points, the header among those, the points, and the rows below them."""
    top = 1 if header.gives_the_size(rows) else 0
    start = next((k for k in range(top, len(rows)) if pattern.is_point(rows[k]) and not pattern.words(rows[k])), None)
    if start is None:
        raise InputError(f"This is text, not a table: no line is a row of numbers. {_ADVICE}")
    stop = len(rows)
    while stop > start + 1 and _is_footer(rows[stop - 1], rows[stop - 2], pattern):
        stop -= 1
    while start > top and (pattern.is_point(rows[start - 1]) or pattern.has_gaps(rows[start - 1])):
        start -= 1

    heading = header.among(rows[top:start], pattern.clean, pattern.width)
    if header.is_numbered(rows[start], rows[start + 1 : stop], is_needed=heading is None):
        heading, start = rows[start], start + 1
    while heading is not None and rows[start - 1] is not heading and pattern.may_be_point(rows[start - 1]):
        start -= 1
    repeated = heading.cells if heading else None  # As where two files were joined.
    return rows[:start], heading, [row for row in rows[start:stop] if row.cells != repeated], rows[stop:]


def _columns_of(body: list[Row], heading: Row | None, pattern: _Pattern) -> list[tuple[str, ...]]:
    """Cells past the usual width are columns with gaps if the file is regular there, and a mistake if not."""
    cells = [row.cells for row in body]
    width = max(pattern.width, min(map(len, cells)), heading.width if heading else 0)
    for row in body:
        if len(row.cells) > width and row.width > width:
            raise InputError(
                f"Line {row.line} has {row.width} values, and the other lines have {pattern.width}. "
                "Correct that line, or put quotes around text that holds the separator."
            )
    check_shape(len(body), width)
    columns = list(zip_longest(*cells, fillvalue=""))[:width]
    return columns + [("",) * len(body)] * (width - len(columns))


def _is_footer(row: Row, previous: Row, pattern: _Pattern) -> bool:
    if _SUMMARY.fullmatch(row.cell(0).strip()):  # Unless it is a class.
        return sum(other.cell(0) == row.cell(0) for other in pattern.sample) < 2
    if row.line == previous.line + 1 and len(row.cells) >= pattern.width and pattern.may_be_point(row):
        return False
    return pattern.numbers(row) < max(pattern.words(row), 1) and not pattern.has_gaps(row)


def _check_is_table(body: list[Row], skipped: list[Row], pattern: _Pattern, is_headed: bool) -> None:
    """Some lines of any text hold numbers. In a table, most lines are points."""
    sample = spread(body)
    fitting = (pattern.is_point(row) or (len(row.cells) >= pattern.width and not pattern.words(row)) for row in sample)
    points = len(body) * sum(fitting) // max(len(sample), 1)
    if pattern.is_ragged and not (is_headed and points == len(body) > len(skipped)):
        lengths = listed(sorted({row.width for row in pattern.sample}))
        raise InputError(f"This is not a table: its rows have unequal lengths ({lengths} values). {_ADVICE}")
    skipped_numbers = sum(row.has_numbers and not pattern.words(row) for row in skipped)
    misfits = len(body) - points + max(len(skipped) - _USUAL_REMARKS, skipped_numbers)
    if misfits > points:
        lines = len(body) + len(skipped)
        raise InputError(f"This is not a table: only {points:,} of {lines:,} lines are like rows of one. {_ADVICE}")


def _turned(name: str, rows: list[Row], decimal: str | None) -> Table | None:
    """A few long rows have a point in each column, unless it is the rows that have labels. Each may have a name."""
    longest = max((row.width for row in rows[:20]), default=0)
    long_rows = [row for row in rows[:20] if 2 * row.width > longest]
    count = len(long_rows)
    if len(rows) > count + 3 or not 2 <= count <= 5 or longest < 8 or any(row.width != longest for row in long_rows):
        return None

    def down(k: int) -> list[str]:
        return [row.cells[k] for row in long_rows]

    # What the columns would be, without the first cells, which may be their names.
    turned = [parse_column(row.cells[1:longest], "", [row.line] * longest, decimal) for row in long_rows]
    if any(map(has_usual_labels, (turned[0], turned[-1]))) and all(map(_is_varied, turned[1:-1])):
        is_turned = longest >= 2 * count
    else:
        first, last = (parse_column(down(k), "", range(count), decimal) for k in (0, longest - 1))
        is_turned = longest >= 4 * count and not labels_the_rows(first, last)
    are_values = all((column.is_numeric and not column.notes) or has_usual_labels(column) for column in turned)
    if not (is_turned and are_values and any(map(_is_varied, turned))):
        return None
    table = parse_grid(name, [Row(k + 1, down(k)) for k in range(longest)], decimal)
    label = 1 if count == 2 and is_curve(*turned) else None
    notes = (f"Took each of the {len(table):,} columns as a point.",)
    return replace(table, label=label, lines=None, notes=notes, turned=True)


def _is_varied(column: Column) -> bool:
    return len(column.distinct) > 4
