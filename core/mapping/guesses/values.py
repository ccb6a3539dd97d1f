"""Guessing what a column's values mean: correct or wrong, and the unit."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from ...arrays import Flags
from ...settings import Mapping
from ...table import Table, cells
from ...table.names import mentions
from ..latencies import units_of
from ..rows import TableRows

_YES = "1 1.0 1,0 true t yes y wahr vero vrai verdadero verdadeiro waar ja si sì sí oui sim".split()
_NO = "0 0.0 0,0 false f no n falsch falso faux onwaar nein non nee não".split()
_RIGHT = (
    "correct right hit ok c corr corretto corretta richtig korrekt correcto correcta correto "
    "juste juist goed "
    "acierto"
).split()
_WRONG = (
    "incorrect wrong error err x errato errata errore sbagliato fehler incorrecto incorrecta "
    "incorreto errado "
    "erreur fout onjuist"
).split()
_UNANSWERED = ("timeout", "time out", "too slow", "no response", "noresponse")


def says_right_or_wrong(column: cells.Column) -> bool:
    """Whether its values are words such as "correct" and "incorrect", which need no name above them."""
    words = set(map(cells.fold, column.categories[:5].tolist())) - {"right", "c", "x", "ok"}
    return len(column.categories) < 4 and bool(words & set(_RIGHT)) and bool(words & set(_WRONG))


def guess_coding(table: Table, mapping: Mapping) -> Mapping:
    """What the accuracy column's values mean. Left open where its name and its content disagree."""
    if mapping.columns.accuracy is None:
        return mapping
    rows = TableRows(table, mapping)
    seen = cells.counts(rows.accuracy[rows.candidates] if mapping.columns.block else rows.accuracy)
    marks_errors = mentions("error", mapping.columns.accuracy)
    mapping = with_coding(mapping, seen, marks_errors, trust_name=False)
    if marks_errors and len(seen) == len(mapping.error_values) == 1 and seen.sum() < 0.3 * rows.timed.sum():
        return mapping.replace(correct_values=("",))  # only the errors are marked
    return mapping


def with_coding(mapping: Mapping, seen: pd.Series[int], marks_errors: bool, trust_name: bool) -> Mapping:
    counts = dict(zip(seen.index[:1_000].tolist(), seen.tolist(), strict=False))

    def among(words: Sequence[str]) -> list[str]:
        return [value for value in counts if cells.fold(value) in words]

    yes, no = (_NO, _YES) if marks_errors else (_YES, _NO)
    right, wrong = among(yes + _RIGHT), among(no + _WRONG)
    # People are mostly right, so more errors than correct answers means the coding is not what it seems.
    marked_only = marks_errors and not right  # the cells of correct trials are empty
    if not (trust_name or marked_only) and sum(map(counts.__getitem__, right)) < sum(
        map(counts.__getitem__, wrong)
    ):
        right, wrong = among(_RIGHT), among(_WRONG)
    return mapping.replace(correct_values=right, error_values=wrong, no_response_values=among(_UNANSWERED))


def guess_unit(rows: TableRows) -> Literal["ms", "s", "mixed"] | None:
    if not rows.columns.latency:
        return None
    if units := units_of(rows.written, rows.scored, rows.ids.codes):
        seconds, milliseconds = units
        if seconds.any() and milliseconds.any() and _each_has_a_reading(rows, seconds & milliseconds):
            return "mixed"
    step = 1 if np.count_nonzero(rows.scored) < 100_000 else 101  # a prime, so that no pattern keeps in step
    times = rows.written.at(np.flatnonzero(rows.scored[::step]) * step)
    times = times[~np.isnan(times)]
    typical = np.median(times) if len(times) else 0
    return "s" if 0.1 <= typical <= 5 else "ms" if 100 <= typical <= 10_000 else None


def _each_has_a_reading(rows: TableRows, has_both: Flags) -> bool:
    """Where one person has both units, only a spreadsheet's turning 1.041 into 1041 leaves no doubt."""
    values = rows.written.at(rows.scored & rows.timed & np.append(has_both, False)[rows.ids.codes])
    small, large = values[values < 1], values[values >= 1]
    if not (len(small) and len(large)):
        return not has_both.any()
    one_hump = np.median(small) > 0.3 and np.median(large) < 3_000
    return bool(
        one_hump
        and (np.round(small, 3) == small).all()
        and ((large >= 1000) & (large < 100_000) & (large % 1 == 0)).all()
    )
