"""Exporting a range of steps with their arithmetic, or the whole run as a table."""

import math
from pathlib import Path

from PySide6.QtWidgets import QWidget

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.study.frame import run_of
from svmviz.export.trace import trace_csv
from svmviz.export.worked import worked_solution
from svmviz.io.atomic import write_atomically
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.widgets import combo, spin
from svmviz.ui.dialogs.base import Dialog
from svmviz.ui.dialogs.saving import ask_output

_KINDS = {"md": "Worked solution in Markdown", "tex": "Worked solution in LaTeX", "csv": "The whole run as CSV"}


class WorkedDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Export steps", "Save…")
        self._experiment = session.experiment
        most, here = self._experiment.settings.max_steps, session.playback.position or 1
        self.kind = combo("Format", "A document to read, or a table for a program.", _KINDS, self._choose)
        self.first = spin("First step", "The first step to write out.", 1, most, here)
        self.last = spin("Last step", "The last step to write out. The run may end before it.", 1, most, here + 4)
        self.form.addRow("Format", self.kind)
        self.form.addRow("Steps", row(self.first, "to", self.last))
        self.setLayout(column(self.form, self.message, self.buttons, margin=12))

    def _choose(self, kind: str) -> None:
        for box in self.first, self.last:
            box.setEnabled(kind != "csv")

    def confirm(self) -> None:
        experiment, kind, first, last = self._experiment, self.kind.currentData(), self.first.value(), self.last.value()
        kinds, name = {f"{_KINDS[kind]} (*.{kind})": kind}, f"{Path(experiment.name).stem} steps"
        path = ask_output(self, self.session, "Save the steps", kinds, name)
        if path is None:
            return

        def work(job: Job) -> None:
            run = run_of(experiment, job.checkpoint).record(math.inf if kind == "csv" else last, job.checkpoint)
            if kind == "csv":
                write_atomically(path, trace_csv(run, job.checkpoint))
            else:
                data, end = experiment.dataset(), min(last, len(run))
                text = worked_solution(
                    run, first, end, kind == "tex", data.feature_names, data.label_name, job.checkpoint
                )
                write_atomically(path, text.encode())

        self.save(path, work)
