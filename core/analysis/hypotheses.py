"""The hypotheses that a command's options or a function's keywords ask for, and all their results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ..errors import InputError
from ..hypotheses.comparing import Compared
from ..hypotheses.correlating import Correlated
from ..hypotheses.on_trials import OnTrials
from ..outcomes.prediction import Prediction
from ..outcomes.robustness import Robustness
from ..progress import Progress, silent
from ..reprs import brief
from ..scoring.sittings import in_time_order
from ..settings.base import as_input_error
from ..settings.columns import ScoreKey
from ..settings.hypotheses import Association, Comparison, Hypothesis
from ..study import Study
from . import Analysis, analysis_of
from .results import attempt


@dataclass(frozen=True)
class Tested:
    """One hypothesis. The three further tests are there if it is about D, and they can be made."""

    hypothesis: Hypothesis
    found: Compared | Correlated | Prediction
    time: OnTrials | None = None
    accuracy: OnTrials | None = None
    robustness: Robustness | None = None
    notes: tuple[str, ...] = ()

    __repr__ = brief


def on_scores(analysis: Analysis, hypothesis: Hypothesis) -> Compared | Correlated | Prediction:
    if isinstance(hypothesis, Comparison):
        return analysis.compared(hypothesis)
    return (
        analysis.correlated(hypothesis)
        if isinstance(hypothesis, Association)
        else analysis.predicted(hypothesis)
    )


def tested(analysis: Analysis, hypothesis: Hypothesis) -> Tested:
    found = on_scores(analysis, hypothesis)
    notes = list(found.data.notes if isinstance(found, Compared) else ())
    time = attempt("The test on the trials’ times is", partial(analysis.on_trials, hypothesis), notes)
    accuracy = None
    if analysis.study.has_accuracy:
        accuracy = attempt(
            "The test on the trials’ accuracy is", partial(analysis.on_trials, hypothesis, "accuracy"), notes
        )
    robustness = attempt("The test under every scoring is", partial(analysis.rescored, hypothesis), notes)
    return Tested(hypothesis, found, time, accuracy, robustness, tuple(notes))


def _score_tests(found: Compared | Correlated | Prediction) -> pd.DataFrame:
    if isinstance(found, Compared):
        return found.tests
    if isinstance(found, Correlated):
        r, df = found.test.r, found.test.n - 2
        with np.errstate(divide="ignore"):
            row = {
                "term": "correlation",
                "f": df * r * r / np.float64(1 - r * r),
                "df1": 1,
                "df2": df,
                "p": found.test.p,
            }
        return pd.DataFrame([row | {"eta_squared": r * r}])
    added = found.added.rename(columns={"model": "term"})
    return added.assign(f=added["statistic"] / (added["df1"] if found.levels else 1))[
        ["term", "f", "df1", "df2", "p"]
    ]


@dataclass(frozen=True)
class Answers:
    """Every hypothesis. In each table, `hypothesis` is its number from 1; docs/hypotheses.md has the rest.

    >>> study = core.load(core.simulate(participants=40, seed=1, full=True), algorithm="D1")
    >>> core.analyse(study, between=["group"]).means["cell"].tolist()
    ['Biologists', 'Gardeners']
    """

    each: tuple[Tested, ...]
    numbers: tuple[int, ...]

    __repr__ = brief

    @property
    def tests(self) -> pd.DataFrame:
        return self.tables["tests"]

    @property
    def means(self) -> pd.DataFrame:
        return self.tables["means"]

    @property
    def effects(self) -> pd.DataFrame:
        return self.tables["effects"]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """By the stems of their files' names."""
        parts: dict[str, list[pd.DataFrame]] = {name: [] for name in ("tests", "means", "effects")}
        for number, each in zip(self.numbers, self.each, strict=True):
            found, own = each.found, [("tests", _score_tests(each.found), "scores")]
            own += [("tests", each.time.tests, "trials")] if each.time else []
            own += [("accuracy_tests", each.accuracy.tests, "trials")] if each.accuracy else []
            if isinstance(found, Compared):
                own += [
                    ("means", found.means.assign(cell=found.means["cell"].map(", ".join)), ""),
                    ("effects", found.effects.drop(columns="place"), ""),
                ]
            elif isinstance(found, Correlated):
                own.append(("correlations", pd.DataFrame([vars(found.test)]), ""))
            own += [("robustness", each.robustness.table, "")] if each.robustness else []
            outcome = ", ".join(
                map(
                    str,
                    each.hypothesis.outcomes
                    if isinstance(each.hypothesis, Comparison)
                    else each.hypothesis.columns[:1],
                )
            )
            for name, frame, level in own:
                about = {"hypothesis": number, "outcome": outcome} | ({"level": level} if level else {})
                parts.setdefault(name, []).append(pd.DataFrame(about, frame.index).join(frame))
        return {
            name: pd.concat(own, ignore_index=True) if own else pd.DataFrame() for name, own in parts.items()
        }


def comparisons(
    study: Study,
    between: Sequence[str] = (),
    within: bool = False,
    covariates: Sequence[str] = (),
    dependent: Sequence[str] = (),
    **more: object,
) -> list[Comparison]:
    """One for each measure's D, or for each of `dependent`; with `within`, one with them all as sittings."""
    between, covariates, dependent = (
        [each] if isinstance(each, str) else list(each) for each in (between, covariates, dependent)
    )
    measures = in_time_order(study.measures) if within else study.measures
    outcomes = dependent or [
        key for each in measures if (key := str(ScoreKey("d", each.name))) not in covariates
    ]
    if within and len(outcomes) < 2:
        remedy = "Load both sittings together, with a column that tells them apart."
        raise InputError("A comparison within participants needs two measures, and there is one.", remedy)
    design = {"between": between, "covariates": covariates} | {
        name: own for name, own in more.items() if own is not None
    }
    with as_input_error():
        sets = [outcomes] if within else [[each] for each in outcomes]
        return [Comparison.model_validate(design | {"outcomes": own}) for own in sets]


def analyse(
    study: Study | Analysis,
    *,
    between: Sequence[str] = (),
    within: bool = False,
    covariates: Sequence[str] = (),
    moderator: str | None = None,
    site: str | None = None,
    dependent: Sequence[str] = (),
    smallest_effect: float | None = None,
    progress: Progress = silent,
) -> Answers:
    """Test the hypothesis that the keywords describe; without any, those of the settings, or else mean D.

    `between` names up to three variables that put people into groups. `within` takes the measures as the
    sittings of one task. The tests agree with R's `t.test`, `afex::aov_ez`, `emmeans` and `lmerTest`.

    >>> study = core.load(core.simulate(60, seed=1, study="training", full=True), algorithm="D1")
    >>> core.analyse(study, between=["group"], within=True).tests.query("level == 'scores'")["term"].tolist()
    ['group', 'sitting', 'group:sitting']
    """
    analysis = analysis_of(study, progress)
    hypotheses: Sequence[Hypothesis] = analysis.settings.outcomes.hypotheses
    if any((between, within, covariates, moderator, site, dependent, smallest_effect)) or not hypotheses:
        more = {"moderator": moderator, "site": site, "smallest_effect": smallest_effect}
        hypotheses = comparisons(analysis.study, between, within, covariates, dependent, **more)
    return Answers(tuple(tested(analysis, each) for each in hypotheses), tuple(range(1, len(hypotheses) + 1)))
