"""Every setting, declared once. The panel, the command line and the saved file follow from these declarations."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.data.dataset import Task
from svmviz.core.data.spreads import column_spreads
from svmviz.core.errors import InputError, Remedy
from svmviz.core.notation import exact, shortened, significant
from svmviz.core.svm.kernel_types import KERNELS, KernelType
from svmviz.core.svm.own_kernels import PRECOMPUTED, KernelSetting, checked_kernel, type_of
from svmviz.core.svm.spec import ClassWeight, Spec

SVMS = {"c-svc": "C-SVC", "nu-svc": "ν-SVC", "one-class": "One-class", "epsilon-svr": "ε-SVR", "nu-svr": "ν-SVR"}
RULES = {
    "simplified": "Simplified",
    "platt": "Platt",
    "worst-violator": "Worst violator",
    "max-violating-pair": "Max violating pair",
    "second-order": "Second order",
}
CLASSIFIERS = ("c-svc", "nu-svc")
REGRESSORS = ("epsilon-svr", "nu-svr")
DEFAULT_SVM: dict[Task, str] = {"classification": "c-svc", "regression": "epsilon-svr", "unlabelled": "one-class"}
STANDARDISE = Remedy("Standardise", {"scale": True})
_DEFAULT_DIGITS = 6  # Even typed back, so many change the kernel far less than the default tolerance.
_TYPED_DIGITS = 11  # Enough for 2⁻¹⁵, and few enough that a computed value is hardly ever this short by chance.


def _setting(default: Any, label: str, help: str, **spec: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(label, help, **spec)})


@dataclass(frozen=True)
class Settings:
    svm: str = _setting(
        "c-svc",
        "Type",
        "What to learn: classes (C-SVC, ν-SVC), the outline of one class, or a curve (ε-SVR, ν-SVR).",
        choices=SVMS,
        libsvm="s",
    )
    kernel: KernelSetting = _setting(  # noqa: RUF009
        "rbf",
        "Kernel",
        "How alike two points are. It decides which shapes the boundary can take.",
        choices={name: each.title for name, each in KERNELS.items()},
        libsvm="t",
        check=checked_kernel,
    )
    gamma: float | None = _setting(
        None,
        "γ",
        "The kernel's sharpness, γ = 1/(2σ²). By default it follows the spread of the points.",
        libsvm="g",
        parameter="gamma",
    )
    degree: int = _setting(
        3,
        "Degree",
        "The polynomial's degree. A higher one allows more bends.",
        kind=int,
        low=1,
        high=20,
        libsvm="d",
        parameter="degree",
    )
    coef0: float | None = _setting(
        None,
        "coef0",
        "The constant inside the kernel: by default 1 for the polynomial, which brings in its lower powers, else 0.",
        low=-1e100,
        libsvm="r",
        parameter="coef0",
    )
    C: float = _setting(
        1.0,
        "C",
        "The price of slack. A small C buys a wide margin, a large C fits every point, and inf is the hard margin.",
        high=math.inf,
        slider=(1e-2, 1e4),
        libsvm="c",
        svms=("c-svc", *REGRESSORS),
    )
    nu: float = _setting(
        0.5,
        "ν",
        "At most this share of the points are margin errors, and at least this share are support vectors.",
        low=1e-9,
        high=1,
        slider=(0.01, 1),
        libsvm="n",
        svms=("nu-svc", "one-class", "nu-svr"),
    )
    epsilon: float = _setting(
        0.1,
        "ε",
        "Half the height of the tube. Errors inside it cost nothing.",
        low=0,
        slider=(1e-3, 10),
        libsvm="p",
        svms=("epsilon-svr",),
    )
    class_weight: ClassWeight = _setting(  # noqa: RUF009
        None,
        "Weights",
        "Multiplies C for each class. Balanced weights make a rare class count as much as a common one.",
        kind=tuple,
        svms=("c-svc",),
    )
    probability: bool = _setting(
        False,
        "Probabilities",
        "Turn f(x) into class probabilities, by a sigmoid fitted to cross-validated values (Platt scaling).",
        kind=bool,
        libsvm="b",
        svms=CLASSIFIERS,
    )
    scale: bool = _setting(
        False,
        "Standardise",
        "Give each feature, and a regression's target, mean 0 and spread 1, so that their units do not matter.",
        kind=bool,
    )
    rule: str = _setting("platt", "Rule", "How SMO chooses the two points of each recorded step.", choices=RULES)
    tol: float = _setting(
        1e-3,
        "Tolerance",
        "Training has converged when no pair violates the KKT conditions by more than this.",
        low=1e-15,
        libsvm="e",
    )
    seed: int = _setting(
        0,
        "Seed",
        "Fixes every random choice: pairs, folds and held-out points.",
        kind=int,
        low=0,
        high=2**32 - 1,
    )
    max_steps: int = _setting(
        1_000_000,
        "Step limit",
        "A recorded run stops after this many steps.",
        kind=int,
        low=1,
        high=10_000_000,
    )
    passes: int = _setting(
        40,
        "Passes",
        "The simplified rule gives up after this many sweeps in a row without a change. Each draws more partners.",
        kind=int,
        low=1,
        high=1_000_000,
    )

    _filled_gamma = None  # No setting, but the default that `resolved` gave gamma.

    def but(self, **changes: Any) -> Settings:
        """A copy with these changes, checked. `sigma` is accepted as another way to give `gamma`."""
        if "sigma" in changes:
            sigma = changes.pop("sigma")
            if sigma is not None and changes.get("gamma") is not None:
                raise InputError("sigma and gamma are one setting, gamma = 1/(2 sigma²). Give only one of them.")
            if sigma is not None:
                changes["gamma"] = gamma_of(SIGMA.checked("sigma", sigma))
        for name, value in changes.items():
            if name not in SPECS:
                raise InputError(f"There is no setting called {name!r}. Choose from sigma, {', '.join(SPECS)}.")
            if value is not getattr(Settings, name):  # A default needs no check, and some are None.
                changes[name] = SPECS[name].checked(name, value)
        if changes.get("kernel") == PRECOMPUTED.name:
            changes.setdefault("scale", False)  # It has no features to standardise.
        return self._with(**changes)

    def _with(self, **values: Any) -> Settings:
        """As `dataclasses.replace`, which would take a twentieth of a small fit's time."""
        copy = object.__new__(Settings)
        vars(copy).update(vars(self), **values)
        return copy

    def uses(self, name: str) -> bool:
        spec = SETTINGS[name]
        return self.svm in (spec.svms or SVMS) and (spec.parameter is None or self.kernel_type.has(spec.parameter))

    @property
    def kernel_type(self) -> KernelType:
        return type_of(self.kernel)

    @property
    def precomputed(self) -> bool:
        return self.kernel == PRECOMPUTED.name

    @property
    def sigma(self) -> float | None:
        return None if self.gamma is None else sigma_of(self.gamma)

    @property
    def penalty_name(self) -> str:
        return "C" if self.uses("C") else "nu"

    @property
    def width_name(self) -> str:
        """Which of sigma and gamma to show: σ where the kernel is one of distance, unless σ takes many more digits."""
        if not self.kernel_type.has_sigma:
            return "gamma"
        sigma, gamma = self.sigma or 1.0, self.gamma or 1.0
        if self.is_approximate("sigma"):
            return "sigma" if self.is_approximate("gamma") else "gamma"
        return "sigma" if sigma == significant(sigma, _TYPED_DIGITS) and gamma_of(sigma) == _tidied(gamma) else "gamma"

    @property
    def task(self) -> Task:
        return "classification" if self.svm in CLASSIFIERS else "regression" if self.svm in REGRESSORS else "unlabelled"

    def default_gamma(self, X: Floats) -> float:
        """It follows the spread of the points, so that their units do not matter."""
        spreads = column_spreads(X)
        variance = float(np.count_nonzero(spreads) if self.scale else spreads @ spreads) or 1.0
        return 1 / (math.sqrt(variance) if self.kernel_type.pointed else variance)

    def resolved(self, X: Floats) -> Settings:
        """These settings with the defaults of gamma and coef0 filled in for the points `X`."""
        gamma, coef0, filled = self.gamma, self.coef0, self._filled_gamma
        if gamma is None:
            gamma = filled = self.default_gamma(X) if self.uses("gamma") else 1.0
        if coef0 is None:
            coef0 = self.kernel_type.default_coef0
        return self._with(gamma=gamma, coef0=coef0, _filled_gamma=filled)

    def pinned(self, X: Floats) -> Settings:
        """With the default σ for the points `X` as a setting of its own, rounded to be easy to type."""
        return self.but(sigma=significant(sigma_of(self.default_gamma(X)), 4))

    def is_approximate(self, name: str) -> bool:
        """Whether it is shown rounded. Only a long default σ or γ is, which is had again by leaving it out."""
        is_default = name in ("sigma", "gamma") and self.gamma is not None and self.gamma == self._filled_gamma
        return is_default and getattr(self, name) != significant(getattr(self, name), _DEFAULT_DIGITS)

    def shown(self, name: str) -> str:
        value = getattr(self, name)
        return value_text(name, significant(value, _DEFAULT_DIGITS) if self.is_approximate(name) else value)

    def stated(self, name: str, symbol: str = "") -> str:
        """Such as "C = 8", or "σ ≈ 1.02395"."""
        return f"{symbol or SETTINGS[name].noun} {'≈' if self.is_approximate(name) else '='} {self.shown(name)}"

    def caption(self) -> str:
        """The model in a line, such as "C-SVC, Gaussian kernel, σ = 0.6, C = 1"."""
        return ", ".join(self.phrases())

    def phrases(self) -> list[str]:
        kernel = self.kernel_type
        parts = [SVMS[self.svm], f"K = {shortened(str(self.kernel), 80)}" if kernel.typed else f"{kernel.title} kernel"]
        for name in (self.width_name, "degree", "coef0", "C", "nu", "epsilon"):
            if self.uses(name) and getattr(self, name) is not None:
                parts.append(self.stated(name))
        switches = {"scale": "standardised", "class_weight": "weighted", "probability": "probabilities"}
        return parts + [word for name, word in switches.items() if self.uses(name) and getattr(self, name)]


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Settings)}
SIGMA = replace(
    SPECS["gamma"],
    label="σ",
    help="How far a point's influence reaches. A small σ memorises the points, and a large one smooths them away.",
    low=1e-49,
    high=1e49,
    slider=(0.02, 50),
    libsvm=None,
)
SETTINGS = {"sigma": SIGMA} | SPECS
"""All that a user can set. σ is stored as γ."""


def gamma_of(sigma: float) -> float:
    return _tidied(0.5 / sigma**2)


def sigma_of(gamma: float) -> float:
    return _tidied(math.sqrt(0.5 / gamma))


def _tidied(value: float) -> float:
    """Without a conversion's rounding error, so that σ = 0.1 is γ = 50, and a typed value survives the round trip."""
    short = significant(value, _TYPED_DIGITS)
    return short if math.isclose(short, value, rel_tol=1e-15) else value


def value_text(name: str, value: Any) -> str:
    """A setting's value, in full."""
    spec = SETTINGS[name]
    if name == "kernel":
        return value if type_of(value).typed else type_of(value).title
    return spec.choices[value] if spec.choices else str(int(value)) if spec.kind is int else exact(value)


def value_caption(name: str, value: Any) -> str:
    """One setting as a figure shows it, such as "σ = 0.6" or "Gaussian"."""
    spec, text = SETTINGS[name], value_text(name, value)
    return text if spec.choices else f"{spec.noun} = {text}"
