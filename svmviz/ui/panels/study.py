"""A panel that trains models of its own."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer

from svmviz.app.jobs import Callback, Work, ignore
from svmviz.app.session import Session
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, same_problem
from svmviz.ui.controls.text import Message
from svmviz.ui.panels.base import Panel


class Study(Panel):
    """A panel with training of its own, which it repeats in the background when the problem has changed."""

    draws_frame = False
    """Whether its picture needs only the current frame, and none of that training."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.message = Message()
        self._studied: Experiment | None = None
        self._working = False
        self.asked = False
        """Whether the user asked for the latest study, which otherwise only followed a change."""
        self._palette = session.palette
        self._lull = QTimer(self, singleShot=True, interval=150)
        self._lull.timeout.connect(lambda: self.restart(asked=False))
        session.document.replaced.connect(self._start_over)

    def set_active(self, active: bool) -> None:
        """Unfinished work is dropped when the panel goes out of sight. A result is kept."""
        if not active and (self._working or self._lull.isActive()):
            self._drop_work()
        elif active and not self._result_holds:
            self._studied = None
        super().set_active(active)

    def _drop_work(self) -> None:
        self.session.jobs.cancel(self)
        self._lull.stop()
        self._studied, self._working = None, False

    def _start_over(self) -> None:
        self._drop_work()
        self.say("")
        self.clear()

    @property
    def up_to_date(self) -> bool:
        return self.draws_frame or self._result_holds

    @property
    def _result_holds(self) -> bool:
        return self._studied is not None and not self.outdated(self._studied, self.session.experiment)

    def show_frame(self, frame: Frame) -> None:
        if self._studied is None:
            self.restart(asked=False)
        elif self.outdated(self._studied, self.session.experiment):
            self.say("Updating…")
            self._lull.start()
        if self._palette != self.session.palette:
            self._palette = self.session.palette
            self.redraw()

    def outdated(self, old: Experiment, new: Experiment) -> bool:
        return not same_problem(old, new) or old.pair != new.pair or old.test is not new.test

    def restart(self, *, asked: bool = True) -> None:
        self._lull.stop()
        self._studied, self.asked = self.session.experiment, asked
        self.session.jobs.cancel(self)
        self.study(self._studied)

    def study(self, experiment: Experiment) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        """Show the result again, in the session's palette."""

    def work(self, work: Work, done: Callback, reported: Callback = ignore) -> None:
        def finished(result: Any) -> None:
            self._working = False
            self.say("")
            done(result)

        self._working = True
        self.say("Working…")
        self.session.jobs.start(self, work, finished, self.fail, reported)

    def say(self, text: str, role: str = "muted") -> None:
        self.message.say(text, role)

    def fail(self, text: str) -> None:
        """It is an error only where the user asked for the work. Otherwise it just says what the panel waits for."""
        self._working, frame = False, self.session.frame
        is_advised = frame is not None and frame.model is None  # The pane's foot says why there is none.
        if self.asked:
            self.say(text, "error")
        else:
            self.say("" if is_advised else text)
        self.clear()

    def clear(self) -> None:
        """Drop the last result, which belongs to an older problem."""


def with_settings_of(old: Experiment, new: Experiment, names: Iterable[str]) -> Experiment:
    """The new experiment with these settings as they were. A study does not mind those that it varies by itself."""
    return new.but(settings=replace(new.settings, **{name: getattr(old.settings, name) for name in names}))
