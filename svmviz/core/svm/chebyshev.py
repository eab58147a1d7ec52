"""Chebyshev interpolation along an axis, and the sums of its series."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.compiled import compiled
from svmviz.core.svm.kernels import Kernel

MOST_NODES = 512  # More would suit narrower Gaussians, but an axis's transform takes the square of this in memory.


@dataclass(frozen=True)
class Axis:
    """An interval, with enough Chebyshev nodes to pin down any kernel sum along it."""

    middle: float
    radius: float
    nodes: int

    @staticmethod
    def around(positions: Floats, kernel: Kernel, *, rough: bool = False) -> "Axis":
        low, high = positions.min(), positions.max()
        radius = (high - low) / 2 or 1.0
        if kernel.type.gaussian:
            # A Gaussian's k-th coefficient falls like exp(−k²/4γr²), which passes 10⁻¹⁵ here, or 10⁻⁵ if rough.
            nodes = (4 if rough else 9) + math.ceil((6.8 if rough else 11.6) * radius * math.sqrt(kernel.gamma))
        else:
            nodes = kernel.degree + 1 if kernel.type.has("degree") else 2
        return Axis((low + high) / 2, radius, 4 * math.ceil(nodes / 4))

    @property
    def positions(self) -> Floats:
        return self.middle + self.radius * _nodes_and_transform(self.nodes)[0]

    @property
    def transform(self) -> Floats:
        return _nodes_and_transform(self.nodes)[1]

    def scaled(self, positions: Floats) -> Floats:
        return (positions - self.middle) / self.radius

    def polynomials(self, positions: Floats) -> Floats:
        rows = np.empty((self.nodes, len(positions)))
        _chebyshev_rows(self.scaled(positions), rows)
        return rows.T


@lru_cache(64)
def _nodes_and_transform(count: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes in [−1, 1], and the matrix that takes values there to coefficients."""
    angles = np.pi * (np.arange(count) + 0.5) / count
    transform = 2 / count * np.cos(np.outer(np.arange(count), angles))
    transform[0] /= 2
    return np.cos(angles), transform


@compiled
def sum_series(series: Floats, xs: Floats, ys: Floats, values: Floats, scratch: Floats) -> None:
    """values = Σ series[q, p] Tq(ys) Tp(xs), a block of points at a time."""
    rows, columns = series.shape
    block, inner = scratch.shape[1], scratch[rows + columns]
    for start in range(0, len(values), block):
        total = values[start : start + block]
        _chebyshev_rows(xs[start : start + block], scratch[:columns])
        _chebyshev_rows(ys[start : start + block], scratch[columns : columns + rows])
        for k in range(len(total)):
            total[k] = 0.0
        for q in range(rows):
            for k in range(block):
                inner[k] = 0.0
            for p in range(0, columns, 4):  # Four terms at a time, since the loop is limited by its loads and stores.
                c0, c1, c2, c3 = series[q, p], series[q, p + 1], series[q, p + 2], series[q, p + 3]
                t0, t1, t2, t3 = scratch[p], scratch[p + 1], scratch[p + 2], scratch[p + 3]
                for k in range(block):
                    inner[k] += c0 * t0[k] + c1 * t1[k] + c2 * t2[k] + c3 * t3[k]
            for k in range(len(total)):
                total[k] += inner[k] * scratch[columns + q, k]


@compiled
def _chebyshev_rows(xs: Floats, rows: Floats) -> None:
    for p in range(len(rows)):
        row, last, before = rows[p], rows[p - 1], rows[p - 2]
        for k in range(len(xs)):
            row[k] = 1.0 if p == 0 else xs[k] if p == 1 else 2 * xs[k] * last[k] - before[k]
