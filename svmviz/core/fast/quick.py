"""Well-separated classes need so few pivots that taking them on the whole problem is quicker than choosing a set."""

import math

import numpy as np

from svmviz.core.arrays import Floats, scattered
from svmviz.core.compiled import compiled
from svmviz.core.errors import Checkpoint
from svmviz.core.fast.pivoting import DONE, UNFINISHED, Basis, pivot
from svmviz.core.fast.rounds import keeps_its_digits, pivot_limits
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.verification import verified

# Pivots × variables that cost about as much as the rounds on a working set, whose checks are cheap for a polynomial.
_WORK, _WORK_IF_POLYNOMIAL = 270_000, 150_000
# Variables. With more, tries that fail would cost more than the others gain, so a sample must first show a gap.
_MOST, _MOST_IF_POLYNOMIAL = 15_000, 6000
_SAMPLE = 256  # A larger one would delay every problem, and a smaller one see more gaps where classes touch.
# Its pivots, and its (radius/margin)². Higher limits would let in touching classes, and lower ones miss true gaps.
_FEW, _NARROW = 24, 25
_OVERRUN = 3  # A try that looks hopeful may take that many times as much, since giving up wastes it all.
# Overlapping classes show in a total slack that stays large. Past this slack × pivots × √n, the end is seldom near.
# A higher limit would waste more pivots on an overlap, and a lower one would give up more tries just before their end.
_OVERLAP, _OVERLAP_IF_POLYNOMIAL = 5e6, 1.5e6
_TURN = 16  # Pivots between two looks at that. More would waste more on an overlap, and fewer would misjudge more.
_ROOM = 64  # For the basis. With more members each pivot would be too dear.


def suits_quick_try(dual: Dual) -> bool:
    """Given few features."""
    most = _MOST_IF_POLYNOMIAL if dual.kernel.type.polynomial else _MOST
    return dual.svm == "c-svc" and (len(dual) <= most or _shows_a_gap(dual.part(scattered(len(dual), _SAMPLE))))


def _shows_a_gap(sample: Dual) -> bool:
    """Whether a few pivots find a wide margin. With no slack, Σα is ‖w‖²."""
    state = sample.state(sample.start(), -sample.target, np.zeros(1))
    _, outcome = pivot(state, Basis.empty(_ROOM, len(sample)), 0.01, *pivot_limits(sample), _FEW, _ROOM)
    return outcome == DONE and 0 < np.abs(state.beta).sum() * sample.typical_value < _NARROW


class QuickTry:
    """A second try goes on from where the first one ended."""

    def __init__(self, dual: Dual, tol: float, checkpoint: Checkpoint) -> None:
        self._dual, self._tol, self._checkpoint, self._steps = dual, tol, checkpoint, 0
        polynomial = dual.kernel.type.polynomial
        self._affordable = max((_WORK_IF_POLYNOMIAL if polynomial else _WORK) // len(dual), _TURN)
        self._overlap = (_OVERLAP_IF_POLYNOMIAL if polynomial else _OVERLAP) / math.sqrt(len(dual))
        self._state, self._basis = dual.state(dual.start(), -dual.target, np.zeros(1)), Basis.empty(_ROOM, len(dual))

    def at_once(self) -> Solution | None:
        """The optimum, if a few pivots reach it."""
        gradient = self._state.gradient
        while self._steps < _OVERRUN * self._affordable:
            if (outcome := self._pivot(_TURN)) != UNFINISHED:
                return self._optimum(outcome)
            b = -gradient[self._basis.members[0]]
            if _total_slack(gradient, b, self._dual.target) * self._steps > self._overlap:
                break
        return None

    def after(self, rough: Solution) -> Solution | None:
        """The optimum, if a coarse problem's shows that it is near. Each α held at C there stands for several."""
        held = np.abs(rough.beta) == rough.dual.bound
        expected = rough.steps - np.count_nonzero(held) + rough.dual.bound[held].sum() / self._dual.usual_bound
        if expected - self._steps > self._affordable:
            return None
        return self._optimum(self._pivot(_OVERRUN * self._affordable))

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


@compiled
def _total_slack(gradient: Floats, b: float, y: Floats) -> float:
    """Σ max(0, 1 − y f), where 1 − y f = −y E."""
    total = 0.0
    for k in range(len(y)):
        total += max(0.0, -y[k] * (gradient[k] + b))
    return total
