"""A problem small enough to see Lagrange multipliers at work, solved exactly.

Minimise f(x) = ‖x − CENTRE‖² subject to gₖ(x) = normalₖ·x − levelₖ ≥ 0, or = 0. The Lagrangian is f − Σ αₖgₖ, with
the signs of the SVM's own, so that ∇f = Σ αₖ normalₖ at the optimum.
"""

from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np

from svmviz.core.arrays import Floats

Kind = Literal["none", "equality", "inequalities"]

CENTRE = np.array([1.0, -2.0])
NORMALS = np.array([[1.0, 10.0], [-10.0, 1.0]])
_COUNTS: dict[Kind, int] = {"none": 0, "equality": 1, "inequalities": 2}
_DUST = 1e-9


@dataclass(frozen=True)
class Problem:
    kind: Kind = "inequalities"
    levels: tuple[float, ...] = (10.0, -10.0)

    @property
    def normals(self) -> Floats:
        """One row for each constraint that this kind has."""
        return NORMALS[: _COUNTS[self.kind]]

    def g(self, x: Floats) -> Floats:
        return self.normals @ x - self.levels[: len(self.normals)]

    def distances(self, x: Floats) -> Floats:
        """From each constraint's line."""
        return np.abs(self.g(x)) / np.hypot(*self.normals.T)


@dataclass(frozen=True, eq=False)
class Optimum:
    x: Floats
    alpha: Floats

    @property
    def value(self) -> float:
        return float((self.x - CENTRE) @ (self.x - CENTRE))

    @property
    def gradient(self) -> Floats:
        return 2 * (self.x - CENTRE)


def solve(problem: Problem) -> Optimum:
    """The problem is convex, so whichever set of active constraints meets the KKT conditions gives the optimum."""
    count = len(problem.normals)
    if problem.kind != "inequalities":
        return _on_lines(problem, [True] * count)
    candidates = (_on_lines(problem, list(active)) for active in product((False, True), repeat=count))
    return next(each for each in candidates if min(*each.alpha, *problem.g(each.x)) >= -_DUST)


def _on_lines(problem: Problem, active: list[bool]) -> Optimum:
    """∇f = Σαn puts x at CENTRE + ½Σαn, and then g = 0 on the active lines is a linear system in their α."""
    normals, alpha = problem.normals[active], np.zeros(len(active))
    alpha[active] = np.linalg.solve(normals @ normals.T / 2, -problem.g(CENTRE)[active])
    return Optimum(CENTRE + alpha @ problem.normals / 2, alpha)
