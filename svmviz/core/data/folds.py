"""Seeded, stratified ways to set points aside."""

from typing import Any

import numpy as np

from svmviz.core.arrays import Ints, Labels, Mask
from svmviz.core.data.dataset import label_text
from svmviz.core.errors import InputError


def _shuffled_by_class(strata: Labels, seed: int) -> Ints:
    # Each point draws its own key, so that adding a point leaves the order of the others alone.
    # The stream is a private one: with the plain seed, the keys could be the very numbers that placed the points.
    return np.lexsort((np.random.default_rng([seed, 0xF01D]).random(len(strata)), strata))


def deal_folds(strata: Labels, count: int, seed: int) -> Ints:
    """A fold for each point, dealt round like cards, one class after another."""
    folds = np.empty(len(strata), np.int64)
    folds[_shuffled_by_class(strata, seed)] = np.arange(len(strata)) % count
    return folds


def held_out(strata: Labels, share: float, seed: int) -> Mask:
    """This share of each class, though never its last point."""
    order, chosen = _shuffled_by_class(strata, seed), np.zeros(len(strata), bool)
    for start, size in zip(*np.unique(strata[order], return_index=True, return_counts=True)[1:], strict=True):
        chosen[order[start : start + min(round(share * size), size - 1)]] = True
    return chosen


def checked_folds(folds: Any, count: int, labels: Labels | None, seed: int) -> Ints:
    """Fold numbers from 0, from a number of folds or a fold for each point. `labels` are classes to stratify by."""
    if np.ndim(folds) == 0:
        if not isinstance(folds, int | np.integer) or not 2 <= folds <= count:
            raise InputError(f"The number of folds must be from 2 to the number of points, {count:,}, not {folds!r}.")
        numbers = deal_folds(np.zeros(count) if labels is None else labels, int(folds), seed)
    else:
        numbers = np.unique(folds, return_inverse=True)[1]
        if numbers.shape != (count,) or not numbers.any():
            raise InputError(f"Give a fold number for each of the {count:,} points, with at least two folds.")
    for label in [] if labels is None else np.unique(labels):
        if len(set(numbers[labels == label].tolist())) == 1:
            size = np.count_nonzero(labels == label)
            cause = "has only one point" if size == 1 else "lies wholly in one fold"
            raise InputError(
                f"Class {label_text(label)} {cause}, so one fold would train without it. Add points to it, or drop it."
            )
    return numbers
