"""A sum of Gaussians in the plane, at a cost for each point that depends on neither σ nor the number of centres.

A Gaussian is the convolution of two narrower ones, g(t) = exp(−2γt²), and the trapezoid rule gives that integral to
rounding once its step h is small enough. Along each axis,

    exp(−γ(x − z)²) = h √(4γ/π) Σₖ g(x − kh) g(kh − z),   with a relative error of 2 exp(−π² / 4γh²).

So the centres' weights are spread on a lattice once, and a point gathers its value from the window of nodes around it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.compiled import compiled, compiled_helper
from svmviz.core.svm.vector_exp import exp

_WIDTH = 32  # A window's nodes along each axis. Each one divides the error by three, and these bring it to 10⁻¹⁵.
_MOST_NODES = 1 << 20  # 8 MB. More would suit narrower kernels, but no window would be in the processor's caches.
_MOST_STEPS = 2.0**44  # From the origin. Further out, a node's position would be rounded.

Layout = tuple[float, float, float, float]
"""2γ, the step h, and the first node's x and y."""


@dataclass(frozen=True, eq=False)
class Lattice:
    layout: Layout
    nodes: Floats

    @staticmethod
    def of(gamma: float, centres: Floats, weights: Floats) -> Lattice | None:
        """None where the centres lie too many σ apart."""
        # This step makes the rule's error equal to g at the edge of a window. Eight bits of it keep each kh exact.
        fraction, exponent = math.frexp(math.sqrt(math.pi / (math.sqrt(2) * gamma * _WIDTH)))
        step, centres = math.ldexp(math.floor(256 * fraction), exponent - 8), np.ascontiguousarray(centres)
        left, right, bottom, top = (end / step for end in _box(centres))
        columns, rows = right - left + 3 * _WIDTH + 4, top - bottom + 3 * _WIDTH + 4
        if not (columns * rows <= _MOST_NODES and max(abs(left), abs(bottom)) < _MOST_STEPS):
            return None
        # The border is wide enough that a window which crosses it holds nothing but zeros.
        x, y = (step * (math.floor(end) - 3 * _WIDTH // 2) for end in (left, bottom))
        lattice = Lattice((2 * gamma, step, x, y), np.zeros((int(rows), int(columns))))
        scale = 4 * gamma * step * step / math.pi
        _spread(lattice.layout, centres, scale * weights, lattice.nodes, np.empty((2, _WIDTH)))
        return lattice

    def __call__(self, points: Floats) -> Floats:
        values = np.empty(len(points))
        _gather(self.layout, np.ascontiguousarray(points), values, self.nodes, np.empty((2, _WIDTH)))
        return values

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """The sum at every (x, y), with one row for each y."""
        table = self.nodes
        for positions, first in (ys, self.layout[3]), (xs, self.layout[2]):
            blended = np.zeros((len(positions), table.shape[1]))
            _blend(self.layout, first, np.ascontiguousarray(positions), table, blended, np.empty(_WIDTH))
            table = np.ascontiguousarray(blended.T)
        return table


@compiled
def _box(points: Floats) -> tuple[float, float, float, float]:
    left, right, bottom, top = math.inf, -math.inf, math.inf, -math.inf
    for k in range(len(points)):
        left, right = min(left, points[k, 0]), max(right, points[k, 0])
        bottom, top = min(bottom, points[k, 1]), max(top, points[k, 1])
    return left, right, bottom, top


@compiled_helper
def _window(layout: Layout, first: float, count: int, position: float, g: Floats) -> int:
    """Fill in g at the nodes around a position. Returns the first one's number, or −1 if off the lattice."""
    rate, step = layout[0], layout[1]
    start = np.floor((position - first) / step) + 1 - _WIDTH // 2
    if not 0 <= start <= count - _WIDTH:
        return -1
    offset = position - (first + start * step)
    for k in range(_WIDTH):
        distance = offset - np.int32(k) * step
        g[k] = exp(-rate * distance * distance)
    return int(start)


@compiled
def _spread(layout: Layout, centres: Floats, weights: Floats, nodes: Floats, windows: Floats) -> None:
    across, up = windows[0], windows[1]
    for which in range(len(weights)):
        column = np.uint64(_window(layout, layout[2], nodes.shape[1], centres[which, 0], across))
        row = np.uint64(_window(layout, layout[3], nodes.shape[0], centres[which, 1], up))
        for q in range(len(up)):  # With a fixed length, the loops would be unrolled rather than vectorised.
            factor = weights[which] * up[q]
            for k in range(len(across)):
                nodes[row + np.uint64(q), column + np.uint64(k)] += factor * across[k]


@compiled
def _gather(layout: Layout, points: Floats, values: Floats, nodes: Floats, windows: Floats) -> None:
    across, up = windows[0], windows[1]
    for which in range(len(values)):
        column = _window(layout, layout[2], nodes.shape[1], points[which, 0], across)
        row = _window(layout, layout[3], nodes.shape[0], points[which, 1], up)
        total = 0.0
        if min(row, column) >= 0:
            for first in range(0, _WIDTH, 8):
                for k in range(_WIDTH):
                    blend = 0.0
                    for q in range(8):
                        blend += up[np.uint64(first + q)] * nodes[np.uint64(row + first + q), np.uint64(column + k)]
                    total += across[k] * blend
        values[which] = total


@compiled
def _blend(layout: Layout, first: float, positions: Floats, table: Floats, blended: Floats, g: Floats) -> None:
    """Gather along one axis: blended[p] = Σ g(positions[p] − node) table[node]."""
    for which in range(len(positions)):
        row = _window(layout, first, len(table), positions[which], g)
        for q in range(_WIDTH if row >= 0 else 0):
            factor, term, total = g[q], table[row + q], blended[which]
            for k in range(len(total)):
                total[k] += factor * term[k]
