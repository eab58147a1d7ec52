"""The small constrained problem: contours, constraints, and the arrows that balance the gradient."""

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.study.lagrange import CENTRE, Optimum, Problem, solve
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Areas, Axis, Colour, Lines, Marks, Part, Scene, Sheet, Texts

VIEW = (-3.0, 5.0, -4.0, 4.5)
_FAR = 40.0
"""Well beyond the view, whatever the window's shape."""
_ARROW_SCALE = 0.5
_HEAD = 0.28


def lagrange_sheet(problem: Problem, palette: Palette) -> Sheet:
    best = solve(problem)
    parts = [
        *_feasible_region(problem, palette),
        Lines([_circle(radius) for radius in range(1, 10)], faded(palette.muted, 0.45), 1, label="contours of f"),
        Lines([_circle(best.value**0.5)], palette.muted, 1.6),
        *_constraints(problem, best, palette),
        Marks(CENTRE[None], "cross", 12, fill=palette.muted, label="lowest f"),
        *_balance(problem, best, palette),
        Marks(best.x[None], size=10, fill=palette.accent, edge=palette.paper, label="optimum"),
    ]
    return Sheet([Scene(parts, VIEW, Axis("x₁"), Axis("x₂"), equal=True)])


def _circle(radius: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 120)
    return CENTRE + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def _feasible_region(problem: Problem, palette: Palette) -> list[Part]:
    if problem.kind != "inequalities":
        return []
    margins = 10 * _FAR * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    corners = np.linalg.solve(problem.normals, (problem.levels + margins).T).T
    return [Areas([corners], faded(palette.colour(2), 0.18), label="feasible region")]


def _constraints(problem: Problem, best: Optimum, palette: Palette) -> list[Part]:
    """A line is solid while it holds the optimum back, and dashed while it does not."""
    parts: list[Part] = []
    for k, normal in enumerate(problem.normals):
        foot, along = normal * problem.levels[k] / (normal @ normal), _across(normal)
        line, on = foot + np.outer([-_FAR, _FAR], along), bool(best.alpha[k])
        parts.append(Lines([line], faded(palette.colour(k), 0.75), 1.5, "solid" if on else "dashed"))
        parts.append(Texts((foot + (-3.8, 3.2)[k] * along)[None], [f"g{'₁₂'[k]} = 0"], palette.colour(k), halo=True))
    return parts


def _balance(problem: Problem, best: Optimum, palette: Palette) -> list[Part]:
    """f pulls the optimum downhill, and each constraint pushes back by α times its own gradient."""
    parts = _arrow(best.x, -best.gradient, "−∇f", palette.ink)
    for k, normal in enumerate(problem.normals):
        parts += _arrow(best.x, best.alpha[k] * normal, "α{0}∇g{0}".format("₁₂"[k]), palette.colour(k))
    return parts


def _arrow(start: Floats, force: Floats, name: str, colour: Colour) -> list[Part]:
    if (length := _ARROW_SCALE * np.hypot(*force)) < 1e-9:
        return []
    shaft = _ARROW_SCALE * force
    tip, head = start + shaft, min(_HEAD, length)
    neck, wing = tip - head * shaft / length, 0.45 * head * _across(shaft)
    beside = start + min(1, 2 / length) * shaft  # A long arrow's tip may be out of view.
    return [
        Lines([np.array([start, neck])], colour, 3.5),
        Areas([np.array([tip, neck + wing, neck - wing])], colour),
        Texts(beside[None], [name], colour, (1, 0), (-9, 7), halo=True),
    ]


def _across(vector: Floats) -> Floats:
    """The unit vector a quarter turn anticlockwise from this one."""
    return np.array([-vector[1], vector[0]]) / np.hypot(*vector)
