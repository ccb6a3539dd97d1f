"""What the two pages that simulate studies share: the cache, and drawing while the answer sharpens."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence

import streamlit as st

from core.arrays import Floats
from core.figures.theme import Figure
from core.progress import Progress
from core.simulation.plans import StudyPlan
from core.simulation.replications import replicate
from pages.shared import session, widgets

SEED = 1
STUDIES = (200, 1000, 5000)
_SECONDS_BETWEEN_DRAFTS = 0.8


@st.cache_data(max_entries=5000, show_spinner=False)
def shared_replicate(
    plan: StudyPlan, shifts: Floats, seed: int, numbers: range, sizes: Sequence[int]
) -> Floats:
    """Computed once for a whole class. Never give it a plan that was fitted to somebody's data."""
    return replicate(plan, shifts, seed, numbers, sizes)


def choose_studies(key: str) -> int:
    return st.selectbox(
        "Simulated studies",
        STUDIES,
        format_func="{:,}".format,
        help="At each point of the curve. More take longer, and have less simulation error.",
        key=key,
        persist_state="session",
        width=160,
    )


def sharpen[T](
    name: str,
    drafts: Callable[[Progress], Iterator[T]],
    draw: Callable[[T, str], None],
    bar: widgets.Container,
    *keys: Hashable,
) -> T:
    """Draw drafts as they come, each with a key for its charts, then the last without one. Remember it."""

    def compute(report: Progress) -> T:
        drawn = -_SECONDS_BETWEEN_DRAFTS
        for position, draft in enumerate(drafts(report)):
            if time.monotonic() - drawn > _SECONDS_BETWEEN_DRAFTS:
                draw(draft, f"draft_{position}")
                drawn = time.monotonic()
        return draft

    with bar:
        final = session.remembered(name, keys, compute, keep=12)
    draw(final, "")
    return final


def chart(figure: Figure, name: str, caption: str, draft_key: str) -> None:
    """A chart that has its downloads only once it is final."""
    if not draft_key:
        widgets.chart(figure, name, caption=caption)
        return
    with st.container(gap="xxsmall"):
        widgets.plot(figure, name, key=f"{name}_{draft_key}")
        st.caption(caption)
