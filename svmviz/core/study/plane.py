"""Planes through points with any number of coordinates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels
from svmviz.core.data.dataset import Dataset
from svmviz.core.svm.units import Units

_SAMPLE, _CANDIDATES = 400, 12  # Points and features that `best_features` tries. Its time grows with their squares.


@dataclass(frozen=True, eq=False)
class Plane:
    """Two axes. A point x is drawn at x·gauges − zero, and a step along an axis moves it by that axis's direction."""

    names: tuple[str, str]
    gauges: Floats
    """(coordinates, 2)."""
    directions: Floats
    """(2, coordinates)."""
    zero: Floats

    @staticmethod
    def of_columns(names: Sequence[str], columns: tuple[int, int]) -> Plane:
        """A column that does not exist makes an axis on which every point is at 0."""
        directions = np.equal.outer(columns, np.arange(len(names))).astype(float)
        across, up = (names[k] if k < len(names) else "" for k in columns)
        return Plane((across, up), np.ascontiguousarray(directions.T), directions, np.zeros(2))

    @staticmethod
    def of_components(X: Floats, numbers: tuple[int, int], *, standardised: bool) -> Plane:
        """Two principal components of these points, counted from 0."""
        standard = Units.standard(X)
        units = standard if standardised else Units(standard.origin, np.ones(X.shape[1]))
        centred = units(X)
        variances, vectors = np.linalg.eigh(centred.T @ centred)
        shares, vectors = variances[::-1].clip(0) / (variances.sum() or 1.0), vectors[:, ::-1][:, numbers]
        vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), [0, 1]])  # The solver's sign is arbitrary.
        across, up = (f"PC {k + 1} ({100 * shares[k]:.0f} % of the variance)" for k in numbers)
        gauges = vectors / units.unit[:, None]
        return Plane((across, up), gauges, vectors.T * units.unit, units.origin @ gauges)

    def against_target(self, name: str) -> Plane:
        """The first axis, against one more coordinate."""
        directions = np.pad(self.directions[:1], ((0, 1), (0, 1)))
        gauges = np.pad(self.gauges[:, :1], ((0, 1), (0, 1)))
        directions[1, -1] = gauges[-1, 1] = 1.0
        return Plane((self.names[0], name), gauges, directions, self.zero * [1, 0])

    def places(self, coordinates: Floats) -> Floats:
        places = coordinates @ self.gauges
        return places - self.zero if self.zero.any() else places

    def moved(self, coordinates: Floats, xy: Floats) -> Floats:
        """The points, moved parallel to the plane until they are drawn at `xy`. In this order, columns stay exact."""
        return (coordinates - coordinates @ self.gauges @ self.directions) + (xy + self.zero) @ self.directions


def best_features(data: Dataset) -> list[int]:
    """The pair that best separates the classes or, for regression, the one feature that best predicts the target."""
    count, wanted = data.X.shape[1], 1 if data.task == "regression" else 2
    if count <= wanted or data.y is None or len(data) < 4:
        return list(range(min(count, wanted)))
    rows = _sample(len(data))
    X = Units.standard(data.X[rows])(data.X[rows])
    targets = _as_numbers(data.y[rows], data.task == "regression")
    alone = np.argsort([_neighbour_error(X[:, [k]], targets) for k in range(count)], kind="stable")
    options = combinations(sorted(alone[:_CANDIDATES].tolist()), wanted)
    # Columns with a handful of values pile points on top of each other, which makes a poor picture.
    coarse = np.array([len(np.unique(column)) <= 5 for column in X.T])
    return list(min(options, key=lambda ks: (coarse[list(ks)].sum(), _neighbour_error(X[:, list(ks)], targets))))


def mixing(xy: Floats, labels: Labels) -> float:
    """How badly a picture of these places keeps the classes apart: from 0 to about 1."""
    rows = _sample(len(xy))
    return _neighbour_error(Units.standard(xy[rows])(xy[rows]), _as_numbers(labels[rows], False)) / len(rows)


def _sample(count: int) -> Ints:
    return np.random.default_rng(0).permutation(count)[:_SAMPLE]


def _as_numbers(y: Labels, regression: bool) -> Floats:
    return y[:, None] if regression else (y[:, None] == np.unique(y)).astype(float)


def _neighbour_error(X: Floats, targets: Floats) -> float:
    """How badly each point's nearest neighbours predict it. Unlike a distance between means, this sees rings too."""
    distances = np.sum([np.square(column[:, None] - column) for column in X.T], axis=0)
    np.fill_diagonal(distances, np.inf)
    count = min(7, len(X) - 2)
    neighbours = np.argpartition(distances, count, axis=1)[:, :count]
    return float(np.square(targets[neighbours].mean(axis=1) - targets).sum())
