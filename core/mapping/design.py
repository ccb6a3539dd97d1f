"""The study as the mapping understands it: for each order that occurs, the blocks in sequence."""

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..study import Study
from ..table import cells
from ..table.stretches import carried, changes, combined, lengths, places
from .rows import TableRows

SINGLE_TASK, NOT_SCORED = "single task", "not scored"
COLUMNS = [
    "order",
    "participants",
    "position",
    "block",
    "measure",
    "use",
    "condition",
    "phase",
    "trials",
    "set_aside",
]

_MOST_BLOCKS = 60  # of one person


def design(study: Study) -> pd.DataFrame:
    """A row for each block of each order that participants had: by measure, the commonest order first.

    `use` is "A", "B", "single task" or "not scored", after any swap for the person's order. `trials` is the
    median number in the block, and `set_aside` counts its rows that are no answered trials.

    >>> core.design(core.load(core.simulate(participants=10, seed=1)))["participants"].unique().tolist()
    [5]
    """
    return draw(TableRows(study.table, study.settings.mapping), study)


def draw(rows: TableRows, study: Study | None) -> pd.DataFrame:
    """Without a study, as while a question is open, the labels are taken at their word."""
    at = rows.in_task_order((rows.blocks.codes >= 0) & (rows.ids.codes >= 0))
    is_trial = (rows.candidates & (rows.answered if rows.mapping.correct_values else rows.timed))[at]
    if (np.diff(rows.ids.codes[at]) < 0).any():
        order = np.argsort(rows.ids.codes[at], kind="stable")
        at, is_trial = at[order], is_trial[order]
    if rows.mapping.drop_first_rows:
        is_trial &= ~rows.opens_block[at]
    where = (
        rows.column(rows.columns.measure).codes[at] if rows.columns.measure else np.zeros(len(at), np.int8)
    )
    person, block = rows.ids.codes[at], rows.blocks.codes[at]
    opens = changes(person, block, where)
    if not is_trial.any():
        return pd.DataFrame(columns=COLUMNS)
    if rows.disorder or opens.mean() > 0.25:  # each block's rows are gathered where it first appears
        first, piece = np.unique(combined(person, where, block), return_index=True, return_inverse=True)[1:]
        piece = np.argsort(np.argsort(first))[piece]
    else:
        piece = np.cumsum(opens) - 1
    trials, size = np.bincount(piece[is_trial], minlength=piece.max() + 1), np.bincount(piece)
    row = np.zeros(len(trials), dtype=np.intp)
    row[piece[is_trial]] = at[is_trial]
    kept = np.flatnonzero(trials)
    kept = kept[places(changes(rows.ids.codes[row[kept]])) < _MOST_BLOCKS]
    row, trials, aside = row[kept], trials[kept], (size - trials)[kept]

    measure, side = _uses(rows, study, row)
    task = _tasks(rows, row, measure)
    by_task = np.lexsort((task, rows.ids.codes[row]))
    row, trials, aside = row[by_task], trials[by_task], aside[by_task]
    measure, side, task = measure[by_task], side[by_task], task[by_task]
    begins = changes(rows.ids.codes[row], task)
    kind = np.unique(combined(rows.blocks.codes[row], measure, side, task), return_inverse=True)[1]
    # Random weights make one number of each person's sequence.
    weights = np.random.default_rng(0).integers(1, 2**40, (2, max(int(kind.max()) + 1, _MOST_BLOCKS)))
    signature = np.add.reduceat(weights[0, kind] * weights[1, places(begins)], np.flatnonzero(begins))
    _, example, order, people = np.unique(
        signature, return_index=True, return_inverse=True, return_counts=True
    )
    rank = np.argsort(np.lexsort((example, -people, task[begins][example])))
    blocks = pd.DataFrame(
        {
            "order": np.repeat(rank[order] + 1, lengths(begins)),
            "position": places(begins) + 1,
            "code": rows.blocks.codes[row],
            "task": task,
            "measure": measure,
            "side": side,
            "trials": trials,
            "aside": aside,
        }
    )
    drawn = (
        blocks.groupby(["order", "position", "code", "task", "measure", "side"])
        .agg(participants=("trials", "size"), trials=("trials", "median"), set_aside=("aside", "sum"))
        .reset_index()
    )
    labels = rows.blocks.categories[drawn["code"].to_numpy()].tolist()
    described = [
        _described(rows, *each) for each in zip(labels, drawn["measure"], drawn["side"], strict=True)
    ]
    words = pd.DataFrame(described, columns=["use", "condition", "phase"])
    names = np.array([*(each.name for each in rows.mapping.measures), ""])
    return drawn.assign(block=labels, measure=names[drawn["task"]]).join(words)[COLUMNS]


def _tasks(rows: TableRows, row: Ints, measure: Ints) -> Ints:
    """Each block's measure, so that a battery is drawn task by task. Others go with the one they lead to."""
    places_used = [(each.where, label) for each in rows.mapping.measures for label in each.blocks]
    if len(set(places_used)) < len(places_used):
        return np.full(len(row), -1)  # measures that share blocks are one task
    ids = rows.ids.codes[row]
    return carried(carried(measure[::-1], changes(ids[::-1]))[::-1], changes(ids))


def _uses(rows: TableRows, study: Study | None, row: Ints) -> tuple[Ints, Ints]:
    """For these rows, the place of the first measure that scores them and its condition; -1 for none."""
    measure, side = np.full((2, len(row)), -1)
    for number, each in reversed(list(enumerate(rows.mapping.measures))):
        if study:
            trials = study.trials[each.name]
            condition = np.full(len(rows), -1, dtype=np.int8)
            condition[trials.row] = trials.condition
            own = condition[row]
        else:
            practised = each.task.scores_practice
            in_a, in_b = (rows.belongs(each, x.practice * practised + x.test)[row] for x in (each.a, each.b))
            own = np.select([in_a, in_b], [0, 1], -1).astype(np.int8)
        measure[own >= 0], side[own >= 0] = number, own[own >= 0]
    return measure, side


def _described(rows: TableRows, label: str, number: int, side: int) -> tuple[str, str, str]:
    def among(labels: tuple[str, ...]) -> bool:
        return cells.fold(label) in map(cells.fold, labels)

    measures = rows.mapping.measures
    if side < 0:
        return SINGLE_TASK if any(among(each.single_blocks) for each in measures) else NOT_SCORED, "", ""
    own = measures[number]
    phase = "" if not own.has_practice else "practice" if among(own.a.practice + own.b.practice) else "test"
    return "AB"[side], (own.a, own.b)[side].name, phase
