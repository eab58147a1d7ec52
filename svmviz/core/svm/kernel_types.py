"""Every kernel, declared once. The solver, the panel, the command line and the exports follow from these records.

Nothing here imports numba, so the settings load fast. Each `value` is @compiled later, by `kernels`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from svmviz.core.errors import InputError
from svmviz.core.notation import exact
from svmviz.core.svm.own_base import OwnKernel
from svmviz.core.svm.vector_exp import exp


class Libsvm(NamedTuple):
    option: int
    """The number after -t."""
    word: str
    """The kernel_type of a model file."""


class Matlab(NamedTuple):
    options: dict[str, str | float]
    box_factor: float = 1.0
    """BoxConstraint is C times this."""


@dataclass(frozen=True, eq=False)
class KernelType:
    """A trait that is left out claims nothing, so a new kernel is right before it is fast."""

    name: str
    title: str
    formula: str
    """K(x, z) in the notation of `scene.formulas`, with {gamma}, {degree} and {coef0} for its parameters."""
    definition: str = ""
    """The same as a user would type it. A kernel's name stands for this inside a formula."""
    value: Callable[[float, float, int, float], float] | None = None
    """K from (t, gamma, degree, coef0), in arithmetic that numba can compile. t is x·z, or ‖x − z‖²."""
    uses_distance: bool = False
    """Whether t is ‖x − z‖². Such a kernel is 1 at t = 0, and falls from there."""
    own: OwnKernel | None = None
    """How a kernel of the user's own is evaluated, since it has no `value`."""

    definite: bool = False
    """Whether no kernel matrix has a negative eigenvalue. Only then is a point that meets KKT the optimum."""
    bounded: bool = False
    """Whether |K| ≤ 1."""
    linear: bool = False
    """Whether K = x·z, so that w is a vector among the points."""
    polynomial: bool = False
    """Whether f is a polynomial, of the `degree` setting or else of degree 1."""
    gaussian: bool = False
    """Whether K = exp(−γt), which is a product of one factor for each feature."""
    pointed: bool = False
    """Whether γ multiplies √t. K then has a peak at x = z, where rounding in t is magnified."""

    default_coef0: float = 0.0
    log2_gammas: tuple[int, int, int] = (-10, 8, 2)
    """The first, last and step of a search's default log₂ γ, counted from the default γ."""

    libsvm: Libsvm | None = None
    sklearn: str | None = None
    numpy: str | None = None
    """Where scikit-learn has no name for it: the matrix of the rows of A and B, with the formula's placeholders."""
    matlab: Callable[[float, int, float], Matlab] | None = None
    """From (gamma, degree, coef0). MATLAB has neither γ nor coef0, and divides the points by KernelScale instead."""

    @property
    def interpolates(self) -> bool:
        """Whether a few Chebyshev nodes pin f down, which makes it cheap on a grid."""
        return self.polynomial or self.gaussian

    @property
    def typed(self) -> bool:
        """Whether it is a formula that the user wrote."""
        return self.own is not None and bool(self.definition)

    @property
    def has_sigma(self) -> bool:
        """Whether its γ is better thought of as a distance σ."""
        return self.uses_distance or "σ" in self.formula

    def __reduce_ex__(self, protocol: Any) -> Any:
        """A built-in record is pickled as its name, since it is known by identity and holds lambdas."""
        return (_built_in, (self.name,)) if self.name in KERNELS else super().__reduce_ex__(protocol)

    def has(self, parameter: str) -> bool:
        return f"{{{parameter}}}" in self.formula + (self.numpy or "")  # A formula's σ is γ only in numpy.


def _built_in(name: str) -> KernelType:
    return KERNELS[name]


def _polynomial(t: float, gamma: float, degree: int, coef0: float) -> float:
    base, power = gamma * t + coef0, 1.0
    for bit in range(5):  # Squaring a fixed number of times unrolls, so the loop around this one vectorises.
        power *= base if degree >> bit & 1 else 1.0
        base *= base
    return power


def _polynomial_in_matlab(gamma: float, degree: int, coef0: float) -> Matlab:
    """(γ x·z + r)^d = r^d (1 + (γ/r) x·z)^d, and a factor on the kernel has the effect of the same factor on C."""
    if coef0 <= 0 or abs(degree * math.log10(coef0)) > 100:
        raise InputError(f"MATLAB's polynomial is (1 + x·z)^degree, which cannot give coef0 = {exact(coef0)}. Try 1.")
    scale = math.sqrt(coef0 / gamma)
    return Matlab({"KernelFunction": "polynomial", "PolynomialOrder": degree, "KernelScale": scale}, coef0**degree)


_BUILT_IN = (
    KernelType(
        "linear",
        "Linear",
        "x·z",
        "dot",
        lambda t, gamma, degree, coef0: t,
        definite=True,
        linear=True,
        polynomial=True,
        libsvm=Libsvm(0, "linear"),
        sklearn="linear",
        matlab=lambda gamma, degree, coef0: Matlab({"KernelFunction": "linear"}),
    ),
    KernelType(
        "poly",
        "Polynomial",
        "({gamma} x·z + {coef0})^{degree}",
        "(gamma*dot + coef0)^degree",
        _polynomial,
        definite=True,
        polynomial=True,
        default_coef0=1.0,
        log2_gammas=(-8, 2, 1),
        libsvm=Libsvm(1, "polynomial"),
        sklearn="poly",
        matlab=_polynomial_in_matlab,
    ),
    KernelType(
        "rbf",
        "Gaussian",
        "exp(−{gamma}‖x − z‖^2)",
        "exp(-gamma*dist^2)",
        lambda t, gamma, degree, coef0: exp(-gamma * t),
        uses_distance=True,
        definite=True,
        bounded=True,
        gaussian=True,
        libsvm=Libsvm(2, "rbf"),
        sklearn="rbf",
        matlab=lambda gamma, degree, coef0: Matlab({"KernelFunction": "gaussian", "KernelScale": gamma**-0.5}),
    ),
    KernelType(
        "exponential",
        "Exponential",
        "exp(−{gamma}‖x − z‖)",
        "exp(-gamma*dist)",
        lambda t, gamma, degree, coef0: exp(-gamma * math.sqrt(t if t > 0 else np.float32(0))),
        uses_distance=True,
        definite=True,
        bounded=True,
        pointed=True,
        numpy="np.exp(-{gamma} * cdist(A, B))",
    ),
    KernelType(
        "sigmoid",
        "Sigmoid",
        "tanh({gamma} x·z + {coef0})",
        "tanh(gamma*dot + coef0)",
        lambda t, gamma, degree, coef0: 1 - 2 / (exp(2 * (gamma * t + coef0)) + 1),
        bounded=True,
        libsvm=Libsvm(3, "sigmoid"),
        sklearn="sigmoid",
    ),
)
KERNELS = {each.name: each for each in _BUILT_IN}
PARAMETERS = ("gamma", "degree", "coef0")
