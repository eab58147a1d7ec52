"""What is needed to predict: the part of a model that a model file holds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels
from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.models.probability import class_probabilities, log_odds
from svmviz.core.models.voting import leaders, tally_of
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.gram import place
from svmviz.core.svm.inputs import as_points
from svmviz.core.svm.own_kernels import Lookup
from svmviz.core.svm.settings import CLASSIFIERS
from svmviz.core.svm.tiles import SharedSums, suits_tiles
from svmviz.core.svm.units import Units


@dataclass(frozen=True, eq=False)
class Predictor:
    svm: str
    units: Units
    classes: Labels
    functions: tuple[Expansion, ...]
    """One for each pair of classes, of points in `units`, and positive for the pair's later class."""
    sigmoids: Floats | None
    """Platt's (A, B) for each function: P(later class) = 1 / (1 + exp(A f + B))."""

    def decision_function(self, X: Any) -> Floats:
        """f(x). With more than two classes, a column for each pair, positive for its first class as in LIBSVM."""
        return _as_libsvm(self.checked_values(X))

    def decision_grid(self, xs: Any, ys: Any) -> Floats:
        """`decision_function` at every (x, y), with one row for each y."""
        return _as_libsvm(self.grid_values(xs, ys))

    def predict(self, X: Any) -> Labels:
        """The class, the regression's value, or for one-class 1 inside and −1 outside."""
        return self.outcome(self.checked_values(X))

    def predict_proba(self, X: Any) -> Floats:
        """One column for each of `classes`."""
        return self.probabilities(self.checked_values(X))

    @property
    def threshold(self) -> float:
        """With two classes, the f at which the prediction changes. Probabilities move it away from 0."""
        return 0.0 if self.sigmoids is None else float(-self.sigmoids[0, 1] / self.sigmoids[0, 0]) + 0.0

    @property
    def hyperplane(self) -> tuple[Floats, Any]:
        """The linear kernel's (w, b) in the data's own units, so that X @ w + b is `decision_function(X)`."""
        if not self.functions[0].kernel.type.linear:
            raise InputError("Only a model with the linear kernel has a hyperplane among the points.")
        w = np.array([function.weights @ function.centres for function in self.functions]) / self.units.unit
        b = np.array([function.b for function in self.functions]) - w @ self.units.origin
        return _as_libsvm(w), _as_libsvm(b)

    def checked_values(self, X: Any) -> Floats:
        """`values`, or a refusal that names a pair of points for which the user's own kernel has no value."""
        values = self.values(X)
        if self.functions[0].kernel.type.own and len(missing := np.argwhere(np.isnan(values))):
            function, point = self.functions[missing[0, 0]], as_points(X)[missing[0, 1]]
            terms = function.kernel.matrix(self.units(point[None]), function.centres)[0]
            centre = self.units.undone(function.centres[np.argmin(np.isfinite(terms))])
            raise InputError(
                f"Point {missing[0, 1] + 1} cannot be predicted: the kernel is not finite for it, at {place(point)}, "
                f"and the support vector at {place(centre)}."
            )
        return values

    def values(self, X: Any, checkpoint: Checkpoint = carry_on) -> Floats:
        """Each function at each point, (functions, n). It is NaN where the user's own kernel has no value."""
        points = as_points(X)
        if points.shape[1] != len(self.units.unit) and isinstance(self.functions[0].kernel.type.own, Lookup):
            raise InputError(
                "Under a precomputed kernel, a point is its row of kernel values against the training points. "
                f"Give {len(self.units.unit):,} columns, as in training, not {points.shape[1]:,}."
            )
        if points.shape[1] != len(self.units.unit):
            raise InputError(
                f"The model takes {len(self.units.unit)} features, and these points have {points.shape[1]}. "
                "Give a row for each point, even for a single one."
            )
        points = self.units(points)
        if suits_tiles(self.functions[0].kernel, points):
            return self._shared(points, checkpoint)
        values = np.empty((len(self.functions), len(points)))
        for row, function in zip(values, self.functions, strict=True):
            row[:] = function(points, checkpoint)
        return values

    @lazy
    def _shared(self) -> SharedSums:
        return SharedSums(self.functions)

    def grid_values(self, xs: Any, ys: Any, checkpoint: Checkpoint = carry_on, *, sketch: bool = False) -> Floats:
        if len(self.units.unit) != 2:
            raise InputError(f"A grid needs a model of two features, and this one has {len(self.units.unit)}.")
        origin, unit = self.units.origin, self.units.unit
        xs, ys = ((as_points(axis).ravel() - origin[k]) / unit[k] for k, axis in enumerate((xs, ys)))
        grids = ((function.sketch if sketch else function.grid)(xs, ys, checkpoint) for function in self.functions)
        if len(self.functions) == 1:
            return next(grids)[None]
        values = np.empty((len(self.functions), len(ys), len(xs)))
        for row, grid in zip(values, grids, strict=True):  # Each is copied while it is still in the processor's cache.
            row[:] = grid
        return values

    def outcome(self, values: Floats) -> Labels:
        if self.svm in CLASSIFIERS:
            return self.classes[self.winners(values)]
        return np.where(values[0] > 0, 1.0, -1.0) if self.svm == "one-class" else values[0]

    def winners(self, values: Floats) -> Ints:
        """Class numbers, by vote or, where there are probabilities, the likeliest."""
        if len(values) == 1:
            lead = values[0] if self.sigmoids is None else log_odds(values[0, ..., None], self.sigmoids)[..., 0]
            return (lead > 0).astype(np.int64)
        if self.sigmoids is not None:
            return self.probabilities(values).argmax(axis=-1)
        return leaders(tally_of(values, len(self.classes)))

    def probabilities(self, values: Floats) -> Floats:
        if self.sigmoids is None:
            raise InputError("This model has no probabilities. Train a classifier with probability=True.")
        return class_probabilities(np.moveaxis(values, 0, -1), self.sigmoids, len(self.classes))


def _as_libsvm(values: Floats) -> Floats:
    return values[0] if len(values) == 1 else -np.moveaxis(values, 0, -1)
