"""Moving through the recorded run."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from svmviz.app.document import Document
from svmviz.core.models.given import Given
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import SPECS

SPEEDS = (1, 2, 5, 10, 20, 60, 200, 1000, 10_000, math.inf)
"""Steps a second."""
_END = int(SPECS["max_steps"].high)
"""The step that stands for a run's last, while it is not yet known which that is."""


class Playback(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._frame: Frame | None = None
        self._current = False
        self.speed: float = 20
        self._owed, self._last_tick = 0.0, 0.0
        """The steps that the clock has called for and that are not yet taken, and when they were last counted."""
        self._overdue = False
        """Whether the last tick found the solver still at work."""
        # A little over sixty ticks a second, which makes up for those that are lost while a pane is written.
        self._timer = QTimer(self, interval=15, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        document.changed.connect(self._on_change)
        document.replaced.connect(self._forget)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def length(self) -> int:
        """How many steps are recorded so far."""
        frame = self._frame
        return len(frame.history) if frame and frame.history is not None else 0

    @property
    def _complete(self) -> bool:
        frame = self._frame
        return frame is not None and frame.history is not None and frame.run_status != "running"

    @property
    def position(self) -> int | None:
        step = self._document.experiment.step
        return min(step, self.length) if step is not None and (self._complete or step == _END) else step

    def toggle(self) -> None:
        if self.playing:
            self.go_to(self.position)
            return
        if self.position is None or (self._complete and self.position == self.length):
            self.go_to(0)
        self._owed, self._last_tick = 0.0, time.perf_counter()
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.changed.emit()

    def go_to(self, position: int | None) -> None:
        """None returns to the live optimum, and leaves the run of the user's own program."""
        self.pause()
        experiment = self._document.experiment
        if position != experiment.step:
            self._document.look(step=position, given=None if position is None else experiment.given)

    def show_given(self, given: Given) -> None:
        self._forget()  # The old run's length is not this one's.
        self._document.look(step=given.opens_at, given=given)

    def step(self, by: int) -> None:
        """From live, a step either way goes to the start."""
        self.go_to(0 if self.position is None else max(self.position + by, 0))

    def go_to_end(self) -> None:
        self.go_to(_END)

    def _tick(self) -> None:
        now, position = time.perf_counter(), self.position
        self._owed += min(now - self._last_tick, 0.25) * min(self.speed, 1e12)
        self._last_tick = now
        self._overdue = not self._current
        if self._overdue:
            self._owed = min(self._owed, max(self.speed / 4, 1))  # Waiting must not end in a leap.
        elif position is not None and self._owed >= 1 and self._document.experiment.step != _END:
            steps, self._owed = divmod(self._owed, 1)
            self._document.look(step=min(position + int(steps), _END))

    def _forget(self) -> None:
        self._frame = None
        self.pause()

    def _on_change(self) -> None:
        self._current = False
        if self._document.experiment.step is None:
            self.pause()

    def follow(self, frame: Frame, *, current: bool) -> None:
        """Take note of the solver's newest frame, which is `current` if it answers the latest change."""
        self._frame, self._current, step = frame, current, self._document.experiment.step
        if step is None or not current:
            return
        if frame.history is None:  # There is nothing to train on.
            self.go_to(None)
        elif self._complete and step >= self.length:
            self.go_to(self.length)
        elif self.playing and self._overdue:
            self._tick()  # The solver can make the next picture while this one is painted.
