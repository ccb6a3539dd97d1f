"""Proving a mapping against the data, whoever made it: a guess, an export format, options or saved settings.

Each module checks one property that every IAT has, and yields a question where the data do not show it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from ...errors import InputError
from ...questions import FileQuestion
from ...settings import Mapping
from ...study import Study
from ...table import Table
from ..columns import missing_role
from ..rows import TableRows
from . import accuracy, assignments, blocks, latencies, pairings, parts, people, roles, trial_rows
from .scored import Scored

_BY_SUMMARY = "If they did, add Inquisit's summary file, and each script becomes a measure of its own."


def about_rows(rows: TableRows) -> Iterator[InputError]:
    """What stands in the way of turning the rows into trials."""
    for module in (roles, assignments, accuracy, latencies, trial_rows):
        yield from module.doubts(rows)
    yield from accuracy.about_coding(rows)


def proved(rows: TableRows, study: Study, repeated: int) -> Study:
    """Raises what is unlike an IAT in the trials. `repeated` counts the IDs with several runs."""
    measures = [Scored(rows, study, measure) for measure in study.measures]
    # A program's own blocks give each person the right D, even where several tasks share them.
    can_wait = rows.table.software == "Inquisit"
    each_measure = (
        blocks.doubts,
        parts.doubts,
        *[people.one_task] * (not can_wait),
        latencies.deadline,
        pairings.doubts,
    )
    checks = (check(scored) for scored in filter(len, measures) for check in each_measure)
    for doubt in chain(people.doubts(rows, study, repeated), chain.from_iterable(checks)):
        raise doubt
    waiting = (doubt for scored in filter(len, measures * can_wait) for doubt in people.one_task(scored))
    if waits := next(waiting, None):
        question = FileQuestion(waits.problem, waits.answers, waits.where, _BY_SUMMARY)
        study = replace(
            study, before_pooling=question, notes=(*study.notes, f"{waits.problem} {question.advice}")
        )
    flaws = {each.measure.name: pairings.contradicted(each) for each in filter(len, measures)}
    return replace(study, flaws={name: flaws.get(name, {}) | own for name, own in study.flaws.items()})


def column_fault(table: Table, mapping: Mapping) -> InputError | None:
    """A missing column or text among the latencies: what the file itself may need mended."""
    rows = TableRows(table, mapping)
    try:
        if fault := next(roles.doubts(rows), None):
            return fault
    except InputError as error:
        return error
    if mapping.columns.latency is None:
        return missing_role(table, "latency", "how long a response took, so only accuracy can be modelled")
    return next(latencies.text(rows), None) if mapping.measures else None
