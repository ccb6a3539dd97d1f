"""Whether a file's rows were sorted after the task, and how to put them back."""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..table import cells
from ..table.stretches import changes, combined, lengths

if TYPE_CHECKING:
    from .rows import TableRows


def disorder(rows: TableRows) -> str:
    at = rows.sampled[rows.timed[rows.sampled]]
    if len(at) < 20:
        return ""
    person, roles = rows.ids.codes[at], rows.columns
    within = ~changes(person)[1:]
    if roles.latency and abs(_direction(rows.written.at(at), within)) > 0.7:
        return f'they are sorted by "{roles.latency}"'
    block = [rows.column(name).codes[at] for name in roles.block if name in rows.table.columns]
    counted = cells.numbers(rows.column(rows.counter)[at]) if rows.counter else None
    for name in filter(None, (roles.accuracy, roles.category, roles.stimulus)):
        if name in rows.table.columns and _is_sorted_by(
            rows.column(name).codes[at], combined(person, *block)
        ):
            return f'they are sorted by "{name}"'
    if counted is not None:
        steps = np.diff(counted)[within]
        if (steps == -1).mean() > 0.6:
            return f'"{rows.counter}" runs backwards'
        if (steps == 1).mean() > 0.6:
            return ""
    if not block or changes(person, *block).mean() <= 0.25:
        return ""
    # With two labels and people in one piece, this may be a task that mixes its conditions.
    shuffled = counted is not None or rows.interleaved or len(np.unique(combined(*block))) > 3
    return "the blocks are mixed up" if shuffled else ""


def _direction(values: Floats, within: np.ndarray) -> float:
    """From -1 if the values only fall to 1 if they only rise."""
    steps = np.sign(np.diff(values))[within]
    return float(steps.sum() / max(20, np.count_nonzero(steps)))


def _is_sorted_by(codes: Ints, cell: Ints) -> bool:
    """Whether each value stands in one piece within its cell, where chance would scatter it."""
    opens = changes(cell, codes)
    if np.count_nonzero(opens) > 0.7 * len(codes):
        return False
    pairs, place = np.unique(combined(cell, codes)[opens], return_inverse=True)
    sizes = np.bincount(place, lengths(opens))
    if np.count_nonzero(opens) > 1.05 * len(pairs):
        return False
    owner = np.cumsum(changes(pairs // (int(codes.max(initial=0)) + 2))) - 1
    totals = np.bincount(owner, sizes)[owner]
    by_chance = (sizes * (totals - sizes + 1) / totals).sum()
    return bool(by_chance > 1.3 * len(pairs) + 6)


def restored(rows: TableRows) -> Ints | None:
    """The rows by person, block and trial number; None if the numbers do not give each trial one place."""
    if not rows.counter:
        return None
    roles = rows.columns

    def numbered(name: str) -> Ints:
        column = rows.column(name)
        return cells.looked_up(
            column.codes, np.argsort(np.argsort(cells.label_numbers(column.categories))), -1
        )

    outer = [
        rows.ids.codes,
        *(rows.column(name).codes for name in filter(None, (roles.measure, *roles.session))),
    ]
    inner = [
        numbered(name) for name in dict.fromkeys((rows.counter, roles.attempt)) if name in rows.table.columns
    ]
    blocks = [numbered(name) for name in (roles.block_number, *roles.block) if name in rows.table.columns]
    at = rows.sampled[rows.timed[rows.sampled]]
    for keys in ([*outer, *inner], [*outer, *blocks, *inner]):
        sample = [key[at] for key in keys]
        order = np.lexsort(sample[::-1])
        if (lengths(changes(*(key[order] for key in sample))) == 1).mean() > 0.7:
            return np.lexsort(keys[::-1])
    return None
