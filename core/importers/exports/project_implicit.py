"""Project Implicit's trial files. Blocks are numbered by position, so they are scored by their pairing."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Ints, each_piece, on_cores
from ...settings import Columns, Rows
from ...table import Table, cells
from ...table.cells import Column
from ...table.names import Header
from ...table.stretches import changes, combined, whole_stretches
from ..proposals import proposal, with_columns
from ..sheets import Sheet
from .pairings import BLOCK, by_pairing

_NEEDED = ("session_id", "block_pairing_definition", "trial_latency", "trial_error")
_DUPLICATE = Rows(column="duplicate", value="yes")


def recognises(sheet: Sheet) -> bool:
    header = Header(sheet.cells.column_names)
    return all(_find(header, name) for name in _NEEDED) and bool(_block_names(header))


def _find(header: Header, name: str) -> str | None:
    """Some exports end the names of text columns in _S."""
    return header.find(name, f"{name}_s")


def _block_names(header: Header) -> list[str]:
    return [found for name in ("block_name", "block_number") if (found := _find(header, name))]


def convert(table: Table) -> Table:
    header = Header(table.frame.columns)
    session, pairing, latency, error = (str(_find(header, name)) for name in _NEEDED)
    task, turn, stimulus = (_find(header, name) for name in ("task_name", "task_number", "trial_name"))
    frame, counted = (
        _in_presented_order(table.frame, session, header),
        header.has("block_number", "trial_number"),
    )

    def columns(*names: str | None) -> list[Column]:
        return [cells.column(frame, name) for name in names if name]

    tasks = columns(task)[0] if task and len(cells.counts(columns(task)[0])) > 1 else None
    run = [each.codes for each in columns(session, task, turn)]
    paired = by_pairing(columns(pairing)[0], columns(_block_names(header)[-1])[0], run, tasks)
    added = dict(paired.columns)
    response, trial = _find(header, "trial_response"), _find(header, "trial_number")
    if stimulus and response:
        errors = columns(error)[0]
        correct = cells.with_label(errors, cells.label_numbers(errors.categories) == 0)
        added["category"] = _categories(
            columns(task if tasks is not None else None, stimulus), cells.only(columns(response)[0], correct)
        )
    if trial:
        # The server sometimes stores a trial twice. Only rows that agree in all of this are the same trial.
        same = columns(session, task, turn, *_block_names(header), pairing, trial, stimulus, latency, error)
        repeated = _repeated([each.codes for each in same], columns(trial)[0].codes if counted else None)
        added[_DUPLICATE.column] = cells.from_codes(repeated, ["no", _DUPLICATE.value])
    frame = with_columns(frame, added)
    roles = Columns(
        participant=(session,),
        block=(BLOCK,),
        latency=latency,
        accuracy=error,
        stimulus=stimulus,
        category="category" if "category" in added else None,
        measure=None if tasks is None else task,
        session=(turn,) if turn else (),
        block_number=_block_names(header)[-1],
    )
    mapping = proposal(frame, roles, paired.measures, "ms", marks_errors=True)
    return replace(
        table,
        frame=frame,
        software="Project Implicit",
        proposal=mapping.replace(drop=[_DUPLICATE] if trial else []),
        block_numbers=_block_names(header)[0],
        notes=(*table.notes, *paired.notes),
    )


def _in_presented_order(frame: pd.DataFrame, session: str, header: Header) -> pd.DataFrame:
    """Rows are exported in the order in which the server stored them."""
    people = cells.column(frame, session).codes  # numbered as they first appear
    counted = (
        header.present("task_number", "block_number", "trial_number") if header.has("block_number") else []
    )
    counters = [cells.column(frame, name) for name in counted]
    ranks = [np.unique(cells.label_numbers(each.categories), return_inverse=True)[1] for each in counters]
    order = np.arange(len(frame), dtype=np.int32)
    if (people[1:] < people[:-1]).any():
        order = order[np.argsort(people, kind="stable")]
        people = people[order]

    def sort(piece: slice) -> None:
        rows = order[piece]
        places = (
            cells.looked_up(each.codes.take(rows), rank, len(rank))
            for each, rank in zip(counters, ranks, strict=True)
        )
        order[piece] = rows[np.argsort(combined(people[piece], *places), kind="stable")]

    on_cores(sort, whole_stretches(people, 1 << 18))
    return frame if (order[1:] > order[:-1]).all() else cells.reordered(frame, order)


def _repeated(codes: list[Ints], sorted_trial: Ints | None) -> Ints:
    """1 for each row that an earlier one of its person equals. In sorted rows, those share a stretch."""
    repeated = np.zeros(len(codes[0]), dtype=np.int8)
    for piece in whole_stretches(codes[0]):
        at = np.arange(piece.start, piece.stop)
        if sorted_trial is not None:
            opens = changes(sorted_trial[piece])
            at = at[~(opens & np.append(opens[1:], True))]
        repeated[at] = pd.Index(combined(*(each[at] for each in codes))).duplicated()
    return repeated


def _categories(stimulus: list[Column], right_response: Column) -> Column:
    """A stimulus's category is the one that all its right responses name: "Math/Male" and "Math/Female"."""
    items = cells.joined(stimulus)
    width = len(right_response.categories) + 1

    def pairs(piece: slice) -> list[int]:
        numbered = items.codes[piece] * np.int64(width) + right_response.codes[piece] + 1
        return list(pd.unique(numbered).tolist())

    seen = {divmod(pair, width) for found in each_piece(pairs, len(items)) for pair in found}
    named: dict[int, set[str]] = {}
    for item, response in seen:
        if response:
            words = {word.strip() for word in right_response.categories[response - 1].split("/")}
            named[item] = named.get(item, words) & words
    shared = [named.get(item, set()) for item in range(len(items.categories))]
    return cells.from_codes(items.codes, [words.pop() if len(words) == 1 else None for words in shared])
