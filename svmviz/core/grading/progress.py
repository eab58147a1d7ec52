"""How far a solver got and, if its right steps stop short, why."""

import math

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.grading.locating import SEVERAL
from svmviz.core.grading.replay import LEAK, Replay
from svmviz.core.notation import listed, number, percent
from svmviz.core.svm.solution import Solution

_SAMPLE = 64
_HALF = (
    "The likely reason is half of the KKT test: no step began from a point with {}, and such points are left. "
    "Test for both y·E < −tol with α < C, and y·E > tol with α > 0."
)
_PARTNER = (
    "The likely reason is the choice of the partner: these points were passed over, although many partners would "
    "have moved them. When the first partner gives no step, try the others."
)
_PASSES = "The likely reason is too few passes, or a trace that is cut short. Let the solver run for longer."


def share_of(reached: Solution, optimum: Solution) -> float:
    best = optimum.objectives[1]
    return reached.objectives[1] / best if best > 0 and optimum.status != "not separable" else math.nan


def stated_share(share: float, reached: Solution) -> str:
    if math.isnan(share):
        return "These points cannot be separated, so with a hard margin there is no optimum to reach."
    if not reached.dual.definite:
        return f"Its dual objective is {percent(share)} of the one that svmviz reaches. This kernel has local optima."
    if not 0 <= share <= 1.001:
        return f"Its dual objective ends at {number(share)} times the optimum's, which no right steps can lead to."
    return f"Its dual objective ends at {percent(share)} of the optimum's."


def settled(reached: Solution, digit: float) -> Solution:
    """With each α that is only a speck away from a bound put on it, where it would otherwise count as free."""
    dual, alpha = reached.dual, np.abs(reached.beta)
    edge = digit + LEAK * min(alpha.max(), 1.0)
    held = np.where(alpha <= edge, 0.0, np.where(dual.bound - alpha <= edge, dual.bound, alpha))
    return Solution(dual, dual.sign * held, reached.gradient, running_b=reached.running_b)


def shortfall(r: Replay, end: Solution, tol: float) -> tuple[str, ...]:
    """Which points still violate the KKT conditions, which pair would move, and the likely reason."""
    pull, first = end.pull, int(r.trace.pairs[0, 0] - end.dual.rows[r.reading.pairs[0, 0]])
    violators = np.argsort(-pull, kind="stable")[: max(np.count_nonzero(pull > tol), 1)]
    sample = violators[:: 1 + len(violators) // _SAMPLE]
    gains = _gains(end, sample)
    i, j = np.unravel_index(gains.argmax(), gains.shape)
    numbers = end.dual.rows + first
    facts = (
        f"The KKT conditions still fail at {len(violators):,} of {len(pull):,} points, worst first: "
        f"{listed(numbers[violators], 8)} (numbered from {first}). The pair i = {numbers[sample[i]]}, j = {numbers[j]} "
        f"would have moved, and raised the objective by {number(gains[i, j])}."
    )
    chances = np.zeros(len(pull))
    chances[sample] = (gains > 1e-6 * gains.max()).mean(axis=1) * len(violators) / len(sample)
    was_busy = _was_busy(r, chances, gains[i, j])
    return facts, _half_of_the_test(r, end, violators, tol) or (_PASSES if was_busy else _PARTNER)


def _gains(end: Solution, points: Ints) -> Floats:
    """What a step on each of these points would gain, with each partner."""
    dual, beta = end.dual, end.beta
    eta = dual.diagonal[points, None] + dual.diagonal - 2 * dual.kernel.matrix(dual.points[points], dual.points)
    slope, total = end.gradient[points, None] - end.gradient, beta[points, None] + beta
    low, high = (
        np.maximum(dual.lower, total - dual.upper[points, None]),
        np.minimum(dual.upper, total - dual.lower[points, None]),
    )
    delta = np.clip(beta + slope / np.maximum(eta, 1e-12), low, high) - beta
    return delta * (slope - eta * delta / 2)


def _half_of_the_test(r: Replay, end: Solution, violators: Ints, tol: float) -> str:
    """The point that a step begins from is the one that was tested. It may be the i or the j."""
    left, moves = (end.dual.sign * end.errors)[violators], ~r.stays
    for excess, old in zip(r.y * (r.gradient + r.old_b), r.old, strict=True):
        for side, words in (1, "y·E > tol and α > 0"), (-1, "y·E < −tol and α < C"):
            one_sided = moves.sum() >= 2 * SEVERAL and (side * excess[moves] < tol).all() and old.any()
            if r.has_b and one_sided and np.mean(side * left > 0) > 0.75:
                return _HALF.format(words)
    return ""


def _was_busy(r: Replay, chances: Floats, best_gain: float) -> bool:
    """Whether the last sweep did about as well as random partners, which have these `chances` to move each point."""
    greedy = np.abs(r.slope[1:]) >= 0.99 * r.violation[:-1]
    if chances.sum() < SEVERAL or len(r.stays) % 50 == 0 or (len(greedy) >= SEVERAL and greedy.all()):
        return True  # It would have stopped by luck, or has a round number of steps, or takes the best pairs.
    moves, count = ~r.stays, len(r.dual)
    if not moves.any():
        return False
    partners, swept = sorted(r.reading.pairs[moves].T, key=lambda points: np.count_nonzero(np.diff(points) > 0))
    if len(np.unique(partners)) < min(len(partners), count) / 8:
        return False
    steps = 1 + np.count_nonzero(np.cumsum(-np.diff(swept[::-1]) % count) < count)
    gained = r.gain(r.new[1])[moves][-steps:].sum()
    passed_over = chances[swept[-1] + 1 :].sum()
    return bool(steps >= 0.3 * chances.sum() and passed_over < SEVERAL and gained >= 0.3 * best_gain)
