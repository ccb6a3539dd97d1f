"""A column of latencies as numbers. Each file has its own notation, and each person one unit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Chosen, Flags, Floats, Ints
from ..table import cells
from ..table.cells import Column

_DRESSED = r"^\[([^,]*)\]$|^(.*\d) ?(?:ms|s)$"  # PsychoPy's list of one key press, or a unit
_THOUSANDS = r"^[1-9]\d?[{}]\d{{3}}$"


@dataclass(frozen=True)
class Times:
    """Each row's time, held as codes, which takes far less memory in a large study."""

    codes: Ints  # -1 for an empty cell
    values: Floats

    def at(self, chosen: Chosen) -> Floats:
        return cells.looked_up(self.codes[chosen], self.values, np.nan)

    def where(self, flags: Flags, chosen: Chosen = slice(None)) -> Flags:
        """The rows whose value is flagged."""
        return cells.flagged(self.codes[chosen], flags)

    def thousandfold(self, rows: Flags) -> Times:
        codes = np.where(rows, self.codes + np.int32(len(self.values)), self.codes)
        return Times(codes, np.append(self.values, _thousandfold(self.values)))


def _thousandfold(values: Floats) -> Floats:
    return np.round(values * 1000, 8)  # rounding keeps 0.4 s exactly on the 400 ms threshold


def as_written(column: Column, files: Column) -> Times:
    """In a file of hundreds such as 845, "1,224" and "1.224" are thousands, not a little over one."""
    text = cells.labels_of(column)
    values = cells.label_numbers(column.categories)
    if np.isnan(values).any() and pc.any(pc.match_substring_regex(text, _DRESSED)).as_py():
        text = pc.replace_substring_regex(text, _DRESSED, r"\1\2")
        values = cells.label_numbers(pd.Index(pd.array(text, dtype="str")))
    times, hundreds = Times(column.codes, values), (values >= 100) & (values < 1000)
    if not (hundreds.any() and ((values >= 1) & (values < 100)).any()):
        return times

    def per_file(flags: Flags) -> Ints:
        return np.bincount(files.codes[times.where(flags)], minlength=len(files.categories))

    grouped = np.zeros(len(column), dtype=bool)
    for mark in ",.":
        marked = np.asarray(pc.match_substring(text, mark)) & ~np.isnan(values)
        may_group = _like(text, _THOUSANDS.format(mark)) & (values < 100) if marked.any() else marked
        if may_group.any():
            plainly = (per_file(hundreds) >= 3) & (per_file(marked & ~may_group & (values < 1000)) == 0)
            grouped |= times.where(may_group) & plainly[files.codes]
    return times.thousandfold(grouped) if grouped.any() else times


def _like(text: pa.Array, pattern: str) -> Flags:
    return np.asarray(pc.match_substring_regex(text, pattern))


def like_seconds(values: Floats) -> Flags:
    """A held key gives a few whole milliseconds, which are not seconds."""
    return (values > 0.1) & (values < 10) & np.not_equal(values, np.floor(values))


def in_milliseconds(times: Times, unit: str | None, ids: Ints) -> Times:
    if unit == "s":
        return Times(times.codes, _thousandfold(times.values))
    if unit != "mixed":
        return times
    person = ids + np.intp(1)
    timed = np.bincount(person, times.where(~np.isnan(times.values)))
    has_seconds = np.bincount(person, times.where(like_seconds(times.values))) > 0.05 * timed
    return times.thousandfold(has_seconds[person] & times.where(times.values < 100))


def units_of(times: Times, rows: Flags, ids: Ints) -> tuple[Flags, Flags] | None:
    """For each ID, whether these rows have times in seconds and in milliseconds. None if all are alike."""
    small, large = like_seconds(times.values), times.values >= 200
    if not (small.any() and large.any()):
        return None
    rows = rows & (ids >= 0)
    size = int(ids.max()) + 1
    seconds, milliseconds = (
        np.bincount(ids[rows & times.where(each)], minlength=size) for each in (small, large)
    )
    whole = np.bincount(
        ids[rows & times.where(large & (times.values == np.floor(times.values)))], minlength=size
    )
    # A long pause is no unit, but a whole number among fractions of a second is.
    return seconds >= np.maximum(3, 0.05 * milliseconds), (milliseconds > np.maximum(2, 0.05 * seconds)) | (
        whole > 0
    )
