"""The polynomial kernel as the textbooks write it."""

import math

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.units import Units

_SUITABLE = (0.1, 200.0)
"""Of a typical x·x. Below it the 1 drowns the points, and above it their powers drown C."""


def polynomial_gamma(X: Floats, settings: Settings) -> float:
    """1, for (x·z + 1)ᵈ, where the points' scale allows. Otherwise the power of ten that brings γ x·x nearest to 1."""
    size = float(np.square(Units.suited_to(X, settings)(X)).sum(axis=1).mean()) if len(X) else 0.0
    if not size or _SUITABLE[0] <= size <= _SUITABLE[1]:
        return 1.0
    return float(f"1e{min(max(-round(math.log10(size)), -99), 99)}")
