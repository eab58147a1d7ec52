"""The vector w, and a ruler across the margin."""

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.models.model import Model
from svmviz.core.notation import number
from svmviz.core.study.projection import View
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Areas, Lines, Part, Texts


def margin_ruler(model: Model, view: View, palette: Palette) -> list[Part]:
    """For the margin view, in which w is the horizontal axis."""
    y, tick = view[2] + 0.03 * (view[3] - view[2]), 0.012 * (view[3] - view[2])
    ruler = [np.array([[-1, y], [1, y]]), *(np.array([[x, y - tick], [x, y + tick]]) for x in (-1, 1))]
    width = Texts(np.array([[0, y]]), [f"2/‖w‖ = {number(model.margin)}"], palette.accent, halo=True)
    return [Lines(ruler, palette.accent, 2), width]


def weight_arrow(model: Model, view: View, palette: Palette) -> list[Part]:
    """For a straight boundary in the plane. It stands on the boundary near the view's middle, beside a ruler."""
    units, function, w = model.units, model.functions[0], model.w
    corners = units(np.array([view[::2], view[1::2]]))
    span, middle = float(np.ptp(corners, axis=0).min()), corners.mean(axis=0)
    normal = w / np.hypot(*w)
    along = np.array([normal[1], -normal[0]]) * (1 if normal[0] < 0 else -1)
    foot = middle - normal * function(middle[None])[0] / np.hypot(*w)

    def at(*places: tuple[float, float]) -> Floats:
        """Points given by their distances along w and along the boundary."""
        return units.undone(foot + np.array(places) @ [normal, along])

    length, head = float(np.clip(np.hypot(*w), 0.08 * span, 0.3 * span)), 0.025 * span
    half, aside = model.margin / 2, 0.25 * span
    ruler = [
        at((-half, aside), (half, aside)),
        *(at((end, aside - head / 2), (end, aside + head / 2)) for end in (-half, half)),
    ]
    return [
        Lines([at((0, 0), (length - head, 0)), *ruler], palette.accent, 2),
        Areas([at((length, 0), (length - head, head / 2.2), (length - head, -head / 2.2))], palette.accent),
        Texts(
            at((length + 1.5 * head, 0), (0, aside + 2 * head)),
            [f"w = ({number(w[0])}, {number(w[1])})", f"2/‖w‖ = {number(model.margin)}"],
            palette.accent,
            halo=True,
        ),
    ]
