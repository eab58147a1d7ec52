"""From a model file to a predictor. Every fault names its line."""

from __future__ import annotations

import json
import math
from dataclasses import replace
from operator import lt
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels
from svmviz.core.data.dataset import MAX_CLASSES, MAX_FEATURES, check_size, first_index
from svmviz.core.errors import FileError, InputError
from svmviz.core.models.predictor import Predictor
from svmviz.core.notation import exact
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.own_kernels import checked_kernel
from svmviz.core.svm.settings import CLASSIFIERS, SPECS, Settings
from svmviz.core.svm.svm_types import pairs
from svmviz.core.svm.units import Units
from svmviz.io.columns.table import MAX_COLUMNS
from svmviz.io.model_file.conventions import (
    FEATURE_NAMES,
    KERNEL_KEYS,
    KERNEL_WORDS,
    SVM_WORDS,
    libsvm_order,
    probability_notes,
)
from svmviz.io.model_file.saved import SavedModel, padded
from svmviz.io.text import MAX_SAVED_BYTES, decode, read_bytes

_LIBSVM_KEYS = ("svm_type", "kernel_type", *KERNEL_KEYS, "nr_class", "total_sv", "rho", "label", "nr_sv")
_KEYS = (*_LIBSVM_KEYS, "probA", "probB", "prob_density_marks", "origin", "unit", "class_names", "formula")


def load_model(path: str | Path) -> SavedModel:
    content = read_bytes(path, MAX_SAVED_BYTES)
    try:
        return _Reader(decode(content)).model()
    except InputError as error:
        raise FileError(f"{Path(path).name}: {error}") from None


def _functions(kernel: Kernel, vectors: Floats, table: Floats, counts: Ints, offsets: Floats) -> tuple[Expansion, ...]:
    """One for each pair. The vectors stand class by class, each with a coefficient against every other class."""
    places, functions = np.repeat(np.arange(len(counts)), counts), []
    for (first, second), b in zip(pairs(len(counts)), offsets.tolist(), strict=True):
        weights = table[:, second - 1] * (places == first) + table[:, first] * (places == second)
        functions.append(Expansion(kernel, vectors[weights != 0], weights[weights != 0], b))
    return tuple(functions)


class _Reader:
    """A model file's lines. `_line_number` follows the line being read, so that a fault can name it."""

    def __init__(self, text: str) -> None:
        if not text.lstrip().startswith("svm_type"):
            raise InputError("this is not a LIBSVM model, which starts with svm_type. Choose a model file.")
        self._lines = text.rstrip().split("\n")
        self._ends_with_a_break = "\n" in text[len(text.rstrip()) :]
        self._header: dict[str, tuple[int, str]] = {}
        for number, line in enumerate(self._lines, 1):
            self._line_number = number
            key, rest = [*line.split(maxsplit=1), "", ""][:2]
            if key == "SV":
                self._header_end = number
                return
            if key and (key not in _KEYS or key in self._header):
                raise self._fault(f"“{key[:40]}” does not belong here")
            self._header[key] = number, rest.strip()
        raise self._fault("the file ends before its support vectors")

    def model(self) -> SavedModel:
        settings = Settings(self._choice("svm_type", SVM_WORDS), self._kernel_setting())
        kernel = self._kernel(settings)
        count = self._whole("nr_class", 2, MAX_CLASSES if settings.svm in CLASSIFIERS else 2)
        total = self._whole("total_sv", 0, math.inf)
        labels, counts, sigmoids = np.empty(0), np.array([total, 0]), None
        if settings.svm in CLASSIFIERS:
            labels, counts = self._labels(count), self._numbers("nr_sv", count)
            if counts.sum() != total or counts.min() < 0 or (counts % 1).any():
                raise self._fault(f"nr_sv must be counts that add up to total_sv, {total}")
        sign, classes = libsvm_order(labels)
        offsets = -sign * self._numbers("rho", math.comb(count, 2))
        if len(classes) and "probA" in self._header:
            sigmoids = np.column_stack([self._numbers(key, len(offsets)) for key in ("probA", "probB")]) * [1, sign]

        coefficients, vectors, first_feature = self._support_vectors(total, count - 1)
        names = self._feature_names(total)
        if settings.precomputed:
            first_feature, units, vectors = self._precomputed(vectors, first_feature, names)
        else:
            units, vectors = self._units(kernel, vectors)
        functions = _functions(kernel, vectors, sign * coefficients, counts.astype(np.int64), offsets)
        predictor = Predictor(settings.svm, units, classes, functions, sigmoids)
        return SavedModel(predictor, names, probability_notes(predictor), first_feature)

    def _kernel_setting(self) -> str:
        if (name := self._choice("kernel_type", KERNEL_WORDS)) != "formula":
            return name
        text = self._text("formula")
        try:
            return str(checked_kernel(text))
        except InputError as error:
            raise InputError(f"line {self._line_number}: {error}") from None

    def _precomputed(self, vectors: Floats, first: int, names: tuple[str, ...]) -> tuple[int, Units, Floats]:
        """The index of a row's first value, the units, and each support vector's column in a row to predict."""
        serials, start = vectors[:, :1], first_index(names)
        is_numbered = (serials % 1 == 0) & (serials >= 1) & (serials < (start + len(names) if names else MAX_COLUMNS))
        if len(vectors) and (first or not is_numbered.all()):
            self._line_number = self._header_end + 1 + int(is_numbered.argmin())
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
            self._line_number = len(self._lines)
            raise self._fault(f"the file ends after {len(lines):,} of its {total:,} support vectors")
        if total and len(self._lines) == self._header_end + total and not self._ends_with_a_break:
            self._line_number = len(self._lines)  # What is left of a vector looks whole, since zeros may be left out.
            raise self._fault("the last support vector has no line break after it, so the file seems cut short")
        check_size(total, 1)
        coefficients, vectors = np.empty((total, leading)), np.zeros((total, 2))
        first, end = 1, 0
        for row, line in enumerate(lines):
            self._line_number, words = self._header_end + row + 1, line.split()
            coefficients[row] = self._parsed(words[:leading], leading)
            indices, values = self._entries(words[leading:])
            if indices:
                first, end = min(first, indices[0]), max(end, indices[-1] + 1)
            if end > vectors.shape[1]:
                check_size(total, end - 1)
                vectors = padded(vectors, end)
            vectors[row].put(indices, values)
        return coefficients, vectors[:, first : max(end, first + 1)], first

    def _entries(self, words: list[str]) -> tuple[list[int], list[float]]:
        """Of each index:value."""
        entries = [word.partition(":") for word in words]
        indices = self._parsed([entry[0] for entry in entries], len(words))
        values = self._parsed([entry[2] for entry in entries], len(words))
        if (whole := list(map(int, indices))) != indices or not all(map(lt, [-1, *whole], whole)):
            raise self._fault("features must be numbered from 0 or 1, in rising order")
        return whole, values

    def _units(self, kernel: Kernel, vectors: Floats) -> tuple[Units, Floats]:
        """The units, and the vectors in them."""
        if "origin" in self._header or "unit" in self._header:
            width = min(max(len(self._text("origin").split()), vectors.shape[1]), MAX_FEATURES)
            units = Units(self._numbers("origin", width), self._numbers("unit", width))
            if units.unit.min() <= 0:
                raise self._fault("every unit must be above 0")
            return units, padded(vectors, width)
        units = Units.plain(vectors.shape[1])
        if kernel.uses_distance and len(vectors):  # Distances far from the origin would lose their digits.
            units = replace(units, origin=vectors[0])
        return units, units(vectors)

    def _feature_names(self, total: int) -> tuple[str, ...]:
        names: list[str] = []
        for number, line in enumerate(self._lines[self._header_end + total :], self._header_end + total + 1):
            self._line_number = number
            key, _, rest = line.partition(" ")
            if key != FEATURE_NAMES:
                raise self._fault(f"total_sv is {total:,}, but the file goes on")
            names = self._list(rest, str)
        return tuple(names)

    def _text(self, key: str) -> str:
        self._line_number, text = self._header.get(key, (self._header_end, None))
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
        return np.array(self._parsed(self._text(key).split(), count))

    def _whole(self, key: str, low: int, high: float) -> int:
        value = self._numbers(key, 1).item()
        if value % 1 or not low <= value <= high:
            raise self._fault(f"{key} must be a whole number from {low} to {exact(high)}, not {exact(value)}")
        return int(value)

    def _parsed(self, words: list[str], count: int) -> list[float]:
        if len(words) != count:
            raise self._fault(f"the count of numbers must be {count}, not {len(words)}")
        try:
            numbers = list(map(float, words))
        except ValueError:
            raise self._fault("a number is missing or misspelt") from None
        if not all(map(math.isfinite, numbers)):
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
        return InputError(f"line {self._line_number}: {cause}. Train and save the model again.")
