"""A smaller problem with about the same optimum. Each of its variables stands for several, and gets their bounds.

With few features, the points of one sign in each cell of a grid are merged into their mean. That is a much better guide
than a sample of the same size: it has no sampling noise, and it keeps stray points, which are often support vectors.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmviz.core.arrays import Floats, Ints, ends, scattered
from svmviz.core.compiled import compiled
from svmviz.core.data.spreads import usual_box
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.row_sums import add_rows
from svmviz.core.svm.settings import REGRESSORS

_MOST_AXES = 3  # With more, a cell is so wide that its mean stands for nothing.
# The last grid has a cell for so many points, or this many cells for each √n if that is more. More cells would leave
# fewer variables in doubt, but take longer to solve.
_POINTS_PER_CELL, _CELLS_PER_ROOT = 15, 9
_FEWER_IF_LINEAR = 3  # A line is placed well by few cells, and a round that mends its guess is cheap.
# The largest size of the first coarse problem, and the growth from one to the next. Smaller steps guess better.
_FIRST, _GROWTH = 1200, 4
# Tries at a grid with the wanted count of cells, each a pass over the points, and the factors by which it may be off.
_TRIES, _NEAR_ENOUGH, _TOO_FAR = 3, 1.8, 3
_TREND_SAMPLE = 200  # Points that fix a regression's rough plane. More would cost time, and fewer tilt it.
_BITS = 15  # For a cell's number along one axis. Points further out share the last cell.
_STIR = 0x1E37_79B9_7F4A_7C15  # Any large odd number, which scatters neighbouring cells over the hash table.


class Coarse(NamedTuple):
    dual: Dual
    cells: Ints | None = None
    """The variable that each of the whole problem's was merged into. A sample has none."""


def coarse_sizes(dual: Dual, *, dense: bool) -> list[int]:
    """Rising. Where many variables will be free, only a `dense` problem is a good guide."""
    cells = max(len(dual) // _POINTS_PER_CELL, round(_CELLS_PER_ROOT * math.sqrt(len(dual))))
    cells //= _FEWER_IF_LINEAR if dual.kernel.type.linear else 1
    sizes = [cells if _can_merge(dual) and not dense else len(dual) // _GROWTH]
    while sizes[0] > _FIRST:
        sizes.insert(0, sizes[0] // _GROWTH)
    return sizes


def coarsened(dual: Dual, size: int) -> Coarse:
    """With about `size` variables."""
    return (_can_merge(dual) and _merged(dual, size)) or Coarse(_sampled(dual, len(dual) // size))


def _can_merge(dual: Dual) -> bool:
    """The bounds weigh the means, so they must be far from 0 and ∞. Under a user's own kernel a point is a number."""
    axes, (least, most) = dual.points.shape[1] + (dual.svm in REGRESSORS), ends(dual.bound)
    return axes <= _MOST_AXES and 1e-200 < least <= most < 1e200 and not dual.kernel.type.own


def _sampled(dual: Dual, stride: int) -> Dual:
    picks = [side[::stride] for side in dual.sides]
    sample = dual.part(np.concatenate(picks))
    if dual.hard:
        return sample
    shares = [dual.bound[side].sum() / dual.bound[picked].sum() for side, picked in zip(dual.sides, picks, strict=True)]
    return replace(sample, bound=sample.bound * np.where(sample.sign > 0, shares[0], shares[-1]))


def _merged(dual: Dual, size: int) -> Coarse | None:
    features, regression = dual.points.shape[1], dual.svm in REGRESSORS
    places = np.column_stack([dual.points, dual.target]) if regression else np.ascontiguousarray(dual.points)
    gridded = _without_trend(places) if regression and features > 1 and dual.kernel.type.linear else places
    corner, sides = usual_box(gridded)
    if dual.kernel.uses_distance:  # Its cells are square.
        sides[:features] = sides[:features].max()
    if not (grid := _gridded(gridded, dual.sign, corner, sides, size)):
        return None
    cells, firsts = grid
    bound, means = np.bincount(cells, dual.bound).astype(float), np.zeros((len(firsts), places.shape[1]))
    add_rows(places, np.arange(len(dual)), cells, dual.bound, means)
    means /= bound[:, None]
    points, target = (means[:, :-1].copy(), means[:, -1].copy()) if regression else (means, dual.target[firsts])
    rows, sign = dual.rows[firsts], dual.sign[firsts]
    return Coarse(Dual(dual.svm, dual.kernel, rows, points, target, sign, bound, dual.totals), cells)


def _without_trend(places: Floats) -> Floats:
    """With a rough plane taken off the targets. Cells in three dimensions are so wide that one could span the tube."""
    sample = places.take(scattered(len(places), _TREND_SAMPLE), axis=0)
    sample -= sample.mean(axis=0)
    levelled = places.copy()
    levelled[:, -1] = places @ np.append(-np.linalg.lstsq(sample[:, :-1], sample[:, -1])[0], 1.0)
    return levelled


def _gridded(places: Floats, sign: Floats, corner: Floats, sides: Floats, size: int) -> tuple[Ints, Ints] | None:
    """Each variable's cell and each cell's first variable, if a grid is found where about `size` cells have any."""
    scales, axes = 1 / np.where(sides > 1e-200, sides, math.inf), len(sides)
    cells, firsts = np.empty(len(places), np.int64), np.empty(_TOO_FAR * size, np.int64)
    across = (size / 1.5) ** (1 / axes)  # Some cells have both signs.
    for _ in range(_TRIES):
        table = np.full((1 << (2 * len(firsts)).bit_length(), 2), -1)
        _cell_keys(places, sign, corner, across * scales, cells)
        found = _number_cells(cells, table, firsts)
        if size / _NEAR_ENOUGH < found < size * _NEAR_ENOUGH:
            break
        across *= (size / found) ** (1.1 / axes)  # Smaller cells are more often empty.
    return (cells, firsts[:found]) if size / _TOO_FAR < found < len(firsts) else None


@compiled
def _cell_keys(places: Floats, sign: Floats, corner: Floats, scales: Floats, keys: Ints) -> None:
    """A variable's sign and its cell along each axis, packed into one number."""
    middle = 1 << (_BITS - 1)
    for k in range(len(keys)):
        keys[k] = sign[k] > 0
    for axis in range(len(scales)):
        low, scale = corner[axis], scales[axis]
        for k in range(len(keys)):
            position = middle + (places[k, axis] - low) * scale
            keys[k] = (keys[k] << _BITS) + np.int32(min(max(position, 0.0), 2 * middle - 1.0))


@compiled
def _number_cells(cells: Ints, table: Ints, firsts: Ints) -> int:
    """Replace each key by its cell's number, through a hash `table`. Returns how many, up to what `firsts` holds."""
    found, last_slot = 0, np.uint64(len(table) - 1)
    for k in range(len(cells)):
        key = cells[k]
        slot = np.uint64(key * _STIR >> 40) & last_slot
        while table[slot, 0] != key:
            if table[slot, 0] >= 0:
                slot = (slot + np.uint64(1)) & last_slot
                continue
            table[slot, 0], table[slot, 1], firsts[found] = key, found, k
            found += 1
            if found == len(firsts):
                return found
        cells[k] = table[slot, 1]
    return found
