"""Applying a mapping: a table becomes trials, and every row is accounted for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from .. import memory
from ..arrays import Chosen, Flags, Floats, Ints
from ..settings import Measure, Settings
from ..study import Study
from ..table import FILE, Table, cells
from ..table.stretches import changes, places
from ..text import counted, listed, some_of
from ..trials import SINGLE_TASK, Trials
from . import copies, doubts
from .absence import without_training, without_trials
from .columns import one_spelling
from .doubts.blocks import out_of_order
from .flaws import find_flaws
from .order import swapped_people
from .people import Picked, list_participants, pick, resolve_runs
from .rows import TableRows
from .sequence import with_known_order

_MAX_BRIEF_PAIRS = 20


def build_study(table: Table, settings: Settings) -> Study:
    """Raises a Question where a guess could change a score, and an InputError for other faults."""
    memory.tidy_after(len(table.frame))
    rows = TableRows(table, settings.mapping)
    for doubt in doubts.about_rows(rows):
        raise doubt
    study = doubts.proved(rows, *_applied(rows, settings))
    del rows
    memory.tidy_after(len(table.frame))
    return study


def _applied(rows: TableRows, settings: Settings) -> tuple[Study, int]:
    """The study, and how many IDs have several runs."""
    table, mapping = rows.table, rows.mapping
    usable, row_counts = _usable(rows)
    row_notes = list(_notes(rows, row_counts))
    picked = {measure.name: pick(rows, measure, usable) for measure in mapping.measures}
    picked, repeated, notes = resolve_runs(rows, picked)
    order = pd.unique(rows.ids.codes[rows.id_stretches])
    order = order[order >= 0]
    participants, file_ids, first_position = list_participants(
        rows.ids.categories, order, list(picked.values())
    )
    memory.tidy_after(len(rows))
    trials, singles, flaws, tool_scores, order_notes = {}, {}, {}, {}, {}
    used = np.zeros((2, len(rows)), dtype=bool)
    for measure in mapping.measures:
        scored, single, unknown_order = _placed(
            rows, measure, picked.pop(measure.name), first_position, file_ids
        )
        memory.tidy_after(len(rows))
        used[0][scored.at], used[1][single.at] = True, True
        own = _trials(rows, measure, participants, scored, beside=single)
        if len(single.row):
            singles[measure.name] = _trials(rows, measure, participants, single, beside=scored)
        own, order_notes[measure.name] = with_known_order(rows, measure, own)
        trials[measure.name], surplus = _in_blocks(rows, measure, own)
        flaws[measure.name] = unknown_order | surplus | find_flaws(rows, own)
        if mapping.columns.tool_score:
            tool_scores[measure.name] = _last_values(rows, mapping.columns.tool_score, own)

    in_scored, in_single = (int(np.count_nonzero(each)) for each in (used[0], used[1] & ~used[0]))
    row_counts = {
        "trials in scored blocks": in_scored,
        "trials in single-task blocks": in_single,
    } | row_counts
    row_counts["in other blocks, or in runs that are not used"] = len(rows) - sum(row_counts.values())
    row_counts = {what: count for what, count in row_counts.items() if count}
    untrained = {name: without_training(rows, trials[name], singles.get(name)) for name in trials}
    for measure in mapping.measures:
        flaws[measure.name] |= without_trials(rows, measure, trials, file_ids, usable)
        if (skipped := untrained[measure.name]).any():
            notes.append(
                f"{measure.name}: {counted(skipped.sum(), 'participant lacks', 'participants lack')} a "
                f"training block that the others have ({listed(participants[skipped])})."
            )
    notes = [*table.notes, *notes, *row_notes, *filter(None, order_notes.values())]
    made = (participants, file_ids, rows.ids, trials, singles, flaws, untrained, tool_scores, row_counts)
    return Study(table, settings, *made, tuple(notes)), repeated


def _placed(
    rows: TableRows, measure: Measure, own: Picked, first_position: Ints, file_ids: pd.Index
) -> tuple[Picked, Picked, dict[int, str]]:
    """The scored and the single-task rows, with each run as a person and each slot as that person had it.

    Also says whose order of blocks cannot be told.
    """
    own = replace(own, person=cells.looked_up(own.person, first_position.astype(np.int32), -1) + own.run)
    if (own.person[1:] < own.person[:-1]).any():
        own = own.take(np.argsort(own.person, kind="stable").astype(np.int32))
    single = own.slot == SINGLE_TASK
    swapped, unknown_order = swapped_people(rows, measure, own.row, own.person, file_ids)
    if swapped.any():
        own = replace(own, slot=own.slot ^ (cells.flagged(own.person, swapped) & ~single))
    return own.take(~single) if single.any() else own, own.take(single), unknown_order


def _trials(rows: TableRows, measure: Measure, participants: pd.Index, own: Picked, beside: Picked) -> Trials:
    """Stimuli and categories have the same codes as in the trials `beside` these."""

    def labels(name: str | None) -> pd.Categorical | None:
        if name is None:
            return None
        column = one_spelling(rows.column(name))
        codes, size = column.codes[own.at], len(column.categories)
        used = cells.label_counts(codes, size) + cells.label_counts(column.codes[beside.at], size) > 0
        return cells.from_codes(codes, column.categories.where(used)) if used.any() else None

    latency, first_latency = _latencies(rows, own.at)
    return Trials(
        participants=participants,
        pairs=2 if measure.has_practice else 1,
        participant=own.person,
        condition=np.where(own.slot == SINGLE_TASK, own.slot, own.slot & 1),
        pair=np.maximum(own.slot >> 1, 0),
        correct=rows.correct[own.at],
        latency=latency,
        first_latency=first_latency,
        stimulus=labels(rows.mapping.columns.stimulus),
        category=labels(rows.mapping.columns.category),
        warm_up=None,
        row=own.row,
    )


def _notes(rows: TableRows, row_counts: dict[str, int]) -> Iterator[str]:
    if copied := row_counts.get(copies.WHOLE):
        yield (
            f"{counted(copied, 'row repeats', 'rows repeat')} a participant's trials exactly. Copies "
            "count once."
        )
    if rows.columns.accuracy is None:
        yield (
            "The data do not say which responses were errors. Only scores that need no penalty can be given."
        )
    if rows.mapping.unit == "mixed":
        yield "Some latencies are in seconds and some in milliseconds. Each was read by its size."
    if (nameless := rows.scored & rows.answered & (rows.ids.codes < 0)).any():
        place = rows.table.place(int(np.argmax(nameless)))
        yield (
            f"{counted(nameless.sum(), 'trial has', 'trials have')} no participant ID and cannot be "
            f"scored, from {place} on."
        )
    block, ids = rows.blocks.codes, rows.ids.codes
    stray = ~rows.scored[1:-1] & rows.scored[:-2] & (block[:-2] == block[2:]) & (block[1:-1] != block[2:])
    at = np.flatnonzero(stray) + 1
    if len(at):
        before, own, after = ids[at - 1], ids[at], ids[at + 1]
        inside = (rows.possible & rows.answered)[at] & (before == own) & (own == after)
        at = at[inside]
    if len(at) and not rows.disorder:
        yield (
            f"{counted(len(at), 'trial stands', 'trials stand')} in the middle of a scored block under "
            "another label or "
            f"none, and cannot be scored, from {rows.table.place(int(at[0]))} on."
        )
    if (unanswered := rows.scored & ~rows.answered).any():
        files = rows.column(FILE)
        blank = cells.counts(files[unanswered]).index.difference(cells.counts(files[rows.answered]).index)
        if len(blank) and not rows.table.software:
            columns = '" or "'.join(filter(None, (rows.columns.latency, rows.columns.accuracy)))
            yield (
                f'{counted(len(blank), "file has", "files have")} nothing in "{columns}" '
                f"({some_of(blank.tolist())}). "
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


def _latencies(rows: TableRows, at: Chosen) -> tuple[Floats | None, Floats | None]:
    """These rows' latencies to the correct key, as far as they are known, and to the first key."""
    recorded, attempt = rows.latencies(at) if rows.columns.latency else None, rows.attempt
    if recorded is None or attempt is None or not (attempt > 1).any():
        return recorded, None if rows.first_latency is None else rows.first_latency[at]
    presses, opens = rows.presses
    combine = np.add if rows.mapping.attempts == "added" else np.maximum
    latency = rows.latencies(slice(None))
    latency[presses[opens]] = combine.reduceat(np.nan_to_num(latency[presses]), opens)
    return latency[at], recorded


def _in_blocks(rows: TableRows, measure: Measure, trials: Trials) -> tuple[Trials, dict[int, str]]:
    """Mark warm-up trials, and pair a Brief IAT's nth A with its nth B. Also says who has too many."""
    if measure.warm_up_trials and len(trials):
        trials = replace(trials, warm_up=_places_in_blocks(rows, measure, trials) < measure.warm_up_trials)
    if not measure.task.blocks_recur or not len(trials):
        return trials, {}
    opens = rows.opens_stretch(trials.participant, trials.row)
    blocks = pd.DataFrame({"person": trials.participant[opens], "condition": trials.condition[opens]})
    pair = blocks.groupby(["person", "condition"]).cumcount().to_numpy()[np.cumsum(opens) - 1]
    last = np.maximum.reduceat(pair, trials.starts[:-1][np.diff(trials.starts) > 0])
    # The task has two pairs or more, so where most people have one and some have more, most people quit.
    pairs = max(int(np.sort(last)[len(last) // 2]), min(int(pair.max()), 1)) + 1
    if pairs > _MAX_BRIEF_PAIRS:
        raise out_of_order(rows.table.name, rows.disorder or "the blocks are mixed up")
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
    filled = ~cells.is_any_of(column, cells.MISSING)
    values = pd.Series(cells.numbers(column)[filled]).groupby(trials.participant[filled]).last(skipna=False)
    return np.asarray(values.reindex(range(len(trials.participants))), dtype=np.float64)
