"""Settings under which a submission would be right: another C, kernel or width, or standardised points."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, InputError
from svmviz.core.notation import exact, significant
from svmviz.core.svm.kernels import Kernel, apply_kernel
from svmviz.core.svm.settings import Settings, gamma_of, sigma_of
from svmviz.core.svm.training import Training

_KERNELS: tuple[dict[str, Any], ...] = (
    {"kernel": "linear"},
    {"kernel": "rbf"},
    {"kernel": "exponential"},
    *({"kernel": "poly", "degree": degree, "coef0": coef0} for degree in (2, 3) for coef0 in (1, 0)),
)
_CLOSE = 0.02  # A kernel that leaves the errors further from 0 than this is not worth a whole check.


@dataclass(frozen=True, eq=False)
class Balance:
    """A free point has no error. So at some moments the submission tells what f must be at some points."""

    beta: Floats
    """A row for each moment."""
    points: Ints
    """For each moment, two variables whose errors must be equal."""
    b: Floats
    """For each moment b or −b, where the first variable must also have no error, else NaN."""


def candidates(training: Training, largest: float, balance: Balance, checkpoint: Checkpoint) -> Iterator[Settings]:
    """The likeliest first. `largest` is the largest α, which may be their C."""
    given = training.settings
    bounds = [given.C, *({largest} - {given.C} if 1e-100 < largest < 1e100 else ())]
    yield from (given.but(C=C) for C in [*bounds[1:], *[np.inf] * (largest > given.C)])
    if given.precomputed:
        return
    yield given.but(scale=not given.scale)
    kernels = _KERNELS if given.kernel_type.own else ({}, *_KERNELS)
    for kernel in kernels if len(balance.b) > 1 else ():
        checkpoint()
        with suppress(InputError):
            yield from (each.but(C=C) for each in _widths(training, given.but(**kernel), balance) for C in bounds)


def _widths(training: Training, settings: Settings, balance: Balance) -> list[Settings]:
    """With the γ that fits best, rounded as it may have been typed."""
    (dual,), used = training.duals, balance.beta.any(axis=0)
    points = training.units(training.X[dual.rows]) if settings.scale else training.X[dual.rows]
    ends, centres, kernel = points[balance.points.ravel()], points[used], Kernel.of(settings.resolved(points))
    arguments = kernel.squared_distances(ends, centres) if kernel.uses_distance else ends @ centres.T
    has_b = ~np.isnan(balance.b)

    def misfits(gammas: Floats) -> Floats:
        values = np.tile(arguments.ravel(), (len(gammas), 1))
        for gamma, row in zip(gammas.tolist(), values, strict=True):
            apply_kernel(kernel._replace(gamma=gamma), row)
        f = np.einsum("gmec,mc->egm", values.reshape(len(gammas), len(has_b), 2, -1), balance.beta[:, used])
        first, second = f - dual.target[balance.points].T[:, None]
        from_b = np.minimum(*(np.abs(first + sign * balance.b)[:, has_b].sum(axis=1) for sign in (1, -1)))
        return np.nan_to_num(np.abs(first - second).sum(axis=1) + from_b, nan=np.inf) / len(has_b)

    if not settings.uses("gamma"):
        return [settings] * int(misfits(np.ones(1))[0] < _CLOSE)
    best = settings.default_gamma(training.X)
    for span in 8 / 12.0 ** np.arange(6):
        gammas = best * np.exp(np.linspace(-span, span, 25))
        misfit, best = min(zip(misfits(gammas).tolist(), gammas.tolist(), strict=True))
        if span < 0.1 and misfit > 10 * _CLOSE:
            return []
    typed = [(significant(best, digits), gamma_of(significant(sigma_of(best), digits))) for digits in (1, 2, 3, 6)]
    gammas = np.array(list(dict.fromkeys(sum(typed, ()))))
    return [settings.but(gamma=gamma) for gamma in gammas[misfits(gammas) < min(3 * misfit + 1e-5, _CLOSE)][:2]]


def stated(given: Settings, theirs: Settings) -> str:
    """What to say once `theirs` are known to explain the submission."""
    words = f"Other settings explain all your numbers: {theirs.caption()}. The check was for {given.caption()}."
    if not (given.kernel_type.gaussian and theirs.kernel_type.gaussian) or given.gamma == theirs.gamma:
        return words
    yours, asked = (exact(significant(each.gamma or 0, 6)) for each in (theirs, given))
    return (
        f"{words} Your kernel is exp(−γ‖x − z‖²) with γ = {yours}, not {asked}. Here γ and σ are tied by γ = 1/(2σ²)."
    )
