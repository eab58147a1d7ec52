"""The points as a table, which shares its selection with the canvas."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTableView

from svmviz.app.session import Session
from svmviz.core.arrays import Ints
from svmviz.core.errors import InputError
from svmviz.core.notation import exact, number, significant
from svmviz.core.study.facts import STATES
from svmviz.core.study.frame import Frame
from svmviz.core.svm.inputs import LARGEST_NUMBER
from svmviz.scene.palette import faded
from svmviz.ui.controls.widgets import button, column, control, row, typed_number
from svmviz.ui.panels.base import Panel
from svmviz.ui.render.painting import colour_of

NUMBER, X = 0, 1
"""The first columns. The other coordinates follow, then the class, and what the model says."""
_Role = Qt.ItemDataRole
_DISPLAY, _EDIT, _BACKGROUND, _ALIGNMENT = (
    _Role.DisplayRole,
    _Role.EditRole,
    _Role.BackgroundRole,
    _Role.TextAlignmentRole,
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MOST_MIRRORED = 300


class PointsModel(QAbstractTableModel):
    def __init__(self, session: Session, parent: QTableView) -> None:
        super().__init__(parent)
        self._session = session
        self.order: Ints = np.empty(0, np.int64)
        """The point in each row."""
        self._frame = Frame(session.experiment)
        self._columns: list[np.ndarray] = []
        self._headers = [""] * 8
        self._sorting = (NUMBER, Qt.SortOrder.AscendingOrder)
        self._marked: set[int] = set()

    def show_frame(self, frame: Frame) -> None:
        experiment, facts, count = frame.experiment, frame.facts, len(frame.experiment.points)
        measures = facts.columns if facts else dict.fromkeys(("α", "y f(x)", "slack"), np.full(count, np.nan))
        headers = ["#", *experiment.names, "class", *measures, "KKT"]
        retyped = experiment.settings.task != self._frame.experiment.settings.task
        reshaped = count != len(self.order) or headers != self._headers or retyped
        if reshaped:
            self.beginResetModel()
        self._frame, self._headers, states = frame, headers, facts.states if facts else np.zeros(count, np.int64)
        self._columns = [
            np.arange(1, count + 1),
            *experiment.points.coordinates.T,
            experiment.points.codes,
            *measures.values(),
            states,
        ]
        self._sort()
        if reshaped:
            self.endResetModel()
        self.show_marks()

    @property
    def class_column(self) -> int:
        return X + len(self._frame.experiment.names)

    @property
    def last_column(self) -> int:
        return len(self._headers) - 1

    def show_marks(self) -> None:
        self._marked = {*self._session.selection.tolist(), *self._session.hovered_rows.tolist()}
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.order) - 1, self.last_column))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (column, order)
        if self._columns:
            self.beginResetModel()
            self._sort()
            self.endResetModel()

    def _sort(self) -> None:
        values = self._columns[min(self._sorting[0], self.last_column)]
        self.order = np.argsort(values if self._sorting[1] == Qt.SortOrder.AscendingOrder else -values, kind="stable")

    def rowCount(self, parent: Any = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Any = None) -> int:
        return len(self._headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> str | None:
        return self._headers[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def flags(self, index: Any) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if X <= index.column() <= self.class_column else flags

    def data(self, index: Any, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT
        if role == _BACKGROUND and self.order[index.row()] in self._marked:
            return colour_of(faded(self._session.palette.accent, 0.15))
        if role not in (_DISPLAY, _EDIT):
            return None
        kind = index.column()
        value = self._columns[kind][self.order[index.row()]].item()
        if kind == self.class_column:
            return self._frame.experiment.class_name(value)
        if kind == self.last_column:
            return STATES[value]
        return str(value) if kind == NUMBER or role == _EDIT else _short(value)

    def setData(self, index: Any, text: Any, role: int = _EDIT) -> bool:
        experiment, rows, value = self._session.experiment, self.order[[index.row()]], typed_number(text)
        if text == self.data(index, _EDIT):
            return False
        if index.column() == self.class_column:
            names = [experiment.class_name(code) for code in range(len(experiment.classes))]
            matches = [code for code, label in enumerate(experiment.classes) if label in (value, text.strip())]
            if not matches:
                self._session.refused.emit(f"There is no class “{text}”. Choose from {', '.join(names)}.")
                return False
            name, points = "Relabel point", experiment.points.relabelled(rows, matches[0])
        elif isinstance(value, float) and abs(value) <= LARGEST_NUMBER:
            coordinates = experiment.points.coordinates[rows]
            coordinates[0, index.column() - X] = value
            name, points = "Move point", experiment.points.moved(rows, coordinates)
        else:
            self._session.refused.emit(f"A coordinate must be a number within ±{exact(LARGEST_NUMBER)}, not “{text}”.")
            return False
        self._session.document.edit(name, experiment.but(points=points))
        return True


def _short(value: float) -> str:
    """About six characters. Editing a cell shows every digit."""
    return number(round(value, 3), 4) if abs(value) >= 0.01 else number(value, 1)


class PointsPanel(Panel):
    rest_ms = 60

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = control(
            QTableView(), "Points", "Double-click a coordinate or class to type it. Click a heading to sort."
        )
        self.model = PointsModel(session, self.table)
        self.table.setModel(self.model)
        self.table.setFrameShape(QFrame.Shape.NoFrame)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.sortByColumn(NUMBER, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self.table.setMouseTracking(True)
        self.table.setTabKeyNavigation(False)
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.horizontalHeader().setDefaultAlignment(_RIGHT)
        self.table.horizontalHeader().setMinimumSectionSize(20)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.setStyleSheet(f"* {{ font-size: {0.88 * self.font().pointSizeF():.1f}pt; }}")
        self.table.entered.connect(lambda index: session.hover(int(self.model.order[index.row()])))
        self.table.selectionModel().selectionChanged.connect(self._select)
        self._mirrored, self._mirroring = session.selection, False
        session.marked.connect(self._show_marks)
        session.renumbered.connect(self._renumber)
        self.model.modelReset.connect(self._fit_columns)
        self.model.modelReset.connect(self._mirror)
        add = button("Add a point", "Add a point in the middle of the view, and type its coordinates.", self._add)
        self.setLayout(column(self.table, row(add, None, margin=4)))

    def set_active(self, active: bool) -> None:
        super().set_active(active)
        if not self.session.numbers_hold:
            self._renumber()

    def _renumber(self) -> None:
        """Show the points as they are now, without the solver's numbers, so that a row is always the point it shows."""
        if self.active:
            self.table.reset()  # An open editor's point may be gone.
            self.model.show_frame(Frame(self.session.experiment))

    def show_frame(self, frame: Frame) -> None:
        # An open editor would lose what is being typed.
        if self.session.numbers_hold and self.table.state() != QAbstractItemView.State.EditingState:
            order = self.model.order
            self.model.show_frame(frame)
            if not np.array_equal(order, self.model.order):
                self._mirror()

    def _fit_columns(self) -> None:
        digit, count = 0.88 * QFontMetricsF(self.font()).horizontalAdvance("0"), len(str(self.model.rowCount()))
        longest = min(
            8, max(len(self.session.experiment.class_name(k)) for k in range(len(self.session.experiment.classes)))
        )
        coordinates, classified = self.model.class_column - X, self.session.experiment.settings.task == "classification"
        for kind, digits in enumerate((count, *[6.2] * coordinates, max(0.8 * longest, 4), 5.2, 6, 5.2, 5.6)):
            self.table.setColumnHidden(kind, kind == self.model.class_column and not classified)
            self.table.setColumnWidth(kind, round(digit * digits) + 8)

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
            self.table.scrollTo(self.model.index(rows[0], 0))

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
        experiment = self.session.experiment
        in_plane = experiment.view if experiment.projection.kind != "margin" else None
        middle = experiment.in_slice(np.reshape(in_plane or experiment.fitted_view(), (2, 2)).mean(axis=1))
        try:
            points = experiment.points.plus(np.array([[significant(x) for x in middle]]), self.session.code)
        except InputError as error:
            self.session.refused.emit(str(error))
            return
        self.session.document.edit("Add point", experiment.but(points=points))
        self.model.show_frame(Frame(self.session.experiment))
        self.table.setCurrentIndex(self.model.index(int(np.argmax(self.model.order)), X))
        self.table.setFocus()
