"""What all panels share: they follow the session while they can be seen, and cost nothing while they cannot."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, same_problem
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.text import Message
from svmviz.ui.controls.widgets import button

Drawing = Callable[[Palette], Sheet]
"""It holds only frozen values, so that it can be called on any thread."""


class Panel(QWidget):
    export_requested = Signal()
    place_requested = Signal(str)
    """Asks for another panel to be brought into sight, by its key."""
    rest_ms = 0
    """While `hurried`, the least time between two of this panel's frames. It leaves the canvas more."""
    needs_picture = True
    """Whether the pane hides it until a new experiment's first picture, as it would still show the last one's."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.active = False
        self._rest, self._behind = QTimer(self, singleShot=True, interval=self.rest_ms), False
        self._rest.timeout.connect(lambda: self.refresh() if self._behind else None)
        session.pictured.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # A search goes on while the window is minimised.
            self.set_active(False)

    def set_active(self, active: bool) -> None:
        self.active = active
        self.refresh()

    @property
    def hurried(self) -> bool:
        """Whether frames are coming too fast for this panel to show them all."""
        return self.session.playback.playing

    def refresh(self) -> None:
        self._behind = self.hurried and self._rest.isActive()
        if self.active and self.session.frame is not None and not self._behind:
            self.show_frame(self.session.frame)
            if self.rest_ms:
                self._rest.start()

    def show_frame(self, frame: Frame) -> None:
        raise NotImplementedError

    def set_up(self, **options: Any) -> None:
        """Put the controls where a lesson wants them."""

    def drawing(self) -> Drawing | None:
        """What Export would draw, if this panel has a picture."""
        return None

    @property
    def up_to_date(self) -> bool:
        """Whether `drawing` is of the experiment as it is now."""
        return True

    def export_button(self) -> QPushButton:
        return button("Export…", "Save this picture as a figure.", self.export_requested.emit)

    @property
    def hovered(self) -> list[int]:
        return self.session.hovered_rows.tolist() if self.session.numbers_hold else []


class Study(Panel):
    """A panel with training of its own, which it repeats in the background when the problem has changed."""

    draws_frame = False
    """Whether its picture needs only the current frame, and none of that training."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.message = Message()
        self._studied: Experiment | None = None
        self._working = self._asked = False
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
        self._studied, self._asked = self.session.experiment, asked
        self.session.jobs.cancel(self)
        self.study(self._studied)

    def study(self, experiment: Experiment) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        """Show the result again, in the session's palette."""

    def work(self, work: Callable[[Job], Any], done: Callable[[Any], object], reported: Any = lambda _: None) -> None:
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
        self.say("" if is_advised and not self._asked else text, "error" if self._asked else "muted")
        self.clear()

    def clear(self) -> None:
        """Drop the last result, which belongs to an older problem."""
