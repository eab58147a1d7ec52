"""The user's own line: its band, its slack, and how it compares with the optimum."""

import math

import numpy as np
from contourpy import contour_generator

from svmviz.core.arrays import thinned
from svmviz.core.notation import counted, number
from svmviz.core.study.frame import Frame
from svmviz.core.study.own_line import Attempt, Line
from svmviz.core.study.projection import View
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Areas, Lines, Marks, Part, segments

_MOST_SEGMENTS = 300
_AS_GOOD = 1.005  # The solver stops a little short of the optimum too.


def line_parts(line: Line, frame: Frame, view: View, palette: Palette) -> tuple[list[Part], list[Part]]:
    """The shading and slack, and then the three lines. The sides are coloured only while the optimum's are not."""
    if (mine := frame.attempt(line)) is None:
        return [], []
    xs, ys = np.array(view[:2]), np.array(view[2:])
    f = mine(np.array([[x, y] for y in ys for x in xs])).reshape(2, 2)
    plane = contour_generator(xs, ys, f, line_type="Separate", fill_type="OuterOffset")
    parts: list[Part] = [Areas(plane.filled(-1, 1)[0], faded(palette.accent, 0.08))]  # type: ignore[arg-type]
    if not line.revealed and "field" in frame.experiment.layers:
        for label, levels in zip(mine.training.classes.tolist(), ((-np.inf, -1), (1, np.inf)), strict=True):
            colour = faded(palette.colour(frame.experiment.classes.index(label)), 0.6 * palette.tint)
            parts.append(Areas(plane.filled(*levels)[0], colour))  # type: ignore[arg-type]
    below, boundary, above = map(list, plane.multi_lines([-1, 0, 1]))
    strokes: list[Part] = [
        Lines(boundary, palette.accent, 2.5, label="your line"),  # type: ignore[arg-type]
        Lines(below + above, palette.accent, 1.3, "dashed", "your margins"),  # type: ignore[arg-type]
    ]
    return [*parts, _slack(mine, palette)] if mine.slack else parts, strokes


def handle_marks(line: Line, palette: Palette) -> list[Part]:
    """For the screen alone: a figure has nothing to drag."""
    halo = Marks(line.handles, size=24, fill=faded(palette.accent, 0.2))
    return [halo, Marks(line.handles, size=11, fill=palette.paper, edge=palette.accent, width=2.5)]


def _slack(mine: Attempt, palette: Palette) -> Lines:
    """From each point with slack straight to its own margin."""
    dual, units = mine.training.duals[0], mine.training.units
    short = thinned(np.flatnonzero(mine.slacks), _MOST_SEGMENTS)
    starts = dual.points[short]
    ends = starts + np.outer(dual.sign[short] * mine.slacks[short], mine.w / (mine.w @ mine.w))
    paths = segments(units.undone(starts), units.undone(ends))
    return Lines(paths, faded(palette.warning, 0.85 if len(short) < 60 else 0.4), 1.3, label="your slack")


def scores(attempt: Attempt | None) -> list[str]:
    """Width, slack and cost."""
    return list(map(number, (attempt.width, attempt.slack, attempt.cost) if attempt else [math.nan] * 3))


def line_caption(frame: Frame) -> str:
    """The scores under a figure's title."""
    line = frame.experiment.line
    named = {"Your line": frame.attempt(line) if line else None, "Optimum": frame.best_attempt}
    return "\n".join(
        "{}: width {}, slack {}, cost {}".format(name, *scores(each)) for name, each in named.items() if each
    )


def line_verdict(mine: Attempt, best: Attempt | None) -> str:
    """How the game stands, in a sentence."""
    if best is None:
        return "These points have no best line under these settings."
    if math.isinf(mine.cost):
        short = counted(int(np.count_nonzero(mine.slacks)), "point")
        return f"A hard margin allows no slack, and your line gives some to {short}."
    if mine.cost <= _AS_GOOD * best.cost:
        return "That is the optimum. No line costs less."
    if mine.cost < 2 * best.cost:
        return f"Your line costs {100 * (mine.cost / best.cost - 1):.0f} % more than the optimum."
    return f"Your line costs {number(mine.cost / best.cost, 2)} times as much as the optimum."
