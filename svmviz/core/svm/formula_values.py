"""A formula's values for every pair of two sets of points."""

from typing import Any

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.compiled import compiled, compiled_helper
from svmviz.core.formula.tree import DIST, DOT, OPERATIONS, SQUARED_DIST, Node
from svmviz.core.lazy import lazy
from svmviz.core.svm.own_base import AnyKernel
from svmviz.core.svm.vector_exp import double_exp

_MOST_SQUARINGS = 5
_FEW_FEATURES = 8  # Past this many, a matrix product gives distances faster than summing does.
_exp = compiled_helper(double_exp)  # It is several times faster than numpy's,
_EXP_RANGE = 300  # but it cuts off its argument here.


class Pairs:
    """Each x of `left` with each z of `right`."""

    def __init__(self, kernel: AnyKernel, left: Floats, right: Floats) -> None:
        self._kernel, self._left, self._right, self._shape = kernel, left, right, (len(left), len(right))

    def values(self, tree: Node) -> Floats:
        """For a settled tree. Where it has no value, the result is NaN or ±∞."""
        with np.errstate(all="ignore"):
            found = self._value(tree)
        return found if np.shape(found) == self._shape else np.broadcast_to(found, self._shape)

    def _value(self, node: Node) -> Any:
        """A number, a column, a row or a matrix, which numpy spreads out as they meet."""
        if node.is_number:
            return node.value
        if node.name == "x":
            return self._left[:, [int(node.value) - 1]]
        if node.name == "z":
            return self._right[:, int(node.value) - 1].copy()
        if node == DOT:
            return self._dots
        if node in (DIST, SQUARED_DIST):
            return np.sqrt(self._squares) if node == DIST else self._squares
        first, *_ = arguments = [self._value(each) for each in node.arguments]
        spare = next(filter(self._is_spare, arguments), None)
        if node.name == "pow" and node.arguments[1].is_number and arguments[1] in range(2, 2**_MOST_SQUARINGS):
            return _whole_power(first, int(arguments[1]))
        if (
            node.name == "exp"
            and spare is not None
            and spare.size
            and -_EXP_RANGE < spare.min() <= spare.max() < _EXP_RANGE
        ):
            _exponentiate(spare.reshape(-1))
            return spare
        return OPERATIONS[node.name](*arguments, out=spare)

    def _is_spare(self, value: Any) -> bool:
        """Whether it is a matrix that nothing else needs, and so can take the result."""
        return np.shape(value) == self._shape and value.flags.writeable and value.flags.c_contiguous

    @lazy
    def _dots(self) -> Floats:
        return _shared(self._left @ self._right.T)

    @lazy
    def _squares(self) -> Floats:
        if self._left.shape[1] > _FEW_FEATURES:
            return _shared(self._kernel.squared_distances(self._left, self._right))
        squares = np.empty(self._shape)
        _sum_squares(np.array(self._left, order="C"), np.array(self._right.T, order="C"), squares)
        return _shared(squares)


def _shared(values: Floats) -> Floats:
    values.flags.writeable = False
    return values


def _whole_power(base: Floats, exponent: int) -> Floats:
    """By squaring, which is many times faster than numpy's power."""
    if exponent == 1:
        return base
    square = np.square(_whole_power(base, exponent // 2))
    return square * base if exponent % 2 else square


@compiled
def _exponentiate(values: Floats) -> None:
    for k in range(len(values)):
        values[k] = _exp(values[k])


@compiled
def _sum_squares(left: Floats, columns: Floats, squares: Floats) -> None:
    for a in range(len(left)):
        row = squares[a]
        for b in range(len(row)):
            row[b] = 0.0
        for feature in range(len(columns)):
            x, column = left[a, feature], columns[feature]
            for b in range(len(row)):
                row[b] += (x - column[b]) * (x - column[b])
