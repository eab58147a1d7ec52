"""Which variables of a large problem are worth optimising.

Most variables end at a bound, and the solution of a coarse problem tells which bound. Only those near its margin are
in doubt. Every size here trades the same two costs: each step is slower in a larger set, and a smaller set leaves out
variables that must move, which takes another round and another check of the whole problem.
"""

import math

import numpy as np

from svmviz.core.arrays import Floats, Ints, Mask
from svmviz.core.compiled import compiled
from svmviz.core.errors import Checkpoint
from svmviz.core.fast.balance import balanced
from svmviz.core.svm.dual import LARGEST_GRAM, Dual
from svmviz.core.svm.kernels import FEW_FEATURES
from svmviz.core.svm.solution import Solution

WHOLE = 1200  # Up to this many variables, a set would save steps, but less than its rounds would cost.
_DOUBTFUL_PER_ROOT = 10  # The rough margin is off by about 1/√n, so a multiple of √n variables are in doubt.
_DOUBTFUL_PER_FREE = 16  # A boundary with many free variables is long, and has more variables near it.
_GENEROUS_PER_FREE = 40  # The same for single precision, whose steps pass over what is far from the pair.
_HARMLESS = 0.02  # Of the margin, which ν-SVC's can make tiny. A larger error in the guess would choose by noise.
_LARGEST = LARGEST_GRAM - 4  # The set's kernel matrix must still be kept when the two worst pairs have joined it.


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
        return own

    def update(self, now: Solution, tol: float) -> None:
        """Take in the variables that violate their conditions at `now`."""


class WorkingSet(Whole):
    """The variables near the margin of a `rough` solution, of a coarse problem or of the problem itself."""

    members: Ints

    def __init__(
        self, dual: Dual, rough: Solution, checkpoint: Checkpoint, cells: Ints | None = None, *, generous: bool = False
    ) -> None:
        """`cells` are those of a `Coarse`. A `generous` set is large and only grows, for a method that narrows it."""
        self.dual, self._generous = dual, generous
        self._usual = round(_DOUBTFUL_PER_ROOT * math.sqrt(len(dual)))
        if rough.dual is dual:
            self.start, self._distance = rough.beta, -rough.pull
            self._choose(self._size(rough, rough.excess < 0))
            return
        f = rough.dual.expansion(rough.beta)
        gradient = f.roughly(dual.points, checkpoint, rough.allowed(_HARMLESS)) - dual.target
        excess = dual.sign * (gradient + rough.b_of(dual))
        if any(dual.totals):
            _recentre(excess, dual)
        size = self._size(rough, inside := excess < 0)
        # Starting at C saves a step for each variable that ends there, and costs one for each that does not.
        mostly_free = dual.hard or 2 * rough.free_count > np.count_nonzero(rough.beta)
        from_zero = not any(dual.totals) and (mostly_free or 3 * rough.total < size * dual.usual_bound)
        self._distance = excess if from_zero else np.abs(excess)
        if cells is not None and not dual.kernel.type.linear:  # A linear f has one slope everywhere.
            _allow_for_slopes(self._distance, gradient, rough.gradient, cells, *np.zeros((2, len(rough.dual))))
        self._choose(size)
        if from_zero:
            self.start = dual.start()
        else:
            self.start = balanced(dual, dual.sign * dual.bound * inside, self._distance, self.members)

    def _size(self, rough: Solution, inside: Mask) -> int:
        """Given which variables are `inside` the rough margin."""
        dual = self.dual
        if self._generous:
            return max(self._usual, _GENEROUS_PER_FREE * rough.free_count)
        # With this many free, leaving some variables out would only cost more rounds. With many features a whole
        # problem needs its whole kernel matrix, so it takes far more to tip the balance.
        crowded = len(dual) / 20 if dual.points.shape[1] <= FEW_FEATURES else 2 * len(rough.dual) / 3
        if rough.free_count > crowded and len(dual) <= LARGEST_GRAM:
            return 2 * len(dual)
        # Support vectors come from inside the rough margin or just outside it, so a fifth more than those is enough.
        candidates = self._usual + int(np.count_nonzero(inside)) * 6 // 5
        return min(max(self._usual, _DOUBTFUL_PER_FREE * rough.free_count), candidates, _LARGEST)

    def _choose(self, size: int) -> None:
        distance, least = self._distance, size // 8
        chosen = distance < (np.partition(distance, size)[size] if size < len(distance) else math.inf)
        self.members = chosen.nonzero()[0]
        # Without both signs there might be no pair that can move.
        if not least < np.count_nonzero(self.dual.sign[self.members] > 0) < len(self.members) - least:
            for side in self.dual.sides:
                chosen[lowest(side, distance[side], 1 + least)] = True
            self.members = chosen.nonzero()[0]

    def part(self, now: Solution | None, checkpoint: Checkpoint) -> Solution:
        dual, members = self.dual, self.members
        if len(members) == len(dual):
            return super().part(now, checkpoint)
        part = dual.part(members)
        if now is not None:
            return Solution(part, now.beta[members], now.gradient[members])
        return Solution(part, self.start[members], dual.products(self.start, part.points, checkpoint) - part.target)

    def placed(self, own: Floats, others: Floats) -> Floats:
        values = others.copy()
        values[self.members] = own
        return values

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


def _recentre(excess: Floats, dual: Dual) -> None:
    """Move each group's margin until it has as many variables inside as its Σα needs. Merged points spread less."""
    for members, total in zip(dual.groups, dual.totals, strict=True):
        own = excess[members]
        inside = min(int(abs(total) / dual.usual_bound), len(own) - 1)
        excess[members] = own - np.partition(own, inside)[inside]


@compiled
def _allow_for_slopes(
    distance: Floats, gradient: Floats, coarse_gradient: Floats, cells: Ints, sums: Floats, counts: Floats
) -> None:
    """The more the gradient varies within a cell, the less it is known there, and the nearer the margin may be."""
    for k in range(len(cells)):
        cell = np.uint64(cells[k])
        sums[cell] += abs(gradient[k] - coarse_gradient[cell])
        counts[cell] += 1
    typical = 1e-300
    for own in sums:
        typical += own / len(cells)
    for c in range(len(sums)):  # A cell of one point counts as typical, and none as less than a tenth of that.
        sums[c] = 1 / ((sums[c] + typical) / counts[c] + typical / 10)
    for k in range(len(cells)):
        distance[k] *= sums[np.uint64(cells[k])]


def lowest(variables: Ints, scores: Floats, count: int) -> Ints:
    return variables if len(variables) <= count else variables[np.argpartition(scores, count)[:count]]
