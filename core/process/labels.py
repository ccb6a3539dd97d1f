"""The labels in a measure's category column, and what they say by themselves."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from ..errors import InputError, choose_column
from ..settings import Measure
from ..settings.process import Categories
from ..study import Study
from ..text import listed, shared_start
from ..trials import A, Trials
from .trees import CATEGORIES

MOST_LABELS = 100
_SIDE = re.compile(r"^(left|right)[\W_]+|(?:[\W_]+|(?<=\w{3}))(left|right)$", re.IGNORECASE)  # not "bright"


def parts(categories: Categories) -> tuple[tuple[str, ...], ...]:
    return categories.t1, categories.t2, categories.p, categories.n


def from_parts(labels: Iterable[Iterable[str]], a_blocks: tuple[str, ...] = ()) -> Categories:
    t1, t2, p, n = map(tuple, labels)
    return Categories(t1=t1, t2=t2, p=p, n=n, a_blocks=a_blocks)


def stem(label: str) -> str:
    """A label without the side of the screen that some scripts attach to it."""
    return _SIDE.sub("", label) or label


def name_of(labels: Sequence[str]) -> str:
    """What to call a category that goes by several labels."""
    stems = list(dict.fromkeys(map(stem, labels)))
    shared = "".join(stems[:1])[: shared_start(stems)].rstrip(" _-.")
    return shared if len(stems) == 1 or len(shared) >= 3 else " / ".join(stems)


def labels_in(trials: Trials) -> list[str]:
    """The category labels of these trials, in the order in which they first appear."""
    if trials.category is None:
        return []
    codes = pd.unique(trials.category.codes)
    return [str(label) for label in trials.category.categories[codes[codes >= 0]]]


def category_labels(study: Study, measure: Measure) -> list[str]:
    """The labels that need a part, if this measure has four categories at all."""
    labels = labels_in(study.trials[measure.name])
    if not measure.task.four_categories:
        raise InputError("This model is defined for the standard IAT, with two targets and two attributes.")
    if not labels:
        raise InputError(
            "This model needs the category of each trial's stimulus.",
            choose_column("category"),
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


def sides_in_a(labels: Iterable[str], trials: Trials) -> set[str]:
    """The sides that these labels name in condition A, where labels name sides."""
    assert trials.category is not None
    codes = pd.unique(trials.category.codes[trials.condition == A])
    in_a = trials.category.categories[codes[codes >= 0]]
    matches = (_SIDE.search(label) for label in labels if label in in_a)
    return {(match[1] or match[2]).casefold() for match in matches if match}
