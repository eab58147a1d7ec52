"""The rules side by side on the same points."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QGridLayout

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.models.run import Run
from svmviz.core.notation import number
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer
from svmviz.core.study.race import race
from svmviz.core.svm.settings import RULES, SPECS
from svmviz.scene.multiples import race_sheet
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.text import label
from svmviz.ui.controls.text_table import TextTable
from svmviz.ui.controls.widgets import check_box, combo, slider
from svmviz.ui.panels.base import Drawing
from svmviz.ui.panels.study import Study, with_settings_of
from svmviz.ui.render.sheet_view import SheetView

_HEADINGS = ("Rule", "Result", "Steps", "Kernel values", "Time", "Dual objective")
_NOTCHES = 200


class RacePanel(Study):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.runs: list[Run] = []
        self._frame = Frame(session.experiment)
        tip, usual = SPECS["rule"].help, ("simplified", "platt", "second-order")
        self.rules = {
            key: check_box(name, tip, lambda _: self.restart(), checked=key in usual) for key, name in RULES.items()
        }
        tip = "Kernel values are counted as a solver that keeps each row would compute them."
        self.cost = combo("Cost", tip, {False: "Against steps", True: "Against kernel values"}, lambda _: self.redraw())
        self.moment = slider(
            "Step of the race", "Show every rule after this many steps.", _NOTCHES, lambda _: self.redraw()
        )
        self.moment.setValue(_NOTCHES)
        self.caption = label()
        self.caption.setMinimumWidth(self.fontMetrics().horizontalAdvance("Step 000,000"))
        self.table = TextTable("Results", "What each rule needed, and where it ended.", _HEADINGS)
        self.sheet = SheetView("Each rule's boundary, and its progress", reflows=True)
        self.sheet.setMinimumHeight(16 * self.fontMetrics().height())
        rules = QGridLayout()
        for place, widget in enumerate((*self.rules.values(), self.message)):
            rules.addWidget(widget, *divmod(place, 3))
        controls = row(self.caption, self.moment, self.cost, self.export_button())
        self.setLayout(column(rules, self.sheet, controls, self.table, margin=9))

    def set_up(self, **options: Any) -> None:
        for rule, box in self.rules.items():
            box.setChecked(rule in options["rules"])
        self.moment.setValue(_NOTCHES)
        self.restart()

    def outdated(self, old: Experiment, new: Experiment) -> bool:
        return old.projection != new.projection or super().outdated(old, with_settings_of(old, new, ["rule"]))

    def study(self, experiment: Experiment) -> None:
        rules = [key for key, box in self.rules.items() if box.isChecked()]
        if not rules:
            self.fail("Tick at least one rule.")
            return

        def work(job: Job) -> tuple[Frame, list[Run]]:
            optimum = Trainer().frame(experiment.live().but(view=None), job.checkpoint)
            return optimum, list(race(experiment, rules, job.checkpoint))

        self.work(work, lambda result: self._finish(*result))

    def _finish(self, optimum: Frame, runs: list[Run]) -> None:
        self._frame, self.runs = optimum, runs
        self.table.show_rows([_results(run) for run in runs])
        self.redraw()

    def clear(self) -> None:
        self.session.jobs.cancel(self.sheet)
        self.runs = []
        self.table.show_rows([])
        self.sheet.clear()

    @property
    def _position(self) -> int:
        """The slider is logarithmic, since the quickest rule may need a hundredth of the slowest's steps."""
        return round((max(map(len, self.runs)) + 1) ** (self.moment.sliderPosition() / _NOTCHES)) - 1

    def drawing(self) -> Drawing | None:
        if not self.runs:
            return None
        return partial(race_sheet, self._frame, self.runs, self._position, self.cost.currentData())

    def redraw(self) -> None:
        if draw := self.drawing():
            self.caption.setText(f"Step {self._position:,}")
            palette, show = self.session.palette, self.sheet.show_sheet
            self.session.jobs.start(
                self.sheet, lambda job: draw(palette), lambda sheet: show(sheet, palette), self.fail
            )


def _results(run: Run) -> list[str]:
    history, end = run.history(), np.array([len(run)])
    costs = f"{len(run):,}", f"{history.evaluations(end)[0]:,}", f"{number(1000 * run.seconds, 2)} ms"
    return [RULES[run.training.settings.rule], run.status, *costs, number(history.dual(end)[0], 7)]
