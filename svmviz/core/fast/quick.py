"""Well-separated classes need so few pivots that taking them on the whole problem is quicker than choosing a set."""

import numpy as np

from svmviz.core.errors import Checkpoint
from svmviz.core.fast.pivoting import DONE, UNFINISHED, Basis, pivot
from svmviz.core.fast.rounds import keeps_its_digits, pivot_limits
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.state import extremes
from svmviz.core.svm.verification import verified

# Pivots × variables that cost about as much as the rounds on a working set, whose checks are cheap for a polynomial.
_WORK, _WORK_IF_POLYNOMIAL = 270_000, 150_000
# Overlapping classes show in a violation that stays large while more and more α are held at C. Past this product of the
# two, the end is seldom near. A smaller problem is given longer, since its pivots are cheap beside a coarse one.
_OVERLAP = 12
_TURN = 8  # Pivots between two looks at that. More would waste more on an overlap, and fewer would misjudge more.
_ROOM = 64  # For the basis. With more members each pivot would be too dear.


class QuickTry:
    """For a C-SVC with few features. A second try goes on from where the first one ended."""

    def __init__(self, dual: Dual, tol: float, checkpoint: Checkpoint) -> None:
        self._dual, self._tol, self._checkpoint, self._steps = dual, tol, checkpoint, 0
        self._affordable = (_WORK_IF_POLYNOMIAL if dual.kernel.type.polynomial else _WORK) // len(dual)
        self._state, self._basis = dual.state(dual.start(), -dual.target, np.zeros(1)), Basis.empty(_ROOM, len(dual))

    def at_once(self) -> Solution | None:
        """The optimum, if a few pivots reach it."""
        state = self._state
        for _ in range(0, self._affordable, _TURN):
            if (outcome := self._pivot(_TURN)) != UNFINISHED:
                return self._optimum(outcome)
            riser, faller = extremes(state, 0)
            held = np.count_nonzero(state.beta) - self._basis.size[0]
            if (state.gradient[faller] - state.gradient[riser]) * held > _OVERLAP + self._affordable / 12:
                break
        return None

    def after(self, rough: Solution) -> Solution | None:
        """The optimum, if a coarse problem's shows that it is near. Each α held at C there stands for several."""
        held = np.abs(rough.beta) == rough.dual.bound
        expected = rough.steps - np.count_nonzero(held) + rough.dual.bound[held].sum() / self._dual.usual_bound
        if expected - self._steps > self._affordable:
            return None
        return self._optimum(self._pivot(3 * self._affordable))  # The guess is rough, and giving up wastes it all.

    def _pivot(self, limit: int) -> int:
        taken, outcome = pivot(self._state, self._basis, self._tol / 10, *pivot_limits(self._dual), limit, _ROOM)
        self._steps += taken
        return outcome

    def _optimum(self, outcome: int) -> Solution | None:
        if outcome != DONE:
            return None
        now = Solution(self._dual, self._state.beta, self._state.gradient)
        if not keeps_its_digits(now.dual, now.total, self._tol):
            now = Solution.at(now.dual, now.beta, self._checkpoint)
        now = verified(now, self._tol, self._checkpoint)
        return now.ended("converged", self._steps) if now.status == "converged" else None
