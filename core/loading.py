"""From files and options to a study: the one path that the API and the command line share."""

from collections.abc import Iterable, Sequence
from collections.abc import Mapping as Dict
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Literal

import pandas as pd

from .errors import InputError
from .importers import cells
from .importers.delimited import decode
from .importers.names import named_like
from .importers.opening import open_sources
from .importers.proposals import proposal_for
from .importers.reader import assemble, table_from_frame
from .importers.sources import open_paths
from .importers.table import Table
from .importers.workbooks import cell_value
from .mapping import TableRows, build_study, complete
from .mapping.guess import guess_coding, guess_columns, guess_measures, with_coding, with_response_window
from .mapping.labels import measure_from_blocks
from .mapping.order import contrary_pairing, is_positional
from .mapping.phases import with_phases
from .mapping.rows import find_column
from .mapping.splitting import split_measures
from .progress import Progress, silent
from .scoring.algorithms import find_algorithm
from .settings import (
    KIND_NAMES,
    Columns,
    Condition,
    Kind,
    Mapping,
    Measure,
    Order,
    Reading,
    Rows,
    Scoring,
    Settings,
)
from .study import Study

Path = str | PathLike[str]
Pairs = Dict[str, str | Sequence[str]] | Iterable[tuple[str, str]]

ROLES = ("correct", "error", *(role for role in Columns.model_fields if role != "accuracy"))
CHOICES = {
    "measure": tuple(KIND_NAMES),
    "unit": ("ms", "s"),
    "attempts": ("cumulative", "added"),
    "runs": ("separate", "first", "last", "pool"),
    "first_rows": ("drop", "keep"),
}
_CODES = {"correct": "correct_values", "error": "error_values", "none": "no_response_values"}


@dataclass(frozen=True)
class Options:
    """Each option overrides the settings, the recognised format and the guesses. See docs/command-line.md."""

    blocks: Sequence[str] | None = None
    measure: Kind | None = None
    algorithm: str | None = None
    columns: Pairs = ()
    drop: Pairs = ()
    keep: Pairs = ()
    codes: Pairs = ()
    unit: Literal["ms", "s"] | None = None
    swap: str | None = None
    attempts: Literal["cumulative", "added"] | None = None
    runs: Literal["separate", "first", "last", "pool"] | None = None
    first_rows: Literal["drop", "keep"] | None = None
    encoding: str | None = None
    max_error_rate: float | None = None
    keep_fast: bool = False

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (given := getattr(self, name)) is not None and given not in choices:
                raise InputError(
                    f'The option {name} cannot be "{given}".', f"Choose from: {', '.join(choices)}."
                )
        if self.blocks is not None:
            labels = self.blocks.split(",") if isinstance(self.blocks, str) else self.blocks
            object.__setattr__(self, "blocks", tuple(_text(label).strip() for label in labels))


def load(
    data: Path | Sequence[Path] | pd.DataFrame,
    settings: Path | Settings | None = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Study:
    """Read trials from files, folders, zips or a DataFrame.

    `settings` is a file saved from the app. The options are those of the command line: `blocks`, `measure`,
    `algorithm`, `columns`, `drop`, `max_error_rate`, `keep_fast` and the rest of `Options`. What is left
    open is guessed where that is safe; otherwise an InputError asks for it.

    >>> from dscorelab import core
    >>> trials = core.simulate(participants=20, seed=1)
    >>> study = core.load(trials, algorithm="D1", columns={"latency": "latency"})
    >>> study.measure().direction()
    'A positive D means faster responses in compatible than in incompatible.'
    """
    chosen = Options(**options)
    if settings is not None and not isinstance(settings, Settings):
        source = open_paths([settings])[0]
        settings = Settings.from_json(decode(source), source.name)
    base = settings or Settings()
    if chosen.encoding:
        base = base.replace(reading=base.reading.replace(encoding=chosen.encoding))
    table = _table(data, base.reading, progress)
    mapping = propose(table, chosen, base.mapping if base.mapping.measures else None)
    study = build_study(table, base.replace(mapping=mapping, scoring=_scoring(base.scoring, mapping, chosen)))
    if chosen.blocks and not chosen.swap and is_positional(mapping.measures[0]):
        note = (
            "The blocks are only numbered, and each is taken to have had the same pairing for everyone. "
            "If the order was counterbalanced, say for whom with --swap."
        )
        return replace(study, notes=(*study.notes, note))
    return study


def _table(data: Path | Sequence[Path] | pd.DataFrame, reading: Reading, progress: Progress) -> Table:
    if isinstance(data, pd.DataFrame):
        return table_from_frame(data)
    paths = [data] if isinstance(data, str | PathLike) else list(data)
    if not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError(
            "The data must be paths or one DataFrame.", "Join several frames with pandas.concat."
        )
    # In two steps, so that the files' bytes are let go before the table is built.
    return assemble(open_sources(open_paths(paths), reading, progress), progress)


def propose(table: Table, options: Options | None = None, saved: Mapping | None = None) -> Mapping:
    """A mapping for this table: the options, then the saved or recognised mapping, then guesses."""
    options = options or Options()
    start = saved or proposal_for(table, options.blocks) or Mapping()
    mapping = _with_columns(table, start, options, guess=saved is None and table.proposal is None)
    if saved and not mapping.measures:
        mapping = mapping.replace(measures=saved.measures)  # the block column only has another name
    rules = {
        name: tuple(Rows(column=c, value=v) for c, v in _pairs(getattr(options, name)))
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
    if not (start.measures or options.blocks or "block" in dict(_pairs(options.columns))):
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


def _text(value: object) -> str:
    """A value as a table holds it: 3.0 is "3", and None an empty cell."""
    return "" if value is None else str(cell_value(value))


def _pairs(given: Pairs) -> list[tuple[str, str]]:
    items = given.items() if isinstance(given, Dict) else given
    return [
        (_text(key), _text(value))
        for key, values in items
        for value in (values if pd.api.types.is_list_like(values) else [values])
    ]


def _with_columns(table: Table, mapping: Mapping, options: Options, guess: bool) -> Mapping:
    named: dict[str, Any] = {}
    for role, name in _pairs(options.columns):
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
            columns = columns.replace(block=_holding(table, options.blocks))
        columns = guess_columns(table, columns)
    return mapping.with_columns(columns)


def _holding(table: Table, labels: Sequence[str]) -> tuple[str, ...]:
    """The likeliest column with all these block labels. Many have numbers, so then its name must fit."""
    wanted, names = set(map(cells.fold, labels)), list(table.frame.columns)
    others = () if all(label.isdigit() for label in wanted) else names
    for name in (*named_like("block", names), *others):
        if wanted <= set(cells.folded(cells.column(table.frame, name).categories[:500])):
            return (name,)
    return ()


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
    roles = dict(_pairs(options.columns))
    if roles.keys() & {"correct", "error"}:
        seen = cells.counts(TableRows(table, mapping).accuracy)
        mapping = with_coding(mapping, seen, marks_errors="error" in roles, trust_name=True)
    elif options.codes and not mapping.correct_values:
        mapping = guess_coding(table, mapping)
    for value, meaning in _pairs(options.codes):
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


def _scoring(scoring: Scoring, mapping: Mapping, options: Options) -> Scoring:
    if options.algorithm:
        algorithm = find_algorithm(options.algorithm)
        # Among several kinds of measure, a name goes to those it was made for; the others keep their own.
        suited = [
            measure for measure in mapping.measures if measure.kind in algorithm.kinds
        ] or mapping.measures
        scoring = scoring.replace(
            algorithms=scoring.algorithms | {each.name: algorithm.name for each in suited}
        )
    if options.max_error_rate is not None:
        if not 0 <= options.max_error_rate <= 1:
            raise InputError("The maximum error rate is a share from 0 to 1.", "For 25%, give 0.25.")
        scoring = scoring.replace(exclude_errors=True, max_error_rate=options.max_error_rate)
    return scoring.replace(exclude_fast=False) if options.keep_fast else scoring
