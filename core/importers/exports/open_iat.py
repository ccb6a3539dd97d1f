"""PsychoPy and Pavlovia's openIAT: five blocks, of which the two combined ones are scored.

Online, a block's name stands in a row of its own after its trials, and is missing for the last block.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Flags, Ints
from ...settings import Columns, Condition, Measure
from ...table import FILE, FIRST_CONDITION, Table, cells
from ...table.cells import Column
from ...table.names import Header
from ...tasks import TASKS
from ..proposals import file_stem, first_condition, ids_or_file_names, proposal, with_columns
from ..sheets import Sheet

_ATTRIBUTES = "pos_neg_train.xlsx"
_CONGRUENT, _INCONGRUENT = ("cong_train.xlsx", "cong_test.xlsx"), ("incong_train.xlsx", "incong_test.xlsx")
_ORDERS = {1: (_ATTRIBUTES, *_CONGRUENT, *_INCONGRUENT), 2: (_ATTRIBUTES, *_INCONGRUENT, *_CONGRUENT)}
_SINGLE_BLOCKS = (_ATTRIBUTES, _CONGRUENT[0], _INCONGRUENT[0])
_SPELLINGS = {file_stem(name): name for name in _ORDERS[1]}


def recognises(sheet: Sheet) -> bool:
    """A run that was given up during the instructions has none of the trial columns."""
    header = Header(sheet.cells.column_names)
    return header.has("order") and (
        header.has("instruct_pages.thisN", "instruct_text")
        or header.has("trials.thisN", "CorrAns", "stimWord", "stimImage")
    )


def convert(table: Table) -> Table:
    frame, header = table.frame, Header(table.frame.columns)

    def filled(*names: str) -> Column:
        found = [cells.column(frame, name) for name in header.present(*names)]
        return cells.first_filled(found) if found else cells.from_codes(np.full(len(frame), -1), [])

    ids = ids_or_file_names(frame, header.find("participant"))
    run = cells.groups(cells.column(frame, FILE), ids, filled("date"))
    block, is_trial = _number_blocks(run, cells.numbers(filled("trials.thisN")))
    stated = cells.relabel(
        filled("conds_file"), lambda name: _SPELLINGS.get(cells.fold(file_stem(name)), name)
    )
    labels, numbers = _name_blocks(block, run, stated, cells.numbers(filled("order")))
    blocks = cells.from_codes(np.where(is_trial, block, -1), labels)
    stimulus = cells.only(filled("stimWord", "stimImage"), is_trial)
    sides = [
        cells.take(label, _row_stating(label, block)[block])
        for label in map(filled, ("label_left", "label_right"))
    ]
    single = cells.is_any_of(blocks, _SINGLE_BLOCKS)
    added = {
        "participant": ids,
        "block": blocks,
        "block number": cells.from_codes(np.where(is_trial, block, -1), numbers),
        FIRST_CONDITION: first_condition(
            run, cells.is_any_of(blocks, _CONGRUENT), cells.is_any_of(blocks, _INCONGRUENT)
        ),
        "stimulus": stimulus,
        "category": _categories(stimulus, cells.only(filled("CorrAns"), single), sides),
        "rt": filled("rt", "key_resp.rt"),
        "corr": filled("corr", "key_resp.corr"),
    }
    frame = with_columns(frame.drop(columns=list(header.present("participant", "rt", "corr"))), added)
    roles = Columns(
        participant=("participant",),
        block=("block",),
        latency="rt",
        accuracy="corr",
        stimulus="stimulus",
        category="category",
        session=(FILE, *header.present("date")),
    )
    measure = Measure(
        name=TASKS["iat"].name,
        a=Condition(name="congruent", test=_CONGRUENT[1:]),
        b=Condition(name="incongruent", test=_INCONGRUENT[1:]),
        single_blocks=_SINGLE_BLOCKS,
        errors_corrected=False,
    )
    found = set(blocks.categories)
    own_blocks = found.isdisjoint(measure.blocks) and not found <= {*_ORDERS[1], "1"}
    return replace(
        table,
        frame=frame,
        software="PsychoPy openIAT",
        proposal=proposal(frame, roles, [] if own_blocks else [measure], "s"),
        block_numbers="block number",
    )


def _number_blocks(run: Ints, counter: np.ndarray) -> tuple[Ints, Flags]:
    """Each row's block, counted over the table, and whether it is a trial.

    A block opens where the trial counter falls back, and takes in the rows after its trials.
    """
    is_trial = ~np.isnan(counter)
    rows = np.flatnonzero(is_trial)
    opens = np.diff(run, prepend=-1) != 0
    opens[rows] |= (np.diff(counter[rows], prepend=np.inf) <= 0) | (np.diff(run[rows], prepend=-1) != 0)
    # The instructions before a run's first trial are a block of their own, without trials.
    block = np.cumsum(opens) - 1
    has_trials = np.bincount(block, is_trial) > 0
    return np.where(has_trials[block], (np.cumsum(has_trials) - 1)[block], -1), is_trial


def _row_stating(column: Column, block: Ints) -> Ints:
    """For each block, the first of its rows that has something in this column; -1 if none, and at the end."""
    rows = np.flatnonzero((column.codes >= 0) & (block >= 0))[::-1]
    found = np.full(block.max() + 2, -1)
    found[block[rows]] = rows
    return found


def _name_blocks(block: Ints, run: Ints, stated: Column, order: np.ndarray) -> tuple[list[str], list[str]]:
    """Each block's name and its number in its run. The names that a run states outweigh its `order`."""
    first_rows = np.unique(block, return_index=True)[1][int(block.min() < 0) :]
    names = cells.take(stated, _row_stating(stated, block)[:-1]).astype(object)
    by_run: dict[int, list[int]] = {}
    for number, owner in enumerate(run[first_rows].tolist()):
        by_run.setdefault(owner, []).append(number)
    labels, numbers = [""] * len(first_rows), [""] * len(first_rows)
    for own in by_run.values():
        said = {at: names[number] for at, number in enumerate(own) if isinstance(names[number], str)}
        fitting = {key: usual for key, usual in _ORDERS.items() if said.items() <= set(enumerate(usual))}
        first_row = int(first_rows[own[0]])
        usual = next(iter(fitting.values())) if len(fitting) == 1 else fitting.get(order[first_row], ())
        # With one block that cannot be named, the others' names would hide that it is left out.
        named = len(said) == len(own) or len(own) <= len(usual)
        for at, number in enumerate(own):
            numbers[number] = str(at + 1)
            labels[number] = (said.get(at) or usual[at]) if named else numbers[number]
    return labels, numbers


def _categories(stimulus: Column, key: Column, sides: list[Column]) -> Column:
    """From the single blocks, whose labels read like "A = Positive"."""
    seen = pd.DataFrame({"stimulus": stimulus, "key": key, "left": sides[0], "right": sides[1]})
    known: dict[str, str] = {}
    for name, answer, *labels in seen.dropna().drop_duplicates().itertuples(index=False):
        for letter, _, category in (label.partition("=") for label in labels):
            if cells.fold(letter) == cells.fold(answer):
                known.setdefault(name, " ".join(category.split()))
    return cells.relabel(stimulus, known.get)
