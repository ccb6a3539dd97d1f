"""Sittings that only their dates tell apart, as when PsychoPy's session number was left at 001."""

import re
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..errors import InputError
from ..table import cells
from ..table.cells import Column
from ..table.stretches import changes, lengths
from .columns import SITTING

if TYPE_CHECKING:
    from .rows import TableRows

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# With the year first, nobody can mistake the day for the month.
_DATE = re.compile(rf"(?i)(\d{{4}})[-_/](\d\d|{'|'.join(_MONTHS)})[-_/](\d\d)(\D.*)?")


def date_column(rows: TableRows) -> str | None:
    for name in rows.columns.session:
        if name in rows.table.columns and all(map(_DATE.fullmatch, rows.table.columns[name].categories)):
            return name
    return None


def _moment(text: str) -> tuple[int, ...]:
    parts = _DATE.fullmatch(text.lower())
    assert parts
    month = _MONTHS.index(parts[2]) + 1 if parts[2] in _MONTHS else parts[2]
    return tuple(map(int, (parts[1], month, parts[3], *re.findall(r"\d{1,9}", parts[4] or ""))))


def sittings(rows: TableRows) -> Column:
    """Each row's sitting. It is empty for someone with more dates than most, who may have restarted any."""
    if not (name := date_column(rows)):
        problem = f'"{SITTING}" needs a session column of dates that begin with the year, such as 2026-03-02.'
        raise InputError(problem, "Add a column that names the sitting.", rows.table.name)
    dates = rows.table.columns[name]
    rank = np.argsort(sorted(range(len(dates.categories)), key=lambda at: _moment(dates.categories[at])))
    opens = changes(rows.ids.codes, dates.codes)
    parts = pd.DataFrame({"person": rows.ids.codes[opens], "when": cells.per_row(dates[opens], rank, -1)})
    by_person = parts[(parts >= 0).all(axis=1)].groupby("person")["when"]
    usual = int(by_person.nunique().mode().to_numpy().max(initial=1))
    place = by_person.rank(method="dense").where(by_person.transform("nunique") <= usual)
    codes = place.reindex(parts.index).fillna(0).to_numpy(np.int32) - 1
    return cells.from_codes(codes, [f"sitting {nth + 1}" for nth in range(usual)]).repeat(lengths(opens))
