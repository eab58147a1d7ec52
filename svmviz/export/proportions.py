"""The shape that a plot would like, and what it makes of a place of another shape."""

from collections.abc import Sequence

from svmviz.core.study.projection import View
from svmviz.scene.parts import Scene

_WIDEST = 2.5
"""How many times as much of the plane a plot may show, to fill its place."""


def shaped(scene: Scene, width: float, height: float) -> tuple[float, float, View]:
    """The plot's size and view. With equal scales it fills its place by showing more, if it can."""
    if not scene.equal:
        return width, height, scene.view
    left, right, bottom, top = scene.view
    unit = min(width / (right - left), height / (top - bottom))

    def widened(low: float, high: float, room: float, fixed: bool) -> tuple[float, float]:
        times = min(room / unit / (high - low), _WIDEST)
        if fixed or scene.redraw is None or times <= 1.001:
            return low, high
        more = (high - low) * (times - 1) / 2
        return low - more, high + more

    view = (*widened(left, right, width, scene.x.fixed), *widened(bottom, top, height, scene.y.fixed))
    return unit * (view[1] - view[0]), unit * (view[3] - view[2]), view


def natural_shape(scenes: Sequence[Scene]) -> float:
    """Height over width, for each of these plots where nothing else decides it."""
    if scenes[0].equal:
        return min(max(_shape(scenes[0].view), 0.3), 1.1)
    return 0.8 if len(scenes) > 1 else 0.62


def useful_area(scene: Scene, width: float, height: float, view: View) -> float:
    """What was added only to fill the plot's place does not count, and a squeezed plot counts for less."""
    if scene.equal:
        return width * height * share_asked_for(scene, view)
    squeeze = height / width / natural_shape([scene])
    return width * height * min(squeeze, 1 / squeeze) ** 0.6


def share_asked_for(scene: Scene, view: View) -> float:
    """Of a `view` that was widened from the scene's own."""
    ratio = _shape(scene.view) / _shape(view)
    return min(ratio, 1 / ratio)


def _shape(view: View) -> float:
    left, right, bottom, top = view
    return (top - bottom) / (right - left)
