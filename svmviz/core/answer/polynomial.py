"""f multiplied out, for kernels that are polynomials in x·z. It works in floats and in fractions alike.

With K(z, x) = Σₘ cₘ (z·x)ᵐ, and a change of units that turns z·x into a·x + s, the coefficient of a monomial xᵉ of
degree j in K(z, x) is

    j!/e! · aᵉ · Σₘ cₘ (m choose j) sᵐ⁻ʲ.
"""

import math
from collections import Counter
from collections.abc import Callable
from functools import reduce
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyadd, polymul

from svmviz.core.arrays import Numbers
from svmviz.core.formula.tree import Node
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.own_kernels import Formula
from svmviz.core.svm.settings import sigma_of

Monomial = tuple[int, ...]
"""The features that are multiplied, so that (0, 0, 1) is x₁²x₂ and () is the constant."""

_MOST_TERMS = 21  # Degree 5 in the plane, or degree 2 in five features. More are harder to read than the sum.


def dot_series(kernel: Kernel, convert: Callable[[Any], Numbers | None] = np.array) -> Numbers | None:
    """The cₘ of a kernel that has them, from its parameters as `convert` gives them."""
    if kernel.type.linear:
        return convert([0.0, 1.0])
    if isinstance(kernel.type.own, Formula):
        return _series(kernel.type.own.tree.settled(_parameters(kernel)), convert)
    if not (kernel.type.polynomial and kernel.type.has("degree")):
        return None
    if (parameters := convert([kernel.gamma, kernel.coef0])) is None:
        return None
    (gamma, coef0), degree = parameters, kernel.degree
    return np.array([math.comb(degree, m) * gamma**m * coef0 ** (degree - m) for m in range(degree + 1)])


def _parameters(kernel: Kernel) -> dict[str, float]:
    return {"gamma": kernel.gamma, "sigma": sigma_of(kernel.gamma), "degree": kernel.degree, "coef0": kernel.coef0}


def _series(node: Node, convert: Callable[[Any], Numbers | None]) -> Numbers | None:
    """Of a formula whose parameters are settled."""
    if node.is_number:
        return convert([node.value])
    if not node.arguments:
        return convert([0.0, 1.0]) if node.name == "dot" else None
    parts = [series for each in node.arguments if (series := _series(each, convert)) is not None]
    if len(parts) < len(node.arguments) or max(map(len, parts)) > _MOST_TERMS:
        return None
    match node.name, parts:
        case "negative", [inner]:
            return -inner
        case "+" | "-", [first, second]:
            return polyadd(first, second if node.name == "+" else -second)
        case "*", [first, second]:
            return polymul(first, second)
        case "/", [first, second] if len(second) == 1 and second[0]:
            return first / second[0]
        case "pow", [base, exponent] if len(exponent) == 1 and exponent[0] in range(1, _MOST_TERMS):
            return reduce(polymul, [base] * int(exponent[0]))
    return None


def expanded(series: Numbers, slopes: Numbers, shifts: Numbers, weights: Numbers) -> dict[Monomial, Any] | None:
    """Σ weights[k] K(zₖ, x), highest degree first, from each zₖ's a and s. None if it is too long to read."""
    features, degree = slopes.shape[1], len(series) - 1
    if degree == 1:
        linear: dict[Monomial, Any] = {(k,): each for k, each in enumerate(series[1] * (weights @ slopes))}
        return {**linear, (): weights @ (series[0] + series[1] * shifts)}
    if math.comb(features + degree, degree) > _MOST_TERMS:
        return None
    terms = {}
    for j in range(degree, -1, -1):
        shared = weights * sum(series[m] * math.comb(m, j) * shifts ** (m - j) for m in range(j, degree + 1))
        for monomial in combinations_with_replacement(range(features), j):
            orders = math.factorial(j) // math.prod(map(math.factorial, Counter(monomial).values()))
            terms[monomial] = orders * (shared @ slopes[:, list(monomial)].prod(axis=1))
    return terms
