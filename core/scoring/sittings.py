"""Which measures are one task, taken on several occasions, and in which order."""

import re
from collections.abc import Iterable

from ..settings import Measure, Settings
from ..settings.columns import ScoreKey
from ..settings.hypotheses import Comparison
from ..study import Study

_TIMES = (
    r"pre|before|baseline|vor|prima|avant|antes",
    r"post|after|nach|dopo|apr[eè]s|despu[eé]s",
    r"follow",
)
_OCCASION = re.compile(
    rf"(?<![a-z])(({'|'.join(_TIMES)})(.?(test|training|up|her))?|t|time|session|sitting|wave|day|week|retest)"
    "(?![a-z])"
)
_NUMBERED = re.compile(r"(?i)(time|session|sitting|wave|day|week) \d+")


def in_time_order(measures: Iterable[Measure]) -> list[Measure]:
    """Before, after and follow-up, and otherwise by the numbers in their names."""

    def when(measure: Measure) -> tuple[int, list[int]]:
        name = measure.where or measure.name
        named = (at for at, words in enumerate(_TIMES) if re.search(rf"(?<![a-z])({words})", name.casefold()))
        return next(named, 1), list(map(int, re.findall(r"\d{1,9}", name)))

    return sorted(measures, key=when)


def with_same_blocks(settings: Settings) -> list[list[Measure]]:
    """The measures, with those together that only a column tells apart."""
    tasks: dict[object, list[Measure]] = {}
    for each in settings.mapping.measures:
        tasks.setdefault((each.kind, each.a.test, each.b.test) if each.where else each.name, []).append(each)
    return list(map(in_time_order, tasks.values()))


def tasks_of(study: Study) -> list[list[Measure]]:
    return _tasks_in(study.settings)


def sittings_with(measure: Measure, settings: Settings) -> list[Measure]:
    """The sittings of its task, itself included."""
    return next((task for task in _tasks_in(settings) if measure in task), [measure])


def _tasks_in(settings: Settings) -> list[list[Measure]]:
    """Each task's sittings. Two tasks may share block names, so names or the user must speak of time."""
    choices, column = settings.outcomes, settings.mapping.columns.measure or ""
    compared = (each.outcomes for each in choices.hypotheses if isinstance(each, Comparison))
    declared = {key.measure for own in compared if len(own) > 1 for key in own if isinstance(key, ScoreKey)}

    def is_sitting(measure: Measure) -> bool:
        named = any(_OCCASION.search(text.casefold()) for text in (column, measure.where or ""))
        return named or measure.name in declared or choices.reliability.untreated

    return [
        task
        for own in with_same_blocks(settings)
        for task in (
            [own]
            if all(map(is_sitting, own))
            else [[each] for each in settings.mapping.measures if each in own]
        )
    ]


def sitting_called(name: str) -> str:
    """A name such as "session 2" says by itself what it is."""
    return name.capitalize() if _NUMBERED.fullmatch(name) else f"the “{name}” sitting"


def called(study: Study) -> dict[str, str]:
    """What a sentence calls each measure, with each task's sittings in their order."""
    return {
        each.name: sitting_called(each.name) if len(task) > 1 else each.name
        for task in tasks_of(study)
        for each in task
    }
