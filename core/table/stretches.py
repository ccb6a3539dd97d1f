"""Consecutive rows that agree."""

from itertools import pairwise

import numpy as np

from ..arrays import Flags, Ints, each_piece

# Stretches of one block that are shorter than this mean shuffled rows.
SHORTEST_BLOCK = 6


def changes(*columns: Ints) -> Flags:
    """Where any column differs from the row before; true for the first row."""
    changed = np.zeros(len(columns[0]), dtype=bool)
    changed[:1] = True

    def compare(piece: slice) -> None:
        for values in columns:
            changed[1:][piece] |= values[1:][piece] != values[:-1][piece]

    each_piece(compare, len(changed) - 1, 1 << 18)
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
    """One number for each combination of codes, which sorts as they do, the first column foremost."""
    key, span = np.zeros(len(columns[0]), dtype=np.int64), 1
    for codes in columns:
        width = int(codes.max(initial=0)) + 2
        if span * width >= 2**63:
            distinct, key = np.unique(key, return_inverse=True)
            span = len(distinct)
        key *= width
        key += codes
        key += 1
        span *= width
    return key


def whole_stretches(codes: Ints, size: int = 1 << 16) -> list[slice]:
    """Pieces of about this size, none of which parts a stretch."""
    starts = np.append(np.flatnonzero(changes(codes)), len(codes))
    cuts = np.unique(np.append(starts[np.searchsorted(starts, range(0, len(codes), size))], len(codes)))
    return [slice(start, end) for start, end in pairwise(cuts.tolist())]


def carried(codes: Ints, opens: Flags) -> Ints:
    """Each empty code (-1) replaced by the last one above it in its stretch."""
    return codes[np.maximum.accumulate(np.where((codes >= 0) | opens, np.arange(len(codes)), 0))]
