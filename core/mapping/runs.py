"""Finding two runs under one ID, so that they are never pooled unseen."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Flags, Ints, pieces
from ..table.stretches import SHORTEST_BLOCK, changes


class _Stretch(NamedTuple):
    """Consecutive trials of one block."""

    at: int
    block: int
    gap: float


def number_runs(
    person: Ints,
    block: Ints,
    row: Ints,
    session: Ints | None,
    counted_back: Flags,
    blocks_recur: bool,
    sessions_apart: bool,
) -> Ints:
    """Each trial's run (0, 1, ...), for trials sorted by person.

    Another session (date, time, file) is another run, unless most people's one run is spread over several
    and this one repeats no block; `sessions_apart` rules that out. Within a session, a run ends where a
    block starts again, unless blocks recur by design or sorting. `row` is each trial's place in the table,
    and `counted_back` marks those whose trial number is lower than the one before.
    """
    visit = np.zeros(len(person), dtype=np.int8) if session is None else session
    opens = _with_restarts(_stretches(person, block, visit), person, row, counted_back)
    if not (blocks_recur or counted_back.any()):
        opens = _with_uncounted_restarts(opens, person)
    lengths = np.diff(opens, append=len(person))
    parts = pd.DataFrame(
        {"person": person[opens], "block": block[opens], "visit": visit[opens], "n": lengths}
    )
    again = parts.duplicated(["person", "block"])
    visits = parts.groupby("person")["visit"].transform("nunique") if session is not None else None
    if not again.any() and (visits is None or visits.max() == 1):
        return np.zeros(len(person), dtype=np.int8)

    by_order = not blocks_recur and np.median(lengths) >= SHORTEST_BLOCK
    sizes = parts["n"] if by_order else parts.groupby(["person", "block", "visit"])["n"].transform("sum")
    usual = sizes.groupby(parts["block"]).transform("median")
    too_long = parts.groupby(["person", "block"])["n"].transform("sum") > usual
    if not by_order:
        again &= ~parts.duplicated(["person", "block", "visit"])
    suspect = parts["person"].isin(parts["person"][again & too_long])
    if visits is not None:
        # A block that was merely cut in two, as by midnight, adds up to its usual length.
        continued = parts["person"].isin(parts["person"][again]) & ~suspect & (not sessions_apart)
        sessions_apart = sessions_apart or visits.groupby(parts["person"]).first().median() < 2
        suspect |= (visits > 1) & sessions_apart & ~continued
    # How plainly each stretch begins afresh: by the rows since the last one, or because that was cut short.
    after_short, gap = (sizes < 0.9 * usual).shift(fill_value=False), row[opens] - row[opens - 1]
    parts["gap"] = np.where(after_short, np.inf, gap)
    return np.repeat(_counted(parts[suspect], len(parts), bool(by_order), sessions_apart), lengths)


def _stretches(person: Ints, block: Ints, visit: Ints) -> Ints:
    """Where each begins. A label that only a few single trials have, as a mistyped one, begins none."""
    opens = np.flatnonzero(changes(person, block, visit))
    sizes, labels = np.diff(opens, append=len(person)), block[opens]
    stray = ~np.isin(labels, pd.unique(labels[sizes >= SHORTEST_BLOCK])) & ~changes(person[opens])
    if not 0 < sizes[stray].sum() < 0.1 * len(person):
        return opens
    opens = opens[~stray]
    return opens[changes(person[opens], block[opens], visit[opens])]


def _with_restarts(opens: Ints, person: Ints, row: Ints, counted_back: Flags) -> Ints:
    """Where stretches begin, including a block that starts afresh just after it was broken off."""
    after_other_rows = np.zeros(len(row), dtype=bool)
    for piece in pieces(len(row) - 1, 1 << 16):
        after_other_rows[1:][piece] = row[1:][piece] - row[:-1][piece] > SHORTEST_BLOCK
    breaks = counted_back | after_other_rows
    breaks[opens] = False
    restarts = np.flatnonzero(breaks)
    if not 0 < len(restarts) <= len(opens) / 4:  # more of them are the design, or shuffled rows
        return opens
    # Numbers that go back in later blocks may be two runs sorted by block, which cannot be parted.
    in_first_block = changes(person)[opens[np.searchsorted(opens, restarts) - 1]]
    return np.union1d(opens, restarts[in_first_block | after_other_rows[restarts]]).astype(np.intp)


def _with_uncounted_restarts(opens: Ints, person: Ints) -> Ints:
    """Without trial numbers, a restart makes the first block, and no other, longer than nearly everyone's."""
    first = np.flatnonzero(changes(person[opens]))
    sizes = np.diff(opens, append=len(person))
    own, rest = sizes[first], np.add.reduceat(sizes, first) - sizes[first]
    usual = np.bincount(own).argmax()
    longer = own > usual
    alike = np.count_nonzero(own == usual)
    if usual < SHORTEST_BLOCK or alike < 3 or not 0 < np.count_nonzero(longer) <= max(1, 0.1 * alike):
        return opens
    restarted = longer & (own <= 2 * usual) & (rest <= rest[own == usual].max())
    return np.insert(opens, first[restarted] + 1, (opens[first] + own - usual)[restarted])


def _counted(parts: pd.DataFrame, size: int, by_order: bool, sessions_apart: bool) -> Ints:
    by_person: dict[int, dict[int, list[_Stretch]]] = {}
    for at, person, block, visit, _, gap in parts.itertuples():
        by_person.setdefault(person, {}).setdefault(visit, []).append(_Stretch(at, block, gap))
    numbers = np.zeros(size, dtype=np.int32)
    for visits in by_person.values():
        number, run = 0, dict[int, _Stretch]()
        for stretches in visits.values():
            if run and (sessions_apart or any(each.block in run for each in stretches)):
                number, run = number + 1, {}
            last = {each.block: each.at for each in stretches}
            for stretch in stretches:
                if by_order and stretch.block in run:
                    number, run = number + 1, _already_begun(run, stretch, last)
                    numbers[[each.at for each in run.values()]] = number
                run[stretch.block] = stretch
                numbers[stretch.at] = number
    return numbers


def _already_begun(run: dict[int, _Stretch], repeat: _Stretch, last: dict[int, int]) -> dict[int, _Stretch]:
    """The stretches that belong with a repeated block: a second run in the other order shows only there.

    `last` gives each block's last stretch: one that is still to come needs none from the run before.
    """
    since = [each for each in run.values() if each.at > run[repeat.block].at]
    start = max(since, key=lambda each: each.gap, default=repeat)
    begun = {each.block: each for each in since if each.at >= start.at}
    plain = start.gap > 1.4 * repeat.gap + SHORTEST_BLOCK
    return begun if plain and all(last.get(block, -1) < repeat.at for block in begun) else {}
