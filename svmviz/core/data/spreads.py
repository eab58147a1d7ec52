"""How widely each feature varies, which sets the default σ and decides on standardising."""

import numpy as np

from svmviz.core.arrays import Floats, scattered

# Past this many columns, mean x² − (mean x)² is much the quicker way to a variance. It may lose up to this factor.
_NARROW, _MOST_CANCELLED = 8, 1000


def column_spreads(X: Floats) -> Floats:
    """Standard deviations."""
    if not len(X):
        return np.zeros(X.shape[1])
    if X.shape[1] > _NARROW:
        squares = np.einsum("ij,ij->j", X, X) / len(X)
        variances = squares - (np.einsum("ij->j", X) / len(X)) ** 2
        if not np.count_nonzero(_MOST_CANCELLED * variances < squares):
            return np.sqrt(variances)
    # Taking the first row off makes a constant column exactly 0. numpy runs fastest along a long axis.
    columns = np.subtract(X.T, X[0][:, None], order="C" if X.shape[1] <= _NARROW else "F")
    columns -= columns.sum(axis=1, keepdims=True) / len(X)
    return np.sqrt(np.einsum("ij,ij->i", columns, columns) / len(X))


def usual_box(X: Floats) -> tuple[Floats, Floats]:
    """The lowest corner and the sides of a box around most of the points, from a quick look at a few."""
    sample = X.take(scattered(len(X), 64), axis=0)
    sample.sort(axis=0)
    return sample[1], sample[-2] - sample[1]


def needs_standardising(X: Floats, target: Floats | None = None) -> bool:
    """Whether spreads differ more than tenfold. A target is also compared with 1, the size that C and ε assume."""
    spreads = column_spreads(X)
    if target is not None:
        spreads = np.concatenate([spreads, column_spreads(target[:, None]), [1.0]])
    spreads = spreads[spreads > 0]
    return bool(len(spreads) and spreads.max() > 10 * spreads.min())
