"""The models of Epifania (2020, chapters 4 and 7), and model 4."""

from dataclasses import dataclass
from typing import Literal

from .. import mixed

Response = Literal["accuracy", "time"]
type Factor = mixed.Factor
Term = Literal["1", "measure", "condition"]

RESPONSES: tuple[Response, ...] = ("accuracy", "time")
FACTORS: tuple[Factor, ...] = ("participant", "stimulus")
PLURALS: dict[Factor, str] = {"participant": "participants", "stimulus": "stimuli"}

# What a factor's estimates are called, and their difference between conditions.
QUANTITIES: dict[tuple[Response, Factor], tuple[str, str]] = {
    ("accuracy", "participant"): ("ability", "ability_differential"),
    ("time", "participant"): ("speed", "speed_differential"),
    ("accuracy", "stimulus"): ("easiness", "contribution"),
    ("time", "stimulus"): ("time_intensity", "time_contribution"),
}
# Weights on conditions A and B that give a difference the sign of D.
EFFECT_WEIGHTS: dict[Response, tuple[float, float]] = {"accuracy": (1.0, -1.0), "time": (-1.0, 1.0)}


@dataclass(frozen=True)
class Model:
    number: int
    fixed: Term
    participant: Term
    stimulus: Term | None
    meaning: str
    comprehensive: bool = False

    @property
    def compared(self) -> bool:
        """Whether it takes part in the default choice."""
        return self.number != 4

    def name(self, response: Response) -> str:
        return f"{response[0].upper()}{self.number}{'C' if self.comprehensive else ''}"

    def term(self, factor: Factor) -> Term | None:
        return self.participant if factor == "participant" else self.stimulus

    def structure(self, measures: int) -> mixed.Structure:
        return mixed.Structure(
            term_of_row(self.fixed, measures),
            term_of_row(self.participant, measures),
            term_of_row(self.stimulus, measures) if self.stimulus else None,
        )

    def formula(self, response: Response) -> str:
        """As lme4 writes it."""
        terms = [(factor, self.term(factor)) for factor in reversed(FACTORS)]
        random = [f"({'1' if term == '1' else f'0 + {term}'} | {factor})" for factor, term in terms if term]
        outcome = "correct" if response == "accuracy" else "log_time"
        return f"{outcome} ~ {' + '.join(['0', self.fixed, *random])}"


def term_of_row(term: Term, measures: int) -> tuple[int, ...]:
    """Rows run A, B for the first measure, then A, B for the next."""
    return tuple({"1": 0, "measure": row // 2, "condition": row}[term] for row in range(2 * measures))


_SINGLE = (
    Model(1, "condition", "1", "1", "the effect is the same for everyone and every stimulus"),
    Model(2, "condition", "1", "condition", "the effect differs between stimuli"),
    Model(3, "condition", "condition", "1", "the effect differs between participants"),
    Model(4, "condition", "condition", "condition", "the effect differs between participants and stimuli"),
)
_SINGLE_WITHOUT_STIMULI = (
    Model(1, "condition", "1", None, "the effect is the same for everyone"),
    Model(3, "condition", "condition", None, _SINGLE[2].meaning),
)
_COMPREHENSIVE: tuple[tuple[Term, Term, str], ...] = (
    ("measure", "1", "each participant performs alike in all measures"),
    ("measure", "measure", "each participant's performance differs between measures"),
    ("condition", "condition", "each participant's performance differs between conditions"),
)


def models_for(measures: int, with_stimuli: bool) -> tuple[Model, ...]:
    if measures == 1:
        return _SINGLE if with_stimuli else _SINGLE_WITHOUT_STIMULI
    return tuple(
        Model(number, fixed, participant, "1" if with_stimuli else None, meaning, comprehensive=True)
        for number, (fixed, participant, meaning) in enumerate(_COMPREHENSIVE, start=1)
    )
