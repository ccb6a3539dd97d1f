"""`dscorelab score`"""

from pathlib import Path

import click

from ..mapping.design import design
from ..scoring import cleaned_trials, score
from ..study import ABSENT, Study
from .options import reads_study
from .output import FILE, tell, write_table


@click.command("score")
@click.option("--out", type=FILE, help="A .csv, .xlsx or .sav file, in place of standard output.")
@click.option("--trials", type=FILE, help="Also write the cleaned trials to this file.")
@click.option(
    "--design", "orders", type=FILE, help="Also write the blocks of each order, as they were understood."
)
@click.option("--intervals", is_flag=True, help="Add each score's standard error and 95% interval.")
@click.option("--variables", is_flag=True, help="Add the participant variables, such as group and ratings.")
@reads_study
def command(
    study: Study, out: Path | None, trials: Path | None, orders: Path | None, intervals: bool, variables: bool
) -> None:
    """Compute D for every participant and measure. FILE may be a folder or a zip."""
    scores = score(study)
    table = scores.table
    if intervals:
        from ..scoring.precision import with_intervals

        table = with_intervals(study, scores)
    if variables:
        from ..variables import participant_variables

        found = participant_variables(study)
        table = found.added_to(table, study.participants)
        tell(*found.notes)
    write_table(table, out)
    if trials:
        write_table(cleaned_trials(study), trials)
    if orders:
        write_table(design(study), orders)
    for measure in study.measures:
        own = scores.of(measure.name)
        algorithm, left_out = own["algorithm"].iloc[0], int(own["excluded"].sum())
        absent = int(own["reason"].str.startswith(ABSENT).sum())
        others = f"; {absent:,} did not take it" if absent else ""
        tell(
            f"{measure.name}, {algorithm}: {len(own) - left_out:,} scored, "
            f"{left_out - absent:,} excluded{others}."
        )
