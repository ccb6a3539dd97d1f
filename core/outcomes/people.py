"""One row for each participant, with every score, estimate and variable side by side."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..errors import InputError
from ..reprs import brief
from ..scoring import ALGORITHMS, MeasureScorer, Scores
from ..settings import Measure
from ..settings.base import EMPTY
from ..settings.columns import ScoreKey
from ..settings.models import Subset
from ..settings.outcomes import Labels
from ..settings.variables import Difference
from ..study import Study
from ..table.names import plain
from ..text import listed, shortened
from ..variables import Variables
from ..variables.making import numbers_of, renamed

if TYPE_CHECKING:
    from ..models import ModelResults
    from ..process import ProcessFit

# The kinds of predictor that the settings can name, in the order of a table. Process models follow.
KINDS = {
    "d": "D",
    "differentials": "Model differentials",
    "comprehensive_differentials": "Comprehensive differentials",
    "best_d": "D from the best stimuli",
    "worst_d": "D from the worst stimuli",
    "latencies": "Mean latencies",
    "components": "Model components",
    "comprehensive_components": "Comprehensive components",
    "best_latencies": "Mean latencies, best stimuli",
    "worst_latencies": "Mean latencies, worst stimuli",
}


@dataclass(frozen=True)
class Score:
    """Something that a measure says about each participant."""

    key: ScoreKey
    label: str
    kind: str


@dataclass(frozen=True)
class People:
    """`frame` has a row for each participant with at least one D, under their ID."""

    frame: pd.DataFrame
    scores: dict[str, Score]  # by column
    variables: tuple[str, ...]
    kinds: dict[str, str]  # those present, with their names
    notes: tuple[str, ...]
    labels: Labels = field(default_factory=Labels)
    unusable: dict[str, InputError] = field(default_factory=dict)  # why some variables are absent
    questions: dict[str, str] = field(default_factory=dict)  # a survey's own words

    __repr__ = brief

    def label(self, column: str) -> str:
        usual = (
            self.scores[column].label if column in self.scores else re.sub(r"(?<=\w)_+(?=\w)", " ", column)
        )
        return self.labels.variables.get(column) or usual

    def in_menu(self, column: str) -> str:
        """Nobody remembers what Q42_3 asked."""
        label, asked = self.label(column), self.questions.get(column, column)
        if column in self.labels.variables or plain(asked) == plain(column):
            return label
        # Qualtrics puts the stem of a matrix before each of its items.
        item = asked.removesuffix(" - Selected Choice").rpartition(" - ")[2]
        return f"{label}: {shortened(item, 36)}"

    def level(self, column: str, value: str) -> str:
        return str(self.labels.levels.get(column, EMPTY).get(value) or value)

    def groups(self, column: str) -> pd.Series:
        """A variable as groups, under their labels."""
        return renamed(
            self.values(column),
            {old: new for old, new in self.labels.levels.get(column, EMPTY).items() if new},
        )

    def values(self, column: str) -> pd.Series:
        if column in self.unusable:
            raise self.unusable[column]
        if column not in self.frame:
            known = f"There are: {listed(self.frame.columns, 30)}."
            raise InputError(f'There is no score or variable named "{column}".', known)
        return self.frame[column]

    def numbers(self, column: str) -> pd.Series:
        return numbers_of(self.values(column), column)

    def of_kind(self, kind: str) -> list[str]:
        return [column for column, score in self.scores.items() if score.kind == kind]

    def with_variables(self, names: Collection[str]) -> People:
        kept = tuple(name for name in self.variables if name in names)
        return replace(self, frame=self.frame[[*self.scores, *kept]], variables=kept)

    @property
    def numeric(self) -> list[str]:
        return [str(name) for name, kind in self.frame.dtypes.items() if kind == np.float64]

    @property
    def table(self) -> pd.DataFrame:
        return self.frame.rename_axis("participant").reset_index()


# A score's name, its label, its kind, and its values by participant ID.
_Part = tuple[str, str, str, pd.Series]


def _from_trials(study: Study, measure: Measure, subset: str = "") -> Iterator[_Part]:
    """D, and the mean latencies as recorded, in seconds so that their coefficients are not all 0.00."""
    scorer = MeasureScorer(study, measure.name)
    prefix, suffix = (f"{subset}_", f", {subset} stimuli") if subset else ("", "")
    d = scorer.d(scorer.algorithm)
    yield f"{prefix}d", f"D{suffix}", f"{prefix}d", pd.Series(d, study.participants)
    means = scorer.moments(ALGORITHMS["D1"]).sum(axis=2).sum(axis=0).mean / 1000
    for letter, condition, seconds in zip("ab", (measure.a, measure.b), means, strict=True):
        label = f"Mean seconds in {condition.name}{suffix}"
        yield f"{prefix}seconds_{letter}", label, f"{prefix}latencies", pd.Series(seconds, study.participants)


def _from_models(fits: ModelResults, measure: Measure, notes: list[str]) -> Iterator[_Part]:
    from ..models import label, pick_stimuli, quantities
    from ..models.shorter import keeping

    for prefix, analysis in (("", fits.of(measure.name)), ("comprehensive_", fits.comprehensive)):
        if analysis:
            own = analysis.participants
            own = own[own["measure"] == measure.name].set_index("participant")
            for name in quantities(own):
                kind = "differentials" if name.endswith("_differential") else "components"
                yield (
                    prefix + name,
                    label(name, measure) + ", comprehensive" * bool(prefix),
                    prefix + kind,
                    own[name],
                )
    if fits.of(measure.name).data.stimulus is None:
        notes.append("D from the best stimuli needs a column that names the stimuli.")
        return
    subset = fits.settings.models.shorter.get(measure.name, Subset())
    try:
        for pick in ("best", "worst"):
            stimuli = pick_stimuli(fits, measure.name, subset.per_category, pick == "best", subset.ranked_by)
            yield from _from_trials(keeping(fits.study, measure.name, stimuli), measure, pick)
    except InputError as error:
        notes.append(f"{measure.name} has no D from its best stimuli. {error.problem}")


def gather_people(
    study: Study,
    scores: Scores,
    variables: Variables,
    fits: ModelResults | None = None,
    processes: Sequence[ProcessFit] = (),
    everyone: bool = False,
) -> People:
    """Line everything up. Whoever is excluded from a measure has no value in anything that comes from it."""
    columns: dict[str, object] = {}
    described: dict[str, Score] = {}
    notes: list[str] = []
    scored = np.zeros(len(study.participants), dtype=bool)
    for measure in study.measures:
        included = ~scores.of(measure.name)["excluded"].to_numpy()
        scored |= included
        parts = [*_from_trials(study, measure), *(_from_models(fits, measure, notes) if fits else ())]
        for fit in (fit for fit in processes if fit.measure == measure.name):
            own = fit.people.set_index("participant")
            parts += [
                (f"{fit.model}_{name}", f"{fit.title}: {label}", fit.model, own[name])
                for name, label in fit.person_labels.items()
            ]
        for name, label, kind, values in parts:
            key = ScoreKey(name, measure.name)
            columns[str(key)] = np.where(included, values.reindex(study.participants).to_numpy(float), np.nan)
            whose = f" ({measure.name})" if len(study.measures) > 1 else ""
            described[str(key)] = Score(key, label + whose, kind)
    frame = (
        pd.DataFrame(columns).join(variables.frame, suffixes=("", " (variable)")).set_axis(study.participants)
    )
    if study.file_ids[scored].has_duplicates:
        notes.append("Each run under one ID counts as a separate person here.")
    present = {score.kind for score in described.values()}
    titles = KINDS | {fit.model: f"{fit.title} estimates" for fit in processes}
    kinds = {kind: title for kind, title in titles.items() if kind in present}
    choices, unusable = study.settings.outcomes, dict(variables.unusable)
    for each in choices.variables.made:
        if isinstance(each, Difference) and each.name not in frame and each.name not in unusable:
            known = People(frame, described, (), {}, (), unusable=unusable)
            try:
                frame[each.name] = known.numbers(str(each.first)) - known.numbers(str(each.second))
            except InputError as fault:
                unusable[each.name] = fault
    scored |= everyone
    names = tuple(frame.columns[len(columns) :])
    said = tuple(dict.fromkeys(notes))
    return People(frame[scored], described, names, kinds, said, choices.labels, unusable, variables.questions)
