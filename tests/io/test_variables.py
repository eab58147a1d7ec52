import numpy as np
import pytest

from svmviz.core.errors import InputError
from svmviz.io import Source
from svmviz.io.formats.variables import assemble

X = np.array([[0.5, 2], [1.5, 7], [2.5, 1], [3.5, 4], [4.5, 9], [5.5, 3]])
y = np.array([[1.0], [1], [1], [-1], [-1], [-1]])
DATA = np.hstack([X, y])


def open_variables(variables):
    source = Source(assemble(variables))
    return source.dataset(source.guess())


@pytest.mark.parametrize(
    "variables",
    [
        {"data": DATA},
        {"data": DATA.T},
        {"data": np.hstack([y, X]).T},
        {"X": X, "y": y, "C": np.ones((1, 1))},
        {"X": X.T, "y": y.T},
        {"X": X, "y": y, "alpha": X[:, :1] / 7, "w": np.ones((2, 1))},
        {"points": X, "side": y},
        {"s.X": X, "s.y": y},
        {"X1": X, "y2": -y, "y1": y},
        {"label": y, "y": X[:, 1:], "x": X[:, :1]},
        {"x2": X[:, 1:], "x1": X[:, :1], "y": y},
        {"a": DATA[:3], "b": DATA[3:]},
        {"X1": X[:3], "y1": y[:3], "X2": X[3:], "y2": y[3:]},
        {"K": X @ X.T, "X": X, "y": y},
        {"mesh": np.ones((9, 9)), "data": DATA},
        {"data": X, "label": np.vstack([y, [np.nan]])},
        {"raw": np.vstack([["a", "b", "c"], DATA.astype(str)])},
    ],
)
def test_layouts_of_labelled_points(variables):
    data = open_variables(variables)
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), y.ravel().tolist())


def test_three_points_in_columns():
    data = open_variables({"data": np.array([[3.0, 4, 1], [3, 3, 2], [1, 1, -1]])})
    assert (data.X.tolist(), data.y.tolist()) == ([[3, 3], [4, 3], [1, 2]], [1, 1, -1])


def test_one_matrix_per_class():
    data = open_variables({"red": X[3:].T, "blue": X[:3].T})
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), ["blue"] * 3 + ["red"] * 3)
    assert data.notes == ("Took each of blue, red as one class.",)


def test_one_hot_targets():
    data = open_variables({"inputs": X.T, "targets": np.hstack([y > 0, y < 0]).T * 1.0})
    assert data.y.tolist() == [1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize(
    "names",
    [
        ("X", "y", "Xval", "yval"),
        ("X", "y", "Xt", "yt"),
        ("trainX", "trainY", "testX", "testY"),
        ("x_tr", "t_tr", "x_te", "t_te"),
    ],
)
def test_a_test_set_is_paired_by_name(names):
    data = open_variables(dict(reversed(list(zip(names, (X, y, X + 1, -y), strict=True)))))
    assert (data.X[0].tolist(), data.y[0], data.notes) == ([0.5, 2], 1, ())
    assert (data.test.X[0].tolist(), data.test.y[0]) == ([1.5, 3], -1)


def test_validation_labels_do_not_label_the_training_set():
    data = open_variables({"X": X, "Xval": X + 1, "yval": y})
    assert (data.task, data.test.y.tolist()) == ("unlabelled", y.ravel().tolist())


@pytest.mark.parametrize(
    ("variables", "message"),
    [({"X": X, "y": y[:5]}, "6 points, but y has 5"), ({"C": np.ones((1, 1))}, "found: C"), ({"y": y}, "coordinates")],
)
def test_refusals(variables, message):
    with pytest.raises(InputError, match=message):
        open_variables(variables)


def test_the_vector_of_classes_is_the_label_whatever_its_name():
    k = np.arange(12.0)[:, None]
    data = open_variables({"height": k / 7, "weight": k * k + 0.5, "passed": k % 2})
    assert (data.feature_names, data.label_name) == (("height", "weight"), "passed")
