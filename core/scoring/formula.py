"""The one D formula, from block sums.

Counts, sums and sums of squares are all that any algorithm needs, so the same code scores people,
random halves and resamples: whatever lies along the trailing axes.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Concatenate, Literal, cast

import numpy as np

from ..arrays import Flags, Floats
from ..trials import A, B
from .algorithms import Algorithm, Penalty, TrialSet

ERROR, CORRECT = 0, 1

# Some trials as they were recorded, or all of them with the errors replaced by a penalty.
_Trials = TrialSet | Literal["error"] | Penalty

# Rounding leaves about 1e-16 of the sum of squares where identical latencies should leave zero.
_NO_SPREAD = 1e-13


@dataclass(frozen=True)
class Moments:
    """Count, sum and sum of squares of latencies, as arrays of one shape."""

    n: Floats
    total: Floats
    squares: Floats

    def __getitem__(self, index: int | slice | tuple[int | slice | None, ...]) -> Moments:
        return Moments(self.n[index], self.total[index], self.squares[index])

    def __add__(self, other: Moments) -> Moments:
        return Moments(self.n + other.n, self.total + other.total, self.squares + other.squares)

    def sum(self, axis: int, keepdims: bool = False) -> Moments:
        """Over one or two entries, which is usual, NumPy's own sum takes twice as long as adding them."""
        before = (slice(None),) * axis
        summed = reduce(add, (self[(*before, at)] for at in range(self.n.shape[axis])))
        return summed[(*before, None)] if keepdims else summed

    @property
    def mean(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.total / self.n

    @property
    def deviations(self) -> Floats:
        """The sum of squared deviations from the mean."""
        spread = np.asarray(self.squares - self.total * self.mean)
        return _filled(spread, spread < _NO_SPREAD * self.squares, 0)

    @property
    def sd(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.sqrt(self.deviations / (self.n - 1))


@dataclass(frozen=True)
class Steps:
    """A score with its intermediate numbers. NaN stands where a mean has no trials or an SD is zero."""

    replacement: Floats | None  # (pair, condition, ...): what an error's latency became
    means: Floats  # (pair, condition, ...), after errors are replaced
    sd: Floats  # (pair, ...)
    pair_d: Floats  # (pair, ...)

    @property
    def d(self) -> Floats:
        return np.asarray(sum(self.pair_d[1:], self.pair_d[0]) / len(self.pair_d))


def d_from_moments(moments: Moments, algorithm: Algorithm) -> Steps:
    """Score moments of shape (pair, condition, error or correct, ...), taken over the trials that count.

    For an algorithm that `is_blind`, errors and correct trials may be summed already.
    """
    return Formula(moments.sum(axis=0, keepdims=True) if algorithm.pool_pairs else moments).steps(algorithm)


def _shared[**P, T](work: Callable[Concatenate[Formula, P], T]) -> Callable[Concatenate[Formula, P], T]:
    def once(formula: Formula, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (key := (work, args)) not in formula.known:
            formula.known[key] = work(formula, *args, **kwargs)
        return cast(T, formula.known[key])

    return once


class Formula:
    """Any algorithms on the same blocks, which are pooled already if they ask for that.

    What they have in common is worked out once.
    """

    def __init__(self, moments: Moments) -> None:
        self.moments = moments
        self.known: dict[Hashable, object] = {}

    def steps(self, algorithm: Algorithm) -> Steps:
        # Winsorizing hides the recorded latencies, so there `treated` has already replaced the errors.
        penalty = None if algorithm.winsorize else algorithm.penalty
        penalised = self.replacement(penalty) if penalty else None
        if algorithm.winsorize and algorithm.penalty:
            penalised = self._means("error")
        scored: _Trials = penalty or "all"
        spread = scored if algorithm.sd_over == "replaced" else algorithm.sd_over
        means, sd = self._means(scored), self._sd(spread, algorithm.within_conditions)
        with np.errstate(invalid="ignore", divide="ignore"):
            return Steps(penalised, means, sd, _filled((means[:, B] - means[:, A]) / sd, sd == 0, np.nan))

    @_shared
    def replacement(self, penalty: Penalty) -> Floats:
        """What an error's latency becomes in each block: (pair, condition, ...)."""
        latency = self._means(penalty.mean_of) + penalty.ms
        return np.asarray(latency + penalty.sds * self._of(penalty.sd_of).sd if penalty.sds else latency)

    @_shared
    def _of(self, trials: _Trials) -> Moments:
        if trials == "all":
            return self.moments.sum(axis=2)
        if not isinstance(trials, Penalty):
            return self.moments[:, :, CORRECT if trials == "correct" else ERROR]
        errors, correct, latency = self._of("error").n, self._of("correct"), self.replacement(trials)
        if (unknown := np.isnan(latency)).any():
            latency = np.where(unknown & (errors == 0), 0, latency)
        return Moments(
            self._of("all").n, correct.total + errors * latency, correct.squares + errors * latency**2
        )

    @_shared
    def _means(self, trials: _Trials) -> Floats:
        return self._of(trials).mean

    @_shared
    def _sd(self, trials: _Trials, within_conditions: bool) -> Floats:
        spread = self._of(trials)
        if not within_conditions:
            return spread.sum(axis=1).sd
        with np.errstate(invalid="ignore", divide="ignore"):
            variance: Floats = spread.deviations.sum(axis=1) / (spread.n.sum(axis=1) - 2)
            return np.sqrt(variance)


def _filled(values: Floats, chosen: Flags, filler: float) -> Floats:
    """In place. Looking first is quicker, since there is seldom anything to fill."""
    if chosen.any():
        values[chosen] = filler
    return values
