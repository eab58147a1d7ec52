"""Well-separated classes need so few pivots that taking them on the whole problem is quicker than choosing a set."""

import numpy as np

from svmviz.core.errors import Checkpoint
from svmviz.core.fast.pivoting import DONE, UNFINISHED, Basis, pivot
from svmviz.core.fast.rounds import after_round, pivot_limits, state_at
from svmviz.core.fast.working_set import Whole
from svmviz.core.lazy import lazy
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.state import State
from svmviz.core.svm.verification import verified

# Up to this many variables, a few turns of so many pivots go before any subsample. More would waste more on classes
# that overlap.
_MOST_AT_ONCE, _TURNS, _PIVOTS = 8000, 4, 9
_FIRST_ERRORS = 0.1  # The share of points that the first turn may misclassify. Each further turn halves it.
_WORK = 350_000  # Pivots × variables that cost about as much as the rounds on a working set.
_ROOM = 64  # For the basis. With more members each pivot would be too dear.


class QuickTry:
    """For a C-SVC with few features. A second try goes on from where the first one ended."""

    def __init__(self, dual: Dual, tol: float, checkpoint: Checkpoint) -> None:
        self._dual, self._tol, self._checkpoint, self._steps = dual, tol, checkpoint, 0

    def at_once(self) -> Solution | None:
        """The optimum, if a few pivots reach it."""
        dual = self._dual
        for turn in range(_TURNS if len(dual) <= _MOST_AT_ONCE else 0):
            if (outcome := self._pivot(_PIVOTS)) != UNFINISHED:
                return self._optimum(outcome)
            f = self._state.gradient + dual.target
            errors = np.count_nonzero(dual.sign * (f - f.sum() / len(f)) < 0)  # So early, b is a poor guide.
            if errors > _FIRST_ERRORS * len(dual) / 2**turn:
                break
        return None

    def after(self, sample: Solution) -> Solution | None:
        """The optimum, if a subsample's shows that it is near. Each α at its bound there stands for several."""
        count, at_bound = len(self._dual), np.count_nonzero(sample.beta) - sample.free_count
        expected = sample.steps + at_bound * (count / len(sample.dual) - 1)
        if (expected - self._steps) * count > _WORK:
            return None
        return self._optimum(self._pivot(3 * _WORK // count))  # The guess is rough, and giving up wastes it all.

    @lazy
    def _start(self) -> Solution:
        return Solution.at(self._dual, self._dual.start())

    @lazy
    def _state(self) -> State:
        return state_at(self._start)

    @lazy
    def _basis(self) -> Basis:
        return Basis.empty(_ROOM, len(self._dual))

    def _pivot(self, limit: int) -> int:
        taken, outcome = pivot(self._state, self._basis, self._tol / 10, *pivot_limits(self._dual), limit, _ROOM)
        self._steps += taken
        return outcome

    def _optimum(self, outcome: int) -> Solution | None:
        if outcome != DONE:
            return None
        state, tol, checkpoint = self._state, self._tol, self._checkpoint
        now = after_round(self._start, state.beta.copy(), Whole(self._dual), state, tol, checkpoint)
        now = verified(now, tol, checkpoint)
        return now.ended("converged", self._steps) if now.status == "converged" else None
