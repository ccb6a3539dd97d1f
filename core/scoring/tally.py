"""From trials to the block sums that the formula and the exclusion rules read."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Flags, Floats, Ints, on_cores
from ..settings import Measure, Scoring
from ..trials import Trials
from .algorithms import SLOWEST, Algorithm
from .formula import Formula, Moments

TOO_FAST = 300.0

# The cuts of the rules and the usual algorithms, so that one pass over the trials serves them all.
CUTS = (TOO_FAST, 350.0, 400.0)
_BANDS = len(CUTS) + 2
_MANY = 4_000  # participants, from whom on threads pay


@dataclass(frozen=True)
class Tally:
    """Moments of shape (latency band, pair, condition, error or correct, participant)."""

    moments: Moments

    @cached_property
    def counts(self) -> Floats:
        """(pair, condition, error or correct, participant), whatever the latency."""
        return np.asarray(self.moments.n.sum(axis=0))

    def whole(self) -> Moments:
        return self.moments.sum(axis=0)

    def between(self, fastest: float) -> Moments:
        """Moments of the trials from `fastest` to 10,000 ms."""
        return self.moments[CUTS.index(fastest) + 1 : -1].sum(axis=0) if fastest else self._not_slow

    @cached_property
    def _not_slow(self) -> Moments:
        return self.moments[:-1].sum(axis=0)

    def under(self, cut: float) -> Floats:
        return np.asarray(self.moments.n[: CUTS.index(cut) + 1].sum(axis=(0, 1, 2, 3)))

    def slow(self) -> Floats:
        return np.asarray(self.moments.n[-1].sum(axis=(0, 1, 2)))


def tally(trials: Trials) -> Tally:
    people = len(trials.participants)
    sums = np.empty((3, _BANDS * trials.pairs * 4, people))

    def add(batch: tuple[slice, slice]) -> None:
        some, own = batch
        part = sums[..., some]
        # Without times, every trial falls in the band that no rule drops.
        latency = np.full(own.stop - own.start, SLOWEST) if trials.latency is None else trials.latency[own]
        kind: Ints = (latency > SLOWEST).astype(np.int16)
        for cut in CUTS:
            kind += latency >= cut
        for size, position in ((trials.pairs, trials.pair), (2, trials.condition), (2, trials.correct)):
            kind *= size
            kind += position[own]
        cell = np.multiply(kind, part.shape[2], dtype=np.intp)
        cell += trials.participant[own] - some.start
        for total, weights in zip(part, (None, latency, latency**2), strict=True):
            total[:] = np.bincount(cell, weights, total.size).reshape(total.shape)

    if people < _MANY:
        for batch in trials.batches():
            add(batch)
    else:
        on_cores(add, trials.batches(_MANY // 4))
    return Tally(Moments(*sums.reshape(3, _BANDS, trials.pairs, 2, 2, people)))


def set_aside(trials: Trials, measure: Measure, scoring: Scoring) -> dict[str, Flags]:
    """The trials that no algorithm scores, by reason."""
    reasons = {}
    if trials.warm_up is not None:
        reasons["warm-up trial"] = trials.warm_up
    if measure.response_window and trials.latency is not None:
        timed_out = (trials.latency == measure.response_window) & ~trials.correct
        reasons["past the response window"] = (trials.latency > measure.response_window) | timed_out
    if scoring.dropped_stimuli and trials.stimulus is not None:
        reasons["dropped stimulus"] = np.asarray(trials.stimulus.isin(scoring.dropped_stimuli))
    return reasons


def eligible(trials: Trials, measure: Measure, scoring: Scoring) -> Trials:
    """The trials that are not set aside; the same object if that is all of them."""
    reasons = set_aside(trials, measure, scoring)
    return trials.take(~np.logical_or.reduce(list(reasons.values()))) if reasons else trials


def in_range(latency: Floats, algorithm: Algorithm) -> Flags:
    return (latency >= algorithm.fastest) & (latency <= SLOWEST)


def treated(trials: Trials, algorithm: Algorithm) -> Trials:
    """The trials within the algorithm's range, clamped or winsorized as it asks, without their labels."""
    assert trials.latency is not None
    bare = replace(trials, first_latency=None, stimulus=None, category=None, warm_up=None)
    trials = bare.take(in_range(trials.latency, algorithm))
    latency = trials.latency
    assert latency is not None
    if algorithm.clamp:
        latency = latency.clip(*algorithm.clamp)
    if algorithm.winsorize and algorithm.penalty:
        # As in IATscores: the penalty comes from latencies as recorded, and is not winsorized itself.
        penalised = Formula(tally(trials).between(0).sum(axis=0, keepdims=True)).replacement(
            algorithm.penalty
        )
        correct = _winsorized(trials.take(trials.correct), algorithm.winsorize)
        latency = penalised[0, trials.condition, trials.participant]
        latency[trials.correct] = correct
    elif algorithm.winsorize:
        latency = _winsorized(trials, algorithm.winsorize)
    return replace(trials, latency=latency)


def treated_moments(trials: Trials, algorithm: Algorithm) -> Moments:
    """Block sums of the `treated` trials, group by group, since treating copies them."""
    parts = trials.by_group(lambda group: tally(treated(group, algorithm)).whole())
    return Moments(*np.concatenate([(each.n, each.total, each.squares) for each in parts], axis=-1))


def _winsorized(trials: Trials, share: float) -> Floats:
    """Over each person's two conditions together."""
    assert trials.latency is not None
    lengths = np.diff(trials.starts)
    limits = np.zeros((2, len(lengths)))
    # Those with equally many trials are the rows of one matrix, which sorts far faster than one long row.
    for length in np.unique(lengths[lengths > 0]).tolist():
        who, tail = np.flatnonzero(lengths == length), int(share * length)
        ranked = np.sort(sliding_window_view(trials.latency, length)[trials.starts[who]])
        limits[:, who] = ranked[:, tail], ranked[:, -1 - tail]
    lowest, highest = limits.repeat(lengths, axis=1)
    return trials.latency.clip(lowest, highest)
