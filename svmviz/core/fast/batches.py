"""With many features, matrix products compute a batch of rows several times as fast as they come one by one.

The products are most of the work, so none is done twice. K(x, z) is K(z, x), so one tile fills two parts of the rows.
Every tile is also kept in double precision, for the check of the true gradient.
"""

from itertools import accumulate, combinations, product
from typing import NamedTuple

import numpy as np

from svmviz.core.arrays import Floats, Ints, Singles
from svmviz.core.compiled import compiled
from svmviz.core.fast.blocks import END, WIDTH, ZEROS, Blocks, forget
from svmviz.core.fast.working_set import lowest
from svmviz.core.parallel import in_parallel
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.tiles import Rows, tile

ROWS = 128  # In a batch, at least. More would compute more that are never used, and fewer would be a slower product.
# If this share of the variables without rows still violate after a batch, most will need rows, and all get them at
# once. A lower share would waste rows on easy problems, and a higher one would take more batches over hard ones.
_NEARLY_ALL = 0.92
_FEW_LACKING = 14 * ROWS  # Up to here a few batches cost about as much as the symmetric whole, which is taken at once.
_SIDE = 312  # A larger tile would make a better product, but would not stay in the processor's cache.
_WORTH_THREADS = 40_000  # Kernel values. Fewer take less time than starting a thread would save.


class _Run(NamedTuple):
    """The variables along one side of a tile."""

    places: Ints
    points: Rows


class Batches:
    def __init__(self, blocks: Blocks, points: Floats) -> None:
        self._blocks, self._length, self._points = blocks, len(blocks.columns) + 1, Rows.of(points)
        self._tiles: list[tuple[Ints, Ints, Floats]] | None = []
        """The places of each one's rows and columns, and its values. None once some rows had to be given up."""
        if len(lacking := self.lacking) <= min(_FEW_LACKING, self._room):
            self._keep(lacking)

    def add(self, now: Solution) -> int:
        """Keep the rows of the worst violators that have none, and return how many."""
        lacking = self.lacking
        if self._room < min(len(lacking), 8):
            forget(self._blocks)
            self._tiles, lacking = None, self.lacking
        variables = self._blocks.variables[lacking]
        pull, rising = now.pull[variables], now.errors[variables] < 0
        violators = int(np.count_nonzero(pull > 0))
        if self._tiles and _NEARLY_ALL * len(lacking) < violators and len(lacking) <= self._room:
            places = lacking
        else:
            # The first batch is only a probe. Later ones can be larger, since their errors tell who will matter.
            share = min(max(ROWS, violators // (4 if self._tiles else 16)), self._room) // 2
            sides = (pull > 0) & rising, (pull > 0) & ~rising  # Without both there might be no pair that can move.
            places = np.sort(np.concatenate([lowest(lacking[side], -pull[side], share) for side in sides]))
        if len(places):
            self._keep(places)
        return len(places)

    def products(self, weights: Floats) -> Floats | None:
        """K · weights in double precision, where only variables with rows have weights."""
        if self._tiles is None:
            return None
        variables = self._blocks.variables
        by_place = weights[variables]

        def share(tiles: list[tuple[Ints, Ints, Floats]]) -> Floats:
            sums, room = np.zeros(len(variables)), np.empty((2, _SIDE))
            for rows, columns, values in tiles:
                _add_products(values, rows, columns, rows is not columns, by_place, sums, room)
            return sums

        size = sum(values.size for *_, values in self._tiles)
        halves = in_parallel(share, [self._tiles[::2], self._tiles[1::2]], worth_it=size > 25 * _WORTH_THREADS)
        return np.bincount(variables + 1, sum(halves))[1:].astype(float)  # Spare places, which are −1, fall away.

    @property
    def lacking(self) -> Ints:
        """The places without rows."""
        return ((self._blocks.starts[:-1] == ZEROS) & (self._blocks.variables >= 0)).nonzero()[0]

    @property
    def _room(self) -> int:
        """For how many more rows, besides the two that a step makes sure of."""
        return int(len(self._blocks.slots) - self._blocks.starts[-1]) // self._length - 2

    def _keep(self, places: Ints) -> None:
        blocks, length, slots = self._blocks, self._length, self._blocks.slots.reshape(-1)
        first, last = blocks.starts[-1], blocks.starts[-1] + length * len(places)
        earlier, spare = blocks.starts[:-1].nonzero()[0], (blocks.variables < 0).nonzero()[0]
        blocks.starts[places], blocks.starts[-1] = np.arange(first, last, length), last
        blocks.slot_blocks[first:last].reshape(-1, length)[:] = np.append(np.arange(length - 1), END)

        new, others = self._runs(places), self._runs(self.lacking)
        # A run against itself is half the work. With those last, the threads finish closer together.
        pairs = [*product(new, others), *combinations(new, 2), *zip(new, new, strict=True)]
        # One large array gets its memory from the system much faster than many small ones.
        ends = [*accumulate((len(rows.places) * len(columns.places) for rows, columns in pairs), initial=0)]
        memory = np.empty(ends[-1])

        def fill(number: int) -> tuple[Ints, Ints, Floats]:
            rows, columns = pairs[number]
            values = memory[ends[number] : ends[number + 1]].reshape(len(rows.places), -1)
            tile(blocks.kernel, rows.points, columns.points, values)
            _store(values, slots, blocks.starts, rows.places, columns.places, rows is not columns)
            if rows is columns:  # Each run has one such tile, which sees to the rest of its rows.
                _complete(slots, blocks.starts, rows.places, earlier, spare)
            return rows.places, columns.places, values

        tiles = in_parallel(fill, range(len(pairs)), worth_it=len(memory) > _WORTH_THREADS)
        if self._tiles is not None:
            self._tiles += tiles

    def _runs(self, places: Ints) -> list[_Run]:
        count, points = -(-len(places) // _SIDE), self._points.only(self._blocks.variables[places])
        parts = [slice(len(places) * k // count, len(places) * (k + 1) // count) for k in range(count)]
        return [_Run(places[part], points.only(part)) for part in parts]


@compiled
def _store(values: Floats, slots: Singles, starts: Ints, rows: Ints, columns: Ints, mirrored: bool) -> None:
    """Put a tile in its rows, and its mirror image in the rows of its columns, if those have rows."""
    for a in range(len(rows)):
        row = slots[WIDTH * starts[rows[a]] :]
        for b in range(len(columns)):
            row[np.uint64(columns[b])] = values[a, b]
    last = len(columns) - 1 if mirrored and starts[columns[0]] != ZEROS else -1
    for b0 in range(0, last + 1, 4):  # Four columns at a time, since a lone load uses little of its cache line.
        b1, b2, b3 = min(b0 + 1, last), min(b0 + 2, last), min(b0 + 3, last)
        r0, r1 = slots[WIDTH * starts[columns[b0]] :], slots[WIDTH * starts[columns[b1]] :]
        r2, r3 = slots[WIDTH * starts[columns[b2]] :], slots[WIDTH * starts[columns[b3]] :]
        for a in range(len(rows)):
            k, own = np.uint64(rows[a]), values[a]
            r0[k], r1[k], r2[k], r3[k] = own[b0], own[b1], own[b2], own[b3]


@compiled
def _complete(slots: Singles, starts: Ints, places: Ints, earlier: Ints, spare: Ints) -> None:
    """K(new, old) is K(old, new). A few old rows at a time, so that what is read and written stays in the cache."""
    for first in range(0, len(earlier), 32):
        for new in places:
            row = slots[WIDTH * starts[new] :]
            for old in earlier[first : first + 32]:
                row[np.uint64(old)] = slots[np.uint64(WIDTH * starts[old] + new)]
    for new in places:
        for place in spare:
            slots[WIDTH * starts[new] + place] = 0.0


@compiled
def _add_products(
    values: Floats, rows: Ints, columns: Ints, mirrored: bool, weights: Floats, sums: Floats, room: Floats
) -> None:
    """A tile's share of K · weights, and its mirror image's. One pass does both, since reading it takes the time."""
    right, across = room[0], room[1]
    for b in range(len(columns)):
        right[b], across[b] = weights[columns[b]], 0.0
    for a in range(len(rows)):
        row, weight, total = values[a], weights[rows[a]], 0.0
        for b in range(len(row)):
            total += row[b] * right[b]
            across[b] += weight * row[b]
        sums[rows[a]] += total
    for b in range(len(columns) if mirrored else 0):
        sums[columns[b]] += across[b]
