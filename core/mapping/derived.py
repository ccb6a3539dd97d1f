"""Columns that no file has, but that follow from its rows."""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..errors import InputError, Using
from ..table import cells
from ..table.cells import Column
from ..table.stretches import SHORTEST_BLOCK, carried, changes, lengths, places
from . import dated
from .columns import AFTER_ERROR, KEYS_MATCH, SITTING
from .sample import Sample

if TYPE_CHECKING:
    from .rows import TableRows


def column(rows: TableRows, name: str) -> Column:
    return {AFTER_ERROR: _after_errors, KEYS_MATCH: _keys_match, SITTING: dated.sittings}[name](rows)


def attempts(rows: TableRows, name: str) -> Floats:
    """Each row's key press, counted from 1. The column may count from 0, or number the trials."""
    own = rows.column(name)
    stated = cells.numbers(own)
    if name != AFTER_ERROR and (stated > 2).sum() > 2 * (stated <= 2).sum():
        at = rows.by_person(~np.isnan(stated) & rows.timed)
        stated[:] = np.nan
        stated[at] = places(changes(rows.ids.codes[at], own.codes[at])) + 1
    elif (stated == 0).sum() > (stated == 1).sum():
        # Filler rows numbered 0 would all have one accuracy.
        stated += not rows.columns.accuracy or len(cells.present(rows.accuracy, stated == 0)) > 1
    return stated


def _numbered(numbers: Ints) -> Column:
    """A column of whole numbers from 1; empty at 0."""
    return cells.from_codes(
        numbers - 1, [str(number) for number in range(1, int(numbers.max(initial=0)) + 1)]
    )


def _keys_match(rows: TableRows) -> Column:
    if not (rows.columns.key and rows.columns.correct_key):
        problem = f'"{KEYS_MATCH}" needs a column with the pressed key, and one with the correct key.'
        raise InputError(
            problem,
            ("Choose them ", Using(columns=[("key", "NAME"), ("correct_key", "NAME")]), "."),
            rows.table.name,
        )
    both = rows.column(rows.columns.key), rows.column(rows.columns.correct_key)
    known: dict[str, int] = dict.fromkeys(cells.MISSING, -1)
    pressed, wanted = (
        cells.per_row(
            each,
            np.array([known.setdefault(cells.fold(key), len(known)) for key in each.categories], int),
            -1,
        )
        for each in both
    )
    return cells.from_codes(np.where((pressed < 0) | (wanted < 0), -1, pressed == wanted), ["0", "1"])


def _after_errors(rows: TableRows) -> Column:
    """1 on a trial's first key press, where a wrong one is followed by a row for the next."""
    at = rows.by_person(rows.timed & ~cells.is_any_of(rows.accuracy, cells.MISSING))
    accuracy = rows.accuracy.codes[at]
    # Until the coding is known, the commonest value is taken for the correct one.
    wrong = (
        rows.wrong[at]
        if rows.mapping.error_values
        else accuracy != np.bincount(accuracy, minlength=1).argmax()
    )
    named = (rows.column(name).codes[at] for name in rows.columns.block if name in rows.table.columns)
    opens = changes(rows.ids.codes[at], *named)
    opens[1:] |= ~wrong[:-1]
    attempt = np.zeros(len(rows), dtype=np.intp)
    attempt[at] = places(opens) + 1
    return _numbered(attempt)


def positions(rows: TableRows) -> Column:
    """Each trial's block, numbered within its run. Corrections have the number of their trial.

    A block ends where a column that describes blocks changes, a trial counter starts again, or a screen
    that is no trial comes between. With `block_lengths`, the trials are counted instead.
    """
    trial = rows.possible & rows.timed
    if rows.columns.accuracy:
        trial &= ~cells.is_any_of(
            rows.accuracy, set(cells.MISSING) - {*rows.mapping.correct_values, *rows.mapping.error_values}
        )
    at = rows.in_task_order(trial)
    roles = rows.columns
    begins = changes(
        rows.ids.codes[at],
        *(rows.column(name).codes[at] for name in filter(None, (roles.measure, *roles.session))),
    )
    if rows.mapping.block_lengths:
        number = np.searchsorted(np.cumsum(rows.mapping.block_lengths), places(begins), side="right") + 1
    else:
        opens = begins | _block_ends(rows, at)
        # A few stray trials, such as questions or timed instructions, are no block.
        long = np.repeat(lengths(opens) >= SHORTEST_BLOCK - 1, lengths(opens))
        count = np.cumsum(opens & long)
        number = np.where(long, count - np.repeat((count - (opens & long))[begins], lengths(begins)), 0)
    position = np.zeros(len(rows), dtype=np.intp)
    position[at] = number
    if rows.attempt is not None:
        presses = rows.in_task_order(rows.attempt >= 1)
        first = rows.attempt[presses] == 1
        position[presses] = carried(np.where(first, position[presses], -1), first).clip(0)
    return _numbered(position)


def _block_ends(rows: TableRows, at: Ints) -> Flags:
    sample = Sample.of(rows)
    opens = changes(rows.ids.codes[at], *(rows.as_labels(name).codes[at] for name in sample.steady))
    falls = [np.diff(cells.numbers(rows.column(name)[at])) < 0 for name in sample.counters]
    # A counter may also start again with each pass through a list, so the one that does so least is trusted.
    signs = sorted((each for each in falls if (each & ~opens[1:]).any()), key=np.count_nonzero)[:1]
    if any(
        each[opens[1:]].sum() > 0.9 * opens[1:].sum() and not (each & ~opens[1:]).any()
        for each in falls
        if sample.steady
    ):
        signs = []  # one counter already agrees with the columns
    if not (rows.disorder or rows.interleaved) and len(at) > 1:
        is_trial = np.zeros(len(rows), dtype=bool)
        is_trial[at] = True
        screens = np.diff(np.cumsum(~is_trial if rows.attempt is None else np.isnan(rows.attempt))[at])
        # Time-outs leave gaps too, but not at the same trial for everyone.
        gap, place = screens > np.median(screens), places(changes(rows.ids.codes[at]))[1:]
        signs.append(gap & (np.bincount(place, gap) > 0.5 * np.bincount(place))[place])
    for sign in signs:
        if np.count_nonzero(sign) < len(sign) / SHORTEST_BLOCK:
            opens[1:] |= sign
    return opens
