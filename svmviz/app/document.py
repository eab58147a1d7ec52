"""The open experiment, its undo history, and whether it is saved."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import same_problem
from svmviz.io.experiment import save_experiment
from svmviz.io.opening import Opened

UNDO_LIMIT = 200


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
        self.history = QUndoStack(self)
        self.history.setUndoLimit(UNDO_LIMIT)

    def open(self, opened: Opened, *, saved: bool = True) -> None:
        experiment = opened.experiment
        origin = opened if saved else replace(opened, experiment=Experiment())
        self.history.push(_Change(self, f"Open {experiment.name}", experiment, origin=origin))

    def edit(self, name: str, experiment: Experiment, gesture: object = None) -> None:
        """One undo step, which takes in all the edits with the same `gesture`. A new problem is shown live."""
        old = self.experiment
        if experiment.points is not old.points and experiment.settings.gamma is None:
            # From here on σ stays put, or every edit would change the kernel too.
            gamma = experiment.settings.default_gamma(old.dataset().X)
            experiment = experiment.but(settings=experiment.settings.but(gamma=gamma))
        if not same_problem(experiment, old):
            experiment = experiment.but(step=None, picks=())
        self.history.push(_Change(self, name, experiment, gesture))

    def look(self, **changes: object) -> None:
        """Change the view, the layers or the step. That is neither work to save nor something to undo."""
        old, self.experiment = self.experiment, self.experiment.but(**changes)
        self.changed.emit((old.step is None) == (self.experiment.step is None))

    def save(self, path: Path) -> None:
        experiment = self.experiment.but(name=path.name)
        save_experiment(experiment, path)
        self.origin = replace(self.origin, experiment=experiment, path=path)
        self.look(name=path.name)

    @property
    def modified(self) -> bool:
        now, saved = self.experiment, self.origin.experiment
        same = same_problem(now, saved) and now.test is saved.test and now.picks == saved.picks
        return not same and (len(now.points) > 0 or len(saved.points) > 0)

    def unsaved(self) -> list[Experiment]:
        """This experiment if it is modified, and earlier ones with edited points that now live only in the history."""
        changes = (self.history.command(k) for k in reversed(range(self.history.index())))
        earlier = [
            change.experiment
            for change in changes
            if isinstance(change, _Change)
            and change.origin is not None
            and change.experiment.points is not change.origin.experiment.points
            and len(change.experiment.points)
        ]
        return [self.experiment, *earlier] if self.modified else earlier


class _Change(QUndoCommand):
    """Holds the state that the document does not have. Doing and undoing both swap the two."""

    def __init__(
        self,
        document: Document,
        name: str,
        experiment: Experiment,
        gesture: object = None,
        origin: Opened | None = None,
    ) -> None:
        super().__init__(name)
        self._document, self._gesture, self.experiment, self.origin = document, gesture, experiment, origin
        self._dragging = gesture is not None

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        return isinstance(other, _Change) and self._gesture is not None and other._gesture is self._gesture

    def redo(self) -> None:
        document, incoming = self._document, self.experiment
        self.experiment = old = document.experiment
        if self.origin is None:
            document.experiment = incoming.but(name=old.name, view=old.view, layers=old.layers)
        else:
            document.experiment, document.origin, self.origin = incoming, self.origin, document.origin
            document.replaced.emit()
        document.changed.emit(self._dragging and old.step is None)
        self._dragging = False

    undo = redo
