"""MinnoJS: a CSV of trials for each participant, alone or inside one cell of a Qualtrics export."""

import csv
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ...arrays import Ints
from ...errors import InputError
from ...settings import Columns, Rows
from ...table import FILE, Table, cells
from ...table.names import Header, named_like
from .. import limits
from ..files.layout import distinct_names
from ..proposals import proposal, with_columns
from ..sheets import TEXT, Sheet
from .pairings import BLOCK, by_pairing
from .qualtrics import Survey, has_cells_like

_NEEDED = ("block", "trial", "cond", "err", "rt")
_LOG = r"^\W*block\W+trial\W[^\n]*\bcond\b[^\n]*\berr\W+rt\b"
# Saved through DataPipe, the same facts have Minno's inner names.
_DATA_PIPE = {
    "block": "data.block",
    "trial": "trial_id",
    "cond": "data.condition",
    "err": "data.score",
    "rt": "latency",
    "cat": "stimuli",
    "stim": "media",
}
_DATA_PIPE_NEEDED = [_DATA_PIPE[name] for name in _NEEDED]
_CLOSING_TRIAL = "999"
_QUESTION, _SCORE = "question", "minno d"

_TOOL_NOTE = (
    "MinnoJS rounds its d to two decimals and drops trials under 400 ms, like D2. For an IAT its sign is the "
    "opposite of ours when A is the compatible pairing. Its scripts quiat9 and quiat10 also pool practice "
    "and test blocks, where D2 averages them. An ST-IAT's d adds no error penalty, and is positive when the "
    "target is faster with the right-hand attribute. People with many trials under 150 ms get no d."
)


def recognises(sheet: Sheet) -> bool:
    header = Header(sheet.cells.column_names)
    return _is_log(header) or header.has(*_DATA_PIPE_NEEDED) or has_cells_like(sheet, _LOG)


def _is_log(header: Header) -> bool:
    return header.has(*_NEEDED, "cat", "resp")


def convert(table: Table) -> Table:
    frame = table.frame
    if _is_log(table.header) or table.header.has(*_DATA_PIPE_NEEDED):
        participant = next(iter(named_like("participant", list(frame.columns))), FILE)
        run = cells.groups(cells.column(frame, participant), cells.column(frame, FILE))
        return _with_proposal(replace(table, software="MinnoJS"), participant, run, session=(FILE,))
    names = [name for name in frame.columns if cells.matches(cells.column(frame, name), _LOG).any()]
    survey = Survey(table, names)
    trials, run = _unpacked(survey, names)
    return _with_proposal(replace(trials, software="Qualtrics with MinnoJS"), survey.id_name, run, session=())


def _with_proposal(table: Table, participant: str, run: Ints, session: tuple[str, ...]) -> Table:
    frame, header = table.frame, Header(table.frame.columns)
    if not header.has(*_NEEDED):
        header.columns |= {name: header[own] for name, own in _DATA_PIPE.items() if header.has(own)}
    block, trial, cond = (cells.column(frame, header[name]) for name in _NEEDED[:3])
    closing = cells.is_any_of(trial, [_CLOSING_TRIAL])
    several = _QUESTION in frame and not session and len(cells.counts(cells.column(frame, _QUESTION))) > 1
    stated = header.find("comp")
    paired = by_pairing(
        cells.only(cond, ~closing),
        block,
        [run],
        cells.column(frame, _QUESTION) if several else None,
        cells.is_any_of(cells.column(frame, stated), ["compatible"]) if stated else None,
    )
    added = dict(paired.columns)
    if header.has("d"):
        scores = cells.column(frame, header["d"])
        by_run = np.full(run.max() + 1, -1)
        by_run[run[closing]] = scores.codes[closing]
        added[_SCORE] = cells.from_codes(by_run[run], scores.categories)
    roles = Columns(
        participant=(participant,),
        block=(BLOCK,),
        latency=header["rt"],
        accuracy=header["err"],
        stimulus=header.find("stim"),
        category=header.find("cat"),
        measure=_QUESTION if several else None,
        session=session,
        block_number=header["block"],
        tool_score=_SCORE if _SCORE in added else None,
    )
    # Minno's ST-IAT script has errors corrected, and adds no penalty itself.
    measures = [
        each.replace(errors_corrected=True) if each.task.asks_correction == "if_suggested" else each
        for each in paired.measures
    ]
    mapping = proposal(frame, roles, measures, "ms", marks_errors=True)
    return replace(
        table,
        frame=with_columns(frame, added),
        proposal=mapping.replace(drop=[Rows(column=header["trial"], value=_CLOSING_TRIAL)]),
        tool_note=_TOOL_NOTE if _SCORE in added else "",
        block_numbers=header["block"],
        notes=(*table.notes, *paired.notes),
    )


def _unpacked(survey: Survey, names: list[str]) -> tuple[Table, Ints]:
    """The logs in these columns as one table, and each row's log. A missing or damaged log is one row."""
    texts = survey.table.frame[names].to_numpy(object).ravel()
    by_header: dict[str, dict[int, str]] = {}
    for number, text in enumerate(texts):
        if isinstance(text, str) and re.match(_LOG, text, re.IGNORECASE):
            header, _, body = _tidied(text).partition("\n")
            if body.count('"') % 2 == 0:
                by_header.setdefault(header.lower(), {})[number] = body
    lines = sum(body.count("\n") for bodies in by_header.values() for body in bodies.values())
    limits.check(lines, limits.MAX_TRIALS_IN_CELLS, "trials", survey.table.name)
    limits.check(len(by_header), 50, "kinds of MinnoJS log", survey.table.name)
    parts = [part for header, bodies in by_header.items() if (part := _read_logs(header, bodies))]
    if not parts:
        problem = "Every respondent's MinnoJS trials are cut off or damaged."
        raise InputError(problem, "Export the data again as CSV, with line breaks kept.", survey.table.name)
    unread = np.setdiff1d(np.arange(len(texts)), np.concatenate([part[" log"].unique() for part in parts]))
    logs = pa.concat_tables([*parts, pa.table({" log": unread})], promote_options="default")
    order = np.argsort(logs[" log"].to_numpy(), kind="stable")
    run = logs[" log"].to_numpy()[order]
    columns = {name: cells.from_arrow(logs[name])[order] for name in logs.column_names[1:]}
    trials = survey.trials(
        run // len(names), columns | {_QUESTION: cells.from_codes(run % len(names), names)}
    )
    damaged = [
        (at // len(names), names[at % len(names)]) for at in map(int, unread) if isinstance(texts[at], str)
    ]
    return survey.with_damage(trials, damaged), run


def _tidied(log: str) -> str:
    """Qualtrics may double the quotation marks once more, and on request turns line breaks into spaces."""
    if re.match(r'[^"]*""[^",\r\n]', log):
        log = log.replace('""', '"')
    if "\n" not in log and "\r" not in log:
        return re.sub(r" +(?=\d+,\d+,)", "\n", log)
    return re.sub(r"\r\s*", "\n", log) if "\r" in log else log


def _read_logs(header: str, bodies: dict[int, str]) -> pa.Table | None:
    """Logs with one header, without the damaged ones. Column " log" has each row's key in `bodies`."""
    names = [name.strip('" ') for name in header.split(",")]
    if not Header(names).has(*_NEEDED) or len(names) > 50:
        return None
    damaged: set[int] = set()
    ragged: list[list[str]] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged.extend(csv.reader([row.text[:100_000].replace("\n", " ")]))
        return "skip"

    # Some scripts write more empty cells in each row than their header has names.
    first_rows = (next(csv.reader([body[:2_000].partition("\n")[0]]), []) for body in bodies.values())
    width = min(max(len(names), int(pd.Series(map(len, first_rows)).mode()[0])), len(names) + 5)
    names = [" log", *distinct_names(names, width)]
    text = "\n".join(f"{key}," + body.replace("\n", f"\n{key},") for key, body in bodies.items())

    def read(text: str) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=64 << 20),
            pyarrow.csv.ParseOptions(newlines_in_values=True, invalid_row_handler=set_aside),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT) | {" log": pa.int64()}),
        )

    try:
        rows = read(text)
    except pa.ArrowInvalid:
        return None
    closing = []
    for row in ragged:
        if row[2:3] == [_CLOSING_TRIAL]:
            closing.append([*row, *[""] * len(names)][: len(names)])
        elif row[0].isdigit() and any(row[1:]):
            damaged.add(int(row[0]))
    if closing:
        columns = [pa.array(values) for values in zip(*closing, strict=True)]
        rows = pa.concat_tables([rows, pa.table(columns, names=names).cast(rows.schema)])
    rows = rows.filter(~np.isin(rows[" log"].to_numpy(), list(damaged)))
    return rows if rows.num_rows else None
