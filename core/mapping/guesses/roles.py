"""Guessing which column is which: by name, and where no name tells, by what the values look like."""

from functools import lru_cache

import numpy as np

from ...arrays import Floats
from ...settings import Columns, Mapping
from ...table import FILE, Table
from ...table.names import mentions, plain, role_of
from ...table.stretches import changes
from ..columns import KEYS_MATCH
from ..latencies import as_written
from ..rows import TableRows
from .candidates import LOOKED_AT, possible_accuracies, possible_ids, possible_latencies
from .values import says_right_or_wrong


def guess_columns(table: Table, mapping: Mapping) -> Mapping:
    """Every role but the block's. The roles that are given stand."""
    given = mapping.columns
    free = {name for name, column in table.columns.items() if len(column.categories)} - set(given.named())

    def like(*roles: str) -> list[str]:
        return [name for role in roles for name in table.header.like(role) if name in free]

    def first(*roles: str) -> str | None:
        return next(iter(like(*roles)), None)

    def hinted(*roles: str) -> str | None:
        names = [
            name for name in table.columns if name in free and any(mentions(role, name) for role in roles)
        ]
        names = [name for name in names if role_of(name) is None]
        if len(names) > 1:  # "word.started" is the time of a stimulus
            names = [name for name in names if not name.endswith((".started", ".stopped"))]
        return names[0] if len(names) == 1 else None

    files, size = len(table.columns[FILE].categories), len(table.frame)
    ids = [name for name in like("participant") if len(table.columns[name].categories) <= max(1, size / 4)]
    # One file of many blocks' worth of repeats is many people.
    by_file: tuple[str, ...] = (FILE,) if size <= 500 * files else ()
    if not (ids or given.participant):
        rivals = [name for name in possible_ids(table) if name in free]
        ids = [name for name in rivals if mentions("participant", name)]
        counts = [len(table.columns[name].categories) for name in rivals[:2]]
        alone = not by_file and len(set(counts)) == len(counts)
        ids = ids or [name for name in rivals[:1] if alone and _equally_long(table, name)]
        by_file = by_file or (FILE,) * (files > 1 and not rivals)
    judged = [name for name in like("correct", "error") if _may_judge(table, name)]
    judged = judged or [
        name for name in table.columns if name in free and says_right_or_wrong(table.columns[name])
    ]
    guessed = Columns(
        participant=tuple(ids[:1]) or by_file,
        latency=given.latency or _latency(table, like("latency"), free),
        accuracy=next(iter([name for name in judged if _mostly_one_value(table, name)] or judged), None),
        first_latency=first("first_latency"),
        stimulus=first("stimulus") or hinted("stimulus"),
        category=first("category") or hinted("category"),
        block_number=first("block_number"),
        attempt=first("attempt"),
    )
    columns = guessed.replace(**{role: value for role, value in given if value})
    if not columns.participant:
        return mapping.with_columns(columns)
    mapping = mapping.with_columns(columns)
    rows = TableRows(table, mapping)
    if columns.attempt and not given.attempt and not _counts_key_presses(rows):
        columns = columns.replace(attempt=None)
    if columns.accuracy is None and "accuracy" not in mapping.confirmed:
        key, correct_key = given.key or first("key"), given.correct_key or first("correct_key")
        hints = [
            name for name in possible_accuracies(rows) if mentions("correct", name) or mentions("error", name)
        ]
        if len(hints) == 1:
            columns = columns.replace(accuracy=hints[0])
        elif key and correct_key and _mostly_match(rows.with_roles(key=key, correct_key=correct_key)):
            columns = columns.replace(accuracy=KEYS_MATCH, key=key, correct_key=correct_key)
    return mapping.with_columns(columns)


def _equally_long(table: Table, name: str) -> bool:
    """As people's tasks are, and the stimuli by which a file may be sorted are not."""
    codes = table.columns[name].codes
    sizes = np.bincount(codes[codes >= 0])
    return bool(np.unique(sizes, return_counts=True)[1].max() > 0.6 * len(sizes))


def _may_judge(table: Table, name: str) -> bool:
    """PsyToolkit's "status" is accuracy, but elsewhere it says who finished."""
    labels = table.columns[name].categories
    return plain(name) != "status" or bool(
        1 < len(labels) < 6 and changes(table.columns[name].codes[:LOOKED_AT]).mean() > 0.03
    )


def _mostly_one_value(table: Table, name: str) -> bool:
    """As accuracy has, and a column "correct" that names the correct key has not."""
    codes = table.columns[name].codes[:LOOKED_AT]
    return bool(np.bincount(codes[codes >= 0], minlength=1).max() > 0.6 * np.count_nonzero(codes >= 0))


def _latency(table: Table, rivals: list[str], free: set[str]) -> str | None:
    """The likeliest, unless another as likely holds other values: then it has to be asked."""

    @lru_cache(maxsize=2)  # one column is compared with each of the others
    def values(name: str) -> Floats:
        return as_written(table.columns[name], table.columns[FILE]).at(slice(None))

    def agreement(one: str, other: str) -> float:
        first, second = values(one), values(other)
        return 0.0 if np.isnan(second).all() else float(np.isclose(first, second, equal_nan=True).mean())

    if not rivals:
        others = [name for name in table.columns if name in free and role_of(name) != "first_latency"]
        rivals = [name for name in possible_latencies(table) if name in others]
        if hinted := [name for name in rivals if mentions("latency", name)]:
            # A name settles it against other kinds of time, but not against another version of the same.
            varied = (name for name in others if len(table.columns[name].categories) >= 12)
            rivals = hinted + [
                name for name in varied if name not in hinted and agreement(hinted[0], name) > 0.1
            ]

    def is_part(other: str) -> bool:
        """As one block's own column is, of the column that gathers all blocks."""
        return bool((np.isclose(values(rivals[0]), values(other)) | np.isnan(values(other))).all())

    return rivals[0] if rivals and all(map(is_part, rivals[1:3])) else None


def _mostly_match(rows: TableRows) -> bool:
    codes = rows.column(KEYS_MATCH).codes
    return bool(np.count_nonzero(codes == 1) > 1.5 * np.count_nonzero(codes == 0) > 0)


def _counts_key_presses(rows: TableRows) -> bool:
    """Elsewhere "attempt" counts whole sessions; key presses go up only after an error, for a row or two."""
    assert rows.attempt is not None
    later = rows.attempt > 1
    stretches = (changes(later.view(np.int8)) & later).sum()
    return bool((rows.attempt == 1).any() and later.sum() <= 4 * stretches)
