"""Workbooks (.xlsx, .xls and .ods): one table for each sheet that holds numbers."""

import io
from collections import Counter
from dataclasses import replace
from typing import Any

from svmviz.core.data.dataset import check_size, label_text
from svmviz.core.errors import InputError
from svmviz.io.columns.table import Table
from svmviz.io.formats.grid import parse_grid
from svmviz.io.formats.rows import Row
from svmviz.io.formats.sheet_markup import MOST_ROWS, Markup, cell_name, survey
from svmviz.io.text import unpacking

_DAMAGED = (
    "This is a damaged workbook, one with a password, or a file of another kind. "
    "Unpack it, or save the data as .xlsx or CSV."
)


def recognises(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def parse(content: bytes) -> list[Table]:
    with unpacking(_DAMAGED):
        sheets = _sheets(content)
    if not sheets:
        raise InputError("The workbook has no visible sheet. Add one with the points.")
    tables, failures = [], []
    for name, (rows, markup) in sheets.items():
        try:
            tables.append(_table(name, rows, markup))
        except InputError as error:
            failures.append((len(rows), f"Sheet “{name}”: {error}"))
    if not tables:
        _, cause = max(failures)  # The longest sheet's.
        raise InputError(cause)
    # A sheet with more rows than any that was read may be the one that was meant.
    notes = tuple(f"Left out a sheet. {cause}" for size, cause in failures if size > max(map(len, tables)))
    return [replace(table, notes=(*notes, *table.notes)) for table in tables]


def _sheets(content: bytes) -> dict[str, tuple[list[Row], Markup]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    markups = survey(content)
    sheets = {}
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        for about in workbook.sheets_metadata:
            if (about.typ, about.visible) != (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                continue
            markup = markups.get(about.name, Markup())
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=markup.merges is None)
            grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
            merges = sheet.merged_cell_ranges if markup.merges is None else markup.merges
            # A value that spans rows belongs to each. One that spans columns is a title, and stays one cell.
            for (top, left), (bottom, _) in merges:
                for values in grid[top + 1 : bottom + 1]:
                    values[left : left + 1] = grid[top][left : left + 1]
            filled = [(line, values) for line, values in enumerate(grid, 1) if values.count("") < len(values)]
            if len(filled) > MOST_ROWS:
                check_size(len(filled), 0)
            sheets[about.name] = [Row(line, list(map(_text, values))) for line, values in filled], markup
    return sheets


def _text(value: object) -> str:
    return label_text(value) if isinstance(value, float) else str(value)


def _table(name: str, rows: list[Row], markup: Markup) -> Table:
    """A program that writes formulas without working them out leaves cells that look empty."""
    if not markup.unworked:
        return parse_grid(name, _with_empty_rows(rows), ".")
    column, count = Counter(column for _, column in markup.unworked).most_common(1)[0]
    first = cell_name(*next(cell for cell in markup.unworked if cell[1] == column))
    message = (
        f"Formulas such as {first} have no stored results. Open the workbook in Excel or LibreOffice, and save it."
    )
    if 2 * count >= len(rows):
        raise InputError(message)
    table = parse_grid(name, _with_empty_rows(rows), ".")
    return replace(table, notes=(message, *table.notes))


def _with_empty_rows(filled: list[Row]) -> list[Row]:
    by_line = {row.line: row for row in filled}
    return [by_line.get(line) or Row(line, [""]) for line in range(1, max(by_line, default=0) + 1)]
