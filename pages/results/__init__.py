"""D-score results: the answer, then charts, then tables."""

import streamlit as st

from core.reports import scores as wording
from pages.results import charts, options, tables
from pages.shared import asking, session, widgets


def show() -> None:
    # Fragments, so that a changed option redraws only the part that it can change.
    st.fragment(_results)()


def _results() -> None:
    title = st.container(horizontal=True, vertical_alignment="center")
    with title:
        widgets.heading("D-score results")
    analysis = session.require_study("How large is the IAT effect, in your sample and in each participant?")
    study, top = analysis.study, st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = study.measure(widgets.choose_measure(analysis.measures))
        summary = analysis.summary(measure.name)
        options.algorithm(study, measure)
        options.exclusion_rules(study)
    with title:
        tables.downloads(analysis)
    with top:
        if question := analysis.pooling_question():
            widgets.headline("Everyone has their score. The sample’s mean needs one answer first.")
            asking.ask(question)
        else:
            detail = "\n".join(filter(None, (wording.evidence(summary), wording.accounting(summary))))
            widgets.headline(wording.answer(summary), detail)
    options.cautions(study, measure)

    st.fragment(charts.show)(analysis, summary)
    st.fragment(tables.show)(analysis, summary)
    widgets.next_step("models", "Model estimates")
