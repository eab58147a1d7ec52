"""The solver's thread. It always works on the newest request, and records the run ahead while it has none."""

import time
import traceback
from dataclasses import dataclass
from threading import Condition
from typing import Any

from numba.core import event
from PySide6.QtCore import QObject, QThread, Signal

from svmviz.app.jobs import STACK_BYTES
from svmviz.core.errors import Cancelled
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer
from svmviz.scene.canvas import Picture
from svmviz.scene.palette import Palette

_GRACE = 0.1
"""Seconds for which outdated work may go on. If every mouse move cancelled it, a drag would show nothing."""
_RECORDING_SLICE = 0.1


@dataclass(frozen=True)
class Request:
    number: int
    experiment: Experiment
    palette: Palette
    warm: bool
    """Whether the picture may be provisional."""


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
        with event.install_listener("numba:compile", _OnCompile(self)):
            while request := self._next():
                try:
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

    def _serve(self, request: Request) -> None:
        while True:
            self._deadline = time.perf_counter() + _GRACE if request.warm else 0.0  # A fresh solve can wait.
            frame = self._trainer.frame(request.experiment, self._checkpoint, patience=0.01, warm=request.warm)
            _ = frame.model and frame.model.convex  # The panes ask, and a user's own kernel may take a moment to tell.
            self.pictured.emit(request.number, Picture.of(frame, request.palette, checkpoint=self._checkpoint))
            run = self._trainer.run
            if run is None or frame.history is None or frame.run_status != "running":
                return
            self._deadline = 0.0
            run.record(checkpoint=self._checkpoint, patience=_RECORDING_SLICE)

    def _checkpoint(self) -> None:
        if self._stopping or (self._waiting is not None and time.perf_counter() > self._deadline):
            raise Cancelled


class _OnCompile(event.Listener):
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def on_start(self, event: Any) -> None:
        self._worker.compiling.emit()

    def on_end(self, event: Any) -> None:
        pass
