"""What the rows above a table may say about it: the task, as svmviz saves it, or units, types and roles."""

import re
from collections.abc import Sequence
from dataclasses import replace

from svmviz.core.data.dataset import Task
from svmviz.io.columns.clues import names_label
from svmviz.io.columns.table import TASKS, Column, Table, plain
from svmviz.io.formats.numerals import as_text
from svmviz.io.formats.rows import Row

TASK_MARK = "# svmviz task:"
FIRST_COORDINATE = ("x", "x1")

_STATED_TASK = re.compile(rf"{TASK_MARK} ({'|'.join(TASKS)})\W*")
_UNIT = re.compile(r"[-=(\[$€£%°]|([mck]?[mg]|s)$")
_NUMERAL = re.compile(r"\s*(-?\d[-+.,\deE]*)?\s*")
# Orange's tab files have a row of each under the names.
_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ROLES = {"class", "meta", "m", "ignore", "i", "weight", "w"}


def stated_task(rows: list[Row]) -> tuple[Task | None, list[Row]]:
    """The task, and the rows without the line that states it."""
    for k, row in enumerate(rows[:100]):
        if stated := _STATED_TASK.fullmatch(" ".join(row.cells).strip()):
            return TASKS[stated[1]], rows[:k] + rows[k + 1 :]
    return None, rows


def as_saved(table: Table, task: Task, cells: Sequence[Sequence[str]]) -> Table:
    """Nothing is guessed: the label is last, and its text is taken as written, after a leading apostrophe."""
    columns = [replace(column, header=column.header.removeprefix("'")) for column in table.columns]
    label = None if task == "unlabelled" else _saved_label(table.columns, task)
    if label is not None and task == "classification" and not all(map(_NUMERAL.fullmatch, cells[label])):
        columns[label] = Column(
            as_text([cell.rstrip().removeprefix("'") for cell in cells[label]]), columns[label].name
        )
    return replace(table, columns=tuple(columns), label=label, task=task, all_features=True)


def _saved_label(columns: tuple[Column, ...], task: Task) -> int:
    """The last column, unless the user has since added remarks after it, or put it before x."""
    numeric = [k for k, column in enumerate(columns) if column.is_numeric]
    label = max(numeric, default=len(columns) - 1)
    if task == "classification" and label + 1 < len(columns):
        is_remark = names_label(columns[label].header) and not names_label(columns[label + 1].header)
        label += not is_remark
    first = columns[0].header
    is_moved = plain(columns[label].header) in FIRST_COORDINATE and (plain(first) == "y" or names_label(first))
    return 0 if is_moved else label


def describes_columns(row: Row) -> bool:
    """Whether the row gives units, types or roles."""
    return is_declaration(row) or (not row.has_numbers and any(_UNIT.match(cell.strip()) for cell in row.cells))


def is_declaration(row: Row) -> bool:
    return _gives_types(row) or _gives_roles(row)


def _gives_types(row: Row) -> bool:
    """A column of classes may list them in place of its type."""
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    return all(cell in _TYPES or " " in cell for cell in cells) and not {"c", "continuous"}.isdisjoint(cells)


def _gives_roles(row: Row) -> bool:
    cells = [cell.strip() for cell in row.cells]
    return "" in cells and set(cells) <= _ROLES | {""}


def with_roles(table: Table, rows: list[Row]) -> Table:
    """The column whose role is "class" is the label, of the type above it. One with another role is no feature."""
    types, roles = (next(filter(gives, rows), None) for gives in (_gives_types, _gives_roles))
    if types is None or roles is None:
        return table
    parts = [roles.cell(k).strip() for k in range(len(table.columns))]
    table = replace(table, set_aside=tuple(k for k, part in enumerate(parts) if part not in ("", "class")))
    if "class" not in parts:
        return table
    label = parts.index("class")
    is_quantity = types.cell(label).strip() in ("c", "continuous")
    return replace(table, label=label, task="regression" if is_quantity else "classification")
