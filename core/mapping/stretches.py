"""Consecutive rows that agree."""

import numpy as np

from ..arrays import Flags, Ints

# Stretches of one block that are shorter than this mean shuffled rows.
SHORTEST_BLOCK = 6


def changes(*columns: Ints) -> Flags:
    """Where any column differs from the row before; true for the first row."""
    changed = np.zeros(len(columns[0]), dtype=bool)
    changed[:1] = True
    for values in columns:
        changed[1:] |= values[1:] != values[:-1]
    return changed


def lengths(opens: Flags) -> Ints:
    return np.diff(np.flatnonzero(opens), append=len(opens))


def places(opens: Flags) -> Ints:
    """Each row's place in its stretch, from 0."""
    return np.arange(len(opens)) - np.repeat(np.flatnonzero(opens), lengths(opens))


def are_blocks(opens: Flags) -> bool:
    """Whether the stretches are long, as blocks are and as kinds of trial or shuffled rows are not."""
    if np.count_nonzero(opens) > len(opens) / SHORTEST_BLOCK:
        return False
    sizes = lengths(opens)
    return bool(len(sizes) and (sizes < SHORTEST_BLOCK - 1).mean() <= 0.15)


def combined(*columns: Ints) -> Ints:
    """One number for each combination of codes, which sorts as they do."""
    key = np.zeros(len(columns[0]), dtype=np.int64)
    for codes in columns:
        key = key * (int(codes.max(initial=0)) + 2) + codes + 1
    return key


def carried(codes: Ints, opens: Flags) -> Ints:
    """Each empty code (-1) replaced by the last one above it in its stretch."""
    return codes[np.maximum.accumulate(np.where((codes >= 0) | opens, np.arange(len(codes)), 0))]
