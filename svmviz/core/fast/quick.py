"""Two shortcuts for well-separated classes, which have few support vectors.

A few pivots on the whole problem may reach the optimum. Failing that, a small sample chooses the working set as well as
merged points would, at a fraction of their cost.
"""

import math
from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Floats, scattered
from svmviz.core.compiled import compiled
from svmviz.core.errors import Checkpoint
from svmviz.core.fast.pivoting import DONE, UNFINISHED, Basis, pivot
from svmviz.core.fast.rounds import keeps_its_digits, optimised, pivot_limits
from svmviz.core.fast.working_set import WorkingSet
from svmviz.core.lazy import lazy
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.state import State
from svmviz.core.svm.verification import verified

_MOST = 6000  # Variables. With more, pivots on the whole that fail cost so much that a sample is asked first.
_SAMPLE = 400  # A larger one would delay every problem, and a smaller one guess worse.
# Its pivots, and its variables for each support vector. Laxer limits would let in guesses that cost a second round.
_FEW, _SPARSE = 32, 20
_NARROW = 30  # Its (radius/margin)². More would take touching classes for a wide gap, and less would miss true gaps.
# Pivots × variables that cost about as much as the rounds on a working set, whose checks are cheap for a polynomial.
_WORK, _WORK_IF_POLYNOMIAL = 270_000, 150_000
_OVERRUN = 3  # A hopeful try may take that many times as much. With less, more would be given up near their end.
# Overlapping classes show in a total slack that stays large. Past this slack × pivots × √n, the end is seldom near.
# A higher limit would waste more pivots on an overlap, and a lower one would give up more tries just before their end.
_OVERLAP, _OVERLAP_IF_POLYNOMIAL = 5e6, 1.5e6
_TURN = 16  # Pivots between two looks at that. More would waste more on an overlap, and fewer would misjudge more.
_ROOM = 64  # For the basis. With more members each pivot would be too dear.


class Shortcuts:
    """For a C-SVC with few features. Each gives the optimum, or None if it does not suit the problem."""

    def __init__(self, dual: Dual, tol: float, checkpoint: Checkpoint) -> None:
        self._dual, self._tol, self._checkpoint, self._steps = dual, tol, checkpoint, 0
        polynomial = dual.kernel.type.polynomial
        self._affordable = max((_WORK_IF_POLYNOMIAL if polynomial else _WORK) // len(dual), _TURN)
        self._overlap = (_OVERLAP_IF_POLYNOMIAL if polynomial else _OVERLAP) / math.sqrt(len(dual))

    def at_once(self) -> Solution | None:
        if len(self._dual) <= _MOST:
            return self._while_slack_falls()
        if not (rough := _sparse_sample(self._dual)):
            return None
        if _shows_a_gap(rough) and (optimum := self._while_slack_falls()):
            return optimum
        working = WorkingSet(self._dual, rough, self._checkpoint)
        now = optimised(working, None, self._tol, self._checkpoint, single=False)
        return now.ended(now.status, rough.steps + now.steps)

    def after(self, rough: Solution) -> Solution | None:
        """More pivots, if a coarse optimum shows that few remain. Each α held at C there stands for several."""
        if not self._steps:  # There is no try to go on from.
            return None
        held = np.abs(rough.beta) == rough.dual.bound
        expected = rough.steps - np.count_nonzero(held) + rough.dual.bound[held].sum() / self._dual.usual_bound
        if expected - self._steps > self._affordable:
            return None
        return self._optimum(self._pivot(_OVERRUN * self._affordable))

    @lazy
    def _progress(self) -> tuple[State, Basis]:
        dual = self._dual
        return dual.state(dual.start(), -dual.target, np.zeros(1)), Basis.empty(_ROOM, len(dual))

    def _while_slack_falls(self) -> Solution | None:
        state, basis = self._progress
        while (outcome := self._pivot(_TURN)) == UNFINISHED:
            slack = _total_slack(state.gradient, -state.gradient[basis.members[0]], self._dual.target)
            if self._steps >= _OVERRUN * self._affordable or slack * self._steps > self._overlap:
                break
        return self._optimum(outcome)

    def _pivot(self, limit: int) -> int:
        taken, outcome = pivot(*self._progress, self._tol / 10, *pivot_limits(self._dual), limit, _ROOM)
        self._steps += taken
        return outcome

    def _optimum(self, outcome: int) -> Solution | None:
        if outcome != DONE:
            return None
        state, _ = self._progress
        now = Solution(self._dual, state.beta, state.gradient)
        if not keeps_its_digits(now.dual, now.total, self._tol):
            now = Solution.at(now.dual, now.beta, self._checkpoint)
        now = verified(now, self._tol, self._checkpoint)
        return now.ended("converged", self._steps) if now.status == "converged" else None


def _sparse_sample(dual: Dual) -> Solution | None:
    """A sample's optimum, if it comes soon and has few support vectors."""
    sample = dual.part(scattered(len(dual), _SAMPLE))
    # With the bounds of all the points that each stands for, the margin would hang on a few that are there by chance.
    sample = replace(sample, bound=sample.bound * math.sqrt(len(dual) / _SAMPLE))
    state = sample.state(sample.start(), -sample.target, np.zeros(1))
    steps, outcome = pivot(state, Basis.empty(_ROOM, _SAMPLE), 0.1, *pivot_limits(sample), _FEW, _ROOM)
    is_sparse = outcome == DONE and 0 < _SPARSE * np.count_nonzero(state.beta) <= _SAMPLE
    return Solution(sample, state.beta, state.gradient, steps=steps) if is_sparse else None


def _shows_a_gap(rough: Solution) -> bool:
    """No α is at its bound, so there is no slack, and Σα is ‖w‖²."""
    return rough.free_count == np.count_nonzero(rough.beta) and rough.total * rough.dual.typical_value < _NARROW


@compiled
def _total_slack(gradient: Floats, b: float, y: Floats) -> float:
    """Σ max(0, 1 − y f), where 1 − y f = −y E."""
    total = 0.0
    for k in range(len(y)):
        total += max(0.0, -y[k] * (gradient[k] + b))
    return total
