"""The user's own kernels: a formula, a Python function, or a precomputed matrix. Each gets a record like the others.

Compiled code cannot evaluate them, so the solver reads their whole matrix instead. See `gram`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, InputError
from svmviz.core.formula.syntax import FormulaError, parse
from svmviz.core.formula.tree import FUNCTIONS, Node
from svmviz.core.formula.validity import is_symmetric, is_valid
from svmviz.core.formula.writing import as_maths, as_numpy
from svmviz.core.notation import counted, shortened
from svmviz.core.svm.kernel_types import KERNELS, KernelType, Libsvm
from svmviz.core.svm.own_base import AnyKernel, OwnKernel

KernelSetting = str | Callable[[Floats, Floats], Any]
"""A built-in kernel's name, a formula, "precomputed", or a function from the rows of A and B to their matrix."""

_SLOW = set(FUNCTIONS) - {"exp", "sqrt", "abs", "sign", "min", "max", "pow"}
_NAMES = {spelling: name for name, each in KERNELS.items() for spelling in (name, each.title.lower())}
_DEFINITIONS = {spelling: parse(KERNELS[name].definition, {}) for spelling, name in _NAMES.items()}


@dataclass(frozen=True)
class Formula(OwnKernel):
    tree: Node

    @property
    def symmetric(self) -> bool:
        return is_symmetric(self.tree)

    @property
    def effort(self) -> int:
        """A function such as cos takes as long as a dozen sums, and a built-in kernel as long as two."""
        steps = [node for node in self.tree if node.arguments]
        slow = [node for node in steps if node.name in _SLOW or (node.name == "pow" and node.arguments[1].value % 1)]
        return 2 + (len(steps) + 11 * len(slow)) // 2

    def is_valid(self, kernel: AnyKernel) -> bool:
        return is_valid(_settled(self, kernel.gamma, kernel.degree, kernel.coef0)[0])

    def matrix(self, kernel: AnyKernel, left: Floats, right: Floats) -> Floats:
        from svmviz.core.svm.formula_values import Pairs  # It needs numba, which the settings must not wait for.

        tree, last = _settled(self, kernel.gamma, kernel.degree, kernel.coef0)
        if last > left.shape[1]:
            has = counted(left.shape[1], "feature")
            raise InputError(f"The kernel's formula uses feature {last}, and the points have only {has}.")
        return Pairs(kernel, left, right).values(tree)


@lru_cache(64)
def _settled(formula: Formula, gamma: float, degree: int, coef0: float) -> tuple[Node, int]:
    """The tree under these parameters, and the last feature that it names."""
    sigma = math.sqrt(0.5 / gamma) if gamma else math.inf
    tree = formula.tree.settled({"gamma": gamma, "sigma": sigma, "degree": degree, "coef0": coef0})
    return tree, max((int(node.value) for node in tree if node.name in ("x", "z")), default=0)


@dataclass(frozen=True, eq=False)
class Function(OwnKernel):
    function: Callable[[Floats, Floats], Any]
    block = 1 << 16  # A call has costs of its own, such as checking its arguments.

    def matrix(self, kernel: AnyKernel, left: Floats, right: Floats) -> Floats:
        try:
            result = self.function(left.copy(), right.copy())
        except Exception as error:  # It stays the user's own error, with its traceback.
            error.add_note(_wanted(left, right))
            raise
        matrix = np.asarray(result.toarray() if hasattr(result, "toarray") else result)
        if matrix.shape != (len(left), len(right)) or matrix.dtype.kind not in "biuf":
            raise InputError(f"{_wanted(left, right)} This one gave {matrix.dtype} of shape {matrix.shape}.")
        return matrix.astype(float, copy=False)


def _wanted(left: Floats, right: Floats) -> str:
    return (
        "A kernel function takes points as the rows of A and B, and returns a number for every pair: "
        f"here {len(left):,} × {len(right):,} of them, as A @ B.T does."
    )


@dataclass(frozen=True, eq=False)
class Lookup(OwnKernel):
    """A matrix that is there already. A training point is its number in it. A new one is its row of kernel values."""

    table: Floats = field(default_factory=lambda: np.empty((0, 0)))
    columns: Ints | None = None
    """Where each training point's value stands in a new point's row, if not at its own number."""

    def matrix(self, kernel: AnyKernel, left: Floats, right: Floats) -> Floats:
        if self._are_numbers(left):
            return self.table[np.ix_(_numbers(left), _numbers(right))]
        return left[:, self.columns_of(right)]

    def columns_of(self, points: Floats) -> Ints:
        return _numbers(points) if self.columns is None else self.columns[_numbers(points)]

    def sums(
        self, kernel: AnyKernel, points: Floats, centres: Floats, weights: Floats, checkpoint: Checkpoint
    ) -> Floats:
        if not self._are_numbers(points) or 8 * len(points) < len(self.table):
            return super().sums(kernel, points, centres, weights, checkpoint)
        from svmviz.core.svm.row_sums import row_sums  # It needs numba, which the settings must not wait for.

        return row_sums(self.table, _numbers(centres), weights)[_numbers(points)]

    def _are_numbers(self, points: Floats) -> bool:
        return points.shape[1] == 1 < len(self.table)


def _numbers(points: Floats) -> Ints:
    return points[:, 0].astype(np.int64)


PRECOMPUTED = KernelType("precomputed", "Precomputed", "K_ij", libsvm=Libsvm(4, "precomputed"), own=Lookup())


def precomputed(X: Floats) -> KernelType:
    """The record of this matrix. It is square or, as in LIBSVM, each row starts with the number of its own column."""
    if len(X) == X.shape[1]:
        return replace(PRECOMPUTED, own=Lookup(X))
    if not _has_serial_numbers(X):
        raise InputError(
            f"A precomputed kernel is a square matrix, with a row and a column for each point, not {len(X):,} × "
            f"{X.shape[1]:,}. As in LIBSVM's -t 4 files, each row may start with its point's number, counted from 1."
        )
    return replace(PRECOMPUTED, own=Lookup(X.take(_numbers(X), axis=1), _numbers(X)))


def is_libsvm_matrix(X: Floats) -> bool:
    """Whether these can only be the rows of a -t 4 file: each has its number, and the rest is symmetric."""
    if not 3 <= len(X) < X.shape[1] or not _has_serial_numbers(X):
        return False
    matrix = X.take(_numbers(X), axis=1)
    return np.allclose(matrix, matrix.T)


def _has_serial_numbers(X: Floats) -> bool:
    first = X[:, 0]
    return len(np.unique(first)) == len(X) and bool(np.isin(first, np.arange(1, X.shape[1])).all())


def checked_kernel(value: Any) -> KernelSetting:
    """The setting as it is kept: a kernel's name in one spelling, and a formula on one line."""
    if callable(value):
        return value
    word = value.strip().lower() if isinstance(value, str) else ""
    if word in _NAMES or word == PRECOMPUTED.name:
        return _NAMES.get(word, word)
    try:
        if word:
            _formula_type(value)
            return " ".join(value.split())
    except FormulaError:
        if not re.fullmatch(r"[a-z_]{1,30}", word):
            raise
    names = ", ".join([*KERNELS, PRECOMPUTED.name])
    raise InputError(
        f"There is no kernel called {shortened(repr(value), 40)}. Choose from {names}, or give a formula such as "
        "(dot + 1)^2."
    )


def type_of(kernel: KernelSetting) -> KernelType:
    if not isinstance(kernel, str):
        return KernelType("function", "Function", "k(x, z)", own=Function(kernel))
    return KERNELS.get(kernel) or (PRECOMPUTED if kernel == PRECOMPUTED.name else _formula_type(kernel))


@lru_cache(64)
def _formula_type(text: str) -> KernelType:
    tree = parse(text, _DEFINITIONS)
    return KernelType(
        "formula",
        "Formula",
        as_maths(tree),
        definition=text,
        default_coef0=KERNELS["poly"].default_coef0 if tree.has("degree") else 0.0,
        log2_gammas=KERNELS["rbf" if tree.has("dist", "x") else "poly"].log2_gammas,
        numpy=as_numpy(tree),
        own=Formula(tree),
    )
