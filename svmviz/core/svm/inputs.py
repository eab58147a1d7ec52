"""Checking the arrays that a caller passes in."""

from typing import Any, NamedTuple

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels, ends
from svmviz.core.data.dataset import MAX_CLASSES, Task, indexed_names, label_text
from svmviz.core.errors import InputError
from svmviz.core.notation import exact
from svmviz.core.svm.settings import SVMS, Settings

LARGEST_NUMBER = 1e50


class Names(NamedTuple):
    """What a data frame calls its features, and a series its labels. Plain arrays have no names."""

    features: tuple[str, ...] = ()
    label: str = ""

    @staticmethod
    def of(X: Any, y: Any) -> "Names":
        return Names(_column_names(X), "".join(_column_names(y)[:1]))

    def completed(self, features: int, task: Task) -> "Names":
        return Names(
            self.features or indexed_names(1, features), self.label or ("y" if task == "regression" else "class")
        )


def _column_names(table: Any) -> tuple[str, ...]:
    """Columns that are only counted 0, 1, 2 were never named."""
    if isinstance(table, np.ndarray):
        return ()
    columns = list(table.columns) if hasattr(table, "columns") else [getattr(table, "name", None) or 0]
    if all(name == k for k, name in enumerate(columns)):
        return ()
    return tuple(" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in columns)


def in_order(X: Any, features: tuple[str, ...]) -> Any:
    """A data frame that has a model's features among its columns gives just those, in the model's order."""
    names = _column_names(X) if features and hasattr(X, "columns") else features
    if names == features or not set(features) <= set(names) or len(set(names)) < len(names):
        return X
    return X[[list(X.columns)[names.index(name)] for name in features]]


def as_points(X: Any) -> Floats:
    try:
        if np.iscomplexobj(X):
            raise TypeError
        points = np.array(X.toarray() if hasattr(X, "toarray") else X, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError("X must be a table of numbers, with one row for each point.") from None
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2 or not points.shape[1]:
        raise InputError(f"X must have one row for each point and one column for each feature, not {points.shape}.")
    _check_numbers(points, "X")
    return points


def check_features(points: Floats, features: int) -> None:
    if points.shape[1] != features:
        raise InputError(f"The model takes {features:,} features, and these points have {points.shape[1]:,}.")


def _check_numbers(values: Floats, name: str) -> None:
    low, high = ends(values) if values.size else (0.0, 0.0)
    if not -LARGEST_NUMBER <= low <= high <= LARGEST_NUMBER:
        place = tuple(np.argwhere(~(np.abs(values) <= LARGEST_NUMBER))[0])
        column = f", in column {place[1] + 1}" if len(place) == 2 else ""
        raise InputError(
            f"{name} is {values[place]} at point {place[0] + 1}{column}. Remove that point, or give it a finite "
            f"number between ±{exact(LARGEST_NUMBER)}."
        )


def as_labels(y: Any, count: int, settings: Settings) -> Labels:
    if y is None:
        raise InputError(f"{SVMS[settings.svm]} needs a label for each point. For unlabelled points, use one-class.")
    given = y if isinstance(y, np.ndarray) else np.array(y, dtype=object)  # Beside text, a NaN would become "nan".
    try:
        labels = np.array(given.tolist()) if given.dtype == object else np.asarray(given)
    except ValueError:
        raise InputError("y must be a plain list, with one label for each row of X.") from None
    if given.dtype == object and (labels.dtype == object or (given != given).any()):
        raise InputError("Some labels are missing. Remove those points, or label them.")
    if labels.size != count or count not in labels.shape:
        raise InputError(f"There are {count:,} points but {labels.size:,} labels. Give one label for each row of X.")
    if labels.dtype.kind in "biuf":
        labels = labels.astype(float).ravel()
        _check_numbers(labels, "y")
        return labels
    if settings.task == "regression":
        raise InputError(f"{SVMS[settings.svm]} needs numbers as targets, and these labels are text. Use C-SVC.")
    return labels.astype(str).ravel()


def as_weights(sample_weight: Any, count: int) -> Floats:
    try:
        weights = np.array(sample_weight, float)
    except (TypeError, ValueError):
        raise InputError("sample_weight must hold only numbers.") from None
    if weights.shape not in ((), (count,)):
        raise InputError(f"sample_weight needs one number for each of the {count:,} points, not {weights.shape}.")
    _check_numbers(weights := np.full(count, weights), "sample_weight")
    if weights.min() < 0 or not weights.any():
        raise InputError("No sample weight may be negative, and they cannot all be zero.")
    return weights


def as_classes(y: Labels) -> tuple[Labels, Ints]:
    """The different labels in order, and each point's place among them."""
    classes = y.take([y.argmin(), y.argmax()])
    second = y == classes[1]
    if np.count_nonzero(second) + np.count_nonzero(y == classes[0]) == len(y):  # Two classes need no sorting.
        return classes, second.astype(np.int64)
    classes = np.unique(y)
    if len(classes) == 1:
        raise InputError(
            f"Every point is in class {label_text(classes[0])}. Add points of a second class, or use one-class."
        )
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"There are {len(classes):,} classes, and the limit is {MAX_CLASSES}. "
            "Merge some or, if the labels are measurements, use epsilon-svr."
        )
    return classes, classes.searchsorted(y)
