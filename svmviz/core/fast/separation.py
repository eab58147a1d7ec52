"""Evidence that two classes have no margin.

A solver that fails to find a margin has shown nothing, since rounding may hide one. The evidence is a set of weights
with Σ βₖ φ(xₖ) = 0: a mean of one class that is also a mean of the other, so that no hyperplane lies between them. For
ν-SVC the weights must keep to their bounds too. Kernel values hold squared distances, and so only half the digits of a
narrow gap. The sum is therefore checked in the features φ themselves, which for a polynomial kernel are the monomials.

Whether such weights exist does not depend on γ, nor on any linear change of the points or the features. So all of these
are chosen here to suit the arithmetic.
"""

import math
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import Checkpoint
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.settings import Settings

# A relative size that is put down to rounding. Less would miss decimal points on one line, and more would deny a margin
# to points that have one. Sizes from here to `_CLEAR` are neither rounding nor clearly more, and so prove nothing.
_ROUNDING, _CLEAR = 1e-14, 1e-11
_MOST_VALUES = 30_000_000  # Points × monomials, 240 MB. A larger problem goes without evidence, and is "stalled".
_CORRECTIONS = 8  # One or two polish the weights. The others allow for weights that turn out to be 0.


def labels_clash(dual: Dual) -> bool:
    """Whether enough points of opposite classes lie at one place to leave no margin, under any kernel."""
    _, place = np.unique(dual.points, axis=0, return_inverse=True)
    clashes = np.minimum(np.bincount(place, dual.sign > 0), np.bincount(place, dual.sign < 0)).sum()
    return bool(clashes >= (1 if dual.hard else dual.totals[0]))


def has_few_features(dual: Dual) -> bool:
    """Whether φ can be written out."""
    if not (dual.kernel.type.polynomial and dual.kernel.definite):
        return False
    degree, shifts = _degree_and_shifts(dual.kernel)
    return len(dual) * math.comb(dual.points.shape[1] + shifts + degree - 1, degree) <= _MOST_VALUES


def nearest_means(dual: Dual) -> Dual:
    """The well-conditioned problem of bringing a mean of each class together. Its β are the weights to check."""
    points = dual.points - (np.median(dual.points, axis=0) if _degree_and_shifts(dual.kernel)[1] else 0.0)
    # Medians and rows of one length keep a few far points from squashing the others together.
    units = [np.median(sizes[sizes > 0]) if sizes.any() else 1.0 for sizes in np.abs(points).T]
    features = _monomials(np.clip(points / units, -1e6, 1e6), dual.kernel)
    _, spreads, axes = np.linalg.svd(features / (1 + np.abs(features).max(axis=1, keepdims=True)), full_matrices=False)
    kept = spreads > _ROUNDING * spreads[0]
    linear = Kernel.of(Settings(kernel="linear", gamma=1.0))
    dual = replace(dual, svm="nu-svc", kernel=linear, points=features @ (axes[kept].T / spreads[kept]))
    if dual.hard:  # Each class's weights sum to 1, so a bound of 2 is never met.
        return replace(dual, target=np.zeros(len(dual)), bound=np.full(len(dual), 2.0), totals=(1.0, -1.0))
    return dual


def means_meet(dual: Dual, beta: Floats, checkpoint: Checkpoint) -> bool:
    """Whether small corrections to `beta` give feasible weights with Σ βₖ φ(xₖ) = 0."""
    alpha, total = np.abs(beta), 1.0 if dual.hard else dual.totals[0]
    for _ in range(_CORRECTIONS):
        checkpoint()
        used = alpha > 0
        weights, sign, bound = alpha[used], dual.sign[used], dual.bound[used]
        if not ((sign > 0).any() and (sign < 0).any()):
            return False
        points = _whitened(dual.points[used], weights, dual.kernel)
        # Each equation is measured against the largest terms that a monomial of its degree could have.
        largest = np.abs(points).max(axis=1, initial=0.0, keepdims=True) * np.ones(points.shape[1])
        sizes = weights @ _monomials(largest, dual.kernel)
        equations = np.vstack([(sign[:, None] * _monomials(points, dual.kernel) / sizes).T, sign > 0, sign < 0])
        equations[-2:] /= total
        misses = (equations * weights).sum(axis=1)
        misses[-2:] -= 1
        room = np.minimum(weights, bound - weights)
        free = room > 0
        shares, _, _, spreads = np.linalg.lstsq(equations[:, free] * room[free], misses, rcond=10 * _ROUNDING)
        if np.abs(misses).max() <= _ROUNDING:
            return not ((spreads > _ROUNDING) & (spreads < _CLEAR)).any()
        weights[free] -= room[free] * shares
        hair = 1e-6 * room  # A weight that gives up nearly all its room belongs on its bound.
        alpha[used] = np.where(weights < hair, 0.0, np.where(weights > bound - hair, bound, weights))
    return False


def _degree_and_shifts(kernel: Kernel) -> tuple[int, bool]:
    """The second says whether φ has the lower powers too. Then moving the origin changes nothing."""
    degree = kernel.degree if kernel.type.has("degree") else 1
    return degree, degree == 1 or kernel.coef0 > 0


def _monomials(points: Floats, kernel: Kernel) -> Floats:
    degree, shifts = _degree_and_shifts(kernel)
    factors = np.column_stack([points, np.ones(len(points))]) if shifts else points
    choices = np.array(list(combinations_with_replacement(range(factors.shape[1]), degree)), int).reshape(-1, degree)
    return math.prod((factors[:, choice] for choice in choices.T), start=np.ones(1))


def _whitened(points: Floats, weights: Floats, kernel: Kernel) -> Floats:
    """The points with a spread of 1 in every direction, but for directions in which they differ only by rounding."""
    shares, sizes = weights / weights.sum(), np.abs(points).max(axis=0)
    points = np.ldexp(points, -np.frexp(sizes)[1])  # Powers of two change no digit.
    if _degree_and_shifts(kernel)[1]:
        points = points - points[shares.argmax()]
        points -= shares @ points
    _, spreads, axes = np.linalg.svd(np.sqrt(shares)[:, None] * points, full_matrices=False)
    kept = spreads > _ROUNDING / 10 * math.sqrt(len(sizes))
    return points @ (axes[kept].T / spreads[kept])
