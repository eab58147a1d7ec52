"""From a model, a run or a step that was made in Python to the experiment that shows it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.core.data.dataset import Dataset, check_size
from svmviz.core.errors import InputError
from svmviz.core.models.model import Model
from svmviz.core.models.run import Run, Step
from svmviz.core.notation import significant
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Trainer
from svmviz.core.study.looking import first_look, looked_at_by_name
from svmviz.core.svm.inputs import Names, as_labels, as_points, check_features, in_order
from svmviz.core.svm.svm_types import pair_number
from svmviz.core.svm.training import Training
from svmviz.core.svm.units import Units


def is_fitted_kind(thing: Any) -> bool:
    """Whether it is meant as a model rather than as points."""
    return isinstance(thing, Model | Run | Step) or hasattr(thing, "get_params")


@dataclass(frozen=True)
class Fitted:
    experiment: Experiment
    """It has no view yet."""
    trained: Model | Run

    @staticmethod
    def of(thing: Any, X: Any = None, y: Any = None) -> Fitted:
        """X and y, unless they are its training points, become the test points."""
        if not is_fitted_kind(thing):
            raise InputError(
                f"Give a model, a run, a step of one or a fitted scikit-learn SVM, not a {type(thing).__name__}. "
                "To train on points, call svmviz.fit first."
            )
        if not isinstance(thing, Model | Run | Step):
            from svmviz.io.scikit import adopted

            thing, X = adopted(thing, X, y)
        trained = thing.run if isinstance(thing, Step) else thing
        experiment = _experiment(trained.training, X, y)
        if isinstance(trained, Run):
            step = thing.index + 1 if isinstance(thing, Step) else len(trained)
            experiment = experiment.but(step=step, settings=replace(experiment.settings, max_steps=trained.limit))
        return Fitted(experiment, trained)

    def seen(self, view: str | None = None, axes: Sequence[str | int] | None = None) -> Experiment:
        """In this view, or else the window's first. Only a slice needs the slow search among many features."""
        experiment = self.experiment
        if view is None and not axes and experiment.sliced and len(experiment.classes_trained) <= 2:
            view = "margin"
        return looked_at_by_name(experiment if view in ("margin", "pca") else first_look(experiment), view, axes)

    def trainer(self) -> Trainer:
        return Trainer.holding(self.experiment, self.trained)

    @property
    def computed_gamma(self) -> float | None:
        """γ, if it has all the digits of one that was worked out, as by scikit-learn's "scale"."""
        settings, gamma = self.experiment.settings, self.experiment.settings.gamma
        return gamma if gamma and settings.width_name == "gamma" and gamma != significant(gamma, 11) else None

    @property
    def otherwise_scaled(self) -> bool:
        """Whether it stands behind a scaler that does not do just what standardising would."""
        training = self.trained.training
        if not training.settings.scale:
            return False
        # One pair of many classes has the units of all the points.
        is_one_pair = len(training.classes) < len(self.experiment.classes_trained)
        X = training.X if is_one_pair else training.X[np.unique(np.concatenate([dual.rows for dual in training.duals]))]
        own, usual = training.units, Units.standard(X)
        same_unit = np.allclose(own.unit, usual.unit, rtol=1e-5, atol=0)
        same_origin = np.allclose(own.origin, usual.origin, rtol=0, atol=1e-5 * usual.unit)
        target_unscaled = self.experiment.regression and training.target_units is Units.plain(1)
        return not (same_unit and same_origin) or target_unscaled

    def for_window(self) -> tuple[Experiment, tuple[str, ...]]:
        """The experiment whose training gives this model again, and notes on how it differs."""
        experiment, training, notes = self.experiment, self.trained.training, []
        check_size(*training.X.shape)
        if isinstance(self.trained, Run):
            experiment = experiment.but(taken=self.trained.taken(experiment.step or 0))
        elif gamma := self.computed_gamma:  # Six digits change the kernel far less than the tolerance does.
            experiment = experiment.but(settings=experiment.settings.but(gamma=significant(gamma, 6)))
        if self.otherwise_scaled:
            data = _scaled(experiment.dataset(), training.units)
            if experiment.test is not None:
                data = replace(data, test=_scaled(experiment.dataset(experiment.test), training.units))
            experiment = Experiment.of(data, experiment.settings.but(scale=False))
            notes.append("These are the points as they leave the scaler, since the model was trained on those.")
        if training.weights is not None:
            notes.append("The window has no weights for single points, so it trains without them.")
        return first_look(experiment), tuple(notes)


def _scaled(data: Dataset, units: Units) -> Dataset:
    return replace(data, X=units(data.X), feature_names=tuple(f"{name}, scaled" for name in data.feature_names))


def _experiment(training: Training, X: Any, y: Any) -> Experiment:
    settings, own, given = training.settings, training.names, Names.of(X, y)
    points = training.X if X is None else as_points(in_order(X, own.features))
    check_features(points, training.X.shape[1])
    names = Names(own.features or given.features, own.label or given.label).completed(points.shape[1], settings.task)
    data = Dataset(training.X, training.y, settings.task, *names)
    if points.shape != training.X.shape or not np.allclose(points, training.X, rtol=1e-12, atol=0):
        if y is None and settings.task != "unlabelled":
            raise InputError("These are not the model's training points, so give their y too.")
        labels = None if settings.task == "unlabelled" else as_labels(y, len(points), settings)
        data = replace(data, test=replace(data, X=points, y=labels))
    # Defaults that the kernel has no use for would only be in the way of the next kernel.
    unused = {name: None for name in ("gamma", "coef0") if not settings.uses(name)}
    experiment = Experiment.of(data, settings.but(**unused))
    if len(training.classes) != 2:
        return experiment
    classes = [experiment.classes[code] for code in experiment.classes_trained]
    return experiment.but(pair=pair_number(classes, training.classes.tolist()))
