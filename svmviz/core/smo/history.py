"""A run's progress, step by step."""

from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.smo import log as column
from svmviz.core.svm.solution import Solution


@dataclass(frozen=True, eq=False)
class History:
    """What the charts show of a run. It does not change when the run goes on."""

    start: Solution
    log: Floats

    def __len__(self) -> int:
        return len(self.log)

    def positions(self, most: int = 400) -> Ints:
        """Every position or, in a long run, a sample that is dense early on as well as spread over the whole."""
        if len(self) <= most:
            return np.arange(len(self) + 1)
        spread = np.concatenate([np.linspace(0, len(self), most // 2), np.geomspace(1, len(self), most // 2)])
        return np.unique(spread.round().astype(np.int64))

    def _column(self, which: int, at_start: float, positions: Ints) -> Floats:
        values = np.full(len(positions), at_start)
        values[positions > 0] = self.log[positions[positions > 0] - 1, which]
        return values

    def dual(self, positions: Ints) -> Floats:
        return self._column(column.DUAL, self.start.objectives[1], positions)

    @property
    def convex(self) -> bool:
        return self.start.dual.definite

    def primal(self, positions: Ints) -> Floats:
        """An upper bound on the dual, but only if the problem is `convex`."""
        return self._column(column.PRIMAL, self.start.objectives[2], positions)

    def violation(self, positions: Ints) -> Floats:
        return self._column(column.VIOLATION, self.start.violation, positions)

    def support(self, positions: Ints) -> Floats:
        """How many variables are not 0."""
        return self._column(column.SUPPORT, float(np.count_nonzero(self.start.beta)), positions)

    def evaluations(self, positions: Ints) -> Ints:
        """How many kernel values were needed, if each point's row is computed once and kept."""
        count = len(self.start.beta)
        first_use = np.where(self.start.beta != 0, 0, len(self) + 1)
        for which in column.I, column.J:
            np.minimum.at(first_use, self.log[:, which].astype(np.int64), np.arange(1, len(self) + 1))
        return count * np.searchsorted(np.sort(first_use), positions, side="right")
