"""Joint maximum likelihood for the rating-scale Many-Facet Rasch Model: arrays in, arrays out.

Every facet here adds to speed, so the usual signs (stimuli and conditions subtract) are the caller's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..arrays import Flags, Floats, Ints, pieces
from ..progress import Progress, silent
from .runs import totals

TOLERANCE = 1e-8
MOST_ROUNDS = 300


@dataclass(frozen=True)
class FacetFit:
    effects: tuple[Floats, ...]  # one array a facet; all but the first sum to zero
    thresholds: Floats
    speed: Floats  # the sum of the effects, for each trial
    converged: bool


def bin_latencies(latency: Floats, quantiles: Sequence[float]) -> tuple[Ints, Floats]:
    """Each trial's score (0 is slowest), and the cuts. A latency on a cut counts as the faster side."""
    cuts = np.quantile(latency, quantiles)
    return len(cuts) - np.searchsorted(cuts, latency, side="left"), cuts


def estimable(facets: Sequence[Ints], score: Ints, top: int) -> Flags:
    """The trials left once every level that scores only 0 or only `top` is gone, which may expose others."""
    keep = np.ones(len(score), dtype=bool)
    while True:
        before = keep.sum()
        for level in facets:
            keep &= _mixed(level[keep], score[keep], top, int(level.max()) + 1)[level]
        if keep.sum() == before:
            return keep


def probabilities(speed: Floats, thresholds: Floats) -> Floats:
    """(scores, trials)."""
    odds = np.exp(np.clip(speed, -30, 30))
    weights = np.ones((len(thresholds) + 1, len(speed)))
    for score, threshold in enumerate(thresholds):
        np.multiply(weights[score], odds * np.exp(-threshold), out=weights[score + 1])
    weights /= weights.sum(axis=0)
    return weights


def expectation(speed: Floats, thresholds: Floats) -> tuple[Floats, Floats]:
    """The mean and the variance of each trial's score."""
    powers = np.arange(len(thresholds) + 1.0) ** np.array([[1], [2]])
    mean, variance = np.empty((2, len(speed)))
    for piece in pieces(len(speed)):
        mean[piece], square = powers @ probabilities(speed[piece], thresholds)
        variance[piece] = np.maximum(square - mean[piece] ** 2, 1e-12)
    return mean, variance


def _threshold_step(speed: Floats, weight: Floats, thresholds: Floats, observed: Ints) -> Floats:
    """One Newton step for all thresholds together; one at a time, close thresholds overshoot."""
    top = len(thresholds)
    expected, products = np.zeros(top), np.zeros((top, top))
    for piece in pieces(len(speed)):
        reach = np.triu(np.ones((top, top + 1)), 1) @ probabilities(speed[piece], thresholds)  # P(score >= h)
        expected += reach @ weight[piece]
        products += (reach * weight[piece]) @ reach.T
    information = np.minimum.outer(expected, expected) - products
    return np.asarray(np.linalg.solve(information + 1e-9 * np.eye(top), expected - observed), np.float64)


def fit_facets(facets: Sequence[Ints], score: Ints, top: int, progress: Progress = silent) -> FacetFit:
    """Levels are numbered from 0 without gaps, and every trial is `estimable`."""
    sizes = [int(level.max()) + 1 for level in facets]
    observed = [np.bincount(level, score) for level in facets]
    at_least = np.bincount(score, minlength=top + 1)[::-1].cumsum()[::-1][1:]
    # Trials that share every level share their probabilities.
    cells, repeats = np.unique(np.ravel_multi_index(tuple(facets), sizes), return_counts=True)
    levels, weight = [level.copy() for level in np.unravel_index(cells, sizes)], repeats.astype(np.float64)
    effects, thresholds, speed = [np.zeros(size) for size in sizes], np.zeros(top), np.zeros(len(cells))
    largest = 1.0
    for _ in range(MOST_ROUNDS):
        progress(float(np.clip(np.log(largest) / np.log(TOLERANCE), 0, 1)), "Refining the estimates")
        steps = []
        for effect, level, total in zip(effects, levels, observed, strict=True):
            mean, variance = expectation(speed, thresholds)
            residual = total - np.bincount(level, weight * mean)
            steps.append(np.clip(residual / np.bincount(level, weight * variance), -1, 1))
            effect += steps[-1]
            speed += steps[-1][level]
        step = _threshold_step(speed, weight, thresholds, at_least)
        thresholds += step / max(1, np.abs(step).max())
        largest = max(float(np.abs(each).max()) for each in [*steps, step])
        if largest < TOLERANCE:
            break
    effects[0] += sum(effect.mean() for effect in effects[1:]) - thresholds.mean()
    centred = (effects[0], *(effect - effect.mean() for effect in effects[1:]))
    by_trial = reduce(np.add, (effect[level] for effect, level in zip(centred, facets, strict=True)))
    return FacetFit(centred, thresholds - thresholds.mean(), by_trial, largest < TOLERANCE)


def fit_statistics(level: Ints, score: Ints, mean: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
    """Standard error, infit and outfit of each level."""
    size, squares = int(level.max()) + 1, (score - mean) ** 2
    information = totals(level, variance, size)
    outfit = totals(level, squares / variance, size) / np.bincount(level)
    return information**-0.5, totals(level, squares, size) / information, outfit


def offsets(fit: FacetFit, group: Ints, score: Ints, size: int) -> tuple[Floats, Floats]:
    """The speed that each group of trials adds to a fixed fit, and its standard error.

    Both are missing for a group that is empty or scores only at one extreme.
    """
    finite = _mixed(group, score, len(fit.thresholds), size)
    keep = finite[group]
    group, score, speed = group[keep], score[keep], fit.speed[keep]
    offset, limit = np.zeros(size), 1.0
    for _ in range(MOST_ROUNDS):
        mean, variance = expectation(speed + offset[group], fit.thresholds)
        information = np.where(finite, totals(group, variance, size), 1)
        step = np.clip(totals(group, score - mean, size) / information, -limit, limit)
        offset += step
        limit *= 0.95  # a clipped step could otherwise jump to and fro for ever
        if np.abs(step).max() < TOLERANCE:
            break
    return np.where(finite, offset, np.nan), np.where(finite, information**-0.5, np.nan)


def _mixed(level: Ints, score: Ints, top: int, size: int) -> Flags:
    total = np.bincount(level, score, size)
    mixed: Flags = (total > 0) & (total < top * np.bincount(level, minlength=size))
    return mixed
