"""Everything that is decided before solving."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels
from svmviz.core.data.dataset import check_size
from svmviz.core.errors import InputError
from svmviz.core.svm import svm_types
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.inputs import as_classes, as_labels, as_points
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.settings import STANDARDISE, Settings
from svmviz.core.svm.svm_types import pairs
from svmviz.core.svm.units import Units


@dataclass(frozen=True, eq=False)
class Training:
    """With k classes there is a dual for each pair, in `pairs` order."""

    settings: Settings
    X: Floats
    y: Labels | None
    units: Units
    target_units: Units
    classes: Labels
    duals: tuple[Dual, ...]

    @property
    def recentred(self) -> bool:
        """Whether the solver's b belongs to points moved to the origin, which the user's b does not."""
        return self.settings.kernel_type.linear and not self.settings.scale

    def b_offsets(self) -> Floats:
        """For a single dual, the solver's b is the user's plus β·offsets."""
        points = self.duals[0].points
        return points @ self.units.origin if self.recentred else np.zeros(len(points))

    def only(self, pair: int) -> Training:
        """The two-class problem of one pair. Points keep their numbers."""
        if len(self.duals) == 1:
            return self
        return replace(self, classes=self.classes[list(pairs(len(self.classes))[pair])], duals=(self.duals[pair],))

    def within(self, X: Floats, y: Labels | None, rows: Ints) -> Training:
        """The same problem, with its points numbered as the `rows` of a larger set."""
        return replace(self, X=X, y=y, duals=tuple(replace(dual, rows=rows[dual.rows]) for dual in self.duals))

    def per_point(self, dual: Dual, values: Floats) -> Floats:
        """Values of the dual's variables, summed for each point."""
        return np.asarray(np.bincount(dual.rows, values, len(self.X)), float)


class TrainingSet:
    """Checked points in the solver's units, ready to be posed under any C, ν and γ."""

    def __init__(self, X: Any, y: Any, settings: Settings) -> None:
        self.X = as_points(X)
        check_size(*self.X.shape)
        if not len(self.X):
            raise InputError("There are no points to train on. Add some, or open a file.")
        self.y = None if settings.task == "unlabelled" else as_labels(y, len(self.X), settings)
        self._units, self._target_units = Units.suited_to(self.X, settings), Units.plain(1)
        self._points = self._units(self.X)
        self.classes: Labels = np.empty(0)
        if self.y is not None and settings.task == "classification":
            self.classes, self._codes = as_classes(self.y)
        elif self.y is not None and settings.scale:
            self._target_units = Units.standard(self.y[:, None])

    def posed(self, settings: Settings) -> Training:
        settings = settings.resolved(self.X)
        points, kernel = self._points, Kernel.of(settings)
        if self.y is None:
            duals = [svm_types.one_class(points, kernel, settings)]
        elif settings.task == "regression":
            duals = [svm_types.regression(points, self._target_units(self.y[:, None])[:, 0], kernel, settings)]
        else:
            duals = svm_types.classification(points, self._codes, self.classes, kernel, settings)
        if not kernel.type.linear and not all(dual.largest_value < 1e150 for dual in duals):
            cause = f"The {kernel.type.title.lower()} kernel overflows on these points."
            if settings.scale:
                raise InputError(f"{cause} Lower γ or the degree.")
            raise InputError(f"{cause} Standardise them, or lower the degree.", STANDARDISE)
        return Training(settings, self.X, self.y, self._units, self._target_units, self.classes, tuple(duals))


def prepare(X: Any, y: Any, settings: Settings) -> Training:
    return TrainingSet(X, y, settings).posed(settings)
