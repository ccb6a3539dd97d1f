"""The report: a manuscript to edit, a page to share, and a zip to deposit."""

import re
from functools import partial

import streamlit as st

from core.analysis import Analysis
from core.reports.manuscript import Body, Manuscript
from core.reports.parts import NAMES, available_parts, chosen_parts, part, with_parts
from core.reports.publication import uses_codes
from core.reports.report import report_bytes, write_report
from core.settings import Settings
from core.settings.outcomes import PartName
from core.text import counted
from pages.hosting import capacity
from pages.shared import asking, session, widgets

_FORMATS = (
    ("docx", "Word document", "description", "In APA style, to edit into your paper."),
    ("html", "Web page", "language", "One file with its figures, to read, print or send."),
    (
        "zip",
        "Zip to deposit",
        "folder_zip",
        "Scores, codebook, settings and a script that repeats it all, for OSF or a journal.",
    ),
)


def show() -> None:
    widgets.heading("Report")
    analysis = session.require_study("Get your method and results in APA style, and a zip to deposit.")
    asking.first(analysis.pooling_question(), "the report is written")
    top = st.container()
    _contents(analysis.settings)
    st.toggle(
        "Replace the participants’ IDs with codes",
        help="In the report and the deposit. It is on at first, unless all IDs are short numbers.",
        **widgets.bound(
            "report_codes", uses_codes(analysis.study), lambda on: session.choose("outcomes", coded_ids=on)
        ),
    )
    report = write_report(analysis)
    with top:
        main, extra = (
            " and ".join(
                counted(own.counts[kind], noun) if own.counts[kind] else f"no {noun}"
                for kind, noun in (("table", "table"), ("chart", "figure"))
            )
            for own in (report.paper.blocks, report.paper.supplement)
        )
        widgets.headline(f"Your Method and Results are ready, with {main}.", f"The supplement has {extra}.")
        _downloads(analysis)
    if report.notes:
        with st.container(border=True):
            st.markdown("**Notes to you, the author.** They are in none of the files.")
            st.markdown("\n".join(f"- {widgets.escape(note)}" for note in report.notes))
    _preview(report.paper)


def _contents(settings: Settings) -> None:
    available = available_parts(settings)

    def save(picked: list[PartName]) -> None:
        session.visit().settings = with_parts(settings, picked, set(available) - set(picked))

    with st.container(gap="xxsmall"):
        st.pills(
            "Besides the sample and the scores, it covers",
            available,
            selection_mode="multi",
            format_func=lambda name: part(name).title,
            **widgets.bound("report_parts", chosen_parts(settings), save),
        )
        if later := [part(name).title for name in NAMES if name not in available]:
            st.caption(
                f"Not there yet: {', '.join(later)}. Add them on the Hypotheses or the Process models page."
            )


def _file(analysis: Analysis, kind: str) -> bytes:
    with capacity.QUEUE.turn():
        return report_bytes(analysis, kind)


def _downloads(analysis: Analysis) -> None:
    for place, (kind, label, icon, use) in zip(st.columns(len(_FORMATS), border=True), _FORMATS, strict=True):
        with place:
            widgets.download(
                label,
                partial(_file, analysis, kind),
                "deposit" if kind == "zip" else "report",
                kind,
                key="report",
                type="primary" if kind == "docx" else "secondary",
                icon=f":material/{icon}:",
                width="stretch",
            )
            st.caption(use)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
        st.caption("The references, for your reference manager:", width="content")
        for kind, label in (("bib", "BibTeX"), ("ris", "RIS")):
            widgets.download(
                label, partial(_file, analysis, kind), "references", kind, key="report", type="tertiary"
            )


def _preview(paper: Manuscript) -> None:
    """The text alone: the tables and charts are on their own pages, and in the files."""
    with st.container(border=True):
        st.caption("The text of the paper. Fill in what is highlighted: only you know how the study was run.")
        _text(paper.blocks)
    with st.expander("The text of the supplement"):
        _text(paper.supplement)


def _text(body: Body) -> None:
    lines = []
    for block in body:
        if block.kind == "heading":
            lines.append(f"{'#' * (block.number + 2)} {widgets.escape(block.text)}")
        elif block.kind == "paragraph":
            pieces = map(widgets.escape, re.split(r"(\[Author: [^\]]*\])", block.text))
            lines.append(
                " ".join(f":yellow-background[{text}]" if at % 2 else text for at, text in enumerate(pieces))
            )
    st.markdown("\n\n".join(lines), anchors=False)
