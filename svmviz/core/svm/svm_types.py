"""The five SVM types, each a short adapter that poses its problem as a `Dual`.

`counts` says how many times each point counts, which is once unless it has a weight.
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels
from svmviz.core.data.dataset import Label, label_text
from svmviz.core.errors import InputError, Remedy
from svmviz.core.notation import exact, significant
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.settings import Settings


def pairs(classes: int) -> list[tuple[int, int]]:
    """(negative, positive) class numbers, one against one."""
    return list(combinations(range(classes), 2))


def pair_number(classes: Sequence[Label], wanted: Sequence[Label] | None) -> int:
    """The place in `pairs` of the two classes that are wanted. With no more than two there is no choice."""
    names = [label_text(label) for label in classes]
    for number, pair in enumerate(pairs(len(names))):
        if sorted(names[k] for k in pair) == sorted(map(label_text, wanted or ())):
            return number
    if len(names) <= 2:
        return 0
    raise InputError(f"One problem separates two classes. Name two of {', '.join(names)} as its classes.")


def class_weights(settings: Settings, classes: Labels, sizes: Floats) -> Floats:
    if isinstance(settings.class_weight, str):
        return sizes.sum() / (len(classes) * sizes)
    weights = dict.fromkeys(map(label_text, classes), 1.0)
    for label, weight in settings.class_weight or ():
        if label_text(label) not in weights:
            raise InputError(f"There is a weight for {label_text(label)}, but the classes are {', '.join(weights)}.")
        weights[label_text(label)] = weight
    return np.array(list(weights.values()))


def _check_nu(nu: float, sizes: list[float]) -> None:
    small, large = min(sizes), max(sizes)
    largest = 2 * small / (small + large)
    if nu > largest * (1 + 1e-15):
        allowed = math.floor(largest * 1e6) / 1e6
        raise InputError(
            f"ν = {exact(nu)} is impossible with classes of {exact(small)} and {exact(large)} points. "
            f"The largest ν is {exact(allowed)}.",
            Remedy("Lower ν", {"nu": significant(allowed / 2, 2)}),
        )


def classification(
    points: Floats, codes: Ints, classes: Labels, counts: Floats, kernel: Kernel, settings: Settings
) -> list[Dual]:
    if settings.svm == "nu-svc":
        _check_nu(settings.nu, sizes := np.bincount(codes, counts).tolist())
        bounds = counts
    elif settings.class_weight is None:
        bounds = settings.C * counts
    else:
        bounds = settings.C * class_weights(settings, classes, np.bincount(codes, counts).astype(float))[codes] * counts
    duals = []
    for negative, positive in pairs(len(classes)):
        signs = np.zeros(len(classes))
        signs[negative], signs[positive] = -1, 1
        rows, own_points, sign, bound = np.arange(len(codes)), points, signs.take(codes), bounds
        if len(classes) > 2:
            rows = (sign != 0).nonzero()[0]
            own_points, sign, bound = points.take(rows, axis=0), sign[rows], bounds[rows]
        if settings.svm == "c-svc":
            target, totals = sign, [0.0]
        else:
            half = settings.nu * (sizes[negative] + sizes[positive]) / 2
            target, totals = np.zeros(len(rows)), [half, -half]
        duals.append(Dual(settings.svm, kernel, rows, own_points, target, sign, bound, tuple(totals)))
    return duals


def one_class(points: Floats, counts: Floats, kernel: Kernel, settings: Settings) -> Dual:
    n, total = len(points), settings.nu * float(counts.sum())
    return Dual(settings.svm, kernel, np.arange(n), points, np.zeros(n), np.ones(n), counts, (total,))


def regression(points: Floats, y: Floats, counts: Floats, kernel: Kernel, settings: Settings) -> Dual:
    """Variable k is α of point k, which pulls the curve up. Variable n + k is its α*, which pulls it down."""
    if math.inf == settings.C:
        raise InputError(
            "Regression has no hard margin here. Give C a finite value, such as 1e6.", Remedy("Set C to 1", {"C": 1.0})
        )
    rows, sign = np.concatenate([np.arange(len(y))] * 2), np.array([1.0, -1.0]).repeat(len(y))
    if settings.svm == "epsilon-svr":
        target, totals = y[rows] - sign * settings.epsilon, [0.0]
    else:
        half = settings.C * settings.nu * float(counts.sum()) / 2
        target, totals = y[rows], [half, -half]
    bound = settings.C * counts[rows]
    return Dual(settings.svm, kernel, rows, points.take(rows, axis=0), target, sign, bound, tuple(totals))
