"""A model's kernel matrix as it is shown, and what its eigenvalues say of the kernel."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.models.model import Model
from svmviz.core.svm.gram import MAX_OWN_POINTS, MOST_PROVED, ROUNDING
from svmviz.core.svm.kernels import Kernel

MOST_SHOWN = 300  # A cell is then about a pixel.
FEW = 12  # So few points are shown in the order of their numbers, with their values written out.
_BLOCK = 128

Validity = Literal["valid", "invalid", "unproved"]


@dataclass(frozen=True, eq=False)
class KernelMatrix:
    """The training points stand in order of class. Within it they go by their first feature, so that bands show."""

    kernel: Kernel
    rows: Ints
    """The number of every training point, in that order."""
    points: Floats
    codes: Ints
    shown: Ints
    """The places in that order of those that are shown: all of them, or an even sample."""

    @staticmethod
    def of(model: Model, codes: Ints) -> KernelMatrix:
        """`codes` are the class numbers of all the points, whether they took part or not."""
        duals = model.training.duals
        points = np.empty((len(codes), duals[0].points.shape[1]))
        for dual in duals:
            points[dual.rows] = dual.points
        rows = np.flatnonzero(model.trained)
        codes = codes if model.settings.task == "classification" else np.zeros_like(codes)
        rows = rows[np.lexsort((points[rows, 0] if len(rows) > FEW else rows, codes[rows]))]
        shown = np.linspace(0, len(rows) - 1, min(len(rows), MOST_SHOWN)).round().astype(np.int64)
        return KernelMatrix(duals[0].kernel, rows, points[rows], codes[rows], shown)

    @property
    def sampled(self) -> bool:
        return len(self.shown) < len(self.rows)

    @lazy
    def values(self) -> Floats:
        return self.kernel.matrix(self.points[self.shown], self.points[self.shown])

    def cell_of(self, row: int) -> int | None:
        """Where a point is among those shown."""
        return next(iter(np.flatnonzero(self.rows[self.shown] == row).tolist()), None)

    def including(self, rows: Iterable[int]) -> KernelMatrix:
        """With these points in the sample, each in place of its nearest neighbour in the order."""
        wanted, shown = np.flatnonzero(np.isin(self.rows, list(rows))), self.shown.copy()
        if not len(missing := np.setdiff1d(wanted, shown)):
            return self
        for place in missing:
            shown[np.where(np.isin(shown, wanted), np.inf, np.abs(shown - place)).argmin()] = place
        return replace(self, shown=np.sort(shown))

    def eta(self, a: int, b: int) -> float:
        """Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ for two cells. A valid kernel makes it the squared distance of their images."""
        return float(self.values[a, a] + self.values[b, b] - 2 * self.values[a, b])


@dataclass(frozen=True, eq=False)
class Spectrum:
    """A negative eigenvalue among some points shows the kernel to be invalid. The lack of one proves nothing more."""

    matrix: KernelMatrix
    eigenvalues: Floats
    """From the largest down. They are those of the sample that is shown, or of all the training points."""
    pair: tuple[int, int] | None
    """The two points with the lowest η, if that is negative. They are in the sample."""
    searched: int
    """Among how many points that pair was sought."""

    @staticmethod
    def of(matrix: KernelMatrix, checkpoint: Checkpoint = carry_on) -> Spectrum:
        kernel, count = matrix.kernel, len(matrix.rows)
        if kernel.definite:
            return Spectrum(matrix, _eigenvalues(matrix.values).clip(0), None, count)
        places = np.arange(count) if count <= MAX_OWN_POINTS else matrix.shown
        found = _lowest_pair(kernel, matrix.points[places], checkpoint)
        rows = matrix.rows[places].tolist()
        pair = found and (rows[found[0]], rows[found[1]])
        matrix = matrix.including(pair or ())
        eigenvalues = _eigenvalues(matrix.values)
        if eigenvalues[-1] >= 0 and matrix.sampled and count <= MOST_PROVED:
            checkpoint()
            eigenvalues = _eigenvalues(kernel.matrix(matrix.points, matrix.points))
        return Spectrum(matrix, eigenvalues, pair if eigenvalues[-1] < 0 else None, len(places))

    @property
    def validity(self) -> Validity:
        if self.matrix.kernel.definite:
            return "valid"
        return "invalid" if self.eigenvalues[-1] < 0 else "unproved"


def _eigenvalues(values: Floats) -> Floats:
    """Those that are only rounding are 0."""
    eigenvalues = np.linalg.eigvalsh(values)[::-1]
    return np.where(np.abs(eigenvalues) > ROUNDING * math.hypot(*eigenvalues), eigenvalues, 0.0)


def _lowest_pair(kernel: Kernel, points: Floats, checkpoint: Checkpoint) -> tuple[int, int] | None:
    diagonal, pair = kernel.diagonal(points), None
    lowest = -1e-9 * np.abs(diagonal).max()
    for top in range(0, len(points), _BLOCK):
        checkpoint()
        block = slice(top, top + _BLOCK)
        etas = diagonal[block, None] + diagonal[top:] - 2 * kernel.matrix(points[block], points[top:])
        a, b = divmod(int(etas.argmin()), etas.shape[1])
        if etas[a, b] < lowest and a != b:
            lowest, pair = etas[a, b], (top + a, top + b)
    return pair
