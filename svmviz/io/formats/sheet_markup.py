"""What calamine does not tell about a workbook, read from its XML: its size, unworked formulas, and merges in .ods."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree

from svmviz.core.data.dataset import MAX_POINTS
from svmviz.core.errors import InputError
from svmviz.io.text import MAX_BYTES, check_bytes

MOST_ROWS = MAX_POINTS + 100  # With room for titles and remarks.

Cell = tuple[int, int]
"""A row and a column, from 0."""

_FILLED = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
# The empty text that a formula may give is stored with the type "str".
_UNWORKED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*>\s*<f[^>]*(?:/>|>[^<]*</f>)\s*(?:<v ?/>|<v></v>)?\s*</c>'
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class Markup:
    unworked: list[Cell] = field(default_factory=list)
    """Formulas without a stored result."""
    merges: list[tuple[Cell, Cell]] | None = None
    """The corners of the merged cells, or None if calamine knows them."""


def survey(content: bytes) -> dict[str, Markup]:
    """By the sheet's name. A workbook that is too large is refused here, before it is read."""
    if not content.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), "Unpacked, the workbook")
        names = archive.namelist()
        if "content.xml" in names:
            return _open_document(archive.read("content.xml"))
        parts = {name.rpartition("/")[2]: _worksheet(archive.read(name)) for name in names if "worksheets/" in name}
        if not any(markup.unworked for markup in parts.values()):
            return {}
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        files = {link.attrib["Id"]: link.attrib["Target"].rpartition("/")[2] for link in links}
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        return {
            sheet.attrib["name"]: parts.get(files[link], Markup())
            for sheet in sheets
            for key, link in sheet.items()
            if key.endswith("}id")
        }


def _worksheet(xml: bytes) -> Markup:
    if (filled := xml.count(b"</v></c></row>") + xml.count(b"</is></c></row>")) > MOST_ROWS:
        raise InputError(f"A sheet has {filled:,} rows, and the limit is {MAX_POINTS:,} points. Use a sample of them.")
    if cells := _FILLED.findall(xml):
        # calamine makes room for every cell up to the last row and the last column.
        last_letters = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters))
        row, column = _cell(last_letters, cells[-1][1])
        if 8 * row * column > MAX_BYTES:
            raise InputError(f"A sheet reaches as far as {cell_name(row, column)}. Delete the cells beyond the table.")
    return Markup([_cell(*place) for place in _UNWORKED.findall(xml)] if b"<f" in xml else [])


def _open_document(xml: bytes) -> dict[str, Markup]:
    markups = {}
    for sheet in ElementTree.fromstring(xml).iter(_TABLE + "table"):
        unworked, merges, row = [], [], 0
        for cells in sheet.iter(_TABLE + "table-row"):
            column = 0
            for cell in cells:
                if cell.get(_TABLE + "formula") and not cell.get(_VALUE_TYPE) and len(cell) == 0:
                    unworked.append((row, column))
                if (height := int(cell.get(_TABLE + "number-rows-spanned", 1))) > 1:
                    merges.append(((row, column), (row + height - 1, column)))
                column += int(cell.get(_TABLE + "number-columns-repeated", 1))
            row += int(cells.get(_TABLE + "number-rows-repeated", 1))
        markups[sheet.attrib[_TABLE + "name"]] = Markup(unworked, merges)
    return markups


def _cell(letters: bytes, digits: bytes) -> Cell:
    return int(digits) - 1, sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def cell_name(row: int, column: int) -> str:
    """As a spreadsheet shows it: C2."""
    letters = ""
    while column >= 0:
        letters, column = chr(65 + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"
