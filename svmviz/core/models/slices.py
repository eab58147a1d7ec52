"""A model's values on a plane through the space of its features."""

from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.models.predictor import Predictor
from svmviz.core.svm.expansion import Expansion

_NUMBERS_AT_ONCE = 1 << 20
_MILD_SKEW = 3.0  # Rounding errors are magnified by e to this power at most.


def slice_values(
    model: Predictor, origin: Floats, directions: Floats, xs: Floats, ys: Floats, checkpoint: Checkpoint = carry_on
) -> Floats:
    """Each function at every origin + (x, y) @ directions, with one row for each y. It is for pictures."""
    if np.array_equal(directions, np.eye(2)):
        return model.grid_values(xs + origin[0], ys + origin[1], checkpoint, sketch=True)
    if model.functions[0].kernel.type.gaussian:
        middle = np.array([xs.mean(), ys.mean()])
        centre, steps = model.units((origin + middle @ directions)[None])[0], directions / model.units.unit
        us, vs, lengths = xs - middle[0], ys - middle[1], np.linalg.norm(steps, axis=1)
        skew = -2 * model.functions[0].kernel.gamma * (steps[0] @ steps[1]) * np.outer(vs, us)
        if np.abs(skew).max() < _MILD_SKEW:
            axes, factor = steps / np.where(lengths > 0, lengths, 1.0)[:, None], np.exp(skew)
            flat = (_flattened(function, centre, axes) for function in model.functions)
            grids = [each.grid(us * lengths[0], vs * lengths[1], checkpoint) for each in flat]
            return np.array([factor * grid + each.b for grid, each in zip(grids, model.functions, strict=True)])
    places = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
    blocks = np.array_split(places, 1 + len(places) * len(origin) // _NUMBERS_AT_ONCE)
    values = [model.values(origin + block @ directions, checkpoint) for block in blocks]
    return np.concatenate(values, axis=1).reshape(-1, len(ys), len(xs))


def _flattened(function: Expansion, centre: Floats, axes: Floats) -> Expansion:
    """A slice of a Gaussian is a Gaussian in the plane, which is far quicker to draw.

    With unit axes a and c, x = centre + ua + vc, and z − centre having the parts p and q along them,

        ‖x − z‖² = (u − p)² + (v − q)² + (‖z − centre‖² − p² − q²) + 2uv a·c.

    The bracket lowers z's weight. The last term is the skew, which is the same for every z, and is left to the caller.
    """
    offsets = function.centres - centre
    within = offsets @ axes.T
    outside = np.square(offsets).sum(axis=1) - np.square(within).sum(axis=1)
    weights = function.weights * np.exp(-np.minimum(function.kernel.gamma * outside, 300.0))
    return replace(function, centres=within, weights=weights, b=0.0)
