"""Words on the canvas: what to do next, what is under the mouse, and what is wrong."""

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from svmviz.app.session import Session
from svmviz.core.arrays import Floats
from svmviz.core.data.dataset import label_text
from svmviz.core.errors import Remedy
from svmviz.core.notation import number
from svmviz.core.study.facts import STATES, PointFacts
from svmviz.core.study.frame import Frame
from svmviz.scene.summary import caption
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.controls.widgets import button, label, row

_TOOL_HINTS = {
    "add": "Click to add a point, right-click for the other class, drag to move. Space plays SMO.",
    "brush": "Drag to spray points. The right button sprays the other class.",
    "select": "Drag a box to select. Then drag to move, press 1 to 9 to relabel, or Delete.",
    "erase": "Drag over points to erase them.",
}


class Bubbles(QObject):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._session, self._canvas = session, canvas
        self._place: Floats | None = None
        self.hint = label(" ", "muted")
        self.advice = label(wrap=True)
        self.remedy = button("Remedy", "Do what the message suggests.", lambda: self._apply_remedy())
        self._frame = QFrame(canvas)
        self._frame.setProperty("role", "bubble")
        self._frame.setLayout(row(self.advice, self.remedy, margin=8))
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        canvas.add_heading(self.hint)
        canvas.hovered.connect(self._on_hover)
        canvas.plot.stage.sigResized.connect(self.refresh)
        session.pictured.connect(self.refresh)
        session.waiting.connect(self.refresh)
        session.marked.connect(self.refresh)

    def refresh(self) -> None:
        stage = self._canvas.plot.stage.sceneBoundingRect().translated(self._canvas.plot.pos()).toRect()
        text = self._readout() or self._hint()
        self.hint.setText(
            self.hint.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self._canvas.width() - 12)
        )

        advice, remedy = self._advice()
        self._frame.setVisible(bool(advice))
        if advice:
            self.advice.setText(advice)
            self.remedy.setText(remedy.label if remedy else "")
            self.remedy.setVisible(bool(remedy))
            wanted = (
                self.advice.fontMetrics().horizontalAdvance(advice)
                + 30
                + bool(remedy) * (self.remedy.sizeHint().width() + 6)
            )
            width = min(wanted, stage.width() - 40, round(620 * self._canvas.zoom))
            self._frame.setGeometry(
                stage.center().x() - width // 2, stage.top() + 10, width, self._frame.heightForWidth(width)
            )

    def _on_hover(self, place: Floats | None) -> None:
        self._place = place
        self.refresh()

    def _hint(self) -> str:
        experiment = self._session.experiment
        if self._canvas.zoom > 1 and not self._canvas.picking:  # An audience needs the model, not instructions.
            frame = self._session.frame
            return f"{caption(frame)}   (F5 leaves)" if frame else " "
        if experiment.step is None:
            if experiment.projection.kind == "margin" and self._canvas.tool != "erase":
                return "The boundary, seen edge on: every point is on its true side. Space plays SMO."
            if experiment.settings.task != "classification" and self._canvas.tool == "add":
                return "Click to add a point, and drag to move it. Space plays SMO."
            return _TOOL_HINTS[self._canvas.tool]
        if not self._canvas.picking:
            return "Left and Right step through the run. Esc returns to editing."
        return "Click the second point, j." if len(self._session.selection) == 1 else "Click the first point, i."

    def _readout(self) -> str:
        frame, point = self._session.frame, self._session.hovered
        if frame is None or frame.model is None or self._session.delay:
            return ""
        if point is not None and point < len(frame.experiment.points) and frame.drawn.facts:
            return _point_readout(frame.drawn.facts, point)
        if self._place is None or self._canvas.picking:
            return ""
        if frame.edge_on is not None:
            return f"f(x) = {number(self._place[0])}"
        model, features = frame.model, len(frame.model.units.unit)
        values = model.values(frame.experiment.in_slice(self._place[None])[:, :features])
        where = ", ".join(number(x, 4) for x in self._place[: min(features, 2 - frame.experiment.regression)])
        text = f"f({where}) = {number(values[0, 0])}"
        if len(values) > 1:
            text = f"({where}) is classed as {label_text(model.outcome(values)[0])}"
        if model.sigmoids is not None:
            text += f"    probability {model.probabilities(values).max():.2f}"
        return text

    def _advice(self) -> tuple[str, Remedy | None]:
        """The message, and what its button does."""
        session, frame = self._session, self._session.frame
        if session.delay or frame is None:
            return session.delay, None
        if frame.model is None:
            return _missing(frame), frame.remedy
        return frame.model.advice, frame.model.trouble.remedy if frame.model.trouble else None

    def _apply_remedy(self) -> None:
        if remedy := self._advice()[1]:
            self._session.set(**remedy.changes)


def _missing(frame: Frame) -> str:
    experiment = frame.experiment
    if experiment.projection.kind == "margin" and len(experiment.classes_trained) < 2:
        return "The margin view needs a model. Go back to the plane, and add points there."
    if not len(experiment.points):
        if experiment.settings.task == "classification":
            return "Click to add points, and right-click for the other class. Or drop a data file here."
        return "Click to add points. Or drop a data file here."
    if experiment.settings.task == "classification" and len(np.unique(experiment.points.codes)) == 1:
        return "Add points of a second class: right-click, or choose a class above. Or set the type to One-class."
    return frame.problem


def _point_readout(facts: PointFacts, point: int) -> str:
    values = (f"{name} = {number(column[point])}" for name, column in facts.columns.items())
    return "    ".join([f"Point {point + 1}", *values, STATES[facts.states[point]]])
