"""Well-separated classes need so few pivots that taking them on the whole problem is quicker than choosing a set."""

import numpy as np

from svmviz.core.errors import Checkpoint
from svmviz.core.fast.pivoting import DONE, UNFINISHED, Basis, pivot
from svmviz.core.fast.rounds import after_round, pivot_limits, state_at
from svmviz.core.fast.working_set import Whole
from svmviz.core.lazy import lazy
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.state import State, extremes
from svmviz.core.svm.verification import verified

_TURNS, _PIVOTS = 6, 7  # So many turns of so many go before any coarse problem. More would waste more on an overlap.
# Overlapping classes show in a violation that stays large while more and more α are held at C. Past this product of the
# two, the end is seldom near.
_OVERLAP = 12
# Pivots × variables that cost about as much as the rounds on a working set, whose checks are cheap for a polynomial.
_WORK, _WORK_IF_POLYNOMIAL = 350_000, 150_000
_ROOM = 64  # For the basis. With more members each pivot would be too dear.


class QuickTry:
    """For a C-SVC with few features. A second try goes on from where the first one ended."""

    def __init__(self, dual: Dual, tol: float, checkpoint: Checkpoint) -> None:
        self._dual, self._tol, self._checkpoint, self._steps = dual, tol, checkpoint, 0

    def at_once(self) -> Solution | None:
        """The optimum, if a few pivots reach it."""
        state = self._state
        for _ in range(_TURNS):
            if (outcome := self._pivot(_PIVOTS)) != UNFINISHED:
                return self._optimum(outcome)
            riser, faller = extremes(state, 0)
            held = np.count_nonzero(state.beta) - self._basis.size[0]
            if (state.gradient[faller] - state.gradient[riser]) * held > _OVERLAP:
                break
        return None

    def after(self, rough: Solution) -> Solution | None:
        """The optimum, if a coarse problem's shows that it is near. Each α at its bound there stands for several."""
        dual, held = self._dual, np.abs(rough.beta) == rough.dual.bound
        expected = rough.steps - np.count_nonzero(held) + rough.dual.bound[held].sum() / dual.usual_bound
        affordable = (_WORK_IF_POLYNOMIAL if dual.kernel.type.polynomial else _WORK) // len(dual)
        if expected - self._steps > affordable:
            return None
        return self._optimum(self._pivot(3 * affordable))  # The guess is rough, and giving up wastes it all.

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
