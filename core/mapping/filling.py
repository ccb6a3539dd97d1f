"""IDs and labels that stand in one row, and hold for the trials below or above it."""

from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from ..arrays import Flags, Ints
from ..table import FILE
from ..table.cells import Column, from_codes
from ..table.names import mentions
from ..table.stretches import SHORTEST_BLOCK, carried, changes
from .sample import MOST_LABELS

if TYPE_CHECKING:
    from .rows import TableRows

Way = Literal["down", "up"]

_LOOKED_AT = 20_000  # rows


def ids(rows: TableRows, name: str) -> Column:
    """A file that states its one ID only once, or each ID above that person's trials, has it in every row."""
    column, files = rows.table.columns[name], rows.table.columns[FILE].codes
    if not (blank := column.codes < 0).any():
        return column
    stated = pd.Series(column.codes[~blank]).groupby(files[~blank]).agg(["min", "max", "size"])
    once = stated[(stated["min"] == stated["max"]) & (stated["size"] < 4)]["min"]
    if len(once) < len(stated):
        ways = [rows.mapping.fill] if rows.mapping.fill else _ways(column, rows.timed, files)
        if len(ways) == 1:
            return filled(column, ways[0], files)
    only = once.reindex(range(files.max() + 1), fill_value=-1).to_numpy()
    return from_codes(np.where(blank, only[files], column.codes), column.categories)


def has_gaps(column: Column) -> bool:
    return bool(column.codes[:SHORTEST_BLOCK].min() < 0)


def stated_once(rows: TableRows) -> dict[str, list[Way]]:
    """The columns whose labels stand in single rows, and the ways in which those may apply to trials."""
    found = {}
    for name, column in rows.table.columns.items():
        if (
            1 < len(column.categories) <= MOST_LABELS
            and has_gaps(column)
            and name not in rows.columns.participant
        ):
            ways, chosen = _ways(column, rows.timed, rows.ids.codes), name in rows.columns.block
            on_trials = ways == ["down"] and rows.timed[column.codes >= 0].all()
            if ways and (chosen or on_trials or mentions("block", name)):
                found[name] = [rows.mapping.fill] if rows.mapping.fill and chosen else ways
    return found


def _ways(column: Column, timed: Flags, within: Ints) -> list[Way]:
    """None, unless the values stand alone among many trials. Both, unless their places show which."""
    stated = column.codes[:_LOOKED_AT] >= 0
    count = np.count_nonzero(stated)
    if (
        not 0 < count <= len(stated) / SHORTEST_BLOCK
        or np.count_nonzero(stated[1:] & stated[:-1]) > 0.3 * count
    ):
        return []
    at = np.flatnonzero(stated | timed[:_LOOKED_AT])
    if len(at) < SHORTEST_BLOCK * count:
        return []
    opens = changes(within[at])
    ends: dict[Way, Flags] = {"down": opens, "up": np.roll(opens, -1)}
    return [way for way, rows in ends.items() if stated[at][rows].mean() >= 0.75] or list(ends)


def filled(column: Column, way: Way, within: Ints) -> Column:
    step = -1 if way == "up" else 1
    codes = carried(column.codes[::step], changes(within[::step]))[::step]
    return pd.Categorical.from_codes(codes, dtype=column.dtype, validate=False)
