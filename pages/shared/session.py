"""One visitor's files, choices and results. All of it lives in their session, and goes when that does."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, cast

import streamlit as st

from core.analysis import Analysis
from core.analysis.results import Store
from core.errors import InputError
from core.importers.reader import read_table
from core.importers.sheets import Source
from core.loading import propose
from core.progress import Progress
from core.settings import Reading, Settings
from core.study import Study
from core.table import Table
from pages.hosting import internals
from pages.shared import examples, widgets


@dataclass
class Visit:
    sources: tuple[Source, ...] = ()
    table: Table | None = None
    example: str | None = None  # its key, while the data are a simulated example
    settings: Settings = field(default_factory=Settings)
    news: tuple[str, ...] = ()  # what the visitor should know about how it was opened
    results: Store = field(default_factory=dict)


def visit() -> Visit:
    return cast(Visit, st.session_state.setdefault("visit", Visit()))


def read_files(sources: Sequence[Source], reading: Reading, example: str | None = None) -> Table:
    with widgets.progress() as report:
        return replace(read_table(sources, reading, report), in_memory=bool(example))


def load_files(sources: Sequence[Source]) -> None:
    """Replace the data. If these files cannot be read, this raises and what was loaded stays."""
    table = read_files(sources, Reading())
    replace_visit(Visit(tuple(sources), table, None, Settings(mapping=propose(table))))


def load_example(key: str, title: str = "Example") -> None:
    from core.reports.files import csv_bytes
    from core.simulation import EXAMPLES, simulate

    example = EXAMPLES[key]
    trials = simulate(example.participants, example.seed, key, full=True)
    sources = (Source(f"{title} (simulated)", csv_bytes(trials)),)
    table = read_files(sources, Reading(), key)
    replace_visit(
        Visit(sources, table, key, Settings(mapping=propose(table).replace(measures=example.measures())))
    )


def replace_visit(new: Visit) -> None:
    """Widgets' values go too, so that no choice or selection outlives the data it was about."""
    internals.forget_uploads()
    for key in set(st.session_state) - {"pages"}:
        if not str(key).startswith("lasting_"):
            del st.session_state[key]
    st.session_state["visit"] = new


def choose(section: str, **changes: object) -> None:
    """Change some settings, as in `choose("scoring", exclude_fast=False)`."""
    visit().settings = visit().settings.updated(**{section: changes})


def setting(path: str, more: Callable[[Any], dict[str, object]] = lambda new: {}) -> dict[str, Any]:
    """Arguments that tie a widget to a setting such as "scoring.exclude_fast".

    `more` gives the other fields of its section that a new value sets.
    """
    *sections, name = path.split(".")

    def save(new: object) -> None:
        change = {name: new} | more(new)
        for section in reversed(sections):
            change = {section: change}
        visit().settings = visit().settings.updated(**change)

    value = attrgetter(path)(visit().settings)
    return widgets.bound(path.replace(".", "_"), list(value) if isinstance(value, tuple) else value, save)


class _Watched(Analysis):
    def watching(self) -> AbstractContextManager[Progress]:
        return widgets.progress()


def analysis() -> Analysis:
    """Every result of the visitor's table under their present settings."""
    current = visit()
    assert current.table is not None
    return _Watched.of_table(current.table, current.settings, current.results)


def current_study() -> Study | None:
    """The study, for a page that works without one too."""
    with suppress(InputError):
        if visit().table:
            analysis().check()
            return analysis().study
    return None


def require_table(purpose: str = "") -> Analysis:
    """Without a table, the page says what it is for, offers the examples, and ends here."""
    if visit().table is None:
        if purpose:
            widgets.headline(purpose)
        st.info("This page needs data. Upload your own, or open a simulated example.")
        examples.offer()
        widgets.page_link("upload", "Upload your own data", icon=":material/upload:")
        st.stop()
    return analysis()


def require_study(purpose: str = "", *, scored: bool = True, sample: bool = True) -> Analysis:
    """An analysis that has trials; with `scored`, D scores too. Otherwise the page says why not, and ends.

    Without `sample`, a rule or a reversal may be at fault.
    """
    found = require_table(purpose)
    stages = [(without_rules(found), "The block mapping is not finished.", "mapping", "Block mapping")]
    stages += [(found, "The sample cannot be formed.", "participants", "Participants")] * sample
    for analysed, fault, page, title in stages:
        try:
            analysed.check()
            _ = scored and analysed.scores()
        except InputError as error:
            st.warning(f"**{fault}** {widgets.escape(error.problem)}")
            widgets.page_link(page, f"Go to {title}", icon=":material/arrow_back:")
            st.stop()
    return found


def without_rules(found: Analysis) -> Analysis:
    return found.with_settings(scoring={"rules": ()}, mapping={"reversal": None})


def remembered[T](key: str, inputs: object, compute: Callable[[Progress], T], keep: int = 1) -> T:
    """For work that reads no study, such as a simulation: computed again only when its inputs change."""
    known: list[tuple[object, T]] = st.session_state.get(key, [])
    if (found := next((each for each in known if each[0] == inputs), None)) is None:
        with widgets.progress() as report:
            found = inputs, compute(report)
    st.session_state[key] = [found, *(each for each in known if each is not found)][:keep]
    return found[1]
