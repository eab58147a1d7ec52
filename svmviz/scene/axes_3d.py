"""The cube that a 3-D picture stands in: the camera that looks at it, and its edges and ticks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.lazy import lazy
from svmviz.core.notation import number
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Lines, Part, Texts, segments

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
EDGES = [np.array(pair) for pair in combinations(_CORNERS, 2) if np.count_nonzero(pair[0] != pair[1]) == 1]
_GLANCE = 0.06
"""The sine of the angle at which a plane is best seen: it hides few points, and is still more than a line."""
_OPENLY = 0.7
"""The same for a surface, whose own shape is to be seen."""


@dataclass(frozen=True)
class Camera:
    """It looks at the cube [−1, 1]³. Angles are in degrees."""

    turn: float = 28.0
    tilt: float = 16.0

    @staticmethod
    def along(normal: Floats) -> "Camera":
        """The camera nearest to the usual one that looks along the plane with this normal, and at no face head on."""
        return Camera._best(normal, range(0, 180, 3), lambda sine: abs(abs(sine) - _GLANCE))

    @staticmethod
    def before(normal: Floats) -> "Camera":
        """Likewise, one that stands at the foot of the slope with this upward normal, so that it hides nothing."""
        return Camera._best(normal, range(-180, 180, 3), lambda sine: max(_OPENLY - sine, 0))

    @staticmethod
    def _best(normal: Floats, turns: range, fault: Callable[[float], float]) -> "Camera":
        """`fault` judges the sine of the angle at which the plane is seen."""
        normal, usual = normal / (np.linalg.norm(normal) or 1.0), Camera()

        def cost(camera: Camera) -> float:
            strayed = abs(camera.turn - usual.turn) / 1500 + abs(camera.tilt - usual.tilt) / 300
            return fault(camera(normal)[2]) + strayed

        cameras = (Camera(turn, tilt) for turn in turns if 14 < turn % 90 < 76 for tilt in (4, 10, 16, 22, 30))
        return min(cameras, key=cost)

    def __call__(self, xyz: Floats) -> Floats:
        """Right, up, and towards the viewer."""
        return xyz @ self._axes

    @lazy
    def _axes(self) -> Floats:
        turn, tilt = math.radians(self.turn), math.radians(self.tilt)
        right, away = np.array([[math.cos(turn), -math.sin(turn), 0], [math.sin(turn), math.cos(turn), 0]])
        up = np.array([0, 0, math.cos(tilt)]) + math.sin(tilt) * away
        return np.array([right, up, np.cross(right, up)]).T

    def flat(self, xyz: Floats) -> Floats:
        return self(xyz)[..., :2]


@lru_cache(maxsize=4)
def cage(names: tuple[str, ...], spans: tuple[tuple[float, ...], ...], camera: Camera, palette: Palette) -> list[Part]:
    """The cube's far edges. Each axis has its name, and ticks if it has a span, beside an edge on the outline."""
    nearest = _CORNERS[camera(_CORNERS)[:, 2].argmax()]
    parts: list[Part] = [
        Lines([camera.flat(edge) for edge in EDGES if not (edge == nearest).all(axis=1).any()], palette.faint, 1)
    ]
    for axis, name in enumerate(names):
        edges = [camera.flat(edge) for edge in EDGES if edge[0, axis] != edge[1, axis]]
        start, end = min(edges, key=lambda edge: edge.mean(axis=0)[0 if axis == 2 else 1])
        across = (end - start)[::-1] * (1, -1) / (np.hypot(*(end - start)) or 1.0)
        outwards = np.array([-1.0, 0]) if axis == 2 else across * (1 if across @ (start + end) > 0 else -1)
        anchor = (0.5 - round(outwards[0]) / 2, 0.5 - round(outwards[1]) / 2)
        if axis == 2:  # Above its edge, where long ticks cannot reach it.
            parts.append(Texts(max(start, end, key=lambda xy: xy[1])[None], [name], palette.ink, (0.7, 0), (0, 6)))
        else:
            parts.append(Texts((start + end)[None] / 2, [name], palette.ink, anchor, tuple(outwards * (48, 30))))
        if axis < len(spans) and np.hypot(*(end - start)) > 0.45:
            low, high = spans[axis]
            values = _round_values(low, high)
            places = start + np.outer((values - low) / (high - low), end - start)
            parts.append(Lines(segments(places, places + 0.04 * outwards), palette.muted, 1))
            texts = [number(value, 6) for value in values]
            parts.append(Texts(places + 0.05 * outwards, texts, palette.muted, anchor, scale=0.85))
    return parts


def _round_values(low: float, high: float) -> Floats:
    """Two to four of them, clear of the corners, where two axes meet."""
    low, high = low + 0.07 * (high - low), high - 0.07 * (high - low)
    unit = 10.0 ** math.floor(math.log10((high - low) / 4))
    step = next(unit * k for k in (1, 2, 2.5, 5, 10) if (high - low) / (unit * k) < 4)
    return step * np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float)
