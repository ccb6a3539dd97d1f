"""A study that has not been run yet: its size, its question, and how much its answers will vary."""

from dataclasses import dataclass, fields
from typing import Literal

from ..arrays import Floats
from ..errors import InputError
from ..scoring import Algorithm, find_algorithm
from ..tasks import TASKS, Kind, Task
from .research_questions import QUESTIONS, PlannedCells, QuestionTraits, ResearchQuestion

Test = Literal["scores", "mixed"]

# The least and the most of each quantity that a plan may have.
RANGES = {
    "participants": (8, 2000),
    "stimuli": (4, 200),
    "trials": (24, 600),
    "effect": (0.0, 1.0),
    "groups": (2, 6),
    "baseline": (0.0, 1.5),
    "power": (0.5, 0.99),
    "latency": (400.0, 3000.0),
    "error_rate": (0.0, 0.4),
    "participant_sd": (0.0, 0.6),
    "participant_effect_sd": (0.0, 0.6),
    "stimulus_sd": (0.0, 0.6),
    "stimulus_effect_sd": (0.0, 0.6),
    "trial_sd": (0.05, 0.8),
    "scale_sd": (0.0, 0.5),
    "correction": (0.0, 3000.0),
    "stability": (0.0, 1.0),
}

_SMALLEST_EFFECT = 0.001

ASSUMPTION_NAMES = {
    "latency": "Median latency (ms)",
    "error_rate": "Share of errors",
    "correction": "Correcting an error (ms)",
    "participant_sd": "SD of people's speed",
    "participant_effect_sd": "SD of people's effect",
    "scale_sd": "SD of people's scale",
    "stimulus_sd": "SD of stimuli's difficulty",
    "stimulus_effect_sd": "SD of stimuli's effect",
    "trial_sd": "SD from trial to trial",
    "stability": "Stability over sittings",
}


def _check_ranges(values: Variation | StudyPlan) -> None:
    for name in RANGES.keys() & {field.name for field in fields(values)}:
        low, high = RANGES[name]
        if not low <= getattr(values, name) <= high:
            what = name.replace("_sd", " SD").replace("_", " ")
            raise InputError(
                f"A plan's {what} must be from {low:,g} to {high:,g}, not {getattr(values, name):,g}."
            )


@dataclass(frozen=True)
class Variation:
    """The log-normal model's parameters. SDs are in log time, where 0.1 is about 10% of a latency."""

    latency: float  # ms, the median
    error_rate: float
    participant_sd: float  # of people's overall speed
    participant_effect_sd: float  # of people's difference between the conditions
    stimulus_sd: float
    stimulus_effect_sd: float
    trial_sd: float
    # Whoever varies more from trial to trial has a larger effect too. D divides that scale out.
    scale_sd: float = 0.22
    correction: float = 0.0  # ms that an error adds, where latencies run to the correct key
    stability: float = 0.6  # the correlation of people's true effects in two sittings

    def __post_init__(self) -> None:
        _check_ranges(self)


# Fitted to the Race IAT and the chocolate SC-IATs of Epifania (2020). The SC-IATs' file does not name
# their stimuli, so they borrow those SDs from the IAT.
TYPICAL: dict[Kind, Variation] = {
    "iat": Variation(750, 0.08, 0.17, 0.15, 0.06, 0.02, 0.32),
    "sciat": Variation(630, 0.05, 0.13, 0.085, 0.06, 0.02, 0.32, 0.25),
}


def typical(kind: Kind) -> Variation:
    return TYPICAL.get(kind, TYPICAL["iat"])


@dataclass(frozen=True)
class StudyPlan:
    """`effect` is a mean D, a difference or a change in D, or the correlation of people's true effect with
    an outcome, as `question` says (see docs/planning.md). `trials` are a person's scored ones in a sitting.

    >>> core.StudyPlan(participants=100, kind="sciat").algorithm.name
    'SC-IAT'
    """

    participants: int = 60
    stimuli: int = 24
    trials: int = 120
    effect: float = 0.15
    question: ResearchQuestion = "mean"
    kind: Kind = "iat"
    variation: Variation | None = None  # typical of the kind, unless given
    alpha: float = 0.05
    power: float = 0.8  # the aim
    groups: int = 2  # for the questions that compare groups
    baseline: float = 0.0  # the mean D over all groups, or before any change
    scored_by: str | None = None  # an algorithm's name; the kind's default, unless given

    def __post_init__(self) -> None:
        _check_ranges(self)
        for name, known in (("question", QUESTIONS), ("kind", TASKS)):
            if getattr(self, name) not in known:
                raise InputError(f"A plan's {name} is one of {', '.join(known)}.")
        for name in ("participants", "stimuli", "trials", "groups"):
            if getattr(self, name) % 1:
                raise InputError(f"A number of {name} is a whole number.")
            object.__setattr__(self, name, int(getattr(self, name)))
        if self.groups != StudyPlan.groups and not self.asked.chooses_groups:
            raise InputError(f'The question "{self.question}" has no choice of groups.')
        if self.participants < 2 * self.layout.groups:
            raise InputError("Each group needs at least two participants.")
        if 0 < self.effect < _SMALLEST_EFFECT:
            raise InputError(f"An effect is zero, or at least {_SMALLEST_EFFECT}.")
        if self.trials % 2:
            raise InputError("The trials are shared equally between two conditions.", "Give an even number.")
        if not 0 < self.alpha < 1:
            raise InputError("The significance level lies between 0 and 1.", "For 5%, give 0.05.")

    @property
    def task(self) -> Task:
        return TASKS[self.kind]

    @property
    def algorithm(self) -> Algorithm:
        return find_algorithm(self.scored_by or self.task.algorithm)

    @property
    def assumed(self) -> Variation:
        return self.variation or typical(self.kind)

    @property
    def assumptions(self) -> list[str]:
        """The fields of `Variation` that bear on this question."""
        return [name for name in ASSUMPTION_NAMES if name != "stability" or self.layout.sittings > 1]

    @property
    def asked(self) -> QuestionTraits:
        return QUESTIONS[self.question]

    @property
    def layout(self) -> PlannedCells:
        return self.asked.layout(self.groups)

    @property
    def means(self) -> Floats:
        """(groups, sittings): the true mean D."""
        return (0.0 if self.question == "mean" else self.baseline) + self.effect * self.layout.pattern

    @property
    def tests(self) -> tuple[Test, ...]:
        return ("scores",) if self.question == "correlation" else ("scores", "mixed")

    def name_of(self, test: Test) -> str:
        if test == "mixed":
            return "mixed model"
        return self.asked.test_of_many if self.groups > 2 and self.asked.test_of_many else self.asked.test
