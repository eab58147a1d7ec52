"""The axis that runs across the margin view.

In the kernel's feature space the boundary is a hyperplane with the normal w = Σ coefᵢ φ(xᵢ). Seen edge on, a point is
at f(x) along w. What is left of φ(x) without its part along w has the kernel

    K̃(x, z) = K(x, z) − s(x) s(z) / ‖w‖²,   where s(x) = w·φ(x) = f(x) − b,

and the view's second axis is the first principal component of that: the leading eigenvector of the centred K̃.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.svm.expansion import Expansion

_EXACT = 1000  # Up to this many points the whole matrix is quick enough to follow a slider.
_LANDMARKS = 320  # Past that, the axis is sought among combinations of this many points. The time grows as its square.
_SAMPLE = 12_000  # More points than this would barely turn the axis.
_BLOCK = 1000
_NOTHING_LEFT = 1e-10  # A variance below this share of the kernel's values is rounding.


@dataclass(frozen=True, eq=False)
class Across:
    """The coordinate is landmarks(x) − tilt · f(x). It is exact along its axis, even where the axis is approximate."""

    landmarks: Expansion
    tilt: float

    def __call__(self, points: Floats, f: Floats) -> Floats:
        return self.landmarks(points) - self.tilt * f

    @staticmethod
    def of(function: Expansion, points: Floats, f: Floats, norm: float) -> Across:
        """For a decision function with ‖w‖² = `norm`, from its training points and its values `f` at them."""
        kernel, s = function.kernel, f - function.b
        along = s / np.sqrt(norm) if norm > 0 else np.zeros(len(s))  # Without a w there is nothing to take away.
        rows = np.arange(len(points))
        if len(rows) > _EXACT:
            rows = np.random.default_rng(0).permutation(len(points))[:_SAMPLE]
        chosen = rows if len(rows) <= _EXACT else rows[:_LANDMARKS]

        def rest(which: np.ndarray) -> Floats:
            """K̃ between these points and the landmarks."""
            values = kernel.matrix(points[which], points[chosen])
            values -= np.outer(along[which], along[chosen])
            return values

        among = rest(chosen)
        floor = _NOTHING_LEFT * max(np.abs(kernel.diagonal(points[chosen])).max(), np.abs(among[0]).max())
        if len(chosen) == len(rows):
            weights = _exact_axis(among, floor)
            coordinates = among @ weights
        else:
            against = np.vstack([rest(rows[start : start + _BLOCK]) for start in range(0, len(rows), _BLOCK)])
            weights = _approximate_axis(among, against, floor)
            coordinates = against @ weights

        middle = coordinates.mean()
        sign = -1.0 if (coordinates - middle) @ _upwards(points[rows]) < 0 else 1.0
        tilt = sign * float(weights @ s[chosen]) / norm if norm > 0 else 0.0
        return Across(Expansion(kernel, points[chosen], sign * weights, tilt * function.b - sign * middle), tilt)


def _exact_axis(matrix: Floats, floor: float) -> Floats:
    """The weights of the points' images that make up the unit vector along the first component."""
    means = matrix.mean(axis=0)
    value, vector = _leading(matrix - means - (means - means.mean())[:, None])
    return (vector - vector.mean()) / np.sqrt(value) if value > floor * len(matrix) else np.zeros(len(matrix))


def _approximate_axis(among: Floats, against: Floats, floor: float) -> Floats:
    """The same among the landmarks' images: Nyström's method, which is plain PCA in an orthonormal basis of theirs."""
    values, vectors = np.linalg.eigh(among)
    kept = values > floor * len(among)
    if not kept.any():
        return np.zeros(len(among))
    basis, centred = vectors[:, kept] / np.sqrt(values[kept]), against - against.mean(axis=0)
    return basis @ _leading(basis.T @ (centred.T @ centred) @ basis)[1]


def _leading(matrix: Floats) -> tuple[float, Floats]:
    """The largest eigenvalue and its vector, by Lanczos's method.

    A narrow kernel's eigenvalues nearly tie. A library would then go on or give up, where any of their vectors does.
    """
    basis = np.empty((min(len(matrix), 150), len(matrix)))
    images, fresh = np.empty_like(basis), np.random.default_rng(0).normal(size=len(matrix))
    for count in range(1, len(basis) + 1):
        basis[count - 1] = fresh / np.linalg.norm(fresh)
        fresh = images[count - 1] = matrix @ basis[count - 1]
        size = np.linalg.norm(fresh)
        for _ in range(2):  # Once would leave rounding errors that grow.
            fresh = fresh - basis[:count] @ fresh @ basis[:count]
        left = np.linalg.norm(fresh)
        if count % 6 == 0 or count == len(basis) or left <= 1e-12 * size:
            values, vectors = np.linalg.eigh(basis[:count] @ images[:count].T)
            if left * abs(vectors[-1, -1]) <= 1e-10 * np.abs(values).max():
                break
    return float(values[-1]), vectors[:, -1] @ basis[:count]


def _upwards(points: Floats) -> Floats:
    """A value for each point that the axis should rise with, since an eigenvector has no sign of its own.

    It depends on the points alone. It has an odd and an even part, so that no symmetry of theirs makes it useless.
    """
    centred = points - points.mean(axis=0)
    odd, even = centred @ np.cos(1.0 - np.arange(points.shape[1]) * 0.7), -np.square(centred).sum(axis=1)
    return odd / (odd.std() or 1.0) + 0.5 * even / (even.std() or 1.0)
