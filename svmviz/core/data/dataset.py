"""Points with their labels and names, and the limits on their size."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels, Mask
from svmviz.core.errors import InputError

MAX_POINTS = 200_000
MAX_FEATURES = 1_000
MAX_CLASSES = 20

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Task = Literal["classification", "regression", "unlabelled"]
Label = float | str


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X` is (n, d) and finite. `y` is (n,), or None when the task is "unlabelled". Neither is ever changed."""

    X: Floats
    y: Labels | None
    task: Task = "classification"
    feature_names: tuple[str, ...] = ("x₁", "x₂")
    label_name: str = "class"
    notes: tuple[str, ...] = ()
    """What was guessed or left out, in sentences."""
    test: Dataset | None = None

    def __len__(self) -> int:
        return len(self.X)

    def rows(self, which: Ints | Mask) -> Dataset:
        numbers = np.arange(len(self))[which]  # `take` copies short rows several times as fast as indexing.
        return replace(self, X=self.X.take(numbers, axis=0), y=None if self.y is None else self.y[numbers])


def check_size(points: int, features: int) -> None:
    if points > MAX_POINTS:
        raise InputError(f"There are {points:,} points, and the limit is {MAX_POINTS:,}. Use a sample of them.")
    if features > MAX_FEATURES:
        raise InputError(f"There are {features:,} features, and the limit is {MAX_FEATURES:,}. Keep fewer columns.")


def indexed_names(first: int, count: int) -> tuple[str, ...]:
    """The names of features that have only an index, such as x₁, x₂."""
    return tuple(f"x{index}".translate(_SUBSCRIPTS) for index in range(first, first + count))


def first_index(names: Sequence[str]) -> int:
    """Where a LIBSVM file starts to count these features. Those from a zero-based file are named from x₀."""
    return 0 if tuple(names[:1]) == indexed_names(0, 1) else 1


def label_text(label: Label) -> str:
    """A label as a person would write it: 1, not 1.0."""
    return str(label) if isinstance(label, str) else repr(float(label) + 0.0).removesuffix(".0")


def class_text(label: Label, classes: Collection[Label]) -> str:
    """As a picture names one of these classes. The usual two show their signs."""
    if set(classes) == {-1.0, 1.0}:
        return "+1" if label == 1 else "−1"
    return label_text(label)
