"""The size that a study needs, its power and its reliability: calculated, then checked by simulation."""

from __future__ import annotations  # so that `inspect.signature` works on the public names

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..errors import InputError
from ..progress import Progress, silent
from ..reprs import brief
from ..study import Study
from ..tasks import Kind
from ..text import number
from .plans import RANGES, StudyPlan, Test, Variation
from .population import Population
from .power import Calculation
from .research_questions import ResearchQuestion
from .sweeps import Series, sweep

if TYPE_CHECKING:
    from .pilot import Pilot

Quantity = Literal["participants", "stimuli", "trials", "effect"]

QUANTITIES: tuple[Quantity, ...] = ("participants", "stimuli", "trials", "effect")

_MULTIPLES = {
    "participants": (0.25, 0.5, 0.75, 1, 1.5),  # of the number needed
    "stimuli": (0.3, 0.6, 1, 1.6, 2.5, 4),
    "trials": (0.25, 0.5, 1, 1.5, 2.5),
    "effect": (0, 0.5, 1, 1.5, 2),
}
# A mean settles far sooner than a share, and reliability hardly depends on the size of a study.
_STUDIES_FOR_RELIABILITY, _PEOPLE_FOR_RELIABILITY = 40, 100


@dataclass(frozen=True)
class Forecast:
    """What a planned study can expect.

    >>> forecast = core.plan_study(participants=40, values=[20], studies=20)
    >>> forecast.curve["participants"].tolist()
    [20, 40]
    >>> 70 < forecast.needed() < 100
    True
    """

    calculation: Calculation
    vary: Quantity
    curve: pd.DataFrame  # a row for each value of `vary`; see docs/planning.md
    lengths: pd.DataFrame  # reliability, for several numbers of trials
    seed: int
    pilot: Pilot | None = None

    __repr__ = brief

    @property
    def plan(self) -> StudyPlan:
        return self.calculation.plan

    @property
    def tests(self) -> tuple[Test, ...]:
        return self.plan.tests

    @property
    def notes(self) -> tuple[str, ...]:
        return self.pilot.notes if self.pilot else ()

    @property
    def expected(self) -> pd.Series[float]:
        """The row of the plan itself."""
        own: pd.DataFrame = self.curve[self.curve[self.vary] == getattr(self.plan, self.vary)]
        return own.iloc[0]

    def needed(self, test: Test = "scores") -> float:
        """How much of `vary` gives the power aimed at.

        Participants are always found; see `Calculation.needed`. Anything else is read off the curve: NaN if
        that never gets there, and its first value if it starts there.
        """
        if self.vary == "participants":
            return self.calculation.needed(test)
        values, power = self.curve[self.vary].to_numpy(), self.curve[f"calculated_{test}"].to_numpy()
        reached = np.flatnonzero(power >= self.plan.power)
        if not reached.size:
            return np.nan
        around = slice(max(reached[0] - 1, 0), reached[0] + 1)
        # On these scales, a power curve is nearly straight.
        exponent = 1 if self.vary == "effect" else -1
        scores = ndtri(power[around].clip(1e-9, 1 - 1e-9))
        return float(np.interp(ndtri(self.plan.power), scores, values[around] ** float(exponent)) ** exponent)


def plan_study(
    start: StudyPlan | Study | Pilot | None = None,
    *,
    measure: str | None = None,
    participants: int | None = None,
    stimuli: int | None = None,
    trials: int | None = None,
    effect: float | None = None,
    question: ResearchQuestion | None = None,
    kind: Kind | None = None,
    variation: Variation | None = None,
    alpha: float | None = None,
    power: float | None = None,
    groups: int | None = None,
    baseline: float | None = None,
    sd: float | None = None,
    retest: float | None = None,
    vary: Quantity = "participants",
    values: Sequence[float] | None = None,
    studies: int = 200,
    seed: int = 1,
    progress: Progress = silent,
) -> Forecast:
    """Find how many participants a study needs, and check its power on simulated studies.

    Start from a `StudyPlan`, from a `measure` of a loaded study, or from typical values. The keywords from
    `participants` to `baseline` change that plan. `sd` and `retest` tune its assumptions until D has that
    SD, and that correlation between two sittings. Each simulated study draws new participants and new stimuli
    from the log-normal model. It is analysed by a test on D scores and by mixed model 4, whose test also
    holds for new stimuli (Westfall, Kenny & Judd, 2014). `vary` and `values` give the curve's x axis.

    >>> forecast = core.plan_study(question="intervention", effect=0.2, sd=0.4, retest=0.5, studies=20)
    >>> forecast.needed()  # R's power.t.test(delta = 0.2, sd = 0.4, power = 0.8) gives 64 in each group
    128.0
    """
    given = locals()
    changes = {each.name: given[each.name] for each in fields(StudyPlan) if given.get(each.name) is not None}
    if isinstance(start, Study):
        from .pilot import plan_from

        start = plan_from(start, measure)
    pilot = None if start is None or isinstance(start, StudyPlan) else start
    plan = pilot.plan if pilot else start if isinstance(start, StudyPlan) else StudyPlan()
    if kind not in (None, plan.kind):
        changes["scored_by"] = None
    calculation = calculate(replace(plan, **changes), sd, retest)
    return deque(drafts(calculation, pilot, vary, values, studies, seed, progress), maxlen=1)[0]


def calculate(plan: StudyPlan, sd: float | None = None, retest: float | None = None) -> Calculation:
    """`sd` and `retest` are figures of D that the plan's assumptions are tuned to."""
    if retest is not None and plan.layout.sittings == 1:
        raise InputError("A retest correlation belongs to a question about two sittings.")
    population = Population(plan)
    for wanted, figure, assumption, name in (
        (sd, "sd", "participant_effect_sd", "an SD of D"),
        (retest, "retest", "stability", "a retest correlation"),
    ):
        if wanted is not None:
            plan, reached = population.tuned(plan, assumption, figure, wanted)
            if not abs(reached - wanted) < 0.01:
                raise InputError(
                    f"With {plan.trials} trials and these assumptions, {name} cannot be {wanted:g}.",
                    f"The nearest is {number(reached, bounded=figure == 'retest')}.",
                )
    return Calculation(plan, population.expect(plan))


def drafts(
    calculation: Calculation,
    pilot: Pilot | None,
    vary: Quantity,
    values: Sequence[float] | None,
    studies: int,
    seed: int,
    progress: Progress = silent,
) -> Iterator[Forecast]:
    """The forecast as it sharpens, for a page that draws it meanwhile."""
    if vary not in QUANTITIES:
        raise InputError(f'A curve cannot run over "{vary}".', f"Choose from: {', '.join(QUANTITIES)}.")
    plan, shifts = calculation.plan, calculation.expected.shifts
    plans = _along(calculation, vary, values)
    if vary == "participants":
        points = [replace(calculation, plan=each) for each in plans]
        series = [Series(plan, shifts, tuple(each.participants for each in plans))]
    else:
        points = []
        for each in plans:
            progress(0.0, "Calculating power")
            points.append(calculation if each == plan else calculate(each))
        series = [Series.of(point.plan, point.expected.shifts) for point in points]
    calculated = {
        f"calculated_{test}": [point.power(test, point.plan.participants) for point in points]
        for test in plan.tests
    }
    *_, lengths = sweep(
        [Series(each, shifts, (_PEOPLE_FOR_RELIABILITY,)) for each in _along(calculation, "trials", None)],
        min(studies, _STUDIES_FOR_RELIABILITY),
        seed,
        progress=lambda share, doing: progress(0.0, "Simulating shorter and longer tests"),
    )
    lengths = lengths[["trials", "studies", "reliability", "reliability_low", "reliability_high"]]
    for curve in sweep(series, studies, seed, progress=progress):
        yield Forecast(calculation, vary, curve.assign(**calculated), lengths, seed, pilot)


def simulated_size(plan: StudyPlan, participants: float) -> int:
    """The nearest number that makes equal groups, and that can be simulated."""
    step, (least, most) = plan.layout.groups, RANGES["participants"]
    return step * int(np.clip(round(participants / step), max(np.ceil(least / step), 2), most // step))


def _along(calculation: Calculation, vary: Quantity, values: Sequence[float] | None) -> list[StudyPlan]:
    """The plan and its neighbours, in order."""
    plan, multiples = calculation.plan, np.array(_MULTIPLES[vary])
    own = getattr(plan, vary)
    if values is None and vary == "participants":
        values = [
            simulated_size(plan, each) for each in multiples * np.nan_to_num(calculation.needed(), nan=own)
        ]
    elif values is None:
        around = (own or StudyPlan.effect) * multiples
        rounded = around.round(3) if vary == "effect" else 2 * (around / 2).round()
        values = rounded.clip(*RANGES[vary])[around != own].tolist()
    changes: list[dict[str, Any]] = [{vary: value} for value in sorted({own, *values})]
    return [replace(plan, **change) for change in changes]
