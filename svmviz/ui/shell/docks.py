"""The panels and where they start. Each is made when it is first shown."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QMainWindow, QTabWidget

from svmviz.app.session import Session
from svmviz.io.lessons import Lesson
from svmviz.io.opening import Opened
from svmviz.ui.panels.alpha_box import AlphaBoxPanel
from svmviz.ui.panels.base import Drawing, Panel
from svmviz.ui.panels.charts import ChartsPanel
from svmviz.ui.panels.check import CheckPanel
from svmviz.ui.panels.compare import ComparePanel
from svmviz.ui.panels.evaluation import EvaluationPanel
from svmviz.ui.panels.lagrange import LagrangePanel
from svmviz.ui.panels.lesson import LessonPanel
from svmviz.ui.panels.model import ModelPanel
from svmviz.ui.panels.points import PointsPanel
from svmviz.ui.panels.race import RacePanel
from svmviz.ui.panels.search import SearchPanel
from svmviz.ui.panels.space import SpacePanel
from svmviz.ui.panels.step import StepPanel
from svmviz.ui.shell.dock import Dock

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_LOWER = ("charts", "alpha_box")


class Place(NamedTuple):
    title: str
    make: Callable[[Session], Panel]
    floating: tuple[int, int] | None = None
    """The size of a tool, which starts closed and opens as a window of its own."""


PLACES = {
    "model": Place("Model", ModelPanel),
    "step": Place("Step", StepPanel),
    "points": Place("Points", PointsPanel),
    "evaluation": Place("Evaluation", EvaluationPanel),
    "charts": Place("Charts", ChartsPanel),
    "alpha_box": Place("α box", AlphaBoxPanel),
    "lesson": Place("Lesson", LessonPanel),
    "search": Place("Grid search", SearchPanel, (690, 520)),
    "compare": Place("Compare", ComparePanel, (820, 580)),
    "race": Place("Race", RacePanel, (760, 640)),
    "space": Place("Kernel trick in 3-D", SpacePanel, (560, 580)),
    "check": Place("Check my SMO", CheckPanel, (820, 460)),
    "lagrange": Place("Lagrange multipliers", LagrangePanel, (760, 560)),
}


class Docks(QObject):
    export_requested = Signal(str)

    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.docks = {key: Dock(place.title, key, window) for key, place in PLACES.items()}
        self._panels: dict[str, Panel] = {}
        self._set_aside: list[Dock] = []
        for key, dock in self.docks.items():
            dock.seen.connect(partial(self._on_seen, key))
            dock.visibilityChanged.connect(self._tidy_titles, Qt.ConnectionType.QueuedConnection)
            dock.topLevelChanged.connect(self._tidy_titles)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setDockOptions(window.dockOptions() | QMainWindow.DockOption.GroupedDragging)
        self.reset()

    def panel(self, key: str) -> Panel:
        if key not in self._panels:
            self._panels[key] = panel = PLACES[key].make(self._session)
            panel.export_requested.connect(lambda: self.export_requested.emit(PLACES[key].title))
            self.docks[key].setWidget(panel)
        return self._panels[key]

    def show(self, key: str) -> Panel:
        dock, size = self.docks[key], PLACES[key].floating
        if size and key not in self._panels and dock.isFloating():
            corner = self._window.geometry()
            fitting = QSize(*size).boundedTo(corner.size() - QSize(24, 100))
            dock.setGeometry(QRect(corner.topRight() + QPoint(-12 - fitting.width(), 70), fitting))
        dock.show()
        dock.raise_()
        if dock.isFloating():
            dock.activateWindow()
            self.panel(key).setFocus()
        return self.panel(key)

    def start_lesson(self, lesson: Lesson) -> None:
        """The text goes on the side that the lesson's views leave free, and the views go where they do not cover it."""
        if not self._session.document.open(Opened(lesson.experiment())):
            return
        self.close_tools()
        window, text = self._window, self.docks["lesson"]
        if {"step", "points", "evaluation"} & set(lesson.views):
            window.addDockWidget(_LEFT, text)
            window.resizeDocks(
                [self.docks["model"], text],
                [window.height() * 2 // 5, window.height() * 3 // 5],
                Qt.Orientation.Vertical,
            )
        else:
            window.tabifyDockWidget(self.docks["step"], text)
        panel = self.show("lesson")
        assert isinstance(panel, LessonPanel)
        panel.chosen.connect(self.start_lesson, Qt.ConnectionType.UniqueConnection)
        panel.start(lesson)
        self._bring_back()
        if window.dockWidgetArea(text) == _RIGHT and not set(_LOWER) & set(lesson.views):  # The text needs their room.
            self._set_aside = [self.docks[key] for key in _LOWER if not self.docks[key].isHidden()]
            for dock in self._set_aside:
                dock.hide()
        for key, options in lesson.views.items():
            self.show(key).set_up(**options)
            if size := PLACES[key].floating:
                middle = window.centralWidget() or window
                self.docks[key].setGeometry(QRect(middle.mapToGlobal(QPoint()), middle.size().boundedTo(QSize(*size))))

    def drawings(self) -> dict[str, Drawing]:
        """The pictures that can be exported: the open tools', and those that need only the current frame."""
        keys = [key for key, place in PLACES.items() if not place.floating or self.docks[key].isVisible()]
        return {PLACES[key].title: drawing for key in keys if (drawing := self.panel(key).drawing())}

    def close_tools(self) -> None:
        """And the lesson. None of them should come back by itself at the next launch."""
        self._bring_back()
        for key, place in PLACES.items():
            if place.floating or key == "lesson":
                self.docks[key].hide()

    def reset(self) -> None:
        window, docks = self._window, self.docks
        for key, place in PLACES.items():
            docks[key].hide()  # All at once in one column, they would force the window to grow.
            docks[key].setFloating(False)
            window.addDockWidget(_LEFT if key == "model" else _RIGHT, docks[key])
            docks[key].setFloating(bool(place.floating))
        for first, *others in ("model",), ("step", "points", "evaluation"), _LOWER:
            for other in others:
                window.tabifyDockWidget(docks[first], docks[other])
            for key in first, *others:
                docks[key].show()
            docks[first].raise_()
        self.size_docks()

    def size_docks(self) -> None:
        window, docks = self._window, self.docks
        digit = window.fontMetrics().horizontalAdvance("0")
        window.resizeDocks([docks["model"], docks["step"]], [29 * digit, 46 * digit], Qt.Orientation.Horizontal)
        window.resizeDocks(
            [docks["step"], docks["charts"]],
            [window.height() * 2 // 3, window.height() // 3],
            Qt.Orientation.Vertical,
        )

    def _on_seen(self, key: str, seen: bool) -> None:
        self.panel(key).set_active(seen)
        if key == "lesson" and not seen:
            QTimer.singleShot(0, self, lambda: None if self.panel("lesson").active else self._bring_back())

    def _bring_back(self) -> None:
        docks, self._set_aside = self._set_aside, []
        for dock in reversed(docks):
            dock.show()
            dock.raise_()

    def _tidy_titles(self) -> None:
        for dock in self.docks.values():
            dock.tidy_title()
