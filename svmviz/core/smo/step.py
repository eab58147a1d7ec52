"""The SMO step, written once for every SVM type and every rule. It is `takeStep` in Platt (1998).

The paper's points 1 and 2 are i and j here, and its threshold is −b. Its α are signed, β = yα, so that its two cases
y₁ = y₂ and y₁ ≠ y₂ become one: whatever βⱼ gains, βᵢ loses. Moving βⱼ by δ raises the dual objective by

    (Eᵢ − Eⱼ) δ − ½ η δ²,   where   η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ   and   Eₖ = f(xₖ) − yₖ.
"""

import math
from typing import NamedTuple

from svmviz.core.compiled import compiled, compiled_helper
from svmviz.core.svm.state import State, load_row

Pair = tuple[float, float]
"""A value for i, and one for j."""

# A β this close to a bound, for its size, is put on it. Less would leave β a rounding error away, where it would count
# as free. More would disturb Σβ.
_HAIR = 4e-15


class Move(NamedTuple):
    """The working of one step. L and H limit βⱼ, and `unclipped` is NaN when η ≤ 0."""

    eta: float
    L: float
    H: float
    unclipped: float
    beta_i: float
    beta_j: float
    b1: float
    b2: float
    b: float


@compiled
def pair_move(beta: Pair, lower: Pair, upper: Pair, E: Pair, K: tuple[float, float, float], b: float) -> Move:
    """The best values for a pair, with all the other β held."""
    (beta_i, beta_j), (E_i, E_j), (K_ii, K_ij, K_jj) = beta, E, K
    (lower_i, lower_j), (upper_i, upper_j) = lower, upper
    eta = K_ii + K_jj - 2 * K_ij

    # The line βᵢ + βⱼ = total crosses the box from βⱼ = L to βⱼ = H.
    total, slope = beta_i + beta_j, E_i - E_j
    L, H = max(lower_j, total - upper_i), min(upper_j, total - lower_i)

    if eta > 0:
        unclipped = beta_j + slope / eta
        new_j = min(max(unclipped, L), H)
    else:
        # No peak lies between the ends, so take the better one. An end at infinity is no place to go.
        unclipped, new_j, best_gain = math.nan, beta_j, 0.0
        for end in (L, H):
            delta = end - beta_j
            gain = delta * (slope - 0.5 * eta * delta)
            if abs(end) < math.inf and gain > best_gain:
                new_j, best_gain = end, gain

    hair = _HAIR * max(abs(beta_i), abs(beta_j), abs(new_j))
    new_i = _snapped(beta_i + (beta_j - new_j), lower_i, upper_i, hair)
    new_j = _snapped(new_j, lower_j, upper_j, hair)

    # b₁ makes the new Eᵢ zero, and b₂ the new Eⱼ. A free point must have no error, so its b is the right one.
    b1 = b - E_i - (new_i - beta_i) * K_ii - (new_j - beta_j) * K_ij
    b2 = b - E_j - (new_i - beta_i) * K_ij - (new_j - beta_j) * K_jj
    if lower_i < new_i < upper_i:
        new_b = b1
    elif lower_j < new_j < upper_j:
        new_b = b2
    else:
        new_b = (b1 + b2) / 2
    return Move(eta, L, H, unclipped, new_i, new_j, b1, b2, new_b)


@compiled_helper
def _snapped(value: float, lower: float, upper: float, hair: float) -> float:
    return lower if value <= lower + hair else upper if value >= upper - hair else value


@compiled_helper
def take_step(s: State, i: int, j: int) -> bool:
    """Move the pair, and bring every error up to date. False if it cannot move. `s.rows[0]` holds i's kernel row."""
    beta, gradient, K_i, K_j = s.beta, s.gradient, s.rows[0], s.rows[1]
    b = s.b[s.group[i]]
    move = pair_move(
        beta=(beta[i], beta[j]),
        lower=(s.lower[i], s.lower[j]),
        upper=(s.upper[i], s.upper[j]),
        E=(gradient[i] + b, gradient[j] + b),
        K=(s.diagonal[i], K_i[j], s.diagonal[j]),
        b=b,
    )
    delta_i, delta_j = move.beta_i - beta[i], move.beta_j - beta[j]
    if delta_i == 0 and delta_j == 0:
        return False
    load_row(s, j, K_j)
    for k in range(len(gradient)):  # The paper's error cache, kept without b so that a new b changes nothing here.
        gradient[k] += delta_i * K_i[k] + delta_j * K_j[k]
    beta[i], beta[j], s.b[s.group[i]] = move.beta_i, move.beta_j, move.b
    return True
