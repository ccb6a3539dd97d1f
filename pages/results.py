"""D-score results: the answer, then charts, then tables."""

import streamlit as st

from core.reports import scores as wording
from core.scoring.summary import summarise
from pages import _results_charts, _results_options, _results_tables, _session, _widgets


def show() -> None:
    # Fragments, so that a changed option redraws only the part that it can change.
    st.fragment(_results)()


def _results() -> None:
    title = st.container(horizontal=True, vertical_alignment="center")
    with title:
        _widgets.heading("D-score results")
    study = _session.require_study("How large is the IAT effect, in your sample and in each participant?")
    scores = _session.scores(study)
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = study.measure(_widgets.choose_measure([each.name for each in study.measures]))
        summary = _session.remember("summary", lambda: summarise(scores.of(measure.name)), measure.name)
        _results_options.algorithm(study, measure)
        _results_options.exclusion_rules(study)
    with title:
        _results_tables.downloads(study, scores)
    with top:
        detail = "\n".join(filter(None, (wording.evidence(summary), wording.accounting(summary))))
        _widgets.headline(wording.answer(summary), detail)
    _results_options.cautions(study, measure)

    st.fragment(_results_charts.show)(study, scores, summary)
    st.fragment(_results_tables.show)(study, summary)
    _widgets.next_step("models", "Model estimates")
