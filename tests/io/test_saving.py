import csv

import numpy as np
import pytest
from libsvm.svmutil import svm_read_problem

from svmviz.core.data.dataset import Dataset
from svmviz.core.errors import InputError
from svmviz.io import load, save_points

PLANE = np.array([[1, 0], [2, 0], [3, 0.0]])
WORDS = np.array(["=1+1", "NA", ' 猫, "b"\n#c'])
CASES = {
    "plain": Dataset(np.array([[0.1, 1 / 3], [-2e-9, 5e20]]), np.array([1.0, -1])),
    "whole targets": Dataset(np.arange(12.0)[:, None], np.arange(12.0) % 2, "regression", ("id",), "class"),
    "unlabelled": Dataset(PLANE, None, "unlabelled", ("age", "label")),
    "one class": Dataset(PLANE, np.full(3, 7.0)),
    "fractions as classes": Dataset(PLANE, np.array([0.5, 1.5, 2.25])),
    "words": Dataset(PLANE, WORDS, feature_names=("@a", "#b")),
    "digits as words": Dataset(PLANE, np.array(["1", "01", "2"])),
    "one value": Dataset(np.ones((1, 1)), None, "unlabelled", ("x",)),
}


@pytest.mark.parametrize("suffix", [".csv", ".libsvm", ".mat"])
@pytest.mark.parametrize("name", CASES)
def test_points_read_back(tmp_path, name, suffix):
    saved, path = CASES[name], tmp_path / f"points{suffix}"
    notes = save_points(saved, path)
    data = load(path)
    assert (data.X.tolist(), data.task, data.notes) == (saved.X.tolist(), saved.task, ())
    if suffix == ".libsvm":
        assert len(svm_read_problem(str(path))[0]) == len(saved)
    else:
        assert (data.feature_names, data.label_name) == (saved.feature_names, saved.label_name)
    if saved.y is not None:
        expected = np.unique(saved.y, return_inverse=True)[1] + 1 if notes else saved.y
        assert data.y.tolist() == expected.tolist()


def test_ordinary_points_make_an_ordinary_csv(tmp_path):
    save_points(Dataset(PLANE[:2], np.array([1.0, -1]), feature_names=("a", "b")), tmp_path / "p.csv")
    assert (tmp_path / "p.csv").read_text() == "a,b,class\n1.0,0.0,1\n2.0,0.0,-1\n"


def test_no_cell_is_a_formula(tmp_path):
    save_points(CASES["words"], tmp_path / "p.csv")
    with (tmp_path / "p.csv").open(encoding="utf-8-sig") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell[0] in "=+-@"]


def test_libsvm_says_how_it_numbered_the_classes(tmp_path):
    notes = save_points(Dataset(PLANE, np.array(["oak", "elm", "oak"])), tmp_path / "p.txt")
    assert notes == ("LIBSVM text numbers the classes: 1 is elm, 2 is oak.",)


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match="names no format"):
        save_points(CASES["plain"], tmp_path / "p.doc")
