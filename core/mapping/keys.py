"""Pairings as the responses show them: which categories, or stimuli, share a key.

A cell is one person's trials in one block. On its correct trials each item has one of two keys. Written as
+1 and -1, the items of a cell form a pattern, which is the same for a pairing whichever side it was on.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats, Ints, on_cores
from ..table import cells
from ..table.cells import Column
from ..table.names import mentions
from ..table.stretches import changes
from ..text import shared_start
from .columns import one_spelling
from .labels import valence_of
from .rows import TableRows
from .sample import MOST_LABELS

SINGLE, MIXED, UNKNOWN = -1, -2, -3
SELF = ("me", "self", "i", "myself")

_LEARNING_ROWS = 12_000
_SIDE = re.compile(r"(?i)(?<=.)[ _.-]?(left|right)$")
_KEY_PAIRS = [
    set(pair.split()) for pair in ("e i", "f j", "d k", "a l", "z m", "left right", "l r", "links rechts")
]
_PLACEHOLDER = re.compile(
    r"(?i)(target|attribute|att|cat|category|type|trial type|stim|tgt|[tc])?[\W_]*([a-dpnxy]|\d+[a-d]?)"
)


@dataclass(frozen=True)
class Pairings:
    item: str  # the column with the categories or stimuli
    key: str
    items: list[str]
    patterns: Floats  # (pairing, item): +1, -1, or 0 for an item that was not seen; one pairing or two
    of_cell: Ints  # each cell's pairing, or SINGLE, MIXED or UNKNOWN
    named: bool  # the items are categories

    def padded(self, cells: int) -> Ints:
        """`of_cell`, with the cells after the last that had trials."""
        return np.pad(self.of_cell, (0, cells - len(self.of_cell)), constant_values=UNKNOWN)

    def partners(self) -> list[tuple[list[str], list[str]]]:
        """For each of two pairings, a target's and an attribute's items that share a key in it.

        One of the two is the same in both. The choice rests on the names, so that it holds for any sample.
        """
        groups: dict[tuple[float, ...], list[str]] = {}
        for name, signs in sorted(
            zip(self.items, map(tuple, self.patterns.T), strict=True), key=lambda x: x[0].lower()
        ):
            if all(signs):
                groups.setdefault(signs, []).append(name)

        def partner(signs: tuple[float, ...], pairing: int) -> list[str]:
            return next(
                (own for other, own in groups.items() if other != signs and other[pairing] == signs[pairing]),
                [],
            )

        paired = [signs for signs in groups if partner(signs, 0) and partner(signs, 1)]
        if not paired:
            return []
        anchor = min(paired, key=lambda signs: _attribute_rank(groups[signs]))
        if len(groups) == 3:
            return [(groups[anchor], partner(anchor, pairing)) for pairing in (0, 1)]
        return [(partner(anchor, pairing), groups[anchor]) for pairing in (0, 1)]

    def names(self) -> list[str]:
        """As in "Flowers + Good"; none where the file has only numbers or placeholders such as targetA."""
        seen = [name for name, signs in zip(self.items, self.patterns.T, strict=True) if signs.all()]
        shared = shared_start(seen)
        if not self.named or any(map(_PLACEHOLDER.fullmatch, seen)):
            return []
        skip = shared if shared > 3 else 0
        return [
            " + ".join("/".join(name[skip:] for name in group) for group in pair) for pair in self.partners()
        ]

    def sharing(self, one: str, other: str) -> int | None:
        """The pairing in which these two items are on one key."""
        places = {cells.fold(name): at for at, name in enumerate(self.items)}
        if not {cells.fold(one), cells.fold(other)} <= places.keys():
            return None
        together = self.patterns[:, places[cells.fold(one)]] * self.patterns[:, places[cells.fold(other)]]
        return int(together.argmax()) if sorted(together) == [-1, 1] else None


def _attribute_rank(group: list[str]) -> int:
    text = " ".join(group)
    return {0: 0, None: 2, 1: 3}[valence_of(text)] - (text.lower().startswith("att") or text.lower() in SELF)


def read_pairings(rows: TableRows, at: Ints, cell: Ints, item: str | None = None) -> Pairings | None:
    """From the rows `at`, sorted by person, and each one's cell. None where the file has no usable keys."""
    best = None
    for item_name, key_name in _sources(rows, at[:_LEARNING_ROWS], item):
        items = items_of(rows.column(item_name))
        keys = rows.column(key_name)
        if key_name == item_name:
            keys = cells.relabel(
                keys, lambda label: found[1].lower() if (found := _SIDE.search(label)) else None
            )
        first = slice(_LEARNING_ROWS)
        signed, seen = _tallies(rows, at[first], np.unique(cell[first], return_inverse=True)[1], items, keys)
        patterns = _patterns(signed, seen)
        if patterns is None:
            continue
        # One pattern is what any column that describes the stimuli shows, so it counts only for real keys.
        if len(patterns) == 1 and (
            best or item_name not in item_columns(rows) or not _names_keys(rows, key_name)
        ):
            continue
        of_cell = np.full(int(cell.max()) + 1, UNKNOWN)
        for numbers, pairings in on_cores(
            partial(_read, rows, at, cell, items, keys, patterns), _batches(cell)
        ):
            of_cell[numbers] = pairings
        named = item_name != rows.columns.stimulus and len(items.categories) <= 16
        best = Pairings(item_name, key_name, items.categories.tolist(), patterns, of_cell, named)
        if len(patterns) == 2:
            break
    return best


def has_keys(rows: TableRows, at: Ints) -> bool:
    """Whether it is worth looking for pairings."""
    return next(_sources(rows, at, None), None) is not None


def key_columns(rows: TableRows, at: Ints, item: str | None) -> list[str]:
    """Those in which the keys are looked for."""
    return [key for _, key in _sources(rows, at, item)]


def _read(
    rows: TableRows, at: Ints, cell: Ints, items: Column, keys: Column, patterns: Floats, own: slice
) -> tuple[Ints, Ints]:
    """The cells of one batch, and their pairings."""
    numbers, local = _renumbered(cell[own])
    return numbers, _classified(*_tallies(rows, at[own], local, items, keys), patterns)


def _renumbered(cell: Ints) -> tuple[Ints, Ints]:
    lowest = cell.min()
    present = np.bincount(cell - lowest) > 0
    return np.flatnonzero(present) + lowest, (np.cumsum(present) - 1)[cell - lowest]


def _batches(cell: Ints) -> Iterator[slice]:
    """Whole cells at a time, few enough to stay in the processor's cache."""
    start = 0
    while start < len(cell):
        end = min(start + 200_000, len(cell))
        if end < len(cell):
            later = np.flatnonzero(cell[end : end + 20_000] <= cell[start:end].max())
            end += int(later[-1]) + 1 if len(later) else 0
        yield slice(start, end)
        start = end


def items_of(column: Column) -> Column:
    """ "targetAleft" and "targetAright" are one category."""
    if any(map(_SIDE.search, column.categories.tolist())):
        column = cells.relabel(column, lambda name: _SIDE.sub("", name))
    return one_spelling(column)


def item_columns(rows: TableRows) -> list[str]:
    names = (rows.columns.category, rows.columns.stimulus, *rows.table.header.like("category")[:1])
    names += tuple(rows.table.header.like("stimulus")[:1])
    return [
        name
        for name in dict.fromkeys(names)
        if name and 2 < len(rows.column(name).categories) <= 4 * MOST_LABELS
    ]


def _names_keys(rows: TableRows, name: str) -> bool:
    if (
        name in (rows.columns.key, rows.columns.correct_key)
        or mentions("correct_key", name)
        or mentions("key", name)
    ):
        return True
    labels = rows.column(name).categories
    return len(labels) <= 12 and any(map(set(map(cells.fold, labels.tolist())).issuperset, _KEY_PAIRS))


def _sources(rows: TableRows, at: Ints, item: str | None) -> Iterator[tuple[str, str]]:
    """The pairs of columns that may hold the items and the keys."""
    roles = rows.columns
    items = [item] if item else item_columns(rows)
    keys, maybe_keys, kinds = list(filter(None, (roles.correct_key, roles.key))), list[str](), list[str]()
    for name in rows.unused:
        column = rows.column(name)
        if 1 < len(column.categories) <= MOST_LABELS and name not in items:
            codes = column.codes[at[:1_000]]
            if changes(codes).sum() <= (0.03 if rows.disorder else 0.25) * len(codes):
                continue  # it describes blocks or people
            if _names_keys(rows, name):
                keys.append(name)
            elif len(column.categories) <= 12:
                (kinds if len(np.unique(codes)) > 2 else maybe_keys).append(name)
    # Two pairings do not show by chance, so columns are worth a try whatever they are called.
    keys += maybe_keys
    items = sorted(
        [*items, *kinds[: 3 * (not item)]], key=lambda name: len(rows.column(name).categories) > 16
    )
    for name in items:
        yield from ((name, key) for key in keys[:6])
        if sum(bool(_SIDE.search(label)) for label in rows.column(name).categories[:40].tolist()) >= 4:
            yield name, name


def _tallies(rows: TableRows, at: Ints, cell: Ints, items: Column, keys: Column) -> tuple[Floats, Floats]:
    """For each cell and item, its correct trials on one key less those on the other; and both together.

    A cell is left empty unless it has two keys and hardly any other.
    """
    size, width = int(cell.max(initial=0)) + 1, len(items.categories)
    item, key = items.codes.take(at), keys.codes.take(at)
    usable = rows.correct.take(at) & (item >= 0) & (key >= 0)
    cell, item, key = cell[usable].astype(np.intp), item[usable], key[usable]
    kinds = max(len(keys.categories), 2)
    presses = np.bincount(cell * kinds + key, minlength=size * kinds).reshape(size, kinds)
    main, total = presses.argmax(axis=1), presses.sum(axis=1)
    ranked = np.sort(presses, axis=1)
    two_keys = (ranked[:, -2:].sum(axis=1) >= 0.95 * total) & (ranked[:, -1] <= 0.85 * total) & (total >= 8)
    both = np.bincount((cell * width + item) * 2 + (key == main[cell]), minlength=size * width * 2)
    other, own = (both.reshape(size, width, 2) * two_keys[:, None, None]).astype(float).transpose(2, 0, 1)
    return own - other, own + other


def _fit(signed: Floats, seen: Floats, pattern: Floats) -> tuple[Floats, Floats]:
    """How far each cell agrees with a pattern, from -1 to 1; and the share of its trials that it covers."""
    covered = seen @ np.abs(pattern)
    return signed @ pattern / np.maximum(covered, 1), covered / np.maximum(seen.sum(axis=1), 1)


def _patterns(signed: Floats, seen: Floats) -> Floats | None:
    """The one or two pairings that most cells follow."""
    filled = seen.any(axis=1)
    free = filled & (np.abs(signed).sum(axis=1) >= 0.95 * seen.sum(axis=1))
    if filled.sum() < max(2, 0.3 * len(seen)) or free.sum() < 0.6 * filled.sum():
        return None
    patterns: list[Floats] = []
    while free.any() and len(patterns) < 2:
        pattern = np.sign(signed[np.argmax(free * np.count_nonzero(seen, axis=1))])
        for _ in range(3):  # one block seldom shows every stimulus
            agreement, covered = _fit(signed, seen, pattern)
            alike = free & (np.abs(agreement) >= 0.9) & (covered >= 0.6)
            pattern = np.sign(np.sign(agreement[alike]) @ signed[alike])
        patterns.append(pattern)
        agreement, covered = _fit(signed, seen, pattern)
        free &= (np.abs(agreement) < 0.75) & (covered >= 0.6)
    found = np.array(patterns)
    explained = _classified(signed, seen, found) >= SINGLE
    # Where no stimulus comes twice, any two cells are two patterns, so more of them have to agree.
    confirmed = explained.sum() > 3 or seen.sum() > 2 * np.count_nonzero(seen)
    return found if explained.sum() >= 0.6 * filled.sum() and confirmed else None


def _classified(signed: Floats, seen: Floats, patterns: Floats) -> Ints:
    agreement, covered = np.abs([_fit(signed, seen, pattern) for pattern in patterns]).transpose(1, 0, 2)
    follows = agreement >= 0.9
    kinds = [covered.min(axis=0) < 0.6, follows.sum(axis=0) == 2, follows.any(axis=0), seen.sum(axis=1) >= 12]
    return np.select(kinds, [UNKNOWN, SINGLE, follows.argmax(axis=0), MIXED], UNKNOWN)
