"""Kernel sums with many features, by matrix products on tiles that stay in the processor's cache."""

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import Checkpoint
from svmviz.core.parallel import in_parallel
from svmviz.core.svm.kernels import FEW_FEATURES, Kernel

_SIDE = 256  # A larger tile would make a better product, but the kernel would then read it from slower memory.
_WORTH_THREADS = 300_000  # Kernel values. Fewer take less time than starting a thread would save.


def suits_tiles(kernel: Kernel, points: Floats) -> bool:
    return points.shape[1] > FEW_FEATURES and not (kernel.type.own or kernel.type.linear)


def symmetric_sums(kernel: Kernel, points: Floats, weights: Floats, checkpoint: Checkpoint) -> Floats:
    """K · weights. Among the points that have weights, each tile stands for its mirror image too."""
    used = weights.nonzero()[0]
    if len(points) * len(used) < _WORTH_THREADS:
        return kernel.matrix(points, points[used]) @ weights[used]
    order = np.concatenate([used, (weights == 0).nonzero()[0]])
    ordered, weights = points[order], weights[order]
    left, right = kernel.factors(ordered, ordered[: len(used)])

    sums = np.zeros(len(points))

    def strip(top: int) -> Floats:
        """Fills in these rows, and returns what they add to those above. Adding that later keeps the order fixed."""
        checkpoint()
        rows, above = slice(top, top + _SIDE), np.zeros(top if top < len(used) else 0)
        for first in range(0, min(top + 1, len(used)), _SIDE):
            columns = slice(first, min(first + _SIDE, len(used)))
            tile = kernel.of_factors(left[rows], right[columns])
            sums[rows] += tile @ weights[columns]
            if first < len(above):
                above[columns] = weights[rows] @ tile
        return above

    for above in in_parallel(strip, range(0, len(points), _SIDE)[::-1]):
        sums[: len(above)] += above
    values = np.empty(len(points))
    values[order] = sums
    return values
