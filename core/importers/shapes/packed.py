"""Trials packed into cells, with one row for each person: "1N598_2Y971", "512, 634, ..." or JSON."""

import json
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from ...table import Table, cells
from ...table.contents import like_counter, like_latencies
from ...table.names import role_of, words_of
from ...text import counted
from .. import limits
from ..exports.qualtrics import Survey, has_cells_like
from ..files.nested import trial_records
from ..sheets import Sheet
from .wide import GROUP, short_names, split_name

Fields = dict[str, list[str]]  # a cell's trials, field by field

_PACKED = r"^\D*(?:\d+\D+){7}\d"
_FEWEST_TRIALS = 8
_BETWEEN_TRIALS = "\n|;_ ,\t"
_BETWEEN_FIELDS = re.compile(r"[\s|;_,:/]+")
_FIELD = re.compile(r"-?\d+(?:\.\d+)?|[^\W\d]+")
_RIGHT, _WRONG = {"y", "c", "true", "correct"}, {"n", "x", "false", "incorrect", "error", "wrong"}
# How the survey tool qualtrics_iat lists its blocks' pairings.
_PAIRINGS = {"p+": "congruent", "n-": "congruent", "p-": "incongruent", "n+": "incongruent"}


def may_hold_trials(sheet: Sheet) -> bool:
    return has_cells_like(sheet, _PACKED) and any(
        _is_timed(_fields(text or ""))
        for each in sheet.cells.columns
        for text in each.chunk(0).dictionary[:5].to_pylist()
    )


def from_cells(table: Table) -> Table:
    """One row for each trial. Columns whose names differ only in a role, as rt3 and acc3, are one block's."""
    unpacked = {name: _unpacked(name, column.categories) for name, column in table.columns.items()}
    unpacked = {name: own for name, own in unpacked.items() if own}
    blocks: dict[str, list[str]] = {}
    for name in sorted(unpacked, key=lambda name: [int(each) for each in re.findall(r"\d{1,9}", name)][-1:]):
        blocks.setdefault(_role_and_rest(name)[1], []).append(name)
    blocks = {
        rest: names for rest, names in blocks.items() if any(any(map(_is_timed, unpacked[n])) for n in names)
    }
    if not blocks:
        return table

    respondent, block, damaged = list[int](), list[int](), list[tuple[int, str]]()
    fields: dict[str, list[str | None]] = {}
    for row in range(len(table.frame)):
        start = len(respondent)
        for number, names in enumerate(blocks.values()):
            filled = {
                name: unpacked[name][code] for name in names if (code := table.columns[name].codes[row]) >= 0
            }
            own = {
                _title(name, field): values for name, cell in filled.items() for field, values in cell.items()
            }
            lengths = set(map(len, own.values()))
            if len(lengths) == 1 and all(filled.values()):
                for field, values in own.items():
                    before = fields.setdefault(field, [])
                    before += [*[None] * (len(respondent) - len(before)), *values]
                respondent += [row] * max(lengths)
                block += [number] * max(lengths)
            elif filled:
                damaged.append((row, names[0]))
        if len(respondent) == start:  # one empty row keeps them in the account
            respondent.append(row)
            block.append(-1)
        limits.check(len(respondent), limits.MAX_TRIALS_IN_CELLS, "trials", table.name)

    everyone = np.arange(len(respondent))
    columns = _named(
        {
            name: cells.from_codes(everyone, [*own, *[None] * (len(everyone) - len(own))])
            for name, own in fields.items()
        }
    )
    if len(blocks) > 1:
        labels = short_names(list(blocks))
        columns[GROUP] = cells.from_codes(np.array(block), labels)
        columns |= _listed_by_block(table, labels, np.array(respondent), np.array(block))
    survey = Survey(table, [name for names in blocks.values() for name in names])
    long = survey.trials(np.array(respondent), columns, describe=True)
    note = (
        f"The cells of {counted(sum(map(len, blocks.values())), 'column')} held many trials each. "
        "Each trial now has a row."
    )
    return survey.with_damage(replace(long, notes=(*table.notes, note)), damaged)


def _unpacked(name: str, texts: pd.Index) -> list[Fields]:
    """The fields of each of a column's cells: none where they are not its usual ones, or it has no lists."""
    first = [_fields(text) for text in texts[:5].tolist()]
    if not any(first):
        return []
    # Under a role's name, "test_compatible" is one value and not two fields.
    is_plain = _role_and_rest(name)[0] is not None and not any(
        len(each) > 1 and _is_timed(each) for each in first
    )
    found = [_plain_list(text) if is_plain else _fields(text) for text in texts.tolist()]
    usual = Counter(tuple(each) for each in found if each).most_common(1)
    return [each if usual and each.keys() >= set(usual[0][0]) else {} for each in found]


def _plain_list(text: str) -> Fields:
    text = re.sub(r"""["']""", "", text.strip("[] ,;"))
    mark = next((mark for mark in "\n|;,\t _" if text.count(mark) >= _FEWEST_TRIALS - 1), None)
    return {"": [value.strip() for value in text.split(mark)]} if mark else {}


def _role_and_rest(name: str) -> tuple[str | None, str]:
    found = split_name(name)
    if found and (found[0] != "block" or not re.search(r"\d", found[1])):
        return found
    return None, " ".join(
        word for word in words_of(name) if word.lower() not in ("responses", "trials", "data")
    )


def _title(column: str, field: str) -> str:
    """A cell that is one plain list is called after its column's role."""
    return field or _role_and_rest(column)[0] or words_of(column)[-1].lower()


def _fields(text: str) -> Fields:
    """Nothing if the text is no regular list. The one field of a plain list is called ""."""
    text = text.strip()
    if text.count("{") >= _FEWEST_TRIALS:
        try:
            records = trial_records(json.loads(text))
        except ValueError, RecursionError:
            return {}
        keys = list(dict.fromkeys(key for record in records for key in record))[:50]
        return {key: ["" if each.get(key) is None else str(each[key]) for each in records] for key in keys}
    text = re.sub(r"""[\["']""", "", re.sub(r"\]\s*,\s*\[", "\n", text)).strip("] ")
    for mark in (mark for mark in _BETWEEN_TRIALS if text.count(mark) >= _FEWEST_TRIALS - 1):
        pieces = [
            piece for piece in (each.strip(" ,\r") for each in text.split(mark)) if piece not in ("", "END")
        ]
        trials = [_BETWEEN_FIELDS.split(piece) for piece in pieces]
        if all(len(each) == 1 for each in trials) and all(
            re.match(r"\d+[^\W\d]\d", piece) for piece in pieces
        ):
            trials = [_FIELD.findall(piece) for piece in pieces]
        if len(trials) >= _FEWEST_TRIALS and len(set(map(len, trials))) == 1:
            if len(trials[0]) > 1:
                return {f"field {at}": list(own) for at, own in enumerate(zip(*trials, strict=True), start=1)}
            return _in_turns([each[0] for each in trials])
    return {}


def _in_turns(values: list[str]) -> Fields:
    """One long list may go round the fields: stimulus, accuracy, latency, stimulus, and so on."""
    timed = [at for at, value in enumerate(values) if re.fullmatch(r"[1-9]\d{2,}(\.\d+)?|\d+\.\d+", value)]
    period = Counter(np.diff(timed).tolist()).most_common(1)[0][0] if len(timed) >= _FEWEST_TRIALS else 1
    if period == 1:
        return {"": values}
    return {} if len(values) % period else {f"field {at + 1}": values[at::period] for at in range(period)}


def _is_timed(fields: Fields) -> bool:
    """Loosely, since one cell is short: the mapping's checks see all the values."""
    for values in fields.values():
        numbers = np.array([float(each) for each in values[:60] if re.fullmatch(r"\d+(\.\d+)?", each)])
        if len(set(numbers)) >= _FEWEST_TRIALS - 1 and (np.diff(numbers) < 0).any():
            middle = np.median(numbers)
            if 200 <= middle <= 5_000 or (0.2 <= middle <= 5 and (numbers % 1).any()):
                return True
    return False


def _named(columns: dict[str, cells.Column]) -> dict[str, cells.Column]:
    """Fields take a role's name where their values leave no doubt. The others are asked about."""
    named: dict[str, cells.Column] = {}
    for name, column in columns.items():
        column = cells.relabel(column, lambda label: label or None)
        values, words = cells.numbers(column), {cells.fold(label) for label in column.categories[:10]}
        title = name
        if name.startswith("field "):
            if words <= _RIGHT | _WRONG and words & _RIGHT:
                title = "correct"
            elif like_counter(values):
                title = "trial"
            elif like_latencies(values):
                title = "latency"
        taken = title != name and any(role_of(other) == title for other in (*named, *columns))
        named[name if taken else title] = column
    return named


def _listed_by_block(
    table: Table, labels: list[str], respondent: np.ndarray, block: np.ndarray
) -> dict[str, cells.Column]:
    """A cell such as "nx|x-|n-|n-|x+|n+|n+" has an entry for each numbered block."""
    numbers = pd.to_numeric(pd.Series(labels).str.extract(r"(\d+)$", expand=False)).to_numpy(float)
    for name, column in table.columns.items():
        lists = [text.split("|") for text in column.categories[:1_000].tolist()]
        if (
            lists
            and len(lists) == len(column.categories)
            and {len(each) for each in lists} == {numbers.max()} != {1}
        ):
            entries = [
                _PAIRINGS.get(each[int(at) - 1], each[int(at) - 1]) for each in lists for at in numbers
            ]
            own = column.codes[respondent].astype(np.intp)
            codes = np.where((own < 0) | (block < 0), -1, own * len(labels) + block)
            return {f"{name} of the block": cells.from_codes(codes, entries)}
    return {}
