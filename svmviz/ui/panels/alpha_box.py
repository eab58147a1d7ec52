"""The current step's α box."""

from functools import partial

from svmviz.app.session import Session
from svmviz.core.study.frame import Frame
from svmviz.scene.alpha_box import alpha_box
from svmviz.ui.controls.layouts import column
from svmviz.ui.panels.base import Drawing, Panel
from svmviz.ui.render.sheet_view import SheetView


class AlphaBoxPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = SheetView("The α box of the current step", reflows=True, first_row=2)
        self.setLayout(column(self.sheet))

    def show_frame(self, frame: Frame) -> None:
        self.sheet.show_sheet(alpha_box(frame.working, self.session.palette), self.session.palette)

    @staticmethod
    def usual_drawing(frame: Frame) -> Drawing | None:
        return partial(alpha_box, frame.working) if frame.working else None
