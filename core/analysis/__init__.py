"""Every result of a study and its settings, computed when it is first asked for, and once.

A method imports its own part of `core`, since scipy and statsmodels load more slowly than most commands run.
"""

from __future__ import annotations  # so that `inspect.signature` works on the public names

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self, get_args

import pandas as pd

from ..errors import InputError
from ..loading import exclusions
from ..mapping import TableRows, build_study, evidence
from ..mapping.design import draw
from ..mapping.doubts import column_fault
from ..progress import Progress, silent
from ..questions import VariableQuestion
from ..scoring import Scores, cleaned_trials, correction, score, worked
from ..scoring.pooling import pooling_question
from ..settings import Rows, Settings
from ..settings.hypotheses import Association, Comparison, Hypothesis, PredictionChoices
from ..settings.models import Subset
from ..settings.outcomes import RobustnessChoices
from ..settings.process import Categories, ProcessModel
from ..study import Study
from ..table import Table
from ..variables import MAX_GROUPS
from ..variables.reversing import oriented
from .results import EVERYTHING, Lazy, Store, all_but, attempt, result

if TYPE_CHECKING:
    from ..hypotheses.comparing import Compared
    from ..hypotheses.correlating import Correlated
    from ..hypotheses.on_trials import OnTrials
    from ..models import GroupComparison, JointModel, ModelResults
    from ..models.catalogue import Response
    from ..models.shorter import ShorterTest
    from ..outcomes.associations import Correlations
    from ..outcomes.people import People
    from ..outcomes.prediction import Prediction
    from ..outcomes.robustness import Robustness
    from ..process import ProcessFit, Support
    from ..scoring.reliability import Reliability, SplitHalf
    from ..scoring.retest import Retest
    from ..scoring.summary import Summary
    from ..simulation.pilot import Pilot
    from ..variables import Variables
    from ..variables.joining import Join

_SCORES = ("mapping", "scoring", "sample_basis")
_RETAINED = ("mapping", *all_but("scoring", "algorithms"), "sample_basis")
_VARIABLES = ("mapping", "outcomes.variables")
_SPLITS = ("outcomes.seed", "outcomes.reliability.splits")
_PROCESS = (*_SCORES, *all_but("process", "models"))
_PEOPLE = (
    *_SCORES,
    *_VARIABLES,
    *all_but("models", "group"),
    "process",
    "outcomes.model_estimates",
    "outcomes.labels",
)


class Analysis(Lazy):
    """Every result of a study, each computed once. They are shared, so copy a frame before you change it.

    `with_settings` gives the same study under other choices, and keeps each result that they do not affect.

    >>> analysis = core.Analysis(core.load(core.simulate(participants=30, seed=1), algorithm="D1"))
    >>> analysis.summary("IAT").d.n
    28
    >>> analysis.with_settings(outcomes={"seed": 2}).scores() is analysis.scores()
    True
    """

    def __init__(self, study: Study, progress: Progress = silent) -> None:
        self.table, self.settings, self.progress, self.store = study.table, study.settings, progress, {}
        self._loaded: Study | None = study

    @classmethod
    def of_table(cls, table: Table, settings: Settings, store: Store) -> Self:
        """For a table whose mapping may be unfinished. `store` holds what is known of that table."""
        new = cls.__new__(cls)
        new.table, new.settings, new.progress, new.store, new._loaded = table, settings, silent, store, None
        return new

    def with_settings(self, **sections: object) -> Self:
        changed = copy(self)
        changed.settings = self.settings.updated(**sections)
        if changed.settings.reading != self.settings.reading:
            raise InputError("Another reading gives another table.", "Load the study again.")
        return changed

    def __repr__(self) -> str:
        return f"Analysis({self.table.name!r}, measures={self.measures})"

    @property
    def measures(self) -> list[str]:
        return [measure.name for measure in self.settings.mapping.measures]

    @property
    def study(self) -> Study:
        """Raises the mapping's first open question, if it has one."""
        return replace(self._oriented(), settings=self.settings)

    @result("mapping", "sample_basis", keep=1)
    def _oriented(self) -> Study:
        return oriented(replace(self._mapped(), settings=self.settings))

    @result(*_SCORES)
    def check(self) -> list[str]:
        """For an analysis `of_table`: raises what `load` would have asked, and gives its further notes."""
        return exclusions.check(self.study)

    @result("trial_basis", keep=1)
    def _mapped(self) -> Study:
        if self._loaded and self._loaded.settings.trial_basis == self.settings.trial_basis:
            return self._loaded
        return build_study(self.table, self.settings)

    # What a mapping is checked by

    @result(*all_but("mapping", "measures"))
    def block_overview(self) -> pd.DataFrame:
        return evidence.block_overview(TableRows(self.table, self.settings.mapping))

    @result("mapping.drop", "mapping.keep")
    def rule_counts(self) -> dict[Rows, int]:
        return evidence.rule_counts(TableRows(self.table, self.settings.mapping))

    @result("mapping")
    def column_fault(self) -> InputError | None:
        return column_fault(self.table, self.settings.mapping)

    @result("trial_basis")
    def design(self) -> pd.DataFrame:
        study = attempt("The trials are", self._mapped, [])
        return draw(TableRows(self.table, self.settings.mapping), study)

    @result(*_RETAINED)
    def correction_evidence(self, measure: str) -> correction.CorrectionEvidence | None:
        return correction.correction_evidence(self.study, self.study.measure(measure))

    def needs_answer(self, measure: str) -> bool:
        """Whether its scores wait for the error-correction question."""
        evidence = partial(self.correction_evidence, measure)
        return correction.needs_answer(self.study.measure(measure), self.settings.scoring, evidence)

    # Scores and their reliability

    @result(*_SCORES)
    def scores(self) -> Scores:
        return score(self.study)

    @result(*_SCORES)
    def pooling_question(self) -> VariableQuestion | None:
        """What a mean or a test of the whole sample waits for."""
        return pooling_question(self.study, self.scores())

    def check_pooling(self) -> None:
        if question := self.pooling_question():
            raise question.with_traceback(None)

    @result(*_SCORES)
    def scores_with_intervals(self) -> pd.DataFrame:
        from ..scoring.precision import with_intervals

        return with_intervals(self.scores(), [self.intervals(measure) for measure in self.measures])

    @result(*_SCORES)
    def intervals(self, measure: str) -> pd.DataFrame:
        from ..scoring.precision import intervals

        return intervals(self.study, measure)

    @result(*_SCORES)
    def summary(self, measure: str) -> Summary:
        from ..scoring.summary import summarise

        return summarise(self.scores().of(self.study.measure(measure).name))

    @result(*_SCORES)
    def scores_by_algorithm(self, measure: str) -> pd.DataFrame:
        from ..scoring.summary import scores_by_algorithm

        return scores_by_algorithm(self.study, measure)

    @result(*_SCORES)
    def trials_of(self, participant: str, measure: str) -> pd.DataFrame:
        return cleaned_trials(self.study, measure, participant)

    @result(*_SCORES)
    def worked_score(self, participant: str, measure: str, algorithm: str) -> worked.WorkedScore:
        return worked.work_through(self.study, participant, measure, algorithm)

    @result(*_SCORES, *_SPLITS)
    def reliabilities(self, measure: str, every_algorithm: bool = False) -> list[Reliability]:
        from ..scoring.reliability import reliabilities

        return reliabilities(self.study, measure, every_algorithm=every_algorithm, progress=self.progress)

    @result(*_SCORES, "outcomes.reliability.retest")
    def retest(self) -> list[Retest]:
        from ..scoring.retest import retest

        return retest(self.study, self.scores())

    @result(*_SCORES, *_SPLITS, *_VARIABLES, "outcomes.labels")
    def reliability_within(self, measure: str, variable: str) -> dict[str, SplitHalf]:
        from ..scoring.reliability import within_groups

        return within_groups(self.study, measure, self.groups_of(variable), self.progress)

    @result(*_SCORES, *_VARIABLES, "outcomes.labels")
    def flow(self, measure: str, by: str | None = None) -> pd.DataFrame:
        from ..scoring.flow import flow

        groups = self.groups_of(by) if by else None
        return flow(self.study, self.study.measure(measure), self.scores().of(measure), groups)

    # Mixed models

    @result(*_RETAINED, keep=2)
    def _fitted_models(self) -> ModelResults:
        from ..models import fit_models

        return fit_models(self.study, self.progress)

    @result(*_RETAINED, "models.preferred", "models.preferred_comprehensive", keep=2)
    def _chosen_models(self) -> ModelResults:
        return self._fitted_models().under(self.study)

    @result(*EVERYTHING, keep=1)
    def models(self) -> ModelResults:
        return replace(self._chosen_models(), study=self.study)

    @result(*_RETAINED, "models.preferred")
    def joint_model(self, measure: str) -> JointModel:
        from ..models import joint_model

        return joint_model(self.models().of(measure), self.progress)

    @result(*_RETAINED, *_VARIABLES, "models.group")
    def model_groups(self, measure: str) -> GroupComparison | None:
        from ..models import compare_groups

        if (group := self.settings.models.group) is None:
            return None
        return compare_groups(self.study, self.models().of(measure), group, self.progress, self.variables())

    @result(*_SCORES, *_SPLITS, "models.preferred", "models.shorter")
    def shorter_test(self, measure: str) -> ShorterTest:
        from ..models.shorter import shorter_test, subset_stimuli

        stimuli = subset_stimuli(self.models(), measure, self.settings.models.shorter.get(measure, Subset()))
        return shorter_test(self.study, measure, stimuli, self.progress)

    @result("mapping")
    def word_stimuli(self, measure: str) -> pd.DataFrame:
        from ..words.stimuli import study_stimuli

        return study_stimuli(self.study, measure)

    @result(*_SCORES)
    def pilot_plan(self, measure: str) -> Pilot:
        from ..simulation.pilot import plan_from

        return plan_from(self.study, measure)

    # Process models

    @result(*_PROCESS)
    def process_support(self, measure: str) -> dict[ProcessModel, Support]:
        from ..process import support

        return support(self.study, measure)

    @result(*_SCORES)
    def proposed_categories(self, measure: str) -> Categories:
        from ..process.guess import propose

        return propose(self.study, self.study.measure(measure))

    @result(*_PROCESS, *_VARIABLES)
    def process_fit(self, model: ProcessModel, measure: str) -> ProcessFit:
        from ..process import fit_process

        return fit_process(self.study, model, self.progress, measure=measure)

    def chosen_processes(self) -> dict[str, partial[ProcessFit]]:
        """Those that join the outcomes and the report, each under what a note calls it if it fails."""
        chosen = self.settings.process.models
        return {
            f"The {model} model of {measure} is": partial(self.process_fit, model, measure)
            for measure in self.measures
            for model in get_args(ProcessModel)
            if model in chosen.get(measure, ())
        }

    # Variables and outcomes

    @result(*_VARIABLES)
    def variables(self) -> Variables:
        from ..variables import collect_variables

        return collect_variables(replace(self._mapped(), settings=self.settings))

    @result(*_VARIABLES)
    def ids_by_file(self) -> dict[str, list[str]]:
        from ..variables.origins import ids_by_file

        joins: Sequence[Join] = ()
        with suppress(InputError):  # until the mapping is finished, only the trials' IDs are known
            joins = self.variables().joins if self.table.side else ()
        return ids_by_file(self.table, self.settings.mapping, joins)

    @result("mapping")
    def spare_blocks(self) -> list[str]:
        from ..variables.rows import StudyRows

        return StudyRows(self.study).spare_blocks()

    def groups_of(self, variable: str) -> pd.Series:
        """Of all participants, in their order and under their labels."""
        groups = self.people(with_models=False, everyone=True).groups(variable).reset_index(drop=True)
        if len(groups.cat.categories) > MAX_GROUPS:
            raise InputError(
                f'"{variable}" makes over {MAX_GROUPS} groups.', "Choose a variable with fewer values."
            )
        return groups

    @result(*_PEOPLE)
    def people(self, with_models: bool = True, everyone: bool = False) -> People:
        """The scores, estimates and variables of those who have a D. A model that fails becomes a note."""
        from ..outcomes.people import gather_people

        scores, notes, models = self.scores(), list[str](), None
        if with_models and self.settings.outcomes.model_estimates:
            models = attempt("The mixed models are", self.models, notes)
        fits = [fit for what, work in self.chosen_processes().items() if (fit := attempt(what, work, notes))]
        people = gather_people(self.study, scores, self.variables(), models, fits, everyone)
        return replace(people, notes=(*notes, *people.notes))

    def people_for(self, *hypotheses: Hypothesis, matrix: bool = False, everyone: bool = False) -> People:
        """Without fitting models that these do not use."""
        choices = self.settings.outcomes
        return self.people(
            choices.replace(hypotheses=hypotheses, correlated=choices.correlated * matrix).needs_models,
            everyone,
        )

    @result(*_PEOPLE, "outcomes.correlated")
    def correlations(self) -> Correlations | None:
        from ..outcomes.associations import correlate

        if not (columns := self.settings.outcomes.correlated):
            return None
        self.check_pooling()
        return correlate(self.people_for(matrix=True), list(map(str, columns)))

    # Hypotheses

    @result(*_PEOPLE)
    def compared(self, hypothesis: Comparison) -> Compared:
        from ..hypotheses.comparing import compare

        self.check_pooling()
        return compare(self.people_for(hypothesis), hypothesis)

    @result(*_PEOPLE)
    def correlated(self, hypothesis: Association) -> Correlated:
        from ..hypotheses.correlating import correlate_pair

        self.check_pooling()
        return correlate_pair(self.people_for(hypothesis), hypothesis)

    @result(*_PEOPLE, "outcomes.seed")
    def predicted(self, hypothesis: PredictionChoices) -> Prediction:
        from ..outcomes.prediction import predict_outcome

        self.check_pooling()
        return predict_outcome(
            self.people_for(hypothesis), hypothesis, self.settings.outcomes.seed, self.progress
        )

    @result(*_PEOPLE)
    def on_trials(self, hypothesis: Hypothesis, response: Response = "time") -> OnTrials | None:
        """None unless the hypothesis is about D."""
        from ..hypotheses.on_trials import about_d, on_trials, trials_of

        if (comparison := about_d(hypothesis)) is None:
            return None
        found = self.compared(comparison)
        return on_trials(trials_of(self.study, found), found, response, self.progress)

    @result(*_PEOPLE, "outcomes.robustness.modified")
    def rescored(self, hypothesis: Hypothesis) -> Robustness | None:
        """Its test under every scoring; None unless it compares or correlates D."""
        from ..hypotheses.rescoring import scored_measures, statistic_of
        from ..outcomes.robustness import under_every_scoring

        if hypothesis.kind == "prediction" or not (measures := scored_measures(hypothesis)):
            return None
        choices = RobustnessChoices(result="hypothesis", modified=self.settings.outcomes.robustness.modified)
        test = statistic_of(hypothesis, self.people_for(hypothesis, everyone=True))
        return under_every_scoring(self.study, choices, self.variables, self.progress, (measures, test))

    @result(*_PEOPLE, "outcomes.robustness", "outcomes.hypotheses", "outcomes.seed", keep=6)
    def robustness(self, measure: str) -> Robustness:
        from ..outcomes.robustness import under_every_scoring

        self.check_pooling()
        choices, hypotheses = self.settings.outcomes.robustness, self.settings.outcomes.hypotheses
        if choices.result in (None, "hypothesis"):
            if found := next(filter(None, map(self.rescored, hypotheses[choices.hypothesis :])), None):
                return found
            if choices.result:
                raise InputError("There is no hypothesis about D.", "Add one, or choose another result.")
        choices = choices.replace(measure=measure, result=choices.result or "mean")
        return under_every_scoring(self.study, choices, self.variables, self.progress)


def analysis_of(study: Study | Analysis, progress: Progress) -> Analysis:
    return study if isinstance(study, Analysis) else Analysis(study, progress)
