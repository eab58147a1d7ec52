"""The whole matrix of the user's own kernel on the training points, and the checks that it must pass."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, InputError, Remedy, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.notation import listed, number
from svmviz.core.svm.own_kernels import Formula, Lookup

if TYPE_CHECKING:
    from svmviz.core.svm.kernels import Kernel

MAX_OWN_POINTS = 5000  # The matrix then takes 200 MB.
MOST_PROVED = 2000  # Points whose matrix is tested for a negative eigenvalue. The time grows as their cube.
ROUNDING = 1e-12  # Of a matrix's size. An eigenvalue that is nearer to 0 has no sign that could be trusted.
_LARGEST_VALUE = 1e150
_ASYMMETRY = 1e-6  # Single precision, or a file with seven digits, stays below this.
_TILE = 128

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

    def __init__(self, kernel: Kernel, points: Floats, rows: Ints) -> None:
        """`rows` are the points' numbers, in rising order."""
        assert kernel.type.own is not None
        self._kernel, self._own, self._points, self._rows = kernel, kernel.type.own, points, rows
        self._key = (self._own, *kernel, points.shape, points.tobytes()) if isinstance(self._own, Formula) else object()
        self._sizes: tuple[Floats, Floats] | None = None

    def places(self, rows: Ints) -> Ints:
        return np.searchsorted(self._rows, rows)

    def matrix(self, checkpoint: Checkpoint = carry_on) -> Floats:
        matrix = _IN_USE.get(self._key)
        if matrix is None:
            matrix = _IN_USE[self._key] = self._own.square(self._kernel, self._points, checkpoint)
        if self._sizes is None:
            self._sizes = self._checked(matrix)
        return matrix

    @property
    def sizes(self) -> tuple[Floats, Floats]:
        """The diagonal, and lengths whose products bound the values, as ‖φ(x)‖ does for a valid kernel."""
        if self._sizes is None:
            self.matrix()
        assert self._sizes is not None
        return self._sizes

    @lazy
    def definite(self) -> bool:
        """Whether the matrix was shown to have no negative eigenvalue. Only then has it a Cholesky factor."""
        if len(self._points) > MOST_PROVED:
            return False
        matrix = self.matrix().copy()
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
        if not self._own.symmetric and (pair := asymmetric_pair(matrix, lengths)):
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


def asymmetric_pair(matrix: Floats, lengths: Floats) -> tuple[int, int] | None:
    """Tile by tile, so that reading down the columns stays in the processor's cache."""
    for top in range(0, len(matrix), _TILE):
        for left in range(top, len(matrix), _TILE):
            rows, columns = slice(top, top + _TILE), slice(left, left + _TILE)
            gaps = np.abs(matrix[rows, columns] - matrix[columns, rows].T)
            if gaps.max() > _ASYMMETRY * lengths[rows].min() * lengths[columns].min():
                beyond = np.argwhere(gaps > _ASYMMETRY * np.outer(lengths[rows], lengths[columns]))
                if len(beyond):
                    return top + int(beyond[0, 0]), left + int(beyond[0, 1])
    return None
