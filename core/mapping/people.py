"""Which rows are whose: each measure's trials by participant, and by run where an ID has several."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Chosen, Flags, Ints, pieces
from ..settings import Measure
from ..table import cells
from ..text import counted, listed
from ..trials import SINGLE_TASK
from .rows import TableRows
from .runs import number_runs


@dataclass(frozen=True)
class Picked:
    """One measure's trial rows, sorted by the ID that the file gives them."""

    row: Ints
    at: Chosen  # the same rows, as the index that copies least
    person: Ints
    run: Ints
    slot: Ints  # pair * 2 + condition, or SINGLE_TASK

    def take(self, chosen: Flags | Ints) -> Picked:
        row = self.row[chosen]
        return Picked(row, row, self.person[chosen], self.run[chosen], self.slot[chosen])


def pick(rows: TableRows, measure: Measure, usable: Flags) -> Picked:
    parts = [measure.a.practice, measure.b.practice] if measure.has_practice else []
    parts += [measure.a.test, measure.b.test]
    slots = dict.fromkeys(map(cells.fold, measure.single_blocks), SINGLE_TASK)
    slots |= {cells.fold(label): slot for slot, labels in enumerate(parts) for label in labels}
    chosen = usable & rows.belongs(measure, tuple(slots))
    at: Chosen = _all_or(chosen)
    row, person = np.arange(len(rows), dtype=np.int32)[at], rows.ids.codes[at]
    if rows.restored_order is not None:
        at = row = rows.in_task_order(chosen).astype(np.int32)
        person = rows.ids.codes[at]
    elif (person[1:] < person[:-1]).any():
        at = row = row[np.argsort(person, kind="stable")]
        person = rows.ids.codes[at]
    label_slots = [slots.get(cells.fold(label), 0) for label in rows.blocks.categories]
    slot = cells.per_row(rows.blocks[at], np.array(label_slots, dtype=np.int8), 0)
    picked = Picked(row, at, person, np.broadcast_to(np.int8(0), len(row)), slot)
    pooled = rows.mapping.repeated_runs == "pool"
    return picked if pooled or (slot == SINGLE_TASK).all() else _with_runs(rows, measure, picked)


def _all_or(chosen: Flags) -> Flags | slice:
    return slice(None) if chosen.all() else chosen


def _with_runs(rows: TableRows, measure: Measure, picked: Picked) -> Picked:
    scored = picked.slot != SINGLE_TASK
    own = _all_or(scored)

    def of_trials(column: cells.Column) -> cells.Column:
        return column[picked.at][own]

    sessions = [rows.column(name) for name in rows.columns.session]
    counted_back = np.zeros(np.count_nonzero(scored), dtype=bool)
    if rows.counter and not rows.disorder:
        counter = of_trials(rows.column(rows.counter))
        values = cells.label_numbers(counter.categories)
        for piece in pieces(len(counter), 1 << 16):
            numbers = cells.looked_up(counter.codes[piece.start : piece.stop + 1], values, np.nan)
            counted_back[1:][piece] = numbers[1:] < numbers[:-1]
    runs = number_runs(
        picked.person[own],
        of_trials(rows.blocks).codes,
        picked.row[own],
        of_trials(cells.joined(sessions)).codes if sessions else None,
        counted_back,
        blocks_recur=measure.task.blocks_recur or bool(rows.disorder),
        sessions_apart=bool(rows.table.software),
    )
    if not runs.any():
        return picked
    # A single-task block belongs to the run that it leads into.
    run = np.zeros(len(scored), dtype=np.min_scalar_type(-int(runs.max()) - 2))
    run[scored] = runs
    repeated = np.bincount(picked.person[run > 0], minlength=len(rows.ids.categories)) > 0
    at = np.flatnonzero(cells.flagged(picked.person, repeated))
    run[at] = pd.Series(run[at]).where(scored[at]).groupby(picked.person[at]).bfill().fillna(0)
    return replace(picked, run=run)


def resolve_runs(rows: TableRows, picked: dict[str, Picked]) -> tuple[dict[str, Picked], int, list[str]]:
    """The runs that are scored, how many IDs have several, and a note on that."""
    repeated = np.unique(np.concatenate([own.person[own.run > 0] for own in picked.values()]))
    if not len(repeated):
        return picked, 0, []
    rule = rows.mapping.repeated_runs
    note = (
        f"{counted(len(repeated), 'ID has', 'IDs have')} more than one run "
        f"({listed(rows.ids.categories[repeated])}). "
    )
    if rule not in ("first", "last"):
        return (
            picked,
            len(repeated),
            [note + 'Each run is scored by itself, and later ones are marked "(run 2)" and so on.'],
        )
    kept = {}
    for name, own in picked.items():
        wanted = np.zeros(len(rows.ids.categories), dtype=own.run.dtype)
        if rule == "last":
            np.maximum.at(wanted, own.person, own.run)
        kept[name] = replace(own, run=np.zeros_like(own.run)).take(own.run == wanted[own.person])
    return kept, len(repeated), [note + f"Only the {rule} is scored."]


def list_participants(ids: pd.Index, order: Ints, picked: list[Picked]) -> tuple[pd.Index, pd.Index, Ints]:
    """Participants' names and file IDs in file order, and the position of each ID's first run."""
    runs = np.ones(len(ids), dtype=np.intp)
    for own in picked:
        later = own.run > 0
        np.maximum.at(runs, own.person[later], own.run[later] + 1)
    first_position = np.zeros(len(ids), dtype=np.intp)
    first_position[order] = np.cumsum(runs[order]) - runs[order]
    file_ids = ids.take(np.repeat(order, runs[order]))
    if runs.max(initial=1) == 1:
        return file_ids, file_ids, first_position
    names = file_ids.tolist()
    for person in np.flatnonzero(runs > 1).tolist():
        for run in range(1, runs[person]):
            name = f"{ids[person]} (run {run + 1})"
            while name in ids:
                name += "*"
            names[first_position[person] + run] = name
    return pd.Index(names, dtype="str"), file_ids, first_position
