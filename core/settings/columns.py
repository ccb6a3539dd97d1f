"""How the settings name a column of the participants' table: a score by its key, a variable by its name."""

import re
from dataclasses import dataclass
from typing import Annotated, get_args

from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from .base import renamed
from .process import ProcessModel

_SCORE = re.compile(
    r"((?:best_|worst_)?(?:d|seconds_[ab])"
    r"|(?:comprehensive_)?(?:ability|speed)(?:_[ab]|_differential)?"
    rf"|(?:{'|'.join(get_args(ProcessModel))})_\w+) \[(?P<measure>.+)\]",
    re.DOTALL,
)


@dataclass(frozen=True)
class ScoreKey:
    """One measure's score or estimate. Files and arguments spell it as "d [IAT]"."""

    name: str
    measure: str

    def __str__(self) -> str:
        return f"{self.name} [{self.measure}]"

    @property
    def needs_models(self) -> bool:
        return self.name.startswith(("ability", "speed", "comprehensive_", "best_", "worst_"))


def _read(given: object, info: ValidationInfo) -> ScoreKey | str:
    if not isinstance(given, ScoreKey | str):
        raise ValueError('give the name of a variable, or a score such as "d [IAT]"')
    spelt = _SCORE.fullmatch(str(given))
    return ScoreKey(spelt[1], renamed(spelt["measure"], info)) if spelt else given


Column = Annotated[ScoreKey | str, PlainValidator(_read), PlainSerializer(str, str)]
