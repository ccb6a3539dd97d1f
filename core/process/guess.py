"""A guess at which categories are the targets and which the attributes."""

import re

import numpy as np

from ..mapping.labels import side_of
from ..settings import Condition, Measure
from ..settings.process import Categories
from ..study import Study
from ..text import shared_start
from .labels import category_labels, from_parts, labels_in, name_of, sides_in_a, stem

_POSITIVE = re.compile(r"\b(good|pos|pleasant|buon|gut|goed|bon|bueno|piacevol|attribute ?a|att ?a)")
_NEGATIVE = re.compile(r"\b(bad|neg|unpleasant|cattiv|schlecht|slecht|mauvais|malo|attribute ?b|att ?b)")


def propose(study: Study, measure: Measure) -> Categories:
    """A guess to be confirmed, from the labels' words and sides, the blocks and the order of the trials."""
    given = study.settings.process.categories.get(measure.name)
    if given and given.a_blocks == measure.b.test:  # confirmed before A and B were swapped
        return from_parts([given.t2, given.t1, given.p, given.n], measure.a.test)
    trials = study.trials[measure.name]
    labels = sorted(category_labels(study, measure), key=str.casefold)
    attributes = [label for label in labels if _valence(label)]
    if {_valence(label) for label in attributes} != {1, -1} or len(labels) - len(attributes) < 2:
        attributes = _second_task(study, measure, labels)
    p, n = _halves(sorted(attributes, key=_valence, reverse=True))
    t1, t2 = _halves([label for label in labels if label not in attributes])
    sides = [sides_in_a(own, trials) for own in (t1, t2, p)]
    if all(len(side) == 1 for side in sides):
        swap = sides[1] == sides[2]
    else:
        swap = _in_second_pairing(measure, (t1, t2, p, n))
    return from_parts([t2, t1, p, n] if swap else [t1, t2, p, n], measure.a.test)


def _valence(label: str) -> int:
    words = re.sub(r"[\W_]+", " ", label).casefold()
    return -1 if _NEGATIVE.search(words) else 1 if _POSITIVE.search(words) else 0


def _halves(labels: list[str]) -> tuple[list[str], list[str]]:
    """Labels as two categories: split by valence, or else by the shortest beginning that differs."""
    if len({_valence(label) for label in labels}) == 2:
        first = [label for label in labels if _valence(label) == _valence(labels[0])]
    else:
        stems = [stem(label).casefold() for label in labels]
        beginning = stems[0][: shared_start(stems) + 1] if stems else ""
        first = [label for label, own in zip(labels, stems, strict=True) if own.startswith(beginning)]
    return first, [label for label in labels if label not in first]


def _second_task(study: Study, measure: Measure, labels: list[str]) -> list[str]:
    """The labels of the task that does not open the IAT.

    One task's labels follow each other in single-task blocks, and avoid each other where tasks alternate.
    """
    single = study.single_trials.get(measure.name)
    if single is None or not set(labels) <= set(labels_in(single)):
        single = None
    trials = study.trials[measure.name] if single is None else single
    assert trials.category is not None
    codes = trials.category[:20_000].set_categories(labels).codes.astype(np.intp)
    codes = codes[codes >= 0]
    follows = np.bincount(codes[:-1] * len(labels) + codes[1:], minlength=len(labels) ** 2).astype(float)
    follows = follows.reshape(len(labels), -1) + follows.reshape(len(labels), -1).T
    excess = follows - np.outer(follows.sum(axis=0), follows.sum(axis=0)) / max(follows.sum(), 1)
    split = np.linalg.eigh(excess)[1][:, 0 if single is None else -1]
    order = np.argsort(split * np.sign(split[codes[0]]))
    count = int(np.clip((split * split[codes[0]] < 0).sum(), 2, len(labels) - 2))
    return [labels[position] for position in sorted(order[:count])]


def _in_second_pairing(measure: Measure, categories: tuple[list[str], ...]) -> bool:
    """Whether it is in B that T1 goes with P. Swapping A and B always turns the answer round."""
    t1, t2, p, n = categories

    def lean(side: Condition) -> int:
        usual = _distance(t1, p, side.name) + _distance(t2, n, side.name)
        return usual - _distance(t2, p, side.name) - _distance(t1, n, side.name)

    a, b = ((lean(side), _sounds_second(side), side.test) for side in (measure.a, measure.b))
    return a > b


def _sounds_second(condition: Condition) -> bool:
    return any(side_of(name) == 1 for name in (condition.name, *condition.test))


def _distance(target: list[str], attribute: list[str], condition: str) -> int:
    """How far apart two categories' names stand in a condition's name."""
    text = condition.casefold()
    places = [text.find(name_of(own).casefold()) for own in (target, attribute)]
    return (
        len(text)
        if min(places) < 0
        else abs(places[1] - places[0]) + (places[1] < places[0]) * len(text) // 2
    )
