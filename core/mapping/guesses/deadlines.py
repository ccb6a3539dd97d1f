"""Time-outs that were logged as errors: they stand in a dense band at the deadline."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Chosen, Floats, Ints
from ...settings import Measure
from ...table import cells
from ..rows import TableRows

_WIDTHS = (0, 2, 5, 10, 20, 35, 70, 120)  # ms: how far a timer may overshoot
_TIMER_SLACK = 35  # ms: two screen refreshes
_FLANK = 200  # ms on each side of a band, with which it is compared
_FEWEST = 5
# Log likelihood ratios. Chance has one place to make a band at the end of the latencies, but many before.
_AT_THE_END, _ELSEWHERE = 9, 25


@dataclass(frozen=True)
class Band:
    first: float  # ms
    last: float
    outlasted: bool  # by a correct response
    ends_trials: bool  # hardly any took longer, so a response window describes it


def find_time_outs(rows: TableRows, measure: Measure, among: Chosen) -> Band | None:
    """Among these trials, and inside the measure's window. Errors that the user keeps are none."""
    name = rows.columns.latency
    if not (name and rows.columns.accuracy):
        return None
    times, wrong = rows.times, rows.wrong[among]
    codes = times.codes[among]
    errors, correct = (cells.label_counts(codes[own], len(times.values)) for own in (wrong, ~wrong))
    seen = np.flatnonzero((errors + correct > 0) & (times.values < (measure.response_window or np.inf)))
    seen = seen[np.argsort(times.values[seen])]
    band = _densest(times.values[seen], errors[seen], correct[seen])
    kept = [rule.value for rule in rows.mapping.keep if cells.fold(rule.column) == cells.fold(name)]
    if band and kept:
        spared = times.values[codes[cells.is_any_of(rows.column(name)[among], kept)]]
        if ((spared >= band.first - _TIMER_SLACK) & (spared <= band.last + _TIMER_SLACK)).any():
            return None
    return band


def _densest(latencies: Floats, errors: Ints, correct: Ints) -> Band | None:
    """From sorted latencies, and the errors and correct responses that have each."""
    if 3 * correct.sum() <= errors.sum():
        return None  # errors are no exception here
    # Copied data and coarse timers tie correct responses too, so those ties are the unit of evidence.
    ties = np.median(correct[correct > 0][-10:])
    # In steps of a millisecond, each with its lowest latency and the number of trials below it.
    steps = np.append(np.unique(np.floor(latencies), return_index=True)[1], len(latencies))
    values = latencies[steps[:-1]]
    errors, correct = (np.append(0, np.cumsum(each))[steps] for each in (errors, correct))
    slow = np.flatnonzero((np.diff(errors) > 0) & (correct[:-1] > correct[-1] / 2))
    reach = np.add.outer(_WIDTHS, values[slow]).ravel()
    start, end = np.tile(slow, len(_WIDTHS)), slow[np.searchsorted(values[slow], reach, "right") - 1] + 1
    first, last = values[start], values[end - 1]
    low, high = np.searchsorted(values, first - _FLANK), np.searchsorted(values, last + _FLANK, "right")
    inside, right = errors[end] - errors[start], correct[end] - correct[start]
    beside, right_beside = errors[high] - errors[low] - inside, correct[high] - correct[low] - right
    outlasting = correct[-1] - correct[start + 1]
    at_the_end = outlasting + errors[-1] - errors[high] <= np.maximum(1, 0.1 * inside)
    share = (inside + beside) / (inside + beside + right + right_beside)
    purity = _log_ratio(inside, right, share) + _log_ratio(beside, right_beside, share)

    def evidence(width: Floats) -> Floats:
        return purity + _log_ratio(inside - 1, beside, width / (width + 2 * _FLANK))

    width = np.maximum(last - first, _TIMER_SLACK)
    dense = (inside >= _FEWEST * ties) & (right <= 0.25 * inside) & (inside / width >= 2.5 * beside / _FLANK)
    dense &= evidence(width) > ties * np.where(at_the_end, _AT_THE_END, _ELSEWHERE)
    if not dense.any():
        return None
    best = np.argmax(np.where(dense, evidence(last - first + 1), 0))
    # A band may begin thinly, with a few errors that have no correct response among them.
    edge = max(
        np.searchsorted(correct, correct[start[best]]), np.searchsorted(values, first[best] - _TIMER_SLACK)
    )
    begins = values[edge] if errors[start[best]] - errors[edge] > 1 else first[best]
    past = int(steps[end[best]])
    ends = latencies[past - 1]
    return Band(float(begins), float(ends), bool(outlasting[best]), bool(at_the_end[best]))


def _log_ratio(these: Ints, others: Ints, expected: Floats) -> Floats:
    """How much likelier two counts are at their own shares than at the expected one."""
    counts, shares = np.array([these, others]), np.array([expected, 1 - expected])
    ratios = np.maximum(counts, 1) / np.maximum(counts.sum(axis=0) * shares, 1e-12)
    return np.asarray((counts * np.log(ratios)).sum(axis=0))


def with_response_window(rows: TableRows, measure: Measure) -> Measure:
    """An SC-IAT usually has one. Another task gets one only when the user has confirmed its deadline."""
    if "deadline" not in rows.mapping.confirmed and (measure.response_window or not measure.task.times_out):
        return measure
    blocks = measure.blocks if measure.task.scores_practice else measure.a.test + measure.b.test
    own = rows.candidates & rows.answered & rows.belongs(measure, blocks)
    while (band := find_time_outs(rows, measure, own)) and band.ends_trials:  # one for each screen refresh
        measure = measure.replace(response_window=band.first)
    return measure
