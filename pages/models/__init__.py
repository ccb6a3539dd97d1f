"""Model estimates: the answer, then the models, the effect, the participants and the stimuli."""

from collections.abc import Callable

import streamlit as st

from core.errors import InputError
from core.models import ModelResults, ModelSet
from core.reports.parts.models import sentences as wording
from pages.models import comparison, effect, levels, shorter, stimuli
from pages.shared import asking, reporting, session, widgets

Tab = Callable[[ModelResults, ModelSet], None]


def show() -> None:
    widgets.heading("Model estimates")
    analysis = session.require_study(
        "Would the effect hold for new people and new stimuli, and which stimuli carry it?", scored=False
    )
    asking.first(analysis.study.before_pooling, "the models are fitted")
    try:
        results = analysis.models()
    except InputError as error:
        widgets.show_error(error)
        stimuli.left_out(analysis.study)
        widgets.page_link("results", "See who is excluded, and why", icon=":material/arrow_back:")
        return

    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fits = results.of(widgets.choose_measure(list(results.by_measure)))
        if results.comprehensive and st.toggle(
            "All measures together",
            key="models_comprehensive",
            persist_state="session",
            help="The comprehensive models put all measures on one scale, so that estimates can be compared.",
        ):
            fits = results.comprehensive
        st.space("stretch")
        reporting.switch("models")
    with top:
        widgets.headline(*wording.answer(results, fits))
    widgets.warnings(choice.reason for choice in fits.choices.values() if choice.caution)
    widgets.notes(results.notes_on(fits))
    stimuli.left_out(analysis.study)

    tabs = _tabs(results, fits)
    with widgets.open_tab(tabs, "models_tab") as title:
        tabs[title](results, fits)
    widgets.next_step("participants", "Participants")


def _tabs(results: ModelResults, fits: ModelSet) -> dict[str, Tab]:
    single, fitted = fits is not results.comprehensive, bool(fits.chosen)
    with_stimuli = fitted and fits.data.stimulus is not None
    tabs: dict[str, tuple[Tab, bool]] = {
        "Models": (comparison.show, True),
        "The effect": (effect.show, single and fitted),
        "Participants": (levels.participants, fitted),
        "Stimuli": (stimuli.show, with_stimuli),
        "A shorter IAT": (shorter.show, single and with_stimuli and "time" in fits.families),
        "Accuracy and time": (comparison.joint, single and len(fits.chosen) == 2),
        "Download": (comparison.downloads, True),
    }
    return {title: draw for title, (draw, applies) in tabs.items() if applies}
