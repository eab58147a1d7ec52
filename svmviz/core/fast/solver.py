"""The fast way to the optimum, for `fit`, live mode and search. Recorded runs use `trace` instead.

A small problem is optimised whole. A large one is optimised a working set at a time, which the optimum of a
coarser problem chooses. The tuned numbers in this package trade time only.
"""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.fast.coarse import coarse_sizes, coarsened
from svmviz.core.fast.quick import Shortcuts
from svmviz.core.fast.rounds import optimised
from svmviz.core.fast.separation import has_few_features, labels_clash, means_meet, nearest_means
from svmviz.core.fast.single import suits_single
from svmviz.core.fast.working_set import WHOLE, Whole, WorkingSet
from svmviz.core.process_wide import one_blas_thread
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.kernels import FEW_FEATURES, OWN
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.verification import verified

_WHOLE_IF_DEAR = 1600  # Where a check of all variables is dear: under the Gaussian kernel, and with many features.
_WHOLE_IN_SINGLE = 15_000  # With many free variables a coarse problem tells little, so it takes far more to repay one.
_ROUGH = 100  # A coarse problem's tolerance, in `tol`. Its optimum is only a guess, so more digits would be wasted.


def solve(dual: Dual, tol: float, checkpoint: Checkpoint = carry_on) -> Solution:
    """The optimum. Where no margin can exist, the status says so and β = 0, so that no boundary is made up."""
    solution = None if dual.hard and labels_clash(dual) else _solve(dual, tol, checkpoint)
    if solution is None or _has_no_margin(solution, checkpoint):
        return Solution(dual, np.zeros(len(dual)), -dual.target, "not separable", solution.steps if solution else 0)
    return solution


def solve_from(start: Solution, tol: float, checkpoint: Checkpoint) -> Solution:
    """The optimum of a convex problem, from near it. Only a fresh start may decide that there is none."""
    solution = verified(start, tol, checkpoint)  # An edit far from the margin changes nothing.
    if solution.status != "converged":
        solution = optimised(Whole(start.dual, start.beta), solution, tol, checkpoint, single=suits_single(start.dual))
    return solution if solution.status == "converged" else solve(start.dual, tol, checkpoint)


def _has_no_margin(solution: Solution, checkpoint: Checkpoint) -> bool:
    dual = solution.dual
    if solution.status == "converged" or not (dual.hard or dual.svm == "nu-svc"):
        return False
    if not dual.hard and labels_clash(dual):  # First, since the other evidence can take many seconds.
        return True
    if not has_few_features(dual):
        return False
    if not dual.hard and means_meet(dual, solution.beta, checkpoint):
        return True
    # Any margin at all ends this search, so its tolerance can be loose.
    return means_meet(dual, _solve(nearest_means(dual), 1e-3, checkpoint).beta, checkpoint)


def _solve(dual: Dual, tol: float, checkpoint: Checkpoint) -> Solution:
    if dual.kernel.code == OWN:
        return replace(_solve(dual.tabulated(checkpoint), tol, checkpoint), dual=dual)
    single, few = suits_single(dual), dual.points.shape[1] <= FEW_FEATURES
    dear = not few or (dual.kernel.type.gaussian and dual.svm == "c-svc")
    if len(dual) <= (_WHOLE_IN_SINGLE if single else _WHOLE_IF_DEAR if dear else WHOLE):
        return optimised(Whole(dual), None, tol, checkpoint, single=single)
    with one_blas_thread if few else nullcontext():  # Each of its small products would switch to that and back.
        shortcuts = Shortcuts(dual, tol, checkpoint) if few and not single and dual.svm == "c-svc" else None
        if shortcuts and (solution := shortcuts.at_once()):
            return solution
        return _coarse_to_fine(dual, tol, checkpoint, shortcuts, single=single)


def _coarse_to_fine(
    dual: Dual, tol: float, checkpoint: Checkpoint, shortcuts: Shortcuts | None, *, single: bool
) -> Solution:
    """Each problem's optimum chooses the working set of the next."""
    rough, steps = None, 0
    for size in coarse_sizes(dual, dense=single):
        smaller, cells = coarsened(dual, size)
        working = WorkingSet(smaller, rough, checkpoint, generous=single) if rough else Whole(smaller)
        rough = optimised(working, None, _ROUGH * tol, checkpoint, single=single)
        steps += rough.steps
        if cells is not None and dual.kernel.type.linear and rough.w_is_noise:
            # Shared out among each cell's points, its β gives the same w of 0, which could choose no working set.
            shared = Solution.at(dual, dual.bound * (rough.beta / smaller.bound)[cells], checkpoint)
            if rough.margin_is_noise:
                return shared.ended("stalled", steps)
            if (shared := verified(shared, tol, checkpoint)).status == "converged":
                return shared.ended("converged", steps)
        if shortcuts and (solution := shortcuts.after(rough)):
            return solution
        # With one support vector in eight or fewer, finer problems would have little to add.
        if 8 * np.count_nonzero(rough.beta) <= len(smaller):
            break
    assert rough is not None
    now = optimised(WorkingSet(dual, rough, checkpoint, cells, generous=single), None, tol, checkpoint, single=single)
    return now.ended(now.status, steps + now.steps)
