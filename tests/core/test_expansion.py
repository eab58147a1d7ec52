import numpy as np
import pytest

from svmviz import InputError, fit
from svmviz.core.errors import carry_on
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.kernels import Kernel, exp
from svmviz.core.svm.settings import KERNELS, Settings
from tests.core.reference import clouds, kernel_matrix


def expansion_and_plain_sum(kernel, gamma, features):
    rng = np.random.default_rng(0)
    settings = Settings(kernel=kernel, gamma=gamma, degree=5, coef0=0.7)
    centres, weights = rng.normal(size=(300, features)), rng.normal(size=300)

    def plain_sum(points):
        values = kernel_matrix(settings, points, centres) @ weights + 0.3
        return pytest.approx(values, rel=0, abs=1e-11 * np.abs(values).max())

    return Expansion(Kernel.of(settings), centres, weights, 0.3), plain_sum


def mesh(xs, ys):
    return np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2)


def test_the_exponential_function():
    xs = np.linspace(-299, 299, 1001)
    assert [exp(x) for x in xs] == pytest.approx(np.exp(xs), rel=1e-13, abs=0)


# Many points of one or two features are interpolated, unless the kernel is too sharp.
@pytest.mark.parametrize(("count", "features"), [(5, 2), (2100, 1), (2100, 2), (2100, 4), (2100, 9)])
@pytest.mark.parametrize("gamma", [0.02, 0.8, 40])
@pytest.mark.parametrize("kernel", KERNELS)
def test_every_route_gives_the_plain_sum(kernel, gamma, count, features):
    expansion, plain_sum = expansion_and_plain_sum(kernel, gamma, features)
    points = np.random.default_rng(1).uniform(-3, 4, (count, features))
    points[0] = expansion.centres[0]
    assert expansion(points) == plain_sum(points)


@pytest.mark.parametrize("shape", [(1, 1), (1, 90), (3, 2), (31, 17)])
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_grid_gives_the_plain_sum(kernel, shape):
    expansion, plain_sum = expansion_and_plain_sum(kernel, 0.8, 2)
    xs, ys = np.linspace(-3, 4, shape[0]), np.geomspace(5, 0.1, shape[1])
    assert expansion.grid(xs, ys).ravel() == plain_sum(mesh(xs, ys))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_decision_grid_has_a_row_for_each_y(kernel, classes):
    X, y = clouds(classes=classes)
    model = fit(X * [100, 1], y, kernel=kernel, scale=True)
    xs, ys = np.linspace(-200, 400, 12), np.linspace(-2, 4, 9)
    grid = model.decision_grid(xs, ys)
    assert grid.shape[:2] == (9, 12)
    assert grid.ravel() == pytest.approx(model.decision_function(mesh(xs, ys)).ravel())


def test_a_grid_needs_two_features():
    with pytest.raises(InputError, match="has 3"):
        fit(*clouds(features=3)).decision_grid([0], [0])


@pytest.mark.parametrize("gamma", [0.05, 0.5, 2])
@pytest.mark.parametrize("centres", [1, 400], ids=["one place", "spread"])
def test_a_shortened_series_keeps_the_digits_that_a_status_relies_on(gamma, centres):
    rng, settings = np.random.default_rng(4), Settings(gamma=gamma)
    places, points = np.resize(rng.uniform(-2, 2, (centres, 2)), (400, 2)), rng.uniform(-2, 2, (3000, 2))
    weights = rng.uniform(0, 1, 400)
    values = Expansion(Kernel.of(settings), places, weights)(points, sure_signs=False)
    assert values == pytest.approx(kernel_matrix(settings, points, places) @ weights, rel=0, abs=3e-14 * weights.sum())


@pytest.mark.parametrize("harmless", [1e-2, 1e-9])
def test_a_guess_loses_only_what_is_harmless(harmless):
    rng, settings = np.random.default_rng(5), Settings(gamma=0.5)
    centres, points, weights = rng.uniform(-2, 2, (400, 2)), rng.uniform(-2, 2, (3000, 2)), rng.uniform(-1, 1, 400)
    values = Expansion(Kernel.of(settings), centres, weights).roughly(points, carry_on, harmless)
    assert values == pytest.approx(kernel_matrix(settings, points, centres) @ weights, rel=0, abs=harmless)
