"""A point's value does not depend on the other points that are evaluated with it."""

import numpy as np
import pytest
from sklearn.datasets import make_moons

from svmviz import fit
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.kernel_types import KERNELS
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.settings import SVMS, Settings
from tests.core.reference import kernel_matrix


def assert_plain_sums(values, model, points):
    """Each value is right for the size of its own terms."""
    terms = kernel_matrix(model.settings, points, model.training.X[model.support]) * model.coef[model.support]
    allowed = 1e-11 * (np.abs(terms).sum(axis=1) + np.abs(model.coef).sum())
    assert (np.abs(values - terms.sum(axis=1) - model.b) <= allowed).all()


@pytest.mark.parametrize("features", [1, 2, 8])
@pytest.mark.parametrize("svm", SVMS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_far_rows_change_nothing_for_the_others(kernel, svm, features):
    rng = np.random.default_rng([len(kernel), len(svm), features])
    X, points = rng.normal(size=(300, features)), rng.normal(size=(2500, features))
    y = np.sin(2 * X[:, 0]) + rng.normal(0, 0.5, 300)
    model = fit(X, y > 0 if svm.endswith("svc") else y, svm, kernel, degree=int(rng.integers(2, 8)))
    alone = model.decision_function(points)
    for distance in 30, 9999, 1e12:
        far = distance * rng.normal(size=(3, features)) * (rng.random((3, features)) < 0.7)
        together = model.decision_function(np.vstack([points, far]))[: len(points)]
        assert_plain_sums(together[:200], model, points[:200])
        assert np.array_equal(together > 0, alone > 0)


def test_one_far_row_flips_no_prediction():
    model = fit(*make_moons(1000, noise=0.3, random_state=0), kernel="poly", degree=4)
    points = make_moons(5000, noise=0.3, random_state=1)[0]
    assert np.array_equal(model.predict(np.vstack([points, [9999, 9999]]))[:-1], model.predict(points))


@pytest.mark.parametrize("reach", [3, 300, 1e9])
@pytest.mark.parametrize(("kernel", "degree"), [*((kernel, 4) for kernel in KERNELS), ("poly", 12)])
def test_a_zoomed_out_grid_is_right_near_the_points(kernel, degree, reach):
    model = fit(*make_moons(400, noise=0.4, random_state=0), kernel=kernel, degree=degree, gamma=0.1)
    near = np.linspace(-1, 2, 7)
    xs, ys = (np.concatenate([near, np.linspace(-reach, size * reach, 110)]) for size in (1, 2))
    points = np.dstack(np.meshgrid(near, near)).reshape(-1, 2)
    assert_plain_sums(model.decision_grid(xs, ys)[:7, :7].ravel(), model, points)


def test_values_below_the_rounding_of_a_series_keep_their_sign():
    rng = np.random.default_rng(0)
    f = Expansion(Kernel.of(Settings(gamma=1.0)), rng.normal(0, 0.1, (3000, 2)), rng.random(3000))
    assert f(rng.uniform(-6, 6, (4000, 2))).min() > 0
    assert f.grid(np.linspace(-6, 6, 200), np.linspace(-6, 6, 200)).min() > 0
