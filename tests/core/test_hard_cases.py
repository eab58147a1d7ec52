"""Inputs on which SVM tools are known to go wrong. Effort is counted in steps, never in seconds."""

import math

import numpy as np
import pytest
from sklearn.datasets import load_iris

from svmviz import InputError, fit, search, trace
from svmviz.core.fast import rounds
from svmviz.core.svm.settings import RULES
from tests.core.reference import assert_optimal, clouds


def by_trace(X, y=None, **settings):
    return trace(X, y, **settings).model


both_solvers = pytest.mark.parametrize("train", [fit, by_trace])


def age_and_salary():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(18, 61, 400), 1000.0 * rng.integers(15, 151, 400)])
    return X, (X[:, 0] / 12 + X[:, 1] / 60_000 + rng.normal(0, 0.7, 400) > 4.8).astype(int)


def test_columns_of_very_different_sizes():
    X, y = age_and_salary()
    model = fit(X, y, kernel="linear")
    primal = model.w @ model.w / 2 + (1 - (2 * y - 1) * (X @ model.w + model.b)).clip(0).sum()
    assert (model.status, model.steps < 5000) == ("converged", True)
    assert primal == pytest.approx(model.alpha.sum() - model.w @ model.w / 2, rel=1e-4)


def test_a_recorded_run_on_them_is_capped_and_says_why():
    model = by_trace(*age_and_salary(), kernel="linear", max_steps=2000)
    assert model.status == "capped"
    assert "Standardise" in model.advice


@pytest.mark.parametrize(
    ("count", "features", "settings", "most_steps"),
    [
        (600, 5, {"C": 1e5, "sigma": 2.0}, 100_000),
        (800, 2, {"C": 1e5, "sigma": 0.25}, 100_000),
        (700, 120, {"C": 10, "kernel": "linear"}, 45_000),
        (400, 8, {"C": 1e3, "kernel": "poly"}, 12_000),
    ],
)
def test_an_smo_that_zigzags_soon_gives_way_to_pivots(count, features, settings, most_steps):
    X, y = clouds(count, features, gap=0.5)
    model = fit(X, y, **settings)
    assert (model.status, model.steps < most_steps) == ("converged", True)
    assert_optimal(model, X, y)


def test_rounds_that_go_in_circles_end_once_w_is_lost_in_rounding(monkeypatch):
    pivots = rounds._pivots

    def slightly_off(dual, state, *limits):
        """As when a large basis loses digits. That shows in the violation, but hardly in ‖w‖²."""
        result = pivots(dual, state, *limits)
        free = np.flatnonzero((state.beta > 1e-3) & (state.beta < 0.999))
        if len(free) > 1:
            state.beta[free[[0, -1]]] += 1e-8, -1e-8
        return result

    monkeypatch.setattr(rounds, "_pivots", slightly_off)
    monkeypatch.setattr(rounds, "_MAX_ROUNDS", 100)
    assert fit(*clouds(1500, gap=1), "nu-svc", nu=0.05).status == "stalled"


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("C", [1e4, 1e5])
def test_a_large_c_on_overlapping_classes(C, kernel):
    X, y = clouds(400)
    model = fit(X, y, kernel=kernel, C=C)
    assert (model.status, model.steps < 10_000) == ("converged", True)
    assert_optimal(model, X, y)


@both_solvers
def test_huge_polynomial_values(train):
    X = [[1, 99999], [2, 99999]]
    model = train(X, [1, -1], kernel="poly", degree=2, gamma=0.5)
    assert (model.status, model.steps < 10) == ("converged", True)
    assert model.decision_function(X) == pytest.approx([1, -1], abs=1e-3)
    assert "Standardise" in model.advice


@both_solvers
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_shift_leaves_the_boundary_alone(kernel, train):
    X, y = clouds()
    near, far = (train(X + shift, y, kernel=kernel, tol=1e-7).decision_function(X + shift) for shift in (0, 1e8))
    assert far == pytest.approx(near, abs=1e-5)


@both_solvers
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_opposite_labels_at_one_place(kernel, train):
    model = train([[1, 2], [1, 2]], [1, -1], kernel=kernel, C=3)
    assert (model.status, model.alpha.tolist(), model.b) == ("converged", [3, 3], 0)
    assert math.isnan(model.margin)
    assert train([[1, 2], [1, 2], [0, 0]], [1, -1, 1], kernel=kernel, C=math.inf).status == "not separable"


@both_solvers
@pytest.mark.parametrize("count", [200, 900])
@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_a_hard_margin_on_overlapping_classes(kernel, count, train):
    model = train(*clouds(count), kernel=kernel, C=math.inf)
    assert (model.status, model.steps <= 1000) == ("not separable", True)
    assert "finite" in model.advice


def test_one_clash_among_many_points_is_found_at_once():
    X, y = clouds(1600, 8)
    X[1] = X[0]
    model = fit(X, y, C=math.inf)
    assert (model.status, model.steps) == ("not separable", 0)
    assert "at one place" in model.advice


@pytest.mark.parametrize(("kernel", "sigma"), [("rbf", 0.3), ("exponential", 1)])
def test_distance_kernels_separate_distinct_points(kernel, sigma):
    X, y = clouds(200)
    model = fit(X, y, kernel=kernel, sigma=sigma, C=math.inf)
    assert model.status == "converged"
    assert_optimal(model, X, y)


def test_a_hard_margin_beyond_the_arithmetic_is_stalled_with_the_reason():
    model = fit(*clouds(200), sigma=30, C=math.inf)
    assert model.status == "stalled"
    assert "enormous α" in model.advice


@pytest.mark.parametrize(("count", "message"), [(0, "no points"), (1, "one-class"), (5, "one-class")])
def test_too_little_to_classify(count, message):
    with pytest.raises(InputError, match=message):
        fit(clouds()[0][:count], np.ones(count))


@both_solvers
def test_nu_at_and_above_its_limit(train):
    X, y = clouds(50)
    with pytest.raises(InputError, match=r"largest ν is 0\.8\."):
        train(X, y, svm="nu-svc", nu=0.81)
    model = train(X, y, svm="nu-svc", nu=0.8)
    assert model.status == "converged"
    assert_optimal(model, X, y)


@both_solvers
def test_a_small_nu_on_overlapping_classes(train):
    model = train(*clouds(200), svm="nu-svc", kernel="linear", nu=0.05)
    assert model.status == "not separable"
    assert "no margin at ν = 0.05" in model.advice
    assert "Raise ν" in model.advice
    assert model.violates.shape == (200,)


@both_solvers
@pytest.mark.parametrize("gamma", [None, 0.5])
def test_one_class_holds_nearly_equal_points(gamma, train):
    X = [[1, 2], [1, 2.0001], [1.0001, 2]]
    assert train(X, svm="one-class", nu=0.02, gamma=gamma).predict(X).tolist() == [1, 1, 1]


@both_solvers
def test_a_tube_wider_than_the_targets(train):
    model = train([0, 1, 2, 3], [1, 1.2, 1.1, 2], svm="epsilon-svr", epsilon=5)
    assert model.predict([-9, 0, 9]) == pytest.approx([1.5] * 3)
    assert not len(model.support)
    assert "Lower ε" in model.advice


def test_a_saturated_sigmoid():
    model = fit(*load_iris(return_X_y=True), kernel="sigmoid")
    assert "saturates" in model.advice
    assert "Standardise" in model.advice


@both_solvers
@pytest.mark.parametrize("labels", [(2, 10), ("no", "yes")])
def test_the_sign_does_not_follow_the_first_row(labels, train):
    for order in 1, -1:
        model = train([-1, 1][::order], labels[::order], kernel="linear")
        assert model.decision_function([-1, 1]) == pytest.approx([-1, 1])


@pytest.mark.parametrize(("count", "classes"), [(2, 2), (3, 2), (7, 2), (12, 2), (3, 3), (10, 3)])
@pytest.mark.parametrize("svm", ["c-svc", "nu-svc"])
def test_probabilities_on_few_points_never_contradict_predict(svm, count, classes):
    (X, y), points = clouds(count, classes=classes, gap=0.2), clouds(100, seed=1)[0]
    model, again = (fit(X, y, svm, probability=True) for _ in range(2))
    assert (model.predict_proba(points).argmax(axis=1) == model.predict(points)).all()
    assert (model.predict_proba(points) == again.predict_proba(points)).all()


def test_more_folds_than_members_of_a_class():
    X = [0, 0.1, 5, 5.1, 5.2, 5.3, 5.4, 5.5]
    assert search(X, ["rare"] * 2 + ["common"] * 6, C=[10], gamma=[1], folds=5).scores.tolist() == [[1]]
    with pytest.raises(InputError, match="Class rare has only one point"):
        search(X, ["rare"] + ["common"] * 7, folds=5)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_ends_without_a_margin(rule):
    assert trace(*clouds(), rule, kernel="linear", C=math.inf).status == "not separable"
