"""Whether the KKT conditions really hold, or only seem to through rounding. Both solvers end here."""

import math
import sys

import numpy as np

from svmviz.core.arrays import Floats, Mask
from svmviz.core.errors import Checkpoint
from svmviz.core.svm.precise import precise_sums
from svmviz.core.svm.solution import Solution

# A gradient is trusted to within this many times its estimated rounding, which covers interpolation and running sums.
# More would send ordinary problems through the precise sums, which are some thirty times slower.
_DOUBT = 1e3
_EPSILON = sys.float_info.epsilon

_Movers = list[tuple[Mask, Mask]]
"""For each group, the β that can rise and those that can fall."""


def verified(solution: Solution, tol: float, checkpoint: Checkpoint) -> Solution:
    """The solution as "converged" if it can be shown to be. If not, its gradient may be more exact than it was."""
    dual = solution.dual
    most_error = 2 * _DOUBT * dual.rounding(solution.total)
    if solution.violation - most_error > solution.allowed(tol) or solution.margin_is_noise:
        return solution
    if solution.violation + most_error <= solution.allowed(tol):
        return solution.ended("converged", solution.steps)

    # Some errors will remain: but for a polynomial, the rounding of each kernel value. They may rule it out already.
    errors = solution.noise * (_DOUBT * _EPSILON if dual.kernel.type.polynomial else 2.0)
    if errors[solution.free].max(initial=0.0) > solution.allowed(tol):
        return solution

    movers = _movers(solution)
    suspects = solution.free | _could_be_worst(solution.gradient, _DOUBT * solution.noise, movers)
    points, gradient = dual.points.compress(suspects, axis=0), solution.gradient.copy()
    sums = precise_sums(dual.expansion(solution.beta), points, checkpoint)
    gradient[suspects] = sums - dual.target[suspects]
    sharper = Solution(dual, solution.beta, gradient, steps=solution.steps)
    if sharper.violation > sharper.allowed(tol) or sharper.margin_is_noise:
        return sharper

    errors[suspects] += _EPSILON * (np.abs(sums) + np.abs(gradient[suspects]))  # The last rounding of each sum.
    errors[~suspects] = 0.0
    if not _largest_violation(gradient, errors, movers) + sharper.outline_room <= sharper.allowed(tol):
        return sharper

    # The model rounds its weights once more and predicts in ordinary precision. It must meet the conditions too.
    converged = sharper.ended("converged", solution.steps)
    stretch = converged.stretch
    model = dual.expansion(stretch * solution.beta)
    versions = [model(points, checkpoint)] + ([precise_sums(model, points, checkpoint)] if stretch != 1 else [])
    errors[suspects] += np.abs(np.array(versions) / stretch - sums).max(axis=0)
    return converged if stretch * _largest_violation(gradient, errors, movers) <= tol else sharper


def _could_be_worst(gradient: Floats, errors: Floats, movers: _Movers) -> Mask:
    """The variables that could belong to a maximal violating pair, if each gradient is off by up to its error."""
    low, high = gradient - errors, gradient + errors
    found = np.zeros(len(errors), bool)
    for risers, fallers in movers:
        found |= risers & (low <= high[risers].min(initial=math.inf))
        found |= fallers & (high >= low[fallers].max(initial=-math.inf))
    return found


def _largest_violation(gradient: Floats, errors: Floats, movers: _Movers) -> float:
    """The most that the violation could be, if each gradient is off by up to its error."""
    low, high = gradient - errors, gradient + errors
    gaps = [high[fall].max(initial=-math.inf) - low[rise].min(initial=math.inf) for rise, fall in movers]
    return float(np.max(gaps))


def _movers(solution: Solution) -> _Movers:
    dual, beta = solution.dual, solution.beta
    members = [dual.group == group for group in range(len(dual.totals))]
    return [(member & (beta < dual.upper), member & (beta > dual.lower)) for member in members]
