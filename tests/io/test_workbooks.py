"""Workbooks and NumPy's files."""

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


def test_numpy_files(tmp_path):
    targets = [0.1, 0.7, 0.3, 0.9]
    np.save(tmp_path / "a.npy", np.column_stack([X, [1, 1, -1, -1]]).astype(">f4"))
    np.save(tmp_path / "b.npy", np.rec.fromarrays([*X.T, np.array(WORDS, "S")], names="w,h,kind"))
    np.savez(tmp_path / "c.npz", X, targets)
    np.savez_compressed(tmp_path / "d.npz", X_test=X + 1, y_test=WORDS, X_train=X, y_train=WORDS, seed=3)
    for name, y in {"a.npy": [1, 1, -1, -1], "b.npy": WORDS, "c.npz": targets, "d.npz": WORDS}.items():
        data = load(tmp_path / name)
        assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), y)
    assert data.test.X.tolist() == (X + 1).tolist()


def test_nothing_is_unpickled(tmp_path):
    np.savez(tmp_path / "a.npz", X=X, y=np.array(WORDS, dtype=object))
    with pytest.raises(InputError, match="values of y are pickled"):
        load(tmp_path / "a.npz")
