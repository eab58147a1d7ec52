"""What a setting or one of the model's figures means, in terms of the user's own points."""

import math

from svmviz.core.models.evaluation import Score
from svmviz.core.models.model import Model
from svmviz.core.notation import counted, number, percent
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import SETTINGS, Settings
from svmviz.scene.summary import NOT_CONVEX


def setting_tip(name: str, settings: Settings) -> str:
    """For those whose meaning depends on the others. The settings are resolved."""
    sigma, gamma, kernel = settings.sigma, settings.gamma, settings.kernel_type
    units = "standard deviations" if settings.scale else "the axes' units"
    if name == "epsilon":
        return f"{SETTINGS[name].help} It is in {units}."
    if name not in ("sigma", "gamma") or sigma is None or gamma is None:
        return ""
    if not kernel.uses_distance:
        return "It multiplies x·z inside the kernel. A larger γ gives the bends more weight."
    half = math.log(2) / gamma if kernel.pointed else math.sqrt(math.log(2) / gamma)
    return (
        f"{SETTINGS['sigma'].help} Here a point's influence has halved at a distance of {number(half)}, in {units}. "
        f"σ and γ are one setting: γ = 1/(2σ²) = 1/(2 × {number(sigma)}²) = {number(gamma)}, so γ rises as σ falls."
    )


def figure_tip(key: str, frame: Frame) -> str:
    """For a key of `summary.key_figures`."""
    model, training, test = frame.model, frame.training_score, frame.test_score
    if model is None or training is None:
        return ""
    if key == "training":
        return f"{_score(training)} The model was trained on them, so hold some out under Tune for a fair score."
    if key == "test" and test:
        return f"{_score(test)} The model never saw them, so this is what to expect of new points."
    return {"verdict": _verdict, "support": _support, "margin": _margin, "tube": _tube, "b": _offset}[key](model)


def _verdict(model: Model) -> str:
    if model.status == "running":
        wrong = counted(int(model.violates.sum()), "point")
        return f"Training is under way. Each step changes the weights α of two points. Still to be put right: {wrong}."
    if model.status != "converged":
        return model.advice
    points = counted(int(model.trained.sum()), "point")
    ending = "No other model suits them better under these settings." if model.convex else NOT_CONVEX
    return f"Training has finished: each of your {points} has the weight α that its place calls for. {ending}"


def _support(model: Model) -> str:
    count, bound = len(model.support), int(model.at_bound[model.support].sum())
    return (
        f"Only {count:,} of your {counted(int(model.trained.sum()), 'point')} shape the model. "
        f"Free ones, which lie exactly on {_edge(model)}: {count - bound:,}. "
        f"Bound ones, which pull as hard as they may and are still not clear of it: {bound:,}."
    )


def _edge(model: Model) -> str:
    return {"regression": "the tube's edge", "unlabelled": "the outline"}.get(model.settings.task, "their margin")


def _margin(model: Model) -> str:
    if math.isnan(model.margin):
        return "The model gives every place the same score, so there is no gap between the classes to measure."
    if not model.settings.kernel_type.linear:
        units = "It is measured in the kernel's feature space, so compare it only under the same kernel."
    else:
        units = "It is in standard deviations." if model.settings.scale else "It is in the units of your features."
    which = " With many classes, this is the narrowest pair's." if len(model.solutions) > 1 else ""
    return (
        f"The width of the gap between the two dashed lines, 2/‖w‖.{which} {units} "
        f"Points inside it or beyond it: {int((model.slack > 0).sum()):,}."
    )


def _tube(model: Model) -> str:
    outside = int((model.slack > 0).sum())
    return f"Half the height of the tube, which ν chose. Errors inside it cost nothing. Points outside it: {outside:,}."


def _offset(model: Model) -> str:
    meaning = "the score of a place is f(x) = Σ αᵢ yᵢ K(xᵢ, x) + b"
    if model.settings.task != "classification":
        meaning = "f(x) is a weighted sum of K(xᵢ, x), plus b"
    if model.settings.kernel_type.uses_distance:
        where = "Far from all your points"
    elif model.settings.kernel_type.linear:
        where = "At the points' mean" if model.settings.scale else "At the origin"
    else:
        return f"The constant in the model: {meaning}. It is added to the pull of your support vectors."
    return f"The constant in the model: {meaning}. {where}, f is b alone."


def _score(score: Score) -> str:
    points = counted(len(score.truth), "point")
    if score.regression:
        return f"The mean squared error over {points}. A typical miss is its square root, {number(score.mse**0.5)}."
    right = int((~score.wrong).sum())
    if score.model.svm == "one-class" and not (score.truth != 1).any():
        return f"The outline holds {right:,} of {points}."
    return f"The model gives the right class to {right:,} of {points}, which is {percent(score.accuracy)}."
