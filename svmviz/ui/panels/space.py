"""The kernel trick in 3-D."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame
from svmviz.scene.axes_3d import Camera
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Sheet, notice
from svmviz.scene.space import (
    lift_separates,
    lifted_scene,
    separating_camera,
    squared_kernel_frame,
    surface_camera,
    surface_scene,
)
from svmviz.ui.controls.layouts import column, holding, row
from svmviz.ui.controls.widgets import choose, combo, slider
from svmviz.ui.panels.base import Drawing
from svmviz.ui.panels.study import Study
from svmviz.ui.render.sheet_view import SheetView

_MODES = {"surface": "f(x) as a surface", "lift": "Points lifted by (x·z)²"}
_FROM_ABOVE = 40
"""Degrees by which the camera rises as the points sink, since from the side a flat picture is only a streak."""


class SpacePanel(Study):
    rest_ms = 60

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._squared: Frame | None = None
        self._grip, self._aimed = np.zeros(2), Camera()
        self._marked: list[int] = []
        self._mode_chosen = False
        session.document.replaced.connect(self._forget_mode)
        self.mode = combo("3-D view", "What to show in three dimensions.", _MODES, self._show_mode)
        self.mode.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.lift = slider("Lift", "From the flat plane to the kernel's feature space.", 100, lambda _: self.redraw())
        self.turn = slider("Turn", "Turn the view. You can also drag the picture.", 180, lambda _: self.redraw())
        self.tilt = slider("Tilt", "Tilt the view. You can also drag the picture.", 90, lambda _: self.redraw())
        self.turn.setMinimum(-180)
        self.tilt.setMinimum(-90)
        for control, value in (self.lift, 100), (self.turn, Camera.turn), (self.tilt, Camera.tilt):
            control.setValue(round(value))
        self._lift_row = holding(row("Flat", self.lift, "Lifted"))
        self.sheet = SheetView("3-D view")
        self.sheet.setCursor(Qt.CursorShape.OpenHandCursor)
        self.sheet.pointed.connect(self._on_mouse)
        session.marked.connect(self.refresh)
        camera = row("Turn", self.turn, "Tilt", self.tilt, self.export_button())
        self.setLayout(column(row(self.mode, self._lift_row, self.message), self.sheet, camera, margin=9))

    def set_up(self, **options: Any) -> None:
        self.lift.setValue(options["lift"])
        self._show_mode("lift")

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        if self.mode.currentData() == "surface" or self.hovered != self._marked:
            self.redraw()

    def study(self, experiment: Experiment) -> None:
        self.work(lambda job: squared_kernel_frame(experiment, job.checkpoint), self._finish)

    def _finish(self, frame: Frame) -> None:
        """An experiment starts on the lift only where that shows a separation."""
        self._squared, own = frame, self.session.frame
        if own is not None and not self._mode_chosen:
            self._show_mode("lift" if lift_separates(frame, own) else "surface")
        else:
            self._aim()

    def _show_mode(self, mode: str) -> None:
        self._mode_chosen = True
        choose(self.mode, mode)
        self._aim()

    def _forget_mode(self) -> None:
        self._mode_chosen = False

    def clear(self) -> None:
        self._squared = None
        self.redraw()

    def _aim(self) -> None:
        """Show the separation, unless the user has chosen a camera."""
        if Camera(self.turn.value(), self.tilt.value()) == self._aimed:
            if self.mode.currentData() == "lift":
                self._aimed = separating_camera(self._squared) if self._squared else Camera()
            elif self.session.frame:
                self._aimed = surface_camera(self.session.frame)
            self.turn.setValue(round(self._aimed.turn))
            self.tilt.setValue(round(self._aimed.tilt))
        self.redraw()

    def _drawing(self, marked: Sequence[int]) -> Drawing | None:
        lifted = self.mode.currentData() == "lift"
        frame = self._squared if lifted else self.session.frame
        amount = self.lift.sliderPosition() / 100 if lifted else 1.0
        camera = Camera(self.turn.sliderPosition(), min(self.tilt.sliderPosition() + _FROM_ABOVE * (1 - amount), 90))
        return partial(_sheet, frame, amount if lifted else None, camera, marked) if frame else None

    def drawing(self) -> Drawing | None:
        return self._drawing(())

    def redraw(self) -> None:
        self._marked = self.hovered
        self.session.report(lift=self.lift.sliderPosition())
        self._lift_row.setVisible(self.mode.currentData() == "lift")
        if draw := self._drawing(self.hovered):
            self.sheet.show_sheet(draw(self.session.palette), self.session.palette)
        else:
            self.sheet.clear()

    def _on_mouse(self, _: int, event: QMouseEvent, __: object) -> None:
        here = np.array(event.position().toTuple())
        if event.type() == QEvent.Type.MouseMove and event.buttons() & Qt.MouseButton.LeftButton:
            across, down = np.trunc((here - self._grip) / 2).astype(int).tolist()
            self._grip += (2 * across, 2 * down)
            self.turn.setValue((self.turn.value() + across + 180) % 360 - 180)
            self.tilt.setValue(self.tilt.value() + down)
            self.redraw()
        else:
            self._grip = here


def _sheet(frame: Frame, lift: float | None, camera: Camera, marked: Sequence[int], palette: Palette) -> Sheet:
    try:
        if lift is None:
            return Sheet([surface_scene(frame, camera, palette, marked)])
        return Sheet([lifted_scene(frame, lift, camera, palette, marked)])
    except InputError as error:
        return Sheet([notice(str(error), palette.muted)])
