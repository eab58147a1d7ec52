"""The main picture: the points, between the field below them and the annotations above."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.core.arrays import Floats, Mask
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.notation import listed
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer
from svmviz.core.study.projection import Places, View
from svmviz.scene import labels
from svmviz.scene.annotations import annotation_parts, fault_parts
from svmviz.scene.field import PRINT_DETAIL, SCREEN_DETAIL, field_parts
from svmviz.scene.off_slice import off_slice
from svmviz.scene.own_line import line_caption, line_parts
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Areas, Axis, Lines, Marks, Part, Scene, Sheet, Texts
from svmviz.scene.pins import pin_parts
from svmviz.scene.points import point_size, visible
from svmviz.scene.squared_paper import grid_parts
from svmviz.scene.summary import caption

_MOST_NUMBERS = 500
_CROWDED = 5  # Points are drawn this small only when they are so many that they would bury a line.


@dataclass(frozen=True, eq=False)
class Picture:
    """A frame with the costly parts of its drawing. The window makes these off its own thread."""

    frame: Frame
    below: list[Part]
    above: list[Part]
    note: str = ""
    """What a slice leaves out."""

    @staticmethod
    def of(frame: Frame, palette: Palette, detail: int = SCREEN_DETAIL, checkpoint: Checkpoint = carry_on) -> "Picture":
        drawn, model, view = frame.drawn, frame.drawn.model, frame.view
        pins = pin_parts(frame, palette, detail, checkpoint)
        if model is None or model.empty or frame.experiment.hides_optimum:
            return Picture(frame, pins, [])
        field, patches, note = field_parts(drawn, model, view, palette, detail, checkpoint), list[Part](), ""
        if frame.experiment.sliced and frame.edge_on is None:
            patches, note = off_slice(frame, model, palette, checkpoint)
        below = [*_not_empty([*field, *patches]), *pins, *_not_empty(fault_parts(drawn, model, view, palette))]
        if model.sigmoids is not None and "field" in frame.experiment.layers:
            below.append(Areas([], faded(palette.muted, 0.4), label=labels.LIKELIER))
        above = _not_empty(annotation_parts(drawn, model, view, palette))
        if point_size(frame.experiment) <= _CROWDED and (boundary := field[-1]) in below:
            below.remove(boundary)
            above.append(boundary)
        return Picture(frame, below, above, note)


def _not_empty(parts: list[Part]) -> list[Part]:
    """So that the legend lists only what is there."""
    return [part for part in parts if not _is_empty(part)]


def _is_empty(part: Part) -> bool:
    return (isinstance(part, Marks) and not len(part.xy)) or (isinstance(part, Lines) and not len(part.paths))


def canvas_scene(picture: Picture, palette: Palette, title: str = "", ahead: Frame | None = None) -> Scene:
    """During a drag the points can be a moment ahead of the picture. They are then those of `ahead`."""
    frame = ahead or picture.frame
    experiment = frame.experiment
    below = [*picture.below, *grid_parts(experiment, frame.view, palette)]
    above = list(picture.above)
    if experiment.line and experiment.line_in_sight:
        under, strokes = line_parts(experiment.line, picture.frame, frame.view, palette)
        below += under
        (above if point_size(experiment) <= _CROWDED else below).extend(strokes)
    parts = [*below, *_point_parts(experiment, frame.places, picture.frame, palette), *above]
    if "numbers" in experiment.layers:
        parts.append(_numbers(frame.places.points, frame.view, point_size(experiment), palette))
    x, y = map(Axis, axis_names(experiment))
    return Scene(parts, frame.view, x, y, title, experiment.equal_axes, legend="legend" in experiment.layers)


def points_scene(experiment: Experiment, palette: Palette) -> Scene:
    """The points alone, in the experiment's slice."""
    return canvas_scene(Picture(Frame(experiment), [], []), palette)


def canvas_figure(
    frame: Frame, palette: Palette, title: str = "", detail: int = PRINT_DETAIL, checkpoint: Checkpoint = carry_on
) -> Scene:
    picture = Picture.of(frame, palette, detail, checkpoint)
    note = line_caption(frame) if frame.experiment.line_in_sight else picture.note

    def redraw(view: View) -> Sequence[Part]:
        return canvas_figure(replace(frame, experiment=frame.experiment.but(view=view)), palette, "", detail).parts

    return replace(canvas_scene(picture, palette, f"{title}\n{note}".strip()), redraw=redraw)


def experiment_sheet(experiment: Experiment, palette: Palette, title: str | None = None) -> Sheet:
    """The figure of an experiment, trained afresh, so that it is the same wherever it is asked for."""
    return frame_sheet(Trainer().frame(experiment), palette, title)


def frame_sheet(frame: Frame, palette: Palette, title: str | None = None) -> Sheet:
    return Sheet([canvas_figure(frame, palette, caption(frame) if title is None else title)])


def axis_names(experiment: Experiment) -> tuple[str, str]:
    if experiment.projection.kind != "margin":
        return experiment.plane.names
    if experiment.regression:
        return "prediction f(x)", experiment.names[-1]
    return "f(x), along w", "across w"


def _point_parts(experiment: Experiment, places: Places, frame: Frame, palette: Palette) -> list[Part]:
    size, trained, test = point_size(experiment), ~experiment.held_out, experiment.test_points
    outline = faded(palette.paper, 0.9) if size > 4 else None
    if experiment.settings.task != "classification":
        solid = Marks(_where(places.points, trained), "circle", size, palette.colour(0), outline, label=labels.POINTS)
        hollow = Marks(visible(places.test), "circle", size - 1, palette.paper, solid.fill, 1.3, label=labels.TEST)
        return _not_empty([solid, hollow])

    # A run, or the margin view, is about one pair of classes. The run fades the others, and the view hides them.
    model, parts = frame.drawn.model, list[Part]()
    playing = model.classes.tolist() if model and (model.recorded or frame.edge_on) else experiment.classes
    for code, label in enumerate(experiment.classes):
        if frame.edge_on and label not in playing:
            continue
        colour, symbol = faded(palette.colour(code), 1 if label in playing else 0.2), palette.symbol(code)
        name = experiment.class_name(code)
        if len(playing) == 2 and label == max(playing) and name != "+1":
            name = labels.positive(name)
        own = _where(places.points, trained & (experiment.points.codes == code))
        parts.append(Marks(own, symbol, size, colour, outline, 0.8, label=name))
        if len(test):
            parts.append(Marks(_where(places.test, test.codes == code), symbol, size - 1, palette.paper, colour, 1.3))
    parts = _not_empty(parts)
    if len(test):
        parts.append(Marks(places.test[:0], size=size - 1, edge=palette.muted, width=1.3, label=labels.HOLLOW_TEST))
    return parts


def _where(xy: Floats, wanted: Mask) -> Floats:
    return visible(xy.compress(wanted, axis=0))


def _numbers(xy: Floats, view: View, size: int, palette: Palette) -> Texts:
    x, y = xy.T
    shown = np.flatnonzero((view[0] <= x) & (x <= view[1]) & (view[2] <= y) & (y <= view[3]))
    if len(shown) > _MOST_NUMBERS:
        corner = np.array([[view[1], view[3]]])
        return Texts(corner, ["Zoom in to see the point numbers"], palette.muted, (1, 1), (-8, -8), halo=True)
    away = size * 0.9 - 2  # Clear of the largest ring.
    together: dict[tuple[float, ...], list[int]] = {}  # Points that coincide share a text.
    for k in shown.tolist():
        together.setdefault(tuple(xy[k].tolist()), []).append(k + 1)
    places, texts = np.reshape(list(together), (-1, 2)), [listed(numbers, 3) for numbers in together.values()]
    return Texts(places, texts, palette.ink, (0, 0), (away, away), 0.8)
