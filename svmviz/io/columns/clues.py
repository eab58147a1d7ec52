"""What the name or the values of one column say about its part."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np

from svmviz.core.data.dataset import MAX_CLASSES
from svmviz.io.columns.table import Column, plain

FEW_ROWS = 10
"""With fewer rows than this, as in a textbook exercise, coordinates count up and repeat by chance."""

Split = Literal["train", "test", "validation"]
SPLITS: tuple[Split, ...] = get_args(Split)

_CLASS_NAME = re.compile(
    r"(.*[\W_])?(class(es)?|labels?)([\W_]?(id|name|no))?|species|category|variety|diagnosis|类别|标签|分类|类"
)
_TARGET_NAME = re.compile(r"targets?|outcome|response|output|目标值?")
_ID_NAME = re.compile(
    r"(.*[\W_])?id|id[\W_].*|index|idx|row[\W_]?(names?|number|no)?|no\.?|nr\.?|#|unnamed: ?\d+|编号|序号|学号"
)
_COORDINATE = re.compile(r"([xyz]|(x|v|f|pc|dim|feature|col|column)[ _.]?\d+|lat|lon|lng|latitude|longitude)( ?\(.*)?")
_ABBREVIATED = r"(?:^|[\W_])[xy]?(?:{})[xy]?(?:$|[\W_\d])"
_SPLIT_NAMES: dict[Split, str] = {
    "train": "train|训练|" + _ABBREVIATED.format("tr|trn"),
    "test": r"(?<!la)test|测试|^[xy]t\b|" + _ABBREVIATED.format("te|ts|tst"),
    "validation": "valid|验证|" + _ABBREVIATED.format("val|cv"),
}


def names_classes(name: str) -> bool:
    return _CLASS_NAME.fullmatch(plain(name)) is not None


def names_label(name: str) -> bool:
    return names_classes(name) or _TARGET_NAME.fullmatch(plain(name)) is not None


def names_id(name: str) -> bool:
    return not names_classes(name) and bool(_ID_NAME.fullmatch(plain(name)) or re.search(r"[a-z]I[dD]$", name))


def names_coordinate(name: str) -> bool:
    return _COORDINATE.fullmatch(plain(name)) is not None


def split_of(name: str) -> Split:
    """The set that a variable or a sheet belongs to, as in Xval, data_te or testLabels."""
    words = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name))
    return next((split for split, pattern in _SPLIT_NAMES.items() if re.search(pattern, words)), "train")


def counts_rows(column: Column) -> bool:
    """Whether the values are 0, 1, 2, … or 1, 2, 3, …, each once."""
    return len(column.distinct) == len(column.values) and _is_numbering(column)


def counts_most_rows(column: Column) -> bool:
    """Whether the values count up from near 0, as row numbers do after some rows were deleted."""
    values = column.values
    if not column.is_numeric or not column.present.all() or not np.all(values % 1 == 0):
        return False
    return bool(values[0] >= 0 and values[-1] <= 1.25 * len(values) and np.all(np.diff(values) > 0))


def has_serial_numbers(columns: Sequence[Column]) -> bool:
    """Whether the first column has long whole numbers that hardly repeat, and the others make them look like ids.

    They do if the labels come next and not last, or if there are several, all far smaller.
    """
    column, *others = columns
    if len(others) < 2 or not column.is_numeric or 2 * len(column.distinct) <= len(column.values):
        return False
    if not np.all(column.distinct % 1 == 0):
        return False
    sizes = [np.abs(other.distinct).max(initial=1) for other in others if other.is_numeric]
    size = np.median(column.distinct)
    if has_usual_labels(others[0]) and not has_usual_labels(others[-1]):
        return bool(size > (1e5 if column.header else 1e3) and size > 10 * max(sizes, default=1))
    is_long = len(column.distinct) >= 0.9 * len(column.values) and size > max(1e5, 100 * max(sizes, default=1))
    return not column.header and len(sizes) >= 3 and bool(is_long)


def is_remark(column: Column) -> bool:
    """Whether the column is mostly empty or says one thing throughout, and so tells no classes apart."""
    return bool(2 * column.present.sum() < len(column.values) or (len(column.distinct) == 1 and not column.is_numeric))


def labels_the_rows(first: Column, last: Column) -> bool:
    """Whether a table with these outer columns has a label in each row. A first column may name the rows instead."""
    is_telling = len(first.distinct) < len(first.values) or first.distinct.tolist() == [-1, 1]
    return has_usual_labels(last) or (is_telling and has_usual_labels(first))


def is_curve(x: Column, y: Column) -> bool:
    """Whether x increases, or neighbours in x have values of y that are half as far apart, in square, as any two."""
    if not (x.is_numeric and y.is_numeric and (both := x.present & y.present).any()):
        return False
    ordered = y.values[both][np.argsort(x.values[both])]
    return bool(np.all(np.diff(x.values[both]) > 0) or np.sum(np.diff(ordered) ** 2) < len(ordered) * ordered.var())


def has_usual_labels(column: Column) -> bool:
    """Whether the values are what people write for classes: a few words, ±1, or 0 or 1 and up."""
    classes, rows = len(column.distinct), int(column.present.sum())
    if not column.is_numeric:
        return 2 <= classes <= min(max(2, rows / 2), 5 * MAX_CLASSES)
    if column.distinct.tolist() in ([-1, 1], [-1, 0, 1]):
        return True
    return 2 <= classes <= min(max(2, rows / 2), MAX_CLASSES) and _is_numbering(column)


def suggests_classes(column: Column) -> bool:
    """Whether a column that holds labels holds classes, and not a quantity to regress on."""
    classes, rows = len(column.distinct), int(column.present.sum())
    if not column.is_numeric or has_usual_labels(column):
        return True
    if classes > MAX_CLASSES:
        return False
    if np.all(column.distinct % 1 == 0):
        return classes <= max(2, rows / 3) or _is_numbering(column)
    return classes <= rows / 5


def _is_numbering(column: Column) -> bool:
    values = column.distinct
    return column.is_numeric and any(np.array_equal(values, np.arange(len(values)) + first) for first in (0, 1))
