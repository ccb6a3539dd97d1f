"""The participants or the stimuli of a model, numbered from zero without gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Flags, Ints, pieces


@dataclass(frozen=True)
class Coding:
    """A factor in one measure's trials, which stay where the study holds them."""

    code: Ints  # the study's, for every trial
    kept: Flags  # the trials that the models read
    level: Ints  # for each code; -1 where it has no such trial

    def of(self, trials: slice) -> Ints:
        return self.level.take(self.code[trials][self.kept[trials]])


@dataclass(frozen=True)
class Levels:
    labels: pd.Index
    codings: tuple[Coding, ...]  # for each measure

    @property
    def code(self) -> Ints:
        """The level of each trial."""
        return np.concatenate([coding.of(slice(None)) for coding in self.codings])

    def seen_in(self, trials: Flags) -> Flags:
        """Which levels occur in these trials."""
        return occurrences(self.code, trials, len(self.labels)) > 0

    def seen_in_measure(self, place: int) -> Flags:
        return np.isin(np.arange(len(self.labels)), self.codings[place].level)

    def among(self, kept: Sequence[Flags]) -> Levels:
        """Those that occur in these trials of each measure."""
        seen, codings = np.zeros(len(self.labels), dtype=bool), []
        for coding, own in zip(self.codings, kept, strict=True):
            occurs = occurrences(coding.code, own, len(coding.level)) > 0
            seen[coding.level[occurs]] = True
            codings.append(Coding(coding.code, own, np.where(occurs, coding.level, -1)))
        return Levels(self.labels[seen], _renumbered(codings, np.cumsum(seen) - 1))

    @staticmethod
    def present(code: Ints, kept: Flags, labels: pd.Index) -> Levels:
        return Levels(labels, (Coding(code, kept, np.arange(len(labels))),)).among([kept])

    @staticmethod
    def merged(parts: Sequence[Levels]) -> Levels:
        labels = parts[0].labels.append([part.labels for part in parts[1:]]).unique()
        codings = [_renumbered(part.codings, labels.get_indexer(part.labels)) for part in parts]
        return Levels(labels, sum(codings, ()))


def occurrences(code: Ints, kept: Flags, size: int) -> Ints:
    """How often each code occurs in the kept trials."""
    counts = np.zeros(size, dtype=np.intp)
    for some in pieces(len(code)):
        np.add.at(counts, code[some][kept[some]], 1)
    return counts


def _renumbered(codings: Sequence[Coding], number: Ints) -> tuple[Coding, ...]:
    return tuple(replace(coding, level=np.append(number, -1)[coding.level]) for coding in codings)
