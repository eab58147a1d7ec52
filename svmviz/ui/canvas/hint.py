"""The words above the canvas: what is under the mouse, or else what to do next."""

from svmviz.app.session import Session
from svmviz.core.arrays import Floats
from svmviz.core.data.dataset import label_text
from svmviz.core.notation import number
from svmviz.core.study.facts import STATES, PointFacts
from svmviz.scene.formulas import unbroken
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.controls.caption import Caption

_TOOL_HINTS = {
    "add": "Click to add a point. Right-click for the other class.",
    "brush": "Drag to spray. Right-drag for the other class.",
    "select": "Drag a box. Then move, relabel (1 to 9) or Delete.",
    "erase": "Drag over points to erase them.",
}


class Hint(Caption):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(2)
        self._session, self._canvas = session, canvas
        self._place: Floats | None = None
        self._stand_in = ""
        canvas.hovered.connect(self._on_hover)
        for signal in session.pictured, session.waiting, session.marked:
            signal.connect(self.refresh)

    def stand_in(self, text: str) -> None:
        """For as long as another view has the canvas's place."""
        self._stand_in = text
        self.refresh()

    def refresh(self) -> None:
        self.setText(self._session.delay or self._stand_in or self._readout() or self._next_step())

    def _on_hover(self, place: Floats | None) -> None:
        self._place = place
        self.refresh()

    def _next_step(self) -> str:
        experiment, tool = self._session.experiment, self._canvas.tool
        if self._canvas.picking:
            return "Click the second point, j." if len(self._session.selection) == 1 else "Click the first point, i."
        if tool == "pointer":  # An audience needs no instructions.
            return ""
        if experiment.line_in_sight:
            return "Drag the line to move it, a handle to turn it, or a margin to widen it."
        if experiment.step is not None:
            return "Left and Right step. Esc returns to editing."
        if experiment.projection.kind == "margin" and tool != "erase":
            if experiment.regression:
                return "Each prediction against its true value."
            return "The boundary, seen edge on, so that it is straight."
        if experiment.settings.task != "classification" and tool == "add":
            return "Click to add a point, or drag one."
        return _TOOL_HINTS[tool]

    def _readout(self) -> str:
        frame, point = self._session.frame, self._session.hovered
        if frame is None or frame.model is None or self._session.delay or frame.experiment.hides_optimum:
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


def _point_readout(facts: PointFacts, point: int) -> str:
    values = (f"{name} = {number(column[point])}" for name, column in facts.columns.items())
    parts = [f"Point {point + 1}", *values, STATES[facts.states[point]]]
    return "    ".join(map(unbroken, parts))
