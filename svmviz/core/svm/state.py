"""A point in the dual programme as the compiled loops take it, and what they read from it."""

import math
from typing import NamedTuple

from svmviz.core.arrays import Floats, Ints
from svmviz.core.compiled import compiled, compiled_helper
from svmviz.core.svm.kernels import TABULATED, Kernel, kernel_row
from svmviz.core.svm.ranking import NOBODY, ranked, winner


class State(NamedTuple):
    """A programme and the point reached in it, as the compiled loops take them. The last four arrays change."""

    kernel: Kernel
    columns: Floats
    gram: Floats
    """The whole kernel matrix, or an empty one where rows are cheap to compute."""
    diagonal: Floats
    target: Floats
    lower: Floats
    upper: Floats
    group: Ints
    beta: Floats
    gradient: Floats
    """Kβ − t. Adding b gives the textbook's error E."""
    b: Floats
    """The running threshold of each group."""
    rows: Floats
    """Room for the kernel rows of i and j."""


@compiled
def load_row(s: State, i: int, row: Floats) -> None:
    """row[k] = K(xᵢ, xₖ)."""
    if s.kernel.code == TABULATED:  # Its points are numbers in the matrix.
        for k in range(len(row)):
            row[k] = s.gram[int(s.columns[0, i]), int(s.columns[0, k])]
    elif len(s.gram):
        for k in range(len(row)):
            row[k] = s.gram[i, k]
    else:
        kernel_row(s.kernel, s.columns, s.columns, i, row)
    row[i] = s.diagonal[i]


@compiled
def extremes(s: State, group: int) -> tuple[int, int]:
    """The smallest error among the group's β that can rise, and the largest among those that can fall."""
    beta, gradient, b = s.beta, s.gradient, s.b[group]
    riser = faller = NOBODY
    for k in range(len(beta)):
        error, member = gradient[k] + b, s.group[k] == group
        riser = max(riser, ranked(-error, k, member & (beta[k] < s.upper[k])))
        faller = max(faller, ranked(error, k, member & (beta[k] > s.lower[k])))
    return winner(riser), winner(faller)


@compiled_helper
def violating_pair(s: State) -> tuple[int, int, float]:
    """The maximal violating pair, and its violation Eⱼ − Eᵢ (Keerthi et al. 2001)."""
    worst = (-1, -1, 0.0)
    for group in range(len(s.b)):
        i, j = extremes(s, group)
        if i >= 0 and j >= 0 and s.gradient[j] - s.gradient[i] > worst[2]:
            worst = (i, j, s.gradient[j] - s.gradient[i])
    return worst


@compiled
def objectives(s: State) -> tuple[float, float, float]:
    """‖w‖² = βᵀKβ, the dual objective tᵀβ − ½‖w‖², and the primal objective at the running b."""
    beta, first_b, last_b = s.beta, s.b[0], s.b[-1]
    norm = linear = gap = 0.0
    for k in range(len(beta)):
        error = s.gradient[k] + (last_b if s.group[k] else first_b)
        norm += beta[k] * (s.gradient[k] + s.target[k])
        linear += beta[k] * s.target[k]
        # Each variable adds to the gap what it would gain by going to the bound that its error points at.
        gap += error * (beta[k] - (s.lower[k] if error > 0 else s.upper[k] if error < 0 else 0.0))
    dual = linear - norm / 2
    if gap < math.inf:
        return norm, dual, dual + gap
    # A hard margin allows no slack. Stretch w until the worst point lies on the margin, if that can be done.
    worst = 0.0
    for k in range(len(beta)):
        error = s.gradient[k] + first_b
        worst = max(worst, -error if s.upper[k] > 0 else error)
    return norm, dual, norm / (2 * (1 - worst) ** 2) if worst < 1 else math.inf
