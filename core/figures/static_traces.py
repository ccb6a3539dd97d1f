"""Plotly's traces, colours and text in matplotlib's terms."""

import html
import re
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba

from . import theme
from .marks import floats
from .theme import Spec

INK = "#39424E"
_POINTS_PER_PIXEL = 0.62
_DASHES = {"dot": ":", "dash": "--", "longdash": "--", "dashdot": "-.", "longdashdot": "-."}
_MARKERS = {"diamond": "D", "square": "s", "triangle-up": "^", "triangle-down": "v", "cross": "P", "x": "X"}

Colour = tuple[float, float, float, float]


def text(label: object) -> str:
    """A plotly label as bare text: our tags go, and what users typed comes back."""
    bare = html.unescape(re.sub(r"<[^>]*>", "", str(label).replace("<br>", "\n")))
    return re.sub(r"[\x00-\x09\x0b-\x1f]", " ", bare)


def rgba(colour: str, opacity: float = 1.0) -> Colour:
    if colour.startswith("rgb"):
        red, green, blue, alpha = [*map(float, re.findall(r"[\d.]+", colour)), 1.0][:4]
        return red / 255, green / 255, blue / 255, alpha * opacity
    red, green, blue, alpha = to_rgba(colour)
    return red, green, blue, alpha * opacity


def line_style(line: Spec, colour: str, opacity: float = 1.0) -> Spec:
    return {
        "color": rgba(line.get("color", colour), opacity),
        "linewidth": line.get("width", 2) * 0.75,
        "linestyle": _DASHES.get(line.get("dash", ""), "-"),
    }


def _marker_colour(trace: Spec, colour: str) -> Colour:
    marker = trace.get("marker", {})
    return rgba(marker.get("color", colour), marker.get("opacity", 1) * trace.get("opacity", 1))


def _error_bars(axes: Axes, trace: Spec, x: Any, y: Any, colour: str) -> None:
    for key, draw, place, centre in (("error_x", axes.hlines, y, x), ("error_y", axes.vlines, x, y)):
        if (bars := trace.get(key)) and bars.get("visible", True):
            low, high = (
                centre - floats(bars.get("arrayminus", bars["array"])),
                centre + floats(bars["array"]),
            )
            draw(
                place,
                low,
                high,
                color=rgba(bars.get("color", colour)),
                linewidth=bars.get("thickness", 2) * 0.7,
            )


def _labels(axes: Axes, trace: Spec, x: Any, y: Any) -> None:
    position = trace.get("textposition", "top center")
    position = position if isinstance(position, str) else "top center"
    right, up = ("right" in position) - ("left" in position), ("top" in position) - ("bottom" in position)
    anchor: Spec = {"ha": ("right", "center", "left")[right + 1], "va": ("top", "center", "bottom")[up + 1]}
    labels = [trace["text"]] * len(x) if isinstance(trace["text"], str) else trace["text"]
    for label, *place in zip(labels, x, y, strict=True):
        shift = (4 * right, 4 * up)
        axes.annotate(
            text(label), tuple(place), shift, textcoords="offset points", fontsize=7.5, color=INK, **anchor
        )


def _scatter(axes: Axes, trace: Spec, colour: str) -> Any:
    x, y = floats(trace["x"]), floats(trace["y"])
    mode, line, marker = trace.get("mode", "lines"), trace.get("line", {}), trace.get("marker", {})
    colour = line.get("color", colour)
    drawn: list[Any] = []
    if (fill := trace.get("fill", "none")) != "none":
        paint = rgba(trace["fillcolor"]) if "fillcolor" in trace else rgba(colour, 0.5)
        if fill == "toself":
            drawn += axes.fill(x, y, color=paint, linewidth=0)
        else:
            drawn.append(axes.fill_between(x, 0, y, color=paint, linewidth=0))
    if "lines" in mode:
        drawn += axes.plot(x, y, **line_style(line, colour, trace.get("opacity", 1)))
    _error_bars(axes, trace, x, y, colour)
    if "markers" in mode:
        symbol, colours = str(marker.get("symbol", "circle")), [_marker_colour(trace, colour)]
        paints: Spec = {"facecolors": colours, "linewidths": 0}
        if symbol.endswith("-open"):
            paints = {"facecolors": "none", "edgecolors": colours}
        size = (np.asarray(marker.get("size", 6)) * _POINTS_PER_PIXEL) ** 2
        shape = _MARKERS.get(symbol.removesuffix("-open"), "o")
        drawn.append(
            axes.scatter(x, y, size * (0.75 if shape == "D" else 1), marker=shape, zorder=3, **paints)
        )
    if "text" in mode:
        _labels(axes, trace, x, y)
    return tuple(drawn)


def _bar(axes: Axes, trace: Spec, colour: str) -> Any:
    x, y = floats(trace["x"]), floats(trace["y"])
    draw, places, lengths = (axes.barh, y, x) if trace.get("orientation") == "h" else (axes.bar, x, y)
    drawn = draw(places, lengths, trace.get("width", 0.8), color=_marker_colour(trace, colour))
    _error_bars(axes, trace, x, y, INK)
    return drawn


def _box(axes: Axes, trace: Spec, colour: str) -> Any:
    upright = trace.get("orientation", "v") == "v"
    parts = {"whislo": "lowerfence", "q1": "q1", "med": "median", "q3": "q3", "whishi": "upperfence"}
    boxes = [
        dict(zip(parts, box, strict=True))
        for box in zip(*(trace[part] for part in parts.values()), strict=True)
    ]
    edge = line_style(trace.get("line", {}), colour)
    return axes.bxp(
        boxes,
        floats(trace["x" if upright else "y"]),
        widths=trace.get("width", 0.5),
        orientation="vertical" if upright else "horizontal",
        patch_artist=True,
        showfliers=False,
        showcaps=False,
        manage_ticks=False,
        boxprops={"facecolor": rgba(trace.get("fillcolor", "none")), "edgecolor": edge["color"]},
        whiskerprops=edge,
        medianprops=edge,
    )["boxes"][0]


def _heatmap(axes: Axes, trace: Spec) -> None:
    z = floats(trace["z"])
    y, x = map(np.arange, z.shape)
    limits: Spec = {"vmin": trace.get("zmin"), "vmax": trace.get("zmax")}
    edges: Spec = {"edgecolors": "white", "linewidth": 1} if trace.get("xgap") else {}
    scale = LinearSegmentedColormap.from_list("", [(at, rgba(colour)) for at, colour in trace["colorscale"]])
    mesh = axes.pcolormesh(x, y, z, shading="nearest", cmap=scale, **limits, **edges)
    if trace.get("showscale", True):
        title = trace.get("colorbar", {}).get("title", {}).get("text", "")
        axes.figure.colorbar(mesh, ax=axes, label=text(title), aspect=30).outline.set_visible(False)
    if "texttemplate" in trace:
        dark = mesh.to_rgba(z)[..., :3] @ [0.3, 0.59, 0.11] < 0.5
        for (row, column), label in np.ndenumerate(np.asarray(trace["text"])):
            ink = "white" if dark[row, column] else "black"
            axes.text(column, row, text(label), ha="center", va="center", fontsize=8, color=ink)


def draw_traces(axes: Axes, traces: list[Spec]) -> dict[str, Any]:
    """Draw one panel's traces, and return their legend entries."""
    entries = {}
    for place, trace in enumerate(traces):
        colour, drawn = theme.colour(place), None
        match trace["type"]:
            case "scatter" | "scattergl":
                drawn = _scatter(axes, trace, colour)
            case "bar":
                drawn = _bar(axes, trace, colour)
            case "box":
                drawn = _box(axes, trace, colour)
            case "heatmap":
                _heatmap(axes, trace)
            case other:
                raise ValueError(f"A {other} trace cannot be drawn with matplotlib.")
        if drawn and trace.get("name") and trace.get("showlegend", True):
            entries[text(trace["name"])] = drawn
    return entries
