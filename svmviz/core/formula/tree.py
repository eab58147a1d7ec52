"""What a formula is made of."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

FUNCTIONS: dict[str, np.ufunc] = {
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "abs": np.absolute,
    "sign": np.sign,
    "min": np.minimum,
    "max": np.maximum,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "pow": np.power,
}
OPERATIONS: dict[str, np.ufunc] = FUNCTIONS | {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "negative": np.negative,
}
CONSTANTS = {"pi": math.pi, "e": math.e}
PARAMETERS = ("gamma", "sigma", "degree", "coef0")


@dataclass(frozen=True)
class Node:
    """An operation on its arguments, or a leaf: "number", "dot", "dist", "x", "z", a constant or a parameter."""

    name: str
    arguments: tuple[Node, ...] = ()
    value: float = 0.0
    """A number's value, or which feature "x" or "z" is, from 1."""

    def __iter__(self) -> Iterator[Node]:
        """This node and all below it."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.arguments

    def has(self, *names: str) -> bool:
        return any(node.name in names for node in self)

    @property
    def is_number(self) -> bool:
        return self.name == "number"

    def settled(self, parameters: Mapping[str, float]) -> Node:
        """With a number for every part that does not depend on the points."""
        if not self.arguments:
            value = parameters.get(self.name, CONSTANTS.get(self.name))
            return self if value is None else Node("number", value=float(value))
        arguments = tuple([each.settled(parameters) for each in self.arguments])
        if not all(each.is_number for each in arguments):
            return Node(self.name, arguments)
        with np.errstate(all="ignore"):
            return Node("number", value=float(OPERATIONS[self.name](*(each.value for each in arguments))))


DOT, DIST = Node("dot"), Node("dist")
SQUARED_DIST = Node("pow", (DIST, Node("number", value=2.0)))
