"""The parts of a report. Each module's `PART` says when it applies, and what it computes and writes."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, cast, get_args

import pandas as pd

from ...analysis import Analysis
from ...settings import Settings
from ...settings.outcomes import PartName
from ..manuscript import Manuscript

NAMES: tuple[PartName, ...] = get_args(PartName)
MOST_DRAWN = 6  # measures that each get their own figures in the supplement
MOST_LISTED = 30  # rows of a table that only lists; the deposit has them all


@dataclass(frozen=True)
class Folder:
    """Unrounded tables for the deposit, by the stems of their files' names."""

    tables: dict[str, pd.DataFrame]
    path: str = "results/"
    codebook: str = "codebook"  # in assets/report
    texts: dict[str, str] = field(default_factory=dict)  # further files, by their names in the deposit
    meanings: dict[str, str] = field(default_factory=dict)  # of the columns that no codebook can know


@dataclass(frozen=True, kw_only=True)
class Part[T]:
    title: str
    has_choices: Callable[[Settings], object] = lambda settings: True  # without them it cannot be included
    by_default: Callable[[Settings], bool] = lambda settings: True  # unless the settings list the parts
    # Its results, each under what a note calls it if it fails. The rest get those that did not.
    computes: Callable[[Analysis], Mapping[str, Callable[[], T | None]]] = lambda analysis: {}
    method: Callable[[Manuscript, Analysis, list[T]], object] = lambda paper, analysis, found: None
    says: Callable[[Manuscript, Analysis, list[T]], None] = lambda paper, analysis, found: None
    tabulates: Callable[[Analysis, list[T]], Iterable[Folder]] = lambda analysis, found: ()


def part(name: str) -> Part[Any]:
    return cast(Part[Any], import_module(f".{name}", __name__).PART)


def in_order(names: Collection[PartName]) -> list[str]:
    """These, among the parts that every report has."""
    early = [name for name in names if name == "reliability"]
    return ["sample", "scores", *early, "hypotheses", *(name for name in names if name not in early)]


def available_parts(settings: Settings) -> list[PartName]:
    return [name for name in NAMES if part(name).has_choices(settings)]


def _wanted(settings: Settings) -> Iterable[PartName]:
    listed = settings.outcomes.report
    return [name for name in NAMES if part(name).by_default(settings)] if listed is None else listed


def chosen_parts(settings: Settings) -> list[PartName]:
    """What follows the scores. Nothing but the settings decides it."""
    wanted = _wanted(settings)
    return [name for name in available_parts(settings) if name in wanted]


def with_parts(settings: Settings, add: Iterable[PartName] = (), omit: Iterable[PartName] = ()) -> Settings:
    """A part that lacks its choices stays wanted, and so joins the report once it has them."""
    wanted = {*_wanted(settings), *add}.difference(omit)
    return settings.updated(outcomes={"report": [name for name in NAMES if name in wanted]})
