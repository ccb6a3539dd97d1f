"""Stepwise selection by AIC, in the whole sample and in every cross-validation fold at once.

That is thousands of small regressions, so they are solved as batches of arrays. Only the models that
are reported go through statsmodels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..arrays import Flags, Floats, Ints, pieces
from ..settings.hypotheses import Selection

FOLDS = 10

_ITERATIONS, _TOLERANCE = 40, 1e-10
_BATCH_CELLS = 500_000
# Keeps the equations solvable in a fold where a predictor is constant; it does not move the optimum.
_DAMPING = 1e-10


@dataclass(frozen=True)
class Search:
    """The first sample of each array is the one whose `steps` are kept."""

    held: Flags  # (sample, term): the terms of the final model
    predictions: Floats  # (sample, person): log-odds or values, also for those outside the sample
    steps: list[tuple[int | None, float]]  # the term added or dropped, and the AIC after it


def deviance(y: Floats, predictions: Floats, logistic: bool) -> Floats:
    """Each person's part of the deviance, or their squared residual."""
    if not logistic:
        return (y - predictions) ** 2
    return np.asarray(
        2 * (np.log1p(np.exp(-np.abs(predictions))) + np.maximum(predictions, 0) - y * predictions)
    )


def aic(misfit: Floats, n: Ints | int, coefficients: Ints | int, logistic: bool) -> Floats:
    """As R's `AIC`, which counts a linear model's variance as a parameter."""
    if logistic:
        return misfit + 2 * coefficients
    with np.errstate(divide="ignore"):
        return np.asarray(n * (np.log(2 * np.pi * misfit / n) + 1) + 2 * (coefficients + 1))


def fold_numbers(y: Floats, logistic: bool, seed: int) -> Ints:
    """(repeat, person): who is held out together. Each fold gets its share of either choice."""
    repeats = int(np.clip(2000 // len(y), 1, 10))
    keys = np.random.default_rng(seed).random((repeats, len(y))) + (y if logistic else 0)
    return keys.argsort(axis=1).argsort(axis=1) % FOLDS


class _Regressions:
    def __init__(self, design: Floats, y: Floats, logistic: bool) -> None:
        spread = design[:, 1:].std(axis=0)
        self.x = np.column_stack([design[:, 0], (design[:, 1:] - design[:, 1:].mean(axis=0)) / spread])
        self.y, self.logistic = y, logistic
        self.squares = (self.x[:, :, None] * self.x[:, None, :]).reshape(len(y), -1)

    def fit(self, samples: Flags, which: Ints, used: Flags, start: Floats) -> tuple[Floats, Floats]:
        """Coefficients and AIC of many models, each with its sample, columns and first guess."""
        step = max(1, _BATCH_CELLS // max(self.squares.shape))
        batches = pieces(len(which), step)
        fits = [self._newton(samples[which[part]], used[part], start[part] * used[part]) for part in batches]
        return np.concatenate([fit[0] for fit in fits]), np.concatenate([fit[1] for fit in fits])

    def _newton(self, inside: Flags, used: Flags, coefficients: Floats) -> tuple[Floats, Floats]:
        x, y, size = self.x, self.y, self.x.shape[1]
        misfit, moving = np.full(len(used), np.inf), np.arange(len(used))
        trial = coefficients.copy()
        for _ in range(_ITERATIONS):
            predictions = trial[moving] @ x.T
            now = (deviance(y, predictions, self.logistic) * inside[moving]).sum(axis=1)
            gain, margin = misfit[moving] - now, _TOLERANCE * (now + 0.1 * self.logistic)
            better, overshot = gain > margin, moving[gain < -margin]
            kept = moving[gain >= 0]
            coefficients[kept] = trial[kept]
            misfit[kept] = now[gain >= 0]
            trial[overshot] = (trial[overshot] + coefficients[overshot]) / 2
            onward, predictions = moving[better], predictions[better]
            moving = np.concatenate([onward, overshot])
            if not len(moving):
                break
            expected = expit(predictions) if self.logistic else predictions
            weights = inside[onward] * (expected * (1 - expected) if self.logistic else 1.0)
            slope = ((y - expected) * inside[onward]) @ x * used[onward]
            curvature = (weights @ self.squares).reshape(-1, size, size)
            curvature *= used[onward, :, None] & used[onward, None, :]
            curvature += _DAMPING * len(y) * np.eye(size)
            trial[onward] += np.linalg.solve(curvature, slope[..., None])[..., 0]
        return coefficients, aic(misfit, inside.sum(axis=1), used.sum(axis=1), self.logistic)


def search(
    design: Floats,
    y: Floats,
    terms: Sequence[Sequence[int]],
    samples: Flags,
    logistic: bool,
    selection: Selection,
) -> Search:
    """Add or drop the best term while that lowers the AIC, as R's `step` does, within each sample.

    `design` starts with the intercept. `terms` lists the columns that come and go together; the other
    columns stay in every model. `samples` is (sample, person).
    """
    models = _Regressions(design, y, logistic)
    owns = np.zeros((len(terms), design.shape[1]), dtype=bool)
    for term, columns in enumerate(terms):
        owns[term, list(columns)] = True
    always, adding = np.asarray(~owns.any(axis=0)), selection == "forward"
    held = np.full((len(samples), len(terms)), not adding)
    searching = np.arange(len(samples))
    start = np.zeros((len(samples), len(always)))
    coefficients, best = models.fit(samples, searching, always | (held @ owns), start)
    steps: list[tuple[int | None, float]] = [(None, float(best[0]))]
    while selection != "none" and (held[searching] != adding).any():
        place, changed = np.nonzero(held[searching] != adding)
        which = searching[place]
        candidates = held[which]
        candidates[np.arange(len(which)), changed] = adding
        found, criteria = models.fit(samples, which, always | (candidates @ owns), coefficients[which])
        # Every sample that is still searching has taken equally many steps, so has equally many candidates.
        by_sample = criteria.reshape(len(searching), -1)
        winners = by_sample.argmin(axis=1) + np.arange(len(searching)) * by_sample.shape[1]
        winners = winners[criteria[winners] < best[searching]]
        searching = which[winners]
        held[searching], coefficients[searching], best[searching] = (
            candidates[winners],
            found[winners],
            criteria[winners],
        )
        if 0 in searching:
            steps.append((int(changed[winners[0]]), float(best[0])))
    return Search(held, coefficients @ models.x.T, steps)
