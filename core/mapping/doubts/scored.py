"""One measure's trials as the mapping made them, for enough people to check its design."""

from functools import cached_property

import numpy as np

from ...arrays import Ints
from ...settings import Measure
from ...study import Study
from ..keys import Pairings, has_keys, read_pairings
from ..rows import TableRows
from ..sample import Sample

_TRIALS, _FEWEST_PEOPLE = 20_000, 40


class Scored(Sample):
    def __init__(self, rows: TableRows, study: Study, measure: Measure) -> None:
        self.study, self.measure, self.trials = study, measure, study.trials[measure.name]
        starts = self.trials.starts
        present = np.flatnonzero(np.diff(starts))
        wanted = max(_FEWEST_PEOPLE, len(present) * _TRIALS // max(len(self.trials), 1))
        self.participants = np.sort(np.random.default_rng(0).permutation(present)[:wanted])
        sizes = np.diff(starts)[self.participants]
        self.chosen = np.arange(sizes.sum()) + np.repeat(
            starts[self.participants] - sizes.cumsum() + sizes, sizes
        )
        super().__init__(rows, self.trials.row[self.chosen], self.trials.participant[self.chosen])
        self.condition: Ints = self.trials.condition[self.chosen].astype(np.intp)
        self.slots = 2 * self.trials.pairs
        self.slot: Ints = self.trials.pair[self.chosen] * 2 + self.condition

    @cached_property
    def sizes(self) -> Ints:
        """The trials of each sampled person in each block: (person, pair, condition)."""
        counts = np.bincount(self.person * self.slots + self.slot, minlength=self.people * self.slots)
        return counts.reshape(self.people, -1, 2)

    @cached_property
    def pairings(self) -> Pairings | None:
        """Of everyone's blocks, not just the sample's: one person may have had them the other way round."""
        trials = self.trials
        if not has_keys(self.rows, self.at):
            return None
        cell = trials.participant * self.slots + trials.pair * 2 + trials.condition
        return read_pairings(self.rows, trials.row, cell)

    def confirmed(self, doubt: str) -> bool:
        return doubt in self.rows.mapping.confirmed

    def label(self, slot: int) -> str:
        """A block as the file calls it."""
        own = self.rows.blocks.codes[self.at[self.slot == slot]]
        return str(self.rows.blocks.categories[int(np.bincount(own).argmax())]) if len(own) else ""
