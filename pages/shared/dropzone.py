"""A box to drop files on. It hands them over once and is empty again, so no earlier file comes along."""

from typing import TYPE_CHECKING

import streamlit as st

from pages.hosting import internals

if TYPE_CHECKING:
    from core.importers.sheets import Source

_KINDS = (
    "One file, many, or a zip of them: CSV, TSV, TXT, DAT, IQDAT, Excel, SPSS, Parquet or JSON. "
    "Zip a file that is too large for this box. For more than 2 GB of text, use the command "
    "`dscorelab score`."
)


def dropped(label: str, key: str, help: str = _KINDS, only: str | None = None) -> list[Source]:
    uses = st.session_state.setdefault("lasting_drops", 0)
    box = f"{key}_{uses}"

    def hand_over() -> None:
        from core.importers.sheets import (
            Source,  # pyarrow is slow to load, and the first screen does not wait
        )

        st.session_state[key] = [Source(file.name, file.getvalue()) for file in st.session_state[box]]
        st.session_state["lasting_drops"] += 1
        internals.forget_uploads()

    st.file_uploader(label, only, accept_multiple_files=True, key=box, help=help, on_change=hand_over)
    return list(st.session_state.get(key, ()))


def done(key: str) -> None:
    """Only now are the files let go: a click or a reload while they were being read must not lose them."""
    st.session_state.pop(key, None)
