"""The table that was read: cells as text, and an account of where they came from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import pandas as pd

from ..reprs import brief
from ..settings import Mapping
from .names import Header

# Every table has this column. As a participant column it gives the name without folder or ending.
FILE = "file name"

# A recognised export has this column where it shows the block order: "A" or "B", whichever came first.
FIRST_CONDITION = "first condition"

TRIALS, VARIABLES = "trials", "participant variables"


@dataclass(frozen=True)
class FileAccount:
    name: str
    rows: int
    form: str
    use: str  # "trials", "participant variables", or why it was left out

    @property
    def is_used(self) -> bool:
        return self.use in (TRIALS, VARIABLES)


@dataclass(frozen=True)
class Table:
    """Rows from all files that hold trials.

    Every column of a frame is categorical text without outer spaces, missing where the cell is empty.
    The index holds each row's number in its file.
    """

    frame: pd.DataFrame
    side: tuple[pd.DataFrame, ...] = ()  # files with about one row for each participant
    files: tuple[FileAccount, ...] = ()
    checksums: list[tuple[str, str]] = field(default_factory=list)  # name and SHA-256 of each source
    in_memory: bool = False  # the trials came from a DataFrame, and no file holds them
    notes: tuple[str, ...] = ()
    software: str | None = None  # the program whose export was recognised
    proposal: Mapping | None = None  # its mapping; what this leaves open is guessed or asked
    tool_note: str = ""  # how that program's own D differs from ours
    previews: tuple[str, ...] = ()  # the response IDs of a survey's previews
    damaged: tuple[str, ...] = ()  # the IDs of those who began, but some of whose trials cannot be read
    block_numbers: str | None = None  # its own column of block positions, where the proposal uses another
    questions: dict[str, str] = field(default_factory=dict)  # a survey's question text, by column

    __repr__ = brief

    @cached_property
    def columns(self) -> dict[str, pd.Categorical]:
        """The frame's columns. Asking the frame each time would cost more than most work on a small file."""
        return {str(name): cast(pd.Categorical, values.array) for name, values in self.frame.items()}

    @cached_property
    def header(self) -> Header:
        return Header(self.columns)

    @cached_property
    def memo(self) -> dict[str, tuple[object, Any]]:
        """The latest of each thing that a mapping worked out, with the choices that it rests on."""
        return {}

    def place(self, row: int) -> str:
        """Where a user finds the row at this position."""
        return f"{self.frame[FILE].iloc[row]}, row {self.frame.index[row]}"

    @property
    def name(self) -> str:
        names = self.columns[FILE].categories
        return str(names[0]) if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more"
