"""Which row names the columns, and what it calls them."""

from collections.abc import Sequence
from itertools import pairwise

from svmviz.core.notation import shortened
from svmviz.io.columns.clues import names_label
from svmviz.io.formats.declarations import describes_columns
from svmviz.io.formats.numerals import bare, is_gap, is_number, parse_lone_cell, tidy
from svmviz.io.formats.rows import Row, shares_words, spread


def gives_the_size(rows: list[Row]) -> bool:
    """Whether the first row is a title that begins with the table's size, as in `150,4,setosa,versicolor`."""
    first, last = rows[0], rows[-1]
    is_alike = first.width == last.width and is_number(first.cell(2)) == is_number(last.cell(2))
    return (
        first.cell(0) == str(len(rows) - 1) and first.cell(1) in (str(last.width - 1), str(last.width)) and not is_alike
    )


def among(above: list[Row], sample: list[Row], width: int) -> Row | None:
    """Of the rows above the points, the one that names most columns. Units and types are no names."""
    indent = min(next(k for k, cell in enumerate(row.cells) if cell.strip()) for row in sample)
    columns = width - indent
    # A header may lack one name, as R's does over its row names, or have one to spare.
    fewest, most = max(columns - 1, min(2, columns)), max(len(row.cells) for row in sample) + 1
    ranks = {}
    for k, row in enumerate(above):
        titles = [cell.strip() for cell in row.cells if cell.strip()]
        if (len(titles) >= fewest or row.width == width) and len(titles) <= most:
            ranks[k] = (not describes_columns(row), min(len(set(titles)), columns), not shares_words(row, sample), k)
    return above[max(ranks, key=ranks.__getitem__)] if ranks else None


def is_numbered(row: Row, below: list[Row], is_needed: bool) -> bool:
    """Whether a row with numbers names the columns, as years, wavelengths and pandas' 0, 1, 2 do.

    A name such as "class" settles it. Otherwise it takes two signs, since a point may show one by chance.
    `is_needed` says that no row above can be the header.
    """
    if not (sample := spread(below)):
        return False
    numbers = {k: value for k, cell in enumerate(row.cells) if (value := parse_lone_cell(cell)) is not None}
    words = [k for k, cell in enumerate(row.cells) if k not in numbers and not is_gap(cell)]
    if any(names_label(bare(row.cells[k])) and _is_new(row, k, below) for k in words):
        return True
    if _counts_columns(row):
        has_fractions = len(sample) > 5 and not any(bare(other.cell(0)).lstrip("-").isdecimal() for other in sample)
        return not row.cells[0].strip() or has_fractions or _is_odd_class(row, row.width - 1, below)
    if not is_needed or len(sample) <= 5:
        return False
    are_whole = all(bare(row.cells[k]).isdecimal() for k in numbers)
    are_in_order = are_whole and all(a < b for a, b in pairwise(numbers.values()))
    are_far = all(_is_far(value, [other.cell(k) for other in sample]) for k, value in numbers.items())
    has_odd_class = any(_is_odd_class(row, k, below) for k in words)
    return are_in_order + are_far + has_odd_class >= 2 and (len(numbers) > 1 or has_odd_class)


def doubt(row: Row, below: list[Row]) -> tuple[str, ...]:
    """A note on a first point that may be the header after all, since its label is a word that no other row has."""
    words = [k for k, cell in enumerate(row.cells) if not is_number(cell) and not is_gap(cell)]
    odd = next((row.cell(k).strip() for k in words if below and _is_odd_class(row, k, below)), None)
    if odd is None:
        return ()
    return (
        f"Line {row.line} was read as the only point of class “{shortened(odd, 40)}”. "
        "If it is the header, call that column “class”.",
    )


def names(heading: Row | None, columns: Sequence[Sequence[str]], span: slice) -> list[str]:
    """Over their row names, pandas writes an empty name and R writes none."""
    if heading is None:
        return [""] * len(columns[span])
    titles = [tidy(heading.cell(k)) for k in range(len(columns))]
    if titles[0].endswith(":") and not any(columns[-1]):  # It introduces the names, as in "Data: y x".
        titles = [*titles[1:], ""]
    if _counts_columns(heading):
        titles = ["" if title.isdecimal() else title for title in titles]
    if len(heading.cells) == len(columns) - 1 == span.stop - 1 and _are_row_names(columns[0]):
        return ["row", *titles[:-1]]
    if not heading.cell(span.start).strip() and _are_row_names(columns[span.start]):
        titles[span.start] = "row"
    return titles[span]


def _counts_columns(row: Row) -> bool:
    """Whether its numbers are 0, 1, 2, …, as pandas names columns."""
    numerals = [bare(cell) for cell in row.cells if is_number(cell)]
    return len(numerals) > 1 and numerals == [str(k) for k in range(len(numerals))]


def _is_new(row: Row, k: int, below: list[Row]) -> bool:
    return row.cell(k).strip() not in {other.cell(k).strip() for other in below}


def _is_odd_class(row: Row, k: int, below: list[Row]) -> bool:
    """Whether no other row has this label, though each of the other labels has many."""
    sample = spread(below)
    return 5 * len({other.cell(k) for other in sample}) <= len(sample) and _is_new(row, k, below)


def _is_far(value: float, column: list[str]) -> bool:
    values = [each for each in map(parse_lone_cell, column) if each is not None] or [value]
    return min(abs(value - each) for each in values) > 3 * (max(values) - min(values))


def _are_row_names(cells: Sequence[str]) -> bool:
    """Words or whole numbers that never repeat, or that count up and start again where tables were joined."""
    if all(bare(cell).isdecimal() for cell in cells):
        steps = [b - a for a, b in pairwise(int(bare(cell)[-15:]) for cell in cells)]
        return len(set(cells)) == len(cells) or steps.count(1) >= 0.9 * len(steps)
    return len(set(cells)) == len(cells) and not is_number(cells[0])
