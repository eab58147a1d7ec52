"""What all pictures of the points share: how large they are, which are hidden, and the glow on those pointed at."""

from collections.abc import Sequence

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.study.experiment import Experiment
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Marks

_SIZES = ((40, 11), (120, 9), (400, 8), (1200, 6), (3000, 5), (5000, 4), (np.inf, 3))
"""Up to so many points, marks are so many pixels wide."""


def point_size(experiment: Experiment) -> int:
    """Marks shrink as they get more crowded."""
    count = float(len(experiment.points) + len(experiment.test or ()))
    if experiment.projection.kind == "margin" and experiment.settings.task == "classification":
        count *= 2 / max(len(experiment.classes), 2)  # It shows one pair of classes.
    return next(size for most, size in _SIZES if count <= most)


def crowding(count: int) -> float:
    """From 0 for a dozen marks of one kind to 1 for a thousand. Marks grow smaller and fainter with it."""
    return round(float(np.interp(np.log10(max(count, 1)), (1.1, 3), (0, 1))) * 8) / 8


def visible(xy: Floats) -> Floats:
    """Without the places of hidden points."""
    hidden = np.isnan(xy[:, 0])
    return xy.compress(~hidden, axis=0) if hidden.any() else xy


def highlight(xy: Floats, rows: Sequence[int] | Ints, experiment: Experiment, palette: Palette) -> Marks:
    """A glow on the hovered or selected points, wherever `xy` puts them."""
    rows = np.asarray(rows, np.int64)
    glow = faded(palette.accent, 0.25)
    return Marks(visible(xy[rows[rows < len(xy)]]), size=point_size(experiment) + 9, fill=glow, edge=palette.accent)
