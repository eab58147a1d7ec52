"""A kernel with its parameters, evaluated a row or a matrix at a time."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import overload

from svmviz.core.arrays import Floats, Reals, ends
from svmviz.core.compiled import compiled
from svmviz.core.svm.gram import Gram
from svmviz.core.svm.kernel_types import KERNELS, KernelType
from svmviz.core.svm.own_kernels import PRECOMPUTED, Lookup
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.vector_exp import double_exp, exp, single_exp

FEW_FEATURES = 6
"""Up to here a kernel row is recomputed about as fast as it could be read. Past it, matrix products win."""

OWN, TABULATED = -1, -2
"""The codes of a user's own kernel, which compiled code cannot evaluate, and of the matrix that stands in for it."""

_COMPILED_TYPES = list(KERNELS.values())
_inlined: Any = numba.njit(inline="always")  # One function compiles faster than a dozen small ones.
# It is compiled with the options of its caller.
overload(exp, strict=False)(lambda x: single_exp if x == numba.float32 else double_exp)


class _Numbers(NamedTuple):
    """All that compiled code sees of a kernel."""

    code: int
    """Which loop of `apply_kernel` is its own."""
    uses_distance: bool
    gamma: float
    degree: int
    coef0: float


class Kernel(_Numbers):
    type: KernelType
    gram: Gram | None = None
    """The matrix of a user's own kernel on the points that it is trained on."""

    @staticmethod
    def of(settings: Settings, record: KernelType | None = None) -> Kernel:
        """A precomputed kernel brings a `record` that holds its matrix."""
        assert settings.gamma is not None, "the settings are resolved first"
        record = record or settings.kernel_type
        code, coef0 = OWN if record.own else _COMPILED_TYPES.index(record), settings.coef0 or 0.0
        kernel = Kernel(code, record.uses_distance, settings.gamma, settings.degree, coef0)
        kernel.type = record
        return kernel

    def _replace(self, **numbers: Any) -> Kernel:
        """The tuple's own would drop `type` and `gram`."""
        kernel = super()._replace(**numbers)
        vars(kernel).update(vars(self))
        return kernel

    def tabulated(self, matrix: Floats) -> Kernel:
        """The same kernel for points that are given by their numbers in its `gram`."""
        kernel = self._replace(code=TABULATED)
        kernel.type = replace(PRECOMPUTED, own=Lookup(matrix))
        return kernel

    @property
    def definite(self) -> bool:
        """Whether it is known to be positive definite on any points. A negative constant under a power spoils that."""
        if self.type.own:
            return self.type.own.is_valid(self)
        return self.type.definite and not (self.type.has("degree") and self.degree > 1 and self.coef0 < 0)

    def matrix(self, left: Floats, right: Floats) -> Floats:
        """K(left[a], right[b]) for every a and b."""
        if self.type.own:
            return self.type.own.filled(self, left, right)
        values = self.squared_distances(left, right) if self.uses_distance else left @ right.T
        apply_kernel(self, values.reshape(-1))
        return values

    def squared_distances(self, left: Floats, right: Floats) -> Floats:
        left, right = _distance_factors(left, right)
        values = left @ right.T
        if self.magnifies_rounding(left[:, -2]):
            _mend_short_distances(left, right, values)
        return values

    def magnifies_rounding(self, squared_norms: Floats) -> bool:
        """Whether it would show the rounding of distances from such points that come from a matrix product."""
        return not self.type.gaussian or (len(squared_norms) > 0 and self.gamma * ends(squared_norms)[1] > 1e5)

    def reach(self, negligible: float) -> float:
        """A distance past which K is below `negligible`."""
        return math.sqrt(-math.log(negligible) / self.gamma) if self.type.gaussian else math.inf

    def rows(self, left: Floats, right: Floats) -> Floats:
        """`matrix`, a row at a time, so that each value is rounded just as in the solver."""
        if self.type.own:
            return np.concatenate([self.matrix(point[None], right) for point in left])
        values = np.empty((len(left), len(right)))
        _kernel_rows(self, np.ascontiguousarray(right.T), np.ascontiguousarray(left.T), values)
        return values

    def diagonal(self, points: Floats) -> Floats:
        if self.type.own:
            blocks = np.array_split(points, 1 + len(points) // 100)
            return np.concatenate([self.matrix(block, block).diagonal() for block in blocks])
        if self.uses_distance:
            return np.ones(len(points))
        values = _squared_norms(points)
        apply_kernel(self, values)
        return values


def _distance_factors(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """‖x − z‖² = (x, ‖x‖², 1)·(−2z, 1, ‖z‖²), so that one product does it all."""
    xs, zs = (np.empty((len(each), each.shape[1] + 2), each.dtype) for each in (left, right))
    xs[:, :-2], xs[:, -2], xs[:, -1] = left, _squared_norms(left), 1.0
    zs[:, :-2], zs[:, -2], zs[:, -1] = -2 * right, 1.0, _squared_norms(right)
    return xs, zs


def _squared_norms(points: Floats) -> Floats:
    return np.square(points) @ np.ones(points.shape[1], points.dtype)  # Much faster than a sum along a short axis.


@compiled
def _mend_short_distances(left: Floats, right: Floats, values: Floats) -> None:
    """Sum the short ones afresh, since a square root or a large γ magnifies their rounding errors."""
    for a in range(len(left)):
        for b in range(len(right)):
            if values[a, b] < 1e-4 * left[a, -2]:
                values[a, b] = 0.0
                for feature in range(left.shape[1] - 2):
                    values[a, b] += (left[a, feature] + right[b, feature] / 2) ** 2


def _unknown(kernel: Kernel, values: Reals) -> Any:
    for k in range(len(values)):
        values[k] = math.nan
    return values.dtype.type(math.nan)


def _loops_from(code: int) -> Callable[[Kernel, Reals], Any]:
    """A chain of ifs over the kernels from this one on. Each has a loop of its own, so that the loop vectorises."""
    if code == len(_COMPILED_TYPES):
        return _inlined(_unknown)
    own, others = _COMPILED_TYPES[code], _loops_from(code + 1)
    value, is_long = _inlined(own.value), not own.polynomial

    def loop(kernel: Kernel, values: Reals) -> Any:
        if kernel.code != code:
            return others(kernel, values)
        real = values.dtype.type
        gamma, coef0, total = real(kernel.gamma), real(kernel.coef0), real(0)
        for k in range(len(values)):
            values[k] = value(values[k], gamma, kernel.degree, coef0)
            if is_long:
                total += values[k]
        return total

    return _inlined(loop)


_loops = _loops_from(0)


@compiled
def apply_kernel(kernel: Kernel, values: Reals) -> Any:
    """Turn each x·z, or ‖x − z‖² for a kernel of distance, into K(x, z), in the precision of `values`.

    Nobody needs the sum that it returns. But LLVM works on four vectors at a time only in a long loop that has one, and
    an exponential, whose every step waits for the last, then takes about a quarter less time.
    """
    return _loops(kernel, values)


@compiled
def kernel_row(kernel: Kernel, columns: Floats, others: Floats, which: int, row: Floats) -> None:
    """row[k] = K(columns[:, k], others[:, which]). Each feature is one contiguous array."""
    for feature in range(len(columns)):
        column, z = columns[feature], others[feature, which]
        for k in range(len(row)):
            left, right = (column[k] - z, column[k] - z) if kernel.uses_distance else (column[k], z)
            row[k] = (row[k] if feature else 0.0) + left * right
    apply_kernel(kernel, row)


@compiled
def _kernel_rows(kernel: Kernel, columns: Floats, others: Floats, rows: Floats) -> None:
    for which in range(len(rows)):
        kernel_row(kernel, columns, others, which, rows[which])


@compiled
def add_multiple(total: Floats, factor: float, term: Floats) -> None:
    for k in range(len(total)):
        total[k] += factor * term[k]
