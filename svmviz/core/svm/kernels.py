"""The five kernels, evaluated a row or a matrix at a time."""

import math
from typing import NamedTuple

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.compiled import compiled
from svmviz.core.svm.settings import KERNELS, Settings

LINEAR, POLY, RBF, EXPONENTIAL, SIGMOID = range(len(KERNELS))

FEW_FEATURES = 6
"""Up to here a kernel row is recomputed about as fast as it could be read. Past it, matrix products win."""

_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_LN2 = math.log(2)


class Kernel(NamedTuple):
    kind: int
    gamma: float
    degree: int
    coef0: float

    @staticmethod
    def of(settings: Settings) -> "Kernel":
        assert settings.gamma is not None, "the settings are resolved first"
        return Kernel(list(KERNELS).index(settings.kernel), settings.gamma, settings.degree, settings.coef0 or 0.0)

    @property
    def uses_distance(self) -> bool:
        return self.kind in (RBF, EXPONENTIAL)

    def matrix(self, left: Floats, right: Floats) -> Floats:
        """K(left[a], right[b]) for every a and b."""
        if self.uses_distance:
            # ‖x − z‖² = (x, ‖x‖², 1)·(−2z, 1, ‖z‖²), so that one product does it all.
            left = np.column_stack([left, _squared_norms(left), np.ones(len(left))])
            right = np.column_stack([-2 * right, np.ones(len(right)), _squared_norms(right)])
        values = left @ right.T
        if self.kind == EXPONENTIAL or (self.kind == RBF and self.gamma * left[:, -2].max(initial=0) > 1e5):
            _mend_short_distances(left, right, values)
        apply_kernel(self, values.reshape(-1))
        return values

    def diagonal(self, points: Floats) -> Floats:
        values = np.zeros(len(points)) if self.uses_distance else _squared_norms(points)
        apply_kernel(self, values)
        return values


def _squared_norms(points: Floats) -> Floats:
    return np.square(points) @ np.ones(points.shape[1])  # Much faster than a sum along a short axis.


@compiled
def _mend_short_distances(left: Floats, right: Floats, values: Floats) -> None:
    """Sum the short ones of `matrix` afresh, since a square root or a large γ magnifies their rounding errors."""
    for a in range(len(left)):
        for b in range(len(right)):
            if values[a, b] < 1e-4 * left[a, -2]:
                values[a, b] = 0.0
                for feature in range(left.shape[1] - 2):
                    values[a, b] += (left[a, feature] + right[b, feature] / 2) ** 2


@compiled
def exp(x: float) -> float:
    """eˣ = 2ⁿ·eʳ with |r| ≤ ½ ln 2. Unlike a call to the C library, this vectorises."""
    x = min(max(x, -300.0), 300.0)  # Far from underflow, since subnormal numbers are very slow.
    n = np.floor(x * (1 / _LN2) + 0.5)
    r = x - n * _LN2
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * r + coefficient
    return series * np.int64((np.int32(n) + 1023) << 52).view(np.float64)


@compiled
def apply_kernel(kernel: Kernel, values: Floats) -> None:
    """Turn each x·z, or ‖x − z‖² for the two distance kernels, into K(x, z)."""
    kind, gamma, degree, coef0 = kernel
    if kind == RBF:
        for k in range(len(values)):
            values[k] = exp(-gamma * values[k])
    elif kind == EXPONENTIAL:
        for k in range(len(values)):
            values[k] = exp(-gamma * math.sqrt(max(values[k], 0.0)))
    elif kind == SIGMOID:
        for k in range(len(values)):
            values[k] = 1 - 2 / (exp(2 * (gamma * values[k] + coef0)) + 1)
    elif kind == POLY:
        for k in range(len(values)):
            base, power = gamma * values[k] + coef0, 1.0
            for bit in range(5):  # Squaring a fixed number of times unrolls, so the outer loop vectorises.
                power *= base if degree >> bit & 1 else 1.0
                base *= base
            values[k] = power


@compiled
def kernel_row(kernel: Kernel, columns: Floats, others: Floats, which: int, row: Floats) -> None:
    """row[k] = K(columns[:, k], others[:, which]). Each feature is one contiguous array."""
    for k in range(len(row)):
        row[k] = 0.0
    for feature in range(len(columns)):
        z = others[feature, which]
        if kernel.kind == RBF or kernel.kind == EXPONENTIAL:
            for k in range(len(row)):
                difference = columns[feature, k] - z
                row[k] += difference * difference
        else:
            add_multiple(row, z, columns[feature])
    apply_kernel(kernel, row)


@compiled
def add_multiple(total: Floats, factor: float, term: Floats) -> None:
    for k in range(len(total)):
        total[k] += factor * term[k]
