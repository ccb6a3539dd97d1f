"""What must be asked, because a wrong guess would change a score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..importers import cells
from ..importers.names import named_like
from ..importers.table import Table
from ..settings import Mapping, Rows
from .flaws import BELOW_CHANCE
from .instructions import suspects
from .order import contrary_pairing, is_positional
from .rows import TableRows, missing_role
from .splitting import find_measure_column, split_measures

ORDER_ANSWERS = {
    "nobody": "The same for everyone",
    "even_ids": "The other way round for even IDs",
    "odd_ids": "The other way round for odd IDs",
    "by_column": "A column gives the order",
}
RUN_ANSWERS = {
    "separate": "Score each run by itself",
    "first": "Score only the first run",
    "last": "Score only the last run",
    "pool": "It is one task whose blocks repeat: pool them",
}
ATTEMPT_ANSWERS = {
    "cumulative": "From the stimulus: use the last time",
    "added": "From the attempt before: add the times",
}
UNITS = {"ms": "Milliseconds", "s": "Seconds"}


@dataclass(frozen=True)
class Answer:
    label: str
    mapping: Mapping  # as it is after this answer


class Question(InputError):
    """A page offers `answers`; elsewhere `remedy` says how to answer."""

    def __init__(self, problem: str, remedy: str, where: str, answers: Sequence[Answer] = ()) -> None:
        super().__init__(problem, remedy, where)
        self.answers = tuple(answers)


def ask_first(rows: TableRows) -> None:
    for ask in (
        _latency_column,
        _accuracy_values,
        _text_latencies,
        _untimed_errors,
        _unit,
        _instructions,
        _reversed_coding,
        _attempts,
        _order,
    ):
        for question in ask(rows):
            raise question


def column_fault(table: Table, mapping: Mapping) -> InputError | None:
    """A missing column or text among the latencies: what the file itself may need mended."""
    rows = TableRows(table, mapping)
    try:
        rows.check_columns()
    except InputError as fault:
        return fault
    if mapping.columns.latency is None and not named_like("latency", list(table.frame.columns)):
        return missing_role(table, "latency", "how long a response took, so only accuracy can be modelled")
    return next(_text_latencies(rows), None) if mapping.measures else None


def about_runs(rows: TableRows, people: int) -> Question:
    mapping = rows.mapping
    answers = [Answer(label, mapping.replace(repeated_runs=rule)) for rule, label in RUN_ANSWERS.items()]
    if not any(measure.a.practice or measure.kind == "biat" for measure in mapping.measures):
        brief = mapping.replace(measures=[measure.as_kind("biat") for measure in mapping.measures])
        answers.insert(0, Answer("It is a Brief IAT", brief))
    if name := find_measure_column(rows):
        split = split_measures(rows.table, mapping.with_columns(mapping.columns.replace(measure=name)))
        answers.insert(0, Answer(f'They are separate measures, told apart by "{name}"', split))
    return Question(
        f"{people:,} participant(s) go through the same blocks more than once. Are these separate runs?",
        "Answer with --runs separate, first, last or pool, or name the column that tells the runs apart "
        "with --column measure=NAME. For a Brief IAT, give --measure biat.",
        rows.table.name,
        answers,
    )


def _latency_column(rows: TableRows) -> Iterator[Question]:
    mapping = rows.mapping
    rivals = named_like("latency", list(rows.table.frame.columns))
    if mapping.columns.latency is None and len(rivals) > 1:
        first, second = (cells.numbers(rows.column(name))[rows.scored] for name in rivals[:2])
        differing = ~np.isclose(first, second, equal_nan=True)
        wrong = cells.holds(rows.accuracy, mapping.error_values)[rows.scored]
        only_errors = ", all of them errors" if not (differing & ~wrong).any() else ""
        yield Question(
            f'Which column holds the latencies as recorded? "{rivals[0]}" and "{rivals[1]}" differ in '
            f"{differing.sum():,} rows{only_errors}. One may already have penalties added.",
            "Name it with --column latency=NAME.",
            rows.table.name,
            [Answer(name, mapping.replace(columns=mapping.columns.replace(latency=name))) for name in rivals],
        )


def _accuracy_values(rows: TableRows) -> Iterator[InputError]:
    mapping, name = rows.mapping, rows.columns.accuracy
    known = (*mapping.correct_values, *mapping.error_values, *mapping.no_response_values, *cells.MISSING)
    unknown = rows.scored & ~cells.holds(rows.accuracy, known)
    if not unknown.any():
        if rows.scored.any() and not (rows.scored & rows.correct).any():
            problem = f'No trial in the scored blocks counts as correct in the column "{name}".'
            yield InputError(problem, "Check the accuracy column and its coding.", rows.table.name)
        return
    seen = cells.counts(rows.accuracy[unknown]).sort_values(ascending=False)
    if len(seen) > 10:
        yield missing_role(
            rows.table, "correct", f'whether a response was correct ("{name}" has too many values)'
        )
    value = str(seen.index[0])
    meanings = {
        "correct_values": "A correct response",
        "error_values": "An error",
        "no_response_values": "No response",
    }
    yield Question(
        f'What does "{value}" mean in the column "{name}"? It stands in {seen.iloc[0]:,} of '
        f"{rows.scored.sum():,} trials.",
        f'Say so with --code "{value}=correct", "{value}=error" or "{value}=none".',
        rows.table.place(int(np.argmax(unknown & cells.holds(rows.accuracy, [value])))),
        [
            Answer(label, mapping.replace(**{field: (*getattr(mapping, field), value)}))
            for field, label in meanings.items()
        ],
    )


def _text_latencies(rows: TableRows) -> Iterator[Question]:
    name = rows.columns.latency
    if name is None or not (text := rows.scored & cells.not_numbers(rows.column(name))).any():
        return
    first = int(np.argmax(text))
    values = [str(value) for value in cells.counts(rows.column(name)[text]).index]
    rules = tuple(Rows(column=name, value=value) for value in values)
    leave_out = Answer("Leave those rows out", rows.mapping.replace(drop=rows.mapping.drop + rules))
    value = str(rows.column(name)[first])[:60]
    yield Question(
        f'The latency column "{name}" holds text, "{value}", where a number should be '
        f"({text.sum():,} row(s) in the scored blocks).",
        f'Mend the file, choose another latency column, or leave such rows out with --drop "{name}={value}".',
        rows.table.place(first),
        [leave_out] if len(rules) <= 20 else [],
    )


def _untimed_errors(rows: TableRows) -> Iterator[Question]:
    """A few are time-outs. Where no error has a latency, they were blanked, and would go unpenalised."""
    mapping, name = rows.mapping, rows.columns.latency
    errors = rows.scored & cells.holds(rows.accuracy, mapping.error_values)
    if name and np.count_nonzero(errors) >= 10 and not (errors & rows.answered).any():
        blanks = {*cells.counts(rows.column(name)[errors]).index, ""}
        rules = (Rows(column=name, value=str(value)) for value in sorted(blanks))
        yield Question(
            f'None of the {errors.sum():,} errors has a latency in "{name}", so they cannot be scored.',
            f'Give the data as they were recorded, or leave these rows out with --drop "{name}=".',
            rows.table.place(int(np.argmax(errors))),
            [Answer("Score the correct trials alone", mapping.replace(drop=(*mapping.drop, *rules)))],
        )


def _unit(rows: TableRows) -> Iterator[Question]:
    if rows.mapping.unit is None and rows.columns.latency:
        times = rows.latencies(rows.scored & rows.answered)
        typical = (
            f"A typical value is {np.median(times):g}, which fits neither." if len(times) else "It is empty."
        )
        yield Question(
            f'Is the column "{rows.columns.latency}" in milliseconds or in seconds? {typical}',
            "Check that it is the right column, or say so with --unit ms or --unit s.",
            rows.table.name,
            [Answer(label, rows.mapping.replace(unit=unit)) for unit, label in UNITS.items()],
        )


def _instructions(rows: TableRows) -> Iterator[Question]:
    mapping = rows.mapping
    for suspect in suspects(rows):
        if rule := suspect.rows:
            drop, keep = (
                mapping.replace(drop=(*mapping.drop, rule)),
                mapping.replace(keep=(*mapping.keep, rule)),
            )
            remedy = f'Leave them out with --drop "{rule.column}={rule.value}", or score them with --keep.'
        else:
            drop, keep = (mapping.replace(drop_first_rows=choice) for choice in (True, False))
            remedy = "Say so with --first-rows drop or --first-rows keep."
        yield Question(
            f"The scored blocks have {suspect} that look like instructions. Are they?",
            remedy,
            rows.table.name,
            [Answer("Yes, leave them out", drop), Answer("No, they are trials", keep)],
        )


def _reversed_coding(rows: TableRows) -> Iterator[Question]:
    mapping, name = rows.mapping, rows.columns.accuracy
    answered = rows.scored & rows.answered
    trials, errors = np.count_nonzero(answered), np.count_nonzero(answered & ~rows.correct)
    if errors > BELOW_CHANCE * trials and not (rows.table.software or mapping.coding_confirmed):
        turned = mapping.replace(correct_values=mapping.error_values, error_values=mapping.correct_values)
        yield Question(
            f"{errors / trials:.0%} of the trials count as errors, far more than guessing gives. "
            f'Is the column "{name}" coded the other way round?',
            f'If 1 marks an error, give --column "error={name}". Otherwise say which value is correct with '
            "--code VALUE=correct.",
            rows.table.name,
            [
                Answer(f'Yes, "{mapping.error_values[0]}" means correct', turned),
                Answer("No, they are errors", mapping.replace(coding_confirmed=True)),
            ],
        )


def _attempts(rows: TableRows) -> Iterator[Question]:
    attempt = rows.attempt
    if rows.mapping.attempts or attempt is None or not rows.columns.latency or not (attempt > 1).any():
        return
    presses = rows.in_task_order(attempt >= 1)
    later = np.flatnonzero(attempt[presses][1:] > 1)
    longer = (rows.latencies(presses[later + 1]) > rows.latencies(presses[later])).mean() if len(later) else 0
    yield Question(
        "Some trials have a second attempt. Is its time counted from the stimulus, or from the attempt "
        f"before? It is longer than the one before in {longer:.0%} of cases; "
        "from the stimulus, it always would be.",
        "Say so with --attempts cumulative (from the stimulus) or --attempts added.",
        rows.table.name,
        [Answer(label, rows.mapping.replace(attempts=rule)) for rule, label in ATTEMPT_ANSWERS.items()],
    )


def _order(rows: TableRows) -> Iterator[Question]:
    for position, measure in enumerate(rows.mapping.measures):
        if measure.order is None and is_positional(measure):
            blocks = " and ".join((*measure.a.practice, *measure.a.test))
            column, value = contrary_pairing(rows, measure) or ("COLUMN", "VALUE")
            yield Question(
                f"The labels only say when a block came. Did block {blocks} have the same pairing for "
                "everyone? If the order was counterbalanced, scoring by number "
                "flips the sign for half the sample.",
                "Say whose conditions are the other way round: --swap nobody, --swap odd, --swap even or "
                f'--swap "{column}={value}".',
                measure.name,
                [
                    Answer(
                        label, rows.mapping.with_measure(position, measure.replace(order={"swapped": rule}))
                    )
                    for rule, label in ORDER_ANSWERS.items()
                ],
            )
