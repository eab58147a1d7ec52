"""Copying the picture, or the model as code."""

from PySide6.QtGui import QGuiApplication, QImage

from svmviz.app.session import Session
from svmviz.core.models.model import solved
from svmviz.core.study.design import CANVAS
from svmviz.core.study.frame import training_of
from svmviz.export.code import LANGUAGES, as_code
from svmviz.scene.canvas import experiment_sheet
from svmviz.scene.palette import PALETTES
from svmviz.ui.dialogs.export import clipboard_image


def copy_figure(session: Session) -> None:
    experiment, design = session.shown.as_designed(), session.experiment.design

    def done(image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        session.said.emit("The figure is on the clipboard.")

    session.said.emit("Copying the figure…")
    session.jobs.start(
        "clipboard",
        lambda job: clipboard_image(experiment_sheet(experiment, PALETTES[design.colours]), design, CANVAS),
        done,
        session.refused.emit,
    )


def copy_code(session: Session, language: str) -> None:
    experiment = session.experiment

    def done(code: str) -> None:
        QGuiApplication.clipboard().setText(code)
        session.said.emit(f"Copied: {LANGUAGES[language]}.")

    session.jobs.start(
        "clipboard",
        lambda job: as_code(language, solved(training_of(experiment), job.checkpoint)),
        done,
        session.refused.emit,
    )
