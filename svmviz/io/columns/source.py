"""A parsed file, before its columns are chosen."""

from collections.abc import Sequence
from dataclasses import replace

from svmviz.core.data.dataset import Dataset, indexed_names
from svmviz.core.errors import InputError
from svmviz.core.notation import listed
from svmviz.io.columns.choice import Choice, guess
from svmviz.io.columns.clues import SPLITS, has_usual_labels, split_of
from svmviz.io.columns.matching import extract_like
from svmviz.io.columns.points import extract
from svmviz.io.columns.table import Table


class Source:
    """The tables of a file, the likeliest training set first. Every column has a name."""

    def __init__(self, tables: Sequence[Table]) -> None:
        ranked = sorted(tables, key=lambda table: (len(table.columns) < 2, SPLITS.index(split_of(table.name))))
        self.tables = tuple(map(_named, ranked))

    def guess(
        self, table: int = 0, features: Sequence[str | int] | None = None, label: str | int | None = None
    ) -> Choice:
        """The likeliest choice. `features` and `label` fix a part of it, by name or by number from 1."""
        chosen = self.tables[table]
        choice = guess(
            chosen,
            table,
            None if features is None else [_column(chosen, feature) for feature in features],
            None if label is None else _column(chosen, label),
        )
        if len(chosen.columns) == 1 and not chosen.all_features and features is None:
            kind = "labels" if has_usual_labels(chosen.columns[0]) else "values"
            raise InputError(
                f"There is one column of {kind}, and no coordinates to go with it. "
                "Put each point's coordinates and label on one row, with commas, tabs or spaces between them."
            )
        parts = set(chosen.name.split(" + "))
        others = [other.name for other in self.tables if other.name not in parts and other is not chosen]
        if others := [name for name in others if split_of(name) == "train"]:
            note = f"Used {chosen.name}. The file also holds {listed(others, 5, '; ')}."
            return replace(choice, notes=(note, *choice.notes))
        return choice

    def dataset(self, choice: Choice) -> Dataset:
        table = self.tables[choice.table]
        dataset = extract(table, choice)
        held_out = [other for other in self.tables if split_of(other.name) != "train"]
        if not held_out or table in held_out:
            return dataset
        try:
            test = _test_set(held_out[0], table, choice, dataset)
        except InputError as error:
            return replace(dataset, notes=(*dataset.notes, f"Left out {held_out[0].name}. {error}"))
        notes = [f"Took {held_out[0].name} as the test set, not {other.name}." for other in held_out[1:2]]
        return replace(dataset, test=test, notes=(*dataset.notes, *notes))


def _test_set(table: Table, training: Table, choice: Choice, dataset: Dataset) -> Dataset:
    choice = replace(choice, notes=())
    if choice.label is None and table.label == len(training.columns):  # Labels for validation only.
        choice = replace(guess(table, 0, choice.features), notes=())
    elif _is_laid_out_otherwise(table, training):
        return extract_like(table, dataset.feature_names, dataset.task, dataset.label_name)
    return replace(extract(table, choice), feature_names=dataset.feature_names)


def _is_laid_out_otherwise(table: Table, training: Table) -> bool:
    """Whether it has more or fewer columns, or has one of the training table's in another place."""
    return len(table.columns) != len(training.columns) or any(
        ours.header != theirs.header and ours.header and training.find(ours.header) is not None
        for ours, theirs in zip(table.columns, training.columns, strict=True)
    )


def _named(table: Table) -> Table:
    """Call the likely features x₁, x₂, …, where the file gives them no names."""
    if all(column.header for column in table.columns):
        return table
    choice = guess(table, 0)
    names = dict(zip(choice.features, indexed_names(table.first_index, len(choice.features)), strict=True))
    if choice.label is not None:
        names[choice.label] = "y" if choice.task == "regression" else "class"
    columns = (replace(column, default_name=names.get(k, f"column {k + 1}")) for k, column in enumerate(table.columns))
    return replace(table, columns=tuple(columns))


def _column(table: Table, key: str | int) -> int:
    if (found := table.find(str(key))) is not None and isinstance(key, str):
        return found
    if str(key).strip().isdecimal() and 1 <= int(key) <= len(table.columns):
        return int(key) - 1
    names = listed((column.name for column in table.columns), 12)
    raise InputError(f"There is no column “{key}”. Give a number from 1 to {len(table.columns)}, or one of: {names}.")
