"""What each entry of a legend means, in terms of the user's own points where it has to do with them."""

import numpy as np

from svmviz.core.arrays import Mask
from svmviz.core.models.model import Model
from svmviz.core.notation import counted, number
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import RULES
from svmviz.scene import labels

_TEST = "Points that were set aside. The model never saw them, so they show how it does on new ones."
_ALWAYS = {
    labels.TEST: _TEST,
    labels.HOLLOW_TEST: _TEST,
    labels.PREDICTION: "What the model predicts at each place along the horizontal axis.",
    labels.EXACT_PREDICTION: "A point on this line is predicted exactly. Its distance to either side is its error.",
    labels.LIKELIER: "The deeper the shade, the higher the probability that the model gives its class there.",
    labels.TRUE_PREDICTION: "What the model really predicts for a point that lies off this slice.",
    labels.BEFORE: "Where things stood before this step.",
    "your line": "The boundary that you drew. Drag it, or turn it by its handles.",
    "your margins": "The edges of the gap that you claim. Drag one to widen it.",
    "your slack": "How far each point falls short of your margin. Each unit of it costs C.",
    "your boundary": "Where the α and b of your own program put the boundary.",
    "separating plane": "Among the lifted points the boundary is flat. Seen from the plane, it is a curve.",
    "old": "The pair's two α before this step.",
    "unclipped": "The best place on the line, if the α had no limits.",
    "new": "The pair's two α after this step: the best place on the line that is inside the box.",
    "dual": "The score that SMO raises with every step.",
    "primal": "The cost of the present boundary. The best cost lies between it and the dual.",
    "gap": "The most that is left to gain. At the optimum the two lines meet.",
    "tolerance": "Training stops once no pair breaks its conditions by more than this.",
    "best": "The settings that did best on points that they were not trained on.",
    "on the canvas": "The settings that the canvas has now. Click another cell to change them.",
    "contours of f": "Along each circle, f has one value. It falls towards the centre.",
    "lowest f": "Where the optimum would be without constraints.",
    "optimum": "The lowest f among the places that obey the constraints.",
    "feasible region": "The places that obey both constraints.",
    **dict.fromkeys(RULES.values(), "How far this rule still had to go, after so much work. Lower is better."),
}


def legend_tip(label: str, frame: Frame | None) -> str:
    own = frame and (_of_points(label, frame) or _of_model(label, frame))
    return own or _ALWAYS.get(label, "")


def _of_points(label: str, frame: Frame) -> str:
    experiment = frame.experiment
    codes = experiment.points.codes[~experiment.held_out]
    if experiment.settings.task != "classification":
        return f"The {counted(len(codes), 'point')} that the model is trained on." if label == labels.POINTS else ""
    for code in range(len(experiment.classes)):
        name = experiment.class_name(code)
        if label in (name, labels.positive(name)):
            side = " The model's score f(x) is above 0 on their side." if label != name or name == "+1" else ""
            return f"This class has {counted(int((codes == code).sum()), 'training point')}.{side}"
    return ""


def _of_model(label: str, frame: Frame) -> str:
    if (model := frame.drawn.model) is None:
        return ""
    task, score = model.settings.task, frame.drawn.training_score
    edge = {"regression": "the tube's edge", "unlabelled": "the outline"}.get(task, "its margin")
    past = {"regression": "outside the tube", "unlabelled": "outside the outline"}.get(task, "inside the margin")
    match label:
        case labels.BOUNDARY if task == "unlabelled":
            return "The outline of your points, where f(x) = 0. Anything outside it counts as unusual."
        case labels.BOUNDARY:
            return "Where the model changes its mind. A new point gets the class of the side that it falls on."
        case labels.MARGINS:
            return (
                "The edges of the gap that the model keeps between the classes, where its score f(x) is ±1. "
                f"It pays for each point that is not clear of the gap. {_yours(model.slack > 0)}"
            )
        case labels.TUBE:
            return (
                f"An error of up to ε = {number(model.tube)} costs nothing. "
                f"The model pays for each point outside. {_yours(model.slack > 0)}"
            )
        case labels.FREE:
            return (
                f"It lies exactly on {edge}, and holds it in place. Books call it free. A larger ring pulls harder: "
                f"it has a larger weight α. {_yours((model.alpha > 0) & ~model.at_bound)}"
            )
        case labels.BOUND:
            limit = "C" if model.settings.uses("C") else "ν"
            return (
                f"It pulls as hard as {limit} allows, so books call it bound. That is not enough to bring it to "
                f"{edge}, so it is left {past}, and the model pays for the shortfall. {_yours(model.at_bound)}"
                f"{_furthest_short(model)}"
            )
        case labels.MISCLASSIFIED | labels.OUTSIDE if score:
            wrong, tested = np.zeros(len(model.alpha), bool), frame.drawn.test_score
            wrong[model.trained] = score.wrong
            test = f" Among the test points: {int(tested.wrong.sum()):,}." if tested else ""
            return f"A point on the wrong side of the boundary. {_yours(wrong)}{test}"
        case labels.SLACK:
            return f"How far a point falls short of {edge}. {_yours(model.slack > 0)}{_furthest_short(model)}"
        case labels.VIOLATOR:
            return f"A point whose weight α does not yet suit its place, so SMO has work left. {_yours(model.violates)}"
        case labels.ACTIVE_PAIR if frame.working:
            first, second = (point + 1 for point in frame.working.points)
            return f"Points {first} and {second}. This step changed their weights α, and held all the others still."
    return ""


def _yours(which: Mask) -> str:
    points = (np.flatnonzero(which) + 1).tolist()
    if not points:
        return "You have none."
    if len(points) == 1:
        return f"You have one: point {points[0]}."
    return f"You have {len(points):,}, such as points {points[0]} and {points[1]}."


def _furthest_short(model: Model) -> str:
    point = int(model.slack.argmax())
    return f" Point {point + 1} is furthest short, by {number(model.slack[point])}." if model.slack[point] else ""
