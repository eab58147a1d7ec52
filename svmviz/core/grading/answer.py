"""What a student hands in, and the report that they get back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.svm.expansion import Expansion


@dataclass(frozen=True, eq=False)
class Printed:
    """Numbers from a file, and for each the most that printing can have changed it. NaN is a missing number."""

    values: Floats
    rounding: Floats

    @staticmethod
    def of(values: Floats) -> Printed:
        """The longest numbers show the format, be it decimals or significant digits, since zeros may be dropped."""
        usable = np.isfinite(values) & (np.abs(values) > 1e-100)
        sizes = np.abs(values[usable])
        powers = np.floor(np.log10(sizes))
        mantissas = sizes / 10**powers
        digits = np.full(len(sizes), 13)
        for count in range(12, 0, -1):
            digits[np.abs(mantissas.round(count - 1) - mantissas) < 2e-14] = count
        # Round numbers like 1 and 0.5 are exact far more often than they are rounded that coarsely.
        decimals, significant = np.max(digits - 1 - powers, initial=2), np.max(digits, initial=3)
        rounding = np.full(values.shape, 0.5 * 10.0**-decimals)
        rounding[usable] = np.maximum(rounding[usable], 0.5 * 10 ** (powers + 1 - significant))
        return Printed(values, rounding)


@dataclass(frozen=True, eq=False)
class TraceAnswer:
    """A row for each step, with the values after it."""

    steps: Ints
    pairs: Ints
    """(steps, 2): i and j as the file numbers them, from 0 or from 1."""
    alpha: Printed
    """(steps, 2)."""
    b: Printed


@dataclass(frozen=True, eq=False)
class FinalAnswer:
    alpha: Printed
    """With neither `b` nor `points`, one number more than there are points is b."""
    b: Printed | None = None
    """One number."""
    points: Ints | None = None
    """Whose α these are, from 0 or from 1. Points that are not listed have α = 0."""


Answer = TraceAnswer | FinalAnswer


@dataclass(frozen=True)
class Report:
    ok: bool
    first_wrong_step: int | None
    """As the file numbers it."""
    diagnosis: str
    comparison: tuple[tuple[str, float, float], ...]
    """A name, their value and the right one."""
    theirs: Expansion | None
    """Their decision function, in the training's `units`."""
