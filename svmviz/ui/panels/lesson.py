"""The strip that takes the user through a lesson, one task at a time."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from svmviz.app.session import Session
from svmviz.core.notation import shortened
from svmviz.core.study.conditions import Seen
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.pins import Pin
from svmviz.core.study.points import Points
from svmviz.io.lessons import Lesson, LessonTask, lessons
from svmviz.io.opening import Opened
from svmviz.scene.identities import identities
from svmviz.scene.prose import inline, paragraphs
from svmviz.ui.controls.layouts import column, holding, row
from svmviz.ui.controls.text import Page, label, rich_label
from svmviz.ui.controls.theme import close_button
from svmviz.ui.controls.widgets import button

_WHY_LINES = 5
_FEW_POINTS = 3  # Edits to more, in the course of one task, are the user's own work whatever the task asked for.


class LessonStrip(QFrame):
    pane_wanted = Signal(str, object)
    """A panel's key, and the options for its `set_up`."""
    running = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.lesson: Lesson | None = None
        self.place = 0
        self.done: set[int] = set()
        """The places of the tasks that are ticked off."""
        self._task: LessonTask | None = None
        self._asked_for: set[int] = set()
        """The points that were edited to get a tick."""
        self._pins: set[Pin] = set()
        """Those that were made to get a tick."""
        self.title, self.progress = label(role="heading"), rich_label()
        self.text, self.result = rich_label(wrap=True), rich_label(wrap=True)
        for words in self.text, self.result:
            words.setMinimumWidth(1)  # One very long word must not widen the window.
        policy = self.result.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # A tick must not move the canvas in the middle of a drag.
        self.result.setSizePolicy(policy)
        self.why = button("Why?", "Show or hide the idea behind this task.", self._refresh)
        self.why.setCheckable(True)
        self.previous = button("Back", "Go to the task before this one.", self.back)
        self.next = button("Next", "Go to the next task, whether or not this one is done.", self.forward)
        self.leave = close_button("Leave the lesson", "Leave the lesson, and keep its points.")
        self.leave.clicked.connect(self.finish)
        self.reason, self.numbers = Page("Why"), Page("Live numbers")
        self._pages = holding(row(self.reason, self.numbers))
        where, task = column(self.title, self.progress, spacing=1), column(self.text, self.result, spacing=1)
        line = row(where, task, row(self.why, self.previous, self.next, self.leave), spacing=18)
        line.setStretch(1, 1)
        layout = column(self._pages, line)  # Why? unfolds upwards, so that the buttons stay under the mouse.
        layout.setContentsMargins(10, 5, 6, 5)
        self.setLayout(layout)
        self.setProperty("role", "note")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()
        session.pictured.connect(self._watch)
        session.reported.connect(self._watch)
        session.document.replaced.connect(self.finish)

    def start(self, lesson: Lesson) -> None:
        document = self._session.document
        if document.open(Opened(lesson.experiment)):
            document.inputs |= lesson.inputs
            document.only_tried = partial(self._only_did_the_tasks, lesson)
            self.lesson, self.done, self._asked_for, self._pins = lesson, set(), set(), set()
            self._go_to(0)
            self.show()
            self.running.emit(True)

    def forward(self) -> None:
        """To the next task or, after the last, the next of our lessons."""
        if self.lesson and self.place + 1 < len(self.lesson.tasks):
            self._go_to(self.place + 1)
        elif after := self._neighbour(1):
            self.start(after)
        else:
            self.finish()

    def back(self) -> None:
        if self.lesson and self.place:
            self._go_to(self.place - 1)
        elif before := self._neighbour(-1):
            self.start(before)

    def finish(self) -> None:
        self.lesson = self._task = None
        self.hide()
        self.running.emit(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._refresh()

    def _neighbour(self, way: int) -> Lesson | None:
        ours = lessons()
        place = ours.index(self.lesson) + way if self.lesson in ours else -1
        return ours[place] if 0 <= place < len(ours) else None

    def _go_to(self, place: int) -> None:
        assert self.lesson is not None
        left, task, self._task = self._task, self.lesson.tasks[place], None  # Nothing ticks while its pane is set up.
        if left is None or (left.pane, left.options) != (task.pane, task.options):
            self.pane_wanted.emit(task.pane, task.options)
        self.place, self._task = place, task
        self._watch()
        self.reason.verticalScrollBar().setValue(0)

    def _watch(self) -> None:
        frame, task = self._session.frame, self._task
        if self.lesson and task and frame and self.place not in self.done:
            start = self.lesson.experiment
            if task.is_done(Seen(frame, start, self._session.readings)):
                self.done.add(self.place)
                edited = _edited(start.points, frame.experiment.points) - self._asked_for
                self._asked_for |= edited if len(edited) <= _FEW_POINTS else set()
                self._pins |= set(frame.experiment.pins) if task.is_about("pins") else set()
                if edited or frame.experiment.pins:
                    self._session.document.look()  # The title may lose its star.
        self._refresh()

    def _only_did_the_tasks(self, lesson: Lesson, start: Experiment, now: Experiment) -> bool:
        """Settings are a lesson's playthings. Points, pins and a line that no task asked for are the user's work."""
        return (
            _edited(start.points, now.points) <= self._asked_for
            and set(now.pins) <= self._pins.union(start.pins)
            and (now.line in (None, start.line) or any(task.is_about("line_") for task in lesson.tasks))
        )

    def _refresh(self) -> None:
        lesson, task, palette, frame = self.lesson, self._task, self._session.palette, self._session.frame
        if lesson is None or task is None:
            return
        count, ticked, green = len(lesson.tasks), self.place in self.done, palette.colour(2)
        where = f"Task {self.place + 1} of {count}"
        if lesson in lessons():
            where = f"Lesson {lessons().index(lesson) + 1} of {len(lessons())}, task {self.place + 1} of {count}"
        marks = (
            f"<font color='{green}'>✓</font>" if k in self.done else "●" if k == self.place else "○"
            for k in range(count if count <= 8 else 0)
        )
        self.title.setText(shortened(lesson.title, 36))
        self.progress.setText(f"<font color='{palette.muted}'>{where}&nbsp; {' '.join(marks)}</font>")
        self.text.setText(inline(task.text))
        self.result.setText(
            f"<b style='color:{green}'>✓ Done.</b> {inline(task.result)}" if task.done else inline(task.result)
        )
        self.result.setVisible(ticked or not task.done)
        self.previous.setEnabled(self.place > 0 or self._neighbour(-1) is not None)
        self.next.setText("Next" if self.place + 1 < count or self._neighbour(1) else "Finish")
        self.next.setDefault(ticked)
        self.why.setEnabled(bool(task.why or task.live_numbers))
        self._pages.setVisible(self.why.isChecked() and self.why.isEnabled())
        self.numbers.setVisible(task.live_numbers)
        if self.why.isChecked():
            self.reason.show_html(paragraphs(task.why))
            self.numbers.show_html(identities(frame) if frame and task.live_numbers else "")
            self._fit_pages()

    def _fit_pages(self) -> None:
        """As tall as the text, up to a limit. Live numbers change, so they get all the room at once."""
        page, most = self.reason.document().clone(), _WHY_LINES * self.fontMetrics().height() + 14
        page.setTextWidth(self.width() - 24)
        fits = self._task is not None and not self._task.live_numbers
        self._pages.setFixedHeight(min(round(page.size().height()) + 2, most) if fits else most)


def _edited(before: Points, now: Points) -> set[int]:
    """The numbers under which the two have different points, or only one has a point."""
    shared, most = sorted((len(before), len(now)))
    old, new = before.coordinates[:shared], now.coordinates[:shared]
    if old.shape == new.shape:
        moved = (old != new).any(axis=1)
    else:  # Dropping features edits no point.
        moved = ~(old[:, :, None] == new[:, None, :]).any(axis=1).all(axis=1)
    return {*np.flatnonzero(moved | (before.codes[:shared] != now.codes[:shared])).tolist(), *range(shared, most)}
