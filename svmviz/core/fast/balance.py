"""Making a guess at β feasible, by moving the variables that are nearest to the margin."""

from svmviz.core.arrays import Floats, Ints
from svmviz.core.compiled import compiled
from svmviz.core.svm.dual import Dual

_HAIR = 1e-13  # Of Σα. What is left to move below this is rounding, and moving it would leave a speck of α.


def balanced(dual: Dual, beta: Floats, distance: Floats, likely: Ints) -> Floats:
    """β with each group's sum put right. The `likely` variables go first, which mostly spares sorting them all."""
    for group, total in enumerate(dual.totals):
        if not _pour(beta, dual.lower, dual.upper, dual.group, group, total, likely[distance[likely].argsort()]):
            _pour(beta, dual.lower, dual.upper, dual.group, group, total, distance.argsort())
    return beta


@compiled
def _pour(beta: Floats, lower: Floats, upper: Floats, groups: Ints, group: int, total: float, order: Ints) -> bool:
    """Move these variables in turn until the group's sum is `total`. Returns whether they were enough."""
    lacking, hair = total, 0.0
    for k in range(len(beta)):
        own = beta[k] if groups[k] == group else 0.0
        lacking, hair = lacking - own, hair + _HAIR * abs(own)
    for k in order:
        if abs(lacking) <= hair:
            break
        if groups[k] == group:
            limit = upper[k] if lacking > 0 else lower[k]
            new = limit if abs(limit - beta[k]) <= abs(lacking) + hair else beta[k] + lacking
            lacking, beta[k] = lacking - (new - beta[k]), new
    return abs(lacking) <= hair
