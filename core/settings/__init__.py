"""Every choice of an analysis: frozen, and saved as versioned JSON."""

from collections.abc import Callable
from typing import Literal, Self

from pydantic import model_validator

from ..errors import InputError
from .base import Section, as_input_error
from .mapping import Columns, Condition, Mapping, Measure, Order, Reading, Rows
from .migrations import migrated
from .models import ModelChoices
from .outcomes import OutcomeChoices
from .process import ProcessChoices
from .scoring import Exclusion, Scoring

__all__ = [
    "Columns",
    "Condition",
    "Exclusion",
    "Mapping",
    "Measure",
    "Order",
    "Reading",
    "Rows",
    "Scoring",
    "Section",
    "Settings",
]


class Settings(Section):
    """Every choice of an analysis, frozen. `to_json` and `from_json` write and read the settings file.

    >>> settings = core.Settings(scoring={"exclude_fast": False})
    >>> core.Settings.from_json(settings.to_json())
    Settings(scoring=Scoring(exclude_fast=False))
    """

    # The one format that users store: a change to it needs a new version and a tested migration.
    version: Literal[3] = 3
    reading: Reading = Reading()
    mapping: Mapping = Mapping()
    scoring: Scoring = Scoring()
    models: ModelChoices = ModelChoices()
    process: ProcessChoices = ProcessChoices()
    outcomes: OutcomeChoices = OutcomeChoices()

    @model_validator(mode="wrap")
    @classmethod
    def _checked(cls, given: object, validate: Callable[[object], Self]) -> Self:
        with as_input_error():
            try:
                given = (
                    migrated(given) if isinstance(given, dict) and given.get("version") in (1, 2) else given
                )
            except (AttributeError, KeyError, TypeError) as error:
                raise InputError("A part is missing, or of the wrong kind.") from error
            return validate(given)

    @property
    def trial_basis(self) -> object:
        """The mapping, without the answers about error correction, which only choose an algorithm."""
        measures = [dict(each, errors_corrected=None) for each in self.mapping.measures]
        return dict(self.mapping, measures=measures)

    @property
    def sample_basis(self) -> object:
        """The variables and algorithms, where they decide who is excluded or whose D is reversed."""
        decide = self.scoring.rules or self.scoring.one_sample or self.mapping.reversal
        return decide and (self.outcomes.variables, self.scoring.algorithms)

    def with_measure_renamed(self, old: str, new: str) -> Self:
        """Every choice about a measure, under its new name. The mapping is the caller's to change."""
        # Choices that a removed measure left under that name must not pass to this one.
        return self.model_validate(self.model_dump(), context={old: new, new: old})

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str, name: str = "The settings file") -> Settings:
        try:
            with as_input_error():
                settings = cls.model_validate_json(text)
        except InputError as error:
            if error.where == "version":
                problem = "These settings are in a version that this DscoreLab does not know."
                raise InputError(problem, "Update DscoreLab to open them.", name) from error
            raise InputError(
                f"These are not valid DscoreLab settings ({error.problem.rstrip('.')}).",
                "Use a file saved by DscoreLab.",
                f"{name}, at {error.where}" if error.where else name,
            ) from error
        if "version" not in settings.model_fields_set:
            raise InputError("These settings have no version.", "Use a file saved by DscoreLab.", name)
        return settings
