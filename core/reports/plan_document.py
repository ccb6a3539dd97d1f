"""A plan as tables, and as a document with its answer and its assumptions."""

from typing import TYPE_CHECKING

import pandas as pd

from ..apa import ApaTable
from ..errors import InputError
from ..simulation.planning import Forecast
from ..simulation.plans import ASSUMPTION_NAMES, StudyPlan
from ..text import interval, number, percent
from . import planning as wording

if TYPE_CHECKING:
    from ..simulation.pilot import Pilot

_FIGURES = {"mean_d": "Mean D", "sd_d": "SD of D", "reliability": "Split-half reliability"}
_LIMITS = (
    "Numbers of participants are those left after exclusions and dropouts, so recruit more. Groups are equal "
    "in size, and an effect moves everyone in a group alike. The simulation has no order effects, practice "
    "or lapses. The answer is only as good as its assumptions, above all the effect and the SD of D."
)


def pilot_table(pilot: Pilot) -> ApaTable:
    rows = [
        (
            name,
            number(pilot.figure(row), bounded=row == "reliability"),
            interval(pilot.figure(row, "low"), pilot.figure(row, "high")),
            number(pilot.figure(row, "simulated"), bounded=row == "reliability"),
        )
        for row, name in _FIGURES.items()
    ]
    return ApaTable(
        "The pilot and its simulation",
        pd.DataFrame(rows, columns=["Figure", "Pilot", "95% CI", "Simulation"]),
        f"{pilot.participants:,} people, scored with {pilot.plan.algorithm.name}. The simulation is tuned to "
        "their mean (without its sign) and their SD. Reliability is not tuned, so it checks the match.",
    )


def _assumptions(plan: StudyPlan) -> ApaTable:
    rows = {
        "Question": plan.asked.asks,
        plan.asked.effect_name: wording.exact(plan.effect),
        "Baseline mean D": wording.exact(plan.baseline) * (plan.question != "mean"),
        "Groups": str(plan.layout.groups),
        "Sittings": str(plan.layout.sittings),
        "Significance level, two-sided": wording.exact(plan.alpha, bounded=True),
        "Power aimed at": f"{100 * plan.power:g}%",
        "Task": plan.task.name,
        "Algorithm": plan.algorithm.name,
        "Stimuli": str(plan.stimuli),
        "Scored trials in a sitting": str(plan.trials),
    } | {ASSUMPTION_NAMES[name]: f"{getattr(plan.assumed, name):,g}" for name in plan.assumptions}
    frame = pd.DataFrame([row for row in rows.items() if row[1]], columns=["Assumption", "Value"])
    return ApaTable(
        "What the plan assumes", frame, "SDs are in log time, where 0.1 is about 10% of a latency."
    )


def _power_table(forecast: Forecast) -> ApaTable:
    plan, curve, vary = forecast.plan, forecast.curve, forecast.vary
    columns = {plan.asked.effect_name if vary == "effect" else vary.capitalize(): curve[vary]}
    for test in plan.tests:
        name = "D" if test == "scores" else "Mixed model"
        columns[f"{name}, calculated"] = curve[f"calculated_{test}"].map(percent)
        columns[f"{name}, simulated"] = curve[f"power_{test}"].map(percent)
    studies = curve["studies"].iloc[0]
    note = f"D stands for the {plan.name_of('scores')}. Each row has {studies:,} simulated studies."
    return ApaTable("Power", pd.DataFrame(columns), note)


def plan_bytes(forecast: Forecast, kind: str = "docx") -> bytes:
    """A plan as "docx" or "html": its answer, power curve, assumptions and paragraph for a preregistration.

    >>> b"You need" in core.plan_bytes(core.plan_study(studies=10), "html")
    True
    """
    from ..figures import planning as figures
    from . import documents  # matplotlib is slow to load
    from .manuscript import Chart, Manuscript

    kind = kind.lower().removeprefix(".")
    if kind not in ("docx", "html"):
        raise InputError(f'A plan cannot be saved as "{kind}".', "Use a name that ends in .docx or .html.")
    calculation, pilot, paper = forecast.calculation, forecast.pilot, Manuscript("Study plan")
    paper.blocks.heading("Answer", 1)
    paper.blocks.add(wording.answer(calculation), *wording.detail(calculation))
    figure = figures.power(calculation, forecast.vary, forecast.curve)
    chart = Chart(f"Power by {forecast.vary}", figure, wording.CHART_NOTE)
    paper.blocks.add(
        wording.check(forecast), *wording.along_the_curve(forecast), chart, _power_table(forecast)
    )
    if pilot:
        paper.blocks.heading("The pilot", 1)
        paper.blocks.add(*wording.from_the_pilot(calculation, pilot), *pilot.notes, pilot_table(pilot))
    paper.blocks.heading("Assumptions", 1)
    paper.blocks.add(_LIMITS, _assumptions(forecast.plan))
    paper.blocks.heading("For a preregistration", 1)
    paper.blocks.add(wording.methods_text(forecast))
    return documents.word_bytes(paper) if kind == "docx" else documents.html_bytes(paper)
