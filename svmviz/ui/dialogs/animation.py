"""Exporting the run, or a sweep of one setting, as an animation."""

from functools import partial

from PySide6.QtWidgets import QProgressBar, QWidget

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.core.notation import number
from svmviz.export.animation import ANIMATION_DPI, MAX_FRAMES, Sweep, animation_frames, animation_paths, save_animation
from svmviz.export.style import Style
from svmviz.scene.palette import PALETTES
from svmviz.ui.controls.widgets import column, combo, line_edit, made, row, spin, typed_number
from svmviz.ui.dialogs.base import Dialog
from svmviz.ui.dialogs.saving import ask_output

_SUBJECTS = {"": "The SMO run", "sigma": "A sweep of σ", "C": "A sweep of C"}
_KINDS = {"gif": "One GIF", "png": "Numbered PNG frames", "pdf": "Numbered PDF frames"}


class AnimationDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Export an animation", "Save…")
        self._experiment = session.experiment
        subjects = {key: text for key, text in _SUBJECTS.items() if not key or self._experiment.settings.uses(key)}
        self.subject = combo("Show", "What changes from frame to frame.", subjects, self._choose)
        self.first = line_edit("From", "The sweep's first value.", lambda _: None)
        self.last = line_edit("To", "The sweep's last value.", lambda _: None)
        tip = "A longer run is sampled, most densely at its start, where the picture changes most."
        self.frames = spin("Frames", tip, 2, MAX_FRAMES, 100)
        self.rate = spin("Frames a second", "How fast the GIF plays.", 1, 50, 10)
        self.pixels = spin("Width", "The width in pixels.", 300, 2000, round(Style.width * ANIMATION_DPI))
        self.pixels.setSuffix(" px")
        self.colours = combo("Colours", "To match your slides.", {n: n.capitalize() for n in PALETTES}, lambda _: None)
        self.kind = combo("Save as", "Frames suit slides that you click through.", _KINDS, lambda _: None)
        self.progress = made(QProgressBar, accessibleName="Frames done", visible=False)
        self.form.addRow("Show", self.subject)
        self.form.addRow("From", row(self.first, "to", self.last))
        for widget in self.frames, self.rate, self.pixels, self.colours, self.kind:
            self.form.addRow(widget.accessibleName(), widget)
        self.setLayout(column(self.form, self.progress, self.message, self.buttons, margin=12))
        self._choose("")

    def _choose(self, subject: str) -> None:
        sigma = self._experiment.default_sigma
        ends = {"": ("", ""), "sigma": (number(5 * sigma, 2), number(sigma / 10, 2)), "C": ("0.01", "1000")}[subject]
        for field, text in zip((self.first, self.last), ends, strict=True):
            field.setText(text)
            field.setEnabled(bool(subject))

    def confirm(self) -> None:
        suffix, subject, count = self.kind.currentData(), self.subject.currentData(), self.frames.value()
        kinds, written = {f"{suffix.upper()} (*.{suffix})": suffix}, partial(animation_paths, count=count)
        path = ask_output(self, self.session, "Save the animation", kinds, self._experiment.name, written)
        if path is None:
            return
        first, last, rate = typed_number(self.first.text()), typed_number(self.last.text()), self.rate.value()
        style = Style(dpi=round(self.pixels.value() / Style.width), palette=PALETTES[self.colours.currentData()])
        experiment = self._experiment

        def work(job: Job) -> str:
            sweep = None
            if subject:
                if isinstance(first, str) or isinstance(last, str):
                    raise InputError("The sweep's first and last values must be numbers.")
                sweep = Sweep(subject, first, last)
            total, frames = animation_frames(experiment, count, sweep, job.checkpoint)
            paths = save_animation(total, frames, path, style, lambda *done: job.report(done), rate)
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
