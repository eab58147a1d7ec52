"""Second-order SMO without a record, for the well-conditioned problems on which it beats pivots."""

from svmviz.core.compiled import compiled
from svmviz.core.smo.rules import best_partner
from svmviz.core.smo.step import take_step
from svmviz.core.svm.state import State, load_row, violating_pair


@compiled
def descend(s: State, tol: float, limit: int) -> tuple[int, bool]:
    """Up to `limit` second-order steps. Returns how many were taken, and whether there is no more to do."""
    for steps in range(limit):
        i, _, violation = violating_pair(s)
        if violation <= tol:
            return steps, True
        load_row(s, i, s.rows[0])
        if not take_step(s, i, best_partner(s, i)):
            return steps, True
    return limit, False
