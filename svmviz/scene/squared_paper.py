"""Squared paper under the points, for entering an exercise."""

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.projection import View
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Lines, Part

_FEWEST_CELLS, _MOST_LINES = 6, 300


def grid_steps(experiment: Experiment, view: View) -> Floats | None:
    """A cell's width and height, or None without a grid. At 1 or 5 times a power of ten, round ticks fall on it."""
    if "grid" not in experiment.layers or experiment.projection.kind == "margin":
        return None
    largest = np.subtract(view[1::2], view[::2]) / _FEWEST_CELLS
    if experiment.equal_axes:
        largest[:] = largest.min()
    powers = 10 ** np.floor(np.log10(largest))
    return np.where(5 * powers <= largest, 5 * powers, powers)


def grid_parts(experiment: Experiment, view: View, palette: Palette) -> list[Part]:
    if (steps := grid_steps(experiment, view)) is None:
        return []
    left, right, bottom, top = view
    xs, ys = (
        step * (np.ceil(low / step) + np.arange(min(np.floor(high / step) - np.ceil(low / step) + 1, _MOST_LINES)))
        for low, high, step in zip(view[::2], view[1::2], steps, strict=True)
    )

    def ruled(xs: Floats, ys: Floats, opacity: float) -> Lines:
        paths = [*(np.array([[x, bottom], [x, top]]) for x in xs), *(np.array([[left, y], [right, y]]) for y in ys)]
        return Lines(paths, faded(palette.muted, opacity), 1)

    return [ruled(xs[xs != 0], ys[ys != 0], 0.18), ruled(xs[xs == 0], ys[ys == 0], 0.55)]
