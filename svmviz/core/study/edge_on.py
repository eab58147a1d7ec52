"""Where the margin view puts an experiment's points."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.lazy import lazy
from svmviz.core.models.model import Model
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.projection import Places, View, view_around


@dataclass(frozen=True, eq=False)
class EdgeOn:
    """Each point's height, which is fixed by the optimum. During a run only f changes, so points slide sideways."""

    experiment: Experiment
    optimum: Model
    """Of one pair, if there are many classes."""
    heights: Floats
    """Of the points, and then of a separate test set. It is NaN outside the pair, and a regression's target."""
    mirrored: bool = False

    @staticmethod
    def of(experiment: Experiment, model: Model, earlier: EdgeOn | None) -> EdgeOn:
        """The same way up as an `earlier` view of these points, under other settings."""
        optimum = model.only(experiment.pair)
        sets = [experiment.points] if experiment.test is None else [experiment.points, experiment.test]
        if experiment.regression:
            return EdgeOn(experiment, optimum, np.concatenate([each.coordinates[:, -1] for each in sets]))

        heights = np.concatenate([optimum.margin_view(each.coordinates)[:, 1] for each in sets])
        if len(optimum.classes) < len(experiment.classes_trained):
            labels = np.array(experiment.classes)[np.concatenate([each.codes for each in sets])]
            heights[~np.isin(labels, optimum.classes)] = np.nan
        mirrored, count = experiment.projection.mirrored, len(experiment.points)
        if earlier is not None and earlier.experiment.points is experiment.points:
            mirrored = bool(np.nansum(earlier.heights[:count] * heights[:count]) < 0)
        return EdgeOn(experiment, optimum, -heights if mirrored else heights, mirrored)

    def places(self, model: Model) -> Places:
        """Under the optimum, or under a model on the way to it."""
        f, test = model.fitted[0], self.experiment.test
        along = f if test is None else np.append(f, model.values(self.experiment.dataset(test).X))
        xy = np.column_stack([along, self.heights])
        xy[np.isnan(self.heights)] = np.nan
        return Places(xy[: len(f)], xy[self.experiment.held_out] if test is None else xy[len(f) :])

    @lazy
    def view(self) -> View:
        """It takes in both margins or, for regression, every target on both axes."""
        xy = np.vstack(self.places(self.optimum))
        low, high = np.nanmin(self.heights), np.nanmax(self.heights)
        reach = {"classification": (-1.3, 1.3), "regression": (low, high), "unlabelled": (0, 0)}
        return view_around(np.vstack([xy, np.column_stack([reach[self.experiment.settings.task], (low, high)])]), 0.06)
