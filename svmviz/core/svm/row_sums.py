"""Sums over a kernel matrix that is at hand. Whole rows are read much faster than single cells."""

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.compiled import compiled


def row_sums(matrix: Floats, rows: Ints, weights: Floats) -> Floats:
    """Σ weights[k] matrix[rows[k]]."""
    sums = np.zeros((1, matrix.shape[1]))
    add_rows(matrix, rows, np.zeros(len(rows), np.int64), weights, sums)
    return sums[0]


@compiled
def add_rows(matrix: Floats, rows: Ints, owners: Ints, weights: Floats, sums: Floats) -> None:
    """Add each weights[k] matrix[rows[k]] to sums[owners[k]]."""
    for k in range(len(rows)):
        total, weight, row = sums[owners[k]], weights[k], matrix[rows[k]]
        for column in range(len(total)):
            total[column] += weight * row[column]
