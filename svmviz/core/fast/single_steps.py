"""The compiled loop of second-order SMO in single precision.

Each block remembers its own extreme errors. So a step touches only the blocks within the pair's reach, and finds the
next pair without a look at the others.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmviz.core.aligned import aligned
from svmviz.core.arrays import Floats, Ints, Singles
from svmviz.core.compiled import compiled, compiled_helper, compiled_inline
from svmviz.core.fast.blocks import END, WIDTH, ZEROS, Blocks, forget, is_batched, keep_row
from svmviz.core.smo.step import pair_move

Ranks = NDArray[np.int32]
"""Errors packed with their lanes, as in `svm.ranking` but in half the bits."""

_LOWEST, _HIGHEST = -(1 << 31), (1 << 31) - 1
_LANE = WIDTH - 1
_LEAST_ETA = 1e-6  # Single precision cannot tell a smaller curvature from 0.
_LARGEST_ERROR = 1e15  # Its square cannot overflow.
# A step is this many times the best for its pair, which shortens a zigzag by a fifth. More would start new ones.
_OVERSHOOT = 1.3
# Past this many features all pairs are about equally far apart, so the worst pair is nearly the best, at half the cost
# of a step. With fewer it would take twice the steps.
_FIRST_ORDER = 12
_SPAN = 8  # Neighbours that one violator stands for. More would make a smaller set, which lacks more that must move.


class Errors(NamedTuple):
    """By block and lane."""

    values: Singles
    floors: Ranks
    """Lowest where β can rise, and highest where it cannot. The larger of this and a rank leaves only risers."""
    ceilings: Ranks
    """Highest where β can fall, and lowest where it cannot."""
    risers: Ranks
    """For each block, the smallest error among the β that can rise."""
    fallers: Ranks
    """For each block, the largest error among the β that can fall."""

    @staticmethod
    def empty(blocks: int) -> "Errors":
        memory = aligned(3 * blocks, WIDTH)
        barriers = memory[blocks:-blocks].view(np.int32), memory[-blocks:].view(np.int32)
        return Errors(memory[:blocks], *barriers, np.empty(blocks, np.int32), np.empty(blocks, np.int32))


class Point(NamedTuple):
    """By variable, and in double precision. The first two arrays change."""

    beta: Floats
    errors: Floats
    lower: Floats
    upper: Floats


@compiled_inline
def _load(blocks: Blocks, E: Errors, p: Point) -> None:
    for place in range(len(blocks.variables)):
        k = blocks.variables[place]
        movable = (k >= 0) & ((blocks.starts[place] != ZEROS) | (not is_batched(blocks)))
        E.values[place // WIDTH, place % WIDTH] = min(max(p.errors[k], -_LARGEST_ERROR), _LARGEST_ERROR)
        _allow(E, place, movable & (p.beta[k] < p.upper[k]), movable & (p.beta[k] > p.lower[k]))
    for block in range(len(E.values)):
        _add_rows(E, block, np.float32(0), blocks.slots[ZEROS], np.float32(0), blocks.slots[ZEROS])


@compiled_inline
def _catch_up(blocks: Blocks, E: Errors, p: Point, earlier: Floats) -> None:
    """Allow for the moves that were made since β was `earlier`, two at a time."""
    waiting, owed = -1, 0.0
    for place in range(len(blocks.variables)):
        k = blocks.variables[place]
        if k >= 0 and p.beta[k] != earlier[k]:
            if waiting < 0:
                waiting, owed = place, p.beta[k] - earlier[k]
            else:
                _make_room(blocks)
                _moved(blocks, E, p, waiting, owed, place, p.beta[k] - earlier[k])
                waiting = -1
    if waiting >= 0:
        _make_room(blocks)
        _moved(blocks, E, p, waiting, owed, waiting, 0.0)


@compiled
def descend(blocks: Blocks, E: Errors, p: Point, earlier: Floats, tol: float, limit: int) -> tuple[int, float]:
    """Up to `limit` steps. Returns how many, and the violation that is left, or 0 if no step can lessen it.

    The errors are those of the β in `earlier`. Where rows come in batches, a variable without one is not moved.
    """
    _load(blocks, E, p)
    _catch_up(blocks, E, p, earlier)
    beta, lower, upper, steps = p.beta, p.lower, p.upper, 0
    while True:
        i, faller, violation = _violating_pair(E, blocks.split)
        if violation <= tol or steps == limit:
            break
        _make_room(blocks)
        if blocks.starts[i] == ZEROS:
            keep_row(blocks, i)
        if not is_batched(blocks) and blocks.columns.shape[1] <= _FIRST_ORDER:
            j, K_ij = _best_partner(blocks, E, i, faller)
        else:  # Such a row has every block.
            j, K_ij = faller, np.float64(blocks.slots[blocks.starts[i] + faller // WIDTH, faller % WIDTH])
        a, c = blocks.variables[i], blocks.variables[j]
        errors = _OVERSHOOT * np.float64(_error(E, i)), _OVERSHOOT * np.float64(_error(E, j))
        K = 1.0, min(K_ij, 1 - _LEAST_ETA / 2), 1.0
        move = pair_move((beta[a], beta[c]), (lower[a], lower[c]), (upper[a], upper[c]), errors, K, 0.0)
        delta_i, delta_j = move.beta_i - beta[a], move.beta_j - beta[c]
        if delta_i == 0 and delta_j == 0:
            violation = 0.0
            break
        beta[a], beta[c], steps = move.beta_i, move.beta_j, steps + 1
        _moved(blocks, E, p, i, delta_i, j, delta_j)
    for place in range(len(blocks.variables)):
        if blocks.variables[place] >= 0:
            p.errors[blocks.variables[place]] = _error(E, place)
    return steps, violation


@compiled
def likely_movers(blocks: Blocks, E: Errors, first: int, stop: int, found: Ints) -> int:
    """Lists the free variables in these blocks, and the worst violators of each few lanes. Returns how many."""
    riser, faller = _extremes(E.risers[first:stop], E.fallers[first:stop])
    count = 0
    for start in range(WIDTH * first, WIDTH * stop, _SPAN):
        block, low, high = start // WIDTH, np.int32(_HIGHEST), np.int32(_LOWEST)
        for lane in range(start % WIDTH, start % WIDTH + _SPAN):
            rank, floor, ceiling = _ranked(E.values[block, lane], lane), E.floors[block, lane], E.ceilings[block, lane]
            if floor < ceiling:
                found[count], count = blocks.variables[WIDTH * block + lane], count + 1
            else:
                low, high = min(low, max(rank, floor)), max(high, min(rank, ceiling))
        if low < faller:
            found[count], count = blocks.variables[WIDTH * block + (low & _LANE)], count + 1
        if high > riser:
            found[count], count = blocks.variables[WIDTH * block + (high & _LANE)], count + 1
    return count


@compiled_inline
def _make_room(blocks: Blocks) -> None:
    if blocks.starts[-1] + 2 * (len(blocks.columns) + 1) > len(blocks.slots):
        forget(blocks)


@compiled_helper
def _moved(blocks: Blocks, E: Errors, p: Point, i: int, delta_i: float, j: int, delta_j: float) -> None:
    """Bring the errors up to date with the moves at two places."""
    for place in i, j:
        k = blocks.variables[place]
        _allow(E, place, p.beta[k] < p.upper[k], p.beta[k] > p.lower[k])
        if blocks.starts[place] == ZEROS:
            keep_row(blocks, place)
    slot_i, slot_j = blocks.starts[i], blocks.starts[j]
    while True:
        block = min(blocks.slot_blocks[slot_i], blocks.slot_blocks[slot_j])
        if block == END:
            return
        near_i, near_j = blocks.slot_blocks[slot_i] == block, blocks.slot_blocks[slot_j] == block
        K_i, K_j = blocks.slots[slot_i if near_i else ZEROS], blocks.slots[slot_j if near_j else ZEROS]
        _add_rows(E, block, np.float32(delta_i), K_i, np.float32(delta_j), K_j)
        slot_i, slot_j = slot_i + near_i, slot_j + near_j


@compiled_inline
def _error(E: Errors, place: int) -> np.float32:
    return E.values[place // WIDTH, place % WIDTH]


@compiled_inline
def _allow(E: Errors, place: int, rises: bool, falls: bool) -> None:
    E.floors[place // WIDTH, place % WIDTH] = _LOWEST if rises else _HIGHEST
    E.ceilings[place // WIDTH, place % WIDTH] = _HIGHEST if falls else _LOWEST


@compiled_inline
def _ranked(value: np.float32, lane: int) -> np.int32:
    bits = np.float32(value).view(np.int32)
    bits = np.int32(bits ^ (np.int32(bits >> 31) & _HIGHEST))  # The bits of negative floats sort backwards.
    return np.int32((bits & ~_LANE) | lane)


@compiled_inline
def _add_rows(E: Errors, block: int, delta_i: np.float32, K_i: Singles, delta_j: np.float32, K_j: Singles) -> None:
    """Bring one block's errors and extremes up to date."""
    values, floors, ceilings = E.values[block], E.floors[block], E.ceilings[block]
    riser, faller = np.int32(_HIGHEST), np.int32(_LOWEST)
    for lane in range(WIDTH):
        error = values[lane] = values[lane] + delta_i * K_i[lane] + delta_j * K_j[lane]
        rank = _ranked(error, lane)
        riser, faller = min(riser, max(rank, floors[lane])), max(faller, min(rank, ceilings[lane]))
    E.risers[block], E.fallers[block] = riser, faller


@compiled_inline
def _violating_pair(E: Errors, split: int) -> tuple[int, int, float]:
    """The places of the maximal violating pair, and its violation."""
    worst = (-1, -1, 0.0)
    for first, stop in (0, split), (split, len(E.values)):
        risers, fallers = E.risers[first:stop], E.fallers[first:stop]
        riser, faller = _extremes(risers, fallers)
        if riser < faller:
            i, j = WIDTH * first + _place(risers, riser), WIDTH * first + _place(fallers, faller)
            violation = np.float64(_error(E, j) - _error(E, i))
            if violation > worst[2]:
                worst = (i, j, violation)
    return worst


@compiled_inline
def _extremes(risers: Ranks, fallers: Ranks) -> tuple[np.int32, np.int32]:
    riser, faller = np.int32(_HIGHEST), np.int32(_LOWEST)
    for block in range(len(risers)):
        riser, faller = min(riser, risers[block]), max(faller, fallers[block])
    return riser, faller


@compiled_inline
def _place(ranks: Ranks, rank: np.int32) -> int:
    found = np.int32(0)
    for block in range(len(ranks)):
        found = max(found, np.int32(block if ranks[block] == rank else 0))
    return int(WIDTH * found + (rank & _LANE))


@compiled_inline
def _best_partner(blocks: Blocks, E: Errors, i: int, faller: int) -> tuple[int, float]:
    """The j that gains most, (Eⱼ − Eᵢ)²/2η, and Kᵢⱼ. Out of reach, the worst faller gains most."""
    E_i, second = _error(E, i), i // WIDTH >= blocks.split
    best, j, K_ij = _ranked(_gain(_error(E, faller) - E_i, np.float32(0)), 0), faller, np.float32(0)
    for slot in range(blocks.starts[i], len(blocks.slots)):
        block = blocks.slot_blocks[slot]
        if block == END:
            break
        if (block >= blocks.split) == second and E.fallers[block] > _ranked(E_i, 0):
            values, ceilings, K_i = E.values[block], E.ceilings[block], blocks.slots[slot]
            top = np.int32(_LOWEST)
            for lane in range(WIDTH):
                bits = np.float32(_gain(values[lane] - E_i, K_i[lane])).view(np.int32)
                top = max(top, min(np.int32((bits & ~_LANE) | lane), ceilings[lane]))
            if top > best:
                best, j, K_ij = top, WIDTH * block + (top & _LANE), K_i[top & _LANE]
    return j, np.float64(K_ij)


@compiled_inline
def _gain(slope: np.float32, K_ij: np.float32) -> np.float32:
    """Up to a factor. It is negative where the slope is."""
    return slope * abs(slope) / max(np.float32(1) - K_ij, np.float32(_LEAST_ETA / 2))
