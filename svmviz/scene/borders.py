"""A grid over the view, the level sets on it, and the borders between the regions of many classes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from svmviz.core.arrays import Floats, Ints, Mask, Reals
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.models.predictor import Predictor
from svmviz.core.models.slices import slice_values
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.projection import View
from svmviz.core.svm.svm_types import pairs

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

    def between(self, values: Floats, functions: Ints, xy: Floats) -> Floats:
        """The value of each of these functions at its own place, interpolated from the four nearest grid points."""
        low, left = self.cells(xy)
        x, y = (xy[:, 0] - self.xs[left]) / np.diff(self.xs)[left], (xy[:, 1] - self.ys[low]) / np.diff(self.ys)[low]
        below, above = (
            values[functions, row, left] * (1 - x) + values[functions, row, left + 1] * x for row in (low, low + 1)
        )
        return below + y * (above - below)

    def contours(self, values: Floats, *levels: float) -> list[Floats]:
        return [path for paths in self.level_sets(values, *levels) for path in paths]

    def zeros_around(self, values: Floats, rows: Ints, columns: Ints) -> list[Floats]:
        """The contours of 0, as far as they run within the box around these cells."""
        up, across = slice(rows.min(), rows.max() + 2), slice(columns.min(), columns.max() + 2)
        return Grid(self.xs[across], self.ys[up]).contours(values[up, across], 0)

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


class _MixedCells(NamedTuple):
    """The cells whose corners have different winners. Only these can hold a border."""

    places: Ints
    """Their rows, and their columns."""
    numbers: Ints
    """By row and column: each one's number, or −1 for any other cell."""
    votes: Reals
    """By pair and cell, like the rest: the sign of f at its first corner."""
    changes: Mask
    """Whether that sign differs at another corner."""
    matters: Mask
    """Whether it does so, and one of the pair's classes wins there. No other vote can change the winner."""

    @staticmethod
    def of(model: Predictor, values: Floats) -> "_MixedCells":
        votes = _votes(values)
        winners = model.winners(votes)
        first = winners[:-1, :-1]
        rows, columns = (
            (first != winners[1:, :-1]) | (first != winners[:-1, 1:]) | (first != winners[1:, 1:])
        ).nonzero()
        numbers, each = np.full(first.shape, -1), np.arange(len(rows))
        numbers[rows, columns] = each
        corners = rows + np.array([[0], [0], [1], [1]]), columns + np.array([[0], [1], [0], [1]])
        votes = votes[:, *corners]
        changes = (votes != votes[:, :1]).any(axis=1)
        wins = np.zeros((len(model.classes), len(rows)), bool)
        wins[winners[corners], each] = True
        matters = changes & wins[pairs(len(wins)), :].any(axis=1)
        return _MixedCells(np.array([rows, columns]), numbers, votes[:, 0], changes, matters)


def _votes(values: Floats) -> Reals:
    """Their signs, which `winners` reads several times as fast."""
    return 2 * (values >= 0).view(np.int8) - 1


def _where_a_vote_decides(model: Predictor, grid: Grid, values: Floats) -> list[Floats]:
    """A vote changes only on its pair's smooth curve f = 0. A border is where changing it changes the winner."""
    mixed = _MixedCells.of(model, values)
    traced = np.flatnonzero(mixed.matters.any(axis=1)).tolist()
    curves = [
        (pair, _finer(path))
        for pair in traced
        for path in grid.zeros_around(values[pair], *mixed.places[:, mixed.matters[pair]])
    ]
    if not curves:
        return []
    counts = [len(path) - 1 for _, path in curves]
    middles = np.concatenate([(path[1:] + path[:-1]) / 2 for _, path in curves])
    owners, cells = np.repeat([pair for pair, _ in curves], counts), mixed.numbers[grid.cells(middles)]
    decides = (cells >= 0) & mixed.matters[owners, cells]
    middles, owners, cells = middles[decides], owners[decides], cells[decides]

    votes = mixed.votes[:, cells]
    changing, where = mixed.changes[:, cells].nonzero()
    votes[changing, where] = _votes(grid.between(values, changing, middles[where]))
    own = np.arange(len(values))[:, None] == owners
    for_later, for_earlier = (model.winners(np.where(own, vote, votes)) for vote in (1, -1))
    decides[decides.nonzero()] = for_later != for_earlier
    borders = []
    for (_, path), kept in zip(curves, np.split(decides, np.cumsum(counts)[:-1]), strict=True):
        runs = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2)
        borders += [np.vstack([path[first:last:_PIECES], path[last]]) for first, last in runs.tolist()]
    return borders


def _finer(path: Floats) -> Floats:
    places = np.arange(_PIECES * (len(path) - 1) + 1) / _PIECES
    return np.column_stack([np.interp(places, np.arange(len(path)), column) for column in path.T])
