"""A model's state in words, for the status bar, captions and the command line."""

import math

import numpy as np

from svmviz.core.models.evaluation import Score
from svmviz.core.models.model import Model
from svmviz.core.notation import counted, number
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import RULES

NOT_CONVEX = "This kernel is not known to be positive definite, so a better solution may exist."
_PLAINLY = {"converged": "Trained", "stalled": "Stopped early", "capped": "Stopped early"}


def verdict(model: Model) -> str:
    steps = counted(model.steps, "step")
    if model.status == "running":
        return f"Step {model.steps:,}"
    if model.recorded and model.status != "not separable":
        return f"{model.status.capitalize()} {'in' if model.status == 'converged' else 'after'} {steps}"
    return model.status.capitalize()


def facts(model: Model, training: Score | None, test: Score | None = None) -> list[str]:
    return list(_figures(model, training, test).values())


def key_figures(frame: Frame) -> dict[str, str]:
    """The verdict and the facts, each under the key that `explanations.figure_tip` takes.

    The live picture is what a newcomer sees first, so the solver's own words wait for a run.
    """
    if (model := frame.model) is None or frame.experiment.hides_optimum:
        return {}
    figures = {"verdict": verdict(model), **_figures(model, frame.training_score, frame.test_score)}
    if frame.position is not None or model.empty:
        return figures
    figures |= {"verdict": _PLAINLY.get(model.status, verdict(model)), "support": _support_vectors(model)}
    if len(model.solutions) > 1 and not math.isnan(model.margin):
        figures["margin"] = f"narrowest {figures['margin']}"
    return {key: text for key, text in figures.items() if key != "b"}


def _support_vectors(model: Model) -> str:
    return counted(len(model.support), "support vector")


def _figures(model: Model, training: Score | None, test: Score | None) -> dict[str, str]:
    if model.empty:
        return {}
    free = len(model.support) - int(model.at_bound[model.support].sum())
    found = {"support": f"{_support_vectors(model)} ({free:,} free)"}
    if model.settings.task == "classification":
        found["margin"] = "no margin" if math.isnan(model.margin) else f"margin {number(model.margin)}"
    if model.svm == "nu-svr":
        found["tube"] = f"ε = {number(model.tube)}"
    if len(model.solutions) == 1:
        is_rounding = abs(model.b) < 1e-13 * np.abs(model.functions[0].weights).max(initial=0)
        found["b"] = f"b = {number(0 if is_rounding else model.b)}"
    return found | {"training": str(training)} | ({"test": f"test {test}"} if test else {})


def caption(frame: Frame) -> str:
    """A figure's default title."""
    settings = frame.model.settings if frame.model else frame.experiment.settings
    if frame.position is None:
        return settings.caption()
    run = "your program" if frame.experiment.given else f"{RULES[settings.rule]} rule"
    return f"{settings.caption()}; {run}, step {frame.position:,}"


def short_result(frame: Frame) -> str:
    """The few words under a small picture."""
    if frame.model is None or frame.model.status == "not separable":
        return "no model" if frame.model is None else "not separable"
    score = f"test {frame.test_score}" if frame.test_score else frame.training_score
    return f"{len(frame.model.support):,} SV, {score}"
