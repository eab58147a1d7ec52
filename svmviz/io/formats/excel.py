"""Excel workbooks: one table for each sheet that holds numbers."""

import io
import zipfile

from svmviz.core.data.dataset import MAX_POINTS, check_size
from svmviz.core.errors import InputError
from svmviz.io.columns.table import Table
from svmviz.io.formats.header import Row, parse_grid
from svmviz.io.text import check_bytes


def recognises(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def parse(content: bytes) -> list[Table]:
    try:
        sheets = _sheets(content)
    except InputError:
        raise
    except Exception as error:  # A damaged archive fails in too many ways to list.
        raise InputError(
            "This is a damaged workbook, or an archive of another kind. Unpack it, or save the data as .xlsx or CSV."
        ) from error
    tables, failures = [], []
    for name, rows in sheets.items():
        try:
            tables.append(parse_grid(name, rows, "."))
        except InputError as error:
            failures.append(f"Sheet “{name}”: {error}")
    if not tables:
        raise InputError(failures[0] if failures else "The workbook has no visible sheet. Add one with the points.")
    return tables


def _sheets(content: bytes) -> dict[str, list[Row]]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), "Unpacked, the workbook")
        # Counting the rows that end in a value takes a moment, where reading them takes many seconds.
        for markup in (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/")):
            if (filled := markup.count(b"</v></c></row>") + markup.count(b"</is></c></row>")) > MAX_POINTS + 100:
                raise InputError(
                    f"A sheet has {filled:,} rows, and the limit is {MAX_POINTS:,} points. Use a sample of them."
                )
    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = {}
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # Some programs write the wrong size.
        rows = sheets[sheet.title] = list[Row]()
        for line, values in enumerate(sheet.values, 1):
            if any(value is not None for value in values):
                rows.append(Row(line, ["" if value is None else str(value) for value in values]))
            if len(rows) > MAX_POINTS + 100:
                check_size(len(rows), 0)
    return sheets
