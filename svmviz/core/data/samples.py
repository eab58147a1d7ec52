"""Seeded point sets: the samples, and what the generator dialog makes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from svmviz.core.arrays import Floats
from svmviz.core.data.dataset import Dataset, Task, check_size, indexed_names


@dataclass(frozen=True)
class Shape:
    title: str
    draw: Callable[[Generator, Floats], Floats]
    """Noise-free points for the given classes (±1). For regression, (x, y) on the curve."""
    count: int
    noise: float
    kernel: str = "rbf"
    sigma: float | None = None
    task: Task = "classification"


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _discs(rng: Generator, inner: Floats | float, outer: Floats | float, count: int) -> Floats:
    return _polar(np.sqrt(rng.uniform(np.square(inner), np.square(outer), count)), rng.uniform(0, 2 * np.pi, count))


def _separable(rng: Generator, y: Floats) -> Floats:
    return np.outer(y, [1.4, 0.9]) + _discs(rng, 0, 1.2, len(y))


def _outlier(rng: Generator, y: Floats) -> Floats:
    points = _separable(rng, y)
    points[np.flatnonzero(y > 0)[-1:]] = -0.95, 0.5
    return points


def _clouds(rng: Generator, y: Floats) -> Floats:
    return np.outer(y, [1.0, 0.6])


def _ring(rng: Generator, y: Floats) -> Floats:
    return _discs(rng, np.where(y > 0, 0.0, 1.0), np.where(y > 0, 1.0, 2.0), len(y))


def _moons(rng: Generator, y: Floats) -> Floats:
    return y[:, None] * (_polar(1.0, rng.uniform(0, np.pi, len(y))) - [0.5, 0.25])


def _xor(rng: Generator, y: Floats) -> Floats:
    side = rng.choice([-1.0, 1.0], len(y))
    return np.column_stack([side, side * y]) + _discs(rng, 0, 0.75, len(y))


def _spirals(rng: Generator, y: Floats) -> Floats:
    angle = np.sqrt(rng.uniform(0.02, 1, len(y))) * 3 * np.pi
    return y[:, None] * _polar(angle / 4, angle)


def _checkerboard(rng: Generator, y: Floats) -> Floats:
    row = rng.integers(0, 4, len(y))
    column = 2 * rng.integers(0, 2, len(y)) + (row + (y > 0)) % 2
    return np.column_stack([column, row]) - 2 + rng.uniform(0.05, 0.95, (len(y), 2))


def _cubic(rng: Generator, y: Floats) -> Floats:
    x = np.linspace(-1, 1, len(y))
    return np.column_stack([x, 2 * x**3 - x])


def _sinc(rng: Generator, y: Floats) -> Floats:
    x = np.sort(rng.uniform(-3, 3, len(y)))
    return np.column_stack([x, np.sinc(x)])


def _blobs(rng: Generator, y: Floats) -> Floats:
    return np.outer(y, [1.3, 0.6])


def _ten_features(rng: Generator, y: Floats) -> Floats:
    """Ten measurements that each tell a little: one class is shifted, and spread wider, along three hidden causes."""
    causes = rng.normal(size=(len(y), 3)) * np.where(y > 0, 1.25, 0.7)[:, None] + np.outer(y, [0.5, 0.3, 0])
    mixing = np.cos(np.outer([1, 2, 3], np.arange(10) + 0.5) * np.pi / 10)
    return causes @ mixing + np.outer(y, np.resize([0.21, -0.21], 10))


SHAPES = {
    "separable": Shape("Separable", _separable, 80, 0.05, kernel="linear"),
    "outlier": Shape("One outlier", _outlier, 80, 0.05, kernel="linear"),
    "clouds": Shape("Overlapping clouds", _clouds, 120, 0.85, kernel="linear"),
    "ring": Shape("Disc in a ring", _ring, 200, 0.08, sigma=0.6),
    "moons": Shape("Moons", _moons, 120, 0.16, sigma=0.7),
    "xor": Shape("XOR", _xor, 120, 0.15),
    "spirals": Shape("Spirals", _spirals, 200, 0.07, sigma=0.4),
    "checkerboard": Shape("Checkerboard", _checkerboard, 400, 0.03, sigma=0.4),
    "ten-features": Shape("Ten features", _ten_features, 240, 0.4, sigma=3),
    "cubic": Shape("Noisy cubic (regression)", _cubic, 21, 0.1, sigma=0.4, task="regression"),
    "sinc": Shape("Sinc (regression)", _sinc, 80, 0.08, sigma=0.6, task="regression"),
    "blobs": Shape("Two blobs (one-class)", _blobs, 120, 0.5, task="unlabelled"),
}


def generate(name: str, count: int | None = None, noise: float | None = None, seed: int = 0) -> Dataset:
    """A shape with Gaussian noise of the given spread. The two classes alternate, so they are of equal size."""
    shape, rng = SHAPES[name], np.random.default_rng(seed)
    check_size(count or 0, 2)
    y = np.resize([1.0, -1.0], count or shape.count)
    points = shape.draw(rng, y)
    jitter = rng.normal(0, shape.noise if noise is None else noise, points.shape)
    if shape.task == "regression":
        return Dataset(points[:, :1].round(4), (points + jitter)[:, 1].round(4), "regression", ("x",), "y")
    labels = y if shape.task == "classification" else None
    return Dataset((points + jitter).round(4), labels, shape.task, indexed_names(1, points.shape[1]))
