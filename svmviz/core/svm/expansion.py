"""f(x) = Σ wᵢ K(xᵢ, x) + b, evaluated by the cheapest route that is exact to rounding."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.compiled import compiled
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.svm.kernels import FEW_FEATURES, Kernel, add_multiple, kernel_row

_BLOCK = 1024  # Points handled together, so that their rows stay in the processor's first cache.
_WORTH_THREADS = 4_000_000  # Kernel values.


@dataclass(frozen=True, eq=False)
class Expansion:
    kernel: Kernel
    centres: Floats
    weights: Floats
    b: float = 0.0

    def __call__(self, points: Floats, checkpoint: Checkpoint = carry_on) -> Floats:
        if not len(self.weights):
            return np.full(len(points), self.b)
        if self.kernel.type.linear:
            return points @ (self.weights @ self.centres) + self.b
        # Interpolation has a fixed cost of about 200,000 kernel values.
        if points.shape[1] <= 2 and self.kernel.type.interpolates and len(points) * len(self.weights) > 200_000:
            axes = [_Axis.around(column, self.kernel) for column in points.T]
            # One kernel value costs about as much as ten terms of the series.
            if math.prod(axis.nodes for axis in axes) < 10 * min(len(self.weights), len(points)):
                return self._interpolated(points, axes)
        return self._summed(points, checkpoint)

    def grid(self, xs: Floats, ys: Floats, checkpoint: Checkpoint = carry_on) -> Floats:
        """f at every (x, y), with one row for each y."""
        if self.kernel.type.interpolates:
            x_axis, y_axis = _Axis.around(xs, self.kernel), _Axis.around(ys, self.kernel)
            smooth = 2 * x_axis.nodes < len(xs) and 2 * y_axis.nodes < len(ys)
            if smooth and (not self.kernel.type.gaussian or len(self.weights) > 4 * x_axis.nodes):
                return y_axis.polynomials(ys) @ self._series([x_axis, y_axis]) @ x_axis.polynomials(xs).T
        return self._plain_grid(xs, ys, checkpoint)

    def _plain_grid(self, xs: Floats, ys: Floats, checkpoint: Checkpoint = carry_on) -> Floats:
        if not self.kernel.type.gaussian:
            points = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
            return self._summed(points, checkpoint).reshape(len(ys), len(xs))
        # exp(−γ‖x − z‖²) is a product of one factor for each coordinate.
        across, up = self._gaussians(xs, 0), self._gaussians(ys, 1)
        up *= self.weights
        values = up @ across.T
        values += self.b
        return values

    def _gaussians(self, positions: Floats, feature: int) -> Floats:
        values = np.empty((len(positions), len(self.weights)))
        centres = np.ascontiguousarray(self.centres[:, feature])
        _kernel_rows(self.kernel, centres[None], np.ascontiguousarray(positions)[None], values)
        return values

    def _summed(self, points: Floats, checkpoint: Checkpoint) -> Floats:
        values, centres = np.full(len(points), self.b), np.ascontiguousarray(self.centres.T)
        few = points.shape[1] <= FEW_FEATURES
        size = _BLOCK if few else _BLOCK // 4

        def add(start: int) -> None:
            checkpoint()
            block, total = points[start : start + size], values[start : start + size]
            if few:
                _add_terms(self.kernel, np.ascontiguousarray(block.T), centres, self.weights, total, total.copy())
            else:
                total += self.kernel.matrix(block, self.centres) @ self.weights

        starts = range(0, len(points), size)
        if few and len(starts) > 1 and len(points) * len(self.weights) > _WORTH_THREADS:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(add, starts))
        else:
            for start in starts:
                add(start)
        return values

    def _series(self, axes: list["_Axis"]) -> Floats:
        """f as Σ c[q, p] Tq(y) Tp(x), from its values at the Chebyshev nodes."""
        if len(axes) == 1:
            return (axes[0].transform @ self._summed(axes[0].positions[:, None], carry_on))[None]
        x_axis, y_axis = axes
        return y_axis.transform @ self._plain_grid(x_axis.positions, y_axis.positions) @ x_axis.transform.T

    def _interpolated(self, points: Floats, axes: list["_Axis"]) -> Floats:
        series = self._series(axes)
        values = np.empty(len(points))
        xs, ys = axes[0].scaled(points[:, 0]), axes[-1].scaled(points[:, -1])
        _sum_series(series, xs, ys, values, np.zeros((sum(series.shape) + 1, 128)))
        return values


@dataclass(frozen=True)
class _Axis:
    """An interval, with enough Chebyshev nodes to pin down any kernel sum along it."""

    middle: float
    radius: float
    nodes: int

    @staticmethod
    def around(positions: Floats, kernel: Kernel) -> "_Axis":
        low, high = positions.min(), positions.max()
        radius = (high - low) / 2 or 1.0
        if kernel.type.gaussian:
            # A Gaussian's k-th coefficient falls like exp(−k²/4γr²), which passes 10⁻¹⁵ here.
            nodes = 9 + math.ceil(11.6 * radius * math.sqrt(kernel.gamma))
        else:
            nodes = kernel.degree + 1 if kernel.type.has("degree") else 2
        return _Axis((low + high) / 2, radius, 4 * math.ceil(nodes / 4))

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


@cache
def _nodes_and_transform(count: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes in [−1, 1], and the matrix that takes values there to coefficients."""
    angles = np.pi * (np.arange(count) + 0.5) / count
    transform = 2 / count * np.cos(np.outer(np.arange(count), angles))
    transform[0] /= 2
    return np.cos(angles), transform


@compiled
def _kernel_rows(kernel: Kernel, columns: Floats, others: Floats, rows: Floats) -> None:
    for which in range(len(rows)):
        kernel_row(kernel, columns, others, which, rows[which])


@compiled
def _add_terms(kernel: Kernel, columns: Floats, centres: Floats, weights: Floats, values: Floats, row: Floats) -> None:
    for which in range(len(weights)):
        kernel_row(kernel, columns, centres, which, row)
        add_multiple(values, weights[which], row)


@compiled
def _sum_series(series: Floats, xs: Floats, ys: Floats, values: Floats, scratch: Floats) -> None:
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
