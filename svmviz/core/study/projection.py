"""How an experiment is looked at. None of this changes what is trained."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.study.plane import Plane

View = tuple[float, float, float, float]
"""Left, right, bottom and top, in the units of the axes."""

Kind = Literal["slice", "pca", "margin"]
KINDS: tuple[Kind, ...] = get_args(Kind)
VIEWS: dict[str, Kind] = {"plane": "slice", "margin": "margin", "slice": "slice", "pca": "pca"}
"""The names that users give. A slice through the only two features is the plane."""


@dataclass(frozen=True)
class Projection:
    kind: Kind = "slice"
    features: tuple[int, int] = (0, 1)
    """The columns that a slice varies. Regression varies the first, and draws the target upwards."""
    components: tuple[int, int] = (0, 1)
    principal: Plane | None = None
    """The plane of those components. It is kept as it was found, or it would turn under a dragged point."""
    held: tuple[float, ...] | None = None
    """A point that the slice passes through, or None for the medians."""
    equal: bool = True
    """Whether a unit is drawn equally long on both axes, where that has a meaning."""
    mirrored: bool = False
    """Whether the margin view is upside down, as it may have to be for its sign to stay put while a slider moves."""


class Places(NamedTuple):
    """Where the points and the test points are drawn. NaN hides one."""

    points: Floats
    test: Floats


def view_around(xy: Floats, room: float) -> View:
    """All these places, with this share of their extent free on each side."""
    if not len(xy):
        return (-3.0, 3.0, -2.0, 2.0)
    low, high = np.array([[np.nanmin(column), np.nanmax(column)] for column in np.ascontiguousarray(xy.T)]).T
    size = np.where(high > low, high - low, (high - low).max() or 2.0)
    extra = size * room + (size - (high - low)) / 2
    return (float(low[0] - extra[0]), float(high[0] + extra[0]), float(low[1] - extra[1]), float(high[1] + extra[1]))


def view_of_both(a: View, b: View) -> View:
    return (min(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), max(a[3], b[3]))
