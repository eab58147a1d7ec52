"""Which variables of a large problem are worth optimising.

Most variables end at a bound, and the solution for a subsample tells which bound. Only those near its margin are in
doubt. Every size here trades the same two costs: each step is slower in a larger set, and a smaller set leaves out
variables that must move, which takes another round and another check of the whole problem.
"""

import math
from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint
from svmviz.core.svm.dual import LARGEST_GRAM, Dual, poured
from svmviz.core.svm.kernels import FEW_FEATURES
from svmviz.core.svm.solution import Solution

WHOLE = 1200  # Up to this many variables, a set would save steps, but less than its rounds would cost.
_DOUBTFUL_PER_ROOT = 10  # The rough margin is off by about 1/√n, so a multiple of √n variables are in doubt.
_DOUBTFUL_PER_FREE = 8  # A boundary with many free variables is long, and has more variables near it.
_GENEROUS_PER_FREE = 40  # The same for single precision, whose steps pass over what is far from the pair.
_LARGEST = LARGEST_GRAM - 4  # The set's kernel matrix must still be kept when the two worst pairs have joined it.


def subsample(dual: Dual, stride: int) -> Dual:
    """Every few variables of each sign. Each stands for several, and so gets their bounds too."""
    picks = [side[::stride] for side in dual.sides]
    sample = dual.part(np.concatenate(picks))
    if dual.hard:
        return sample
    shares = [dual.bound[side].sum() / dual.bound[picked].sum() for side, picked in zip(dual.sides, picks, strict=True)]
    return replace(sample, bound=sample.bound * np.where(sample.sign > 0, shares[0], shares[-1]))


class Whole:
    """`start` is a feasible guess at the solution, and `members` are the variables to optimise next: here, all."""

    members: Ints | slice = slice(None)

    def __init__(self, dual: Dual, start: Floats | None = None) -> None:
        self.dual, self.start = dual, dual.start() if start is None else start

    def part(self, now: Solution | None, checkpoint: Checkpoint) -> Solution:
        """The members' own problem at `now` or, before the first round, at the start."""
        return now or Solution.at(self.dual, self.start, checkpoint)

    def placed(self, own: Floats, others: Floats) -> Floats:
        """A value for every variable, from the members' `own` and the `others`."""
        values = others.copy()
        values[self.members] = own
        return values

    def update(self, now: Solution, tol: float) -> None:
        """Take in the variables that violate their conditions at `now`."""


class WorkingSet(Whole):
    """The variables near the margin of a `rough` solution, of a subsample or of the problem itself."""

    members: Ints

    def __init__(self, dual: Dual, rough: Solution, checkpoint: Checkpoint, *, generous: bool = False) -> None:
        """A `generous` set is large and only grows. It is for a method that narrows its own search."""
        self.dual, self._generous = dual, generous
        own = rough.dual is dual
        if own:
            gradient = rough.gradient
        else:
            gradient = rough.dual.expansion(rough.beta).roughly(dual.points, checkpoint) - dual.target
        excess = dual.sign * (gradient + rough.thresholds.take(dual.group))
        inside = int(np.count_nonzero(excess < 0))
        self._usual = round(_DOUBTFUL_PER_ROOT * math.sqrt(len(dual)))
        in_doubt = max(self._usual, _DOUBTFUL_PER_FREE * rough.free_count)
        # Support vectors come from inside the rough margin or just outside it, so a fifth more than those is enough.
        candidates = self._usual + inside * 6 // 5
        size = min(in_doubt, candidates, _LARGEST)
        mostly_free = 2 * rough.free_count > np.count_nonzero(rough.beta)
        # With this many free, leaving some variables out would only cost more rounds. With many features a whole
        # problem needs its whole kernel matrix, so it takes far more to tip the balance.
        crowded = len(dual) / 20 if dual.points.shape[1] <= FEW_FEATURES else 2 * len(rough.dual) / 3
        if rough.free_count > crowded and len(dual) <= LARGEST_GRAM:
            size = 2 * len(dual)
        if generous:
            size = max(self._usual, _GENEROUS_PER_FREE * rough.free_count)
        if own:
            self.start, self._distance = rough.beta, -rough.pull
        # Starting at C saves a step for each variable that ends there, and costs one for each that does not.
        elif not any(dual.totals) and (dual.hard or mostly_free or 2 * inside < size):
            self.start, self._distance = dual.start(), excess
        else:
            self.start, self._distance = _filled(dual, gradient)
        share = size // len(dual.sides)  # Without both signs there might be no pair that can move.
        chosen = np.zeros(len(dual), bool)
        for side in dual.sides:
            chosen[lowest(side, self._distance[side], share)] = True
        self.members = chosen.nonzero()[0]

    def part(self, now: Solution | None, checkpoint: Checkpoint) -> Solution:
        dual, members = self.dual, self.members
        if len(members) == len(dual):
            return super().part(now, checkpoint)
        part = dual.part(members)
        if now is not None:
            return Solution(part, now.beta[members], now.gradient[members])
        return Solution(part, self.start[members], dual.products(self.start, part.points, checkpoint) - part.target)

    def update(self, now: Solution, tol: float) -> None:
        dual, pull, size = now.dual, now.pull, len(self.members)
        chosen = np.zeros(len(dual), bool)
        # While few variables are free a round has few steps, so the set may double, if its kernel matrix still fits.
        fits = dual.points.shape[1] <= FEW_FEATURES or 2 * size < LARGEST_GRAM
        if self._generous or (6 * now.free_count < self._usual and fits):
            # One wrong guess outside the set can throw `now` far off, and then its worst violators all lie together.
            # The rough margin is the better guide, so the set grows outwards from there.
            violators = (pull > tol / 2).nonzero()[0]
            chosen[self.members] = chosen[lowest(violators, self._distance[violators], size)] = True
        else:
            # Many steps lie ahead, each costing in proportion to the set, so it keeps only what may yet move.
            np.maximum(pull, tol / 2, out=pull, where=now.free)
            moving = np.count_nonzero(pull >= tol / 2)
            # The spare places go to the nearest to violating, which would otherwise each wait for another round.
            size = min(int(1.3 * moving) + self._usual // 5, _LARGEST)
            chosen[lowest(np.arange(len(dual)), -pull, size)] = True
        chosen[now.worst_pairs] = True  # These four at most guarantee progress.
        self.members = chosen.nonzero()[0]


def _filled(dual: Dual, gradient: Floats) -> tuple[Floats, Floats]:
    """The feasible β that raises the smallest gradients first, and each one's distance from where that stops."""
    beta, distance = dual.lower.copy(), np.empty(len(dual))
    for members, total in zip(dual.groups, dual.totals, strict=True):
        order = members[np.argsort(gradient[members])]
        raised = poured(total - dual.lower[order].sum(), dual.bound[order])
        beta[order] += raised
        distance[order] = np.abs(gradient[order] - gradient[order[max(int(np.count_nonzero(raised)) - 1, 0)]])
    return beta, distance


def lowest(variables: Ints, scores: Floats, count: int) -> Ints:
    return variables if len(variables) <= count else variables[np.argpartition(scores, count)[:count]]
