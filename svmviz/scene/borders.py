"""A grid over the view, the level sets on it, and the borders between the regions of many classes."""

from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.models.predictor import Predictor
from svmviz.core.models.slices import slice_values
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.projection import View

_PIECES = 3
"""Each stretch of a contour is judged in this many pieces, so that borders meet within a pixel or so."""


@dataclass(frozen=True, eq=False)
class Grid:
    xs: Floats
    ys: Floats

    @staticmethod
    def over(view: View, detail: int) -> "Grid":
        return Grid(np.linspace(view[0], view[1], detail), np.linspace(view[2], view[3], detail))

    @property
    def extent(self) -> View:
        dx, dy = (self.xs[1] - self.xs[0]) / 2, (self.ys[1] - self.ys[0]) / 2
        return (self.xs[0] - dx, self.xs[-1] + dx, self.ys[0] - dy, self.ys[-1] + dy)

    def values(self, model: Predictor, experiment: Experiment, checkpoint: Checkpoint = carry_on) -> Floats:
        """Each of the model's functions on this part of the experiment's slice."""
        origin = experiment.in_slice(np.zeros(2))
        return slice_values(model, origin, experiment.plane.directions, self.xs, self.ys, checkpoint)

    def cells(self, xy: Floats) -> tuple[Ints, Ints]:
        """The row and the column of the grid point below and to the left of each place."""
        return np.searchsorted(self.ys[1:-1], xy[:, 1]), np.searchsorted(self.xs[1:-1], xy[:, 0])

    def between(self, values: Floats, xy: Floats) -> Floats:
        """Each function's values at these places, interpolated from the four nearest grid points."""
        low, left = self.cells(xy)
        x, y = (xy[:, 0] - self.xs[left]) / np.diff(self.xs)[left], (xy[:, 1] - self.ys[low]) / np.diff(self.ys)[low]
        below, above = (values[:, row, left] * (1 - x) + values[:, row, left + 1] * x for row in (low, low + 1))
        return below + y * (above - below)

    def contours(self, values: Floats, *levels: float) -> list[Floats]:
        return [path for paths in self.level_sets(values, *levels) for path in paths]

    def level_sets(self, values: Floats, *levels: float) -> list[list[Floats]]:
        return contour_generator(self.xs, self.ys, values, line_type="Separate").multi_lines(levels)  # type: ignore[return-value]


def boundary_paths(model: Predictor, grid: Grid, values: Floats) -> list[Floats]:
    """Where the prediction changes."""
    if len(values) == 1:
        return grid.contours(values[0], model.threshold)
    if model.sigmoids is None:
        return _where_a_vote_decides(model, grid, values)
    return likeliest_borders(grid, model.probabilities(values))


def likeliest_borders(grid: Grid, probabilities: Floats) -> list[Floats]:
    ranked, winners = np.sort(probabilities), probabilities.argmax(axis=-1)
    lead = ranked[..., -1] - ranked[..., -2]
    return [path for k in np.unique(winners) for path in grid.contours(np.where(winners == k, lead, -lead), 0)]


def _where_a_vote_decides(model: Predictor, grid: Grid, values: Floats) -> list[Floats]:
    """A vote changes only on its pair's smooth curve f = 0. A border is where changing it changes the winner."""
    winners = model.winners(values)
    corner = winners[:-1, :-1]
    mixed = (corner != winners[1:, :-1]) | (corner != winners[:-1, 1:]) | (corner != winners[1:, 1:])
    rows, columns = np.nonzero(mixed)  # Only these cells can hold a border.
    signs = np.array([values[:, rows + up, columns + right] >= 0 for up, right in np.ndindex(2, 2)])
    pairs = np.flatnonzero((signs != signs[0]).any(axis=(0, 2))).tolist()
    curves = [(pair, _finer(path)) for pair in pairs for path in grid.contours(values[pair], 0)]
    if not curves:
        return []
    counts = [len(path) - 1 for _, path in curves]
    middles = np.concatenate([(path[1:] + path[:-1]) / 2 for _, path in curves])
    decides = mixed[grid.cells(middles)]
    there = grid.between(values, middles[decides])
    own = np.arange(len(values))[:, None] == np.repeat([pair for pair, _ in curves], counts)[decides]
    decides[decides.copy()] = model.winners(np.where(own, 1.0, there)) != model.winners(np.where(own, -1.0, there))
    borders = []
    for (_, path), kept in zip(curves, np.split(decides, np.cumsum(counts)[:-1]), strict=True):
        runs = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2)
        borders += [np.vstack([path[first:last:_PIECES], path[last]]) for first, last in runs.tolist()]
    return borders


def _finer(path: Floats) -> Floats:
    places = np.arange(_PIECES * (len(path) - 1) + 1) / _PIECES
    return np.column_stack([np.interp(places, np.arange(len(path)), column) for column in path.T])
