"""A plan's answer in words, for the page, the command line and a preregistration."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from ..simulation.planning import Forecast
from ..simulation.plans import StudyPlan, Test, typical
from ..simulation.power import Calculation
from ..text import number, percent
from ..version import __version__

if TYPE_CHECKING:
    from ..simulation.pilot import Pilot

CHART_NOTE = "Lines are calculated. Points are simulated studies, with 95% limits of simulation error."
_FEW = 20  # participants, under which a sample is too small for much else than its one test


def exact(value: float, *, bounded: bool = False) -> str:
    """A number that the user chose, with at least two decimals and none rounded away."""
    return number(value, max(2, len(f"{value:.10f}".rstrip("0").partition(".")[2])), bounded=bounded)


def _aim(plan: StudyPlan) -> str:
    return f"{100 * plan.power:g}% power"


def _share(power: float) -> str:
    return "over 99%" if power >= 0.995 else percent(power)


def _effect(plan: StudyPlan) -> str:
    size, many = exact(plan.effect), plan.groups > 2
    return {
        "mean": f"a mean D of {size}",
        "groups": f"a difference of {size} in D between "
        + (f"the highest and the lowest of {plan.groups} evenly spaced groups" if many else "two groups"),
        "change": f"a change of {size} in D from before to after",
        "intervention": f"a change in D that is {size} larger than a control group's"
        + f", with {plan.groups} evenly spaced groups" * many,
        "interaction": f"an interaction of {size} in D (a difference between two differences)",
        "correlation": f"a true correlation of {exact(plan.effect, bounded=True)} with an outcome",
    }[plan.question]


def _people(plan: StudyPlan, count: float) -> str:
    groups = plan.layout.groups
    return f"{count:,.0f} participants" + f" ({count / groups:,.0f} in each group)" * (groups > 1)


def answer(calculation: Calculation) -> str:
    plan = calculation.plan
    if not plan.effect:
        share = percent(calculation.power("scores", plan.participants))
        return (
            f"With no true effect, {share} of studies of {plan.participants:,} participants still find one."
        )
    return f"You need {_people(plan, calculation.needed())} for {_aim(plan)} to find {_effect(plan)}."


def detail(calculation: Calculation) -> list[str]:
    plan = calculation.plan
    lines = [f"Expect {_figures_of_d(calculation)}."]
    if not plan.effect:
        return lines
    if plan.layout.sittings > 1:
        lines[0] += " The retest correlation is an assumption, and a lower one takes more people."
    counted = f"That is for the {plan.name_of('scores')}, after exclusions."
    if calculation.needed() < _FEW:
        lines.append("So few people suffice only for so large an effect. Would a smaller one matter too?")
    return [" ".join([counted, *_for_mixed_model(calculation)]), *_at_own_size(calculation), *lines]


def _figures_of_d(calculation: Calculation) -> str:
    expected, twice = calculation.expected, calculation.plan.layout.sittings > 1
    retest = f", a retest correlation of {number(expected.retest, bounded=True)}" * twice
    reliability = number(expected.reliability, bounded=True)
    return f"an SD of {number(expected.sd)} in D{retest} and a split-half reliability of {reliability}"


def _for_mixed_model(calculation: Calculation) -> list[str]:
    plan = calculation.plan
    if "mixed" not in plan.tests:
        return []
    if not math.isnan(needed := calculation.needed("mixed")):
        return [f"The mixed model needs {needed:,.0f}."]
    enough = calculation.with_enough_stimuli()
    needed = enough.needed("mixed")
    limit = f"With {plan.stimuli} stimuli, no number of participants gives the mixed model {_aim(plan)}"
    if math.isnan(needed):
        return [f"{limit}, because the stimuli differ too much for so small an effect."]
    return [f"{limit}; with {enough.plan.stimuli} stimuli, {needed:,.0f} participants do."]


def _at_own_size(calculation: Calculation) -> list[str]:
    plan = calculation.plan
    if plan.participants == calculation.needed():
        return []
    rates = (
        f"{_share(calculation.power(test, plan.participants))} for the {plan.name_of(test)}"
        for test in plan.tests
    )
    return [f"With {plan.participants:,} participants, power is {' and '.join(rates)}."]


def check(forecast: Forecast) -> str:
    """What the simulated studies found: at the size that is needed, if that was simulated."""
    plan, curve = forecast.plan, forecast.curve
    at_need = curve[curve["participants"] == forecast.calculation.needed()]
    row = at_need.iloc[0] if forecast.vary == "participants" and len(at_need) else forecast.expected
    rates = (
        f"{percent(row[f'power_{test}'])} by the {plan.name_of(test)} (95% CI "
        f"{percent(row[f'power_{test}_low'])} to {percent(row[f'power_{test}_high'])})"
        for test in plan.tests
    )
    return (
        f"Of {row['studies']:,.0f} simulated studies with {row['participants']:,.0f} participants, "
        f"the share with a significant result was {' and '.join(rates)}."
    )


def along_the_curve(forecast: Forecast) -> list[str]:
    """What it takes of stimuli, trials or effect, where the curve runs over one of those."""
    plan, vary, values = forecast.plan, forecast.vary, forecast.curve[forecast.vary]
    if vary == "participants" or not (plan.effect or vary == "effect"):
        return []

    def amount(value: float) -> str:
        return (
            f"an effect of {number(value)}"
            if vary == "effect"
            else f"{2 * math.ceil(round(value / 2, 6)):,} {vary}"
        )

    def need(test: Test) -> str:
        needed, name = forecast.needed(test), plan.name_of(test)
        if math.isnan(needed):
            return f"the {name} does not reach {_aim(plan)} even with {amount(values.max())}"
        how = (
            "already with"
            if math.isclose(needed, values.min())
            else "with about"
            if vary != "effect"
            else "at"
        )
        return f"the {name} has {_aim(plan)} {how} {amount(needed)}"

    return [f"With {plan.participants:,} participants, {', and '.join(map(need, plan.tests))}."]


def pilot_match(pilot: Pilot) -> str:
    def figures(column: str) -> str:
        mean, sd = (number(pilot.figure(row, column)) for row in ("mean_d", "sd_d"))
        reliability = number(pilot.figure("reliability", column), bounded=True)
        return f"a mean D of {mean}, an SD of {sd} and a reliability of {reliability}"

    return f"The pilot has {figures('pilot')}. Its simulation has {figures('simulated')}."


def from_the_pilot(calculation: Calculation, pilot: Pilot) -> list[str]:
    """The steps from the size that the pilot's own SD gives to the answer, and how sure that is."""
    plan, expected, own_sd = calculation.plan, calculation.expected, pilot.figure("sd_d")
    if not plan.effect or plan.question == "correlation":
        return []
    textbook = calculation.with_fixed_stimuli()
    by_pilot, by_plan, needed = textbook.with_sd(own_sd).needed(), textbook.needed(), calculation.needed()
    digits = 3 if by_pilot != by_plan and number(own_sd) == number(expected.sd) else 2
    gives = "gives the same" if by_pilot == by_plan == needed else "would give"
    steps = [f"The pilot's own SD of {number(own_sd, digits)} {gives} {by_pilot:,.0f} participants."]
    if by_pilot != by_plan:
        steps.append(
            f"The planned study has an SD of {number(expected.sd, digits)}, which takes {by_plan:,.0f}."
            + "".join(_why_another_sd(calculation, pilot))
        )
    if needed > by_plan:
        steps.append(f"A new sample of stimuli brings luck of its own, which makes it {needed:,.0f}.")
    low, high = (
        calculation.with_sd(expected.sd * pilot.figure("sd_d", end) / own_sd).needed()
        for end in ("low", "high")
    )
    doubt = (
        f"A pilot of {pilot.participants:,} people leaves the SD uncertain: the ends of its 95% interval "
        f"would give {low:,.0f} and {high:,.0f} participants."
    )
    return [" ".join(steps), doubt]


def _why_another_sd(calculation: Calculation, pilot: Pilot) -> list[str]:
    plan, mean = calculation.plan, calculation.expected.mean
    in_one_sitting = replace(plan.assumed, stability=pilot.plan.assumed.stability)
    if in_one_sitting != pilot.plan.assumed or plan.kind != pilot.plan.kind:
        return [" That follows from the assumptions that you changed."]
    reasons = []
    if abs(mean - pilot.figure("mean_d")) > 0.05:
        reasons.append(
            f" Its mean D is {number(mean)}, where the pilot's was {number(pilot.figure('mean_d'))}. D "
            "cannot pass 2, so scores crowd together around a large mean and spread out around a small one."
        )
    if plan.trials != pilot.plan.trials:
        reasons.append(f" It has {plan.trials} trials, where the pilot had {pilot.plan.trials}.")
    return reasons


def methods_text(forecast: Forecast) -> str:
    """A paragraph for a preregistration."""
    plan, calculation = forecast.plan, forecast.calculation
    alpha = exact(plan.alpha, bounded=True)
    test = f"{plan.name_of('scores')} ({plan.algorithm.name} scores, two-sided α = {alpha})"
    opening = [f"We examined the false positives of the {test}.", answer(calculation)]
    if plan.effect:
        opening = [
            f"We need {_people(plan, calculation.needed())}, after exclusions, for {_aim(plan)} to detect "
            f"{_effect(plan)}, by the {test}.",
            *_for_mixed_model(calculation),
            *_at_own_size(calculation),
        ]
    baseline = f"a baseline mean D of {exact(plan.baseline)}, " * (plan.question != "mean")
    sentences = [
        *opening,
        f"We calculated power in DscoreLab {__version__}, for the {plan.task.name} with {plan.stimuli} "
        f"stimuli and {plan.trials} scored trials a person{' in each sitting' * (plan.layout.sittings > 1)}.",
        f"We assumed {baseline}{_figures_of_d(calculation)}.",
        *_model(plan, forecast.pilot),
        f"{check(forecast).removesuffix('.')}, with seed {forecast.seed}.",
    ]
    return " ".join(sentences)


def _model(plan: StudyPlan, pilot: Pilot | None) -> list[str]:
    assumed, start = plan.assumed, pilot.plan.assumed if pilot else typical(plan.kind)
    source = f"a pilot of {pilot.participants:,} people" if pilot else "the studies of Epifania (2020)"
    changed = ", some of which we changed" * (assumed != start)
    correction = f"; correcting one took {assumed.correction:,.0f} ms" * bool(assumed.correction)
    stability = (
        f" We took true effects to correlate {exact(assumed.stability, bounded=True)} between sittings."
    )
    mixed = (
        "The mixed model of log latencies has random intercepts and condition slopes for participants and "
        "stimuli (Westfall et al., 2014), and Satterthwaite degrees of freedom."
    )
    return [
        f"These figures come from simulated trials, with parameters from {source}{changed}.",
        *(pilot.notes if pilot else ()),
        f"Latencies were log-normal with a median of {assumed.latency:,.0f} ms, and "
        f"{percent(assumed.error_rate, 1)} of answers were errors, more of them in a person's slower "
        f"condition{correction}.",
        "In log time, the SDs of overall speed and of the condition effect were "
        f"{assumed.participant_sd:g} and {assumed.participant_effect_sd:g} for participants and "
        f"{assumed.stimulus_sd:g} and {assumed.stimulus_effect_sd:g} for stimuli, and the residual SD was "
        f"{assumed.trial_sd:g}.",
        f"Each person's effect and residuals shared a log-normal scale (SD = {assumed.scale_sd:g})."
        + stability * (plan.layout.sittings > 1),
        *[mixed] * ("mixed" in plan.tests),
    ]
