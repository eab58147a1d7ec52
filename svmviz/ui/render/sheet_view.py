"""Several scenes in a grid, over one legend."""

import math
from dataclasses import replace

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from svmviz.scene.palette import LIGHT, Palette
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.layouts import column
from svmviz.ui.controls.theme import on_paper
from svmviz.ui.render.legend import Legend
from svmviz.ui.render.scene_view import SceneView


class SheetView(QWidget):
    pointed = Signal(int, object, object)
    """A scene's number, a mouse event on it, and where that was in data units."""
    left = Signal()

    def __init__(self, name: str, *, reflows: bool = False, first_row: int = 1) -> None:
        """One that `reflows` chooses the number of columns that makes its scenes largest.

        The first row is `first_row` times as tall as each of the others.
        """
        super().__init__()
        self.reflows, self._first_row = reflows, first_row
        self.views: list[SceneView] = []
        self._shape = (0, 0)
        self._grid, self.legend = QGridLayout(), Legend()
        layout = column(self._grid, self.legend, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self.setAccessibleName(name)
        on_paper(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_sheet(self, sheet: Sheet, palette: Palette) -> None:
        self._arrange(len(sheet.scenes), sheet.columns)
        for view, scene in zip(self.views, sheet.scenes, strict=False):
            view.show_scene(replace(scene, legend=False), palette)
        self.legend.show_entries(sheet.entries)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(*self._shape)

    def clear(self) -> None:
        self.show_sheet(Sheet([]), LIGHT)

    def _side(self, rows: int, columns: int) -> float:
        """Roughly that of a square plot in such a grid, once its words have their room."""
        return min(self.width() / columns / 1.15, self.height() / rows - 3 * self.fontMetrics().height())

    def _arrange(self, count: int, columns: int) -> None:
        if self.reflows and count:
            columns = max(range(1, count + 1), key=lambda columns: self._side(math.ceil(count / columns), columns))
        if (count, columns) == self._shape:
            return
        self._shape = (count, columns)
        for index in range(len(self.views), count):
            view = SceneView(self)
            view.pointed.connect(lambda event, xy, index=index: self.pointed.emit(index, event, xy))
            view.plot.left.connect(self.left)
            self.views.append(view)
        for index, view in enumerate(self.views):
            self._grid.removeWidget(view)
            view.setVisible(index < count)
            if index < count:
                self._grid.addWidget(view, *divmod(index, columns))
        for k in range(max(self._grid.rowCount(), self._grid.columnCount())):
            height = self._first_row if k == 0 else 1
            self._grid.setRowStretch(k, height if k * columns < count else 0)
            self._grid.setColumnStretch(k, 1 if k < min(columns, count) else 0)


def is_click(event: QMouseEvent) -> bool:
    pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
    return pressed and event.button() == Qt.MouseButton.LeftButton
