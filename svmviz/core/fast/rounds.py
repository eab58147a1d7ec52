"""Rounds on a working set. After each, every variable is checked against the true kernel, so no status is a guess."""

import math
import sys

import numpy as np

from svmviz.core.errors import Checkpoint
from svmviz.core.fast.descent import descend
from svmviz.core.fast.pivoting import DONE, FULL, UNBOUNDED, UNFINISHED, Basis, pivot
from svmviz.core.fast.single import SingleSmo
from svmviz.core.fast.working_set import WHOLE, Whole, WorkingSet
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.solution import SURE_MARGIN, Solution
from svmviz.core.svm.state import State
from svmviz.core.svm.verification import verified

_ROOM = 64  # The basis grows by this many members at a time. More would delay the turn to SMO, and fewer hurry it.
_FAR = 1e4  # In typical kernel values. A nearer anchor costs under four digits, and a lower limit restarts more bases.
_WORK_PER_CHECK = 1 << 22  # Array elements, a few milliseconds' worth. More would be slower to cancel.
_MAX_ROUNDS = 2000  # Far more than a solve needs. It only bounds the wait for one that crawls.
_PATIENCE = 4  # Rounds at the limit of rounding before a stall. Each may be lucky, but a hopeless solve pays for all.


def optimised(working: Whole, now: Solution | None, tol: float, checkpoint: Checkpoint, *, single: bool) -> Solution:
    if single:
        now = _approach(working, now, tol, checkpoint)
        if now.status == "converged":
            return now
    if now is not None and len(now.dual) > WHOLE:
        working = WorkingSet(now.dual, now, checkpoint)
    return _refine(working, now, tol, checkpoint)


def _approach(working: Whole, now: Solution | None, tol: float, checkpoint: Checkpoint) -> Solution:
    """Rounds in single precision, each checked in double, for as long as they get somewhere."""
    dual, steps, wanted, smo = working.dual, now.steps if now else 0, tol, None
    while True:
        before = working.part(now, checkpoint)
        now = before if before.dual is dual else now
        smo = smo if smo and smo.dual is before.dual else SingleSmo(before.dual, checkpoint)
        after = smo.run(before, 0.95 * wanted, steps)  # The rest of the tolerance is left for its rounding.
        beta = working.placed(after.beta, now.beta if now else working.start)
        rise = smo.rise(before, after) if before.dual is dual else None
        now = now.moved_to(beta, checkpoint, rise) if now else Solution.at(dual, beta, checkpoint)
        now = verified(now, tol, checkpoint)
        if now.status == "converged" or after.status != "converged" or after.steps == steps:
            return now.ended(now.status, after.steps)
        steps, wanted = after.steps, now.tolerance(tol)
        drift = np.abs(now.gradient[working.members] - after.gradient).max()
        if now.violation <= wanted or not drift < before.violation / 10:
            return now.ended(now.status, steps)
        working.update(now, wanted)


def _refine(working: Whole, now: Solution | None, tol: float, checkpoint: Checkpoint) -> Solution:
    """Rounds of optimising and checking in double precision, from `now` if there is one."""
    dual, steps = working.dual, now.steps if now else 0
    wanted, best, idle, smo_steps, refused_at = tol, math.inf, 0, 0, -1
    for _ in range(_MAX_ROUNDS):
        before = working.part(now, checkpoint)
        now = before if before.dual is dual else now
        state = before.dual.state(before.beta.copy(), before.gradient.copy(), np.zeros(len(dual.totals)))
        # Pivots go first. Once they have given way to SMO, they get another turn when it has spent as much as they
        # would on the f free variables, which is about f²/40 steps. Much sooner would cut short an SMO that is winning.
        outcome = FULL
        if smo_steps == 0 or smo_steps > before.free_count**2 / 40:
            free, noise = before.free_count, (now or before).rounding
            # Near the end a pivot costs little and removes a violator for good, so they go on, but not into the noise.
            aim, room = min(wanted, max(wanted / 10, 10 * noise)), (2 * free if smo_steps else free) + _ROOM
            taken, outcome = _pivots(dual, state, aim, room, checkpoint)
            steps += taken
        finished = outcome == DONE
        if outcome == FULL:
            taken, finished = _smo_steps(state, wanted, smo_steps, checkpoint)
            steps, smo_steps = steps + taken, smo_steps + taken
        if now is not None and steps == refused_at:  # Nothing has moved, so the check would only fail again.
            return now.ended("stalled", steps)
        now = _moved(now, Solution(before.dual, state.beta, state.gradient), working, wanted, checkpoint)
        if outcome in (UNBOUNDED, UNFINISHED):
            return now.ended("stalled", steps)
        now = verified(now, tol, checkpoint)
        if now.status == "converged":
            return now.ended("converged", steps)
        wanted, least = now.tolerance(tol), _least_margin(now, tol)
        seems_done = now.violation <= wanted
        if (seems_done and now.margin_is_noise) or abs(now.half_band) + now.violation < least:
            return now.ended("stalled", steps)
        if seems_done:
            refused_at = steps
            wanted /= 2  # That leaves the other half for what rounding could hide.
        if seems_done or (finished and not isinstance(working, WorkingSet)) or _is_noise(now):
            idle, best = (0, now.violation) if now.violation < best / 2 else (idle + 1, best)
            if idle == _PATIENCE:
                return now.ended("stalled", steps)
        if least < now.violation < before.violation:
            wanted = max(wanted, least)  # That may show ρ to be less, and the last digits take most of the pivots.
        working.update(now, wanted)
    assert now is not None
    return now.ended("capped", steps)


def _least_margin(now: Solution, tol: float) -> float:
    """A ν-SVC's ρ below this has under three digits, and a kernel of distance is then rounded too much for `tol`."""
    if now.dual.svm != "nu-svc" or not now.dual.kernel.uses_distance:
        return 0.0
    return now.rounding / max(tol, 1 / SURE_MARGIN)


def _is_noise(now: Solution) -> bool:
    """Whether further rounds may get nowhere, since ν-SVC's w is lost in rounding, or the violation nearly is."""
    if now.margin_is_noise and now.w_is_noise:
        return True
    near = now.violation / 100
    return near < now.dual.rounding(now.total) and near < float(now.noise[now.worst_pairs].max())


def pivot_limits(dual: Dual) -> tuple[float, float]:
    """The `ceiling` and the `far` of pivots."""
    # Past this size of α, rounding spoils a typical f in its third digit, and no tolerance worth having can be met.
    ceiling = 1e-3 / sys.float_info.epsilon / dual.typical_value if dual.hard else math.inf
    return ceiling, _FAR * dual.typical_value


def _pivots(dual: Dual, s: State, tol: float, room: int, checkpoint: Checkpoint) -> tuple[int, int]:
    # A pivot costs in proportion to the basis. Smooth kernels in few dimensions are the ill-conditioned ones, where
    # even a large basis is cheaper than SMO.
    count, most = len(s.beta), _ROOM * (2 if len(s.gram) or s.kernel.type.pointed else 5)
    basis, steps = Basis.empty(min(max(room, most), count + 1), count), 0
    # A variable seldom needs more than a few pivots, so at the usual limit they are going round in circles.
    limit = 50 * count + 1000
    while steps < limit:
        checkpoint()
        room = min(room, len(basis.members))
        chunk = min(1 + 4 * _WORK_PER_CHECK // (count * room), limit - steps)
        taken, outcome = pivot(s, basis, tol, *pivot_limits(dual), chunk, room)
        steps += taken
        # A basis that grows with nearly every pivot is the sign of a well-conditioned problem, which suits SMO.
        # Asking for more than 1.3 pivots a member would leave SMO problems on which it zigzags.
        if outcome == FULL and room < len(basis.members) and steps > 1.3 * room:
            room += _ROOM
        elif outcome != UNFINISHED:
            return steps, outcome
    return steps, UNFINISHED


def _smo_steps(s: State, tol: float, so_far: int, checkpoint: Checkpoint) -> tuple[int, bool]:
    """Enough steps to outweigh the cost of setting up a round, and ever more of them when the end is slow to come."""
    count = len(s.beta)
    # A round's set-up grows with the features. A longer round spreads that cost, but stays longer with a stale set.
    limit, steps, finished = max(int(count * (2 + len(s.columns) / 20)), min(so_far // 2, 20 * count)), 0, False
    while steps < limit and not finished:
        checkpoint()
        # The search for the worst pair drops the last digits, so it could stop a hair above `tol` itself.
        taken, finished = descend(s, 0.999 * tol, min(1 + _WORK_PER_CHECK // count, limit - steps))
        steps += taken
    return steps, finished


def _moved(now: Solution | None, after: Solution, working: Whole, tol: float, checkpoint: Checkpoint) -> Solution:
    """The whole problem's β and gradient, given the members' `after` a round."""
    dual, beta = working.dual, working.placed(after.beta, now.beta if now else working.start)
    if now is None:
        return Solution.at(dual, beta, checkpoint)
    # The round's own gradient is kept where that spares a quarter of the work or more.
    if 4 * len(after.dual) <= len(dual) or not keeps_its_digits(dual, now.total + after.total, tol):
        return Solution.at(dual, beta, checkpoint) if _is_noise(now) else now.moved_to(beta, checkpoint)
    if after.dual is dual:
        return after
    gradient, others = working.placed(after.gradient, now.gradient), np.delete(np.arange(len(dual)), working.members)
    gradient[others] += dual.products(beta - now.beta, dual.points.take(others, axis=0), checkpoint)
    return Solution(dual, beta, gradient)


def keeps_its_digits(dual: Dual, total: float, tol: float) -> bool:
    """Whether a running gradient's rounding stays far below `tol`, after millions of steps among α of this total."""
    return dual.rounding(total) < 5e-8 * tol
