"""Every choice of an analysis: frozen, and saved as versioned JSON."""

from typing import Literal

from pydantic import ValidationError, model_validator

from ..errors import InputError
from .base import Section
from .mapping import KIND_NAMES, Columns, Condition, Kind, Mapping, Measure, Order, Reading, Rows
from .models import ModelChoices
from .outcomes import OutcomeChoices
from .process import ProcessChoices
from .scoring import Exclusion, Scoring

__all__ = [
    "KIND_NAMES",
    "Columns",
    "Condition",
    "Exclusion",
    "Kind",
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
    """The one format that users store: a change to it needs a new `version` and a tested migration."""

    version: Literal[2] = 2
    reading: Reading = Reading()
    mapping: Mapping = Mapping()
    scoring: Scoring = Scoring()
    models: ModelChoices = ModelChoices()
    process: ProcessChoices = ProcessChoices()
    outcomes: OutcomeChoices = OutcomeChoices()

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, saved: object) -> object:
        if not (isinstance(saved, dict) and saved.get("version") == 1):
            return saved
        # Version 1 gave every SC-IAT Karpinski and Steinman's score, unless another was named.
        settings = cls.model_validate(saved | {"version": 2})
        kept = {
            measure.name: "SC-IAT"
            for measure in settings.mapping.measures
            if measure.kind == "sciat" and measure.errors_corrected is not False
        }
        scoring = settings.scoring.replace(algorithms=kept | settings.scoring.algorithms)
        # Its measures and their order were the user's answers. Only data that contradict them reopen those.
        mapping = settings.mapping.replace(
            confirmed=("order", "measures") if settings.mapping.measures else ()
        )
        return dict(settings) | {"scoring": scoring, "mapping": mapping}

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str, name: str = "The settings file") -> "Settings":
        try:
            settings = cls.model_validate_json(text)
        except ValidationError as error:
            faults = error.errors()
            if any(fault["loc"] == ("version",) for fault in faults):
                problem = "These settings are in a version that this DscoreLab does not know."
                raise InputError(problem, "Update DscoreLab to open them.", name) from error
            place = ".".join(str(step) for step in faults[0]["loc"])
            raise InputError(
                f"These are not valid DscoreLab settings ({faults[0]['msg']}).",
                "Use a file saved on the Block mapping page.",
                f"{name}, at {place}" if place else name,
            ) from error
        if "version" not in settings.model_fields_set:
            raise InputError("These settings have no version.", "Use a file saved by DscoreLab.", name)
        return settings
