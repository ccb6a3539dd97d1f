"""Some participants' trials, which are enough to show how a study is built."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..table import cells
from ..table.contents import like_counter
from ..table.stretches import are_blocks, changes

if TYPE_CHECKING:
    from .rows import TableRows

MOST_LABELS = 500


class Sample:
    """`at` has the trials' rows, person by person and in the order of the task as far as that is known."""

    def __init__(self, rows: TableRows, at: Ints, person: Ints) -> None:
        self.rows, self.at = rows, at
        self.opens = changes(person)
        self.person = np.cumsum(self.opens) - 1
        self.people = int(np.count_nonzero(self.opens))

    @classmethod
    def of(cls, rows: TableRows, among: Flags | None = None) -> Sample:
        """The sampled people's rows that look like trials, by default whatever their block."""
        chosen = rows.sampled[(rows.possible if among is None else among)[rows.sampled]]
        chosen = chosen[rows.timed[chosen]]
        if rows.columns.accuracy:
            judged = ~cells.is_any_of(rows.accuracy[chosen], cells.MISSING)
            chosen = chosen[judged] if judged.sum() > 0.45 * len(judged) else chosen
        if rows.restored_order is not None:
            flags = np.zeros(len(rows), dtype=bool)
            flags[chosen] = True
            chosen = rows.in_task_order(flags)
        return cls(rows, chosen, rows.ids.codes[chosen])

    def __len__(self) -> int:
        return len(self.at)

    def codes(self, name: str) -> Ints:
        return np.asarray(self.rows.as_labels(name).codes[self.at])

    def numbers(self, name: str, first: int | None = 3_000) -> Floats:
        """Of the first few thousand trials, so that a column of a million time stamps costs little."""
        codes, place = np.unique(self.codes(name)[:first], return_inverse=True)
        values = cells.label_numbers(self.rows.column(name).categories[np.maximum(codes, 0)])
        return np.where(codes < 0, np.nan, values)[place]

    def labels(self, name: str) -> list[str]:
        return cells.present(self.rows.as_labels(name), self.at)

    @cached_property
    def _changes(self) -> dict[str, Flags]:
        """Where each unused column that has few values, and several here, changes."""
        few = (name for name in self.rows.unused if len(self.rows.column(name).categories) <= MOST_LABELS)
        found = {name: changes(self.codes(name)) for name in few}
        return {name: flags for name, flags in found.items() if flags[1:].any()}

    @cached_property
    def varying(self) -> list[str]:
        """The unused columns that change within people."""
        return [name for name, flags in self._changes.items() if (flags & ~self.opens).any()]

    @cached_property
    def personal(self) -> list[str]:
        """The unused columns that differ only between people."""
        return [name for name in self._changes if name not in self.varying]

    @cached_property
    def steady(self) -> list[str]:
        """The unused columns that change within people, but only between blocks."""
        return [name for name in self.varying if are_blocks(self._changes[name] | self.opens)]

    @cached_property
    def counters(self) -> list[str]:
        """The columns that number the trials, by their values."""
        found = []
        for name, column in self.rows.table.columns.items():
            codes = column.codes[self.at[:300]].astype(np.intp)
            # Labels are coded as they first appear, so a counter's codes mostly rise by one too.
            if (
                np.count_nonzero(np.diff(codes) == 1) > 0.25 * len(codes)
                and name != self.rows.columns.latency
            ):
                found += [name] * like_counter(self.numbers(name))
        return found
