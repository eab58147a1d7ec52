"""Whether an answer with few digits can be the optimum, rounded.

Each KKT condition alone forgives much: two decimals of α can leave f(x) unknown by ½. But one set of hidden digits
must satisfy them all. The errors are linear in those digits, so whether it exists is a linear programme.
"""

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.svm.solution import Solution

MOST_POINTS = 60  # An answer that is typed has fewer. The time of the programme grows faster than their square.


def can_be_unrounded(
    given: Solution, offsets: Floats, alpha_doubt: Floats, b_doubt: float, imbalance: float, allowed: float
) -> bool:
    """Whether α and b can move within their doubts so that Σβ is within `imbalance`, and KKT within `allowed`.

    The conditions are those that hold where `given` has its α. The user's b is the solver's minus β·offsets.
    """
    from scipy.optimize import linprog  # It is slow to import, and most answers have digits enough.

    dual, beta = given.dual, given.beta
    # The unknowns are the change in each β, and last the change in b.
    effects = np.column_stack([dual.kernel.matrix(dual.points, dual.points) + offsets, np.ones(len(dual))])
    total = np.append(np.ones(len(dual)), 0.0)
    falls, rises = beta > dual.lower, beta < dual.upper
    rows = np.vstack([effects[falls], -effects[rises], total, -total])
    room = [allowed - given.errors[falls], allowed + given.errors[rises], imbalance + beta.sum() * np.array([-1, 1])]
    lowest, highest = np.maximum(dual.lower - beta, -alpha_doubt), np.minimum(dual.upper - beta, alpha_doubt)
    limits = [*zip(lowest, highest, strict=True), (-b_doubt, b_doubt)]
    infeasible = 2
    return linprog(np.zeros(len(total)), rows, np.concatenate(room), bounds=limits).status != infeasible
