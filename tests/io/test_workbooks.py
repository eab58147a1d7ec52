import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from svmviz.core.errors import InputError
from svmviz.io import load

X = np.array([[0.5, 2], [1.5, 7], [2.5, 1], [3.5, 4]])
WORDS = ["oak", "oak", "elm", "elm"]


def xlsx(path, labels, change=lambda sheet: None):
    workbook = openpyxl.Workbook()
    workbook.active.title = "Read me"
    sheet = workbook.create_sheet("Trees")
    for row in [
        ["Week 3"],
        ["w", "h", "kind"],
        *([*point, label] for point, label in zip(X.tolist(), labels, strict=True)),
    ]:
        sheet.append(row)
    change(sheet)
    workbook.save(path / "book.xlsx")
    return path / "book.xlsx"


def ods(path, label_cells):
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(
        f"<table:table-row>{number(a)}{number(b)}{label}</table:table-row>"
        for (a, b), label in zip(X, label_cells, strict=True)
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Trees">{rows}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path / "book.ods"


def test_a_merged_label_belongs_to_each_of_its_rows(tmp_path):
    merged = '<table:table-cell table:number-rows-spanned="2" office:value-type="string" office:string-value="{}"/>'
    covered = "<table:covered-table-cell/>"
    for path in (
        xlsx(tmp_path, WORDS, lambda sheet: [sheet.merge_cells(cells) for cells in ("A1:C1", "C3:C4", "C5:C6")]),
        ods(tmp_path, [merged.format("oak"), covered, merged.format("elm"), covered]),
        Path(__file__).with_name("merged.xls"),
    ):
        data = load(path)
        assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), WORDS)


def test_labels_that_are_formulas_without_results(tmp_path):
    with pytest.raises(InputError, match="Trees”: Formulas such as C3 have no stored results"):
        load(xlsx(tmp_path, ["=IF(A3>2,1,-1)"] * 4))
    with pytest.raises(InputError, match="Formulas such as C1"):
        load(ods(tmp_path, ['<table:table-cell table:formula="of:=1"/>'] * 4))
    assert "Formulas such as C6" in load(xlsx(tmp_path, [*WORDS[:3], "=C5"])).notes[0]


def test_a_stray_cell_in_the_far_corner_is_refused_unread(tmp_path):
    with pytest.raises(InputError, match="XFD900000"):
        load(xlsx(tmp_path, WORDS, lambda sheet: sheet.cell(900_000, 16384, 1)))


def test_workbook_with_a_cover_and_a_test_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    for title, shift in (("Test", 1), ("Week 1", 0)):
        sheet = workbook.create_sheet(title)
        sheet.append([None, "w", "h", "kind"])
        for (a, b), kind in zip(X.tolist(), WORDS, strict=True):
            sheet.append([None, a + shift, b, kind])
    workbook.save(tmp_path / "book.xlsx")
    data = load(tmp_path / "book.xlsx")
    assert (data.X.tolist(), data.feature_names, data.notes) == (X.tolist(), ("w", "h"), ())
    assert data.test.X[:, 0].tolist() == [1.5, 2.5, 3.5, 4.5]


def test_a_long_sheet_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "<row><c><v>1</v></c></row>" * 250_000)
    with pytest.raises(InputError, match="250,000 rows, and the limit is 200,000"):
        load(tmp_path / "book.xlsx")


def test_a_damaged_workbook(file):
    with pytest.raises(InputError, match="damaged workbook"):
        load(file(b"PK\x03\x04 cut short"))
