"""How well a measure agrees with itself where it was taken twice."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
from scipy.special import fdtri

from ..arrays import Floats
from ..reprs import brief
from ..study import Study
from .inference import Correlation, correlation
from .scorer import Scores, score
from .sittings import with_same_blocks

FEWEST = 3
_MOST_PAIRED = 5  # sittings, beyond which each is compared only with the next


@dataclass(frozen=True)
class Icc:
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Retest:
    """How well two sittings agree.

    >>> import pandas as pd
    >>> sittings = [core.simulate(participants=20, seed=seed, plant=False) for seed in (1, 2)]
    >>> study = core.load(pd.concat(sittings), algorithm="D1", runs="separate")
    >>> core.retest(study)[0].correlation.n
    20
    """

    first: str
    second: str
    pairs: pd.DataFrame  # participant, first, second: those who have both scores
    correlation: Correlation
    agreement: Icc  # ICC(2,1): a shift between the sittings counts against it
    consistency: Icc  # ICC(3,1)

    __repr__ = brief


def intraclass(scores: Floats) -> tuple[Icc, Icc]:
    """ICC(2,1) and ICC(3,1) of a (person, sitting) matrix, with 95% intervals (Shrout & Fleiss, 1979)."""
    n, k = scores.shape
    centred = scores - scores.mean()
    by_person, by_sitting = centred.mean(axis=1, keepdims=True), centred.mean(axis=0)
    people, sittings = k * (by_person**2).sum() / (n - 1), n * (by_sitting**2).sum() / (k - 1)
    df = (n - 1) * (k - 1)
    error = ((centred - by_person - by_sitting) ** 2).sum() / df

    def scaled(error_df: float) -> Floats:
        """The people's mean square as found, and at the two ends of its interval."""
        return np.asarray(
            people * np.array([1, 1 / fdtri(n - 1, error_df, 0.975), fdtri(error_df, n - 1, 0.975)])
        )

    with np.errstate(invalid="ignore", divide="ignore"):
        shift = k * (sittings - error) / n
        icc = (people - error) / (people + (k - 1) * error + shift)
        a, b = k * icc * sittings, (n * (1 + (k - 1) * icc) - k * icc) * error
        between = scaled((a + b) ** 2 / (a**2 / (k - 1) + b**2 / df))
        agreement = (between - error) / (between + (k - 1) * error + shift)
        consistency = (scaled(df) - error) / (scaled(df) + (k - 1) * error)
    return Icc(*agreement.tolist()), Icc(*consistency.tolist())


def repeated_measures(study: Study) -> list[tuple[str, str]]:
    """The pairs of measures that are one task: as chosen, or else the same blocks at two time points."""
    if chosen := study.settings.outcomes.reliability.retest:
        return [chosen] if set(chosen) <= {measure.name for measure in study.measures} else []
    pairs = (
        combinations(own, 2) if len(own) <= _MOST_PAIRED else pairwise(own)
        for own in with_same_blocks(study.settings)
    )
    return [(first.name, second.name) for own in pairs for first, second in own]


def _compare(first: str, second: str, ids: pd.Index, scores: Floats) -> list[Retest]:
    both = np.asarray(~np.isnan(scores).any(axis=1))
    if both.sum() < FEWEST:
        return []
    x, y = scores[both].T
    pairs = pd.DataFrame({"participant": ids[both], "first": x, "second": y})
    return [Retest(first, second, pairs, correlation(x, y), *intraclass(scores[both]))]


def retest(study: Study, scores: Scores | None = None) -> list[Retest]:
    """Test-retest correlation and ICC of two measures that are one task, and of two runs under one ID.

    >>> import pandas as pd
    >>> sittings = [core.simulate(participants=20, seed=seed, plant=False) for seed in (1, 2)]
    >>> study = core.load(pd.concat(sittings), algorithm="D1", runs="separate")
    >>> [(each.first, each.second) for each in core.retest(study)]
    [('IAT, run 1', 'IAT, run 2')]
    """
    study.check_one_task()
    scores = scores or score(study)
    d = {measure.name: scores.of(measure.name)["d"].to_numpy() for measure in study.measures}
    found = []
    for first, second in repeated_measures(study):
        found += _compare(first, second, study.participants, np.column_stack([d[first], d[second]]))
    # An ID's runs are neighbours among the participants.
    later = study.file_ids.duplicated()
    firsts = np.flatnonzero(~later[:-1] & later[1:])
    for name, own in d.items():
        runs = np.column_stack([own[firsts], own[firsts + 1]])
        found += _compare(f"{name}, run 1", f"{name}, run 2", study.participants[firsts], runs)
    return found
