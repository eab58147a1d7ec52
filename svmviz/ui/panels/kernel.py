"""The kernel's matrix: how alike it takes each two points to be."""

from functools import partial

import numpy as np

from svmviz.app.session import Session
from svmviz.core.notation import number
from svmviz.core.study.frame import Frame
from svmviz.core.svm.kernels import Kernel
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Axis, Image, Scene, Sheet, notice
from svmviz.ui.controls.widgets import column, label, row
from svmviz.ui.panels.base import Drawing, Panel
from svmviz.ui.render.scene_view import SheetView

_MOST_POINTS = 200


class KernelPanel(Panel):
    rest_ms = 60

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        words = "The kernel says how alike two points are. Each cell is one pair, and the points are sorted by class."
        self.sheet = SheetView("The kernel's matrix")
        self.setLayout(column(label(words, wrap=True), self.sheet, row(None, self.export_button()), margin=9))

    def show_frame(self, frame: Frame) -> None:
        self.sheet.show_sheet(_matrix_sheet(frame, self.session.palette), self.session.palette)

    def drawing(self) -> Drawing | None:
        frame = self.session.frame
        return partial(_matrix_sheet, frame) if frame and frame.model else None


def _matrix_sheet(frame: Frame, palette: Palette) -> Sheet:
    if (model := frame.model) is None:
        return Sheet([notice("There is no model yet.", palette.muted)])
    order = np.argsort(frame.experiment.points.codes, kind="stable")
    points = model.units(model.training.X[order[:: -(-len(order) // _MOST_POINTS)]])
    values = Kernel.of(model.settings).matrix(points, points)
    shades = (255 * (values - values.min()) / (np.ptp(values) or 1.0)).astype(np.uint8)
    colours, view = palette.mix(palette.colour(0), np.linspace(0, 1, 256)).astype(np.uint8), (0.0, 1.0, 0.0, 1.0)
    title = f"K from {number(values.min())} (faint) to {number(values.max())} (strong)"
    bare = Axis(ticks=())
    return Sheet([Scene([Image(shades[::-1], colours, view, smooth=False)], view, bare, bare, title, equal=True)])
