"""Judging a final α and b by feasibility, the KKT conditions and the duality gap."""

import math
from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint
from svmviz.core.grading.diagnosis import NEVER_MOVES, OTHER_SIGN
from svmviz.core.grading.locating import Quantity
from svmviz.core.grading.progress import share_of, stated_share
from svmviz.core.grading.report import Report
from svmviz.core.grading.submission import Final
from svmviz.core.grading.unrounding import MOST_POINTS, can_be_unrounded
from svmviz.core.notation import listed, number
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.training import Training

_NEARLY = 1e-5  # A general solver leaves α about this share of the largest away from its bound.
_IMBALANCE = 1e-3  # Σαy may be this share of the largest α, from changes that were too small to pass on to αᵢ.
_BLOCK = 256
_WRONG_B = "α is optimal, but b is not. Take b = yᵢ − Σ αⱼyⱼK(xⱼ, xᵢ), averaged over the free points i."


class Ending:
    """A final α and b, under one numbering of its points."""

    def __init__(self, training: Training, final: Final, variables: Ints, checkpoint: Checkpoint) -> None:
        (dual,), self.tol = training.duals, training.settings.tol
        self.dual, self.offsets, self.has_b = dual, training.b_offsets(), final.b is not None
        self.alpha = alpha = np.zeros(len(dual))
        digit = np.zeros(len(dual))
        alpha[variables], digit[variables] = final.alpha.values, final.alpha.rounding
        settled = np.where(np.abs(alpha - dual.bound) <= digit, dual.bound, alpha)
        self.digit, self.doubt = float(digit.max()), np.where((settled != 0) & (settled != dual.bound), digit, 0.0)
        reached = Solution.at(dual, dual.sign * settled, checkpoint)

        # An α this near to a bound is held only to the bound's condition, which is the weaker one.
        self.edge = edge = digit + _NEARLY * np.abs(alpha).max()
        held = np.where(np.abs(alpha) <= edge, 0.0, np.where(np.abs(alpha - dual.bound) <= edge, dual.bound, alpha))
        conditions = Solution(dual, dual.sign * held, reached.gradient)
        self.shift, self.best_b = float(reached.beta @ self.offsets), conditions.b
        given = self.best_b - self.shift if final.b is None else float(final.b.values[0])
        self.b_sign = min((1, -1), key=lambda sign: abs(sign * given + self.shift - self.best_b))
        self.b = self.b_sign * given + self.shift
        self.noise = self._noise(checkpoint)
        self.b_digit = math.inf if final.b is None else float(final.b.rounding[0])
        self.noise += self.b_digit if self.has_b else self.noise.max()
        self.reached, self.conditions = (replace(each, running_b=np.array([self.b])) for each in (reached, conditions))
        _, self.objective, primal = self.reached.objectives
        self.gap, self.imbalance = max(primal - self.objective, 0.0), float(reached.beta.sum())
        self.is_convex = dual.definite

    def report(self, optimum: Solution) -> Report:
        fault = self._infeasible() or self._violated() or self._short_of(optimum) or self._near_miss()
        comparison = [
            ("Σ αᵢyᵢ", self.imbalance, 0.0),
            ("KKT violation", max(float(self.conditions.pull.max()), 0), 0.0),
        ]
        if optimum.status == "converged" and self.is_convex:
            comparison += [
                ("Duality gap", self.gap, 0.0),
                ("Dual objective", self.objective, optimum.objectives[1]),
                ("Support vectors", float(np.count_nonzero(self.conditions.beta)), float(np.sum(optimum.beta != 0))),
                (
                    "b",
                    self.b_sign * (self.b - self.shift),
                    self.b_sign * float(optimum.b - optimum.beta @ self.offsets),
                ),
            ]
        share = share_of(self.reached, optimum)
        words = (fault or self._praise(), stated_share(share, self.reached))
        faulty: Quantity | None = "b" if fault == _WRONG_B else None
        return Report("wrong" if fault else "right", words, self.reached, share, None, faulty, tuple(comparison))

    def is_plainly_right(self) -> bool:
        """With digits enough to be sure of it, and without solving the problem."""
        return bool(self.noise.max() < 0.1 and not self._infeasible() and not self._violated())

    def _noise(self, checkpoint: Checkpoint) -> Floats:
        """The most that rounding the free α, and one more to its bound, plausibly changes f at each point."""
        dual, free, offsets = self.dual, np.flatnonzero(self.doubt), self.offsets * self.has_b
        squares = np.full(len(dual), (self.digit * (dual.largest_value + np.abs(offsets).max())) ** 2)
        for start in range(0, len(free), _BLOCK):
            checkpoint()
            block = free[start : start + _BLOCK]
            effects = (dual.kernel.matrix(dual.points, dual.points[block]) + offsets[block]) * self.doubt[block]
            squares += (effects**2).sum(axis=1)
        return 2.5 * np.sqrt(squares)

    def _infeasible(self) -> str:
        dual, alpha, edge = self.dual, self.alpha, self.edge
        if (alpha < -edge).any() and (dual.sign * alpha >= -edge).all():
            return "α is not feasible: these look like the products αᵢyᵢ. Give α without its sign."
        if len(outside := np.flatnonzero((alpha < -edge) | (alpha > dual.bound + edge))):
            k = outside[0]
            return (
                f"α is not feasible: point {dual.rows[k] + 1} has α = {number(alpha[k], 6)}, outside [0, C]. "
                "Check the value of C, and the limits L and H."
            )
        if abs(self.imbalance) > 3 * math.hypot(*self.doubt, self.digit) + _IMBALANCE * alpha.max():
            return (
                f"α is not feasible: Σ αᵢyᵢ is {number(self.imbalance)}, not 0. Check that it is 0 at the start, "
                "and that αᵢ moves with αⱼ."
            )
        return ""

    def _violated(self) -> str:
        # A solver that holds each point to `tol` against a running b leaves two points up to twice that apart.
        # The simplified rule may stop a little before that, which does no harm where the gap is closed.
        closed = self.is_convex and self.gap <= self.tol * self.objective
        pull, allowed = self.conditions.pull, (10 if closed else 2) * self.tol + self.noise
        if (pull <= allowed).all():
            return ""
        if self.conditions.violation <= 2 * self.tol + self.noise.max():
            return _WRONG_B
        if not self.alpha.any():
            return f"No α has left 0. {NEVER_MOVES}"
        violators = np.argsort(allowed - pull, kind="stable")[: np.count_nonzero(pull > allowed)]
        return (
            f"α is feasible but not optimal. The KKT conditions fail at {len(violators):,} of {len(pull):,} points, "
            f"worst first: {listed(self.dual.rows[violators] + 1, 8)} (numbered from 1). A trace of the solver's "
            "steps would show whether it stopped early or went wrong."
        )

    def _short_of(self, optimum: Solution) -> str:
        """Rounding blurs f far more than the objective, which is flat at its top. So this test still bites."""
        if not self.is_convex or optimum.status != "converged":
            return ""
        best, blur = optimum.objectives[1], self.doubt**2 @ self.dual.diagonal + self.digit**2 * self.dual.largest_value
        allowed = self.tol * (best + 2 * np.abs(self.reached.beta - optimum.beta).sum()) + 3 * blur
        if best - (self.objective - optimum.b * self.imbalance) <= allowed:
            return ""
        return "α is feasible but not optimal: its dual objective is too low."

    def _near_miss(self) -> str:
        if self.noise.max() <= 10 * self.tol or len(self.dual) > MOST_POINTS:
            return ""
        held, their_b = Solution.at(self.dual, self.conditions.beta), self.b - self.shift
        # Digits that were cut off are twice as far out as rounded ones, and some α have been put on their bounds.
        alpha_doubt = 2 * self.edge + np.abs(np.abs(held.beta) - self.alpha)

        def fits(b: float, b_doubt: float) -> bool:
            given = replace(held, running_b=np.array([b + held.beta @ self.offsets]))
            imbalance = _IMBALANCE * self.alpha.max()
            return can_be_unrounded(given, self.offsets, alpha_doubt, b_doubt, imbalance, 10 * self.tol)

        if any(fits(b, 2 * self.b_digit) for b in (their_b, -their_b)):  # So few digits may not tell b's sign.
            return ""
        if fits(their_b, math.inf):
            return _WRONG_B
        return "α is near the optimum, but farther from it than its rounding explains."

    def _praise(self) -> str:
        words = "α is feasible, and the KKT conditions hold within the tolerance and the digits given."
        words += f" The duality gap is {number(self.gap)}." * (self.is_convex and math.isfinite(self.gap))
        words += " No b was given, so the best one was used." * (not self.has_b)
        words += f" {OTHER_SIGN}" * (self.b_sign < 0)
        if self.noise.max() > 0.1:
            words += (
                f" With so few digits f(x) is known only to ±{number(self.noise.max())}. Print more for a firm verdict."
            )
        return words
