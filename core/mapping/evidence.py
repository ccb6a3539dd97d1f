"""What the data show, to help a visitor check the mapping."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..importers import cells
from ..settings import Measure, Rows
from .rows import TableRows


@dataclass(frozen=True)
class CorrectionEvidence:
    """Errors take about 1.8 times as long as correct answers if they had to be corrected, else as long."""

    correct_latency: float  # medians, in ms
    error_latency: float
    errors: int
    later_than_first_press: bool  # the file has both times, and they differ on errors

    @property
    def ratio(self) -> float:
        return self.error_latency / self.correct_latency if self.correct_latency else np.nan

    @property
    def suggests(self) -> bool | None:
        if self.later_than_first_press:
            return True
        if self.errors < 10 or not (self.ratio >= 1.5 or self.ratio <= 1.25):
            return None
        return self.ratio >= 1.5


def block_overview(rows: TableRows) -> pd.DataFrame:
    """Each block label with its trials, participants, median latency and error rate."""
    chosen = np.flatnonzero(
        rows.candidates & rows.answered if rows.mapping.correct_values else rows.candidates
    )
    trials = pd.DataFrame(
        {"person": rows.ids.codes[chosen], "latency": rows.latencies(chosen), "error": ~rows.correct[chosen]}
    )
    overview = trials.groupby(rows.blocks.codes[chosen], sort=False).agg(
        trials=("error", "size"),
        participants=("person", "nunique"),
        median_latency=("latency", "median"),
        error_rate=("error", "mean"),
    )
    overview.insert(0, "block", rows.blocks.categories[overview.index.to_numpy()])
    return overview.reset_index(drop=True)


def correction_evidence(rows: TableRows, measure: Measure) -> CorrectionEvidence | None:
    latency = rows.recorded_latency
    if latency is None:
        return None
    own = rows.candidates & rows.answered & rows.belongs(measure, measure.blocks)
    right, wrong = own & rows.correct, own & ~rows.correct
    if not (right.any() and wrong.any()):
        return None
    first = rows.first_latency
    two_times = first is not None and (latency[wrong] > first[wrong]).mean() > 0.9
    retried = rows.attempt is not None and (rows.attempt > 1).any()
    return CorrectionEvidence(
        float(np.median(latency[right])),
        float(np.median(latency[wrong])),
        int(wrong.sum()),
        bool(two_times or retried),
    )


def rule_counts(rows: TableRows) -> dict[Rows, int]:
    """How many rows each rule to drop or to keep is about."""
    rules = (*rows.mapping.drop, *rows.mapping.keep)
    return {rule: int(cells.holds(rows.column(rule.column), [rule.value]).sum()) for rule in rules}


def values_of(rows: TableRows, name: str, most: int = 500) -> list[str]:
    """A column's commonest values, for a visitor to choose from."""
    seen = cells.counts(rows.column(name)).sort_values(ascending=False, kind="stable")
    return [str(value) for value in seen.index[:most]]
