"""The tab that tests the effect, in the whole sample and between groups."""

import streamlit as st

from core.figures import charts
from core.figures import models as figures
from core.models import Analysis, ModelResults, compare_groups
from core.reports import model_tables
from core.reports import models as wording
from pages import _session, _widgets
from pages._models_layout import side_by_side
from pages._variables import current_variables, variables_key
from pages._widgets import including


def show(results: ModelResults, analysis: Analysis) -> None:
    if text := wording.effect_text(results.effects[results.effects["measure"] == analysis.name]):
        _widgets.headline(text)
    if analysis.data.stimulus:
        st.markdown(
            "A t test on D asks whether other people would show the effect with **these same stimuli**. "
            "Model 4 treats the stimuli as a sample too, and asks whether **other stimuli** would show it."
        )
    families = [analysis.families[member.response] for member in reversed(analysis.chosen)]
    for family in side_by_side(families):
        caption = "95% intervals, by what the model lets the effect vary over. The last is the one to report."
        _widgets.chart(
            figures.effect_by_model(family),
            f"{analysis.name} effect on {family.response}",
            caption=caption,
        )
    _widgets.apa_table(model_tables.effect_table(results, analysis))
    _groups(results, analysis)


def _groups(results: ModelResults, analysis: Analysis) -> None:
    st.subheader("Does the effect differ between groups?", anchor=False)
    study, column = results.study, results.settings.models.group
    columns = current_variables(study).grouping
    if not columns and column is None:
        st.markdown("To compare groups, add a column that holds each participant's group to your data.")
        return
    st.selectbox(
        "Groups",
        including(columns, column),
        index=None,
        placeholder="Choose a column",
        help="A column with one value for each participant, such as the experimental condition.",
        width=320,
        **_widgets.bound("models_group", column, lambda name: _session.choose("models", group=name)),
    )
    if column is None:
        return
    with _widgets.progress() as report:
        keys = analysis.name, column, variables_key(study)
        found = _session.remember(
            "model groups", lambda: compare_groups(study, analysis, column, report), *keys
        )
    st.markdown(_widgets.escape(wording.group_text(found)))
    for response, rows in side_by_side(found.effects.groupby("response", sort=False)):
        figure = charts.estimates(
            rows["group"],
            rows["estimate"],
            rows["low"],
            rows["high"],
            figures.EFFECT_TITLES[str(response)],
        )
        _widgets.chart(figure, f"{analysis.name} {response} by {column}")
    if len(found.effects):
        _widgets.apa_table(model_tables.group_table(found, column))
