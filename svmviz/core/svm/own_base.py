"""What the three kinds of the user's own kernel have in common: they give a matrix, a block at a time."""

from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import Checkpoint


class AnyKernel(Protocol):
    """What they need of a `Kernel`."""

    gram: Any

    @property
    def gamma(self) -> float: ...

    @property
    def degree(self) -> int: ...

    @property
    def coef0(self) -> float: ...

    def squared_distances(self, left: Floats, right: Floats) -> Floats: ...


class OwnKernel(ABC):
    block = 1 << 15  # Values worked out together. So few stay in the processor's cache from one operation to the next.

    @property
    def symmetric(self) -> bool:
        """Whether that is known without a look at its matrix."""
        return False

    @property
    def effort(self) -> int:
        """About how many times as long as a built-in kernel's each of its values takes."""
        return 5

    def is_valid(self, kernel: AnyKernel) -> bool:
        """Whether it is known to be positive definite on any points."""
        return False

    @abstractmethod
    def matrix(self, kernel: AnyKernel, left: Floats, right: Floats) -> Floats:
        """The result may be shared, and must not be changed."""

    def filled(self, kernel: AnyKernel, left: Floats, right: Floats) -> Floats:
        """`matrix` as an array of its own, and with no more memory than that takes."""
        result = np.empty((len(left), len(right)))
        for part in self._blocks(len(left), right):
            result[part] = self.matrix(kernel, left[part], right)
        return result

    def sums(
        self, kernel: AnyKernel, points: Floats, centres: Floats, weights: Floats, checkpoint: Checkpoint
    ) -> Floats:
        """Σ weights[k] K(x, centres[k]) at each point x."""
        result = np.empty(len(points))
        for part in self._blocks(len(points), centres):
            checkpoint()
            terms = self.matrix(kernel, points[part], centres)
            with np.errstate(all="ignore"):
                result[part] = terms @ weights
        if kernel.gram and not np.isfinite(result).all():
            kernel.gram.check(checkpoint)  # A run's first sum comes before its matrix, which may be at fault.
        return np.where(np.isfinite(result), result, np.nan)

    def _blocks(self, count: int, right: Floats) -> list[slice]:
        """With many features, a matrix product needs a few rows to reach its speed."""
        size = max(self.block // max(len(right), 1), min(right.shape[1], 128))
        return [slice(start, start + size) for start in range(0, count, size)]
