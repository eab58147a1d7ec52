"""Platt scaling of f(x), and pairwise coupling for many classes."""

import math
from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.data.folds import deal_folds
from svmviz.core.errors import Checkpoint
from svmviz.core.fast.solver import solve
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.svm_types import pairs


def fit_sigmoid(solution: Solution, settings: Settings, checkpoint: Checkpoint) -> Floats:
    """Platt's (A, B), with A < 0, so that the later class grows likelier as f rises."""
    values, positive = _held_out_values(solution, settings, checkpoint), solution.dual.sign > 0
    # Targets a little short of 0 and 1 keep the slope finite when the classes are separable (Platt 1999).
    targets = np.where(positive, 1 - 1 / (positive.sum() + 2), 1 / ((~positive).sum() + 2))
    design = np.column_stack([values, np.ones(len(values))])

    def loss(weights: Floats) -> float:
        return np.logaddexp(0, design @ weights).sum() - targets @ (design @ weights)

    weights = np.zeros(2)
    for _ in range(100):  # Newton's method, halving any step that overshoots.
        p = _logistic(design @ weights)
        step = np.linalg.solve((design.T * p * (1 - p)) @ design + 1e-12 * np.eye(len(weights)), (p - targets) @ design)
        while loss(weights - step) > loss(weights) + 1e-9:
            step /= 2
        weights -= step
        if np.abs(step).max() < 1e-7:
            break
    if weights[0] > 0:
        return -weights
    # The held-out values say nothing, as with very few points. Then the classes' shares decide, and f breaks a tie.
    prior = math.log(targets.sum() / (1 - targets).sum())
    return -np.array([1e-3 / np.abs(values).max(initial=1.0), round(prior, 12)])


def _held_out_values(solution: Solution, settings: Settings, checkpoint: Checkpoint) -> Floats:
    """f at each point from a model that did not see it, since f at training points is too confident."""
    dual = solution.dual
    count = min(5, *map(len, dual.sides))
    if count < 2:
        return solution.function()(dual.points)
    folds, values = deal_folds(dual.sign, count, settings.seed), np.empty(len(dual))
    for fold in range(count):
        rest = solve(_without(dual, folds == fold), settings.tol, checkpoint)
        values[folds == fold] = rest.function()(dual.points[folds == fold], checkpoint)
    return values


def _without(dual: Dual, left_out: np.ndarray) -> Dual:
    rest = dual.part(np.flatnonzero(~left_out))
    if dual.svm == "c-svc":
        return rest
    half = min(dual.totals[0] * len(rest) / len(dual), rest.upper.sum(), -rest.lower.sum())
    return replace(rest, totals=(half, -half))


def _logistic(z: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(z / 2)


def log_odds(values: Floats, sigmoids: Floats) -> Floats:
    """Of each pair's later class, from (..., pairs) values."""
    return -(sigmoids[:, 0] * values + sigmoids[:, 1])


def class_probabilities(values: Floats, sigmoids: Floats, classes: int) -> Floats:
    """From (..., pairs) values to (..., classes) probabilities."""
    odds = log_odds(values, sigmoids)
    later = _logistic(odds)
    if classes == 2:
        later[(later == 0.5) & (odds > 0)] = np.nextafter(0.5, 1)  # Far from all points, a tiny f still decides.
        return np.concatenate([1 - later, later], axis=-1)
    # With r[a, c] = P(a | a or c), minimise Σ (r[c, a] p[a] − r[a, c] p[c])² with Σp = 1 (Wu, Lin and Weng 2004).
    later = later.clip(1e-7, 1 - 1e-7).reshape(-1, len(sigmoids))
    first, second = np.transpose(pairs(classes))
    p = np.empty((len(later), classes))
    for start in range(0, len(later), 4096):
        block = later[start : start + 4096]
        r = np.zeros((len(block), classes, classes))
        r[:, first, second], r[:, second, first] = 1 - block, block
        # Adding 1 everywhere changes nothing where Σp = 1, and makes the matrix regular.
        q = 1 - r * r.mT + np.eye(classes) * np.square(r).sum(axis=1)[:, None]
        p[start : start + 4096] = np.linalg.solve(q, np.ones(classes)).clip(0)
    return (p / p.sum(axis=1, keepdims=True)).reshape(*values.shape[:-1], classes)
