"""What a frame says about each point, for the table and the hover read-out."""

from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels
from svmviz.core.models.model import Model
from svmviz.core.svm.svm_types import pairs

STATES = ("unused", "safe", "free", "bound", "violator")


@dataclass(frozen=True, eq=False)
class PointFacts:
    columns: dict[str, Floats]
    states: Ints
    """Places in `STATES`."""

    @staticmethod
    def of(model: Model) -> "PointFacts":
        y = model.training.y
        if model.settings.task == "classification":
            assert y is not None
            fit = {"y f(x)": _margins(model, y)}
        else:
            fit = {"f(x)": model.fitted[0]} if y is None else {"y − f(x)": y - model.fitted[0]}
        cases = {
            "unused": ~model.trained | model.empty,
            "violator": model.violates,
            "bound": model.at_bound,
            "free": model.alpha > 0,
        }
        states = np.select(list(cases.values()), list(map(STATES.index, cases)), STATES.index("safe"))
        return PointFacts({"α": model.alpha, **fit, "slack": model.slack}, states)


def _margins(model: Model, y: Labels) -> Floats:
    """y f(x). With many classes, the smallest over the point's own pairs."""
    margins = np.full(len(y), np.nan)
    for (negative, positive), values in zip(pairs(len(model.classes)), model.fitted, strict=True):
        for label, sign in (model.classes[negative], -1), (model.classes[positive], 1):
            margins[y == label] = np.fmin(margins[y == label], sign * values[y == label])
    return margins
