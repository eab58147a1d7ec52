"""What was found, in plain words."""

from svmviz.app.session import Session
from svmviz.core.models.evaluation import Score
from svmviz.core.models.model import Model
from svmviz.core.notation import counted, number
from svmviz.core.study.frame import Frame
from svmviz.scene.prose import paragraphs
from svmviz.ui.controls.widgets import Page, column
from svmviz.ui.panels.base import Panel

_NEXT = """**Things to try**

Drag a ringed point, and then one without a ring.

Slide **C** down and up, and watch the dashed lines.

Press **Space** to watch the answer being found."""


class AnswerPanel(Panel):
    rest_ms = 60

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = Page("What was found")
        self.setLayout(column(self.text))

    def show_frame(self, frame: Frame) -> None:
        self.text.show_html(paragraphs(_story(frame)))


def _story(frame: Frame) -> str:
    model, score = frame.model, frame.training_score
    if model is None or score is None or model.empty:
        return "**There is no answer yet.**\n\nWhat the model finds in your points will be told here."
    support = (
        f"It rests on {counted(len(model.support), 'ringed point')}, which are called support vectors. "
        "Take away any other point, and nothing changes."
    )
    return f"**{_headline(model, score)}**\n\n{support}\n\n{_NEXT}"


def _headline(model: Model, score: Score) -> str:
    points = counted(len(score.truth), "point")
    if score.regression:
        return f"The curve misses the {points} by about {number(score.mse**0.5)}."
    right = int((~score.wrong).sum())
    if model.svm == "one-class":
        return f"The outline holds {right:,} of {points}."
    return f"The boundary puts {right:,} of {points} on the right side."
