"""The answer on screen, and the new points that are put to it: one that is tried, and a file of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmviz.app.document import Document
from svmviz.app.jobs import Job, Jobs
from svmviz.core.answer.answer import Answer
from svmviz.core.answer.trial import Trial
from svmviz.core.arrays import Floats
from svmviz.core.errors import InputError
from svmviz.core.models.model import solved
from svmviz.core.study.frame import Frame, training_of
from svmviz.core.study.new_points import Predicted
from svmviz.core.study.projection import view_around
from svmviz.io.atomic import check_outputs, write_atomically
from svmviz.io.columns.matching import Matched, rows_like
from svmviz.io.predictions import in_place, prediction_lines
from svmviz.io.reading import read
from svmviz.scene.answer.trial import predicted_parts, trial_parts
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Part

_FARTHEST = 1e30  # A view that took in more could not be drawn.


class Tried(NamedTuple):
    """One point's arithmetic, and its place."""

    trial: Trial
    predicted: Predicted


class Trying(QObject):
    """None of this is part of the experiment. It is worked out only when asked for, and only while it is `shown`."""

    changed = Signal()
    refused = Signal(str)
    said = Signal(str)

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document)
        self._document, self._jobs = document, jobs
        self.shown = False
        self.point: Floats | None = None
        self.file: Path | None = None
        self.rows: Matched | None = None
        self.predicted: Predicted | None = None
        """The file's, which can be a frame behind."""
        self._frame: Frame | None = None
        self._answer: Answer | None = None
        self._tried: Tried | None = None
        self._features, self._predicting = self.features, False
        document.changed.connect(self._on_change)
        document.replaced.connect(self._forget)

    @property
    def features(self) -> tuple[str, ...]:
        return self._document.experiment.feature_names

    def follow(self, frame: Frame) -> None:
        self._frame = frame
        self._predict_file()

    def show(self, shown: bool) -> None:
        self.shown = shown
        self._predict_file()
        if self.point is not None or self.rows is not None:
            self.changed.emit()

    @property
    def answer(self) -> Answer | None:
        """None while there is no model to ask, or the user is looking for it unaided."""
        frame = self._frame
        if frame is None or frame.model is None or frame.model.empty or frame.experiment.hides_optimum:
            return None
        experiment, old = frame.experiment, self._answer
        if experiment.feature_names != self.features:
            return None
        pair = min(experiment.pair, len(frame.model.solutions) - 1)
        if old is None or old.whole is not frame.model or (old.pair, old.names) != (pair, self.features):
            self._answer = Answer.of(frame.model, self.features, experiment.names[-1], pair)
        return self._answer

    # One point.

    def try_point(self, point: Floats | None) -> None:
        if point is not None and self.answer is not None:
            Trial.of(self.answer, point)  # It may refuse the point.
        self.point = point
        self.changed.emit()

    def bring_into_sight(self, predicted: Predicted) -> None:
        """Widen the view, if that is what it takes to see these points."""
        view = self._document.experiment.view or predicted.frame.view
        places = predicted.places[(np.abs(predicted.places) < _FARTHEST).all(axis=1)]
        corners = np.reshape(view, (2, 2)).T
        if ((places < corners[0]) | (places > corners[1])).any():
            self._document.look(view=view_around(np.vstack([corners, places]), 0.06))

    def drag_to(self, xy: Floats, nearest: int | None) -> None:
        """In the margin view a place stands for many points, so it becomes the one that is drawn `nearest`."""
        experiment, count = self._document.experiment, len(self.features)
        if experiment.projection.kind == "margin":
            if nearest is not None:
                self.try_point(experiment.points.coordinates[nearest, :count])
            return
        start = experiment.held.copy()
        if self.point is not None:
            start[:count] = self.point
        self.try_point(experiment.plane.moved(start, xy)[:count])

    @property
    def tried(self) -> Tried | None:
        if self.point is None or not self.shown or self._frame is None or (answer := self.answer) is None:
            return None
        if (
            self._tried is None
            or self._tried.trial.x is not self.point
            or self._tried.predicted.frame is not self._frame
        ):
            try:
                self._tried = Tried(Trial.of(answer, self.point), Predicted.of(self._frame, self.point[None]))
            except InputError:  # The model has changed since the point was accepted.
                self._tried = None
        return self._tried

    # A file.

    def open_file(self, path: Path) -> None:
        features = self.features

        def done(rows: Matched) -> None:
            self.file, self.rows, self.predicted = path, rows, None
            self._predict_file()
            self.changed.emit()

        self.close_file()
        self._document.inputs.add(path)
        self._jobs.start(
            self,
            lambda job: rows_like(read(path).tables[0], features),
            done,
            lambda cause: self.refused.emit(f"Cannot predict {path.name}. {cause}"),
        )

    def close_file(self) -> None:
        self._jobs.cancel(self)
        self.file = self.rows = self.predicted = None
        self._predicting = False
        self.changed.emit()

    def save(self, path: Path) -> None:
        """What the model on screen predicts, with a line for each row of the file."""
        frame, answer, rows = self._frame, self.answer, self.rows
        if frame is None or answer is None or rows is None:
            raise InputError("There are no predictions to save, since there is no model just now.")
        check_outputs([path], self._document.inputs)

        def write(job: Job) -> None:
            model = solved(training_of(frame.experiment), job.checkpoint) if frame.provisional else answer.whole
            outcomes = model.outcome(model.checked_values(rows.X[rows.complete]))
            write_atomically(path, prediction_lines(in_place(outcomes.tolist(), rows.complete)).encode())

        self._jobs.save(path, write, lambda _: self.said.emit(f"Saved {path.name}."), self.refused.emit)

    def _predict_file(self) -> None:
        """One frame at a time, so that a drag cannot keep every prediction from finishing."""
        frame, rows = self._frame, self.rows
        if not self.shown or self._predicting or frame is None or rows is None or self.answer is None:
            return
        if self.predicted is not None and self.predicted.frame is frame:
            return

        def done(predicted: Predicted) -> None:
            if self.predicted is None:
                self.bring_into_sight(predicted)
            self.predicted, self._predicting = predicted, False
            self._predict_file()
            self.changed.emit()

        def failed(cause: str) -> None:
            self.close_file()
            self.refused.emit(cause)

        self._predicting = True
        self._jobs.start(self, lambda job: Predicted.of(frame, rows.X[rows.complete], job.checkpoint), done, failed)

    def parts(self, drawn: Frame, places: Floats, hovered: Sequence[int], palette: Palette) -> list[Part]:
        """The marks on a canvas that has `drawn` a frame with its points at `places`."""
        parts: list[Part] = []
        if self.shown and self.predicted is not None and self.predicted.suits(drawn) and self.answer is not None:
            parts += predicted_parts(self.predicted, palette)
        if (tried := self.tried) and tried.predicted.suits(drawn) and np.isfinite(tried.predicted.places).all():
            parts += trial_parts(*tried, places, hovered, palette)
        return parts

    def _on_change(self) -> None:
        if self.features != self._features:
            self._forget()

    def _forget(self) -> None:
        self._features, self.point, self._frame = self.features, None, None
        self.close_file()
