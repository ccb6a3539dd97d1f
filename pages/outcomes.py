"""Outcomes: what the scores have to do with ratings, groups and choices."""

from collections.abc import Callable

import streamlit as st

from core.errors import InputError
from core.outcomes.people import People, gather_people
from core.settings.outcomes import OutcomeChoices
from core.study import Study
from pages import (
    _outcomes_associations,
    _outcomes_prediction,
    _outcomes_variables,
    _session,
    _variables,
    _widgets,
)
from pages._models_fits import current_fits
from pages._outcomes_results import people_key

_MOST_FITTED_UNASKED = 2000


def show() -> None:
    title_row = st.container(horizontal=True, vertical_alignment="center")
    with title_row:
        _widgets.heading("Outcomes")
    study = _session.require_study(
        "Do the scores go with ratings, differ between groups, or predict a choice?"
    )
    with title_row:
        _estimates_toggle(study)
    study = _session.require_study()
    variables = _variables.current_variables(study)
    _widgets.warnings(note for join in variables.joins for note in join.notes())

    analyses: dict[str, Callable[[Study, People], None]] = {
        "Correlations": _outcomes_associations.correlations,
        "Groups": _outcomes_associations.groups,
        "Prediction": _outcomes_prediction.show,
    }
    first = "Correlations" if len(variables.sources) else "Your variables"
    first = st.session_state.setdefault("outcomes_first_tab", first)
    with _widgets.open_tab([*analyses, "Your variables"], "outcomes_tab", first) as title:
        if title in analyses:
            _analysis(study, analyses[title])
        else:
            _outcomes_variables.show(study, variables)
    _widgets.next_step("robustness", "Robustness")


def _estimates_toggle(study: Study) -> None:
    """In a large study the models take a while, so there they wait to be asked for."""
    untouched = "outcomes_first_tab" not in st.session_state and study.settings.outcomes == OutcomeChoices()
    if untouched and len(study.participants) > _MOST_FITTED_UNASKED:
        _session.choose("outcomes", model_estimates=False)
    st.toggle(
        "Offer the model estimates",
        help="Abilities, speeds, their differentials, and D from the best stimuli. "
        "To add a process model's estimates, choose it on the Process models page.",
        **_widgets.bound(
            "outcomes_estimates",
            _variables.choices().model_estimates,
            lambda on: _session.choose("outcomes", model_estimates=on),
        ),
    )


def _analysis(study: Study, draw: Callable[[Study, People], None]) -> None:
    people, notes = _people(study)
    with _widgets.showing_errors():
        draw(study, people)
    _widgets.notes(notes)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Everyone’s scores and variables, side by side")
        _widgets.data_downloads(lambda: people.table, "scores and variables")


def _people(study: Study) -> tuple[People, list[str]]:
    fits, processes, notes = None, [], []
    if study.settings.outcomes.model_estimates:
        try:
            fits = current_fits(study)
        except InputError as error:
            notes.append(f"There are no model estimates. {error.problem}")
    if any(study.settings.process.models.values()):
        from pages._process_fit import chosen_fits

        processes = chosen_fits(study)
    people = _session.remember(
        "people",
        lambda: gather_people(
            study, _session.scores(study), _variables.current_variables(study), fits, processes
        ),
        people_key(study),
    )
    return people, [*notes, *people.notes]
