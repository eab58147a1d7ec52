"""The kernel trick in three dimensions, projected onto the page and painted from back to front."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise, product

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.lazy import lazy
from svmviz.core.models.model import Model
from svmviz.core.notation import number
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer
from svmviz.scene.annotations import highlight, point_size
from svmviz.scene.borders import Grid
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Areas, Lines, Marks, Part, Scene, Texts

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = [np.array(pair) for pair in combinations(_CORNERS, 2) if np.count_nonzero(pair[0] != pair[1]) == 1]
_FLOOR = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
_TILES = 20


@dataclass(frozen=True)
class Camera:
    """It looks at the cube [−1, 1]³. Angles are in degrees."""

    turn: float = 28.0
    tilt: float = 16.0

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


def lift(xy: Floats) -> Floats:
    """φ(x), for which φ(x)·φ(z) = (x·z)²."""
    return np.column_stack([xy[:, 0] ** 2, math.sqrt(2) * xy[:, 0] * xy[:, 1], xy[:, 1] ** 2])


def squared_kernel_frame(experiment: Experiment, checkpoint: Checkpoint = carry_on) -> Frame:
    """The optimum for the kernel (x·z)², whatever kernel the experiment has."""
    settings = experiment.settings.but(kernel="poly", degree=2, gamma=1.0, coef0=0.0, probability=False)
    return Trainer().frame(experiment.but(settings=settings, step=None), checkpoint)


def _single(frame: Frame) -> Model:
    if frame.model is None or len(frame.model.solutions) > 1 or frame.experiment.settings.task == "regression":
        raise InputError(frame.problem or "The 3-D view needs two classes, or a one-class SVM.")
    return frame.model


def lifted_scene(frame: Frame, amount: float, camera: Camera, palette: Palette, marked: Sequence[int] = ()) -> Scene:
    """The points of a `squared_kernel_frame`, from flat at `amount` 0 to lifted at 1."""
    model, experiment = _single(frame), frame.experiment
    if experiment.sliced or len(experiment.names) < 2:
        raise InputError("The lift by φ needs exactly two features. Train on the two shown, or look at the surface.")
    experiment = experiment.projected(kind="slice", features=(0, 1))
    xy, view = experiment.points.coordinates, experiment.fitted_view()
    images = lift(model.units(xy))
    middle, radius = (images.max(axis=0) + images.min(axis=0)) / 2, 0.55 * np.ptp(images, axis=0) + 1e-12

    def placed(points: Floats) -> Floats:
        flat = np.column_stack([_in_square(points, view), np.zeros(len(points))])
        return (1 - amount) * flat + amount * (lift(model.units(points)) - middle) / radius

    xyz, grid, function = placed(xy), Grid.over(view, 96), model.functions[0]
    curves = [placed(path) for path in grid.contours(model.grid_values(grid.xs, grid.ys)[0], 0)]
    pieces = [piece for curve in curves for piece in np.split(curve, np.flatnonzero(np.abs(curve).max(axis=1) > 1))]
    boundary = [camera.flat(piece[np.abs(piece).max(axis=1) <= 1]) for piece in pieces if len(piece) > 1]
    w = function.weights @ lift(function.centres)
    plane = _cut(w * radius, w @ middle + function.b)
    near = model.fitted[0] * camera(w * radius)[2] > 0
    shown = max(0.0, 4 * amount - 3)  # The plane belongs to the lifted space, so it appears only on arrival.
    names = ("x₁²", "√2 x₁x₂", "x₂²") if amount > 0.5 else (*experiment.plane.names, "")
    parts = [
        *_cage(names, camera, palette),
        *_points(experiment, xyz, np.flatnonzero(~near), camera, palette),
        Areas(
            [camera.flat(plane)],
            faded(palette.muted, 0.35 * shown),
            faded(palette.ink, shown),
            "separating plane" * (shown > 0),
        ),
        Lines(boundary, palette.ink, 2, label="boundary"),
        *_points(experiment, xyz, np.flatnonzero(near), camera, palette),
    ]
    parts.append(highlight(camera.flat(xyz), marked, experiment, palette))
    return _scene(parts, "Lifted by φ, the boundary of the kernel (x·z)² is a plane")


def surface_scene(frame: Frame, camera: Camera, palette: Palette, marked: Sequence[int] = ()) -> Scene:
    model, experiment = _single(frame), frame.experiment
    view = experiment.fitted_view()
    grid = Grid.over(view, 3 * _TILES + 1)
    f = grid.values(model, experiment)[0]
    height = float(np.clip(np.abs(f).max(), 1.5, max(3.0, np.abs(model.fitted).max())))
    square = np.linspace(-1, 1, _TILES + 1)
    mesh = np.dstack([*np.meshgrid(square, square), np.clip(f[::3, ::3] / height, -1, 1)])
    tiles = np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2).reshape(-1, 4, 3)
    tiles = tiles[np.argsort(camera(tiles.mean(axis=1))[:, 2])]
    points = np.column_stack([_in_square(experiment.places.points, view), np.clip(model.fitted[0] / height, -1, 1)])

    codes = [experiment.classes.index(label) for label in model.classes.tolist()] or [1, 0]
    # Level planes split space into slabs, which hide each other in a fixed order.
    margins = [] if model.svm == "one-class" or model.flat[0] else [-1.0, 1.0]
    boundary = model.threshold
    levels = np.unique([level for level in (boundary, *margins) if abs(level) < height])
    walls, point_slabs = [-2.0, *levels / height, 2.0], np.searchsorted(levels / height, points[:, 2])
    lowest, highest = tiles[..., 2].min(axis=1), tiles[..., 2].max(axis=1)
    level_sets, brightness = grid.level_sets(f, *levels), _brightness(tiles)
    layers: list[list[Part]] = []
    for slab, (floor, ceiling) in enumerate(pairwise(walls)):
        inside = (highest >= floor) & (lowest <= ceiling)
        fills = _tile_colours(
            tiles[inside],
            brightness[inside],
            palette.colour(codes[int(max(floor, -1.0) >= boundary / height)]),
            palette,
        )
        surface = Areas(list(camera.flat(_between(tiles[inside], floor, ceiling))), fills, smooth=False)
        layers.append([surface, *_points(experiment, points, np.flatnonzero(point_slabs == slab), camera, palette)])
        if slab < len(levels):
            cuts = [_in_square(path, view) for path in level_sets[slab]]
            layers.append(_level(levels[slab], levels[slab] == boundary, levels[slab] / height, cuts, camera, palette))
    ordered = layers if camera.tilt >= 0 else layers[::-1]
    parts = [*_cage((*experiment.plane.names, "f(x)"), camera, palette), *(part for layer in ordered for part in layer)]
    parts.append(highlight(camera.flat(points), marked, experiment, palette))
    return _scene(parts, "The boundary and the margins are level sets of f(x)")


def _level(
    level: float, is_boundary: bool, z: float, cuts: list[Floats], camera: Camera, palette: Palette
) -> list[Part]:
    plane = camera.flat(_FLOOR + np.array([0, 0, z]))
    paths = [camera.flat(np.column_stack([cut, np.full(len(cut), z)])) for cut in cuts]
    name = "+" * bool(level > 0) + number(level)
    return [
        Areas([plane], faded(palette.muted, 0.2 if is_boundary else 0.08), faded(palette.muted, 0.7)),
        Lines(paths, palette.ink, 2 if is_boundary else 1.2, "solid" if is_boundary else "dashed"),
        Texts(plane[[plane[:, 0].argmax()]], [f"f = {name}"], palette.ink, (0, 0.5), (6, 0)),
    ]


def _between(tiles: Floats, floor: float, ceiling: float) -> Floats:
    """The parts of the tiles between two heights, as the two ends of what is left of each of their four edges."""
    edges = np.roll(tiles, -1, axis=1) - tiles
    z, rise = tiles[..., 2:], edges[..., 2:] + 1e-300
    crossings = np.sort((np.array([floor, ceiling]) - z) / rise)
    ends = (tiles[:, :, None] + crossings.clip(0, 1)[..., None] * edges[:, :, None]).reshape(-1, 8, 3)
    # An edge that lies wholly outside repeats a neighbouring end instead.
    kept = np.repeat((crossings[..., 0] <= 1) & (crossings[..., 1] >= 0), 2, axis=1)
    source = np.maximum.accumulate(np.where(kept, np.arange(8), kept.argmax(axis=1)[:, None]), axis=1)
    return np.take_along_axis(ends, source[..., None], axis=1)


def _brightness(tiles: Floats) -> Floats:
    """Light falls from above and the front left."""
    normals = np.cross(tiles[:, 2] - tiles[:, 0], tiles[:, 3] - tiles[:, 1])
    return 0.9 + 0.1 * normals @ [-0.4, -0.4, 0.82] / np.linalg.norm(normals, axis=1)


def _tile_colours(tiles: Floats, brightness: Floats, colour: str, palette: Palette) -> list[str]:
    colours = palette.mix(colour, 0.25 + 0.4 * np.abs(tiles[..., 2].mean(axis=1)))
    digits = (colours * brightness[:, None]).astype(np.uint8).tobytes().hex()
    return [f"#{digits[k : k + 6]}" for k in range(0, len(digits), 6)]


def _in_square(xy: Floats, view: tuple[float, ...]) -> Floats:
    low, high = np.array(view[::2]), np.array(view[1::2])
    return 2 * (xy - low) / (high - low) - 1


def _cut(normal: Floats, offset: float) -> Floats:
    """The polygon where the plane normal·p + offset = 0 crosses the cube."""
    heights = [edge @ normal + offset for edge in _EDGES]
    corners = np.array(
        [e[0] + (e[1] - e[0]) * h[0] / (h[0] - h[1]) for e, h in zip(_EDGES, heights, strict=True) if h[0] * h[1] < 0]
    )
    if len(corners) < 3:
        return np.empty((0, 3))
    spokes = corners - corners.mean(axis=0)
    return corners[
        np.argsort(np.arctan2(spokes @ np.cross(normal / np.linalg.norm(normal), spokes[0]), spokes @ spokes[0]))
    ]


def _points(experiment: Experiment, xyz: Floats, rows: Ints, camera: Camera, palette: Palette) -> list[Part]:
    codes = experiment.points.codes[rows] * (experiment.settings.task == "classification")
    size, flat = point_size(experiment), camera.flat(xyz[rows])
    return [
        Marks(flat[codes == code], palette.symbol(code), size, palette.colour(code), palette.paper, 0.8)
        for code in np.unique(codes).tolist()
    ]


@lru_cache(maxsize=4)
def _cage(names: tuple[str, ...], camera: Camera, palette: Palette) -> list[Part]:
    """The cube's far edges, with each axis named beside an edge on the outline."""
    nearest = _CORNERS[camera(_CORNERS)[:, 2].argmax()]
    edges = [camera.flat(edge) for edge in _EDGES if not (edge == nearest).all(axis=1).any()]
    places = []
    for axis in range(3):
        middles = camera.flat(np.array([edge.mean(axis=0) for edge in _EDGES if edge[0, axis] != edge[1, axis]]))
        places.append(1.16 * middles[middles[:, 0 if axis == 2 else 1].argmin()])
    return [Lines(edges, palette.faint, 1), Texts(np.array(places), names, palette.muted)]


def _scene(parts: list[Part], title: str) -> Scene:
    return Scene(parts, (-1.8, 1.8, -1.75, 1.65), title=title, equal=True, framed=False)
