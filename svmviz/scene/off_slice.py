"""What a slice gets wrong. Points lie off it, so the field behind one need not be the model's verdict on it."""

import numpy as np

from svmviz.core.arrays import thinned
from svmviz.core.errors import Checkpoint
from svmviz.core.models.model import Model
from svmviz.core.notation import percent
from svmviz.core.study.frame import Frame
from svmviz.scene import labels
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Marks, Part
from svmviz.scene.points import crowding, point_size

_MOST_POINTS = 5000  # Past this many points the share is that of an even sample, so that the picture keeps up.


def off_slice(frame: Frame, model: Model, palette: Palette, checkpoint: Checkpoint) -> tuple[list[Part], str]:
    """Marks for the points' true predictions, and a sentence on how often the slice differs from them."""
    experiment = frame.experiment
    rows = thinned(np.flatnonzero(model.trained), _MOST_POINTS)
    xy, size = frame.places.points[rows], point_size(experiment)
    in_slice = experiment.in_slice(xy)[:, : model.training.X.shape[1]]
    true, shown = model.outcome(model.fitted[:, rows]), model.outcome(model.values(in_slice, checkpoint))

    if experiment.regression:
        wrong = (xy[:, 1] > true) != (xy[:, 1] > shown)
        own = np.column_stack([xy[:, 0], true])
        parts: list[Part] = [
            Marks(own, "diamond", max(size - 2, 3), faded(palette.colour(1), 0.7), label=labels.TRUE_PREDICTION)
        ]
    else:
        # Such a point stands on a patch of the side that it is really on.
        wrong, parts = true != shown, []
        crowd = crowding(int(wrong.sum()))
        for label in np.unique(true[wrong]).tolist():
            if len(model.classes):
                colour = palette.colour(experiment.classes.index(label))
            else:
                colour = palette.colour(0) if label > 0 else palette.muted
            patches, fill = xy[wrong & (true == label)], palette.tinted(colour, 0.4 - 0.15 * crowd)
            parts.append(Marks(patches, "square", size + round(7 - 4 * crowd), fill, label=labels.TRUE_PREDICTION))
    return parts, f"This slice shows the wrong side for {percent(float(wrong.mean()))} of the points."
