"""From cells of text to a column of numbers or of words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from svmviz.core.arrays import Labels
from svmviz.core.data.dataset import MAX_CLASSES
from svmviz.io.columns.table import Column, plain

_NO_VALUE = {"", "?", "na", "n/a", "nan", "null", "<null>", "<na>", "#n/a"}
# These are gaps among numbers, but fair labels among words.
_NO_NUMBER = _NO_VALUE | {"-", "--", "–", "—", ".", "none", "missing", "inf", "+inf", "-inf", "#div/0!", "#value!"}
_DECORATION = str.maketrans("−–", "--", '$€£¥%"')


def _numeral(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{grouping}'’ ]\d{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d+|\.)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}


def bare(cell: str) -> str:
    """A cell without the spaces and single quotes around it."""
    cell = cell.strip()
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == "'" else cell


def tidy(cell: str) -> str:
    """Text without the differences that cannot be seen: in its spaces, or in how an accent is stored."""
    return " ".join(unicodedata.normalize("NFC", bare(cell)).split())


def as_text(cells: Sequence[str]) -> Labels:
    """Long text is cut, because every cell of an array takes the room of the longest."""
    return np.array([cell[:200] for cell in cells])


def parse_cell(cell: str, decimal: str) -> float | None:
    """The value of a cell with this decimal mark, or None if it is no number."""
    numeral = unicodedata.normalize("NFKC", bare(cell)).translate(_DECORATION).strip()
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", numeral):  # As accountants write them.
        numeral = "-" + (negative[1] or negative[2])
    if not _NUMERALS[decimal].fullmatch(numeral):
        return None
    return float(re.sub(rf"[^-+\deE{decimal}]", "", numeral).replace(",", "."))


def parse_lone_cell(cell: str) -> float | None:
    """With no column to tell what a comma means, it is the decimal mark."""
    return parse_cell(cell, "," if "," in cell else ".")


def is_number(cell: str) -> bool:
    return bool(_NUMERALS["."].fullmatch(cell)) or any(parse_cell(cell, decimal) is not None for decimal in _NUMERALS)


def is_gap(cell: str) -> bool:
    return bare(cell).lower() in _NO_NUMBER


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that more of the cells need, or None if they read with either, as 1,234 does."""
    marked = (cell for cell in cells if "." in cell or "," in cell)
    lead = sum((parse_cell(cell, ".") is not None) - (parse_cell(cell, ",") is not None) for cell in marked)
    if lead == 0:
        return None
    return "." if lead > 0 else ","


def parse_column(cells: Sequence[str], header: str, lines: Sequence[int], decimal: str | None) -> Column:
    """Numbers if most cells are. `decimal` is the table's mark, for a column that does not show its own."""
    joined = "\n".join(cells)
    if decimal == "," or "," in joined:
        decimal = decimal_mark(cells[:50]) or decimal
    with suppress(ValueError):
        # The fast path. float() would also take the 1_2 of a label, and the 1.234 that means 1234.
        if "_" not in joined and not (decimal == "," and "." in joined):
            numerals = joined.replace(",", ".").split("\n") if decimal == "," else cells
            return Column(np.array(numerals, dtype=np.float64), header)

    if not any(is_number(cell) or is_gap(cell) for cell in cells[:: max(1, len(cells) // 50)]):
        return _words(cells, header)
    readings = {cell: _reading(cell, decimal or ".") for cell in set(cells)}
    words = [row for row, cell in enumerate(cells) if readings[cell] is None]
    values = np.array([readings[cell] for cell in cells], dtype=np.float64)
    repeated_labels = len(words) > 1 and len(readings) <= min(MAX_CLASSES, len(cells) / 2)
    if words and (repeated_labels or len(words) >= np.isfinite(values).sum()):
        return _words(cells, header)

    notes = [f"Line {lines[row]}: “{cells[row].strip()[:40]}” is not a number." for row in words[:1]]
    if doubtful := next((cell for cell in cells if _is_doubtful(cell, decimal)), None):
        notes.append(f"Read “{doubtful.strip()}” as {readings[doubtful]:.15g}. If that is wrong, retype it as 1234.5.")
    return Column(values, header, notes=tuple(notes))


def _words(cells: Sequence[str], header: str) -> Column:
    texts = {cell: "" if (text := tidy(cell)).lower() in _NO_VALUE else text for cell in set(cells)}
    usual = _usual_spellings(Counter(texts[cell] for cell in cells))
    notes = [f"Took “{text}” as “{spelling}”." for text, spelling in usual.items()]
    return Column(as_text([usual.get(texts[cell], texts[cell]) for cell in cells]), header, notes=tuple(notes[:3]))


def _usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """Yes, yes and "yes." are one class. The case is kept where it matters: in letters, or in AA, Aa and aa."""
    keys = {text: plain(text).removesuffix(".") for text in counts if len(text) > 1}
    commonest = {keys[text]: text for text, _ in reversed(counts.most_common()) if text in keys}
    usual = {text: commonest[key] for text, key in keys.items() if text != commonest[key]}
    classes_left = len(counts.keys() - {""}) - len(usual)
    return usual if classes_left > 1 else {}


def _reading(cell: str, decimal: str) -> float | None:
    if decimal == "." and "_" not in cell:
        with suppress(ValueError):
            return float(cell)
    if is_gap(cell):
        return np.nan
    value = parse_cell(cell, decimal)
    return parse_cell(cell, "," if decimal == "." else ".") if value is None else value


def _is_doubtful(cell: str, decimal: str | None) -> bool:
    """Whether a mark was taken for a thousands separator with nothing in the cell to confirm it."""
    separator = "." if decimal == "," else ","
    return separator in cell and len({parse_cell(cell, mark) for mark in _NUMERALS} - {None}) == 2
