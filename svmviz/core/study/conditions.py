"""When a lesson's task counts as done. A condition compares one named quantity with plain values, and runs no code."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import numpy as np

from svmviz.core.errors import InputError
from svmviz.core.models.model import Model
from svmviz.core.study import lagrange
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame
from svmviz.core.study.kernel_matrix import Validity
from svmviz.core.study.own_line import Attempt
from svmviz.core.study.projection import VIEWS
from svmviz.core.svm.own_kernels import checked_kernel, type_of
from svmviz.core.svm.settings import SETTINGS
from svmviz.core.svm.solution import Status

Value = float | str | bool
RELATIONS = {"at_least": operator.ge, "at_most": operator.le, "above": operator.gt, "below": operator.lt}
_NEAR = 0.03  # A slider does not stop on every number.


@dataclass(frozen=True)
class Seen:
    """All that a condition can look at."""

    frame: Frame
    start: Experiment
    readings: Mapping[str, Value]
    """What the panels have reported of their own controls."""
    point: int = 0


class Quantity(NamedTuple):
    read: Callable[[Seen], Any]
    """None stands for no value, which meets no condition."""
    choices: tuple[str, ...] = ()
    of_point: bool = False


def _of_model(read: Callable[[Model], Any], choices: tuple[str, ...] = ()) -> Quantity:
    return Quantity(lambda seen: seen.frame.model and read(seen.frame.model), choices)


def _of_line(read: Callable[[Attempt, Attempt | None], Any]) -> Quantity:
    def value(seen: Seen) -> Any:
        line = seen.frame.experiment.line
        mine = seen.frame.attempt(line) if line else None
        return mine and read(mine, seen.frame.best_attempt)

    return Quantity(value)


def _of_point(name: str) -> Quantity:
    def value(seen: Seen) -> float | None:
        model = seen.frame.model
        return float(getattr(model, name)[seen.point]) if model and seen.point < len(model.alpha) else None

    return Quantity(value, of_point=True)


def _reported(name: str, choices: tuple[str, ...] = ()) -> Quantity:
    return Quantity(lambda seen: seen.readings.get(name), choices)


def _setting(name: str) -> Quantity:
    return Quantity(lambda seen: getattr((seen.frame.model or seen.frame.experiment).settings, name))


def _moved(seen: Seen) -> float | None:
    """How far the point is from where the lesson put it. After a deletion its number may be another's."""
    now, before = seen.frame.experiment.points.coordinates, seen.start.points.coordinates
    if not seen.point < len(before) <= len(now) or now.shape[1] != before.shape[1]:
        return None
    return float(np.linalg.norm(now[seen.point] - before[seen.point]))


def _score(which: str, measure: str) -> Quantity:
    def value(seen: Seen) -> float | None:
        score = getattr(seen.frame, which)
        return getattr(score, measure) if score and score.regression == (measure == "mse") else None

    return Quantity(value)


QUANTITIES = {
    **{name: _setting(name) for name in SETTINGS if name != "class_weight"},
    "kernel": Quantity(lambda seen: seen.frame.experiment.settings.kernel_type.formula),
    "view": Quantity(lambda seen: seen.frame.experiment.projection.kind, tuple(VIEWS)),
    "points": Quantity(lambda seen: len(seen.frame.experiment.points)),
    "features": Quantity(lambda seen: len(seen.frame.experiment.names) - seen.frame.experiment.regression),
    "holdout": Quantity(lambda seen: seen.frame.experiment.holdout),
    "pins": Quantity(lambda seen: len(seen.frame.experiment.pins)),
    "step": Quantity(lambda seen: seen.frame.position),
    "picks": Quantity(lambda seen: len(seen.frame.experiment.picks)),
    "status": _of_model(lambda model: model.status, get_args(Status)),
    "support_vectors": _of_model(lambda model: len(model.support)),
    "margin": _of_model(lambda model: model.margin),
    "accuracy": _score("training_score", "accuracy"),
    "test_accuracy": _score("test_score", "accuracy"),
    "mse": _score("training_score", "mse"),
    "test_mse": _score("test_score", "mse"),
    "line_errors": _of_line(lambda mine, best: int(mine.wrong.sum())),
    "line_width": _of_line(lambda mine, best: mine.width),
    "line_slack": _of_line(lambda mine, best: mine.slack),
    "line_cost_ratio": _of_line(lambda mine, best: best and mine.cost / best.cost),
    "alpha": _of_point("alpha"),
    "slack": _of_point("slack"),
    "moved": Quantity(_moved, of_point=True),
    "validity": _reported("validity", get_args(Validity)),
    "lift": _reported("lift"),
    "constraints": _reported("constraints", get_args(lagrange.Kind)),
    "multiplier_1": _reported("multiplier_1"),
    "multiplier_2": _reported("multiplier_2"),
}


@dataclass(frozen=True)
class Condition:
    quantity: str
    relation: Callable[[Any, Any], bool]
    value: Value

    def holds(self, seen: Seen) -> bool:
        found = QUANTITIES[self.quantity].read(seen)
        return found is not None and bool(self.relation(found, self.value))


def conditions_on(name: str, wanted: Any) -> list[Condition]:
    """`wanted` is a value, or a table of limits such as {"at_least": 2}."""
    if name not in QUANTITIES:
        raise InputError(f"There is no quantity called “{name}”. Choose from {', '.join(QUANTITIES)}.")
    spec, choices = SETTINGS.get(name), QUANTITIES[name].choices
    if name == "kernel":  # By what it comes to, so that a formula's spaces and spelling do not matter.
        return [Condition(name, _is, type_of(checked_kernel(wanted)).formula)]
    if spec and (spec.choices or spec.kind is bool or not isinstance(wanted, dict)):
        return [Condition(name, _is, spec.checked(name, wanted))]
    if choices:
        if not isinstance(wanted, str) or wanted.lower() not in choices:
            raise InputError(f"There is no {name} called {wanted!r}. Choose from {', '.join(choices)}.")
        return [Condition(name, _is, VIEWS[wanted.lower()] if name == "view" else wanted.lower())]
    if not isinstance(wanted, dict):
        return [Condition(name, _is, _number(name, wanted))]
    if not wanted or not set(wanted) <= set(RELATIONS):
        raise InputError(f"The limits on {name} must be among {', '.join(RELATIONS)}.")
    return [Condition(name, RELATIONS[word], _number(name, limit)) for word, limit in wanted.items()]


def _number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not (abs(value) < 1e300 or value == math.inf):
        raise InputError(f"{name} must be compared with a number, not {value!r}.")
    return value


def _is(found: Value, wanted: Any) -> bool:
    """Counts and names must match exactly, and measures nearly."""
    return math.isclose(found, wanted, rel_tol=_NEAR, abs_tol=1e-9) if isinstance(found, float) else found == wanted
