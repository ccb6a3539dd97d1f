"""Reliability: how consistently D ranks the participants, and how precise each one's score is."""

import math
from collections.abc import Callable

import streamlit as st

from core.analysis import Analysis
from core.figures import reliability as figures
from core.figures import scores as score_figures
from core.reports.parts import reliability as wording
from core.scoring import ALGORITHMS, precision
from core.scoring.reliability import Reliability
from core.scoring.retest import FEWEST, repeated_measures
from core.scoring.sittings import called
from core.settings.outcomes import MAX_SPLITS
from core.study import Study
from pages.shared import asking, selection, session, widgets


def show() -> None:
    widgets.heading("Reliability")
    analysis = session.require_study(
        "How consistently does D rank your participants, and how precise is each score?"
    )
    asking.first(analysis.study.before_pooling, "reliability is estimated")
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = widgets.choose_measure(analysis.measures)
        _options()
    found = analysis.reliabilities(measure)[0]
    with top:
        widgets.headline(*wording.answer(found.permutation))

    tabs: dict[str, Callable[[Analysis, Reliability], None]] = {
        "Split-half": _methods,
        "By algorithm": _algorithms,
        "Each participant": _precision,
        "Within groups": _groups,
        "Two sittings": _retest,
    }
    with widgets.open_tab(tabs, "reliability_tab") as title:
        tabs[title](analysis, found)
    widgets.next_step("robustness", "Robustness")


def _options() -> None:
    with st.popover("Random splits", icon=":material/shuffle:"):
        st.number_input(
            "How many",
            min_value=1,
            max_value=MAX_SPLITS,
            step=1000,
            help="6,000 settle the estimate to about the third decimal.",
            **session.setting("outcomes.reliability.splits"),
        )
        st.number_input(
            "Seed",
            min_value=0,
            help="The same seed gives the same splits, so that a result can be repeated exactly.",
            **session.setting("outcomes.seed"),
        )


def _methods(analysis: Analysis, found: Reliability) -> None:
    split = found.permutation
    if not math.isnan(split.reliability):
        caption = (
            "Any one way to halve the trials can be lucky or unlucky: report the mean of the random splits."
        )
        widgets.chart(figures.splits(found), f"{split.measure} split-half reliability", caption=caption)
    widgets.apa_table(wording.methods_table([found]))
    with st.expander("For your methods section", type="compact"):
        st.code(wording.method_text([found]), language=None, wrap_lines=True)


def _algorithms(analysis: Analysis, found: Reliability) -> None:
    measure, in_use = found.permutation.measure, found.permutation.algorithm
    every = analysis.reliabilities(measure, every_algorithm=True)
    caption = (
        "Bars are 95% confidence intervals. Choose an algorithm for your design, not for its place in "
        "this chart."
    )
    if any(ALGORITHMS[each.permutation.algorithm].winsorize for each in every):
        caption += " The SWND scores are winsorized once, before splitting."
    widgets.chart(
        figures.reliability_by_algorithm(every, in_use),
        f"{measure} reliability by algorithm",
        caption=caption,
    )
    widgets.apa_table(wording.algorithms_table(every))


def _groups(analysis: Analysis, found: Reliability) -> None:
    chosen = wording.grouping(analysis)
    if not (names := widgets.including(analysis.variables().grouping, chosen)):
        st.info("This needs a participant variable that puts people into groups.")
        return
    st.selectbox(
        "Groups",
        names,
        None,
        analysis.people(False).in_menu,
        placeholder="Choose the condition",
        help="A manipulation spreads the scores, and so makes everyone’s reliability look higher than it is.",
        width=280,
        **widgets.bound(
            "reliability_group", chosen, lambda name: session.choose("outcomes", reliability={"group": name})
        ),
    )
    if chosen:
        within = analysis.reliability_within(found.permutation.measure, chosen)
        widgets.apa_table(wording.groups_table(wording.groups_frame(within)))


def _precision(analysis: Analysis, found: Reliability) -> None:
    measure = found.permutation.measure
    everyone = analysis.scores_with_intervals()
    table = everyone[everyone["measure"] == measure].reset_index(drop=True)
    st.markdown(f"**{widgets.escape(wording.precision_text(table))}**")
    if table["d"].count():
        selection.participants(
            score_figures.participants(table, "ascending", intervals=True, excluded=False),
            table,
            f"{measure} scores with intervals",
            key="reliability_participants",
            columns={"participant": "ID", "d": "D", "d_low": "From", "d_high": "To"},
            caption=f"{precision.METHOD} Change from one day to the next comes on top of it.",
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Each participant’s interval")
        widgets.data_downloads(
            table[["participant", "measure", "algorithm", "d", "d_se", "d_low", "d_high"]], "intervals"
        )


def _retest(analysis: Analysis, found: Reliability) -> None:
    names = analysis.measures
    if len(names) > 1:
        _pair_of_measures(analysis.study, names)
    results = analysis.retest()
    if not results:
        st.info(
            f"Test-retest reliability needs at least {FEWEST} people who took the same task twice: as two "
            "runs under one ID, or as two measures. Upload both sittings together."
        )
        return
    shown = results[0]
    if len(results) > 1:
        places = range(len(results))
        shown = results[
            st.selectbox(
                "Sittings", places, format_func=lambda at: f"{results[at].first} and {results[at].second}"
            )
        ]
    untreated = st.toggle(
        "Nothing was done between the sittings",
        help="Only then is their correlation a test-retest reliability. After a training, it is not.",
        **session.setting("outcomes.reliability.untreated"),
    )
    st.markdown(f"**{widgets.escape(wording.retest_text(shown, untreated, called(analysis.study)))}**")
    selection.participants(
        figures.retest(shown),
        shown.pairs,
        "test-retest",
        key="reliability_retest",
        columns={"participant": "ID", "first": "First", "second": "Second"},
        caption="On the dashed line, both scores are equal.",
    )
    widgets.apa_table(wording.retest_table(results, untreated))


def _pair_of_measures(study: Study, names: list[str]) -> None:
    def save(picked: list[str]) -> None:
        st.session_state["retest_picked"] = picked
        pair = picked if len(picked) == 2 else None
        session.choose("outcomes", reliability={"retest": pair})

    known = next(iter(repeated_measures(study)), ())
    st.multiselect(
        "Two measures that are the same task, taken twice",
        names,
        max_selections=2,
        placeholder="None",
        width=560,
        **widgets.bound("retest_measures", st.session_state.get("retest_picked", list(known)), save),
    )
