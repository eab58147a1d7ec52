"""The user's own straight boundary, scored by the cost that the SVM minimises: ½‖w‖² + CΣξ."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from svmviz.core.arrays import Floats, Mask
from svmviz.core.lazy import lazy
from svmviz.core.models.model import Model
from svmviz.core.study.projection import View
from svmviz.core.svm.training import Training


@dataclass(frozen=True, eq=False)
class Line:
    handles: Floats
    """Two different places on the boundary, in the data's units."""
    width: float
    """From one margin to the other, in the solver's units. It is 2/‖w‖."""
    revealed: bool = False
    """Whether the optimum is drawn too."""

    @staticmethod
    def first(view: View, unit: Floats) -> Line:
        """A slanted line through the middle of the view, with a narrow margin."""
        low, size = np.array(view[::2]), np.subtract(view[1::2], view[::2])
        return Line(low + size * [[0.3, 0.42], [0.7, 0.58]], float((size / unit).min() / 8))


@dataclass(frozen=True, eq=False)
class Attempt:
    """f(x) = w·x + b on a problem with two classes and two features, where x is in the solver's units."""

    training: Training
    w: Floats
    b: float

    @staticmethod
    def of(line: Line, training: Training) -> Attempt:
        """A line has two sides, and the classes take them whichever way round costs less."""
        start, end = training.units(line.handles)
        along = (end - start) / np.hypot(*(end - start))
        w = 2 / line.width * np.array([-along[1], along[0]])
        ways = (Attempt(training, sign * w, -sign * float(w @ start)) for sign in (1, -1))
        return min(ways, key=lambda way: (way.cost, way.slack))

    @staticmethod
    def best(model: Model) -> Attempt | None:
        """The optimum, unless it has no boundary."""
        has_boundary = model.margin > 0 and model.status != "not separable"
        return Attempt(model.training, model.w, model.functions[0].b) if has_boundary else None

    def __call__(self, places: Floats) -> Floats:
        return self.training.units(places) @ self.w + self.b

    @lazy
    def margins(self) -> Floats:
        """y f(x) of each training point."""
        dual = self.training.duals[0]
        return dual.sign * (dual.points @ self.w + self.b)

    @lazy
    def slacks(self) -> Floats:
        """ξ = max(0, 1 − y f(x)). As in a model, what is within the tolerance does not count."""
        return np.where(1 - self.margins > self.training.settings.tol, 1 - self.margins, 0.0)

    @property
    def wrong(self) -> Mask:
        return self.margins <= 0

    @property
    def width(self) -> float:
        return float(2 / np.hypot(*self.w))

    @property
    def slack(self) -> float:
        return float(self.slacks.sum())

    @lazy
    def cost(self) -> float:
        """Each point pays its own C, which takes in its class's weight. A hard margin makes any slack infinite."""
        short = self.slacks > 0
        return float(self.w @ self.w / 2 + self.training.duals[0].bound[short] @ self.slacks[short])

    def towards(self, other: Attempt, share: float) -> Attempt:
        """Part of the way there. The cost is convex in w and b, so on the way to the optimum it only falls."""
        return replace(self, w=self.w + share * (other.w - self.w), b=self.b + share * (other.b - self.b))

    def line_like(self, line: Line) -> Line:
        """This boundary, with handles as far apart as `line`'s, and as near to them as can be."""
        units = self.training.units
        start, end = units(line.handles)
        middle = (start + end) / 2
        middle -= self.w * (middle @ self.w + self.b) / (self.w @ self.w)
        reach = np.array([self.w[1], -self.w[0]]) * self.width / 4 * np.hypot(*(end - start))
        handles = middle + np.outer([-1, 1], reach if reach @ (end - start) >= 0 else -reach)
        return replace(line, handles=units.undone(handles), width=self.width)
