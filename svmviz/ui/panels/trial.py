"""Asking the model about new points: one that is typed or dragged, or a file of them."""

import numpy as np
from PySide6.QtWidgets import QWidget

from svmviz.app.session import Session
from svmviz.core.arrays import Floats
from svmviz.core.errors import InputError
from svmviz.core.notation import counted, exact, listed, shortened, significant
from svmviz.scene.answer.trial import MOST_DRAWN, tally, trial_blocks
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.questions import ALL_FILES, ask_path
from svmviz.ui.controls.text import Message, label
from svmviz.ui.controls.typed import typed_point
from svmviz.ui.controls.widgets import button, line_edit, show_text
from svmviz.ui.controls.writing import Writing


class PointTrial(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._trying = session, session.trying
        self._typed: Floats | None = None
        self.field = line_edit("Try a point", "Type or paste a point's numbers, with commas between them.", self._type)
        self.place = button("Place", "Put a point on the canvas, to drag around.", self._place)
        self.remove = button("Remove", "Take the point off the canvas.", lambda: self._trying.try_point(None))
        self.result, self.message = Writing("The point's prediction"), Message()
        self.message.hide()
        self.setLayout(
            column(row(label("Try a point", "heading"), self.field, self.place, self.remove), self.message, self.result)
        )

    def refresh(self) -> None:
        point, tried = self._trying.point, self._trying.tried
        self.field.setPlaceholderText(listed(self._trying.features))
        if point is not self._typed:
            self._typed = point
            show_text(self.field, "" if point is None else ", ".join(exact(significant(x, 10)) for x in point))
            self.field.setCursorPosition(0)
            self.message.hide()
        self.place.setVisible(point is None)
        self.remove.setVisible(point is not None)
        self.result.show_blocks(trial_blocks(tried.trial) if tried else [])
        self.result.setVisible(tried is not None)

    def _type(self, text: str) -> None:
        self.message.hide()
        try:
            self._try(typed_point(text, self._trying.features) if text.strip() else None)
        except InputError as error:
            self.message.say(str(error), "error")
            self.message.show()
        self.field.setProperty("refused", not self.message.isHidden())

    def _try(self, point: Floats | None) -> None:
        self._typed = point  # Its text stays as it was typed.
        self._trying.try_point(point)
        if tried := self._trying.tried:
            self._trying.bring_into_sight(tried.predicted)

    def _place(self) -> None:
        """Among the points, at numbers that are easy to read."""
        experiment = self._session.experiment
        coordinates = experiment.points.coordinates[:, : len(self._trying.features)]
        middle = experiment.held[: coordinates.shape[1]] if experiment.sliced else coordinates.mean(axis=0)
        ranges = np.ptp(coordinates, axis=0)
        decimals = 1 - np.floor(np.log10(np.where(ranges > 0, ranges, 1e-9)))
        try:
            self._trying.try_point(np.array([round(x, int(k)) + 0.0 for x, k in zip(middle, decimals, strict=True)]))
        except InputError as error:
            self._session.refused.emit(str(error))


class FileTrial(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._trying = session, session.trying
        self.open = button("Predict a file…", "Predict and draw the points of a file. They need no labels.", self._open)
        self.save = button("Save predictions…", "Save one line for each row of the file.", self._save)
        self.remove = button("Remove", "Take the file's points off the canvas.", self._trying.close_file)
        self.message = Message()
        self.setLayout(column(row(self.open, self.save, self.remove, None), self.message))

    def refresh(self) -> None:
        file, rows, predicted = self._trying.file, self._trying.rows, self._trying.predicted
        for widget in self.save, self.remove, self.message:
            widget.setVisible(file is not None)
        if file is None or rows is None:
            return
        sentences = [f"{shortened(file.name, 40, 8)} has {counted(len(rows.X), 'row')}."]
        if predicted is not None and predicted.frame.model is not None:
            sentences.append(tally(predicted.frame.model, predicted.outcomes))
        if rows.complete.sum() > MOST_DRAWN:
            sentences.append("Only an even sample of them is drawn.")
        self.message.say(" ".join([*sentences, *rows.notes]))

    def _open(self) -> None:
        if path := ask_path(self, "Open points to predict", ALL_FILES):
            self._trying.open_file(path)

    def _save(self) -> None:
        name = f"{self._trying.file.stem if self._trying.file else ''} predictions.txt"
        if path := ask_path(self, "Save the predictions", {"Text, one line for each row (*.txt *.csv)": "txt"}, name):
            try:
                if not self._session.current:
                    raise InputError("The model is still being trained. Save its predictions once it is drawn.")
                self._trying.save(path)
            except InputError as error:
                self._session.refused.emit(str(error))
