"""Columns of categorical text, and what they mean.

Each function works on a column's distinct values and spreads the answer by code, so its cost hardly
grows with the number of rows.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..arrays import Chosen, Flags, Floats, Ints, each_piece, pieces
from ..settings.mapping import JOINER
from .stretches import changes, combined, lengths

Column = pd.Categorical

# How programs spell "nothing here" in a column of numbers or of accuracy.
MISSING = ("", "na", "n/a", "nan", "null", "none", "undefined", ".", "-", "--", "#n/a", "#null!", "[]")

_PADDING = " \t\r\n\0\xa0\u200b\u202f\u3000\ufeff"
_WHOLE = r"(?i)^(-?\d+([.,]00?)?|na|nan|)$"
_FULL_STOP = r"([^.])\.$"
_FEW = 4  # labels, for which a pass over the codes each beats one pass that indexes by them
_LARGEST = 1e100  # so that squares stay finite
_RESPELT = r"^[-+]?[\d.]*[−, \x{a0}\x{202f}'’]\d|^-?\d+\.\d+\."  # what may be a number in another spelling
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?$"


def column(frame: pd.DataFrame, name: str) -> Column:
    values = frame[name].array
    assert isinstance(values, pd.Categorical)
    return values


def from_codes(codes: Ints, labels: Sequence[str | None] | pd.Index) -> Column:
    """A column from codes (-1 is empty) and labels, which may repeat or be missing."""
    merged, distinct = pd.Series(labels, dtype="str").factorize()
    return _recoded(codes, merged, pd.Index(distinct))


def _recoded(codes: Ints, new_codes: Ints, distinct: pd.Index) -> Column:
    if len(distinct) < len(new_codes):
        smallest = np.min_scalar_type(-len(distinct) - 2)
        codes = looked_up(codes, new_codes.astype(smallest), -1)
    return pd.Categorical.from_codes(codes, distinct, validate=False)


def _keeping(codes: Ints, labels: pd.Index, kept: Flags) -> Column:
    """A column with only some of these distinct labels; rows that had another are empty."""
    return _recoded(codes, np.where(kept, np.cumsum(kept) - 1, -1), labels if kept.all() else labels[kept])


def without_unused(cells: Column) -> Column:
    used = np.zeros(len(cells.categories) + 1, dtype=bool)
    used[cells.codes] = True
    return _keeping(cells.codes, cells.categories, used[:-1])


def from_arrow(cells: pa.ChunkedArray | pa.Array) -> Column:
    """A column from Arrow text or its dictionary, without outer spaces and with empty cells missing."""
    if not pa.types.is_dictionary(cells.type):
        cells = pc.dictionary_encode(cells)
    if isinstance(cells, pa.ChunkedArray):
        # The labels of all chunks together may need wider codes than those of any one.
        wide = pa.dictionary(pa.int32(), cells.type.value_type)
        cells = cells.chunk(0) if cells.num_chunks == 1 else cells.cast(wide).combine_chunks()
    indices = cells.indices.fill_null(-1) if cells.null_count else cells.indices  # filling copies them
    codes, tidy = indices.to_numpy(), _tidied(cells.dictionary)
    labels, filled = (
        pd.Index(pd.array(tidy, dtype="str")),
        np.asarray(pc.not_equal(tidy, "").fill_null(False)),
    )
    if tidy.equals(cells.dictionary):
        return _keeping(codes, labels, filled)
    return from_codes(codes, labels.where(filled))


def _tidied(labels: pa.Array) -> pa.Array:
    """Without the differences that nobody sees or means."""
    labels = pc.utf8_trim(labels, _PADDING)
    if not pc.all(pc.string_is_ascii(labels), min_count=0).as_py():
        full_width = pc.match_substring_regex(labels, r"^[ -~\x{ff01}-\x{ff5e}]+$")
        labels = pc.if_else(full_width, pc.utf8_normalize(labels, "NFKC"), pc.utf8_normalize(labels, "NFC"))
    # R, pandas and SPSS write a column of IDs or block numbers as 12.0, in the files where it has a gap.
    if all(pc.all(pc.match_substring_regex(some, _WHOLE)).as_py() for some in (labels[:5], labels)):
        return pc.replace_substring_regex(labels, r"[.,]00?$", "")
    return labels


def labels_of(cells: Column) -> pa.Array:
    labels = pa.array(cells.categories, pa.large_string())
    return labels.combine_chunks() if isinstance(labels, pa.ChunkedArray) else labels


def take(cells: Column, rows: Ints) -> Column:
    """The cells at these positions; -1 gives an empty one."""
    return pd.Categorical.from_codes(looked_up(rows, cells.codes, -1), dtype=cells.dtype, validate=False)


def reordered(frame: pd.DataFrame, order: Ints) -> pd.DataFrame:
    """`frame.take`, which would first copy the order, and then the row numbers, at eight bytes a row."""
    index = frame.index
    in_one_run = isinstance(index, pd.RangeIndex) and index.step == 1
    numbers = pd.Index(order + int(index[0]) if in_one_run else index.to_numpy(np.int32)[order], copy=False)

    def moved(cells: Column) -> Column:
        """A column that only describes the people, or the study, often stays as it is."""
        codes = cells.codes
        stays = (
            np.array_equal(codes.take(order[piece]), codes[piece]) for piece in pieces(len(order), 1 << 16)
        )
        return cells if all(stays) else take(cells, order)

    return pd.DataFrame({name: moved(column(frame, name)) for name in frame.columns}, numbers, copy=False)


def per_row(cells: Column, per_label: NDArray[Any], empty: object) -> NDArray[Any]:
    """For each row, the entry of its label; `empty` where it has none."""
    return looked_up(cells.codes, per_label, empty)


def looked_up(codes: Ints, per_label: NDArray[Any], empty: object) -> NDArray[Any]:
    entries = np.append(per_label, np.array(empty, dtype=per_label.dtype))
    result = np.empty(len(codes), dtype=entries.dtype)
    each_piece(lambda piece: entries.take(codes[piece], out=result[piece], mode="wrap"), len(codes))
    return result


def relabel(cells: Column, rename: Callable[[str], str | None]) -> Column:
    return from_codes(cells.codes, [rename(label) for label in cells.categories])


def fold(text: str) -> str:
    """The form in which labels are compared."""
    lower = text.strip().lower()
    return re.sub(_FULL_STOP, r"\1", lower) if lower.endswith(".") else lower


def folded(labels: pd.Index) -> pd.Index:
    """`fold` for many labels at once."""
    lower = labels.str.lower()
    return lower.str.replace(_FULL_STOP, r"\1", regex=True) if lower.str.endswith(".").any() else lower


def is_any_of(cells: Column, values: Iterable[str]) -> Flags:
    """The rows that hold one of these values, whatever their case."""
    wanted = {fold(value) for value in values}
    return with_label(cells, among(cells.categories, wanted), "" in wanted)


def among(labels: pd.Index, folded_values: Collection[str]) -> Flags:
    """Which labels are one of these. For a few, plain Python is ten times quicker than pandas."""
    if len(labels) > 100:
        return folded(labels).isin(folded_values)
    return np.array([fold(label) in folded_values for label in labels.tolist()], dtype=bool)


def with_label(cells: Column, labels: Flags, empty: bool = False) -> Flags:
    """`per_row` for flags."""
    return flagged(cells.codes, labels, empty)


def flagged(codes: Ints, labels: Flags, empty: bool = False) -> Flags:
    """Comparing codes is ten times faster than looking them up, if few stand out."""
    flags = np.append(empty, labels)
    usual = 2 * np.count_nonzero(flags) > len(flags)
    exceptions = np.flatnonzero(flags != usual) - 1
    if len(exceptions) > _FEW:
        return looked_up(codes, labels, empty)
    result = np.empty(len(codes), dtype=bool)

    def flag(piece: slice) -> None:
        result[piece] = usual
        for code in exceptions.tolist():
            result[piece] ^= codes[piece] == code

    each_piece(flag, len(codes), 1 << 19)
    return result


def matches(cells: Column, pattern: str) -> Flags:
    """The rows in whose text a regular expression is found, whatever its case."""
    found = pc.match_substring_regex(labels_of(cells), pattern, ignore_case=True)
    return with_label(cells, np.asarray(found))


def only(cells: Column, rows: Flags) -> Column:
    """The same column, empty outside these rows."""
    return pd.Categorical.from_codes(np.where(rows, cells.codes, -1), dtype=cells.dtype, validate=False)


def first_filled(columns: Sequence[Column]) -> Column:
    """For each row, the first of these cells that holds something."""
    result = columns[0]
    for other in columns[1:]:
        theirs = np.where(other.codes < 0, -1, other.codes.astype(np.int32) + len(result.categories))
        codes = np.where(is_any_of(result, MISSING), theirs, result.codes)
        result = from_codes(codes, result.categories.append(other.categories))
    return result


def groups(*columns: Column | Ints) -> Ints:
    """A number for each combination of cells, counted from 0 in the order of their first rows."""
    codes = [each.codes if isinstance(each, Column) else each for each in columns]
    opens = changes(*codes)
    return np.repeat(pd.factorize(combined(*(each[opens] for each in codes)))[0], lengths(opens))


def counts(cells: Column) -> pd.Series[int]:
    """How many rows hold each label that occurs."""
    rows = label_counts(cells.codes, len(cells.categories))
    return pd.Series(rows[rows > 0], cells.categories[rows > 0])


def present(cells: Column, rows: Chosen = slice(None)) -> list[str]:
    """The labels that occur in these rows."""
    labels = cells.categories
    return list(labels[label_counts(cells.codes[rows], len(labels)) > 0].tolist())


def label_counts(codes: Ints, labels: int) -> Ints:
    """In pieces, because NumPy would first copy millions of one-byte codes at eight bytes each."""

    def count(piece: slice) -> Ints:
        if labels <= _FEW:
            rows = [np.count_nonzero(codes[piece] == code) for code in range(labels)]
            return np.array(rows, dtype=np.intp)
        return np.bincount(codes[piece] + np.intp(1), minlength=labels + 1)[1:]

    return sum(each_piece(count, len(codes), max(1 << 16, 16 * labels)), np.zeros(labels, dtype=np.intp))


def joined(columns: Sequence[Column]) -> Column:
    """One label from several columns. It is empty only where they all are."""
    return reduce(_joined, columns)


def _joined(one: Column, other: Column) -> Column:
    left, right = ["", *one.categories], ["", *other.categories]
    found, places = [np.empty(0, dtype=np.int64)], np.empty(len(one), dtype=np.int32)
    known = 0
    for piece in pieces(len(one), 1 << 20):
        own, pairs = pd.factorize((one.codes[piece] + np.int64(1)) * len(right) + other.codes[piece] + 1)
        places[piece], known = own + known, known + len(pairs)
        found.append(pairs)
    codes, pairs = pd.factorize(np.concatenate(found))
    parts = ((left[pair // len(right)], right[pair % len(right)]) for pair in pairs.tolist())
    merged = from_codes(codes, [JOINER.join(both) if any(both) else None for both in parts])
    return take(merged, places)


def numbers(cells: Column) -> Floats:
    """Each row's number, with decimal commas understood; NaN for anything else."""
    return per_row(cells, label_numbers(cells.categories), np.nan)


def not_numbers(cells: Column) -> Flags:
    """The rows that hold text where a number or nothing was expected."""
    labels = cells.categories
    return with_label(cells, np.isnan(label_numbers(labels)) & ~among(labels, MISSING))


def label_numbers(labels: pd.Index) -> Floats:
    text = pa.array(labels, pa.large_string())
    values = _parse(text)
    if not np.isnan(values).any():
        return values
    if not pc.any(pc.match_substring_regex(text, _RESPELT)).as_py():
        return values
    text = pc.replace_substring(text, "−", "-")
    for _ in range(2):
        text = pc.replace_substring_regex(text, r"^(-?\d+)[ \x{a0}\x{202f}'’](\d{3})", r"\1\2")
    # A mark groups thousands only if the column shows it: it comes twice in a number, or before the other.
    for mark, other in (",.", ".,"):
        grouped = pc.match_substring_regex(text, rf"^-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d+)?$")
        plainly = pc.and_(grouped, pc.match_substring_regex(text, rf"[{mark}].*[.,]"))
        if pc.any(plainly).as_py():
            as_decimal = pc.any(pc.and_not(pc.match_substring_regex(text, rf"^-?\d*[{mark}]\d+$"), grouped))
            text = pc.if_else(
                plainly if as_decimal.as_py() else grouped, pc.replace_substring(text, mark, ""), text
            )
    return _parse(pc.replace_substring(text, ",", "."))


def _parse(text: pa.Array) -> Floats:
    try:
        parsed = pc.cast(text, pa.float64())
    except pa.ArrowInvalid:
        parsed = pc.cast(pc.if_else(pc.match_substring_regex(text, _NUMBER), text, None), pa.float64())
    values: Floats = parsed.to_numpy(zero_copy_only=False)
    return np.where(np.abs(values) < _LARGEST, values, np.nan)
