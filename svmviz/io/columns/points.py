"""From a table and a choice of its columns to a dataset."""

from collections.abc import Mapping

import numpy as np

from svmviz.core.arrays import Labels, Mask
from svmviz.core.data.dataset import Dataset, Label, label_text
from svmviz.core.errors import InputError
from svmviz.io.columns.choice import Choice
from svmviz.io.columns.table import Table, check_shape


def extract(table: Table, choice: Choice) -> Dataset:
    features = [table.columns[k] for k in choice.features]
    label = None if choice.label is None or choice.task == "unlabelled" else table.columns[choice.label]
    if not features:
        raise InputError("There is no column of numbers to use as a feature. Give each point its coordinates.")
    if label in features:
        raise InputError(f"“{label.name}” is both a feature and the label. Choose it as only one of them.")
    if len(set(features)) < len(features):
        raise InputError("One column is chosen twice as a feature. Choose different columns.")
    for column in [*features, label] if label and choice.task == "regression" else features:
        if not column.is_numeric:
            raise InputError(f"“{column.name}” holds text, so it can only be a class label. Choose a numeric column.")
    check_shape(len(table), len(features))

    used = [*features, label] if label else features
    complete = np.logical_and.reduce([column.present for column in used])
    if not complete.any():
        raise InputError("Every row lacks a value in one of the columns used. Fill the gaps, or choose other columns.")
    notes = [*table.notes, *choice.notes, *(note for column in used for note in column.notes)]
    if not complete.all():
        notes.append(_gaps_note(table, complete))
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


def _gaps_note(table: Table, complete: Mask) -> str:
    gaps = np.flatnonzero(~complete)
    place = f"row {gaps[0] + 1}" if table.lines is None else f"line {table.lines[gaps[0]]}"
    if len(gaps) == 1:
        return f"Left out 1 row with a missing value ({place})."
    return f"Left out {len(gaps):,} rows with a missing value (the first is {place})."


def _relabel(y: Labels, classes: Mapping[Label, Label | None]) -> tuple[Mask, Labels]:
    renamed = [classes.get(label, label) for label in y.tolist()]
    labels = [label for label in renamed if label is not None]
    if not labels:
        raise InputError("Every class is dropped. Keep at least one.")
    kept = np.array([label is not None for label in renamed])
    if any(isinstance(label, str) for label in labels):
        return kept, np.array([label_text(label) for label in labels])
    return kept, np.array(labels, dtype=np.float64)
