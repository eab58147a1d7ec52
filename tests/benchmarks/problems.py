"""Problems drawn from the seed: their shapes, sizes, σ and C. No threshold can have been fitted to them."""

from typing import NamedTuple

import numpy as np
from sklearn import datasets

from svmviz.core.data.samples import generate

SAMPLE_NOISE = {"separable": 0.05, "xor": 0.15, "spirals": 0.1, "moons": 0.3, "ring": 0.2, "clouds": 0.9}


class Problem(NamedTuple):
    name: str
    X: np.ndarray
    y: np.ndarray


def spread_over(rng, low, high, count):
    """One value from each of `count` equal parts of the range, on a log scale, so that no seed misses either end."""
    return (low * (high / low) ** ((rng.permutation(count) + rng.random(count)) / count)).tolist()


def standardised(X):
    spreads = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spreads > 0, spreads, 1.0)


def in_the_plane(rng, count):
    """Two classes with unit variance along each axis, so that the default σ is 1."""
    name, X, y = (_winding, _blobs, _sample)[rng.integers(3)](rng, count)
    return Problem(f"{name}, n = {count:,}", standardised(X), y.astype(float))


def _winding(rng, count):
    """A square, cut by where a sum of random waves is 0, with noise in the labels."""
    X, waves = rng.uniform(-2, 2, (count, 2)), rng.normal(0, rng.uniform(0.6, 1.4), (2, 6))
    f = np.cos(X @ waves + rng.uniform(0, 2 * np.pi, 6)).sum(axis=1)
    f += rng.normal(0, rng.uniform(0.02, 0.4) * f.std(), count)
    return "winding", X, f > np.quantile(f, rng.uniform(0.3, 0.7))


def _blobs(rng, count):
    blobs = rng.integers(3, 9)
    which, shapes = rng.integers(blobs, size=count), rng.normal(0, rng.uniform(0.15, 0.4), (blobs, 2, 2))
    X = rng.uniform(-2, 2, (blobs, 2))[which] + np.einsum("ij,ijk->ik", rng.normal(size=(count, 2)), shapes[which])
    return f"{blobs} blobs", X, which % 2


def _sample(rng, count):
    """One of the program's own, sheared and turned."""
    shape = rng.choice(list(SAMPLE_NOISE))
    data = generate(shape, count, SAMPLE_NOISE[shape] * rng.uniform(0.5, 1.2), int(rng.integers(1 << 30)))
    turn = np.linalg.qr(rng.normal(size=(2, 2)))[0]
    return shape, data.X @ [[1, rng.uniform(-0.5, 0.5)], [0, 1]] @ turn, data.y > 0


def table(rng, count, features):
    X, y = datasets.make_classification(
        count,
        features,
        n_informative=int(rng.integers(5, 20)),
        flip_y=rng.uniform(0, 0.08),
        random_state=int(rng.integers(1 << 30)),
    )
    return Problem(f"{count:,} × {features}", standardised(X), y)


def public(name):
    """Wine, breast cancer or digits, which come with scikit-learn."""
    X, y = getattr(datasets, f"load_{name.replace(' ', '_')}")(return_X_y=True)
    return Problem(name, standardised(X), y)
