"""The whole matrix of the user's own kernel on the training points, and the checks that it must pass."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from itertools import combinations_with_replacement
from weakref import WeakValueDictionary

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, InputError, Remedy, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.notation import listed, number
from svmviz.core.svm.own_base import AnyKernel, OwnKernel
from svmviz.core.svm.own_kernels import Formula, Lookup

MAX_OWN_POINTS = 5000  # The matrix then takes 200 MB.
MOST_PROVED = 2000  # Points whose matrix is tested for a negative eigenvalue. The time grows as their cube.
ROUNDING = 1e-12  # Of a matrix's size. An eigenvalue that is nearer to 0 has no sign that could be trusted.
_LARGEST_VALUE = 1e150
_ASYMMETRY = 1e-6  # Single precision, or a file with seven digits, stays below this.
_TILE, _LARGEST_TILE = 180, 400  # Points along a side. Larger tiles take fewer calls, and smaller ones suit the cache.

_IN_USE: WeakValueDictionary[Hashable, Floats] = WeakValueDictionary()


def check_own_size(points: int) -> None:
    if points > MAX_OWN_POINTS:
        raise InputError(
            f"There are {points:,} points, and the limit for a kernel of your own is {MAX_OWN_POINTS:,}, since its "
            "whole matrix is held. Use a sample of them, or a built-in kernel.",
            Remedy("Gaussian kernel", {"kernel": "rbf"}),
        )


class Gram:
    """The matrix is kept only while some solver holds it, so that a model stays small and a race shares one."""

    def __init__(self, own: OwnKernel, kernel: AnyKernel, points: Floats, rows: Ints) -> None:
        """`rows` are the points' numbers, in rising order."""
        self._kernel, self._own, self._points, self._rows = kernel, own, points, rows
        self._key = (own, kernel, points.shape, points.tobytes()) if isinstance(own, Formula) else object()
        self._sizes: tuple[Floats, Floats] | None = None

    def places(self, rows: Ints) -> Ints:
        return np.searchsorted(self._rows, rows)

    def matrix(self, checkpoint: Checkpoint = carry_on) -> Floats:
        matrix = _IN_USE.get(self._key)
        if matrix is None and isinstance(self._own, Lookup) and len(self._own.table) == len(self._points):
            matrix = self._own.table
        if matrix is None:
            matrix = _IN_USE[self._key] = self._worked_out(checkpoint)
        if self._sizes is None:
            self._sizes = self._checked(matrix)
        return matrix

    def check(self, checkpoint: Checkpoint = carry_on) -> None:
        if self._sizes is None:
            self.matrix(checkpoint)

    def _worked_out(self, checkpoint: Checkpoint) -> Floats:
        """Each tile gets a quick look while it is in the processor's cache. That spares most kernels the full check."""
        own, points, symmetric = self._own, self._points, self._own.symmetric
        matrix, peaks, gaps = np.empty((len(points), len(points))), [], [0.0]
        for rows, columns in _upper_tiles(len(points), min(max(len(points) // 5, _TILE), _LARGEST_TILE)):
            checkpoint()
            matrix[rows, columns] = tile = own.matrix(self._kernel, points[rows], points[columns])
            peaks += [tile.max(), -tile.min()]
            mirror = tile
            if rows != columns:
                mirror = tile.T if symmetric else own.matrix(self._kernel, points[columns], points[rows])
                matrix[columns, rows] = mirror
            if not symmetric:
                gaps.append(_gap(tile, mirror))
        diagonal = matrix.diagonal().copy()
        if np.max(peaks) <= 1.001 * diagonal.max() < _LARGEST_VALUE and np.max(gaps) <= _ASYMMETRY * diagonal.min():
            self._sizes = diagonal, np.sqrt(diagonal)
        return matrix

    @property
    def sizes(self) -> tuple[Floats, Floats]:
        """The diagonal, and lengths whose products bound the values, as ‖φ(x)‖ does for a valid kernel."""
        self.check()
        assert self._sizes is not None
        return self._sizes

    @lazy
    def definite(self) -> bool:
        """Whether the matrix was shown to have no negative eigenvalue. Only then has it a Cholesky factor."""
        if len(self._points) > MOST_PROVED:
            return False
        matrix = self.matrix()
        matrix = matrix / (np.abs(matrix).max() or 1.0)
        matrix.flat[:: len(matrix) + 1] += ROUNDING * np.linalg.norm(matrix) or 1.0
        try:
            np.linalg.cholesky(matrix)
        except np.linalg.LinAlgError:
            return False
        return True

    def _checked(self, matrix: Floats) -> tuple[Floats, Floats]:
        largest = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
        if not largest.max() < _LARGEST_VALUE:
            a = int(np.argmin(largest < _LARGEST_VALUE))
            b = int(np.argmin(np.abs(matrix[a]) < _LARGEST_VALUE))
            value = "not a number" if np.isnan(matrix[a, b]) else number(matrix[a, b])
            raise InputError(
                f"A kernel must be finite, and below 10¹⁵⁰, for every pair of points. "
                f"For {self._named(a)} and {self._named(b)}, K is {value}."
            )
        diagonal = matrix.diagonal().copy()
        lengths = np.sqrt(np.abs(diagonal))
        if (largest > 1.001 * lengths * lengths.max()).any():
            lengths = np.sqrt(largest)
        if not self._own.symmetric and (pair := _asymmetric_pair(matrix, lengths)):
            a, b = pair
            raise InputError(
                f"A kernel must be symmetric, and this one is not. With x as {self._named(a)} and z as "
                f"{self._named(b)}, K(x, z) = {number(matrix[a, b], 7)} but K(z, x) = {number(matrix[b, a], 7)}."
            )
        return diagonal, lengths

    def _named(self, k: int) -> str:
        point = f"point {self._rows[k] + 1}"
        return point if isinstance(self._own, Lookup) else f"{point} {place(self._points[k])}"


def place(point: Floats) -> str:
    return f"({listed(map(number, point), 4)})"


def _upper_tiles(count: int, most: int) -> Iterator[tuple[slice, slice]]:
    side = math.ceil(count / max(round(count / most), 1))
    return combinations_with_replacement([slice(start, start + side) for start in range(0, count, side)], 2)


def _gap(tile: Floats, mirror: Floats) -> float:
    """The largest difference between K(x, z) and K(z, x)."""
    turned = mirror.T.copy()
    if np.array_equal(tile, turned):
        return 0.0
    with np.errstate(all="ignore"):
        turned -= tile
    return float(np.abs(turned, out=turned).max())


def _asymmetric_pair(matrix: Floats, lengths: Floats) -> tuple[int, int] | None:
    for rows, columns in _upper_tiles(len(matrix), _TILE):
        tile, mirror = matrix[rows, columns], matrix[columns, rows]
        if _gap(tile, mirror) > _ASYMMETRY * lengths[rows].min() * lengths[columns].min():
            beyond = np.argwhere(np.abs(tile - mirror.T) > _ASYMMETRY * np.outer(lengths[rows], lengths[columns]))
            if len(beyond):
                return rows.start + int(beyond[0, 0]), columns.start + int(beyond[0, 1])
    return None
