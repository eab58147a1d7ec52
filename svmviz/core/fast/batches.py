"""With many features, matrix products compute a batch of rows several times as fast as they come one by one.

The products are most of the work, so none is done twice. A row's values against earlier rows are read from those, and
every tile is kept in double precision, for the check of the true gradient.
"""

import numpy as np

from svmviz.core.arrays import Floats, Ints, Singles
from svmviz.core.compiled import compiled
from svmviz.core.fast.blocks import END, WIDTH, ZEROS, Blocks, forget
from svmviz.core.fast.working_set import lowest
from svmviz.core.parallel import in_parallel
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.tiles import Rows, tile

ROWS = 128  # In a batch, at least. More would compute more that are never used, and fewer would be a slower product.
_TILE = 1 << 16  # Values. A larger tile would make a better product, but would not stay in the processor's cache.


class Batches:
    def __init__(self, blocks: Blocks, points: Floats) -> None:
        self._blocks, self._length, self._points = blocks, len(blocks.columns) + 1, Rows.of(points)
        self._tiles: list[tuple[Ints, Ints, Floats]] | None = []
        """The variables of each one's rows and columns, and its values. None once some rows had to be given up."""
        self._batch = max(ROWS, len(points) // 16)
        # One large array gets its memory from the system much faster than many small ones.
        self._memory, self._used = np.empty(min(self._room, len(points) // 2 + self._batch) * len(points)), 0

    def add(self, now: Solution) -> int:
        """Keep the rows of the worst violators that have none, and return how many."""
        blocks, pull = self._blocks, now.pull
        if self._room < 8:
            forget(blocks)
            self._tiles, self._used = None, 0
        lacking = self._lacking
        pull, rising = pull[blocks.variables[lacking]], now.errors[blocks.variables[lacking]] < 0
        sides = (pull > 0) & rising, (pull > 0) & ~rising  # Without both there might be no pair that can move.
        share = min(self._batch, self._room) // 2
        places = np.concatenate([lowest(lacking[side], -pull[side], share) for side in sides])
        if len(places):
            self._keep(np.sort(places))
        return len(places)

    def products(self, weights: Floats) -> Floats | None:
        """K · weights in double precision, where only variables with rows have weights."""
        if self._tiles is None:
            return None
        sums = np.zeros(len(weights))
        for rows, columns, values in self._tiles:
            sums[columns] += weights[rows] @ values
            if columns is not rows:
                sums[rows] += values @ weights[columns]
        return sums

    @property
    def _lacking(self) -> Ints:
        return ((self._blocks.starts[:-1] == ZEROS) & (self._blocks.variables >= 0)).nonzero()[0]

    @property
    def _room(self) -> int:
        """For how many more rows, besides the two that a step makes sure of."""
        return int(len(self._blocks.slots) - self._blocks.starts[-1]) // self._length - 2

    def _keep(self, places: Ints) -> None:
        blocks, length, variables = self._blocks, self._length, self._blocks.variables[places]
        first, last = blocks.starts[-1], blocks.starts[-1] + length * len(places)
        rows, own = blocks.slots[first:last].reshape(len(places), -1), self._points.only(variables)
        earlier = blocks.starts[:-1].nonzero()[0]
        blocks.starts[places], blocks.starts[-1] = np.arange(first, last, length), last
        blocks.slot_blocks[first:last].reshape(-1, length)[:] = np.append(np.arange(length - 1), END)
        rows[:, (blocks.variables < 0).nonzero()[0]] = 0.0

        lacking, side = self._lacking, min(_TILE // len(places), 512)
        parts = [*(lacking[start : start + side] for start in range(0, len(lacking), side)), places]
        tiles = [(variables, variables if part is places else blocks.variables[part]) for part in parts]
        memories = [self._allocated(len(places), len(part)) for part in parts]

        def fill(number: int) -> None:
            if number < 0:
                _mirror(blocks.slots.reshape(-1), blocks.starts, earlier, places, rows)
            else:
                tile(blocks.kernel, own, self._points.only(tiles[number][1]), memories[number])
                _scatter(memories[number], parts[number], rows)

        in_parallel(fill, range(-1, len(parts)), worth_it=len(places) > ROWS // 4)
        if self._tiles is not None:
            self._tiles += [(*sides, values) for sides, values in zip(tiles, memories, strict=True)]

    def _allocated(self, rows: int, columns: int) -> Floats:
        self._used += rows * columns
        return self._memory[self._used - rows * columns : self._used].reshape(rows, columns)


@compiled
def _scatter(values: Floats, columns: Ints, rows: Singles) -> None:
    for a in range(len(values)):
        for b in range(len(columns)):
            rows[a, np.uint64(columns[b])] = values[a, b]


@compiled
def _mirror(slots: Singles, starts: Ints, earlier: Ints, places: Ints, rows: Singles) -> None:
    """K(new, old) is K(old, new). A few old rows at a time, so that what is read and written stays in the cache."""
    for first in range(0, len(earlier), 8):
        for a in range(len(places)):
            for old in earlier[first : first + 8]:
                rows[a, np.uint64(old)] = slots[np.uint64(WIDTH * starts[old] + places[a])]
