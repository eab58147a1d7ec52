"""Which columns are the features and the label: the user's choice, or a guess at it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from svmviz.core.data.dataset import MAX_CLASSES, Label, Task
from svmviz.core.notation import listed
from svmviz.io.columns import clues
from svmviz.io.columns.clues import FEW_ROWS
from svmviz.io.columns.table import Column, Table, plain


@dataclass(frozen=True)
class Choice:
    """Tables and columns are counted from 0."""

    table: int
    features: tuple[int, ...]
    label: int | None
    task: Task
    classes: Mapping[Label, Label | None] = field(default_factory=dict)
    """A class's new label, to rename or merge it, or None to drop it. The others are kept."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What a guess was unsure of or left out."""


def guess(table: Table, index: int, features: Sequence[int] | None = None, label: int | None = None) -> Choice:
    """Complete a choice for table number `index`, of which the features or the label may be given."""
    notes: list[str] = []
    if label is None:
        label, is_sure = find_label(table, features or ())
        if label is not None and not is_sure:
            notes.append(f"Took {_describe(table, label)} as the label.")
    task = _task(table, label)
    if label is not None and _is_task_doubtful(table, label, task):
        reading = "classes" if task == "classification" else "a regression target"
        notes = [f"Took the {len(table.columns[label].distinct):,} values of {_describe(table, label)} as {reading}."]
    if features is None:
        left_out = _left_out(table, label)
        features = [k for k in range(len(table.columns)) if k != label and k not in left_out]
        for reason in filter(None, dict.fromkeys(left_out.values())):
            names = [_describe(table, k) for k in left_out if left_out[k] == reason]
            notes.append(f"Left out {listed(names)}: {reason}.")
    return Choice(index, tuple(features), label, task, notes=tuple(notes))


def find_label(table: Table, features: Sequence[int] = ()) -> tuple[int | None, bool]:
    """The label column, which is none of `features`, and whether it is beyond doubt."""
    if table.label is not None or table.all_features:
        return None if table.label in features else table.label, True
    columns = table.columns
    candidates = [k for k in range(len(columns)) if k not in table.set_aside and not _holds_ids(table, k)]
    usable = [k for k in candidates if not clues.is_remark(columns[k])]
    free = [k for k in usable if k not in features]
    if len(candidates) < 2:
        return None, True

    names = {plain(columns[k].header): k for k in candidates}
    named = [k for k in candidates if k not in features and clues.names_label(columns[k].header)]
    if not named and "y" in names and names["y"] not in features and not any(name in ("x", "z") for name in names):
        named = [names["y"]]
    if telling := [k for k in named if k in free]:
        return telling[-1], len(telling) == 1
    # A named label may hold one class, or none yet. It still stands, unless another column has classes.
    if named and not any(clues.has_usual_labels(columns[k]) for k in free[-1:]):
        return named[-1] if columns[named[-1]].present.any() else None, True
    if len(usable) < 2 or not free:
        return None, True

    if len(usable) > 2 and len(table) >= FEW_ROWS and clues.counts_rows(columns[usable[0]]):
        usable = usable[1:]
    first, last = usable[0], usable[-1]
    numeric = [k for k in usable if columns[k].is_numeric]
    # Two columns of a few small whole numbers are points in the plane.
    is_plane = len(usable) == len(numeric) == 2 and len(table) < FEW_ROWS
    usual = [k for k in free if clues.has_usual_labels(columns[k])]
    if len(table) < FEW_ROWS and (is_plane or clues.suggests_classes(columns[last])):
        signs = [k for k in usual if not columns[k].is_numeric or columns[k].distinct.tolist() == [-1, 1]]
        usual = [k for k in usual if k in signs or (k == last and not is_plane)]
    if last in usual:
        # In a survey's table, any column can be a few words. An outcome is coded, and may lead.
        if first in usual and _is_binary(columns[first]) and _is_trait(columns[last], [columns[k] for k in usual]):
            return first, False
        return last, len(usual) == 1 or (len(columns[last].distinct) == 2 and first not in usual)
    if first in usual:
        return first, False
    if last in free and not is_plane and _may_be_classes(columns[last]):
        return last, False

    # A column that counts the rows may be a feature, but is no target.
    numeric.sort(key=lambda k: len(table) < FEW_ROWS or not clues.counts_rows(columns[k]))
    headers = [columns[k].header for k in numeric]
    is_series = len(numeric) == 2 and len(table) > 5 and clues.counts_rows(columns[numeric[0]])
    are_points = all(map(clues.names_coordinate, headers)) if any(headers) else len(numeric) == 2 and not is_series
    # Without a header, nothing says that the last number matters more than a column of words does.
    has_words = not any(headers) and any(k not in numeric for k in usual)
    if len(numeric) > 1 and numeric[-1] in free and not are_points and not has_words:
        return numeric[-1], False
    return (usual[-1], False) if usual else (None, True)


def _holds_ids(table: Table, k: int) -> bool:
    return clues.names_id(table.columns[k].header) or (k == 0 and clues.has_serial_numbers(table.columns))


def _is_binary(column: Column) -> bool:
    return column.is_numeric and len(column.distinct) == 2


def _is_trait(column: Column, candidates: Sequence[Column]) -> bool:
    """Whether a column of more than two words is just one of several columns of words."""
    return not column.is_numeric and len(column.distinct) > 2 and sum(not each.is_numeric for each in candidates) > 1


def _may_be_classes(column: Column) -> bool:
    if column.is_numeric:
        is_counting = len(column.values) >= FEW_ROWS and clues.counts_rows(column)
        return clues.suggests_classes(column) and not clues.names_coordinate(column.header) and not is_counting
    return len(column.distinct) < FEW_ROWS


def _task(table: Table, label: int | None) -> Task:
    if label is None:
        return "unlabelled"
    if table.task and label == table.label:
        return table.task
    column = table.columns[label]
    is_named = clues.names_classes(column.header) and len(column.distinct) <= MAX_CLASSES
    return "classification" if is_named or clues.suggests_classes(column) else "regression"


def _is_task_doubtful(table: Table, label: int, task: Task) -> bool:
    column = table.columns[label]
    if table.task or not column.is_numeric:
        return False
    if task == "regression":
        return bool(np.all(column.distinct % 1 == 0))
    is_plain = clues.has_usual_labels(column) or clues.counts_rows(column) or clues.names_classes(column.header)
    return len(column.distinct) > 2 and not is_plain


def _left_out(table: Table, label: int | None) -> dict[int, str]:
    """The columns that are no features, each with the reason, if it is worth telling."""
    reasons = {}
    others = {k: column for k, column in enumerate(table.columns) if k != label}
    for k, column in others.items():
        if not column.present.any():
            reasons[k] = "no values" if column.header else ""
        elif not column.is_numeric:
            reasons[k] = "not numbers"
        elif k in table.set_aside:
            reasons[k] = "set aside by the file"
    if table.all_features and label == table.label:
        return reasons
    doubts = {k: reason for k in others if k not in reasons and (reason := _doubt(table, k, label))}
    # A doubtful column is still a feature where too few would be left without it.
    left = len(others) - len(reasons) - len(doubts)
    if len(table) < FEW_ROWS and (left < 2 or len(table) <= 5):
        doubts = {k: reason for k, reason in doubts.items() if _holds_ids(table, k)}
    if doubts and len(doubts) + len(reasons) == len(others):
        doubts.popitem()
    return reasons | doubts


def _doubt(table: Table, k: int, label: int | None) -> str | None:
    column = table.columns[k]
    is_in_order = k == 0 or bool(np.all(column.values[1:] > column.values[:-1]))
    # Numbers that skip may be a sorted feature, so two other features must be left.
    is_counting = clues.counts_rows(column) or (k == 0 and len(table.columns) > 3 and clues.counts_most_rows(column))
    if _holds_ids(table, k) or (is_in_order and is_counting and not clues.names_coordinate(column.header)):
        return "ids or row numbers"
    if 2 * column.present.sum() < len(table):
        return "mostly empty"
    if label is not None and len(table) > 5 and _is_copy(column, table.columns[label]):
        return "a copy of the label"
    return None


def _is_copy(column: Column, label: Column) -> bool:
    """Whether the column is the label, or the same classes under other numbers."""
    if len(column.distinct) != len(label.distinct):
        return False
    both = column.present & label.present
    if len(label.distinct) > len(label.values) / 3:
        return np.array_equal(column.values[both], label.values[both])
    pairs = set(zip(column.values[both].tolist(), label.values[both].tolist(), strict=True))
    return len(pairs) == len(label.distinct) > 1 and not clues.names_coordinate(column.header)


def _describe(table: Table, k: int) -> str:
    header = table.columns[k].header
    return f"“{header}”" if header else "the label column" if k == table.label else f"column {k + 1}"
