"""What went wrong in training or looks doubtful, and what to do about it."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.core.arrays import thinned
from svmviz.core.data.dataset import Label, label_text
from svmviz.core.data.spreads import needs_standardising
from svmviz.core.errors import Remedy
from svmviz.core.notation import counted, exact, number
from svmviz.core.svm.settings import SPECS, STANDARDISE, Settings
from svmviz.core.svm.solution import Solution

_GAUSSIAN = Remedy("Gaussian kernel", {"kernel": "rbf"})
_SOFTEN = Remedy("Set C to 1", {"C": 1.0})


@dataclass(frozen=True)
class Advice:
    cause: str
    action: str
    """Both are whole sentences."""
    remedy: Remedy | None = None
    """The action as a change of settings, where it is one."""

    def __str__(self) -> str:
        return f"{self.cause} {self.action}"


def on_ending(solution: Solution, settings: Settings, *, recorded: bool) -> Advice | None:
    """Why the solver ended badly, or why its result means little."""
    dual, converged = solution.dual, solution.status == "converged"
    if solution.status == "not separable":
        return _no_margin(solution, settings)
    if solution.status in ("capped", "stalled") and not (solution.swamped and dual.largest_value > 1e12):
        return _unfinished(solution, settings, recorded)
    if dual.kernel.type.bounded and not dual.kernel.uses_distance:
        sample = thinned(dual.points, 50)
        if np.mean(np.abs(dual.kernel.matrix(sample, sample)) > 0.999) > 0.9:
            title = dual.kernel.type.title.lower()
            return _shrink_values(f"The {title} kernel saturates here: nearly every value is ±1.", settings)
    if dual.largest_value > 1e12:
        cause = f"Kernel values reach {number(dual.largest_value, 1)}, which leaves few digits to work with."
        return _shrink_values(cause, settings)
    if settings.svm == "one-class" and converged and not dual.kernel.uses_distance and abs(solution.b) <= settings.tol:
        cause = "This kernel cannot part the points from the origin, so the outline is arbitrary."
        return Advice(cause, "Use the Gaussian.", _GAUSSIAN)
    if settings.task == "regression" and converged and not solution.beta.any():
        return Advice(
            "Every point fits inside the tube, so the curve is a constant with no support vectors.", "Lower ε."
        )
    return None


def on_one_class(label: Label, solution: Solution, settings: Settings, *, flat: bool, by_probabilities: bool) -> Advice:
    """Why a classifier gives every training point this label."""
    dual, name = solution.dual, label_text(label)
    if flat:
        cause = (
            f"w is 0, so there is no boundary and no margin, and the model predicts class {name} everywhere: "
            "any boundary would cost more slack than it saves."
        )
        if dual.kernel.uses_distance:
            return Advice(cause, "This kernel sees the classes as lying at the same places. Lower σ, or add a feature.")
        return Advice(cause, "Use the Gaussian kernel, or change the class weights.", _GAUSSIAN)
    cause = f"The model predicts class {name} at every training point."
    if by_probabilities:
        action = "By the probabilities no other class is ever likelier. Switch them off to predict by the sign of f."
        return Advice(cause, action, Remedy("No probabilities", {"probability": False}))
    if not settings.scale and needs_standardising(dual.points):
        return Advice(cause, "Standardise the features.", STANDARDISE)
    if not settings.uses("C"):
        return Advice(cause, "Try another ν or kernel.")
    larger = Remedy("Raise C", {"C": 10 * settings.C}) if settings.C < 1e6 else None
    if settings.class_weight is None:
        return Advice(cause, "Raise C, or balance the class weights.", larger)
    return Advice(cause, "Raise C, or give the other classes more weight.", larger)


def on_short_reach(solution: Solution, settings: Settings) -> Advice | None:
    """A kernel so narrow that it learns each point alone. Between the points f is just b, and so one class."""
    dual = solution.dual
    if not dual.kernel.uses_distance or len(dual) < 10:
        return None
    from_others, alpha = np.abs(solution.gradient + dual.target - solution.beta * dual.diagonal), np.abs(solution.beta)
    plainly_reached = 2 * np.count_nonzero(from_others > 0.03 * alpha.max()) > len(dual) + 1  # Medians are slower.
    if plainly_reached or np.median(from_others) > 0.03 * np.median(alpha):
        return None
    cause = "σ is so small that the points hardly reach each other, so away from them the model predicts one class."
    if not settings.scale and needs_standardising(dual.points):
        return Advice(cause, "Standardise the features, or raise σ.", STANDARDISE)
    return Advice(cause, "Raise σ.", Remedy("Default σ", {"gamma": None}))


def _shrink_values(cause: str, settings: Settings) -> Advice:
    if settings.kernel_type.own and (settings.scale or settings.precomputed):
        return Advice(cause, "Divide the kernel by a constant.")
    return Advice(cause, "Lower γ.") if settings.scale else Advice(cause, "Standardise the features.", STANDARDISE)


def _no_margin(solution: Solution, settings: Settings) -> Advice:
    if settings.svm == "nu-svc":
        return Advice(f"There is no margin at ν = {exact(settings.nu)}: the classes overlap too much.", "Raise ν.")
    if solution.dual.kernel.uses_distance:
        cause = "Points of opposite classes lie at one place, so there is no hard margin."
    else:
        cause = "This kernel cannot separate the classes, so there is no hard margin."
    return Advice(cause, "Give C a finite value.", _SOFTEN)


def _unfinished(solution: Solution, settings: Settings, recorded: bool) -> Advice:
    if solution.dual.hard and not solution.dual.definite:
        cause = "This kernel is not known to be positive definite, so without a bound α may grow for ever."
        return Advice(cause, "Give C a finite value.", _SOFTEN)
    if solution.status == "stalled" and not solution.has_margin and not solution.dual.definite:
        cause = (
            f"This kernel is not known to be positive definite, and no margin was found at ν = {exact(settings.nu)}."
        )
        return Advice(cause, "Raise ν, or use the Gaussian kernel.", _GAUSSIAN)
    difficulty = _difficulty(solution, settings)
    if recorded and solution.status == "capped":
        limit = min(2 * settings.max_steps, int(SPECS["max_steps"].high))
        go_on = Remedy("Continue", {"max_steps": limit}) if limit > settings.max_steps else None
        if difficulty is None:
            return Advice("The run reached its step limit.", "Raise the limit to continue.", go_on)
        cause = f"SMO moves two α at a time, and zigzags until its step limit. {difficulty.cause}"
        remedy = STANDARDISE if difficulty.remedy is STANDARDISE else go_on
        return Advice(cause, f"{difficulty.action} Or raise the step limit.", remedy)
    if recorded and settings.rule == "simplified":
        cause = f"Random partners found no move in {counted(settings.passes, 'sweep')}, though violators remain."
        return Advice(cause, "Raise the passes, or choose another rule.")
    if not solution.has_margin:
        symptom = f"Rounding hides whether there is a margin at ν = {exact(settings.nu)}."
        difficulty = difficulty or Advice("Any that there is must be very narrow.", "Raise ν.")
    elif recorded:
        symptom = "The steps became too small for the arithmetic."
    else:
        symptom = f"The violation is still {number(solution.violation, 2)}."
    difficulty = difficulty or Advice("Rounding allows no better.", "Raise the tolerance.")
    return replace(difficulty, cause=f"{symptom} {difficulty.cause}")


def _difficulty(solution: Solution, settings: Settings) -> Advice | None:
    """What makes the problem hard to solve, if that is plain."""
    dual = solution.dual
    may_scale = not (settings.scale or settings.precomputed)
    if may_scale and (needs_standardising(dual.points) or dual.largest_value > 1e6):
        return Advice("The features' scales make the problem ill-conditioned.", "Standardise them.", STANDARDISE)
    if dual.largest_value > 1e6 and settings.uses("gamma"):
        return Advice("Large kernel values make the problem ill-conditioned.", "Lower γ.")
    if dual.hard:
        return Advice("The classes nearly touch, so a hard margin needs enormous α.", "Give C a finite value.", _SOFTEN)
    if settings.uses("C") and settings.C >= 100:
        return Advice("A large C makes the problem ill-conditioned.", "Lower C.")
    return None
