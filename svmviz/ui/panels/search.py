"""Grid search, with a heat map that fills in as results come."""

import math

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QProgressBar

from svmviz.app.jobs import Job, paced
from svmviz.app.session import Session
from svmviz.core.arrays import Floats
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, validation_of
from svmviz.core.study.search import LOG2_C, NUS, Search, default_log2_gammas, steps
from svmviz.scene.parts import Sheet, notice
from svmviz.scene.scores import heat_map
from svmviz.ui.controls.folds_box import FoldsBox
from svmviz.ui.controls.layouts import column, footer, holding, row
from svmviz.ui.controls.text import label
from svmviz.ui.controls.widgets import button, decimal_spin, made
from svmviz.ui.panels.base import Drawing
from svmviz.ui.panels.study import Study, with_settings_of
from svmviz.ui.render.sheet_view import SheetView, is_click


class _Range:
    """From, to and step."""

    def __init__(self, name: str) -> None:
        self.caption = label()
        parts = {"from": "first value", "to": "last value", "step": "step between values"}
        self.boxes = [
            decimal_spin(f"{name} {word}", f"The grid's {what}.", -300, 300, 0, lambda _: None)
            for word, what in parts.items()
        ]
        self.widget = holding(
            row(self.caption, None, *(item for pair in zip(parts, self.boxes, strict=True) for item in pair))
        )

    def reset(self, caption: str, values: tuple[float, float, float]) -> None:
        self.caption.setText(caption)
        for box, value in zip(self.boxes, values, strict=True):
            box.setValue(value)

    @property
    def values(self) -> list[float]:
        return [box.value() for box in self.boxes]


class SearchPanel(Study):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: Search | None = None
        self._running, self._ranged = False, object()
        self._marked: tuple[int, int] | None = None
        self.penalties, self.gammas = _Range("Penalty"), _Range("γ")
        self.folds = FoldsBox()
        self.start = button("Search", "Cross-validate every cell on all cores, or stop doing so.", self._toggle)
        self.adopt = button("Use the best", "Give the canvas the best cell's settings.", self._adopt_best)
        self.progress = made(QProgressBar, accessibleName="Cells done")
        self.sheet = SheetView("Heat map of cross-validation scores")
        self.sheet.setMinimumHeight(16 * self.fontMetrics().height())
        self.sheet.pointed.connect(self._on_mouse)
        ranges = row(
            column(self.penalties.widget, self.gammas.widget),
            None,
            column(row(None, self.folds), row(None, self.start)),
        )
        self.setLayout(
            column(ranges, self.sheet, footer(self.message, self.progress, self.adopt, self.export_button()), margin=9)
        )

    def outdated(self, old: Experiment, new: Experiment) -> bool:
        """Clicking a cell changes only the searched settings, which leaves the search as it is."""
        searched = old.settings.penalty_name, "gamma", "rule"
        return super().outdated(old, with_settings_of(old, new, searched).but(pair=old.pair))

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        if self.found and self._chosen() != self._marked:
            self.redraw()

    def study(self, experiment: Experiment) -> None:
        settings = experiment.settings
        ranged = (self.session.document.origin, settings.svm, settings.kernel, settings.scale)
        if ranged != self._ranged:
            self._ranged = ranged
            self.penalties.reset(*(("log₂ C", LOG2_C) if settings.uses("C") else ("ν", NUS)))
            self.gammas.reset("log₂ γ", default_log2_gammas(experiment.dataset().X, settings))
            self.gammas.widget.setVisible(settings.uses("sigma"))
        penalties, powers, folds = self.penalties.values, self.gammas.values, self.folds.suited_to(experiment)

        def work(job: Job) -> None:
            rows = 2 ** steps(*penalties) if settings.uses("C") else steps(*penalties)
            gammas = 2 ** steps(*powers) if settings.uses("gamma") else None
            for found in paced(validation_of(experiment, folds).search(rows, gammas, job.checkpoint)):
                job.report(found)

        self.found = None
        self._set_running(True)
        self.adopt.setEnabled(False)
        self.work(work, self._finish, self._show)  # The empty grid soon replaces the last one, with no blank between.

    def redraw(self) -> None:
        palette, self._marked = self.session.palette, self._chosen()
        scene = heat_map(self.found, palette, self._marked) if self.found else notice("", palette.muted)
        self.sheet.show_sheet(Sheet([scene]), palette)
        self.adopt.setEnabled(bool(self.found and self.found.best_cell))

    def drawing(self) -> Drawing | None:
        found = self.found
        return (lambda palette: Sheet([heat_map(found, palette)])) if found else None

    def clear(self) -> None:
        self._set_running(False)
        self.redraw()

    def _chosen(self) -> tuple[int, int] | None:
        """The cell whose settings the canvas has."""
        if self.found is None:
            return None
        settings, found = self.session.experiment.settings, self.found
        x = _place_of(getattr(settings, found.penalty), found.penalties)
        y = _place_of(settings.gamma or 0, found.gammas) if settings.uses("gamma") else 0
        return None if x is None or y is None else (x, y)

    def _show(self, found: Search) -> None:
        self.found = found
        self.progress.setMaximum(found.scores.size)
        self.progress.setValue(found.done)
        self.redraw()

    def _finish(self, _: None) -> None:
        self._set_running(False)
        self.say("Click a cell to see its model on the canvas.")

    def _set_running(self, running: bool) -> None:
        self._running = running
        self.start.setText("Cancel" if running else "Search")
        self.progress.setVisible(running)

    def _toggle(self) -> None:
        if self._running:
            self.session.jobs.cancel(self)
            self.clear()
            self.say("Cancelled. The best is of the cells done so far.")
        else:
            self.restart()

    def _adopt_best(self) -> None:
        if self.found and self.found.best_cell:
            self.session.set(**self.found.cell(*self.found.best_cell))

    def _on_mouse(self, _: int, event: QMouseEvent, xy: Floats) -> None:
        x, y = xy.round().astype(int).tolist()
        if self.found and is_click(event) and 0 <= x < len(self.found.penalties) and 0 <= y < len(self.found.gammas):
            self.session.set(**self.found.cell(x, y))


def _place_of(value: float, values: Floats) -> int | None:
    return next((k for k, each in enumerate(values) if math.isclose(each, value)), None)
