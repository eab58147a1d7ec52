"""LIBSVM's sparse text: a label, then index:value pairs.

The format has no place for the task, and LIBSVM takes no comments. Two spellings, ordinary numbers to LIBSVM, carry
it: regression targets that look like classes are written 3e0, and the stand-in for an absent label is +0.
"""

import re
from array import array
from dataclasses import replace

import numpy as np

from svmviz.core.data.dataset import Dataset, Task, first_index, label_text
from svmviz.core.errors import InputError
from svmviz.io.columns.clues import suggests_classes
from svmviz.io.columns.table import Column, Table, check_shape
from svmviz.io.formats.numerals import parse_column

_NO_LABEL = "+0"
_NO_SERIAL = "0:?"  # Under -t 4 a row starts with its number among the training points, which a test point lacks.
_ROW = re.compile(r"\s*(?:[^\s,;]+\s+)?(?:qid:\d+\s+)?\d+:[-+.\deE?]+(?:\s+\d+:|\s*$|\s+#)")


def recognises(text: str) -> bool:
    start = text[:20_000]
    if re.match(r"\s*(svm_type|solver_type) \w+", start):
        raise InputError("This is a model that LIBSVM trained, not data. Open the file that it was trained on.")
    if ":" not in start:
        return False
    # A point at the origin is a label alone, and shows nothing.
    lines = [line for line in start.split("\n") if re.match(r"\s*[^#\s]+(:|\s+\S)", line)]
    return 2 * sum(bool(_ROW.match(line)) for line in lines) > len(lines)


def parse(name: str, text: str) -> Table:
    labels: list[str] = []
    lines, counts, indices, values = array("q"), array("q"), array("I"), array("d")
    for number, line in enumerate(text.split("\n"), 1):
        words = line.partition("#")[0].split()
        if "qid:" in line:
            words = [word for word in words if not word.startswith("qid:")]
        if not words:
            continue
        labels.append("" if ":" in words[0] else words.pop(0))
        lines.append(number)
        counts.append(len(words))
        for word in words:
            index, _, value = word.partition(":")
            try:
                indices.append(int(index))
                values.append(0.0 if word == _NO_SERIAL else float(value))
            except (ValueError, OverflowError) as error:
                raise InputError(f"Line {number}: “{word[:40]}” is not index:value, as in 2:0.5. Fix it.") from error
        if len(set(indices[len(indices) - len(words) :])) < len(words):
            raise InputError(f"Line {number} gives one feature twice. Put each point on a line of its own.")

    first = min(1, min(indices, default=1))  # scikit-learn counts from 0.
    positions = np.array(indices, dtype=np.int64) - first
    width = int(positions.max(initial=0)) + 1
    check_shape(len(labels), width)
    X = np.zeros((width, len(labels)))
    X[positions, np.repeat(np.arange(len(labels)), counts)] = values
    features = tuple(map(Column, X))
    table = Table(name, features, all_features=True, sparse=True, lines=np.array(lines), first_index=first)
    if set(labels) <= {"", _NO_LABEL}:
        return replace(table, task="unlabelled")
    task: Task | None = "regression" if any(label.endswith("e0") for label in labels) else None
    return replace(table, columns=(*features, parse_column(labels, "", lines, ".")), label=width, task=task)


def write(dataset: Dataset) -> tuple[bytes, tuple[str, ...]]:
    """Zeros are written too, so that a last feature of zeros is not lost."""
    (labels, notes), first = _labels(dataset), first_index(dataset.feature_names)
    lines = (
        " ".join([label, *(f"{index}:{value!r}" for index, value in enumerate(point, first))]) + "\n"
        for label, point in zip(labels, dataset.X.tolist(), strict=True)
    )
    return "".join(lines).encode(), notes


def _labels(dataset: Dataset) -> tuple[list[str], tuple[str, ...]]:
    if dataset.y is None:
        return [_NO_LABEL] * len(dataset), (f"LIBSVM text needs a label, so every point has {_NO_LABEL}.",)
    texts = [label_text(label) for label in dataset.y.tolist()]
    column = Column(dataset.y)
    if dataset.task == "regression":
        if suggests_classes(column):
            texts = [np.format_float_positional(target, trim="-") + "e0" for target in dataset.y]
        return texts, ()
    if column.is_numeric and all(re.fullmatch(r"-?\d{1,9}", text) for text in set(texts)) and suggests_classes(column):
        return texts, ()
    classes, numbers = np.unique(dataset.y, return_inverse=True)
    key = ", ".join(f"{number} is {label_text(label)}" for number, label in enumerate(classes.tolist(), 1))
    return [str(number + 1) for number in numbers.tolist()], (f"LIBSVM text numbers the classes: {key}.",)
