"""LIBSVM's model format.

What the format cannot hold goes in header lines of our own (`origin`, `unit`, `class_names`, `formula`), which make
LIBSVM refuse the file. Feature names change no prediction, so they follow the last vector, where LIBSVM does not look.
Features keep the indices that their data file gave them, whether it counted from 1 or from 0. Under a precomputed
kernel a support vector is only its number among the training points, written as feature 0.
"""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels
from svmviz.core.data.dataset import MAX_CLASSES, MAX_FEATURES, check_size, first_index, indexed_names, label_text
from svmviz.core.errors import FileError, InputError
from svmviz.core.models.model import Model
from svmviz.core.models.predictor import Predictor
from svmviz.core.notation import exact
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.inputs import as_points
from svmviz.core.svm.kernel_types import KERNELS
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.libsvm_options import is_libsvm_label
from svmviz.core.svm.own_kernels import PRECOMPUTED, Function, Lookup, checked_kernel
from svmviz.core.svm.settings import CLASSIFIERS, SPECS, SVMS, Settings
from svmviz.core.svm.svm_types import pairs
from svmviz.core.svm.units import Units
from svmviz.io.atomic import write_atomically
from svmviz.io.columns.table import MAX_COLUMNS, Table
from svmviz.io.text import decode, read_bytes

_SVM_WORDS = {svm: svm.replace("-", "_") for svm in SVMS}
_KERNEL_WORDS = {name: each.libsvm.word if each.libsvm else name for name, each in KERNELS.items()}
_KERNEL_WORDS |= {name: name for name in (PRECOMPUTED.name, "formula")}
_KERNEL_KEYS = ("degree", "gamma", "coef0")
_LIBSVM_KEYS = ("svm_type", "kernel_type", *_KERNEL_KEYS, "nr_class", "total_sv", "rho", "label", "nr_sv")
_KEYS = (*_LIBSVM_KEYS, "probA", "probB", "prob_density_marks", "origin", "unit", "class_names", "formula")
_FEATURE_NAMES = "feature_names"


@dataclass(frozen=True, eq=False)
class SavedModel:
    predictor: Predictor
    feature_names: tuple[str, ...] = ()
    """Empty if the file does not say."""
    notes: tuple[str, ...] = ()
    first_index: int = 1
    """The index of the vectors' first feature."""

    def matched_to(self, table: Table) -> SavedModel:
        """With a name for each feature. Without names of its own, it meets a sparse table index by index."""
        if self.feature_names:
            return self
        first, count = self.first_index, len(self.predictor.units.unit)
        if not table.sparse:
            return replace(self, feature_names=indexed_names(1, count))
        start = min(first, table.first_index)
        end = max(first + count, table.first_index + len(table.columns) - (table.label is not None))
        wide = _widened(self.predictor, first - start, end - first - count)
        return replace(self, predictor=wide, feature_names=indexed_names(start, end - start), first_index=start)

    def values(self, X: Any) -> Floats:
        """`Predictor.values`, where a feature that the points or the support vectors lack is 0, as in LIBSVM."""
        points = as_points(X)
        extra = points.shape[1] - len(self.predictor.units.unit)
        if extra < 0 and not _is_precomputed(self.predictor):
            points = _padded(points, len(self.predictor.units.unit))
        return _widened(self.predictor, 0, max(extra, 0)).checked_values(points)

    def predict(self, X: Any) -> Labels:
        return self.predictor.outcome(self.values(X))


def save_model(model: Model, path: str | Path, feature_names: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Returns notes for the user."""
    if model.status == "not separable":
        raise InputError(f"There is no model to save. {model.advice}")
    kernel, units, vectors, offsets = _folded(model)
    if isinstance(own := kernel.type.own, Function):
        raise InputError("A model file cannot hold a Python function. Write the kernel as a formula, or precompute it.")
    rows, coefficients, counts = _support_table(model)
    sign, labels = _turned(model.classes)
    header: dict[str, Any] = {
        "svm_type": _SVM_WORDS[model.svm],
        "kernel_type": _KERNEL_WORDS[kernel.type.name],
        **({"formula": model.settings.kernel} if kernel.type.typed else {}),
        **{name: [getattr(kernel, name)] for name in _KERNEL_KEYS if model.settings.uses(name)},
        "nr_class": [max(len(labels), 2)],
        "total_sv": [len(rows)],
        "rho": -sign * offsets,
    }
    if len(labels):
        header |= {"label": labels, "nr_sv": counts}
    if model.sigmoids is not None:
        header |= {"probA": model.sigmoids[:, 0], "probB": sign * model.sigmoids[:, 1]}
    beyond = [] if kernel.type.libsvm else [f"the {kernel.type.title.lower()} kernel"]
    if units is not None:
        header |= {"origin": units.origin, "unit": units.unit}
        beyond.append("standardising")
    if not all(map(is_libsvm_label, labels)):
        header |= {"label": range(1, len(labels) + 1), "class_names": json.dumps(labels.tolist())}
        beyond.append("labels other than whole numbers")

    lines = [f"{key} {value if isinstance(value, str) else _words(value)}" for key, value in header.items()] + ["SV"]
    first = first_index(feature_names)
    if isinstance(own, Lookup):
        if own.columns is not None:  # The names say that a row to predict starts with a number too.
            feature_names = indexed_names(0, vectors.shape[1])
        serials = np.arange(1, len(vectors) + 1) if own.columns is None else own.columns
        first, vectors = 0, serials[:, None].astype(float)
    for weights, vector in zip((sign * coefficients).tolist(), vectors[rows].tolist(), strict=True):
        lines.append(
            " ".join([_words(weights), *(f"{k}:{label_text(value)}" for k, value in enumerate(vector, first))])
        )
    if feature_names:
        lines.append(f"{_FEATURE_NAMES} {json.dumps(list(feature_names))}")
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())
    refusal = f"LIBSVM's format cannot hold {' or '.join(beyond)}, so LIBSVM will refuse this file. svmviz reads it."
    return (refusal,) * bool(beyond) + _probability_notes(model)


def load_model(path: str | Path) -> SavedModel:
    content = read_bytes(path)
    try:
        return _Reader(decode(content)).model()
    except InputError as error:
        raise FileError(f"{Path(path).name}: {error}") from None


def _turned(classes: Labels) -> tuple[int, Labels]:
    """The sign that turns our f into LIBSVM's, and the order of its labels. The same call turns them back.

    LIBSVM's f is positive for a pair's first class. With these orders, even f = 0 and tied votes end alike.
    """
    return (-1, classes) if len(classes) > 2 else (1, classes[::-1])


def _folded(model: Model) -> tuple[Kernel, Units | None, Floats, Floats]:
    """The kernel, the units that could not be folded into the rest, every point's vector, and each function's b."""
    X, units, kernel = model.training.X, model.units, model.functions[0].kernel
    offsets = np.array([function.b for function in model.functions])
    if kernel.type.linear:
        # The vectors stay centred, since products of two far-away points would lose their digits.
        normals = np.array([function.weights @ function.centres for function in model.functions]) / units.unit
        return kernel, None, units(X) / units.unit, offsets - normals @ units.origin
    if not model.settings.scale:
        return kernel, None, X, offsets
    if kernel.type.gaussian and not np.ptp(units.unit):
        return Kernel.of(replace(model.settings, gamma=kernel.gamma / float(units.unit[0]) ** 2)), None, X, offsets
    return kernel, units, units(X), offsets


def _support_table(model: Model) -> tuple[Ints, Floats, Ints]:
    """The support vectors class by class, each one's coefficient against every other class, and each class's count."""
    training, count = model.training, max(len(model.classes), 2)
    places = np.zeros(len(training.X), np.int64)
    for place, label in enumerate(_turned(model.classes)[1]):
        places[training.y == label] = place
    table = np.zeros((len(training.X), count - 1))
    for (first, second), solution, function in zip(pairs(count), model.solutions, model.functions, strict=True):
        rows = solution.dual.rows[solution.beta != 0]
        np.add.at(table, (rows, np.where(places[rows] == first, second - 1, first)), function.weights)
    rows = np.flatnonzero(table.any(axis=1))
    rows = rows[np.argsort(places[rows], kind="stable")]
    return rows, table[rows], np.bincount(places[rows], minlength=count)


def _probability_notes(predictor: Predictor) -> tuple[str, ...]:
    if predictor.sigmoids is None or (len(predictor.classes) == 2 and not predictor.sigmoids[0, 1]):
        return ()
    return (
        "svmviz predicts the likeliest class, as svm-predict -b 1 does. Without -b 1, LIBSVM goes by the sign of f.",
    )


def _words(numbers: Any) -> str:
    return " ".join(map(label_text, numbers))


def _widened(predictor: Predictor, before: int, after: int) -> Predictor:
    """With more features at either end, in which every support vector is 0."""
    ends, units = (before, after), predictor.units

    def moved(centres: Floats) -> Floats:
        return centres + before if _is_precomputed(predictor) else np.pad(centres, ((0, 0), ends))

    return replace(
        predictor,
        units=Units(np.pad(units.origin, ends), np.pad(units.unit, ends, constant_values=1)),
        functions=tuple(replace(each, centres=moved(each.centres)) for each in predictor.functions),
    )


def _is_precomputed(predictor: Predictor) -> bool:
    return isinstance(predictor.functions[0].kernel.type.own, Lookup)


def _padded(vectors: Floats, width: int) -> Floats:
    return np.pad(vectors, ((0, 0), (0, width - vectors.shape[1])))


class _Reader:
    """A model file's lines. `_number` follows the line being read, so that a fault can name it."""

    def __init__(self, text: str) -> None:
        if not text.lstrip().startswith("svm_type"):
            raise InputError("this is not a LIBSVM model, which starts with svm_type. Choose a model file.")
        self._lines = text.rstrip().split("\n")
        self._ends_with_a_break = "\n" in text[len(text.rstrip()) :]
        self._header: dict[str, tuple[int, str]] = {}
        for number, line in enumerate(self._lines, 1):
            self._number = number
            key, rest = [*line.split(maxsplit=1), "", ""][:2]
            if key == "SV":
                self._header_end = self._number
                return
            if key and (key not in _KEYS or key in self._header):
                raise self._fault(f"“{key[:40]}” does not belong here")
            self._header[key] = self._number, rest.strip()
        raise self._fault("the file ends before its support vectors")

    def model(self) -> SavedModel:
        settings = Settings(self._choice("svm_type", _SVM_WORDS), self._kernel_setting())
        kernel = self._kernel(settings)
        count = self._whole("nr_class", 2, MAX_CLASSES if settings.svm in CLASSIFIERS else 2)
        total = self._whole("total_sv", 0, math.inf)
        labels, counts, sigmoids = np.empty(0), np.array([total, 0]), None
        if settings.svm in CLASSIFIERS:
            labels, counts = self._labels(count), self._numbers("nr_sv", count)
            if counts.sum() != total or counts.min() < 0 or (counts % 1).any():
                raise self._fault(f"nr_sv must be counts that add up to total_sv, {total}")
        sign, classes = _turned(labels)
        offsets = -sign * self._numbers("rho", math.comb(count, 2))
        if len(classes) and "probA" in self._header:
            sigmoids = np.column_stack([self._numbers(key, len(offsets)) for key in ("probA", "probB")]) * [1, sign]

        coefficients, vectors, first_feature = self._support_vectors(total, count - 1)
        names = self._feature_names(total)
        if settings.precomputed:
            first_feature, units, vectors = self._columns(vectors, first_feature, names)
        else:
            units, vectors = self._units(kernel, vectors)
        places, functions = np.repeat(np.arange(count), counts.astype(np.int64)), []
        for (first, second), b in zip(pairs(count), offsets.tolist(), strict=True):
            weights = coefficients[:, second - 1] * (places == first) + coefficients[:, first] * (places == second)
            functions.append(Expansion(kernel, vectors[weights != 0], sign * weights[weights != 0], b))
        predictor = Predictor(settings.svm, units, classes, tuple(functions), sigmoids)
        return SavedModel(predictor, names, _probability_notes(predictor), first_feature)

    def _kernel_setting(self) -> str:
        if (name := self._choice("kernel_type", _KERNEL_WORDS)) != "formula":
            return name
        text = self._text("formula")
        try:
            return str(checked_kernel(text))
        except InputError as error:
            raise InputError(f"line {self._number}: {error}") from None

    def _columns(self, vectors: Floats, first: int, names: tuple[str, ...]) -> tuple[int, Units, Floats]:
        """The index of a row's first value, the units, and each support vector's column in a row to predict."""
        serials, start = vectors[:, :1], first_index(names)
        is_numbered = (serials % 1 == 0) & (serials >= 1) & (serials < (start + len(names) if names else MAX_COLUMNS))
        if len(vectors) and (first or not is_numbered.all()):
            self._number = self._header_end + 1 + int(is_numbered.argmin())
            raise self._fault("under a precomputed kernel, a support vector is 0: and its point's number from 1")
        return start, Units.plain(len(names) or int(serials.max(initial=1))), serials - start

    def _kernel(self, settings: Settings) -> Kernel:
        degree = self._whole("degree", 0, SPECS["degree"].high) if settings.uses("degree") else 1
        coef0, gamma = (self._numbers(key, 1).item() if settings.uses(key) else 0.0 for key in ("coef0", "gamma"))
        if gamma < 0:
            raise self._fault("gamma cannot be negative")
        return Kernel.of(replace(settings, gamma=gamma, degree=degree, coef0=coef0))

    def _labels(self, count: int) -> Labels:
        labels = self._numbers("label", count)
        if "class_names" in self._header:
            labels = np.array(self._list(self._text("class_names"), str, float))
        if not len(labels) == len(set(labels.tolist())) == count:
            raise self._fault(f"there must be {count} different labels")
        return labels

    def _support_vectors(self, total: int, leading: int) -> tuple[Floats, Floats, int]:
        """The coefficients, the vectors, and the index of their first feature."""
        lines = self._lines[self._header_end : self._header_end + total]
        if len(lines) < total:
            self._number = len(self._lines)
            raise self._fault(f"the file ends after {len(lines):,} of its {total:,} support vectors")
        if total and len(self._lines) == self._header_end + total and not self._ends_with_a_break:
            self._number = len(self._lines)  # What is left of a vector looks whole, since zeros may be left out.
            raise self._fault("the last support vector has no line break after it, so the file seems cut short")
        check_size(total, 1)
        coefficients, vectors = np.empty((total, leading)), np.zeros((total, 2))
        first, end = 1, 0
        for row, line in enumerate(lines):
            self._number, words = self._header_end + row + 1, line.split()
            coefficients[row] = self._parsed(words[:leading], leading)
            entries = [word.partition(":") for word in words[leading:]]
            indices, values = (self._parsed([entry[part] for entry in entries], len(entries)) for part in (0, 2))
            if (np.diff(indices, prepend=-1) <= 0).any() or (indices % 1).any():
                raise self._fault("features must be numbered from 0 or 1, in rising order")
            first, last = int(indices.min(initial=first)), int(indices.max(initial=0))
            if last >= vectors.shape[1]:
                check_size(total, last)
                vectors = _padded(vectors, last + 1)
            vectors[row, indices.astype(np.int64)] = values
            end = max(end, last + 1)
        return coefficients, vectors[:, first : max(end, first + 1)], first

    def _units(self, kernel: Kernel, vectors: Floats) -> tuple[Units, Floats]:
        """The units, and the vectors in them."""
        if "origin" in self._header or "unit" in self._header:
            width = min(max(len(self._text("origin").split()), vectors.shape[1]), MAX_FEATURES)
            units = Units(self._numbers("origin", width), self._numbers("unit", width))
            if units.unit.min() <= 0:
                raise self._fault("every unit must be above 0")
            return units, _padded(vectors, width)
        units = Units.plain(vectors.shape[1])
        if kernel.uses_distance and len(vectors):  # Distances far from the origin would lose their digits.
            units = replace(units, origin=vectors[0])
        return units, units(vectors)

    def _feature_names(self, total: int) -> tuple[str, ...]:
        names: list[str] = []
        for number, line in enumerate(self._lines[self._header_end + total :], self._header_end + total + 1):
            self._number = number
            key, _, rest = line.partition(" ")
            if key != _FEATURE_NAMES:
                raise self._fault(f"total_sv is {total:,}, but the file goes on")
            names = self._list(rest, str)
        return tuple(names)

    def _text(self, key: str) -> str:
        self._number, text = self._header.get(key, (self._header_end, None))
        if text is None:
            raise self._fault(f"the header ends without {key}")
        return text

    def _choice(self, key: str, words: dict[str, str]) -> str:
        text = self._text(key)
        for choice, word in words.items():
            if word == text:
                return choice
        raise self._fault(f"{key} must be one of {', '.join(words.values())}, not “{text[:40]}”")

    def _numbers(self, key: str, count: int) -> Floats:
        return self._parsed(self._text(key).split(), count)

    def _whole(self, key: str, low: int, high: float) -> int:
        value = self._numbers(key, 1).item()
        if value % 1 or not low <= value <= high:
            raise self._fault(f"{key} must be a whole number from {low} to {exact(high)}, not {exact(value)}")
        return int(value)

    def _parsed(self, words: list[str], count: int) -> Floats:
        if len(words) != count:
            raise self._fault(f"the count of numbers must be {count}, not {len(words)}")
        try:
            numbers = np.array(words, dtype=float)
        except ValueError:
            raise self._fault("a number is missing or misspelt") from None
        if not np.isfinite(numbers).all():
            raise self._fault("a number is not finite")
        return numbers

    def _list(self, text: str, *kinds: type) -> list[Any]:
        try:
            items = json.loads(text)
        except (ValueError, RecursionError):
            items = None
        if not isinstance(items, list) or not any(all(isinstance(item, kind) for item in items) for kind in kinds):
            raise self._fault('the names must be a list such as ["a", "b"]')
        return items

    def _fault(self, cause: str) -> InputError:
        return InputError(f"line {self._number}: {cause}. Train and save the model again.")
