"""Filling in what a mapping leaves open, wherever the table makes it plain."""

from typing import Literal

import numpy as np
import pandas as pd

from ..errors import InputError
from ..importers import cells
from ..importers.names import named_like
from ..importers.table import FILE, Table
from ..settings import Columns, Mapping, Measure
from .instructions import suspects
from .labels import measures_from_labels, side_of
from .order import is_positional
from .rows import SHORTEST_BLOCK, TableRows, changes
from .splitting import split_measures

_YES = ("1", "1.0", "1,0", "true", "t", "yes", "y")
_YES_ABROAD = ("wahr", "vero", "vrai", "verdadero", "waar", "ja", "si", "sì")
_NO = ("0", "0.0", "0,0", "false", "f", "no", "n", "falsch", "falso", "faux", "onwaar", "nein")
_RIGHT = ("correct", "right", "hit", "ok", "c", "corr", "corretto", "richtig")
_WRONG = ("incorrect", "wrong", "error", "err", "x", "errato", "errore", "fehler")
_UNANSWERED = ("timeout", "time out", "too slow", "no response", "noresponse")
_MOST_BLOCKS = 500
_TIMER_SLACK = 35  # ms: two screen refreshes


def complete(table: Table, mapping: Mapping) -> Mapping:
    """The mapping with guesses for what it leaves open: unit, accuracy coding, measures, instructions."""
    try:
        if not (mapping.correct_values or mapping.error_values):
            mapping = guess_coding(table, mapping)
        if not mapping.measures:
            mapping = guess_measures(table, mapping)
        elif mapping.columns.measure:
            mapping = split_measures(table, mapping)
        rows = TableRows(table, mapping)
        if mapping.unit is None:
            mapping = mapping.replace(unit=_unit(rows))
        if mapping.measures:
            named = [suspect.rows for suspect in suspects(rows) if suspect.by_name]
            mapping = mapping.replace(drop=(*mapping.drop, *named))
    except InputError:
        pass  # A role is missing; building the study says which.
    return mapping


def guess_columns(table: Table, given: Columns) -> Columns:
    """Roles by the columns' names, checked against their content. The roles in `given` stand."""
    frame, named = table.frame, given.named()
    free = [name for name in frame.columns if name not in named and len(cells.column(frame, name).categories)]

    def first(*roles: str) -> str | None:
        return next((name for role in roles for name in named_like(role, free)), None)

    def distinct(name: str) -> int:
        return len(frame[name].cat.categories)

    files = distinct(FILE)
    ids = [name for name in named_like("participant", free) if distinct(name) <= max(1, len(frame) / 4)]
    blocks = [name for name in named_like("block", free) if 1 < distinct(name) <= _MOST_BLOCKS]
    latency = _latency(table, named_like("latency", free))
    # One file of many blocks' worth of repeats is many people: there, a missing ID column must be asked for.
    by_file = (FILE,) if files > 1 or len(frame) <= 500 else ()
    participant = given.participant or tuple(ids[:1]) or by_file
    people = TableRows(table, Mapping(columns=Columns(participant=participant)))
    telling = [name for name in blocks if len(blocks) > 1 and participant and _names_pairings(people, name)]
    guessed = Columns(
        participant=participant,
        block=tuple((telling or blocks)[:1]),
        latency=latency,
        accuracy=first("correct", "error"),
        first_latency=first("first_latency"),
        stimulus=first("stimulus"),
        category=first("category"),
        block_number=first("block_number"),
        attempt=first("attempt"),
    )
    columns = guessed.replace(**{role: value for role, value in given if value})
    if not (columns.participant and columns.block):
        return columns
    rows = TableRows(table, Mapping(columns=columns))
    if columns.attempt and not given.attempt and not _counts_key_presses(rows):
        columns = columns.replace(attempt=None)
    if not columns.attempt and _repeats_after_errors(rows):
        columns = columns.replace(attempt=rows.counter)
    sessions = [name for name in (*named_like("session", free), *[FILE] * (files > 1)) if _steady(rows, name)]
    return columns.replace(session=given.session or sessions)


def guess_coding(table: Table, mapping: Mapping) -> Mapping:
    """What the accuracy column's values mean. Left open where its name and its content disagree."""
    rows = TableRows(table, mapping)
    seen = cells.counts(rows.accuracy[rows.candidates] if mapping.columns.block else rows.accuracy)
    marks_errors = bool(named_like("error", [mapping.columns.accuracy or ""]))
    return with_coding(mapping, seen, marks_errors, trust_name=False)


def with_coding(mapping: Mapping, seen: "pd.Series[int]", marks_errors: bool, trust_name: bool) -> Mapping:
    def among(words: tuple[str, ...]) -> list[str]:
        return [str(value) for value in seen.index[cells.folded(seen.index).isin(words)]]

    yes, no = (_NO, _YES + _YES_ABROAD) if marks_errors else (_YES + _YES_ABROAD, _NO)
    right, wrong = among(yes + _RIGHT), among(no + _WRONG)
    # People are mostly right, so more errors than correct answers means the coding is not what it seems.
    if not trust_name and seen[right].sum() < seen[wrong].sum():
        right, wrong = among(_RIGHT), among(_WRONG)
    return mapping.replace(correct_values=right, error_values=wrong, no_response_values=among(_UNANSWERED))


def guess_measures(table: Table, mapping: Mapping) -> Mapping:
    """Measures from the block labels, one for each value of a column that separates measures or times."""
    rows = TableRows(table, mapping)
    labels = [str(label) for label in cells.counts(rows.blocks[rows.candidates]).index]
    if len(labels) > _MOST_BLOCKS:
        return mapping
    measures = measures_from_labels(labels)
    if mapping.columns.category:
        measures = [each.as_kind("sciat") if _has_one_target(rows, each) else each for each in measures]
    return split_measures(table, mapping.replace(measures=measures))


def _has_one_target(rows: TableRows, measure: Measure) -> bool:
    """An SC-IAT's block has three categories, each of them common; an IAT's has four."""
    assert rows.columns.category
    seen = cells.counts(rows.column(rows.columns.category)[rows.belongs(measure, measure.a.test)])
    common = seen[seen > 0.1 * seen.sum()]
    # Two targets and one label for all attributes would give shares of a quarter, a quarter and a half.
    return len(common) == 3 and common.sum() > 0.95 * seen.sum() and common.max() < 0.45 * common.sum()


def with_response_window(rows: TableRows, measure: Measure) -> Measure:
    """An SC-IAT's time-outs are often logged as errors: they are its slowest trials, and all as slow."""
    if measure.kind != "sciat" or measure.response_window or rows.recorded_latency is None:
        return measure
    own = rows.candidates & rows.answered & rows.belongs(measure, measure.a.test + measure.b.test)
    latency, correct = rows.recorded_latency[own], rows.correct[own]
    slowest = latency[latency >= latency.max(initial=0) - _TIMER_SLACK]
    slowest = slowest[slowest > latency[correct].max(initial=0)]
    return measure.replace(response_window=slowest.min()) if correct.any() and len(slowest) >= 5 else measure


def _names_pairings(rows: TableRows, name: str) -> bool:
    """Whether a column's labels are the pairings, and not positions, groups of people or kinds of trial."""
    column = rows.column(name)
    measures = measures_from_labels(column.categories.tolist())
    if not measures or is_positional(measures[0]):
        return False
    if measures[0].a.practice or side_of(measures[0].a.name) is not None:
        return True
    filled = rows.in_task_order(column.codes >= 0)
    person = rows.ids.codes[filled]
    stretches = changes(person, column.codes[filled]).sum()
    return bool(changes(person).sum() < stretches <= len(filled) / SHORTEST_BLOCK)


def _latency(table: Table, rivals: list[str]) -> str | None:
    """The likeliest, unless another of such a name holds other values: then it has to be asked."""
    values = [cells.numbers(cells.column(table.frame, name)) for name in rivals[: 3 * (len(rivals) > 1)]]
    same = all(np.allclose(values[0], other, equal_nan=True) or np.isnan(other).all() for other in values[1:])
    return rivals[0] if rivals and same else None


def _counts_key_presses(rows: TableRows) -> bool:
    """Elsewhere "attempt" counts whole sessions; key presses go up only after an error, for a row or two."""
    assert rows.attempt is not None
    later = rows.attempt > 1
    stretches = (changes(later.view(np.int8)) & later).sum()
    return bool((rows.attempt == 1).any() and later.sum() <= 4 * stretches)


def _repeats_after_errors(rows: TableRows) -> bool:
    """Whether a trial's number comes again just after its errors, as when each key press has a row."""
    if not (rows.counter and rows.columns.accuracy and rows.columns.latency):
        return False
    at = rows.in_task_order(rows.candidates)
    again = ~changes(rows.ids.codes[at], rows.blocks.codes[at], rows.column(rows.counter).codes[at])
    again &= rows.column(rows.counter).codes[at] >= 0
    if not 0 < again.sum() < 0.4 * len(at):
        return False
    accuracy = rows.accuracy.codes[at]
    wrong = (accuracy != np.bincount(accuracy + 1).argmax() - 1)[:-1] & (accuracy[:-1] >= 0)
    return bool((wrong & again[1:]).sum() > 0.8 * max(wrong.sum(), again.sum()))


def _steady(rows: TableRows, name: str) -> bool:
    """Whether a column stays the same through a block, as a start time does and a time stamp does not."""
    column = rows.column(name)
    if len(column.categories) < 2:
        return False
    cell = (rows.ids.codes.astype(np.int64) + 1) * (len(rows.blocks.categories) + 1) + rows.blocks.codes + 1
    opens = changes(cell, column.codes)
    visits = pd.DataFrame({"cell": cell[opens], "value": column.codes[opens]}).drop_duplicates()
    return name == FILE or len(visits) <= len(rows) / 6


def _unit(rows: TableRows) -> Literal["ms", "s"] | None:
    step = 1 if np.count_nonzero(rows.scored) < 100_000 else 101  # a prime, so that no pattern keeps in step
    times = rows.latencies(np.flatnonzero(rows.scored[::step]) * step)
    times = times[~np.isnan(times)]
    typical = np.median(times) if len(times) else 0
    return "s" if 0.1 <= typical <= 10 else "ms" if 100 <= typical <= 10_000 else None
