"""The results page's tables and downloads."""

from functools import partial

import pandas as pd
import streamlit as st

from core.analysis import Analysis
from core.apa import ApaTable
from core.reports import scores as wording
from core.reports.tables import latex_bytes, word_bytes
from core.scoring import cleaned_trials
from core.scoring.summary import Summary
from pages.results.charts import trials_of_selected
from pages.shared import widgets

_HEADINGS = {
    "participant": "Participant",
    "d": "D",
    "d_software": "The file’s D",
    "d_practice": "D practice",
    "d_test": "D test",
    "reason": "Left out because",
    "flag_errors": "Many errors",
    "accuracy": "Share correct",
    "latency": "Mean latency (ms)",
    "n_trials": "Trials",
    "n_over_10000": "Over 10,000 ms",
    "n_under_400": "Under 400 ms",
    "block_order": "Block order",
}


def _score_file(analysis: Analysis, variables: bool) -> pd.DataFrame:
    table = analysis.scores_with_intervals()
    return analysis.variables().added_to(table, analysis.study.participants) if variables else table


def downloads(analysis: Analysis) -> None:
    def every_table() -> list[ApaTable]:
        return [table for name in analysis.measures for table in wording.score_tables(analysis.summary(name))]

    study = analysis.study
    with st.popover("Download", type="primary", icon=":material/download:"), st.container(gap="xxsmall"):
        st.markdown("**Scores**  \n:gray[One row for each participant and measure, with 95% intervals]")
        variables = st.checkbox(
            "Add the participants’ other variables",
            key="results_variables",
            help="Group, age, ratings and whatever else your files hold once for each participant.",
        )
        widgets.data_downloads(partial(_score_file, analysis, variables), "d_scores", side="left")
        st.markdown("**Cleaned trials**  \n:gray[Each trial as it was scored, or why it was dropped]")
        trials = sum(map(len, study.trials.values()))
        widgets.data_downloads(partial(cleaned_trials, study), "cleaned_trials", side="left", rows=trials)
        if analysis.pooling_question():
            return
        st.markdown("**Tables**  \n:gray[In APA style, for every measure]")
        makers = [
            ("docx", "Word", lambda: word_bytes(every_table())),
            ("tex", "LaTeX", lambda: latex_bytes(every_table())),
        ]
        widgets.download_row(makers, "d_score_tables", key="all_tables", side="left")


def _participants(analysis: Analysis, summary: Summary) -> None:
    st.markdown(widgets.escape(wording.accounting(summary)))
    table = summary.table.sort_values("excluded", ascending=False, kind="stable")
    shown = table[[name for name in _HEADINGS if name in table and table[name].count()]]
    chosen = widgets.grid(
        shown.rename(columns=_HEADINGS),
        columns={
            "Participant": st.column_config.TextColumn(pinned=True),
            "Left out because": st.column_config.TextColumn(width=310 if summary.left_out else None),
            "Mean latency (ms)": st.column_config.NumberColumn(format="%.0f"),
        },
        # A row number must not outlive the order that gave it its meaning.
        key=f"results_rows_{summary.measure}_{hash(summary.table['excluded'].to_numpy().tobytes())}",
        on_select="rerun",
        selection_mode="single-row",
        alt="Every participant’s scores",
    )
    st.caption(
        "Those left out come first. Tick a row to see its trials. *Download*, above, has every column."
    )
    if rows := chosen.selection.rows:
        trials_of_selected(analysis, summary, table["participant"].iloc[rows].tolist(), "table")


def show(analysis: Analysis, summary: Summary) -> None:
    published = {
        "Summary": (wording.score_table,),
        "Spread": (wording.distribution_table,),
        "Latency and accuracy": (wording.block_table, wording.extreme_trial_table),
        "Block order": (wording.order_table,),
    }
    titles = (
        [*published, "Every participant"]
        if summary.d.n and not analysis.pooling_question()
        else ["Every participant"]
    )
    st.subheader("Tables", anchor=False)
    with widgets.open_tab(titles, "results_table") as title:
        for make in published.get(title, ()):
            widgets.apa_table(make(summary))
        if title not in published:
            _participants(analysis, summary)
