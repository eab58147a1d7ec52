"""From an experiment to a frame: the immutable state of training that every view draws."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.core.arrays import Ints, Mask
from svmviz.core.errors import Checkpoint, InputError, Remedy, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.models.evaluation import Score
from svmviz.core.models.given import GivenRun, Remark
from svmviz.core.models.model import Model, solved, solved_after
from svmviz.core.models.run import Run
from svmviz.core.smo.history import History
from svmviz.core.smo.log import CHOICE
from svmviz.core.smo.working import Working
from svmviz.core.study.edge_on import EdgeOn
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.facts import PointFacts
from svmviz.core.study.own_line import Attempt, Line
from svmviz.core.study.projection import Places, View, view_around, view_of_both
from svmviz.core.study.search import Validation
from svmviz.core.svm.solution import Status
from svmviz.core.svm.training import Training, prepare


@dataclass(frozen=True, eq=False)
class Frame:
    """α, b and the margin are those of `model`. Without a model, `problem` says what is missing."""

    experiment: Experiment
    model: Model | None = None
    problem: str = ""
    remedy: Remedy | None = None
    history: History | None = None
    """The recorded run so far. This and the rest are set only while stepping."""
    run_status: Status = "running"
    working: Working | None = None
    previous: Model | None = None
    """The model one step back, while its layer is on."""
    edge_on: EdgeOn | None = None
    """Set in the margin view."""
    provisional: bool = False
    """It came by a warm start. It is the optimum within the tolerance, but its last digits depend on earlier edits."""

    @property
    def position(self) -> int | None:
        return None if self.history is None else self.experiment.step

    @property
    def taken(self) -> Ints | None:
        """The pairs that lead to this step."""
        if self.history is None or self.experiment.given:
            return None
        return self.history.log[: self.position, CHOICE].astype(np.int64)

    @lazy
    def remark(self) -> Remark | None:
        """On this step, if the user's own program took it."""
        given = self.experiment.given
        return given.remark(self.position - 1) if given and self.position else None

    @lazy
    def training_score(self) -> Score | None:
        return Score.on_training(self.model) if self.model else None

    @lazy
    def facts(self) -> PointFacts | None:
        return PointFacts.of(self.model) if self.model else None

    @lazy
    def tested(self) -> Mask:
        """Which test points count. While one pair of many classes is shown, only its own do."""
        experiment, model = self.experiment, self.model
        labels = np.array(experiment.classes)[experiment.test_points.codes]
        if model and len(model.classes) < len(experiment.classes_trained):
            return np.isin(labels, model.classes)
        return np.ones(len(labels), bool)

    @lazy
    def test_score(self) -> Score | None:
        if not self.model or not self.tested.any():
            return None
        test = self.experiment.dataset(self.experiment.test_points).rows(self.tested)
        return Score.of(self.model, self.model.values(test.X), test.y)

    @property
    def unrivalled(self) -> Frame:
        """Without the user's line, for pictures that are about the optimum."""
        return self if self.experiment.line is None else replace(self, experiment=self.experiment.but(line=None))

    def attempt(self, line: Line) -> Attempt | None:
        """How a line does on this frame's problem. The line may be newer than the frame."""
        return Attempt.of(line, self.model.training) if self.model and self.experiment.straight else None

    @lazy
    def best_attempt(self) -> Attempt | None:
        return Attempt.best(self.model) if self.model and self.experiment.straight else None

    @property
    def drawn(self) -> Frame:
        """The frame as the canvas shows it. The margin view shows one pair of many classes."""
        return self._of_the_pair or self  # A frame that kept itself would hold its arrays until a full collection.

    @lazy
    def _of_the_pair(self) -> Frame | None:
        if self.edge_on is None or self.model is None or len(self.model.solutions) == 1:
            return None
        return replace(self, model=self.edge_on.optimum)

    @lazy
    def places(self) -> Places:
        if self.experiment.projection.kind != "margin":
            return self.experiment.places
        if self.edge_on is None or self.drawn.model is None:
            return Places(*(np.full_like(xy, np.nan) for xy in self.experiment.places))
        return self.edge_on.places(self.drawn.model)

    @lazy
    def view(self) -> View:
        """The margin view is fitted to the optimum too, so that it keeps still during a run."""
        if self.experiment.view is not None or self.edge_on is None:
            return self.experiment.view or self.experiment.fitted_view()
        return view_of_both(self.edge_on.view, view_around(np.vstack(self.places), 0.02))


def training_of(experiment: Experiment) -> Training:
    data, rows = experiment.dataset(), np.flatnonzero(~experiment.held_out)
    return prepare(data.X, data.y, experiment.training_settings, None if len(rows) == len(data) else rows)


def run_of(experiment: Experiment, checkpoint: Checkpoint = carry_on) -> Run:
    """The experiment's run, with nothing recorded yet."""
    training = training_of(experiment)
    problem = training.only(min(experiment.pair, len(training.duals) - 1))
    return Run(problem, experiment.picks, checkpoint, taken=experiment.taken)


def validation_of(experiment: Experiment, folds: int) -> Validation:
    """Cross-validation on the training points. The test points stay out of it."""
    data, rows = experiment.dataset(), np.flatnonzero(~experiment.held_out)
    return Validation(data.X, data.y, experiment.training_settings, folds, rows)


def same_problem(a: Experiment, b: Experiment) -> bool:
    """Whether the two have the same optimum and the same rule. Raising the step limit only continues a run."""
    same_split = a.holdout == b.holdout and (a.test is None) == (b.test is None)
    if not (a.points is b.points and a.classes == b.classes and same_split):
        return False
    return a.settings is b.settings or replace(a.settings, max_steps=b.settings.max_steps) == b.settings


class Trainer:
    """Makes frames. It keeps the last optimum and run, so that a new view or step does not train again."""

    def __init__(self) -> None:
        self._experiment = Experiment()
        # These belong to that experiment's problem, and are forgotten with it.
        self._optimum: Model | None = None
        self._provisional = False
        self._edge_on: EdgeOn | None = None
        self.run: Run | None = None
        # These outlast it: to start the next optimum from, and to keep the next margin view the same way up.
        self._last_optimum: Model | None = None
        self._last_edge_on: EdgeOn | None = None

    @staticmethod
    def holding(experiment: Experiment, trained: Model | Run) -> Trainer:
        """One that shows this model or run as the experiment's, rather than train its own."""
        trainer = Trainer()
        trainer._experiment = experiment
        trainer._optimum, trainer.run = (None, trained) if isinstance(trained, Run) else (trained, None)
        return trainer

    def frame(
        self,
        experiment: Experiment,
        checkpoint: Checkpoint = carry_on,
        patience: float = math.inf,
        *,
        warm: bool = False,
    ) -> Frame:
        """A step past the end of the run stands for the end or, after `patience` seconds, for as far as it has got.

        With `warm`, an optimum may start from the last one, and the frame is then `provisional`.
        """
        warm = warm and experiment.step is None
        self._forget_what_differs(experiment)
        if self._provisional and not warm:
            self._optimum = self._edge_on = None
        try:
            if experiment.step is None:
                frame = Frame(experiment, self._solved(experiment, checkpoint, warm), provisional=self._provisional)
            else:
                frame = self._stepped(experiment, experiment.step, checkpoint, patience)
            if frame.model and experiment.settings.kernel_type.own and len(experiment.test_points):
                # The user's own kernel may have no value at a test point, which the frame must say.
                frame.model.checked_values(experiment.dataset(experiment.test_points).X)
            if experiment.projection.kind != "margin":
                return frame
            if self._edge_on is None:
                optimum = self._solved(experiment, checkpoint, warm)
                self._edge_on = self._last_edge_on = EdgeOn.of(experiment, optimum, self._last_edge_on)
        except InputError as error:
            return Frame(experiment.but(step=None), problem=str(error), remedy=error.remedy)
        shown = frame.experiment.projected(mirrored=self._edge_on.mirrored)
        return replace(frame, experiment=shown, edge_on=self._edge_on)

    def _forget_what_differs(self, experiment: Experiment) -> None:
        last, self._experiment = self._experiment, experiment
        if not same_problem(experiment, last):
            self._optimum = self._edge_on = self.run = None
        if experiment.pair != last.pair or experiment.test is not last.test:
            self._edge_on = None
        too_long = self.run is not None and len(self.run) > experiment.settings.max_steps and not experiment.given
        other_choices = (experiment.pair, experiment.picks, experiment.given) != (last.pair, last.picks, last.given)
        if too_long or other_choices or experiment.taken is not last.taken:
            self.run = None

    def _solved(self, experiment: Experiment, checkpoint: Checkpoint, warm: bool) -> Model:
        if self._optimum is None:
            training = training_of(experiment)
            quick = solved_after(self._last_optimum, training, checkpoint) if warm and self._last_optimum else None
            self._optimum = self._last_optimum = quick or solved(training, checkpoint)
            self._provisional = quick is not None
        return self._optimum

    def _stepped(self, experiment: Experiment, step: int, checkpoint: Checkpoint, patience: float) -> Frame:
        if self.run is None:
            given = experiment.given
            self.run = GivenRun(training_of(experiment), given, checkpoint) if given else run_of(experiment, checkpoint)
        run = self.run
        run.limit = experiment.settings.max_steps
        run.record(step + 1, checkpoint, patience)
        position = min(step, len(run))
        ghost = position > 0 and "ghost" in experiment.layers
        return Frame(
            experiment.but(step=position),
            model=run.model_at(position, checkpoint),
            history=run.history(),
            run_status=run.status,
            working=run.working(position - 1) if position else None,
            previous=run.model_at(position - 1, checkpoint) if ghost else None,
        )
