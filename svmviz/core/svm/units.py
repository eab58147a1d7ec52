"""The change of units between the user's data and the solver's."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np

from svmviz.core.arrays import Floats, ends
from svmviz.core.data.spreads import column_spreads
from svmviz.core.svm.settings import Settings


@dataclass(frozen=True, eq=False)
class Units:
    """The solver sees (x − origin) / unit, column by column."""

    origin: Floats
    unit: Floats

    @staticmethod
    @cache
    def plain(features: int) -> Units:
        return Units(np.zeros(features), np.ones(features))

    @staticmethod
    def standard(X: Floats) -> Units:
        spreads = column_spreads(X)
        return Units(X.mean(axis=0), np.where(spreads > 0, spreads, 1.0))

    @staticmethod
    def suited_to(X: Floats, settings: Settings) -> Units:
        """Points far from the origin lose their digits in x·z, so they are moved wherever that leaves f the same."""
        if settings.scale:
            return Units.standard(X)
        plain, distance = Units.plain(X.shape[1]), np.abs(X[0])
        kernel = settings.kernel_type
        if not (kernel.uses_distance or (kernel.linear and settings.svm != "one-class")):
            return plain
        if ends(distance)[1] <= 100 * ends(np.abs(X[-1] - X[0]))[1]:  # A quick first look, since moving is rare.
            return plain
        return Units(np.where(distance > 100 * np.ptp(X, axis=0).max(), X.mean(axis=0), 0.0), plain.unit)

    def __call__(self, X: Floats) -> Floats:
        if self is Units.plain(len(self.unit)):
            return X
        # Transposed, the long axis is innermost, which numpy runs through much faster.
        return (np.subtract(X.T, self.origin[:, None], order="C") / self.unit[:, None]).T

    def undone(self, seen: Floats) -> Floats:
        """Back in the user's units."""
        return seen * self.unit + self.origin
