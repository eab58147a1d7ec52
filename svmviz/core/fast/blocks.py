"""The matrix of a kernel of distance in single precision, a block of variables at a time.

A row is computed when it is first needed, and then kept. It leaves out the blocks that are out of its reach. Neighbours
share a block, so under a narrow Gaussian a row has only a few.
"""

import math
from typing import NamedTuple

import numpy as np

from svmviz.core.aligned import aligned
from svmviz.core.arrays import Floats, Ints, Singles
from svmviz.core.compiled import compiled, compiled_helper, compiled_inline
from svmviz.core.svm.kernels import FEW_FEATURES, Kernel, add_multiple, apply_kernel

WIDTH = 64  # Variables in a block. Fewer would leave out more of a row, but each block has a fixed cost.
END = 1 << 30
"""Stands for a block after the last of a row."""
ZEROS = 0
"""The slot that stands for any block out of reach. As a row's start, it means that the row is not kept."""

_NEGLIGIBLE = 1e-7  # A kernel value that single precision would lose anyway. A larger one would need more rounds.
_FARTHEST = np.float32(1e15)  # A coordinate whose square cannot overflow.
# Slots for rows that are cheap to compute again (30 MB), and for dear ones (160 MB). Fresh memory takes time too.
_SLOTS, _SLOTS_WITH_MANY_FEATURES = 120_000, 625_000


class Blocks(NamedTuple):
    """A variable's *place* is WIDTH × its block + its lane. No block mixes two groups."""

    kernel: Kernel
    variables: Ints
    """The variable at each place, or −1 in the spare places at the end of a group."""
    split: int
    """The first block of the second group."""
    columns: Singles
    """The points about their mean, by block, feature and lane. Zeros fill the features up to a multiple of four.

    Where rows come in batches, it has no features.
    """
    boxes: Singles
    """The lowest and highest coordinates, by feature and block. With many features it is empty."""
    reach: float
    """A squared distance."""
    starts: Ints
    """Each place's first slot. The last entry is the first slot that is not in use."""
    slots: Singles
    slot_blocks: Ints
    """Which block each slot holds. Those of a row rise, and close with `END`."""

    @property
    def density(self) -> float:
        """The share of the blocks that an average kept row has."""
        rows = np.count_nonzero(self.starts[:-1])
        return float(self.starts[-1] / (rows * (len(self.columns) + 1))) if rows else 1.0

    @staticmethod
    def of(kernel: Kernel, points: Floats, groups: list[Ints], *, batched: bool = False) -> "Blocks":
        """For these variables, in this order."""
        features, few = 0 if batched else points.shape[1], points.shape[1] <= FEW_FEATURES
        first, second = groups[0], groups[1] if len(groups) > 1 else groups[0][:0]
        split = -(-len(first) // WIDTH)
        count = split + -(-len(second) // WIDTH)
        variables = np.empty(count * WIDTH, np.int64)
        slots = min((len(variables) + 4) * (count + 1), max(_SLOTS if few else _SLOTS_WITH_MANY_FEATURES, 16 * count))
        padded = -(-features // 4) * 4
        memory = aligned(count * padded + slots, WIDTH)
        blocks = Blocks(
            kernel,
            variables,
            split,
            memory[: count * padded].reshape(count, padded, WIDTH),
            np.empty((2, features if few else 0, count), np.float32),
            kernel.reach(_NEGLIGIBLE) ** 2,
            np.empty(len(variables) + 1, np.int64),
            memory[count * padded :],
            np.empty(slots, np.int64),
        )
        _lay_out(blocks, points, first, second, np.zeros(features))
        return blocks


def by_neighbourhood(points: Floats, variables: Ints, extents: Floats) -> Ints:
    """Strips across the widest feature, each sorted along the next widest, so that blocks come out about square."""
    *others, widest = extents.argsort()
    variables = variables[points[variables, widest].argsort()]
    if others:
        along, size = points[variables, others[-1]], WIDTH * math.ceil(math.sqrt(len(variables) / WIDTH))
        strips = [start + along[start : start + size].argsort() for start in range(0, len(variables), size)]
        variables = variables[np.concatenate(strips)]
    return variables


@compiled
def _lay_out(blocks: Blocks, points: Floats, first_group: Ints, second_group: Ints, mean: Floats) -> None:
    for place in range(len(blocks.variables)):
        past = place - WIDTH * blocks.split
        group, k = (first_group, place) if past < 0 else (second_group, past)
        blocks.variables[place] = group[k] if k < len(group) else -1
    columns, boxes = blocks.columns, blocks.boxes
    for block in range(len(columns)):  # One point from each block gives a good enough middle.
        add_multiple(mean, 1 / len(columns), points[blocks.variables[WIDTH * block]])
    for block in range(len(columns)):
        own, variables = columns[block], blocks.variables[WIDTH * block :]
        for first in range(0, WIDTH, 4):  # Four points at a time, since a lone store fills little of its cache line.
            x0, x1 = points[_variable(variables, first)], points[_variable(variables, first + 1)]
            x2, x3 = points[_variable(variables, first + 2)], points[_variable(variables, first + 3)]
            for f in range(len(mean)):
                own[f, first], own[f, first + 1] = x0[f] - mean[f], x1[f] - mean[f]
                own[f, first + 2], own[f, first + 3] = x2[f] - mean[f], x3[f] - mean[f]
        for feature in range(len(own)):
            for lane in range(WIDTH):
                own[feature, lane] = min(max(own[feature, lane], -_FARTHEST), _FARTHEST) if feature < len(mean) else 0.0
        for feature in range(boxes.shape[1]):
            low = high = columns[block, feature, 0]
            for lane in range(WIDTH):
                low, high = min(low, columns[block, feature, lane]), max(high, columns[block, feature, lane])
            boxes[0, feature, block], boxes[1, feature, block] = low, high
    for lane in range(WIDTH):
        blocks.slots[ZEROS, lane] = 0.0
    forget(blocks)


@compiled_inline
def _variable(variables: Ints, lane: int) -> int:
    """A spare lane repeats the first, which leaves the block's box as it is."""
    return int(variables[lane if variables[lane] >= 0 else 0])


@compiled_inline
def is_batched(blocks: Blocks) -> bool:
    """`keep_row` cannot then be used, since the points were not laid out."""
    return bool(blocks.columns.shape[1] == 0)


@compiled
def forget(blocks: Blocks) -> None:
    """Give up every row, to make room."""
    for place in range(len(blocks.variables)):
        blocks.starts[place] = ZEROS
    blocks.starts[-1] = ZEROS + 1


@compiled_helper
def keep_row(blocks: Blocks, place: int) -> None:
    columns, boxes, slots = blocks.columns, blocks.boxes, blocks.slots
    point = columns[place // WIDTH, :, place % WIDTH]
    first = slot = blocks.starts[-1]
    for block in range(len(columns)):
        gap = 0.0
        for feature in range(boxes.shape[1]):
            gap += max(boxes[0, feature, block] - point[feature], point[feature] - boxes[1, feature, block], 0.0) ** 2
        blocks.slot_blocks[slot] = block
        slot += gap <= blocks.reach
    blocks.slot_blocks[slot] = END
    for each in range(first, slot):
        row, own = slots[each], columns[blocks.slot_blocks[each]]
        for lane in range(WIDTH):
            row[lane] = 0.0
        for f in range(0, len(point), 4):  # Four features at a time, since the loop is limited by its loads and stores.
            z0, z1, z2, z3 = point[f], point[f + 1], point[f + 2], point[f + 3]
            x0, x1, x2, x3 = own[f], own[f + 1], own[f + 2], own[f + 3]
            for lane in range(WIDTH):
                d0, d1, d2, d3 = x0[lane] - z0, x1[lane] - z1, x2[lane] - z2, x3[lane] - z3
                row[lane] += d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3
    apply_kernel(blocks.kernel, slots[first:slot].reshape(-1))
    blocks.starts[place], blocks.starts[-1] = first, slot + 1
