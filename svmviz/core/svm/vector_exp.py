"""An exponential that vectorises, unlike a call to the C library. It is @compiled by `kernels`."""

import math

import numpy as np

_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_LN2 = math.log(2)


def exp(x: float) -> float:
    """eˣ = 2ⁿ·eʳ with |r| ≤ ½ ln 2."""
    x = min(max(x, -300.0), 300.0)  # Far from underflow, since subnormal numbers are very slow.
    n = np.floor(x * (1 / _LN2) + 0.5)
    r = x - n * _LN2
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * r + coefficient
    return series * np.int64((np.int64(np.int32(n)) + 1023) << 52).view(np.float64)
