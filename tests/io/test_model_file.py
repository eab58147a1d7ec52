import json
import math
from ctypes import c_double
from pathlib import Path

import numpy as np
import pytest
from libsvm import svmutil
from libsvm.svm import gen_svm_nodearray, libsvm

from svmviz import InputError, fit
from svmviz.core.models.evaluation import Score
from svmviz.core.svm.settings import KERNELS, SVMS
from svmviz.io.model_file import load_model, save_model

SMALL = """svm_type c_svc
kernel_type rbf
gamma 0.25
nr_class 2
total_sv 2
rho 0
label 3 8
nr_sv 1 1
SV
1
-1 2:2
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.model"


def data(svm="c-svc", labels=(7, -2), features=3, seed=0):
    rng = np.random.default_rng(seed)
    codes = np.arange(60) % len(labels)
    X = rng.normal(size=(60, features)) + codes[:, None]
    return X, np.sin(X[:, 0]) + 5 if svm.endswith("svr") else np.array(labels)[codes]


def by_libsvm(path, X, probability=False):
    """Labels and values from the C library. Its Python wrapper overruns a buffer on ν-SVC with many classes."""
    model = svmutil.svm_load_model(str(path))
    predict = libsvm.svm_predict_probability if probability else libsvm.svm_predict_values
    values = [(c_double * (model.nr_class if probability else math.comb(model.nr_class, 2)))() for _ in X]
    labels = [predict(model, gen_svm_nodearray(x)[0], row) for x, row in zip(X.tolist(), values, strict=True)]
    return np.array(labels), np.array(values).squeeze()


def train_libsvm(path, X, y, options):
    svmutil.svm_save_model(str(path), svmutil.svm_train(y.tolist(), X.tolist(), f"-q {options}"))


def assert_alike_in_both(model, path, X):
    labels, values = by_libsvm(path, X)
    assert labels == pytest.approx(model.predict(X), abs=1e-6)
    assert values == pytest.approx(model.decision_function(X), abs=1e-6)
    assert load_model(path).values(X) == pytest.approx(model.values(X), abs=1e-6)
    assert load_model(path).predict(X) == pytest.approx(model.predict(X), abs=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("svm", SVMS)
def test_libsvm_predicts_alike_from_our_file(svm, kernel, path):
    model = fit(*data(svm), svm, kernel, gamma=0.05, coef0=0.3, nu=0.7)
    assert save_model(model, path, ("a: 1", "身高", "c\nd")) == ()
    assert_alike_in_both(model, path, data(seed=1)[0])
    assert load_model(path).feature_names == ("a: 1", "身高", "c\nd")


@pytest.mark.parametrize("labels", [(7, -2), (-2, 7), (5, 1, 9, 3)])
@pytest.mark.parametrize("kernel", range(4))
@pytest.mark.parametrize("svm", range(5))
def test_we_predict_alike_from_libsvms_file(svm, kernel, labels, path):
    train_libsvm(path, *data(list(SVMS)[svm], labels), f"-s {svm} -t {kernel} -g 0.1 -r 0.5 -d 2")
    X, saved = 2 * data(seed=1)[0], load_model(path)
    predicted, values = by_libsvm(path, X)
    assert saved.predict(X) == pytest.approx(predicted)
    assert saved.predictor.decision_function(X) == pytest.approx(values, rel=1e-7, abs=1e-7)
    assert saved.feature_names == saved.notes == ()


@pytest.mark.parametrize("svm", ["c-svc", "nu-svc"])
def test_many_classes(svm, path):
    model = fit(*data(labels=(5, 1, 9, 3)), svm)
    save_model(model, path)
    assert_alike_in_both(model, path, 2 * data(seed=1)[0])


@pytest.mark.parametrize("labels", [(7, -2), (5, 1, 9, 3)])
def test_probabilities_go_both_ways(labels, path):
    X, y = data(labels=labels)
    model = fit(X, y, probability=True)
    notes = save_model(model, path)
    assert ["-b 1" in note for note in notes] == [True]
    assert load_model(path).notes == notes
    assert load_model(path).predictor.predict_proba(X) == pytest.approx(model.predict_proba(X))
    assert (by_libsvm(path, X, probability=True)[0] == model.predict(X)).all()
    for _ in "ours", "theirs":
        predictor = load_model(path).predictor
        order = [predictor.classes.tolist().index(label) for label in svmutil.svm_load_model(str(path)).get_labels()]
        # LIBSVM couples the pairs by an iteration that it stops at about this error.
        assert predictor.predict_proba(X)[:, order] == pytest.approx(by_libsvm(path, X, probability=True)[1], abs=5e-3)
        train_libsvm(path, X, y, "-b 1")


@pytest.mark.parametrize("svm", [2, 3])
def test_probabilities_of_other_types_are_passed_over(svm, path):
    X, y = data("nu-svr")
    train_libsvm(path, X, y, f"-s {svm} -b 1")
    assert load_model(path).predict(X + 0.1) == pytest.approx(by_libsvm(path, X + 0.1)[0])


@pytest.mark.parametrize("features", [2, 9])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_points_far_from_the_origin(kernel, features, path):
    X, y = data(features=features)
    model = fit(X + 1e7, y, kernel=kernel)
    assert save_model(model, path) == ()
    assert_alike_in_both(model, path, X + 1e7 + 0.1)


# A linear one-class model is absent because centred points give it w = 0.
@pytest.mark.parametrize(
    ("svm", "kernel", "features"),
    [*((svm, "linear", 3) for svm in SVMS if svm != "one-class"), *((svm, "rbf", 1) for svm in SVMS)],
)
def test_standardising_is_folded_in_where_it_can_be(svm, kernel, features, path):
    X, y = data(svm, features=features)
    X = X * [300, 1, 0.01][:features] + 40
    model = fit(X, y, svm, kernel, nu=0.8, scale=True)
    assert save_model(model, path) == ()
    assert_alike_in_both(model, path, 1.0001 * X)


@pytest.mark.parametrize(
    ("labels", "settings", "cause"),
    [
        *(((0, 1), {"kernel": kernel, "scale": True}, "standardising") for kernel in KERNELS if kernel != "linear"),
        ((0, 1), {"kernel": "exponential"}, "exponential"),
        (("好 瓜", 'a "b"\n', "1"), {}, "labels"),
        ((0.25, 0.75), {}, "labels"),
        ((0, 2**31), {}, "labels"),
    ],
)
def test_libsvm_refuses_what_its_format_cannot_hold(labels, settings, cause, path):
    X, y = data(labels=labels)
    model = fit(X, y, **settings)
    (note,) = save_model(model, path)
    assert cause in note
    assert svmutil.svm_load_model(str(path)) is None
    assert load_model(path).values(X) == pytest.approx(model.values(X), abs=1e-6)
    assert load_model(path).predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("features", [1, 5])
@pytest.mark.parametrize("kernel", range(4))
def test_absent_features_are_zero(kernel, features, path):
    train_libsvm(path, *data("epsilon-svr"), f"-s 3 -t {kernel}")
    X = data(features=features, seed=1)[0]
    assert load_model(path).predict(X) == pytest.approx(by_libsvm(path, X)[0])


@pytest.mark.parametrize("name", ["probabilities", "standardised", "regression"])
def test_files_of_the_first_release_predict_as_they_did(name):
    folder = Path(__file__).parent / "models_0.1.0"
    expected = json.loads((folder / "predictions.json").read_text())
    predicted = load_model(folder / f"{name}.model").predict(expected["points"]).tolist()
    assert predicted == pytest.approx(expected[name])


@pytest.mark.parametrize("names", [(), ("a", "b", "c")])
def test_a_file_cut_anywhere_in_its_vectors_is_refused(names, path):
    X, y = data()
    save_model(fit(X[:4], y[:4]), path, names)
    whole = path.read_bytes()
    for length in range(len(whole.partition(b"feature_names")[0])):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError):
            load_model(path)


def test_a_tie_ends_as_in_libsvm(path):
    path.write_text(SMALL)
    X = np.array([[0.0, 0], [0, 1], [0, 2]])
    saved = load_model(path)
    assert saved.predict(X).tolist() == by_libsvm(path, X)[0].tolist() == [3, 8, 8]
    assert Score.of(saved.predictor, saved.values(X), np.array([3.0, 8, 8])).roc[1] == 1


def test_a_model_without_support_vectors(path):
    X, y = data("epsilon-svr")
    model = fit(X, y, "epsilon-svr", epsilon=9)
    save_model(model, path, ("a", "b", "c"))
    assert_alike_in_both(model, path, X)


def test_no_margin_is_no_model(path):
    with pytest.raises(InputError, match="no model to save"):
        save_model(fit([[0], [0]], [0, 1], C=math.inf), path)
    assert not path.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("svm_type c_svc", "1 1:0.5", "not a LIBSVM model"),
        ("c_svc", "c_svm", "line 1: svm_type must be"),
        ("rbf", "wavelet", "line 2: .*not “wavelet”"),
        ("rbf", "precomputed", "a support vector is 0: and its point's number"),
        ("0.25", "nan", "line 3: .*not finite"),
        ("0.25", "-1", "line 3: .*negative"),
        ("gamma 0.25\n", "", "line 8: .*without gamma"),
        ("nr_class 2", "nr_class 1", "line 4: .*from 2 to 20"),
        ("rho 0", "rho 0 1", "line 6: .*must be 1, not 2"),
        ("rho", "bias", "line 6: “bias”"),
        ("3 8", "3 3", "line 7: .*different labels"),
        ("nr_sv 1 1", "nr_sv 2 1", "line 8: .*add up"),
        ("SV\n", "class_names [1, {}]\nSV\n", "line 9: .*list"),
        ("SV\n", "origin 0 0\nunit 1 0\nSV\n", "line 10: .*above 0"),
        ("SV\n1\n-1 2:2\n", "", "line 8: .*ends before"),
        ("-1 2:2\n", "", "line 10: .*after 1 of its 2"),
        ("2:2", "2:", "line 11: .*missing"),
        ("2:2", "2:2 1:1", "line 11: .*rising"),
        ("2:2", "-1:2", "line 11: .*from 0 or 1"),
        ("2:2\n", "2:2", "line 11: .*cut short"),
        ("2:2", "5000:2", "5,000 features"),
        ("2:2", "2:2\n1 1:1", "line 12: .*goes on"),
    ],
)
def test_a_damaged_file_names_its_line(old, new, message, path):
    path.write_text(SMALL.replace(old, new))
    with pytest.raises(InputError, match=f"saved.model: .*{message}"):
        load_model(path)
