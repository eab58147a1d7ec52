from fractions import Fraction

import numpy as np
import pytest
from sklearn import svm as libsvm

from svmviz import fit, trace
from svmviz.core.answer.answer import Answer
from svmviz.core.answer.trial import Trial
from svmviz.core.errors import InputError
from svmviz.core.svm.settings import RULES, SVMS

TEXTBOOK = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
XOR = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [-1, -1, 1, 1]
SQUARED = {"kernel": "poly", "degree": 2, "gamma": 1}


def evaluated(polynomial, X):
    return sum(float(each) * X[:, list(monomial)].prod(axis=1) for monomial, each in polynomial.items())


def test_the_textbook_exercise():
    answer = Answer.of(fit(*TEXTBOOK, kernel="linear", C=np.inf))
    assert answer.alpha.tolist() == [Fraction(1, 4), 0, Fraction(1, 4)]
    assert answer.hyperplane == ([Fraction(1, 2), Fraction(1, 2)], -2)
    trial = Trial.of(answer, np.array([2.0, 0.0]))
    assert (trial.terms.tolist(), trial.f, trial.prediction) == ([Fraction(3, 2), Fraction(-1, 2)], -1, -1)


@pytest.mark.parametrize("rule", RULES)
def test_a_run_that_ends_within_its_tolerance_has_the_exact_answer(rule):
    answer = Answer.of(trace(*XOR, rule, **SQUARED).model)
    assert answer.exact
    assert answer.alpha.tolist() == [Fraction(1, 8)] * 4
    assert {monomial: each for monomial, each in answer.polynomial.items() if each} == {(0, 1): -1}


def test_nothing_is_rounded_to_a_nearby_fraction():
    X, y = TEXTBOOK
    assert not Answer.of(fit([[3.00001, 3], *X[1:]], y, kernel="linear")).exact
    assert not Answer.of(fit(X, y, kernel="linear", C=0.24999)).exact
    assert not Answer.of(trace(*XOR, max_steps=2, **SQUARED).model).exact


def test_a_loose_tolerance_does_not_get_an_answer_that_is_not_on_the_canvas():
    random, rounded = np.random.default_rng(0), 0
    for _ in range(20):
        X = random.integers(-3, 4, (6, 2))
        answer = Answer.of(trace(X, [1, -1] * 3, kernel="linear", tol=0.8).model)
        assert answer.f.astype(float) == pytest.approx(answer.model.decision_function(X), abs=0.04)
        rounded += not answer.exact
    assert rounded


@pytest.mark.parametrize("svm", SVMS)
def test_exact_answers_agree_with_libsvm(svm):
    random, exact = np.random.default_rng(0), 0
    for attempt in range(30):
        X, y = random.integers(-3, 4, (6, 2)).astype(float), np.array([1.0, -1] * 3)
        y = random.integers(-3, 4, 6).astype(float) if "svr" in svm else y
        kernel = SQUARED | {"coef0": 1} if attempt % 3 == 0 else {"kernel": "linear"}
        answer = Answer.of(fit(X, y, svm, **kernel))
        if not answer.exact:
            continue
        exact += 1
        kinds = libsvm.SVC, libsvm.NuSVC, libsvm.OneClassSVM, libsvm.SVR, libsvm.NuSVR
        theirs = dict(zip(SVMS, kinds, strict=True))[svm](tol=1e-10, **kernel).fit(X, y)
        f = theirs.predict(X) if "svr" in svm else theirs.decision_function(X)
        assert answer.f.astype(float) - float(answer.b) == pytest.approx(f - theirs.intercept_, abs=1e-4)
        assert all(isinstance(each, Fraction) for each in (*answer.f, *answer.alpha, answer.objective))
        assert (answer.excess[answer.alpha > 0] <= 0).all()
        assert (answer.excess[~answer.at_bound] >= 0).all()
    assert exact >= 15


@pytest.mark.parametrize("svm", SVMS)
@pytest.mark.parametrize("scale", [False, True])
def test_the_polynomial_and_the_terms_are_the_models_function(svm, scale):
    random = np.random.default_rng(1)
    for features, kernel, degree in (
        (1, "poly", 4),
        (2, "poly", 3),
        (3, "poly", 2),
        (2, "poly", 1),
        (7, "linear", 1),
        (2, "rbf", 1),
    ):
        X = random.normal(size=(30, features)) + (1e4 if kernel != "poly" and svm != "one-class" else 1)
        y = 5 * X[:, 0] if "svr" in svm else np.sign(X[:, 0] - np.median(X[:, 0]))
        model, new = fit(X, y, svm, kernel, degree=degree, coef0=0.7, scale=scale), X[:5] + 0.3
        answer, f = Answer.of(model), model.decision_function(new)
        if kernel != "rbf":
            assert evaluated(answer.polynomial, new) == pytest.approx(f, abs=1e-7)
        assert answer.f == pytest.approx(model.decision_function(X), abs=1e-7)
        assert Trial.of(answer, new[0]).terms.sum() + answer.b == pytest.approx(f[0], abs=1e-4)


def test_many_classes_have_an_answer_for_each_pair_and_one_prediction():
    model = fit([[0, 0], [2, 0], [0, 2]], ["a", "b", "c"], kernel="linear", C=10)
    answer = Answer.of(model, pair=2)
    assert (answer.rows.tolist(), answer.hyperplane) == ([1, 2], ([Fraction(-1, 2), Fraction(1, 2)], 0))
    assert Trial.of(answer, np.array([0.0, -1.0])).prediction == "a"


def test_a_point_at_which_the_kernel_overflows_is_refused():
    with pytest.raises(InputError, match="overflows"):
        Trial.of(Answer.of(fit(*XOR, kernel="poly", degree=20)), np.array([1e40, 1e40]))


def test_the_users_own_kernels():
    X, y = np.array(XOR[0], float), XOR[1]
    formula = Answer.of(fit(X, y, kernel="(dot + 1)^2"))
    assert {monomial: each for monomial, each in formula.polynomial.items() if each} == {(0, 1): -1}
    matrix = Answer.of(fit((X @ X.T + 1) ** 2, y, kernel="precomputed"))
    assert formula.alpha.tolist() == matrix.alpha.tolist() == [Fraction(1, 8)] * 4
    assert Trial.of(matrix, (X @ [2, 3] + 1) ** 2).f == -6
    assert Answer.of(fit([[1], [3]], [-1, 1], kernel="min(x1, z1)", C=10)).exact
    assert not Answer.of(fit(X, y, kernel="exp(-1000*dist^2)")).exact

    points = np.random.default_rng(0).normal(size=(20, 2))
    model = fit(points, np.sign(points.prod(axis=1)), kernel="poly + 0.3*linear - (-dot^2)/4", scale=True)
    assert evaluated(Answer.of(model).polynomial, points) == pytest.approx(model.decision_function(points))
