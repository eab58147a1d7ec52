"""No status claims more than was shown. The references work in exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import make_moons

from svmviz import fit, trace
from svmviz.core.errors import carry_on
from svmviz.core.fast import rounds, solver
from svmviz.core.svm.precise import precise_sums
from tests.core.reference import clouds

exactly = np.vectorize(Fraction, otypes=[object])


def exact_sums(f, points):
    values = exactly(points) @ exactly(f.centres).T
    if not f.kernel.type.linear:
        values = (Fraction(f.kernel.gamma) * values + Fraction(f.kernel.coef0)) ** f.kernel.degree
    return values @ exactly(f.weights)


def exact_violation(model):
    """How far the model's own f is from the KKT conditions of a classifier."""
    (f,), dual, alpha = model.functions, model.solution.dual, np.abs(model.solution.beta)
    excess = dual.sign * (exact_sums(f, dual.points) + Fraction(f.b)).astype(float) - 1
    return max(-excess[alpha < dual.bound].min(initial=0), excess[alpha > 0].max(initial=0))


@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_precise_sums_survive_cancellation(kernel):
    X, y = clouds(30)
    (f,) = fit(X, y, kernel=kernel, C=1e9).functions
    assert precise_sums(f, X, carry_on) == pytest.approx(exact_sums(f, X).astype(float), rel=1e-15, abs=0)


def test_precise_sums_of_a_gaussian_add_nothing_to_the_rounding_of_its_values():
    X, y = clouds(400)
    (f,) = fit(X, y, sigma=3, C=1e9).functions
    values = f.kernel.rows(X[:41], f.centres)
    exact = (exactly(values) @ exactly(f.weights)).astype(float)
    assert precise_sums(f, X[:41], carry_on) == pytest.approx(exact, rel=1e-15, abs=0)


@pytest.mark.parametrize("seed", range(4))
def test_a_far_point_does_not_hide_a_hard_margin(seed):
    X = np.random.default_rng(seed).normal(size=(200, 2))
    X[-seed] = 100
    model = fit(X, X[:, 0] > 0, kernel="poly", gamma=1, C=math.inf)
    assert model.status == "converged"
    assert exact_violation(model) <= 1e-3


@pytest.mark.parametrize("gamma", [None, 1])
@pytest.mark.parametrize(("row", "label"), [(0, 0), (0, 1), (-1, 0), (-1, 1)])
def test_a_far_point_does_not_hide_the_margin_of_nu_svc(row, label, gamma):
    X, y = make_moons(80, noise=0.05, random_state=0)
    X[row], y[row] = 9999, label
    model = fit(X, y, "nu-svc", "poly", gamma=gamma)
    assert model.status == "converged"
    assert exact_violation(model) <= 1e-3


def test_converged_means_that_the_conditions_hold_at_any_scale():
    rng, statuses = np.random.default_rng(0), []
    for _ in range(60):
        X, y = clouds(14, seed=int(rng.integers(1000)))
        X = X * 10 ** rng.uniform(-3, 5, 2) + rng.choice([0, 1e4])
        settings = {"svm": rng.choice(["c-svc", "nu-svc"]), "kernel": rng.choice(["linear", "poly"]), "gamma": 1}
        settings["C"] = 10 ** rng.uniform(0, 10)
        for model in fit(X, y, **settings), trace(X, y, "second-order", 500, **settings).model:
            statuses.append(model.status)
            assert model.status != "converged" or exact_violation(model) <= 1e-3
    assert min(statuses.count("converged"), statuses.count("stalled")) > 10


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-9, 1e-12])
@pytest.mark.parametrize(("kernel", "svm"), [("linear", "c-svc"), ("poly", "c-svc"), ("linear", "nu-svc")])
def test_a_narrow_margin_is_never_denied(kernel, svm, gap):
    along, y = np.random.default_rng(0).normal(size=40), np.arange(40) % 2
    for X in np.column_stack([along, gap * y]), np.column_stack([along, along + gap * y]):
        assert fit(X, y, svm, kernel, math.inf).status in ("converged", "stalled")


@pytest.mark.parametrize("units", [(1, 1), (1e-6, 1e6), (1e8, 1e8)])
@pytest.mark.parametrize(("kernel", "coef0"), [("linear", 0), ("poly", 0), ("poly", 1)])
@pytest.mark.parametrize("svm", ["c-svc", "nu-svc"])
def test_overlap_is_shown_in_any_units(svm, kernel, coef0, units):
    X, y = clouds(200, gap=0.5)
    assert fit(X * units, y, svm, kernel, math.inf, coef0=coef0, nu=0.1).status == "not separable"


@pytest.mark.parametrize("share", [0.3, 0.98, 1.02])
def test_among_many_points_nu_has_a_margin_just_where_a_linear_programme_finds_one(share, monkeypatch):
    if share < 0.5:
        monkeypatch.delattr(solver, "WorkingSet")  # The merged points are enough to show it.
    X, y = clouds(2000, gap=1.5)
    sign = np.where(y > 0, 1.0, -1.0)
    # The largest Σα at which the classes' weighted means still meet.
    most = -linprog(-np.ones(len(y)), A_eq=np.vstack([sign * X.T, sign]), b_eq=np.zeros(3), bounds=(0, 1)).fun
    model = fit(X, y, "nu-svc", "linear", nu=share * most / len(y))
    assert model.status == ("not separable" if share < 1 else "converged")


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]),
        ([[0.1, 0.7], [0.2, 0.8], [0.3, 0.9]], [0, 1, 0]),
        ([[0, 0], [2, 0], [1, 0], [1, 5]], [0, 0, 1, 1]),
    ],
)
def test_classes_that_only_touch_have_no_margin(X, y):
    assert fit(X, y, kernel="linear", C=math.inf).status == "not separable"


def test_the_gaussian_lacks_a_margin_only_where_labels_clash():
    X, y = clouds(200)
    assert fit(X, y, "nu-svc", nu=0.02, sigma=30).status == "stalled"
    assert fit([*X[:5], *X[:5]], [0] * 5 + [1] * 5, "nu-svc").status == "not separable"


def test_giving_up_on_a_vanishing_margin_loses_no_optimum(monkeypatch):
    X, y = clouds(300)

    def statuses():
        return [fit(X, y, "nu-svc", nu=0.1, sigma=sigma).status for sigma in np.geomspace(0.5, 5, 30)]

    prompt = statuses()
    monkeypatch.setattr(rounds, "_least_margin", lambda *_: 0.0)
    assert prompt == statuses()
    assert set(prompt) == {"converged", "stalled"}


@pytest.mark.parametrize("unit", [1e6, 1e12])
def test_linear_nu_svc_converges_in_any_units(unit):
    X, y = clouds(60, 5)
    model = fit(X * unit, y, "nu-svc", "linear", nu=0.6)
    assert model.status == "converged"
    assert exact_violation(model) <= 1e-3
