"""`dscorelab report`"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from ..analysis import Analysis
from ..reports.parts import NAMES, chosen_parts, with_parts
from ..reports.report import report_bytes, write_report
from ..settings.columns import ScoreKey
from ..settings.hypotheses import Hypothesis, PredictionChoices
from ..settings.outcomes import PART_OF, PartName
from ..text import counted
from .designs import are_sittings, asked_comparisons, design_options
from .options import reads_study
from .output import FILE, tell
from .saving import outputs


def _predictions(outcome: str | None, saved: Iterable[Hypothesis], **changes: object) -> list[Hypothesis]:
    given = {name: value for name, value in changes.items() if value}
    found = [PredictionChoices(outcome=outcome)] if outcome else list(saved)
    if given and not found:
        raise click.UsageError("--event, --explicit, --predictors and --selection need --outcome.")
    return [each.replace(**given) for each in found] if outcome or given else []


@click.command("report")
@click.option(
    "--out",
    required=True,
    type=FILE,
    help="A .html, .docx or .zip file; or .bib or .ris for the references.",
)
@click.option(
    "--include",
    multiple=True,
    type=click.Choice(NAMES),
    help="Add this part, such as models. Can be repeated.",
)
@click.option("--omit", multiple=True, type=click.Choice(NAMES), help="Leave this part out. Can be repeated.")
@click.option(
    "--correlate",
    metavar="VARIABLE",
    multiple=True,
    help="Explore D's correlation with this. Can be repeated.",
)
@click.option(
    "--group", metavar="VARIABLE", help="As --between, and with --within if the measures are sittings."
)
@design_options
@click.option("--outcome", metavar="VARIABLE", help="Predict this choice or number.")
@click.option("--event", metavar="VALUE", help="The choice whose odds are modelled.")
@click.option(
    "--explicit", metavar="VARIABLE", multiple=True, help="Hold this in every model. Can be repeated."
)
@click.option(
    "--predictors", metavar="SET", multiple=True, help="d (the default), latencies, differentials and so on."
)
@click.option(
    "--selection", type=click.Choice(["none", "forward", "backward"]), help="Select predictors by AIC."
)
@click.option("--personal-data", is_flag=True, help="Allow all free text and identifying columns.")
@click.option(
    "--code-ids/--keep-ids",
    default=None,
    help="Replace the IDs with codes. Default: unless they are short numbers.",
)
@reads_study
def command(
    analysis: Analysis,
    out: Path,
    include: tuple[PartName, ...],
    omit: tuple[PartName, ...],
    correlate: tuple[str, ...],
    group: str | None,
    outcome: str | None,
    event: str | None,
    explicit: tuple[str, ...],
    selection: str | None,
    personal_data: bool,
    code_ids: bool | None,
    predictors: tuple[str, ...],
    **design: Any,
) -> None:
    """Write a report in APA style, or a zip to deposit.

    It covers the sample, the scores, their reliability, and the hypotheses of the settings or the options.
    Files with a row for each participant are joined by ID.
    """
    choices = analysis.settings.outcomes
    choices = choices.given(coded_ids=code_ids)
    if personal_data:
        choices = choices.updated(variables={"personal_data": True})
    analysis = analysis.with_settings(outcomes=choices)
    if group:
        design |= {
            "between": (*design["between"], group),
            "within": design["within"] or are_sittings(analysis),
        }
    changes = {"event": event, "explicit": explicit, "sets": predictors, "selection": selection}
    asked: dict[PartName, Sequence[Hypothesis]] = {
        "groups": asked_comparisons(analysis, design),
        "prediction": _predictions(outcome, choices.of_kind("prediction").values(), **changes),
    }
    # Options take the place of the settings' hypotheses of their kind.
    kept = [each for each in choices.hypotheses if not asked.get(PART_OF[each.kind])]
    choices = choices.replace(hypotheses=[*asked["groups"], *kept, *asked["prediction"]])
    wanted: list[PartName] = [*include, *(name for name, given in asked.items() if given)]
    if correlate:
        choices = choices.replace(
            correlated=(*(ScoreKey("d", name) for name in analysis.measures), *correlate)
        )
        wanted.append("correlations")
    settings = with_parts(analysis.settings.replace(outcomes=choices), wanted, omit)
    if missing := set(include).difference(chosen_parts(settings), omit):
        raise click.UsageError(
            f"--include {min(missing)} needs its choices, from --settings or from an option."
        )
    analysis = analysis.with_settings(outcomes=settings.outcomes)
    for name in filter(None, (*correlate, outcome, *explicit)):
        if name not in analysis.people(False).frame:
            analysis.variables().values(name)  # a misspelt name stops the command before the work

    outputs().write(out, report_bytes(analysis, out.suffix))
    report = write_report(analysis)
    told = {*analysis.study.notes, *(each.summary for each in analysis.variables().joins)}
    sizes = (
        f"{counted(own.counts['table'], 'table')} and {counted(own.counts['chart'], 'figure')}"
        for own in (report.paper.blocks, report.paper.supplement)
    )
    tell(
        *(note for note in report.notes if note not in told),
        "Wrote {}, with {}; its supplement has {}.".format(out, *sizes),
    )
