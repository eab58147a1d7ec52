"""The one derivation that the pane, the worked solution and the command line all show."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.core.answer.exact import Exact, exact_matrix, exact_optimum, rational
from svmviz.core.answer.polynomial import Monomial, dot_series, expanded
from svmviz.core.arrays import Floats, Ints, Mask, Number, Numbers, thinned
from svmviz.core.data.dataset import indexed_names
from svmviz.core.lazy import lazy
from svmviz.core.models.model import Model
from svmviz.core.notation import is_simple, significant

_NEAR = 0.01  # Of the `span`. An optimum that is further from the model, as under a loose tolerance, is not its answer.
_UNSEEN = 1e-3  # Of the `span`: how far rounding its coefficients may move f.
_NOISE = 1e-9  # Of the `span`. A term that never gets larger is a 0 that was rounded.


@dataclass(frozen=True, eq=False)
class Answer:
    """One problem's result. Its numbers are fractions where the optimum has been verified in them, and else floats.

    Every array has an entry for each of `rows`. All is worked out on demand, and nothing takes more than a pass or two.
    """

    whole: Model
    pair: int
    """Which problem it is about, where there are many classes."""
    names: tuple[str, ...]
    target_name: str
    optimum: Exact | None = None

    @staticmethod
    def of(model: Model, names: tuple[str, ...] = (), target_name: str = "y", pair: int = 0) -> Answer:
        names = names or indexed_names(1, model.training.X.shape[1])
        rounded = Answer(model, min(pair, len(model.solutions) - 1), names, target_name)
        if (optimum := exact_optimum(rounded.model)) is None:
            return rounded
        exact = replace(rounded, optimum=optimum)
        if model.svm == "nu-svc" and exact.half_band <= 0:
            return rounded
        is_near = np.abs(exact.f.astype(float) - rounded.f).max() <= _NEAR * rounded.span
        return exact if is_near and (is_simple(exact.b) or all(map(is_simple, exact.alpha))) else rounded

    @lazy
    def model(self) -> Model:
        return self.whole.only(self.pair)

    @property
    def exact(self) -> bool:
        return self.optimum is not None

    @property
    def flat(self) -> bool:
        """Whether f is a constant."""
        return self.model.flat[0] or not len(self.support) or (self.exact and not self.norm and self.model.convex)

    # The problem.

    @lazy
    def rows(self) -> Ints:
        """The points that took part, numbered from 0."""
        rows = self.model.solution.dual.rows
        return rows[: len(rows) // 2] if self.model.settings.task == "regression" else rows

    @lazy
    def points(self) -> Numbers:
        """As the kernel sees them: standardised if `scale` is on, and only their numbers if it is precomputed."""
        if self.optimum:
            return self.optimum.points[: len(self.rows)]
        model = self.model
        as_given = not (model.settings.scale or model.settings.precomputed)
        return model.training.X[self.rows] if as_given else model.solution.dual.points[: len(self.rows)]

    @lazy
    def y(self) -> Numbers:
        """±1, which is 1 for one-class, or a regression's target as the solver sees it."""
        dual = self.model.solution.dual
        if self.model.settings.task == "regression":
            return self._summed((self.optimum or dual).target) / 2
        return dual.sign.astype(int).astype(object) if self.exact else dual.sign

    @property
    def bounds(self) -> Numbers:
        return (self.optimum or self.model.solution.dual).bound[: len(self.rows)]

    def kernel_values(self, x: Numbers) -> Numbers:
        """K(xₖ, x) for each support vector, with x in the data's units."""
        kernel, exact = self.model.solution.dual.kernel, rational(x) if self.exact else None
        if exact is not None and (values := exact_matrix(kernel, exact[None], self.points[self.support])) is not None:
            return values[0]
        if kernel.type.uses_distance:  # Far from the origin, only the solver's shifted points keep their digits.
            return kernel.matrix(self.model.solution.dual.points[self.support], self.model.units(x[None]))[:, 0]
        seen = self.model.units(x[None]) if self.model.settings.scale else x[None]
        return kernel.matrix(seen, self.points[self.support].astype(float))[0]

    @lazy
    def matrix(self) -> Numbers:
        """The whole kernel matrix, which is for a few points only."""
        dual = self.model.solution.dual
        if self.exact and (matrix := exact_matrix(dual.kernel, self.points, self.points)) is not None:
            return matrix
        points = dual.points[: len(self.rows)] if dual.kernel.type.uses_distance else self.points
        return dual.kernel.matrix(points, points)

    # The multipliers.

    @lazy
    def beta(self) -> Numbers:
        """αy, or α − α* in regression."""
        return self._summed((self.optimum or self.model.solution).beta)

    @lazy
    def alpha(self) -> Numbers:
        return np.abs(self.beta)

    @lazy
    def support(self) -> Ints:
        """Places in `rows`."""
        return np.flatnonzero(self.beta != 0)

    @lazy
    def at_bound(self) -> Mask:
        return self.alpha == self.bounds

    @lazy
    def violates(self) -> Mask:
        return np.zeros(len(self.rows), bool) if self.exact else self.model.violates[self.rows]

    @property
    def tidied(self) -> bool:
        """Whether the exact α differ from those at which the solver stopped."""
        off = np.abs(self.beta.astype(float) - self._summed(self.model.solution.beta))
        return bool(off.max() > 1e-6 * self.alpha.max())

    @property
    def objective(self) -> Number:
        if self.optimum is None:
            return self.model.objective
        return self.optimum.beta @ (self.optimum.target - self.optimum.products / 2)

    # The function.

    @property
    def half_band(self) -> Number:
        """ρ for ν-SVC, and −ε for ν-SVR."""
        thresholds = (self.optimum or self.model.solution).thresholds
        return (thresholds[-1] - thresholds[0]) / 2

    @lazy
    def stretch(self) -> Number:
        """What the solver's f is multiplied by: 1/ρ for ν-SVC, and the spread of a standardised target."""
        if self.exact:
            return 1 / self.half_band if self.model.svm == "nu-svc" else 1
        return self.model.solution.stretch * float(self.model.training.target_units.unit[0])

    @lazy
    def weights(self) -> Numbers:
        """For each support vector, its factor in f(x) = Σ weights[k] K(xₖ, x) + b."""
        return self.stretch * self.beta[self.support]

    @lazy
    def b(self) -> Number:
        if self.optimum is None:
            return self._without_noise(self.model.b)
        return self.stretch * (self.optimum.thresholds[0] + self.optimum.thresholds[-1]) / 2

    @lazy
    def f(self) -> Numbers:
        if self.optimum:
            return self.stretch * self.optimum.products[: len(self.rows)] + self.b
        solution, b = self.model.solution, self.model.functions[0].b
        products = (solution.gradient + solution.dual.target)[: len(self.rows)]
        return np.full(len(self.rows), b) if self.model.flat[0] else self.stretch * products + b

    @lazy
    def span(self) -> float:
        """The size of f against which an error in it is judged."""
        f, task = self.f.astype(float), self.model.settings.task
        if task == "regression":
            f = np.append(f, self.model.training.y[self.rows])  # type: ignore[index]
        spread = float(np.ptp(f)) if np.ptp(f) > 1e-9 * np.abs(f).max() else float(np.abs(f).max())
        if task == "unlabelled":  # Every point can lie on the outline.
            return max(spread, abs(self.model.functions[0].b) / 100) or 1.0
        return min(spread, 4.0 if task == "classification" else math.inf) or 1.0

    @lazy
    def fit(self) -> Numbers:
        """y f(x), which is f(x) for one-class, or a regression's y − f(x) in the target's units."""
        if self.model.settings.task != "regression":
            fit = self.y * self.f
        else:
            fit = (self.y if self.exact else self.model.training.y[self.rows]) - self.f  # type: ignore[index]
        return fit if self.exact else np.where(np.abs(fit) > _NOISE * self.span, fit, 0.0)

    @property
    def tube(self) -> Number:
        if self.optimum is None:
            return self.model.tube
        return max(-self.half_band, 0) if self.model.svm == "nu-svr" else self.y[0] - self.optimum.target[0]

    @lazy
    def excess(self) -> Numbers:
        """How far each point is on the safe side of its margin, outline or tube."""
        task = self.model.settings.task
        return self.tube - np.abs(self.fit) if task == "regression" else self.fit - int(task == "classification")

    @lazy
    def slack(self) -> Numbers:
        if not self.exact:
            return self.model.slack[self.rows]
        return np.maximum(-self.excess, 0)

    @lazy
    def norm(self) -> Number:
        """‖w‖², or NaN where that is not positive."""
        if self.optimum is None:
            return (2 / self.model.margin) ** 2
        return self.stretch**2 * (self.optimum.beta @ self.optimum.products)

    @property
    def margin(self) -> float:
        return 2 / math.sqrt(self.norm) if self.norm > 0 else math.nan

    @lazy
    def polynomial(self) -> dict[Monomial, Any] | None:
        """f multiplied out in the data's own units, for the linear kernel and for polynomials of low degree."""
        model, kernel = self.model, self.model.solution.dual.kernel
        if (series := dot_series(kernel, rational if self.exact else np.array)) is None:
            return None
        if self.exact:
            slopes, weights, b = self.points[self.support], self.weights, self.b
            shifts = np.zeros(len(slopes), object)
        else:
            function = model.functions[0]
            slopes, weights, b = function.centres / model.units.unit, function.weights, function.b
            shifts = -slopes @ model.units.origin
        if (terms := expanded(series, slopes, shifts, weights)) is None:
            return None
        terms[()] += b
        return terms if self.exact else {key: self._without_noise(each, self._size(key)) for key, each in terms.items()}

    @property
    def hyperplane(self) -> tuple[list[Number], Number] | None:
        """The linear kernel's w and b, in the data's own units."""
        if self.polynomial is None or not self.model.settings.kernel_type.linear:
            return None
        *w, b = self.polynomial.values()
        return w, b

    @lazy
    def digits(self) -> int:
        """Four, or as many more as f's coefficients need because its terms cancel, as they do far from the origin."""
        if self.polynomial is None:
            lengths, largest = self.model.solution.dual.lengths, np.argsort(-self.alpha[self.support])[:20]
            sizes = lengths[self.support[largest]] * lengths.max()  # |K(xₖ, x)| ≤ ‖φ(xₖ)‖ ‖φ(x)‖.
            terms = [(self.b, 1.0), *zip(self.weights[largest], sizes, strict=True)]
        else:
            terms = [(each, self._size(key)) for key, each in self.polynomial.items()]
        for digits in range(4, 15):
            if sum(abs(significant(float(c), digits) - c) * size for c, size in terms) <= _UNSEEN * self.span:
                return digits
        return 15

    @lazy
    def _reach(self) -> Floats:
        return np.abs(thinned(self.model.training.X, 256)).max(axis=0)

    def _size(self, monomial: Monomial) -> float:
        """About how large it gets among the points."""
        return math.prod(float(self._reach[k]) or 1.0 for k in monomial)

    def _without_noise(self, coefficient: float, size: float = 1.0) -> float:
        return float(coefficient) if abs(coefficient) * size > _NOISE * self.span else 0.0

    def _summed(self, values: Numbers) -> Numbers:
        """The values of a point's variables, of which regression has two."""
        return values.reshape(-1, len(self.rows)).sum(axis=0)
