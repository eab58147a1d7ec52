"""An exponential that vectorises, unlike a call to the C library. It is @compiled by `kernels`."""

import math

import numpy as np

_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_SINGLE_TAYLOR = tuple(map(np.float32, _TAYLOR[-7:]))
_LN2 = math.log(2)
_AS_EXPONENT = 2.0**52 + 1023  # Added to a whole number n, it leaves the exponent of 2ⁿ in the lowest bits.


def exp(x: float) -> float:
    """Compiled code takes whichever of the two below suits its number. To the interpreter the C library is quicker."""
    return math.exp(x)


def double_exp(x: float) -> float:
    """eˣ = 2ⁿ·eʳ with |r| ≤ ½ ln 2."""
    x = min(max(x, -300.0), 300.0)  # Far from underflow, since subnormal numbers are very slow.
    n = np.floor(x * (1 / _LN2) + 0.5)
    r = x - n * _LN2
    series = _TAYLOR[0]
    for coefficient in _TAYLOR[1:]:
        series = series * r + coefficient
    return series * np.int64(np.float64(n + _AS_EXPONENT).view(np.int64) << 52).view(np.float64)


def single_exp(x: np.float32) -> np.float32:
    """The same in single precision."""
    x = min(max(x, np.float32(-40)), np.float32(40))
    n = np.floor(x * np.float32(1 / _LN2) + np.float32(0.5))
    r = x - n * np.float32(_LN2)
    series = _SINGLE_TAYLOR[0]
    for coefficient in _SINGLE_TAYLOR[1:]:
        series = series * r + coefficient
    return series * np.int32((np.int32(n) + 127) << 23).view(np.float32)
