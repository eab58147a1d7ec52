"""A trained model: a predictor, together with how its training went."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints, Mask
from svmviz.core.data.dataset import Label
from svmviz.core.display import Displayed
from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.fast.solver import solve, solve_from
from svmviz.core.fast.warm import earlier_rows, is_worth_keeping, start_for
from svmviz.core.lazy import lazy
from svmviz.core.models.advice import Advice, on_ending, on_one_class, on_short_reach
from svmviz.core.models.flatness import constant_value
from svmviz.core.models.margin_view import Across
from svmviz.core.models.predictor import Predictor
from svmviz.core.models.probability import fit_sigmoid
from svmviz.core.parallel import in_parallel
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.inputs import as_points, in_order
from svmviz.core.svm.own_kernels import KernelSetting
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.solution import Solution, Status
from svmviz.core.svm.svm_types import pair_number
from svmviz.core.svm.training import Training, prepare, prepare_weighted

_DEFAULTS = Settings()
_BEST_TO_WORST = ("converged", "running", "stalled", "capped", "not separable")
_WORTH_THREADS = 20_000  # Coordinates in a pair of classes. Smaller pairs would only queue for Python.


@dataclass(frozen=True, eq=False, repr=False)
class Model(Predictor, Displayed):
    training: Training
    solutions: tuple[Solution, ...]
    recorded: bool
    """Whether it comes from a recorded run."""
    flat: tuple[bool, ...]
    """For each function, whether its w is 0. It is then exactly a constant."""

    @staticmethod
    def of(
        training: Training,
        solutions: tuple[Solution, ...],
        checkpoint: Checkpoint = carry_on,
        *,
        recorded: bool = False,
    ) -> Model:
        settings, target = training.settings, training.target_units
        functions = [solution.function(target.unit.item(0), target.origin.item(0)) for solution in solutions]
        constants = [constant_value(solution, checkpoint) for solution in solutions]
        for k, constant in enumerate(constants):
            if constant is not None:
                functions[k] = replace(functions[k], weights=np.zeros(len(functions[k].weights)), b=constant)
        sigmoids = None
        if settings.probability and settings.uses("probability") and solutions[0].status != "running":
            sigmoids = np.array([fit_sigmoid(each, settings, checkpoint) for each in solutions])
        predictor = settings.svm, training.units, training.classes, tuple(functions), sigmoids
        return Model(*predictor, training, solutions, recorded, tuple(each is not None for each in constants))

    def __repr__(self) -> str:
        return f"<Model: {self.settings.caption()}; {self.status}, {len(self.support)} support vectors>"

    @property
    def settings(self) -> Settings:
        return self.training.settings

    @property
    def status(self) -> Status:
        return max((solution.status for solution in self.solutions), key=_BEST_TO_WORST.index)

    @property
    def empty(self) -> bool:
        """There is no margin, and so no boundary at all."""
        return self.status == "not separable" and not self.support.size

    @property
    def steps(self) -> int:
        return sum(solution.steps for solution in self.solutions)

    @property
    def advice(self) -> str:
        """What went wrong or looks doubtful, and what to do about it. Empty when all is well."""
        return str(self.trouble or "")

    @lazy
    def trouble(self) -> Advice | None:
        """`advice` as a value, with its remedy."""
        worst = next(solution for solution in self.solutions if solution.status == self.status)
        ending = on_ending(worst, self.settings, recorded=self.recorded)
        if self.settings.task != "classification" or self.status in ("running", "not separable"):
            return ending
        values = self.fitted_where_trained
        if np.ptp(winners := self.winners(values)):
            return ending or on_short_reach(worst, self.settings)
        by_probabilities = bool(np.ptp(replace(self, sigmoids=None).winners(values)))
        label, flat = self.classes[winners[0]], all(self.flat)
        one_class = on_one_class(label, worst, self.settings, flat=flat, by_probabilities=by_probabilities)
        return replace(ending, cause=f"{one_class.cause} {ending.cause}") if ending else one_class

    @property
    def solution(self) -> Solution:
        self._check_single()
        return self.solutions[0]

    def _check_single(self) -> None:
        if len(self.solutions) > 1:
            raise InputError("With more than two classes there is one problem for each pair. Fit two classes alone.")

    @property
    def coef(self) -> Floats:
        """f(x) = Σ coef[i] K(xᵢ, x) + b, with x standardised if `scale` is on."""
        scale = self.solution.stretch * self.training.target_units.unit[0]
        return scale * self.training.per_point(self.solution.dual, self.solution.beta)

    @property
    def w(self) -> Floats:
        """The linear kernel's weight vector: f(x) = w·x + b, with x standardised if `scale` is on."""
        if not self.settings.kernel_type.linear or len(self.solutions) > 1:
            raise InputError("Only a single problem with the linear kernel has a weight vector.")
        return self.functions[0].weights @ self.functions[0].centres

    @property
    def b(self) -> float:
        self._check_single()
        return float(self.hyperplane[1] if self.training.recentred else self.functions[0].b)

    @lazy
    def alpha(self) -> Floats:
        """Each point's multiplier: |α − α*| in regression, and the largest over its pairs with many classes."""
        return reduce(np.maximum, (np.abs(self.training.per_point(each.dual, each.beta)) for each in self.solutions))

    @lazy
    def support(self) -> Ints:
        return np.flatnonzero(self.alpha != 0)  # numpy finds true booleans much faster than other numbers.

    @lazy
    def margin(self) -> float:
        """2/‖w‖, or NaN where there is none. With many classes, the narrowest."""
        margins = (each.margin for each, flat in zip(self.solutions, self.flat, strict=True) if not flat)
        narrowest = min((margin for margin in margins if not math.isnan(margin)), default=math.nan)
        return narrowest / float(self.training.target_units.unit[0])

    @property
    def objective(self) -> float:
        return sum(solution.objectives[1] for solution in self.solutions)

    @property
    def convex(self) -> bool:
        """Whether the kernel is known to be positive definite. Only then does KKT make a solution the optimum."""
        return self.solutions[0].dual.definite

    @property
    def duality_gap(self) -> float:
        """The most that the objective could still rise. NaN where the primal is no bound on it."""
        if not self.convex:
            return math.nan
        return sum(max(each.objectives[2] - each.objectives[1], 0.0) for each in self.solutions)

    @lazy
    def trained(self) -> Mask:
        """The points that took part."""
        return self._largest(np.ones(len(each.dual)) for each in self.solutions) > 0

    @lazy
    def at_bound(self) -> Mask:
        return self._largest(np.abs(each.beta) == each.dual.bound for each in self.solutions) > 0

    @lazy
    def slack(self) -> Floats:
        """How far each point is inside its margin or outside its tube. Rounding does not count."""
        slack = self._largest(-each.excess for each in self.solutions)
        return np.where(slack > self.settings.tol, slack, 0.0) * self.training.target_units.unit[0]

    @lazy
    def violates(self) -> Mask:
        """The points that break their KKT condition."""
        share = 1.0 if self.status == "converged" else 0.5
        return self._largest(each.pull > share * each.tolerance(self.settings.tol) for each in self.solutions) > 0

    @lazy
    def fitted(self) -> Floats:
        """`values` at every point. The solver's gradient holds them already, where all points took part."""
        first = self.solutions[0]
        if len(self.solutions) > 1 or self.flat[0] or not self.trained.all():
            return self.values(self.training.X)
        products = (first.gradient + first.dual.target)[: len(self.training.X)]
        return (products * first.stretch * self.training.target_units.unit[0] + self.functions[0].b)[None]

    @property
    def fitted_where_trained(self) -> Floats:
        return self.fitted if self.trained.all() else self.fitted[:, self.trained]

    @property
    def tube(self) -> float:
        """A regression's ε in the target's units. ν-SVR finds it for itself."""
        epsilon = self.settings.epsilon if self.svm == "epsilon-svr" else -self.solution.half_band
        return max(epsilon, 0.0) * float(self.training.target_units.unit[0])

    def checked_values(self, X: Any) -> Floats:
        return super().checked_values(in_order(X, self.training.names.features))

    def margin_view(self, X: Any, classes: Sequence[Label] | None = None) -> Floats:
        """Each point's f(x), and its place across w in the kernel's feature space: (n, 2).

        With more than two classes, `classes` names the pair to see. It is the first two by default.
        """
        model = self.only(0 if classes is None else pair_number(self.classes.tolist(), classes))
        points = as_points(in_order(X, self.training.names.features))
        f = model.fitted[0] if np.array_equal(points, self.training.X) else model.checked_values(points)[0]
        return np.column_stack([f, model._across(self.units(points), f)])

    @lazy
    def _across(self) -> Across:
        norm = 0.0 if math.isnan(self.margin) else (2 / self.margin) ** 2
        dual = self.solution.dual
        rows, first = np.unique(dual.rows, return_index=True)
        return Across.of(self.functions[0], dual.points[first], self.fitted[0, rows], norm)

    def only(self, pair: int) -> Model:
        """The two-class model of one pair, or of the last if there are not that many."""
        if len(self.solutions) == 1:
            return self
        pair = min(pair, len(self.solutions) - 1)
        one, training = slice(pair, pair + 1), self.training.only(pair)
        sigmoids = None if self.sigmoids is None else self.sigmoids[one]
        predictor = self.svm, self.units, training.classes, self.functions[one], sigmoids
        return Model(*predictor, training, self.solutions[one], self.recorded, self.flat[one])

    def _largest(self, values: Iterable[Any]) -> Floats:
        """For each point, the largest of its variables' values, and at least 0."""
        largest = np.zeros(len(self.training.X))
        for solution, each in zip(self.solutions, values, strict=True):
            np.maximum.at(largest, solution.dual.rows, each.astype(float))
        return largest


def solved(training: Training, checkpoint: Checkpoint = carry_on) -> Model:
    duals = training.duals

    def optimum(dual: Dual) -> Solution:
        solution = solve(dual, training.settings.tol, checkpoint)
        if len(duals) > 1 and dual.points.size > _WORTH_THREADS:
            dual.lighten()  # With hundreds of pairs, their tables would outweigh all the rest.
        return solution

    own = training.own_matrix(checkpoint)
    threads = own is None and duals[0].points.size > _WORTH_THREADS
    return Model.of(training, tuple(in_parallel(optimum, duals, worth_it=threads)), checkpoint)


def solved_after(earlier: Model, training: Training, checkpoint: Checkpoint) -> Model | None:
    """By a warm start from the optimum of a similar problem, or None where that would gain nothing.

    It meets the same tolerance as `solved`, but its further digits depend on the `earlier` model.
    """
    old, own = earlier.training, training.settings.kernel_type.own
    alike = old.X.shape[1] == training.X.shape[1] and np.array_equal(old.classes, training.classes)
    if own or not alike or not any(map(is_worth_keeping, earlier.solutions)):
        return None
    rows, tol, duals = earlier_rows(old.X, training.X), training.settings.tol, training.duals
    starts = [start_for(dual, before, rows, checkpoint) for dual, before in zip(duals, earlier.solutions, strict=True)]
    if not any(starts):
        return None
    solutions = tuple(
        solve_from(start, tol, checkpoint) if start else solve(dual, tol, checkpoint)
        for start, dual in zip(starts, duals, strict=True)
    )
    return Model.of(training, solutions, checkpoint)


def fit(
    X: Any,
    y: Any = None,
    svm: str = "c-svc",
    kernel: KernelSetting = "rbf",
    C: float = 1.0,
    *,
    sample_weight: Any = None,
    **settings: Any,
) -> Model:
    """Train an SVM on the rows of `X`.

    `kernel` is a name, a formula such as "(dot + 1)^2", a function (A, B) -> matrix, or "precomputed".
    The other settings are sigma or gamma, degree, coef0, nu, epsilon, class_weight, probability, scale, tol and seed.
    `sample_weight` multiplies each point's C.
    """
    chosen = _DEFAULTS.but(svm=svm, kernel=kernel, C=C, **settings)
    return solved(prepare(X, y, chosen) if sample_weight is None else prepare_weighted(X, y, chosen, sample_weight))
