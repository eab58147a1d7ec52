"""What all the views share: the document, its latest picture, the selection and the background threads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from svmviz.app.document import Document
from svmviz.app.jobs import Jobs
from svmviz.app.playback import Playback
from svmviz.app.trying import Trying
from svmviz.app.worker import Request, Worker
from svmviz.core.arrays import Ints
from svmviz.core.data.dataset import MAX_CLASSES
from svmviz.core.errors import InputError
from svmviz.core.notation import counted
from svmviz.core.smo.working import movable_pair
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, same_problem
from svmviz.core.study.looking import looked_at, with_settings
from svmviz.core.study.projection import Kind
from svmviz.core.svm.settings import SETTINGS
from svmviz.scene.canvas import Picture
from svmviz.scene.palette import LIGHT, Palette

NOTHING: Ints = np.empty(0, np.int64)
_COMPILING = "Compiling the solver. This takes a few seconds, the first time only."
_LATE_MS = 120
_LULL_MS = 250  # A drag that rests this long is solved afresh. Less would compete with the frames of a slow drag.
_SOLVED_AT_ONCE = 3000
"""Points. After a single edit among so few, a warm start's picture would only delay the fresh one that follows it."""


class Session(QObject):
    pictured = Signal()
    waiting = Signal()
    """The picture is late, or `delay` has changed."""
    marked = Signal()
    """The selection, the hovered point or the current class changed."""
    renumbered = Signal()
    """Points have other numbers than in the picture, as after a deletion."""
    refused = Signal(str)
    said = Signal(str)
    folds_requested = Signal(int)
    """An option line asked for cross-validation."""
    reported = Signal()
    """`readings` changed."""
    crashed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document, self.jobs = Document(self), Jobs(self)
        self.palette: Palette = LIGHT
        self.picture: Picture | None = None
        self.delay = ""
        """Why the picture is out of date, once that has lasted long enough to be seen."""
        self.selection: Ints = NOTHING
        self.hovered: int | None = None
        self.reach: tuple[int, ...] = ()
        """The point around which the canvas shows the kernel, and perhaps a second to compare it with."""
        self.readings: dict[str, float | str] = {}
        """What panels say of their own controls, which are no part of the experiment. A lesson may watch these."""
        self._code = 1
        self._asked = self._answered = 0
        """The numbers of the newest request, and of the one that the picture answers."""
        self._oldest_wanted = self._renumbered_at = 0
        """Likewise, of the last that was no part of a drag, and of the last that gave the points other numbers."""
        self._last = self.experiment
        self._late = QTimer(self, singleShot=True, interval=_LATE_MS)
        self._late.timeout.connect(self._on_late)
        self._lull = QTimer(self, singleShot=True, interval=_LULL_MS)
        self._lull.timeout.connect(self.finalise)
        self._dragging = False
        self._awaiting_final: Callable[[], object] | None = None
        self._worker = Worker(self)
        self._worker.pictured.connect(self._receive)
        self._worker.compiling.connect(self._on_compiling)
        self._worker.crashed.connect(self.crashed)
        self.jobs.crashed.connect(self.crashed)
        self.document.changed.connect(self._ask)
        self.document.replaced.connect(self._forget)
        self.playback = Playback(self.document)
        self.trying = Trying(self.document, self.jobs)
        self.trying.refused.connect(self.refused)
        self.trying.said.connect(self.said)
        self._worker.start()

    @property
    def experiment(self) -> Experiment:
        return self.document.experiment

    @property
    def shown(self) -> Experiment:
        """The experiment at the step on screen, which is behind the one asked for while the run is being recorded."""
        return self.experiment.but(step=self.playback.position)

    @property
    def frame(self) -> Frame | None:
        return self.picture.frame if self.picture else None

    @property
    def current(self) -> bool:
        """Whether the picture answers the latest change."""
        return self._answered == self._asked

    @property
    def provisional(self) -> bool:
        """Whether the picture came by a warm start or by interpreting. Nothing is saved or exported from such a one."""
        return self.picture is not None and self.picture.frame.provisional

    @property
    def final(self) -> bool:
        """Whether the picture will stay as it is until the next change."""
        return self.current and not self.provisional

    @property
    def numbers_hold(self) -> bool:
        """Whether a point's number in the picture means the same point now. If not, no view may act on it."""
        return self.picture is not None and self._answered >= self._renumbered_at

    @property
    def hovered_rows(self) -> Ints:
        return NOTHING if self.hovered is None else np.array([self.hovered])

    @property
    def marked_rows(self) -> Ints:
        """The points that every view lights up: those selected, and the one under the mouse."""
        return np.append(self.selection, self.hovered_rows)

    @property
    def code(self) -> int:
        """The class that new points get."""
        return min(self._code, len(self.experiment.classes) - 1)

    def choose_class(self, code: int) -> None:
        """While live, selected points move to it, and a number past the last class makes a new class."""
        experiment = self.experiment
        live = experiment.step is None
        most = min(len(experiment.classes) + 1, MAX_CLASSES) if live else len(experiment.classes)
        code = min(code, most - 1)
        name, changed = "Add class", experiment.with_classes(code + 1)
        if live and (experiment.points.codes[self.selection] != code).any():
            name = f"Relabel {counted(len(self.selection), 'point')}"
            changed = changed.but(points=experiment.points.relabelled(self.selection, code))
        self._code = code
        if not same_problem(changed, experiment):
            self.document.edit(name, changed)
        self.marked.emit()

    def delete(self, rows: Ints, name: str = "") -> None:
        if len(rows):
            points = self.experiment.points.without(rows)
            self.document.edit(name or f"Delete {counted(len(rows), 'point')}", self.experiment.but(points=points))

    def set(self, gesture: object = None, **changes: Any) -> None:
        """Change settings. A bad value is refused, and changes nothing."""
        old, name = self.experiment.settings, next(iter(changes))
        if changes.get("scale", old.scale) != old.scale:
            changes = {"gamma": None} | changes  # The old σ was in other units.
        try:
            settings = old.but(**changes)
        except InputError as error:
            self.refused.emit(str(error))
            return
        if settings != old:
            self.document.edit(f"Change {SETTINGS[name].noun}", with_settings(self.experiment, settings), gesture)

    def pick_pair(self, first: int, second: int) -> None:
        """Branch the run at the step shown, with a step on these two points."""
        frame = self.frame
        if frame is None or frame.model is None or frame.position is None:
            return
        if not same_problem(frame.experiment, self.experiment):
            return
        if self.experiment.given:
            self.refused.emit(
                "This run is your own program's, and it chose the pairs. Go back to live to pick your own."
            )
            return
        try:
            pick = (frame.position, *movable_pair(frame.model.solution, first, second))
        except InputError as error:
            self.refused.emit(str(error))
            return
        picks = (*(earlier for earlier in self.experiment.picks if earlier[0] < frame.position), pick)
        picked = self.experiment.but(picks=picks, step=pick[0] + 1, taken=frame.taken)
        self.document.edit(f"Pick {first + 1} and {second + 1}", picked)

    def look_at(self, kind: Kind, axes: Sequence[int] = ()) -> None:
        """Change the canvas's view. The principal components of a large table take a moment."""
        asked = self.experiment

        def show(seen: Experiment) -> None:
            if (self.experiment.names, self.experiment.regression) == (asked.names, asked.regression):
                self.document.look(projection=seen.projection, view=None)

        self.jobs.cancel(self)
        if kind == "pca":
            self.jobs.start(self, lambda job: looked_at(asked, kind, axes), show, self.refused.emit)
        else:
            show(looked_at(asked, kind, axes))

    def toggle_layer(self, layer: str) -> None:
        self.document.look(layers=self.experiment.layers ^ {layer})

    def select(self, rows: Ints) -> None:
        if len(rows) or len(self.selection):
            self.selection = rows
            self.marked.emit()

    def hover(self, row: int | None) -> None:
        if row != self.hovered:
            self.hovered = row
            self.marked.emit()

    def show_reach(self, rows: tuple[int, ...]) -> None:
        if rows != self.reach:
            self.reach = rows
            self.marked.emit()

    def report(self, **readings: float | str) -> None:
        self.readings |= readings
        self.reported.emit()

    def set_palette(self, palette: Palette) -> None:
        self.palette = palette
        self._ask(False)

    def finalise(self) -> None:
        """A drag has ended. Solve afresh, so that what stays on screen does not depend on the way there."""
        self._dragging = False
        if self.current and self.provisional:
            self._request(warm=False, urgent=True, final=True)

    def when_final(self, act: Callable[[], object]) -> None:
        """Act once the picture is final. A later call, or another experiment, calls it off."""
        if self.final:
            act()
        else:
            self._awaiting_final = act
            self.said.emit("Waiting for the final picture…")
            self.finalise()

    def close(self) -> None:
        self.jobs.stop()
        self._worker.stop()

    def _ask(self, continues: bool) -> None:
        self._dragging = continues
        worth_two_pictures = continues or len(self.experiment.points) > _SOLVED_AT_ONCE
        self._request(warm=self.picture is not None and worth_two_pictures, urgent=not continues)
        if not continues:
            self._oldest_wanted = self._asked
        last, self._last = self._last, self.experiment
        if not _keeps_numbers(last, self.experiment):
            self._renumber()

    def _request(self, *, warm: bool, urgent: bool, final: bool = False) -> None:
        self._asked += 1
        self._lull.stop()
        if not self._late.isActive():
            self._late.start()
        self._worker.request(Request(self._asked, self.experiment, self.palette, warm, final), urgent=urgent)

    def _renumber(self) -> None:
        self._renumbered_at, self.selection, self.hovered = self._asked, NOTHING, None
        self.reach = ()
        self.renumbered.emit()

    def _forget(self) -> None:
        self.picture, self.delay, self._awaiting_final = None, "", None
        self._last = self.experiment
        self._renumber()

    def _receive(self, number: int, picture: Picture) -> None:
        if number < self._oldest_wanted:
            return
        self._answered, self.picture, self.delay = number, picture, ""
        if self.current:
            self._late.stop()
        else:
            self._late.start()
        self.trying.follow(picture.frame)
        self.playback.follow(picture.frame, current=self.current)
        self.pictured.emit()
        seen = picture.frame.edge_on
        if seen and self.current and seen.mirrored != self.experiment.projection.mirrored:  # For figures and the file.
            self.document.look(projection=self.experiment.projected(mirrored=seen.mirrored).projection)
        if not self._dragging:
            self.finalise()
        elif self.provisional:
            self._lull.start()
        if self._awaiting_final and self.final:
            act, self._awaiting_final = self._awaiting_final, None
            self.said.emit("")
            act()

    def _on_late(self) -> None:
        frame, experiment = self.frame, self.experiment
        only_the_view = (
            frame and same_problem(frame.experiment, experiment) and frame.experiment.step == experiment.step
        )
        if not self.delay and not only_the_view:
            self.delay = "Solving…"
            self.waiting.emit()

    def _on_compiling(self) -> None:
        if not self.current and self.delay != _COMPILING:
            self.delay = _COMPILING
            self.waiting.emit()


def _keeps_numbers(old: Experiment, new: Experiment) -> bool:
    """Moving, relabelling and adding points at the end keep the numbers. Deleting, and undoing that, do not."""
    if new.names != old.names:  # The table's columns are numbers too.
        return False
    count = len(old.points)
    return len(new.points) == count or np.array_equal(new.points.coordinates[:count], old.points.coordinates)
