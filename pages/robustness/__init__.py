"""Does the conclusion depend on the scoring?"""

import streamlit as st

from core.analysis import Analysis
from core.hypotheses.rescoring import scored_measures
from core.outcomes.robustness import Robustness
from core.reports.parts import robustness as wording
from core.settings.outcomes import Result
from pages.shared import asking, session, widgets

_RESULTS: dict[Result, str] = {"mean": "Mean D", "reliability": "Reliability"}
_SAVED: dict[Result | None, str] = {
    "difference": "The difference by {}",
    "correlation": "The correlation with {}",
}


def show() -> None:
    widgets.heading("Does the conclusion depend on the scoring?")
    analysis = session.require_study("See one result under every algorithm and exclusion rule.")
    asking.first(analysis.pooling_question(), "the scorings are compared")
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        result, place = _result(analysis)
        measure = (
            analysis.measures[0] if result == "hypothesis" else widgets.choose_measure(analysis.measures)
        )
        choices = analysis.settings.outcomes.robustness.replace(result=result, hypothesis=place)
        st.toggle(
            "Epifania’s m1 to m8",
            help=(
                "In place of the published algorithms. These eight are on another scale, so they stand apart."
            ),
            **widgets.bound(
                "robustness_modified",
                bool(choices.modified),
                lambda on: session.choose("outcomes", robustness={"modified": on}),
            ),
        )
    with widgets.showing_errors():
        found = analysis.with_settings(outcomes={"robustness": choices}).robustness(measure)
        with top:
            widgets.headline(*wording.robustness_text(found))
        _evidence(found)
    if not analysis.settings.outcomes.hypotheses:
        widgets.page_link(
            "hypotheses",
            "To check a difference or a correlation, add it as a hypothesis",
            icon=":material/add:",
        )
    widgets.next_step("report", "Report")


def _result(analysis: Analysis) -> tuple[Result, int]:
    """Each hypothesis about D comes first."""
    choices, hypotheses = analysis.settings.outcomes.robustness, analysis.settings.outcomes.hypotheses
    options: dict[str, tuple[Result, int]] = {
        f"Hypothesis {at + 1}": ("hypothesis", at)
        for at, each in enumerate(hypotheses)
        if each.kind != "prediction" and scored_measures(each)
    }
    options |= {title: (result, 0) for result, title in _RESULTS.items()}
    if choices.result and choices.result in _SAVED and choices.variable:
        options[_SAVED[choices.result].format(choices.variable)] = choices.result, 0
    saved = choices.result, choices.hypothesis * (choices.result == "hypothesis")
    shown = next((title for title, each in options.items() if each == saved), next(iter(options)))

    def save(title: str) -> None:
        session.choose(
            "outcomes", robustness=dict(zip(("result", "hypothesis"), options[title], strict=True))
        )

    st.selectbox("Result", list(options), width=280, **widgets.bound("robustness_result", shown, save))
    return options[shown]


def _evidence(found: Robustness) -> None:
    chart = wording.chart(found)
    widgets.chart(chart.figure, f"{found.measure.name} robustness", caption=chart.note)
    widgets.apa_table(wording.robustness_table(found))
    with st.expander("Every analysis", type="compact"):
        widgets.table(found.table, f"{found.measure.name} every analysis", digits=3)
