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
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.verification import verified

_MOST = 6000  # Variables. With more, pivots on the whole that fail cost so much that a sample is asked first.
_SAMPLE = 400  # A larger one would delay every problem, and a smaller one guess worse.
# Its pivots, and its variables for each support vector. Laxer limits would let in guesses that cost a second round.
_FEW, _SPARSE = 32, 20
_NARROW = 30  # Its (radius/margin)². More would take touching classes for a wide gap, and less would miss true gaps.
# Pivots × variables for a try that looks hopeful. That is about three times the cost of rounds on a working set, whose
# checks are cheap for a polynomial. With less, more tries would be given up near their end, and wasted.
_WORK, _WORK_IF_POLYNOMIAL = 810_000, 450_000
# Overlapping classes show in a total slack that stays large. Past this slack × pivots × √n, the end is seldom near.
# A higher limit would waste more pivots on an overlap, and a lower one would give up more tries just before their end.
_OVERLAP, _OVERLAP_IF_POLYNOMIAL = 5e6, 1.5e6
_TURN = 16  # Pivots between two looks at that. More would waste more on an overlap, and fewer would misjudge more.
_ROOM = 64  # For the basis. With more members each pivot would be too dear.


def by_shortcut(dual: Dual, tol: float, checkpoint: Checkpoint) -> Solution | None:
    """Of a C-SVC with few features, or None if neither shortcut suits it."""
    if len(dual) <= _MOST:
        return _by_pivots(dual, tol, checkpoint)
    if not (rough := _sparse_sample(dual)):
        return None
    if _shows_a_gap(rough) and (optimum := _by_pivots(dual, tol, checkpoint)):
        return optimum
    now = optimised(WorkingSet(dual, rough, checkpoint), None, tol, checkpoint, single=False)
    return now.ended(now.status, rough.steps + now.steps)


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


def _by_pivots(dual: Dual, tol: float, checkpoint: Checkpoint) -> Solution | None:
    """The optimum, if it is reached while the slack still falls fast."""
    work, overlap = (_WORK_IF_POLYNOMIAL, _OVERLAP_IF_POLYNOMIAL) if dual.kernel.type.polynomial else (_WORK, _OVERLAP)
    state, basis = dual.state(dual.start(), -dual.target, np.zeros(1)), Basis.empty(_ROOM, len(dual))
    steps, affordable = 0, max(work // len(dual), 3 * _TURN)
    while True:
        taken, outcome = pivot(state, basis, tol / 10, *pivot_limits(dual), _TURN, _ROOM)
        steps += taken
        if outcome == DONE:
            break
        slack = _total_slack(state.gradient, -state.gradient[basis.members[0]], dual.target)
        if outcome != UNFINISHED or steps >= affordable or slack * steps * math.sqrt(len(dual)) > overlap:
            return None
    now = Solution(dual, state.beta, state.gradient)
    if not keeps_its_digits(dual, now.total, tol):
        now = Solution.at(dual, now.beta, checkpoint)
    now = verified(now, tol, checkpoint)
    return now.ended("converged", steps) if now.status == "converged" else None


@compiled
def _total_slack(gradient: Floats, b: float, y: Floats) -> float:
    """Σ max(0, 1 − y f), where 1 − y f = −y E."""
    total = 0.0
    for k in range(len(y)):
        total += max(0.0, -y[k] * (gradient[k] + b))
    return total
