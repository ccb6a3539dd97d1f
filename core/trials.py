"""The one trial table that every analysis reads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Chosen, Flags, Floats, Ints, on_cores, pieces
from .reprs import brief

A, B = 0, 1
SINGLE_TASK = -1


@dataclass(frozen=True)
class Trials:
    """One measure's answered trials, as arrays of one length.

    They are sorted by participant, and within a participant stay in the order of the task. Labels are held as
    codes, so that a grouped sum is one `np.bincount`.
    """

    participants: pd.Index  # every ID in the study, in file order, whether or not it has trials here
    pairs: int  # pairs of blocks: 1, 2 (practice, test), or a Brief IAT's several
    participant: Ints  # position in `participants`
    condition: Ints  # A, B or SINGLE_TASK
    pair: Ints  # 0 .. pairs - 1; the last is the test pair
    correct: Flags  # at the first key press
    latency: Floats | None  # ms; None for data without times
    first_latency: Floats | None  # ms to the first key press, where the file has it as well
    stimulus: pd.Categorical | None
    category: pd.Categorical | None
    warm_up: Flags | None
    row: Ints  # position in the table that was read; a gap marks a row that is not here
    in_order: bool = True  # False where a sorted file has lost the order of each block's trials
    blocks_in_order: bool = True  # or that of the blocks

    __repr__ = brief

    def __len__(self) -> int:
        return len(self.participant)

    def take(self, chosen: Chosen) -> Trials:
        """Some of the trials. Participant, stimulus and category codes keep their meaning."""
        if isinstance(chosen, np.ndarray) and chosen.dtype == bool and chosen.all():
            return self
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        kept: dict[str, Any] = {
            name: column[chosen]
            for name, column in columns.items()
            if isinstance(column, np.ndarray | pd.Categorical)
        }
        return replace(self, **kept)

    @property
    def first_press(self) -> Floats | None:
        """The time to the first key, as far as the file tells. Some programs record it for errors only."""
        if self.first_latency is None or self.latency is None:
            return self.latency if self.first_latency is None else self.first_latency
        return np.where(self.correct & ~(self.first_latency > 0), self.latency, self.first_latency)

    @cached_property
    def starts(self) -> Ints:
        """Where each participant's trials begin, with the total at the end."""
        everyone = np.arange(len(self.participants) + 1, dtype=self.participant.dtype)
        return np.searchsorted(self.participant, everyone)

    def batches(self, size: int = 256) -> Iterator[tuple[slice, slice]]:
        """Some participants and their trials at a time, few enough to stay in the processor's cache."""
        for people in pieces(len(self.participants), size):
            yield people, self._rows_of(people)

    def of(self, people: slice) -> Trials:
        """These participants' trials, as if nobody else had taken part."""
        own = self._rows_of(people)
        codes = self.participant[own] - people.start
        return replace(self.take(own), participants=self.participants[people], participant=codes)

    def among(self, people: Ints) -> Trials:
        """As `of`, for any participants in any order."""
        sizes = self.starts[people + 1] - self.starts[people]
        codes = np.repeat(np.arange(len(people)), sizes)
        own = np.arange(len(codes)) + (self.starts[people + 1] - np.cumsum(sizes))[codes]
        return replace(self.take(own), participants=self.participants[people], participant=codes)

    @property
    def cell(self) -> Ints:
        """A number for each trial's participant, pair and condition, which counts in that order."""
        return np.asarray((self.participant.astype(np.intp) * self.pairs + self.pair) * 2 + self.condition)

    def by_group[R](self, work: Callable[[Trials], R], size: int = 1024) -> list[R]:
        """For so many participants at a time, on every core, so that memory does not grow with the study."""
        return on_cores(lambda people: work(self.of(people)), pieces(len(self.participants), size))

    def _rows_of(self, people: slice) -> slice:
        return slice(*self.starts[people.start : people.stop + 1][[0, -1]])
