"""Models set beside each other: settings compared, and rules in a race."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.models.run import Run
from svmviz.core.study.comparison import Comparison
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import RULES, SETTINGS, value_caption, value_text
from svmviz.scene.canvas import canvas_figure
from svmviz.scene.charts import log_axis
from svmviz.scene.field import SCREEN_DETAIL
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Axis, Dash, Lines, Marks, Part, Scene, Sheet
from svmviz.scene.summary import short_result, verdict

_RULE_PENS: tuple[tuple[int, Dash], ...] = ((0, "solid"), (1, "solid"), (3, "dashed"), (5, "dotted"), (2, "solid"))


def _small(frame: Frame, title: str, palette: Palette, checkpoint: Checkpoint, *, bare: bool = True) -> Scene:
    scene = canvas_figure(frame.unrivalled, palette, title, SCREEN_DETAIL, checkpoint)
    return replace(scene, x=Axis(ticks=()), y=Axis(ticks=()), legend=False) if bare else scene


def comparison_sheet(
    comparison: Comparison,
    palette: Palette,
    curve: bool = False,
    checkpoint: Checkpoint = carry_on,
    *,
    bare: bool = False,
) -> Sheet:
    """`bare` panels have no ticks or legend, since the canvas beside them has both."""
    scenes = []
    for change, frame in zip(comparison.changes, comparison.frames, strict=True):
        values = ", ".join(value_caption(name, value) for name, value in change.items())
        scenes.append(_small(frame, f"{values}\n{short_result(frame)}", palette, checkpoint, bare=bare))
    scenes += [_support_curve(comparison, palette)] if curve else []
    return Sheet(scenes, comparison.columns, reflows=len(comparison.changes[0]) == 1)


def _support_curve(comparison: Comparison, palette: Palette) -> Scene:
    """The number of support vectors against the first varied setting, with a line for each value of the second."""
    name, *others = comparison.changes[0]
    values = list(dict.fromkeys(change[name] for change in comparison.changes))
    counts = [len(frame.model.support) if frame.model else 0 for frame in comparison.frames]
    parts: list[Part] = []
    for row, start in enumerate(range(0, len(counts), len(values))):
        label = value_caption(others[0], comparison.changes[start][others[0]]) if others else ""
        line = np.array(list(enumerate(counts[start : start + len(values)])), float)
        tip = "The number of support vectors in each panel of this row."
        parts += [Lines([line], palette.colour(row), 2, label=label, tip=tip), Marks(line, fill=palette.colour(row))]
    spec = SETTINGS[name]
    x = Axis("" if spec.choices else spec.noun, tuple(enumerate(value_text(name, value) for value in values)))
    return Scene(parts, (-0.3, len(values) - 0.7, 0, 1.08 * max(counts) or 1), x, title="Support vectors")


def race_sheet(
    frame: Frame,
    runs: Sequence[Run],
    position: int,
    by_evaluations: bool,
    palette: Palette,
    checkpoint: Checkpoint = carry_on,
) -> Sheet:
    """The runs, seen as `frame` is."""
    scenes, shown = [], frame.experiment.but(step=None, layers=frame.experiment.layers - {"numbers"})
    for run in runs:
        model = run.model_at(min(position, len(run)), checkpoint)
        title = f"{RULES[model.settings.rule]}\n{verdict(model)}"
        scenes.append(_small(Frame(shown, model, edge_on=frame.edge_on), title, palette, checkpoint))
    scenes.append(_gaps(runs, position, by_evaluations, palette))
    return Sheet(scenes, 2 if len(scenes) in (2, 4) else 3, reflows=True)


def _gaps(runs: Sequence[Run], position: int, by_evaluations: bool, palette: Palette) -> Scene:
    """How far each run has to go. Where the primal is no bound, only the KKT violation can tell."""
    lines, convex = [], all(run.history().convex for run in runs)
    for run in runs:
        history, rule = run.history(), run.training.settings.rule
        steps, (colour, dash) = history.positions(), _RULE_PENS[list(RULES).index(rule)]
        steps = steps[steps > 0]
        if convex:  # The primal jumps about with b. Its lowest value so far is just as true a bound.
            gaps = np.minimum.accumulate(history.primal(steps)) - history.dual(steps)
        else:
            gaps = history.violation(steps)
        costs = history.evaluations(steps) if by_evaluations else steps
        line = np.log10(np.column_stack([costs, np.maximum(gaps, 1e-6)])[np.isfinite(gaps)])
        lines.append(Lines([line], palette.colour(colour), 1.8, dash, RULES[rule]))
    points = np.vstack([np.empty((0, 2)), *(line.paths[0] for line in lines)])
    low, high = (points.min(axis=0) - 0.2, points.max(axis=0) + 0.2) if len(points) else ((0, 0), (1, 1))
    if not by_evaluations and 0 < position < max(map(len, runs)):
        lines.append(Lines([np.array([[np.log10(position)] * 2, [low[1], high[1]]]).T], palette.accent))
    x = log_axis(low[0], high[0], "kernel evaluations" if by_evaluations else "steps")
    title = "Duality gap" if convex else "KKT violation"
    return Scene(lines, (low[0], high[0], low[1], high[1]), x, log_axis(low[1], high[1]), title)
