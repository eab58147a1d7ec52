"""One step as geometry: the box that the two α must stay in, and the objective along their line."""

from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.notation import number
from svmviz.core.smo.working import Working
from svmviz.core.study.projection import View
from svmviz.scene.grid import Grid
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Areas, Axis, Lines, Marks, Part, Scene, Sheet, Texts, notice, rectangle


def alpha_box(step: Working | None, palette: Palette) -> Sheet:
    if step is None:
        return Sheet([notice("Take a step to see its two α move", palette.muted)])
    view, sides = _extent(step)
    box = replace(_box(step, view, sides, palette), equal=sides[0] == sides[1])
    return Sheet([box, _parabola(step, view, sides, palette)], columns=2)


def bare_box(step: Working, palette: Palette) -> Scene:
    """The box alone, labelled along its own sides, so that it fills a square."""
    view, sides = _extent(step)
    box, (top, right) = _box(step, view, sides, palette), sides
    along, (name, end) = np.outer([0, 0.5, 1], [right, 0]), _names(step, 0, sides)
    below = Texts(along, ["0", *_names(step, 1, sides)], palette.muted, (0.5, 1), (0, -3))
    beside = Texts(np.array([[0, top / 2]]), [name], palette.muted, (1, 0.5), (-2, 0))
    at_the_top = replace(beside, xy=np.array([[0, top]]), texts=[end])
    if len(end) > 2:  # There is no room for it on the left, so it stands on the corner.
        at_the_top = replace(at_the_top, anchor=(0, 0), offset=(0, 0))
    return Scene([below, beside, at_the_top, *box.parts], view, framed=False)


def _extent(step: Working) -> tuple[View, list[float]]:
    """The view, and how much of αᵢ's and αⱼ's ranges is shown."""
    # Show the whole box, unless it is so large that the move would be a dot.
    largest = max(*step.old, *step.new) or min(*step.bound, 1.0)
    sides = [bound if bound <= 12 * largest else 2 * largest for bound in step.bound]
    # Both axes stretch to take in the unclipped optimum, unless it is so far out that the box would be lost.
    reach = np.nan_to_num(np.array([step.partner(step.unclipped), step.unclipped]) / sides)
    if np.abs(reach - 0.5).max() >= 0.9:
        reach = np.zeros(2)
    first, last = min(0, *reach) - 0.12, max(1, *reach) + 0.12
    return (first * sides[1], last * sides[1], first * sides[0], last * sides[0]), sides


def _limits(step: Working, high: float) -> dict[str, float]:
    return {name: end for name, end in (("L", step.low), ("H", step.high)) if end <= high}


def _moves(step: Working, heights: Floats, view: View, palette: Palette) -> list[Part]:
    """Marks at the old, unclipped and new αⱼ, at these heights."""
    old, unclipped, new = np.column_stack([[step.old[1], step.unclipped, step.new[1]], heights])[:, None]
    unclipped = unclipped[((view[::2] < unclipped) & (unclipped < view[1::2])).all(axis=1)]
    marks = [
        Marks(old, size=8, fill=palette.paper, edge=palette.ink, width=1.4, label="old"),
        Marks(unclipped, "diamond", 11, edge=palette.accent, width=1.4, label="unclipped"),
        Marks(new, size=8, fill=palette.accent, label="new"),
    ]
    return [each for each in marks if len(each.xy)]


def _names(step: Working, which: int, sides: list[float]) -> list[str]:
    """Of an axis, and of its far end."""
    star = "*" if step.svm.endswith("svr") and step.y[which] < 0 else ""
    is_c = sides[which] == step.bound[0] == step.bound[1] and step.svm not in ("nu-svc", "one-class")
    return [f"α{star}{'ᵢⱼ'[which]}", "C" if is_c else number(sides[which], 2)]


def _axis(step: Working, which: int, sides: list[float]) -> Axis:
    name, end = _names(step, which, sides)
    return Axis(name, ((0, "0"), (sides[which], end)))


def _box(step: Working, view: View, sides: list[float], palette: Palette) -> Scene:
    def on_line(*alphas: float) -> Floats:
        return np.column_stack([alphas, step.partner(np.array(alphas))])

    stops = np.array([step.old[1], step.unclipped, step.new[1]])
    low, high, _, top = view
    grid = Grid.over(view, 32)
    gains = np.asarray(step.gain(grid.ys[:, None], grid.xs[None]))
    ranks = np.linspace(150, 980, 6).astype(int)  # Among the grid's 1,024 values, so that the bands have equal areas.
    contours = grid.contours(gains, *np.sort(gains, axis=None)[ranks])
    box = rectangle(0, min(step.bound[1], 2 * high), 0, min(step.bound[0], 2 * top))
    limits = _limits(step, high)
    parts: list[Part] = [
        Areas([box], faded(palette.colour(0), 0.1), palette.muted),
        Lines(contours, faded(palette.muted, 0.3), 1),
        Lines([on_line(low, high)], palette.muted, 1, "dashed"),
        Lines([on_line(step.low, min(step.high, high))], palette.ink, 1.6),
        Lines([on_line(step.old[1], step.new[1])], palette.accent, 3),
        *_moves(step, np.asarray(step.partner(stops)), view, palette),
    ]
    lean = 1 if step.y[0] == step.y[1] else -1
    if step.low == step.high:
        limits = {"L = H": step.low}
    for name, end in limits.items():  # Outwards along the line, so that the two never meet.
        way = -1 if name == "L" else 1
        parts.append(Texts(on_line(end), [name], palette.ink, offset=(way * 2 + (6 + 4 * len(name)) * lean, 9)))
    return Scene(parts, view, _axis(step, 1, sides), _axis(step, 0, sides), "The box")


def _parabola(step: Working, box_view: View, sides: list[float], palette: Palette) -> Scene:
    def gain(alphas: Floats) -> Floats:
        return np.asarray(step.gain(step.partner(alphas), alphas))

    def curve(first: float, last: float) -> Floats:
        alphas = np.linspace(first, last, 50)
        return np.column_stack([alphas, gain(alphas)])

    low, high = box_view[:2]
    whole, allowed = curve(low, high), curve(step.low, min(step.high, high))
    top, bottom = whole[:, 1].max(), min(allowed[:, 1].min(), 0.0)
    room = 0.25 * (top - bottom) or 1.0
    view = (low, high, bottom - room, top + room)
    limits = _limits(step, high)
    parts: list[Part] = [
        Areas([rectangle(step.low, allowed[-1, 0], *view[2:])], faded(palette.colour(0), 0.1)),
        Lines([whole], palette.muted, 1, "dashed"),
        Lines([allowed], palette.ink, 1.6),
        Lines([curve(step.old[1], step.new[1])], palette.accent, 3),
        *_moves(step, gain(np.array([step.old[1], step.unclipped, step.new[1]])), view, palette),
        *(Texts(np.array([[end, view[3]]]), [name], palette.ink, (name == "L", 1)) for name, end in limits.items()),
    ]
    return Scene(parts, view, _axis(step, 1, sides), Axis(ticks=()), "Objective on the line")
