"""Which category labels are the targets T1 and T2, and which the attributes P and N."""

import re
from collections.abc import Iterable, Sequence
from os.path import commonprefix

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError
from ..settings import Measure
from ..settings.process import Categories
from ..study import Study
from ..text import listed
from ..trials import A, Trials
from .trees import CATEGORIES

MOST_LABELS = 100

_SIDE = re.compile(r"^(left|right)[\W_]+|(?:[\W_]+|(?<=\w{3}))(left|right)$", re.IGNORECASE)  # not "bright"
_POSITIVE = re.compile(r"\b(good|pos|pleasant|buon|gut|goed|bon|bueno|piacevol|attribute ?a|att ?a)")
_NEGATIVE = re.compile(r"\b(bad|neg|unpleasant|cattiv|schlecht|slecht|mauvais|malo|attribute ?b|att ?b)")


class CategoriesOpen(InputError):
    """The categories' parts have not been given, or were given in a way that these data contradict."""


def parts(categories: Categories) -> tuple[tuple[str, ...], ...]:
    return categories.t1, categories.t2, categories.p, categories.n


def from_parts(labels: Iterable[Iterable[str]], a_blocks: tuple[str, ...] = ()) -> Categories:
    t1, t2, p, n = map(tuple, labels)
    return Categories(t1=t1, t2=t2, p=p, n=n, a_blocks=a_blocks)


def parse_categories(text: str) -> Categories:
    """Read `T1=milk,T2=dark,P=good,N=bad`. A part takes several labels as `T1=one|other`."""
    found: dict[str, list[str]] = {role: [] for role in CATEGORIES}
    role = ""
    for piece in filter(str.strip, text.split(",")):
        name, equals, labels = piece.partition("=")
        role = name.strip().upper() if equals else role
        if role not in found:
            break
        found[role] += filter(None, (label.strip() for label in (labels if equals else name).split("|")))
    if role not in found or not all(found.values()):
        raise InputError(
            f'"{text}" does not name the four categories.',
            "Write T1=...,T2=...,P=...,N=..., where T1 shares a key with P in condition A.",
        )
    return from_parts(found.values())


def as_option(categories: Categories) -> str:
    return ",".join(
        f"{role}={'|'.join(own)}" for role, own in zip(CATEGORIES, parts(categories), strict=True)
    )


def stem(label: str) -> str:
    """A label without the side of the screen that some scripts attach to it."""
    return _SIDE.sub("", label) or label


def name_of(labels: Sequence[str]) -> str:
    """What to call a category that goes by several labels."""
    stems = list(dict.fromkeys(map(stem, labels)))
    shared = commonprefix(stems).rstrip(" _-.")
    return shared if len(stems) == 1 or len(shared) >= 3 else " / ".join(stems)


def labels_in(trials: Trials) -> list[str]:
    """The category labels of these trials, in the order in which they first appear."""
    if trials.category is None:
        return []
    codes = pd.unique(trials.category.codes)
    return [str(label) for label in trials.category.categories[codes[codes >= 0]]]


def role_codes(labels: pd.Categorical, categories: Categories) -> Ints:
    """0 to 3 for T1, T2, P and N, and -1 for a label that is missing or has no part."""
    roles = {stem(label).casefold(): role for role, own in enumerate(parts(categories)) for label in own}
    exact = {label.casefold(): role for role, own in enumerate(parts(categories)) for label in own}
    names = [str(label).casefold() for label in labels.categories]
    table = [exact.get(name, roles.get(stem(name), -1)) for name in names]
    codes: Ints = np.array([*table, -1], dtype=np.int8)[labels.codes]
    return codes


def category_labels(study: Study, measure: Measure) -> list[str]:
    """The labels that need a part, if this measure has four categories at all."""
    labels = labels_in(study.trials[measure.name])
    if measure.kind != "iat":
        raise InputError("This model is defined for the standard IAT, with two targets and two attributes.")
    if not labels:
        raise InputError(
            "This model needs the category of each trial's stimulus.",
            "Choose a category column in the mapping.",
        )
    if len(labels) < len(CATEGORIES):
        raise InputError(
            f"This model needs four categories, and the category column has only {listed(labels)}.",
            "Choose the column that tells both targets and both attributes apart.",
        )
    if len(labels) > MOST_LABELS:
        raise InputError(
            f"The category column has {len(labels):,} different labels, so it does not seem to hold "
            "categories.",
            "Choose the column that names each trial's target or attribute category.",
        )
    return labels


def confirmed(study: Study, measure: Measure) -> Categories:
    """The parts as the user gave them, or as the labels T1, T2, P and N give them, spelt as in the data."""
    labels = category_labels(study, measure)
    given = study.settings.process.categories.get(measure.name)
    if given is None or given.a_blocks not in ((), measure.a.test):
        if {stem(label).upper() for label in labels} != set(CATEGORIES):
            raise CategoriesOpen(
                "Say which categories are the targets and which the attributes.",
                f"T1 shares a key with P in {measure.a.name}. "
                f'Check this guess, then give it as --category "{as_option(propose(study, measure))}".',
            )
        given = from_parts([role] for role in CATEGORIES)
    categories = _spelt_out(given, labels)
    _check_sides(categories, study.trials[measure.name], measure)
    return categories


def _spelt_out(given: Categories, labels: list[str]) -> Categories:
    """A name stands for the label it equals, or failing that for those it begins: milk for milkleft."""

    def matches(name: str) -> list[str]:
        wanted = name.casefold()
        same = [label for label in labels if wanted in (label.casefold(), stem(label).casefold())]
        if found := same or [label for label in labels if label.casefold().startswith(wanted)]:
            return found
        raise CategoriesOpen(f'No category is labelled "{name}".', f"The labels are {listed(labels)}.")

    spelt = [list(dict.fromkeys(label for name in own for label in matches(name))) for own in parts(given)]
    for label in labels:
        holders = [role for role, own in zip(CATEGORIES, spelt, strict=True) if label in own]
        if len(holders) != 1:
            held_by = " and as ".join(holders) or "none of T1, T2, P and N"
            raise CategoriesOpen(
                f'The category "{label}" is given as {held_by}.',
                "Give every label exactly one part; several labels can share a part. "
                "If its rows are not trials, drop them in the mapping.",
            )
    if not all(spelt):
        raise CategoriesOpen("Each of the two targets and two attributes needs at least one label.")
    return from_parts(spelt, given.a_blocks)


def _sides_in_a(labels: Iterable[str], trials: Trials) -> set[str]:
    """The sides that these labels name in condition A, where labels name sides."""
    assert trials.category is not None
    codes = pd.unique(trials.category.codes[trials.condition == A])
    in_a = trials.category.categories[codes[codes >= 0]]
    matches = (_SIDE.search(label) for label in labels if label in in_a)
    return {(match[1] or match[2]).casefold() for match in matches if match}


def _check_sides(categories: Categories, trials: Trials, measure: Measure) -> None:
    target, attribute = _sides_in_a(categories.t1, trials), _sides_in_a(categories.p, trials)
    if len(target) == len(attribute) == 1 and target != attribute:
        raise CategoriesOpen(
            f"The labels show that {name_of(categories.t1)} and {name_of(categories.p)} are on different "
            f"keys in {measure.a.name}, which is the compatible condition.",
            "Swap T1 and T2, or swap conditions A and B.",
        )


def propose(study: Study, measure: Measure) -> Categories:
    """A guess to be confirmed, from the labels' words and sides, the blocks and the order of the trials."""
    trials = study.trials[measure.name]
    labels = sorted(category_labels(study, measure), key=str.casefold)
    attributes = [label for label in labels if _valence(label)]
    if {_valence(label) for label in attributes} != {1, -1} or len(labels) - len(attributes) < 2:
        attributes = _second_task(study, measure, labels)
    p, n = _halves(sorted(attributes, key=_valence, reverse=True))
    t1, t2 = _halves([label for label in labels if label not in attributes])
    sides = [_sides_in_a(own, trials) for own in (t1, t2, p)]
    if all(len(side) == 1 for side in sides):
        swap = sides[1] == sides[2]
    else:
        swap = _distance(t2, p, measure) + _distance(t1, n, measure) < (
            _distance(t1, p, measure) + _distance(t2, n, measure)
        )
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
        beginning = stems[0][: len(commonprefix(stems)) + 1] if stems else ""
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


def _distance(target: list[str], attribute: list[str], measure: Measure) -> int:
    """How far apart two categories' names stand in the name of condition A."""
    text = measure.a.name.casefold()
    places = [text.find(name_of(own).casefold()) for own in (target, attribute)]
    return (
        len(text)
        if min(places) < 0
        else abs(places[1] - places[0]) + (places[1] < places[0]) * len(text) // 2
    )
