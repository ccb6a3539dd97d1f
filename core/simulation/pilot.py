"""A plan that repeats a study which has been run, and how closely its simulation does."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import chdtri

from .. import mixed
from ..errors import InputError
from ..models.data import ModelData, measure_data
from ..reprs import brief
from ..scoring import MeasureScorer, retained_trials
from ..scoring.algorithms import SLOWEST
from ..scoring.inference import mean_test
from ..scoring.reliability import split_half
from ..study import Study
from ..text import number
from ..trials import Trials
from .plans import RANGES, TYPICAL, StudyPlan, Variation
from .population import Population

_SPLITS = 200


@dataclass(frozen=True, eq=False)
class Pilot:
    plan: StudyPlan
    participants: int
    # Rows mean_d, sd_d and reliability; columns pilot, low and high (its 95% interval), and simulated.
    comparison: pd.DataFrame
    notes: tuple[str, ...]

    __repr__ = brief

    def figure(self, row: str, column: str = "pilot") -> float:
        return float(self.comparison[column][row])


def plan_from(study: Study, measure: str | None = None) -> Pilot:
    """The study's size, algorithm and mean D, with the variation of its time model 4.

    Real latencies are not quite log-normal, so the SD of people's effect is then tuned until the simulation
    has the study's own SD of D. Reliability is not tuned, and so checks the result.
    """
    study.check_one_task()
    chosen = study.measure(measure)
    scorer = MeasureScorer(study, chosen.name)
    scores = mean_test(scorer.table()["d"])
    data = measure_data(study, chosen)
    people = scores.n
    if people < RANGES["participants"][0]:
        raise InputError(
            f"Too few participants ({people}) are retained to show how people vary.",
            f"Plan from typical values, or from a study of at least {RANGES['participants'][0]}.",
        )
    try:
        fitted = mixed.fit(
            data.cells("time"), mixed.Structure((0, 1), (0, 1), (0, 1) if data.stimulus else None)
        )
    except mixed.Unfittable as error:
        raise InputError(
            "The time model cannot be fitted to this study.", "Plan from typical values."
        ) from error

    notes = []

    def within_range(name: str, value: float) -> float:
        held = float(np.clip(value, *RANGES[name]))
        if held != value:
            what = name.replace("_sd", " SD").replace("_", " ")
            notes.append(
                f"The pilot's {what} ({value:,.4g}) is beyond what can be planned, so {held:,g} is used."
            )
        return held

    typical = TYPICAL["iat"]
    of_stimuli = (typical.stimulus_sd, typical.stimulus_effect_sd)
    if fitted.stimulus is None:
        notes.append("The pilot does not name its stimuli, so their number and variation are typical ones.")
    else:
        of_stimuli = _level_and_effect(fitted.stimulus)
    of_people = _level_and_effect(fitted.participant)
    measured = {
        "latency": round(1000 * np.exp(fitted.fixed.mean())),
        "error_rate": 1 - data.correct.mean(),
        "participant_sd": of_people[0],
        "participant_effect_sd": of_people[1],
        "stimulus_sd": of_stimuli[0],
        "stimulus_effect_sd": of_stimuli[1],
        "trial_sd": np.sqrt(fitted.residual_variance or 0),
        "scale_sd": _scale_sd(data),
        "correction": _correction(retained_trials(study, chosen.name)),
    }
    plan = StudyPlan(
        participants=int(within_range("participants", people)),
        stimuli=int(within_range("stimuli", len(data.stimulus.labels)))
        if data.stimulus
        else StudyPlan.stimuli,
        trials=int(within_range("trials", 2 * round(np.median(np.bincount(data.participant.code)) / 2))),
        effect=within_range("effect", round(abs(scores.estimate), 2)),
        baseline=within_range("baseline", round(abs(scores.estimate), 2)),
        scored_by=scorer.algorithm.name,
        kind=chosen.kind,
        variation=Variation(
            **{name: within_range(name, round(value, 3)) for name, value in measured.items()}
        ),
    )
    # One group at the pilot's mean, which may be beyond the effects that can be planned for.
    again, population = replace(plan, question="correlation"), Population(plan)
    again, sd = population.tuned(again, "participant_effect_sd", "sd", scores.sd)
    if abs(sd - scores.sd) > 0.01:
        notes.append(
            f"The simulation cannot reach the pilot's SD of D ({number(scores.sd)}), and has {number(sd)}."
            + " Trials alone make D vary more than that, so the pilot's SD is probably low by luck."
            * (sd > scores.sd)
        )
    expected = population.expect(again)
    halves = split_half(study, _SPLITS, measure=chosen.name, seed=1)
    sd_limits = scores.sd * np.sqrt(scores.df / chdtri(scores.df, [0.025, 0.975]))
    mean_limits = sorted(np.copysign(1, scores.estimate) * np.array([scores.low, scores.high]))
    comparison = pd.DataFrame(
        [
            (abs(scores.estimate), *mean_limits, expected.mean),
            (scores.sd, *sd_limits, expected.sd),
            (halves.reliability, np.nan, np.nan, expected.reliability),
        ],
        index=["mean_d", "sd_d", "reliability"],
        columns=["pilot", "low", "high", "simulated"],
    )
    return Pilot(replace(plan, variation=again.variation), people, comparison, tuple(notes))


def _scale_sd(data: ModelData) -> float:
    """How much people differ in their SD from trial to trial, in logs, beyond what sampling explains."""
    trials = pd.DataFrame({"person": data.participant.code, "row": data.row, "time": data.log_time}).dropna()
    squares = (trials["time"] - trials.groupby(["person", "row"])["time"].transform("mean")) ** 2
    each = squares.groupby(trials["person"]).agg(["mean", "sem"]).query("mean > 0")
    sampling = ((each["sem"] / each["mean"]) ** 2).mean()
    return float(np.sqrt(max(np.log(each["mean"]).var() - sampling, 0)) / 2)


def _correction(trials: Trials) -> float:
    """Ms from a wrong key to the right one. Where a file has one latency, that has the correction in it."""
    if trials.latency is None or trials.first_press is None:
        return 0.0
    added = (trials.latency - trials.first_press)[~trials.correct & (trials.latency <= SLOWEST)]
    return float(np.nanmean(added).round()) if np.isfinite(added).any() else 0.0


def _level_and_effect(factor: mixed.RandomEffects) -> tuple[float, float]:
    """The SDs of the mean of the two conditions and of their difference."""
    weights = np.array([[0.5, 0.5], [-1, 1]])
    level, effect = np.sqrt((weights @ factor.covariance @ weights.T).diagonal().clip(0))
    return float(level), float(effect)
