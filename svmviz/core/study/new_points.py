"""Points that are only predicted, and where a frame draws them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats, Labels
from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.study.frame import Frame


@dataclass(frozen=True, eq=False)
class Predicted:
    frame: Frame
    outcomes: Labels
    places: Floats
    """A regression's lie at their predictions. NaN hides one at which the kernel overflows."""

    @staticmethod
    def of(frame: Frame, X: Floats, checkpoint: Checkpoint = carry_on) -> Predicted:
        model, experiment, edge_on = frame.model, frame.experiment, frame.edge_on
        assert model is not None
        with np.errstate(over="ignore", invalid="ignore"):
            values = model.values(X, checkpoint)
            if np.isnan(values).any():
                model.checked_values(X)  # It names the point, but cannot be cancelled.
            outcomes, f = model.outcome(values), values[min(experiment.pair, len(values) - 1)]
            if edge_on is None:
                places = experiment.plane.places(np.column_stack([X, f]) if experiment.regression else X)
            elif experiment.regression:
                places = np.column_stack([f, f])
            else:
                across = edge_on.optimum.margin_view(X)[:, 1]
                places = np.column_stack([f, -across if edge_on.mirrored else across])
        return Predicted(frame, outcomes, np.where(np.isfinite(places.sum(axis=1, keepdims=True)), places, np.nan))

    def suits(self, frame: Frame) -> bool:
        """Whether its places mean the same on that frame's axes."""
        mine, theirs = self.frame.experiment, frame.experiment
        same_axes = (mine.projection.kind, mine.plane.names) == (theirs.projection.kind, theirs.plane.names)
        return same_axes and (mine.classes, mine.settings.task) == (theirs.classes, theirs.settings.task)
