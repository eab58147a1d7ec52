"""The decision function over the plane: shading, boundary and margins, or a regression's curve and tube."""

import math
from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import Checkpoint
from svmviz.core.models.model import Model
from svmviz.core.models.voting import greatest_lead
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame
from svmviz.core.study.projection import View
from svmviz.scene import labels
from svmviz.scene.borders import Election, likeliest_borders
from svmviz.scene.grid import Grid
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Areas, Image, Lines, Part

SCREEN_DETAIL, PRINT_DETAIL = 208, 600
BOUNDARY_WIDTH, MARGIN_WIDTH = 2.0, 1.1


def field_parts(
    frame: Frame, model: Model, view: View, palette: Palette, detail: int, checkpoint: Checkpoint
) -> list[Part]:
    """The boundary, or a regression's curve, comes last."""
    experiment = frame.experiment
    if experiment.regression:
        return _regression(frame, model, np.linspace(view[0], view[1], 2 * detail), palette)

    if frame.edge_on is None:
        grid = Grid.over(view, _affordable(model, detail))
        values = grid.values(model, experiment, checkpoint)
    else:  # Edge on, f is the horizontal axis itself.
        grid = Grid(np.linspace(view[0], view[1], 2 * detail), np.array(view[2:]))
        values = np.tile(grid.xs, (1, 2, 1))
    draw = _many_classes if len(values) > 1 else _two_sides
    shading, boundary, margins = draw(model, experiment, grid, values, palette)
    if frame.edge_on is not None:  # Its stripes are too fine to need blending, which would take ten times as long.
        shading = replace(shading, smooth=False)
    parts: list[Part] = [shading] if "field" in experiment.layers else []
    if frame.previous is not None and frame.edge_on is None:
        coarse = Grid.over(view, len(grid.xs) // 2)
        before = coarse.contours(coarse.values(frame.previous, experiment, checkpoint)[0], 0)
        parts.append(_ghost(before, palette))
    if "margins" in experiment.layers and model.svm != "one-class":
        parts.append(Lines(margins, faded(palette.ink, 0.6), MARGIN_WIDTH, "dashed", labels.MARGINS))
    width = BOUNDARY_WIDTH if len(values) == 1 else 0.7 * BOUNDARY_WIDTH
    return [*parts, Lines(boundary, palette.ink, width, label=labels.BOUNDARY)]


def _affordable(model: Model, detail: int) -> int:
    """Fields that have no shortcut, or many pairs of classes, get a coarser grid so that they keep up."""
    cost = 10 * len(model.functions)
    kernel = model.settings.kernel_type
    if not (kernel.interpolates if len(model.units.unit) <= 2 else kernel.gaussian or kernel.linear):
        cost += (kernel.own.effort if kernel.own else 1) * sum(len(function.weights) for function in model.functions)
    return max(detail // 2, min(detail, round(detail * math.sqrt(150 / cost))))


def _ghost(paths: list[Floats], palette: Palette) -> Lines:
    return Lines(paths, faded(palette.ink, 0.28), BOUNDARY_WIDTH, label=labels.BEFORE)


def _depth(distance: Floats) -> Floats:
    """How strongly to shade at |f|: pale between the margins, and nearly even beyond them."""
    return np.where(distance < 1, 0.06 + 0.7 * distance**2, 0.76 + 0.24 * np.tanh(2 * (distance - 1)))


def _colours(model: Model, experiment: Experiment, palette: Palette) -> list[str]:
    return [palette.field(experiment.classes.index(label)) for label in model.classes.tolist()]


def _two_sides(
    model: Model, experiment: Experiment, grid: Grid, values: Floats, palette: Palette
) -> tuple[Image, list[Floats], list[Floats]]:
    """The shading, boundary and margins. `signed` is each place's level, and `depth` is each level's shade."""
    f, levels = values[0], np.linspace(-1, 1, 256)
    if model.sigmoids is not None:
        signed, depth = 2 * model.probabilities(values)[..., 1] - 1, 1.3 * np.abs(levels)
    elif model.svm == "one-class":  # It has no margins to set a scale, so the training points do.
        signed, depth = f / max(np.abs(model.fitted).max(), 1e-100), np.where(levels > 0, 0.5, 0.0) + np.abs(levels) / 2
    else:
        signed, depth = f / 2, _depth(2 * np.abs(levels))
    negative, positive = _colours(model, experiment, palette) or (palette.faint, palette.field(0))
    depth *= palette.tint
    colours = np.vstack([palette.mix(negative, depth[:128]), palette.mix(positive, depth[128:])])
    indices = np.clip(128 * np.nan_to_num(signed) + 128, 0, 255).astype(np.uint8)
    below, boundary, above = grid.level_sets(_without_noise(f, model), -1, model.threshold, 1)
    margins = below + above if model.solution.has_margin and not model.flat[0] else []
    return Image(indices, colours.astype(np.uint8), grid.extent), boundary, margins


def _without_noise(f: Floats, model: Model) -> Floats:
    """NaN where f is flat at 0, as it is far from narrow bumps. Its sign there is only rounding."""
    tiny = np.abs(f) <= 100 * model.solution.rounding * model.solution.stretch
    if not tiny.any():
        return f
    return np.where(tiny & np.roll(tiny, 1, axis=0) & np.roll(tiny, 1, axis=1), np.nan, f)


def _many_classes(
    model: Model, experiment: Experiment, grid: Grid, values: Floats, palette: Palette
) -> tuple[Image, list[Floats], list[Floats]]:
    count = len(model.classes)
    lead, shades = greatest_lead(values, count), 256 // count
    if model.sigmoids is None:
        election = Election(grid, values, count)
        winners, borders = election.winners, election.borders()
        # A slice far from the points may never reach a margin. Its regions still get their colours.
        depth = _depth(lead.clip(0) / np.clip(np.nan_to_num(lead).max(), 1e-9, 1))
    else:
        probabilities = model.probabilities(values)
        winners, depth = probabilities.argmax(axis=-1), (count * probabilities.max(axis=-1) - 1) / (count - 1)
        borders = likeliest_borders(grid, probabilities)
    amounts = palette.tint * np.linspace(0.3, 1, shades)
    colours = np.vstack([palette.mix(colour, amounts) for colour in _colours(model, experiment, palette)])
    indices = (winners * shades + np.round(np.nan_to_num(depth) * (shades - 1))).astype(np.uint8)
    return Image(indices, colours.astype(np.uint8), grid.extent), borders, grid.contours(lead, 1)


def _defined(curve: Floats) -> list[Floats]:
    """The stretches on which f has a value. The user's own kernel may have none in places."""
    missing = np.isnan(curve[:, 1])
    return [piece for piece in np.split(curve, np.flatnonzero(np.diff(missing)) + 1) if not np.isnan(piece[0, 1])]


def _regression(frame: Frame, model: Model, xs: Floats, palette: Palette) -> list[Part]:
    layers, X = frame.experiment.layers, frame.experiment.in_slice(np.outer(xs, [1, 0]))[:, :-1]
    curve = np.column_stack([xs, xs if frame.edge_on else model.values(X)[0]])
    pieces, tube = _defined(curve), np.array([0, model.tube])
    above, below = [piece + tube for piece in pieces], [piece - tube for piece in pieces]
    parts: list[Part] = []
    if "field" in layers:
        outlines = [np.vstack([top, bottom[::-1]]) for top, bottom in zip(above, below, strict=True)]
        parts.append(Areas(outlines, faded(palette.colour(0), 0.7 * palette.tint)))
    if frame.previous is not None and frame.edge_on is None:
        parts.append(_ghost(_defined(np.column_stack([xs, frame.previous.values(X)[0]])), palette))
    if "margins" in layers:
        parts.append(Lines(above + below, faded(palette.ink, 0.6), MARGIN_WIDTH, "dashed", labels.TUBE))
    name = labels.EXACT_PREDICTION if frame.edge_on else labels.PREDICTION
    return [*parts, Lines(pieces, palette.ink, BOUNDARY_WIDTH, label=name)]
