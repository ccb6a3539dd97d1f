"""Rows that are copies of others. Left in, they would double a sample or shrink its SDs."""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Flags, Ints
from ..table.stretches import changes, combined, lengths, places
from .columns import POSITION

if TYPE_CHECKING:
    from .rows import TableRows

WHOLE = "copies of a participant's other rows"

_FEWEST_DISTINCT = 20  # trials, so that chance cannot be the reason


def find(rows: TableRows) -> dict[str, Flags]:
    """The copies, by their kind."""
    found = {WHOLE: _whole_people(rows), "copies of the row before": _neighbours(rows)}
    return {kind: flags for kind, flags in found.items() if flags is not None}


def _neighbours(rows: TableRows) -> Flags | None:
    """Rows that repeat the one before in every cell, trial number included."""
    if not rows.counter:
        return None
    numbers = rows.column(rows.counter).codes
    at = np.flatnonzero((numbers[1:] == numbers[:-1]) & (numbers[1:] >= 0)) + 1
    for column in rows.table.columns.values():
        at = at[column.codes[at] == column.codes[at - 1]]
    return _flags(rows, at)


def _whole_people(rows: TableRows) -> Flags | None:
    """People whose every trial stands twice or more, in whichever order, sheet or file."""
    if not rows.columns.latency:
        return None
    timed = rows.timed
    sample = rows.sampled[timed[rows.sampled]]
    found = _repeats(rows, sample)
    if len(rows.sampled) == len(rows):
        return _flags(rows, found)
    ids = rows.ids.codes
    starts = rows.id_stretches
    sizes = np.bincount(ids[starts] + np.intp(1), np.diff(starts, append=len(rows)))
    suspects = np.ones(len(sizes), dtype=bool) if len(found) else sizes > 1.5 * np.median(sizes[sizes > 0])
    if not suspects[1:].any():
        return None
    return _flags(rows, _repeats(rows, np.flatnonzero(timed & suspects[ids + np.intp(1)] & (ids >= 0))))


def _repeats(rows: TableRows, at: Ints) -> Ints:
    if not len(at):
        return at
    person, trial = rows.ids.codes[at], trial_keys(rows, at)
    order = np.lexsort((trial, person))
    opens = changes(person[order], trial[order])
    sizes, people = lengths(opens), changes(person[order][opens])
    times = np.gcd.reduceat(sizes, np.flatnonzero(people))
    times[lengths(people) < _FEWEST_DISTINCT] = 1
    originals = sizes // np.repeat(times, lengths(people))
    surplus: Flags = places(opens) >= np.repeat(originals, sizes)
    return at[order[surplus]]


def trial_keys(rows: TableRows, at: Ints) -> Ints:
    """A number that is the same for a trial and its copy."""
    roles = rows.columns
    names = (
        roles.latency,
        roles.accuracy,
        roles.measure,
        *(name for name in roles.block if name != POSITION),
    )
    return combined(*(rows.column(name).codes[at] for name in names if name in rows.table.columns))


def _flags(rows: TableRows, at: Ints) -> Flags | None:
    if not len(at):
        return None
    flags = np.zeros(len(rows), dtype=bool)
    flags[at] = True
    return flags
