"""Every model of a study."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from ..errors import InputError
from ..progress import Progress, part_of, silent
from ..reprs import brief
from ..scoring import MeasureScorer, errors_corrected
from ..scoring.exclusions import screen
from ..scoring.tally import tally
from ..settings import Settings
from ..settings.models import Preference
from ..study import Study
from .data import ALL_MEASURES, combine, measure_data
from .effects import EFFECT_COLUMNS, effect_rows
from .model_set import ModelSet, fit_model_set
from .tidy import stacked_estimates

MOST_MEASURES_TOGETHER = 6


@dataclass(frozen=True, eq=False)
class ModelResults:
    """The frames cover all measures, and are built when first used. docs/models.md lists their columns.

    >>> study = core.load(core.simulate(participants=20, seed=1), algorithm="D1")
    >>> [model.name for model in core.fit_models(study).of("IAT").chosen]
    ['A1', 'T3']
    """

    study: Study
    by_measure: dict[str, ModelSet]
    comprehensive: ModelSet | None

    __repr__ = brief

    @property
    def settings(self) -> Settings:
        return self.study.settings

    @property
    def model_sets(self) -> list[ModelSet]:
        return [*self.by_measure.values(), *([self.comprehensive] if self.comprehensive else [])]

    def of(self, measure: str | None = None) -> ModelSet:
        """The models of that measure, or of the first."""
        return self.by_measure[self.study.measure(measure).name]

    def under(self, study: Study) -> ModelResults:
        """The same fits, for a study that differs only in its algorithms or its model choices."""
        choices = study.settings.models
        return ModelResults(
            study,
            {
                name: replace(fits, preference=choices.preferred.get(name, Preference()))
                for name, fits in self.by_measure.items()
            },
            self.comprehensive and replace(self.comprehensive, preference=choices.preferred_comprehensive),
        )

    @cached_property
    def comparison(self) -> pd.DataFrame:
        return _stack(fits.comparison for fits in self.model_sets)

    @cached_property
    def parameters(self) -> pd.DataFrame:
        return _stack(fits.parameters for fits in self.model_sets)

    @cached_property
    def estimates(self) -> pd.DataFrame:
        return stacked_estimates(self.estimate_parts())

    def estimate_parts(self) -> Iterator[pd.DataFrame]:
        """`estimates` for one model and factor at a time."""
        return (part for fits in self.model_sets for part in fits.estimate_parts())

    @cached_property
    def participants(self) -> pd.DataFrame:
        """A row for each retained participant and measure, from that measure's own chosen models."""
        return _stack(self.participants_of(fits) for fits in self.by_measure.values())

    @cached_property
    def stimuli(self) -> pd.DataFrame:
        return _stack(fits.stimuli for fits in self.by_measure.values())

    @cached_property
    def effects(self) -> pd.DataFrame:
        rows = [row for name, each in self.by_measure.items() for row in effect_rows(each, self._d.get(name))]
        return pd.DataFrame(rows, columns=EFFECT_COLUMNS)

    @cached_property
    def excluded(self) -> pd.DataFrame:
        """Who is missing from each measure's models, and why."""
        rows = []
        for name, fits in self.by_measure.items():
            screening = screen(self.study, self.study.measure(name), tally(self.study.trials[name]))
            reasons = {
                self.study.participants[at]: why
                for at, why in screening.reasons(self.settings.scoring).items()
            }
            rows += [(person, name, reasons.get(person, "no usable trials")) for person in fits.data.excluded]
        return pd.DataFrame(rows, columns=["participant", "measure", "reason"])

    def participants_of(self, fits: ModelSet) -> pd.DataFrame:
        """A set's participants, with their D where it can be computed."""
        frame = fits.participants.copy()
        for name, d in self._d.items():
            if (rows := frame["measure"] == name).any():
                frame.loc[rows, "d"] = d.reindex(frame.loc[rows, "participant"]).to_numpy()
        return frame

    @cached_property
    def _d(self) -> dict[str, pd.Series]:
        scores = {}
        for measure in self.study.measures:
            try:
                table = MeasureScorer(self.study, measure.name).table()
            except InputError:  # no latencies, or no algorithm yet: the models need neither
                continue
            scores[measure.name] = table.set_index("participant")["d"]
        return scores

    def notes_on(self, fits: ModelSet) -> tuple[str, ...]:
        """What was left out of a set of models, and what its latencies are."""
        notes = list(fits.notes)
        for measure in fits.data.measures:
            trials = self.study.trials[measure.name]
            corrected = errors_corrected(measure, self.settings.scoring)
            if trials.latency is not None and trials.first_latency is None and corrected is not False:
                notes.append(
                    f"{'The' if corrected else 'If errors had to be corrected, the'} time models use the "
                    "time to the correct key, which makes errors look slow. If the file also has the time to "
                    "the first key press, name that column in the mapping."
                )
        return tuple(dict.fromkeys(notes))

    @property
    def notes(self) -> tuple[str, ...]:
        """Each choice with its reason, and all that `notes_on` says."""
        notes = [
            f"{fits.name}: {note}"
            for fits in self.model_sets
            for note in (*(choice.reason for choice in fits.choices.values()), *self.notes_on(fits))
        ]
        if len(self.by_measure) > MOST_MEASURES_TOGETHER:
            notes.append(
                f"{ALL_MEASURES}: the comprehensive models take up to {MOST_MEASURES_TOGETHER} measures."
            )
        return tuple(notes)


def _stack(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    parts = list(frames)
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)


def fit_models(study: Study, progress: Progress = silent) -> ModelResults:
    """Fit the Rasch (accuracy) and log-normal (time) models of Epifania (2020) to every measure.

    Each is a mixed model with crossed participants and stimuli: model 1 has random intercepts, model 2 lets
    the stimuli differ between conditions, model 3 the participants, and model 4 both. Several measures also
    get the comprehensive models. The results agree with lme4's `glmer` and `lmer(REML = FALSE)`.

    Higher ability and easiness mean more often right; lower speed and time intensity mean faster.
    Differentials have the sign of D.

    >>> results = core.fit_models(core.load(core.simulate(participants=60, seed=1), algorithm="D1"))
    >>> list(results.comparison["model"])
    ['A1', 'A2', 'A3', 'A4', 'T1', 'T2', 'T3', 'T4']
    """
    study.check_one_task()
    together = 1 < len(study.measures) <= MOST_MEASURES_TOGETHER
    parts = len(study.measures) + together
    singles = {
        measure.name: fit_model_set(measure_data(study, measure), part_of(progress, place, parts))
        for place, measure in enumerate(study.measures)
    }
    if not any(fits.chosen for fits in singles.values()):
        flaws = dict.fromkeys(
            family.members[0].flaw for each in singles.values() for family in each.families.values()
        )
        raise InputError(f"No model can be fitted: {'; '.join(flaws)}.", where=study.table.name)
    comprehensive = None
    if together:
        comprehensive = fit_model_set(
            combine([each.data for each in singles.values()]), part_of(progress, parts - 1, parts)
        )
    return ModelResults(study, singles, comprehensive).under(study)
