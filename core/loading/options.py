"""The options that the API and the command line share."""

from collections.abc import Iterable, Sequence
from collections.abc import Mapping as Dict
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ..errors import InputError
from ..importers.workbooks import cell_value
from ..settings import (
    KIND_NAMES,
    Columns,
    Kind,
)

Pairs = Dict[str, str | Sequence[str]] | Iterable[tuple[str, str]]
ROLES = ("correct", "error", *(role for role in Columns.model_fields if role != "accuracy"))
CHOICES = {
    "measure": tuple(KIND_NAMES),
    "unit": ("ms", "s"),
    "attempts": ("cumulative", "added"),
    "runs": ("separate", "first", "last", "pool"),
    "first_rows": ("drop", "keep"),
}


@dataclass(frozen=True)
class Options:
    """Each option overrides the settings, the recognised format and the guesses. See docs/command-line.md."""

    blocks: Sequence[str] | None = None
    measure: Kind | None = None
    algorithm: str | None = None
    columns: Pairs = ()
    drop: Pairs = ()
    keep: Pairs = ()
    codes: Pairs = ()
    unit: Literal["ms", "s"] | None = None
    swap: str | None = None
    attempts: Literal["cumulative", "added"] | None = None
    runs: Literal["separate", "first", "last", "pool"] | None = None
    first_rows: Literal["drop", "keep"] | None = None
    encoding: str | None = None
    max_error_rate: float | None = None
    keep_fast: bool = False

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (given := getattr(self, name)) is not None and given not in choices:
                raise InputError(
                    f'The option {name} cannot be "{given}".', f"Choose from: {', '.join(choices)}."
                )
        if self.blocks is not None:
            labels = self.blocks.split(",") if isinstance(self.blocks, str) else self.blocks
            object.__setattr__(self, "blocks", tuple(as_text(label).strip() for label in labels))


def as_text(value: object) -> str:
    """A value as a table holds it: 3.0 is "3", and None an empty cell."""
    return "" if value is None else str(cell_value(value))


def pairs_of(given: Pairs) -> list[tuple[str, str]]:
    items = given.items() if isinstance(given, Dict) else given
    return [
        (as_text(key), as_text(value))
        for key, values in items
        for value in (values if pd.api.types.is_list_like(values) else [values])
    ]
