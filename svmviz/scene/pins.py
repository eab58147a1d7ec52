"""Pinned boundaries. In a plane or a slice each is a dotted curve.

The margin view has straightened today's boundary alone, and a place in it stands for many points, so another boundary
is no curve there. A pin then marks what it would change: the points that it classes differently, or its predictions.
"""

from functools import lru_cache

import numpy as np

from svmviz.core.arrays import Floats, Labels
from svmviz.core.errors import Checkpoint
from svmviz.core.models.predictor import Predictor
from svmviz.core.models.slices import slice_values
from svmviz.core.notation import counted, shortened
from svmviz.core.study.frame import Frame
from svmviz.core.study.pins import MAX_PINS, Pin
from svmviz.core.study.projection import View
from svmviz.scene.borders import boundary_paths
from svmviz.scene.grid import Grid
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Colour, Lines, Marks, Part, Texts
from svmviz.scene.points import point_size

_TIP = "A model that you pinned. It stays as it was, so that you can see what your later changes do."
_SYMBOLS = ("square", "diamond", "pentagon", "wedge")


def pin_parts(frame: Frame, palette: Palette, detail: int, checkpoint: Checkpoint) -> list[Part]:
    experiment = frame.experiment
    parts: list[Part] = []
    for k, pin in enumerate(experiment.pins):
        if not pin.suits(experiment.settings):
            continue
        colour = palette.colour(len(experiment.classes) + k)
        if experiment.projection.kind == "margin":
            parts += _changes(frame, pin, k, colour, checkpoint)
            continue
        origin, directions = experiment.in_slice(np.zeros(2)), experiment.plane.directions
        paths = _paths(pin, origin.tobytes(), directions.tobytes(), frame.view, detail, checkpoint)
        parts.append(Lines(paths, colour, 2.2, "dotted", pin_label(frame, pin, k), _TIP))
        parts.append(Texts(_place_on(paths, frame.view, k), [str(k + 1)], colour, halo=True))
    return [part for part in parts if not isinstance(part, Texts) or len(part.xy)]


def pin_label(frame: Frame, pin: Pin, k: int) -> str:
    differences = ", ".join(pin.differences((frame.model or frame.experiment).settings))
    return f"pin {k + 1}: {shortened(differences, 60)}" if differences else f"pin {k + 1}"


@lru_cache(2 * MAX_PINS)
def _paths(pin: Pin, through: bytes, along: bytes, view: View, detail: int, checkpoint: Checkpoint) -> list[Floats]:
    """A pin keeps still during a drag or a run, so it is traced once. The slice comes as bytes, to be a key."""
    origin, directions, grid = np.frombuffer(through), np.frombuffer(along).reshape(2, -1), Grid.over(view, detail)
    if pin.settings.task == "regression":
        X = (origin + np.outer(grid.xs, directions[0]))[:, :-1]
        return [np.column_stack([grid.xs, pin.predictor.predict(X)])]
    values = slice_values(pin.predictor, origin, directions, grid.xs, grid.ys, checkpoint)
    return boundary_paths(pin.predictor, grid, values)


def _place_on(paths: list[Floats], view: View, k: int) -> Floats:
    """Somewhere on the curve and inside the view, and further along for each pin, so that equal pins both show."""
    xy, low, high = np.vstack([np.empty((0, 2)), *paths]), np.array(view[::2]), np.array(view[1::2])
    inside = xy[(np.abs(xy - (low + high) / 2) < 0.46 * (high - low)).all(axis=1)]
    return inside[len(inside) * k // (3 * MAX_PINS) :][:1]


def _changes(frame: Frame, pin: Pin, k: int, colour: Colour, checkpoint: Checkpoint) -> list[Part]:
    model, size = frame.model, point_size(frame.experiment)
    if model is None or model.empty or model.settings.task != pin.settings.task:
        return []
    rows = np.flatnonzero(~np.isnan(frame.places.points[:, 0]))
    xy, pinned = frame.places.points[rows], _outcomes(pin.predictor, frame, checkpoint)[rows]
    if frame.experiment.regression:
        own = np.column_stack([pinned, xy[:, 1]])
        return [Marks(own, _SYMBOLS[k], size - 2, edge=colour, label=pin_label(frame, pin, k), tip=_TIP)]
    differs = pinned.astype(object) != model.outcome(model.fitted[:, rows]).astype(object)
    label = f"pin {k + 1} disagrees on {counted(int(differs.sum()), 'point')}"
    return [Marks(xy[differs], _SYMBOLS[k], size + 9 + 3 * k, edge=colour, width=1.8, label=label, tip=_TIP)]


def _outcomes(predictor: Predictor, frame: Frame, checkpoint: Checkpoint) -> Labels:
    return predictor.outcome(predictor.values(frame.experiment.dataset().X, checkpoint))
