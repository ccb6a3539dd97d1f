"""Participants: what else is known about them, and who is in the sample."""

import streamlit as st

from pages.participants import labels, making, sample, variables
from pages.shared import asking, session, widgets

_TABS = {
    "Variables": variables.show,
    "Make a variable": making.show,
    "The sample": sample.show,
    "Labels": labels.show,
}


def show() -> None:
    widgets.heading("Participants")
    purpose = "Add ratings and groups, make scales, and apply the exclusion rules that you preregistered."
    # A rule or a reversal that stands in the way of the scores is mended here, so this page needs none.
    analysis = session.require_study(purpose, sample=False)
    plain = session.without_rules(analysis)
    if question := plain.pooling_question():
        asking.ask(question, "runs")
    with widgets.open_tab(_TABS, "participants_tab") as title:
        _TABS[title](analysis if title == "The sample" else plain)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Everyone’s scores and variables, side by side")
        widgets.data_downloads(lambda: analysis.people().table, "scores and variables")
    widgets.next_step("hypotheses", "Hypotheses")
