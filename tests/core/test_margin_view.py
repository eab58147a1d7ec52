"""The margin view and slices, against dense linear algebra."""

import tracemalloc

import numpy as np
import pytest

from svmviz import InputError, fit
from svmviz.core.data.samples import generate
from svmviz.core.models.slices import slice_values
from tests.core.reference import NU, clouds, kernel_matrix, problem


def dense_across(model, X):
    """The leading eigenvector of the centred K − ssᵀ/‖w‖², scaled to the length of the component."""
    points = (X - X.mean(axis=0)) / X.std(axis=0) if model.settings.scale else X
    K = kernel_matrix(model.settings, points, points)
    s, centring = K @ model.coef, np.eye(len(X)) - 1 / len(X)
    values, vectors = np.linalg.eigh(centring @ (K - np.outer(s, s) / (model.coef @ s)) @ centring)
    return vectors[:, -1] * np.sqrt(values[-1])


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "exponential"])
@pytest.mark.parametrize("svm", ["c-svc", "nu-svc", "one-class", "epsilon-svr"])
def test_the_view_is_f_and_the_leading_eigenvector(svm, kernel, scale):
    X, y = problem(svm, 90, 7)
    model = fit(X, y, svm, kernel, nu=NU, scale=scale)
    if np.isnan(model.margin):  # Standardised points surround the origin, so one class has no w with the linear kernel.
        return
    (along, across), expected = model.margin_view(X).T, dense_across(model, X)
    assert along == pytest.approx(model.decision_function(X), abs=1e-9)
    assert across * np.sign(across @ expected) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "exponential"])
def test_landmarks_find_nearly_the_same_axis(kernel):
    X, y = clouds(1300, 12)
    X = X * np.linspace(1, 2, 12)
    model = fit(X, y, kernel=kernel, degree=2)
    assert abs(np.corrcoef(model.margin_view(X)[:, 1], dense_across(model, X))[0, 1]) > 0.99


def test_with_the_linear_kernel_the_view_of_a_plane_is_a_rotation():
    X, y = clouds()
    model = fit(X, y, kernel="linear")
    turned = model.margin_view(X) / [np.linalg.norm(model.w), 1]
    assert np.linalg.norm(turned - turned[0], axis=1) == pytest.approx(np.linalg.norm(X - X[0], axis=1))


def test_a_place_does_not_depend_on_the_other_points():
    X, y = clouds(80, 5)
    model = fit(X, y)
    assert model.margin_view(X[3:5]) == pytest.approx(model.margin_view(X)[3:5])


@pytest.mark.parametrize(
    ("X", "y", "kernel"),
    [([0, 1], [0, 1], "linear"), ([[1, 1]] * 4, [0, 1, 0, 1], "rbf"), (np.arange(1200), np.arange(1200) > 9, "linear")],
)
def test_with_nothing_left_across_it_is_zero(X, y, kernel):
    assert not fit(X, y, kernel=kernel).margin_view(X)[:, 1].any()


def test_many_classes_show_one_pair():
    X, y = clouds(90, 4, classes=3)
    model, alone = fit(X, y, gamma=0.3), fit(X[y > 0], y[y > 0], gamma=0.3)
    assert model.margin_view(X, classes=[2, 1]) == pytest.approx(alone.margin_view(X))
    assert model.margin_view(X) == pytest.approx(model.margin_view(X, classes=[0, 1]))
    with pytest.raises(InputError, match="Name two of 0, 1, 2"):
        model.margin_view(X, classes=[1, 7])


def test_memory_is_linear():
    data = generate("ten-features", 16_000)
    model = fit(data.X, data.y, kernel="linear")
    tracemalloc.start()
    model.margin_view(data.X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(data) ** 2 / 20


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("skew", [0, 0.02, 1])
def test_a_slice_has_the_models_values(kernel, skew):
    X, y = clouds(90, 5, classes=3)
    model = fit(X * [1, 3, 1, 0.2, 1], y, kernel=kernel, scale=True)
    origin, directions = X[0], np.array([[0, 1, 0, 0, 0], [0, skew, 0, 1, 0]], float)
    xs, ys = np.linspace(-9, 12, 50), np.linspace(-3, 2, 40)
    places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    expected = model.values(origin + places @ directions).reshape(3, 40, 50)
    assert slice_values(model, origin, directions, xs, ys) == pytest.approx(expected, abs=1e-9)
