"""The inspector: why this pair, and the step's arithmetic."""

from svmviz.app.session import Session
from svmviz.core.notation import number
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import RULES
from svmviz.scene.derivation import as_html, reason
from svmviz.scene.summary import NOT_CONVEX
from svmviz.ui.controls.widgets import Page, column
from svmviz.ui.panels.base import Panel


class StepPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = Page("The working of the current step")
        self.setLayout(column(self.text))

    def show_frame(self, frame: Frame) -> None:
        self.text.show_html(self._html(frame))

    def _html(self, frame: Frame) -> str:
        model, palette = frame.model, self.session.palette
        rule = RULES[frame.experiment.settings.rule]
        if frame.working is not None:
            i, j = (point + 1 for point in frame.working.points)
            heading = f"<b>Step {frame.position:,}</b> &nbsp; <font color='{palette.accent}'>i = {i}, j = {j}</font>"
            why = f"<div style='margin-bottom: 4px'>{heading} &nbsp; {reason(frame.working)}</div>"
            return why + as_html(frame.working, palette.muted)
        if model is not None and frame.position == 0:
            start = (
                "Some α start at their bound, to give Σα its fixed value." if model.support.size else "Every α is 0."
            )
            return (
                f"<b>The start</b><p>{start}</p><p>Each step takes two points and finds the best values for their two "
                f"α, with all the others held still. The <i>{rule}</i> rule chooses the pairs.</p>"
                "<p>Press <b>Right</b> for the first step, or <b>Space</b> to play.</p>"
            )
        if model is None or model.empty:
            return "<b>Live</b><p>There is no model to show. The canvas says why.</p>"
        shown = "the optimum" if model.convex and model.status == "converged" else "where the solver stopped"
        text = f"<b>Live</b><p>The canvas shows {shown}, and follows every change that you make.</p>"
        if not model.convex:
            text += f"<p>The dual objective is {number(model.objective, 5)}. {NOT_CONVEX}</p>"
        elif model.status == "converged":
            gap = "below 10<sup>−6</sup>" if model.duality_gap < 1e-6 else number(model.duality_gap, 2)
            text += f"<p>The dual objective is {number(model.objective, 5)}, and its gap to the primal is {gap}.</p>"
        return text + (
            "<p>Press <b>Space</b> to watch SMO at work, or <b>Right</b> to take one step at a time. "
            "This panel then shows why each pair was chosen, and the arithmetic of its step.</p>"
        )
