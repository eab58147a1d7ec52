"""One dialog for every figure."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.study.design import CANVAS, FORMATS, Design
from svmviz.export.saving import figure_bytes, save_designed
from svmviz.export.style import Style
from svmviz.scene.canvas import experiment_sheet
from svmviz.scene.edits import edited
from svmviz.scene.palette import PALETTES
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.layouts import add_rows
from svmviz.ui.controls.widgets import button, choose, combo
from svmviz.ui.dialogs.design import DesignDialog
from svmviz.ui.dialogs.saving import ask_output
from svmviz.ui.panels.base import Drawing


class ExportDialog(DesignDialog):
    def __init__(
        self, parent: QWidget, session: Session, drawings: Mapping[str, Drawing], chosen: str = CANVAS
    ) -> None:
        super().__init__(parent, session, "Export a figure")
        self._drawings, names = drawings, {name: name for name in (CANVAS, *drawings)}
        self.picture = combo("Picture", "The canvas, or a tab's picture.", names, lambda _: self.show_preview())
        tip = "SVG and PDF are vector files, which stay sharp at any size."
        self.format = combo("Format", tip, {name: name.upper() for name in FORMATS}, lambda _: None)
        choose(self.picture, chosen)
        choose(self.format, self.experiment.design.file_format)
        add_rows(self.form, self.picture, self.format)
        self.copy = button("Copy", "Put the figure on the clipboard.", self._copy)
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        self.lay_out()

    def picture_name(self) -> str:
        return self.picture.currentData()

    def own_choices(self) -> dict[str, Any]:
        return {"file_format": self.format.currentData()}

    def drawing(self, design: Design) -> Callable[[Job], Sheet]:
        palette, draw = PALETTES[design.colours], self._drawings.get(self.picture_name())
        experiment = self.experiment.but(design=design).as_designed()
        return lambda job: draw(palette) if draw else experiment_sheet(experiment, palette)

    def _copy(self) -> None:
        if design := self.design():
            draw, picture = self.drawing(design), self.picture_name()
            self.message.say("Copying…")
            self.work(lambda job: clipboard_image(draw(job), design, picture), self._copied)

    def _copied(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.message.say("The figure is on the clipboard.")

    def confirm(self) -> None:
        if (design := self.design()) is None:
            return
        kinds = {f"{design.file_format.upper()} (*.{design.file_format})": design.file_format}
        if path := ask_output(self, self.session, "Save the figure", kinds, self.experiment.name):
            draw, picture = self.drawing(design), self.picture_name()
            self.save(path, lambda job: save_designed(draw(job), path, design, picture, job.checkpoint))


def clipboard_image(sheet: Sheet, design: Design, picture: str) -> QImage:
    return QImage.fromData(figure_bytes(edited(sheet, design, picture), Style.of(design), "png"))
