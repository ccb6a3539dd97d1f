"""Participants whose rows cannot mean what the mapping says. They get no score, and a reason."""

import numpy as np

from ..arrays import Flags, Ints
from ..importers.table import FILE
from ..trials import Trials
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
    if rows.table.software or len(rows.column(FILE).categories) < 2:
        return {}
    reason = "no score: nearly all trials are errors, so this file may code accuracy the other way round"
    return dict.fromkeys(_mostly(trials, ~trials.correct, BELOW_CHANCE).tolist(), reason)


def _other_unit(rows: TableRows, trials: Trials) -> dict[int, str]:
    if trials.latency is None:
        return {}
    if rows.mapping.unit == "s":
        odd, units = trials.latency >= 100_000, "milliseconds, but are read as seconds"
    else:
        odd, units = trials.latency < 10, "seconds, but are read as milliseconds"
        odd[odd] = trials.latency[odd] % 1 > 0  # a held key gives a few whole milliseconds
    return dict.fromkeys(_mostly(trials, odd, 0.5).tolist(), f"no score: the latencies seem to be in {units}")


def _negative_latencies(rows: TableRows, trials: Trials) -> dict[int, str]:
    if trials.latency is None:
        return {}
    negative = np.flatnonzero(trials.latency < 0)
    people, first = np.unique(trials.participant[negative], return_index=True)
    return {
        person: f"no score: negative latency in {rows.table.place(row)}"
        for person, row in zip(people.tolist(), trials.row[negative[first]].tolist(), strict=True)
    }
