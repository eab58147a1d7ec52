"""What a student hands in."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats, Ints, Mask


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
class Trace:
    """A row for each step, with the values after it. Arrays with two columns hold i's value and j's."""

    steps: Ints
    pairs: Ints
    """As the program numbers its points, from 0 or from 1."""
    alpha: Printed
    b: Printed
    lone: Mask
    """Rows in which one α changed with no partner. Both columns hold that one."""
    errors: Floats
    """The Eᵢ and Eⱼ that each step used, or NaN."""
    start: Printed | None = None
    """Every α before the first step."""
    first: int | None = None
    """The number of the first point, if that is known."""

    def __len__(self) -> int:
        return len(self.steps)

    def head(self, count: int) -> Trace:
        alpha, b = (Printed(each.values[:count], each.rounding[:count]) for each in (self.alpha, self.b))
        steps, pairs = self.steps[:count], self.pairs[:count]
        return Trace(steps, pairs, alpha, b, self.lone[:count], self.errors[:count], self.start, self.first)


@dataclass(frozen=True, eq=False)
class Final:
    """The α and b that a solver ended with."""

    alpha: Printed
    """With neither `b` nor `points`, one number more than there are points is b."""
    b: Printed | None = None
    """One number."""
    points: Ints | None = None
    """Whose α these are, from 0 or from 1. Points that are not listed have α = 0."""


Submission = Trace | Final
