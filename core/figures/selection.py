"""Which IDs a chart's marks stand for. A marker's `customdata` is an escaped ID; a bar's is a list."""

import html
from collections.abc import Collection, Iterable

import plotly.graph_objects as go

from . import theme
from .theme import Figure


def ids_at(figure: Figure, marks: Iterable[tuple[int, int]]) -> tuple[str, ...]:
    """The IDs behind (trace, position) pairs, each once."""
    carried = [trace.customdata for trace in figure.data]
    found: list[str] = []
    for trace, position in marks:
        if carried[trace] is not None:
            entry = carried[trace][position]
            found += entry if isinstance(entry, list | tuple) else [entry]
    return tuple(html.unescape(str(name)) for name in dict.fromkeys(found))


def with_selection(figure: Figure, ids: Collection[str], drag: str) -> Figure:
    """A copy in which the marks of these IDs stand out, and dragging does `drag` (zoom, select or lasso)."""
    traces = [trace.to_plotly_json() for trace in figure.data]
    wanted = set(theme.plain_all(ids))
    chosen = {
        place: [
            position
            for position, entry in enumerate(trace["customdata"])
            if not wanted.isdisjoint(entry if isinstance(entry, list | tuple) else [entry])
        ]
        for place, trace in enumerate(traces)
        if wanted and "customdata" in trace
    }
    if any(chosen.values()):
        for place, positions in chosen.items():
            traces[place]["selectedpoints"] = positions
    layout = figure.layout.to_plotly_json() | {"dragmode": drag, "selectdirection": "d"}
    return go.Figure({"data": traces, "layout": layout}, _validate=False)
