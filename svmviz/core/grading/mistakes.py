"""Mistakes that circulate in SMO code. One is named only if it explains several steps, and none contradicts it."""

from collections.abc import Iterator
from enum import Enum

import numpy as np

from svmviz.core.arrays import Floats, Mask
from svmviz.core.grading.locating import SEVERAL, Evidence, Quantity
from svmviz.core.grading.replay import Replay

_STALE_TRIALS = 12


class Mistake(Enum):
    SIGN = "Eᵢ − Eⱼ is swapped, or η has the wrong sign. With η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, add yⱼ(Eᵢ − Eⱼ)/η to αⱼ."
    NO_LABEL = "The factor yⱼ is missing from the change of αⱼ, which is yⱼ(Eᵢ − Eⱼ)/η."
    ETA_PLUS = "η adds 2Kᵢⱼ, always or where the labels differ. It is Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ whatever the labels."
    LIMITS = "The two cases of L and H are swapped. Use αⱼ − αᵢ where the labels differ, and αᵢ + αⱼ where they agree."
    BOX = "αⱼ is clipped to [0, C]. Clip it to [L, H], which keeps αᵢ in its range too."
    NO_CLIPPING = "αⱼ is not clipped. Keep it between L and H before you work out αᵢ."
    NOT_MOVED = "αᵢ is not moved. Check that the old αⱼ is a copy, made before the update."
    WRONG_WAY = "αᵢ is moved the wrong way. It must change by yᵢyⱼ(old αⱼ − new αⱼ)."
    CLIPPED_LATE = "αᵢ is worked out from the unclipped αⱼ. Clip αⱼ first."
    NO_CHANGES = "b leaves out the changes of αᵢ and αⱼ. Check that the old α are copies, made before the update."
    B2_TERMS = "b₂ is computed with b₁'s kernel terms. b₁ takes Kᵢᵢ and Kᵢⱼ, but b₂ takes Kᵢⱼ and Kⱼⱼ."
    B_CHOICE = "The wrong one of b₁ and b₂ is taken. Take b₁ if αᵢ is free, else b₂ if αⱼ is free, else their mean."
    STALE = "The error cache is stale. Every step changes the error of every point, so update them all."


def named(evidence: Evidence, faulty: Quantity | None) -> Mistake | None:
    r = evidence.r
    wrong, judged = evidence.bad_b if faulty == "b" else r.wrong_alpha, r.fair & r.finite & ~r.stays
    if r.trace.lone[evidence.first]:
        return Mistake.NOT_MOVED if r.trace.lone[~r.stays].all() and (~r.stays).sum() >= SEVERAL else None
    if faulty == "error":
        trials = np.flatnonzero(evidence.bad_b & r.free.any(axis=0))[:_STALE_TRIALS]
        return Mistake.STALE if len(trials) >= SEVERAL and all(map(evidence.is_stale, trials)) else None
    fitting = {
        mistake
        for quantity, mistake, explained in _predictions(r)
        if quantity == faulty and explained[judged].all() and (explained & wrong).sum() >= SEVERAL
    }
    return fitting.pop() if len(fitting) == 1 else None


def _predictions(r: Replay) -> Iterator[tuple[Quantity, Mistake, Mask]]:
    """Each mistake, with the steps that come out as it would make them."""
    (old_i, old_j), (new_i, new_j), (k_ii, k_ij, k_jj) = r.old, r.new, r.k

    def is_j(alpha_j: Floats) -> Mask:
        return np.abs(alpha_j - new_j) <= r.slack

    yield "alpha_j", Mistake.SIGN, is_j(r.clipped(old_j - r.slope / r.eta))
    yield "alpha_j", Mistake.NO_LABEL, is_j(r.clipped(old_j + r.y[1] * r.slope / r.eta))
    for sign in 1, -r.s:
        yield "eta", Mistake.ETA_PLUS, is_j(r.clipped(old_j + r.slope / (k_ii + k_jj + 2 * sign * k_ij)))
    yield "limits", Mistake.LIMITS, is_j(np.clip(r.unclipped, *r.limits(r.s > 0)))
    yield "limits", Mistake.BOX, is_j(np.clip(r.unclipped, 0, r.bound[1]))
    yield "limits", Mistake.NO_CLIPPING, is_j(r.unclipped)
    yield "alpha_i", Mistake.NOT_MOVED, np.abs(new_i - old_i) <= r.box
    yield "alpha_i", Mistake.WRONG_WAY, np.abs(new_i - 2 * old_i + r.partner(new_j)) <= r.box
    yield "alpha_i", Mistake.CLIPPED_LATE, np.abs(new_i - r.partner(r.unclipped)) <= r.slack

    def is_b(b1: Floats, b2: Floats) -> Mask:
        return (np.abs(np.array([b1, b2, (b1 + b2) / 2]) - r.b) <= r.b_noise).any(axis=0)

    (b1, b2), (d_i, d_j) = r.thresholds, r.y * (r.new - r.old)
    yield "b", Mistake.NO_CHANGES, is_b(*-r.gradient)
    yield "b", Mistake.B_CHOICE, is_b(b1, b2)
    yield "b", Mistake.B2_TERMS, is_b(b1, b2 + d_i * (k_ij - k_ii) + d_j * (k_jj - k_ij))
