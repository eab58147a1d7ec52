"""The user's line and the pinned boundaries, as a saved experiment holds them."""

import math
from typing import Any

import numpy as np

from svmviz.core.data.dataset import MAX_CLASSES
from svmviz.core.models.predictor import Predictor
from svmviz.core.study.own_line import Line
from svmviz.core.study.pins import Pin
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.own_kernels import Lookup
from svmviz.core.svm.units import Units
from svmviz.io.experiment.fields import numbers, require, settings_fields, settings_from, table_field, table_from


def line_fields(line: Line) -> dict[str, Any]:
    return vars(line) | {"handles": line.handles.tolist()}


def line_from(fields: Any) -> Line:
    handles, width = numbers(fields["handles"], (2, 2), "handles"), float(numbers(fields["width"], (), "width"))
    require(bool(np.hypot(*(handles[1] - handles[0])) > 1e-12 * np.abs(handles).max() + 1e-100), "handles")
    require(width > 1e-100, "width")
    return Line(handles, width, bool(fields.get("revealed")))


def pin_fields(pin: Pin) -> dict[str, Any]:
    model = pin.predictor
    return {
        "name": pin.name,
        "settings": settings_fields(pin.settings),
        "origin": model.units.origin.tolist(),
        "unit": model.units.unit.tolist(),
        "classes": model.classes.tolist(),
        "sigmoids": None if model.sigmoids is None else model.sigmoids.tolist(),
        "functions": [
            {"b": float(each.b), "weights": each.weights.tolist(), "centres": table_field(_centres(each))}
            for each in model.functions
        ],
    }


def _centres(function: Expansion) -> Any:
    """A precomputed kernel's are the columns that it reads."""
    own = function.kernel.type.own
    return own.columns_of(function.centres)[:, None] if isinstance(own, Lookup) else function.centres


def pin_from(fields: Any, coordinates: int) -> Pin:
    settings = settings_from(fields["settings"])
    width = coordinates - (settings.task == "regression")
    require(settings.gamma is not None and width > 0, "a pin's settings")
    units = Units(*(numbers(fields[name], (width,), f"a pin's {name}") for name in ("origin", "unit")))
    require(bool((units.unit > 1e-100).all()), "a pin's unit")

    labels, classifies = fields["classes"], settings.task == "classification"
    named = bool(labels) and all(isinstance(label, str) for label in labels)
    classes = np.array(labels) if named else numbers(labels, (len(labels),), "a pin's classes")
    require(classes.ndim == 1 and (2 <= len(classes) <= MAX_CLASSES if classifies else not labels), "a pin's classes")
    count, kernel = max(math.comb(len(classes), 2), 1), Kernel.of(settings)
    require(len(fields["functions"]) == count, "a pin's functions")
    functions = tuple(_function(each, kernel, width) for each in fields["functions"])
    sigmoids = None if fields["sigmoids"] is None else numbers(fields["sigmoids"], (count, 2), "a pin's sigmoids")
    require(sigmoids is None or classifies, "a pin's sigmoids")
    return Pin(str(fields["name"]), settings, Predictor(settings.svm, units, classes, functions, sigmoids))


def _function(fields: Any, kernel: Kernel, width: int) -> Expansion:
    is_precomputed = isinstance(kernel.type.own, Lookup)
    centres = table_from(fields["centres"], 1 if is_precomputed else width, "a pin's centres")
    weights, b = numbers(fields["weights"], (len(centres),), "a pin's weights"), numbers(fields["b"], (), "a pin's b")
    require(not is_precomputed or bool(np.isin(centres, np.arange(width)).all()), "a pin's centres")
    return Expansion(kernel, centres, weights, float(b))
