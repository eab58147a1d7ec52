import math
import re
from itertools import product

import numpy as np
import pytest
from libsvm import svmutil

from svmviz import InputError, fit, trace
from svmviz.core.models.model import solved
from svmviz.core.svm.settings import KERNELS, SVMS, Settings
from svmviz.core.svm.training import prepare
from svmviz.export.code import LANGUAGES, as_code

NEW = np.random.default_rng(1).normal(1, 1.5, (80, 2))
# These kernels are linear or nearly so, and cannot part centred points from the origin. Every prediction is a tie.
NO_OUTLINE = [("one-class", "linear", True), ("one-class", "sigmoid", True)]


def data(svm="c-svc", labels=(7, -2), gap=1.5):
    codes = np.arange(50) % (len(labels) + 1) % len(labels)
    X = np.random.default_rng(0).normal(size=(50, 2)) + gap * codes[:, None]
    X += 3 * (svm == "one-class")  # One class is separated from the origin, so it must not surround it.
    return X, 3 * np.sin(X[:, 0]) + 5 if svm.endswith("svr") else np.array(labels)[codes]


def assert_script_agrees(model, points=NEW):
    script = {}
    exec(as_code("sklearn", model), script)
    assert script["X"].tolist() == model.training.X[model.trained].tolist()
    if model.settings.task == "regression":
        assert script["predict"](points) == pytest.approx(model.predict(points), abs=1e-3)
        return
    assert script["predict"](points).tolist() == model.predict(points).tolist()
    script["model"].decision_function_shape = "ovo"
    values = script["model"].decision_function(model.units(points))
    assert values == pytest.approx(model.decision_function(points), abs=1e-3, rel=1e-3)


def test_the_script_changes_class_where_the_probabilities_do():
    model = fit(*data(), class_weight={-2: 9}, probability=True, tol=1e-8)
    assert (model.predict(NEW) != fit(*data(), class_weight={-2: 9}).predict(NEW)).any()
    assert_script_agrees(model)


def matlab_options(model):
    return dict(re.findall(r"^    '(\w+)', (.*?)(?:, \.\.\.|\);)$", as_code("matlab", model), re.MULTILINE))


@pytest.mark.parametrize(
    ("svm", "kernel", "scale"),
    [case for case in product(SVMS, KERNELS, [False, True]) if case not in NO_OUTLINE],
)
def test_the_script_predicts_alike(svm, kernel, scale):
    X, y = data(svm)
    gamma = 0.02 if kernel == "sigmoid" else 0.4
    assert_script_agrees(fit(X, y, svm, kernel, C=2, gamma=gamma, degree=2, nu=0.55, scale=scale, tol=1e-8))


@pytest.mark.parametrize("labels", [(1, 2, 3), (0.5, 10.5, 2.5), ("it's {0}", '"\n好\\', "1")])
@pytest.mark.parametrize("balanced", [False, True])
def test_the_script_keeps_labels_and_weights(labels, balanced):
    weights = "balanced" if balanced else {labels[1]: 0.2}
    assert_script_agrees(fit(*data(labels=labels), class_weight=weights, tol=1e-8))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_script_keeps_a_hard_margin_far_from_the_origin(kernel):
    X, y = data(gap=5)
    assert_script_agrees(fit(X + 1e8, y, kernel=kernel, C=math.inf, tol=1e-8), NEW + 1e8)


def test_the_script_holds_only_the_trained_points():
    X, y = data(labels=(1, 2, 3))
    assert_script_agrees(trace(X, y, classes=(1, 3), class_weight="balanced", scale=True, tol=1e-8).model)
    rows = np.arange(10, 50)
    assert_script_agrees(solved(prepare(X, y, Settings(scale=True, tol=1e-8), rows)))


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("svm", SVMS)
def test_the_svm_train_line_predicts_alike(svm, kernel):
    X, y = data(svm)
    model = fit(X, y, svm, kernel, C=3, degree=2, nu=0.55, class_weight="balanced", tol=1e-8)
    program, *options, _ = as_code("libsvm", model).split()
    theirs = svmutil.svm_train(y.tolist(), X.tolist(), ["-q", *options])
    assert program == "svm-train"
    assert svmutil.svm_predict([], NEW.tolist(), theirs, "-q")[0] == pytest.approx(model.predict(NEW), abs=1e-3)


def test_sigma_is_converted():
    model = fit(*data(), sigma=0.5, C=10)
    assert as_code("libsvm", model) == "svm-train -s 0 -t 2 -g 2 -c 10 training.libsvm"
    assert float(matlab_options(model)["KernelScale"]) == pytest.approx(0.5 * math.sqrt(2))


def test_matlabs_polynomial_gives_the_same_function():
    X, y = data()
    model = fit(X, y, kernel="poly", gamma=0.3, coef0=2, C=0.5, tol=1e-8)
    options = matlab_options(model)
    scale, box, order = (float(options[name]) for name in ("KernelScale", "BoxConstraint", "PolynomialOrder"))
    same = fit(X / scale, y, kernel="poly", gamma=1, coef0=1, degree=order, C=box, tol=1e-8)
    assert same.decision_function(NEW / scale) == pytest.approx(model.decision_function(NEW), abs=1e-6)


def test_a_whole_matlab_call():
    model = fit([[0, 1], [2, 5]], ["it's", "two\nlines"], kernel="linear", class_weight={"it's": 3}, scale=True)
    assert as_code("matlab", model).splitlines()[1:] == [
        "X = [",
        "    0, 1",
        "    2, 5",
        "];",
        "classes = {'it''s'; ['two' char(10) 'lines']};",
        "y = [ ...",
        "    1, 2 ...",
        "]';",
        "origin = [1, 3];",
        "unit = [1, 2];",
        "w = 3 * (y == min(y)) + 1 * (y == max(y));",
        "model = fitcsvm((X - origin) ./ unit, y, ...",
        "    'KernelFunction', 'linear', ...",
        "    'BoxConstraint', 1 * mean(w), ...",
        "    'Weights', w, ...",
        "    'Standardize', false, ...",
        "    'GapTolerance', 0, ...",
        "    'DeltaGradientTolerance', 0.001);",
        "predictAt = @(points) classes(predict(model, (points - origin) ./ unit));",
        "disp(predictAt(X))",
    ]


def test_matlab_has_a_function_for_each_task():
    assert re.search(r"(?s)templateSVM.*fitcecoc.*hamming", as_code("matlab", fit(*data(labels=(1, 2, 3)))))
    regression = fit(*data("svr"), "epsilon-svr", epsilon=0.25, scale=True)
    assert "fitrsvm((X - origin) ./ unit, (y - yOrigin) / yUnit" in as_code("matlab", regression)
    assert matlab_options(regression)["Epsilon"] == "0.25"
    assert matlab_options(fit(*data(), C=math.inf))["BoxConstraint"] == "Inf"


@pytest.mark.parametrize(
    ("language", "settings", "cause"),
    [
        ("libsvm", {"scale": True}, "standardis"),
        ("libsvm", {"kernel": "exponential"}, "no exponential kernel"),
        ("matlab", {"svm": "nu-svc"}, "no ν-SVC"),
        ("matlab", {"svm": "one-class"}, "one-class"),
        ("matlab", {"kernel": "sigmoid"}, "no sigmoid kernel"),
        ("matlab", {"kernel": "poly", "coef0": 0}, "coef0 = 0"),
        ("matlab", {"class_weight": "balanced"}, "weights"),
        ("matlab", {"probability": True}, "probabilities"),
        ("sklearn", {"probability": True}, "probabilities"),
        ("cobol", {}, "no language"),
        *((language, {"kernel": "linear", "C": math.inf}, "no model") for language in LANGUAGES),
    ],
)
def test_what_a_target_cannot_express_is_refused(language, settings, cause):
    with pytest.raises(InputError, match=cause):
        as_code(language, fit(*data(labels=(1, 2, 3)), **settings))
