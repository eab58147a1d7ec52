"""The kernel trick in three dimensions, projected onto the page and painted from back to front."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.models.model import Model
from svmviz.core.notation import number
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer
from svmviz.scene.axes_3d import EDGES, Camera, cage
from svmviz.scene.grid import Grid
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Areas, Lines, Marks, Part, Scene, Texts
from svmviz.scene.points import highlight, point_size

_FLOOR = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
_TILES = 20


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


def _lifted_space(frame: Frame) -> tuple[Floats, Floats, Floats]:
    """The middle and the half-sides of a box around the lifted points, and w."""
    model, experiment = _single(frame), frame.experiment
    if experiment.sliced or len(experiment.names) < 2:
        raise InputError("The lift by φ needs exactly two features. Train on the two shown, or look at the surface.")
    images, function = lift(model.units(experiment.points.coordinates)), model.functions[0]
    middle, radius = (images.max(axis=0) + images.min(axis=0)) / 2, 0.55 * np.ptp(images, axis=0) + 1e-12
    return middle, radius, function.weights @ lift(function.centres)


def separating_camera(frame: Frame) -> Camera:
    """It sees the plane of a `squared_kernel_frame` nearly edge on, with a class on each side."""
    try:
        _, radius, w = _lifted_space(frame)
    except InputError:
        return Camera()
    return Camera.along(w * radius)


def surface_camera(frame: Frame) -> Camera:
    """It faces the plane that best fits f at the points."""
    try:
        f, experiment = _single(frame).fitted[0], frame.experiment
    except InputError:
        return Camera()
    square = _in_square(experiment.places.points, experiment.fitted_view())
    slope = np.linalg.lstsq(square - square.mean(axis=0), f / max(np.abs(f).max(), 1.5))[0]
    return Camera.before(np.append(-slope, 1))


def lift_separates(squared: Frame, frame: Frame) -> bool:
    """Whether the plane of a `squared_kernel_frame` parts the classes about as well as the frame's own model."""
    lifted, own = squared.training_score, frame.training_score
    if lifted is None or own is None or frame.experiment.sliced or frame.experiment.settings.task != "classification":
        return False
    return lifted.accuracy >= max(own.accuracy - 0.02, 0.9)


def lifted_scene(frame: Frame, amount: float, camera: Camera, palette: Palette, marked: Sequence[int] = ()) -> Scene:
    """The points of a `squared_kernel_frame`, from flat at `amount` 0 to lifted at 1."""
    model, (middle, radius, w) = _single(frame), _lifted_space(frame)
    experiment = frame.experiment.projected(kind="slice", features=(0, 1))
    xy, view = experiment.points.coordinates, experiment.fitted_view()

    def placed(points: Floats) -> Floats:
        flat = np.column_stack([_in_square(points, view), -np.ones(len(points))])
        return (1 - amount) * flat + amount * (lift(model.units(points)) - middle) / radius

    xyz, grid, function = placed(xy), Grid.over(view, 96), model.functions[0]
    curves = [placed(path) for path in grid.contours(model.grid_values(grid.xs, grid.ys)[0], 0)]
    pieces = [piece for curve in curves for piece in np.split(curve, np.flatnonzero(np.abs(curve).max(axis=1) > 1))]
    boundary = [camera.flat(piece[np.abs(piece).max(axis=1) <= 1]) for piece in pieces if len(piece) > 1]
    plane = _cut(w * radius, float(w @ middle) + function.b)
    near = model.fitted[0] * camera(w * radius)[2] > 0
    shown = max(0.0, 4 * amount - 3)  # The plane belongs to the lifted space, so it appears only on arrival.
    label = "separating plane" if shown else ""
    names = ("x₁²", "√2 x₁x₂", "x₂²") if amount > 0.5 else (*experiment.plane.names, "")
    # On the way up, a place is a blend of the two spaces, and has no coordinates to mark.
    spans = {0.0: (view[:2], view[2:]), 1.0: tuple(zip(middle - radius, middle + radius, strict=True))}.get(amount, ())
    parts = [
        *cage(names, spans, camera, palette),
        *_points(experiment, xyz, np.flatnonzero(~near), camera, palette),
        Areas([camera.flat(plane)], faded(palette.muted, 0.35 * shown), faded(palette.ink, shown), label),
        Lines(boundary, palette.ink, 2, label="boundary"),
        *_points(experiment, xyz, np.flatnonzero(near), camera, palette),
        highlight(camera.flat(xyz), marked, experiment, palette),
    ]
    if not shown:
        return _scene(parts, "Until the points are lifted, the boundary of the kernel (x·z)² is a curve")
    return _scene(parts, "Lifted by φ, the boundary of the kernel (x·z)² is a plane")


def surface_scene(frame: Frame, camera: Camera, palette: Palette, marked: Sequence[int] = ()) -> Scene:
    model, experiment = _single(frame), frame.experiment
    view = experiment.fitted_view()
    grid = Grid.over(view, 3 * _TILES + 1)
    if np.isnan(f := grid.values(model, experiment)[0]).any():
        raise InputError("The kernel has no value in parts of this plane, so there is no surface to draw.")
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
        is_positive = max(floor, -1.0) >= boundary / height
        fills = _tile_colours(tiles[inside], brightness[inside], palette.colour(codes[int(is_positive)]), palette)
        surface = Areas(list(camera.flat(_between(tiles[inside], floor, ceiling))), fills, smooth=False)
        layers.append([surface, *_points(experiment, points, np.flatnonzero(point_slabs == slab), camera, palette)])
        if slab < len(levels):
            cuts = [_in_square(path, view) for path in level_sets[slab]]
            layers.append(_level(levels[slab], levels[slab] == boundary, levels[slab] / height, cuts, camera, palette))
    axes = cage((*experiment.plane.names, "f(x)"), (view[:2], view[2:], (-height, height)), camera, palette)
    ordered = layers if camera.tilt >= 0 else layers[::-1]
    parts = [*axes, *(part for layer in ordered for part in layer)]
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
    crossings = []
    for start, end in EDGES:
        here, there = start @ normal + offset, end @ normal + offset
        if here * there < 0:
            crossings.append(start + (end - start) * here / (here - there))
    if len(crossings) < 3:
        return np.empty((0, 3))
    corners = np.array(crossings)
    spokes = corners - corners.mean(axis=0)
    sideways = np.cross(normal / np.linalg.norm(normal), spokes[0])
    return corners[np.argsort(np.arctan2(spokes @ sideways, spokes @ spokes[0]))]


def _points(experiment: Experiment, xyz: Floats, rows: Ints, camera: Camera, palette: Palette) -> list[Part]:
    codes = experiment.codes[rows]
    size, flat = point_size(experiment), camera.flat(xyz[rows])
    return [
        Marks(flat[codes == code], palette.symbol(code), size, palette.colour(code), palette.paper, 0.8)
        for code in np.unique(codes).tolist()
    ]


def _scene(parts: list[Part], title: str) -> Scene:
    return Scene(parts, (-1.95, 1.95, -1.85, 1.75), title=title, equal=True, framed=False)
