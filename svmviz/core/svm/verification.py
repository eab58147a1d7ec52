"""Whether the KKT conditions really hold, or only seem to through rounding. Both solvers end here."""

import math
import sys

import numpy as np

from svmviz.core.arrays import Floats, Ints, Mask
from svmviz.core.compiled import compiled_strictly
from svmviz.core.errors import Checkpoint
from svmviz.core.svm.precise import precise_sums
from svmviz.core.svm.solution import Solution

# A gradient is trusted to within this many times its estimated rounding, which covers interpolation and running sums.
# More would send ordinary problems through the precise sums, which are some thirty times slower.
_DOUBT = 1e3
_EPSILON = sys.float_info.epsilon


def verified(solution: Solution, tol: float, checkpoint: Checkpoint) -> Solution:
    """The solution as "converged" if it can be shown to be. If not, its gradient may be more exact than it was."""
    dual = solution.dual
    most_error = 2 * _DOUBT * dual.rounding(solution.total)
    if solution.violation - most_error > solution.allowed(tol) or solution.margin_is_noise:
        return solution
    if solution.violation + most_error <= solution.allowed(tol):
        return solution.ended("converged", solution.steps)

    # Some errors will remain: but for a polynomial, the rounding of each kernel value. They may rule it out already.
    noise, free = solution.noise, solution.free
    errors = noise * (_DOUBT * _EPSILON if dual.kernel.type.polynomial else 2.0)
    if np.count_nonzero(errors[free] > solution.allowed(tol)):
        return solution

    suspects = (free | _could_be_worst(solution, _DOUBT * noise)).nonzero()[0]
    points, gradient = dual.points.take(suspects, axis=0), solution.gradient.copy()
    exact = dual.expansion(solution.beta)
    sums = precise_sums(exact, points, checkpoint)
    gradient[suspects] = sums - dual.target[suspects]
    sharper = Solution(dual, solution.beta, gradient, steps=solution.steps)
    if sharper.violation > sharper.allowed(tol) or sharper.margin_is_noise:
        return sharper

    errors = errors[suspects] + _EPSILON * (np.abs(sums) + np.abs(gradient[suspects]))  # The last rounding of each sum.
    if not _largest_violation(sharper, suspects, errors) + sharper.outline_room <= sharper.allowed(tol):
        return sharper

    # The model rounds its weights once more and predicts in ordinary precision. It must meet the conditions too.
    converged = sharper.ended("converged", solution.steps)
    stretch = converged.stretch
    model = exact if stretch == 1 else dual.expansion(stretch * solution.beta)
    slips = np.abs(model(points, checkpoint) / stretch - sums)
    if stretch != 1:
        slips = np.maximum(slips, np.abs(precise_sums(model, points, checkpoint) / stretch - sums))
    return converged if stretch * _largest_violation(sharper, suspects, errors + slips) <= tol else sharper


def _could_be_worst(solution: Solution, errors: Floats) -> Mask:
    """The variables that could belong to a maximal violating pair, if each gradient is off by up to its error."""
    dual, beta, low, high = solution.dual, solution.beta, solution.gradient - errors, solution.gradient + errors
    ends = _ends(solution, low, high)
    fallers, risers = ends[0] if len(ends) == 1 else np.array(ends).T.take(dual.group, axis=1)
    return ((beta < dual.upper) & (low <= risers)) | ((beta > dual.lower) & (high >= fallers))


def _largest_violation(solution: Solution, which: Ints, errors: Floats) -> float:
    """The most that the violation could be, if these gradients are each off by up to their error."""
    low, high = solution.gradient.copy(), solution.gradient.copy()
    low[which] -= errors
    high[which] += errors
    return max(faller - riser for faller, riser in _ends(solution, high, low))


def _ends(solution: Solution, falling: Floats, rising: Floats) -> list[tuple[float, float]]:
    """For each group, the largest `falling` where β can fall, and the smallest `rising` where it can rise."""
    dual = solution.dual
    limits = solution.beta, dual.lower, dual.upper, dual.group
    return [_group_ends(*limits, group, falling, rising) for group in range(len(dual.totals))]


@compiled_strictly
def _group_ends(
    beta: Floats, lower: Floats, upper: Floats, groups: Ints, group: int, falling: Floats, rising: Floats
) -> tuple[float, float]:
    """A NaN makes the violation infinite, so that nothing is verified through it."""
    faller, riser = -math.inf, math.inf
    for k in range(len(beta)):
        if groups[k] == group:
            if math.isnan(falling[k] - rising[k]):
                return math.inf, -math.inf
            faller = max(faller, falling[k]) if beta[k] > lower[k] else faller
            riser = min(riser, rising[k]) if beta[k] < upper[k] else riser
    return faller, riser
