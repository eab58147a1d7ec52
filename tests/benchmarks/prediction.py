"""Prediction, the field and the grid search, each against its fastest peer."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

import svmviz
from tests.benchmarks.peers import estimators
from tests.benchmarks.problems import in_the_plane, public, spread_over, table
from tests.benchmarks.timing import ours_timed, show, timed


def predictors(model, X, y, method):
    """Each peer's way to do what our model's `method` does, after training on the same problem."""
    settings = model.settings
    if settings.kernel == "exponential":  # Neither library has it, so the usual way is numpy and SciPy.
        centres, coef = X[model.support], model.coef[model.support]
        return {"numpy": lambda points: np.exp(-settings.gamma * cdist(points, centres)) @ coef + model.b}
    peers = {name: getattr(peer.fit(X, y), method) for name, peer in estimators(settings, len(X)).items()}
    if settings.kernel == "linear":  # LIBLINEAR predicts by one product too.
        w, b = model.hyperplane
        peers["numpy"] = lambda points: points @ w + b
    return peers


def fastest(peers, points):
    """The least time, whose it is, and its values."""
    results = {name: timed(partial(peer, points)) for name, peer in peers.items()}
    best = min(results, key=lambda name: results[name][0])
    return results[best][0], best, results[best][1]


def grid_points(xs, ys):
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def predict(seed):
    """predict on the training points, with the Gaussian kernel"""
    rng = np.random.default_rng([seed, 8])
    sizes = [round(value) for low, high in ((1000, 3000), (24, 300)) for value in spread_over(rng, low, high, 1)]
    for name, X, y in public("digits"), public("breast cancer"), table(rng, *sizes), in_the_plane(rng, 5000):
        model = svmviz.fit(X, y, C=spread_over(rng, 0.5, 10, 1)[0])
        ours, predicted = ours_timed(partial(model.predict, X))
        first, _ = timed(lambda model=model, X=X: replace(model).predict(X))
        theirs, peer, reference = fastest(predictors(model, X, y, "predict"), X)
        assert np.mean(predicted == reference) > 0.995
        note = f"{peer}; a model's first call takes {1000 * first:.1f} ms"
        show(f"predict, {name}", ours, theirs, note, at_least=3 if name == "digits" else None)


def grid(seed):
    """decision_grid on 256² points, against a peer's decision_function on the same points"""
    rng, axis = np.random.default_rng([seed, 9]), np.linspace(-2.5, 2.5, 256)
    _, X, y = in_the_plane(rng, 2000)
    points, sigmas = grid_points(axis, axis), spread_over(rng, 0.05, 1.5, 3)
    cases = [{"sigma": round(sigma, 2)} for sigma in sorted(sigmas)]
    for settings in cases + [{"kernel": kernel} for kernel in ("linear", "poly", "sigmoid", "exponential")]:
        model = svmviz.fit(X, y, **settings)
        ours, field = ours_timed(partial(model.decision_grid, axis, axis))
        theirs, peer, values = fastest(predictors(model, X, y, "decision_function"), points)
        if model.convex:
            assert np.abs(field.ravel() - values).max() < 0.02 * np.abs(values).max()
        else:  # The peer may have found another local optimum.
            terms = np.tanh(model.settings.gamma * points[::97] @ X.T)
            assert np.allclose(field.ravel()[::97], terms @ model.coef + model.b, atol=1e-8)
        show(f"{model.settings.caption()[7:]}, {len(model.support)} SVs", ours, theirs, peer)


def search(seed):
    """search over 11 × 10 cells with 5 folds, n = 400, against GridSearchCV on the same cores"""
    cells, folds = {"C": 2.0 ** np.arange(-5, 16, 2), "gamma": 2.0 ** np.arange(-15, 4, 2)}, np.arange(400) // 2 % 5
    rng = np.random.default_rng([seed, 10])
    for name, X, y in (in_the_plane(rng, 400) for _ in range(3)):
        ours, found = ours_timed(partial(svmviz.search, X, y, folds=folds, **cells))
        rival = GridSearchCV(SVC(), cells, cv=PredefinedSplit(folds), n_jobs=-1, refit=False)
        theirs, _ = ours_timed(partial(rival.fit, X, y))
        differences = np.abs(found.scores.ravel() - rival.cv_results_["mean_test_score"])
        assert abs(found.best_score - rival.best_score_) <= 0.0051
        show(name, ours, theirs, f"{np.mean(differences < 0.003):.0%} of the cells agree to one point")
