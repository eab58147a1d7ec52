"""A recorded run of pure SMO, any step of which can be revisited."""

from __future__ import annotations

import math
import operator
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.compiled import compiled
from svmviz.core.data.dataset import Label, label_text
from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.fast.solver import solve
from svmviz.core.lazy import lazy
from svmviz.core.models.model import Model
from svmviz.core.smo import rules
from svmviz.core.smo.history import History
from svmviz.core.smo.step import load_row
from svmviz.core.smo.working import Working
from svmviz.core.svm.settings import RULES, Settings
from svmviz.core.svm.solution import Solution, Status
from svmviz.core.svm.svm_types import pairs
from svmviz.core.svm.training import Training, prepare

Pick = tuple[int, int, int]
"""A pair chosen by hand: after this many steps, optimise these two variables."""

_WORK_PER_CHUNK = 1 << 19
_HOPELESS_STEPS = 1000
_STATUSES: dict[int, Status] = {rules.GOING: "capped", rules.CONVERGED: "converged", rules.STALLED: "stalled"}


class Run:
    """The steps of one rule on one two-class, one-class or regression problem.

    A *position* counts the steps taken, from 0 at the start to `len(run)`. `run[k]` leads from position k to k + 1.
    """

    def __init__(self, training: Training, picks: Sequence[Pick] = (), checkpoint: Checkpoint = carry_on) -> None:
        (self.dual,), settings = training.duals, training.settings
        self.training = training
        self.limit = settings.max_steps
        self.seconds = 0.0
        self._picks = sorted(pick for pick in picks if max(pick[1:]) < len(self.dual))
        start = Solution.at(self.dual, self.dual.start(), checkpoint)
        self._state = self.dual.state(start.beta.copy(), start.gradient.copy(), start.thresholds.copy())
        self._memory = np.zeros(5, np.int64)
        self._memory[rules.RANDOM] = np.random.default_rng(settings.seed).integers(1, 2**31 - 1)
        self._log, self._steps, self._ending = np.empty((1024, rules.LOG_COLUMNS)), 0, rules.GOING
        self._history = History(start, self._log[:0])
        self._tolerance = settings.tol
        self._visited = (0, start.beta)
        # Without a margin SMO would never end, so only enough of it is recorded to show that.
        may_lack_margin = self.dual.hard or settings.svm == "nu-svc"
        self._hopeless = may_lack_margin and solve(self.dual, settings.tol, checkpoint).status == "not separable"

    def __len__(self) -> int:
        return self._steps

    def __getitem__(self, index: int) -> Step:
        if not -self._steps <= operator.index(index) < self._steps:
            raise IndexError(f"There is no step {index}: the run has {self._steps:,}, counted from 0.")
        return Step(self, index % self._steps)

    def __iter__(self) -> Iterator[Step]:
        return (Step(self, index) for index in range(self._steps))

    @property
    def status(self) -> Status:
        if self._picks and self._picks[0][0] == self._steps < self.limit:
            return "running"
        if self._ending == rules.GOING and self._steps < self._stop:
            return "running"
        if self._hopeless:
            return "not separable"
        return _STATUSES[self._ending]

    @property
    def _stop(self) -> int:
        return min(self.limit, _HOPELESS_STEPS) if self._hopeless else self.limit

    def record(self, until: float = math.inf, checkpoint: Checkpoint = carry_on, patience: float = math.inf) -> Run:
        """Record at least up to position `until`, or to the end, unless `patience` seconds pass first."""
        deadline = time.perf_counter() + patience
        while self.status == "running" and self._steps < until and time.perf_counter() < deadline:
            checkpoint()
            self._record_chunk()
        return self

    def resume(self, steps: int) -> Run:
        """Continue a capped run for up to this many more steps."""
        self.limit = self._steps + steps
        return self.record()

    def _record_chunk(self) -> None:
        stop = min(self._steps + 1 + _WORK_PER_CHUNK // (len(self.dual) + 64), max(self._stop, self._steps + 1))
        if stop > len(self._log):
            # Frames hold views of the old log, which stay as they are.
            grown = np.empty((max(stop, min(4 * len(self._log), self.limit)), rules.LOG_COLUMNS))
            grown[: self._steps] = self._log[: self._steps]
            self._log = grown
        if self._picks and self._picks[0][0] == self._steps:
            self._take_pick()
        else:
            self._follow_rule(min(stop, self._picks[0][0]) if self._picks else stop)

    def _take_pick(self) -> None:
        _, i, j = self._picks.pop(0)
        load_row(self._state, i, self._state.rows[0])
        if i != j and self.dual.group[i] == self.dual.group[j]:
            self._steps += rules.logged_step(self._state, i, j, self._log[self._steps])[0]
        self._go_on()

    def _follow_rule(self, stop: int) -> None:
        settings, began = self.training.settings, time.perf_counter()
        rule = list(RULES).index(settings.rule)
        self._steps, self._ending = rules.record(
            self._state, rule, self._memory, settings.passes, self._tolerance, self._log, self._steps, stop
        )
        self.seconds += time.perf_counter() - began
        if self._ending != rules.CONVERGED or self._hopeless:
            return
        reached = Solution(self.dual, self._state.beta, self._state.gradient)
        if reached.violation > reached.tolerance(settings.tol) < self._tolerance:  # ν-SVC has a narrow margin.
            self._tolerance = max(reached.tolerance(settings.tol), self._tolerance / 10)
            self._go_on()
        elif reached.swamped or Solution.at(self.dual, reached.beta).violation > 2 * self._tolerance:
            self._ending = rules.STALLED  # Rounding has made the running gradient seem optimal.

    def _go_on(self) -> None:
        """Something has changed behind the rule's back, so its sweep so far proves nothing."""
        self._ending, self._memory[rules.CHANGED], self._memory[rules.QUIET] = rules.GOING, 1, 0

    def beta(self, position: int) -> Floats:
        """Replayed from the position last visited. A million steps take a few milliseconds."""
        visited, beta = self._visited
        beta = beta.copy()
        _replay(self._log, visited, position, beta)
        self._visited = (position, beta)
        return beta

    def model_at(self, position: int, checkpoint: Checkpoint = carry_on, *, final: bool = True) -> Model:
        """With the running b of the step before. At the end of the run, `final` takes b from all free points."""
        solution = Solution.at(self.dual, self.beta(position), checkpoint).ended("running", position)
        if final and position == self._steps and self.status != "running":
            solution = solution.ended(self.status, position)
        elif position:
            thresholds = self._log[position - 1, [rules.FIRST_B, rules.LAST_B]][: len(self.dual.totals)]
            solution = replace(solution, running_b=thresholds)
        return Model.of(self.training, (solution,), recorded=True)

    @property
    def model(self) -> Model:
        return self.model_at(self._steps)

    def working(self, index: int) -> Working:
        entry = self._log[index].tolist()
        return Working.of(
            self.dual,
            int(entry[rules.I]),
            int(entry[rules.J]),
            (entry[rules.OLD_I], entry[rules.OLD_J]),
            (entry[rules.ERROR_I], entry[rules.ERROR_J]),
            entry[rules.K_IJ],
            entry[rules.OLD_B],
            (rules.Why(int(entry[rules.WHY_I])), rules.Why(int(entry[rules.WHY_J]))),
        )

    def history(self) -> History:
        if len(self._history) != self._steps:
            self._history = History(self._history.start, self._log[: self._steps])
        return self._history


@dataclass(frozen=True, eq=False)
class Step:
    """A step's pair of points (from 0), and the state after it."""

    run: Run
    index: int

    @property
    def i(self) -> int:
        return self.working.points[0]

    @property
    def j(self) -> int:
        return self.working.points[1]

    @lazy
    def working(self) -> Working:
        return self.run.working(self.index)

    @property
    def alpha(self) -> Floats:
        return np.abs(self.run.training.per_point(self.run.dual, self.run.beta(self.index + 1)))

    @property
    def b(self) -> float:
        return self._model.b

    @property
    def margin(self) -> float:
        return self._model.margin

    @property
    def objective(self) -> float:
        """The dual objective, which never falls."""
        return float(self.run.history().log[self.index, rules.DUAL])

    @lazy
    def _model(self) -> Model:
        return self.run.model_at(self.index + 1, final=False)


@compiled
def _replay(log: Floats, start: int, stop: int, beta: Floats) -> None:
    for k in range(start, stop):
        beta[int(log[k, rules.I])], beta[int(log[k, rules.J])] = log[k, rules.NEW_I], log[k, rules.NEW_J]
    for k in range(start - 1, stop - 1, -1):
        beta[int(log[k, rules.I])], beta[int(log[k, rules.J])] = log[k, rules.OLD_I], log[k, rules.OLD_J]


def trace(
    X: Any,
    y: Any = None,
    rule: str = "platt",
    max_steps: int = 1_000_000,
    passes: int = 40,
    *,
    classes: Sequence[Label] | None = None,
    **settings: Any,
) -> Run:
    """Record pure SMO under one rule. With more than two classes, `classes` names the two to separate."""
    training = prepare(X, y, Settings().but(rule=rule, max_steps=max_steps, passes=passes, **settings))
    return Run(training.only(pair_number(training, classes))).record()


def pair_number(training: Training, classes: Sequence[Label] | None) -> int:
    """Which of the training's duals separates these two classes."""
    if len(training.duals) == 1:
        return 0
    names = [label_text(label) for label in training.classes]
    for number, pair in enumerate(pairs(len(names))):
        if sorted(names[k] for k in pair) == sorted(map(label_text, classes or ())):
            return number
    raise InputError(f"A recorded run separates two classes. Name two of {', '.join(names)} as its classes.")
