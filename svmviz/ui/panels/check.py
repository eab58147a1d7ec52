"""Check my SMO: a student's submission, judged against the points on the canvas."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSizePolicy

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.grading.check import Checker
from svmviz.core.grading.report import Report
from svmviz.core.grading.submission import Submission
from svmviz.core.notation import number
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer, same_problem, training_of
from svmviz.export.snippets import LANGUAGES, snippet
from svmviz.io.submission import parse_submission, read_submission
from svmviz.scene.submission import submission_sheet
from svmviz.ui.controls.fold import Fold
from svmviz.ui.controls.layouts import column, holding, row
from svmviz.ui.controls.questions import ALL_FILES, ask_path
from svmviz.ui.controls.text import label
from svmviz.ui.controls.text_table import TextTable
from svmviz.ui.controls.widgets import button, combo
from svmviz.ui.panels.base import Drawing
from svmviz.ui.panels.study import Study
from svmviz.ui.render.sheet_view import SheetView

_INVITATION = "Open or paste the steps that your program printed, or its final α and b."
_ROLES = {"right": "heading", "short": "heading", "wrong": "error"}


class CheckPanel(Study):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._read: Callable[[], Submission] | None = None
        self._result: tuple[Frame, Report] | None = None
        self._resolved = session.experiment.settings
        self.settings, self.diagnosis, self.code = label(role="muted", wrap=True), label(wrap=True), label(wrap=True)
        self.code.setStyleSheet("font-family: Consolas, Menlo, 'DejaVu Sans Mono', monospace;")
        self.code.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for text in self.diagnosis, self.code:
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table = TextTable("Comparison", "Your numbers beside the right ones.", ("", "Yours", "Right"))
        self.sheet = SheetView("Your model against svmviz's")
        self.sheet.setMinimumHeight(18 * self.fontMetrics().height())

        self.open = button("Open…", "Choose a file with your trace, or your final α and b.", self._choose)
        self.paste = button("Paste", "Check your program's output, from the clipboard.", self._paste)
        self.again = button("Check again", "Read the file again, after you have changed your program.", self.restart)
        self.watch = button("Watch", "Show your run on the canvas, with its numbers in the Step pane.", self._watch)
        self.language = combo("Language", "Your program's language.", LANGUAGES, lambda _: self._show_code())
        self.copy = button("Copy", "Put these lines on the clipboard.", self._copy)
        lines = holding(column(row(self.language, None, self.copy), self.code))
        self.lines = Fold("Lines for your program", "What to add to your SMO, to have it checked.", lines, lambda: None)
        self.lines.button.setChecked(True)
        self._uses = holding(row(self.watch, None, self.export_button()))
        report = self.message, self.diagnosis, self.table, self._uses, self.sheet
        self.setLayout(
            column(self.settings, row(self.open, self.paste, self.again, None), *report, self.lines, None, margin=9)
        )
        self.clear()

    def set_up(self, **options: Any) -> None:
        if "submission" in options:
            self._read = lambda: options["submission"]

    def _choose(self) -> None:
        if path := ask_path(self, "Open your program's output", ALL_FILES):
            self.session.document.inputs.add(path)
            self._read = lambda: read_submission(path)
            self.restart()

    def _paste(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self._read = lambda: parse_submission(text)
            self.restart()
        else:
            self.say("The clipboard holds no text. Copy your program's output first.", "error")

    def study(self, experiment: Experiment) -> None:
        read = self._read
        self._resolved = experiment.settings.resolved(experiment.dataset().X)
        self.settings.setText(f"Your program must use the canvas's points and settings: {self._resolved.caption()}.")
        self._show_code()
        self.clear()
        self.again.setEnabled(read is not None)
        if read is None:
            self.say(_INVITATION)
            return

        def work(job: Job) -> tuple[Frame, Report]:
            report = Checker(training_of(experiment), job.checkpoint).check(read())
            return Trainer().frame(experiment.but(step=None, view=None), job.checkpoint), report

        self.work(work, self._finish)

    def _finish(self, result: tuple[Frame, Report]) -> None:
        self._result, report = result, result[1]
        self.say(report.heading, _ROLES[report.verdict])
        self.diagnosis.setText("\n\n".join(report.paragraphs))
        self.table.show_rows([(name, number(theirs, 6), number(right, 6)) for name, theirs, right in report.comparison])
        self.watch.setText("Show the last step" if report.ok else "Show the wrong step")
        self.lines.button.setChecked(False)
        self.diagnosis.show()
        self._uses.show()
        self.watch.setVisible(bool(report.run))
        self.sheet.setVisible(not report.run)
        self.redraw()
        if self.asked:  # A check that only follows an edit must not move the canvas.
            self._show_run()

    def _show_run(self) -> None:
        if self._result is None:
            return
        optimum, report = self._result
        if report.run and same_problem(optimum.experiment, self.session.experiment):
            self.session.playback.show_given(report.run)

    def _watch(self) -> None:
        self._show_run()
        self.place_requested.emit("step")

    def _show_code(self) -> None:
        self.code.setText(snippet(self.language.currentData(), self._resolved))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.code.text())
        self.session.said.emit("The lines are on the clipboard.")

    def clear(self) -> None:
        self._result = None
        self.table.show_rows([])
        for widget in self.diagnosis, self._uses, self.sheet:
            widget.hide()

    def redraw(self) -> None:
        if (draw := self.drawing()) and self.sheet.isVisibleTo(self):
            self.sheet.show_sheet(draw(self.session.palette), self.session.palette)

    def drawing(self) -> Drawing | None:
        result = self._result
        return result and (lambda palette: submission_sheet(*result, palette))
