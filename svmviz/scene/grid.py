"""A grid over the view, and the level sets of values on it."""

from dataclasses import dataclass

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.models.predictor import Predictor
from svmviz.core.models.slices import slice_values
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.projection import View

Box = tuple[slice, slice]
"""Some of a grid's rows, and some of its columns."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Evenly spaced. Its points are numbered row by row, and a cell has the number of its lower left corner."""

    xs: Floats
    ys: Floats

    @staticmethod
    def over(view: View, detail: int) -> "Grid":
        return Grid(np.linspace(view[0], view[1], detail), np.linspace(view[2], view[3], detail))

    @property
    def extent(self) -> View:
        dx, dy = self._steps
        return (self.xs[0] - dx / 2, self.xs[-1] + dx / 2, self.ys[0] - dy / 2, self.ys[-1] + dy / 2)

    def values(self, model: Predictor, experiment: Experiment, checkpoint: Checkpoint = carry_on) -> Floats:
        """Each of the model's functions on this part of the experiment's slice."""
        origin = experiment.in_slice(np.zeros(2))
        return slice_values(model, origin, experiment.plane.directions, self.xs, self.ys, checkpoint)

    def cells(self, xy: Floats) -> Ints:
        """The cell that holds each place, or the nearest."""
        x, y = self._in_cells(xy).astype(np.int64)
        return y.clip(0, len(self.ys) - 2) * len(self.xs) + x.clip(0, len(self.xs) - 2)

    def corners(self, cells: Ints) -> Ints:
        """The four points of each cell, (4, n)."""
        return cells + np.array([[0], [1], [len(self.xs)], [len(self.xs) + 1]])

    def weights(self, cells: Ints, xy: Floats) -> Floats:
        """Of the `corners` of these cells, to interpolate at a place in each."""
        x, y = self._in_cells(xy) - np.divmod(cells, len(self.xs))[::-1]
        return np.array([(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y])

    def turned_left(self, moves: Floats) -> Floats:
        """By a right angle, in a picture whose cells are square."""
        dx, dy = self._steps
        return np.column_stack([-dx / dy * moves[:, 1], dy / dx * moves[:, 0]])

    def box_around(self, cells: Ints) -> Box:
        """The cells must be in order."""
        width = len(self.xs)
        columns = cells % width
        return slice(cells[0] // width, cells[-1] // width + 2), slice(columns.min(), columns.max() + 2)

    def contours(self, values: Floats, *levels: float, within: Box = np.s_[:, :]) -> list[Floats]:
        return [path for paths in self.level_sets(values, *levels, within=within) for path in paths]

    def level_sets(self, values: Floats, *levels: float, within: Box = np.s_[:, :]) -> list[list[Floats]]:
        xs, ys, values = (each[within] for each in (*self._mesh, values))
        missing = ~np.isfinite(values)
        # `contour_generator` would spend longer on its masked arrays and meshes than the tracing takes.
        tracer = SerialContourGenerator(
            xs,
            ys,
            values,
            missing if missing.any() else None,  # type: ignore[arg-type]
            corner_mask=True,
            line_type=LineType.Separate,
            fill_type=FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )
        return tracer.multi_lines(levels)  # type: ignore[return-value]

    @lazy
    def _mesh(self) -> tuple[Floats, ...]:
        return np.meshgrid(self.xs, self.ys)

    @property
    def _steps(self) -> tuple[float, float]:
        return self.xs[1] - self.xs[0], self.ys[1] - self.ys[0]

    def _in_cells(self, xy: Floats) -> Floats:
        """The places as (2, n), in cells from the first point."""
        dx, dy = self._steps
        return np.array([(xy[:, 0] - self.xs[0]) / dx, (xy[:, 1] - self.ys[0]) / dy])
