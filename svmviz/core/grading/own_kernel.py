"""A student's kernel function or matrix, as settings. A built-in kernel in disguise is known by its values."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, thinned
from svmviz.core.errors import InputError
from svmviz.core.notation import significant
from svmviz.core.svm.gram import check_own_size
from svmviz.core.svm.inputs import as_points
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.settings import Settings

Function = Callable[[Floats, Floats], Floats]
Kind = Callable[[Floats], Any]
"""How the student's code holds points: `np.asarray` or `np.matrix`."""

_SAMPLE = 40


def adopted(kernel: Any, X: Floats, kind: Kind) -> tuple[Floats, dict[str, Any]]:
    """The points to train on, and the settings of their kernel. A built-in one is quick to draw, and can be saved."""
    if not callable(kernel):
        matrix = as_points(kernel)
        if matrix.shape != (len(X), len(X)):
            raise InputError(f"The kernel matrix needs a row and a column for each of the {len(X):,} points.")
        known = _built_in(X, matrix)
        return (X, known) if known else (matrix, {"kernel": "precomputed"})
    whole = _of_matrices(kernel, X, kind)
    function, sample = whole or _of_points(kernel, X, kind), thinned(X, _SAMPLE)
    if known := _built_in(sample, function(sample, sample)):
        return X, known
    check_own_size(len(X))
    # A picture of the plane would call a function of two points millions of times.
    return (X, {"kernel": whole}) if whole else (function(X, X), {"kernel": "precomputed"})


def _of_matrices(kernel: Any, X: Floats, kind: Kind) -> Function | None:
    def function(left: Floats, right: Floats) -> Floats:
        return np.asarray(kernel(kind(left), kind(right)), float)

    # Unequal sides, neither as long as a point, so that no function of two points gives this shape by accident.
    left, right = (X[np.arange(X.shape[1] + more) % len(X)] for more in (1, 2))
    with suppress(Exception):
        return function if function(left, right).shape == (len(left), len(right)) else None
    return None


def _of_points(kernel: Any, X: Floats, kind: Kind) -> Function:
    failures = []
    for row in kind, np.asarray, np.matrix:

        def function(left: Floats, right: Floats, row: Kind = row) -> Floats:
            others = [row(z) for z in right.copy()]
            return np.array([[np.asarray(kernel(x, z), float).item() for z in others] for x in map(row, left.copy())])

        try:
            function(X[:1], X[-1:])
        except Exception as error:
            failures.append(error)
        else:
            return function
    raise InputError(
        "The kernel must take two points and give a number, or take two matrices of points and give a matrix. "
        f"Given two points, it failed: {failures[0]}"
    ) from failures[0]


@np.errstate(all="ignore")
def _built_in(X: Floats, matrix: Floats) -> dict[str, Any] | None:
    few = slice(None, None, 1 + len(X) // _SAMPLE)
    for guess in _guesses(X[few], matrix[few, few]):
        with suppress(InputError):
            kernel = Kernel.of(Settings().but(**guess).resolved(X))
            if all(np.allclose(kernel.matrix(X[k], X), matrix[k], 1e-9, 1e-12) for k in (few, slice(None))):
                return guess
    return None


def _guesses(X: Floats, matrix: Floats) -> Iterator[dict[str, Any]]:
    """Each kernel with the parameters that these values imply for it."""
    yield {"kernel": "linear"}
    squares, products = np.square(X[:, None] - X).sum(axis=2), X @ X.T
    if (apart := (squares > 0) & (matrix > 1e-100) & (matrix < 1)).any():
        for name, distances in ("rbf", squares), ("exponential", np.sqrt(squares)):
            yield {"kernel": name, "gamma": significant(np.median(-np.log(matrix[apart]) / distances[apart]), 12)}
    low, high = products.diagonal().argmin(), products.diagonal().argmax()
    for degree in range(1, 7):
        small, large = matrix.diagonal()[[low, high]] ** (1 / degree)
        gamma = significant((large - small) / (products[high, high] - products[low, low]), 12)
        yield {
            "kernel": "poly",
            "degree": degree,
            "gamma": gamma,
            "coef0": round(small - gamma * products[low, low], 9),
        }
