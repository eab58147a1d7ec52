"""Telling when w is 0, so that f is a constant and what seems to be its shape is only noise."""

import sys

import numpy as np

from svmviz.core.arrays import Floats, ends
from svmviz.core.errors import Checkpoint
from svmviz.core.fast.solver import solve
from svmviz.core.svm.solution import Solution

_MOST_NOISE = 0.05  # Of f, whose margins are at ±1. More would test more models, and less would miss loose solutions.


def constant_value(solution: Solution, checkpoint: Checkpoint) -> float | None:
    """A C-SVC's f where its w is 0, else None.

    With a definite kernel, ‖w‖² = Σ βₖ f(xₖ) and Σβ = 0. So w is 0 just when f is the same at all the points.
    """
    dual = solution.dual
    if dual.svm != "c-svc" or not _may_be_flat(solution):
        return None
    # The solver rounds beside targets of ±1. That counts too, unless C is so tiny that all of f is smaller still.
    rounding = 100 * (solution.rounding + min(sys.float_info.epsilon, 1e5 * solution.rounding))
    low, high = ends(values := _products(solution, checkpoint))
    if (spread := high - low) > rounding:
        if solution.status != "converged":
            return None
        # A small w may be real, or only what the tolerance leaves. Only the second shrinks with the tolerance.
        closer = solve(dual, max(1e-6 * spread, rounding), checkpoint)
        if np.ptp(_products(closer, checkpoint)) > max(1e-3 * spread, rounding):
            return None
    value = float(values.sum()) / len(values) + solution.b
    return value if abs(value) > max(spread, rounding) else 0.0


def _may_be_flat(solution: Solution) -> bool:
    """A quick look. The optimum's w lies within √(2 gap) of this one."""
    low, high = ends(solution.gradient + solution.dual.target)
    if high - low > _MOST_NOISE or not solution.dual.definite or not solution.total:
        return False
    if high - low <= (noise := 100 * (solution.rounding + sys.float_info.epsilon)):
        return True
    squared_norm, dual_objective, primal_objective = solution.objectives
    return squared_norm <= 2 * (primal_objective - dual_objective) + noise * solution.total


def _products(solution: Solution, checkpoint: Checkpoint) -> Floats:
    """w·φ(x) at the points, summed afresh, since the gradient loses the digits of a tiny w."""
    return solution.dual.expansion(solution.beta)(solution.dual.points, checkpoint)
