"""From files and options to a study: the one path that the API and the command line share."""

from collections.abc import Mapping as Dict
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields, replace
from os import PathLike

import pandas as pd

from ..errors import InputError
from ..importers.files.delimited import decode
from ..importers.files.sources import open_paths
from ..importers.reader import reading_table, table_from_frame
from ..importers.sheets import Source
from ..mapping import build_study
from ..mapping.order import is_positional
from ..progress import Progress, silent
from ..scoring.algorithms import find_algorithm
from ..settings import (
    Order,
    Reading,
    Settings,
)
from ..settings.mapping import Doubt
from ..study import Study
from ..table import Table
from ..tasks import Kind
from ..variables.reversing import oriented
from . import exclusions
from .choices import with_choices
from .editing import answered
from .options import Attempts, Fill, FirstRows, HandExclusions, Options, Pairs, Runs, Unit
from .proposing import propose
from .sealing import unsealed
from .unmatched import check_options

__all__ = ["Options", "answered", "load", "propose", "read_settings"]

Path = str | PathLike[str]


def load(
    data: Path | Sequence[Path | Source] | pd.DataFrame,
    settings: Path | Settings | None = None,
    *,
    blocks: Sequence[str] | None = None,
    measure: Kind | None = None,
    algorithm: str | None = None,
    columns: Pairs = (),
    drop: Pairs = (),
    keep: Pairs = (),
    codes: Pairs = (),
    unit: Unit | None = None,
    swap: str | None = None,
    attempts: Attempts | None = None,
    runs: Runs | None = None,
    first_rows: FirstRows | None = None,
    fill: Fill | None = None,
    block_lengths: Sequence[int] | str | None = None,
    ignore: Sequence[str] = (),
    confirm: Sequence[Doubt] = (),
    encoding: str | None = None,
    max_error_rate: float | None = None,
    keep_fast: bool = False,
    exclude: Sequence[str] = (),
    one_sample: bool = False,
    reverse: str | None = None,
    hand_exclusions: HandExclusions | None = None,
    missing: Sequence[str | float | tuple[str, str]] | Dict[str, str | float] = (),
    not_missing: Sequence[str | float] = (),
    id_column: Pairs = (),
    second_file: Pairs = (),
    variable_type: Pairs = (),
    allow: Sequence[str] = (),
    progress: Progress = silent,
) -> Study:
    """Read trials from files, folders, zips or a DataFrame.

    `settings` is a file saved from the app. The keywords are the command line's options, and override it:
    see docs/command-line.md. What is left open is guessed where that is safe; otherwise a `Question` asks.

    >>> trials = core.simulate(participants=20, seed=1)
    >>> study = core.load(trials, algorithm="D1", columns={"latency": "latency"})
    >>> study.measure().direction()
    'A positive D means faster responses in compatible than in incompatible.'
    """
    given = locals()
    chosen = Options(**{field.name: given[field.name] for field in fields(Options)})
    if settings is not None and not isinstance(settings, Settings):
        settings = read_settings(open_paths([settings])[0])
    base = settings or Settings()
    if chosen.encoding:
        base = base.replace(reading=base.reading.replace(encoding=chosen.encoding))
    with _table(data, base.reading, progress) as table:
        progress(0.85, "Checking the blocks")
        return _study(table, base, chosen)


def _study(table: Table, base: Settings, chosen: Options) -> Study:
    base = unsealed(base, table)
    mapping = propose(table, chosen, base.mapping if base.mapping.measures else None)
    check_options(table, mapping, chosen)
    study = build_study(table, with_choices(table, base.replace(mapping=mapping), chosen))
    study = oriented(replace(study, notes=(*study.notes, *exclusions.check(study))))
    first = mapping.measures[0]
    assumed = first.order == Order(swapped="nobody") and is_positional(first, mapping.columns.block)
    if chosen.blocks and not chosen.swap and assumed:
        note = "The blocks are only numbered, and each is scored as the same pairing for everyone."
        return replace(study, notes=(*study.notes, note))
    return study


def read_settings(source: Source) -> Settings:
    settings = Settings.from_json(decode(source), source.name)
    for name in settings.scoring.algorithms.values():
        find_algorithm(name)
    return settings


def _table(
    data: Path | Sequence[Path | Source] | pd.DataFrame, reading: Reading, progress: Progress
) -> AbstractContextManager[Table]:
    if isinstance(data, pd.DataFrame):
        return nullcontext(table_from_frame(data))
    paths = [data] if isinstance(data, str | PathLike) else list(data)
    if not all(isinstance(path, str | PathLike | Source) for path in paths):
        raise InputError(
            "The data must be paths or one DataFrame.", "Join several frames with pandas.concat."
        )
    return reading_table(open_paths(paths), reading, progress)
