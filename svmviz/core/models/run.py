"""A recorded run of pure SMO, any step of which can be revisited."""

from __future__ import annotations

import math
import operator
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.data.dataset import Label
from svmviz.core.display import Displayed
from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.fast.solver import solve
from svmviz.core.lazy import lazy
from svmviz.core.models.model import Model
from svmviz.core.smo import log as column
from svmviz.core.smo import recording
from svmviz.core.smo.history import History
from svmviz.core.smo.rules import Why, new_memory, rule_number
from svmviz.core.smo.working import Working
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.row_sums import row_sums
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.solution import Solution, Status
from svmviz.core.svm.svm_types import pair_number
from svmviz.core.svm.tiles import suits_tiles
from svmviz.core.svm.training import Training, prepare
from svmviz.core.svm.verification import verified

Pick = tuple[int, int, int]
"""A pair chosen by hand: after this many steps, optimise these two variables."""

_WORK_PER_CHUNK = 1 << 19  # Array elements. More would be slower to cancel, and fewer would spend the time in Python.
_HOPELESS_STEPS = 1000  # Enough to show α growing without end, and few enough to play through.
_FRESH_STARTS = 3  # From a recomputed gradient, before a stall. One mends drift, and more seldom beat rounding.
_STATUSES: dict[int, Status] = {
    recording.GOING: "capped",
    recording.CONVERGED: "converged",
    recording.STALLED: "stalled",
}


class Run(Displayed):
    """The steps of one rule on one two-class, one-class or regression problem.

    A *position* counts the steps taken, from 0 at the start to `len(run)`. `run[k]` leads from position k to k + 1.

    Which pair a rule chooses can depend on rounding, and so on the processor. Given what `taken` returned for an
    earlier run, with that run's picks, this one takes the same steps first, and then goes on with its rule.
    """

    def __init__(
        self,
        training: Training,
        picks: Sequence[Pick] = (),
        checkpoint: Checkpoint = carry_on,
        *,
        taken: Ints | None = None,
    ) -> None:
        (self.dual,), settings = training.duals, training.settings
        self.training = training
        self.limit = settings.max_steps
        self.seconds = 0.0
        self._picks = sorted(pick for pick in picks if max(pick[1:]) < len(self.dual))
        self._taken = np.array(() if taken is None else taken, np.int64, order="C").reshape(-1, 4)
        if not _are_steps(self._taken, self.dual):
            raise InputError("The saved steps do not belong to these points and settings.")
        self._strayed, self._fresh_starts = False, 0
        start = _start(self.dual, settings.tol, checkpoint)
        self._state = self.dual.state(start.beta.copy(), start.gradient.copy(), start.thresholds.copy())
        self._memory = new_memory(settings.seed)
        self._log, self._steps, self._ending = np.empty((1024, column.WIDTH)), 0, recording.GOING
        self._history = History(start, self._log[:0])
        self._tolerance, self._reached = settings.tol, start
        self._visited = (0, start.beta)
        # Without a margin SMO would never end, so only enough of it is recorded to show that.
        may_lack_margin = self.dual.hard or settings.svm == "nu-svc"
        self._hopeless = may_lack_margin and solve(self.dual, settings.tol, checkpoint).status == "not separable"

    def __repr__(self) -> str:
        return f"<Run: {self.training.settings.caption()}; {self.status}, {self._steps:,} steps>"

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
        if self._ending == recording.GOING and self._steps < self._stop:
            return "running"
        if self._hopeless:
            return "not separable"
        return _STATUSES[self._ending]

    @property
    def _stop(self) -> int:
        return min(self.limit, max(_HOPELESS_STEPS, len(self._taken))) if self._hopeless else self.limit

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

    def taken(self, position: int) -> Ints:
        """The choices that lead to a position: a row (i, j, why i, why j) for each step."""
        return self._log[: min(position, self._steps), column.CHOICE].astype(np.int64)

    def _record_chunk(self) -> None:
        stop = min(self._steps + 1 + _WORK_PER_CHUNK // (len(self.dual) + 64), max(self._stop, self._steps + 1))
        if stop > len(self._log):
            # Frames hold views of the old log, which stay as they are.
            grown = np.empty((max(stop, min(4 * len(self._log), self.limit)), column.WIDTH))
            grown[: self._steps] = self._log[: self._steps]
            self._log = grown
        if self._strayed and self._steps < len(self._taken):
            self._retake(stop)
        elif self._picks and self._picks[0][0] == self._steps:
            self._take_pick()
        else:
            self._follow_rule(min(stop, self._picks[0][0]) if self._picks else stop)
        if self._ending != recording.GOING and self._steps < len(self._taken):
            # The earlier run was rounded differently. Until now the rule has kept pace, so that its memory is right.
            self._strayed = True
            self._go_on()

    def _retake(self, stop: int) -> None:
        choices = self._taken[self._steps : stop]
        count = recording.follow_choices(self._state, choices, self._log[self._steps :])
        self._steps += count
        if count < len(choices):
            self._taken = self._taken[: self._steps]
        self._picks = [pick for pick in self._picks if pick[0] >= self._steps]

    def _take_pick(self) -> None:
        _, i, j = self._picks.pop(0)
        choices, entry = np.array([[i, j, Why.BY_HAND, Why.BY_HAND]], np.int64), self._log[self._steps]
        # Where the choices are known already, they say whether the pick was taken.
        if _are_steps(choices, self.dual) and (self._taken[self._steps :][:1] == choices).all():
            recording.follow_choices(self._state, choices, entry[None])
            self._steps += bool(
                entry[column.NEW_I] != entry[column.OLD_I] or entry[column.NEW_J] != entry[column.OLD_J]
            )
        self._go_on()

    def _follow_rule(self, stop: int) -> None:
        settings, began = self.training.settings, time.perf_counter()
        rule, passes = rule_number(settings.rule), settings.passes
        self._steps, self._ending = recording.follow_rule(
            self._state, rule, self._memory, passes, self._tolerance, self._log, self._steps, stop, self._taken
        )
        self.seconds += time.perf_counter() - began
        if self._ending != recording.CONVERGED or self._hopeless:
            return
        reached = Solution(self.dual, self._state.beta, self._state.gradient)
        if reached.violation > reached.tolerance(settings.tol) < self._tolerance:  # ν-SVC has a narrow margin.
            self._tolerance = max(reached.tolerance(settings.tol), self._tolerance / 10)
            self._go_on()
        else:
            self._verify()

    def _verify(self) -> None:
        """The running gradient says that the run is done, but it has gathered the rounding of every step."""
        fresh = Solution.at(self.dual, self._state.beta.copy())
        self._reached = verified(fresh, self.training.settings.tol, carry_on)
        if self._reached.status == "converged":
            return
        if self._fresh_starts == _FRESH_STARTS or self._reached.margin_is_noise:
            self._ending = recording.STALLED
            return
        self._state.gradient[:] = self._reached.gradient
        self._fresh_starts, self._tolerance = self._fresh_starts + 1, self._tolerance / 2
        self._go_on()

    def _go_on(self) -> None:
        """Something has changed behind the rule's back, so its sweep so far proves nothing."""
        self._ending, self._memory.num_changed, self._memory.quiet_sweeps = recording.GOING, 1, 0

    def beta(self, position: int) -> Floats:
        """Replayed from the position last visited. A million steps take a few milliseconds."""
        visited, beta = self._visited
        beta = beta.copy()
        column.wind(self._log, visited, position, beta)
        self._visited = (position, beta)
        return beta

    def _solution_at(self, position: int, checkpoint: Checkpoint) -> Solution:
        dual, beta = self.dual, self.beta(position)
        if suits_tiles(dual.kernel, dual.points) and len(dual.gram):  # The steps have needed it already.
            used = beta.nonzero()[0]
            return Solution(dual, beta, row_sums(dual.gram, used, beta[used]) - dual.target)
        return Solution.at(dual, beta, checkpoint)

    def model_at(self, position: int, checkpoint: Checkpoint = carry_on, *, final: bool = True) -> Model:
        """With the running b of the step before. At the end of the run, `final` takes b from all free points."""
        at_end = final and position == self._steps and self.status != "running"
        converged = at_end and self.status == "converged"
        solution = self._reached if converged else self._solution_at(position, checkpoint)
        solution = solution.ended("running", position)
        if at_end:
            solution = solution.ended(self.status, position)
        elif position:
            thresholds = self._log[position - 1, [column.FIRST_B, column.LAST_B]][: len(self.dual.totals)]
            solution = replace(solution, running_b=thresholds)
        return Model.of(self.training, (solution,), recorded=True)

    @property
    def model(self) -> Model:
        return self.model_at(self._steps)

    def working(self, index: int) -> Working:
        entry = self._log[index].tolist()
        return Working.of(
            self.dual,
            int(entry[column.I]),
            int(entry[column.J]),
            (entry[column.OLD_I], entry[column.OLD_J]),
            (entry[column.ERROR_I], entry[column.ERROR_J]),
            entry[column.K_IJ],
            entry[column.OLD_B],
            (Why(int(entry[column.WHY_I])), Why(int(entry[column.WHY_J]))),
        )

    def history(self) -> History:
        if len(self._history) != self._steps:
            self._history = History(self._history.start, self._log[: self._steps])
        return self._history


@dataclass(frozen=True, eq=False)
class Step(Displayed):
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
        return float(self.run.history().log[self.index, column.DUAL])

    @lazy
    def _model(self) -> Model:
        return self.run.model_at(self.index + 1, final=False)


def _start(dual: Dual, tol: float, checkpoint: Checkpoint) -> Solution:
    """The last digits of this gradient decide pairs, and version 1 experiments find their step by running again."""
    beta = dual.start()
    products = dual.expansion(beta).by_series(dual.points, checkpoint, sure_signs=False, harmless=tol)
    return Solution(dual, beta, products - dual.target)


def _are_steps(choices: Ints, dual: Dual) -> bool:
    """Whether each row names two variables of one group, and two reasons. Compiled code checks no index."""
    i, j, why = choices[:, column.I], choices[:, column.J], choices[:, column.WHY_I :]
    if (choices < 0).any() or (np.maximum(i, j) >= len(dual)).any() or (why > max(Why)).any():
        return False
    return bool(((i != j) & (dual.group[i] == dual.group[j])).all())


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
    return Run(training.only(pair_number(training.classes.tolist(), classes))).record()
