"""Reading a second table, of test points or points to predict, with the features of a first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.core.arrays import Floats, Mask
from svmviz.core.data.dataset import Dataset, Task, first_index, indexed_names
from svmviz.core.errors import InputError
from svmviz.core.notation import listed
from svmviz.io.columns import clues
from svmviz.io.columns.choice import Choice, guess
from svmviz.io.columns.label import find_label
from svmviz.io.columns.points import chosen_columns, extract, with_gaps
from svmviz.io.columns.table import Column, Table, plain


@dataclass(frozen=True, eq=False)
class Matched:
    """Every row of a table, in its place."""

    X: Floats
    """NaN where a feature is missing."""
    label: Column | None
    notes: tuple[str, ...]

    @cached_property
    def complete(self) -> Mask:
        return np.logical_and.reduce(np.isfinite(self.X), axis=1)


def extract_like(
    table: Table, names: Sequence[str], task: Task, label_name: str | None = None, among: Sequence[str] = ()
) -> Dataset:
    """The points to test on: the rows without a gap. `among` are the table's features, if `names` are only some."""
    table, choice = _match(table, among or names, task, label_name)
    if among:
        choice = replace(choice, features=tuple(choice.features[among.index(name)] for name in names))
    return replace(extract(table, choice), feature_names=tuple(names))


def rows_like(table: Table, names: Sequence[str]) -> Matched:
    """The rows to predict, with or without their labels."""
    table, choice = _match(table, names, "classification", None)
    table = table.with_blank_rows()
    features, label = chosen_columns(table, choice)
    notes = (*table.notes, *choice.notes, *(note for column in features for note in column.notes))
    matched = Matched(np.column_stack([column.values for column in features]), label, notes)
    if not matched.complete.any():
        raise InputError(f"No row has a value for each of the model's features ({listed(names)}). Fill the gaps.")
    if matched.complete.all():
        return matched
    return replace(matched, notes=(*notes, f"There is no prediction for {with_gaps(table, ~matched.complete)}."))


def unseen_columns(table: Table, names: Sequence[str]) -> list[int]:
    """The features of a sparse table that the training file lacked because they were 0 at each of its points.

    Such features are rare here too. Common ones show that the table is of other data, or counts from another index.
    """
    first = first_index(names)
    if not table.sparse or tuple(names) != indexed_names(first, len(names)):
        return []
    features = range(len(table.columns) - (table.label is not None))
    others = [k for k in features if not first <= table.first_index + k < first + len(names)]
    return others if all(10 * np.count_nonzero(table.columns[k].values) <= len(table) for k in others) else []


def _match(table: Table, names: Sequence[str], task: Task, label_name: str | None) -> tuple[Table, Choice]:
    if table.sparse:
        table = _padded(_without_unseen(table, names), names)
    elif table.turned:
        table = _turned_to_fit(table, len(names))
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
    return table, replace(choice, task=task if is_labelled else "unlabelled")


def _turned_to_fit(table: Table, features: int) -> Table:
    """A few points of many features look like many points, one in each column. Their count shows the mistake."""
    fits, fits_turned = len(table.columns) - features in (0, 1), len(table) - features in (0, 1, 2)
    if fits or not fits_turned or not all(column.is_numeric for column in table.columns):
        return table
    rows = np.column_stack([column.values for column in table.columns])
    return Table(table.name, tuple(Column(values, default_name=f"column {k}") for k, values in enumerate(rows, 1)))


def _without_unseen(table: Table, names: Sequence[str]) -> Table:
    if not (unseen := set(unseen_columns(table, names))):
        return table
    indices = listed(table.first_index + k for k in sorted(unseen) if table.columns[k].values.any())
    columns = tuple(column for k, column in enumerate(table.columns) if k not in unseen)
    return replace(
        table,
        columns=columns,
        label=None if table.label is None else len(columns) - 1,
        first_index=max(table.first_index, first_index(names)),
        notes=(*table.notes, f"Left out what no training point has: index {indices}.") if indices else table.notes,
    )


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
    others = [k for k, column in enumerate(table.columns) if k not in features and not clues.names_id(column.header)]
    if label is not None and is_sure:
        return label
    return others[0] if len(others) == 1 and _may_label(table.columns[others[0]]) else None


def _may_label(column: Column) -> bool:
    """Words that never repeat name the rows."""
    return column.is_numeric or len(column.distinct) < max(clues.FEW_ROWS, int(column.present.sum()))


def _may_be_feature(column: Column) -> bool:
    is_named_otherwise = clues.names_id(column.header) or clues.names_label(column.header)
    return column.is_numeric and bool(column.present.any()) and not is_named_otherwise


def _chosen_among(every: Sequence[str], names: Sequence[str]) -> list[int]:
    """The places of features such as x₄ and x₃, which can only have been chosen from a wider file without names."""
    is_choice = set(names) < set(every) and set(names) != set(every[: len(names)])
    return [every.index(name) for name in names] if is_choice else []


def _by_position(table: Table, names: Sequence[str], label: int | None) -> Choice:
    label = table.label if label is None else label
    numeric = [k for k, column in enumerate(table.columns) if k != label and _may_be_feature(column)]
    choice = guess(table, 0, label=label)
    if len(numeric) == len(names):
        choice = replace(guess(table, 0, numeric, label), notes=())
        choice = replace(choice, label=_label_beside(table, numeric)) if choice.label is None else choice
    elif len(choice.features) == len(numeric) == len(names) + 1 and choice.label is None and not table.all_features:
        choice = guess(table, 0, numeric[:-1], numeric[-1])
    if places := _chosen_among(indexed_names(table.first_index, len(choice.features)), names):
        choice = replace(choice, features=tuple(choice.features[k] for k in places))
    if len(choice.features) != len(names):
        raise InputError(
            f"The model has {len(names)} features ({listed(names)}), but the file has "
            f"{len(choice.features)}. Give it just the columns that were trained on, in that order."
        )
    if any(table.columns[k].header for k in choice.features):
        return replace(choice, notes=(*choice.notes, "The columns have other names, so they were matched in order."))
    return choice
