"""Participants whose rows cannot mean what the mapping says. They get no score, and a reason."""

import numpy as np

from ..arrays import Flags, Ints
from ..trials import Trials
from .latencies import like_seconds, units_of
from .rows import TableRows

# Guessing gets half of the trials right.
BELOW_CHANCE = 0.75


def find_flaws(rows: TableRows, trials: Trials) -> dict[int, str]:
    return _other_coding(rows, trials) | _other_unit(rows, trials) | _negative_latencies(rows, trials)


def _mostly(trials: Trials, which: Flags, share: float) -> Ints:
    """The participants of whose trials more than this share are marked."""
    marked = np.bincount(trials.participant[which], minlength=len(trials.participants))
    return np.flatnonzero(marked > share * np.diff(trials.starts))


def _other_coding(rows: TableRows, trials: Trials) -> dict[int, str]:
    if rows.table.software or rows.mapping.coding_confirmed or "accuracy" in rows.mapping.confirmed:
        return {}
    reason = "no score: nearly all trials are errors, so their accuracy may be coded the other way round"
    return dict.fromkeys(_mostly(trials, ~trials.correct, BELOW_CHANCE).tolist(), reason)


def _other_unit(rows: TableRows, trials: Trials) -> dict[int, str]:
    if trials.latency is None or not len(trials):
        return {}
    found = {}
    if rows.mapping.unit != "mixed" and (
        units := units_of(rows.written, rows.scored & rows.answered, rows.ids.codes)
    ):
        present = np.flatnonzero(np.diff(trials.starts))
        first_rows = trials.row[trials.starts[present]]
        ids = rows.ids.codes[first_rows]
        both = (units[0] & units[1])[ids]
        found = dict.fromkeys(
            present[both].tolist(), "no score: some latencies are in seconds, and some in milliseconds"
        )
    if rows.mapping.unit == "s":
        odd, units_read = trials.latency >= 100_000, "milliseconds, but are read as seconds"
    else:
        odd, units_read = trials.latency < 10, "seconds, but are read as milliseconds"
        odd[odd] = like_seconds(trials.latency[odd])
        # No one pauses for minutes so often.
        reason = "no score: many latencies are a thousand times too long, as if they had lost a decimal point"
        found |= dict.fromkeys(_mostly(trials, trials.latency >= 100_000, 0.05).tolist(), reason)
    wholly = dict.fromkeys(
        _mostly(trials, odd, 0.5).tolist(), f"no score: the latencies seem to be in {units_read}"
    )
    return wholly | found


def _negative_latencies(rows: TableRows, trials: Trials) -> dict[int, str]:
    if trials.latency is None:
        return {}
    negative = np.flatnonzero(trials.latency < 0)
    people, first = np.unique(trials.participant[negative], return_index=True)
    return {
        person: f"no score: negative latency in {rows.table.place(row)}"
        for person, row in zip(people.tolist(), trials.row[negative[first]].tolist(), strict=True)
    }
