"""What the dialogs for figures and animations share: the choices, and a preview by the renderer that makes the file."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QLayout, QTabWidget, QWidget

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.core.study.design import CANVAS, COLOURS, FONT_SIZES, LENGTHS, PRESETS, RESOLUTIONS, Design
from svmviz.core.study.experiment import LAYERS
from svmviz.export.style import CM_PER_INCH, POINTS_PER_INCH, Style
from svmviz.scene.edits import edited
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.layouts import add_rows, column, holding, row, scrolling
from svmviz.ui.controls.sizes import digits_wide
from svmviz.ui.controls.text import label
from svmviz.ui.controls.widgets import check_box, choose, combo, control, decimal_spin, spin
from svmviz.ui.dialogs.base import Dialog
from svmviz.ui.dialogs.words import Words

_PREVIEW = (560, 470)
_PRESETS = {
    "": "Your own",
    "standard": "Standard",
    "slide": "Slide",
    "column": "Paper column",
    "print": "Greyscale print",
}


class DesignDialog(Dialog):
    """However it closes, the experiment keeps the choices."""

    animated = False

    def __init__(self, parent: QWidget, session: Session, title: str) -> None:
        super().__init__(parent, session, title, "Save…")
        self.experiment, self._per_cm = session.shown, 1.0
        self._design = design = self.experiment.design
        self._dpi_name = "animation_dpi" if self.animated else "dpi"
        self._lull = QTimer(self, singleShot=True, interval=100)
        self._lull.timeout.connect(self.show_preview)
        changed = self.changed
        self.preset = combo("Preset", "A size, font and colours for the figure's purpose.", _PRESETS, self._adopt)
        self.unit = combo(
            "Unit", "The unit of the width and height.", {1.0: "cm", 1 / CM_PER_INCH: "in"}, self._convert
        )
        self.across = decimal_spin("Width", "The figure's width.", 0.4, LENGTHS[1], design.width, changed)
        tip = "The figure's height. At 0 it suits the picture."
        self.down = decimal_spin("Height", tip, 0, LENGTHS[1], design.height or 0, changed)
        self.down.setSpecialValueText("auto")
        tip = "Dots per inch of a bitmap, and of the shaded field."
        self.dpi = spin("Resolution", tip, *RESOLUTIONS, getattr(design, self._dpi_name), changed)
        self.dpi.setSuffix(" dpi")
        tip = "Text is set smaller only where it would leave too little room for the plot."
        self.font_size = decimal_spin("Font size", tip, *FONT_SIZES, design.font_size, changed, 1)
        self.font_size.setSuffix(" pt")
        tip = "Greyscale tells the classes apart by marker and shade, for print."
        self.colours = combo("Colours", tip, {name: name.capitalize() for name in COLOURS}, changed)
        choose(self.colours, design.colours)
        self.words, shown = Words(changed), design.layers_over(self.experiment.layers)
        self.layers = {
            key: check_box(name, "Include this layer.", changed, checked=key in shown) for key, name in LAYERS.items()
        }
        self.preview = label("Drawing…", "formula")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(_PREVIEW[0] + 16, _PREVIEW[1] + 16)
        self.tabs = control(QTabWidget(), "Choices", "The page, the words on it, and what the picture shows.")

    def lay_out(self, *under_preview: QWidget | QLayout) -> None:
        """Once the form has the dialog's own rows."""
        self.form.addRow("Preset", self.preset)
        self.form.addRow("Size", row(self.across, "×", self.down, self.unit))
        add_rows(self.form, self.font_size, self.colours, self.dpi)
        self.tabs.addTab(holding(column(self.form, None, margin=9)), "Page")
        self.tabs.addTab(scrolling(self.words), "Words and limits")
        self.tabs.addTab(holding(column(*self.layers.values(), None, margin=9)), "Layers")
        self.tabs.setMinimumWidth(digits_wide(self, 44))
        self.setLayout(column(row(self.tabs, column(self.preview, *under_preview)), self.footer(), margin=12))
        self.show_preview()

    def picture_name(self) -> str:
        return CANVAS

    def drawing(self, design: Design) -> Callable[[Job], Sheet]:
        """The picture that the controls ask for now, in svmviz's own words, for a job to draw later."""
        raise NotImplementedError

    def own_choices(self) -> dict[str, Any]:
        raise NotImplementedError

    def changed(self, *_: object) -> None:
        self._lull.start()

    def design(self) -> Design | None:
        """What the controls say. If that is impossible, the message says why."""
        width, height = (round(box.value() / self._per_cm, 4) for box in (self.across, self.down))
        usual = self.experiment.layers
        try:
            self._design = self.words.written_into(self._design).but(
                width=width,
                height=height or None,
                font_size=self.font_size.value(),
                colours=self.colours.currentData(),
                layers={key: box.isChecked() for key, box in self.layers.items() if box.isChecked() != (key in usual)},
                **{self._dpi_name: self.dpi.value(), **self.own_choices()},
            )
        except InputError as error:
            self.fail(str(error))
            return None
        return self._design

    def _adopt(self, name: str) -> None:
        if preset := PRESETS.get(name):
            self.across.setValue(preset["width"] * self._per_cm)
            self.down.setValue((preset["height"] or 0) * self._per_cm)
            self.font_size.setValue(preset["font_size"])
            self.dpi.setValue(preset.get(self._dpi_name, self.dpi.value()))
            choose(self.colours, preset["colours"])
            self.changed()

    def _convert(self, per_cm: float) -> None:
        for box in self.across, self.down:
            box.setValue(box.value() * per_cm / self._per_cm)
        self._per_cm = per_cm

    def show_preview(self) -> None:
        if (design := self.design()) is None:
            return
        matching = (name for name, preset in PRESETS.items() if design.but(**preset | {"dpi": design.dpi}) == design)
        choose(self.preset, next(matching, ""))
        draw, picture, ratio = self.drawing(design), self.picture_name(), self.devicePixelRatioF()
        for key, box in self.layers.items():
            box.setEnabled(picture == CANVAS or key == "legend")

        def work(job: Job) -> tuple[Sheet, QImage, float]:
            from svmviz.export.figure import layout_of, render

            plain, style = draw(job), Style.of(design)
            layout = layout_of(sheet := edited(plain, design, picture), style)
            dpi = POINTS_PER_INCH * ratio * min(_PREVIEW[0] / layout.width, _PREVIEW[1] / layout.height)
            image = QImage.fromData(render(sheet, replace(style, dpi=dpi), "png", layout))
            with QPainter(image) as painter:  # Or white paper would not show where it ends.
                painter.setPen(QColor("darkgrey"))
                painter.drawRect(image.rect().adjusted(0, 0, -1, -1))
            image.setDevicePixelRatio(ratio)
            return plain, image, layout.font_size

        def show(result: tuple[Sheet, QImage, float]) -> None:
            plain, image, font_size = result
            self.preview.setPixmap(QPixmap(image))
            if self.design() is not None:  # It takes in what was typed meanwhile.
                self.words.offer(plain, picture, self._design, moving=self.animated)
            if font_size < design.font_size:
                self.message.say(f"The text is set in {font_size:.1f} pt, to leave room for the plot.")

        self.message.say("")
        self.session.jobs.start(self.preview, work, show, self.fail)

    def done(self, result: int) -> None:
        self.session.jobs.cancel(self.preview)
        self._lull.stop()
        if self.design() is None:  # A half-typed limit must not cost the words.
            self.words.without_limits()
            self._design = self.words.written_into(self._design).but(limits=self._design.limits)
        if self._design != self.session.experiment.design:
            self.session.document.look(design=self._design)
        super().done(result)
