"""How consistently a measure ranks the participants within one sitting."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import fdtri, stdtrit

from ..arrays import Flags, Floats, Ints, on_cores, one_blas_thread, pieces
from ..errors import InputError
from ..progress import Progress, part_of, silent
from ..reprs import brief
from ..settings.outcomes import MAX_SPLITS
from ..study import Study
from ..table.stretches import changes, places
from ..trials import Trials
from ..variables.making import alpha_of_sums, item_sums
from .algorithms import Algorithm, find_algorithm, offered_algorithms
from .cleaned import scored_latencies
from .formula import Moments, d_from_moments
from .halves import half_correlations
from .inference import Correlation, correlation
from .parts import latency_key
from .retest import Icc
from .scorer import MeasureScorer
from .tally import treated_moments

PERMUTATION, ODD_EVEN, PRACTICE_TEST = "Permutation split-half", "Odd-even split-half", "Practice-test"
ALPHA = "Cronbach’s alpha"
_MOST_RESAMPLED, _MOST_SAMPLES, _SPLITS_FOR_INTERVAL = 3000, 100, 200
_LONGEST_BLOCK = 200
_AT_A_TIME = 1024  # participants, so that memory does not grow with the study
# In a sample larger than this the splits hardly differ, so that a tenth as many will do.
_HUGE_SAMPLE, _SPLITS_WHEN_HUGE = 100_000, 600


@dataclass(frozen=True)
class SplitHalf:
    """A reliability. NaN stands where fewer than three participants have scores that vary.

    >>> study = core.load(core.simulate(participants=20, seed=1), algorithm="D1")
    >>> halves = core.split_half(study, splits=500)
    >>> halves.low < halves.reliability < halves.high
    True
    """

    measure: str
    algorithm: str
    n: int
    splits: int
    reliability: float  # the mean over the splits, after the Spearman-Brown correction
    low: float  # of its 95% confidence interval, from leaving out participants in turn
    high: float
    uncorrected: float
    estimates: Floats  # each split's corrected correlation

    __repr__ = brief


@dataclass(frozen=True)
class Reliability:
    """One measure under one algorithm, by every method that one sitting allows."""

    permutation: SplitHalf
    odd_even: Correlation  # as observed, without the correction
    practice_test: Correlation | None  # None where the score has no such two parts
    alpha: Icc
    in_order: bool = True  # without the order of the trials, odd-even and alpha are NaN


def spearman_brown(r: ArrayLike, times: float = 2) -> Floats:
    """The reliability of `times` as many trials. A negative r is mirrored, so that it stays above -1."""
    values = np.asarray(r)
    return np.asarray(times * values / (1 + (times - 1) * np.abs(values)))


def summarise_splits(measure: str, algorithm: str, n: int, correlations: Floats) -> SplitHalf:
    """Its `low` and `high` still hold the central 95% of the splits."""
    known = correlations[~np.isnan(correlations)]
    estimates = spearman_brown(known)
    if not known.size:
        return SplitHalf(measure, algorithm, n, len(correlations), np.nan, np.nan, np.nan, np.nan, estimates)
    low, high = np.quantile(estimates, [0.025, 0.975]).tolist()
    return SplitHalf(
        measure,
        algorithm,
        n,
        len(correlations),
        float(estimates.mean()),
        low,
        high,
        float(known.mean()),
        estimates,
    )


def _included(scorer: MeasureScorer, algorithm: Algorithm) -> Flags:
    return ~np.isnan(scorer.d(algorithm)) & scorer.screening.retained(scorer.study.settings.scoring)


def _split_halves(
    scorer: MeasureScorer,
    algorithms: Sequence[Algorithm],
    splits: int | None,
    seed: int | None,
    progress: Progress,
    among: Flags | bool = True,
) -> list[SplitHalf]:
    scorer.study.check_one_task()
    choices = scorer.study.settings.outcomes
    samples = np.array([[_included(scorer, algorithm) & among] for algorithm in algorithms])
    if splits is None:
        splits = choices.reliability.splits
        splits = min(splits, _SPLITS_WHEN_HUGE) if samples[0].sum() > _HUGE_SAMPLE else splits
    if not 1 <= splits <= MAX_SPLITS:
        raise InputError(f"The number of splits must be from 1 to {MAX_SPLITS:,}.")
    seed = choices.seed if seed is None else seed
    found = half_correlations(scorer.eligible, algorithms, samples, splits, seed, progress)
    summaries = [
        summarise_splits(scorer.measure.name, algorithm.name, int(sample.sum()), correlations[0])
        for algorithm, sample, correlations in zip(algorithms, samples, found, strict=True)
    ]
    return list(
        map(_with_interval, summaries, _reaches(scorer, algorithms, samples[:, 0], seed), strict=True)
    )


def _reaches(scorer: MeasureScorer, algorithms: Sequence[Algorithm], included: Flags, seed: int) -> Floats:
    """Half of each interval's width on Fisher's z, by a jackknife over groups of participants."""
    everyone = np.random.default_rng(seed).permutation(np.flatnonzero(included.any(axis=0)))
    some = everyone[:_MOST_RESAMPLED]  # the standard error falls with the root of the rest
    if (count := min(len(some), _MOST_SAMPLES)) < 5:
        return np.full(len(algorithms), np.nan)
    turn = np.argsort(some)
    kept = included[:, None, some[turn]] & (turn % count != np.arange(count)[:, None])
    r = half_correlations(scorer.eligible.among(some[turn]), algorithms, kept, _SPLITS_FOR_INTERVAL, seed)
    with np.errstate(invalid="ignore", divide="ignore"):
        z = np.arctanh(np.nansum(r, axis=2) / np.isfinite(r).sum(axis=2))
        variance = (count - 1) * z.var(axis=1) * len(some) / len(everyone)
    return np.asarray(stdtrit(count - 1, 0.975) * np.sqrt(variance))


def _with_interval(split: SplitHalf, reach: float) -> SplitHalf:
    r = split.reliability / (2 - abs(split.reliability))
    with np.errstate(invalid="ignore", divide="ignore"):
        low, high = spearman_brown(np.tanh(np.arctanh(r) + np.array([-reach, reach]))).tolist()
    return replace(split, low=low, high=high)


def within_groups(study: Study, measure: str, groups: pd.Series, progress: Progress) -> dict[str, SplitHalf]:
    """Groups that differ in D make everyone's reliability look higher than it is in any of them."""
    scorer = MeasureScorer(study, measure)
    return {
        str(level): _split_halves(
            scorer, [scorer.algorithm], None, None, progress, (groups == level).to_numpy()
        )[0]
        for level in groups.cat.categories
    }


def _alpha(scorer: MeasureScorer, algorithm: Algorithm, included: Flags) -> Icc:
    """Over the differences between the two pairings' k-th scored latencies, with Feldt's interval."""
    n, pairs, replacement = int(included.sum()), scorer.trials.pairs, scorer.steps(algorithm).replacement
    # An item needs half of the participants, so none lies beyond the median length of a block.
    lengths = np.sort(scorer.moments(algorithm).n.sum(axis=2)[..., included])
    width = int(min(lengths[..., n // 2].max(), _LONGEST_BLOCK)) if n else 0

    def sums(people: slice) -> Floats:
        trials, counted = scorer.trials.of(people), included[people]
        own = None if replacement is None else replacement[..., people]
        latency = scored_latencies(scorer, trials, algorithm, own)[0]
        cell, latency = trials.cell[~np.isnan(latency)], latency[~np.isnan(latency)]
        grid = np.full((len(counted), pairs, 2, width + 1), np.nan)  # the last place takes the surplus
        grid.reshape(-1, width + 1)[cell, np.minimum(_places(cell), width)] = latency
        items = (grid[:, :, 1] - grid[:, :, 0])[..., :width].reshape(len(grid), pairs * width)
        return item_sums(items[counted])

    with one_blas_thread():
        summed = np.sum(on_cores(sums, pieces(len(included), _AT_A_TIME)), axis=0)
    common = summed[0].diagonal() >= max(n / 2, 3)
    alpha, size = alpha_of_sums(summed[:, common][..., common]), int(common.sum())
    low, high = 1 - (1 - alpha) * fdtri(n - 1, (n - 1) * (size - 1), np.array([0.975, 0.025]))
    return Icc(alpha, float(low), float(high))


def split_half(
    study: Study,
    splits: int | None = None,
    *,
    measure: str | None = None,
    algorithm: str | None = None,
    seed: int | None = None,
    progress: Progress = silent,
) -> SplitHalf:
    """Permutation split-half reliability of the first measure, or of the one named.

    Each included participant's trials are halved at random within every block, and each half is scored
    with the study's algorithm. The halves' correlation r becomes 2r / (1 + r) (Spearman-Brown), and is
    averaged over the splits (Parsons, Kruijt & Fox, 2019). The settings give the seed and 6,000 splits,
    or at most 600 for more than 100,000 participants.

    >>> study = core.load(core.simulate(participants=60, seed=1), algorithm="D1")
    >>> 0.5 < core.split_half(study, splits=500).reliability < 1
    True
    """
    scorer = MeasureScorer(study, measure)
    chosen = find_algorithm(algorithm) if algorithm else scorer.algorithm
    return _split_halves(scorer, [chosen], splits, seed, progress)[0]


def _places(cell: Ints) -> Ints:
    """Each trial's place in its block, from 0."""
    order, place = np.argsort(cell, kind="stable"), np.empty_like(cell)
    place[order] = places(changes(cell[order]))
    return place


def _odd_and_even(trials: Trials, algorithms: Sequence[Algorithm]) -> Floats:
    """(algorithm, half, participant). Algorithms that treat the latencies alike share their sums."""
    odd = _places(trials.cell) % 2 == 0
    halves, scores, known = (
        [trials.take(np.flatnonzero(own)) for own in (odd, ~odd)],
        [],
        dict[object, list[Moments]](),
    )
    for algorithm in algorithms:
        if (treatment := (latency_key(algorithm), algorithm.winsorize and algorithm.penalty)) not in known:
            known[treatment] = [treated_moments(half, algorithm) for half in halves]
        scores.append([d_from_moments(moments, algorithm).d for moments in known[treatment]])
    return np.array(scores)


def reliabilities(
    study: Study,
    measure: str | None = None,
    *,
    every_algorithm: bool = False,
    splits: int | None = None,
    progress: Progress = silent,
) -> list[Reliability]:
    """A measure's reliability under its algorithm, or under every one that suits it, on the same splits.

    Unless `splits` is given, the comparison of algorithms takes fewer splits in a large sample, whose
    splits hardly differ.
    """
    scorer = MeasureScorer(study, measure)
    if every_algorithm and splits is None:
        splits = min(study.settings.outcomes.reliability.splits, max(200, 600_000 // len(study.participants)))
    own = scorer.algorithm
    algorithms = offered_algorithms(scorer.measure, study.settings) if every_algorithm else [own]
    permutations = _split_halves(
        scorer, algorithms, splits, None, lambda share, doing: progress(0.8 * share, doing)
    )
    in_order = scorer.trials.in_order
    halves = scorer.eligible.by_group(lambda group: _odd_and_even(group, algorithms)) if in_order else []
    found, alphas = [], dict[object, Icc]()
    for place, (algorithm, permutation) in enumerate(zip(algorithms, permutations, strict=True)):
        progress(0.8 + 0.2 * place / len(algorithms), "Odd-even reliability and alpha")
        included = _included(scorer, algorithm)
        parts = scorer.steps(algorithm).pair_d[:, included]
        practised = scorer.measure.task.scores_practice and len(parts) == 2
        odd_even, alpha = correlation([], []), Icc(np.nan, np.nan, np.nan)
        if in_order:
            odd_even = correlation(*np.hstack([group[place] for group in halves])[:, included])
            scored = (latency_key(algorithm), algorithm.penalty, algorithm.pool_pairs, included.tobytes())
            alpha = alphas[scored] = alphas.get(scored) or _alpha(scorer, algorithm, included)
        practice_test = correlation(*parts) if practised else None
        found.append(Reliability(permutation, odd_even, practice_test, alpha, in_order))
    return found


def reliability_frame(found: Sequence[Reliability]) -> pd.DataFrame:
    """A row for each method. `r` is as observed; `reliability`, `low` and `high` are Spearman-Brown's."""
    rows: list[tuple[object, ...]] = []
    for each in found:
        split = each.permutation
        whose = (split.measure, split.algorithm)
        rows.append(
            (*whose, PERMUTATION, split.n, split.uncorrected, split.reliability, split.low, split.high)
        )
        for method, parts in ((ODD_EVEN, each.odd_even), (PRACTICE_TEST, each.practice_test)):
            if parts:
                rows.append(
                    (*whose, method, parts.n, parts.r, *spearman_brown([parts.r, parts.low, parts.high]))
                )
        rows.append((*whose, ALPHA, split.n, np.nan, *astuple(each.alpha)))
    return pd.DataFrame(
        rows, columns=["measure", "algorithm", "method", "n", "r", "reliability", "low", "high"]
    )


def reliability_table(
    study: Study, *, every_algorithm: bool = False, splits: int | None = None, progress: Progress = silent
) -> pd.DataFrame:
    """Every measure's reliability by four methods; see `reliability_frame`.

    >>> study = core.load(core.simulate(participants=20, seed=1), algorithm="D1")
    >>> list(core.reliability_table(study, splits=500)["method"])
    ['Permutation split-half', 'Odd-even split-half', 'Practice-test', 'Cronbach’s alpha']
    """
    return reliability_frame(
        [
            each
            for place, measure in enumerate(study.measures)
            for each in reliabilities(
                study,
                measure.name,
                every_algorithm=every_algorithm,
                splits=splits,
                progress=part_of(progress, place, len(study.measures)),
            )
        ]
    )
