"""IDs and labels that stand in one row, and hold for the trials below or above it."""

from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Flags, Ints
from ..importers.cells import Column
from .stretches import SHORTEST_BLOCK, carried, changes

Way = Literal["down", "up"]

_LOOKED_AT = 20_000  # rows


def ways_to_fill(column: Column, timed: Flags, within: Ints) -> list[Way]:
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
    return [way for way, rows in ends.items() if stated[at][rows].mean() > 0.8] or list(ends)


def filled(column: Column, way: Way, within: Ints) -> Column:
    step = -1 if way == "up" else 1
    codes = carried(column.codes[::step], changes(within[::step]))[::step]
    return pd.Categorical.from_codes(codes, dtype=column.dtype, validate=False)
