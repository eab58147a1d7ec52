"""Chebyshev interpolation along an axis, and the sums of its series."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svmviz.core.aligned import aligned
from svmviz.core.arrays import Floats
from svmviz.core.compiled import compiled, compiled_inline
from svmviz.core.svm.kernels import Kernel

MOST_NODES = 512  # More would suit narrower Gaussians, but an axis's transform takes the square of this in memory.
_BLOCK = 128  # Points. With more, their polynomials would not stay in the processor's first cache.

_Four = tuple[float, float, float, float]


class Axis(NamedTuple):
    """An interval, with enough Chebyshev nodes to pin down any kernel sum along it."""

    middle: float
    radius: float
    nodes: int

    @staticmethod
    def between(low: float, high: float, kernel: Kernel, *, rough: bool = False) -> "Axis":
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


def sum_series(series: Floats, xs: Floats, ys: Floats, negligible: float) -> Floats:
    """Σ series[q, p] Tq(ys) Tp(xs). It may leave out `negligible` terms, which for a Gaussian fill the far corner."""
    values, (rows, columns) = np.zeros(len(xs)), series.shape
    if rows % 4:
        series = np.vstack([series, np.zeros((-rows % 4, columns))])
    _add_series(series, xs, ys, negligible, values, aligned(len(series) + columns + 4, _BLOCK, np.float64))
    return values


@compiled
def _add_series(series: Floats, xs: Floats, ys: Floats, negligible: float, values: Floats, scratch: Floats) -> None:
    """A block of points at a time, and four by four terms, since the loop is limited by its loads and stores."""
    rows, columns = series.shape
    across, up, inner = scratch[:columns], scratch[columns:-4], scratch[-4:]
    for start in range(0, len(values), _BLOCK):
        total = values[start : start + _BLOCK]
        _chebyshev_rows(xs[start : start + _BLOCK], across)
        _chebyshev_rows(ys[start : start + _BLOCK], up)
        for q in range(0, rows, 4):
            for r in range(4):
                for k in range(_BLOCK):
                    inner[r, k] = 0.0
            for p in range(0, columns, 4):
                c0, c1, c2, c3 = (
                    _four(series[q], p),
                    _four(series[q + 1], p),
                    _four(series[q + 2], p),
                    _four(series[q + 3], p),
                )
                if _size(c0) + _size(c1) + _size(c2) + _size(c3) < negligible:
                    continue
                t0, t1, t2, t3 = across[p], across[p + 1], across[p + 2], across[p + 3]
                s0, s1, s2, s3 = inner[0], inner[1], inner[2], inner[3]
                for k in range(len(total)):
                    t = t0[k], t1[k], t2[k], t3[k]
                    s0[k] += _dot(c0, t)
                    s1[k] += _dot(c1, t)
                    s2[k] += _dot(c2, t)
                    s3[k] += _dot(c3, t)
            for r in range(4):
                for k in range(len(total)):
                    total[k] += inner[r, k] * up[q + r, k]


@compiled_inline
def _four(row: Floats, first: int) -> _Four:
    return row[first], row[first + 1], row[first + 2], row[first + 3]


@compiled_inline
def _size(c: _Four) -> float:
    return abs(c[0]) + abs(c[1]) + abs(c[2]) + abs(c[3])


@compiled_inline
def _dot(c: _Four, t: _Four) -> float:
    return c[0] * t[0] + c[1] * t[1] + c[2] * t[2] + c[3] * t[3]


@compiled
def _chebyshev_rows(xs: Floats, rows: Floats) -> None:
    for p in range(len(rows)):
        row, last, before = rows[p], rows[p - 1], rows[p - 2]
        for k in range(len(xs)):
            row[k] = 1.0 if p == 0 else xs[k] if p == 1 else 2 * xs[k] * last[k] - before[k]
