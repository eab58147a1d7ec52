"""Why training ended as it did, and what to try."""

import numpy as np

from svmviz.core.svm.settings import REGRESSORS, Settings, needs_standardising
from svmviz.core.svm.solution import Solution


def advice(solution: Solution, settings: Settings, *, recorded: bool) -> str:
    if solution.status == "not separable":
        return _no_margin(solution, settings)
    if solution.status in ("capped", "stalled") and not (solution.swamped and solution.dual.largest_value > 1e12):
        return _unfinished(solution, settings, recorded)
    dual, standardise = solution.dual, "Lower γ" if settings.scale else "Standardise the features"
    if dual.kernel.type.bounded and not dual.kernel.uses_distance:
        sample = dual.points[:: 1 + len(dual) // 50]
        if np.mean(np.abs(dual.kernel.matrix(sample, sample)) > 0.999) > 0.9:
            return (
                f"The {dual.kernel.type.title.lower()} kernel saturates here: nearly every value is ±1. {standardise}."
            )
    if dual.largest_value > 1e12:
        return f"Kernel values reach {dual.largest_value:.0e}, which leaves few digits to work with. {standardise}."
    outlined = dual.kernel.uses_distance or abs(solution.b) > settings.tol
    if settings.svm == "one-class" and solution.status == "converged" and not outlined:
        return "This kernel cannot part the points from the origin, so the outline is arbitrary. Use the Gaussian."
    if settings.svm in REGRESSORS and solution.status == "converged" and not solution.beta.any():
        return "Every point fits inside the tube, so the curve is a constant with no support vectors. Lower ε."
    return ""


def _no_margin(solution: Solution, settings: Settings) -> str:
    if settings.svm == "nu-svc":
        return f"There is no margin at ν = {settings.nu:g}: the classes overlap too much. Raise ν."
    if solution.dual.kernel.uses_distance:
        return "Points of opposite classes lie at one place, so there is no hard margin. Give C a finite value."
    if solution.dual.largest_value > 1e8 and not settings.scale:
        return "No hard margin can be found at this scale. Standardise the features, or give C a finite value."
    return "This kernel cannot separate the classes, so there is no hard margin. Give C a finite value."


def _unfinished(solution: Solution, settings: Settings, recorded: bool) -> str:
    dual = solution.dual
    if needs_standardising(dual.points) or dual.largest_value > 1e6:
        cause, remedy = "the features' scales make the problem ill-conditioned", "Standardise them"
    elif dual.hard:
        cause, remedy = "the classes nearly touch, so a hard margin needs enormous α", "Give C a finite value"
    elif settings.uses("C") and settings.C >= 100:
        cause, remedy = "a large C makes the problem ill-conditioned", "Lower C"
    else:
        cause, remedy = "", "Raise the tolerance"
    if not recorded:
        return f"The violation is still {solution.violation:.2g}: {cause or 'rounding allows no better'}. {remedy}."
    if solution.status == "stalled" and settings.rule == "simplified":
        return (
            f"Random partners found no move in {settings.passes} sweeps, though violators remain. "
            "Raise the passes, or choose another rule."
        )
    if solution.status == "stalled":
        return f"The steps became too small for the arithmetic{cause and ': ' + cause}. {remedy}."
    if cause:
        return f"SMO moves two α at a time, and zigzags because {cause}. {remedy}, or raise the step limit."
    return "The run reached its step limit. Raise the limit to continue."
