"""The one look of every chart: colours, escaping, the frame and its guide lines.

Traces and layouts are plain nested dicts in plotly.js's own vocabulary. They skip plotly's
validation and templates, which cost more than drawing does; the tests validate them instead.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import plotly.graph_objects as go

type Figure = go.Figure
Spec = dict[str, Any]

# Okabe and Ito's hues, at a lightness that stands out on both white and near-black.
BLUE, ORANGE, GREEN, PINK, SKY, RED = "#1B7FC4", "#D98200", "#009E73", "#C76A9E", "#3FA5DB", "#D5500B"
GREY = "#858D99"
PALETTE = (BLUE, ORANGE, GREEN, PINK, GREY, SKY, RED)
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "triangle-down", "x")
MARKERS = tuple(zip(PALETTE, SYMBOLS, strict=True))  # groups differ in shape as well as colour
SEQUENTIAL = ((0.0, "#EEF4FA"), (0.5, "#7DB6E0"), (1.0, "#0A4F82"))
DIVERGING = ((0.0, "#B86200"), (0.5, "#F3F3F1"), (1.0, "#0F68A8"))

# Plotly reads tags, %{templates} and $TeX$; Streamlit rewrites anything that looks like #000001.
_SPECIAL = re.compile(r"[&<>%$#]")


def plain(text: object) -> str:
    """Users' text, made safe for any plotly label. `html.unescape` gives it back."""
    return _SPECIAL.sub(lambda match: f"&#{ord(match[0])};", str(text))


def plain_all(texts: Iterable[object]) -> list[str]:
    """`plain` for many texts, quick when none needs it."""
    items = list(map(str, texts.tolist() if hasattr(texts, "tolist") else texts))
    return [plain(item) for item in items] if _SPECIAL.search("".join(items)) else items


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def faded(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def axis(title: str = "", **options: Any) -> Spec:
    """An axis in our type sizes. The title is escaped here."""
    label = {"text": plain(title), "font": {"size": 16}, "standoff": 12}
    return {"title": label, "tickfont": {"size": 14}, "zeroline": False, "automargin": True, **options}


def category_axis(labels: Sequence[object], title: str = "", **options: Any) -> Spec:
    """An axis that names the positions 0, 1, 2...; labels such as 007 are never read as numbers."""
    ticks = {"tickmode": "array", "tickvals": list(range(len(labels))), "ticktext": plain_all(labels)}
    ticks["ticklabeloverflow"] = "allow"  # or plotly silently drops a long label at the edge
    return axis(title, **{**ticks, "showgrid": False, **options})


def row_label(text: str, above: float, size: int = 14) -> Spec:
    """An annotation that names a row from inside the plot: beside it, it would take half a phone's width."""
    place = {"xref": "paper", "x": 0, "xanchor": "left", "yref": "y", "y": above, "yanchor": "bottom"}
    return {"text": plain(text), "showarrow": False, "font": {"size": size}, **place}


def guide(
    along: Literal["x", "y"], value: float, label: str = "", *, dash: str = "dot", colour: str = GREY
) -> Spec:
    """A line across the whole plot where `along` equals `value`, for `figure(guides=...)`."""
    return {"along": along, "value": float(value), "label": label, "dash": dash, "colour": colour}


def _guide_line(along: str, value: float, dash: str, colour: str, label: str) -> Spec:
    across = "y" if along == "x" else "x"
    ends = {f"{along}ref": along, f"{along}0": value, f"{along}1": value}
    span = {f"{across}ref": "paper", f"{across}0": 0, f"{across}1": 1}
    return (
        {"type": "line", "layer": "below", "line": {"color": colour, "width": 1, "dash": dash}} | ends | span
    )


def _guide_label(line: Spec, upright: bool) -> Spec:
    if line["along"] == "y":
        place = {"xref": "paper", "x": 1, "xanchor": "left", "yref": "y", "y": line["value"]}
    else:
        place = {"yref": "paper", "y": 1, "yanchor": "bottom", "xref": "x", "x": line["value"]}
        if upright:
            place["textangle"] = -90
    return {"text": plain(line["label"]), "showarrow": False, "font": {"size": 13}, **place}


def figure(
    traces: Sequence[Spec],
    x: str | Spec = "",
    y: str | Spec = "",
    *,
    guides: Sequence[Spec] = (),
    height: int = 440,
    **layout: Any,
) -> Figure:
    """A chart in our theme. `x` and `y` are axis titles or whole `axis(...)` specs.

    Any other keyword is a plotly layout entry. The legend appears when two traces have names.
    """
    labelled = [line for line in guides if line["label"]]
    right = max((len(line["label"]) for line in labelled if line["along"] == "y"), default=0)
    above = [len(line["label"]) for line in labelled if line["along"] == "x"]
    upright = len(above) > 2  # side by side, their labels would collide
    top = 7 * max(above) if upright else 24 * bool(above)
    legend = sum(bool(trace.get("name")) and trace.get("showlegend", True) for trace in traces) > 1
    x_axis, y_axis = (axis(each) if isinstance(each, str) else each for each in (x, y))
    # Room for ordinary axes and a legend: if plotly must widen a margin, it draws everything again.
    left, bottom = (76 if y_axis.get("visible", True) else 8), (64 if x_axis.get("visible", True) else 8)
    frame = {
        "template": {},
        "height": height,
        "margin": {"l": left, "r": 12 + 7 * right, "t": max(30, top + 48 * legend), "b": bottom, "pad": 4},
        "xaxis": x_axis,
        "yaxis": y_axis,
        "colorway": PALETTE,
        "hovermode": "closest",
        "hoverlabel": {"font": {"size": 14}},
        "showlegend": legend,
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.01 + top / (height - top - 90),
            "yanchor": "bottom",
            "font": {"size": 14},
        },
        "shapes": [_guide_line(**line) for line in guides],
        "annotations": [_guide_label(line, upright) for line in labelled] + layout.pop("annotations", []),
    }
    data = [{"showlegend": bool(trace.get("name")), **trace} for trace in traces]
    return go.Figure({"data": data, "layout": frame | layout}, _validate=False)
