"""Choosing a plane to show, for data with more features than a picture has axes."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from svmviz.core.arrays import Floats, Labels
from svmviz.core.data.dataset import Dataset
from svmviz.core.svm.settings import needs_standardising
from svmviz.core.svm.units import Units

_SAMPLE, _CANDIDATES = 400, 12


def best_features(data: Dataset) -> list[int]:
    """The pair that best separates the classes or, for regression, the one feature that best predicts the target."""
    count, wanted = data.X.shape[1], 1 if data.task == "regression" else 2
    if count <= wanted or data.y is None or len(data) < 4:
        return list(range(min(count, wanted)))
    rows = np.random.default_rng(0).permutation(len(data))[:_SAMPLE]
    X = Units.standard(data.X[rows])(data.X[rows])
    targets = _as_numbers(data.y[rows], data.task == "regression")
    alone = np.argsort([_neighbour_error(X[:, [k]], targets) for k in range(count)], kind="stable")
    options = combinations(sorted(alone[:_CANDIDATES].tolist()), wanted)
    # Columns with a handful of values pile points on top of each other, which makes a poor picture.
    coarse = np.array([len(np.unique(column)) <= 5 for column in X.T])
    return list(min(options, key=lambda ks: (coarse[list(ks)].sum(), _neighbour_error(X[:, list(ks)], targets))))


def _as_numbers(y: Labels, regression: bool) -> Floats:
    return y[:, None] if regression else (y[:, None] == np.unique(y)[:100]).astype(float)


def _neighbour_error(X: Floats, targets: Floats) -> float:
    """How badly each point's nearest neighbours predict it. Unlike a distance between means, this sees rings too."""
    distances = np.sum([np.square(column[:, None] - column) for column in X.T], axis=0)
    np.fill_diagonal(distances, np.inf)
    count = min(7, len(X) - 2)
    neighbours = np.argpartition(distances, count, axis=1)[:, :count]
    return float(np.square(targets[neighbours].mean(axis=1) - targets).sum())


def with_features(data: Dataset, features: list[int]) -> Dataset:
    names = tuple(data.feature_names[k] for k in features)
    test = None if data.test is None else with_features(data.test, features)
    return replace(data, X=data.X[:, features], feature_names=names, test=test)


def principal_components(data: Dataset) -> Dataset:
    """The first two, or the first one for regression. They come from the training points alone."""
    units = Units.standard(data.X)
    if not needs_standardising(data.X):
        units = replace(units, unit=np.ones(data.X.shape[1]))
    centred = units(data.X)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    shares, axes = variances[::-1] / (variances.sum() or 1.0), axes[:, ::-1][:, : 1 if data.task == "regression" else 2]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])  # The solver's sign is arbitrary.
    names = tuple(f"PC {k + 1} ({100 * shares[k]:.0f} % of the variance)" for k in range(axes.shape[1]))
    test = None if data.test is None else replace(data.test, X=units(data.test.X) @ axes, feature_names=names)
    return replace(data, X=centred @ axes, feature_names=names, test=test)
