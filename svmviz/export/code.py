"""A model as code that trains it again in scikit-learn, LIBSVM or MATLAB."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.data.dataset import Label, label_text
from svmviz.core.errors import InputError
from svmviz.core.models.model import Model
from svmviz.core.notation import significant
from svmviz.core.svm.kernel_types import PARAMETERS
from svmviz.core.svm.libsvm_options import is_libsvm_label, option_line
from svmviz.core.svm.settings import SVMS, Settings
from svmviz.core.svm.svm_types import pairs
from svmviz.core.svm.units import Units

LANGUAGES = {"sklearn": "scikit-learn script", "libsvm": "svm-train line", "matlab": "MATLAB call"}

_ESTIMATORS = {"c-svc": "SVC", "nu-svc": "NuSVC", "one-class": "OneClassSVM", "epsilon-svr": "SVR", "nu-svr": "NuSVR"}


def as_code(language: str, model: Model) -> str:
    if language not in LANGUAGES:
        raise InputError(f"There is no language called {language!r}. Choose from {', '.join(LANGUAGES)}.")
    if model.status == "not separable":
        raise InputError(f"There is no model to copy. {model.advice}")
    if language == "libsvm":
        settings = replace(model.settings, class_weight=tuple(_weights(model).items()) or None)
        return f"svm-train {option_line(settings)} training.libsvm"
    return "\n".join(_sklearn(model) if language == "sklearn" else _matlab(model)) + "\n"


def _sklearn(model: Model) -> list[str]:
    settings, training, estimator = model.settings, model.training, _ESTIMATORS[model.svm]
    if model.sigmoids is not None and len(model.classes) > 2:
        raise InputError("This model predicts by probabilities that scikit-learn fits otherwise. Switch them off.")
    lines = [*(f"# {remark}" for remark in _remarks(model)), "import numpy as np"]
    kernel = settings.kernel_type
    arguments = {"kernel": repr(kernel.sklearn)}
    for name in (*PARAMETERS, "C", "nu", "epsilon", "tol"):
        if settings.uses(name):
            arguments[name] = label_text(getattr(settings, name)).replace("inf", "np.inf")
    if kernel.sklearn is None:
        if kernel.numpy is None:
            raise InputError(f"A script cannot hold a {kernel.title.lower()} kernel. Write it as a formula.")
        lines.append("from scipy.spatial.distance import cdist")
        values = {name: arguments.pop(name) for name in PARAMETERS if kernel.has(name)}
        arguments["kernel"] = f"lambda A, B: {kernel.numpy.format(**values)}"
    lines += [f"from sklearn.svm import {estimator}", "", "X = np.array(["]
    lines += [*(f"    {_row(point)}," for point in training.X[model.trained]), "])"]

    inputs, targets, prediction = "{}", "", "{}"
    if training.y is not None:
        lines += ["y = np.array([", _wrapped(training.y[model.trained].tolist(), ",\n"), "])"]
        targets = ", y"
    if _changes(model.units):
        lines.append(f"origin, unit = np.array({_row(model.units.origin)}), np.array({_row(model.units.unit)})")
        inputs = "({} - origin) / unit"
    if _changes(target := training.target_units):
        lines.append(f"y_origin, y_unit = {label_text(target.origin[0])}, {label_text(target.unit[0])}")
        targets, prediction = ", (y - y_origin) / y_unit", "y_origin + y_unit * {}"
    keys = model.classes.tolist()
    if not all(map(is_libsvm_label, keys)):
        lines.append("classes, codes = np.unique(y, return_inverse=True)")
        targets, prediction, keys = ", codes", "classes[{}]", list(range(len(keys)))
    if weights := _weights(model):
        entries = (f"{_python(key)}: {_python(weight)}" for key, weight in zip(keys, weights.values(), strict=True))
        arguments["class_weight"] = f"{{{', '.join(entries)}}}"
    outcome = f"model.predict({inputs.format('points')})"
    if model.sigmoids is not None:
        f = f"model.decision_function({inputs.format('points')})"
        outcome = f"model.classes_[({f} > {label_text(model.threshold)}).astype(int)]"
    return [
        *lines,
        "",
        f"model = {estimator}({', '.join(f'{name}={value}' for name, value in arguments.items())})",
        f"model.fit({inputs.format('X')}{targets})",
        "\n\ndef predict(points):",
        "    return " + prediction.format(outcome),
        "\n\nprint(predict(X))",
    ]


def _matlab(model: Model) -> list[str]:
    settings, training, many = model.settings, model.training, len(model.classes) > 2
    instead = "Use C-SVC or ε-SVR, or copy the scikit-learn script."
    if model.svm == "one-class":
        raise InputError(f"MATLAB places a one-class outline by its own rule. {instead}")
    if model.svm not in ("c-svc", "epsilon-svr"):
        raise InputError(f"MATLAB has no {SVMS[model.svm]}. {instead}")
    if model.sigmoids is not None:
        raise InputError("This model predicts by probabilities that MATLAB fits otherwise. Switch them off.")
    assert training.y is not None
    y, weights = training.y[model.trained], _weights(model)
    if weights and many:
        raise InputError(
            "fitcecoc rescales class weights within each pair. Drop them, or copy the scikit-learn script."
        )
    options, box = _matlab_kernel(settings)
    lines = [*(f"% {remark}" for remark in _remarks(model)), "X = ["]
    lines += [*(f"    {_row(point)[1:-1]}" for point in training.X[model.trained]), "];"]

    inputs, targets, prediction = "{}", "y", "{}"
    if y.dtype.kind != "f":
        lines.append(f"classes = {{{'; '.join(map(_matlab_text, model.classes.tolist()))}}};")
        y, prediction = np.searchsorted(model.classes, y) + 1, "classes({})"
    lines += ["y = [ ...", _wrapped(y.tolist(), ", ...\n") + " ...", "]';"]
    if _changes(model.units):  # MATLAB's own standardising divides by n − 1, and follows the weights.
        lines += [f"origin = {_row(model.units.origin)};", f"unit = {_row(model.units.unit)};"]
        inputs = "({} - origin) ./ unit"
    if _changes(target := training.target_units):
        lines += [f"yOrigin = {label_text(target.origin[0])};", f"yUnit = {label_text(target.unit[0])};"]
        targets, prediction = "(y - yOrigin) / yUnit", "yOrigin + yUnit * {}"
    options["BoxConstraint"] = label_text(box).replace("inf", "Inf")
    if weights:
        first, second = map(label_text, weights.values())
        lines.append(f"w = {first} * (y == min(y)) + {second} * (y == max(y));")
        options["BoxConstraint"] += " * mean(w)"  # MATLAB scales the weights to a mean of 1.
        options["Weights"] = "w"
    if settings.uses("epsilon"):
        options["Epsilon"] = label_text(settings.epsilon)
    options |= {"Standardize": "false", "GapTolerance": "0", "DeltaGradientTolerance": label_text(settings.tol)}

    named = ", ...\n".join(f"    '{name}', {value}" for name, value in options.items())
    data, points = f"{inputs.format('X')}, {targets}", inputs.format("points")
    if many:
        lines.append(f"learner = templateSVM( ...\n{named});")
        lines.append(f"model = fitcecoc({data}, 'Learners', learner, 'Coding', 'onevsone');")
        points += ", 'BinaryLoss', 'hamming'"  # One vote for each pair.
    else:
        lines.append(f"model = {'fitcsvm' if model.svm == 'c-svc' else 'fitrsvm'}({data}, ...\n{named});")
    return [*lines, f"predictAt = @(points) {prediction.format(f'predict(model, {points})')};", "disp(predictAt(X))"]


def _matlab_kernel(settings: Settings) -> tuple[dict[str, str], float]:
    """The kernel's options and the box constraint."""
    kernel = settings.kernel_type
    if kernel.matlab is None:
        raise InputError(
            f"MATLAB has no {kernel.title.lower()} kernel built in. Choose another, or copy the scikit-learn script."
        )
    options, box_factor = kernel.matlab(settings.gamma or 1.0, settings.degree, settings.coef0 or 0.0)
    return {name: _python(value) for name, value in options.items()}, settings.C * box_factor


def _remarks(model: Model) -> list[str]:
    remarks = [model.settings.caption()]
    if model.sigmoids is not None:
        remarks.append("Probabilities are left out, but predict changes class where they do.")
    if not model.convex:
        remarks.append("This kernel may have local optima, and another solver may end at another one.")
    return remarks


def _weights(model: Model) -> dict[Label, float]:
    """Each class's weight, or none if all are 1. The bounds know them even for one pair out of many classes."""
    if model.svm != "c-svc" or math.inf == model.settings.C:
        return {}
    labels, weights = model.classes.tolist(), {}
    for pair, dual in zip(pairs(len(labels)), model.training.duals, strict=True):
        for code, side in zip(pair, reversed(dual.sides), strict=True):
            weights[labels[code]] = significant(dual.bound[side[0]] / model.settings.C, 15)
    return {} if set(weights.values()) == {1.0} else weights


def _changes(units: Units) -> bool:
    return bool(units.origin.any() or (units.unit != 1).any())


def _row(values: Floats) -> str:
    return f"[{', '.join(map(label_text, values.tolist()))}]"


def _python(value: Any) -> str:
    return repr(value) if isinstance(value, str) else label_text(value)


def _wrapped(values: list[Any], line_end: str) -> str:
    """Indented lines of values. A line never breaks inside a label."""
    words = [_python(value) for value in values]
    count = max(100 // (max(map(len, words)) + 2), 1)
    return line_end.join("    " + ", ".join(words[start : start + count]) for start in range(0, len(words), count))


def _matlab_text(text: str) -> str:
    """A quoted text cannot hold a control character, so any such is joined on by its code."""
    quoted = "'" + text.replace("'", "''") + "'"
    joined = re.sub(r"[\x00-\x1f\x85\u2028\u2029]", lambda match: f"' char({ord(match[0])}) '", quoted)
    return quoted if joined == quoted else f"[{joined}]"
