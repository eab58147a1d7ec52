"""A formula that is a polynomial in x·z, multiplied out. It works in floats and in fractions alike."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svmviz.core.arrays import Numbers
from svmviz.core.formula.tree import DOT, Node

_HIGHEST_DEGREE = 20


def series(node: Node, convert: Callable[[Any], Numbers | None]) -> Numbers | None:
    """The cₘ of Σ cₘ (x·z)ᵐ for a settled tree, or None if it is not one. `convert` gives the kind of number."""
    if node.is_number or node == DOT:
        return convert([0.0, 1.0] if node == DOT else [node.value]) if np.isfinite(node.value) else None
    if node.name not in ("+", "-", "*", "/", "pow", "negative"):
        return None
    first = series(node.arguments[0], convert)
    if first is None or node.name == "negative":
        return None if first is None else -first
    if (second := series(node.arguments[1], convert)) is None:
        return None
    if node.name in ("+", "-"):
        total = np.concatenate([first, 0 * second[len(first) :]])
        total[: len(second)] += second if node.name == "+" else -second
        return total
    if node.name == "/":
        return first / second[0] if len(second) == 1 and second[0] else None
    if node.name == "*":
        return np.convolve(first, second) if len(first) + len(second) - 2 <= _HIGHEST_DEGREE else None
    if len(second) > 1 or second[0] not in range(1, 1 + _HIGHEST_DEGREE // max(len(first) - 1, 1)):
        return None
    power = first
    for _ in range(int(second[0]) - 1):
        power = np.convolve(power, first)
    return power
