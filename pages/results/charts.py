"""The results page's charts. They share one selection, so a participant can be followed across them."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis import Analysis
from core.figures import scores as figures
from core.figures.theme import Figure
from core.reports import scores as wording
from core.scoring import offered_algorithms
from core.scoring.inference import correlation
from core.scoring.summary import Summary
from core.text import number
from pages.shared import selection, widgets
from pages.shared.widgets import escape

_ORDERS: dict[figures.Order, str] = {
    "ascending": "Ascending",
    "descending": "Descending",
    "file": "File order",
}
_SHAPES: dict[figures.Shape, str] = {"histogram": "Histogram", "density": "Density", "both": "Both"}
_MOST_INTERVALS = 300  # beyond this they merge into a band, so they start switched off
_MOST_CHOICES = 200
_INTERVAL_HELP = (
    "How far each score could move if the person gave as many new responses in the same state. "
    "Change from day to day comes on top."
)
_CONVENTION = "Slight, moderate and strong are conventions: they do not diagnose a person."


def _choice(label: str, options: dict[Any, str], default: str) -> Any:
    return st.segmented_control(
        label,
        list(options),
        default=default,
        required=True,
        format_func=options.__getitem__,
        key=f"results_{label}",
        label_visibility="collapsed",
        persist_state="session",
    )


def _draw(
    analysis: Analysis,
    summary: Summary,
    figure: Figure,
    name: str,
    caption: str,
    rows: pd.DataFrame | None = None,
    columns: dict[str, str] | None = None,
) -> None:
    chosen = selection.participants(
        figure,
        summary.table if rows is None else rows,
        f"{summary.measure} {name}",
        key="results",
        columns={"participant": "ID", **(columns or {"d_before_exclusion": "D"})},
        caption=caption,
    )
    if chosen.ids:
        trials_of_selected(analysis, summary, chosen.points or chosen.area, "chart")


def trials_of_selected(analysis: Analysis, summary: Summary, ids: Sequence[str], key: str) -> None:
    with st.container(border=True):
        name = ids[0]
        if len(ids) > 1:
            first = "" if len(ids) <= _MOST_CHOICES else f" (the first {_MOST_CHOICES} selected)"
            name = st.selectbox(
                f"Show the trials of{first}", ids[:_MOST_CHOICES], key=f"trials_{key}", width=300
            )
        person = summary.table[summary.table["participant"] == name].iloc[0]
        trials = analysis.trials_of(name, summary.measure)
        st.markdown(f"**Trials of participant {escape(name)}**  \n{escape(wording.person_text(person))}")
        if len(trials):
            figure = figures.trials_of_one(trials, summary.conditions)
            widgets.chart(figure, f"{summary.measure} trials of {name}", key=f"trials_chart_{key}")


def _points(analysis: Analysis, summary: Summary) -> None:
    table = summary.table
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        order = _choice("Order", _ORDERS, "ascending")
        few = len(table) <= _MOST_INTERVALS
        precise = st.toggle(
            "95% intervals", few, "results_intervals", _INTERVAL_HELP, persist_state="session"
        )
        left_out = (table["excluded"] & table["d_before_exclusion"].notna()).any()
        excluded = left_out and st.toggle(
            "Show those left out", True, "results_excluded", persist_state="session"
        )
    if precise:
        ends = analysis.intervals(summary.measure)
        table = table.join(ends.drop(columns="participant"))
    figure = figures.participants(
        table, order, intervals=precise, excluded=bool(excluded), mean=not analysis.pooling_question()
    )
    _draw(analysis, summary, figure, "D of each participant", _CONVENTION, table)


def _distribution(analysis: Analysis, summary: Summary) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        shape = _choice("Shape", _SHAPES, "both")
        bins = 0
        if shape != "density":
            usual = min(max(round(1.6 * summary.d.n**0.5), 5), 60)
            st.markdown("Bars", width="content")
            bins = st.number_input(
                "Bars",
                2,
                200,
                usual,
                key="results_bins",
                label_visibility="collapsed",
                width=140,
                persist_state="session",
            )
    _draw(
        analysis, summary, figures.distribution(summary.table, shape, bins), "distribution of D", _CONVENTION
    )


def _practice_test(analysis: Analysis, summary: Summary) -> None:
    st.markdown(escape(f"Practice-test reliability: {wording.r_text(summary.practice_test)}."))
    figure = figures.practice_against_test(summary.table)
    caption = "On the dashed line, a participant scored the same in both pairs of blocks."
    columns = {"d_practice": "Practice", "d_test": "Test"}
    _draw(analysis, summary, figure, "practice against test", caption, columns=columns)


def _algorithms(analysis: Analysis, summary: Summary) -> None:
    name = summary.measure
    by_algorithm = analysis.scores_by_algorithm(name)
    table = wording.algorithm_table(summary, by_algorithm)
    lowest, highest = (number(end) for end in (table.frame["M"].min(), table.frame["M"].max()))
    st.markdown(f"Mean D runs from {lowest} to {highest} across the {len(table.frame)} suitable algorithms.")
    caption = f"Boxes hold the middle half; lines reach the extremes. Orange is {summary.algorithm}, in use."
    figure = figures.algorithms(summary.table, by_algorithm)
    marks = by_algorithm.melt("participant", var_name="algorithm", value_name="d")
    marks["height"] = marks["algorithm"].factorize()[0]
    _draw(analysis, summary, figure, "D by algorithm", caption, marks, {"algorithm": "Algorithm", "d": "D"})
    with st.expander("The algorithms in numbers"):
        widgets.apa_table(table)
        st.caption("Every participant’s score under each algorithm:", text_alignment="right")
        widgets.data_downloads(by_algorithm, f"{name} scores by algorithm")


def _two_measures(analysis: Analysis, summary: Summary) -> None:
    others = [name for name in analysis.measures if name != summary.measure]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{escape(summary.measure)} against", width="content")
        name = st.selectbox(
            "Compare with", others, key="results_other", label_visibility="collapsed", width=240
        )
        other = analysis.summary(name).table
        st.markdown(escape(wording.r_text(correlation(summary.table["d"], other["d"]))))
    rows = summary.table[["participant", "measure", "d"]].assign(other_measure=name, other_d=other["d"])
    caption = (
        f"Least-squares line. {analysis.study.measure(name).direction().replace('D', f'D in {name}', 1)}"
    )
    figure = figures.two_measures(summary.table, other)
    _draw(
        analysis,
        summary,
        figure,
        f"against {name}",
        caption,
        rows,
        {"d": f"D, {summary.measure}", "other_d": f"D, {name}"},
    )


def _software(analysis: Analysis, summary: Summary) -> None:
    software = analysis.table.software or "the file"
    st.markdown(escape(f"{wording.software_text(summary, software)} {analysis.table.tool_note}"))
    figure = figures.against_software(summary.table, software)
    columns = {"d_before_exclusion": "Ours", "d_software": "File’s"}
    _draw(
        analysis,
        summary,
        figure,
        "against the D in the file",
        "On the dashed line, the two agree.",
        columns=columns,
    )


def show(analysis: Analysis, summary: Summary) -> None:
    if summary.table["d_before_exclusion"].isna().all():
        return
    anyone = summary.d.n > 0 and not analysis.pooling_question()
    views: list[tuple[str, Callable[[Analysis, Summary], None], bool]] = [
        ("Participants", _points, True),
        ("Distribution", _distribution, anyone),
        ("Practice and test", _practice_test, summary.has_practice and not analysis.pooling_question()),
        (
            "Algorithms",
            _algorithms,
            anyone
            and len(offered_algorithms(analysis.study.measure(summary.measure), analysis.settings)) > 1,
        ),
        ("Two measures", _two_measures, anyone and len(analysis.measures) > 1),
        (
            "The file’s own D",
            _software,
            "d_software" in summary.table and summary.table["d_software"].count() > 0,
        ),
    ]
    offered = {title: view for title, view, possible in views if possible}
    with widgets.open_tab(offered, "results_chart") as title:
        offered[title](analysis, summary)
