"""How far a solver got and, if its right steps stop short, why."""

import math

import numpy as np

from svmviz.core.arrays import Floats, Ints, thinned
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
_FARTHEST = (
    "The likely reason is the choice of the partner: you take the one with the largest |Eᵢ − Eⱼ|, and it cannot move "
    "with any of these points. When it gives no step, try the others."
)
_PASSES = "The likely reason is too few passes, or a trace that is cut short. Let the solver run for longer."
_EITHER = (
    "All its steps came in one pass. If your program made more passes, the likely reason is the choice of the partner: "
    "when the first gives no step, try the others. If not, let it run for longer."
)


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
    pull, first = end.pull, r.counts_from
    violators = np.argsort(-pull, kind="stable")[: max(np.count_nonzero(pull > tol), 1)]
    sample = thinned(violators, _SAMPLE)
    gains = _gains(end, sample)
    i, j = np.unravel_index(gains.argmax(), gains.shape)
    numbers = end.dual.rows + first
    facts = (
        f"The KKT conditions still fail at {len(violators):,} of {len(pull):,} points, worst first: "
        f"{listed(numbers[violators], 8)} (numbered from {first}). The pair i = {numbers[sample[i]]}, j = {numbers[j]} "
        f"would have moved, and raised the objective by {number(gains[i, j])}."
    )
    moving, farthest = gains > 1e-6 * gains.max(), np.abs(end.gradient[sample, None] - end.gradient).argmax(axis=1)
    if not moving[np.arange(len(sample)), farthest].any() and _takes_the_farthest(r, end):
        return facts, _FARTHEST
    chances = np.zeros(len(pull))
    chances[sample] = moving.mean(axis=1) * len(violators) / len(sample)
    return facts, _half_of_the_test(r, end, violators) or _passes_or_partner(r, chances, gains[i, j])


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


def _takes_the_farthest(r: Replay, end: Solution) -> bool:
    """Whether each of the last few steps took a point with the highest or the lowest error of all."""
    dual, gradient, last = end.dual, end.gradient, np.flatnonzero(~r.stays)[::-1][: 2 * SEVERAL]
    for k in last:
        pair = r.reading.pairs[k]
        gradient = gradient - dual.kernel.matrix(dual.points, dual.points[pair]) @ (r.y * (r.new - r.old))[:, k]
        if min(gradient.max() - gradient[pair].max(), gradient[pair].min() - gradient.min()) > r.slope_noise[k]:
            return False
    return len(last) >= SEVERAL


def _half_of_the_test(r: Replay, end: Solution, violators: Ints) -> str:
    """One point of each pair passed the test. Many that would have passed only its other half were partners at most."""
    left, excess, old = (end.dual.sign * end.errors)[violators], r.excess[:, ~r.stays], r.old[:, ~r.stays]
    above, below = (excess > 0) & (old > 0), (excess < 0) & (old < r.bound[:, ~r.stays])
    halves = (1, below, above, "y·E > tol and α > 0"), (-1, above, below, "y·E < −tol and α < C")
    for side, tested, other, words in halves:
        one_sided = tested.any(axis=0).all() and other.sum() >= 3 * SEVERAL
        if r.has_b and one_sided and np.mean(side * left > 0) >= 0.5:
            return _HALF.format(words)
    return ""


def _passes_or_partner(r: Replay, chances: Floats, best_gain: float) -> str:
    """Passes, if the last did about as well as random partners, which have these `chances` to move each point."""
    greedy = np.abs(r.slope[1:]) >= 0.99 * r.violation[:-1]
    if len(r.stays) % 50 == 0 or (len(greedy) >= SEVERAL and greedy.all()):
        return _PASSES  # It has a round number of steps, or takes the best pairs.
    moves, count = ~r.stays, len(r.dual)
    if not moves[-2 * SEVERAL :].any():  # It goes on trying, and nothing moves.
        return _PARTNER
    partners, swept = sorted(r.reading.pairs[moves].T, key=lambda points: np.count_nonzero(np.diff(points) > 0))
    visited, pairs = len(np.unique(swept)), len(np.unique(swept * count + partners))
    always_the_same = pairs == visited <= len(swept) - 2 * SEVERAL
    if always_the_same or len(np.unique(partners)) < min(len(partners), count) / 8:
        return _PARTNER
    steps = 1 + np.count_nonzero(np.cumsum(-np.diff(swept[::-1]) % count) < count)
    gained = r.gain(r.new[1])[moves][-steps:].sum()
    passed_over = chances[swept[-1] + 1 :].sum()
    was_busy = steps >= 0.3 * chances.sum() and passed_over < SEVERAL and gained >= 0.3 * best_gain
    if was_busy or chances.sum() < SEVERAL:  # With so few chances, it would have stopped by luck.
        return _PASSES
    return _PARTNER if steps < len(swept) else _EITHER
