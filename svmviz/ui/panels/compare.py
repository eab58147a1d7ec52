"""Small multiples across the values of one or two settings."""

from functools import partial
from typing import Any

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGridLayout

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.core.notation import exact, significant
from svmviz.core.study.comparison import Comparison, compare, parse_values
from svmviz.core.study.experiment import Experiment
from svmviz.core.svm.settings import gamma_of
from svmviz.scene.multiples import comparison_sheet
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.layouts import column, footer
from svmviz.ui.controls.text import label
from svmviz.ui.controls.widgets import check_box, choose, combo, line_edit
from svmviz.ui.panels.base import Drawing
from svmviz.ui.panels.study import Study, with_settings_of
from svmviz.ui.render.sheet_view import SheetView, is_click

_NAMES = {"sigma": "σ", "degree": "Degree", "C": "C", "kernel": "Kernel", "gamma": "γ", "nu": "ν", "epsilon": "ε"}
_USUAL = {
    "": "",
    "C": "0.1, 1, 10, 1000",
    "kernel": "linear, polynomial, Gaussian, exponential",
    "degree": "1, 2, 3, 5",
    "nu": "0.1, 0.2, 0.4, 0.7",
    "epsilon": "0.02, 0.1, 0.2, 0.4",
}


class ComparePanel(Study):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.comparison: Comparison | None = None
        self.names, self.values = [], []
        self._chosen_for: object = None
        """The experiment for which the values were chosen. For any other, the panel suggests its own."""
        form = QGridLayout()
        for axis, (word, choices) in enumerate((("Across", _NAMES), ("Down", {"": "Nothing"} | _NAMES))):
            self.names.append(combo(word, "The setting to vary.", choices, partial(self._vary, axis)))
            self.values.append(
                line_edit(f"Values {word}", "Its values, with commas between.", lambda _: self._choose())
            )
            for place, widget in enumerate((label(word), self.names[axis], self.values[axis])):
                form.addWidget(widget, axis, place)
        self.curve = check_box("Chart", "Add a chart of the number of support vectors.", lambda _: self.restart())
        self.sheet = SheetView("The same points under each setting")
        self.sheet.pointed.connect(self._on_mouse)
        self.sheet.setMinimumHeight(16 * self.fontMetrics().height())
        self.setLayout(column(form, self.sheet, footer(self.message, self.curve, self.export_button()), margin=9))

    def set_up(self, **options: Any) -> None:
        for axis, (name, values) in enumerate(((options["vary"], options["values"]), ("", ""))):
            choose(self.names[axis], name)
            self.values[axis].setText(values)
        self.curve.setChecked(options.get("curve", False))
        self._choose()

    def _vary(self, axis: int, name: str) -> None:
        self._suggest(axis, name)
        self._choose()

    def _choose(self) -> None:
        self._chosen_for = self.session.document.origin
        self.restart()

    def _suggest(self, axis: int, name: str) -> None:
        sigma = self.session.experiment.default_sigma
        around = {"sigma": sigma, "gamma": gamma_of(sigma)}
        values = (exact(significant(around[name] * factor, 1)) for factor in (0.12, 0.4, 1.2, 4))
        choose(self.names[axis], name)
        self.values[axis].setText(", ".join(values) if name in around else _USUAL[name])

    def outdated(self, old: Experiment, new: Experiment) -> bool:
        """Adopting a panel's settings changes none of the panels."""
        varied = ["gamma" if name == "sigma" else name for box in self.names if (name := box.currentData())]
        looks_otherwise = (old.layers, old.projection) != (new.layers, new.projection)
        return looks_otherwise or super().outdated(old, with_settings_of(old, new, [*varied, "rule"]))

    def study(self, experiment: Experiment) -> None:
        settings = experiment.settings
        if self._chosen_for is not self.session.document.origin:
            suitable = (name for name in _NAMES if name != "sigma" or settings.kernel_type.uses_distance)
            self._suggest(0, next(filter(settings.uses, suitable)))
            self._suggest(1, "")
        self.values[1].setEnabled(bool(self.names[1].currentData()))
        typed = [
            (box.currentData(), field.text())
            for box, field in zip(self.names, self.values, strict=True)
            if box.currentData()
        ]
        palette, curve = self.session.palette, self.curve.isChecked()

        def work(job: Job) -> tuple[Comparison, Sheet]:
            if len(dict(typed)) < len(typed):
                raise InputError("Choose two different settings.")
            comparison = compare(experiment, {name: parse_values(name, text) for name, text in typed}, job.checkpoint)
            return comparison, comparison_sheet(comparison, palette, curve, job.checkpoint, bare=True)

        self.work(work, lambda result: self._show(*result))

    def _show(self, comparison: Comparison, sheet: Sheet) -> None:
        self.comparison, self.sheet.reflows = comparison, len(comparison.changes[0]) == 1
        self.sheet.show_sheet(sheet, self.session.palette)
        self.say("Click a panel to adopt its settings.")

    def clear(self) -> None:
        self.comparison = None
        self.sheet.clear()

    def redraw(self) -> None:
        self.restart(asked=False)

    def drawing(self) -> Drawing | None:
        return partial(comparison_sheet, self.comparison, curve=self.curve.isChecked()) if self.comparison else None

    def _on_mouse(self, number: int, event: QMouseEvent, _: object) -> None:
        if self.comparison and is_click(event) and number < len(self.comparison.changes):
            self.session.set(**self.comparison.changes[number])
