"""The solver's thread. It always works on the newest request, and records the run ahead while it has none."""

import time
import traceback
from dataclasses import dataclass, replace
from functools import partial
from threading import Condition

from PySide6.QtCore import QObject, QThread, Signal

from svmviz.app.jobs import STACK_BYTES
from svmviz.core.errors import Cancelled
from svmviz.core.meanwhile import Meanwhile
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer
from svmviz.scene.canvas import Picture
from svmviz.scene.palette import Palette

_GRACE = 0.1
"""Seconds for which outdated work may go on. If every mouse move cancelled it, a drag would show nothing."""
_RECORDING_SLICE = 0.1
_INTERPRETING, _INTERPRETED_POINTS = 1.0, 500
"""Seconds for which a live picture of up to so many points may be worked on without machine code."""


@dataclass(frozen=True)
class Request:
    number: int
    experiment: Experiment
    palette: Palette
    warm: bool
    """Whether the solver may start from the last optimum."""
    final: bool
    """It only replaces a provisional picture of the same experiment."""


class Worker(QThread):
    pictured = Signal(int, object)
    """A request's number and its `Picture`, whose immutable frame holds α, b and the margin."""
    compiling = Signal()
    crashed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self._mailbox = Condition()
        self._waiting: Request | None = None
        self._stopping = False
        self._deadline = 0.0
        self._trainer = Trainer()
        self._meanwhile = Meanwhile()
        self._holds_interpreted = False

    def request(self, request: Request, *, urgent: bool) -> None:
        with self._mailbox:
            self._waiting = request
            if urgent:
                self._deadline = 0.0
            self._mailbox.notify()

    def stop(self) -> None:
        with self._mailbox:
            self._stopping = True
            self._mailbox.notify()
        self.wait()

    def run(self) -> None:
        while request := self._next():
            try:
                with self._prepared(request).in_this_thread():
                    self._serve(request)
            except Cancelled:
                pass
            except Exception as error:
                self._trainer = Trainer()
                self.pictured.emit(request.number, Picture(Frame(request.experiment, problem=repr(error)), [], []))
                self.crashed.emit(traceback.format_exc())

    def _next(self) -> Request | None:
        with self._mailbox:
            self._mailbox.wait_for(lambda: self._waiting or self._stopping)
            request, self._waiting = self._waiting, None
            return None if self._stopping else request

    def _prepared(self, request: Request) -> Meanwhile:
        """A request that needs exact digits gets no interpreting, and nothing that the trainer has kept from any."""
        exact = request.final or request.experiment.step is not None
        self._holds_interpreted |= self._meanwhile.has_interpreted
        if exact and self._holds_interpreted:
            self._trainer, self._holds_interpreted = Trainer(), False
        allowance = 0.0 if exact or len(request.experiment.points) > _INTERPRETED_POINTS else _INTERPRETING
        self._meanwhile = Meanwhile(self._checkpoint, partial(self._wait, request), allowance)
        return self._meanwhile

    def _serve(self, request: Request) -> None:
        while True:
            self._deadline = time.perf_counter() + _GRACE if request.warm else 0.0  # A fresh solve can wait.
            frame = self._trainer.frame(request.experiment, self._checkpoint, patience=0.01, warm=request.warm)
            _ = frame.model and frame.model.convex  # The panes ask, and a user's own kernel may take a moment to tell.
            picture = Picture.of(frame, request.palette, checkpoint=self._checkpoint)
            if self._holds_interpreted or self._meanwhile.has_interpreted:
                picture = replace(picture, frame=replace(picture.frame, provisional=True))
            self.pictured.emit(request.number, picture)
            run = self._trainer.run
            if run is None or frame.history is None or frame.run_status != "running":
                return
            self._deadline = 0.0
            run.record(checkpoint=self._checkpoint, patience=_RECORDING_SLICE)

    def _wait(self, request: Request) -> None:
        if self._waiting is not None:
            raise Cancelled
        if not request.final:
            self.compiling.emit()

    def _checkpoint(self) -> None:
        # Interpreting takes longer than the grace, so a drag would show nothing if it had to keep to it.
        excused = self._deadline and self._meanwhile.has_interpreted
        if self._stopping or (self._waiting is not None and time.perf_counter() > self._deadline and not excused):
            raise Cancelled
