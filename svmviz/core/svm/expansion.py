"""f(x) = Σ wᵢ K(xᵢ, x) + b, evaluated by the cheapest route that is exact to rounding.

In the plane, many points are served by interpolating f over the box that holds them. Its rounding is that of the
largest terms anywhere in the box, so two checks keep a point's value independent of its company. Points whose own terms
are far smaller get a box of their own, and a value so small that its sign is in doubt is summed directly.
"""

from __future__ import annotations

import math
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_

import numpy as np

from svmviz.core.arrays import Floats, Ints, Mask, ends
from svmviz.core.compiled import compiled
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.parallel import in_parallel
from svmviz.core.process_wide import one_blas_thread
from svmviz.core.svm.chebyshev import MOST_NODES, Axis, sum_series
from svmviz.core.svm.kernels import FEW_FEATURES, Kernel, add_multiple, kernel_row
from svmviz.core.svm.lattice import Lattice
from svmviz.core.svm.ranking import from_ordinal, ordinal

_BLOCK = 1024  # Points handled together, so that their rows stay in the processor's first cache.
_WORTH_THREADS = 400_000  # Kernel values. Fewer take less time than starting the threads would save.
_WORTH_INTERPOLATING = 200_000  # Kernel values. Fewer take less time than setting up a series.
_TERMS_PER_VALUE = 10  # One kernel value costs about as much as this many terms of a series.
# A series that may leave out its smallest terms pays that much sooner, and a guess's shorter one sooner still.
_EAGERNESS, _EAGERNESS_IF_ROUGH = 1.6, 2.5
_MOST_RANGE = 1e3  # Between the sizes of terms in one box. More would cost digits, and less would split ordinary data.
_SERIES_ERROR = 1e-13  # Of the terms' size, with room to spare. More would only sum more points directly.
_LOST, _LOST_IF_ROUGH = 1e-15, 1e-7  # Of the terms' size: coefficients that a Gaussian's series can do without.
_VALUES_PER_WINDOW = 150  # A point or a centre costs a lattice about as much as this many kernel values.
# A series of up to this many terms is quicker than a lattice, given this many points to share its longer set-up.
_SHORT_SERIES, _MANY_POINTS = 3500, 300
_NEGLIGIBLE = 1e-17  # A kernel value that is lost beside one of 1.
_STRIPS = 32  # More would leave out more terms, but each has a fixed cost.
_WORTH_SINGLE = 3_000_000  # Kernel values. Fewer are quick enough without compiling the loops a second time.
_SINGLE_ERROR, _UNSEEN = 3e-7, 3e-3  # Of each term; and of a picture's range of f, which is about one shade of it.


@dataclass(frozen=True, eq=False)
class Expansion:
    kernel: Kernel
    centres: Floats
    weights: Floats
    b: float = 0.0

    def __call__(self, points: Floats, checkpoint: Checkpoint = carry_on, *, sure_signs: bool = True) -> Floats:
        """f at each point. The solvers have no b yet, so they have no use for `sure_signs`."""
        count, centres = len(points), len(self.weights)
        if not self.kernel.type.gaussian:
            return self.by_series(points, checkpoint, sure_signs=sure_signs)
        if count + centres > _MANY_POINTS and _are_short(axes := self._axes_for_points(points, _EAGERNESS)):
            values = self._interpolated(points, axes, _LOST * self._total)
        elif count * centres <= _VALUES_PER_WINDOW * (count + centres):
            return self._summed(points, checkpoint)
        elif lattice := self._lattice:
            values = lattice(points) + self.b
        elif strips := self._strips(points[:, 0]):
            values = np.empty(count)
            for which, near in strips:
                values[which] = near._summed(points[which], checkpoint)
        else:
            return self.by_series(points, checkpoint, sure_signs=sure_signs)
        return self._with_sure_signs(values, points, self._total, checkpoint) if sure_signs else values

    def roughly(self, points: Floats, checkpoint: Checkpoint, harmless: float) -> Floats:
        """f at each point for a guess, by a shorter series if the terms that it loses are `harmless`."""
        lost = _LOST_IF_ROUGH * self._total if self.kernel.type.gaussian else 0.0
        suits = lost < harmless and not self.kernel.type.linear
        if suits and _are_short(axes := self._axes_for_points(points, _EAGERNESS_IF_ROUGH, rough=True)):
            return self._interpolated(points, axes, lost)
        return self(points, checkpoint, sure_signs=False)

    def by_series(
        self, points: Floats, checkpoint: Checkpoint, *, sure_signs: bool = True, harmless: float = 0.0
    ) -> Floats:
        """By interpolation where that pays, or else term by term. One box serves all if its error is `harmless`.

        A recorded run starts from these very digits, so they must stay as they are.
        """
        if not len(self.weights):
            return np.full(len(points), self.b)
        if self.kernel.type.linear:
            return points @ (self.weights @ self.centres) + self.b
        axes = self._axes_for_points(points)
        if not axes:
            return self._summed(points, checkpoint)
        size, small = self._term_sizes(axes, list(points.T))
        inner = reduce(and_, small) if small and _SERIES_ERROR * size >= harmless else None
        if size == math.inf or (inner is not None and inner.all()):
            return self._summed(points, checkpoint)
        if inner is not None and inner.any():
            values = np.empty(len(points))
            for part in inner, ~inner:
                values[part] = self(points[part], checkpoint, sure_signs=sure_signs)
            return values
        values = self._interpolated(points, axes)
        return self._with_sure_signs(values, points, size, checkpoint) if sure_signs else values

    def grid(self, xs: Floats, ys: Floats, checkpoint: Checkpoint = carry_on) -> Floats:
        """f at every (x, y), with one row for each y."""
        if self.kernel.type.linear:
            across, up = self.weights @ self.centres
            return np.add.outer(up * ys + self.b, across * xs)
        axes = self._axes_for_grid(xs, ys)
        if self.kernel.type.gaussian and len(self.weights) > _VALUES_PER_WINDOW and not _are_short(axes):
            return self._with_sure_grid_signs(self._narrow_grid(xs, ys), xs, ys, self._total, checkpoint)
        if not axes:
            return self._plain_grid(xs, ys, checkpoint)
        size, small = self._term_sizes(axes, [xs, ys])
        if size == math.inf or (small and all(each.all() for each in small)):
            return self._plain_grid(xs, ys, checkpoint)
        values = axes[1].polynomials(ys) @ self._series(axes) @ axes[0].polynomials(xs).T
        if small and all(each.any() for each in small):
            columns, rows = small
            inner = np.ix_(rows, columns)
            values[inner] = math.inf  # Not in doubt, since they get a grid of their own.
            self._with_sure_grid_signs(values, xs, ys, size, checkpoint)
            values[inner] = self.grid(xs[columns], ys[rows], checkpoint)
            return values
        return self._with_sure_grid_signs(values, xs, ys, size, checkpoint)

    def sketch(self, xs: Floats, ys: Floats, checkpoint: Checkpoint = carry_on) -> Floats:
        """`grid` for a picture. A large sum with no shortcut is taken in single precision, unless that could show."""
        kernel, work = self.kernel, len(xs) * len(ys) * len(self.weights)
        if kernel.uses_distance and not kernel.type.gaussian and work > _WORTH_SINGLE:
            middle = self.centres.mean(axis=0)
            centres, points = self.centres - middle, _places(xs - middle[0], ys - middle[1])
            size = max(np.abs(centres).max(), np.abs(points[[0, -1]]).max())
            error = _SINGLE_ERROR * (1 + kernel.gamma * size) * float(np.linalg.norm(self.weights))
            if 1e-12 < size < 1e12 and error < 1:
                single = Expansion(kernel, centres.astype(np.float32), self.weights.astype(np.float32))
                values = single._summed(points.astype(np.float32), checkpoint).astype(float)
                if error < _UNSEEN * min(np.ptp(values), 1.0):
                    return values.reshape(len(ys), len(xs)) + self.b
        return self.grid(xs, ys, checkpoint)

    @lazy
    def _total_weight(self) -> float:
        return float(np.abs(self.weights).sum())

    @property
    def _total(self) -> float:
        """The most that a bounded kernel's terms can add up to."""
        return self._total_weight + abs(self.b)

    @property
    def _lattice(self) -> Lattice | None:
        return Lattice.of(self.kernel.gamma, self.centres, self.weights) if self.centres.shape[1] == 2 else None

    def _strips(self, positions: Floats, feature: int = 0) -> list[tuple[Ints, Expansion]]:
        """Runs of positions along one feature, each with the terms that reach it. Nothing if most reach them all."""
        reach, along = self.kernel.reach(_NEGLIGIBLE), self.centres[:, feature]
        if self.centres.shape[1] > FEW_FEATURES or reach > along.std():
            return []
        strips = [which for which in np.array_split(positions.argsort(), _STRIPS) if len(which)]
        spans = [(positions[which[0]] - reach, positions[which[-1]] + reach) for which in strips]
        nears = [((low <= along) & (along <= high)).nonzero()[0] for low, high in spans]
        parts = [replace(self, centres=self.centres[near], weights=self.weights[near]) for near in nears]
        return list(zip(strips, parts, strict=True))

    def _narrow_grid(self, xs: Floats, ys: Floats) -> Floats:
        if lattice := self._lattice:
            return lattice.grid(xs, ys) + self.b
        values = np.empty((len(ys), len(xs)))
        for rows, near in self._strips(ys, 1) or [(np.arange(len(ys)), self)]:
            values[rows] = near._plain_grid(xs, ys[rows])
        return values

    def _with_sure_signs(self, values: Floats, points: Floats, size: float, checkpoint: Checkpoint) -> Floats:
        if (doubtful := np.abs(values) < _SERIES_ERROR * size).any():
            values[doubtful] = self._summed(points[doubtful], checkpoint)
        return values

    def _with_sure_grid_signs(
        self, values: Floats, xs: Floats, ys: Floats, size: float, checkpoint: Checkpoint
    ) -> Floats:
        if _count_below(values.reshape(-1), _SERIES_ERROR * size):
            row, column = (np.abs(values) < _SERIES_ERROR * size).nonzero()
            values[row, column] = self._summed(np.column_stack([xs[column], ys[row]]), checkpoint)
        return values

    def _axes_for_points(self, points: Floats, eagerness: float = 1.0, *, rough: bool = False) -> list[Axis]:
        """The box around the points, or nothing where interpolating would not pay."""
        count, centres = len(points), len(self.weights)
        if points.shape[1] > 2 or not self.kernel.type.interpolates:
            return []
        if eagerness * count * centres <= _WORTH_INTERPOLATING:
            return []
        points = np.ascontiguousarray(points)
        axes = [Axis.between(*_column_ends(points, k), self.kernel, rough=rough) for k in range(points.shape[1])]
        nodes = [axis.nodes for axis in axes]
        pays = math.prod(nodes) < eagerness * _TERMS_PER_VALUE * min(centres, count)
        return axes if pays and max(nodes) <= MOST_NODES else []

    def _axes_for_grid(self, xs: Floats, ys: Floats) -> list[Axis]:
        """Interpolating pays where it halves each side. A Gaussian's plain grid is cheap, unless centres abound."""
        if not self.kernel.type.interpolates or not len(self.weights):
            return []
        across, up = Axis.between(*ends(xs), self.kernel), Axis.between(*ends(ys), self.kernel)
        smooth = 2 * across.nodes < len(xs) and 2 * up.nodes < len(ys) and max(across.nodes, up.nodes) <= MOST_NODES
        pays = smooth and (not self.kernel.type.gaussian or len(self.weights) > 4 * across.nodes)
        return [across, up] if pays else []

    def _term_sizes(self, axes: list[Axis], coordinates: list[Floats]) -> tuple[float, list[Mask]]:
        """The most that Σ|wᵢ K| can be in the box, and any coordinates along each axis that make it far smaller."""
        kernel, total = self.kernel, self._total_weight
        if kernel.type.bounded or not total:
            return self._total, []
        # By Minkowski's inequality, Σ|wᵢ K| ≤ Σ|wᵢ| (slopes·|x| + |coef0|)^degree.
        slopes, coef0 = self._slopes, abs(kernel.coef0)
        base = sum(slope * (abs(axis.middle) + axis.radius) for slope, axis in zip(slopes, axes, strict=True)) + coef0
        size = total * math.prod([base] * kernel.degree) + abs(self.b)  # On overflow, ** would raise.
        if not size < 1e300:
            return math.inf, []
        if (cut := base / _MOST_RANGE ** (1 / kernel.degree) - coef0) <= 0:
            return size, []
        return size, [slope * np.abs(each) < cut for slope, each in zip(slopes, coordinates, strict=True)]

    @lazy
    def _slopes(self) -> list[float]:
        """For each feature, γ times the power mean of the centres' sizes, weighted by |wᵢ|."""
        degree = self.kernel.degree
        with np.errstate(over="ignore", invalid="ignore"):
            powers = math.prod([np.abs(self.centres)] * degree)  # Much faster than **.
            means = (np.abs(self.weights) @ powers / self._total_weight) ** (1 / degree)
        return [self.kernel.gamma * mean for mean in means.tolist()]

    def _plain_grid(self, xs: Floats, ys: Floats, checkpoint: Checkpoint = carry_on) -> Floats:
        if not self.kernel.type.gaussian:
            return self._summed(_places(xs, ys), checkpoint).reshape(len(ys), len(xs))
        # exp(−γ‖x − z‖²) is a product of one factor for each coordinate.
        across, up = self._gaussians(xs, 0), self._gaussians(ys, 1)
        up *= self.weights
        values = up @ across.T
        values += self.b
        return values

    def _gaussians(self, positions: Floats, feature: int) -> Floats:
        return self.kernel.rows(positions[:, None], self.centres[:, feature, None])

    def _summed(self, points: Floats, checkpoint: Checkpoint) -> Floats:
        if self.kernel.type.own:
            return self.kernel.type.own.sums(self.kernel, points, self.centres, self.weights, checkpoint) + self.b
        values, centres = np.full(len(points), self.b, points.dtype), np.ascontiguousarray(self.centres.T)
        few = points.shape[1] <= FEW_FEATURES
        size = _BLOCK if few else _BLOCK // 4

        def add(start: int) -> None:
            checkpoint()
            block, total = points[start : start + size], values[start : start + size]
            if few:
                add_terms(self.kernel, np.ascontiguousarray(block.T), centres, self.weights, total, total.copy())
            else:
                total += self.kernel.matrix(block, self.centres) @ self.weights

        threads = few and len(points) * len(self.weights) > _WORTH_THREADS
        in_parallel(add, range(0, len(points), size), worth_it=threads)
        return values

    def _series(self, axes: list[Axis]) -> Floats:
        """f as Σ c[q, p] Tq(y) Tp(x), from its values at the Chebyshev nodes."""
        if len(axes) == 1:
            return (axes[0].transform @ self._summed(axes[0].positions[:, None], carry_on))[None]
        x_axis, y_axis = axes
        # A Gaussian's product is large enough for a second thread, which can be milliseconds late on a busy machine.
        with one_blas_thread if self.kernel.type.gaussian else nullcontext():
            return y_axis.transform @ self._plain_grid(x_axis.positions, y_axis.positions) @ x_axis.transform.T

    def _interpolated(self, points: Floats, axes: list[Axis], negligible: float = 0.0) -> Floats:
        xs, ys = axes[0].scaled(points[:, 0]), axes[-1].scaled(points[:, -1])
        return sum_series(self._series(axes), xs, ys, negligible)


def _places(xs: Floats, ys: Floats) -> Floats:
    places = np.empty((len(ys), len(xs), 2))
    places[:, :, 0], places[:, :, 1] = xs, ys[:, None]
    return places.reshape(-1, 2)


def _are_short(axes: list[Axis]) -> bool:
    return bool(axes) and math.prod(axis.nodes for axis in axes) <= _SHORT_SERIES


@compiled
def _count_below(values: Floats, size: float) -> int:
    count = 0
    for k in range(len(values)):
        count += abs(values[k]) < size
    return count


@compiled
def _column_ends(points: Floats, feature: int) -> tuple[float, float]:
    low = high = ordinal(points[0, feature])
    for k in range(len(points)):
        low, high = min(low, ordinal(points[k, feature])), max(high, ordinal(points[k, feature]))
    return from_ordinal(low), from_ordinal(high)


@compiled
def add_terms(kernel: Kernel, columns: Floats, centres: Floats, weights: Floats, values: Floats, row: Floats) -> None:
    for which in range(len(weights)):
        if weights[which]:
            kernel_row(kernel, columns, centres, which, row)
            add_multiple(values, weights[which], row)
