"""Trials spread over columns: a set of columns for each block, or for each trial."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from ...arrays import Flags, Ints
from ...table import Table, cells
from ...table.cells import Column
from ...table.names import named_like, role_of, words_of
from ...text import shared_start
from .. import limits
from ..exports.qualtrics import Survey
from ..proposals import with_columns

GROUP = "column group"

# The columns of one block or trial, by their role: {"latency": "key_resp_2.rt", "correct": "key_resp_2.corr"}
Slot = dict[str, str]

_ROLES = ("latency", "correct_key", "correct", "error", "key", "stimulus", "category", "block")
_VAGUENESS: dict[str | None, int] = {"key": 1, "stimulus": 1, "category": 1, "block": 2}
_TITLES = {"correct_key": "correct key"}
_FEWEST_TRIALS = 16  # of a person, where each has its own columns
_SHORTEST_BLOCK = 6
_LOOP = re.compile(r"(.+)[._]this_?n", re.IGNORECASE)


def split_name(name: str) -> tuple[str, str] | None:
    """The role that a word of a name suggests, and the rest of the name: "B3_rt_12" is latency, "B3 12"."""
    words = words_of(name)
    phrases = [(at, 1, role_of(word)) for at, word in enumerate(words)]
    for at, two in enumerate(pairwise(words)):
        # "reaction time" and "correct key" are one role, but "stim" in "stim.RT" belongs to the rest.
        if (role := role_of("".join(two))) != phrases[at + 1][2] or role_of(two[0]) == role:
            phrases.append((at, 2, role))
    found = [each for each in phrases if each[2] in _ROLES]
    if not found:
        return None
    # Where several words could be the role, the others name the block: "key_resp_2.corr", "block3_rt".
    at, size, role = min(found, key=lambda each: (_VAGUENESS.get(each[2], 0), -each[0] - each[1], -each[1]))
    return str(role), " ".join(words[:at] + words[at + size :])


def slots_of(names: list[str]) -> dict[str, Slot]:
    """The sets of columns that have a latency, by what their names share."""
    slots: dict[str, Slot] = {}
    for name in names:
        if found := split_name(name):
            slots.setdefault(found[1], {}).setdefault(found[0], name)
    return {rest: slot for rest, slot in slots.items() if "latency" in slot}


def has_trial_columns(names: list[str]) -> bool:
    return len(names) > _FEWEST_TRIALS and len(_numbered(slots_of(names))) >= _FEWEST_TRIALS


def _numbered(slots: dict[str, Slot]) -> dict[str, Slot]:
    return {rest: slot for rest, slot in slots.items() if re.search(r"\d", rest)}


def from_columns(table: Table) -> Table:
    """One row for each trial, with one column for each role. A table that is so already stays as it is."""
    names = list(table.columns)
    if sum(map(_may_be_latency, names)) < 2:
        return table
    slots = slots_of(names)
    latencies = {rest: table.columns[slot["latency"]] for rest, slot in slots.items()}
    timed = {rest: ~cells.is_any_of(column, cells.MISSING) for rest, column in latencies.items()}
    slots = {rest: slot for rest, slot in slots.items() if timed[rest].any()}
    if len(slots) < 2:
        return table
    in_a_row = np.sum([timed[rest] for rest in slots], axis=0)
    if np.median(in_a_row[in_a_row > 0]) >= _FEWEST_TRIALS:
        return _trial_by_trial(table, _numbered(slots) or slots)

    # PsychoPy saves a response twice, bare and under its loop's name, and times the instructions too.
    judged = {rest: slot for rest, slot in slots.items() if slot.keys() & {"correct", "error"}} or slots
    owner, names_apart = _in_turns({rest: timed[rest] for rest in sorted(judged, key=len)})
    apart = {rest: judged[rest] for rest in names_apart}
    if len(apart) > 1 and "" not in apart:
        return _block_by_block(table, apart, owner)
    if len(judged) > 1 and not named_like("block", names) and "" not in slots and _are_blocks(judged):
        return _side_by_side(table, judged)
    return table


def _may_be_latency(name: str) -> bool:
    return (split_name(name) or ("",))[0] == "latency"


def _are_blocks(slots: dict[str, Slot]) -> bool:
    """As against two times of one trial, which would share their accuracy."""
    judged = all(slot.keys() & {"correct", "error"} for slot in slots.values())
    return judged or all(re.search("comp|cong|block", rest, re.IGNORECASE) for rest in slots)


def short_names(names: list[str]) -> list[str]:
    """Without the words at the start that all share, unless only a number would be left."""
    split = [name.split() for name in names]
    shared = shared_start([words[:-1] for words in split])
    return [re.sub(r"(?<=\b[^\W\d]) (?=\d)", "", " ".join(words[shared:])) for words in split]


def _gathered(table: Table, slots: list[Slot], slot: Ints, row: Ints) -> dict[str, Column]:
    """For each role, the cells at these rows of these slots; empty where the slot is -1."""
    gathered = {}
    for role in (role for role in _ROLES if any(role in each for each in slots)):
        own = [table.columns[each[role]] if role in each else None for each in slots]
        labels, codes = list[str](), np.full((len(slots) + 1, len(table.frame)), -1, dtype=np.int32)
        for number, column in enumerate(own):
            if column is not None:
                codes[number] = np.where(column.codes < 0, -1, column.codes.astype(np.int32) + len(labels))
                labels += column.categories.tolist()
        gathered[_TITLES.get(role, role)] = cells.from_codes(codes[slot, row], labels)
    return gathered


def _block_by_block(table: Table, slots: dict[str, Slot], owner: Ints) -> Table:
    added = _gathered(table, list(slots.values()), owner, np.arange(len(owner)))
    added[GROUP] = cells.from_codes(owner, short_names(list(slots)))
    first = next(iter(slots.values()))["latency"]
    note = (
        f'{len(slots)} sets of columns, such as "{first}", were read as one. '
        f'"{GROUP}" says which a trial is in.'
    )
    # A column of the file's own that has a role's name already covers every block.
    added = {
        name: column for name, column in added.items() if not table.header.has(name) or name == "latency"
    }
    return replace(table, frame=with_columns(table.frame, added), notes=(*table.notes, note))


def _side_by_side(table: Table, slots: dict[str, Slot]) -> Table:
    rows = len(table.frame)
    slot, row = np.repeat(np.arange(len(slots)), rows), np.tile(np.arange(rows), len(slots))
    added = _gathered(table, list(slots.values()), slot, row)
    added[GROUP] = cells.from_codes(slot, short_names(list(slots)))
    used = [name for each in slots.values() for name in each.values()]
    frame = with_columns(table.frame.drop(columns=used).take(row), added)
    note = f'{len(slots)} blocks stood side by side, and were put under each other. "{GROUP}" names them.'
    return replace(table, frame=frame[added["latency"].codes >= 0], notes=(*table.notes, note))


def _trial_by_trial(table: Table, slots: dict[str, Slot]) -> Table:
    people = len(table.frame)
    limits.check(people * len(slots), limits.MAX_TRIALS_IN_CELLS, "trials", table.name)
    groups, trials = _groups_and_trials(list(slots))
    order = np.lexsort((np.array(trials), pd.factorize(np.array(groups))[0]))
    slot, row = np.tile(order, people), np.repeat(np.arange(people), len(slots))
    added = _gathered(table, list(slots.values()), slot, row)
    added["trial"] = cells.from_codes(slot, [str(number) for number in trials])
    if len(set(groups)) > 1:
        added[GROUP] = cells.from_codes(slot, short_names(groups))
    # Someone without any trial keeps one empty row, and so stays in the account.
    filled: Flags = np.any([added[role].codes >= 0 for role in added if role not in ("trial", GROUP)], axis=0)
    filled[:: len(slots)] |= ~filled.reshape(people, -1).any(axis=1)
    survey = Survey(table, [name for each in slots.values() for name in each.values()])
    long = survey.trials(row[filled], {name: column[filled] for name, column in added.items()}, describe=True)
    note = f"Each row held a person's trials in {len(slots):,} sets of columns. Each trial now has a row."
    return replace(long, notes=(*table.notes, note))


def _groups_and_trials(rests: list[str]) -> tuple[list[str], list[int]]:
    """In each name, the number that takes the most values counts the trials, and the rest is the block."""
    numbers = [re.findall(r"\d+", rest) or ["0"] for rest in rests]
    first, last = ({each[at] for each in numbers} for at in (0, -1))
    at = 0 if len(first) > len(last) else -1
    pattern = r"(?i)(\b(trial|t) )?\d+" + (r"(?=\D*$)" if at else "")
    return [re.sub(pattern, "", rest, count=1).strip() for rest in rests], [int(each[at]) for each in numbers]


def with_loops(table: Table) -> Table:
    """PsychoPy counts each loop in its own column. Where several take turns, a column says which ran."""
    loops = {found[1]: name for name in table.columns if (found := _LOOP.fullmatch(name))}
    if len(loops) < 2 or table.header.has("loop"):
        return table
    ran = {loop: ~cells.is_any_of(table.columns[name], cells.MISSING) for loop, name in loops.items()}
    owner, outer = _in_turns(ran)
    return (
        replace(table, frame=table.frame.assign(loop=cells.from_codes(owner, outer))) if outer[1:] else table
    )


def _in_turns(filled: dict[str, Flags]) -> tuple[Ints, list[str]]:
    """The fullest columns that are filled in different rows, and which of them each row has; -1 for none.

    A stray row that has several, such as one of totals, belongs to none.
    """
    owner, names = np.full(len(next(iter(filled.values()))), -1), list[str]()
    for name in sorted(filled, key=lambda name: -filled[name].sum()):
        rows, taken = filled[name], filled[name] & (owner != -1)
        if rows.sum() >= _SHORTEST_BLOCK and taken.sum() <= 0.06 * rows.sum():
            owner[rows], owner[taken] = len(names), -2
            names.append(name)
    return np.maximum(owner, -1), names
