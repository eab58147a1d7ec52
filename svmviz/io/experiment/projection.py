"""How the points are looked at, in a saved experiment."""

from typing import Any

import numpy as np

from svmviz.core.study.plane import Plane
from svmviz.core.study.projection import KINDS, Projection
from svmviz.io.experiment.fields import numbers, require


def projection_fields(projection: Projection) -> dict[str, Any]:
    plane = projection.principal
    principal = plane and {name: np.asarray(value).tolist() for name, value in vars(plane).items()}
    return vars(projection) | {"principal": principal}


def projection_from(fields: Any, width: int) -> Projection:
    features, components = _axes(fields["features"], width), _axes(fields["components"], width)
    plane, held = fields["principal"], fields["held"]
    require(fields["kind"] in KINDS and (plane is not None or fields["kind"] != "pca"), "projection")
    if plane is not None:
        across, up = map(str, plane["names"])
        shapes = {"gauges": (width, 2), "directions": (2, width), "zero": (2,)}
        plane = Plane((across, up), *(numbers(plane[name], shape, name) for name, shape in shapes.items()))
    held = None if held is None else tuple(numbers(held, (width,), "held").tolist())
    equal, mirrored = bool(fields["equal"]), bool(fields["mirrored"])
    return Projection(fields["kind"], features, components, plane, held, equal, mirrored)


def _axes(pair: Any, width: int) -> tuple[int, int]:
    across, up = pair
    require(all(isinstance(k, int) and 0 <= k < max(width, 2) for k in pair) and across != up, "projection")
    return across, up
