"""Choices about participant variables, reliability, hypotheses, robustness and the report."""

from collections.abc import Collection
from typing import Literal, get_args

from pydantic import Field

from .base import EMPTY, FrozenDict, MeasureName, Section
from .columns import Column, ScoreKey
from .hypotheses import Comparison, Hypothesis, PredictionChoices, SavedHypothesis
from .process import ProcessModel
from .variables import VariableChoices

MAX_SPLITS = 100_000

Result = Literal["hypothesis", "mean", "difference", "correlation", "reliability"]
# In the report's order. Each is a module of `reports.parts`.
PartName = Literal["reliability", "groups", "correlations", "prediction", "robustness", "models", "process"]
PART_OF: dict[str, PartName] = {
    "comparison": "groups",
    "correlation": "correlations",
    "prediction": "prediction",
}


class ReliabilityChoices(Section):
    splits: int = Field(default=6000, ge=1, le=MAX_SPLITS)
    retest: tuple[MeasureName, MeasureName] | None = None  # one task taken twice; None: guessed
    untreated: bool = False  # nothing was done between the sittings, so their agreement is a reliability
    group: str | None = None  # it is also given within these groups; None: those of the first hypothesis


class RobustnessChoices(Section):
    result: Result | None = None  # None: the hypothesis if there is one, and otherwise the mean
    hypothesis: int = Field(default=0, ge=0)  # its place in the list
    measure: MeasureName | None = None  # None: the first, or in a report each
    variable: str | None = None
    groups: tuple[str, str] | None = None  # first minus second; None: the first two
    modified: bool | None = None  # m1 to m8, in place of the published algorithms; None: if one is in use


class Labels(Section):
    """What charts, tables and sentences call the variables and their levels."""

    variables: FrozenDict[str, str] = EMPTY
    levels: FrozenDict[str, FrozenDict[str, str]] = EMPTY


class OutcomeChoices(Section):
    variables: VariableChoices = VariableChoices()
    labels: Labels = Labels()
    seed: int = Field(default=1, ge=0)  # for random halves and cross-validation folds
    reliability: ReliabilityChoices = ReliabilityChoices()
    model_estimates: bool = True  # whether the Rasch and log-normal estimates join the scores
    hypotheses: tuple[SavedHypothesis, ...] = ()
    correlated: tuple[Column, ...] = ()  # a matrix, as exploration
    robustness: RobustnessChoices = RobustnessChoices()
    described: tuple[str, ...] | None = None  # the variables that describe the sample; None: age and gender
    coded_ids: bool | None = (
        None  # in the report and the deposit; None: if the IDs could be names or addresses
    )
    report: tuple[PartName, ...] | None = None  # what follows the scores; None: whatever has been chosen

    def columns(self) -> set[ScoreKey | str]:
        """Those that the hypotheses and the matrix name."""
        return {*self.correlated, *(column for each in self.hypotheses for column in each.columns)}

    def of_kind(self, part: PartName) -> dict[int, Hypothesis]:
        return {at: each for at, each in enumerate(self.hypotheses) if PART_OF[each.kind] == part}

    @property
    def factors(self) -> tuple[str, ...]:
        """The conditions of the first hypothesis that has any."""
        return next(
            (each.between for each in self.hypotheses if isinstance(each, Comparison) and each.between), ()
        )

    @property
    def needs_models(self) -> bool:
        """Whether any of them uses what the Rasch and log-normal models give."""
        kinds = {
            kind for each in self.hypotheses if isinstance(each, PredictionChoices) for kind in each.kinds
        }
        kinds -= {"d", "latencies", *get_args(ProcessModel)}
        return self.model_estimates and (bool(kinds) or any(map(self._is_estimate, self.columns())))

    def _is_estimate(self, column: ScoreKey | str) -> bool:
        if isinstance(column, ScoreKey):
            return column.needs_models
        made = (each for each in self.variables.made if each.name == column and each.kind == "difference")
        return any(
            isinstance(part, ScoreKey) and part.needs_models
            for each in made
            for part in (each.first, each.second)
        )

    def only(self, parts: Collection[PartName]) -> OutcomeChoices:
        """Without the analyses that these parts of a report leave out."""
        return self.replace(
            correlated=self.correlated if "correlations" in parts else (),
            hypotheses=[each for each in self.hypotheses if PART_OF[each.kind] in parts],
        )
