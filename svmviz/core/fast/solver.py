"""The fast way to the optimum, for `fit`, live mode and search. Recorded runs use `trace` instead.

A small problem is optimised whole. A large one is optimised a working set at a time, and after each round every
variable is checked against the true kernel, so the status never rests on a guess.
"""

import math

import numpy as np

from svmviz.core.arrays import Ints
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.fast.descent import descend
from svmviz.core.fast.pivoting import DONE, FULL, UNBOUNDED, UNFINISHED, Basis, pivot
from svmviz.core.fast.working_set import WorkingSet, subsample
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.kernels import FEW_FEATURES
from svmviz.core.svm.solution import Solution, Status
from svmviz.core.svm.state import State

_WHOLE, _WHOLE_WITH_MANY_FEATURES = 1200, 2000  # Up to this many variables, a problem needs no subsample.
_FIRST_SAMPLE, _GROWTH = 800, 4
_QUICK_TRY, _QUICK_PIVOTS = 6000, 26
_ROOM = 64  # The basis is allowed to grow by this many members at a time.
_WORK_PER_CHECK = 1 << 22  # Array elements, a few milliseconds' worth.
_MAX_ROUNDS = 2000
_PATIENCE = 4


def solve(dual: Dual, tol: float, checkpoint: Checkpoint = carry_on) -> Solution:
    """The optimum. Where there is no margin, the status says so and β = 0, so that no boundary is made up."""
    solution = None if dual.hard and _labels_clash(dual) else _solve(dual, tol, checkpoint)
    if solution is None or solution.status == "not separable" or not solution.has_margin:
        return Solution(dual, np.zeros(len(dual)), -dual.target, "not separable", solution.steps if solution else 0)
    return solution


def _solve(dual: Dual, tol: float, checkpoint: Checkpoint) -> Solution:
    """From a small subsample up to the whole, each stage giving the next its start."""
    if dual.svm == "c-svc" and _WHOLE < len(dual) <= _QUICK_TRY and dual.points.shape[1] <= FEW_FEATURES:
        # Well-separated classes need so few pivots that even one subsample would cost more.
        quick = _refine(dual, None, tol, checkpoint, most_pivots=_QUICK_PIVOTS)
        if quick.status == "converged":
            return quick
    stride, rough = 1, None
    if len(dual) > (_WHOLE if dual.points.shape[1] <= FEW_FEATURES else _WHOLE_WITH_MANY_FEATURES):
        while len(dual) > stride * _FIRST_SAMPLE:
            stride *= _GROWTH
    while stride > 1:
        rough = _refine(subsample(dual, stride), rough, 100 * tol, checkpoint)
        # With one support vector in twenty or fewer, larger samples would have little to add.
        stride = 1 if 20 * np.count_nonzero(rough.beta) <= len(rough.dual) else stride // _GROWTH
    return _refine(dual, rough, tol, checkpoint)


def _refine(dual: Dual, rough: Solution | None, tol: float, checkpoint: Checkpoint, most_pivots: int = 0) -> Solution:
    """Rounds of optimising and checking, on a working set if there is a `rough` solution to choose one by."""
    working = None if rough is None else WorkingSet(dual, rough, checkpoint)
    now, steps = Solution.at(dual, working.start if working else dual.start(), checkpoint), rough.steps if rough else 0
    # Past this size of α, rounding errors in f are larger than any tolerance worth having.
    ceiling = 1e-3 / dual.rounding(1.0) if dual.hard else math.inf
    wanted, best, idle, smo_steps = tol, math.inf, 0, 0
    for _ in range(_MAX_ROUNDS):
        members = working.members if working else np.arange(len(dual))
        part = dual if len(members) == len(dual) else dual.part(members)
        state = part.state(now.beta[members], now.gradient[members], np.zeros(len(dual.totals)))
        # Pivots go first. Once they have given way to SMO, they get another turn only when it has spent as much as
        # they would on the f free variables, which is about f²/3 steps.
        outcome = FULL
        if smo_steps == 0 or smo_steps > now.free_count**2 / 3:
            free = int(np.count_nonzero((state.lower < state.beta) & (state.beta < state.upper)))
            room = (2 * free if smo_steps else free) + _ROOM
            taken, outcome = _pivots(state, wanted, ceiling, room, most_pivots or 50 * len(part) + 1000, checkpoint)
            steps += taken
        finished = outcome == DONE
        if outcome == FULL:
            taken, finished = _smo_steps(state, wanted, smo_steps, checkpoint)
            steps, smo_steps = steps + taken, smo_steps + taken
        now = _moved(now, members, state, wanted, checkpoint)
        if outcome in (UNBOUNDED, UNFINISHED):
            return now.ended(_gave_up(dual, outcome), steps)
        wanted = now.tolerance(tol)
        if now.violation <= wanted:
            return now.ended("stalled" if now.swamped else "converged", steps)
        if (finished and working is None) or now.violation < 100 * now.rounding:
            idle, best = (0, now.violation) if now.violation < best / 2 else (idle + 1, best)
            if idle == _PATIENCE:
                return now.ended("stalled", steps)
        if working is not None:
            working.update(now, wanted)
    return now.ended("capped", steps)


def _pivots(s: State, tol: float, ceiling: float, room: int, limit: int, checkpoint: Checkpoint) -> tuple[int, int]:
    # Smooth kernels in few dimensions are the ill-conditioned ones, where even a large basis pays.
    count, most = len(s.beta), _ROOM * (2 if len(s.gram) or s.kernel.type.pointed else 5)
    basis, steps = Basis.empty(min(max(room, most), count + 1), count), 0
    while steps < limit:
        checkpoint()
        room = min(room, len(basis.members))
        chunk = min(1 + 4 * _WORK_PER_CHECK // (count * room), limit - steps)
        # Near the end a pivot costs little and removes a violator for good, so they go well past `tol`.
        taken, outcome = pivot(s, basis, tol / 10, ceiling, chunk, room)
        steps += taken
        # A basis that grows with nearly every pivot is the sign of a well-conditioned problem, which suits SMO.
        if outcome == FULL and room < len(basis.members) and steps > 1.3 * room:
            room += _ROOM
        elif outcome != UNFINISHED:
            return steps, outcome
    return steps, UNFINISHED


def _smo_steps(s: State, tol: float, so_far: int, checkpoint: Checkpoint) -> tuple[int, bool]:
    """Enough steps to outweigh the cost of setting up a round, and ever more of them when the end is slow to come."""
    count = len(s.beta)
    limit, steps, finished = max(int(count * (2 + len(s.columns) / 20)), min(so_far // 2, 20 * count)), 0, False
    while steps < limit and not finished:
        checkpoint()
        # The search for the worst pair drops the last digits, so it could stop a hair above `tol` itself.
        taken, finished = descend(s, 0.999 * tol, min(1 + _WORK_PER_CHECK // count, limit - steps))
        steps += taken
    return steps, finished


def _moved(now: Solution, members: Ints, state: State, tol: float, checkpoint: Checkpoint) -> Solution:
    """The whole problem's β and gradient after a round."""
    dual, beta = now.dual, now.beta.copy()
    beta[members] = state.beta
    change = beta - now.beta
    if 4 * len(members) > len(dual) and dual.rounding(np.abs(beta).sum() + np.abs(change).sum()) < 1e-7 * tol:
        # The round's own gradient is far more exact than needed, so only the other variables' is brought up to date.
        gradient = now.gradient.copy()
        gradient[members] = state.gradient
        if len(members) < len(dual):
            others = np.delete(np.arange(len(dual)), members)
            gradient[others] += dual.expansion(change)(dual.points.take(others, axis=0), checkpoint)
        return Solution(dual, beta, gradient)
    if 2 * np.count_nonzero(change != 0) < np.count_nonzero(beta != 0) and now.violation > 100 * now.rounding:
        return Solution(dual, beta, now.gradient + dual.expansion(change)(dual.points, checkpoint))
    return Solution.at(dual, beta, checkpoint)


def _gave_up(dual: Dual, outcome: int) -> Status:
    # The distance kernels separate any distinct points, even where the arithmetic cannot show it.
    return "not separable" if outcome == UNBOUNDED and not dual.kernel.uses_distance else "capped"


def _labels_clash(dual: Dual) -> bool:
    """Whether two points with opposite labels are at one place."""
    places, labelled = (len(np.unique(rows, axis=0)) for rows in (dual.points, np.c_[dual.points, dual.sign]))
    return places != labelled
