"""Kernel sums in twice the usual precision, for when rounding could decide a status.

A number is held as an unevaluated sum of two floats (Dekker 1971). Unlike a long double, that works on every processor.
"""

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.compiled import compiled_strictly
from svmviz.core.errors import Checkpoint
from svmviz.core.svm.expansion import Expansion

Double = tuple[float, float]
"""The high part and the low part."""

_SPLITTER = 2.0**27 + 1
_TERMS_PER_CHECK = 100_000  # Coordinates of centres. More would be slower to cancel.


def precise_sums(f: Expansion, points: Floats, checkpoint: Checkpoint) -> Floats:
    """Σ wᵢ K(xᵢ, x) at each point. A polynomial's terms are precise too. Other kernels' are rounded as usual."""
    kernel, centres, weights = f.kernel, np.ascontiguousarray(f.centres), f.weights
    columns, values = np.ascontiguousarray(centres.T), np.zeros(len(points))
    gamma, coef0, degree = kernel.gamma, kernel.coef0, kernel.degree
    if kernel.type.linear:  # The two parts of w stand in for all the centres.
        centres = np.array([_dot(column, weights) for column in columns]).T.copy()
        weights, gamma, coef0, degree = np.ones(2), 1.0, 0.0, 1
    points, size = np.ascontiguousarray(points), 1 + _TERMS_PER_CHECK // (1 + centres.size)
    for start in range(0, len(points), size):
        checkpoint()
        block, sums = points[start : start + size], values[start : start + size]
        if kernel.type.polynomial:
            _polynomial_sums(centres, weights, block, gamma, coef0, degree, sums)
        else:
            _add_weighted(kernel.rows(block, columns.T).T.copy(), weights, sums, np.zeros(len(block)))
    return values


@compiled_strictly
def _add_weighted(terms: Floats, weights: Floats, high: Floats, low: Floats) -> None:
    """Several sums side by side, since each step of one sum must wait for the last."""
    for k in range(len(weights)):
        term, weight = terms[k], (weights[k], 0.0)
        for at in range(len(high)):
            high[at], low[at] = _plus((high[at], low[at]), _times((term[at], 0.0), weight))


@compiled_strictly
def _polynomial_sums(
    centres: Floats, weights: Floats, points: Floats, gamma: float, coef0: float, degree: int, sums: Floats
) -> None:
    for at in range(len(points)):
        total = 0.0, 0.0
        for k in range(len(weights)):
            base, term = _plus(_times(_dot(centres[k], points[at]), (gamma, 0.0)), (coef0, 0.0)), (weights[k], 0.0)
            for _ in range(degree):
                term = _times(term, base)
            total = _plus(total, term)
        sums[at] = total[0]


@compiled_strictly
def _dot(left: Floats, right: Floats) -> Double:
    total = 0.0, 0.0
    for k in range(len(left)):
        total = _plus(total, _times((left[k], 0.0), (right[k], 0.0)))
    return total


@compiled_strictly
def _plus(x: Double, y: Double) -> Double:
    high = x[0] + y[0]
    share = high - x[0]
    low = (x[0] - (high - share)) + (y[0] - share) + x[1] + y[1]
    return high + low, low - ((high + low) - high)


@compiled_strictly
def _times(x: Double, y: Double) -> Double:
    (a, b), (c, d), high = _halves(x[0]), _halves(y[0]), x[0] * y[0]
    return high, (a * c - high) + a * d + b * c + b * d + (x[0] * y[1] + x[1] * y[0])


@compiled_strictly
def _halves(x: float) -> Double:
    """Two parts of 26 bits each, whose products are exact."""
    high = _SPLITTER * x - (_SPLITTER * x - x)
    return high, x - high
