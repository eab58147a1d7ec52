"""The support vectors with their KKT conditions. A row and its point on the canvas light each other up."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from svmviz.app.session import Session
from svmviz.core.arrays import Ints
from svmviz.scene.answer.words import SIGNS, KktTable
from svmviz.scene.blocks import plain_text
from svmviz.scene.palette import faded
from svmviz.ui.controls.widgets import control
from svmviz.ui.render.painting import colour_of

_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_RIGHT, _LEFT = _Align.AlignRight | _Align.AlignVCenter, _Align.AlignLeft | _Align.AlignVCenter
_ROWS_IN_SIGHT = 10
_LONG_NUMBER = "−0.00000"
_INDENT, _LONGEST_CASE = "  ", "  bound, on the wrong side"


class _Cells(QAbstractTableModel):
    """Only the rows in sight are ever written."""

    def __init__(self, session: Session, parent: QTableView) -> None:
        super().__init__(parent)
        self._session = session
        self.table: KktTable | None = None
        self.header: list[str] = []
        self.points: Ints = np.empty(0, np.int64)
        self.marked = np.zeros(0, bool)
        self.brief = False
        """Whether there is room for the KKT case's name only."""
        self._written: dict[int, list[str]] = {}

    def show_table(self, table: KktTable) -> None:
        self.beginResetModel()
        self.table, self.header, self._written = table, list(map(plain_text, table.header)), {}
        self.points = table.answer.rows[table.places]
        self.marked = np.zeros(len(self.points), bool)
        self.endResetModel()

    def texts(self, row: int) -> list[str]:
        if row not in self._written and self.table is not None:
            self._written[row] = list(map(plain_text, self.table.row(row)))
        return self._written[row]

    def _case(self, row: int) -> str:
        return plain_text(self.table.case(self.table.places[row])[0]) if self.table else ""

    def rowCount(self, parent: Any = None) -> int:
        return len(self.points)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.header)

    @property
    def case_column(self) -> int:
        """The last, and the only one of words."""
        return len(self.header) - 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        is_case = section == self.case_column
        if role == _Role.DisplayRole:
            return _INDENT * is_case + self.header[section]
        if role == _Role.TextAlignmentRole:
            return _LEFT if is_case else _RIGHT
        return None

    def data(self, index: Any, role: int = _Role.DisplayRole) -> Any:
        row, is_case = index.row(), index.column() == self.case_column
        if role == _Role.DisplayRole and is_case:
            return _INDENT + (self._case(row) if self.brief else self.texts(row)[-1])
        if role == _Role.DisplayRole:
            return self.texts(row)[index.column()]
        if role == _Role.ToolTipRole:
            return self.texts(row)[-1]
        if role == _Role.TextAlignmentRole:
            return _LEFT if is_case else _RIGHT
        if role == _Role.BackgroundRole and self.marked[row]:
            return colour_of(faded(self._session.palette.accent, 0.15))
        return None


class AnswerTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        control(self, "Support vectors", "Point at a row to find it on the canvas, or at the canvas to find its row.")
        self._session, self.cells = session, _Cells(session, self)
        self.setModel(self.cells)
        self.setMouseTracking(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setMinimumSectionSize(16)
        self.entered.connect(lambda index: session.hover(self._point(index)))
        self.clicked.connect(self._select)
        self.activated.connect(self._select)
        session.marked.connect(self._follow_marks)

    def show_table(self, table: KktTable) -> None:
        scrolled, metrics = self.verticalScrollBar().value(), self.fontMetrics()
        self.cells.show_table(table)
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 6)
        count = min(len(table.places), _ROWS_IN_SIGHT)
        sample = [self.cells.header, *map(self.cells.texts, range(count))]
        if count < len(table.places):  # The rows out of sight may have longer numbers.
            sample.append(["", *("" if name == SIGNS else _LONG_NUMBER for name in table.columns), ""])
        for column, texts in enumerate(list(zip(*sample, strict=True))[:-1]):
            self.setColumnWidth(column, max(map(metrics.horizontalAdvance, texts)) + metrics.height() * 2 // 3)
        self._fit_cases()
        rows = count * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 2 * self.frameWidth())
        self.verticalScrollBar().setValue(scrolled)
        self._mark()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_cases()

    def _fit_cases(self) -> None:
        room = self.viewport().width() - sum(map(self.columnWidth, range(self.cells.case_column)))
        self.cells.brief = room < self.fontMetrics().horizontalAdvance(_LONGEST_CASE) + 8

    def leaveEvent(self, event: QEvent) -> None:
        self._session.hover(None)

    def _point(self, index: QModelIndex) -> int | None:
        """None while the table still has the numbers from before a deletion."""
        table, frame = self.cells.table, self._session.frame
        if table is None or frame is None or not self._session.numbers_hold:
            return None
        is_behind = len(table.answer.model.training.X) != len(frame.experiment.points)
        return None if is_behind else int(self.cells.points[index.row()])

    def _select(self, index: QModelIndex) -> None:
        if (point := self._point(index)) is not None:
            self._session.select(np.array([point]))

    def _mark(self) -> None:
        self.cells.marked = np.isin(self.cells.points, self._session.marked_rows)
        self.viewport().update()

    def _follow_marks(self) -> None:
        if not self.isVisible():
            return
        self._mark()
        rows = np.flatnonzero(self.cells.points == self._session.hovered)
        if len(rows) and not self.underMouse():
            self.scrollTo(self.cells.index(int(rows[0]), 0))
