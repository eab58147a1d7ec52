"""The points as a table, which shares its selection with the canvas."""

from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QLineEdit, QStyledItemDelegate, QTableView, QWidget

from svmviz.app.session import Session
from svmviz.core.study.frame import Frame
from svmviz.core.study.projection import View, view_of_both
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.widgets import button, check_box, control
from svmviz.ui.panels.base import Panel
from svmviz.ui.panels.points_model import NUMBER, RIGHT, PointsModel, X

_Hint, _Move = QStyledItemDelegate.EndEditHint, QAbstractItemView.CursorAction
_MOST_MIRRORED = 300
_FEW_COORDINATES = 3  # With more, the table scrolls sideways.
_SMALLER = 0.9


class _Typing(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: Any, index: Any) -> QWidget:
        return QLineEdit(parent, frame=False, alignment=RIGHT)

    def setEditorData(self, editor: QWidget, index: Any) -> None:
        """The solver's answers go on arriving, and must not disturb what is being typed."""
        if (
            isinstance(editor, QLineEdit)
            and not editor.isModified()
            and editor.text() != index.data(Qt.ItemDataRole.EditRole)
        ):
            super().setEditorData(editor, index)


class _Table(QTableView):
    """Tab goes through a point's coordinates and class, and on to the next point."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.cells = PointsModel(session, self)
        self.setModel(self.cells)
        self.setItemDelegate(_Typing(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.sortByColumn(NUMBER, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setStyleSheet(f"* {{ font-size: {_SMALLER * self.font().pointSizeF():.1f}pt; }}")
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setMinimumSectionSize(20)
        self.horizontalHeader().setSortIndicatorClearable(True)
        for header in self.horizontalHeader(), self.verticalHeader():
            header.setDefaultAlignment(RIGHT)
            header.setHighlightSections(False)
        self.cells.modelReset.connect(self._fit_columns)

    @property
    def typing(self) -> bool:
        return self.state() == QAbstractItemView.State.EditingState

    def type_in(self, index: QModelIndex) -> None:
        self.setFocus()
        self.setCurrentIndex(index)
        self.edit(index)

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        if action not in (_Move.MoveNext, _Move.MovePrevious):
            return super().moveCursor(action, modifiers)
        cells, now = self.cells, self.currentIndex()
        typed = cells.last_typed_column
        place = max(now.row() * typed + min(now.column(), typed) - X + (1 if action == _Move.MoveNext else -1), 0)
        return cells.index(place // typed, X + place % typed)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        """After a slip the cell stays open, so that what follows does not land one cell too far."""
        refused, self.cells.refused = self.cells.refused, False
        if refused and hint in (_Hint.EditNextItem, _Hint.EditPreviousItem) and isinstance(editor, QLineEdit):
            editor.selectAll()
        elif hint == _Hint.EditNextItem and self.currentIndex().row() == self.cells.blank_row:
            super().closeEditor(editor, _Hint.NoHint)
        else:
            super().closeEditor(editor, hint)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._wide and event.size().width() != event.oldSize().width():
            self._fit_columns()

    @property
    def _wide(self) -> bool:
        return self.cells.class_column - X > _FEW_COORDINATES

    def _needed_width(self, column: int) -> int:
        heading = f"{self.cells.headerData(column, Qt.Orientation.Horizontal)} "
        return max(map(QFontMetrics(self.font()).horizontalAdvance, [heading, *self.cells.widest_texts(column)])) + 10

    def _fit_columns(self) -> None:
        """A wide table keeps the numbers in sight as it scrolls, and puts the class and the results first."""
        cells, header, wide = self.cells, self.horizontalHeader(), self._wide
        count = cells.columnCount()
        hidden = {NUMBER: wide, cells.class_column: cells.last_typed_column < cells.class_column}
        widths = [self._needed_width(k) for k in range(count)]
        used = sum(width for k, width in enumerate(widths) if not hidden.get(k))
        stretch = 1 if wide else max(self.viewport().width() / max(used, 1), 0.85)
        self.verticalHeader().setVisible(wide)
        order = [*range(cells.class_column, count), *range(cells.class_column)] if wide else range(count)
        for place, k in enumerate(order):
            header.moveSection(header.visualIndex(k), place)
            self.setColumnHidden(k, hidden.get(k, False))
            self.setColumnWidth(k, int(widths[k] * stretch))


class PointsPanel(Panel):
    rest_ms, wordy = 100, True
    needs_picture = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = control(
            _Table(session), "Points", "Type in a cell, and press Tab for the next. Click a heading to sort."
        )
        self.model = self.table.cells
        self.table.entered.connect(self._hover)
        self.table.clicked.connect(lambda index: self._add() if index.row() == self.model.blank_row else None)
        self.table.selectionModel().selectionChanged.connect(self._select)
        self.table.itemDelegate().closeEditor.connect(self.refresh)
        self._mirrored, self._mirroring = session.selection, False
        self._views_before: dict[int, View] = {}
        """The point that the view last followed, with the view as it was until then."""
        session.marked.connect(self._show_marks)
        session.renumbered.connect(self._renumber)
        self.model.modelReset.connect(self._mirror)
        self.model.placed.connect(self._follow)
        self.add = button("Add a point", "Type its coordinates and class, with Tab after each.", self._add)
        self.grid = check_box("Grid", "Draw a grid, to which new and dragged points snap.", self._set_grid)
        self.setLayout(column(self.table, row(self.add, self.grid, None, margin=4)))

    def set_active(self, active: bool) -> None:
        super().set_active(active)
        if not self.session.numbers_hold:
            self._renumber()

    def _renumber(self) -> None:
        """Show the points as they are now, without the solver's numbers, so that a row is always the point it shows."""
        self._views_before = {}
        if self.active:
            self.table.reset()  # An open editor's point may be gone.
            self.model.show_points(None)

    def show_frame(self, frame: Frame) -> None:
        experiment, order = self.session.experiment, self.model.order
        fits = self.session.numbers_hold and len(frame.experiment.points) == len(experiment.points)
        self.grid.setChecked("grid" in experiment.layers)
        self.model.show_points(frame.facts if fits else None, typing=self.table.typing)
        if not self.table.typing and not np.array_equal(order, self.model.order):
            self._mirror()

    def _hover(self, index: QModelIndex) -> None:
        self.session.hover(int(self.model.order[index.row()]) if index.row() < self.model.blank_row else None)

    def _select(self) -> None:
        if not self._mirroring:
            spans = [
                self.model.order[span.top() : span.bottom() + 1]
                for span in self.table.selectionModel().selection().toList()
            ]
            self._mirrored = np.unique(np.concatenate([self.model.order[:0], *spans]))
            self.session.select(self._mirrored)

    def _show_marks(self) -> None:
        if not self.active:
            return
        self.model.show_marks()
        if self.session.selection is not self._mirrored and (rows := self._mirror()):
            self.table.scrollTo(self.model.index(rows[0], max(self.table.columnAt(0), 0)))

    def _mirror(self) -> list[int]:
        """Select the rows that show the selected points. Qt's selection stays at its rows when the points move."""
        self._mirrored, self._mirroring = self.session.selection, True
        rows, selection = np.flatnonzero(np.isin(self.model.order, self._mirrored)).tolist(), QItemSelection()
        for place in rows if len(rows) <= _MOST_MIRRORED else ():  # Qt is slow with more, and they are tinted anyway.
            selection.select(self.model.index(place, 0), self.model.index(place, self.model.last_column))
        self.table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._mirroring = False
        return rows

    def _add(self) -> None:
        self.table.type_in(self.model.index(self.model.blank_row, X))

    def _set_grid(self, on: bool) -> None:
        if on != ("grid" in self.session.experiment.layers):
            self.session.toggle_layer("grid")

    def _follow(self, point: int) -> None:
        """Widen the view to a point that was typed off screen. It narrows again if that was a slip, and is mended."""
        experiment, look = self.session.experiment, self.session.document.look
        if experiment.view is None or experiment.projection.kind == "margin":
            look(view=None)
            return
        before = self._views_before.pop(point, None)
        low, high = np.reshape(experiment.view, (2, 2)).T
        if before or (np.abs(experiment.places.points[point] - (low + high) / 2) > 0.48 * (high - low)).any():
            self._views_before = {point: before or experiment.view}
            look(view=view_of_both(self._views_before[point], experiment.fitted_view()))
