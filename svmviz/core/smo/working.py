"""The working of one SMO step in the textbook's α, for the inspector, the worked solution and `check`."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from svmviz.core.errors import InputError
from svmviz.core.notation import number
from svmviz.core.smo.rules import Why
from svmviz.core.smo.step import Pair, pair_move
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.solution import Solution


@dataclass(frozen=True)
class Working:
    """Every number of a step. Pairs of values are (i's, j's), and all of them come from the solver's `pair_move`."""

    svm: str
    points: tuple[int, int]
    """Training points, from 0."""
    why: tuple[Why, Why]
    y: Pair
    """The signs. In regression +1 stands for a point's α and −1 for its α*."""
    bound: Pair
    target: Pair
    old: Pair
    old_b: float
    error: Pair
    k: tuple[float, float, float]
    """Kᵢᵢ, Kᵢⱼ and Kⱼⱼ."""
    eta: float
    low: float
    high: float
    unclipped: float
    """NaN when η ≤ 0."""
    new: Pair
    b1: float
    b2: float
    b: float

    @staticmethod
    def of(
        dual: Dual, i: int, j: int, beta: Pair, error: Pair, k_ij: float, b: float, why: tuple[Why, Why] | None = None
    ) -> Working:
        """The step on variables i and j, from their β and errors before it."""

        def both(values: np.ndarray) -> Pair:
            return float(values[i]), float(values[j])

        y, k = both(dual.sign), (float(dual.diagonal[i]), k_ij, float(dual.diagonal[j]))
        move = pair_move(beta, both(dual.lower), both(dual.upper), error, k, b)
        low, high = sorted((abs(move.L), abs(move.H)))
        return Working(
            svm=dual.svm,
            points=(int(dual.rows[i]), int(dual.rows[j])),
            why=why or (Why.BY_HAND, Why.BY_HAND),
            y=y,
            bound=both(dual.bound),
            target=both(dual.target),
            old=(abs(beta[0]), abs(beta[1])),
            old_b=b,
            error=error,
            k=k,
            eta=move.eta,
            low=low,
            high=high,
            unclipped=y[1] * move.unclipped,
            new=(abs(move.beta_i), abs(move.beta_j)),
            b1=move.b1,
            b2=move.b2,
            b=move.b,
        )

    def is_free(self, which: int) -> bool:
        """Whether i's (0) or j's (1) new α is strictly between its bounds."""
        return 0 < self.new[which] < self.bound[which]

    def gain(self, alpha_i: np.ndarray | float, alpha_j: np.ndarray | float) -> np.ndarray | float:
        """How much the dual objective rises when the pair takes these values. Off the line, b prices Σαy ≠ 0."""
        u, v = self.y[0] * (alpha_i - self.old[0]), self.y[1] * (alpha_j - self.old[1])
        return -u * self.error[0] - v * self.error[1] - (self.k[0] * u * u + self.k[2] * v * v) / 2 - self.k[1] * u * v

    def partner(self, alpha_j: np.ndarray | float) -> np.ndarray | float:
        """The αᵢ that keeps Σαy as it is."""
        return self.old[0] - self.y[0] * self.y[1] * (alpha_j - self.old[1])


def movable_pair(solution: Solution, first: int, second: int) -> tuple[int, int]:
    """The variables by which two hand-picked points gain most. If the points cannot move, the error says why."""
    dual, names = solution.dual, f"Points {first + 1} and {second + 1} cannot move"
    for point in first, second:
        if point not in dual.rows:
            raise InputError(f"Point {point + 1} is not trained on here: it is held out, or in another class.")
    options = {}
    for i, j in product(*(np.flatnonzero(dual.rows == point).tolist() for point in (first, second))):
        if i != j and dual.group[i] == dual.group[j]:
            beta, error = (solution.beta[i], solution.beta[j]), (solution.errors[i], solution.errors[j])
            k_ij = float(dual.kernel.matrix(dual.points[[i]], dual.points[[j]])[0, 0])
            options[i, j] = Working.of(dual, i, j, beta, error, k_ij, solution.thresholds[dual.group[i]])
    if not options:
        raise InputError(f"{names}: ν-SVC keeps Σα fixed in each class, so both must be of one class.")
    pair, best = max(options.items(), key=lambda option: float(option[1].gain(*option[1].new)))
    if best.high - best.low <= 1e-12 * best.high:
        raise InputError(
            f"{names}: L = H = {number(best.low, 4)}, so keeping Σαy fixed leaves them no room in the box."
        )
    if abs(best.new[1] - best.old[1]) > 1e-10 * max(*best.new, *best.old):
        return pair
    if abs(best.error[0] - best.error[1]) < 1e-9:
        raise InputError(f"{names}: their errors are equal, so this pair is at its optimum already.")
    end = "L" if abs(best.old[1] - best.low) < abs(best.old[1] - best.high) else "H"
    raise InputError(
        f"{names}: αⱼ is at {end} = {number(best.old[1], 4)} already, and the objective rises only beyond it."
    )
