"""A doubt that could change a score, with its evidence and ready answers."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .errors import InputError, Remedy, as_keywords


@dataclass(frozen=True)
class Answer:
    """Pages, commands and scripts all answer through the options of `load`, so they cannot disagree."""

    label: str
    options: dict[str, Any]


def answer(label: str, **options: object) -> Answer:
    return Answer(label, options)


class Question(InputError):
    """Only the user can say. Each of `answers` has a `label`, and the `options` to add to `load`.

    >>> trials = core.simulate(participants=5, seed=1)
    >>> try:
    ...     core.score(core.load(trials))
    ... except core.Question as question:
    ...     [each.options for each in question.answers]
    [{'algorithm': 'D1'}, {'algorithm': 'D4'}]
    """

    def __init__(self, problem: str, answers: Sequence[Answer], where: str, advice: Remedy = "") -> None:
        """`advice` is for whoever finds none of the answers right."""
        super().__init__(problem, advice, where)
        self.answers = tuple(answers)
        self.args = problem, self.answers, where, advice

    @property
    def remedy(self) -> str:
        offered = [f"{each.label}: load {as_keywords(each.options)}." for each in self.answers]
        return " ".join(["Answer with one of these."] * bool(offered) + [*offered, super().remedy]).strip()


class VariableQuestion(Question):
    """It leaves the scores alone, and holds up only what uses that variable, or pools the participants."""


class FileQuestion(VariableQuestion):
    """Its likeliest answer is one more file."""


def comma_list(labels: Iterable[str]) -> str:
    """For an option. A label with a comma of its own is put in quotation marks."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(labels)
    return text.getvalue()
