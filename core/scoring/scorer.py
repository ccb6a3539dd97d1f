"""Scores for every participant and measure."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks

from ..arrays import Floats
from ..errors import InputError, choose_column
from ..reprs import brief
from ..settings import Measure, Settings
from ..study import Study
from ..trials import Trials
from .algorithms import Algorithm, algorithm_for, correction_question, find_algorithm
from .correction import correction_evidence, needs_answer
from .descriptives import descriptives
from .exclusions import Screening, screen
from .formula import Moments, Steps, d_from_moments
from .tally import CUTS, Tally, eligible, tally, treated_moments

_TEXT = pd.StringDtype(na_value=np.nan)


@dataclass(frozen=True)
class Scores:
    """D for everyone, with the settings that gave it.

    >>> study = core.load(core.simulate(participants=20, seed=1), algorithm="D1")
    >>> core.score(study).of("IAT").query("excluded")["participant"].tolist()
    ['7', '18']
    """

    table: pd.DataFrame  # one row for each participant and measure; see docs/scoring.md
    settings: Settings
    notes: tuple[str, ...]

    __repr__ = brief

    def of(self, measure: str) -> pd.DataFrame:
        """One measure's rows, in the order of `Study.participants`."""
        return self.table[self.table["measure"] == measure].reset_index(drop=True)


class MeasureScorer:
    """One measure's trials, tallied once, so that each further algorithm costs almost nothing."""

    def __init__(self, study: Study, measure: str | None = None) -> None:
        self.study = study
        self.measure: Measure = study.measure(measure)
        self.trials: Trials = study.trials[self.measure.name]
        if self.trials.latency is None:
            raise InputError(
                "No latency column was found, so there is no D score.",
                (*choose_column("latency"), " The accuracy models need none."),
                study.table.name,
            )
        self.counted: Tally = tally(self.trials)
        self.screening: Screening = screen(study, self.measure, self.counted)
        self.eligible: Trials = eligible(self.trials, self.measure, study.settings.scoring)
        self._treated: dict[tuple[object, ...], Moments] = {}

    @cached_property
    def algorithm(self) -> Algorithm:
        """The study's own, once the error-correction question has its answer."""
        scoring = self.study.settings.scoring
        if needs_answer(
            self.measure, scoring, partial(correction_evidence, self.study, self.measure, self.screening)
        ):
            raise correction_question(self.measure)
        return algorithm_for(self.measure, scoring)

    @cached_property
    def _eligible_tally(self) -> Tally:
        return self.counted if self.eligible is self.trials else tally(self.eligible)

    def moments(self, algorithm: Algorithm) -> Moments:
        """Block sums of the trials that the algorithm scores: (pair, condition, accuracy, participant)."""
        if algorithm.fastest in (0, *CUTS) and not (algorithm.clamp or algorithm.winsorize):
            return self._eligible_tally.between(algorithm.fastest)
        treatment = (algorithm.fastest, algorithm.clamp, algorithm.winsorize, algorithm.penalty)
        if treatment not in self._treated:
            self._treated[treatment] = treated_moments(self.eligible, algorithm)
        return self._treated[treatment]

    def steps(self, algorithm: Algorithm) -> Steps:
        return d_from_moments(self.moments(algorithm), algorithm)

    def d(self, algorithm: Algorithm) -> Floats:
        """Each participant's score before exclusions; NaN where there can be none."""
        return self._blank_unscorable(self.steps(algorithm).d)

    def _blank_unscorable(self, values: Floats) -> Floats:
        values[list(self.screening.unscorable)] = np.nan
        return values

    def table(self, algorithm: Algorithm | None = None) -> pd.DataFrame:
        algorithm = algorithm or self.algorithm
        scoring, people = self.study.settings.scoring, len(self.study.participants)
        if algorithm.penalty:
            self.study.check_accuracy(f"{algorithm.name} adds a penalty to them (D1 and D2 do not)")
        moments = self.moments(algorithm)
        steps = d_from_moments(moments, algorithm)
        before_exclusion = self._blank_unscorable(steps.d)
        reasons = self.screening.reasons(scoring)
        for person in np.flatnonzero(np.isnan(before_exclusion)).tolist():
            if person not in self.screening.unscorable:
                flat = (steps.sd[:, person] == 0).any()
                cause = "latencies do not vary" if flat else "too few usable trials in a block"
                reasons[person] = "; ".join(filter(None, (f"no score: {cause}", reasons.get(person))))
        excluded = np.zeros(people, dtype=bool)
        excluded[list(reasons)] = True
        missing = np.full(people, np.nan)
        pair_d = [missing, *steps.pair_d] if len(steps.pair_d) == 1 else list(steps.pair_d)
        if self.measure.task.blocks_recur or (algorithm.pool_pairs and self.trials.pairs > 1):
            pair_d = [missing, missing]
        reason_codes = np.zeros(people, dtype=np.intp)
        reason_codes[list(reasons)] = np.arange(1, len(reasons) + 1)
        columns = {
            "participant": self.study.participants.array.copy(),
            "measure": _throughout(self.measure.name, people),
            "algorithm": _throughout(algorithm.name, people),
            "d": np.where(excluded, np.nan, before_exclusion),
            "d_practice": np.where(excluded, np.nan, pair_d[0]),
            "d_test": np.where(excluded, np.nan, pair_d[1]),
            "excluded": excluded,
            "reason": _texts(["", *reasons.values()], reason_codes),
            "d_before_exclusion": before_exclusion,
            "flag_fast": self.screening.too_fast,
            "flag_errors": self.screening.error_prone(scoring),
            "flag_training": self.study.untrained[self.measure.name].copy(),
            "n_scored": moments.n.sum(axis=(0, 1, 2)).astype(int),
            **descriptives(self.study, self.measure, self.counted),
            "block_order": _texts(
                [f"{self.measure.a.name} first", f"{self.measure.b.name} first", ""], self._first_condition()
            ),
            "condition_a": _throughout(self.measure.a.name, people),
            "condition_b": _throughout(self.measure.b.name, people),
        }
        if self.measure.name in self.study.tool_scores:
            columns["d_software"] = self.study.tool_scores[self.measure.name].copy()
        return _frame(columns, people)

    def _first_condition(self) -> np.ndarray:
        starts = self.trials.starts
        present = (np.diff(starts) > 0) & self.trials.blocks_in_order
        first = np.full(len(present), 2)
        first[present] = self.trials.condition[starts[:-1][present]]
        return first


def _frame(columns: dict[str, Any], rows: int) -> pd.DataFrame:
    """`pd.DataFrame` would inspect each of forty columns, which takes a fifth of a usual study's time."""
    blocks = [
        (each[None] if isinstance(each, np.ndarray) else each, np.array([at]))
        for at, each in enumerate(columns.values())
    ]
    frame: pd.DataFrame = create_dataframe_from_blocks(blocks, pd.RangeIndex(rows), pd.Index(list(columns)))
    return frame


def _texts(labels: list[str], codes: np.ndarray) -> pd.api.extensions.ExtensionArray:
    return _column(pa.array(labels, pa.large_string()).take(pa.array(codes)))


def _throughout(text: str, length: int) -> pd.api.extensions.ExtensionArray:
    """From its bytes, since `pa.repeat` takes twenty times as long."""
    data = text.encode()
    ends = np.arange(length + 1, dtype=np.int64) * len(data)
    return _column(pa.LargeStringArray.from_buffers(length, pa.py_buffer(ends), pa.py_buffer(data * length)))


def _column(texts: pa.Array) -> pd.api.extensions.ExtensionArray:
    return pd.arrays.ArrowStringArray(texts, dtype=_TEXT)  # type: ignore[call-arg]


def score(study: Study, algorithm: str | None = None) -> Scores:
    """Compute D for every participant and measure.

    D is (mean latency in B - mean latency in A) / SD, so a positive score means faster in A
    (Greenwald, Nosek & Banaji, 2003). D1 to D6 agree with `implicitMeasures::compute_iat`, and the
    SC-IAT score with `implicitMeasures::compute_sciat`.

    `d` is empty for anyone excluded; `reason` says why, and `d_before_exclusion` keeps the value.
    Naming an `algorithm` scores every measure with it, in place of the study's own choice.

    >>> study = core.load(core.simulate(participants=20, seed=1), algorithm="D1")
    >>> len(core.score(study).table)
    20
    """
    if algorithm is not None:
        named = {measure.name: find_algorithm(algorithm).name for measure in study.measures}
        study = study.with_settings(scoring={"algorithms": named})
    tables = [MeasureScorer(study, measure.name).table() for measure in study.measures]
    table = tables[0] if len(tables) == 1 else pd.concat(tables, ignore_index=True)
    return Scores(table, study.settings, study.notes)
