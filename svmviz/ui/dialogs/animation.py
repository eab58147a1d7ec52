"""Exporting the run, or a sweep of one setting, as an animation."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QProgressBar, QWidget

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.core.notation import number
from svmviz.core.study.design import FORMATS, RATES, Design
from svmviz.export.animating import animation_paths, save_animation
from svmviz.export.animation import MAX_PAGE_FRAMES, Animation, Sweep
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.layouts import add_rows, row
from svmviz.ui.controls.typed import typed_number
from svmviz.ui.controls.widgets import choose, combo, line_edit, made, slider, spin
from svmviz.ui.dialogs.design import DesignDialog
from svmviz.ui.dialogs.saving import ask_output

_SUBJECTS = {"": "The SMO run", "sigma": "A sweep of σ", "C": "A sweep of C"}
_KINDS = {
    "gif": "One GIF",
    "html": "A web page with a player",
    "png": "Numbered PNG frames",
    "svg": "Numbered SVG frames",
    "pdf": "Numbered PDF frames",
}
_MOMENTS = 100


class AnimationDialog(DesignDialog):
    animated = True

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Export an animation")
        design = self.experiment.design
        subjects = {key: text for key, text in _SUBJECTS.items() if not key or self.experiment.settings.uses(key)}
        self.subject = combo("Show", "What changes from frame to frame.", subjects, self._choose)
        self.first = line_edit("From", "The sweep's first value.", self.changed)
        self.last = line_edit("To", "The sweep's last value.", self.changed)
        tip = "A longer run is sampled, most densely at its start. Auto is 100, and for a page up to 1,000 steps."
        self.frames = spin("Frames", tip, 1, MAX_PAGE_FRAMES, 1, self.changed)
        self.frames.setSpecialValueText("auto")
        self.rate = spin("Frames a second", "How fast a GIF or a page plays.", *RATES, design.rate)
        tip = "A page explains each step, and opens in any browser. Frames suit slides that you click through."
        self.kind = combo("Save as", tip, _KINDS, self.changed)
        choose(self.kind, design.animation_format)
        self.moment = slider("Preview", "Which frame the preview shows.", _MOMENTS, self.changed)
        self.moment.setValue(_MOMENTS // 2)
        self.progress = made(QProgressBar, accessibleName="Frames done", visible=False)
        self.form.addRow("Show", self.subject)
        self._ends = row(self.first, "to", self.last)
        self.form.addRow("From", self._ends)
        add_rows(self.form, self.kind, self.frames, self.rate)
        self._choose("")
        self.lay_out(row("First frame", self.moment, "Last"), self.progress)

    def _choose(self, subject: str) -> None:
        sigma = self.experiment.default_sigma
        ends = {"": ("", ""), "sigma": (number(5 * sigma, 2), number(sigma / 10, 2)), "C": ("0.01", "1000")}[subject]
        for field, text in zip((self.first, self.last), ends, strict=True):
            field.setText(text)
        self.form.setRowVisible(self._ends, bool(subject))
        self.changed()

    def show_preview(self) -> None:
        """A page takes its size from the browser, and numbered frames have no speed."""
        kind = self.kind.currentData()
        for widget in self.preset, self.across, self.down, self.unit, self.font_size, self.dpi:
            widget.setEnabled(kind != "html")
        self.rate.setEnabled(kind not in FORMATS)
        super().show_preview()

    def own_choices(self) -> dict[str, Any]:
        return {"animation_format": self.kind.currentData(), "rate": self.rate.value()}

    @property
    def _count(self) -> int | None:
        return self.frames.value() if self.frames.value() > 1 else None

    def _animation(self, design: Design) -> Callable[[Job], Animation]:
        experiment, subject, count = self.experiment.but(design=design), self.subject.currentData(), self._count
        first, last = typed_number(self.first.text()), typed_number(self.last.text())

        def animation(job: Job) -> Animation:
            sweep = None
            if subject:
                if isinstance(first, str) or isinstance(last, str):
                    raise InputError("The sweep's first and last values must be numbers.")
                sweep = Sweep(subject, first, last)
            return Animation.of(experiment, count, sweep, job.checkpoint, page=design.animation_format == "html")

        return animation

    def drawing(self, design: Design) -> Callable[[Job], Sheet]:
        make, share = self._animation(design), self.moment.value() / _MOMENTS

        def draw(job: Job) -> Sheet:
            animation = make(job)
            return animation.plain_sheet(animation.frame(round(share * (len(animation.stages) - 1))))

        return draw

    def confirm(self) -> None:
        if (design := self.design()) is None:
            return
        suffix, make = design.animation_format, self._animation(design)
        kinds, written = {f"{suffix.upper()} (*.{suffix})": suffix}, partial(animation_paths, count=self._count)
        path = ask_output(self, self.session, "Save the animation", kinds, self.experiment.name, written)
        if path is None:
            return

        def work(job: Job) -> str:
            paths = save_animation(make(job), path, lambda *done: job.report(done))
            return f"Saved {paths[0].name} and the rest." if len(paths) > 1 else f"Saved {paths[0].name}."

        self._show_progress((0, 0))
        self.save(path, work, self._show_progress)

    def _show_progress(self, progress: tuple[int, int]) -> None:
        self.progress.setMaximum(progress[1])
        self.progress.setValue(progress[0])
        self.progress.show()

    def fail(self, text: str) -> None:
        super().fail(text)
        self.progress.hide()
