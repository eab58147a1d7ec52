"""What the optimum is compared with: the user's own line, and pinned boundaries."""

from dataclasses import replace

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer, same_problem, training_of
from svmviz.core.study.looking import looked_at, with_settings
from svmviz.core.study.own_line import Attempt, Line
from svmviz.core.study.pins import MAX_PINS, Pin

_SETTLING_MS = 1400


class Comparing(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._document = session, session.document
        self._way: tuple[Attempt, Attempt, Line] | None = None
        """Where the settling line started, its goal, and its handles. It also stands for that one undo step."""
        self._moving = False
        self._settling = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_SETTLING_MS)
        self._settling.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._settling.valueChanged.connect(self._move)
        self._last = session.experiment
        self._pinning: list[object] = []
        """The owners of the jobs that solve for a pin. Each has its own, so that none cancels another."""
        self._document.changed.connect(self._on_change)
        self._document.replaced.connect(self._cancel_pinning)

    @property
    def settling(self) -> bool:
        return self._settling.state() == QVariantAnimation.State.Running

    def toggle_line(self) -> None:
        experiment = self._session.experiment
        if experiment.line_in_sight:
            self._document.edit("Remove your line", experiment.but(line=None))
        else:
            self._start_line()

    def _start_line(self) -> None:
        """A straight line competes with the linear C-SVC, in the plane, so the experiment becomes that."""
        old = self._session.experiment
        linear = with_settings(old, old.settings.but(svm="c-svc", kernel="linear")).live()
        try:
            if len(linear.names) != 2:
                raise InputError("Your own line needs two features. In a slice, press “Train on the two shown”.")
            if old.regression or len(linear.classes_trained) != 2:
                raise InputError("Your own line needs points of exactly two classes.")
            unit = training_of(linear).units.unit
        except InputError as error:
            self._session.refused.emit(str(error))
            return
        self._session.playback.go_to(None)
        if old.projection.kind != "slice":
            self._document.look(projection=looked_at(old, "slice", (0, 1)).projection, view=None)
        elif old.projection.features != (0, 1):
            self._document.look(projection=old.projected(features=(0, 1)).projection, view=None)
        now = self._session.experiment
        line = old.line or Line.first(now.view or now.fitted_view(), unit)
        if line is not old.line or linear.settings != old.settings:
            self._document.edit("Draw your line", now.but(settings=linear.settings, line=line))
        if linear.settings != old.settings:
            self._session.said.emit("Your line competes with C-SVC and the Linear kernel, so those are now chosen.")

    def reveal(self, revealed: bool) -> None:
        experiment = self._session.experiment
        if experiment.line is not None:
            name = "Show the optimum" if revealed else "Hide the optimum"
            self._document.edit(name, experiment.but(line=replace(experiment.line, revealed=revealed)))

    def settle(self) -> None:
        frame, line = self._solved(), self._session.experiment.line
        if frame and line and (mine := frame.attempt(line)) and frame.best_attempt:
            self._way = (mine, frame.best_attempt, line)
            self._settling.stop()
            self._settling.start()

    def _move(self, share: float) -> None:
        if self._way is None:
            return
        start, goal, line = self._way
        if (between := start.towards(goal, share)).w.any():
            moved = replace(between.line_like(line), revealed=line.revealed or share == 1)
            self._moving = True
            self._document.edit("Settle your line", self._session.experiment.but(line=moved), self._way)
            self._moving = False

    def _on_change(self) -> None:
        """A drag, Undo or another problem stops the line where it is."""
        last, self._last = self._last, self._session.experiment
        if not self._moving and (last.line is not self._last.line or not same_problem(last, self._last)):
            self._settling.stop()

    def pin(self) -> None:
        """Keep the boundary that is on the canvas: the user's line if it stands alone, and otherwise the model's."""
        frame, asked = self._solved(), self._session.shown
        if frame and (asked.hides_optimum or not frame.provisional):
            self._keep(frame, asked)
            return
        # The user may well edit on before the final picture comes, so this moment's problem is solved on its own.
        self._pinning.append(owner := object())
        self._session.jobs.start(
            owner,
            lambda job: Trainer().frame(asked, job.checkpoint),
            lambda final: self._keep(final, asked),
            self._session.refused.emit,
        )

    def _keep(self, frame: Frame, asked: Experiment) -> None:
        now = self._session.shown
        if len(now.pins) >= MAX_PINS:
            self._session.refused.emit(f"There is room for {MAX_PINS} pins. Remove one first, with Shift+K.")
        elif now.names == asked.names and (pin := _pin_of(frame, asked)):
            self._document.edit("Pin the boundary", now.but(pins=(*now.pins, pin)))
        else:
            self._session.refused.emit("There is no boundary to pin just now.")

    def _cancel_pinning(self) -> None:
        while self._pinning:
            self._session.jobs.cancel(self._pinning.pop())

    def unpin(self, place: int = -1) -> None:
        if pins := self._session.experiment.pins:
            place %= len(pins)
            kept = pins[:place] + pins[place + 1 :]
            self._document.edit(f"Remove pin {place + 1}", self._session.experiment.but(pins=kept))

    def _solved(self) -> Frame | None:
        """The frame on the canvas, unless it belongs to an older problem."""
        frame = self._session.frame
        return frame if frame and same_problem(frame.experiment, self._session.experiment) else None


def _pin_of(frame: Frame, experiment: Experiment) -> Pin | None:
    if experiment.line and experiment.hides_optimum and (mine := frame.attempt(experiment.line)):
        return Pin.of_attempt(mine, "your line")
    if frame.model is None or frame.model.empty:
        return None
    return Pin.of(frame.model, "" if frame.position is None else f"step {frame.position:,}")
