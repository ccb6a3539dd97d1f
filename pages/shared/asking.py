"""A question that only the visitor can answer, with a button for each answer."""

import re

import streamlit as st

from core.loading import answered
from core.questions import Answer, FileQuestion, Question
from pages.shared import session, widgets
from pages.shared.widgets import escape


def answer(chosen: Answer) -> None:
    visit = session.visit()
    assert visit.table is not None
    with widgets.showing_errors():
        visit.settings = answered(visit.table, visit.settings, chosen)


def ask(question: Question, key: str = "answer") -> None:
    with st.container(border=True):
        sentences = re.split(r"(?<=[.?]) (?=[A-Z])", question.problem)
        asked = [each for each in sentences if each.endswith("?")] or sentences[:1]
        worded = (f"**{escape(each)}**" if each in asked else escape(each) for each in sentences)
        st.markdown(f":orange[:material/help:] {' '.join(worded)}")
        st.caption(escape(f"In {question.where}"))
        with st.container(horizontal=True):
            if isinstance(question, FileQuestion) and st.button("Add a file", f"{key}_file", type="primary"):
                st.switch_page(st.session_state["pages"]["upload"])
            for number, each in enumerate(question.answers):
                st.button(escape(each.label), f"{key}_{number}", on_click=answer, args=(each,))
        if advice := widgets.advice(question):
            st.caption(escape(advice))


def first(question: Question | None, before: str) -> None:
    """If there is a question, the page asks it and ends."""
    if question:
        widgets.headline(f"One thing needs your answer before {before}.")
        ask(question)
        st.stop()
