"""Text with a separator between its cells: CSV, TSV, aligned columns and pasted cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from svmviz.core.data.dataset import Dataset
from svmviz.core.errors import InputError
from svmviz.io.columns.table import Table, plain
from svmviz.io.formats.declarations import FIRST_COORDINATE, TASK_MARK
from svmviz.io.formats.grid import parse_grid
from svmviz.io.formats.numerals import is_number
from svmviz.io.formats.rows import Row

_SEPARATORS = "\t;|,， "
"""A mark that can also occur inside a cell comes after those that cannot."""
_COMMENT = re.compile(rf"(?![ \t]*{TASK_MARK})(?:[ \t]*(?:#(?!N/A|DIV/0|VALUE!|\d)|%|//)+|sep=.$|```\w*$)", re.M)
_REMARK = r'(?<=\S)[ \t]+[#%] [^"\t;,\n]*$'
_QUOTED_OR_IGNORED = re.compile(rf'((?<![^\n\t;,])"[^"]*(?:""[^"]*)*")|^{_COMMENT.pattern}.*|{_REMARK}', re.M)
_WORD = re.compile(r""""([^"]*)"|('[^']*'|\S+)""")
_SEVERAL_NUMBERS = re.compile(r"[-+.,\deE]*\d[\s;]+[-+.,;\s\deE]+")
_BRACKETED = re.compile(r"\s*(?:\w+\s*=\s*)?[\[(][\[( ]*[-+.\deE]+(?:\s*,\s*|\s+)[-+.\d]")
_BRACKETS = str.maketrans("[](),", "     ")


def parse(name: str, text: str) -> Table:
    lines = text.split("\n")
    comment = _last_comment_above(lines)
    if any(mark in text for mark in ("#", "%", "//", "sep=", "```")):  # Most files can be spared the search.
        lines = _QUOTED_OR_IGNORED.sub(r"\1", text).split("\n")
    if all(_BRACKETED.match(line) for line in lines if line.strip("[] \t")):  # A printed array, or (3, 3) +1.
        lines = [line.rpartition("=")[2].translate(_BRACKETS) for line in lines]
    separator = _separator(lines)
    names = next(_split([comment], separator)).cells if comment and '"' not in comment else []
    table = parse_grid(name, list(_split(lines, separator)), "," if separator == ";" else None, names)
    if separator == "," and "." not in text and (fraction := re.search(r"\b\d+,0\d+(?=,)", text)):
        note = f"Took every comma as a separator. If “{fraction[0]}” is one number, save the file with semicolons."
        return replace(table, notes=(*table.notes, note))
    return table


def _last_comment_above(lines: list[str]) -> str:
    """Without its mark. NumPy writes the header so."""
    comment = ""
    for line in lines:
        if mark := _COMMENT.match(line):
            comment = line[mark.end() :]
        elif line.strip():
            break
    return comment


def _split(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """A space as the separator stands for any run of white space."""
    if separator == " ":
        for number, line in enumerate(lines, 1):
            line = line.rstrip("; \t")  # MATLAB's way to end a row.
            quoted = '"' in line or "'" in line
            yield Row(number, ["".join(word) for word in _WORD.findall(line)] if quoted else line.split())
        return
    ended = (line.rstrip(" " if separator == ";" else "; ") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number and cells[-1].endswith("\n") and reader.line_num == len(lines):
                raise csv.Error  # A quoted cell has swallowed the rest of the file.
            yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {number} has a quote that is never closed, or an endless cell. Correct it.") from error


def _separator(lines: list[str]) -> str:
    """The first separator that cuts about as many lines into an even table of numbers as any other does."""
    filled = [line for line in lines if line]
    sample = [line[:2_000] for line in filled[:: max(1, len(filled) // 40)]]
    scores = {separator: _even_rows(sample, separator) for separator in _SEPARATORS}
    tabbed = [line for line in sample if "\t" in line]
    if _even_rows(tabbed, " ") > scores["\t"]:  # Tabs that only align the columns.
        del scores["\t"]
    return next(separator for separator, score in scores.items() if score >= 0.6 * max(scores.values()))


def _even_rows(lines: list[str], separator: str) -> int:
    rows = [row.cells for line in lines for row in _split([line], separator)]
    return max(Counter(len(cells) for cells in rows if _is_cut_well(cells)).values(), default=0)


def _is_cut_well(cells: list[str]) -> bool:
    uncut = any(_SEVERAL_NUMBERS.fullmatch(cell.strip()) and not is_number(cell) for cell in cells)
    return len(cells) > 1 and not uncut and any(map(is_number, cells))


def write(dataset: Dataset, state_task: bool) -> bytes:
    """CSV with a header. `state_task` adds a first line that makes the file read without any guess."""
    names = list(map(kept_as_text, dataset.feature_names))
    columns = dataset.X.T.tolist()  # A list for each row would keep the garbage collector busy.
    if dataset.y is not None:
        # Under a stated task, a last column named x would pass for a feature that has changed places with the label.
        is_x = state_task and plain(dataset.label_name) in FIRST_COORDINATE
        names.append("'" * is_x + kept_as_text(dataset.label_name))
        labels = dataset.y.tolist()
        columns.append([kept_as_text(y) if isinstance(y, str) else int(y) if y.is_integer() else y for y in labels])
    file = io.StringIO()
    if state_task:
        file.write(f"{TASK_MARK} {dataset.task}\r\n")
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC if state_task else csv.QUOTE_MINIMAL)
    writer.writerow(names)
    writer.writerows(zip(*columns, strict=True))
    # Excel needs the byte-order mark to read UTF-8; other programs are better off without it.
    return file.getvalue().encode("utf-8" if file.getvalue().isascii() else "utf-8-sig")


def kept_as_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula or a number."""
    return "'" + text if re.match(r"[-+=@'.\s\d]", text) else text
