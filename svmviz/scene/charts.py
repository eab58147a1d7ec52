"""Charts of α, and of a run's progress."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.notation import exact, power, significant
from svmviz.core.smo.history import History
from svmviz.core.study.frame import Frame
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Areas, Axis, Bars, Lines, Marks, Part, Scene, Texts, notice

_MOST_BARS = 250


def log_axis(low: float, high: float, label: str = "") -> Axis:
    """Ticks for values that are drawn as their log₁₀."""
    exponents = range(math.ceil(low), math.floor(high) + 1, 1 + int(high - low) // 5)
    return Axis(label, tuple((each, power(10, each) if each else "1") for each in exponents))


def alpha_chart(frame: Frame, palette: Palette, marked: Sequence[int] = ()) -> Scene:
    model, experiment = frame.model, frame.experiment
    if model is None:
        return notice("No model yet", palette.muted)
    alpha, count = model.alpha, len(model.alpha)
    bounds = sorted({float(end) for each in model.solutions for end in (each.dual.bound.min(), each.dual.bound.max())})
    # A bound far above every α would flatten the bars.
    drawn = [bound for bound in bounds if bound <= 20 * alpha.max() or (not alpha.any() and bound < math.inf)]
    top = max([alpha.max(), *drawn]) or 1.0
    codes = experiment.codes
    parts: list[Part] = [_bars(alpha * (codes == code), palette.colour(code)) for code in np.unique(codes).tolist()]
    name = "C" if experiment.settings.uses("C") else "bound"
    parts.append(Lines([np.array([[0, bound], [count + 1, bound]]) for bound in drawn], palette.muted, 1, "dashed"))
    shown = (exact(bound if bound == experiment.settings.C else significant(bound, 6)) for bound in bounds)
    text = f"{name} = {', '.join(shown)}{'' if drawn else ' ↑'}"
    parts.append(Texts(np.array([[count + 1, top]]), [text], palette.muted, (1, 0), (-4, 1), 0.9))
    for points, colour in (frame.working.points if frame.working else (), palette.accent), (marked, palette.ink):
        rows = np.array([point for point in points if point < count], np.int64)
        parts.append(Marks(np.column_stack([rows + 1, alpha[rows]]), size=9, edge=colour, width=2))
    ticks = tuple((k, str(k)) for k in range(1, count + 1)) if count <= 12 else None
    return Scene(parts, (0, count + 1, -0.04 * top, 1.2 * top), Axis("point", ticks), title="α of each point")


def _bars(heights: Floats, colour: str) -> Bars:
    """Where bars would be thinner than a pixel, neighbours share their tallest."""
    width = -(-len(heights) // _MOST_BARS)
    tallest = np.maximum.reduceat(heights, np.arange(0, len(heights), width))
    used, gap = np.flatnonzero(tallest), 0.12 if len(heights) < 100 else 0.0
    return Bars(np.add(0.5 + gap, width * used), width - 2 * gap, tallest[used], colour)


def _progress(draw: Callable[[History, Ints, float, Palette], Scene]) -> Callable[..., Scene]:
    """A chart against steps. It is made once for a run, and only its cursor moves."""
    made: WeakKeyDictionary[History, dict[Palette, Scene]] = WeakKeyDictionary()

    def chart(frame: Frame, palette: Palette, marked: Sequence[int] = ()) -> Scene:
        if (history := frame.history) is None:
            return notice("Press Play to record a run", palette.muted)
        if palette not in (scenes := made.setdefault(history, {})):
            scenes[palette] = draw(history, history.positions(), frame.experiment.settings.tol, palette)
        scene = scenes[palette]
        cursor = Lines([np.array([[frame.position] * 2, scene.view[2:]]).T], palette.accent)
        return Scene([*scene.parts, cursor], scene.view, Axis("step"), scene.y, scene.title)

    return chart


def _over_steps(
    parts: Sequence[Part], steps: Ints, low: float, high: float, title: str, y: Axis | None = None
) -> Scene:
    room, last = 0.06 * (high - low) or 1.0, max(int(steps[-1]), 1)
    return Scene(parts, (-0.01 * last, 1.01 * last, low - room, high + room), y=y or Axis(), title=title)


@_progress
def objective_chart(history: History, steps: Ints, tol: float, palette: Palette) -> Scene:
    dual = history.dual(steps)
    low, below = float(dual.min()), np.column_stack([steps, dual])
    dual_line = Lines([below], palette.colour(0), 2, label="dual")
    if not history.convex:
        return _over_steps([dual_line], steps, low, float(dual.max()), "Objective")
    primal = history.primal(steps)
    high = float(min(primal.max(), dual.max() + 1.5 * (dual.max() - low)))  # The primal starts very high.
    primal = np.minimum(primal, high + 10 * (high - low))
    above = np.column_stack([steps, primal])
    parts: list[Part] = [
        Areas([np.vstack([below, above[::-1]])], faded(palette.muted, 0.15), label="gap", smooth=False),
        Lines([above], palette.colour(1), 1, label="primal"),
        dual_line,
    ]
    return _over_steps(parts, steps, low, high, "Objective")


@_progress
def violation_chart(history: History, steps: Ints, tol: float, palette: Palette) -> Scene:
    logs, goal = np.log10(np.maximum(history.violation(steps), tol / 10)), math.log10(tol)
    parts: list[Part] = [
        Lines([np.column_stack([steps, logs])], palette.colour(0), 1),
        Lines([np.array([[0, goal], [max(steps[-1], 1), goal]])], palette.muted, 1, "dashed", "tolerance"),
    ]
    low, high = min(goal - 0.3, logs.min()), max(goal + 1, logs.max())
    return _over_steps(parts, steps, low, high, "KKT violation", log_axis(low, high))


@_progress
def support_chart(history: History, steps: Ints, tol: float, palette: Palette) -> Scene:
    counts = history.support(steps)
    line = Lines([np.column_stack([steps, counts])], palette.colour(0), 1)
    return _over_steps([line], steps, 0, counts.max(), "Support vectors")


class Chart(NamedTuple):
    name: str
    help: str
    draw: Callable[[Frame, Palette, Sequence[int]], Scene]


CHARTS = {
    "alpha": Chart("α", "Each point's α. Only support vectors have one above 0.", alpha_chart),
    "objective": Chart(
        "Objective",
        "Every step raises the dual. With a positive definite kernel, it meets the primal.",
        objective_chart,
    ),
    "violation": Chart(
        "KKT", "The worst pair's violation. Training ends when it is below the tolerance.", violation_chart
    ),
    "support": Chart("SV count", "How many α are above 0.", support_chart),
}
