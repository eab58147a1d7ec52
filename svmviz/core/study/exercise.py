"""Small hard-margin problems to solve by hand, a different one for each student.

Each is built around its support vectors: two points p and q of one class, and an apex r of the other. With
d = q − p, the apex lies along = d·(r − p) and across = d × (r − p) from p, and the three α are

    2 along / across²,   2 (d·d − along) / across²   and their sum.

They are positive if r stands over the inside of pq. All other points lie strictly beyond the margins. So no other α can
be positive, and three points that are not in line leave no choice: α, w and b are unique.

Only whole numbers decide which problems are dealt, so every machine deals the same ones.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice, product
from random import Random
from typing import Any, TypeVar

import numpy as np

from svmviz.core.answer.answer import Answer
from svmviz.core.answer.trial import Trial
from svmviz.core.data.dataset import Dataset
from svmviz.core.errors import InputError
from svmviz.core.models.model import fit

MAX_STUDENTS = 1000
"""Not many more boundaries cross the grid with such simple numbers."""
POSED: dict[str, Any] = {"kernel": "linear", "C": math.inf}

Point = tuple[int, int]
Item = TypeVar("Item")

_GRID: list[Point] = [(x1, x2) for x1, x2 in product(range(-5, 6), repeat=2)]
_LARGEST_DENOMINATOR = 25
_NARROWEST, _WIDEST = 2, 30  # The margin's width, squared. Above 2, every α is under 1.


@dataclass(frozen=True)
class Exercise:
    points: tuple[Point, ...]
    y: tuple[int, ...]
    new_point: Point
    """To classify. It lies inside the margin, where it takes the right boundary to tell."""
    boundary: tuple[Fraction, Fraction]
    """The u of u·x = 1, which is the same however the line is written."""

    @property
    def dataset(self) -> Dataset:
        return Dataset(np.array(self.points), np.array(self.y, float), "classification", ("x1", "x2"), "y")

    @property
    def shape(self) -> tuple[int, ...]:
        """The same for points that are only reordered, moved, turned or mirrored."""
        return tuple(sorted(_dot(_minus(p, q), _minus(p, q)) for p, q in combinations(self.points, 2)))

    def solved(self) -> Trial:
        """The new point, put to the answer."""
        data = self.dataset
        model = fit(data.X, data.y, tol=1e-9, **POSED)
        return Trial.of(Answer.of(model, data.feature_names), np.array(self.new_point, float))


def deal_exercises(students: int, seed: int) -> list[Exercise]:
    """No two have the same boundary or the same shape. A longer list starts with the shorter one."""
    if not 1 <= students <= MAX_STUDENTS:
        raise InputError(f"The number of students must be from 1 to {MAX_STUDENTS:,}, not {students:,}.")
    return list(islice(_different(Random(f"exercise {seed}")), students))


def _different(random: Random) -> Iterator[Exercise]:
    seen: set[object] = set()
    while True:
        if (exercise := _drawn(random)) and seen.isdisjoint(marks := (exercise.boundary, exercise.shape)):
            seen.update(marks)
            yield exercise


def _drawn(random: Random) -> Exercise | None:
    """A random one, unless it turns out unfair."""
    p, q, apex = (_choice(random, _GRID) for _ in range(3))
    d = _minus(q, p)
    along, across = _dot(d, _minus(apex, p)), _cross(d, _minus(apex, p))
    # A boundary that is level, upright or through the origin would make the problem easier than the others.
    offset = 2 * _cross(d, p) + across
    if not (d[0] and d[1] and offset and _is_fair(_dot(d, d), along, across)):
        return None

    heights = {x: _cross(d, _minus(x, p)) * across for x in _GRID}  # 0 on the pair's margin, across² on the apex's.
    # The other points have y f(x) ≥ 3/2, so that a plot by hand tells them from support vectors.
    behind_pair = [x for x in _GRID if 4 * heights[x] <= -(across**2)]
    behind_apex = [x for x in _GRID if 4 * heights[x] >= 5 * across**2]
    inside = [x for x in _GRID if 0 < heights[x] < across**2 and 2 * heights[x] != across**2]  # Not on the boundary.
    if not (behind_pair and len(behind_apex) > 1 and inside):
        return None
    sign = _choice(random, (-1, 1))
    labels = dict.fromkeys([p, q, _choice(random, behind_pair)], sign)
    labels |= dict.fromkeys([apex, *_shuffled(random, behind_apex)[:2]], -sign)
    points = tuple(_shuffled(random, list(labels)))
    boundary = Fraction(-2 * d[1], offset), Fraction(2 * d[0], offset)
    return Exercise(points, tuple(labels[x] for x in points), _choice(random, inside), boundary)


def _is_fair(base: int, along: int, across: int) -> bool:
    """Whether the margin is easy to see, and the α are positive, simple and all different. `base` is d·d."""
    if not 0 < along < base or 2 * along == base or not _NARROWEST * base < across**2 <= _WIDEST * base:
        return False
    alphas = (Fraction(2 * part, across**2) for part in (along, base - along, base))
    return all(alpha.denominator <= _LARGEST_DENOMINATOR for alpha in alphas)


def _choice(random: Random, items: Sequence[Item]) -> Item:
    """Of all its methods, Python promises only that `random` stays the same from one version to the next."""
    return items[int(random.random() * len(items))]


def _shuffled(random: Random, points: list[Point]) -> list[Point]:
    return sorted(points, key=lambda _: random.random())


def _minus(p: Point, q: Point) -> Point:
    return p[0] - q[0], p[1] - q[1]


def _dot(p: Point, q: Point) -> int:
    return p[0] * q[0] + p[1] * q[1]


def _cross(p: Point, q: Point) -> int:
    return p[0] * q[1] - p[1] * q[0]
