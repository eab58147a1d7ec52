"""What a trace leaves unsaid: whether it counts from 0 or from 1, which α it starts from, and which point is i."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Ints
from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.grading.replay import Reading, Replay
from svmviz.core.grading.submission import Printed, Trace
from svmviz.core.svm.dual import Dual

_OPENING = 100  # Steps. After so many, a wrong program's α may be too wild to tell anything.


def numberings(dual: Dual, numbers: Ints, first: int | None = None) -> list[Ints]:
    """The dual's variables if the points are numbered from 1, and if from 0, wherever that is possible."""
    firsts = (0,) if numbers.min() < 0 else (1, 0) if first is None else (first,)
    points = np.where(numbers < 0, numbers + dual.rows[-1] + 1, numbers)
    found = [np.searchsorted(dual.rows, points - each) for each in firsts if np.isin(points - each, dual.rows).all()]
    if not found:
        raise InputError(
            f"The submission names points from {numbers.min():,} to {numbers.max():,}, and not all of them are among "
            f"the {len(dual):,} points trained on. Use the same data, numbered from 0 or from 1, with none held out."
        )
    return found


def replays(dual: Dual, trace: Trace, checkpoint: Checkpoint) -> Iterator[Replay]:
    """The trace under each reading that it allows."""
    if trace.start is not None and len(trace.start.values) != len(dual):
        raise InputError(
            f"The start has {len(trace.start.values):,} values of α, and there are {len(dual):,} points. "
            "Give one for each point."
        )
    zeros = Printed(np.zeros(len(dual)), np.zeros(len(dual)))
    tried = []
    for pairs in numberings(dual, trace.pairs, trace.first):
        tried.append(Reading(trace, pairs, trace.start or zeros).followed(dual, checkpoint))
        yield tried[-1]
    if trace.start is None and not any(r.kept.all() or (r.j_is_right & r.inside)[0] for r in tried):
        for r in tried:
            if start := _other_start(r):
                yield Reading(trace, r.reading.pairs, start).followed(dual, checkpoint)


@np.errstate(all="ignore")
def with_roles(dual: Dual, trace: Trace) -> Trace:
    """For pairs in no known order.

    αᵢ follows from αⱼ. So j is the one that alone is right, or that was clipped while the other left its box. Where
    that does not tell, i violates the KKT conditions, and sweeps through the points.
    """
    r = next(replays(dual, trace, carry_on))
    outside, right = (r.new < -r.box) | (r.new > r.bound + r.box), np.array([r.i_is_right, r.j_is_right])
    clipped = ((r.new == 0) | (r.new == r.bound)) & outside[::-1]
    violates = np.where(r.excess < 0, r.old < r.bound, r.old > 0) & (np.abs(r.excess) > r.b_noise)
    doubts = len(dual) * (16 * (right & ~right[::-1]) + 8 * clipped + 1 * (~violates & r.has_b))
    swap = np.zeros((len(trace), 1), bool)
    swap[: len(r.trace), 0] = _shortest_sweep(r.reading.pairs, doubts.T, len(dual))
    pairs, values, rounding, errors = (
        np.where(swap, each[:, ::-1], each)
        for each in (trace.pairs, trace.alpha.values, trace.alpha.rounding, trace.errors)
    )
    return replace(trace, pairs=pairs, alpha=Printed(values, rounding), errors=errors)


def _shortest_sweep(pairs: Ints, costs: Ints, count: int) -> list[int]:
    """One of each pair, 0 or 1, for which the costs and the points passed over add up to the least (Viterbi)."""
    gaps = (pairs[:, :, None] - np.vstack([[-1, -1], pairs[:-1]])[:, None] - 1) % count + costs[:, :, None]
    totals, came_from = (0, 0), []
    for step in gaps.tolist():
        ways = [min((totals[0] + first, 0), (totals[1] + second, 1)) for first, second in step]
        totals, sources = zip(*ways, strict=True)
        came_from.append(sources)
    chosen = [int(totals[1] < totals[0])]
    for sources in came_from[:0:-1]:
        chosen.append(sources[chosen[-1]])
    return chosen[::-1]


def fit(replay: Replay) -> int:
    """How much of a trace a reading accounts for. Steps that are clipped could be right by luck, and count less."""
    r = replay
    sharp = ~r.stays & (r.slack < 0.05 * np.abs(r.new - r.old).max(axis=0))
    exact_alpha = sharp & (r.j_is_right | r.i_is_right)
    exact_b = sharp & r.has_b & ~r.unusual_b & r.free.any(axis=0)
    return int((2 * (r.kept & r.within) + exact_alpha * (1 + 3 * r.inside) + 3 * exact_b)[:_OPENING].sum())


def _other_start(r: Replay) -> Printed | None:
    """If Σαy seems to jump when a point first takes a step, and only then, its α was not 0 before."""
    pairs, count = r.reading.pairs[r.finite], int(r.finite.sum())
    points, firsts = np.unique(pairs, return_index=True)
    is_first = np.isin(np.arange(2 * count), firsts).reshape(-1, 2)
    news, jumps = is_first.any(axis=1), ~r.kept[:count]
    if not jumps.any() or (jumps & ~news).any() or r.trace.lone.any() or r.j_is_right[~r.stays].all():
        return None

    # Most such starts give one value to all the points, or one to each class.
    y, positive, box = r.y.T[:count], r.dual.sign > 0, r.box[:count][news]
    counts = np.column_stack([(is_first * y * (y == side)).sum(axis=1) for side in (1, -1)])[news]
    sums = (r.y[0] * r.imbalance)[:count][news]
    values = np.linalg.lstsq(counts, sums)[0].round(12)
    if news.sum() > 3 and (np.abs(counts @ values - sums) <= 2 * box).all():
        return Printed(np.where(positive, *values), np.full(len(positive), r.trace.alpha.rounding.max()))
    if (~news).sum() < 3 or (r.j_is_right | r.i_is_right)[:count][jumps].all():
        return None
    # Any other is unknown. No step can be found wrong until all the points have shown their α.
    alpha = np.zeros(len(positive))
    alpha[points] = r.trace.alpha.values.ravel()[firsts]
    return Printed(alpha, np.minimum(r.dual.bound, 1e6 * (1 + alpha.max())))
