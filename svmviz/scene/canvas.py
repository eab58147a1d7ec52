"""The main picture: the points, between the field below them and the annotations above."""

from dataclasses import dataclass

import numpy as np

from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.study.experiment import Experiment, Points, View
from svmviz.core.study.frame import Frame, Trainer
from svmviz.scene.annotations import annotation_parts, fault_parts, point_size
from svmviz.scene.field import PRINT_DETAIL, SCREEN_DETAIL, field_parts
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Axis, Marks, Part, Scene, Sheet, Texts
from svmviz.scene.summary import caption

_MOST_NUMBERS = 500


@dataclass(frozen=True, eq=False)
class Picture:
    """A frame with the costly parts of its drawing. The window makes these off its own thread."""

    frame: Frame
    below: list[Part]
    above: list[Part]

    @staticmethod
    def of(frame: Frame, palette: Palette, detail: int = SCREEN_DETAIL, checkpoint: Checkpoint = carry_on) -> "Picture":
        model, view = frame.model, view_of(frame.experiment)
        if model is None or model.empty:
            return Picture(frame, [], [])
        field = field_parts(frame, model, view, palette, detail, checkpoint)
        faults = fault_parts(frame, model, view, palette)
        return Picture(frame, field + faults, annotation_parts(frame, model, view, palette))


def view_of(experiment: Experiment) -> View:
    return experiment.view or experiment.fitted_view()


def canvas_scene(experiment: Experiment, picture: Picture | None, palette: Palette, title: str = "") -> Scene:
    """The points are the experiment's own, which during a drag can be a moment ahead of the picture."""
    below, above = (picture.below, picture.above) if picture else ([], [])
    view = view_of(experiment)
    parts = [*below, *point_parts(experiment, palette, picture.frame if picture else None), *above]
    if "numbers" in experiment.layers:
        parts.append(_numbers(experiment, view, palette))
    x, y = (Axis(name) for name in experiment.axis_names)
    return Scene(parts, view, x, y, title, experiment.equal_axes, legend="legend" in experiment.layers)


def canvas_figure(
    frame: Frame, palette: Palette, title: str = "", detail: int = PRINT_DETAIL, checkpoint: Checkpoint = carry_on
) -> Scene:
    return canvas_scene(frame.experiment, Picture.of(frame, palette, detail, checkpoint), palette, title)


def experiment_sheet(experiment: Experiment, palette: Palette, title: str | None = None) -> Sheet:
    """The figure of an experiment, trained afresh, so that it is the same wherever it is asked for."""
    frame = Trainer().frame(experiment)
    return Sheet([canvas_figure(frame, palette, caption(frame) if title is None else title)])


def point_parts(experiment: Experiment, palette: Palette, frame: Frame | None = None) -> list[Part]:
    size, test = point_size(experiment), experiment.test_points
    training = experiment.points.rows(~experiment.held_out) if experiment.held_out.any() else experiment.points
    outline = faded(palette.paper, 0.9) if size > 4 else None
    if experiment.settings.task != "classification":
        parts: list[Part] = [Marks(training.xy, size=size, fill=palette.colour(0), edge=outline, label="points")]
        hollow = [Marks(test.xy, size=size - 1, fill=palette.paper, edge=palette.colour(0), width=1.3, label="test")]
        return parts + hollow if len(test) else parts

    model = frame.model if frame else None
    playing = model.classes.tolist() if model and model.recorded else experiment.classes
    parts = []
    for code, label in enumerate(experiment.classes):
        colour, symbol = faded(palette.colour(code), 1 if label in playing else 0.2), palette.symbol(code)
        name = experiment.class_name(code)
        if len(playing) == 2 and label == max(playing) and name != "+1":
            name += " (positive)"
        parts.append(Marks(_of_class(training, code), symbol, size, colour, outline, 0.8, label=name))
        if len(test):
            parts.append(Marks(_of_class(test, code), symbol, size - 1, palette.paper, colour, 1.3))
    if len(test):
        parts.append(Marks(test.xy[:0], size=size - 1, edge=palette.muted, width=1.3, label="hollow: test"))
    return parts


def _of_class(points: Points, code: int) -> np.ndarray:
    return points.xy.compress(points.codes == code, axis=0)


def _numbers(experiment: Experiment, view: View, palette: Palette) -> Texts:
    x, y = experiment.points.xy.T
    shown = np.flatnonzero((view[0] <= x) & (x <= view[1]) & (view[2] <= y) & (y <= view[3]))
    if len(shown) > _MOST_NUMBERS:
        corner = np.array([[view[1], view[3]]])
        return Texts(corner, ["Zoom in to see the point numbers"], palette.muted, (1, 1), (-8, -8), halo=True)
    away = point_size(experiment) * 0.9  # Clear of the largest ring.
    return Texts(
        experiment.points.xy[shown], [str(k + 1) for k in shown], palette.ink, (0, 0), (away - 2, away - 2), 0.8
    )
