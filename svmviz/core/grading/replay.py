"""A student's steps beside the right ones, as arrays with an entry for each step.

Each step is judged from the α that the student had before it, so one wrong step does not spoil the rest. Those α are
known only as far as they were printed, and every comparison allows for what that doubt can do to it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.core.arrays import Floats, Ints, Mask
from svmviz.core.compiled import compiled
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.grading.submission import Printed, Trace
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.inputs import LARGEST_NUMBER
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.state import State, extremes, load_row
from svmviz.core.svm.training import Training

LEAK = 1e-4
"""The simplified SMO, as it is taught, leaves αⱼ moved by less than this when it skips a step."""
_LEAKS = 20  # So many may gather in one α between two of its steps.
_SINGLE = 1e-6  # The relative error of a solver that works in single precision.
_SMALL_MOVE = 1e-3  # Platt's SMO skips a move below this share of α.
_FEW = 3
_WORK_PER_CHUNK = 1 << 20
_MEASURES = 15


@compiled
def _follow(s: State, pairs: Ints, new: Floats, digits: Floats, doubt: Floats, measures: Floats) -> None:
    """Give each pair its new β, and measure what `Replay` needs to know of the other points."""
    beta, gradient, K_i, K_j = s.beta, s.gradient, s.rows[0], s.rows[1]
    for step in range(len(pairs)):
        i, j, out = pairs[step, 0], pairs[step, 1], measures[step]
        load_row(s, i, K_i)
        load_row(s, j, K_j)
        out[0], out[1], out[2], out[3], out[4] = beta[i], beta[j], gradient[i], gradient[j], K_i[j]
        out[5] = doubt[i] + doubt[j]
        delta_i, delta_j = (new[step, 0] - beta[i]) * (i != j), new[step, 1] - beta[j]
        beta[i], beta[j] = new[step, 0], new[step, 1]
        doubt[i], doubt[j] = max(doubt[i], digits[step, 0]), max(doubt[j], digits[step, 1])
        slope_blur = blur = slope_reach = reach = free_sum = free_count = 0.0
        for k in range(len(beta)):
            gradient[k] += delta_i * K_i[k] + delta_j * K_j[k]
            apart, size = abs(K_i[k] - K_j[k]), max(abs(K_i[k]), abs(K_j[k]))
            slope_blur += (apart * doubt[k]) ** 2 + (size * beta[k] * _SINGLE) ** 2
            blur += (size * doubt[k]) ** 2 + (size * beta[k] * _SINGLE) ** 2
            slope_reach, reach = max(slope_reach, apart), max(reach, size)
            free = s.lower[k] + _SINGLE < beta[k] < s.upper[k] - _SINGLE
            free_sum, free_count = free_sum + free * gradient[k], free_count + free
        doubt[i], doubt[j] = digits[step, 0], digits[step, 1]
        riser, faller = extremes(s, 0)
        out[6], out[7], out[8], out[9] = -gradient[i], -gradient[j], -gradient[riser], -gradient[faller]
        out[10], out[11], out[12], out[13] = math.sqrt(slope_blur), math.sqrt(blur), slope_reach, reach
        out[14] = -free_sum / free_count


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to take a trace: which variables its pairs are, and which α it started from."""

    trace: Trace
    pairs: Ints
    start: Printed

    def followed(self, dual: Dual, checkpoint: Checkpoint = carry_on) -> Replay:
        """As far as the first α that is no number. `dual` has the kernel values that the student's program had."""
        broken = np.flatnonzero(~(np.abs(self.trace.alpha.values) < LARGEST_NUMBER).all(axis=1))
        trace = self.trace.head(broken[0] + 1) if len(broken) else self.trace
        pairs, measures = self.pairs[: len(trace)], np.empty((len(trace), _MEASURES))
        new = dual.sign[pairs] * np.where(np.abs(trace.alpha.values) < LARGEST_NUMBER, trace.alpha.values, 0.0)
        start, doubt = Solution.at(dual, dual.sign * self.start.values, checkpoint), self.start.rounding.copy()
        state, size = dual.state(start.beta, start.gradient, np.zeros(1)), 1 + _WORK_PER_CHUNK // len(dual)
        for part in (slice(first, first + size) for first in range(0, len(trace), size)):
            checkpoint()
            _follow(state, pairs[part], new[part], trace.alpha.rounding[part], doubt, measures[part])
        return Replay(dual, Reading(trace, pairs, self.start), measures)


class Replay:
    """In the textbook's α. Arrays with two rows hold i's values and j's."""

    def __init__(self, dual: Dual, reading: Reading, measures: Floats, *, lenient: bool = True) -> None:
        """Unless `lenient`, no leak is allowed for that the trace does not show."""
        self.dual, self.reading, self.trace, self._measures = dual, reading, reading.trace, measures
        pairs, m = reading.pairs.T, measures.T
        self.y, self.bound = dual.sign[pairs], dual.bound[pairs]
        self.s = self.y[0] * self.y[1]
        self.old, self.new = self.y * m[0:2], self.trace.alpha.values.T
        self.gradient, self.thresholds, self._extremes = m[2:4], m[6:8], m[8:10]
        """The errors without b before the step; b₁ and b₂ for their new α; the same for the maximal violating pair."""
        self.k = np.array([dual.diagonal[pairs[0]], m[4], dual.diagonal[pairs[1]]])
        self.eta = self.k[0] + self.k[2] - 2 * self.k[1]
        self.slope = self.y[1] * (m[2] - m[3])
        """yⱼ(Eᵢ − Eⱼ)."""
        self.finite: Mask = np.asarray((np.abs(self.new) < LARGEST_NUMBER).all(axis=0))
        self.low, self.high = self.limits(self.s < 0)
        self.unclipped = self.old[1] + self.slope / self.eta
        self._allow_for_doubt(lenient)
        self._judge_alphas()
        self._judge_thresholds()

    def strictly(self) -> Replay:
        return Replay(self.dual, self.reading, self._measures, lenient=False)

    def limits(self, differ: Mask) -> tuple[Floats, Floats]:
        """L and H, by the formulas for labels that differ or agree."""
        (old_i, old_j), (bound_i, bound_j) = self.old, self.bound
        low = np.where(differ, old_j - old_i, old_i + old_j - bound_i)
        return np.maximum(low, 0), np.minimum(np.where(differ, bound_i + old_j - old_i, old_i + old_j), bound_j)

    def partner(self, alpha_j: Floats) -> Floats:
        """The αᵢ that keeps Σαy as it is."""
        return self.old[0] - self.s * (alpha_j - self.old[1])

    def clipped(self, alpha_j: Floats) -> Floats:
        return np.minimum(np.maximum(alpha_j, self.low), self.high)

    def gain(self, alpha_j: Floats) -> Floats:
        """How much the objective rises. An end at infinity is no place to go."""
        move = alpha_j - self.old[1]
        return np.nan_to_num(move * (self.slope - self.eta * move / 2), posinf=-1)

    def _allow_for_doubt(self, lenient: bool) -> None:
        m, digits = self._measures.T, self.trace.alpha.rounding.T
        sizes = np.nan_to_num(np.abs([*self.old, *self.new]), posinf=0).max(axis=0)
        self.box = m[5] + digits.sum(axis=0) + _SINGLE * sizes
        """How far an α may be from a value that explains it, where the errors play no part."""
        self.imbalance = np.where(self.trace.lone, self.new[1] - self.old[1], self.new[0] - self.partner(self.new[1]))
        # A leak shows when its α next takes a step. Where there are many, the largest seen stands for the unseen.
        usual, jumps = min(LEAK, 0.02 * float(np.maximum.accumulate(sizes)[:50][-1])), np.abs(self.imbalance)
        before_any_large = np.logical_and.accumulate(jumps <= self.box + _LEAKS * usual)
        seen = jumps[before_any_large & (jumps > self.box)]
        leak = max(3 * seen.max(), usual) if len(seen) else usual * lenient
        self.box = self.box + leak
        # The roundings of many α partly cancel. Three times the root of their squares is over five deviations.
        self.slope_noise = 3 * m[10] + leak * m[12] + _SINGLE
        self.b_noise = 3 * m[11] + leak * m[13] + _SINGLE + self.trace.b.rounding
        eta_noise = _SINGLE * np.abs(self.k).sum(axis=0)
        self.flat = np.abs(self.eta) <= eta_noise
        self.slack = self.box + (self.slope_noise + eta_noise * np.abs(self.new[1] - self.old[1])) / np.abs(self.eta)
        """The same as `box`, where they do."""

    def _judge_alphas(self) -> None:
        box, (new_i, new_j), old_j = self.box, self.new, self.old[1]
        self.stays = (np.abs(self.new - self.old) <= box).all(axis=0)
        self.kept = np.abs(self.imbalance) <= box
        self.within = (self.low - box <= new_j) & (new_j <= self.high + box)
        self.inside = (self.low + box < new_j) & (new_j < self.high - box)
        self.fair = ((-box <= self.old) & (self.old <= self.bound + box)).all(axis=0) & ~self.unpaired
        """Whether there is a right step at all: from α in their box, on two points."""

        curved = (self.eta > 0) & ~self.flat
        better_end = np.where(self.gain(self.low) > self.gain(self.high), self.low, self.high)
        self.right_j = np.where(
            curved, self.clipped(self.unclipped), np.where(self.gain(better_end) > 0, better_end, old_j)
        )
        self.right_i = self.partner(self.right_j)
        lowest, highest = (self.clipped(self.unclipped + side * self.slack) + side * box for side in (-1, 1))
        # LIBSVM goes uphill to an end without comparing the two, so any end that loses nothing is right.
        harmless = (
            self.within & (self.flat | ~self.inside) & (self.gain(new_j) >= -self.slope_noise * np.abs(new_j - old_j))
        )
        self.j_is_right = np.where(curved, (lowest <= new_j) & (new_j <= highest), harmless)
        from_i = old_j - self.s * (new_i - self.old[0])
        self.i_is_right = curved & (lowest <= from_i) & (from_i <= highest)
        self.wrong_alpha = ~(self.kept & self.j_is_right & ~self.unpaired) & ~self.stays
        small = _SMALL_MOVE * (old_j + self.right_j + np.minimum(self.bound.min(axis=0), 1.0))
        self.skipped = self.stays & self.fair & curved & ~self.j_is_right & (np.abs(self.right_j - old_j) > small)
        """Pairs left as they were, although well-known solvers would have moved them."""

    @property
    def unpaired(self) -> Mask:
        return (self.reading.pairs[:, 0] == self.reading.pairs[:, 1]) | self.nowhere

    @property
    def nowhere(self) -> Mask:
        """Steps on a negative index, which Python takes from the end without a word."""
        return self.trace.pairs.min(axis=1) < 0

    def _judge_thresholds(self) -> None:
        """A program may keep −b, as Platt does, or take the other class as positive, which comes to the same."""
        digits, given = self.trace.alpha.rounding.T, self.trace.b.values
        self.free = (self.box < self.new) & (self.new < self.bound - self.box)
        # Arithmetic leaves an α a speck away from its bound, where a solver counts it as free.
        off_bound, rounded = (self.new != 0) & (self.new != self.bound), digits > 1e-12 * (1 + self.new)

        def between(b: Floats, ends: Floats) -> Mask:
            return (ends.min(axis=0) - self.b_noise <= b) & (b <= ends.max(axis=0) + self.b_noise)

        def by_the_book(b: Floats) -> Mask:
            takes = np.abs(b - self.thresholds) <= self.b_noise
            # Printing may hide a speck now and then, but not every time that one of the two seems to be on its bound.
            choices = ~off_bound & self.free[::-1] & (takes.sum(axis=0) == 1)
            always = (takes | ~choices).all(axis=1) & (choices.sum(axis=1) >= 2 * _FEW)
            own = (takes & (off_bound | (rounded & ~always[:, None]))).any(axis=0)
            return own | (between(b, self.thresholds) & ~self.free.any(axis=0))

        self.right_b = np.select(list(self.free), list(self.thresholds), self.thresholds.mean(axis=0))
        judged = ~self.stays & self.finite & ~np.isnan(given)

        def fit(b: Floats) -> float:
            """How it does up to its first wrong step. A wrong α moves the extremes so far apart that any b passes."""
            passing = np.logical_and.accumulate(by_the_book(b) | between(b, self._extremes) | ~judged) & judged
            sound = np.logical_and.accumulate(~self.wrong_alpha)
            return float(np.where(np.abs(b - self.right_b) <= self.b_noise, 2 * _FEW, sound) @ passing)

        self.b_sign = -1.0 if fit(-given) >= min(fit(given) + _FEW, max(judged.sum(), fit(given) + 1)) else 1.0
        self.b, self.has_b = self.b_sign * given, bool(judged.any())
        self.book_b = judged & by_the_book(self.b)
        averages = np.abs(self.b - [self._extremes.mean(axis=0), self._measures[:, 14]]) <= self.b_noise
        self.unusual_b = judged & ~self.book_b & ~averages.any(axis=0)
        """Neither the textbook's b, nor Keerthi's middle of the extremes, nor LIBSVM's mean over the free points."""
        # Any b between the extreme thresholds will do, unless the program has shown that it means to take b₁ or b₂.
        showing = judged & self.free.all(axis=0) & (np.abs(self.violation) > 20 * self.b_noise)
        means_the_book = showing.sum() >= 2 * _FEW and self.book_b[showing].all()
        kept = (given == np.append(0.0, given[:-1])) & ~self.free.any(axis=0)
        self.wrong_b = self.unusual_b & ~(between(self.b, self._extremes) & (kept | (not means_the_book)))
        self.old_b = np.append(0.0, np.where(np.abs(self.b) < LARGEST_NUMBER, self.b, self.right_b)[:-1])

    @property
    def counts_from(self) -> int:
        """The number that the program gives to the first point."""
        return int(self.trace.pairs.min() >= 0 and self.trace.pairs[0, 0] - self.dual.rows[self.reading.pairs[0, 0]])

    @property
    def excess(self) -> Floats:
        """y·E before each step, which the KKT test looks at."""
        return self.y * (self.gradient + self.old_b)

    @property
    def violation(self) -> Floats:
        """The maximal violation of the KKT conditions after each step."""
        return self._extremes[0] - self._extremes[1]

    @property
    def wrong(self) -> Mask:
        return self.wrong_alpha | self.wrong_b | self.nowhere

    def alpha_after(self, count: int) -> Floats:
        """Every α after this many steps."""
        alpha, count = self.reading.start.values.copy(), min(count, int(self.finite.sum()))
        alpha[self.reading.pairs[:count].ravel()] = self.trace.alpha.values[:count].ravel()
        return alpha


def as_computed(training: Training) -> Dual:
    """The solver moves a linear kernel's points to the origin, and a student's does not. With Σαy ≠ 0 that shows."""
    (dual,) = training.duals
    return replace(dual, points=dual.points + training.units.origin) if training.recentred else dual
