"""The open experiment, its undo history, and whether it is saved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, same_problem
from svmviz.io.experiment import save_experiment
from svmviz.io.opening import Opened

UNDO_LIMIT = 200


def same_work(a: Experiment, b: Experiment) -> bool:
    """Whether the two differ at most in how they are looked at."""
    same_extras = (a.picks, a.line, a.pins, a.design.typed) == (b.picks, b.line, b.pins, b.design.typed)
    return same_problem(a, b) and a.test is b.test and same_extras


def _only_settings_differ(saved: Experiment, now: Experiment) -> bool:
    return same_work(saved, now.but(settings=saved.settings, holdout=saved.holdout))


class Document(QObject):
    changed = Signal(bool)
    """True when the change carries on from the last one, as in a drag or playback."""
    replaced = Signal()
    """Another experiment took this one's place. It comes just before `changed`."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.origin = Opened(Experiment())
        """Where the experiment came from, and what it was when opened or last saved."""
        self.experiment = self.origin.experiment
        self.inputs: set[Path] = set()
        """The files that the work was read from, which no export may replace."""
        self.may_replace: Callable[[], bool] = lambda: True
        """The window puts its question about unsaved work here, so that nothing can open without it."""
        self.only_tried: Callable[[Experiment, Experiment], bool] = _only_settings_differ
        """Whether the changes to an experiment that has no file are too slight to ask about."""
        self.history = QUndoStack(self)
        self.history.setUndoLimit(UNDO_LIMIT)

    def open(self, opened: Opened, *, saved: bool = True) -> bool:
        """Replace the experiment and its history, unless the user would rather keep them."""
        if not self.may_replace():
            return False
        self.experiment = opened.experiment
        self.origin = opened if saved else replace(opened, experiment=Experiment())
        self.inputs = {opened.path} if opened.path else set()
        self.only_tried = _only_settings_differ
        self.replaced.emit()
        self.changed.emit(False)
        self.history.clear()
        return True

    def edit(self, name: str, experiment: Experiment, gesture: object = None) -> None:
        """One undo step, which takes in all the edits with the same `gesture`. A new problem is shown live."""
        old = self.experiment
        if experiment.points is not old.points and experiment.names == old.names and experiment.settings.gamma is None:
            # From here on σ stays put, or every edit would change the kernel too.
            experiment = experiment.but(settings=experiment.settings.pinned(old.dataset().X))
        if not same_problem(experiment, old):
            experiment = experiment.live()
        self.history.push(_Change(self, name, experiment, gesture))

    def look(self, **changes: object) -> None:
        """Change the view, the layers or the step. That is neither work to save nor something to undo."""
        old, self.experiment = self.experiment, self.experiment.but(**changes)
        self.changed.emit((old.step is None) == (self.experiment.step is None))

    def save(self, path: Path, shown: Frame | None = None) -> None:
        """With the steps of the frame that is `shown`, if it is this experiment's."""
        experiment = self.experiment.but(name=path.name)
        recorded = shown and same_work(shown.experiment, experiment) and shown.experiment.pair == experiment.pair
        save_experiment(experiment.but(taken=shown.taken) if shown and recorded else experiment, path)
        self.origin = replace(self.origin, experiment=experiment, path=path)
        self.look(name=path.name)

    @property
    def modified(self) -> bool:
        now, saved = self.experiment, self.origin.experiment
        if same_work(now, saved) or not (len(now.points) or len(saved.points)):
            return False
        return self.origin.path is not None or not self.only_tried(saved, now)

    def let_go(self) -> None:
        """Count the changes so far as nothing to save."""
        self.origin = replace(self.origin, experiment=self.experiment)


class _Change(QUndoCommand):
    """Holds the state that the document does not have. Doing and undoing both swap the two."""

    def __init__(self, document: Document, name: str, experiment: Experiment, gesture: object) -> None:
        super().__init__(name)
        self._document, self._gesture, self._experiment = document, gesture, experiment
        self._dragging = gesture is not None

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        return isinstance(other, _Change) and self._gesture is not None and other._gesture is self._gesture

    def redo(self) -> None:
        document, incoming = self._document, self._experiment
        self._experiment = old = document.experiment
        document.experiment = incoming.seen_as(old)
        document.changed.emit(self._dragging and old.step is None)
        self._dragging = False

    undo = redo
