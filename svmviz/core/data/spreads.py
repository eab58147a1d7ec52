"""How widely each feature varies, which sets the default σ and decides on standardising."""

import numpy as np

from svmviz.core.arrays import Floats


def column_spreads(X: Floats) -> Floats:
    """Standard deviations. Taking the first row off makes that of a constant column exactly 0."""
    if not len(X):
        return np.zeros(X.shape[1])
    # numpy runs fastest along a long axis. Wide rows are long enough, and are slow to transpose.
    columns = np.subtract(X.T, X[0][:, None], order="C" if X.shape[1] < 32 else "F")
    columns -= columns.sum(axis=1, keepdims=True) / len(X)
    return np.sqrt(np.einsum("ij,ij->i", columns, columns) / len(X))


def needs_standardising(X: Floats, target: Floats | None = None) -> bool:
    """Whether spreads differ more than tenfold. A target is also compared with 1, the size that C and ε assume."""
    spreads = column_spreads(X)
    if target is not None:
        spreads = np.concatenate([spreads, column_spreads(target[:, None]), [1.0]])
    spreads = spreads[spreads > 0]
    return bool(len(spreads) and spreads.max() > 10 * spreads.min())
