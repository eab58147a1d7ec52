"""K(x, ·) around one point x on the canvas: how far that point reaches."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Floats, thinned
from svmviz.core.models.model import Model
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.projection import View
from svmviz.scene.canvas import Picture
from svmviz.scene.grid import Grid
from svmviz.scene.kernel_sheets import heat, value_range
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Image, Lines, Marks, Part, Texts
from svmviz.scene.points import highlight, point_size

_DETAIL = 96
_NUMBERS = 200_000  # The grid's coordinates in all. It is worked out on the window's thread, so it must be quick.
_MOST_HALOS = 2000


def with_reach(
    picture: Picture, experiment: Experiment, places: Floats, rows: Sequence[int], view: View, palette: Palette
) -> Picture:
    """The first of `rows` is x, and a second is joined to it. `experiment` and `places` may be ahead of the picture."""
    model, seen = picture.frame.model, picture.frame.experiment
    same_kind = (seen.names, seen.regression) == (experiment.names, experiment.regression)
    if model is None or not same_kind or not rows or max(rows) >= min(len(places), len(model.training.X)):
        return picture
    row, below = rows[0], picture.below
    if experiment.projection.kind == "margin" or model.settings.precomputed:
        values, parts = _halos(model, experiment, places, row, palette)
        words = "The halos are"
    else:
        values, parts = _field(model, experiment, row, view, palette)
        words, below = "The shading is", [part for part in below if not isinstance(part, Image)]
    if not np.isfinite(values).any():
        return picture
    words += f" K(x, ·) for point {row + 1}, {value_range(values)}"
    above: list[Part] = [Texts(np.array([[view[0], view[3]]]), [words], palette.accent, (0, 1), (8, -8), halo=True)]
    if len(rows) == 2 and np.isfinite(places[list(rows)]).all():
        above += [Lines([places[list(rows)]], palette.accent, 1.5), highlight(places, rows[1:], experiment, palette)]
    fields = [part for part in below if isinstance(part, Image)]
    return replace(picture, below=[*fields, *parts, *below[len(fields) :]], above=[*picture.above, *above])


def _field(model: Model, experiment: Experiment, row: int, view: View, palette: Palette) -> tuple[Floats, list[Part]]:
    """In the slice through x itself, where the features that are not shown are its own."""
    kernel, x, plane = model.functions[0].kernel, experiment.points.coordinates[row], experiment.plane
    grid, features = Grid.over(view, min(_DETAIL, math.isqrt(_NUMBERS // len(x)))), len(model.units.unit)
    at = plane.places(x[None])[0]
    steps = np.column_stack([each.ravel() for each in np.meshgrid(grid.xs - at[0], grid.ys - at[1])])
    others = model.units((x + steps @ plane.directions)[:, :features])
    values = kernel.matrix(others, model.units(x[None, :features])).reshape(len(grid.ys), -1)
    if not np.isfinite(values).any():
        return values, []
    parts: list[Part] = [heat(values, grid.extent, palette, 0.42, smooth=True)]
    if kernel.type.gaussian:
        parts += _sigma_ring(grid.contours(values, math.exp(-0.5)), at, palette)
    return values, parts


def _sigma_ring(ring: list[Floats], centre: Floats, palette: Palette) -> list[Part]:
    """With its radius, as far as the ring is in view."""
    parts: list[Part] = [Lines(ring, palette.accent, 1.5)]
    if ring:
        radius = np.array([centre, [np.vstack(ring)[:, 0].max(), centre[1]]])
        parts.append(Lines([radius], palette.accent, 1.5))
        parts.append(Texts(radius.mean(axis=0)[None], ["σ"], palette.accent, (0.5, 0), (0, 2), 1.2))
    return parts


def _halos(
    model: Model, experiment: Experiment, places: Floats, row: int, palette: Palette
) -> tuple[Floats, list[Part]]:
    """Where a place stands for no single point, only the training points have a value. A halo's area is |K|."""
    dual = model.training.duals[0]
    rows = np.flatnonzero(model.trained & np.isfinite(places[: len(model.trained), 0]))
    rows, X = thinned(rows, _MOST_HALOS), model.training.X
    centres = rows[:, None].astype(float) if model.settings.precomputed else model.units(X[rows])
    values = dual.kernel.matrix(model.units(X[[row]]), centres)[0]
    shares = np.nan_to_num(np.abs(values), posinf=0.0)
    sizes = np.round((2 * point_size(experiment) + 12) * np.sqrt(shares / (shares.max(initial=0) or 1.0))).astype(int)
    sides = ((values > 0) & (sizes > 0), palette.accent), ((values < 0) & (sizes > 0), palette.muted)
    return values, [Marks(places[rows[side]], size=sizes[side], fill=faded(colour, 0.22)) for side, colour in sides]
