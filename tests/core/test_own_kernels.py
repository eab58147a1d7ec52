"""Training with a formula, a function or a precomputed matrix, against LIBSVM on the same matrix."""

import gc
import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

import svmviz
from svmviz import InputError
from svmviz.core.study.comparison import parse_values
from svmviz.core.study.race import race
from svmviz.core.svm import gram
from svmviz.core.svm.settings import RULES
from svmviz.io.opening import open_arrays

RNG = np.random.default_rng(0)
X, NEW = RNG.uniform(0.1, 3, (90, 2)), RNG.uniform(0.1, 3, (25, 2))
TARGET = np.sin(2 * X[:, 0]) + X[:, 1] + RNG.normal(0, 0.3, 90)
Y, THREE = np.where(TARGET > 1.5, 1, -1), np.digitize(TARGET, [1, 2])


def cauchy(A, B):
    return 1 / (1 + 0.7 * cdist(A, B, "sqeuclidean"))


FORMULAS = {
    "(dot + 1)^2": lambda A, B: (A @ B.T + 1) ** 2,
    "1/(1 + gamma*dist^2)": cauchy,
    "rbf + 0.1*linear": lambda A, B: np.exp(-0.7 * cdist(A, B) ** 2) + 0.1 * A @ B.T,
    "min(x1, z1) + min(x2, z2)": lambda A, B: np.minimum(A[:, None], B).sum(axis=2),
}
TYPES = {"c-svc": (SVC, Y), "nu-svc": (NuSVC, Y), "one-class": (OneClassSVM, None)}
TYPES |= {"epsilon-svr": (SVR, TARGET), "nu-svr": (NuSVR, TARGET)}


def numbered(matrix):
    return np.column_stack([np.arange(1, len(matrix) + 1), matrix])


def ways(formula):
    """The kernel, the training points and the new points, in each way that one kernel can be given."""
    function = FORMULAS[formula]
    matrix, rows = function(X, X), function(NEW, X)
    yield from [(formula, X, NEW), (function, X, NEW), ("precomputed", matrix, rows)]
    yield "precomputed", numbered(matrix), numbered(rows)


def test_xor():
    points = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]])
    model = svmviz.fit(points, [-1, -1, 1, 1], kernel="(dot + 1)^2", C=math.inf, tol=1e-10)
    np.testing.assert_allclose(model.alpha, 1 / 8)
    np.testing.assert_allclose(model.decision_function(NEW), -NEW[:, 0] * NEW[:, 1], atol=1e-8)


@pytest.mark.parametrize("svm", TYPES)
@pytest.mark.parametrize("formula", FORMULAS)
def test_every_type_agrees_with_libsvm(formula, svm):
    (estimator, y), function = TYPES[svm], FORMULAS[formula]
    theirs = estimator(kernel="precomputed", tol=1e-7).fit(function(X, X), y)
    expected = getattr(theirs, "decision_function", theirs.predict)(function(NEW, X))
    for kernel, points, new in ways(formula):
        model = svmviz.fit(points, y, svm, kernel, gamma=0.7, tol=1e-7)
        assert (model.status, model.convex) == ("converged", True)
        assert model.duality_gap < 1e-4
        np.testing.assert_allclose(model.decision_function(new), expected, atol=2e-3)


def test_many_classes_probabilities_and_the_margin_view_do_not_depend_on_the_way():
    results = []
    for kernel, points, new in ways("1/(1 + gamma*dist^2)"):
        model = svmviz.fit(points, THREE, kernel=kernel, gamma=0.7, tol=1e-9, probability=True)
        view = np.abs(model.margin_view(new, (1, 2)))
        results.append(np.column_stack([model.decision_function(new), model.predict_proba(new), view]))
    theirs = SVC(kernel=cauchy, tol=1e-8, decision_function_shape="ovo").fit(X, THREE)
    np.testing.assert_allclose(results[0][:, :3], theirs.decision_function(NEW), atol=1e-4)
    for other in results[1:]:
        np.testing.assert_allclose(other, results[0], atol=1e-5)


def test_a_large_problem_goes_through_coarser_ones():
    points = RNG.normal(size=(1500, 2))
    y = np.sign(points[:, 0] * points[:, 1] + RNG.normal(0, 0.3, 1500))
    ours, theirs = svmviz.fit(points, y, kernel=cauchy, tol=1e-6), SVC(kernel=cauchy, tol=1e-6).fit(points, y)
    np.testing.assert_allclose(ours.decision_function(NEW), theirs.decision_function(NEW), atol=1e-3)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_reaches_the_optimum(rule):
    best = svmviz.fit(X, Y, kernel=cauchy).objective
    for kernel, points, _ in ways("1/(1 + gamma*dist^2)"):
        run = svmviz.trace(points, Y, rule, kernel=kernel, gamma=0.7)
        assert run.model.objective == pytest.approx(best, rel=1e-3)
        assert run[0].working.eta == pytest.approx(2 - 2 * cauchy(X, X)[run[0].i, run[0].j])


def test_search_scores_as_libsvm_does():
    folds = np.arange(90) % 3
    expected = cross_val_score(SVC(kernel="precomputed", C=4), cauchy(X, X), Y, cv=PredefinedSplit(folds)).mean()
    for kernel, points, _ in ways("1/(1 + gamma*dist^2)"):
        found = svmviz.search(points, Y, [4], [0.7], folds, kernel=kernel)
        assert found.best_score == pytest.approx(expected)
        assert svmviz.fit(points, Y, **found.best).status == "converged"
    assert len(svmviz.search(X, Y, [1], kernel="1/(1 + gamma*dist^2)").gammas) > 1
    assert len(svmviz.search(X, Y, [1], kernel="(dot + 1)^2").gammas) == 1


@pytest.mark.parametrize("kernel", ["tanh(dot - 2)", "dist", "-dot", lambda A, B: np.cos(3 * cdist(A, B))])
def test_an_invalid_kernel_claims_no_optimum(kernel):
    model = svmviz.fit(X, Y, kernel=kernel)
    assert not model.convex
    assert math.isnan(model.duality_gap)
    assert svmviz.fit(X, Y, kernel=kernel, C=math.inf).status in ("converged", "stalled")


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("x1*z2", r"symmetric.*point 1 \(1, 2\).*point 2 \(3, −1\).*= −1 but K\(z, x\) = 6"),
        (lambda A, B: A @ B.T + A[:, :1], "symmetric.*point 1.*point 2"),
        ("1/dist", r"finite.*point 1 \(1, 2\) and point 1 \(1, 2\), K is ∞"),
        ("sqrt(dot)", r"point 2 \(3, −1\) and point 3 \(0, 1\), K is not a number"),
        ("x3*z3", "feature 3, and the points have only 2 features"),
        (lambda A, B: A.sum(), "3 × 3 of them"),
        ("precomputed", "square matrix"),
    ],
)
def test_refusals_show_their_cause(kernel, message):
    points, y = [[1, 2], [3, -1], [0, 1]], [1, -1, 1]
    for train in svmviz.fit, svmviz.trace:
        with pytest.raises(InputError, match=message):
            train(points, y, kernel=kernel)
        with pytest.raises(InputError, match=message.replace("3 × 3", "3 × [23]")):
            train(points, svm="one-class", kernel=kernel)
    with pytest.raises(InputError, match=message.replace("3 × 3", "6 × 6")):
        svmviz.search(points * 2, y * 2, folds=2, kernel=kernel)


@pytest.mark.parametrize(("change", "message"), [(0.01, "symmetric"), (np.nan, "finite"), (-np.inf, "finite")])
def test_one_bad_value_among_many_is_found(change, message):
    points = np.column_stack([np.arange(700.0), RNG.normal(size=700)])

    def spoilt(A, B):
        return cauchy(A, B) + np.where((A[:, :1] == 650) & (B[:, 0] == 17), change, 0)

    for kernel, given in (spoilt, points), ("precomputed", spoilt(points, points)):
        with pytest.raises(InputError, match=f"(?=.*{message})(?=.*point 651)(?=.*(point|column) 18)"):
            svmviz.fit(given, np.arange(700) % 2, kernel=kernel)


def test_a_new_point_without_a_value_is_refused():
    with pytest.raises(InputError, match=r"Point 2 cannot be predicted.*\(−1, −1\)"):
        svmviz.fit(X, Y, kernel="sqrt(dot)").predict([[1, 1], [-1, -1]])
    with pytest.raises(InputError, match="Give 90 columns"):
        svmviz.fit(cauchy(X, X), Y, kernel="precomputed").predict(NEW)


def test_too_many_points_are_refused_before_any_value():
    with pytest.raises(InputError, match=r"5,001 points, and the limit .* is 5,000"):
        svmviz.fit(np.zeros((5001, 2)), np.arange(5001) % 2, kernel=lambda A, B: 1 / 0)


def test_the_matrix_is_worked_out_once_and_not_kept():
    counts = []
    gc.collect()
    before = len(gram._IN_USE)
    model = svmviz.fit(X, THREE, kernel=lambda A, B: counts.append(len(A) * len(B)) or cauchy(A, B))
    assert (sum(counts), model.status, len(gram._IN_USE)) == (90 * 90, "converged", before)


def test_a_race_shares_one_matrix():
    runs = list(race(open_arrays(X, Y, {"kernel": cauchy}).experiment, list(RULES)))
    assert {run.status for run in runs} == {"converged"}
    assert len({id(run._state.gram) for run in runs}) == 1


def test_a_list_of_kernels():
    kernels = parse_values("kernel", "linear Gaussian, min(x1, z1); (dot + 1)^2")
    assert kernels == ["linear", "rbf", "min(x1, z1)", "(dot + 1)^2"]
