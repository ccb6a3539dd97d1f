"""Many replications of several plans, summed up with their simulation error."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..progress import Progress, silent
from ..scoring.inference import Z_95
from .plans import StudyPlan
from .replications import OUTCOMES, replicate

# `replicate`, or a cache in front of it.
Replicate = Callable[[StudyPlan, Floats, int, range, Sequence[int]], Floats]

MOST_STUDIES = 10_000
_ROUND = 50  # studies of each plan between two drafts
_BATCH_TRIALS = 3_000_000  # between two reports of progress


@dataclass(frozen=True)
class Series:
    """Studies that differ only in their number of participants, and so are simulated together."""

    plan: StudyPlan
    shifts: Floats  # an Expectation's
    sizes: tuple[int, ...]

    @staticmethod
    def of(plan: StudyPlan, shifts: Floats) -> Series:
        return Series(plan, shifts, (plan.participants,))


def sweep(
    series: Sequence[Series],
    studies: int,
    seed: int,
    *,
    run: Replicate = replicate,
    progress: Progress = silent,
) -> Iterator[pd.DataFrame]:
    """Ever better drafts of one table, with a row for each plan and size. The last has all the `studies`."""
    if not 2 <= studies <= MOST_STUDIES:
        raise InputError(f"The number of simulated studies must be from 2 to {MOST_STUDIES:,}.")
    outcomes: list[list[Floats]] = [[] for _ in series]
    done, total = 0, studies * len(series)
    for start in range(0, studies, _ROUND):
        numbers = range(start, min(start + _ROUND, studies))
        for each, own in zip(series, outcomes, strict=True):
            batch = max(1, _BATCH_TRIALS // (max(each.sizes) * each.plan.trials))
            for some in (numbers[first : first + batch] for first in range(0, len(numbers), batch)):
                progress(done / total, f"Simulating study {done + 1:,} of {total:,}")
                own.append(run(each.plan, each.shifts, seed, some, each.sizes))
                done += len(some)
        yield pd.DataFrame(
            [
                _row(replace(each.plan, participants=size), found)
                for each, own in zip(series, outcomes, strict=True)
                for size, found in zip(each.sizes, np.concatenate(own, axis=1), strict=True)
            ]
        )


def _row(plan: StudyPlan, outcomes: Floats) -> dict[str, float]:
    found = pd.DataFrame(outcomes, columns=OUTCOMES)
    row: dict[str, float] = {
        name: getattr(plan, name) for name in ("participants", "stimuli", "trials", "effect")
    }
    row["studies"] = len(found)
    for test in plan.tests:
        hits = int((found[f"p_{test}"] < plan.alpha).sum())
        row |= _with_interval(f"power_{test}", hits / len(found), *wilson(hits, len(found)))
        if test == "mixed":
            row["failed_fits"] = int(found["p_mixed"].isna().sum())  # they count as not significant
    reliability = found["reliability"].dropna().to_numpy()
    mean, reach = reliability.mean(), Z_95 * reliability.std(ddof=1) / np.sqrt(len(reliability))
    row |= _with_interval("reliability", mean, mean - reach, mean + reach)
    return row | {"mean_d": found["mean_d"].mean(), "sd_d": found["sd_d"].mean()}


def _with_interval(name: str, value: float, low: float, high: float) -> dict[str, float]:
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def wilson(hits: int, count: int) -> tuple[float, float]:
    """The 95% interval of a share, with some width even at 0 and 1. As R's `prop.test(correct = FALSE)`."""
    centre = (hits + Z_95**2 / 2) / (count + Z_95**2)
    reach = Z_95 * (hits * (count - hits) / count + Z_95**2 / 4) ** 0.5 / (count + Z_95**2)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)
