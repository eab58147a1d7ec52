"""A start for a problem that differs a little from one that is solved: by some points, by C or by σ."""

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint
from svmviz.core.fast.balance import balanced
from svmviz.core.fast.single import suits_single
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.solution import Solution

# Variables × support vectors. An optimum with fewer is found afresh in a millisecond or two, and needs no second solve.
_WORTH_KEEPING = 300_000
# Variables that come or go, and a violation in margins or in C if that is more. Past either, a fresh solve is quicker.
_MANY, _FAR = 300, 20
_ON_THE_MARGIN = 0.01  # An error. The variables within it can mostly take up an edit between them.


def is_worth_keeping(solution: Solution) -> bool:
    """Only a convex problem has one optimum, wherever the search for it starts."""
    kernel = solution.dual.kernel
    large = len(solution.dual) * int(np.count_nonzero(solution.beta != 0)) > _WORTH_KEEPING
    return large and solution.status == "converged" and not kernel.type.own and kernel.definite


def earlier_rows(earlier: Floats, points: Floats) -> Ints:
    """Each point's row in the `earlier` table, or −1. With as many rows as before, points are taken to have moved."""
    if len(earlier) == len(points):
        return np.arange(len(points))
    if np.array_equal(earlier, points[: len(earlier)]):
        return np.append(np.arange(len(earlier)), np.full(len(points) - len(earlier), -1))
    mixture = np.sqrt(np.arange(2.0, 2 + points.shape[1]))  # Points that get one key by chance only spoil the guess.
    old_keys, keys = (np.einsum("ij,j->i", each, mixture) for each in (earlier, points))
    order = old_keys.argsort()
    rows = order[np.searchsorted(old_keys[order], keys).clip(max=len(order) - 1)]
    return np.where(old_keys[rows] == keys, rows, -1)


def start_for(dual: Dual, earlier: Solution, rows: Ints, checkpoint: Checkpoint) -> Solution | None:
    """Given the `earlier_rows`. None where a fresh solve would be as quick."""
    if not is_worth_keeping(earlier):
        return None
    if suits_single(dual):  # Many free variables confine an edit to its neighbourhood, however large it is.
        return _carried_over(earlier, dual, rows, checkpoint)
    start = _carried_over(earlier, dual, rows, checkpoint) if abs(len(dual) - len(earlier.dual)) <= _MANY else None
    return start if start and start.violation < _FAR * max(dual.usual_bound, 1.0) else None


def _carried_over(earlier: Solution, dual: Dual, rows: Ints, checkpoint: Checkpoint) -> Solution | None:
    """A feasible β near the earlier one. None if the problems have too little in common."""
    old = earlier.dual
    variables = np.full(2 * (max(rows.max(), old.rows.max()) + 2), -1)  # Two signs for each row, and for the row −1.
    variables[2 * old.rows + (old.sign > 0)] = np.arange(len(old))
    source = variables[2 * rows[dual.rows] + (dual.sign > 0)]
    known = source >= 0
    if 2 * np.count_nonzero(known) < len(dual) or old.svm != dual.svm or not dual.kernel.definite:
        return None
    beta = np.where(known, earlier.beta[source], 0.0)
    old_bound = old.bound[source]
    if not dual.hard and (dual.bound != old_bound).any() and (was_bound := np.abs(beta) == old_bound).any():
        # They follow C. If the others follow it too, Σβ holds.
        beta = np.where(was_bound, dual.sign * dual.bound, beta * (dual.bound / old_bound))
    distance = np.where(known, np.abs(earlier.errors[source]), 0.0)
    beta = balanced(dual, beta.clip(dual.lower, dual.upper), distance, (distance < _ON_THE_MARGIN).nonzero()[0])
    if dual.kernel != old.kernel:
        return Solution.at(dual, beta, checkpoint)

    # Where a point has stayed, its gradient needs only the terms that have changed.
    stayed = known.copy()
    stayed[np.flatnonzero(dual.points != old.points.take(source, axis=0)) // dual.points.shape[1]] = False
    change = np.bincount(source[stayed], beta[stayed], len(old)) - earlier.beta
    used = beta != 0
    changed, arrived = np.flatnonzero(change != 0), np.flatnonzero(used & ~stayed)
    if 2 * (len(changed) + len(arrived)) > np.count_nonzero(used):
        return Solution.at(dual, beta, checkpoint)
    centres, weights = np.vstack([old.points[changed], dual.points[arrived]]), np.append(change[changed], beta[arrived])
    products = (earlier.gradient + old.target)[source]
    products += Expansion(dual.kernel, centres, weights)(dual.points, checkpoint, sure_signs=False)
    products[~stayed] = dual.products(beta, dual.points.compress(~stayed, axis=0), checkpoint)
    return Solution(dual, beta, products - dual.target)
