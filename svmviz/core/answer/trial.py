"""A new point, put to a model."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from svmviz.core.answer.answer import Answer
from svmviz.core.arrays import Floats, Number, Numbers
from svmviz.core.data.dataset import Label
from svmviz.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Trial:
    """f(x) = Σ terms + b. With many classes that is the answer's own pair, while all the pairs make the prediction."""

    answer: Answer
    x: Floats
    kernel_values: Numbers
    """One for each support vector."""
    terms: Numbers
    f: Number
    prediction: Label
    probability: float | None
    """That of the predicted class."""

    @staticmethod
    def of(answer: Answer, x: Floats) -> Trial:
        with np.errstate(over="ignore", invalid="ignore"):
            values, kernel_values = answer.whole.values(x[None]), answer.kernel_values(x)
        if not np.isfinite(values).all():
            raise InputError(
                "The kernel overflows, or has no value, at this point. Try one that is nearer to the others."
            )
        terms, f = answer.weights * kernel_values, values[answer.pair, 0]
        if answer.exact:
            f = terms.sum() + answer.b
            if f:  # On the boundary itself, the model breaks the tie.
                values[answer.pair] = float(f)
        whole = answer.whole
        probability = None if whole.sigmoids is None else float(whole.probabilities(values).max())
        return Trial(answer, x, kernel_values, terms, f, whole.outcome(values).tolist()[0], probability)
