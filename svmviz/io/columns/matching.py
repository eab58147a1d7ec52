"""Reading a second table, of test points or points to predict, with the features of a first."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmviz.core.data.dataset import Dataset, Task, first_index
from svmviz.core.errors import InputError
from svmviz.io.columns import clues
from svmviz.io.columns.choice import Choice, find_label, guess
from svmviz.io.columns.points import extract
from svmviz.io.columns.table import Column, Table, plain


def extract_like(table: Table, names: Sequence[str], task: Task, label_name: str | None = None) -> Dataset:
    if table.sparse:
        table = _padded(table, names)
    headers = {plain(column.header): k for k, column in enumerate(table.columns) if column.header}
    label = headers.get(plain(label_name or ""))
    features = [headers[plain(name)] for name in names if plain(name) in headers]
    if len(set(features)) == len(names):
        choice = Choice(0, tuple(features), _label_beside(table, features) if label is None else label, task)
    elif any(plain(name) in headers and not clues.names_coordinate(name) for name in names):
        absent = ", ".join(f"“{name}”" for name in names if plain(name) not in headers)
        raise InputError(f"The file has no column {absent or 'for each feature'}. Name its columns as in training.")
    else:
        choice = _by_position(table, names, label)
    is_labelled = choice.label is not None and table.columns[choice.label].present.any()
    dataset = extract(table, replace(choice, task=task if is_labelled else "unlabelled"))
    return replace(dataset, feature_names=tuple(names))


def _padded(table: Table, names: Sequence[str]) -> Table:
    """With the zeros that a sparse file leaves out. One that counts from 0 may happen to have no feature 0."""
    end = len(table.columns) if table.label is None else table.label
    zeros = (Column(np.zeros(len(table))),)
    features = zeros * (table.first_index - first_index(names)) + table.columns[:end]
    features += zeros * (len(names) - len(features))
    label = None if table.label is None else len(features)
    return replace(table, columns=(*features, *table.columns[end:]), label=label)


def _label_beside(table: Table, features: Sequence[int]) -> int | None:
    """A label that is beyond doubt, or the only other column."""
    label, is_sure = find_label(table, features)
    return label if is_sure or len(table.columns) == len(features) + 1 else None


def _by_position(table: Table, names: Sequence[str], label: int | None) -> Choice:
    label = table.label if label is None else label
    numeric = [
        k
        for k, column in enumerate(table.columns)
        if column.is_numeric and column.present.any() and k != label and not clues.names_id(column.header)
    ]
    numeric = [k for k in numeric if not clues.names_label(table.columns[k].header)]
    choice = guess(table, 0, label=label)
    if len(numeric) == len(names):
        choice = replace(guess(table, 0, numeric, label), notes=())
    elif len(choice.features) == len(numeric) == len(names) + 1 and choice.label is None and not table.all_features:
        choice = guess(table, 0, numeric[:-1], numeric[-1])
    if len(choice.features) != len(names):
        raise InputError(
            f"The model has {len(names)} features ({', '.join(names[:6])}{'…' * (len(names) > 6)}), but the file has "
            f"{len(choice.features)}. Give it the same columns as the training data."
        )
    if any(table.columns[k].header for k in choice.features):
        return replace(choice, notes=(*choice.notes, "The columns have other names, so they were matched in order."))
    return choice
