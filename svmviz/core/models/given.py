"""A run whose steps were taken by another program, right or wrong."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.models.model import Model
from svmviz.core.models.run import Run
from svmviz.core.smo import log as column
from svmviz.core.smo.history import History
from svmviz.core.smo.recording import follow_values
from svmviz.core.svm.solution import Solution, Status
from svmviz.core.svm.training import Training

Compared = tuple[str, float, float]
"""A name, their value and the right one."""

_WORK_PER_CHUNK = 1 << 20


class Remark(NamedTuple):
    """What is said of one step."""

    verdict: str
    text: str
    wrong: bool
    comparison: tuple[Compared, ...]


@dataclass(frozen=True, eq=False)
class Given:
    """In the solver's variables: the β at the start, and for each step its pair, their new β and the new b."""

    start: Floats
    pairs: Ints
    beta: Floats
    b: Floats
    opens_at: int
    """The position most worth seeing."""
    remark: Callable[[int], Remark]
    """On the step with this index."""


class GivenRun(Run):
    """The `working` of a step is the right one, from the α that the program had before it."""

    def __init__(self, training: Training, given: Given, checkpoint: Checkpoint = carry_on) -> None:
        self.training, (self.dual,), self._steps = training, training.duals, len(given.b)
        start, self._log = Solution.at(self.dual, given.start, checkpoint), np.empty((self._steps, column.WIDTH))
        state = self.dual.state(start.beta.copy(), start.gradient.copy(), start.thresholds.copy())
        size = 1 + _WORK_PER_CHUNK // len(self.dual)
        for part in (slice(first, first + size) for first in range(0, self._steps, size)):
            checkpoint()
            follow_values(state, given.pairs[part], given.beta[part], given.b[part], self._log[part])
        self._history, self._visited = History(start, self._log), (0, start.beta)

    @property
    def status(self) -> Status:
        return "capped"

    def model_at(self, position: int, checkpoint: Checkpoint = carry_on, *, final: bool = True) -> Model:
        """Always with their b, even at the end."""
        return super().model_at(position, checkpoint, final=False)
