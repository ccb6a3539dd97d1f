import html
import io
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from core.figures import charts, marks, theme
from core.figures.selection import ids_at, with_selection
from core.figures.static import figure_bytes, redraw

ODD = r"$\x$ <b>%{y} #000001 &amp;"
IDS, X, Y = ["007", "7", ODD], [1.0, 2.0, 3.0], [2.0, 4.5, 6.0]


def examples():
    return {
        "scatter": charts.scatter(
            IDS, X, Y, ODD, "y", groups=["a", "_b", "a"], y_interval=(X, [9] * 3), trend="fit", labelled=True
        ),
        "histogram": charts.histogram(IDS, X, ODD, guides=[theme.guide("x", 2, "two")]),
        "estimates": charts.estimates(IDS, Y, X, [9, np.nan, 9], "x"),
        "lines": charts.lines(
            [charts.Curve(ODD, X, Y, X, [9] * 3, markers=True), charts.Curve("b", X, X)], "x", "y"
        ),
        "heat map": charts.heat_map(pd.DataFrame([X, [np.nan, 0, -1]], columns=IDS), "r"),
    }


@given(st.text())
def test_escaping_leaves_no_markup_and_can_be_undone(text):
    assert not set(theme.plain(text)) & set("<>%$")
    assert html.unescape(theme.plain(text)) == text


@pytest.mark.parametrize("name", examples())
def test_charts_are_valid_plotly_and_export_users_text_as_text(name):
    figure = examples()[name]
    go.Figure([trace.to_plotly_json() for trace in figure.data], figure.layout.to_plotly_json())
    assert ODD not in figure.to_json()
    assert ODD in ElementTree.fromstring(figure_bytes(figure, "svg")).itertext()


def test_pdf_and_png():
    figure = examples()["scatter"]
    pdf = figure_bytes(figure, "pdf")
    assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf  # journals refuse Type 3 fonts
    assert Image.open(io.BytesIO(figure_bytes(figure, "png"))).width == 2100


def test_export_draws_the_same_numbers():
    sheet = redraw(examples()["scatter"])
    (axes,) = sheet.axes
    bars, markers = axes.collections[:2]
    np.testing.assert_allclose(markers.get_offsets(), [[1, 2], [3, 6]])
    np.testing.assert_allclose(bars.get_segments(), [[[1, 1], [1, 9]], [[3, 3], [3, 9]]])
    np.testing.assert_allclose(axes.lines[0].get_xydata(), [[1, 13 / 6], [3, 37 / 6]])
    assert [label.get_text() for label in sheet.legends[0].texts] == ["a", "_b"]
    pyplot = sys.modules.get("matplotlib.pyplot")
    assert pyplot is None or not pyplot.get_fignums()


@pytest.mark.parametrize(
    ("trace", "corners"),
    [
        ({"x": [1], "y": [3], "width": 0.5}, [(0.75, 0), (1.25, 3)]),
        ({"x": [3], "y": [1], "width": 0.5, "orientation": "h"}, [(0, 0.75), (3, 1.25)]),
    ],
)
def test_export_draws_bars_either_way_up(trace, corners):
    (bar,) = redraw(theme.figure([{"type": "bar", **trace}])).axes[0].patches
    np.testing.assert_allclose(bar.get_bbox().get_points(), corners)


def test_export_places_panels_by_their_domains():
    traces = [marks.line(X, Y), marks.line(X, X) | {"xaxis": "x2"}]
    right = theme.axis("right", domain=[0.55, 1], type="log")
    sheet = redraw(theme.figure(traces, theme.axis("left", domain=[0, 0.45]), xaxis2=right))
    assert [(axes.get_xlabel(), axes.get_xscale()) for axes in sheet.axes] == [
        ("left", "linear"),
        ("right", "log"),
    ]


def test_export_keeps_a_long_axis_title_on_the_sheet():
    title = "Difference in D (Gardeners minus Biologists)"
    sheet = redraw(theme.figure([marks.line(X, Y)], "x", title, height=280))
    sheet.draw_without_rendering()
    box = sheet.axes[0].yaxis.label.get_window_extent()
    assert sheet.bbox.contains(*box.min) and sheet.bbox.contains(*box.max)
    assert figure_bytes(theme.figure([marks.line(X, Y)], "x", f"{ODD} {title}", height=280), "svg")


def test_export_slants_labels_that_would_touch_and_leaves_out_hidden_axes():
    names = theme.category_axis([*"ABCDEFGHIJKL", "D5SWND", "D6SWND"])
    (axes,) = redraw(theme.figure([marks.line(X, Y)], names, {"visible": False})).axes
    assert {label.get_rotation() for label in axes.get_xticklabels()} == {45}
    assert [side for side, spine in axes.spines.items() if spine.get_visible()] == ["bottom"]


def test_export_refuses_a_trace_it_would_leave_out():
    with pytest.raises(ValueError, match="pie"):
        redraw(theme.figure([{"type": "pie", "values": X}]))


def test_marks_give_back_their_ids():
    assert ids_at(examples()["scatter"], [(0, 1), (1, 1), (2, 0), (1, 1)]) == (ODD, "7")


@given(st.lists(st.integers(-20, 20), min_size=1, max_size=30), st.integers(1, 12))
def test_each_bar_holds_the_ids_within_its_edges(values, count):
    figure = charts.histogram([*range(len(values)), "missing"], [*values, np.nan], "x", count=count)
    bars = figure.data[0]
    inside = [[values[int(name)] for name in ids_at(figure, [(0, bar)])] for bar in range(count)]
    assert [len(each) for each in inside] == list(bars.y)
    assert sum(bars.y) == len(values)
    for centre, each in zip(bars.x, inside, strict=True):
        assert all(abs(value - centre) <= bars.width / 0.94 / 2 + 1e-9 for value in each)


def test_a_kept_selection_is_marked_on_a_copy():
    figure = examples()["scatter"]
    marked = with_selection(figure, [ODD], "lasso")
    assert [trace.to_plotly_json().get("selectedpoints") for trace in marked.data] == [None, [1], []]
    assert (marked.layout.dragmode, figure.layout.dragmode) == ("lasso", None)
