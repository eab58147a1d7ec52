import math

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from svmviz import InputError, fit, search
from svmviz.core.errors import Cancelled
from svmviz.core.study.search import Validation, steps
from svmviz.core.svm.settings import Settings
from tests.core.reference import ESTIMATORS, clouds, problem

FOLDS = np.arange(60) // 20
GAMMAS = [0.1, 1, 5]


@pytest.mark.parametrize(
    ("svm", "name", "values", "scale"),
    [
        ("c-svc", "C", [0.3, 30], False),
        ("c-svc", "C", [0.3, 30], True),
        ("nu-svc", "nu", [0.4, 0.6], False),
        ("epsilon-svr", "C", [0.3, 30], False),
    ],
)
def test_scores_match_a_grid_search_on_the_same_folds(svm, name, values, scale):
    X, y = problem(svm)
    X[:20, 0] *= 4  # One fold differs, so standardising all the points at once would show.
    pipeline = Pipeline([("scale", StandardScaler() if scale else None), ("svm", ESTIMATORS[svm](tol=1e-7))])
    grid = [{f"svm__{name}": [value], "svm__gamma": GAMMAS} for value in values]
    scoring = "neg_mean_squared_error" if svm == "epsilon-svr" else "accuracy"
    theirs = GridSearchCV(pipeline, grid, scoring=scoring, cv=PredefinedSplit(FOLDS), refit=False).fit(X, y)
    expected = theirs.cv_results_["mean_test_score"].reshape(2, 3)
    found = search(X, y, gamma=GAMMAS, folds=FOLDS, svm=svm, scale=scale, tol=1e-7, **{name: values})
    assert found.scores == pytest.approx(np.abs(expected), abs=1e-4)
    assert found.best_score == pytest.approx(abs(expected.max()), abs=1e-4)


def test_ties_go_to_the_smoother_model():
    X, y = clouds(gap=9)
    found = search(X, y, C=[100, 1, 10], gamma=[0.1, 0.01, 0.05])
    assert (found.scores == 1).all()
    assert found.best == {"C": 1, "gamma": 0.01}
    assert search(X, y, svm="nu-svc", nu=[0.2, 0.5, 0.3], gamma=[0.1]).best["nu"] == 0.5


def test_the_best_settings_train_the_chosen_model():
    X, y = clouds()
    found = search(X, y, C=[2], sigma=[0.5], kernel="exponential", scale=True, class_weight={0: 3})
    chosen = Settings().but(C=2, gamma=2, coef0=0, kernel="exponential", scale=True, class_weight={0: 3})
    assert fit(X, y, **found.best).settings == chosen


def test_cells_without_a_model_are_empty():
    found = search(*clouds(), svm="nu-svc", kernel="linear", nu=[0.01, 0.6, 0.99])
    assert np.isnan(found.scores).tolist() == [[True], [False], [True]]
    with pytest.raises(InputError, match="No cell"):
        _ = search(*clouds(), svm="nu-svc", kernel="linear", nu=[0.99]).best


def test_progress_comes_a_cell_at_a_time():
    seen = []
    search(*clouds(), C=[1, 2], gamma=[1, 2], progress=seen.append)
    assert [(found.done, np.isfinite(found.scores).sum()) for found in seen] == [(k, k) for k in range(5)]


def test_a_search_can_be_cancelled():
    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        list(Validation(*clouds(), Settings()).search(None, None, cancel))


def test_ranges_include_both_ends():
    assert steps(0.1, 0.3, 0.1).tolist() == [0.1, 0.2, 0.3]
    assert steps(3, -2, 2).tolist() == [3, 1, -1]
    for bad in (0, 1, 0), (0, math.inf, 1), (0, 1, 1e-9), (0, 1, 1e-320):
        with pytest.raises(InputError, match="range"):
            steps(*bad)


@pytest.mark.parametrize(("grid", "message"), [({"C": []}, "from 1 to"), ({"gamma": [1, -1]}, "above 0")])
def test_a_bad_grid(grid, message):
    with pytest.raises(InputError, match=message):
        search(*clouds(), **grid)
