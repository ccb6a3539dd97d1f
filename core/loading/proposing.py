"""A mapping from the options, the saved or recognised mapping, and guesses."""

from collections.abc import Sequence
from typing import Any

from ..errors import InputError
from ..importers import cells
from ..importers.names import named_like
from ..importers.proposals import column_holding, proposal_for
from ..importers.table import Table
from ..mapping import TableRows, complete
from ..mapping.guess import guess_coding, guess_columns, guess_measures, with_coding, with_response_window
from ..mapping.labels import measure_from_blocks
from ..mapping.order import contrary_pairing, is_positional
from ..mapping.phases import with_phases
from ..mapping.rows import find_column
from ..mapping.splitting import split_measures
from ..scoring.algorithms import find_algorithm
from ..settings import (
    KIND_NAMES,
    Condition,
    Mapping,
    Measure,
    Order,
    Rows,
)
from .options import ROLES, Options, pairs_of

_CODES = {"correct": "correct_values", "error": "error_values", "none": "no_response_values"}


def propose(table: Table, options: Options | None = None, saved: Mapping | None = None) -> Mapping:
    """A mapping for this table: the options, then the saved or recognised mapping, then guesses."""
    options = options or Options()
    start = saved or proposal_for(table, options.blocks) or Mapping()
    mapping = _with_columns(table, start, options, guess=saved is None and table.proposal is None)
    if saved and not mapping.measures:
        mapping = mapping.replace(measures=saved.measures)  # the block column only has another name
    rules = {
        name: tuple(Rows(column=c, value=v) for c, v in pairs_of(getattr(options, name)))
        for name in ("drop", "keep")
    }
    mapping = mapping.replace(
        drop=[rule for rule in dict.fromkeys(mapping.drop + rules["drop"]) if rule not in rules["keep"]],
        keep=mapping.keep + rules["keep"],
        unit=options.unit or mapping.unit,
        attempts=options.attempts or mapping.attempts,
        repeated_runs=options.runs or mapping.repeated_runs,
        drop_first_rows=options.first_rows == "drop" if options.first_rows else mapping.drop_first_rows,
    )
    if options.blocks:
        mapping = _with_blocks(table, mapping, options.blocks, saved is not None)
    mapping = _with_kind(complete(table, _with_codes(table, mapping, options)), options, not start.measures)
    if not (start.measures or options.blocks or "block" in dict(pairs_of(options.columns))):
        mapping = with_phases(table, mapping)
    measures = list(mapping.measures)
    if options.swap:
        measures = [measure.replace(order=_order(table, options.swap)) for measure in measures]
    if saved is None and mapping.unit:
        measures = [with_response_window(TableRows(table, mapping), measure) for measure in measures]
    return mapping.replace(measures=measures)


def _with_kind(mapping: Mapping, options: Options, guessed: bool) -> Mapping:
    """The measures of the kind that was named; if there are none, all of them as that kind."""
    kind = options.measure
    if kind is None and guessed and options.algorithm:
        kinds = find_algorithm(options.algorithm).kinds
        if "iat" not in kinds and all(each.kind == "iat" for each in mapping.measures):
            kind = kinds[0]
    if kind is None:
        return mapping
    chosen = [each for each in mapping.measures if each.kind == kind]
    return mapping.replace(measures=chosen or [each.as_kind(kind) for each in mapping.measures])


def _with_columns(table: Table, mapping: Mapping, options: Options, guess: bool) -> Mapping:
    named: dict[str, Any] = {}
    for role, name in pairs_of(options.columns):
        if role not in ROLES:
            raise InputError(f'There is no column role "{role}".', f"The roles are: {', '.join(ROLES)}.")
        found = find_column(table, name)
        if role in ("participant", "block", "session"):
            named[role] = (*named.get(role, ()), found)
        else:
            named["accuracy" if role in ("correct", "error") else role] = found
    columns = mapping.columns.replace(**named)
    if guess:
        if options.blocks and not columns.block:
            holding = column_holding(
                table.frame, named_like("block", list(table.frame.columns)), options.blocks
            )
            columns = columns.replace(block=(holding,) if holding else ())
        columns = guess_columns(table, columns)
    return mapping.with_columns(columns)


def _with_blocks(table: Table, mapping: Mapping, labels: Sequence[str], saved: bool) -> Mapping:
    """One measure of these blocks. What the settings, the export or the labels say about it still holds."""
    if len(labels) not in (2, 4):
        raise InputError(
            f"{len(labels)} block label(s) were given.",
            "Give A_PRACTICE,A_TEST,B_PRACTICE,B_TEST or just A,B.",
        )
    given = measure_from_blocks(labels).replace(order=Order(swapped="nobody"))
    if is_positional(given) and contrary_pairing(TableRows(table, mapping), given):
        given = given.replace(order=None)  # it has to be asked
    known = mapping.measures or guess_measures(table, mapping).measures
    alike = [each for each in known if set(map(cells.fold, each.blocks)) & set(map(cells.fold, labels))]
    if not saved:
        alike = [each.replace(name=KIND_NAMES[each.kind], where=None) for each in alike[:1]]
    elif not alike and len({each.blocks for each in known}) == 1:
        # The same task under other labels, which need no order if they name the pairings.
        alike = [each if is_positional(given) else each.replace(order=None) for each in known]

    def side(measure: Measure, new: Condition) -> Condition:
        old = next((each for each in (measure.a, measure.b) if saved and each.test == new.test), new)
        if measure.kind == "biat":
            new = new.replace(practice=(), test=new.practice + new.test)
        return new.replace(name=old.name)

    measures = [
        each.replace(a=side(each, given.a), b=side(each, given.b), order=each.order or given.order)
        for each in alike
    ]
    return split_measures(table, mapping.replace(measures=measures or [given]))


def _with_codes(table: Table, mapping: Mapping, options: Options) -> Mapping:
    roles = dict(pairs_of(options.columns))
    if roles.keys() & {"correct", "error"}:
        seen = cells.counts(TableRows(table, mapping).accuracy)
        mapping = with_coding(mapping, seen, marks_errors="error" in roles, trust_name=True)
    elif options.codes and not mapping.correct_values:
        mapping = guess_coding(table, mapping)
    for value, meaning in pairs_of(options.codes):
        if meaning not in _CODES:
            raise InputError(f'A code cannot mean "{meaning}".', f"It can mean: {', '.join(_CODES)}.")
        others = {
            field: [each for each in getattr(mapping, field) if each != value] for field in _CODES.values()
        }
        mapping = mapping.replace(**others | {_CODES[meaning]: [*others[_CODES[meaning]], value]})
        mapping = mapping.replace(coding_confirmed=mapping.coding_confirmed or meaning == "correct")
    return mapping


def _order(table: Table, swap: str) -> Order:
    column, equals, values = swap.partition("=")
    if equals:
        return Order(swapped="by_column", column=find_column(table, column), values=tuple(values.split(",")))
    if swap not in ("nobody", "odd", "even"):
        raise InputError(
            f'"{swap}" does not say whose blocks to swap.', "Use nobody, odd, even or COLUMN=VALUE."
        )
    return Order.model_validate({"swapped": swap if swap == "nobody" else f"{swap}_ids"})
