"""Short names for array types, and an even sample of a sequence."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Reals = NDArray[Any]
"""In either precision."""
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Labels = NDArray[Any]
"""Numbers as float64, or text as str."""
Number = Any
"""A float, or an exact `Fraction`. numpy's types have no place for the second."""
Numbers = NDArray[Any]
"""All floats, or all fractions as objects."""

_Rows = TypeVar("_Rows", NDArray[Any], list[Any])


def thinned(rows: _Rows, most: int) -> _Rows:
    """All of a few rows, or every k-th of many, so that at most this many are left."""
    return rows[:: 1 + len(rows) // most]


def ends(values: Floats) -> tuple[float, float]:
    """The smallest and the largest, or NaN. `min` and `max` are slower to start, which shows in a small fit."""
    return values.item(values.argmin()), values.item(values.argmax())
