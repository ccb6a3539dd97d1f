"""From sheets to one table, with an account of every file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd

from .. import memory
from ..errors import InputError
from ..progress import Progress, silent
from ..settings import Reading
from ..table import FILE, TRIALS, VARIABLES, FileAccount, Table
from ..table.cells import counts, from_arrow, relabel
from ..table.names import mentions, named_like, plain
from ..text import counted, some_of
from .exports.formats import FORMATS, ExportFormat
from .exports.qualtrics import with_previews, without_extra_headers
from .files.filetypes import from_frame, read_sheets
from .files.opening import Opened, checksums, open_sources
from .shapes.packed import from_cells, may_hold_trials
from .shapes.wide import from_columns, has_trial_columns, with_loops
from .sheets import Sheet, Source
from .stack import stack, without_margins

_AS_FOUND = Reading()
_TRIED = 5  # of the sheets that share a header, to recognise their format
_LOOKED_AT = 5_000  # rows

Names = tuple[str, ...]

# No IAT is this short, so a file with fewer rows for each ID describes people and not trials.
_FEWEST_TRIALS = 4
_SHORTEST_TASK = 24


def read_table(sources: Sequence[Source], reading: Reading = _AS_FOUND, progress: Progress = silent) -> Table:
    """Read trial files and zips. A file that cannot be read is left out by name, if any other can be."""
    with reading_table(sources, reading, progress) as table:
        return table


@contextmanager
def reading_table(sources: Sequence[Source], reading: Reading, progress: Progress) -> Iterator[Table]:
    """The table gets its checksums when the block ends, so that they are worked out beside other work."""
    # In steps, so that the sheets are let go before the table is converted.
    table, convert = _stacked(open_sources(sources, reading, progress))
    progress(0.75, "Finding the trials")
    memory.tidy_after(len(table.frame))
    table = replace(convert(table), checksums=[])
    with checksums(sources) as sums:
        yield table
        table.checksums.extend(sums())


def table_from_frame(frame: pd.DataFrame, name: str = "data frame") -> Table:
    table, convert = _stacked(Opened([from_frame(name, frame, "table in memory")]))
    return replace(convert(table), in_memory=True)


def read_plain(source: Source, reading: Reading = _AS_FOUND) -> pd.DataFrame:
    """A table that holds no trials, such as ratings or word pairs: the first in the file, as text."""
    return stack([without_extra_headers(read_sheets(source, reading)[0])])[0].drop(columns=FILE)


def _stacked(opened: Opened) -> tuple[Table, Callable[[Table], Table]]:
    """All rows as they stand, and what turns them into one row for each trial."""
    sheets, faults = [without_extra_headers(sheet) for sheet in opened.sheets], opened.faults
    headers = [tuple(sheet.cells.column_names) for sheet in sheets]
    alike: dict[Names, list[Sheet]] = {}
    for header, sheet in zip(headers, sheets, strict=True):
        alike.setdefault(header, []).append(sheet)
    known, use_of = _uses(alike)
    uses = [use_of[header] for header in headers]
    with_trials = [sheet for sheet, use in zip(sheets, uses, strict=True) if use == TRIALS]
    if not (sheets or faults):
        raise InputError("No file was given.", "Choose the files with the trials.")
    if not with_trials:
        raise faults[0] if faults else _only_summaries(sheets[0])

    frame, notes = stack(with_trials)
    if not frame.empty:
        frame, margins = without_margins(frame)
        notes += margins
    if remarks := [f"{sheet.name}: {note}" for sheet in with_trials for note in sheet.notes]:
        notes.append(f"{some_of(remarks)}.")
    if frame.empty:
        raise InputError("There are no rows of data.", "Export the data again.", with_trials[0].name)
    files = [
        FileAccount(sheet.name, sheet.cells.num_rows, "; ".join((sheet.form, *sheet.notes)), use)
        for sheet, use in zip(sheets, uses, strict=True)
    ] + [FileAccount(name, 0, "", why) for name, why in opened.left_out.items()]
    if unused := [f"{file.name} ({file.use.rstrip('.')})" for file in files if not file.is_used]:
        notes.append(f"{counted(len(unused), 'file was', 'files were')} left out: {some_of(unused)}.")
    if others := [file.name for file in files if file.use == VARIABLES]:
        notes.append(
            f"{counted(len(others), 'file without trials is', 'files without trials are')} taken to "
            f"describe participants: {some_of(others)}."
        )
    side = tuple(stack(group)[0] for header, group in alike.items() if use_of[header] == VARIABLES)
    questions = {name: text for sheet in sheets for name, text in sheet.questions.items()}
    table = Table(frame, side, tuple(files), notes=tuple(notes), questions=questions)
    table = with_previews(table)
    if known:
        return table, known.convert
    unpack = from_cells if _is_packed(with_trials[0]) else lambda wide: with_loops(from_columns(wide))
    return _with_folders(table), unpack


def _with_folders(table: Table) -> Table:
    """Folders such as pre and post, or one for each site, say something about the files in them."""
    files = table.columns[FILE]
    folders = relabel(files, lambda name: name.rpartition("/")[0] or None)
    if not 1 < len(folders.categories) <= len(files.categories) / 2 or table.header.has("folder"):
        return table
    return replace(table, frame=table.frame.assign(folder=folders))


def _is_packed(sheet: Sheet) -> bool:
    """Trials have many rows for each person, so that lists in their cells are something else."""
    ids = named_like("participant", sheet.cells.column_names)
    few_rows = _has_few_rows_each(sheet) if ids else not named_like("latency", sheet.cells.column_names)
    return (few_rows or len(sheet.cells) < _FEWEST_TRIALS) and may_hold_trials(sheet)


def _uses(alike: dict[Names, list[Sheet]]) -> tuple[ExportFormat | None, dict[Names, str]]:
    """The export format, if one is recognised, and what the sheets with each header are good for.

    Going by header keeps a run that was aborted at once with the complete ones.
    """
    formats = {
        header: next((known for known in FORMATS if any(map(known.recognises, sheets[:_TRIED]))), None)
        for header, sheets in alike.items()
    }
    recognised = {known: alike[header][0].name for header, known in formats.items() if known}
    if len(recognised) > 1:
        names = " and ".join(recognised.values())
        raise InputError("These files come from different programs.", "Analyse them one at a time.", names)
    people = {
        header
        for header, sheets in alike.items()
        if not formats[header] and all(map(_describes_people, sheets))
    }
    timed = {
        header
        for header in alike.keys() - people
        if any(named_like(role, list(header)) for role in ("latency", "correct", "error"))
    }
    # Beside files that plainly hold the trials, a column such as RT or status does not make another do so.
    plainly = {header for header in timed if formats[header] or _has_trials(alike[header][0])}
    if recognised or plainly:
        people |= {header for header in timed - plainly if all(map(_only_describes, alike[header]))}
        timed -= people
    trials = {header for header in alike if formats[header]} or timed
    trials = trials or {
        header for header, sheets in alike.items() if has_trial_columns(list(header)) or _is_packed(sheets[0])
    }
    trials = trials or alike.keys() - people

    def use(header: Names) -> str:
        if header in trials:
            return TRIALS
        if header in people or (header not in timed and len(header) > 1):
            return VARIABLES
        return "of another layout" if header in timed else "no trial columns"

    return next(iter(recognised), None), {header: use(header) for header in alike}


def _describes_people(sheet: Sheet) -> bool:
    names = sheet.cells.column_names
    if all(named_like(role, names) for role in ("latency", "block")):
        return False
    return _has_few_rows_each(sheet) and not _numbers_its_trials(sheet)


def _has_trials(sheet: Sheet) -> bool:
    names = sheet.cells.column_names
    timed = all(any(mentions(role, name) for name in names) for role in ("latency", "block"))
    return timed and len(sheet.cells) >= _SHORTEST_TASK and not _has_few_rows_each(sheet)


def _only_describes(sheet: Sheet) -> bool:
    """Whether it has few rows for each of several people, or nothing but a time in common with trials."""
    names = sheet.cells.column_names
    ids = named_like("participant", names) or [name for name in names if mentions("participant", name)]
    if not ids:
        return not any(mentions(role, name) for role in ("latency", "block") for name in names)
    people = max(len(counts(from_arrow(sheet.cells[name]))) for name in ids)
    few_rows = people > 1 and len(sheet.cells) < _FEWEST_TRIALS * people
    has_block_or_accuracy = any(
        mentions(role, name) for role in ("block", "correct", "error") for name in names
    )
    return few_rows or (people > 1 and not has_block_or_accuracy)


def _numbers_its_trials(sheet: Sheet) -> bool:
    """A database numbers its rows "id", and the participant then has a name that we do not know."""
    names = sheet.cells.column_names
    if plain(named_like("participant", names)[0]) != "id" or len(sheet.cells) < 100:
        return False
    if all(any(mentions(role, name) for name in names) for role in ("block", "latency")):
        return True
    # Both the person and the block stay the same for many trials on end.
    steps = (
        np.count_nonzero(np.diff(from_arrow(column[:_LOOKED_AT]).codes)) for column in sheet.cells.columns
    )
    return sum(3 <= int(count) <= min(len(sheet.cells), _LOOKED_AT) / 12 for count in steps) >= 2


def _has_few_rows_each(sheet: Sheet) -> bool:
    ids = named_like("participant", sheet.cells.column_names)
    if not ids:
        return False
    column, most = sheet.cells[ids[0]], len(sheet.cells) / _FEWEST_TRIALS
    # There are no more people than labels, which take no time to count.
    labels = sum(len(chunk.dictionary) for chunk in column.chunks)
    return labels > most and len(counts(from_arrow(column))) > most


def _only_summaries(sheet: Sheet) -> InputError:
    if sheet.questions:
        return InputError(
            "This Qualtrics export has no cells with trials.",
            "Export it again with the IAT's questions, or give it along with the file that has the trials.",
            sheet.name,
        )
    return InputError(
        "This file has about one row for each participant, so it is a summary, without the single trials.",
        "Give the raw data file, with one row for each trial. In Inquisit, that is the file with "
        '"raw" in its name. The summary can come along with it.',
        sheet.name,
    )
