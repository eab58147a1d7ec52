"""Short names for array types, and samples of a sequence."""

import math
from functools import cache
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


def scattered(length: int, count: int) -> Ints:
    """Places all over a sequence, by the golden ratio. An even stride could see one class of several."""
    return (_golden_shares(count) * length).astype(np.int64)


@cache
def _golden_shares(count: int) -> Floats:
    return np.arange(count) * (math.sqrt(5) - 1) / 2 % 1


def ends(values: Floats) -> tuple[float, float]:
    """The smallest and the largest, or NaN. `min` and `max` are slower to start, which shows in a small fit."""
    return values.item(values.argmin()), values.item(values.argmax())
