"""A replayed trace in words, and its numbers beside the right ones."""

import math

import numpy as np

from svmviz.core.grading.locating import Evidence, Quantity
from svmviz.core.grading.mistakes import Mistake, named
from svmviz.core.grading.replay import Replay
from svmviz.core.models.given import Compared, Remark
from svmviz.core.notation import number

_PLACES: dict[Quantity | None, str] = {
    "start": "The fault is in the α that the run starts from.",
    "pair": "The fault is in the choice of the pair, which must be two different points. Look for a −1 that means "
    "“none found”, and is then used as an index.",
    "error": "The fault is in the errors. Check that E = Σ αₖyₖK(xₖ, x) + b − y, and that a cache is renewed for "
    "every point after every step.",
    "eta": "The fault is in η. It is Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, and where that is not above 0 the step must not divide by it.",
    "limits": "The fault is in the limits: in L and H, or in clipping αⱼ to them.",
    "alpha_j": "The fault is in the new αⱼ, which is αⱼ + yⱼ(Eᵢ − Eⱼ)/η before it is clipped.",
    "alpha_i": "The fault is in the new αᵢ. It must change by yᵢyⱼ(old αⱼ − new αⱼ), so that Σ αy stays 0.",
    "b": "The fault is in b: in b₁ and b₂, in the choice between them, or in the b that goes into E.",
    None: "The numbers do not tell which quantity is at fault. More steps, more digits and b in every row would help.",
}
OTHER_SIGN = "Your b is the negative of the b here, as with Platt's sign or the other class as positive."
STUCK = "From there on nothing moves. Check the tests by which your program skips a pair, and its L and H."
NEVER_MOVES = (
    f"Either of two mistakes keeps every α at 0, and the numbers cannot tell them apart. {Mistake.SIGN.value} "
    f"Or: {Mistake.LIMITS.value}"
)


def opening(r: Replay, k: int) -> str:
    step, (i, j) = r.trace.steps[k], r.trace.pairs[k]
    base = "" if r.counts_from else ", numbered from 0"  # The canvas counts from 1.
    if r.trace.lone[k]:
        return f"Step {step} is the first wrong one. It changes the α of point {j} with no partner."
    return f"Step {step} (i = {i}, j = {j}{base}) is the first wrong one. {_symptom(r, k)}"


def _symptom(r: Replay, k: int) -> str:
    if r.unpaired[k]:
        return "Its i and j are not two of the points."
    if not r.finite[k]:
        return "An α is missing or has overflowed."
    if not r.wrong[k] and not r.unusual_b[k] and not r.stays[k]:
        return ""
    if r.stays[k]:
        return "The pair is left as it was, although it could have moved."
    if not r.wrong_alpha[k]:
        return "Its α are right, but b is not."
    return "Its α are not the pair's optimum." if r.kept[k] else "Its α change Σ αy."


def explained(evidence: Evidence, faulty: Quantity | None) -> tuple[str, ...]:
    """Where the fault is, what their numbers imply there, and the mistake if there is no doubt of it."""
    r, words = evidence.r, _PLACES[faulty]
    shows = evidence.telling & (faulty in ("error", "eta", "limits")) & ~r.trace.lone
    k = evidence.first if implied(r, evidence.first, faulty) or not shows.any() else int(shows.argmax())
    for name, yours, right in implied(r, k, faulty):
        sign = "=" if faulty != "limits" or _is_stopped(r, k) else "≥" if yours > right else "≤"
        words += (
            f" At step {r.trace.steps[k]} your numbers imply {name} {sign} {number(yours, 6)}, "
            f"where {number(right, 6)} is right."
        )
    mistake = named(evidence, faulty)
    return (words, f"One mistake explains every step. {mistake.value}") if mistake else (words,)


def _is_stopped(r: Replay, k: int) -> bool:
    return bool(abs(r.new[1, k] - r.unclipped[k]) > r.slack[k])


def implied(r: Replay, k: int, faulty: Quantity | None) -> list[Compared]:
    """The value of the faulty quantity that would lead to their kth step, if that step shows one."""
    alpha_j, move, shows = r.new[1, k], r.new[1, k] - r.old[1, k], r.wrong_alpha[k] and r.finite[k]
    if faulty == "limits" and shows:
        is_high = alpha_j < r.unclipped[k] if _is_stopped(r, k) else alpha_j > r.high[k]
        return [("H", alpha_j, r.high[k]) if is_high else ("L", alpha_j, r.low[k])]
    if faulty == "eta" and shows and r.inside[k]:
        return [("η", r.slope[k] / move, r.eta[k])]
    if faulty == "error" and shows and r.inside[k]:
        return [("Eᵢ − Eⱼ", r.y[1, k] * move * r.eta[k], r.y[1, k] * r.slope[k])]
    if faulty == "error" and r.unusual_b[k]:
        errors, excess = r.gradient[:, k] + r.old_b[k], r.b[k] - r.right_b[k]
        name, right = ("Eᵢ", errors[0]) if r.free[0, k] else ("Eⱼ", errors[1])
        name, right = (name, right) if r.free[:, k].any() else ("(Eᵢ + Eⱼ)/2", errors.mean())
        return [(name, right - excess, right)]
    return []


def compared(r: Replay, k: int, faulty: Quantity | None) -> tuple[Compared, ...]:
    """The right b is that of the right α, with their sign."""
    rows = [("αᵢ", r.new[0, k], r.right_i[k]), ("αⱼ", r.new[1, k], r.right_j[k])]
    if r.trace.lone[k]:
        rows = [("Change of Σ αy", r.y[1, k] * r.imbalance[k], 0.0)]
    elif r.unpaired[k] and not r.nowhere[k]:
        rows = [("αⱼ", r.new[1, k], r.old[1, k])]
    elif not math.isnan(r.b[k]):
        alpha, (k_ii, k_ij, k_jj) = np.array([r.right_i[k], r.right_j[k]]), r.k[:, k]
        both = -r.gradient[:, k] - np.array([[k_ii, k_ij], [k_ij, k_jj]]) @ (r.y[:, k] * (alpha - r.old[:, k]))
        free = (r.box[k] < alpha) & (alpha < r.bound[:, k] - r.box[k])
        rows.append(("b", r.b_sign * r.b[k], r.b_sign * (both[free][0] if free.any() else both.mean())))
    return tuple((name, float(yours), round(float(right), 14)) for name, yours, right in rows + implied(r, k, faulty))


@np.errstate(all="ignore")
def remark(r: Replay, first: int | None, faulty: Quantity | None, k: int) -> Remark:
    """What the window says beside the kth step."""
    wrong = first is not None and bool(k == first or (k > first and r.wrong[k]))
    verdict = (
        "This is your first wrong step."
        if k == first
        else "This step is wrong too."
        if wrong
        else "This step is right."
    )
    words = [_symptom(r, k)] * bool(wrong or r.skipped[k]) + [_PLACES[faulty]] * bool(k == first and faulty)
    (i, j), step = r.trace.pairs[k], r.trace.steps[k]
    if step != k + 1 or i != r.dual.rows[r.reading.pairs[k, 0]] + 1:
        words.append(f"In your own numbering it is step {step}, with i = {i} and j = {j}.")
    return Remark(verdict, " ".join(words), wrong, compared(r, k, faulty if wrong else None))
