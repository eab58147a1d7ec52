"""Test points, and how the model does on them."""

from functools import partial

from PySide6.QtCore import QSignalBlocker

from svmviz.app.session import Session
from svmviz.core.data.dataset import Dataset
from svmviz.core.errors import InputError
from svmviz.core.models.evaluation import Score, score_text
from svmviz.core.notation import counted, number
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, validation_of
from svmviz.io import read
from svmviz.io.opening import load_test_set
from svmviz.scene.scores import evaluation_sheet
from svmviz.ui.controls.folds_box import FoldsBox
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.questions import ALL_FILES, ask_path
from svmviz.ui.controls.text import label
from svmviz.ui.controls.widgets import button, spin
from svmviz.ui.panels.base import Drawing
from svmviz.ui.panels.study import Study
from svmviz.ui.render.sheet_view import SheetView


class EvaluationPanel(Study):
    rest_ms = 60
    draws_frame = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tip = "Set this share of each class aside. The model never sees those points, so they show how it generalises."
        self.share = spin("Held-out share", tip, 0, 90, 0, self._hold_out)
        self.share.setSuffix(" %")
        self.share.setSingleStep(10)
        self.file = button("Test file…", "Test on the points of another file, or stop doing so.", self._toggle_file)
        self.folds = FoldsBox(self.restart)
        self.scores, self.validation = label(wrap=True), label(wrap=True)
        self.sheet = SheetView("Confusion matrix and ROC curve", reflows=True)
        self.sheet.setMinimumHeight(13 * self.fontMetrics().height())
        folds = row("Cross-validation in", self.folds, self.validation)
        folds.setStretch(2, 1)
        holding_out = row("Hold out", self.share, self.file, None, self.export_button())
        self.setLayout(column(holding_out, self.scores, folds, self.message, self.sheet, margin=9))
        self._gesture = object()

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        experiment = self.session.experiment
        with QSignalBlocker(self.share):
            self.share.setValue(round(100 * experiment.holdout))
        self.share.setEnabled(experiment.test is None)
        self.file.setText("Test file…" if experiment.test is None else "Remove test set")
        lines = [_line("Training", frame.training_score), _line("Test", frame.test_score)] if frame.model else []
        self.scores.setText("\n".join(lines))
        self.sheet.show_sheet(evaluation_sheet(frame, self.session.palette), self.session.palette)

    @staticmethod
    def usual_drawing(frame: Frame) -> Drawing:
        return partial(evaluation_sheet, frame)

    def study(self, experiment: Experiment) -> None:
        folds, svm = self.folds.suited_to(experiment), experiment.settings.svm
        self.work(
            lambda job: validation_of(experiment, folds).score(job.checkpoint),
            lambda score: self.validation.setText(score_text(svm, score)),
        )

    def say(self, text: str, role: str = "muted") -> None:
        """Progress takes no line of its own, so that the pictures stay put."""
        super().say(text, role)
        self.message.hide()
        if text:
            self.validation.setText("…")

    def clear(self) -> None:
        self.validation.setText("no score yet")
        self.message.show()

    def _hold_out(self, percent: int) -> None:
        self.session.document.edit("Hold out points", self.session.experiment.but(holdout=percent / 100), self._gesture)

    def _toggle_file(self) -> None:
        session, origin = self.session, self.session.document.origin
        if session.experiment.test is not None:
            session.document.edit("Remove test set", session.experiment.but(test=None))
        elif path := ask_path(self, "Open a test set", ALL_FILES):
            experiment = session.experiment
            session.document.inputs.add(path)

            def refuse(cause: object) -> None:
                session.refused.emit(f"Cannot test on {path.name}. {cause}")

            def done(test: Dataset) -> None:
                """The experiment may have been edited while the file was read."""
                now = session.experiment
                if (now.names, now.settings.task) != (experiment.names, experiment.settings.task):
                    refuse("The features or the type changed while it was read. Open it again.")
                    return
                try:
                    session.document.edit("Load test set", now.with_test(test))
                except InputError as error:
                    refuse(error)

            session.jobs.start(
                self.file, lambda job: load_test_set(read(path).tables[0], experiment, origin), done, refuse
            )


def _line(name: str, score: Score | None) -> str:
    if score is None:
        return f"{name}: no points. Hold some out, or open a file."
    r2 = f", R² {number(score.r2)}" if score.regression else ""
    return f"{name}: {score}{r2} on {counted(len(score.truth), 'point')}"
