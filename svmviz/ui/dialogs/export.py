"""One dialog for every figure, with a preview made by the renderer that makes the file."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QDialogButtonBox, QGridLayout, QWidget

from svmviz.app.session import Session
from svmviz.core.study.experiment import LAYERS
from svmviz.export.saving import FORMATS, figure_bytes, save_figure
from svmviz.export.style import CM_PER_INCH, Style
from svmviz.scene.canvas import experiment_sheet
from svmviz.scene.palette import PALETTES
from svmviz.scene.parts import Sheet
from svmviz.scene.summary import caption
from svmviz.ui.controls import widgets
from svmviz.ui.controls.widgets import (
    button,
    check_box,
    column,
    combo,
    decimal_spin,
    holding,
    label,
    line_edit,
    row,
    spin,
)
from svmviz.ui.dialogs.base import Dialog
from svmviz.ui.dialogs.saving import ask_output
from svmviz.ui.panels.base import Drawing

CANVAS = "Canvas"
_PREVIEW = (560, 470)


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, drawings: Mapping[str, Drawing], chosen: str = CANVAS
    ) -> None:
        super().__init__(parent, session, "Export a figure", "Save…")
        self._drawings, self._experiment, self._per_inch = drawings, session.shown, CM_PER_INCH
        self._lull = QTimer(self, singleShot=True, interval=100)
        self._lull.timeout.connect(self._show)
        changed, usual = lambda *_: self._lull.start(), Style()
        self.picture = combo(
            "Picture", "The canvas, or another open view.", {n: n for n in (CANVAS, *drawings)}, self._choose
        )
        tip = "SVG and PDF are vector files, which stay sharp at any size."
        self.format = combo("Format", tip, {name: name.upper() for name in FORMATS}, changed)
        self.unit = combo("Unit", "The unit of the width and height.", {CM_PER_INCH: "cm", 1.0: "in"}, self._convert)
        self.across = decimal_spin("Width", "The figure's width.", 1, 200, usual.width * CM_PER_INCH, changed)
        self.down = decimal_spin("Height", "The figure's height. At 0 it suits the picture.", 0, 200, 0, changed)
        self.down.setSpecialValueText("auto")
        self.dpi = spin("Resolution", "Dots per inch of a PNG, and of the shaded field.", 50, 1200, usual.dpi, changed)
        self.dpi.setSuffix(" dpi")
        self.font_size = decimal_spin("Font size", "Marks and lines grow with it.", 4, 40, usual.font_size, changed, 1)
        self.font_size.setSuffix(" pt")
        self.title = line_edit("Title", "It is printed exactly as typed. Leave it empty for none.", changed)
        self.title.textEdited.connect(changed)
        tip = "Greyscale tells the classes apart by marker and shade, for print."
        self.colours = combo("Colours", tip, {name: name.capitalize() for name in PALETTES}, changed)
        self.layers, grid = {}, QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for k, (key, name) in enumerate(LAYERS.items()):
            self.layers[key] = check_box(name, "Include this layer.", changed, checked=key in self._experiment.layers)
            grid.addWidget(self.layers[key], k % 6, k // 6)
        self._layer_grid = holding(grid)
        for widget in self.picture, self.format, self.title, self.colours, self.font_size, self.dpi:
            self.form.addRow(widget.accessibleName(), widget)
        self.form.addRow("Size", row(self.across, "×", self.down, self.unit))
        self.preview = label("Drawing…", "formula")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(_PREVIEW[0] + 16, _PREVIEW[1] + 16)
        self.copy = button("Copy", "Put the figure on the clipboard.", self._copy)
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        self.setLayout(column(row(column(self.form, self._layer_grid, None), self.preview), self.footer(), margin=12))
        widgets.choose(self.picture, chosen)
        self._choose(self.picture.currentData())

    def _choose(self, picture: str) -> None:
        frame = self.session.frame
        self.title.setText(caption(frame) if frame and picture == CANVAS else "")
        self.title.setCursorPosition(0)
        self._layer_grid.setEnabled(picture == CANVAS)
        self._show()

    def _convert(self, per_inch: float) -> None:
        for box in self.across, self.down:
            box.setValue(box.value() * per_inch / self._per_inch)
        self._per_inch = per_inch

    def _figure(self) -> tuple[Callable[[], Sheet], Style]:
        """The controls' values now, for a job to draw later."""
        palette, title = PALETTES[self.colours.currentData()], self.title.text()
        size = (box.value() / self._per_inch for box in (self.across, self.down))
        style = Style(next(size), next(size) or None, self.dpi.value(), self.font_size.value(), palette)
        if (draw := self._drawings.get(self.picture.currentData())) is not None:
            return lambda: replace(draw(palette), title=title), style
        layers = frozenset(key for key, box in self.layers.items() if box.isChecked())
        return partial(experiment_sheet, self._experiment.but(layers=layers), palette, title), style

    def _show(self) -> None:
        (draw, style), ratio = self._figure(), self.devicePixelRatioF()

        def work(job: object) -> QImage:
            sheet = draw()
            dpi = ratio * min(room / inches for room, inches in zip(_PREVIEW, style.inches(sheet), strict=True))
            image = QImage.fromData(figure_bytes(sheet, replace(style, dpi=max(int(dpi), 10)), "png"))
            image.setDevicePixelRatio(ratio)
            return image

        self.message.say("")
        self.session.jobs.start(self.preview, work, lambda image: self.preview.setPixmap(QPixmap(image)), self.fail)

    def _copy(self) -> None:
        draw, style = self._figure()
        self.message.say("Copying…")
        self.work(lambda job: clipboard_image(draw(), style), self._copied)

    def _copied(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.message.say("The figure is on the clipboard.")

    def confirm(self) -> None:
        suffix = self.format.currentData()
        kinds = {f"{suffix.upper()} (*.{suffix})": suffix}
        if path := ask_output(self, self.session, "Save the figure", kinds, self._experiment.name):
            draw, style = self._figure()
            self.save(path, lambda job: save_figure(draw(), path, style, job.checkpoint))

    def done(self, result: int) -> None:
        self.session.jobs.cancel(self.preview)
        self._lull.stop()
        super().done(result)


def clipboard_image(sheet: Sheet, style: Style) -> QImage:
    return QImage.fromData(figure_bytes(sheet, style, "png"))
