"""The linked charts."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from svmviz.app.session import Session
from svmviz.core.arrays import Floats
from svmviz.core.study.frame import Frame
from svmviz.scene.charts import CHARTS
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.switch import Switch
from svmviz.ui.panels.base import Drawing, Panel
from svmviz.ui.render.sheet_view import SheetView


class ChartsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = SheetView("Charts of the run")
        self.sheet.pointed.connect(self._on_mouse)
        self.sheet.left.connect(lambda: session.hover(None))
        session.marked.connect(self.refresh)
        options = {key: (chart.name, chart.help) for key, chart in CHARTS.items()}
        self.switch = Switch({"all": ("All", "All four charts at once.")} | options, self.choose)
        layout = column(choice := row(None, self.switch), self.sheet, spacing=0)
        choice.setContentsMargins(9, 4, 9, 2)
        self.setLayout(layout)
        self.choose("all")

    def choose(self, key: str) -> None:
        self.keys = list(CHARTS) if key == "all" else [key]
        self.switch.mark(key)
        self.sheet.setMinimumHeight(22 * self.fontMetrics().height() if key == "all" else 0)
        self.refresh()

    def show_frame(self, frame: Frame) -> None:
        self.sheet.show_sheet(_charts(frame, self.keys, self.hovered, self.session.palette), self.session.palette)

    def drawing(self) -> Drawing | None:
        return partial(_charts, self.session.frame, self.keys, ()) if self.session.frame else None

    @staticmethod
    def usual_drawing(frame: Frame) -> Drawing:
        return partial(_charts, frame, list(CHARTS), ())

    def _on_mouse(self, number: int, event: QMouseEvent, xy: Floats) -> None:
        frame, x = self.session.frame, round(xy[0])
        if frame is None:
            return
        if self.keys[number] == "alpha":
            known = self.session.numbers_hold and 1 <= x <= len(frame.experiment.points)
            self.session.hover(x - 1 if known else None)
        elif frame.history is not None and event.buttons() & Qt.MouseButton.LeftButton:
            self.session.playback.go_to(min(max(x, 0), len(frame.history)))


def _charts(frame: Frame, keys: list[str], marked: Sequence[int], palette: Palette) -> Sheet:
    return Sheet([CHARTS[key].draw(frame, palette, marked) for key in keys], columns=min(len(keys), 2))
