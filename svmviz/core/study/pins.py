"""Boundaries that are kept while the experiment moves on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from svmviz.core.models.model import Model
from svmviz.core.models.predictor import Predictor
from svmviz.core.study.own_line import Attempt
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.settings import Settings

MAX_PINS = 4


@dataclass(frozen=True, eq=False)
class Pin:
    """A pin is the function itself and not its picture, so it can be drawn in any view."""

    name: str
    """What its settings do not tell, such as "step 3". It may be empty."""
    settings: Settings
    """They are resolved, and so give its kernel."""
    predictor: Predictor

    @staticmethod
    def of(model: Model, name: str) -> Pin:
        bare = Predictor(model.svm, model.units, model.classes, model.functions, model.sigmoids)
        return Pin(name, model.settings, bare)

    @staticmethod
    def of_attempt(attempt: Attempt, name: str) -> Pin:
        training = attempt.training
        function = Expansion(training.duals[0].kernel, attempt.w[None], np.ones(1), attempt.b)
        return Pin(name, training.settings, Predictor("c-svc", training.units, training.classes, (function,), None))

    def differences(self, now: Settings) -> list[str]:
        """What tells it from today's model, such as "σ = 0.7"."""
        today = now.phrases()
        return [phrase for phrase in (self.name, *self.settings.phrases()) if phrase and phrase not in today]

    def suits(self, settings: Settings) -> bool:
        """A regression reads the last coordinate as its target, and the other types read it as a feature."""
        return (self.settings.task == "regression") == (settings.task == "regression")
