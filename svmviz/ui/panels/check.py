"""Check my SMO: a student's trace or answer, judged against the points on the canvas."""

from pathlib import Path

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.grading.check import Report, check
from svmviz.core.notation import number
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer, training_of
from svmviz.io.answer import read_answer
from svmviz.scene.multiples import answer_sheet
from svmviz.ui.controls.widgets import TextTable, ask_path, button, column, label, row
from svmviz.ui.panels.base import Drawing, Study
from svmviz.ui.render.scene_view import SheetView


class CheckPanel(Study):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._path: Path | None = None
        self._result: tuple[Frame, Report] | None = None
        self.settings, self.diagnosis = label(role="muted", wrap=True), label(wrap=True)
        self.table = TextTable("Comparison", "Your numbers beside the right ones.", ("", "Yours", "Right"))
        self.sheet = SheetView("Your boundary over svmviz's")
        self.open = button("Open my answer…", "Choose your trace, or your final α and b.", self._choose)
        self.again = button("Check again", "Read the file again, after you have changed your program.", self.restart)
        self.sheet.setMinimumHeight(14 * self.fontMetrics().height())
        buttons = row(self.open, self.again, None, self.export_button())
        layout = column(self.settings, buttons, self.message, self.diagnosis, self.table, self.sheet, None, margin=9)
        layout.setStretchFactor(self.sheet, 1)
        self.setLayout(layout)

    def _choose(self) -> None:
        if path := ask_path(self, "Open your answer", {"All files (*)": ""}):
            self._path = path
            self.restart()

    def study(self, experiment: Experiment) -> None:
        path, self._result = self._path, None
        settings = experiment.settings.resolved(experiment.dataset().X)
        self.settings.setText(f"Your program must use the canvas's points and settings: {settings.caption()}.")
        self.diagnosis.setText("")
        self.sheet.hide()
        self.again.setEnabled(path is not None)
        self.table.show_rows([])
        if path is None:
            self.say("Open a CSV file with the columns step, i, j, alpha_i, alpha_j and b, or with your final α and b.")
            return

        self.session.document.inputs.add(path)

        def work(job: Job) -> tuple[Frame, Report]:
            report = check(training_of(experiment), read_answer(path), job.checkpoint)
            return Trainer().frame(experiment.but(step=None, view=None), job.checkpoint), report

        self.work(work, self._finish)

    def _finish(self, result: tuple[Frame, Report]) -> None:
        self._result, report = result, result[1]
        self.say("✓ No fault found" if report.ok else "✗ There is a fault", "muted" if report.ok else "error")
        self.diagnosis.setText(report.diagnosis)
        self.table.show_rows([(name, number(theirs, 6), number(right, 6)) for name, theirs, right in report.comparison])
        self.redraw()

    def redraw(self) -> None:
        if draw := self.drawing():
            self.sheet.show()
            self.sheet.show_sheet(draw(self.session.palette), self.session.palette)

    def drawing(self) -> Drawing | None:
        result = self._result
        return result and (lambda palette: answer_sheet(result[0], result[1].theirs, palette))
