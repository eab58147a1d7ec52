"""A point in the dual programme, and what can be read from it."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from svmviz.core.arrays import Floats, Ints, Mask
from svmviz.core.compiled import compiled_helper, compiled_strictly
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.expansion import Expansion
from svmviz.core.svm.ranking import from_ordinal, ordinal
from svmviz.core.svm.state import extremes, objectives

Status = Literal["converged", "stalled", "capped", "not separable", "running"]
SURE_MARGIN = 1e3  # Times the rounding. A larger ρ is known to three digits.


class _Survey(NamedTuple):
    """What one pass over the variables finds."""

    faller: float
    """The largest gradient among those that can fall, in the group that is furthest from its optimum."""
    riser: float
    """The smallest gradient among those of that group that can rise."""
    free_count: int
    total: float
    """Σα."""
    first_b: float
    last_b: float
    """Each group's b, from all its free variables or, with none, the middle of what the conditions allow."""


@dataclass(frozen=True, eq=False)
class Solution:
    """A feasible β with its gradient: the optimum, or a stage on the way there."""

    dual: Dual
    beta: Floats
    gradient: Floats
    status: Status = "running"
    steps: int = 0
    running_b: Floats | None = None
    """In the middle of a recorded run, the thresholds that its last step chose."""

    @staticmethod
    def at(dual: Dual, beta: Floats, checkpoint: Checkpoint = carry_on) -> Solution:
        if not np.count_nonzero(beta):
            return Solution(dual, beta, -dual.target)
        return Solution(dual, beta, dual.own_products(beta, checkpoint) - dual.target)

    def moved_to(self, beta: Floats, checkpoint: Checkpoint, rise: Floats | None = None) -> Solution:
        """The gradient's `rise`, K · change, may be known. If not, it pays to add it where under half of β changed.

        Either way the old rounding is kept, so a much smaller β starts afresh.
        """
        change, dual = beta - self.beta, self.dual
        quick = rise is not None or 2 * np.count_nonzero(change) < np.count_nonzero(beta)
        if not (quick and self.mass < 2 * np.abs(beta) @ dual.lengths):
            return Solution.at(dual, beta, checkpoint)
        return Solution(dual, beta, self.gradient + (dual.own_products(change, checkpoint) if rise is None else rise))

    def ended(self, status: Status, steps: int) -> Solution:
        ended = object.__new__(Solution)  # Unlike `replace`, this keeps what has been worked out already.
        vars(ended).update(vars(self), status=status, steps=steps)
        return ended

    @lazy
    def _survey(self) -> _Survey:
        dual = self.dual
        return _Survey(*_surveyed(self.beta, self.gradient, dual.lower, dual.upper, dual.group, len(dual.totals)))

    @property
    def violation(self) -> float:
        """The maximal violation of the KKT conditions. It does not depend on b."""
        return max(0.0, self._survey.faller - self._survey.riser)

    @property
    def free(self) -> Mask:
        return (self.beta != 0) & (np.abs(self.beta) < self.dual.bound)

    @property
    def free_count(self) -> int:
        return self._survey.free_count

    @property
    def total(self) -> float:
        """Σα."""
        return self._survey.total

    @property
    def _first_and_last_b(self) -> tuple[float, float]:
        running = self.running_b
        return (self._survey.first_b, self._survey.last_b) if running is None else (running.item(0), running.item(-1))

    @lazy
    def thresholds(self) -> Floats:
        """Each group's b."""
        return np.array(self._first_and_last_b[: len(self.dual.totals)])

    def b_of(self, dual: Dual) -> Floats | float:
        """The b of each variable's group, in this programme or in one like it."""
        return self.thresholds.take(dual.group) if len(dual.totals) == 2 else self._first_and_last_b[0]

    @lazy
    def errors(self) -> Floats:
        return self.gradient + self.b_of(self.dual)

    @property
    def excess(self) -> Floats:
        """How far each point is on the safe side of its margin: y f(x) − 1 for C-SVC."""
        return self.dual.sign * self.errors * self.stretch

    @property
    def pull(self) -> Floats:
        """How far each variable breaks its KKT condition or, when negative, how safely it keeps it."""
        rise = np.where(self.beta < self.dual.upper, -self.errors, -math.inf)
        return np.maximum(rise, np.where(self.beta > self.dual.lower, self.errors, -math.inf))

    def function(self, unit: float = 1.0, origin: float = 0.0) -> Expansion:
        """unit · f + origin."""
        scale = unit * self.stretch
        return self.dual.expansion(self.beta if scale == 1 else scale * self.beta, scale * self.b + origin)

    @property
    def worst_pairs(self) -> list[int]:
        """Each group's maximal violating pair."""
        state = self.dual.state(self.beta, self.gradient, self.thresholds, gram=False)
        return [k for group in range(len(self.dual.totals)) for k in extremes(state, group) if k >= 0]

    @lazy
    def mass(self) -> float:
        """Σ α‖φ(x)‖, the size of the terms that add up to w. A far point adds nothing unless it has an α."""
        return self.total if self.dual.kernel.type.bounded else float(np.abs(self.beta) @ self.dual.lengths)

    @property
    def noise(self) -> Floats:
        """About how large each gradient's rounding error can be."""
        return sys.float_info.epsilon * self.mass * self.dual.lengths

    @property
    def rounding(self) -> float:
        """The `noise` at a typical support vector."""
        return sys.float_info.epsilon * self.mass * (self.mass / self.total) if self.total else 0.0

    @property
    def norm_rounding(self) -> float:
        """The same for ‖w‖²."""
        return self.rounding * self.total

    @property
    def swamped(self) -> bool:
        """Whether rounding outweighs the targets and could decide the KKT conditions."""
        if self.rounding * self.stretch <= 1 or self.rounding <= np.abs(self.dual.target).max():
            return False
        return self._survey.riser - self._survey.faller < 10 * self.rounding

    @property
    def outline_room(self) -> float:
        """How far one-class raises b, so that rounding does not put points on the outline outside it."""
        return 10 * self.rounding if self.dual.svm == "one-class" else 0.0

    @property
    def b(self) -> float:
        if self.dual.svm == "one-class" and self.status == "converged":
            found = self._survey
            edge = found.faller if found.riser == math.inf else min(found.riser, -found.first_b)
            # The first term allows for kernel values that came from a matrix product.
            return 1e-11 * min(abs(edge), self.total) + self.outline_room - edge
        first, last = self._first_and_last_b
        return (first + last) / 2

    @property
    def half_band(self) -> float:
        """The ν types find the band's half-width themselves: ρ for ν-SVC, and −ε for ν-SVR."""
        first, last = self._first_and_last_b
        return (last - first) / 2

    @property
    def has_margin(self) -> bool:
        """Whether ν-SVC's ρ has been verified, or is known to three digits."""
        return self.dual.svm != "nu-svc" or self.status == "converged" or self.half_band > SURE_MARGIN * self.rounding

    @property
    def margin_is_noise(self) -> bool:
        """Whether ν-SVC's ρ cannot even be told from 0."""
        return self.dual.svm == "nu-svc" and self.half_band <= 10 * self.rounding

    @property
    def w_is_noise(self) -> bool:
        """Whether ‖w‖² cannot be told from 0."""
        return abs(self.objectives[0]) <= self.norm_rounding

    @property
    def stretch(self) -> float:
        """ν-SVC's f is divided by ρ, which puts its margins at ±1."""
        return 1 / self.half_band if self.dual.svm == "nu-svc" and self.has_margin else 1.0

    def allowed(self, tol: float) -> float:
        """The violation that counts as converged. For ν-SVC, `tol` must hold after the stretch."""
        if self.dual.svm != "nu-svc":
            return tol
        # As in LIBSVM it holds before the stretch too, unless kernel values are so large that rounding hides it there.
        return min(tol * self.half_band, max(tol, 100 * self.rounding))

    def tolerance(self, tol: float) -> float:
        """The violation to aim for: what is allowed, unless a vanishing ρ puts that out of reach."""
        return max(self.allowed(tol), 10 * self.rounding) if self.dual.svm == "nu-svc" else tol

    @lazy
    def objectives(self) -> tuple[float, float, float]:
        """‖w‖², the dual objective and the primal one, all before the stretch."""
        return objectives(self.dual.state(self.beta, self.gradient, self.thresholds, gram=False))

    @property
    def margin(self) -> float:
        """2/‖w‖, or NaN when ‖w‖² is not positive."""
        norm = self.objectives[0]
        return 2 / (math.sqrt(norm) * self.stretch) if norm > self.norm_rounding and self.has_margin else math.nan


@compiled_strictly  # Otherwise b could be −0.
def _surveyed(
    beta: Floats, gradient: Floats, lower: Floats, upper: Floats, groups: Ints, count: int
) -> tuple[float, float, int, float, float, float]:
    """The fields of a `_Survey`. numba returns a plain tuple much faster than a named one."""
    worst, free_count, total, first_b, b = (0.0, 0.0), 0, 0.0, 0.0, 0.0
    for group in range(count):
        faller, riser, free_sum, free, own_total = _group_survey(beta, gradient, lower, upper, groups, group)
        middle = faller if math.isinf(riser) else riser if math.isinf(faller) else (faller + riser) / 2
        b = 0.0 - (free_sum / free if free else middle)
        if group == 0 or faller - riser > worst[0] - worst[1]:
            worst = faller, riser
        free_count, total, first_b = free_count + free, total + own_total, first_b if group else b
    return worst[0], worst[1], free_count, total, first_b, b


@compiled_helper
def _group_survey(
    beta: Floats, gradient: Floats, lower: Floats, upper: Floats, groups: Ints, group: int
) -> tuple[float, float, float, int, float]:
    """The largest gradient that can fall, the smallest that can rise, the free ones' sum and count, and Σα."""
    lowest, highest = ordinal(-math.inf), ordinal(math.inf)
    faller, riser, free_sum, free_count, total = lowest, highest, 0.0, 0, 0.0
    for k in range(len(beta)):  # Without a branch, so that it vectorises.
        value, alpha, own = gradient[k], abs(beta[k]), groups[k] == group
        member = own & (value == value)  # A NaN would outrank every violator, and so hide it.
        falls, rises, rank = member & (beta[k] > lower[k]), member & (beta[k] < upper[k]), ordinal(value)
        faller, riser = max(faller, rank if falls else lowest), min(riser, rank if rises else highest)
        free_sum, free_count = free_sum + (value if falls & rises else 0.0), free_count + (falls & rises)
        total += alpha if own else 0.0
    return from_ordinal(faller), from_ordinal(riser), free_sum, free_count, total
