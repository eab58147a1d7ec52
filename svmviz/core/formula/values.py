"""A formula's values for every pair of two sets of points."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.formula.tree import DIST, DOT, OPERATIONS, SQUARED_DIST, Node

_MOST_SQUARINGS = 5


def values(tree: Node, left: Floats, right: Floats, squared_distances: Callable[[Floats, Floats], Floats]) -> Floats:
    """For a settled tree, with x from `left` and z from `right`. Where it has no value, the result is NaN or ±∞."""
    dots, squares = cache(lambda: left @ right.T), cache(lambda: squared_distances(left, right))
    with np.errstate(all="ignore"):
        return np.broadcast_to(_value(tree, left, right, dots, squares), (len(left), len(right)))


def _value(node: Node, left: Floats, right: Floats, dots: Callable[[], Floats], squares: Callable[[], Floats]) -> Any:
    """A number, a column, a row or a matrix, which numpy spreads out as they meet."""
    if node.is_number:
        return node.value
    if node.name == "x":
        return left[:, [int(node.value) - 1]]
    if node.name == "z":
        return right[:, int(node.value) - 1].copy()
    if node == DOT:
        return dots()
    if node == DIST:
        return np.sqrt(squares())
    if node == SQUARED_DIST:
        return squares()
    arguments = [_value(each, left, right, dots, squares) for each in node.arguments]
    if node.name == "pow" and node.arguments[1].is_number and arguments[1] in range(2, 2**_MOST_SQUARINGS):
        return _whole_power(arguments[0], int(arguments[1]))
    return OPERATIONS[node.name](*arguments)


def _whole_power(base: Floats, exponent: int) -> Floats:
    """By squaring, which is many times faster than numpy's power."""
    if exponent == 1:
        return base
    square = np.square(_whole_power(base, exponent // 2))
    return square * base if exponent % 2 else square
