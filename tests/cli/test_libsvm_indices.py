"""A LIBSVM file counts its features from 1 or from 0, and both programs must take each index for the same feature."""

import json

import numpy as np
import pytest
from libsvm import svmutil
from sklearn.datasets import dump_svmlight_file

from svmviz import load
from svmviz.cli.main import main
from svmviz.io.saving import save_points
from tests.core.reference import clouds


def written(path, zero_based, seed, blank=None):
    X, y = clouds(80, 3, seed=seed)
    X *= [1, -2, 0.5]
    if blank is not None:
        X[:, blank] = 0
    dump_svmlight_file(X, y, str(path), zero_based=zero_based)
    return str(path)


def assert_alike_in_both(model, points, capsys):
    theirs = svmutil.svm_predict(*svmutil.svm_read_problem(points), svmutil.svm_load_model(model), "-q")[0]
    capsys.readouterr()
    assert main(["predict", model, points, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["predictions"] == theirs
    return theirs


@pytest.mark.parametrize("blank", [None, 0, 2])
@pytest.mark.parametrize("zero_based", [False, True])
@pytest.mark.parametrize("settings", [[], ["--kernel", "linear", "--scale"]])
def test_our_model(settings, zero_based, blank, tmp_path, capsys):
    model = str(tmp_path / "a.model")
    assert main(["train", written(tmp_path / "a.libsvm", zero_based, 0), "--model", model, *settings]) == 0
    predicted = assert_alike_in_both(model, written(tmp_path / "b.libsvm", zero_based, 1, blank), capsys)
    assert np.mean(predicted == clouds(80, 3, seed=1)[1]) > 0.7


@pytest.mark.parametrize("blanks", [(None, None), (0, None), (None, 0), (2, 0), (0, 2)])
@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvms_model(zero_based, blanks, tmp_path, capsys):
    model, training = str(tmp_path / "a.model"), written(tmp_path / "a.libsvm", zero_based, 0, blanks[0])
    svmutil.svm_save_model(model, svmutil.svm_train(*svmutil.svm_read_problem(training), "-q"))
    assert_alike_in_both(model, written(tmp_path / "b.libsvm", zero_based, 1, blanks[1]), capsys)


@pytest.mark.parametrize(("zero_based", "unseen"), [(True, 0), (True, 2), (False, 2)])
def test_a_rare_feature_that_no_training_point_has(zero_based, unseen, tmp_path, capsys):
    model, points = str(tmp_path / "a.model"), str(tmp_path / "b.libsvm")
    training = written(tmp_path / "a.libsvm", zero_based, 0, unseen)
    X, y = clouds(80, 3, seed=0)
    X *= [1, -2, 0.5]
    X[:, unseen] = 9 * (np.arange(80) < 8)
    dump_svmlight_file(X, y, points, zero_based=zero_based)
    assert main(["train", training, "--test", points, "--model", model, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["test_confusion"] == result["confusion"]
    assert result["notes"] == [f"Left out what no training point has: index {unseen + (not zero_based)}."]
    assert_alike_in_both(model, points, capsys)
    assert main(["predict", model, written(tmp_path / "c.libsvm", False, 1)]) == 2


def test_saved_points_keep_their_indices(tmp_path):
    data = load(written(tmp_path / "a.libsvm", True, 0))
    assert data.feature_names == ("x₀", "x₁", "x₂")
    save_points(data, tmp_path / "b.libsvm")
    assert svmutil.svm_read_problem(str(tmp_path / "b.libsvm")) == svmutil.svm_read_problem(str(tmp_path / "a.libsvm"))
