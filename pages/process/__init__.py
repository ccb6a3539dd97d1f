"""Process models: what each can answer with these data, then the one chosen."""

from functools import partial

import streamlit as st

from core.analysis import Analysis
from core.process import MODELS, ProcessFit, Support
from core.reports.files import xlsx_bytes
from core.reports.tables import latex_bytes, word_bytes
from core.settings import Measure
from core.settings.process import ProcessModel
from core.study import Study
from pages.process import options, tabs
from pages.shared import asking, session, widgets
from pages.shared.widgets import escape

_COUNTS = ("none", "one", "two", "three", "four", "five", "all")
_CHOSEN = "process_model"


def show() -> None:
    widgets.heading("Process models")
    top = st.container()
    if session.current_study() is None:
        widgets.headline("A D score says how large the effect is. These models ask what produced it.")
        st.markdown("\n".join(f"- **{model.name}.** {model.question}" for model in MODELS.values()))
    analysis = session.require_study(scored=False)
    asking.first(analysis.study.before_pooling, "a model is fitted")
    with widgets.showing_errors():
        _models(analysis, top)


def _models(analysis: Analysis, top: widgets.Container) -> None:
    study = analysis.study
    measure = study.measure(widgets.choose_measure(analysis.measures))
    supported = analysis.process_support(measure.name)
    usable = [model for model, found in supported.items() if not found.refusal]
    limited = sum(bool(supported[model].limit) for model in usable)
    with top:
        limits = f", {_COUNTS[limited]} with limits" * bool(limited)
        suited = f"{_COUNTS[len(usable)]} of the six models{limits}"
        widgets.headline(f"What produced the effect? These data suit {suited}.")
    model = st.session_state.setdefault(_CHOSEN, next(iter(usable), "quad"))
    _menu(supported, model)
    _chosen_model(study, measure, model, supported[model])
    widgets.next_step("report", "Report")


def _menu(supported: dict[ProcessModel, Support], chosen: ProcessModel) -> None:
    with st.container(border=True, gap="xsmall"):
        for model, found in supported.items():
            row = st.container(horizontal=True, vertical_alignment="center")
            row.button(
                MODELS[model].name,
                key=f"process_pick_{model}",
                type="primary" if model == chosen else "secondary",
                width=200,
                on_click=st.session_state.__setitem__,
                args=(_CHOSEN, model),
            )
            reason = found.refusal.problem if found.refusal else found.limit
            # The first sentence says why; the rest appears with the model.
            small_print = (
                f"  \n:gray[:small[{escape(reason.partition('. ')[0].rstrip('.'))}.]]" if reason else ""
            )
            if found.refusal:
                verdict = ":gray-badge[:material/block: Not supported]"
            elif found.limit:
                verdict = ":orange-badge[:material/warning: Limited]"
            else:
                verdict = ":green-badge[:material/check: Supported]"
            row.container().markdown(f"{verdict} {MODELS[model].question}{small_print}")


def _chosen_model(study: Study, measure: Measure, model: ProcessModel, found: Support) -> None:
    description = MODELS[model]
    st.header(description.title, anchor=False)
    has_categories, confirmed = False, None
    if description.needs_categories:
        has_categories, confirmed = options.category_state(study, measure)
    if has_categories and confirmed is None and not found.refusal:
        with st.container(border=True):
            st.markdown("**Are these the targets and the attributes?** The estimates depend on it.")
            options.categories(study, measure, None)
        return

    answer, controls, rest = (
        st.container(),
        st.container(horizontal=True, vertical_alignment="bottom"),
        st.container(),
    )
    # Of the options, only timing the errors can cause a refusal, or lift one.
    if not found.refusal or study.settings.process.error_latencies == "timed":
        with controls:
            options.options(study, model)
    if has_categories:
        with st.expander("Targets and attributes", type="compact"):
            options.categories(study, measure, confirmed)
    with answer, widgets.showing_errors():
        if found.refusal:
            raise found.refusal
        fit = session.analysis().process_fit(model, measure.name)
        widgets.headline(fit.headline, fit.detail)
        with controls:
            st.space("stretch")
            options.carry(study, measure, model)
            _downloads(fit)
        with rest:
            widgets.warnings(fit.cautions)
            tabs.show(study, fit)


def _downloads(fit: ProcessFit) -> None:
    with st.popover("Download", type="primary", icon=":material/download:"), st.container(gap="xxsmall"):
        st.markdown("**Participants’ estimates**  \n:gray[One row for each participant, unrounded]")
        widgets.data_downloads(fit.people, f"{fit.model}_participants", side="left")
        st.markdown("**Everything**  \n:gray[One sheet for each table]")
        workbook = [("xlsx", "Excel", partial(xlsx_bytes, fit.tables))]
        widgets.download_row(workbook, f"{fit.model}_results", key="process_workbook", side="left")
        st.markdown("**Tables**  \n:gray[In APA style]")
        makers = [
            ("docx", "Word", partial(word_bytes, fit.published)),
            ("tex", "LaTeX", partial(latex_bytes, fit.published)),
        ]
        widgets.download_row(makers, f"{fit.model}_tables", key="process_tables", side="left")
