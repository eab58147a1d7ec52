"""The quadratic programme that every SVM type comes down to. In the signed variables β = yα, it is

    minimise ½ βᵀKβ − tᵀβ   with   lower ≤ β ≤ upper   and Σβ fixed within each group.

Its gradient is g = Kβ − t, so the textbook's error is E = g + b.
"""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, fields, replace

import numpy as np

from svmviz.core.arrays import Floats, Ints, thinned
from svmviz.core.compiled import compiled
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.svm.expansion import Expansion, add_terms
from svmviz.core.svm.kernels import FEW_FEATURES, OWN, Kernel
from svmviz.core.svm.state import State
from svmviz.core.svm.tiles import suits_tiles, symmetric_sums

LARGEST_GRAM = 5500  # 240 MB. Past it rows are computed as needed, which is slower but takes no memory.
_WORTH_PLANNING = 120_000  # Kernel values × features. Fewer are summed before a better way could be set up.


@dataclass(frozen=True, eq=False)
class Dual:
    """Every array has one entry for each variable. Regression has two variables for each point."""

    svm: str
    kernel: Kernel
    rows: Ints
    """The training point that each variable belongs to."""
    points: Floats
    target: Floats
    sign: Floats
    bound: Floats
    """0 ≤ α ≤ bound, where α = sign · β."""
    totals: tuple[float, ...]
    """Σβ. With two totals, the positive and the negative variables each keep their own."""

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves out what can be worked out again, such as a large kernel matrix."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __len__(self) -> int:
        return len(self.rows)

    @lazy
    def _limits(self) -> tuple[Floats, Floats]:
        lower, upper = np.empty(len(self.sign)), np.empty(len(self.sign))
        _fill_limits(self.sign, self.bound, lower, upper)
        return lower, upper

    @property
    def lower(self) -> Floats:
        return self._limits[0]

    @property
    def upper(self) -> Floats:
        return self._limits[1]

    @lazy
    def group(self) -> Ints:
        return (self.sign < 0).astype(np.int64) if len(self.totals) == 2 else np.zeros(len(self), np.int64)

    @lazy
    def sides(self) -> list[Ints]:
        """The positive variables and, if there are any, the negative ones."""
        return [side for side in ((self.sign > 0).nonzero()[0], (self.sign < 0).nonzero()[0]) if len(side)]

    @lazy
    def groups(self) -> list[Ints]:
        return self.sides if len(self.totals) == 2 else [np.arange(len(self))]

    @lazy
    def columns(self) -> Floats:
        return np.ascontiguousarray(self.points.T)

    @lazy
    def gram(self) -> Floats:
        """The kernel matrix where it is worth keeping, else an empty one."""
        if self.kernel.gram:
            return self.kernel.gram.matrix()
        keep = self.points.shape[1] > FEW_FEATURES and len(self) <= LARGEST_GRAM
        return self.kernel.matrix(self.points, self.points) if keep else np.empty((0, 0))

    @lazy
    def diagonal(self) -> Floats:
        if gram := self.kernel.gram:
            return gram.sizes[0][gram.places(self.rows)]
        return self.kernel.diagonal(self.points)

    @property
    def definite(self) -> bool:
        """Whether the programme is known to be convex: by the kernel's form or, for a user's own, by its matrix."""
        return self.kernel.definite or bool(self.kernel.gram and self.kernel.gram.definite)

    def tabulated(self, checkpoint: Checkpoint = carry_on) -> Dual:
        """Under a user's own kernel, the programme as compiled code can solve it: each point a number in a matrix."""
        assert self.kernel.gram is not None
        kernel = self.kernel.tabulated(self.kernel.gram.matrix(checkpoint))
        return replace(self, kernel=kernel, points=self.kernel.gram.places(self.rows)[:, None].astype(float))

    @lazy
    def lengths(self) -> Floats:
        """‖φ(x)‖, or what stands for it. K(x, z) and its rounding go by the product of two lengths."""
        if self.kernel.type.bounded:
            return np.ones(len(self))
        if gram := self.kernel.gram:
            return gram.sizes[1][gram.places(self.rows)]
        if self.kernel.coef0 < 0:  # Terms that cancel are rounded all the same.
            return np.sqrt(self.kernel._replace(coef0=-self.kernel.coef0).diagonal(self.points))
        return np.sqrt(np.abs(self.diagonal))

    @lazy
    def largest_value(self) -> float:
        """The size of the kernel's values."""
        longest = 1.0 if self.kernel.type.bounded else self.lengths.item(self.lengths.argmax())
        return longest * longest or 1.0

    @lazy
    def typical_value(self) -> float:
        """The same for a middling point, which a few far ones do not change."""
        if self.kernel.type.bounded:
            return 1.0
        sample = np.sort(thinned(self.lengths, 64))
        return float(sample[(len(sample) - 1) // 2]) ** 2 or self.largest_value

    @lazy
    def hard(self) -> bool:
        return bool(self.bound[0] == math.inf)

    @lazy
    def usual_bound(self) -> float:
        return float(self.bound.sum()) / len(self)

    def lighten(self) -> None:
        """Let go of the arrays that can be worked out again."""
        for name in "_limits", "group", "sides", "groups", "columns", "gram", "diagonal", "lengths":
            vars(self).pop(name, None)

    def rounding(self, total: float) -> float:
        """About how large the rounding errors of Kβ can be at worst, where Σα is `total`."""
        return sys.float_info.epsilon * self.largest_value * total

    def part(self, which: Ints) -> Dual:
        points, target, sign = self.points.take(which, axis=0), self.target[which], self.sign[which]
        return Dual(self.svm, self.kernel, self.rows[which], points, target, sign, self.bound[which], self.totals)

    def start(self) -> Floats:
        """α = 0 where that is feasible. Otherwise the first variables are filled to their bounds, as LIBSVM does."""
        if self.svm == "one-class":
            return poured(self.totals[0], self.bound)
        beta = np.zeros(len(self))
        if any(self.totals):
            for members, total in zip(self.groups, self.totals, strict=True):
                beta[members] = self.sign[members] * poured(abs(total), self.bound[members])
        return beta

    def expansion(self, weights: Floats, b: float = 0.0) -> Expansion:
        used = (weights != 0).nonzero()[0]
        return Expansion(self.kernel, self.points.take(used, axis=0), weights[used], b)

    def products(self, weights: Floats, points: Floats, checkpoint: Checkpoint) -> Floats:
        """Σ weights[k] K(xₖ, x) at each of `points`."""
        return self.expansion(weights)(points, checkpoint, sure_signs=False)

    def own_products(self, weights: Floats, checkpoint: Checkpoint) -> Floats:
        """K · weights."""
        kind = self.kernel.type
        if not (kind.own or kind.linear) and self.points.size * np.count_nonzero(weights) < _WORTH_PLANNING:
            sums = np.zeros(len(self))
            add_terms(self.kernel, self.columns, self.columns, weights, sums, np.empty(len(self)))
            return sums
        if not suits_tiles(self.kernel, self.points):
            return self.products(weights, self.points, checkpoint)
        return symmetric_sums(self.kernel, self.points, weights, checkpoint)

    def state(self, beta: Floats, gradient: Floats, b: Floats, *, gram: bool = True) -> State:
        """What the compiled loops take. They change `beta`, `gradient` and `b` in place."""
        if gram and self.kernel.code == OWN:
            return self.tabulated().state(beta, gradient, b)
        return State(
            self.kernel,
            self.columns,
            self.gram if gram else np.empty((0, 0)),
            self.diagonal,
            self.target,
            self.lower,
            self.upper,
            self.group,
            beta,
            gradient,
            b,
            np.empty((2, len(self))),
        )


@compiled
def _fill_limits(sign: Floats, bound: Floats, lower: Floats, upper: Floats) -> None:
    for k in range(len(sign)):
        lower[k], upper[k] = (0.0, bound[k]) if sign[k] > 0 else (-bound[k], 0.0)


def poured(amount: float, capacities: Floats) -> Floats:
    """How much each vessel holds after `amount` is poured into them in turn."""
    held, hair = amount - (capacities.cumsum() - capacities), 1e-12 * amount
    np.putmask(held, held < hair, 0.0)
    np.putmask(held, held > capacities - hair, capacities)
    return held
