"""From the faults of a replayed trace to a report that names the likely mistake."""

import math
from itertools import product

import numpy as np

from svmviz.core.errors import InputError
from svmviz.core.grading.answer import Report
from svmviz.core.grading.mistakes import Mistake, mistaken_alphas, mistaken_thresholds
from svmviz.core.grading.replay import Fault, Replay
from svmviz.core.smo.step import Pair
from svmviz.core.svm.expansion import Expansion

_STUCK = 10  # A trace that ends by passing over this many good moves is not merely skipping.
_EVIDENCE = 50
_CACHE_AGE = 200
_NAMED_BONUS = 3


def diagnose(replay: Replay) -> tuple[Report, float]:
    """The report, and how well this numbering of the points fits: by the moves that it accounts for."""
    skips = [fault for fault in replay.faults if fault.kind == "skip"]
    first = next((fault for fault in replay.faults if fault.kind != "skip"), None) or _stuck(replay, skips)
    if first is None:
        return _passed(replay, len(skips)), math.inf
    likely, support = _likely(replay, [fault for fault in replay.faults if fault.row >= first.row][:_EVIDENCE])
    # What looked like a skipped move was the same mistake at work.
    earlier = (fault for fault in skips[:_EVIDENCE] if likely and fault.row < first.row)
    fault = next((fault for fault in earlier if likely[0] in _explanations(replay, fault)), first)
    return _failed(replay, fault, likely), np.count_nonzero(replay.changes[: first.row]) / 2 + _NAMED_BONUS * support


def _likely(replay: Replay, faults: list[Fault]) -> tuple[list[Mistake], float]:
    """Of the mistakes that explain the first fault, those that explain most of the others, and how many."""
    explanations = [_explanations(replay, fault) for fault in faults]
    votes = {mistake: float(sum(mistake in each for each in explanations)) for mistake in explanations[0]}
    if stale := votes.get(Mistake.STALE):
        # A cache can hold so many values that some fit by chance.
        votes[Mistake.STALE] = 0.8 * stale if 2 * stale >= len(faults) else 0.0
    most = max(votes.values(), default=0.0)
    if most < 0.8 * len(faults) and _starts_elsewhere(replay):
        return [Mistake.START], len(faults)
    return [mistake for mistake in Mistake if most and votes.get(mistake) == most], most


def _stuck(replay: Replay, skips: list[Fault]) -> Fault | None:
    """The first of the skipped moves with which the trace ends, if it has plainly stopped moving."""
    moved = np.flatnonzero(replay.changes.any(axis=1))
    idle = [fault for fault in skips if not len(moved) or fault.row > moved[-1]]
    return idle[0] if len(idle) >= (_STUCK if len(moved) else 1) else None


def _explanations(replay: Replay, fault: Fault) -> set[Mistake]:
    w, old_errors = fault.working, _old_errors(replay, fault.row)
    if fault.kind == "b":
        guesses = mistaken_thresholds(w, old_errors, float(replay.beta_after(fault.row) @ replay.offsets))
        return {mistake for mistake, b in guesses if abs(b - replay.b[fault.row + 1]) <= fault.slack}
    theirs = replay.answer.alpha.values[fault.row].tolist()
    return {
        mistake
        for mistake, alphas in mistaken_alphas(w, old_errors)
        if all(abs(guess - value) <= fault.slack for guess, value in zip(alphas, theirs, strict=True))
    }


def _old_errors(replay: Replay, row: int) -> list[Pair]:
    """What caches hold that were filled at a recent moment, or that renew only the pair's own errors, or both."""
    recent = np.arange(max(row - _CACHE_AGE, 0), row + 1)
    filled, renewed, mixed = [], [], []
    for variable in replay.variables[row].tolist():
        errors = replay.errors_until(row, variable)
        last = np.flatnonzero((replay.variables[:row] == variable).any(axis=1)).max(initial=-1)
        filled.append(errors[recent].tolist())
        renewed.append(errors[np.maximum(recent, last + 1)].tolist())
        mixed.append(errors[[0, last, last + 1, row]].tolist())
    return [*zip(*filled, strict=True), *zip(*renewed, strict=True), *product(*mixed)]


def _starts_elsewhere(replay: Replay) -> bool:
    """Whether Σαy seems to jump when a point first appears, and only then: its α was not 0 before."""
    alpha, sign = replay.answer.alpha, replay.dual.sign
    beta: dict[int, float] = {}
    slack, jumps = 4 * float(alpha.rounding.max()) + 1e-6 * float(np.abs(alpha.values[0]).max()), False
    for pair, values in zip(replay.variables.tolist(), (sign[replay.variables] * alpha.values).tolist(), strict=True):
        if not abs(sum(values) - sum(beta.get(k, 0.0) for k in pair)) <= slack:
            if all(k in beta for k in pair) or not math.isfinite(sum(values)):
                return False
            jumps = True
        beta.update(zip(pair, values, strict=True))
    if jumps and len(beta) == len(sign) and abs(sum(beta.values())) <= slack * math.sqrt(len(beta)) / 2:
        raise InputError(
            "This trace keeps Σ αᵢyᵢ = 0 but starts from α that it does not show, so it cannot be replayed. "
            "Start with every α at 0, or check the final α and b."
        )
    return jumps


def _theirs(replay: Replay, row: int) -> Expansion:
    return replay.dual.expansion(replay.beta_after(row), float(replay.b[row + 1]))


def _passed(replay: Replay, skips: int) -> Report:
    count = len(replay.variables)
    words = "The one step is right." if count == 1 else f"All {count:,} steps are right."
    if skips:
        words += f" In {skips:,} of them the pair was left as it was, although it could have moved."
    violation, noise = replay.ending()
    # A solver that holds each point to `tol` against a running b leaves two points up to twice that apart.
    if violation > 2 * replay.tol + noise:
        words += f" The trace stops early: the KKT violation is still {violation:.3g}, and tol is {replay.tol:g}."
    elif violation > 12 * replay.tol:
        words += f" It ends with a KKT violation of {violation:.3g}: it stops early, or has too few digits to tell."
    elif replay.dual.definite:
        words += " The trace ends at the optimum."
    else:
        words += " The trace ends where the KKT conditions hold."
    return Report(True, None, words, (), _theirs(replay, count - 1))


def _failed(replay: Replay, fault: Fault, likely: list[Mistake]) -> Report:
    answer, row, w = replay.answer, fault.row, fault.working
    step, (i, j), (alpha_i, alpha_j) = int(answer.steps[row]), answer.pairs[row], answer.alpha.values[row].tolist()
    comparison = [("αᵢ", alpha_i, w.new[0]), ("αⱼ", alpha_j, w.new[1])]
    if not math.isnan(answer.b.values[row]):
        beta = replay.beta_after(row)
        beta[replay.variables[row]] = np.multiply(w.y, w.new)
        comparison.append(("b", float(answer.b.values[row]), w.b - float(beta @ replay.offsets)))
    what = {"alpha": "its α are not the pair's optimum", "b": "its α are right, but b is not", "skip": "nothing moves"}
    words = f"Step {step} (i = {i}, j = {j}) is the first wrong one: {what[fault.kind]}. "
    if likely:
        words += f"Likely mistake: {likely[0].value}"
        words += "".join(f" It could also be that {other.value}" for other in likely[1:2] if other != Mistake.STALE)
    elif not replay.is_finite(row):
        words += "A value is missing or has overflowed. Look for a division by η = 0."
    else:
        words += "None of the usual mistakes gives these numbers."
        words += " Check that the data, the kernel, its parameters and C are the ones that you used." * (row < 10)
    working = {"Eᵢ": w.error[0], "Eⱼ": w.error[1], "η": w.eta, "L": w.low, "H": w.high}
    listed = ", ".join(f"{name} = {round(value, 12) + 0.0:.6g}" for name, value in working.items())
    words += f" The right working has {listed.replace('-', '−').replace('e−', 'e-').replace('inf', '∞')}."
    return Report(False, step, words, tuple(comparison), _theirs(replay, row) if replay.is_finite(row) else None)
