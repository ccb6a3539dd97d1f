"""A table's rows as a mapping reads them."""

from functools import cached_property
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from ..arrays import Chosen, Flags, Floats, Ints
from ..errors import InputError
from ..importers import cells
from ..importers.cells import Column
from ..importers.names import named_like
from ..importers.proposals import file_stem
from ..importers.table import FILE, Table
from ..settings import Mapping, Measure
from ..text import listed

# Stretches of one block that are shorter than this mean shuffled rows.
SHORTEST_BLOCK = 6


class TableRows:
    """Each role's values, one for each row of the table, worked out when first needed."""

    def __init__(self, table: Table, mapping: Mapping) -> None:
        self.table = table
        self.mapping = mapping
        self.columns = mapping.columns

    def __len__(self) -> int:
        return len(self.table.frame)

    def column(self, name: str) -> Column:
        return cells.column(self.table.frame, find_column(self.table, name))

    def check_columns(self) -> None:
        """Raise if a role that every analysis needs has no column, or names one that is not there."""
        for name in self.columns.named():
            self.column(name)
        _ = self.ids, self.blocks, self.accuracy

    def _role(self, names: tuple[str, ...], role: str, what: str) -> list[Column]:
        if not names:
            raise missing_role(self.table, role, what)
        return [self.column(name) for name in names]

    @cached_property
    def ids(self) -> Column:
        """Participant IDs. A file that states its one ID only once has it in every row."""
        parts = self._role(self.columns.participant, "participant", "who the participant is")
        return cells.joined(
            [
                _named_by_files(part) if name == FILE else self._filled_within_files(part)
                for name, part in zip(self.columns.participant, parts, strict=True)
            ]
        )

    def _filled_within_files(self, ids: Column) -> Column:
        blank = ids.codes < 0
        if not blank.any():
            return ids
        files = self.column(FILE).codes
        stated = pd.Series(ids.codes[~blank]).groupby(files[~blank]).agg(["min", "max", "size"])
        once = stated[(stated["min"] == stated["max"]) & (stated["size"] < 4)]["min"]
        only = once.reindex(range(files.max() + 1), fill_value=-1).to_numpy()
        return cells.from_codes(np.where(blank, only[files], ids.codes), ids.categories)

    @cached_property
    def blocks(self) -> Column:
        return one_spelling(
            cells.joined(self._role(self.columns.block, "block", "which block a trial is in"))
        )

    @cached_property
    def accuracy(self) -> Column:
        names = (self.columns.accuracy,) if self.columns.accuracy else ()
        return self._role(names, "correct", "whether a response was correct")[0]

    @cached_property
    def correct(self) -> Flags:
        return cells.holds(self.accuracy, self.mapping.correct_values)

    @cached_property
    def recorded_latency(self) -> Floats | None:
        return self.latencies(slice(None)) if self.columns.latency else None

    @cached_property
    def first_latency(self) -> Floats | None:
        name = self.columns.first_latency
        return cells.spread(self.column(name), self._milliseconds(name), np.nan) if name else None

    def latencies(self, chosen: Chosen) -> Floats:
        """Only these rows' recorded latencies, which in a large study is far less to hold; NaN if untimed."""
        if not self.columns.latency:
            return np.broadcast_to(np.nan, len(self))[chosen]
        return cells.spread(self.column(self.columns.latency)[chosen], self._label_latencies, np.nan)

    @cached_property
    def _label_latencies(self) -> Floats:
        assert self.columns.latency
        return self._milliseconds(self.columns.latency)

    def _milliseconds(self, name: str) -> Floats:
        """For each of a column's labels."""
        values = cells.label_numbers(self.column(name).categories)
        # Rounding keeps 0.4 s exactly on the 400 ms threshold.
        return np.round(values * 1000, 8) if self.mapping.unit == "s" else values

    @cached_property
    def dropped(self) -> dict[str, Flags]:
        """Rows that are not trials, by the rule that says so."""
        by_rule = {
            f"not trials ({rule.column} is {rule.value or 'empty'})": cells.holds(
                self.column(rule.column), [rule.value]
            )
            for rule in self.mapping.drop
        }
        copies = self._copies()
        return by_rule if copies is None else by_rule | {"copies of the row before": copies}

    @cached_property
    def counter(self) -> str | None:
        """The column that numbers the trials, if there is one."""
        for name in named_like("trial", list(self.table.frame.columns)):
            if np.isfinite(cells.label_numbers(self.column(name).categories[:100])).sum() >= 10:
                return name
        return None

    def _copies(self) -> Flags | None:
        """Rows that repeat the one before in every cell, where chance cannot be the reason."""
        if not (telling := self.counter or self.columns.latency):
            return None
        values = self.column(telling).codes
        same = np.append(False, values[1:] == values[:-1])
        same &= values >= 0
        if not self.counter:
            # Two trials can be alike, but a file is not made of such pairs.
            in_pairs = np.count_nonzero(same) > 0.45 * len(same) and (same[1:] & same[:-1]).mean() < 0.05
            if not in_pairs or len(self.column(telling).categories) < 20:
                return None
        at = np.flatnonzero(same)
        for name in self.table.frame.columns:
            if not len(at):
                return None
            codes = self.column(name).codes
            at = at[codes[at] == codes[at - 1]]
        copies = np.zeros(len(self), dtype=bool)
        copies[at] = True
        return copies

    @cached_property
    def attempt(self) -> Floats | None:
        """Which key press of its trial each row is. The column may count from 0, or number the trials."""
        if not self.columns.attempt:
            return None
        column = self.column(self.columns.attempt)
        stated = cells.numbers(column)
        if (stated > 2).sum() > 2 * (stated <= 2).sum():
            rows = self.in_task_order(~np.isnan(stated))
            opens = changes(self.ids.codes[rows], self.blocks.codes[rows], column.codes[rows])
            stated[rows] = places(opens) + 1
        elif (stated == 0).sum() > (stated == 1).sum() and len(cells.counts(self.accuracy[stated == 0])) > 1:
            stated += 1  # filler rows numbered 0 would all have one accuracy
        return stated

    def in_task_order(self, chosen: Flags) -> Ints:
        """These rows' positions, each person's together even where a server logged several people at once."""
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(self.ids.codes[rows], kind="stable")] if self._interleaved else rows

    def selecting(self, chosen: Flags) -> Ints | slice:
        """`in_task_order` for use as an index, which copies nothing where that is every row as it stands."""
        return slice(None) if chosen.all() and not self._interleaved else self.in_task_order(chosen)

    @cached_property
    def _interleaved(self) -> bool:
        """Whether any ID has more stretches than repeated runs would give it."""
        ids = self.ids.codes
        stretches = ids[changes(ids)]
        return bool(np.bincount(stretches[stretches >= 0]).max(initial=0) > SHORTEST_BLOCK)

    @cached_property
    def candidates(self) -> Flags:
        """Rows that may be trials: in a block, not dropped, and no second attempt."""
        rows = self.blocks.codes >= 0
        for dropped in self.dropped.values():
            rows &= ~dropped
        return rows if self.attempt is None else rows & (self.attempt == 1)

    @cached_property
    def answered(self) -> Flags:
        known = self.correct | cells.holds(self.accuracy, self.mapping.error_values)
        if self.columns.latency:
            known &= cells.marked(self.column(self.columns.latency), ~np.isnan(self._label_latencies))
        return known

    def belongs(self, measure: Measure, labels: tuple[str, ...]) -> Flags:
        """The rows of these blocks of a measure, trials or not."""
        rows = cells.holds(self.blocks, labels)
        if measure.where is not None and self.columns.measure:
            rows &= cells.holds(self.column(self.columns.measure), [measure.where])
        return rows

    @cached_property
    def scored(self) -> Flags:
        """Candidate rows in scored blocks; all candidates while no blocks are assigned."""
        labels = [label for measure in self.mapping.measures for label in measure.blocks]
        return self.candidates & cells.holds(self.blocks, labels) if labels else self.candidates

    @cached_property
    def opens_block(self) -> Flags:
        """The first row of each stretch of one participant's rows in one block."""
        opens = np.zeros(len(self), dtype=bool)
        rows = self.selecting(self.blocks.codes >= 0)
        opens[rows] = changes(self.ids.codes[rows], self.blocks.codes[rows])
        return opens

    def opens_stretch(self, person: Ints, row: Ints) -> Flags:
        """Among these rows of these people, where the person, the block or its number changes."""
        marks = [person, self.blocks.codes[row]]
        if self.columns.block_number:
            marks.append(self.column(self.columns.block_number).codes[row])
        return changes(*marks)


def _named_by_files(files: Column) -> Column:
    """Each file's name; or its folder's, where the files are all called the same."""
    stems = cells.relabel(files, file_stem)
    if (
        len(stems.categories) == 1
        and all("/" in name for name in files.categories)
        and len(files.categories) > 1
    ):
        return cells.relabel(files, lambda name: str(PurePosixPath(name).parent))
    return stems


def one_spelling(labels: Column) -> Column:
    """Labels that differ only in case take the first spelling."""
    names = labels.categories
    return cells.from_codes(
        labels.codes, pd.Index(pd.Series(names).groupby(cells.folded(names)).transform("first"))
    )


def changes(*columns: Ints) -> Flags:
    """Where any column differs from the row before; true for the first row."""
    changed = np.zeros(len(columns[0]), dtype=bool)
    changed[:1] = True
    for values in columns:
        changed[1:] |= values[1:] != values[:-1]
    return changed


def places(opens: Flags) -> Ints:
    """Each row's place in its stretch, from 0."""
    starts = np.flatnonzero(opens)
    return np.arange(len(opens)) - np.repeat(starts, np.diff(starts, append=len(opens)))


def find_column(table: Table, name: str) -> str:
    """The column of that name, in another letter case if that leaves no doubt."""
    if name in table.frame.columns:
        return name
    alike = [known for known in table.frame.columns if cells.fold(known) == cells.fold(name)]
    if len(alike) != 1:
        raise InputError(f'There is no column named "{name}".', _listing(table), table.name)
    return str(alike[0])


def missing_role(table: Table, role: str, what: str) -> InputError:
    return InputError(
        f"No {role} column was found: nothing says {what}.",
        f"Add that column, or choose it under Columns (on the command line: --column {role}=NAME). "
        + _listing(table),
        table.name,
    )


def _listing(table: Table) -> str:
    return f"The columns are: {listed(table.frame.columns.drop(FILE), 25)}."
