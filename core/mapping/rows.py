"""A table's rows as a mapping reads them."""

from functools import cached_property

import numpy as np

from ..arrays import Chosen, Flags, Floats, Ints
from ..settings import Mapping, Measure
from ..table import FILE, Table, cells
from ..table.cells import Column
from ..table.stretches import SHORTEST_BLOCK, changes
from . import copies, derived, filling, sorting
from .columns import POSITION, as_spelt, find_column, missing_role, named_by_files, one_spelling
from .latencies import Times, as_written, in_milliseconds
from .memo import remembered

_SAMPLED_ROWS, _FEWEST_SAMPLED = 30_000, 40
_WHO = ("columns.participant", "columns.latency", "fill")
_WHAT = ("columns", "fill", "drop", "block_lengths", "correct_values", "error_values")


class TableRows:
    """Each role's values, one for each row of the table, worked out when first needed."""

    def __init__(self, table: Table, mapping: Mapping) -> None:
        self.table = table
        self.mapping = mapping
        self.columns = as_spelt(table, mapping.columns)
        self._derived: dict[str, Column] = {}

    def __len__(self) -> int:
        return len(self.table.columns[FILE])

    def with_roles(self, **roles: object) -> TableRows:
        return TableRows(self.table, self.mapping.replace(columns=self.columns.replace(**roles)))

    def column(self, name: str) -> Column:
        name = find_column(self.table, name)
        if name in self.table.columns:
            return self.as_labels(name) if name in self.columns.block else self.table.columns[name]
        if name not in self._derived:
            self._derived[name] = self._positions if name == POSITION else derived.column(self, name)
        return self._derived[name]

    def as_labels(self, name: str) -> Column:
        """A column as it would be if it named the blocks: a label that is stated once holds for them all."""
        if name not in self.table.columns:
            return self.column(name)
        column = self.table.columns[name]
        return (
            self._filled.get(name, column)
            if self.columns.participant and filling.has_gaps(column)
            else column
        )

    @remembered(*_WHAT)
    def _positions(self) -> Column:
        return derived.positions(self.with_roles(block=()))

    @cached_property
    def unused(self) -> list[str]:
        """The columns with something in them and no role that says which trial counts where."""
        roles = self.columns.replace(session=(), block_number=None).named()
        return [name for name, own in self.table.columns.items() if name not in roles and len(own.categories)]

    def _role(self, names: tuple[str, ...], role: str, what: str) -> list[Column]:
        if not names:
            raise missing_role(self.table, role, what)
        return [self.column(name) for name in names]

    @remembered(*_WHO)
    def ids(self) -> Column:
        names = [find_column(self.table, name) for name in self.columns.participant]
        if not (names and self.table.columns.keys() >= set(names)):
            raise missing_role(self.table, "participant", "who the participant is")
        files = self.table.columns[FILE]
        return cells.joined(
            [named_by_files(files) if name == FILE else filling.ids(self, name) for name in names]
        )

    @remembered("columns.block", *_WHO)
    def stated_once(self) -> dict[str, list[filling.Way]]:
        return filling.stated_once(self)

    @remembered("columns.block", *_WHO)
    def _filled(self) -> dict[str, Column]:
        plain = {name: ways[0] for name, ways in self.stated_once.items() if len(ways) == 1}
        return {
            name: filling.filled(self.table.columns[name], way, self.ids.codes) for name, way in plain.items()
        }

    @cached_property
    def blocks(self) -> Column:
        if POSITION in self.columns.block:
            return cells.joined([self.column(name) for name in self.columns.block])
        return self._labels

    @remembered("columns.block", *_WHO)
    def _labels(self) -> Column:
        return one_spelling(
            cells.joined(self._role(self.columns.block, "block", "which block a trial is in"))
        )

    @cached_property
    def accuracy(self) -> Column:
        names = (self.columns.accuracy,) if self.columns.accuracy else ()
        return self._role(names, "correct", "whether a response was correct")[0]

    @cached_property
    def correct(self) -> Flags:
        """Without an accuracy column, no trial is known to be an error."""
        if self.columns.accuracy is None:
            return np.ones(len(self), dtype=bool)
        return cells.is_any_of(self.accuracy, self.mapping.correct_values)

    @cached_property
    def wrong(self) -> Flags:
        return (
            cells.is_any_of(self.accuracy, self.mapping.error_values)
            if self.columns.accuracy
            else ~self.correct
        )

    @remembered("columns.latency")
    def written(self) -> Times:
        """The latencies in the file's own unit."""
        assert self.columns.latency
        return as_written(
            self.table.columns[find_column(self.table, self.columns.latency)], self.table.columns[FILE]
        )

    @cached_property
    def times(self) -> Times:
        return self._in_milliseconds(self.written)

    def _in_milliseconds(self, times: Times) -> Times:
        return in_milliseconds(times, self.mapping.unit, self.ids.codes)

    @cached_property
    def first_latency(self) -> Floats | None:
        if not (name := self.columns.first_latency):
            return None
        return self._in_milliseconds(as_written(self.column(name), self.column(FILE))).at(slice(None))

    def latencies(self, chosen: Chosen) -> Floats:
        """Only these rows' recorded latencies, which in a large study is far less to hold; NaN if untimed."""
        return self.times.at(chosen) if self.columns.latency else np.broadcast_to(np.nan, len(self))[chosen]

    @remembered("columns.latency")
    def timed(self) -> Flags:
        """The rows with a latency; all, for data without times."""
        return (
            self.written.where(~np.isnan(self.written.values))
            if self.columns.latency
            else np.ones(len(self), bool)
        )

    @cached_property
    def ruled_out(self) -> dict[str, Flags]:
        """Rows that are not trials, by the rule that says so."""
        return {
            f"not trials ({rule.column} is {rule.value or 'empty'})": cells.is_any_of(
                self.column(rule.column), [rule.value]
            )
            for rule in self.mapping.drop
        }

    @cached_property
    def dropped(self) -> dict[str, Flags]:
        previews = {"in survey previews": self.in_previews} if self.table.previews else {}
        return previews | self.ruled_out | self._copies

    @cached_property
    def in_previews(self) -> Flags:
        if not self.table.previews:
            return np.zeros(len(self), dtype=bool)
        ids = self.table.columns[self.table.header["ResponseId"]]
        return cells.with_label(ids, ids.categories.isin(self.table.previews))

    @remembered("columns.block", "columns.latency", "columns.accuracy", "columns.measure", *_WHO)
    def _copies(self) -> dict[str, Flags]:
        return copies.find(self)

    @remembered("fill")
    def counter(self) -> str | None:
        """The column that numbers the trials, if there is one."""
        for name in self.table.header.like("trial"):
            if np.isfinite(cells.label_numbers(self.column(name).categories[:100])).sum() >= 10:
                return name
        return None

    @cached_property
    def attempt(self) -> Floats | None:
        """Which key press of its trial each row is, from 1."""
        return derived.attempts(self, self.columns.attempt) if self.columns.attempt else None

    @cached_property
    def presses(self) -> tuple[Ints, Ints]:
        """The rows of every key press in order, and where among them each trial begins."""
        assert self.attempt is not None
        pressed = self.attempt >= 1
        for dropped in self._copies.values():
            pressed &= ~dropped
        rows = self.in_task_order(pressed)
        return rows, np.flatnonzero(
            (self.attempt[rows] == 1) | changes(self.ids.codes[rows], self.blocks.codes[rows])
        )

    def by_person(self, chosen: Flags) -> Ints:
        """These rows' positions, each person's together even where a server logged several people at once."""
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(self.ids.codes[rows], kind="stable")] if self.interleaved else rows

    def in_task_order(self, chosen: Flags) -> Ints:
        """`by_person`, and by trial number where the file was sorted in another way."""
        order = self.restored_order
        return self.by_person(chosen) if order is None else order[chosen[order]]

    def selecting(self, chosen: Flags) -> Ints | slice:
        """`in_task_order` for use as an index, which copies nothing where that is every row as it stands."""
        as_it_stands = not self.interleaved and self.restored_order is None and chosen.all()
        return slice(None) if as_it_stands else self.in_task_order(chosen)

    @remembered(*_WHO)
    def id_stretches(self) -> Ints:
        """Where each stretch of one ID's rows begins."""
        return np.flatnonzero(changes(self.ids.codes))

    @cached_property
    def interleaved(self) -> bool:
        """Whether any ID has more stretches than repeated runs would give it."""
        stretches = self.ids.codes[self.id_stretches]
        return bool(np.bincount(stretches[stretches >= 0]).max(initial=0) > SHORTEST_BLOCK)

    @remembered(*_WHO)
    def sampled(self) -> Ints:
        """The rows of enough people to show the study's design, person by person and in file order."""
        people = len(self.ids.categories)
        wanted = max(_FEWEST_SAMPLED, people * _SAMPLED_ROWS // len(self))
        chosen = np.random.default_rng(0).permutation(people) < wanted
        rows = np.flatnonzero(cells.with_label(self.ids, chosen))
        return np.asarray(rows[np.argsort(self.ids.codes[rows], kind="stable")])

    @remembered("columns", "fill")
    def disorder(self) -> str:
        """What shows that the rows are not in the order of the task; empty if nothing does."""
        return sorting.disorder(self)

    @remembered("columns", "fill")
    def restored_order(self) -> Ints | None:
        return sorting.restored(self) if self.disorder else None

    @property
    def in_order(self) -> bool:
        """Whether `in_task_order` gives each block's trials as they were presented."""
        return not self.disorder or self.restored_order is not None

    @cached_property
    def possible(self) -> Flags:
        """Rows that may be trials, whatever their block: not dropped, and no second attempt."""
        rows = np.ones(len(self), dtype=bool) if self.attempt is None else self.attempt == 1
        for dropped in self.dropped.values():
            rows &= ~dropped
        return rows

    @cached_property
    def candidates(self) -> Flags:
        """Rows that may be trials, and are in a block."""
        return self.possible & (self.blocks.codes >= 0)

    @cached_property
    def answered(self) -> Flags:
        """A trial that timed out at first is answered if a later attempt was."""
        known = (self.correct | self.wrong) & self.timed
        if self.attempt is not None and self.mapping.no_response_values and self.columns.block:
            rows, opens = self.presses
            if len(rows):
                known[rows[opens]] = np.logical_or.reduceat(known[rows], opens) & self.timed[rows[opens]]
        return known

    def belongs(self, measure: Measure, labels: tuple[str, ...]) -> Flags:
        """The rows of these blocks of a measure, trials or not."""
        rows = cells.is_any_of(self.blocks, labels)
        if measure.where is not None and self.columns.measure:
            rows &= cells.is_any_of(self.column(self.columns.measure), [measure.where])
        return rows

    @cached_property
    def scored(self) -> Flags:
        """Candidate rows in scored blocks; all candidates while no blocks are assigned."""
        labels = [label for measure in self.mapping.measures for label in measure.blocks]
        return self.candidates & cells.is_any_of(self.blocks, labels) if labels else self.candidates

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
        if len(self.mapping.measures) > 1:
            # Another measure's block may lie between two of one pairing.
            every = self.in_task_order(self.scored)
            stretch = np.zeros(len(self), dtype=np.int32)
            stretch[every] = np.cumsum(changes(self.blocks.codes[every]))
            marks.append(stretch[row])
        return changes(*marks)
