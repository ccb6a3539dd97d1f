"""Whether the trials show which block came first. A sorted file gives a false order, or one for everyone."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..settings import Measure
from ..table import cells
from ..table.stretches import changes
from ..trials import Trials
from .order import is_positional
from .rows import TableRows

_SAMPLED_PEOPLE = 500


def with_known_order(rows: TableRows, measure: Measure, trials: Trials) -> tuple[Trials, str]:
    """The trials, marked with what their order shows; and a note of what it does not."""
    some = trials.of(slice(0, int(trials.participant[0]) + _SAMPLED_PEOPLE)) if len(trials) else trials
    within = ~changes(some.participant)[1:]
    doubt = rows.disorder or _alphabetical(rows, some, within)
    turns = within & (np.diff(some.condition) != 0)
    if not (doubt and turns.any()):
        return replace(trials, in_order=rows.in_order), ""
    known = any((np.diff(each)[turns] > 0).mean() > 0.95 for each in _clocks(rows, measure, some.row))
    lost = ["block order"] * (not known) + ["odd-even reliability", "Cronbach’s alpha"] * (not rows.in_order)
    note = (
        f"{measure.name}: the rows do not show the order of the task ({doubt}). "
        f"Left empty: {', '.join(lost)}. The file as it was exported, or a column that numbers the trials "
        "from first to last, would show it."
    )
    return replace(trials, in_order=rows.in_order, blocks_in_order=known), note * bool(lost)


def _alphabetical(rows: TableRows, some: Trials, within: np.ndarray) -> str:
    """A file sorted by block looks just like a study with one order for everyone."""
    if rows.table.software and not rows.columns.block_number:
        return ""
    ranks = np.argsort(cells.folded(rows.blocks.categories).argsort())
    block = rows.blocks.codes[some.row]
    steps = np.diff(ranks[block])[within]
    one_way = (steps >= 0).all() or (steps <= 0).all()
    return "everyone’s blocks stand in alphabetical order, as after sorting" * bool(one_way)


def _clocks(rows: TableRows, measure: Measure, at: Ints) -> Iterator[Floats | Ints]:
    """Numbers that rise as the task goes on, for these rows."""
    for name in filter(None, (rows.columns.block_number, rows.counter)):
        yield cells.numbers(rows.column(name)[at])
    if is_positional(measure, rows.columns.block):
        padded = [re.sub(r"\D", "", label).zfill(9) + label for label in cells.folded(rows.blocks.categories)]
        yield np.argsort(pd.Index(padded).argsort())[rows.blocks.codes[at]]
