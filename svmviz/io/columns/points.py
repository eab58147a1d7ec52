"""From a table and a choice of its columns to a dataset."""

from collections.abc import Mapping

import numpy as np

from svmviz.core.arrays import Labels, Mask
from svmviz.core.data.dataset import MAX_FEATURES, Dataset, Label, check_size, label_text
from svmviz.core.errors import InputError
from svmviz.io.columns.choice import Choice
from svmviz.io.columns.table import Column, Table


def extract(table: Table, choice: Choice) -> Dataset:
    """The rows that have a value in every column used."""
    features, label = chosen_columns(table, choice)
    used = [*features, label] if label else features
    complete = np.logical_and.reduce([column.present for column in used])
    if 2 * complete.sum() < len(table):
        emptiest = min(used, key=lambda column: column.present.sum())
        raise InputError(
            f"Most rows would be left out: {(~complete).sum():,} of {len(table):,} lack a value, most often in "
            f"“{emptiest.name}” (the first is {_first_place(table, ~complete)}). Fill the gaps, or use other columns."
        )
    notes = [*table.notes, *choice.notes, *(note for column in used for note in column.notes)]
    if not complete.all():
        notes.append(f"Left out {with_gaps(table, ~complete)}.")
    X = np.column_stack([column.values[complete] for column in features])
    names = tuple(column.name for column in features)
    if label is None:
        return Dataset(X, None, "unlabelled", names, notes=tuple(notes))

    y = label.values[complete]
    if choice.task == "classification" and choice.classes:
        kept, y = _relabel(y, choice.classes)
        X = X[kept]
        if not kept.all():
            notes.append(f"Left out the classes that were not chosen: {(~kept).sum():,} of {len(kept):,} points.")
    return Dataset(X, y, choice.task, names, label.name, tuple(notes))


def chosen_columns(table: Table, choice: Choice) -> tuple[list[Column], Column | None]:
    """The features and the label, if they can serve as such."""
    features = [table.columns[k] for k in choice.features]
    label = None if choice.label is None or choice.task == "unlabelled" else table.columns[choice.label]
    if not features:
        raise InputError("There is no column of numbers to use as a feature. Give each point its coordinates.")
    if label in features:
        raise InputError(f"“{label.name}” is both a feature and the label. Choose it as only one of them.")
    if len(set(choice.features)) < len(features):
        raise InputError("One column is chosen twice as a feature. Choose different columns.")
    for column in [*features, label] if label and choice.task == "regression" else features:
        if not column.is_numeric:
            raise InputError(f"“{column.name}” holds text, so it can only be a class label. Choose a numeric column.")
    if table.first_index == 0 and len(features) == len(table) + 1 > MAX_FEATURES:
        raise InputError(
            f"This looks like a precomputed kernel of {len(table):,} points, and in a file the limit is "
            f"{MAX_FEATURES - 1:,}. Use fewer, or give the matrix to svmviz.fit in Python."
        )
    check_size(len(table), len(features))
    return features, label


def with_gaps(table: Table, gaps: Mask) -> str:
    if gaps.sum() == 1:
        return f"1 row with a missing value ({_first_place(table, gaps)})"
    return f"{gaps.sum():,} rows with a missing value (the first is {_first_place(table, gaps)})"


def _first_place(table: Table, rows: Mask) -> str:
    return f"row {rows.argmax() + 1}" if table.lines is None else f"line {table.lines[rows.argmax()]}"


def _relabel(y: Labels, classes: Mapping[Label, Label | None]) -> tuple[Mask, Labels]:
    renamed = [classes.get(label, label) for label in y.tolist()]
    labels = [label for label in renamed if label is not None]
    if not labels:
        raise InputError("Every class is dropped. Keep at least one.")
    kept = np.array([label is not None for label in renamed])
    if any(isinstance(label, str) for label in labels):
        return kept, np.array([label_text(label) for label in labels])
    return kept, np.array(labels, dtype=np.float64)
