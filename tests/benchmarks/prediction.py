"""The field and the grid search, against scikit-learn."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

import svmviz
from svmviz.core.data.samples import generate
from tests.benchmarks.timing import ours_timed, show, timed


def grid(seed):
    """decision_grid on 256² points, against LIBSVM's prediction"""
    data, axis = generate("moons", 2000, 0.3, seed), np.linspace(-2.5, 2.5, 256)
    points = np.column_stack([np.tile(axis, 256), np.repeat(axis, 256)])
    for kernel in "rbf", "linear", "poly", "sigmoid", "exponential":
        model = svmviz.fit(data.X, data.y, kernel=kernel)
        ours, field = ours_timed(partial(model.decision_grid, axis, axis))
        # LIBSVM has no exponential kernel, so its Gaussian stands in, with the time scaled to the same count.
        stand_in, settings = kernel == "exponential", model.settings
        reference = SVC(kernel="rbf" if stand_in else kernel, gamma=settings.gamma, coef0=settings.coef0).fit(
            data.X, data.y
        )
        theirs, values = timed(partial(reference.decision_function, points))
        if kernel in ("sigmoid", "exponential"):
            distances = np.hypot(*(points[::97, None] - data.X).T).T
            k = np.exp(-settings.gamma * distances) if stand_in else np.tanh(settings.gamma * points[::97] @ data.X.T)
            assert np.allclose(field.ravel()[::97], k @ model.coef + model.b, atol=1e-8)
            theirs *= len(model.support) / len(reference.support_)
        else:
            assert np.abs(field.ravel() - values).max() < 0.02 * np.abs(values).max()
        show(f"{kernel}, {len(model.support)} support vectors", ours, theirs)


def search(seed):
    """search over 11 × 10 cells with 5 folds, n = 400, against GridSearchCV on the same cores"""
    cells, folds = {"C": 2.0 ** np.arange(-5, 16, 2), "gamma": 2.0 ** np.arange(-15, 4, 2)}, np.arange(400) // 2 % 5
    for shape, noise in ("moons", 0.3), ("ring", 0.1), ("spirals", 0.1):
        data = generate(shape, 400, noise, seed)
        ours, found = ours_timed(partial(svmviz.search, data.X, data.y, folds=folds, **cells))
        rival = GridSearchCV(SVC(), cells, cv=PredefinedSplit(folds), n_jobs=-1, refit=False)
        theirs, _ = ours_timed(partial(rival.fit, data.X, data.y))
        differences = np.abs(found.scores.ravel() - rival.cv_results_["mean_test_score"])
        assert abs(found.best_score - rival.best_score_) <= 0.005
        show(shape, ours, theirs, f"{np.mean(differences < 0.003):.0%} of the cells agree to one point")
