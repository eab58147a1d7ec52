"""Cross-validation, alone or over a grid of settings on all cores."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Event
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels
from svmviz.core.data.folds import checked_folds
from svmviz.core.display import Displayed
from svmviz.core.errors import Cancelled, Checkpoint, InputError, carry_on, in_turn
from svmviz.core.models.evaluation import Score
from svmviz.core.models.model import solved
from svmviz.core.notation import exact
from svmviz.core.process_wide import one_blas_thread
from svmviz.core.svm.gram import MAX_OWN_POINTS
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.training import TrainingSet

MAX_CELLS = 10_000
LOG2_C = (-5.0, 15.0, 2.0)
"""The default ranges, as from, to and step."""
NUS = (0.1, 0.9, 0.1)


@dataclass(frozen=True, eq=False)
class Search(Displayed):
    """A grid's scores so far. A row varies C, or ν where the type has no C, and a column varies γ."""

    settings: Settings
    penalties: Floats
    gammas: Floats
    folds: int
    scores: Floats
    """Accuracy or mean squared error over all held-out predictions. NaN where there is no model, or none yet."""
    done: int = 0

    @property
    def penalty(self) -> str:
        return self.settings.penalty_name

    def cell(self, row: int, column: int) -> dict[str, float]:
        cell = {self.penalty: float(self.penalties[row])}
        return cell | {"gamma": float(self.gammas[column])} if self.settings.uses("gamma") else cell

    @property
    def best_cell(self) -> tuple[int, int] | None:
        """Ties go to the smoother model: the smaller C or larger ν, then the smaller γ."""
        losses = self.scores if self.settings.task == "regression" else -self.scores
        if np.isnan(losses).all():
            return None
        least = np.nanmin(losses)
        ties = np.argwhere(losses <= least + 1e-12 * abs(least)).tolist()
        roughness = self.penalties if self.penalty == "C" else -self.penalties
        row, column = min(ties, key=lambda cell: (roughness[cell[0]], self.gammas[cell[1]]))
        return row, column

    @property
    def best(self) -> dict[str, Any]:
        """The winning settings, ready for `fit(X, y, **best)`."""
        if self.best_cell is None:
            raise InputError("No cell of the grid gave a model. Try other ranges.")
        changed = {name: value for name, value in vars(self.settings).items() if value != getattr(Settings, name)}
        return changed | self.cell(*self.best_cell)

    @property
    def best_score(self) -> float:
        return math.nan if self.best_cell is None else float(self.scores[self.best_cell])


class Validation:
    """Points dealt into folds. Everything, standardising included, is fitted on each training part alone."""

    def __init__(self, X: Any, y: Any, settings: Settings, folds: Any = 5, rows: Ints | None = None) -> None:
        """With `rows`, only those points take part."""
        whole = TrainingSet(X, y, settings, rows)
        self._rows = np.arange(len(whole.X)) if rows is None else rows
        self.X, self.settings = whole.X if rows is None else whole.X[rows], settings
        labels = whole.y[self._rows] if whole.y is not None and len(whole.classes) else None
        numbers = checked_folds(folds, len(self.X), labels, settings.seed)
        self._whole, self._numbers, self.count = whole, numbers, int(numbers.max()) + 1
        # Keeping every fold ready saves time in a grid, but leave-one-out would need memory like n².
        self._fold = lru_cache(maxsize=20)(self._split)
        # Bad settings and kernels are refused here. Too large a ν spoils only its cells.
        if gram := whole.posed(replace(settings, nu=1e-9)).duals[0].kernel.gram:
            gram.check()

    def _split(self, fold: int) -> tuple[TrainingSet, Floats, Labels | None]:
        X, y, inside = self._whole.X, self._whole.y, self._numbers == fold
        test = self._rows[inside]
        rest = TrainingSet(X, y, self.settings, self._rows[~inside], self._whole.record)
        return rest, X[test], None if y is None else y[test]

    def score(self, checkpoint: Checkpoint = carry_on, **changes: float) -> float:
        """The score over all held-out predictions, or NaN if some fold has no margin."""
        settings, total = self.settings.but(**changes), 0.0
        for rest, X, y in map(self._fold, in_turn(range(self.count), checkpoint)):
            model = solved(rest.posed(settings), checkpoint)
            if model.status == "not separable":
                return math.nan
            score = Score.of(model, model.values(X), y)
            total += score.mse * len(X) if score.regression else len(X) - int(np.count_nonzero(score.wrong))
        return total / len(self.X)

    def search(self, penalties: Any, gammas: Any, checkpoint: Checkpoint = carry_on) -> Iterator[Search]:
        """Yields the empty grid, and then the grid again as each cell comes in."""
        found = self._empty_grid(penalties, gammas)
        yield found
        abandoned = Event()

        def check() -> None:
            if abandoned.is_set():
                raise Cancelled
            checkpoint()

        def score(cell: dict[str, float]) -> float:
            check()
            try:
                return self.score(check, **cell)
            except InputError:  # This ν is impossible, or this γ overflows.
                return math.nan

        # The pool has the cores, so the matrix library's own threads would only get in its way.
        with one_blas_thread, ThreadPoolExecutor(self._workers) as pool:
            try:
                cells = {pool.submit(score, found.cell(*cell)): cell for cell in np.ndindex(found.scores.shape)}
                for future in as_completed(cells):
                    found = replace(found, scores=found.scores.copy(), done=found.done + 1)
                    found.scores[cells[future]] = future.result()
                    yield found
            finally:
                abandoned.set()

    @property
    def _workers(self) -> int:
        """Under the user's own kernel each holds a matrix. Together they hold no more than one fit at its limit."""
        cores = os.cpu_count() or 1
        if not self.settings.kernel_type.own:
            return cores
        trained_on = len(self.X) * (1 - 1 / self.count)
        return min(cores, max(1, int((MAX_OWN_POINTS / trained_on) ** 2)))

    def _empty_grid(self, penalties: Any, gammas: Any) -> Search:
        settings, name = self.settings, self.settings.penalty_name
        if penalties is None:
            penalties = 2 ** steps(*LOG2_C) if name == "C" else steps(*NUS)
        if gammas is None:
            gammas = 2 ** steps(*default_log2_gammas(self.X, settings)) if settings.uses("gamma") else [1.0]

        def checked(setting: str, values: Any) -> Floats:
            return np.array([getattr(settings.but(**{setting: each}), setting) for each in np.ravel(values).tolist()])

        rows, columns = checked(name, penalties), checked("gamma", gammas)
        if not 0 < len(rows) * len(columns) <= MAX_CELLS:
            raise InputError(f"A grid needs from 1 to {MAX_CELLS:,} cells, not {len(rows)} × {len(columns)}.")
        return Search(settings, rows, columns, self.count, np.full((len(rows), len(columns)), math.nan))


def default_log2_gammas(X: Floats, settings: Settings) -> tuple[float, float, float]:
    """A range around the default γ, so that the data's units do not matter."""
    middle = round(math.log2(settings.default_gamma(X)))
    first, last, step = settings.kernel_type.log2_gammas
    return middle + first, middle + last, step


def steps(first: float, last: float, step: float) -> Floats:
    """From `first` to `last` inclusive, whichever way round they are."""
    if not all(map(math.isfinite, (first, last, step))) or (step == 0 and first != last):
        given = ",".join(map(exact, (first, last, step)))
        raise InputError(f"A range needs finite ends and a step other than 0, not {given}.")
    count = 1 if first == last else np.floor(abs((last - first) / step) + 1e-9) + 1
    if count > MAX_CELLS:
        raise InputError(f"That range has {count:,.0f} values, and a grid has at most {MAX_CELLS:,} cells.")
    return np.round(first + math.copysign(step, last - first) * np.arange(count), 12)


def search(
    X: Any,
    y: Any = None,
    C: Sequence[float] | None = None,
    gamma: Sequence[float] | None = None,
    folds: int | Sequence[int] = 5,
    *,
    progress: Callable[[Search], object] | None = None,
    **settings: Any,
) -> Search:
    """Cross-validate every C (or `nu`, where the type has no C) with every gamma (or `sigma`).

    `folds` is a count, or a fold number for each point. A list that is left out gets a wide default.
    """
    if (sigmas := settings.pop("sigma", None)) is not None:  # `but` converts each, and refuses both at once.
        gamma = [Settings().but(sigma=sigma, gamma=gamma).gamma or 0.0 for sigma in np.ravel(sigmas).tolist()]
    has_c = Settings().but(svm=settings.get("svm", "c-svc")).uses("C")
    penalties = C if has_c else settings.pop("nu", None)
    for found in Validation(X, y, Settings().but(**settings), folds).search(penalties, gamma):
        if progress:
            progress(found)
    return found
