"""A lesson's text and the things to try."""

import html

from PySide6.QtCore import Signal

from svmviz.app.session import Session
from svmviz.core.study.frame import Frame
from svmviz.io.lessons import Lesson, lessons
from svmviz.scene.identities import identities
from svmviz.scene.palette import Palette
from svmviz.scene.prose import paragraphs
from svmviz.ui.controls.widgets import Page, button, column, label, row
from svmviz.ui.panels.base import Panel


class LessonPanel(Panel):
    chosen = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lesson = lessons()[0]
        self.text = Page("The lesson's text")
        self.previous = button("Previous", "Open the lesson before this one.", lambda: self._turn(-1))
        self.next = button("Next", "Open the lesson after this one.", lambda: self._turn(1))
        self.place = label(role="muted")
        layout = column(self.text, row(self.previous, None, self.place, None, self.next, margin=4))
        layout.setSpacing(0)
        self.setLayout(layout)
        self.setMinimumHeight(21 * self.fontMetrics().height())  # A dock that shares a side gets no more.
        self.start(self.lesson)

    def start(self, lesson: Lesson) -> None:
        self.lesson, place = lesson, lessons().index(lesson) + 1
        self.place.setText(f"{place} of {len(lessons())}")
        self.previous.setEnabled(place > 1)
        self.next.setEnabled(place < len(lessons()))
        self._show(None)
        self.text.verticalScrollBar().setValue(0)
        self.refresh()

    def show_frame(self, frame: Frame) -> None:
        self._show(frame)

    def _show(self, frame: Frame | None) -> None:
        self.text.show_html(_page(self.lesson, frame, self.session.palette))

    def _turn(self, pages: int) -> None:
        self.chosen.emit(lessons()[lessons().index(self.lesson) + pages])


def _page(lesson: Lesson, frame: Frame | None, palette: Palette) -> str:
    page = f"<h3 style='margin:0'>{html.escape(lesson.title)}</h3>{paragraphs(lesson.text)}"
    if lesson.live_numbers and frame is not None:
        page += _box("Live numbers", identities(frame), palette.muted, palette)
    tasks = "".join(paragraphs(f"**{number}.** {task}") for number, task in enumerate(lesson.tasks, 1))
    return page + _box("Try this", tasks, palette.colour(0), palette)


def _box(heading: str, body: str, colour: str, palette: Palette) -> str:
    tint = palette.tinted(colour, 0.13)
    return (
        f"<table width='100%' cellspacing=0 cellpadding=7 bgcolor='{tint}' style='margin-top:6px'>"
        f"<tr><td><b style='color:{colour}'>{heading}</b>{body}</td></tr></table>"
    )
