"""SMO in single precision, for kernels of distance with many free variables.

A step costs about a tenth of a textbook one. Twice as many numbers go through each instruction, rows are kept, and a
narrow kernel touches only its neighbours. β stays in double precision, and so stays feasible. The errors do not, so the
caller must work out the true gradient afterwards.
"""

import math

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.data.spreads import usual_box
from svmviz.core.errors import Checkpoint
from svmviz.core.fast.batches import ROWS, Batches
from svmviz.core.fast.blocks import Blocks, by_neighbourhood
from svmviz.core.fast.single_steps import Errors, Point, descend, likely_movers
from svmviz.core.fast.working_set import WHOLE
from svmviz.core.process_wide import one_blas_thread
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.kernels import FEW_FEATURES
from svmviz.core.svm.solution import Solution

# Variables, with few features and with many. Up to here pivots are about as quick, give every digit, and spare the
# compiling of these loops.
_SMALL, _SMALL_WITH_MANY_FEATURES = 400, 60
_CROWDED = 100  # Cells of side σ in the points' box. With fewer, few variables are free, and pivots are quicker.
_LIGHT = 1000  # n × C, under a pointed kernel. With less, most α end at C, and pivots are quicker on a whole problem.
# Features, and variables × features. Past both numbers of either pair, rows come in batches, which wastes some and
# takes more memory, but computes each faster. At the second pair the points no longer fit the processor's cache.
_WORTH_BATCHES = (50, 30_000), (12, 250_000)
_LEFT_BY_BATCH = 0.3  # The share of the violation that waits for the next batch. Less would waste steps, and more rows.
# A set of likely movers is optimised alone if it is under this share of a set of this many. Its steps are cheaper, but
# it needs rows of its own.
_WORTH_SHRINKING, _UNSHRINKABLE = 0.4, 256
_LEFT_BY_MOVERS = 0.1  # Their share of the violation is removed down to this. Less would polish a set that is wrong.
_LEAST_STEPS = 50  # For each free variable. Fewer would judge by an early crowd of them, and more would waste steps.
_WORK_PER_CHECK = 1 << 24  # Array elements, a few milliseconds' worth. More would be slower to cancel.


def suits_single(dual: Dual) -> bool:
    kernel, (count, features) = dual.kernel, dual.points.shape
    if count <= (_SMALL if features <= FEW_FEATURES else _SMALL_WITH_MANY_FEATURES):
        return False
    if not (kernel.uses_distance and 1e-12 < kernel.gamma < 1e12):  # Past these, single precision could overflow.
        return False
    if features > FEW_FEATURES:
        return True
    if not kernel.type.gaussian:
        return count > WHOLE or dual.svm != "c-svc" or count * dual.usual_bound > _LIGHT
    sigma = 1 / math.sqrt(2 * kernel.gamma)
    return math.prod(1 + side / sigma for side in usual_box(dual.points)[1].tolist()) > _CROWDED


class SingleSmo:
    """It keeps its kernel rows from one run to the next."""

    def __init__(self, dual: Dual, checkpoint: Checkpoint) -> None:
        self.dual, self._checkpoint, self._points = dual, checkpoint, np.ascontiguousarray(dual.points)
        self._few, groups = dual.points.shape[1] <= FEW_FEATURES, dual.groups
        if self._few and dual.kernel.type.gaussian:
            _, sides = usual_box(dual.points)
            groups = [by_neighbourhood(dual.points, group, sides) for group in groups]
        batched = any(dual.points.shape[1] > wide and dual.points.size > size for wide, size in _WORTH_BATCHES)
        self._blocks = Blocks.of(dual.kernel, self._points, groups, batched=batched)
        self._batches = Batches(self._blocks, self._points) if batched else None
        self._steps = 0

    def run(self, start: Solution, tol: float, steps: int) -> Solution:
        """It is "converged" as far as single precision can tell, or "capped" where pivots would have been quicker."""
        dual, self._steps, stop = self.dual, steps, steps + 4 * len(self.dual)
        # Single precision has most digits near 0, which is where b puts the errors that matter.
        errors = start.gradient if dual.svm == "c-svc" and not np.count_nonzero(start.beta) else start.errors
        point = Point(start.beta.copy(), errors.copy(), dual.lower, dual.upper)
        while not (finished := self._improve(point, tol, stop)):
            if self._is_slower_than_pivots(Solution(dual, point.beta, point.errors), tol):
                break
            stop += stop // 2
        gradient = start.gradient + (point.errors - errors)
        return Solution(dual, point.beta, gradient, "converged" if finished else "capped", self._steps)

    def rise(self, before: Solution, after: Solution) -> Floats | None:
        """That of the gradient over a run, in double precision, if the kernel's values are at hand."""
        return self._batches.products(after.beta - before.beta) if self._batches else None

    def _is_slower_than_pivots(self, now: Solution, tol: float) -> bool:
        """Pivots on f free variables cost about as much as f² steps whose rows reach everywhere.

        The steps still to come are guessed from those so far, and from the digits that remain to be gained.
        """
        digits, free = math.log10(max(10.0, now.violation / tol)), now.free_count
        return self._steps > _LEAST_STEPS * free and self._steps * digits**2 * self._blocks.density > free**2

    def _improve(self, point: Point, tol: float, stop: int) -> bool:
        """Go on until step `stop`. Returns whether there is no more to do."""
        batches = self._batches
        if batches is None or not len(batches.lacking):
            return self._descend(self._blocks, point, tol, stop)
        with one_blas_thread:  # Each batch would switch to that and back.
            while (now := Solution(self.dual, point.beta, point.errors)).violation > tol:
                steps, added = self._steps, batches.add(now)
                complete = not len(batches.lacking)
                aim = max(0.99 * tol, _LEFT_BY_BATCH * now.violation if added > ROWS // 2 and not complete else 0.0)
                settled = self._descend(self._blocks, point, aim, stop)
                if complete or not settled or self._steps == steps:
                    return settled
        return True

    def _descend(self, blocks: Blocks, point: Point, tol: float, stop: int) -> bool:
        E, size, earlier = Errors.empty(len(blocks.columns)), len(blocks.variables), point.beta
        shrinks = self._few and size > _UNSHRINKABLE
        chunk = 1 + min(64 + size // 8 if shrinks else stop, _WORK_PER_CHECK // size)
        while True:
            self._checkpoint()
            taken, violation = descend(blocks, E, point, earlier, tol, min(chunk, stop - self._steps))
            self._steps, earlier = self._steps + taken, point.beta
            if violation <= tol or self._steps == stop:
                return violation <= tol
            if shrinks and 0 < sum(map(len, movers := _movers(blocks, E))) < _WORTH_SHRINKING * size:
                earlier, aim = point.beta.copy(), max(0.9 * tol, _LEFT_BY_MOVERS * violation)
                inner = Blocks.of(blocks.kernel, self._points, movers)
                self._descend(inner, point._replace(errors=point.errors.copy()), aim, stop)


def _movers(blocks: Blocks, E: Errors) -> list[Ints]:
    groups = []
    for first, stop in (0, blocks.split), (blocks.split, len(blocks.columns)):
        found = np.empty(len(blocks.variables), np.int64)
        groups.append(found[: likely_movers(blocks, E, first, stop, found)])
    return groups
