"""From a trained model to its file."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.data.dataset import first_index, indexed_names, label_text
from svmviz.core.errors import InputError
from svmviz.core.models.model import Model
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.libsvm_options import is_libsvm_label
from svmviz.core.svm.own_kernels import Function, Lookup
from svmviz.core.svm.svm_types import pairs
from svmviz.core.svm.units import Units
from svmviz.io.atomic import write_atomically
from svmviz.io.model_file.conventions import (
    FEATURE_NAMES,
    KERNEL_KEYS,
    KERNEL_WORDS,
    SVM_WORDS,
    libsvm_order,
    probability_notes,
)
from svmviz.io.text import MAX_SAVED_BYTES, check_bytes


def save_model(model: Model, path: str | Path, feature_names: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Returns notes for the user."""
    if model.status == "not separable":
        raise InputError(f"There is no model to save. {model.advice}")
    kernel, units, vectors, offsets = _folded(model)
    if isinstance(own := kernel.type.own, Function):
        raise InputError("A model file cannot hold a Python function. Write the kernel as a formula, or precompute it.")
    rows, coefficients, counts = _support_table(model)
    sign, labels = libsvm_order(model.classes)
    header: dict[str, Any] = {
        "svm_type": SVM_WORDS[model.svm],
        "kernel_type": KERNEL_WORDS[kernel.type.name],
        **({"formula": model.settings.kernel} if kernel.type.typed else {}),
        **{name: [getattr(kernel, name)] for name in KERNEL_KEYS if model.settings.uses(name)},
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
    lines += _vector_lines(sign * coefficients, vectors[rows], first)
    if feature_names:
        lines.append(f"{FEATURE_NAMES} {json.dumps(list(feature_names))}")
    content = "".join(f"{line}\n" for line in lines).encode()
    check_bytes(len(content), "The model", MAX_SAVED_BYTES)
    write_atomically(path, content)
    refusal = f"LIBSVM's format cannot hold {' or '.join(beyond)}, so LIBSVM will refuse this file. svmviz reads it."
    return (refusal, *probability_notes(model)) if beyond else probability_notes(model)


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
    for place, label in enumerate(libsvm_order(model.classes)[1]):
        places[training.y == label] = place
    table = np.zeros((len(training.X), count - 1))
    for (first, second), solution, function in zip(pairs(count), model.solutions, model.functions, strict=True):
        rows = solution.dual.rows[solution.beta != 0]
        np.add.at(table, (rows, np.where(places[rows] == first, second - 1, first)), function.weights)
    rows = np.flatnonzero(table.any(axis=1))
    rows = rows[np.argsort(places[rows], kind="stable")]
    return rows, table[rows], np.bincount(places[rows], minlength=count)


def _vector_lines(coefficients: Floats, vectors: Floats, first: int) -> list[str]:
    line = "%r " * coefficients.shape[1] + "".join(f"{first + k}:%r " for k in range(vectors.shape[1]))
    rows = (np.hstack([coefficients, vectors]) + 0.0).tolist()  # Adding 0 turns −0 into 0.
    return [(line % tuple(row)).replace(".0 ", " ").rstrip() for row in rows]


def _words(numbers: Any) -> str:
    return " ".join(map(label_text, numbers))
