"""Finding the index of the largest value, in a way that vectorises.

A loop that remembers where its best value was runs one element at a time, but a maximum of whole numbers runs several
at once. So each value is packed with its index into one whole number, at the price of its last six digits:

    best = NOBODY
    for k in range(n):
        best = max(best, ranked(value[k], k, eligible[k]))
    return winner(best)
"""

import numpy as np

from svmviz.core.compiled import compiled, compiled_helper

_INDEX = (1 << 20) - 1  # The bits that hold the index. More would allow more variables, and blur more values into ties.
NOBODY = -(1 << 63) + _INDEX + 1


@compiled_helper
def ranked(value: float, index: int, eligible: bool) -> int:
    """A whole number that sorts like `value` and holds `index` in its last bits, the lower index winning ties."""
    return (ordinal(value) | _INDEX) - index if eligible else NOBODY


@compiled_helper
def ordinal(value: float) -> int:
    """A whole number that sorts like `value`, and keeps all of its digits."""
    return _turned(int(np.float64(value + 0.0).view(np.int64)))


@compiled_helper
def from_ordinal(number: int) -> float:
    return float(np.int64(_turned(number)).view(np.float64))


@compiled_helper
def _turned(bits: int) -> int:
    return bits ^ (bits >> 63) & 0x7FFF_FFFF_FFFF_FFFF  # The bits of negative floats sort backwards.


@compiled
def winner(rank: int) -> int:
    """The index that `ranked` packed, or −1 if none was eligible."""
    return -1 if rank == NOBODY else _INDEX - (rank & _INDEX)
