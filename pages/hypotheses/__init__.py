"""Hypotheses: the study's own questions. Nothing is tested until the visitor asks for it."""

from typing import Any

import streamlit as st

from core.analysis import Analysis
from core.outcomes.people import People
from core.scoring.sittings import tasks_of
from core.settings.columns import ScoreKey
from core.settings.hypotheses import Association, Comparison, Hypothesis, PredictionChoices
from pages.hypotheses import comparison, correlation, exploring, prediction
from pages.hypotheses.editing import Editor, save
from pages.shared import asking, session, widgets

_ADD, _EXPLORE, _TAB = "Add a hypothesis", "Explore", "hypotheses_tab"
_VIEWS: dict[str, Any] = {
    "comparison": comparison.show,
    "correlation": correlation.show,
    "prediction": prediction.show,
}


def show() -> None:
    title_row = st.container(horizontal=True, vertical_alignment="center")
    with title_row:
        widgets.heading("Hypotheses")
    analysis = session.require_study("Do the groups differ, did the training change D, does it go with age?")
    asking.first(analysis.pooling_question(), "anything is tested")
    with title_row:
        people = _offered(analysis)
    variables, hypotheses = analysis.variables(), analysis.settings.outcomes.hypotheses
    if variables.doubts:
        widgets.show_error(next(iter(variables.doubts.values())))
    titles = [f"Hypothesis {number}" for number in range(1, len(hypotheses) + 1)]
    with widgets.open_tab([*titles, _ADD, _EXPLORE], _TAB) as title:
        if title == _ADD:
            _offer(analysis, people)
        elif title == _EXPLORE:
            exploring.show(analysis, people)
        else:
            place = titles.index(title)
            with widgets.showing_errors():
                _VIEWS[hypotheses[place].kind](Editor(analysis, people, place, hypotheses[place]))
            _name_and_place(Editor(analysis, people, place, hypotheses[place]))
    widgets.notes(people.notes)
    widgets.next_step("reliability", "Reliability")


def _offered(analysis: Analysis) -> People:
    """Few hypotheses use the models, and fitting takes a while, so they wait to be asked for."""
    choices = analysis.settings.outcomes

    def ask(on: bool) -> None:
        st.session_state["hypotheses_estimates_asked"] = on
        if on or choices.needs_models:
            session.choose("outcomes", model_estimates=on)

    asked = st.session_state.get("hypotheses_estimates_asked") or choices.needs_models
    on = choices.model_estimates and asked
    st.toggle(
        "Add model estimates to the menus",
        help="Abilities, speeds, their differentials, and D from the best stimuli. "
        "To add a process model's estimates, choose it on the Process models page.",
        **widgets.bound("hypotheses_estimates", on, ask),
    )
    return analysis.people(on)


def _put(place: int, *new: Hypothesis, then: int | None = None) -> None:
    save(place, *new)
    count = len(session.visit().settings.outcomes.hypotheses)
    st.session_state[_TAB] = (
        f"Hypothesis {min(place if then is None else then, count - 1) + 1}" if count else _ADD
    )


def _offer(analysis: Analysis, people: People) -> None:
    hypotheses = analysis.settings.outcomes.hypotheses
    widgets.headline(
        "What else did you predict?" if hypotheses else "What did you predict?",
        "Describe the design, and the right test follows. Each hypothesis goes into your report.",
    )
    sittings = tuple(ScoreKey("d", each.name) for each in tasks_of(analysis.study)[0])
    numbers = [name for name in (*people.variables, *people.of_kind("d")[1:]) if name in people.numeric]
    outcomes = prediction.usable(people)
    cards: list[tuple[str, str, str, Hypothesis | None]] = [
        (
            "Compare means",
            "One mean against zero, two or more groups, before and after, or a mixture, with any covariates.",
            "bar_chart",
            Comparison(outcomes=sittings),
        ),
        (
            "Correlate",
            "Whether D goes with a rating, an age or another score.",
            "scatter_plot",
            Association(x=sittings[0], y=numbers[0]) if numbers else None,
        ),
        (
            "Predict",
            "Whether D foretells a choice or a number, also beyond what people say of themselves.",
            "target",
            PredictionChoices(outcome=outcomes[0]) if outcomes else None,
        ),
    ]
    for column, (title, about, icon, new) in zip(st.columns(len(cards)), cards, strict=True):
        with column.container(border=True, height="stretch", vertical_alignment="distribute"):
            st.markdown(about)
            arguments = (len(hypotheses), new)
            st.button(
                title,
                icon=f":material/{icon}:",
                type="primary",
                disabled=not new,
                on_click=_put,
                args=arguments,
            )
    if not people.variables:
        widgets.page_link(
            "participants", "Add groups and ratings on the Participants page", icon=":material/upload:"
        )


def _name_and_place(editor: Editor[Hypothesis]) -> None:
    place, hypotheses = editor.place, editor.analysis.settings.outcomes.hypotheses

    def move_up() -> None:
        save(place, hypotheses[place - 1])
        _put(place - 1, editor.hypothesis)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Its heading in the report",
            max_chars=120,
            placeholder="Optional",
            width=420,
            **editor.bound("name"),
        )
        if place:
            st.button("Move it up", type="tertiary", icon=":material/arrow_upward:", on_click=move_up)
        st.button(
            "Remove this hypothesis", type="tertiary", icon=":material/delete:", on_click=_put, args=(place,)
        )
