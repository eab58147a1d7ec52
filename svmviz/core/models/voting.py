"""One against one: each pair of classes casts a vote, by the sign of its f, and the most votes win."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from svmviz.core.arrays import Floats, Ints

Tally = NDArray[np.int16]
"""Each class's votes at each place: (classes, ...)."""


def tally_of(values: Floats, classes: int) -> Tally:
    """From each pair's f: (pairs, ...). Where it has no value, it casts no vote."""
    votes = np.zeros((classes, *values.shape[1:]), np.int16)
    for first, f in _by_first_class(values, classes):
        votes[first] += (f < 0).sum(axis=0, dtype=np.int16)
        votes[first + 1 :] += f >= 0
    return votes


def leaders(tally: Tally) -> Ints:
    """The class with the most votes, or the first of those that tie, as in LIBSVM. `argmax` would be far slower."""
    classes = len(tally)
    countdown = np.arange(classes, 0, -1, dtype=np.int16).reshape(-1, *[1] * (tally.ndim - 1))
    return classes - ((tally == tally.max(axis=0)) * countdown).max(axis=0).astype(np.int64)


def greatest_lead(values: Floats, classes: int) -> Floats:
    """By how much the best class beats its strongest rival. It is negative where no class beats all the others."""
    leads = np.full((classes, *values.shape[1:]), np.inf)
    for first, f in _by_first_class(values, classes):
        np.minimum(leads[first], -f.max(axis=0), out=leads[first])
        np.minimum(leads[first + 1 :], f, out=leads[first + 1 :])
    return leads.max(axis=0)


def _by_first_class(rows: Floats, classes: int) -> Iterator[tuple[int, Floats]]:
    """Each class, and the rows of its pairs with every later class. They lie together in the order of `pairs`."""
    for first in range(classes - 1):
        later = classes - 1 - first
        yield first, rows[:later]
        rows = rows[later:]
