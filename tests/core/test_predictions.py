"""What a model reports about itself agrees with what it predicts."""

import math

import numpy as np
import pytest
from libsvm import svmutil
from sklearn.datasets import load_wine
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmviz import InputError, fit, search, trace
from svmviz.core.svm.settings import RULES, SVMS
from tests.core.reference import clouds, problem

SURROUNDED = [(0.4, 0.5), (0.7, 0.2), (0, 0.35), (0.3, 0.4), (0.15, 0.8), (0.9, 0.9)], [1, 0, 0, 0, 0, 0]
ON_AN_EDGE = [(0.4, 0.5), (0.7, 0.2), (0, 0.35), (0.3, 0.4), (0.15, 0.8)], [1, 0, 0, 0, 0]


def rare_class(count=600):
    rng = np.random.default_rng(0)
    y = (np.arange(count) % 10 == 0).astype(int)
    return rng.normal(size=(count, 2)) + y[:, None], y


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("svm", [svm for svm in SVMS if svm != "one-class"])
def test_w_b_and_the_margin_share_their_units(svm, scale):
    X, y = problem(svm)
    X, y = X * [3, 0.2] + [5000, -3], 7 * y + 2
    model = fit(X, y, svm, "linear", nu=0.7, scale=scale, tol=1e-8)
    (w, b), seen = model.hyperplane, StandardScaler().fit_transform(X) if scale else X
    assert X @ w + b == pytest.approx(model.decision_function(X), abs=1e-8)
    assert seen @ model.w + model.b == pytest.approx(model.decision_function(X), abs=1e-8)
    assert model.margin == pytest.approx(2 / np.linalg.norm(model.w))


def test_standardised_w_and_b_are_libsvms():
    X, y = clouds()
    theirs = SVC(kernel="linear", tol=1e-8).fit(StandardScaler().fit_transform(X), y)
    model = fit(X * [300, 0.2] + 9, y, kernel="linear", scale=True, tol=1e-8)
    assert [*model.w, model.b] == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=1e-4)


def test_a_hyperplane_for_each_pair():
    X, y = clouds(classes=4)
    model = fit(X, y, kernel="linear", scale=True)
    w, b = model.hyperplane
    assert X @ w + b == pytest.approx(model.decision_function(X))
    with pytest.raises(InputError, match="linear kernel"):
        _ = fit(X, y).hyperplane


def test_probabilities_of_a_weighted_rare_class_are_libsvms():
    X, y = rare_class()
    model = fit(X, y, kernel="linear", class_weight={1: 9}, probability=True)
    theirs = svmutil.svm_train(y.tolist(), X.tolist(), "-q -t 0 -w1 9 -b 1")
    expected = np.array(svmutil.svm_predict([], X.tolist(), theirs, "-q -b 1")[2])[:, theirs.get_labels().index(1)]
    chances = model.predict_proba(X)[:, 1]
    assert chances.mean() == pytest.approx(0.1, abs=0.01)
    assert np.abs(chances - expected).mean() < 0.015  # The folds differ.
    assert (model.predict(X) == (chances > 0.5)).all()
    assert (model.predict(X) == (model.decision_function(X) > model.threshold)).all()


def test_a_search_scores_the_predictions_of_the_probabilities():
    X, y = rare_class(200)
    common = {"C": [1], "kernel": "linear", "class_weight": {1: 9}}
    assert search(X, y, probability=True, **common).best_score > search(X, y, **common).best_score + 0.05


def test_probabilities_never_turn_a_model_round():
    X, y = [0, 1, 2, 3], [0, 1, 0, 1]  # Every held-out point is classed wrongly.
    model = fit(X, y, sigma=0.5, C=100, probability=True)
    assert model.predict(X).tolist() == y


@pytest.mark.parametrize("C", [1e-3, 1, 1e3])
@pytest.mark.parametrize("points", [SURROUNDED, ON_AN_EDGE])
@pytest.mark.parametrize("rule", [None, *RULES])
def test_w_is_exactly_zero_where_no_line_helps(points, C, rule):
    settings = {"kernel": "linear", "C": C}
    model = trace(*points, rule, **settings).model if rule else fit(*points, **settings)
    assert model.w.tolist() == [0, 0]
    assert math.isnan(model.margin)
    assert model.decision_grid([-9, 9], [-9, 9]).ravel().tolist() == [model.b] * 4
    assert model.b == pytest.approx(-1, abs=2e-3)
    assert "w is 0" in model.advice
    assert "class 0 everywhere" in model.advice


def test_a_line_through_xor_is_no_boundary():
    model = fit([(0.1, 0.1), (0.7, 0.7), (0.1, 0.7), (0.7, 0.1)], [0, 0, 1, 1], kernel="linear")
    assert [*model.w, model.b] == [0, 0, 0]
    assert "w is 0" in model.advice


@pytest.mark.parametrize("C", [1e-12, 1e-6, 1e-3])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_small_w_is_kept(kernel, C):
    X, y = clouds()
    assert np.ptp(fit(X, y, kernel=kernel, C=C).decision_function(X)) > C
    assert np.ptp(fit(X[:-7], y[:-7], kernel=kernel, C=C).decision_function(X)) > C


@pytest.mark.parametrize("classes", [2, 3])
def test_one_class_everywhere_comes_with_a_remedy_that_works(classes):
    X, y = clouds(90, classes=classes, gap=3)
    keep = (y == 0) | (np.arange(90) < 30)
    model = fit(X[keep], y[keep], C=0.02)
    assert "predicts class 0 at every training point" in model.advice
    assert fit(X[keep], y[keep], **model.trouble.remedy.changes).advice == ""


def test_a_width_meant_for_standardised_features():
    X, y = load_wine(return_X_y=True)
    assert fit(X, y, sigma=2.83).trouble.remedy.changes == {"scale": True}
    assert fit(X, y, sigma=2.83, scale=True).advice == ""


def test_a_kernel_that_reaches_no_neighbour():
    X, y = clouds(features=5)
    model = fit(X, y, sigma=0.05)
    assert len(set(model.predict(X + 0.3))) == 1
    assert "Raise σ" in model.advice
    assert fit(X, y, **model.trouble.remedy.changes).advice == ""
