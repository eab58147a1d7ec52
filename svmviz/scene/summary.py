"""A model's state in words, for the status bar, captions and the command line."""

import math

import numpy as np

from svmviz.core.models.evaluation import Score
from svmviz.core.models.model import Model
from svmviz.core.notation import counted, number
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import RULES

NOT_CONVEX = "This kernel is not positive definite, so a better solution may exist."


def verdict(model: Model) -> str:
    steps = counted(model.steps, "step")
    if model.status == "running":
        return f"Step {model.steps:,}"
    if model.recorded and model.status != "not separable":
        return f"{model.status.capitalize()} {'in' if model.status == 'converged' else 'after'} {steps}"
    return model.status.capitalize()


def facts(model: Model, training: Score | None, test: Score | None = None) -> list[str]:
    if model.empty:
        return []
    free = len(model.support) - int(model.at_bound[model.support].sum())
    found = [f"{counted(len(model.support), 'support vector')} ({free:,} free)"]
    if model.settings.task == "classification":
        found.append("no margin" if math.isnan(model.margin) else f"margin {number(model.margin)}")
    if model.svm == "nu-svr":
        found.append(f"ε = {number(model.tube)}")
    if len(model.solutions) == 1:
        is_rounding = abs(model.b) < 1e-13 * np.abs(model.functions[0].weights).max(initial=0)
        found.append(f"b = {number(0 if is_rounding else model.b)}")
    return [*found, str(training), *([f"test {test}"] if test else [])]


def caption(frame: Frame) -> str:
    """A figure's default title."""
    settings = frame.model.settings if frame.model else frame.experiment.settings
    if frame.position is None:
        return settings.caption()
    return f"{settings.caption()}; {RULES[settings.rule]} rule, step {frame.position:,}"


def short_result(frame: Frame) -> str:
    """The few words under a small picture."""
    if frame.model is None or frame.model.status == "not separable":
        return "no model" if frame.model is None else "not separable"
    score = f"test {frame.test_score}" if frame.test_score else frame.training_score
    return f"{len(frame.model.support):,} SV, {score}"
