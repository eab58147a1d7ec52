"""The borders between the regions of many classes."""

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.models.predictor import Predictor
from svmviz.core.models.voting import leaders, tally_of
from svmviz.core.svm.svm_types import pairs
from svmviz.scene.grid import Grid

_PIECES = 3
"""Each stretch of a contour is judged in this many pieces, so that borders meet within a pixel or so."""
_ASIDE = 0.003
"""How far to either side of a piece the winners are compared, as a share of its length."""
_JUST_BELOW_0 = -1e-300  # An f of 0 votes like a positive one.


def boundary_paths(model: Predictor, grid: Grid, values: Floats) -> list[Floats]:
    """Where the prediction changes."""
    if len(values) == 1:
        return grid.contours(values[0], model.threshold)
    if model.sigmoids is None:
        return Election(grid, values, len(model.classes)).borders()
    return likeliest_borders(grid, model.probabilities(values))


def likeliest_borders(grid: Grid, probabilities: Floats) -> list[Floats]:
    ranked, winners = np.sort(probabilities), probabilities.argmax(axis=-1)
    lead = ranked[..., -1] - ranked[..., -2]
    return [path for k in np.unique(winners) for path in grid.contours(np.where(winners == k, lead, -lead), 0)]


class Election:
    """The vote at each point of a grid, and the borders between its winners.

    A pair's vote changes only on its smooth curve f = 0. The borders are the pieces of those curves that have another
    winner on either side. Only a mixed cell, whose corners have different winners, can hold one.
    """

    def __init__(self, grid: Grid, values: Floats, classes: int) -> None:
        self._grid, self._values = grid, values
        self._earlier, self._later = np.transpose(pairs(classes))
        self._tally = tally_of(values, classes).reshape(classes, -1)
        self.winners = winners = leaders(self._tally).reshape(values.shape[1:])
        first, is_mixed = winners[:-1, :-1], np.zeros(winners.shape, bool)
        is_mixed[:-1, :-1] = (first != winners[1:, :-1]) | (first != winners[:-1, 1:]) | (first != winners[1:, 1:])
        self._mixed = np.flatnonzero(is_mixed)
        votes = values.reshape(len(values), -1).take(grid.corners(self._mixed), axis=1) >= 0
        self._changes = np.ascontiguousarray((votes != votes[:, :1]).any(axis=1).T)  # By mixed cell and pair.

    def borders(self) -> list[Floats]:
        if not (curves := self._curves()):
            return []
        # The curves are taken as one. The stretch from each to the next belongs to no pair.
        vertices, lengths = np.concatenate([path for _, path in curves]), np.array([len(path) for _, path in curves])
        owners = np.repeat([pair for pair, _ in curves], lengths)
        owners[lengths.cumsum() - 1] = -1
        owners, ends = owners[:-1].repeat(_PIECES), _finer(vertices)

        # A contour has the higher values on its left. Among whole numbers, several pairs often share one line.
        middles, left = (ends[1:] + ends[:-1]) / 2, _ASIDE * self._grid.turned_left(np.diff(ends, axis=0))
        divides = self._winners_at(middles + left, owners, True) != self._winners_at(middles - left, owners, False)
        runs = np.flatnonzero(np.diff(divides & (owners >= 0), prepend=False, append=False)).reshape(-1, 2).tolist()
        return [
            np.concatenate([ends[first, None], vertices[first // _PIECES + 1 : -(-last // _PIECES)], ends[last, None]])
            for first, last in runs
        ]

    def _curves(self) -> list[tuple[int, Floats]]:
        """Each pair's, around the cells in which one of its classes wins. No other vote can change the winner."""
        grid, mixed = self._grid, self._mixed
        wins = np.zeros((len(self._tally), len(mixed)), bool)
        wins[self.winners.take(grid.corners(mixed)), np.arange(len(mixed))] = True
        matters = self._changes.T & (wins[self._earlier] | wins[self._later])
        return [
            (pair, path)
            for pair in np.flatnonzero(matters.any(axis=1)).tolist()
            for path in grid.contours(self._values[pair], _JUST_BELOW_0, within=grid.box_around(mixed[matters[pair]]))
        ]

    def _winners_at(self, xy: Floats, owners: Ints, for_later: bool) -> Ints:
        """Each place is too close to its owner's curve to interpolate that vote, so it is given."""
        cells = self._grid.cells(xy)
        winners, inside = self.winners.take(cells), np.flatnonzero(np.isin(cells, self._mixed))
        xy, owners, cells = xy[inside], owners[inside], cells[inside]
        place, pair = np.divmod(np.flatnonzero(self._changes[self._mixed.searchsorted(cells)]), len(self._values))
        f = self._values.take(self._grid.corners(cells[place] + pair * self.winners.size))
        here = np.einsum("ij,ij->j", f, self._grid.weights(cells, xy).take(place, axis=1))
        swings = np.where(pair == owners[place], for_later, here >= 0).astype(np.int16) - (f[0] >= 0)
        tally = self._tally.take(cells, axis=1)
        np.add.at(tally.reshape(-1), self._later[pair] * len(cells) + place, swings)
        np.subtract.at(tally.reshape(-1), self._earlier[pair] * len(cells) + place, swings)
        winners[inside] = leaders(tally)
        return winners


def _finer(path: Floats) -> Floats:
    places = np.arange(_PIECES * (len(path) - 1) + 1) / _PIECES
    return np.column_stack([np.interp(places, np.arange(len(path)), column) for column in path.T])
