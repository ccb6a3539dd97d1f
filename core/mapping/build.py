"""Applying a mapping: a table becomes trials, and every row is accounted for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Chosen, Flags, Floats, Ints
from ..errors import InputError
from ..importers import cells
from ..importers.table import FILE, Table
from ..settings import Measure, Settings
from ..study import Study
from ..text import some_of
from ..trials import SINGLE_TASK, Trials
from . import questions
from .checks import check_measures
from .flaws import find_flaws
from .order import swapped_people
from .people import list_participants, pick, resolve_runs
from .rows import TableRows, changes, one_spelling, places

_MAX_BRIEF_PAIRS = 20


def build_study(table: Table, settings: Settings) -> Study:
    """Raises a Question where a guess could change a score, and an InputError for other faults."""
    mapping = settings.mapping
    rows = TableRows(table, mapping)
    rows.check_columns()
    check_measures(rows)
    questions.ask_first(rows)

    usable, row_counts = _usable(rows)
    picked = {measure.name: pick(rows, measure, usable) for measure in mapping.measures}
    picked, notes = resolve_runs(rows, picked)
    order = pd.unique(rows.ids.codes[changes(rows.ids.codes) & (rows.ids.codes >= 0)])
    participants, file_ids, first_position = list_participants(
        rows.ids.categories, order, list(picked.values())
    )
    latency, first_latency = _latencies(rows)

    def labels(name: str | None, at: Chosen) -> pd.Categorical | None:
        if name is None:
            return None
        column = one_spelling(rows.column(name))
        codes = column.codes[at]
        used = cells.label_counts(codes, len(column.categories)) > 0
        return cells.from_codes(codes, column.categories.where(used)) if used.any() else None

    trials, singles, flaws, tool_scores = {}, {}, {}, {}
    used = np.zeros((2, len(rows)), dtype=bool)
    for measure in mapping.measures:
        own = picked[measure.name]
        position = first_position.astype(np.int32)[own.person]
        position += own.run
        if (position[1:] < position[:-1]).any():
            by_position = np.argsort(position, kind="stable")
            own, position = own.take(by_position), position[by_position]
        single = own.slot == SINGLE_TASK
        swapped, unknown_order = swapped_people(rows, measure, own.row, position, file_ids)
        condition = own.slot & 1
        if swapped.any():
            condition ^= swapped[position]
        condition[single] = SINGLE_TASK
        everything = Trials(
            participants=participants,
            pairs=2 if measure.kind == "iat" and measure.a.practice else 1,
            participant=position,
            condition=condition,
            pair=np.maximum(own.slot >> 1, 0),
            correct=rows.correct[own.at],
            latency=None if latency is None else latency[own.at],
            first_latency=None if first_latency is None else first_latency[own.at],
            stimulus=labels(mapping.columns.stimulus, own.at),
            category=labels(mapping.columns.category, own.at),
            warm_up=None,
            row=own.row,
        )
        if single.any():
            singles[measure.name] = everything.take(single)
            everything = everything.take(~single)
        trials[measure.name], surplus = _in_blocks(rows, measure, everything)
        flaws[measure.name] = unknown_order | surplus | find_flaws(rows, everything)
        if mapping.columns.tool_score:
            tool_scores[measure.name] = _last_values(rows, mapping.columns.tool_score, everything)
        used[0][own.at] |= ~single
        used[1][own.at] |= single

    scored, single_task = (int(np.count_nonzero(each)) for each in (used[0], used[1] & ~used[0]))
    row_counts = {"trials in scored blocks": scored, "trials in single-task blocks": single_task} | row_counts
    row_counts["in other blocks, or in runs that are not used"] = len(rows) - sum(row_counts.values())
    row_counts = {what: count for what, count in row_counts.items() if count}
    notes = [*table.notes, *notes, *_notes(rows)]
    return Study(
        table,
        settings,
        participants,
        file_ids,
        rows.ids,
        trials,
        singles,
        flaws,
        tool_scores,
        row_counts,
        tuple(notes),
    )


def _notes(rows: TableRows) -> Iterator[str]:
    if (nameless := rows.scored & rows.answered & (rows.ids.codes < 0)).any():
        place = rows.table.place(int(np.argmax(nameless)))
        yield f"{nameless.sum():,} trial(s) have no participant ID and are not scored, from {place} on."
    if (unanswered := rows.scored & ~rows.answered).any():
        files = rows.column(FILE)
        blank = cells.counts(files[unanswered]).index.difference(cells.counts(files[rows.answered]).index)
        if len(blank) and not rows.table.software:
            columns = '" or "'.join(filter(None, (rows.columns.latency, rows.columns.accuracy)))
            yield (
                f'{len(blank):,} file(s) have nothing in "{columns}" ({some_of(blank.tolist())}). '
                "If they use other columns, analyse them by themselves."
            )
    for measure in rows.mapping.measures:
        if window := measure.response_window:
            yield f"{measure.name}: time-outs (from {window:,.0f} ms on) are not scored."


def _usable(rows: TableRows) -> tuple[Flags, dict[str, int]]:
    """The rows that are answered trials, and how many of the others there are of each kind."""
    reasons = dict(rows.dropped)
    if rows.mapping.drop_first_rows:
        reasons["not trials (first row of a block)"] = rows.opens_block
    if rows.attempt is not None:
        reasons["not trials (no attempt number)"] = ~(rows.attempt >= 1)
        reasons["corrections of an error"] = rows.attempt > 1
    reasons["not trials (no block)"] = rows.blocks.codes < 0
    reasons["without a participant ID"] = rows.ids.codes < 0
    reasons["without a response"] = ~rows.answered
    usable, counts = np.ones(len(rows), dtype=bool), {}
    for reason, found in reasons.items():
        counts[reason] = int(np.count_nonzero(usable & found))
        usable &= ~found
    return usable, counts


def _latencies(rows: TableRows) -> tuple[Floats | None, Floats | None]:
    """Each row's latency to the correct key, as far as it is known, and to the first key."""
    recorded, attempt = rows.recorded_latency, rows.attempt
    if recorded is None or attempt is None or not (attempt > 1).any():
        return recorded, rows.first_latency
    presses = np.flatnonzero((attempt >= 1) & ~np.isnan(recorded))
    presses = presses[np.argsort(rows.ids.codes[presses], kind="stable")]
    opens = np.flatnonzero(
        (attempt[presses] == 1) | changes(rows.ids.codes[presses], rows.blocks.codes[presses])
    )
    combine = np.add if rows.mapping.attempts == "added" else np.maximum
    latency = recorded.copy()
    latency[presses[opens]] = combine.reduceat(recorded[presses], opens)
    return latency, recorded


def _in_blocks(rows: TableRows, measure: Measure, trials: Trials) -> tuple[Trials, dict[int, str]]:
    """Mark warm-up trials, and pair a Brief IAT's consecutive blocks. Also says who has too many."""
    if measure.warm_up_trials and len(trials):
        trials = replace(trials, warm_up=_places_in_blocks(rows, measure, trials) < measure.warm_up_trials)
    if measure.kind != "biat" or not len(trials):
        return trials, {}
    block = np.cumsum(rows.opens_stretch(trials.participant, trials.row)) - 1
    pair = (block - block[trials.starts[trials.participant]]) // 2
    last = trials.starts[1:][np.diff(trials.starts) > 0] - 1
    # The task has two pairs or more, so where most people have one and some have more, most people quit.
    pairs = int(max(np.sort(pair[last])[len(last) // 2], min(pair.max(), 1))) + 1
    if pairs > _MAX_BRIEF_PAIRS:
        problem = (
            "A Brief IAT is scored by consecutive blocks, and these rows are not in the order of the task."
        )
        raise InputError(problem, "Sort the file by participant, block and trial.", rows.table.name)
    surplus = np.unique(trials.participant[pair >= pairs]).tolist()
    reason = f"possibly two runs under one ID: more than the usual {2 * pairs} blocks"
    return replace(trials, pairs=pairs, pair=np.minimum(pair, pairs - 1).astype(np.int8)), dict.fromkeys(
        surplus, reason
    )


def _places_in_blocks(rows: TableRows, measure: Measure, trials: Trials) -> Ints:
    """Each trial's place in its block. An unanswered trial has a place, but a filler row has none."""
    posed = rows.candidates & rows.belongs(measure, measure.blocks)
    if (posed & ~rows.answered).sum() > 0.4 * posed.sum():
        posed &= rows.answered  # so many are screens between the trials
    person = np.full(len(rows), np.nan)
    person[trials.row] = trials.participant
    row = rows.in_task_order(posed)
    # An unanswered row belongs to the run that it leads into.
    run = pd.Series(person[row]).bfill().fillna(-1).to_numpy(np.intp)
    place = np.zeros(len(rows), dtype=np.intp)
    place[row] = places(rows.opens_stretch(run, row) | changes(rows.ids.codes[row]))
    return place[trials.row]


def _last_values(rows: TableRows, name: str, trials: Trials) -> Floats:
    """Each participant's last entry, since some programs keep a running score; NaN if it is no number."""
    column = rows.column(name)[trials.row]
    filled = ~cells.holds(column, cells.MISSING)
    values = pd.Series(cells.numbers(column)[filled]).groupby(trials.participant[filled]).last(skipna=False)
    return np.asarray(values.reindex(range(len(trials.participants))), dtype=np.float64)
