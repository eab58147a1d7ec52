"""The cells of the points' table: a row for each point, and then a blank one in which to type the next."""

import html
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal

from svmviz.app.session import Session
from svmviz.core.arrays import Ints
from svmviz.core.errors import InputError
from svmviz.core.notation import exact, number, shortened
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.facts import STATES, PointFacts
from svmviz.core.study.points import Points
from svmviz.scene.palette import faded
from svmviz.ui.controls.typed import typed_coordinate, typed_number
from svmviz.ui.render.painting import colour_of

NUMBER, X = 0, 1
"""The first columns. The other coordinates follow, then the class, and what the model says."""
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_Role = Qt.ItemDataRole
_DISPLAY, _EDIT, _TIP = _Role.DisplayRole, _Role.EditRole, _Role.ToolTipRole
_BACKGROUND, _ALIGNMENT = _Role.BackgroundRole, _Role.TextAlignmentRole
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_LONGEST_HEADING = 18


class PointsModel(QAbstractTableModel):
    placed = Signal(int)
    """A coordinate of this point was typed."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.order: Ints = np.empty(0, np.int64)
        """The point in each row."""
        self.refused = False
        """Whether the last thing typed was no good."""
        self._experiment = session.experiment
        self._columns: list[np.ndarray] = []
        self._headers: list[str] = []
        self._sorting = (NUMBER, Qt.SortOrder.AscendingOrder)
        self._marked: set[int] = set()

    def show_points(self, facts: PointFacts | None, *, typing: bool = False) -> None:
        """The points as they are now. While the user is `typing`, the rows keep their places."""
        experiment, old = self._session.experiment, self._experiment
        points, count = experiment.points, len(experiment.points)
        unknown = self._headers[self.class_column + 1 : -1] or ["α", "y f(x)", "slack"]
        measures = facts.columns if facts else dict.fromkeys(unknown, np.full(count, np.nan))
        headers = ["#", *experiment.names, "class", *measures, "KKT"]
        grown = typing and count == len(self.order) + 1
        alike = headers == self._headers and experiment.settings.task == old.settings.task
        reshaped = not (alike and (grown or count == len(self.order)))
        if reshaped:
            self.beginResetModel()
        elif grown:  # The blank row has become the new point's, so the row that is new is the next blank one.
            self.beginInsertRows(QModelIndex(), count, count)
        self._experiment, self._headers = experiment, headers
        states = facts.states if facts else np.full(count, -1)
        self._columns = [np.arange(1, count + 1), *points.coordinates.T, points.codes, *measures.values(), states]
        if reshaped or not typing:
            self._sort()
        if reshaped:
            self.endResetModel()
        elif grown:
            self.order = np.append(self.order, count - 1)
            self.endInsertRows()
        self.show_marks()

    @property
    def class_column(self) -> int:
        return X + len(self._experiment.names)

    @property
    def last_typed_column(self) -> int:
        return self.class_column - (self._experiment.settings.task != "classification")

    @property
    def last_column(self) -> int:
        return len(self._headers) - 1

    @property
    def blank_row(self) -> int:
        return len(self.order)

    def widest_texts(self, column: int) -> list[str]:
        """Enough of a column's texts to choose its width by."""
        if column == NUMBER:
            return [str(len(self.order) + 1)]
        if column == self.class_column:
            return [shortened(self._experiment.class_name(k), 12) for k in range(len(self._experiment.classes))]
        if column > self.class_column:
            return ["violator" if column == self.last_column else "−0.000"]
        values = self._columns[column]
        return ["−0.000", _short(values.min(initial=0)), _short(values.max(initial=0))]

    def show_marks(self) -> None:
        self._marked = set(self._session.marked_rows.tolist())
        self.dataChanged.emit(self.index(0, 0), self.index(self.blank_row, self.last_column))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (column, order) if column >= 0 else (NUMBER, Qt.SortOrder.AscendingOrder)
        if self._columns:
            self.beginResetModel()
            self._sort()
            self.endResetModel()

    def _sort(self) -> None:
        values = self._columns[min(self._sorting[0], self.last_column)]
        self.order = np.argsort(values if self._sorting[1] == Qt.SortOrder.AscendingOrder else -values, kind="stable")

    def rowCount(self, parent: Any = None) -> int:
        return len(self.order) + 1

    def columnCount(self, parent: Any = None) -> int:
        return len(self._headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> str | None:
        if orientation == Qt.Orientation.Vertical:
            return self._text(section, NUMBER) if role == _DISPLAY else None
        if role == _TIP:
            return f"<p>{html.escape(self._headers[section])}</p>"
        return shortened(self._headers[section], _LONGEST_HEADING, 5) if role == _DISPLAY else None

    def flags(self, index: Any) -> Qt.ItemFlag:
        return _EDITABLE if X <= index.column() <= self.class_column else _FIXED

    def data(self, index: Any, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return RIGHT
        if role == _BACKGROUND and index.row() < self.blank_row and self.order[index.row()] in self._marked:
            return colour_of(faded(self._session.palette.accent, 0.15))
        return self._text(index.row(), index.column(), whole=role == _EDIT) if role in (_DISPLAY, _EDIT) else None

    def _text(self, row: int, column: int, *, whole: bool = False) -> str:
        if row >= self.blank_row:
            return "+" if column == NUMBER else ""
        value = self._columns[column][self.order[row]].item()
        if column == self.class_column:
            return self._experiment.class_name(value)
        if column == self.last_column:
            return STATES[value] if value >= 0 else ""
        if column == NUMBER:
            return str(value)
        return exact(value) if whole else _short(value)

    def setData(self, index: Any, text: Any, role: int = _EDIT) -> bool:
        self.refused = False
        if text.strip() in ("", self.data(index, _EDIT)):
            return False
        experiment, new = self._session.experiment, index.row() == self.blank_row
        point = len(experiment.points) if new else int(self.order[index.row()])
        try:
            points = experiment.points.plus(experiment.held[None], self._session.code) if new else experiment.points
            if index.column() == self.class_column:
                name, points = "Relabel point", points.relabelled(np.array([point]), _typed_class(text, experiment))
            else:
                name, points = "Move point", _with_coordinate(points, point, index.column() - X, text)
        except InputError as error:
            self.refused = True
            self._session.refused.emit(str(error))
            return False
        self._session.document.edit("Add point" if new else name, experiment.but(points=points))
        self.show_points(None, typing=True)
        if new or index.column() != self.class_column:
            self.placed.emit(point)
        return True


def _typed_class(text: str, experiment: Experiment) -> int:
    """A class by its label, in any letter case. A sign alone will do for +1 and −1."""
    names = [experiment.class_name(code) for code in range(len(experiment.classes))]
    is_sign = text.strip() in ("+", "-", "−")
    for wanted in text.strip(), typed_number(f"{text}1" if is_sign else text):
        if wanted in experiment.classes:
            return experiment.classes.index(wanted)
    if (folded := text.strip().casefold()) in (known := [name.casefold() for name in names]):
        return known.index(folded)
    raise InputError(f"There is no class “{text}”. Choose from {', '.join(names)}.")


def _with_coordinate(points: Points, point: int, column: int, text: str) -> Points:
    coordinates = points.coordinates[[point]]
    coordinates[0, column] = typed_coordinate(text)
    return points.moved(np.array([point]), coordinates)


def _short(value: float) -> str:
    """About six characters, but every digit before the point. Editing a cell shows all the digits."""
    if 1e4 <= abs(value) < 1e7:
        return number(round(value), 7)
    return number(round(value, 3), 4) if abs(value) >= 0.01 else number(value, 1)
