"""The points of an experiment, and the edits that can be made to them."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from svmviz.core.arrays import Floats, Ints, Mask
from svmviz.core.data.dataset import check_size
from svmviz.core.lazy import lazy


@dataclass(frozen=True, eq=False)
class Points:
    """A row of coordinates and a class number for each point. Regression reads the last coordinate as the target."""

    coordinates: Floats = field(default_factory=lambda: np.empty((0, 2)))
    codes: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def __len__(self) -> int:
        return len(self.codes)

    @lazy
    def medians(self) -> Floats:
        return np.median(self.coordinates, axis=0) if len(self) else np.zeros(self.coordinates.shape[1])

    def rows(self, which: Ints | Mask) -> Points:
        return Points(self.coordinates[which], self.codes[which])

    def plus(self, coordinates: Floats, codes: Ints | int) -> Points:
        check_size(len(self) + len(coordinates), 0)
        codes = np.broadcast_to(codes, len(coordinates))
        return Points(np.vstack([self.coordinates, coordinates]), np.append(self.codes, codes))

    def without(self, which: Ints) -> Points:
        return Points(np.delete(self.coordinates, which, axis=0), np.delete(self.codes, which))

    def moved(self, which: Ints, to: Floats) -> Points:
        coordinates = self.coordinates.copy()
        coordinates[which] = to
        return Points(coordinates, self.codes)

    def relabelled(self, which: Ints, code: int) -> Points:
        codes = self.codes.copy()
        codes[which] = code
        return Points(self.coordinates, codes)
