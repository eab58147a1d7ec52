"""What every format is read into: named, typed columns."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.core.arrays import Ints, Labels, Mask
from svmviz.core.data.dataset import MAX_FEATURES, Task, check_size
from svmviz.core.errors import InputError
from svmviz.io.text import check_bytes

MAX_COLUMNS = 50_000
"""A file may have more columns than there may be features, since a few can be chosen."""

TASKS: dict[str, Task] = {"classification": "classification", "regression": "regression", "unlabelled": "unlabelled"}
"""By the word with which a saved file states it."""


@dataclass(frozen=True, eq=False)
class Column:
    values: Labels
    """float64, with NaN for a missing value, or str, with "" for one."""
    header: str = ""
    """The name in the file, if it has one."""
    default_name: str = ""
    notes: tuple[str, ...] = ()
    """What the user must be told if the column is used."""

    @property
    def name(self) -> str:
        return self.header or self.default_name

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"

    @cached_property
    def present(self) -> Mask:
        return np.isfinite(self.values) if self.is_numeric else self.values != ""

    @cached_property
    def distinct(self) -> Labels:
        """The different values, in order."""
        return np.unique(self.values[self.present])


@dataclass(frozen=True, eq=False)
class Table:
    """A text file, a sheet, or MATLAB variables that belong together."""

    name: str
    columns: tuple[Column, ...]
    label: int | None = None
    """The label column, where the format says which it is."""
    task: Task | None = None
    """The task, where the file states it."""
    all_features: bool = False
    """The file says that every column but `label` is a feature."""
    set_aside: tuple[int, ...] = ()
    """The columns that the file says are no features."""
    turned: bool = False
    """The file has a point in each column, or so it was guessed."""
    sparse: bool = False
    """Features beyond the last column are zeros that were not written."""
    lines: Ints | None = None
    """The line of the file that each row came from."""
    blank_lines: tuple[int, ...] = ()
    """The lines among the points whose cells are all empty. They are no rows, unless every row must keep its place."""
    notes: tuple[str, ...] = ()
    first_index: int = 1
    """The index of the first feature. A sparse file may count from 0."""

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def find(self, name: str) -> int | None:
        return next((k for k, column in enumerate(self.columns) if plain(column.name) == plain(name)), None)

    def with_blank_rows(self) -> Table:
        if self.lines is None or not self.blank_lines:
            return self
        places = np.searchsorted(self.lines, self.blank_lines)
        columns = tuple(
            replace(column, values=np.insert(column.values, places, np.nan if column.is_numeric else ""))
            for column in self.columns
        )
        return replace(self, columns=columns, lines=np.insert(self.lines, places, self.blank_lines), blank_lines=())


def plain(name: str) -> str:
    """A name as it is compared: "X₁" is "x1"."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def check_shape(rows: int, columns: int) -> None:
    check_size(rows, 0)
    if columns > MAX_COLUMNS:
        raise InputError(
            f"There are {columns:,} columns, and the limit is {MAX_FEATURES:,} features, chosen from up to "
            f"{MAX_COLUMNS:,} columns. Keep fewer of them."
        )
    check_bytes(8 * rows * columns, f"As {rows:,} × {columns:,} numbers, the data")
