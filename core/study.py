"""A table and the settings that turned it into trials."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .arrays import Flags, Floats
from .errors import InputError, choose_column
from .questions import VariableQuestion
from .reprs import brief
from .settings import Measure, Settings
from .table import Table
from .trials import Trials

# Those without a score for these reasons are no part of a measure's sample.
ABSENT = NOT_TAKEN, NEVER_BEGAN, PREVIEW = "took another task", "never began", "previewed the survey"


@dataclass(frozen=True)
class Study:
    """The trials of each measure, with the table and the settings that gave them. `load` makes one.

    >>> study = core.load(core.simulate(participants=20, seed=1), algorithm="D1")
    >>> len(study.participants), study.measure().name
    (20, 'IAT')
    """

    table: Table
    settings: Settings
    participants: pd.Index  # in file order; a second run under the ID 12 is "12 (run 2)"
    file_ids: pd.Index  # each participant's ID as the file has it: "12" for both runs
    row_ids: pd.Categorical  # that ID for each row of the table
    trials: dict[str, Trials]  # by measure: its scored blocks, before any exclusion
    single_trials: dict[str, Trials]  # by measure: its single-task blocks, where it has any
    flaws: dict[str, dict[int, str]]  # by measure and participant position: why their data cannot be scored
    untrained: dict[str, Flags]  # by measure: who lacks a single-task block that the others have
    tool_scores: dict[str, Floats]  # by measure: the software's own D for each participant, where it has one
    row_counts: dict[str, int]  # what became of the table's rows; adds up to their number
    notes: tuple[str, ...]  # what the reader of the results should know about the mapping
    before_pooling: VariableQuestion | None = None  # it changes no one's D, but any result of the sample
    as_mapped: Study | None = None  # before some participants' conditions were reversed
    ruled_out: dict[str, list[tuple[str, Flags]]] | None = (
        None  # by measure, where a subset keeps the whole's
    )

    __repr__ = brief

    @property
    def measures(self) -> tuple[Measure, ...]:
        return self.settings.mapping.measures

    @property
    def has_accuracy(self) -> bool:
        """Without it, every trial is held as correct, which only scores without a penalty can use."""
        return self.settings.mapping.columns.accuracy is not None

    def absent(self, measure: str) -> Flags:
        """Who is no part of this measure's sample, and so is not counted as excluded either."""
        flags = np.zeros(len(self.participants), dtype=bool)
        flags[[at for at, why in self.flaws[measure].items() if why.startswith(ABSENT)]] = True
        return flags

    def check_accuracy(self, why: str) -> None:
        if not self.has_accuracy:
            raise InputError(
                f"No correct column was found, so the errors are unknown, and {why}.",
                choose_column("correct"),
                self.table.name,
            )

    def check_one_task(self) -> None:
        """For whatever pools the participants, who may have taken different IATs."""
        if self.before_pooling:
            raise self.before_pooling.with_traceback(None)

    def measure(self, name: str | None = None) -> Measure:
        """The measure of that name, or the first."""
        for measure in self.measures:
            if name in (None, measure.name):
                return measure
        known = ", ".join(measure.name for measure in self.measures)
        raise InputError(f'There is no measure named "{name}".', f"The measures are: {known}.")

    def with_settings(self, **sections: object) -> Study:
        """The same trials under other choices, as in `with_settings(scoring={"exclude_fast": False})`."""
        settings = self.settings.updated(**sections)
        old, new = (
            (each.reading, each.mapping, each.mapping.reversal and each.outcomes.variables)
            for each in (self.settings, settings)
        )
        if old != new:
            raise InputError("Another reading or mapping gives other trials.", "Load the study again.")
        return replace(self, settings=settings)
