"""A plain account of what was read, and from which files."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.importers.files.opening import REMOVED
from core.reports.files import csv_bytes
from core.simulation import simulate
from core.table import FILE, TRIALS, FileAccount
from core.text import counted, first_few
from pages.shared import files, session, widgets
from pages.shared.widgets import escape
from pages.upload.taking import reading_options

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 100, 60
_MOST_FILES = 4  # in the list at once, so that the boxes below it stay in sight
_NOT_DATA = "not a data file"


def guidance() -> None:
    st.markdown(
        "Exports from **Inquisit**, **Qualtrics** (iatgen or MinnoJS), **Project Implicit**, "
        "**PsychoPy**, **Pavlovia** and **FreeIAT** are recognised as they are. Any other table works if it "
        "says who responded, in which block, how fast and whether correctly: in one row for each trial, "
        "or with each person’s trials in columns or packed into cells. "
        "A stimulus column lets you study the stimuli too. Files of ratings or demographics, with "
        "one row for each participant, can come along.\n\n"
        "DscoreApp's template, with the columns `participant`, `block`, `latency` and `correct`, "
        "works unchanged. Ours is filled with two simulated participants."
    )
    widgets.download("Download the template", _template, "template_simulated", "csv", key="template")


def _template() -> bytes:
    return csv_bytes(simulate(2, seed=0)[["participant", "block", "latency", "correct"]], bom=False)


def heading() -> None:
    visit = session.visit()
    table = visit.table
    assert table is not None
    recognised = f"Recognised as {table.software}. " if table.software else ""
    forms = ", ".join(dict.fromkeys(file.form for file in table.files[:20] if file.form))
    detail = "These data are simulated." if visit.example else f"{recognised}Format: {forms}."
    unpacked = len(table.frame) > sum(file.rows for file in table.files)
    read = counted(len(table.frame), "trial" if unpacked else "row")
    widgets.heading("Upload", f"Read {read} from {table.name}.", detail)
    with st.container(horizontal=True):
        if st.button(
            "Next: Block mapping", type="primary", icon=":material/arrow_forward:", icon_position="right"
        ):
            visit.news = ()
            st.switch_page(st.session_state["pages"]["mapping"])
        with st.popover("Start over", icon=":material/restart_alt:"):
            st.markdown("This cannot be undone. To keep your choices, first save the settings.")
            if st.button("Erase these data and all my choices"):
                session.replace_visit(session.Visit())
                st.rerun()
    if fault := st.session_state.pop("upload_fault", None) or session.analysis().column_fault():
        widgets.show_error(fault)
    widgets.notes((*visit.news, *table.notes))
    _files()


def _change(make: Callable[[], session.Visit]) -> None:
    try:
        new = make()
    except InputError as error:
        problem = f"Nothing was changed. {error.problem}"
        st.session_state["upload_fault"] = InputError(problem, error.advice, error.where)
    else:
        (files.go_on if new.table else files.begin)(new)


def _files() -> None:
    analysis = session.analysis()
    accounts, ids = analysis.table.files, analysis.ids_by_file()
    with st.container(border=True, gap="xsmall"):
        shown = list(enumerate(accounts))
        if len(accounts) > _MOST_FILES:
            label = f"Find one of the {len(accounts):,} files, by its name or a participant’s ID"
            wanted = st.text_input(label, key="upload_find", icon=":material/search:").strip().casefold()
            shown = [
                (at, file)
                for at, file in shown
                if wanted in file.name.casefold() or wanted in map(str.casefold, ids.get(file.name, ()))
            ]
        for at, file in sorted(shown, key=lambda each: (each[1].use == _NOT_DATA, each[1].use == TRIALS))[
            :_MOST_FILES
        ]:
            _file(file, ids.get(file.name, []), at)
        if len(accounts) > _MOST_FILES:
            with st.expander(f"All {len(accounts):,} files", type="compact"):
                rows = [
                    (each.name, each.use, each.rows, first_few(ids.get(each.name, [])), each.form)
                    for each in accounts
                ]
                widgets.grid(
                    pd.DataFrame(
                        rows, columns=["File", "Used for, or why not", "Rows", "Participants", "Format"]
                    )
                )


def _file(file: FileAccount, ids: list[str], place: int) -> None:
    about = (
        f"{file.use.capitalize()}, {counted(file.rows, 'row')}" if file.is_used else f"Not used: {file.use}"
    )
    if ids:
        about += f", from {counted(len(ids), 'participant')}: {first_few(ids, 5)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.container().markdown(f"**{escape(file.name)}**  \n:gray[{escape(about)}]")
        if file.use not in (REMOVED, _NOT_DATA):
            st.button(
                "Remove",
                f"upload_remove_{place}",
                on_click=_change,
                args=(partial(files.without, file.name),),
                type="tertiary",
                icon=":material/close:",
            )


def details() -> None:
    visit = session.visit()
    assert visit.table is not None
    preview = visit.table.frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS].astype("str")
    widgets.grid(
        preview.drop(columns=FILE, errors="ignore") if len(visit.table.files) == 1 else preview, height=320
    )
    st.caption(f"The first {len(preview):,} rows, as they were read.")
    if visit.sources and not visit.example:
        with st.expander("Letters or column names look wrong?"):
            reading_options(
                visit.settings.reading, "upload", lambda new: _change(partial(files.read_as, new))
            )
