"""Simulated people's trials under the log-normal model, and their scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..scoring.formula import Moments, d_from_moments
from ..scoring.tally import CUTS, tally, treated
from ..trials import Trials
from .plans import StudyPlan

Grid = NDArray[np.floating[Any]]  # single precision: ample for a latency, and twice as fast

# What slows people also trips them: in the two IATs of Epifania (2020), the harder condition's log error
# rate rises 3 and 4.5 times as much as its log time.
_ERRORS_PER_SLOWING = 4.0
_HALF_EACH_WAY = np.array([[-0.5], [0.5]], dtype=np.float32)


@dataclass(frozen=True)
class Chance:
    """All that is random in one study, in standard units, so that it can be played under any assumptions."""

    people: Floats  # (people, 5): speed, scale, effect, what is new in a later effect, an outcome's own part
    stimuli: Floats  # (stimuli, 2): difficulty and effect
    shown: Ints  # (people, sitting, condition, position): which stimulus
    noise: Grid  # likewise
    slips: Grid  # likewise, from 0 to 1; a low one is an error

    @staticmethod
    def draw(plan: StudyPlan, people: int, seed: int, number: int) -> Chance:
        """Each source has its own stream, so a smaller study is the start of a larger one."""
        streams = np.random.default_rng([seed, number]).spawn(6)
        of_people, of_stimuli, of_hands, of_order, of_noise, of_slips = streams
        length = plan.trials // 2
        shape = (people, plan.layout.sittings, 2, length)
        # A person meets the stimuli equally often, as far as the trials allow, and the same ones in A and B.
        hand = of_hands.random((people, plan.stimuli)).argsort(axis=1)[:, np.arange(length) % plan.stimuli]
        shown = np.broadcast_to(hand[:, None, None], shape).copy()
        return Chance(
            of_people.standard_normal((people, 5)),
            of_stimuli.standard_normal((plan.stimuli, 2)),
            of_order.permuted(shown, axis=-1, out=shown),
            of_noise.standard_normal(shape, dtype=np.float32),
            of_slips.random(shape, dtype=np.float32),
        )

    def outcome(self, correlation: float) -> Floats:
        """A variable that has this correlation with people's true effect."""
        return _blend(self.people[:, 2], self.people[:, 4], correlation)


@dataclass(frozen=True)
class Responses:
    """Arrays of shape (people, condition, position)."""

    log_time: Grid  # to the first key press, about the median
    correct: NDArray[np.bool_]
    noise_variance: Floats  # (people,), from trial to trial

    @property
    def effects(self) -> Floats:
        """Each person's mean log time in B less that in A."""
        return np.asarray(np.diff(self.log_time.mean(axis=2), axis=1)[:, 0], dtype=float)


def _blend(kept: Floats, new: Floats, correlation: float) -> Floats:
    return np.asarray(correlation * kept + np.sqrt(1 - correlation**2) * new)


def sit(plan: StudyPlan, chance: Chance, shift: float | Floats, sitting: int = 0) -> Responses:
    """`shift` is the mean effect in log time: one for all, or that of each person's group."""
    assumed, shown = plan.assumed, chance.shown[:, sitting]
    speed, size, own, later = chance.people.T[:4]
    own = _blend(own, later, assumed.stability) if sitting else own
    # The scale averages 1, and the noise keeps `trial_sd` over all people.
    scale = np.exp(assumed.scale_sd * size - assumed.scale_sd**2 / 2)
    noise_sd = assumed.trial_sd * scale * np.exp(-(assumed.scale_sd**2) / 2)
    difficulty, leaning = (chance.stimuli * [assumed.stimulus_sd, assumed.stimulus_effect_sd]).T

    def each(values: Floats) -> Grid:
        return values.astype(np.float32)[:, None, None]

    slowing = leaning.astype(np.float32).take(shown)
    slowing += each(scale * (shift + assumed.participant_effect_sd * own))
    slowing *= _HALF_EACH_WAY
    log_time = each(noise_sd) * chance.noise[:, sitting]
    log_time += slowing
    log_time += difficulty.astype(np.float32).take(shown)
    log_time += each(assumed.participant_sd * speed)
    risk = assumed.error_rate * (1 + np.tanh(_ERRORS_PER_SLOWING * slowing))
    return Responses(log_time, chance.slips[:, sitting] >= risk, noise_sd**2)


def as_trials(plan: StudyPlan, sitting: Responses, parts: int = 1) -> Trials:
    """With several `parts`, each block's trials take turns, and each part counts as a block of its own."""
    people, _, length = sitting.log_time.shape
    practice = int(length * plan.task.first_pair_share)
    position = np.tile(np.arange(length, dtype=np.int16), 2)
    pair = (position >= practice) * np.int16(bool(practice))
    latency = plan.assumed.latency * np.exp(sitting.log_time.ravel())
    if plan.assumed.correction:
        latency += np.float32(plan.assumed.correction) * ~sitting.correct.ravel()
    return Trials(
        participants=pd.RangeIndex(people),
        pairs=parts * (1 + bool(practice)),
        participant=np.arange(people, dtype=np.int16).repeat(2 * length),
        condition=np.tile(np.arange(2, dtype=np.int16).repeat(length), people),
        pair=np.tile(parts * pair + position % parts, people),
        correct=sitting.correct.ravel(),
        latency=latency.astype(float),
        first_latency=None,
        stimulus=None,
        category=None,
        warm_up=None,
        row=np.tile(position, people),
    )


def d_scores(plan: StudyPlan, sitting: Responses) -> Floats:
    """(3, people): D from all trials, from the odd ones and from the even ones."""
    algorithm, trials = plan.algorithm, as_trials(plan, sitting, parts=2)
    if algorithm.clamp or algorithm.winsorize or algorithm.fastest not in (0, *CUTS):
        sums = tally(treated(trials, algorithm)).whole()
    else:
        sums = tally(trials).between(algorithm.fastest)
    three = (
        np.stack([each[::2] + each[1::2], each[::2], each[1::2]], axis=-2)
        for each in (sums.n, sums.total, sums.squares)
    )
    return d_from_moments(Moments(*three), algorithm).d
