"""The mistakes that circulate in SMO code, and the numbers that each would give."""

from collections.abc import Iterator, Sequence
from enum import Enum

from svmviz.core.smo.step import Pair
from svmviz.core.smo.working import Working


class Mistake(Enum):
    """In order of preference, where several explain the same numbers."""

    SIGN = (
        "Eᵢ − Eⱼ is swapped, or η has the wrong sign. With η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, add yⱼ(Eᵢ − Eⱼ)/η to αⱼ; "
        "with η = 2Kᵢⱼ − Kᵢᵢ − Kⱼⱼ, subtract it."
    )
    LIMITS = (
        "the two cases of L and H are swapped. Where yᵢ ≠ yⱼ they come from αⱼ − αᵢ, and where yᵢ = yⱼ from αᵢ + αⱼ."
    )
    NO_CLIPPING = "αⱼ is not clipped. Keep it between L and H before you work out αᵢ."
    NOT_MOVED = "αᵢ is not moved. It must change by −yᵢyⱼΔαⱼ; check that the old αⱼ is a copy, made before the update."
    WRONG_WAY = "αᵢ is moved the wrong way. It must change by yᵢyⱼ(old αⱼ − new αⱼ)."
    CLIPPED_LATE = "αᵢ is worked out from the unclipped αⱼ. Clip αⱼ first."
    NO_LABEL = "the factor yⱼ is missing from the change of αⱼ, which is yⱼ(Eᵢ − Eⱼ)/η."
    CONCAVE = (
        "η is negative here, so the usual formula finds the worst αⱼ. Take the better of L and H, or skip the pair."
    )
    B2_TERMS = "b₂ is computed with b₁'s kernel terms. b₁ takes Kᵢᵢ and Kᵢⱼ, but b₂ takes Kᵢⱼ and Kⱼⱼ."
    B_SIGN = "b has the opposite sign, as in Platt's paper and LIBSVM's rho. Here f(x) = Σ αᵢyᵢK(xᵢ, x) + b."
    B_CHOICE = "the wrong one of b₁ and b₂ is taken. Take b₁ if αᵢ is free, else b₂ if αⱼ is free, else their mean."
    STALE = "a stale error cache. Every step changes the error of every point, so update them all or compute E afresh."
    START = "a start that breaks Σ αᵢyᵢ = 0, which no step can mend. Start with every α at 0."


def mistaken_alphas(w: Working, old_errors: Sequence[Pair]) -> Iterator[tuple[Mistake, Pair]]:
    """`old_errors` are the values of Eᵢ and Eⱼ that a cache could still hold."""
    (old_i, old_j), (bound_i, bound_j), slope = w.old, w.bound, w.error[0] - w.error[1]
    yield Mistake.NOT_MOVED, (old_i, w.new[1])
    yield Mistake.WRONG_WAY, (2 * old_i - w.new[0], w.new[1])
    if not w.eta:
        return

    def step(slope: float, low: float = w.low, high: float = w.high) -> Pair:
        alpha_j = min(max(old_j + w.y[1] * slope / w.eta, low), high)
        return float(w.partner(alpha_j)), alpha_j

    if w.y[0] == w.y[1]:
        swapped = max(0.0, old_j - old_i), min(bound_j, bound_i + old_j - old_i)
    else:
        swapped = max(0.0, old_i + old_j - bound_i), min(bound_j, old_i + old_j)
    unclipped = step(slope, -float("inf"), float("inf"))
    yield Mistake.SIGN, step(-slope)
    yield Mistake.LIMITS, step(slope, *swapped)
    yield Mistake.NO_CLIPPING, unclipped
    yield Mistake.CLIPPED_LATE, (unclipped[0], w.new[1])
    yield Mistake.NO_LABEL, step(w.y[1] * slope)
    if w.eta < 0:
        yield Mistake.CONCAVE, step(slope)
    for error_i, error_j in old_errors:
        yield Mistake.STALE, step(error_i - error_j)


def mistaken_thresholds(w: Working, old_errors: Sequence[Pair], shift: float) -> Iterator[tuple[Mistake, float]]:
    """The b of a step whose α are right. The solver's b is the student's plus `shift`."""
    k_ii, k_ij, k_jj = w.k
    first = w.y[0] * (w.new[0] - w.old[0]) * (k_ij - k_ii)
    second = w.y[1] * (w.new[1] - w.old[1]) * (k_jj - k_ij)
    # Rounding can leave their α a hair inside its bound, so any of the three choices of b may have been made.
    for slip in (first + second, first, second):
        for b in (w.b2 + slip, (w.b1 + w.b2 + slip) / 2):
            yield Mistake.B2_TERMS, b
    yield Mistake.B_SIGN, 2 * shift - w.b
    for b in (w.b2, (w.b1 + w.b2) / 2):
        yield Mistake.B_CHOICE, b
    for error_i, error_j in old_errors:
        b1, b2 = w.b1 + w.error[0] - error_i, w.b2 + w.error[1] - error_j
        for b in (b1, b2, (b1 + b2) / 2):
            yield Mistake.STALE, b
