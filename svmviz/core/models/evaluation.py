"""How well predictions match the truth."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels, Mask
from svmviz.core.data.dataset import label_text
from svmviz.core.errors import InputError
from svmviz.core.models.model import Model
from svmviz.core.models.predictor import Predictor
from svmviz.core.notation import number, percent
from svmviz.core.svm.settings import REGRESSORS


@dataclass(frozen=True, eq=False)
class Score:
    """A model's results on some points."""

    model: Predictor
    values: Floats
    truth: Labels
    predicted: Labels

    @staticmethod
    def of(model: Predictor, values: Floats, y: Labels | None) -> Score:
        """`values` are the model's at the points. One-class takes the commonest label, or no label, as inside."""
        predicted = model.outcome(values)
        if model.svm == "one-class":
            y = np.ones(len(predicted)) if y is None or not len(y) else np.where(y == commonest(y), 1.0, -1.0)
        assert y is not None
        if (y.dtype.kind == "f") != (predicted.dtype.kind == "f"):
            raise InputError(
                f"These points have labels such as {label_text(y[0])}, and the model predicts ones such as "
                f"{label_text(predicted[0])}. Use the same labels in both."
            )
        return Score(model, values, y, predicted)

    @staticmethod
    def on_training(model: Model) -> Score:
        y = model.training.y
        return Score.of(model, model.fitted_where_trained, None if y is None else y[model.trained])

    @property
    def regression(self) -> bool:
        return self.model.svm in REGRESSORS

    @property
    def wrong(self) -> Mask:
        return self.predicted != self.truth

    @property
    def accuracy(self) -> float:
        return float(np.mean(~self.wrong))

    @property
    def mse(self) -> float:
        return float(np.mean((self.predicted - self.truth) ** 2))

    @property
    def r2(self) -> float:
        return 1 - self.mse / float(self.truth.var()) if np.ptp(self.truth) else math.nan

    @property
    def value(self) -> float:
        """The one number to judge by."""
        return self.mse if self.regression else self.accuracy

    def __str__(self) -> str:
        return score_text(self.model.svm, self.value, labelled=bool(np.any(self.truth != 1)))

    @property
    def labels(self) -> Labels:
        return np.array([-1.0, 1.0]) if self.model.svm == "one-class" else np.union1d(self.model.classes, self.truth)

    @property
    def confusion(self) -> Ints:
        """Counts, with a row for each true class and a column for each predicted one, in the order of `labels`."""
        count = len(self.labels)
        cells = count * np.searchsorted(self.labels, self.truth) + np.searchsorted(self.labels, self.predicted)
        return np.bincount(cells, minlength=count * count).reshape(count, count)

    @property
    def roc(self) -> tuple[Floats, float] | None:
        """(false, true) positive rates as the threshold on f falls, and the area under them. Two classes only."""
        if self.regression or len(self.labels) != 2 or len(np.unique(self.truth)) != 2:
            return None
        order = np.argsort(-self.values[0])
        favoured = self.model.classes[1] if len(self.model.classes) else 1.0  # A model file has its own label order.
        positive, values = self.truth[order] == favoured, self.values[0, order]
        last_of_tie = np.append(values[1:] != values[:-1], True)
        counts = np.vstack([[0, 0], np.column_stack([~positive, positive]).cumsum(axis=0)[last_of_tie]])
        rates = counts / counts[-1]
        return rates, float(np.trapezoid(rates[:, 1], rates[:, 0]))


def commonest(labels: Labels) -> Labels:
    values, counts = np.unique(labels, return_counts=True)
    return values[len(counts) - 1 - counts[::-1].argmax()]


def score_text(svm: str, value: float, *, labelled: bool = False) -> str:
    if svm in REGRESSORS:
        return f"MSE {number(value)}"
    return f"{'inside' if svm == 'one-class' and not labelled else 'accuracy'} {percent(value)}"
