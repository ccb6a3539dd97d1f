"""Inquisit's raw data: Millisecond's IAT, SC-IAT and Brief IAT templates, and labs' own scripts."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Flags
from ...settings import Columns, Condition, Measure, Rows
from ...table import FILE, Table, cells
from ...table.cells import Column
from ...table.names import Header
from ...tasks import TASKS, Kind
from ..proposals import file_stem, proposal, with_columns
from ..sheets import Sheet
from .inquisit_brief import brief_measures

_SUBJECT = ("subject", "subjectid", "script.subjectid")
_DATE, _TIME = ("date", "startdate", "script.startdate"), ("time", "starttime", "script.starttime")
_SCRIPT = ("script.filename", "scriptname")
_CONDITIONS = ("compatible", "incompatible")
_SINGLE_BLOCKS = r"^(target|attribute).*practice"
_UNLISTED = "not in the summary"

_IAT_NOTE = (
    "Inquisit's D is D1, positive when the compatible blocks are faster, so its sign is ours while those are "
    "A. After a trial over 10,000 ms it can differ from our D1 in the fifth decimal: Inquisit's SD is exact "
    "only for blocks of equal length. Inquisit also gives a D to people who quit or were too fast."
)
_SCIAT_NOTE = (
    "Inquisit's SC-IAT score is D1 on the two test blocks, positive when the compatible block is faster. It "
    "keeps trials under 350 ms, adds no error penalty and divides by the SD of all trials, so it is not "
    "Karpinski and Steinman's score. Inquisit also gives a score to people who quit or were too fast."
)
_BRIEF_NOTE = (
    "Inquisit computes a Brief IAT's D as it does an IAT's. "
    "The BIAT algorithm also holds latencies between 400 "
    "and 2,000 ms, so the two differ a little."
)
_TOOL_NOTES = {"iat": _IAT_NOTE, "sciat": _SCIAT_NOTE, "biat": _BRIEF_NOTE}


def recognises(sheet: Sheet) -> bool:
    header = Header(sheet.cells.column_names)
    return header.has("blockcode", "trialcode", "correct", "latency") and bool(header.find(*_SUBJECT))


def convert(table: Table) -> Table:
    frame, header = table.frame, Header(table.frame.columns)
    subject, stimulus = str(header.find(*_SUBJECT)), header.find("stimulusitem1", "stimulusitem")
    blocks, trials = (cells.column(frame, header[name]) for name in ("blockcode", "trialcode"))
    added = {} if header.has("category") else {"category": cells.relabel(trials, _without_side)}
    measures = brief_measures(table, subject) or _template(blocks, trials)

    scripts = _scripts(table, header)
    if scripts is not None and len(set(cells.counts(scripts).index) - {_UNLISTED}) > 1:
        added["script"] = scripts
        measures = [
            measure.replace(name=name if len(measures) == 1 else f"{measure.name} {name}", where=name)
            for measure in measures
            for name in sorted(cells.counts(scripts[cells.is_any_of(blocks, measure.blocks)]).index)
        ]

    roles = Columns(
        participant=(subject,),
        block=(header["blockcode"],),
        latency=header["latency"],
        accuracy=header["correct"],
        stimulus=stimulus,
        category=header.find("category") or "category",
        measure="script" if "script" in added else None,
        session=tuple(filter(None, (header.find(*_DATE), header.find(*_TIME)))) or (FILE,),
        block_number=header.find("blocknum"),
        tool_score=header.find("expressions.d", "d"),
    )
    drop = []
    if name := header.find("response"):
        response = cells.column(frame, name)
        # Quitting is logged as a correct response, with a latency.
        quits = dict.fromkeys(
            ["Ctrl+'Q'", *cells.counts(response[cells.matches(response, r"^ctrl\+")]).index]
        )
        drop = [Rows(column=name, value=value) for value in quits]
        accuracy = cells.numbers(cells.column(frame, header["correct"]))
        for at, measure in enumerate(measures):
            own = cells.is_any_of(blocks, measure.blocks)
            if measure.where:
                own &= cells.is_any_of(added["script"], [measure.where])
            corrected = _corrected(trials[own], response[own], accuracy[own] == 1, accuracy[own] == 0)
            measures[at] = measure.replace(errors_corrected=corrected)
    tool_notes = {_TOOL_NOTES[measure.kind]: None for measure in measures}
    return replace(
        table,
        frame=with_columns(frame, added),
        software="Inquisit",
        # Unlike the other programs, Inquisit may log a block's instruction as if it were a trial.
        proposal=proposal(frame, roles, measures, "ms").replace(drop=drop, drop_first_rows=None),
        tool_note=" ".join(tool_notes or [_IAT_NOTE]) if roles.tool_score else "",
    )


def _without_side(trial_code: str) -> str:
    """ "targetAleft" and "targetAright" are one category."""
    return re.sub(r"(?i)(?<=.)[ _.-]?(left|right)$", "", trial_code)


def _template(blocks: Column, trials: Column) -> list[Measure]:
    """The measures of Millisecond's templates. A lab's own block names are left to the general guess."""
    spelt = {cells.fold(label): str(label) for label in blocks.categories}

    def measure(kind: Kind, *endings: str) -> Measure:
        labels = {name: tuple(spelt.get(name + end, name + end) for end in endings) for name in _CONDITIONS}
        a, b = (Condition(name=name, practice=own[:-1], test=own[-1:]) for name, own in labels.items())
        return Measure(name=TASKS[kind].name, kind=kind, a=a, b=b)

    singles = [label for folded, label in spelt.items() if re.search(_SINGLE_BLOCKS, folded)]
    iat, sciat = measure("iat", "test1", "test2").replace(single_blocks=singles), measure("sciat", "test")
    codes = cells.counts(trials[cells.is_any_of(blocks, sciat.blocks)]).index
    targets = {code[:7] for code in cells.folded(codes) if code.startswith("target")}
    return [iat] * any(f"{name}test1" in spelt for name in _CONDITIONS) + [sciat] * (targets == {"targeta"})


def _corrected(trials: Column, response: Column, right: Flags, wrong: Flags) -> bool | None:
    """Where errors must be corrected, an error's row ends with the same key as a correct one of its kind."""
    kind = cells.groups(trials, response)
    share = np.bincount(trials.codes[right] + 1, minlength=len(trials.categories) + 1)[
        trials.codes[wrong] + 1
    ]
    same_key = np.bincount(kind[right], minlength=len(kind))[kind[wrong]] / np.maximum(share, 1)
    if wrong.any() and share.all() and (same_key > 0.95).all():
        return True
    return False if wrong.any() and share.all() and (same_key < 0.05).all() else None


def _scripts(table: Table, header: Header) -> Column | None:
    """Each row's script, from the raw file or from the summary's row for the same session."""
    if name := header.find(*_SCRIPT):
        return cells.relabel(cells.column(table.frame, name), file_stem)
    known: dict[tuple[str, ...], set[str]] = {}
    for summary in table.side:
        names = Header(summary.columns)
        if (script := names.find(*_SCRIPT)) and names.find(*_SUBJECT):
            for key, name in zip(_sessions(summary, names), summary[script], strict=True):
                for length in range(1, 4) if isinstance(name, str) else ():
                    known.setdefault(key[:length], set()).add(file_stem(name))
    if not known:
        return None
    session = cells.groups(*(cells.column(table.frame, name) for name in _session_names(header) if name))
    firsts = table.frame.iloc[np.unique(session, return_index=True)[1]]
    # A spreadsheet may have respelt the date or the time in one of the files; the ID alone often suffices.
    found = [
        known.get(key) or known.get(key[:2]) or known.get(key[:1], set()) for key in _sessions(firsts, header)
    ]
    return cells.from_codes(session, [next(iter(each)) if len(each) == 1 else _UNLISTED for each in found])


def _session_names(header: Header) -> list[str | None]:
    return [header.find(*names) for names in (_SUBJECT, _DATE, _TIME)]


def _sessions(frame: pd.DataFrame, header: Header) -> list[tuple[str, ...]]:
    """Each row's subject, date and time, without the leading zeros that Excel takes from the last two."""
    subject, date, time = (
        frame[name].astype("str").fillna("").tolist() if name else [""] * len(frame)
        for name in _session_names(header)
    )
    return [
        (who, day.lstrip("0"), hour.lstrip("0")) for who, day, hour in zip(subject, date, time, strict=True)
    ]
