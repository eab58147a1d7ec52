"""What a model says about each point: rings, shadows, strokes, slack, the active pair, and the vector w."""

import numpy as np

from svmviz.core.arrays import Floats, thinned
from svmviz.core.models.model import Model
from svmviz.core.study.frame import Frame
from svmviz.core.study.projection import View
from svmviz.scene import labels
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Lines, Marks, Part, Texts, segments
from svmviz.scene.points import crowding, point_size
from svmviz.scene.weight import margin_ruler, weight_arrow

_MOST_SEGMENTS = 1000


def fault_parts(frame: Frame, model: Model, view: View, palette: Palette) -> list[Part]:
    """These go under the points, which keep their colour and shape."""
    experiment, regression = frame.experiment, frame.experiment.regression
    parts: list[Part] = []
    if frame.edge_on is not None and frame.previous is not None:
        rows = thinned(np.flatnonzero(model.trained), _MOST_SEGMENTS)
        before = frame.edge_on.places(frame.previous).points
        trails = segments(before[rows], frame.places.points[rows])
        parts.append(Lines(trails, faded(palette.ink, 0.28), label=labels.BEFORE))
    if "support" in experiment.layers:
        parts.append(_shadows(model, frame.places.points, point_size(experiment), palette))
    # Slack is a regression's error, except in a slice, where it does not lead to the tube that is drawn.
    is_error = regression and "errors" in experiment.layers and (frame.edge_on is not None or not experiment.sliced)
    if ("slack" in experiment.layers or is_error) and len(model.solutions) == 1:
        paths = _slack_segments(frame, model, view)
        colour = faded(palette.warning, 0.8 * 0.1 ** crowding(len(paths)))
        parts.append(Lines(paths, colour, 1, label=labels.SLACK))
    return parts


def annotation_parts(frame: Frame, model: Model, view: View, palette: Palette) -> list[Part]:
    layers, xy, size = frame.experiment.layers, frame.places.points, point_size(frame.experiment)
    parts: list[Part] = [_rings(model, xy, size, palette)] if "support" in layers else []
    if "errors" in layers and not frame.experiment.regression:
        parts.append(_errors(frame, model, size, palette))
    if "violators" in layers or model.status == "stalled":
        parts.append(_violators(model, xy, size, palette))
    if "w" in layers and len(model.classes) == 2 and model.margin > 0:
        if frame.edge_on is not None:
            parts += margin_ruler(model, view, palette)
        elif model.settings.kernel_type.linear and _is_whole(frame):
            parts += weight_arrow(model, view, palette)
    if frame.position is not None:
        parts += _active_pair(list(frame.working.points) if frame.working else [], xy, size, palette)
    return parts


def _rings(model: Model, xy: Floats, size: int, palette: Palette) -> Marks:
    """Free support vectors."""
    free = model.support[~model.at_bound[model.support]]
    crowd, share = crowding(len(free)), np.sqrt(model.alpha[free] / model.alpha.max(initial=1e-300))
    sizes = (size * (1.4 - 0.3 * crowd + 0.7 * (1 - crowd) ** 2 * share) + 1).round().astype(np.int64)
    edge = faded(palette.ink, 0.95 - 0.6 * crowd)
    return Marks(xy.take(free, axis=0), size=sizes, edge=edge, width=1.4 - 0.7 * crowd, label=labels.FREE)


def _shadows(model: Model, xy: Floats, size: int, palette: Palette) -> Marks:
    """Bound support vectors. Where they are many, their shadows merge into one quiet band and add no lines."""
    bound = model.support[model.at_bound[model.support]]
    crowd = crowding(len(bound))
    fill = faded(palette.ink, 0.2 - 0.1 * crowd)
    return Marks(xy.take(bound, axis=0), size=round(size * (2 - 0.4 * crowd)), fill=fill, label=labels.BOUND)


def _errors(frame: Frame, model: Model, size: int, palette: Palette) -> Marks:
    places, training, test = frame.places, frame.training_score, frame.test_score
    assert training is not None
    one_class = model.svm == "one-class"
    wrong = places.points[np.flatnonzero(model.trained)[training.predicted < 0 if one_class else training.wrong]]
    if test is not None:
        wrong = np.vstack([wrong, places.test[frame.tested][test.wrong]])
    label = labels.OUTSIDE if one_class and test is None else labels.MISCLASSIFIED
    crowd = crowding(len(wrong))
    size, fill = round(size * (2.1 - 0.6 * crowd)), faded(palette.warning, 1 - 0.35 * crowd)
    return Marks(wrong if model.support.size else wrong[:0], "stroke", size, fill, label=label)


def _violators(model: Model, xy: Floats, size: int, palette: Palette) -> Marks:
    crowd = crowding(int(model.violates.sum()))
    edge = faded(palette.warning, 1 - 0.6 * crowd)
    return Marks(xy[model.violates], "diamond", size + round(8 - 5 * crowd), edge=edge, label=labels.VIOLATOR)


def _active_pair(points: list[int], xy: Floats, size: int, palette: Palette) -> list[Part]:
    """The upper point's name goes above it and the lower one's below, so that neither covers the other point."""
    parts: list[Part] = [Marks(xy[points], size=size + 18, edge=palette.accent, width=2.4, label=labels.ACTIVE_PAIR)]
    for way, k in zip((-1, 1), np.argsort(xy[points, 1]).tolist(), strict=False):
        name, anchor, offset = f"{'ij'[k]} = {points[k] + 1}", (0.5, float(way < 0)), (0, way * (size / 2 + 11))
        parts.append(Texts(xy[[points[k]]], [name], palette.accent, anchor, offset, halo=True))
    return parts


def _is_whole(frame: Frame) -> bool:
    """Whether the picture is the space of the features itself."""
    return np.array_equal(frame.experiment.plane.directions, np.eye(2))


def _slack_segments(frame: Frame, model: Model, view: View) -> list[Floats]:
    """From each point with slack to the margin that it should have reached."""
    rows = thinned(np.flatnonzero(model.slack > 0), _MOST_SEGMENTS)
    starts, f = frame.places.points[rows], model.fitted[0, rows]
    if model.settings.task == "regression":
        edges = f + np.sign(starts[:, 1] - f) * model.tube
        return segments(starts, np.column_stack([starts[:, 0], edges]))
    if model.training.y is None:
        goals = np.zeros(len(rows))
    else:
        goals = np.where(model.training.y[rows] == model.classes[1], 1.0, -1.0)
    if frame.edge_on is not None:
        return segments(starts, np.column_stack([goals, starts[:, 1]]))
    if not _is_whole(frame):  # The margin in a slice is not the one that a point off the slice has missed.
        return []
    return _paths_to_levels(model, starts, goals, view)


def _paths_to_levels(model: Model, starts: Floats, goals: Floats, view: View) -> list[Floats]:
    """By Newton's method along the gradient, in the solver's units. With the linear kernel its first step is exact."""
    function, ends = model.functions[0], model.units(starts).copy()
    reach = (view[1] - view[0]) / model.units.unit[0]
    stride, nudge = np.inf if model.settings.kernel_type.linear else reach / 30, reach * 1e-6
    probes, going = nudge * np.array([[0, 0], [1, 0], [0, 1]]), np.arange(len(starts))
    for _ in range(15):
        here, *beside = function((ends[going] + probes[:, None]).reshape(-1, 2)).reshape(3, -1)
        slopes, misses = (np.array(beside) - here) / nudge, goals[going] - here
        steepness = np.hypot(*slopes) + 1e-100
        ends[going] += (slopes * np.clip(misses / steepness, -stride, stride) / steepness).T
        if not len(going := going[np.abs(misses) > 1e-3]):
            break
    arrived = np.abs(function(ends) - goals) < 1e-3  # A curved f may have no such margin nearby.
    return segments(starts[arrived], model.units.undone(ends[arrived]))
