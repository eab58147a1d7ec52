import math

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, NuSVC

from svmviz import fit
from svmviz.core.errors import Cancelled
from svmviz.core.models.model import solved
from svmviz.core.svm.settings import KERNELS, SVMS, Settings
from svmviz.core.svm.training import prepare
from tests.core.reference import NU, THREE_POINTS, assert_optimal, clouds, kernel_matrix, libsvm_values, problem


def test_the_three_point_answer():
    model = fit(*THREE_POINTS, kernel="linear", C=math.inf)
    assert model.status == "converged"
    assert model.alpha == pytest.approx([0.25, 0, 0.25])
    assert model.w == pytest.approx([0.5, 0.5])
    assert (model.b, model.margin, model.objective) == pytest.approx((-2, 2 * math.sqrt(2), 0.25))
    assert model.duality_gap == pytest.approx(0, abs=1e-12)
    assert model.support.tolist() == [0, 2]


# Few and many features, each solved whole and by working sets.
@pytest.mark.parametrize(("count", "features"), [(60, 2), (1300, 2), (90, 13), (2050, 13)])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("svm", SVMS)
def test_agreement_with_libsvm(svm, kernel, count, features):
    X, y = problem(svm, count // 2 if svm.endswith("svr") else count, features)  # Regression has two α a point.
    gamma = (0.05 if kernel == "sigmoid" else 0.5) / features
    model = fit(X, y, svm, kernel, C=0.7, gamma=gamma, degree=2, nu=NU, tol=1e-5)
    assert model.status == "converged"
    assert_optimal(model, X, y)
    if kernel != "sigmoid":
        points = problem(svm, 30, features, seed=1)[0]
        expected = libsvm_values(model.settings, X, y, points)
        assert model.decision_function(points) == pytest.approx(expected, abs=1e-3 * np.abs(expected).max())


def test_the_reported_quantities_follow_from_alpha():
    X, y = clouds()
    model, sign = fit(X, y, C=2, tol=0.3), 2 * y - 1
    products = kernel_matrix(model.settings, X, X) @ model.coef
    norm, slack = model.coef @ products, (1 - sign * (products + model.b)).clip(0)
    assert model.coef == pytest.approx(sign * model.alpha)
    assert model.fitted[0] == pytest.approx(products + model.b)
    assert model.margin == pytest.approx(2 / math.sqrt(norm))
    assert model.objective == pytest.approx(model.alpha.sum() - norm / 2)
    assert model.duality_gap == pytest.approx(norm / 2 + 2 * slack.sum() - model.objective)
    assert model.slack == pytest.approx(np.where(slack > 0.3, slack, 0))
    assert (model.at_bound == (model.alpha == 2)).all()
    assert not model.violates.any()


@pytest.mark.parametrize(("svm", "estimator"), [("c-svc", SVC), ("nu-svc", NuSVC)])
def test_many_classes(svm, estimator):
    X, y = clouds(120, classes=4)
    y, points = np.array(["pear", "fig", "桃", "apple"])[y], clouds(200, classes=4, seed=1)[0]
    model = fit(X, y, svm, gamma=0.5, tol=1e-7)
    theirs = estimator(gamma=0.5, tol=1e-7, decision_function_shape="ovo").fit(X, y)
    assert model.classes.tolist() == theirs.classes_.tolist()
    assert model.decision_function(points) == pytest.approx(theirs.decision_function(points), abs=1e-4)
    assert (model.predict(points) == theirs.predict(points)).all()
    assert model.support.tolist() == sorted(theirs.support_)


@pytest.mark.parametrize("weights", ["balanced", {0: 0.2, 2: 5}])
def test_class_weights(weights):
    X, y = clouds(90, classes=3)
    theirs = SVC(gamma=0.5, tol=1e-7, class_weight=weights, decision_function_shape="ovo").fit(X, y)
    model = fit(X, y, gamma=0.5, tol=1e-7, class_weight=weights)
    assert model.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_approach_the_true_ones(classes):
    X, y = clouds(900, classes=classes)
    probabilities = fit(X, y, kernel="linear", probability=True).predict_proba(X)
    likelihoods = np.bincount(y) * np.exp(-0.5 * ((X[:, None] - 1.5 * np.arange(classes)[:, None]) ** 2).sum(axis=2))
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert np.abs(probabilities - likelihoods / likelihoods.sum(axis=1, keepdims=True)).mean() < 0.03


def test_standardising_covers_the_features_and_the_target():
    X, y = problem("epsilon-svr")
    X, y = np.column_stack([X * [1000, 0.01] + 7, np.full(len(X), 0.1)]), 50 * y + 300
    standard = StandardScaler().fit_transform(X)
    theirs = SVR(gamma=0.5, tol=1e-7).fit(standard, (y - y.mean()) / y.std())
    model = fit(X, y, "epsilon-svr", scale=True, tol=1e-7)
    assert model.predict(X) == pytest.approx(theirs.predict(standard) * y.std() + y.mean(), abs=1e-3)
    assert model.tube == pytest.approx(0.1 * y.std())


@pytest.mark.parametrize("kernel", ["rbf", "exponential"])
def test_the_default_gamma_ignores_units(kernel):
    X, y = clouds()
    small, large = (fit(unit * X, y, kernel=kernel, tol=1e-8).decision_function(unit * X) for unit in (1, 1000))
    assert small == pytest.approx(large, abs=1e-6)


@pytest.mark.parametrize("kernel", ["rbf", "exponential"])
def test_a_narrow_kernel_on_repeated_points_of_many_features(kernel):
    X = 1000 * np.tile(clouds(30, 14)[0], (2, 1))
    assert_optimal(fit(X, svm="one-class", kernel=kernel, sigma=1e-3, nu=0.1, tol=1e-6), X, None)


def test_a_violation_that_lands_on_the_tolerance_converges():
    X = np.random.default_rng(0).normal(size=(590, 8))
    assert fit(X, svm="one-class", sigma=0.12, nu=0.2, tol=0.5).status == "converged"


def test_a_flat_one_class_outline_is_pointed_out():
    X = clouds()[0]
    assert "arbitrary" in fit(X, svm="one-class", kernel="linear", scale=True).advice
    assert fit(X + 5, svm="one-class", kernel="linear").advice == ""


def test_training_can_be_cancelled():
    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        solved(prepare(*clouds(), Settings()), cancel)
