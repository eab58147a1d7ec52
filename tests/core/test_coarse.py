"""Coarse problems, and the feasible starts that are made from their optima."""

import numpy as np
import pytest

from svmviz import fit
from svmviz.core.fast.balance import balanced
from svmviz.core.fast.coarse import coarsened
from svmviz.core.svm.settings import SVMS, Settings
from svmviz.core.svm.training import prepare, prepare_weighted
from tests.core.reference import NU, assert_optimal, clouds, libsvm_values, problem


@pytest.mark.parametrize("svm", SVMS)
@pytest.mark.parametrize("features", [1, 2])
def test_a_cell_stands_at_the_weighted_mean_of_its_variables(svm, features):
    X, y = problem(svm, 3000, features)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(X))
    (dual,) = prepare_weighted(X, y, Settings().but(svm=svm, nu=NU), weights).duals
    coarse, cells = coarsened(dual, 300)
    assert 100 < len(coarse) < 900
    for cell in range(len(coarse)):
        own, bounds = cells == cell, dual.bound[cells == cell]
        assert set(dual.sign[own]) == {coarse.sign[cell]}
        assert coarse.bound[cell] == pytest.approx(bounds.sum())
        assert coarse.points[cell] == pytest.approx(np.average(dual.points[own], axis=0, weights=bounds))
        assert coarse.target[cell] == pytest.approx(np.average(dual.target[own], weights=bounds))
    assert np.abs(dual.points - coarse.points[cells]).mean() < 0.15 * X.std()


def test_a_stray_point_keeps_a_cell_of_its_own():
    X, y = clouds(3000)
    X[1234] = 40, -40
    _, cells = coarsened(prepare(X, y, Settings()).duals[0], 300)
    assert np.count_nonzero(cells == cells[1234]) == 1


def awkward(shape, rng):
    X = rng.normal(size=(2500, 2))
    y = X.sum(axis=1) + rng.normal(0, 0.5, len(X)) > 0
    if shape == "few places":
        X = X.round()
    elif shape == "nearly one place":
        X[60:] = 0
    elif shape == "a constant column":
        X[:, 1] = 7
    elif shape == "a dense core":  # Cells that suit the core would leave every other point alone in one.
        X[100:] /= 1e4
    elif shape == "a far point":
        X[0] = 1e6
    elif shape == "a rare class":
        y = np.arange(len(X)) < 3
    return X, y


@pytest.mark.parametrize("svm", ["c-svc", "one-class", "epsilon-svr"])
@pytest.mark.parametrize(
    "shape", ["few places", "nearly one place", "a constant column", "a dense core", "a far point", "a rare class"]
)
def test_points_that_suit_no_grid_still_reach_libsvms_optimum(shape, svm):
    X, y = awkward(shape, np.random.default_rng(1))
    y = None if svm == "one-class" else y.astype(float)
    model = fit(X, y, svm, sigma=1.5, nu=NU, tol=1e-5)
    assert model.status == "converged"
    assert_optimal(model, X, y)
    assert model.decision_function(X) == pytest.approx(libsvm_values(model.settings, X, y, X), abs=0.02)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("C", "weight"), [(1e-100, 1e-300), (1e300, 1)])
def test_bounds_that_underflow_or_overflow_as_weights_give_a_sample(C, weight):
    X, y = clouds(3000)
    weights = np.where(X[:, 0] > 0, weight, 1)
    coarse, cells = coarsened(prepare_weighted(1e20 * X, y, Settings(C=C), weights).duals[0], 300)
    assert cells is None
    assert np.isin(coarse.points, 1e20 * X).all()


@pytest.mark.parametrize("svm", SVMS)
@pytest.mark.parametrize("likely", [0, 5, 400])
def test_balancing_moves_only_the_nearest_variables_and_leaves_no_specks(svm, likely):
    rng = np.random.default_rng(2)
    (dual,) = prepare(*problem(svm, 400), Settings().but(svm=svm, nu=NU, C=0.1)).duals
    guess, distance = dual.sign * dual.bound * (rng.random(len(dual)) < 0.8), rng.random(len(dual))
    beta = balanced(dual, guess.copy(), distance, distance.argsort()[:likely])
    assert np.all((dual.lower <= beta) & (beta <= dual.upper))
    assert np.all((beta == 0) | (np.abs(beta) > 1e-9))
    for members, total in zip(dual.groups, dual.totals, strict=True):
        assert beta[members].sum() == pytest.approx(total, abs=1e-10)
        limit = dual.upper if total > guess[members].sum() else dual.lower
        moved, could_move = members[beta[members] != guess[members]], members[beta[members] != limit[members]]
        assert distance[moved].max(initial=0) <= distance[could_move].min()
