"""Everything that is decided before solving."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels
from svmviz.core.data.dataset import check_size
from svmviz.core.errors import Checkpoint, InputError, Remedy, carry_on
from svmviz.core.svm import svm_types
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.gram import Gram, check_own_size
from svmviz.core.svm.inputs import Names, as_classes, as_labels, as_points, as_weights
from svmviz.core.svm.kernel_types import KernelType
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.own_kernels import PRECOMPUTED, precomputed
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
    names: Names
    weights: Floats | None
    """How many times each point that takes part counts, if not once."""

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

    def own_matrix(self, checkpoint: Checkpoint = carry_on) -> Floats | None:
        """That of the user's own kernel, checked. While the caller holds it, no solver has to evaluate it again."""
        gram = self.duals[0].kernel.gram
        return gram.matrix(checkpoint) if gram else None

    def per_point(self, dual: Dual, values: Floats) -> Floats:
        """Values of the dual's variables, summed for each point."""
        return np.asarray(np.bincount(dual.rows, values, len(self.X)), float)


class TrainingSet:
    """Checked points in the solver's units, ready to be posed under any C, ν and γ."""

    def __init__(
        self,
        X: Any,
        y: Any,
        settings: Settings,
        rows: Ints | None = None,
        record: KernelType | None = None,
        *,
        limited: bool = True,
    ) -> None:
        """With `rows`, X and y are arrays already, and only those points take part. They keep their numbers.

        Parts of one set share its kernel's `record`, which may hold a large matrix. A set that was trained on
        elsewhere need not be `limited` in size.
        """
        self.X, self._rows = as_points(X) if rows is None else X, rows
        self._names = Names.of(X, y)
        self.record = record or settings.kernel_type
        count = len(self.X if rows is None else rows)
        if self.record.own:
            check_own_size(count)
        if not count:
            raise InputError("There are no points to train on. Add some, or open a file.")
        self.y = None if settings.task == "unlabelled" else as_labels(y, len(self.X), settings)
        self._labels = self.y if self.y is None or rows is None else self.y[rows]
        if settings.precomputed:
            self._take_matrix(settings)
        else:
            self._given = self.X if rows is None else as_points(self.X[rows])
            if limited:
                check_size(*self._given.shape)
            self._units = Units.suited_to(self._given, settings)
            self._points = self._units(self._given)
        self._target_units = Units.plain(1)
        self.classes: Labels = np.empty(0)
        if self._labels is not None and settings.task == "classification":
            self.classes, self._codes = as_classes(self._labels)
        elif self._labels is not None and settings.scale:
            self._target_units = Units.standard(self._labels[:, None])

    def _take_matrix(self, settings: Settings) -> None:
        """Under a precomputed kernel, the solver's points are their numbers in the matrix."""
        if settings.scale:
            remedy = Remedy("Do not standardise", {"scale": False})
            raise InputError("A precomputed kernel has no features to standardise. Switch standardising off.", remedy)
        if self.record is PRECOMPUTED:
            self.record = precomputed(self.X)
        self._units = Units.plain(self.X.shape[1])
        self._given = self._points = self._numbers[:, None].astype(float)

    @property
    def _numbers(self) -> Ints:
        return np.arange(len(self.X)) if self._rows is None else self._rows

    def posed(self, settings: Settings, weights: Floats | None = None) -> Training:
        settings = settings.resolved(self._given)
        points, labels, kernel = self._points, self._labels, Kernel.of(settings, self.record)
        counts = np.ones(len(points)) if weights is None else weights
        if labels is None:
            duals = [svm_types.one_class(points, counts, kernel, settings)]
        elif settings.task == "regression":
            duals = [svm_types.regression(points, self._target_units(labels[:, None])[:, 0], counts, kernel, settings)]
        else:
            duals = svm_types.classification(points, self._codes, self.classes, counts, kernel, settings)
        if self._rows is not None:
            duals = [replace(dual, rows=self._rows[dual.rows]) for dual in duals]
        if kernel.type.own:  # Its values are checked when they are first needed.
            kernel.gram = Gram(kernel.type.own, Kernel.of(settings, self.record), points, self._numbers)
        elif not kernel.type.linear and not all(dual.largest_value < 1e150 for dual in duals):
            cause = f"The {kernel.type.title.lower()} kernel overflows on these points."
            if settings.scale:
                raise InputError(f"{cause} Lower γ or the degree.")
            raise InputError(f"{cause} Standardise them, or lower the degree.", STANDARDISE)
        units = self._units, self._target_units
        return Training(settings, self.X, self.y, *units, self.classes, tuple(duals), self._names, weights)


def prepare(X: Any, y: Any, settings: Settings, rows: Ints | None = None) -> Training:
    return TrainingSet(X, y, settings, rows).posed(settings)


def prepare_weighted(X: Any, y: Any, settings: Settings, sample_weight: Any) -> Training:
    """A point's weight multiplies the bound on its α, as that many copies of it would. With 0 it takes no part."""
    points = as_points(X)
    weights = as_weights(sample_weight, len(points))
    rows = weights.nonzero()[0]
    return replace(TrainingSet(points, y, settings, rows).posed(settings, weights[rows]), names=Names.of(X, y))
