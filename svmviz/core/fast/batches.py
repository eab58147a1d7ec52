"""With many features, a matrix product computes many rows several times as fast as they come one by one."""

import math

import numpy as np

from svmviz.core.arrays import Ints
from svmviz.core.fast.blocks import END, WIDTH, ZEROS, Blocks, forget
from svmviz.core.fast.working_set import lowest
from svmviz.core.parallel import in_parallel
from svmviz.core.svm.kernels import apply_kernel
from svmviz.core.svm.solution import Solution

ROWS = 128  # In a batch, at least. More would compute more that are never used, and fewer would be a slower product.


class Batches:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks, self._length = blocks, len(blocks.columns) + 1
        points = np.zeros((self._length * WIDTH, blocks.columns.shape[1]), np.float32)  # With the slot that ends a row.
        points.reshape(self._length, WIDTH, -1)[:-1] = blocks.columns.transpose(0, 2, 1)
        self._left, self._right = blocks.kernel.factors(points, points)

    def add(self, now: Solution) -> int:
        """Keep the rows of the worst violators that have none, and return how many."""
        blocks, pull = self._blocks, now.pull
        if self._room < 8:
            forget(blocks)
        pull[now.worst_pairs] = math.inf  # These guarantee progress.
        lacking = ((blocks.starts[:-1] == ZEROS) & (blocks.variables >= 0)).nonzero()[0]
        pull, rising = pull[blocks.variables[lacking]], now.errors[blocks.variables[lacking]] < 0
        sides = (pull > 0) & rising, (pull > 0) & ~rising  # Without both there might be no pair that can move.
        share = min(max(ROWS, len(now.beta) // 16), self._room) // 2
        places = np.concatenate([lowest(lacking[side], -pull[side], share) for side in sides])
        if len(places):
            self._keep(places)
        return len(places)

    @property
    def _room(self) -> int:
        """For how many more rows, besides the two that a step makes sure of."""
        return int(len(self._blocks.slots) - self._blocks.starts[-1]) // self._length - 2

    def _keep(self, places: Ints) -> None:
        blocks, length = self._blocks, self._length
        first, last = blocks.starts[-1], blocks.starts[-1] + length * len(places)
        rows = blocks.slots[first:last].reshape(len(places), -1)

        def fill(part: slice) -> None:
            np.matmul(self._left[places[part]], self._right.T, out=rows[part])
            rows[part][np.arange(len(rows[part])), places[part]] = 0.0  # Rounding would blunt a pointed kernel.
            apply_kernel(blocks.kernel, rows[part].reshape(-1))

        half = len(places) // 2
        in_parallel(fill, [slice(half), slice(half, None)] if len(places) > ROWS // 2 else [slice(None)])
        blocks.slot_blocks[first:last].reshape(-1, length)[:] = np.append(np.arange(length - 1), END)
        blocks.starts[places], blocks.starts[-1] = np.arange(first, last, length), last
