"""The trials that the models read. They are flagged in the study's own arrays, and never copied whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from .. import mixed
from ..arrays import Flags, Floats, Ints, pieces
from ..reprs import brief
from ..scoring.algorithms import SLOWEST
from ..scoring.exclusions import screen
from ..scoring.tally import set_aside, tally
from ..settings import Measure
from ..study import Study
from ..text import counted
from ..trials import Trials
from .catalogue import Factor, Response, Term
from .levels import Levels, occurrences

ALL_MEASURES = "All measures"

_MOST_UNNAMED_SHARE = 0.05  # of trials without a stimulus; beyond it, leaving them out would bias the rest
_FEWEST_TRIALS_A_STIMULUS = 5  # on average; below it, Laplace's approximation invents stimulus variance
_BATCH = 65_536


@dataclass(frozen=True)
class ModelData:
    """The retained trials of one measure, or of all for the comprehensive models."""

    measures: tuple[Measure, ...]
    sources: tuple[Trials, ...]  # all of each measure's trials; the levels say which are kept
    participant: Levels
    stimulus: Levels | None
    excluded: tuple[str, ...] = ()  # those who began the measure, but have no trials here
    notes: tuple[str, ...] = ()

    __repr__ = brief

    @property
    def name(self) -> str:
        return self.measures[0].name if len(self.measures) == 1 else ALL_MEASURES

    @property
    def timed(self) -> bool:
        return all(trials.latency is not None or trials.first_latency is not None for trials in self.sources)

    @property
    def _kept(self) -> list[Flags]:
        return [coding.kept for coding in self.participant.codings]

    def levels(self, factor: Factor) -> Levels:
        levels = self.participant if factor == "participant" else self.stimulus
        assert levels is not None
        return levels

    def term_names(self, term: Term) -> list[str]:
        if term != "condition":
            return [""] if term == "1" else [measure.name for measure in self.measures]
        prefix = "{}: " if len(self.measures) > 1 else ""
        return [prefix.format(m.name) + condition.name for m in self.measures for condition in (m.a, m.b)]

    @cached_property
    def trials_by_row(self) -> Ints:
        """A trial's *row* is 2 * its measure's position + its condition."""
        parts = zip(self.sources, self._kept, strict=True)
        return np.concatenate([occurrences(trials.condition, kept, 2) for trials, kept in parts])

    @property
    def row(self) -> Ints:
        return np.concatenate([batch.condition for batch in self.batches("accuracy")])

    @property
    def correct(self) -> Flags:
        return np.concatenate([trials.correct[k] for trials, k in zip(self.sources, self._kept, strict=True)])

    @property
    def log_time(self) -> Floats | None:
        """Log seconds; NaN where there is no positive latency."""
        times = [batch.normal for batch in self.batches("time") if batch.normal is not None]
        return np.concatenate(times) if times else None

    @cached_property
    def categories(self) -> pd.Series | None:
        """Each stimulus's usual category, by its label."""
        found = [
            _categories(trials.stimulus, trials.category, kept)
            for trials, kept in zip(self.sources, self._kept, strict=True)
            if self.stimulus and trials.stimulus is not None and trials.category is not None
        ]
        if not found:
            return None
        usual: pd.Series = pd.concat(found)
        return usual.loc[~usual.index.duplicated()]

    def batches(self, *responses: Response) -> Iterator[mixed.Batch]:
        for place, (trials, kept) in enumerate(zip(self.sources, self._kept, strict=True)):
            for some in pieces(len(trials) or 1, _BATCH):
                log_time, latency = None, None
                if "time" in responses and self.timed:
                    latency = trials.take(some).first_press
                if latency is not None:
                    latency = latency[kept[some]]
                    seconds = np.divide(latency, 1000, dtype=float)
                    log_time = np.log(np.where(seconds > 0, seconds, np.nan))
                yield mixed.Batch(
                    trials.condition[some][kept[some]].astype(np.intp) + 2 * place,
                    self.participant.codings[place].of(some),
                    self.stimulus.codings[place].of(some) if self.stimulus else None,
                    trials.correct[some][kept[some]] if "accuracy" in responses else None,
                    log_time,
                )

    def cells(self, *responses: Response, group: Ints | Floats | None = None) -> mixed.Cells:
        at_hand = list(self.batches(*responses)) if self.trials_by_row.sum() <= _BATCH else None

        def batches() -> Iterable[mixed.Batch]:
            return at_hand or self.batches(*responses)

        levels = len(self.participant.labels), len(self.stimulus.labels) if self.stimulus else 1
        return mixed.summarise(mixed.Observations(batches, 2 * len(self.measures), levels), group)

    def take(self, chosen: Flags) -> ModelData:
        """Some of the trials."""
        kept, start = [each.copy() for each in self._kept], 0
        for own, before in zip(kept, self._kept, strict=True):
            own[before] = chosen[start : (start := start + int(np.count_nonzero(before)))]
        stimulus = self.stimulus and self.stimulus.among(kept)
        return replace(self, participant=self.participant.among(kept), stimulus=stimulus)

    def without_stimuli(self, why: str) -> ModelData:
        return replace(self, stimulus=None, notes=(*self.notes, why))


def measure_data(study: Study, measure: Measure) -> ModelData:
    """Scored-block trials up to 10 s of the participants whom no rule excludes, errors included."""
    trials, scoring, notes = study.trials[measure.name], study.settings.scoring, []
    kept = np.repeat(screen(study, measure, tally(trials)).retained(scoring), np.diff(trials.starts))
    slow, untimed = np.zeros((2, len(trials)), dtype=bool)
    for some in pieces(len(trials), _BATCH):
        batch = trials.take(some)
        for flags in set_aside(batch, measure, scoring).values():
            kept[some] &= ~flags
        if (latency := batch.first_press) is not None:
            slow[some], untimed[some] = latency > SLOWEST, ~(latency > 0)
    obstacle = _why_no_stimuli(trials, kept)
    named = None if obstacle else trials.stimulus

    if (slow := slow & kept).any():
        notes.append(f"{_count(slow)} over {SLOWEST:,.0f} ms left out of the models.")
        kept &= ~slow
    if named is None:
        notes.append(obstacle)
    elif (unnamed := kept & (named.codes < 0)).any():
        notes.append(f"{_count(unnamed)} without a stimulus left out of the models.")
        kept &= ~unnamed
    if (untimed := untimed & kept).any():
        notes.append(f"{_count(untimed)} without a latency above zero left out of the time models.")
    participant = Levels.present(trials.participant, kept, study.participants)
    lacking = participant.codings[0].level < 0
    return ModelData(
        measures=(measure,),
        sources=(trials,),
        participant=participant,
        stimulus=None if named is None else Levels.present(named.codes, kept, named.categories),
        excluded=tuple(study.participants[lacking & ~study.absent(measure.name)]),
        notes=tuple(notes),
    )


def combine(parts: Sequence[ModelData]) -> ModelData:
    """All measures together. A stimulus that two measures share is one stimulus."""
    stimuli = [part.stimulus for part in parts if part.stimulus]
    return ModelData(
        measures=tuple(part.measures[0] for part in parts),
        sources=tuple(part.sources[0] for part in parts),
        participant=Levels.merged([part.participant for part in parts]),
        stimulus=Levels.merged(stimuli) if len(stimuli) == len(parts) else None,
    )


def _count(trials: Flags) -> str:
    return counted(np.count_nonzero(trials), "trial")


def _why_no_stimuli(trials: Trials, kept: Flags) -> str:
    ending = "so the models describe participants only."
    if trials.stimulus is None:
        return (
            f"There is no stimulus column, {ending} With one they would also give each stimulus's easiness, "
            "time intensity and contribution to the effect, a shorter IAT, and a test that holds for "
            "new stimuli."
        )
    # The code of an empty cell, -1, is counted last.
    counts = occurrences(trials.stimulus.codes, kept, len(trials.stimulus.categories) + 1)
    total, distinct = counts.sum(), np.count_nonzero(counts[:-1])
    if not total:
        return ""
    if counts[-1] > _MOST_UNNAMED_SHARE * total:
        return f"The stimulus column is empty in {counted(counts[-1], 'trial')}, {ending}"
    if distinct < 3:
        return f"The stimulus column has fewer than three values, {ending}"
    if total < _FEWEST_TRIALS_A_STIMULUS * distinct:
        return (
            f"The {distinct:,} stimuli were shown under {_FEWEST_TRIALS_A_STIMULUS} times each on average, "
            f"too seldom to estimate them, {ending}"
        )
    return ""


def _categories(stimulus: pd.Categorical, category: pd.Categorical, kept: Flags) -> pd.Series:
    """The category of each pair that occurs, by stimulus, the commonest pair first."""
    counts = []
    for some in pieces(len(kept) or 1, 16 * _BATCH):
        pairs = stimulus.codes[some].astype(np.intp) * len(category.categories) + category.codes[some]
        counts.append(pd.Series(pairs[kept[some] & (category.codes[some] >= 0)]).value_counts(sort=False))
    total = pd.concat(counts).groupby(level=0, sort=False).sum().sort_values(ascending=False, kind="stable")
    of_stimulus, of_category = np.divmod(total.index.to_numpy(), len(category.categories))
    return pd.Series(category.categories[of_category], index=stimulus.categories[of_stimulus])
