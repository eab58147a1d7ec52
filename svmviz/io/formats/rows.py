"""A line of a text file or a sheet, as cells of text."""

from typing import NamedTuple

from svmviz.io.formats.numerals import is_gap, is_number


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, k: int) -> str:
        return self.cells[k] if k < len(self.cells) else ""

    @property
    def width(self) -> int:
        """Up to the last cell that is filled."""
        return next((k for k in range(len(self.cells), 0, -1) if self.cells[k - 1].strip()), 0)

    @property
    def has_numbers(self) -> bool:
        return any(map(is_number, self.cells))


def without_blanks(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Those that have some text, and the others."""
    filled: list[Row] = []
    blank: list[Row] = []
    for row in rows:
        (filled if "".join(row.cells).strip() else blank).append(row)
    return filled, blank


def spread(rows: list[Row]) -> list[Row]:
    """Some sixty rows from all parts of a long table."""
    return rows[:: max(1, len(rows) // 60)]


def shares_words(row: Row, others: list[Row]) -> bool:
    """Whether the row has a word that another has in the same column, as points share their labels."""
    words = [(k, cell) for k, cell in enumerate(row.cells) if not is_gap(cell) and not is_number(cell)]
    return any(cell == other.cell(k) for k, cell in words for other in others if other is not row)
