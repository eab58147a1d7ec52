"""The optimum in fractions, where the problem is posed in simple ones.

No result is rounded to a fraction. The solver only suggests which variables are free. For those the KKT conditions are
the linear equations

    (Kβ)ₖ + b = tₖ   and   Σβ = total,

which are solved in rational arithmetic. The outcome counts only if it then meets every condition exactly.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from svmviz.core.answer.polynomial import dot_series
from svmviz.core.arrays import Ints, Mask, Number, Numbers
from svmviz.core.formula.tree import CONSTANTS, FUNCTIONS
from svmviz.core.models.model import Model
from svmviz.core.notation import SIMPLE_DENOMINATOR
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.own_kernels import Formula, Lookup
from svmviz.core.svm.solution import Solution

_MOST_PRODUCTS, _MOST_FREE = 3000, 16  # Fractions are slow. Within these limits they can still follow a drag.
_ZERO: Number = Fraction()
_IRRATIONAL = {*FUNCTIONS, *CONSTANTS} - {"abs", "sign", "min", "max", "pow"}  # Their 0 or 1 may be a rounded one.
_ROUNDS = 4  # Of correcting which variables are free. A converged solver is seldom wrong about any.


def rational(values: Any) -> Numbers | None:
    """The simple fractions that these floats stand for, or None if one stands for none. Infinity stays as it is."""
    found: list[Fraction | float] = []
    for value in np.ravel(values).astype(float).tolist():
        near = value if math.isinf(value) else Fraction(value).limit_denominator(SIMPLE_DENOMINATOR)
        # A few roundings are allowed for, as in y − ε. Among large numbers some fraction is always that close.
        if near != value and abs(near - value) > min(1e-14 * abs(value), 1e-11):
            return None
        found.append(near)
    return np.array(found, object).reshape(np.shape(values))


def exact_matrix(kernel: Kernel, left: Numbers, right: Numbers) -> Numbers | None:
    """K(left[a], right[b]) in fractions, for a kernel that keeps them so."""
    if (series := dot_series(kernel, rational)) is not None:
        return np.polynomial.polynomial.polyval(left @ right.T, series)
    own = kernel.type.own
    if isinstance(own, Lookup) or (isinstance(own, Formula) and not own.tree.has(*_IRRATIONAL)):
        values = kernel.matrix(left.astype(float), right.astype(float))
        return rational(values) if np.isfinite(values).all() else None
    return None


@dataclass(frozen=True, eq=False)
class Exact:
    """A verified optimum. As in `Dual`, every array has an entry for each variable."""

    points: Numbers
    target: Numbers
    bound: Numbers
    beta: Numbers
    products: Numbers
    """Kβ."""
    thresholds: Numbers
    """Each group's b."""


def exact_optimum(model: Model) -> Exact | None:
    """The optimum that a single problem has converged to."""
    solution, dual = model.solution, model.solution.dual
    work = dual.points.size * (np.count_nonzero(solution.beta) or 1)
    if model.status != "converged" or model.settings.scale or work > _MOST_PRODUCTS or solution.free_count > _MOST_FREE:
        return None
    if not (dual.kernel.type.polynomial or dual.kernel.type.own):
        return None
    given = dual.points if model.settings.precomputed else model.training.X[dual.rows]
    points, target, bound, totals = map(rational, (given, dual.target, dual.bound, dual.totals))
    if points is None or target is None or bound is None or totals is None:
        return None

    lower, upper = np.where(dual.sign < 0, -bound, _ZERO), np.where(dual.sign > 0, bound, _ZERO)
    beta, free = _guess(solution, lower, upper), solution.free
    for _ in range(_ROUNDS):
        used = np.flatnonzero(free | (beta != 0))
        columns = exact_matrix(dual.kernel, points, points[used])
        if columns is None:
            break
        beta = _balanced(columns, used, beta, free, target, dual.group, totals)
        if (outside := (beta < lower) | (beta > upper)).any():
            beta, free = np.clip(beta, lower, upper), free & ~outside
            continue
        products = columns @ beta[used] + _ZERO
        gradient, rises, falls = products - target, beta < upper, beta > lower
        thresholds = np.array([_threshold(gradient[k], rises[k], falls[k], free[k]) for k in dual.groups])
        errors = gradient + thresholds[dual.group]
        violates = (rises & (errors < 0)) | (falls & (errors > 0))
        if not violates.any() and [beta[k].sum() for k in dual.groups] == list(totals):
            return Exact(points, target, bound, beta, products, thresholds)
        if not (violates & ~free).any() or (free | violates).sum() > _MOST_FREE:
            break
        free = free | violates
    return None


def _guess(solution: Solution, lower: Numbers, upper: Numbers) -> Numbers:
    """The solver's β in fractions. A free one keeps its guess only where the optimum leaves it a choice."""
    beta = np.where(solution.beta > 0, upper, np.where(solution.beta < 0, lower, _ZERO))
    room = 2e-3 * np.abs(solution.beta).max()
    for k in np.flatnonzero(solution.free):
        nearby = (Fraction(solution.beta[k]).limit_denominator(4**power) for power in range(600))
        beta[k] = next(near for near in nearby if abs(near - solution.beta[k]) <= room)
    return beta


def _balanced(
    columns: Numbers, used: Ints, beta: Numbers, free: Mask, target: Numbers, group: Ints, totals: Numbers
) -> Numbers:
    """β with its free part moved to where the equations hold. `columns` are those of K for the `used` variables."""
    rows, groups = np.flatnonzero(free), np.arange(len(totals))
    members = np.equal.outer(group[rows], groups).astype(object) + _ZERO
    matrix = np.block([[members, columns[rows][:, free[used]]], [np.full((len(groups),) * 2, _ZERO), members.T]])
    lacking = [totals[g] - beta[group == g].sum() for g in groups]
    moved = beta.copy()
    moved[rows] += _solved(matrix, np.append(target[rows] - columns[rows] @ beta[used], lacking))[len(groups) :]
    return moved


def _solved(matrix: Numbers, right: Numbers) -> Numbers:
    """By Gauss and Jordan. An unknown that is left open is 0, and a contradiction is for the caller to notice."""
    rows, pivots = np.column_stack([matrix, right]), list[int]()
    for column in range(matrix.shape[1]):
        done = len(pivots)
        if len(candidates := done + np.flatnonzero(rows[done:, column] != 0)):
            pivot = rows[candidates[0]] / rows[candidates[0], column]
            rows[candidates[0]] = rows[done]
            rows -= np.outer(rows[:, column], pivot)
            rows[done] = pivot
            pivots.append(column)
    unknowns = np.full(matrix.shape[1], _ZERO)
    unknowns[pivots] = rows[: len(pivots), -1]
    return unknowns


def _threshold(gradient: Numbers, rises: Mask, falls: Mask, free: Mask) -> Number:
    """One group's b, as the solver takes it: from a free variable, else the middle of what the conditions allow."""
    if free.any():
        return -gradient[free][0]
    ends = [end(gradient[which]) for end, which in ((min, rises), (max, falls)) if which.any()]
    return -sum(ends) / len(ends)
