"""Following a student's pairs with the solver's own step, and noting where their numbers part from it.

The replay keeps its own unrounded α, which a correct solver's printed numbers never leave by more than their last
digit. So rounding does not add up. Only where the solver's true α may have drifted from the replay's (it computes
with few digits, or may have skipped a move too small to show) is the effect of every α's last digit allowed for.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint
from svmviz.core.grading.answer import TraceAnswer
from svmviz.core.smo.step import Pair
from svmviz.core.smo.working import Working
from svmviz.core.svm.inputs import LARGEST_NUMBER
from svmviz.core.svm.kernels import add_multiple
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.training import Training

_SINGLE = 1e-6  # The relative error of a solver that works in single precision.
_LEAK = 1e-5  # The simplified SMO, as it is taught, keeps a change of αⱼ below this size and reports no step.
_SMALL_MOVE = 1e-3  # Platt's SMO skips a move below this share of α.
_OPENING = 50  # A solver that computes with rounded numbers shows it within this many steps.
_LOOK_AHEAD = 40  # The steps after the first wrong one tell similar mistakes apart.
_CACHED_VALUES = 1 << 23


@dataclass(frozen=True)
class Fault:
    """A row with a wrong α, a wrong b, or a pair left as it was although it could move."""

    kind: Literal["alpha", "b", "skip"]
    row: int
    working: Working
    slack: float
    """How far their α, or for a wrong b their b, may be from a prediction that explains it."""


class Replay:
    def __init__(self, training: Training, answer: TraceAnswer, variables: Ints) -> None:
        (self.dual,), self.tol = training.duals, training.settings.tol
        self.answer, self.variables, self.offsets = answer, variables, training.b_offsets()
        self.beta, self.gradient = np.zeros(len(self.dual)), -self.dual.target
        self.changes = np.zeros(variables.shape)
        """How each row changed its two β."""
        self.b = np.zeros(len(variables) + 1)
        """Their b before each row, as the solver would have it. Where they give none, the textbook's."""
        self.faults: list[Fault] = []
        self.kernel_row = lru_cache(_CACHED_VALUES // len(self.dual))(self._kernel_row)
        self._rounding = np.zeros(len(self.dual))
        self._drifted = False
        self._shift = self._total = 0.0
        self._dust = 1e-13 * (self.dual.largest_value + float(np.abs(self.offsets).max()))

    def run(self, checkpoint: Checkpoint) -> Replay:
        stop = len(self.variables)
        for row in range(stop):
            if row % 128 == 0:
                checkpoint()
            fault = self._follow(row)
            if fault:
                self.faults.append(fault)
            if fault and fault.kind != "skip":
                self._drifted = True
                stop = min(stop, row + 1 + _LOOK_AHEAD * self.is_finite(row))
            if row + 1 == stop:
                break
        return self

    def is_finite(self, row: int) -> bool:
        return bool((np.abs(self.answer.alpha.values[row]) < LARGEST_NUMBER).all())

    def beta_after(self, row: int) -> Floats:
        beta = np.zeros(len(self.dual))
        np.add.at(beta, self.variables[: row + 1], self.changes[: row + 1])
        return beta

    def errors_until(self, row: int, variable: int) -> Floats:
        """A variable's error at the start, and after each row before this one."""
        changes = (self.kernel_row(variable)[self.variables[:row]] * self.changes[:row]).sum(axis=1)
        return np.concatenate([[0.0], np.cumsum(changes)]) - self.dual.target[variable] + self.b[: row + 1]

    def ending(self) -> tuple[float, float]:
        """The violation reached, and how much of it rounding could account for."""
        # Arithmetic leaves an α a speck away from its bound, where it would count as free.
        alpha, bound = np.abs(self.beta), self.dual.bound
        edge = self._rounding + _LEAK * min(alpha.max(), 1.0)
        held = np.where(alpha <= edge, 0.0, np.where(bound - alpha <= edge, bound, alpha))
        reached, doubt = Solution(self.dual, self.dual.sign * held, self.gradient), self._doubt(len(self.variables))
        noise = sum(_noise(self.kernel_row(k), doubt) for k in reached.worst_pairs)
        return reached.violation, noise

    def _kernel_row(self, variable: int) -> Floats:
        return self.dual.kernel.row(self.dual.columns, self.dual.points[variable])

    def _follow(self, row: int) -> Fault | None:
        """Judge a row, and move on to the α that it shows."""
        i, j = self.variables[row].tolist()
        theirs, digit = self.answer.alpha.values[row].tolist(), max(self.answer.alpha.rounding[row].tolist())
        self._rounding[i] = self._rounding[j] = digit
        b, beta = self.b.item(row), (self.beta.item(i), self.beta.item(j))
        errors = self.gradient.item(i) + b, self.gradient.item(j) + b
        w = Working.of(self.dual, i, j, beta, errors, self.kernel_row(i).item(j), b)
        box = _SINGLE * max(*w.old, *w.new)
        noise = _SINGLE * (1 + abs(errors[0] - b) + abs(errors[1] - b)) + self._dust * self._total
        stays = _distance(theirs, w.old) <= digit + box
        right = _outcome(w, theirs, digit, box, noise)
        if right is None and not stays:
            doubt = self._doubt(row)
            box += 2 * (doubt[i] + doubt[j])
            noise += _noise(self.kernel_row(i) - self.kernel_row(j), doubt)
            stays = _distance(theirs, w.old) <= digit + box
            right = _outcome(w, theirs, digit, box, noise)
        self._drifted |= stays and right is not None and w.new != w.old

        fault = None
        if right is None and (not stays or self._is_worth_taking(w)):
            slack = digit + box + (noise / abs(w.eta) if w.eta else 0.0)
            fault = Fault("skip" if stays else "alpha", row, w, slack)
            if not self.is_finite(row):
                return fault
        for which, (k, value) in enumerate(zip((i, j), right or w.old, strict=True)):
            self._move(row, which, k, value, theirs[which])
        their_b = self.answer.b.values.item(row) + self._shift
        self.b[row + 1] = their_b if abs(their_b) < LARGEST_NUMBER else b if stays else w.b
        kept_b = stays and self.answer.b.values[row] == (self.answer.b.values[row - 1] if row else 0.0)
        return fault if fault or kept_b or math.isnan(their_b) else self._b_fault(row, w, their_b, noise, box + digit)

    def _move(self, row: int, which: int, variable: int, expected: float, printed: float) -> None:
        """Give a variable the α nearest to the expected one that prints as theirs."""
        digit = self.answer.alpha.rounding.item(row, which)
        alpha = min(max(expected, printed - digit), printed + digit)
        self._drifted |= abs(alpha - expected) > digit / 100
        old, new = self.beta.item(variable), self.dual.sign.item(variable) * alpha
        self.beta[variable], self.changes[row, which] = new, new - old
        self._shift += (new - old) * self.offsets.item(variable)
        self._total += abs(new) - abs(old)
        add_multiple(self.gradient, new - old, self.kernel_row(variable))

    def _doubt(self, row: int) -> Floats:
        """How far each of their α may be from the replay's."""
        alpha = np.abs(self.beta)
        leak = _LEAK * min(alpha.max(), 1.0)
        return leak + self._rounding if self._drifted or row < _OPENING else np.full(len(alpha), leak)

    def _is_worth_taking(self, w: Working) -> bool:
        """False for the moves that well-known solvers skip."""
        small = _SMALL_MOVE * (w.old[1] + w.new[1] + min(*w.bound, 1.0))
        return w.eta > 0 and abs(w.error[0] - w.error[1]) > 2 * self.tol and abs(w.new[1] - w.old[1]) > small

    def _b_fault(self, row: int, w: Working, b: float, noise: float, edge: float) -> Fault | None:
        """An α within `edge` of a bound may count as free or not, since solvers differ in that."""
        i, j = self.variables[row].tolist()
        b1, b2 = -self.gradient.item(i), -self.gradient.item(j)
        free_i, free_j = (edge < abs(self.beta.item(k)) < self.dual.bound.item(k) - edge for k in (i, j))
        valid = [(b1, b1)] if free_i else [(b1, b1), (b2, b2)] if free_j else [(b1, b2)]
        slack = self.answer.b.rounding.item(row) + noise + _SINGLE * abs(b - self._shift)
        if any(_between(b, ends, slack) for ends in valid):
            return None
        worst = Solution(self.dual, self.beta, self.gradient).worst_pairs
        valid.append((-self.gradient[worst[0]], -self.gradient[worst[-1]]))
        if any(_between(b, ends, slack) for ends in valid):
            return None
        doubt = self._doubt(row)
        slack += max(_noise(self.kernel_row(k) + self.offsets, doubt) for k in (i, j, *worst))
        return None if any(_between(b, ends, slack) for ends in valid) else Fault("b", row, w, slack)


def _outcome(w: Working, theirs: list[float], digit: float, box: float, noise: float) -> Pair | None:
    """The right α that theirs stand for, if any, when the old α may be off by `box` and Eᵢ − Eⱼ by `noise`."""
    if not abs(theirs[0] - w.partner(theirs[1])) <= 2 * digit + box:
        return None
    if w.eta > 0:
        lowest, highest = (min(max(w.unclipped + side * noise / w.eta, w.low), w.high) for side in (-1, 1))
        return w.new if lowest - digit - box <= theirs[1] <= highest + digit + box else None
    # LIBSVM goes uphill to an end without comparing the two, so any end that loses nothing is right.
    for end in (w.low, w.high):
        if abs(theirs[1] - end) <= digit + box and w.gain(w.partner(end), end) >= -noise * abs(end - w.old[1]):
            return w.new if abs(end - w.new[1]) <= box else (float(w.partner(end)), end)
    return None


def _noise(weights: Floats, doubt: Floats) -> float:
    """The most that this doubt plausibly adds to Σ weights·β: its errors are independent, so they partly cancel."""
    terms = weights * doubt
    return 3 * math.sqrt(terms @ terms)


def _distance(theirs: list[float], ours: Pair) -> float:
    return max(abs(theirs[0] - ours[0]), abs(theirs[1] - ours[1])) if math.isfinite(sum(theirs)) else math.inf


def _between(value: float, ends: Pair, slack: float) -> bool:
    return min(ends) - slack <= value <= max(ends) + slack
