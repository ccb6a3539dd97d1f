"""Guessing which column is which: by name, and where no name tells, by what the values look like."""

import numpy as np

from ...importers import cells
from ...importers.contents import like_latencies
from ...importers.names import mentions, plain, role_of
from ...importers.table import FILE, Table
from ...settings import Columns, Mapping
from ..columns import AFTER_ERROR, KEYS_MATCH
from ..latencies import as_written
from ..rows import TableRows
from ..sample import MOST_LABELS, Sample
from ..stretches import SHORTEST_BLOCK, are_blocks, changes, combined, lengths
from .values import says_right_or_wrong

_LOOKED_AT = 3_000  # rows
_SHORTEST_TASK = 24  # trials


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
        return names[0] if len(names) == 1 else None

    files, size = len(table.columns[FILE].categories), len(table.frame)
    ids = [name for name in like("participant") if len(table.columns[name].categories) <= max(1, size / 4)]
    # One file of many blocks' worth of repeats is many people.
    by_file: tuple[str, ...] = (FILE,) if size <= 500 * files else ()
    if not (ids or given.participant):
        rivals = [name for name in possible_ids(table) if name in free]
        ids = [name for name in rivals if mentions("participant", name)]
        counts = [len(table.columns[name].categories) for name in rivals[:2]]
        ids = ids or rivals[:1] * (not by_file and len(set(counts)) == len(counts))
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


def guess_runs(table: Table, mapping: Mapping, given: Columns) -> Mapping:
    """The roles that rest on the blocks: what tells people, runs and key presses apart."""
    rows, columns = TableRows(table, mapping), mapping.columns
    if not given.participant and (site := next(iter(sites(rows)), None)):
        columns = columns.replace(participant=(*columns.participant, site))
    if not columns.attempt:
        columns = columns.replace(attempt=repeating_counter(rows))
    several_files = len(table.columns[FILE].categories) > 1
    names = [name for name in table.header.like("session") if name in rows.unused] + [FILE] * several_files
    sessions = [name for name in names if name not in columns.block and _is_session(rows, name)]
    return mapping.replace(columns=columns.replace(session=given.session or sessions))


def _may_judge(table: Table, name: str) -> bool:
    """PsyToolkit's "status" is accuracy, but elsewhere it says who finished."""
    labels = table.columns[name].categories
    return plain(name) != "status" or (
        1 < len(labels) < 6 and changes(table.columns[name].codes[:_LOOKED_AT]).mean() > 0.03
    )


def _mostly_one_value(table: Table, name: str) -> bool:
    """As accuracy has, and a column "correct" that names the correct key has not."""
    codes = table.columns[name].codes[:_LOOKED_AT]
    return bool(np.bincount(codes[codes >= 0], minlength=1).max() > 0.6 * np.count_nonzero(codes >= 0))


def possible_ids(table: Table) -> list[str]:
    """Columns whose every value has a task's worth of rows, in a piece or two; the likeliest first."""
    found: dict[str, float] = {}
    for name, column in table.columns.items():
        if name != FILE and 0 < len(column.categories) <= len(column) / _SHORTEST_TASK:
            codes = column.codes[:200_000]
            sizes = np.bincount(codes[codes >= 0])
            in_few_pieces = np.count_nonzero(changes(codes)) <= 2.2 * np.count_nonzero(sizes)
            if (codes >= 0).mean() > 0.5 and np.median(sizes[sizes > 0]) >= _SHORTEST_TASK:
                if mentions("participant", name) and role_of(name) is None and _is_only_an_id(name):
                    found[name] = -1
                elif in_few_pieces and len(column.categories) > 1:
                    found[name] = -len(column.categories) / len(column)
    return sorted(found, key=found.__getitem__)


def _is_only_an_id(name: str) -> bool:
    """As against "stim_id" or "trial_id"."""
    return not any(
        mentions(role, name) for role in ("stimulus", "trial", "block", "category", "time_point", "site")
    )


def possible_latencies(table: Table) -> list[str]:
    found = []
    for name, column in table.columns.items():
        if len(column.categories) >= 12:
            at = np.flatnonzero(column.codes[:200_000] >= 0)
            at = at[:: 1 + len(at) // _LOOKED_AT]
            if like_latencies(
                as_written(cells.without_unused(column[at]), table.columns[FILE][at]).at(slice(None))
            ):
                found.append(name)
    return found


def _latency(table: Table, rivals: list[str], free: set[str]) -> str | None:
    """The likeliest, unless another as likely holds other values: then it has to be asked."""

    def agreement(one: str, other: str) -> float:
        first, second = (
            as_written(table.columns[name], table.columns[FILE]).at(slice(None)) for name in (one, other)
        )
        return 1.0 if np.isnan(second).all() else float(np.isclose(first, second, equal_nan=True).mean())

    if not rivals:
        rivals = [
            name for name in possible_latencies(table) if name in free and role_of(name) != "first_latency"
        ]
        if hinted := [name for name in rivals if mentions("latency", name)]:
            # A name settles it against other kinds of time, but not against another version of the same.
            rivals = hinted + [
                name for name in rivals if name not in hinted and agreement(hinted[0], name) > 0.5
            ]
    return rivals[0] if rivals and all(agreement(rivals[0], other) == 1 for other in rivals[1:3]) else None


def possible_accuracies(rows: TableRows) -> list[str]:
    """Columns in which most trials have one value, and the others are scattered among them."""
    at = rows.sampled[rows.timed[rows.sampled]][: 4 * _LOOKED_AT]
    at = (
        at[~np.logical_or.reduce([each[at] for each in rows.ruled_out.values()], initial=False)]
        if rows.ruled_out
        else at
    )
    found = []
    for name in rows.unused:
        column = rows.column(name)
        if len(column.categories) <= 12 and len(at) and name not in (FILE, rows.counter):
            codes = column.codes[at] + np.intp(1)
            usual = codes == np.bincount(codes).argmax()
            opens = changes(usual.view(np.int8))
            others = lengths(opens)[~usual[opens]]
            # Instructions and the like come at the same trial for everyone, errors do not.
            irregular = len(np.unique(np.diff(np.flatnonzero(~usual)))) > min(4, len(others) / 3)
            if 0.62 < usual.mean() < 0.999 and (
                (np.median(others) <= 2 and irregular) or _differs_by_person(rows, at, usual)
            ):
                found.append(name)
    return found


def _differs_by_person(rows: TableRows, at: np.ndarray, usual: np.ndarray) -> bool:
    """Errors stand together in rows sorted by them, but each person still has their own number."""
    person = np.cumsum(changes(rows.ids.codes[at])) - 1
    others = np.bincount(person, ~usual)
    return bool(
        (others < np.bincount(person)).all() and len(np.unique(others)) > max(2, min(5, len(others) / 2))
    )


def _mostly_match(rows: TableRows) -> bool:
    codes = rows.column(KEYS_MATCH).codes
    return bool(np.count_nonzero(codes == 1) > 1.5 * np.count_nonzero(codes == 0) > 0)


def _counts_key_presses(rows: TableRows) -> bool:
    """Elsewhere "attempt" counts whole sessions; key presses go up only after an error, for a row or two."""
    assert rows.attempt is not None
    later = rows.attempt > 1
    stretches = (changes(later.view(np.int8)) & later).sum()
    return bool((rows.attempt == 1).any() and later.sum() <= 4 * stretches)


def repeating_counter(rows: TableRows) -> str | None:
    """A trial number that comes again just after errors, as it does where each key press has a row."""
    if not (rows.columns.accuracy and rows.columns.latency):
        return None
    sample = Sample.of(rows)
    accuracy = sample.codes(rows.columns.accuracy)
    after_error = (accuracy != np.bincount(accuracy + 1, minlength=1).argmax() - 1)[:-1]
    for name in dict.fromkeys(filter(None, (rows.counter, *sample.counters))):
        numbers = sample.codes(name)
        again = (~changes(sample.person, rows.blocks.codes[sample.at], numbers) & (numbers >= 0))[1:]
        if 0 < again.sum() < 0.4 * len(sample) and (again & after_error).sum() > 0.9 * again.sum():
            return name
    return None


def corrections_have_rows(rows: TableRows, sample: Sample) -> bool:
    """Without trial numbers: each error makes its block one row longer, or its stimulus comes again."""
    if rows.columns.attempt == AFTER_ERROR or not rows.in_order:
        return False
    wrong, block = rows.wrong[sample.at], rows.blocks.codes[sample.at]
    opens = changes(sample.person, block)
    if wrong.sum() < 4 or not are_blocks(opens):
        return False
    if rows.columns.stimulus:
        again = ~changes(sample.codes(rows.columns.stimulus))[1:]
        if again[wrong[:-1]].mean() > 0.9 and again[~wrong[:-1]].mean() < 0.4:
            return True
    sizes, errors, labels = (
        lengths(opens),
        np.add.reduceat(wrong, np.flatnonzero(opens), dtype=int),
        block[opens],
    )

    def usual_share(counts: np.ndarray) -> float:
        return float(np.bincount(counts).max() / len(counts))

    by_label = (labels == label for label in np.unique(labels))
    shares = [
        (usual_share((sizes - errors)[own]), usual_share(sizes[own])) for own in by_label if own.sum() > 2
    ]
    return sum(without > 0.8 and without > as_they_are + 0.25 for without, as_they_are in shares) >= 2


def sites(rows: TableRows) -> list[str]:
    """Columns such as site or experiment, under several of whose values one ID has the same block."""
    names = (*rows.unused, *filter(None, [rows.columns.measure]))
    named = (name for name in names if mentions("site", name) and name not in rows.mapping.ignored)
    return [
        name
        for name in named
        if 1 < len(rows.column(name).categories) <= MOST_LABELS and _shares_ids(rows, name)
    ]


def _shares_ids(rows: TableRows, name: str) -> bool:
    value = rows.column(name).codes
    at = np.flatnonzero(rows.timed & (rows.blocks.codes >= 0) & (value >= 0))
    opens = changes(rows.ids.codes[at], value[at], rows.blocks.codes[at])
    scattered = np.count_nonzero(opens) > len(at) / SHORTEST_BLOCK
    if scattered and (role_of(name) != "site" or plain(name) in ("location", "sample", "ort")):
        return False  # it may describe trials, as a stimulus's location does
    cell = combined(rows.ids.codes[at[opens]], rows.blocks.codes[at[opens]])
    return len(np.unique(combined(cell, value[at[opens]]))) > len(np.unique(cell)) + 1


def _is_session(rows: TableRows, name: str) -> bool:
    """Whether a column stays the same through a block, as a start time does and a time stamp does not."""
    if len(rows.column(name).categories) < 2:
        return False
    at = rows.sampled
    visits = combined(rows.ids.codes[at], rows.blocks.codes[at], rows.column(name).codes[at])
    return name == FILE or len(np.unique(visits)) <= len(at) / SHORTEST_BLOCK
