"""Slow work other than the canvas's own: loading, searching, exporting."""

from __future__ import annotations

import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from threading import Event, Lock
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from svmviz.core.errors import Cancelled, InputError
from svmviz.core.meanwhile import Meanwhile

Work = Callable[["Job"], Any]
Callback = Callable[[Any], object]
Result = TypeVar("Result")
STACK_BYTES = 16 * 2**20
"""For any thread that may compile. numba recurses deeply, and macOS gives Qt's threads only 512 KB."""
_DRAWING = 0.02  # Seconds for which a job waits, at most, for its progress to be drawn.


def ignore(progress: object) -> None:
    pass


class Job(QThread):
    """Runs `work(job)` on a thread of its own, and calls back on the window's. Once cancelled it says no more."""

    _posted = Signal(object)

    def __init__(self, jobs: Jobs, work: Work, done: Callback, failed: Callback, reported: Callback):
        super().__init__(jobs)
        self.setStackSize(STACK_BYTES)
        self._work, self._done, self._failed, self._reported = work, done, failed, reported
        self._crashed, self._cancelled = jobs.crashed.emit, False
        self._drawn = Event()
        self._drawn.set()
        self._posted.connect(self._deliver)

    def cancel(self) -> None:
        self._cancelled = True

    def checkpoint(self) -> None:
        if not self._drawn.is_set():  # Beside work on every core, the drawing would take five times as long.
            self._drawn.wait(_DRAWING)
            self._drawn.set()
        if self._cancelled:
            raise Cancelled

    def report(self, progress: object) -> None:
        self.checkpoint()
        self._drawn.clear()
        self._posted.emit(partial(self._show, progress))

    def _show(self, progress: object) -> None:
        self._reported(progress)
        QTimer.singleShot(1, self, self._drawn.set)

    def run(self) -> None:
        try:
            with Meanwhile(self.checkpoint).in_this_thread():
                self._posted.emit(partial(self._done, self._work(self)))
        except Cancelled:
            pass
        except InputError as error:
            self._posted.emit(partial(self._failed, str(error)))
        except Exception as error:
            self._posted.emit(partial(self._crashed, traceback.format_exc()))
            self._posted.emit(partial(self._failed, f"This could not be finished: {error!r}."))

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._cancelled:
            call()


class Jobs(QObject):
    """Each owner has at most one job that counts. Starting another cancels it."""

    crashed = Signal(str)
    save_ended = Signal(bool)
    """True if the file was written."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: dict[Job, object] = {}
        self.saving: set[Path] = set()
        """The files that were asked for and are not written yet."""
        self._turns: dict[Path, Lock] = defaultdict(Lock)

    @property
    def idle(self) -> bool:
        return not self._running

    def start(self, owner: object, work: Work, done: Callback, failed: Callback, reported: Callback = ignore) -> None:
        self.cancel(owner)
        job = Job(self, work, done, failed, reported)
        self._running[job] = owner
        job.finished.connect(self._forget)
        job.start()

    def save(self, path: Path, work: Work, done: Callback, failed: Callback, reported: Callback = ignore) -> None:
        """Start a job that writes `path`, which is its owner. Unless it is cancelled by name, it finishes."""
        turn = self._turns[path]

        def write(job: Job) -> Any:
            with turn:  # An earlier save of this file must not land on top of this one.
                job.checkpoint()
                return work(job)

        def end(tell: Callback, written: bool, result: object) -> None:
            self.saving.discard(path)
            tell(result)
            self.save_ended.emit(written)

        self.start(path, write, partial(end, done, True), partial(end, failed, False), reported)
        self.saving.add(path)

    def cancel(self, owner: object) -> None:
        self.saving.discard(owner)
        for job, its_owner in self._running.items():
            if its_owner == owner:
                job.cancel()

    def stop(self) -> None:
        """Let the saves finish, and end the rest. Qt aborts the program if it ends while a thread is running."""
        for job, owner in self._running.items():
            if owner not in self.saving:
                job.cancel()
        for job in self._running:
            job.wait()

    def _forget(self) -> None:
        job = self.sender()
        assert isinstance(job, Job)
        job.wait()
        del self._running[job]
        job.deleteLater()


def paced(results: Iterable[Result], seconds: float = 0.1) -> Iterator[Result]:
    """The first and last results, and only as many between them as the window can draw."""
    due, skipped = 0.0, []
    for result in results:
        skipped = [result]
        if time.monotonic() >= due:
            due = time.monotonic() + seconds
            yield skipped.pop()
    yield from skipped
