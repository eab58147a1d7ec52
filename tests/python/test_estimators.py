"""The estimators, held against scikit-learn's own."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse
from sklearn import svm
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import svmviz
from svmviz import estimators

NAMES = estimators.__all__
ATTRIBUTES = "support_ support_vectors_ n_support_ dual_coef_ intercept_ coef_ offset_ classes_ class_weight_"
ATTRIBUTES += " shape_fit_ fit_status_ n_features_in_"


def problem(name, classes=2, count=90):
    X, y = make_classification(count, 4, n_informative=4, n_redundant=0, n_classes=classes, random_state=3)
    return X + 1, np.sin(X[:, 0]) + X[:, 1] if "SVR" in name else 10 - 3 * y


def dense(values):
    return values.toarray() if sparse.issparse(values) else values


def assert_same(name, X, y, weights=None, **settings):
    ours, theirs = (getattr(home, name)(tol=1e-9, **settings).fit(X, y, weights) for home in (estimators, svm))
    for attribute in ATTRIBUTES.split():
        if not hasattr(theirs, attribute):
            assert not hasattr(ours, attribute) or attribute == "n_features_in_"
        else:
            mine, right = getattr(ours, attribute), getattr(theirs, attribute)
            assert sparse.issparse(mine) == sparse.issparse(right), attribute
            np.testing.assert_allclose(dense(mine), dense(right), 2e-3, 2e-3, err_msg=attribute, strict=True)
    assert np.shape(ours.n_iter_) == np.shape(theirs.n_iter_)
    new = X * 0.9
    for method in "decision_function", "score_samples", "predict":
        if hasattr(theirs, method):
            np.testing.assert_allclose(
                getattr(ours, method)(new), getattr(theirs, method)(new), 1e-3, 1e-3, strict=True
            )


@pytest.mark.filterwarnings("ignore:ν = 0.5 is impossible")
@pytest.mark.parametrize("name", NAMES)
def test_every_check_of_scikit_learn_passes(name):
    results = check_estimator(getattr(estimators, name)(), on_skip=None, on_fail=None)
    unpassed = {(each["check_name"], each["status"]) for each in results if each["status"] != "passed"}
    assert unpassed <= {("check_array_api_input", "skipped")}  # It runs only with SCIPY_ARRAY_API=1.
    assert "check_sample_weight_equivalence_on_dense_data" in {each["check_name"] for each in results}


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", laplacian_kernel, "precomputed"])
@pytest.mark.parametrize(("name", "classes"), [*((name, 2) for name in NAMES), ("SVC", 4), ("NuSVC", 3)])
def test_the_attributes_are_those_of_scikit_learn(name, classes, kernel):
    X, y = problem(name, classes)
    settings = {"nu": 0.77} if name == "NuSVC" else {}
    assert_same(name, laplacian_kernel(X) if kernel == "precomputed" else X, y, kernel=kernel, **settings)


@pytest.mark.parametrize("name", NAMES)
def test_sparse_points_and_weights(name):
    X, y = problem(name, 3)
    assert_same(name, sparse.csr_matrix(X), y)
    assert_same(name, X, y, np.random.default_rng(0).uniform(0.2, 3, len(X)), gamma=0.3)


@pytest.mark.parametrize(
    "settings",
    [
        {"decision_function_shape": "ovo"},
        {"break_ties": True, "kernel": "linear"},
        {"class_weight": "balanced", "gamma": "auto"},
        {"class_weight": {7: 5}},
    ],
)
def test_the_options_of_a_classifier(settings):
    assert_same("SVC", *problem("SVC", 4), **settings)


def test_the_tools_of_scikit_learn_take_them():
    X, y = problem("SVC", 3)
    frame, labels = pd.DataFrame(X[:, :2], columns=["长", "$w$"]), np.array(list("abcdefghijk"))[y]
    pipelines = [make_pipeline(StandardScaler(), home.SVC()) for home in (estimators, svm)]
    np.testing.assert_allclose(*(cross_val_score(each, frame, labels) for each in pipelines))
    ours, theirs = (GridSearchCV(each, {"svc__C": [0.1, 10]}).fit(frame, labels) for each in pipelines)
    assert ours.best_params_ == theirs.best_params_
    assert pickle.loads(pickle.dumps(ours)).predict(frame).tolist() == theirs.predict(frame).tolist()
    fitted = estimators.SVC().fit(frame, labels)
    display = DecisionBoundaryDisplay.from_estimator(fitted, frame, ax=Figure().subplots(), grid_resolution=20)
    assert (display.ax_.get_xlabel(), fitted.model_.training.names.features) == ("长", ("长", "$w$"))


def test_probabilities_follow_the_sigmoid_and_leave_predictions_alone():
    X, y = problem("SVC")
    fitted = estimators.SVC(probability=True, random_state=0).fit(X, y)
    first = 1 / (1 + np.exp(-fitted.probA_ * fitted.decision_function(X) + fitted.probB_))
    np.testing.assert_allclose(fitted.predict_log_proba(X)[:, 0], np.log(first))
    assert fitted.predict(X).tolist() == svm.SVC().fit(X, y).predict(X).tolist()
    assert not hasattr(estimators.SVC(), "predict_proba")


def test_only_the_default_nu_gives_way():
    X, y = np.arange(10.0)[:, None], np.arange(10) > 7
    with pytest.warns(UserWarning, match="uses ν = 0.2 instead"):
        assert estimators.NuSVC().fit(X, y).predict(X).tolist() == y.tolist()
    with pytest.raises(ValueError, match="The largest ν is"):
        estimators.NuSVC(nu=0.6).fit(X, y)


def test_a_failed_training_warns():
    with pytest.warns(ConvergenceWarning):
        fitted = estimators.SVC(kernel="linear", C=np.inf).fit([[0], [1], [2]], [0, 1, 0])
    assert fitted.fit_status_ == 1


@pytest.mark.parametrize("kind", ["c-svc", "nu-svc", "one-class", "nu-svr"])
def test_a_weight_counts_as_copies_among_many_points(kind):
    rng = np.random.default_rng(1)
    X, weights = rng.normal(size=(3000, 2)), rng.choice([0, 1, 1, 1, 4], 3000)
    y = np.sign(X[:, 0] ** 2 - X[:, 1] + 0.3 * rng.normal(size=3000))
    settings = {"svm": kind, "gamma": 0.5, "tol": 1e-6, "nu": 0.4}
    weighted = svmviz.fit(X, y, sample_weight=weights, **settings)
    copied = svmviz.fit(X.repeat(weights, axis=0), y.repeat(weights), **settings)
    np.testing.assert_allclose(weighted.decision_function(X), copied.decision_function(X), atol=1e-3)


def test_training_needs_no_extras_and_the_estimators_say_what_they_need():
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'matplotlib', 'PySide6', 'pandas']));"
        "import svmviz; data = svmviz.load('xor'); print(svmviz.fit(data.X, data.y).status); svmviz.estimators"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "converged\n"
    assert "ImportError: svmviz.estimators needs scikit-learn" in result.stderr
