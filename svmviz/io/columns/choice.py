"""Which columns are the features and the label: the user's choice, or a guess at it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from svmviz.core.data.dataset import MAX_CLASSES, Label, Task
from svmviz.core.notation import listed
from svmviz.io.columns import clues
from svmviz.io.columns.clues import FEW_ROWS
from svmviz.io.columns.label import find_label, holds_ids
from svmviz.io.columns.table import Column, Table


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
        doubts = {k: reason for k, reason in doubts.items() if holds_ids(table, k)}
    if doubts and len(doubts) + len(reasons) == len(others):
        doubts.popitem()
    return reasons | doubts


def _doubt(table: Table, k: int, label: int | None) -> str | None:
    column = table.columns[k]
    is_in_order = k == 0 or bool(np.all(column.values[1:] > column.values[:-1]))
    # Numbers that skip may be a sorted feature, so two other features must be left.
    is_counting = clues.counts_rows(column) or (k == 0 and len(table.columns) > 3 and clues.counts_most_rows(column))
    if holds_ids(table, k) or (is_in_order and is_counting and not clues.names_coordinate(column.header)):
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
