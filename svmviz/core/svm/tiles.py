"""Kernel sums with many features, by matrix products on tiles that stay in the processor's cache."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.compiled import compiled
from svmviz.core.errors import Checkpoint
from svmviz.core.parallel import in_parallel
from svmviz.core.process_wide import one_blas_thread
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.kernels import FEW_FEATURES, Kernel, apply_kernel
from svmviz.core.svm.row_sums import add_rows

# A larger tile would make a better product, but the kernel would then read it from slower memory. With a power of two,
# a column's values would all compete for one place in the cache.
_SIDE = 248
_WORTH_THREADS = 120_000  # Kernel values. Fewer take less time than starting a thread would save.


def suits_tiles(kernel: Kernel, points: Floats) -> bool:
    return points.shape[1] > FEW_FEATURES and not (kernel.type.own or kernel.type.linear)


class Rows(NamedTuple):
    """Points, with their squared norms."""

    points: Floats
    norms: Floats

    @staticmethod
    def of(points: Floats) -> "Rows":
        return Rows(points, np.vecdot(points, points))

    def only(self, which: slice | Ints) -> "Rows":
        points = self.points[which] if isinstance(which, slice) else self.points.take(which, axis=0)
        return Rows(points, self.norms[which])


def tile(kernel: Kernel, left: Rows, right: Rows, out: Floats | None = None) -> Floats:
    """`kernel.matrix`, without its copies of the points."""
    values = np.empty((len(left.points), len(right.points))) if out is None else out
    if kernel.uses_distance and kernel.magnifies_rounding(left.norms):
        values[:] = kernel.matrix(left.points, right.points)
    else:
        _from_products(kernel, np.matmul(left.points, right.points.T, out=values), left.norms, right.norms)
    return values


@compiled
def _from_products(kernel: Kernel, values: Floats, left: Floats, right: Floats) -> None:
    """Turn each x·z into K(x, z), given the squared norms."""
    for a in range(len(values)):
        row, norm = values[a], left[a]
        if kernel.uses_distance:
            for b in range(len(row)):
                row[b] = (norm - row[b]) + (right[b] - row[b])
        apply_kernel(kernel, row)


@one_blas_thread  # A second thread can be milliseconds late on a busy machine.
def symmetric_sums(kernel: Kernel, points: Floats, weights: Floats, checkpoint: Checkpoint) -> Floats:
    """K · weights. Among the points that have weights, each tile stands for its mirror image too."""
    used = weights.nonzero()[0]
    if len(points) * len(used) < _SIDE * _SIDE:
        everything = Rows.of(points)
        return weights[used] @ tile(kernel, everything.only(used), everything)
    order = np.concatenate([used, (weights == 0).nonzero()[0]])
    ordered, weights, sums = Rows.of(points.take(order, axis=0)), weights[order], np.zeros(len(points))

    def strip(top: int) -> Floats:
        """Fills in these rows, and returns what they add to those above. Adding that later keeps the order fixed."""
        checkpoint()
        rows, above = slice(top, top + _SIDE), np.zeros(top if top < len(used) else 0)
        for first in range(0, min(top + 1, len(used)), _SIDE):
            columns = slice(first, min(first + _SIDE, len(used)))
            values = tile(kernel, ordered.only(rows), ordered.only(columns))
            sums[rows] += values @ weights[columns]
            if first < len(above):
                above[columns] = weights[rows] @ values
        return above

    tops = range(0, len(points), _SIDE)[::-1]
    for above in in_parallel(strip, tops, worth_it=len(points) * len(used) > _WORTH_THREADS):
        sums[: len(above)] += above
    values = np.empty(len(points))
    values[order] = sums
    return values


class SharedSums:
    """Several functions under one kernel. A support vector of several pairs of classes is evaluated just once."""

    def __init__(self, functions: Sequence[Expansion]) -> None:
        self._kernel, self._b = functions[0].kernel, np.array([function.b for function in functions])
        centres = np.ascontiguousarray(np.concatenate([function.centres for function in functions]))
        places = np.arange(len(centres))
        if len(functions) > 1:
            rows = centres.view(np.dtype((np.void, 8 * centres.shape[1]))).ravel()
            _, firsts, places = np.unique(rows, return_index=True, return_inverse=True)
            centres = centres[firsts]
        owners = np.repeat(np.arange(len(functions)), [len(function.weights) for function in functions])
        weights, order = np.concatenate([function.weights for function in functions]), places.argsort(kind="stable")
        ends = np.searchsorted(places[order], np.arange(_SIDE, len(centres), _SIDE))
        self._centres = Rows.of(centres)
        self._terms = [(places[each] % _SIDE, owners[each], weights[each]) for each in np.split(order, ends)]

    def __call__(self, points: Floats, checkpoint: Checkpoint) -> Floats:
        """Each function at each point, (functions, n)."""
        values = np.empty((len(self._b), len(points)))

        def strip(first: int) -> None:
            checkpoint()
            columns = Rows.of(np.ascontiguousarray(points[first : first + _SIDE]))
            sums = np.repeat(self._b[:, None], len(columns.points), axis=1)
            for number, terms in enumerate(self._terms):
                centres = self._centres.only(slice(number * _SIDE, (number + 1) * _SIDE))
                add_rows(tile(self._kernel, centres, columns), *terms, sums)
            values[:, first : first + _SIDE] = sums

        work = len(points) * len(self._centres.points)
        in_parallel(strip, range(0, len(points), _SIDE), worth_it=work > _WORTH_THREADS)
        return values
