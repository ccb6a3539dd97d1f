"""Scoring any part of a person's trials from sums that add up over trials: a half, or all but one."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..trials import Trials
from .algorithms import Algorithm
from .formula import ERROR, Formula, Moments
from .tally import in_range, treated


def latency_key(algorithm: Algorithm) -> tuple[object, ...]:
    """Algorithms with one key sum the same latencies over the same blocks."""
    penalised = bool(algorithm.winsorize and algorithm.penalty)
    return algorithm.fastest, algorithm.clamp, algorithm.winsorize, penalised, algorithm.pool_pairs


def summed_latencies(trials: Trials, algorithm: Algorithm) -> Floats:
    """(version, trial): the latencies whose block sums the algorithm needs, NaN where it drops the trial.

    A winsorized score takes its penalty from the latencies as recorded, which are then a second version.
    """
    assert trials.latency is not None
    kept = in_range(trials.latency, algorithm)
    recorded = np.where(kept, trials.latency, np.nan)
    if not (algorithm.clamp or algorithm.winsorize):
        return recorded[None]
    adjusted = recorded.copy()
    adjusted[kept] = treated(trials, algorithm).latency
    return np.array([adjusted, recorded] if algorithm.winsorize and algorithm.penalty else [adjusted])


def d_of_parts(sums: Floats, algorithms: Sequence[Algorithm]) -> list[Floats]:
    """D by algorithms with one `latency_key`.

    `sums` is (version, count or sum or squares, pair, condition, accuracy, ...).
    """
    versions = [Moments(*each) for each in sums]
    if algorithms[0].pool_pairs:
        versions = [each.sum(axis=0, keepdims=True) for each in versions]
    formula, scores = Formula(versions[-1]), []
    with np.errstate(all="ignore"):
        for algorithm in algorithms:
            own = formula
            if len(versions) > 1:
                assert algorithm.penalty is not None
                errors, penalised = versions[0][:, :, ERROR], formula.replacement(algorithm.penalty)
                penalised = np.where(errors.n > 0, penalised, 0)
                errors.total[:], errors.squares[:] = errors.n * penalised, errors.n * penalised**2
                own = Formula(versions[0])
            scores.append(own.steps(algorithm).d)
    return scores
