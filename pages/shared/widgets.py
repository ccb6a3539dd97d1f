"""What every page is made of. Arguments are plain text, escaped here.

The first page uses this module, and pandas takes as long to load as Streamlit does. So whatever needs
pandas is imported by the functions that use it.
"""

import html
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st

from core.errors import InputError
from core.progress import Progress
from core.questions import Question, VariableQuestion
from pages.hosting import capacity, internals

if TYPE_CHECKING:
    import pandas as pd

    from core.apa import ApaTable
    from core.figures.theme import Figure

CHART_FORMATS = (("pdf", "PDF"), ("svg", "SVG"), ("png", "PNG"))
DATA_FORMATS = (("csv", "CSV"), ("xlsx", "Excel"), ("sav", "SPSS"))
MOST_EXCEL_ROWS = 250_000  # a workbook is built in memory, at about 2 kB a row
SECONDS_BEFORE_PROGRESS = 0.6

Side = Literal["left", "right"]
Container = internals.Container

# Windows would call a CSV an Excel file, and a browser then renames it. Other kinds need no telling.
_CSV_TYPE = "text/csv"
# Fullscreen and "reset axes" remain.
_UNWANTED_BUTTONS = (
    "toImage",
    "select2d",
    "lasso2d",
    "zoom2d",
    "pan2d",
    "zoomIn2d",
    "zoomOut2d",
    "autoScale2d",
)

# Where the control for each option of a remedy is.
_PLACES = {
    **dict.fromkeys(("columns", "block_lengths"), "under “Columns” on the Block mapping page"),
    **dict.fromkeys(("blocks", "swap"), "under “Blocks” on the Block mapping page"),
    "encoding": "under “Text encoding” on the Upload page",
    "categories": "under “Targets and attributes” on the Process models page",
    "allow": "by ticking it on the Participants page",
    "variable_type": "under “Missing values and numbered groups” on the Participants page",
    "settings": "with “Save or load settings”, at the top of the page",
}

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit makes links, emoji, icons and arrows even out of escaped text; an invisible joiner stops it.
_STILL_ACTIVE = re.compile(r":(?=//|[\w+/-]+:)|(?<=www)(?=\.)|@|<(?=-)|-(?=[->])|[<>~](?==)", re.IGNORECASE)


def escape(text: object) -> str:
    """Users' text, made safe wherever Streamlit reads Markdown: labels, options, alerts, captions, help."""
    inert = _STILL_ACTIVE.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", inert)


def heading(title: str, answer: str = "", detail: str = "") -> None:
    """A page's title, the one sentence that answers its question, and smaller print below."""
    st.title(escape(title), anchor=False)
    if answer:
        headline(answer, detail)


def headline(answer: str, detail: str = "") -> None:
    """The answer alone, for a page that has controls between its title and its answer."""
    with st.container(gap="xxsmall"):
        st.markdown(f"#### {escape(answer)}", anchors=False)
        if detail:
            st.markdown("  \n".join(map(escape, detail.splitlines())))


def advice(error: InputError) -> str:
    return error.advice_in(lambda options: _PLACES[next(iter(options))])


def show_error(error: InputError) -> None:
    place = f"**{escape(error.where)}**: " if error.where else ""
    st.error(f"{place}{escape(error.problem)}\n\n{escape(advice(error))}", icon=":material/error:")
    if isinstance(error, Question) and error.answers:
        page, title = (
            ("participants", "Participants")
            if isinstance(error, VariableQuestion)
            else ("mapping", "Block mapping")
        )
        page_link(page, f"Answer this on the {title} page", icon=":material/arrow_back:")


def notes(texts: Iterable[str]) -> None:
    """What a reader should know, in one box; nothing if there is nothing."""
    if text := "\n\n".join(map(escape, texts)):
        st.info(text, icon=":material/info:")


def warnings(texts: Iterable[str]) -> None:
    """What would mislead a reader who did not know it, in one box."""
    if text := "\n\n".join(map(escape, texts)):
        st.warning(text, icon=":material/warning:")


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show an InputError raised inside, then carry on with the rest of the page."""
    try:
        yield
    except InputError as error:
        show_error(error)


def download(label: str, make: Callable[[], bytes], name: str, kind: str, *, key: str, **style: Any) -> None:
    """A button that saves `<name>.<kind>`. `make` runs on the click, in a thread without session state."""
    stem = re.sub(r"[^\w-]+", "_", name).strip("_")[:100] or "dscorelab"
    style = {"icon": ":material/download:", **style}
    mime = _CSV_TYPE if kind == "csv" else None
    st.download_button(
        escape(label), make, f"{stem}.{kind}", mime, f"{key}_{kind}", on_click="ignore", **style
    )


def download_row(
    makers: Sequence[tuple[str, str, Callable[[], bytes]]], name: str, key: str, side: Side = "right"
) -> None:
    """Quiet buttons for one thing in several formats: each an extension, a label and what makes the file."""
    with st.container(horizontal=True, horizontal_alignment=side):
        for kind, label, make in makers:
            download(label, make, name, kind, key=key, type="tertiary")


def _chart_file(figure: Figure, kind: str) -> bytes:
    from core.figures.static import figure_bytes  # matplotlib is slow to load

    return figure_bytes(figure, kind)


def plot(figure: Figure, name: str, *, key: str, **options: Any) -> None:
    """A chart without its downloads. `name` is what a screen reader says."""
    config = {"modeBarButtonsToRemove": _UNWANTED_BUTTONS, "showTips": False}
    st.plotly_chart(figure, key=key, config=config, alt=name, **options)


def chart_downloads(figure: Figure, name: str, *, key: str) -> None:
    download_row(
        [(kind, label, partial(_chart_file, figure, kind)) for kind, label in CHART_FORMATS], name, key
    )


def chart(figure: Figure, name: str, *, key: str = "", caption: str = "") -> None:
    """A chart with its PDF, SVG and PNG downloads. `name` names the files, and is the default key."""
    with st.container(gap="xxsmall"):
        plot(figure, name, key=key or f"chart_{name}")
        if caption:
            st.caption(escape(caption))
        chart_downloads(figure, name, key=key or f"chart_{name}")


def data_downloads(
    frame: pd.DataFrame | Callable[[], pd.DataFrame],
    name: str,
    *,
    key: str = "",
    side: Side = "right",
    rows: int = 0,
) -> None:
    """CSV, Excel and SPSS buttons for a frame, or a function that makes one of `rows` rows on the click."""

    def make(kind: str) -> bytes:
        from core.reports.files import table_bytes

        return table_bytes(frame() if callable(frame) else frame, kind)

    long = (rows if callable(frame) else len(frame)) > MOST_EXCEL_ROWS
    makers = [
        (kind, label, partial(make, kind)) for kind, label in DATA_FORMATS if not (long and kind == "xlsx")
    ]
    download_row(makers, name, key or f"data_{name}", side)


def grid(
    frame: pd.DataFrame, *, digits: int = 2, columns: Mapping[str, Any] | None = None, **options: Any
) -> Any:
    """A sortable grid, rounded for display only. `columns` is Streamlit's `column_config`."""
    rounded = st.column_config.NumberColumn(format=f"%.{digits}f")
    config = {str(name): rounded for name, dtype in frame.dtypes.items() if dtype.kind == "f"}
    return st.dataframe(
        frame, hide_index=True, column_config=config | dict(columns or {}), placeholder="", **options
    )


def table(frame: pd.DataFrame, name: str, *, key: str = "", **options: Any) -> None:
    """Data, as a `grid` with its unrounded CSV, Excel and SPSS downloads."""
    with st.container(gap="xxsmall"):
        grid(frame, **options)
        data_downloads(frame, name, key=key)


def printed(published: ApaTable) -> None:
    """The cells of a short table, ruled as in a journal."""
    from core.apa import numeric_columns

    cells = published.cells()
    sides = ["right" if right else "left" for right in numeric_columns(cells)]

    def row(tag: str, texts: Iterable[str]) -> str:
        pairs = zip(sides, texts, strict=True)
        return (
            "<tr>"
            + "".join(f'<{tag} class="{side}">{html.escape(text)}</{tag}>' for side, text in pairs)
            + "</tr>"
        )

    head, body = row("th", cells.columns), "".join(row("td", texts) for texts in cells.to_numpy())
    st.html(f'<div class="printed"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>')


def apa_table(published: ApaTable, *, key: str = "") -> None:
    """A short table as a paper would print it, with Word, LaTeX and unrounded CSV downloads."""
    from core.reports import files, tables

    with st.container(gap="xxsmall"):
        st.markdown(f"**{escape(published.title)}**")
        printed(published)
        if published.note:
            st.caption(escape(published.note))
        makers = [
            ("docx", "Word", partial(tables.word_bytes, [published])),
            ("tex", "LaTeX", partial(tables.latex_bytes, [published])),
            ("csv", "CSV", partial(files.csv_bytes, published.frame)),
        ]
        download_row(makers, published.title, key or f"table_{published.title}")


@contextmanager
def progress() -> Iterator[Progress]:
    """A progress callback whose bar appears only once the work proves slow, and goes when it ends."""
    place, due = None, time.monotonic() + SECONDS_BEFORE_PROGRESS

    def report(share: float, doing: str) -> None:
        nonlocal place, due
        if (now := time.monotonic()) >= due and internals.is_drawing():
            # Not sooner: an empty element would move all that follows, which closes an open menu.
            place, due = place or st.empty(), now + 0.1
            place.progress(min(max(float(share), 0.0), 1.0), escape(doing))

    try:
        with capacity.limited(report) as in_turn:
            yield in_turn
    finally:
        if place:
            place.empty()


@contextmanager
def open_tab(titles: Iterable[str], key: str, default: str | None = None) -> Iterator[str]:
    """A row of tabs. Gives the open one's title and draws into it, so that nothing hidden is computed."""
    names = list(titles)
    tabs = st.tabs(names, default=default, key=key, on_change="rerun")
    position = next((position for position, tab in enumerate(tabs) if tab.open), 0)
    with tabs[position], showing_errors():
        yield names[position]


def page_link(url_path: str, label: str, **style: Any) -> None:
    """A link to the page at `url_path`, if this app offers it."""
    if page := st.session_state.get("pages", {}).get(url_path):
        st.page_link(page, label=escape(label), **style)


def next_step(url_path: str, label: str) -> None:
    """The link that ends a page."""
    st.divider()
    page_link(url_path, f"Next: {label}", icon=":material/arrow_forward:", icon_position="right")


def bound(key: str, value: object, save: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and pass a new one to `save`, so the two cannot disagree."""
    # On every run: a widget in a closed popover hears only the latest, and would open at its default.
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: save(st.session_state[key])}


def including(options: Iterable[str], *chosen: object) -> list[str]:
    """A saved choice stays in its list when the data lack it, so that it can be seen and changed."""
    return list(dict.fromkeys([*options, *map(str, filter(None, chosen))]))


def choose_measure(names: Sequence[str]) -> str:
    """Which measure a page shows, if there are several. The choice follows the visitor between pages."""
    if len(names) == 1:
        return names[0]
    return st.selectbox("Measure", names, key="measure", persist_state="session", width=240)
