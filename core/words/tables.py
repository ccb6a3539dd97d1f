"""The tables that this feature reads: pairs, norms and observed means."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..importers.files.sources import open_paths
from ..importers.reader import read_plain
from ..importers.sheets import Source
from ..settings import Reading
from ..table import cells

_PRECISION = re.compile(r"(^|[\W_])(sd|se|sem|std|var|ci|n|rat|raters|count|id)($|[\W_])", re.IGNORECASE)


def read_cells(source: str | Path | Source, *, may_lack_header: bool = False) -> tuple[pd.DataFrame, str]:
    """A file's table, as text indexed by row number, and the file's name."""
    if not isinstance(source, Source):
        if Path(source).is_dir():
            raise InputError("This is a folder.", "Name the file inside it.", str(source))
        source = open_paths([source])[0]
    return read_plain(source, Reading(header=None if may_lack_header else True)), source.name


def describes_precision(name: str) -> bool:
    """Whether a column's name marks it as bookkeeping: a spread, a count or an ID."""
    return bool(_PRECISION.search(name))


def holds_numbers(column: pd.Series) -> bool:
    """Whether most of what it holds are numbers, so that a stray text in it is a fault to report."""
    if pd.api.types.is_numeric_dtype(column):
        return bool(column.notna().any())
    text = _as_cells(column)
    return bool(np.isfinite(cells.numbers(text)).sum() > cells.not_numbers(text).sum())


def numbers(table: pd.DataFrame, name: str, where: str = "") -> pd.Series[float]:
    if name not in table:
        raise InputError(
            f"There is no column “{name}”.", f"The columns are {', '.join(map(str, table))}.", where
        )
    column = table[name]
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float).where(np.isfinite)
    text = _as_cells(column)
    if (faulty := cells.not_numbers(text)).any():
        row = int(faulty.argmax())
        place = f"{where}, row {table.index[row]}" if where else f"Pair {row + 1}"
        raise InputError(
            f"“{text[row]}” in the column “{name}” is not a number.", "Mend or empty the cell.", place
        )
    return pd.Series(cells.numbers(text), index=table.index, name=name)


def _as_cells(column: pd.Series) -> pd.Categorical:
    return pd.Categorical(column if isinstance(column.dtype, pd.CategoricalDtype) else column.astype("str"))
