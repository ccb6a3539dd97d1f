"""Model estimates: the answer, then the models, the effect, the participants and the stimuli."""

from collections.abc import Callable

import streamlit as st

from core.errors import InputError
from core.models import Analysis, ModelResults
from core.reports import models as wording
from pages import (
    _models_comparison,
    _models_effect,
    _models_levels,
    _models_shorter,
    _models_stimuli,
    _session,
    _widgets,
)
from pages._models_fits import current_fits

Tab = Callable[[ModelResults, Analysis], None]


def show() -> None:
    _widgets.heading("Model estimates")
    study = _session.require_study(
        "Would the effect hold for new people and new stimuli, and which stimuli carry it?", scored=False
    )
    try:
        results = current_fits(study)
    except InputError as error:
        _widgets.show_error(error)
        _models_stimuli.left_out(study)
        _widgets.page_link("results", "See who is excluded, and why", icon=":material/arrow_back:")
        return

    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        analysis = results.of(_widgets.choose_measure(list(results.by_measure)))
        if results.comprehensive and st.toggle(
            "All measures together",
            key="models_comprehensive",
            persist_state="session",
            help="The comprehensive models put all measures on one scale, so that estimates can be compared.",
        ):
            analysis = results.comprehensive
    with top:
        _widgets.headline(*wording.answer(results, analysis))
    _widgets.warnings(choice.reason for choice in analysis.choices.values() if choice.caution)
    _widgets.notes(results.notes_on(analysis))
    _models_stimuli.left_out(study)

    tabs = _tabs(results, analysis)
    with _widgets.open_tab(tabs, "models_tab") as title:
        tabs[title](results, analysis)
    _widgets.next_step("reliability", "Reliability")


def _tabs(results: ModelResults, analysis: Analysis) -> dict[str, Tab]:
    single, fitted = analysis is not results.comprehensive, bool(analysis.chosen)
    with_stimuli = fitted and analysis.data.stimulus is not None
    tabs: dict[str, tuple[Tab, bool]] = {
        "Models": (_models_comparison.show, True),
        "The effect": (_models_effect.show, single and fitted),
        "Participants": (_models_levels.participants, fitted),
        "Stimuli": (_models_stimuli.show, with_stimuli),
        "A shorter IAT": (_models_shorter.show, single and with_stimuli and "time" in analysis.families),
        "Accuracy and time": (_models_comparison.joint, single and len(analysis.chosen) == 2),
        "Download": (_models_comparison.downloads, True),
    }
    return {title: draw for title, (draw, applies) in tabs.items() if applies}
