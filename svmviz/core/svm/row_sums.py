"""Sums over a kernel matrix that is at hand. Whole rows are read much faster than single cells."""

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.compiled import compiled


def row_sums(matrix: Floats, rows: Ints, weights: Floats) -> Floats:
    """Σ weights[k] matrix[rows[k]]."""
    sums = np.zeros(matrix.shape[1])
    _add_rows(matrix, rows, weights, sums)
    return sums


@compiled
def _add_rows(matrix: Floats, rows: Ints, weights: Floats, sums: Floats) -> None:
    for k in range(len(rows)):
        row, weight = matrix[rows[k]], weights[k]
        for column in range(len(sums)):
            sums[column] += weight * row[column]
