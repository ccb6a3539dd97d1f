"""How precisely each participant's D is known, from the spread of their own trials."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..arrays import Floats, Ints
from ..study import Study
from ..trials import Trials
from .algorithms import Algorithm
from .parts import d_of_parts, summed_latencies
from .scorer import MeasureScorer, Scores

METHOD = "Each participant’s 95% interval is a jackknife over their own trials, within blocks."

# Where one trial dominates, the jackknife is already wide enough.
_FEWEST_DF = 8
_AT_A_TIME = 256  # participants, so that their sums stay in the processor's cache


def _without_each(trials: Trials, latencies: Floats, algorithm: Algorithm) -> Floats:
    """For each trial, what its pair of blocks would add to D without it."""
    pairs = 1 if algorithm.pool_pairs else trials.pairs
    owners = pairs * len(trials.participants)
    owner: Ints = trials.participant.astype(np.intp) * pairs + (trials.pair if pairs > 1 else 0)
    kind = trials.condition.astype(np.intp) * 2 + trials.correct
    cell = kind * owners + owner
    sums = np.array(
        [[np.bincount(cell, each, 4 * owners) for each in (None, x, x * x)] for x in latencies], dtype=float
    ).reshape(len(latencies), 3, 4, owners)
    rest, own = sums.take(owner, axis=3), kind == np.arange(4)[:, None]
    for power, term in enumerate((np.ones_like(latencies), latencies, latencies * latencies)):
        rest[:, power] -= own * term[:, None]
    return d_of_parts(rest.reshape(len(latencies), 3, 1, 2, 2, len(trials)), [algorithm])[0] / pairs


def _standard_errors(trials: Trials, algorithm: Algorithm) -> tuple[Floats, Floats]:
    """Each participant's standard error of D, and its degrees of freedom."""
    people, latencies = len(trials.participants), summed_latencies(trials, algorithm)
    if (dropped := np.isnan(latencies[0])).any():
        trials, latencies = trials.take(~dropped), latencies[:, ~dropped]
    d = _without_each(trials, latencies, algorithm)
    own_block = (trials.pair.astype(np.intp) * 2 + trials.condition) * people + trials.participant
    shape = (2 * trials.pairs, people)

    def block_sums(values: Floats | None) -> Floats:
        return np.bincount(own_block, values, shape[0] * people).reshape(shape).astype(float)

    n = block_sums(None)
    with np.errstate(invalid="ignore", divide="ignore"):
        squared = (d - (block_sums(d) / n).ravel()[own_block]) ** 2
        squares, others = block_sums(squared), np.maximum(n - 1, 0)
        # Without the usual factor (n - 1) / n, as in HC3: with it, short blocks cover too seldom.
        variance = squares.sum(axis=0)
        # A few slow trials make the variance itself uncertain, which Satterthwaite's rule allows for.
        variance_of_variance = np.sum(block_sums(squared * squared) - squares**2 / n, axis=0, where=n > 0)
        df = 2 * variance**2 / variance_of_variance
        df = np.fmax(df, _FEWEST_DF)
        return np.sqrt(variance), np.fmin(df, others.sum(axis=0))


def intervals(study: Study, measure: str | None = None) -> pd.DataFrame:
    """The standard error and 95% interval of each participant's D, in the order of `Study.participants`.

    They say how far the score would move if the same person gave as many new responses in the same
    state. Change from day to day comes on top. Excluded participants get the interval of
    `d_before_exclusion`.

    >>> study = core.load(core.simulate(participants=20, seed=1), algorithm="D1")
    >>> list(core.intervals(study))
    ['participant', 'd_se', 'd_low', 'd_high']
    """
    scorer = MeasureScorer(study, measure)
    algorithm = scorer.algorithm
    d = scorer.d(algorithm)
    se, df = np.hstack(scorer.eligible.by_group(lambda group: _standard_errors(group, algorithm), _AT_A_TIME))
    se[np.isnan(d)] = np.nan
    reach = stdtrit(df, 0.975) * se
    return pd.DataFrame(
        {"participant": study.participants, "d_se": se, "d_low": d - reach, "d_high": d + reach}
    )


def with_intervals(scores: Scores, by_measure: list[pd.DataFrame]) -> pd.DataFrame:
    """The score table with `d_se`, `d_low` and `d_high` after `d_test`, empty wherever `d` is."""
    found = pd.concat(by_measure, ignore_index=True)
    table = scores.table.copy()
    for place, name in enumerate(("d_se", "d_low", "d_high"), start=list(table.columns).index("d_test") + 1):
        table.insert(place, name, found[name].mask(table["excluded"]))
    return table
