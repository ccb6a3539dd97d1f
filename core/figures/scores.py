"""Charts of D scores. `table` is one measure's rows of the score table."""

import textwrap
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..scoring.summary import STRENGTHS
from ..text import number, shortened
from . import charts, marks, theme
from .theme import Figure, Spec

Order = Literal["file", "ascending", "descending"]
Shape = Literal["histogram", "density", "both"]

_ORDER_TITLES = {
    "file": "Participants, in file order",
    "ascending": "Participants, from lowest D to highest",
    "descending": "Participants, from highest D to lowest",
}
_MOST_NAMED = 40  # IDs that fit along an axis
_LONGEST_NAME = 28
_MOST_MARKERS = 6000


def _d_title(table: pd.DataFrame) -> str:
    return f"D (above 0: faster in {shortened(table['condition_a'].iloc[0], _LONGEST_NAME)})"


def _reference_lines(along: Literal["x", "y"], values: Floats) -> list[Spec]:
    """Zero and the conventional thresholds; a side that no score comes near keeps only its first."""
    reach = {1: np.nanmax(values, initial=0), -1: -np.nanmin(values, initial=0)}
    return [theme.guide(along, 0, dash="solid")] + [
        theme.guide(along, sign * size, word)
        for sign in reach
        for size, word in STRENGTHS
        if size <= reach[sign] + 0.3
    ]


def _mean_line(x: list[float], y: list[float], mean: float) -> Spec:
    return marks.line(x, y, f"Mean, {number(mean)}", colour=theme.GREEN, dash="dash")


def participants(
    table: pd.DataFrame,
    order: Order = "file",
    *,
    intervals: bool = False,
    excluded: bool = True,
    mean: bool = True,
) -> Figure:
    """One point for each participant. `intervals` draws the table's `d_low` to `d_high`."""
    rows = np.flatnonzero(table["d_before_exclusion" if excluded else "d"].notna())
    d = table["d_before_exclusion"].to_numpy()
    if order != "file":
        rows = rows[np.argsort(d[rows] if order == "ascending" else -d[rows], kind="stable")]
    ids, place = table["participant"].iloc[rows], np.arange(len(rows))
    # In a crowd, the few flagged points would paint over all the rest.
    flagged = table["flag_errors"] & (len(rows) <= marks.MANY_POINTS)
    status = np.where(table["excluded"], 2, flagged).astype(np.int8)[rows]
    names = pd.Index(["Included", "Many errors", "Left out"])
    ends = (table["d_low"].to_numpy()[rows], table["d_high"].to_numpy()[rows]) if intervals else None
    traces = marks.points(
        ids,
        place,
        d[rows],
        hover="D = %{y:.2f}",
        groups=pd.Series(pd.Categorical.from_codes(status, names)),
        styles=[(theme.BLUE, "circle"), (theme.ORANGE, "diamond"), (theme.GREY, "x")],
        y_interval=ends,
    )
    margin = max(0.7, 0.015 * len(rows))
    limits = [-margin, len(rows) - 1 + margin]
    if mean and table["d"].count() > 1:
        traces.append(_mean_line(limits, [table["d"].mean()] * 2, table["d"].mean()))
    if len(rows) <= _MOST_NAMED:
        x = theme.category_axis(
            [shortened(name, _LONGEST_NAME) for name in ids], _ORDER_TITLES[order], range=limits
        )
    else:
        x = theme.axis(_ORDER_TITLES[order], range=limits, showticklabels=False)
    y = theme.axis(_d_title(table), showgrid=False)
    return theme.figure(traces, x, y, guides=_reference_lines("y", d[rows]))


def density(values: Floats) -> tuple[Floats, Floats]:
    """A Gaussian kernel density with Silverman's bandwidth, as R's `density`. Needs two distinct values."""
    lower, upper = np.percentile(values, [25, 75])
    spread = values.std(ddof=1)
    bandwidth = 0.9 * (min(spread, (upper - lower) / 1.34) or spread) * len(values) ** -0.2
    grid = np.linspace(values.min() - 3 * bandwidth, values.max() + 3 * bandwidth, 256)
    # Narrow bins stand in for the values, so that the cost does not grow with the sample.
    counts, edges = np.histogram(values, 2048)
    centres = ((edges[:-1] + edges[1:]) / 2)[counts > 0]
    kernels = np.exp(-0.5 * ((grid[:, None] - centres) / bandwidth) ** 2)
    return grid, kernels @ counts[counts > 0] / (len(values) * bandwidth * np.sqrt(2 * np.pi))


def distribution(table: pd.DataFrame, shape: Shape = "both", bins: int = 20) -> Figure:
    """The included participants' D. Over bars, the curve is scaled to their counts."""
    scored = table[["participant", "d"]].dropna()
    ids, d = scored["participant"], scored["d"].to_numpy()
    if shape == "density":
        traces = marks.points(ids, d, np.zeros(len(d)), hover="D = %{x:.2f}")
    else:
        traces = [marks.bins(ids, d, bins)]
    if shape != "histogram" and len(np.unique(d)) > 1:
        x, y = density(d)
        if shape == "density":
            curve = marks.line(x, y, colour=theme.BLUE)
            traces.insert(0, curve | {"fill": "tozeroy", "fillcolor": theme.faded(theme.BLUE, 0.15)})
        else:
            traces.append(marks.line(x, y * len(d) * np.ptp(d) / bins, colour=theme.ORANGE))
    y_axis = theme.axis("Density") if shape == "density" else marks.count_axis("Participants", traces[0])
    return theme.figure(traces, _d_title(table), y_axis, guides=_reference_lines("x", d))


def practice_against_test(table: pd.DataFrame) -> Figure:
    scored = table[["participant", "d_practice", "d_test"]].dropna()
    titles = "D in the practice blocks", "D in the test blocks"
    return charts.scatter(
        scored["participant"], scored["d_practice"], scored["d_test"], *titles, trend="identity"
    )


def two_measures(x: pd.DataFrame, y: pd.DataFrame) -> Figure:
    """Two measures' D for the participants included in both."""
    both = x["d"].notna().to_numpy() & y["d"].notna().to_numpy()
    x_title, y_title = (f"D: {shortened(table['measure'].iloc[0], _LONGEST_NAME)}" for table in (x, y))
    return charts.scatter(x["participant"][both], x["d"][both], y["d"][both], x_title, y_title, trend="fit")


def against_software(table: pd.DataFrame, software: str) -> Figure:
    """Our D beside the one that the experiment's software wrote into the file."""
    both = table[["participant", "d_software", "d_before_exclusion"]].dropna()
    titles = f"D from {software}", f"D from DscoreLab ({table['algorithm'].iloc[0]})"
    return charts.scatter(
        both["participant"], both["d_software"], both["d_before_exclusion"], *titles, trend="identity"
    )


def algorithms(table: pd.DataFrame, by_algorithm: pd.DataFrame) -> Figure:
    """A box for each algorithm, from lowest score to highest, and the participants too while they fit."""
    scores = by_algorithm.drop(columns="participant")
    people, names = len(scores), list(scores.columns)
    in_use = np.array(names) == table["algorithm"].iloc[0]
    quartiles = scores.quantile([0, 0.25, 0.5, 0.75, 1]).to_numpy()
    traces = [
        {
            "type": "box",
            "orientation": "h",
            "y": np.flatnonzero(chosen),
            **dict(
                zip(("lowerfence", "q1", "median", "q3", "upperfence"), quartiles[:, chosen], strict=True)
            ),
            "width": 0.62,
            "whiskerwidth": 0,
            "line": {"color": colour, "width": 1.5},
            "fillcolor": theme.faded(colour, 0.15),
            "hoverinfo": "skip",
        }
        for chosen, colour in ((~in_use, theme.GREY), (in_use, theme.ORANGE))
        if chosen.any()
    ]
    if scores.size <= _MOST_MARKERS:
        # Each person keeps one offset in every row.
        offsets = marks.jitter(np.arange(people), 0.44)
        y = (offsets[:, None] + np.arange(len(names))).ravel()
        ids = np.repeat(by_algorithm["participant"].to_numpy(), len(names))
        traces += marks.points(ids, scores.to_numpy().ravel(), y, hover="D = %{x:.2f}", size=4)
    return theme.figure(
        traces,
        theme.axis(_d_title(table), showgrid=True),
        theme.category_axis(names, range=[len(names) - 0.4, -0.6]),
        guides=[theme.guide("x", 0, dash="solid")],
        height=110 + 30 * len(names),
    )


def _trial_markers(trials: pd.DataFrame, name: str, colour: str, symbol: str) -> Spec:
    notes = trials["block"] + np.where(trials["correct"] == 1, "", ", error")
    notes += np.where(trials["dropped"] == "", "", ", dropped: " + trials["dropped"])
    if "stimulus" in trials:
        notes = trials["stimulus"].astype("str").fillna("?") + ", " + notes
    return {
        "type": "scatter",
        "mode": "markers",
        "name": theme.plain(name),
        "x": trials["trial"].to_numpy(),
        "y": trials["latency"].to_numpy(),
        "marker": {"color": colour, "symbol": symbol, "size": 7 if symbol == "circle" else 10},
        "hovertext": theme.plain_all(notes),
        "hovertemplate": "Trial %{x}: %{y:,.0f} ms<br>%{hovertext}<extra></extra>",
    }


def trials_of_one(trials: pd.DataFrame, conditions: tuple[str, str]) -> Figure:
    """One participant's `cleaned_trials`: latency by trial, with errors and dropped trials marked."""
    kept, correct = trials["dropped"] == "", trials["correct"] == 1
    kinds = [
        (
            kept & correct & (trials["condition"] == conditions[0]),
            shortened(conditions[0], _LONGEST_NAME),
            theme.BLUE,
            "circle",
        ),
        (
            kept & correct & (trials["condition"] == conditions[1]),
            shortened(conditions[1], _LONGEST_NAME),
            theme.ORANGE,
            "circle",
        ),
        (kept & ~correct, "Error", theme.PINK, "x"),
        (~kept, "Dropped", theme.GREY, "diamond-open"),
    ]
    traces = [_trial_markers(trials[rows], *style) for rows, *style in kinds if rows.any()]
    runs = trials.groupby((trials["block"] != trials["block"].shift()).cumsum())
    blocks = runs.agg(name=("block", "first"), start=("trial", "min"), end=("trial", "max")).to_dict(
        "records"
    )
    if len(blocks) > 12:  # rows that are not in the order of presentation
        blocks = []
    labels = [
        {
            "text": "<br>".join(
                theme.plain_all(textwrap.wrap(block["name"], 16, max_lines=2, placeholder="…"))
            ),
            "x": (block["start"] + block["end"]) / 2,
            "y": 1,
            "yref": "paper",
            "yanchor": "top",
            "showarrow": False,
            "font": {"size": 13},
        }
        for block in blocks
    ]
    y = theme.axis(
        "Latency (ms)", range=[0, 1.22 * np.max(trials["latency"].to_numpy(), initial=1)], tickformat=","
    )
    borders = [theme.guide("x", block["start"] - 0.5) for block in blocks[1:]]
    return theme.figure(traces, "Trial", y, guides=borders, annotations=labels, height=360, showlegend=True)
