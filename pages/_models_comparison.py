"""The tabs about whole models: their comparison and parameters, the joint model, and the downloads."""

from functools import partial

import streamlit as st

from core.figures import models as figures
from core.models import Analysis, ModelResults, joint_model, lme4_script, model_trials
from core.models.catalogue import Response
from core.models.lme4 import SCRIPT_FILE, TRIALS_FILE
from core.reports import model_tables
from core.reports import models as wording
from core.reports.files import csv_bytes, xlsx_bytes
from core.reports.model_files import model_frames
from pages import _capacity, _session, _widgets
from pages._models_layout import side_by_side

_TITLES = {"accuracy": "Accuracy: the Rasch models", "time": "Time: the log-normal models"}
_CHOICE_HELP = """
The model whose estimates are shown and downloaded. **Lowest AIC** picks the best of models 1 to 3 among the
sound fits. Pick **3** if you need each participant's own effect, **2** for each stimulus's, **4** for both.

A *singular* fit has a variance of zero or a correlation of ±1: the data cannot support that much detail.
"""


def show(results: ModelResults, analysis: Analysis) -> None:
    fixed = analysis.parameters[analysis.parameters["kind"] == "fixed"]
    for member in side_by_side(analysis.chosen):
        figure = figures.fixed_effects(fixed[fixed["model"] == member.name])
        _widgets.chart(
            figure,
            f"{analysis.name} {member.response}",
            caption=f"Model {member.name}, with 95% intervals.",
        )
    for response, choice in analysis.choices.items():
        st.subheader(_TITLES[response], anchor=False)
        st.markdown(_widgets.escape(choice.reason))
        if choice.fitted:
            _override(results, analysis, response)
            _widgets.apa_table(model_tables.comparison_table(analysis, response))
    if analysis.chosen:
        st.subheader("Parameters of the chosen models", anchor=False)
        _widgets.apa_table(model_tables.fixed_table(analysis))
        _widgets.apa_table(model_tables.chosen_variance_table(analysis))


def _override(results: ModelResults, analysis: Analysis, response: Response) -> None:
    def save(number: int) -> None:
        preference = analysis.preference.replace(**{response: number or None})
        if analysis is results.comprehensive:
            _session.choose("models", preferred_comprehensive=preference)
        else:
            _session.choose(
                "models", preferred=_session.visit().settings.models.preferred | {analysis.name: preference}
            )

    names = {0: "Lowest AIC"} | {
        member.model.number: member.name + (" (singular)" if member.flaw else "")
        for member in analysis.families[response].members
        if member.fit
    }
    preferred = getattr(analysis.preference, response)
    st.segmented_control(
        f"The {response} model to use",
        list(names),
        format_func=names.__getitem__,
        required=True,
        help=_CHOICE_HELP,
        **_widgets.bound(f"models_{response}_{analysis.name}", preferred if preferred in names else 0, save),
    )


def joint(results: ModelResults, analysis: Analysis) -> None:
    with _widgets.progress() as report:
        found = joint_model(analysis, report)
    _widgets.headline(
        wording.joint_text(found),
        "The joint model fits accuracy and time at once. Its correlations are those of the true values, "
        "so they are not weakened by the noise in each estimate.",
    )
    if len(found.correlations):
        _widgets.apa_table(model_tables.joint_table(found))
    with st.expander("All variances and correlations"):
        _widgets.apa_table(model_tables.variance_table(found.parameters, f"Parameters of {found.name}"))


def _workbook(results: ModelResults) -> bytes:
    with _capacity.LINE.turn():
        return xlsx_bytes(model_frames(results)[0])


def downloads(results: ModelResults, analysis: Analysis) -> None:
    st.markdown(
        "**Everything, unrounded:** a sheet for the fits, parameters, estimates and tests of every measure."
    )
    _widgets.download(
        "Excel workbook",
        partial(_workbook, results),
        "models",
        "xlsx",
        key="models_all",
        type="primary",
    )
    for title, name in (
        ("Each participant's estimates, from the chosen models", "participants"),
        ("Each stimulus's estimates, from the chosen models", "stimuli"),
        ("Every estimate of every model", "estimates"),
        ("Fixed effects, variances and correlations", "parameters"),
        ("The comparison of the models", "comparison"),
    ):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(title, width=420)
            _widgets.data_downloads(partial(getattr, results, name), f"model {name}")

    st.subheader("Reproduce it in R", anchor=False)
    st.markdown("Save both files in one folder and run the script. lme4 gives the same results, more slowly.")
    script = lme4_script(results)
    with st.container(horizontal=True):
        _widgets.download("R script", script.encode, *SCRIPT_FILE.split("."), key="models_script")
        _widgets.download(
            "Trials for R",
            lambda: csv_bytes(model_trials(results)),
            *TRIALS_FILE.split("."),
            key="models_trials",
        )
    st.code(script, language="r", wrap_lines=True)
