"""A run, or a sweep of one setting, as a row of pictures."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.notation import exact, significant
from svmviz.core.study.design import CANVAS, Design
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer
from svmviz.core.study.projection import View, view_of_both
from svmviz.core.svm.settings import RULES, value_caption
from svmviz.scene.canvas import axis_names, canvas_figure
from svmviz.scene.edits import edited, limited
from svmviz.scene.field import SCREEN_DETAIL
from svmviz.scene.palette import PALETTES
from svmviz.scene.parts import Sheet
from svmviz.scene.summary import short_result

USUAL_FRAMES, MAX_FRAMES, MAX_PAGE_FRAMES = 100, 500, 1000
_PAGE_POINTS = 2_000_000
"""Over all the frames of a page, unless more frames are asked for. Its size grows with them."""

Count = Callable[[int, int], object]
"""Hears how many frames are done, and of how many."""


def uncounted(done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Sweep:
    """One setting, from `first` to `last` in equal ratios."""

    name: str
    first: float
    last: float


@dataclass(frozen=True)
class Animation:
    stages: Sequence[Experiment]
    """One for each frame, all with the same view."""
    sweep: Sweep | None
    trainer: Trainer
    checkpoint: Checkpoint = carry_on

    @staticmethod
    def of(
        experiment: Experiment,
        count: int | None = None,
        sweep: Sweep | None = None,
        checkpoint: Checkpoint = carry_on,
        trainer: Trainer | None = None,
        *,
        page: bool = False,
    ) -> Animation:
        """At most `count` frames. A `page` can be stepped through, so it usually gets every step of a run."""
        most, design, trainer = MAX_PAGE_FRAMES if page else MAX_FRAMES, experiment.design, trainer or Trainer()
        if count is None:
            affordable = max(USUAL_FRAMES, _PAGE_POINTS // (len(experiment.points) + 1))
            count = min(most, affordable) if page and sweep is None else USUAL_FRAMES
        if not 2 <= count <= most:
            raise InputError(f"{'A page' if page else 'An animation'} has from 2 to {most:,} frames, not {count:,}.")
        experiment = experiment.as_designed().but(line=None)
        stages = _swept_stages(experiment, sweep, count) if sweep else _steps(experiment, count, trainer, checkpoint)
        view = experiment.view or experiment.fitted_view()
        if experiment.view is None and experiment.projection.kind == "margin":  # One view must serve every frame.
            view = reduce(view_of_both, (trainer.frame(stages[k], checkpoint).view for k in (-1, len(stages) // 2, 0)))
        return Animation(stages, sweep, trainer, checkpoint).within(limited(view, axis_names(experiment), design))

    @property
    def design(self) -> Design:
        return self.stages[0].design

    def within(self, view: View) -> Animation:
        return replace(self, stages=[stage.but(view=view) for stage in self.stages])

    def frame(self, number: int) -> Frame:
        self.checkpoint()
        return self.trainer.frame(self.stages[number], self.checkpoint)

    def moment(self, frame: Frame) -> str:
        """What sets a frame apart from the others."""
        if self.sweep is None:
            return f"Step {frame.position:,}"
        return value_caption(self.sweep.name, getattr(frame.experiment.settings, self.sweep.name))

    def plain_sheet(self, frame: Frame, detail: int = SCREEN_DETAIL) -> Sheet:
        settings = frame.model.settings if frame.model else frame.experiment.settings
        title = settings.caption() if self.sweep else f"{settings.caption()}; {RULES[settings.rule]} rule"
        title += f"\n{self.moment(frame)}: {short_result(frame)}"
        return Sheet([canvas_figure(frame, PALETTES[self.design.colours], title, detail, self.checkpoint)])

    def edited(self, sheet: Sheet) -> Sheet:
        return edited(sheet, self.design, CANVAS)


def _steps(experiment: Experiment, count: int, trainer: Trainer, checkpoint: Checkpoint) -> list[Experiment]:
    end = trainer.frame(experiment.but(step=experiment.settings.max_steps), checkpoint)
    if end.position is None:
        raise InputError(end.problem)
    return [experiment.but(step=position) for position in sampled_positions(end.position, count)]


def sampled_positions(steps: int, frames: int) -> list[int]:
    """Every position if they fit. Otherwise single steps at first, where most changes, and ever longer strides."""
    if steps < frames:
        return list(range(steps + 1))
    beat = np.arange(frames)
    skipped = np.geomspace(1, steps - frames + 2, frames).round().astype(int) - 1
    return (beat + skipped).tolist()


def _swept_stages(experiment: Experiment, sweep: Sweep, count: int) -> list[Experiment]:
    settings = experiment.settings
    for value in sweep.first, sweep.last:
        if not settings.but(**{sweep.name: value}).uses(sweep.name) or not 0 < value < np.inf:
            raise InputError(f"{sweep.name} = {exact(value)} cannot be swept with this type and kernel.")
    return [experiment.but(settings=settings.but(**{sweep.name: value}), step=None) for value in _swept(sweep, count)]


def _swept(sweep: Sweep, count: int) -> list[float]:
    """Even ratios, rounded as far as keeps them apart, since each frame's title shows its value in full."""
    stride = abs(math.log(sweep.last / sweep.first)) / (count - 1)
    digits = max(3, 2 - math.floor(math.log10(stride or 1.0)))
    between = np.geomspace(sweep.first, sweep.last, count)[1:-1]
    return [sweep.first, *(significant(value, digits) for value in between), sweep.last]
