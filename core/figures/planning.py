"""Charts of simulated studies. Bands are 95% limits of simulation error."""

import numpy as np
import pandas as pd

from ..simulation.null_studies import RACE_IAT_MS, NullStudy
from ..simulation.planning import EFFECT_NAMES, ENOUGH_POWER, Forecast, name_of
from ..text import number
from . import charts, marks, theme
from .theme import Figure

_COLOURS = {"scores": theme.ORANGE, "mixed": theme.BLUE}
_TITLES = {"participants": "Participants", "stimuli": "Stimuli", "trials": "Scored trials for each person"}


def _curve(table: pd.DataFrame, x: str, y: str, name: str, colour: str) -> charts.Curve:
    name = name if name.startswith("t ") else name[:1].upper() + name[1:]
    return charts.Curve(
        name, table[x], table[y], table[f"{y}_low"], table[f"{y}_high"], markers=True, colour=colour
    )


def power(forecast: Forecast) -> Figure:
    plan, vary = forecast.plan, forecast.vary
    curves = [
        _curve(forecast.curve, vary, f"power_{test}", name_of(test, plan), _COLOURS[test])
        for test in forecast.tests
    ]
    y = theme.axis("Studies with a significant result", range=[0, 1.03], tickformat=".0%")
    guides = [theme.guide("y", ENOUGH_POWER, "80%"), theme.guide("x", getattr(plan, vary), "Your plan")]
    return charts.lines(curves, _TITLES.get(vary, EFFECT_NAMES[plan.question]), y, guides=guides)


def reliability(forecast: Forecast) -> Figure:
    curve = _curve(forecast.lengths, "trials", "reliability", "", theme.GREEN)
    y = theme.axis("Split-half reliability", range=[min(0, forecast.lengths["reliability_low"].min()), 1.03])
    return charts.lines(
        [curve], _TITLES["trials"], y, guides=[theme.guide("x", forecast.plan.trials, "Your plan")]
    )


def false_positives(rates: pd.DataFrame, *, mark_race_iat: bool) -> Figure:
    names = {"scores": "t test on D", "mixed": "mixed model"}
    curves = [
        _curve(rates, "stimulus_sd_ms", f"rate_{test}", name, _COLOURS[test]) for test, name in names.items()
    ]
    top = max(0.6, 1.05 * rates["rate_scores_high"].max())
    y = theme.axis("False positives", range=[0, top], tickformat=".0%")
    guides = [
        theme.guide("y", 0.05, "5%"),
        *[theme.guide("x", RACE_IAT_MS, "A real Race IAT")] * mark_race_iat,
    ]
    return charts.lines(curves, "How much the stimuli differ (SD, ms)", y, guides=guides)


def stimulus_effects(study: NullStudy, reach: float) -> Figure:
    """Each stimulus's own effect, and their mean, which the t test takes for an effect of the pairing."""
    effects, count = np.sort(study.stimulus_effects), len(study.stimulus_effects)
    bars = {
        "type": "bar",
        "x": np.arange(1, count + 1),
        "y": effects,
        "marker": {"color": theme.GREY, "opacity": 0.7},
        "hovertemplate": "%{y:.0f} ms<extra></extra>",
    }
    ends = [0.4, count + 0.6]
    mean = f"Mean of these stimuli: {number(effects.mean(), 0)} ms"
    traces = [
        bars,
        marks.line(ends, [0, 0], "Mean of all possible stimuli: 0 ms", colour=theme.BLUE),
        marks.line(ends, [effects.mean()] * 2, mean, colour=theme.ORANGE, dash="dash"),
    ]
    reach = max(reach, 1.05 * np.abs(effects).max())
    x = theme.axis("The stimuli that this study happened to pick", showticklabels=False, showgrid=False)
    return theme.figure(traces, x, theme.axis("Faster in A by (ms)", range=[-reach, reach]), height=360)
