"""A model as its file holds it, and how it meets points with fewer or more features."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Labels
from svmviz.core.data.dataset import indexed_names
from svmviz.core.models.predictor import Predictor
from svmviz.core.svm.inputs import as_points
from svmviz.core.svm.own_kernels import Lookup
from svmviz.core.svm.units import Units
from svmviz.io.columns.matching import unseen_columns
from svmviz.io.columns.table import Table


@dataclass(frozen=True, eq=False)
class SavedModel:
    predictor: Predictor
    feature_names: tuple[str, ...] = ()
    """Empty if the file does not say."""
    notes: tuple[str, ...] = ()
    first_index: int = 1
    """The index of the vectors' first feature."""

    def matched_to(self, table: Table) -> SavedModel:
        """With a name for each feature. It meets a sparse table index by index, unless its names say otherwise."""
        if self.feature_names and not unseen_columns(table, self.feature_names):
            return self
        first, count = self.first_index, len(self.predictor.units.unit)
        if not table.sparse:
            return replace(self, feature_names=indexed_names(1, count))
        start = min(first, table.first_index)
        end = max(first + count, table.first_index + len(table.columns) - (table.label is not None))
        wide = _widened(self.predictor, first - start, end - first - count)
        return replace(self, predictor=wide, feature_names=indexed_names(start, end - start), first_index=start)

    def values(self, X: Any) -> Floats:
        """`Predictor.values`, where a feature that the points or the support vectors lack is 0, as in LIBSVM."""
        points = as_points(X)
        extra = points.shape[1] - len(self.predictor.units.unit)
        if extra < 0 and not _is_precomputed(self.predictor):
            points = padded(points, len(self.predictor.units.unit))
        return _widened(self.predictor, 0, max(extra, 0)).checked_values(points)

    def predict(self, X: Any) -> Labels:
        return self.predictor.outcome(self.values(X))


def _widened(predictor: Predictor, before: int, after: int) -> Predictor:
    """With more features at either end, in which every support vector is 0."""
    ends, units = (before, after), predictor.units

    def moved(centres: Floats) -> Floats:
        return centres + before if _is_precomputed(predictor) else np.pad(centres, ((0, 0), ends))

    return replace(
        predictor,
        units=Units(np.pad(units.origin, ends), np.pad(units.unit, ends, constant_values=1)),
        functions=tuple(replace(each, centres=moved(each.centres)) for each in predictor.functions),
    )


def _is_precomputed(predictor: Predictor) -> bool:
    return isinstance(predictor.functions[0].kernel.type.own, Lookup)


def padded(vectors: Floats, width: int) -> Floats:
    return np.pad(vectors, ((0, 0), (0, width - vectors.shape[1])))
