"""One SMO step as a story in four chapters. It is plain data, for the Step pane and the worked solution to set."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.core.models.model import Model
from svmviz.core.notation import numeral
from svmviz.core.smo.rules import Why
from svmviz.core.smo.working import Working
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import CLASSIFIERS
from svmviz.scene.derivation import Equation, alpha_names, derivation, reason, threshold_name, without_dust

_DUST = 1e-12

# Where the KKT conditions want a point whose α is 0, free, or at its bound.
_BY_A_MARGIN = ("on or outside its margin", "on its margin", "on or inside its margin")
_BY_THE_OUTLINE = ("on or inside the outline", "on the outline", "on or outside the outline")
_BY_THE_TOP = ("on or below the tube's top", "on the tube's top", "on or above the tube's top")
_BY_THE_BOTTOM = ("on or above the tube's bottom", "on the tube's bottom", "on or below the tube's bottom")


@dataclass(frozen=True)
class Chapter:
    """In its words, maths stands between $ signs."""

    key: str
    """pair, best, box or b. The α box explains the third."""
    heading: str
    sentence: str
    """It stands above the arithmetic."""
    lines: tuple[Equation, ...]
    note: str = ""
    """It stands below."""


def story(step: Working, final: Model | None = None) -> tuple[Chapter, ...]:
    """`final` is the run's model, if this is its last step."""
    lines, a_j, b = derivation(step), alpha_names(step)[1], threshold_name(step)

    def of(*quantities: str) -> tuple[Equation, ...]:
        return tuple(line for line in lines if line.quantity in quantities)

    return (
        Chapter("pair", "Choose the pair", _broken_condition(step), of("error"), reason(step)),
        Chapter("best", f"Find the best ${a_j}$", _peak(step), of("eta", "unclipped")),
        Chapter("box", "Keep it in the box", _ends(step), of("limits", "alpha_j", "alpha_i")),
        Chapter("b", f"Update ${b}$", _new_threshold(step), of("b"), _final_threshold(step, final) if final else ""),
    )


def story_of(frame: Frame) -> tuple[Chapter, ...]:
    """Of the step that led to this frame. There is none at the start, or in live mode."""
    if frame.working and frame.remark:  # Why the user's own program chose its pair, and how it ends, is not known.
        pair, *others = story(frame.working)
        return replace(pair, note=""), *others
    return story(frame.working, frame.model if is_last(frame) else None) if frame.working else ()


def is_last(frame: Frame) -> bool:
    return frame.history is not None and frame.position == len(frame.history) and frame.run_status != "running"


def _broken_condition(step: Working) -> str:
    """The KKT conditions: α = 0 needs y E ≥ 0, a free α needs y E = 0, and α at its bound needs y E ≤ 0."""
    point, a_i, alpha, excess = step.points[0] + 1, alpha_names(step)[0], step.old[0], step.y[0] * step.error[0]
    can_fall, can_rise = bool(alpha != 0), bool(alpha != step.bound[0])
    if not (excess < -_DUST and can_rise) and not (excess > _DUST and can_fall):
        if step.why[0] == Why.BY_HAND:
            return f"Point {point} keeps its KKT condition for now, but a pair can gain even so."
        b = threshold_name(step)
        return f"Point {point} keeps its KKT condition for now, but no ${b}$ suits both points at once."
    if step.svm in CLASSIFIERS:
        places = _BY_A_MARGIN
    elif step.svm == "one-class":
        places = _BY_THE_OUTLINE
    else:
        places = _BY_THE_TOP if step.y[0] > 0 else _BY_THE_BOTTOM
    name, value, goal = ("y_if(x_i)", 1 + excess, 1) if step.svm == "c-svc" else ("E_i", step.error[0], 0)
    digits = next((digits for digits in range(4, 16) if numeral(value, digits) != str(goal)), 16)
    state = can_fall + (not can_rise)  # 0, free, or at its bound.
    held = (f"${a_i} = 0$", f"${a_i}$ free", f"${a_i}$ at its bound")[state]
    return (
        f"Point {point} breaks its KKT condition: with {held} it belongs {places[state]}, "
        f"but ${name} = {numeral(value, digits)}$ is {'below' if value < goal else 'above'} {goal}."
    )


def _peak(step: Working) -> str:
    if step.eta > 0:
        return "The objective traces a parabola, and this is its peak."
    if step.eta == 0:
        return "With $η = 0$ the objective is a straight line, so compare its gain $ΔW$ at the two ends, $L$ and $H$."
    return "With $η < 0$ the objective has no peak, so compare its gain $ΔW$ at the two ends, $L$ and $H$."


def _ends(step: Working) -> str:
    return f"$L$ and $H$ are the lowest and highest ${alpha_names(step)[1]}$ that keep both α within their bounds."


def _new_threshold(step: Working) -> str:
    b = threshold_name(step)
    if step.is_free(0) or step.is_free(1):
        return f"A free point must have no error, so ${b}$ shifts to suit it."
    return f"Neither α is free, so neither point fixes ${b}$, and it goes midway between what each would ask for."


def _final_threshold(step: Working, model: Model) -> str:
    solution, b = model.solution, threshold_name(step)
    dual, group = solution.dual, 0 if step.y[0] > 0 else len(solution.thresholds) - 1
    running, final = (numeral(without_dust(value), 4) for value in (step.b, float(solution.thresholds[group])))
    any_free = np.any((dual.lower < solution.beta) & (solution.beta < dual.upper) & (dual.group == group))
    source = "the mean of what the free points ask for" if any_free else "the middle of what the KKT conditions allow"
    sentences = [f"The run ends here, so the final ${b} = {final}$, {source}, replaces this running ${running}$."]
    if running == final:
        sentences = [f"The run ends here. The final ${b}$ is {source}, which is also ${final}$."]
    shown = numeral(without_dust(model.b), 4)
    if b != "b":
        sentences.append(f"From both thresholds, the model gets $b = {shown}$.")
    elif shown != final:
        sentences.append(f"In the data's own units that is $b = {shown}$.")
    return " ".join(sentences)
