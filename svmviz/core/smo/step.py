"""The SMO step, written once for every SVM type and every rule.

In the signed variables β = yα, each type is the same programme:

    minimise ½ βᵀKβ − tᵀβ   with   lower ≤ β ≤ upper   and Σβ fixed within each group.

Its gradient is g = Kβ − t, so the textbook's error is E = g + b. A step adds δ to βᵢ and takes δ from βⱼ, which
changes the objective by ½ηδ² − (gⱼ − gᵢ)δ, where η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ.
"""

import math
from typing import NamedTuple

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.compiled import compiled, compiled_helper
from svmviz.core.svm.kernels import Kernel, kernel_row

_INDEX = (1 << 20) - 1
_NOBODY = -(1 << 63) + _INDEX + 1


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
    b: Floats
    """The running threshold of each group."""
    rows: Floats
    """Room for the kernel rows of i and j."""


class Move(NamedTuple):
    """The working of one step. `low` and `high` limit βⱼ, and `unclipped` is NaN when η ≤ 0."""

    eta: float
    low: float
    high: float
    unclipped: float
    beta_i: float
    beta_j: float
    b1: float
    b2: float
    b: float


@compiled
def pair_move(
    beta: tuple[float, float],
    lower: tuple[float, float],
    upper: tuple[float, float],
    error: tuple[float, float],
    k: tuple[float, float, float],
    b: float,
) -> Move:
    """Optimise the pair (i, j), given their values in that order and k = (Kᵢᵢ, Kᵢⱼ, Kⱼⱼ)."""
    eta = k[0] + k[2] - 2 * k[1]
    total, slope = beta[0] + beta[1], error[0] - error[1]
    low, high = max(lower[1], total - upper[0]), min(upper[1], total - lower[0])
    if eta > 0:
        unclipped = beta[1] + slope / eta
        new_j = min(max(unclipped, low), high)
    else:
        # No minimum lies between the ends, so take the better one. An end at infinity is no place to go.
        unclipped, new_j, best = math.nan, beta[1], 0.0
        for end in (low, high):
            gain = (end - beta[1]) * (slope - 0.5 * eta * (end - beta[1]))
            if abs(end) < math.inf and gain > best:
                new_j, best = end, gain
    # Rounding must not leave a variable a hair away from its bound, where it would count as free.
    hair = 4e-15 * max(abs(beta[0]), abs(beta[1]), abs(new_j))
    new_i = _snapped(beta[0] + (beta[1] - new_j), lower[0], upper[0], hair)
    new_j = _snapped(new_j, lower[1], upper[1], hair)

    b1 = b - error[0] - (new_i - beta[0]) * k[0] - (new_j - beta[1]) * k[1]
    b2 = b - error[1] - (new_i - beta[0]) * k[1] - (new_j - beta[1]) * k[2]
    new_b = b1 if lower[0] < new_i < upper[0] else b2 if lower[1] < new_j < upper[1] else (b1 + b2) / 2
    return Move(eta, low, high, unclipped, new_i, new_j, b1, b2, new_b)


@compiled_helper
def _snapped(value: float, lower: float, upper: float, hair: float) -> float:
    return lower if value <= lower + hair else upper if value >= upper - hair else value


@compiled
def load_row(s: State, i: int, row: Floats) -> None:
    if len(s.gram):
        for k in range(len(row)):
            row[k] = s.gram[i, k]
    else:
        kernel_row(s.kernel, s.columns, s.columns, i, row)
    row[i] = s.diagonal[i]


@compiled_helper
def take_step(s: State, i: int, j: int) -> bool:
    """Optimise the pair, whose first kernel row is loaded already. False if it cannot move."""
    beta, gradient, row_i, row_j = s.beta, s.gradient, s.rows[0], s.rows[1]
    b = s.b[s.group[i]]
    move = pair_move(
        (beta[i], beta[j]),
        (s.lower[i], s.lower[j]),
        (s.upper[i], s.upper[j]),
        (gradient[i] + b, gradient[j] + b),
        (s.diagonal[i], row_i[j], s.diagonal[j]),
        b,
    )
    change_i, change_j = move.beta_i - beta[i], move.beta_j - beta[j]
    if change_i == 0 and change_j == 0:
        return False
    load_row(s, j, row_j)
    for k in range(len(gradient)):
        gradient[k] += change_i * row_i[k] + change_j * row_j[k]
    beta[i], beta[j], s.b[s.group[i]] = move.beta_i, move.beta_j, move.b
    return True


@compiled
def ranked(value: float, index: int, eligible: bool) -> int:
    """A whole number that sorts like `value` and holds `index` in its last bits, the lower index winning ties.

    A search for the best index does not vectorise, but a maximum of whole numbers does.
    """
    bits = np.float64(value + 0.0).view(np.int64)
    bits ^= (bits >> 63) & 0x7FFF_FFFF_FFFF_FFFF
    return (int(bits) | _INDEX) - index if eligible else _NOBODY


@compiled
def winner(rank: int) -> int:
    """The index that `ranked` packed, or −1 if none was eligible."""
    return -1 if rank == _NOBODY else _INDEX - (rank & _INDEX)


@compiled
def extremes(s: State, group: int) -> tuple[int, int]:
    """The smallest error among the group's β that can rise, and the largest among those that can fall."""
    beta, gradient, b = s.beta, s.gradient, s.b[group]
    riser = faller = _NOBODY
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


@compiled_helper
def best_partner(s: State, i: int) -> int:
    """The j that gains most, (Eⱼ − Eᵢ)²/2η, given i's loaded row (Fan, Chen and Lin 2005)."""
    beta, gradient, row = s.beta, s.gradient, s.rows[0]
    g, k_ii, group = gradient[i], s.diagonal[i], s.group[i]
    best = _NOBODY
    for k in range(len(beta)):
        slope, eta = gradient[k] - g, k_ii + s.diagonal[k] - 2 * row[k]
        eligible = (s.group[k] == group) & (beta[k] > s.lower[k]) & (slope > 0)
        best = max(best, ranked(slope * slope / max(eta, 1e-12), k, eligible))
    return winner(best)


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
