"""From whatever was uploaded to sheets. A file that cannot be read is left out by name."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from threading import Event

import numpy as np

from ... import memory
from ...errors import InputError
from ...progress import Progress, stage
from ...settings import Reading
from .. import limits
from ..sheets import Sheet, Source
from .filetypes import read_sheets
from .sources import ending, unpacked

REMOVED = "removed by you"
_PSYCHOPY_RECORDS = ("log", "psydat")  # saved beside each CSV


@dataclass(frozen=True)
class Opened:
    """What the files held."""

    sheets: list[Sheet]
    left_out: dict[str, str] = field(default_factory=dict)  # why, by name
    faults: list[InputError] = field(default_factory=list)


def distinct_file_names(files: Sequence[Source]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for file in files:
        seen[file.name] += 1
        yield file.name if seen[file.name] == 1 else f"copy {seen[file.name]}/{file.name}"


def removal_keys(source: Source) -> Callable[[str], str]:
    """Names a part of a zip or workbook so that it fits no other file, and tells the public nothing."""
    secret = source.digest("sha512")
    return lambda part: hashlib.sha256(secret + part.encode()).hexdigest()[:20]


def open_sources(sources: Sequence[Source], reading: Reading, progress: Progress) -> Opened:
    with ExitStack() as zips:
        return _open(sources, reading, progress, zips)


@contextmanager
def checksums(sources: Sequence[Source]) -> Iterator[Callable[[], list[tuple[str, str]]]]:
    """Worked out on another core, and given up when the work beside it fails."""
    given_up = Event()

    def work() -> list[tuple[str, str]]:
        return [(each.name, each.digest(until=given_up).hex()) for each in sources if not given_up.is_set()]

    with ThreadPoolExecutor(1) as other_core:
        try:
            yield other_core.submit(work).result
        finally:
            given_up.set()


def _csv_of(source: Source) -> str:
    return f"{source.name.rpartition('.')[0]}.csv"


def _open(sources: Sequence[Source], reading: Reading, progress: Progress, zips: ExitStack) -> Opened:
    uploaded = all(isinstance(source.content, bytes) for source in sources)
    files: list[tuple[Source, Source]] = []  # each with the upload that it came in
    left_out: dict[str, str] = {}
    given = {source.name for source in sources}
    for source in sources:
        inside, others = [source], list[str]()
        if ending(source.name) == "zip":
            inside, others = zips.enter_context(unpacked(source))
        elif ending(source.name) in _PSYCHOPY_RECORDS and _csv_of(source) in given:
            inside, others = [], [source.name]
        files += [(file, source) for file in inside]
        left_out |= dict.fromkeys(others, "not a data file")
    sizes = [file.size for file, _ in files]
    if uploaded:
        limits.check_upload(sum(sizes), limits.MAX_BYTES, "bytes")
    elif sum(sizes) > limits.MAX_BYTES:
        memory.spare()
    limits.check(len(files), limits.MAX_FILES, "files", "The input")
    key_of = cache(removal_keys)

    def is_removed(name: str, source: Source) -> bool:
        return bool(reading.left_out) and key_of(source)(name) in reading.left_out

    sheets: list[Sheet] = []
    faults: list[InputError] = []
    originals: dict[bytes, str] = {}
    cells = needed = 0
    names, of_size = distinct_file_names([file for file, _ in files]), Counter(sizes)
    shares = (0.7 * np.cumsum([0, *sizes]) / max(sum(sizes), 1)).tolist()
    for at, ((file, source), name) in enumerate(zip(files, names, strict=True)):
        report = stage(progress, shares[at], shares[at + 1], f"Reading file {at + 1:,} of {len(files):,}")
        report(0, "")
        if is_removed(name, source):
            left_out[name] = REMOVED
            continue
        file = replace(file, name=name).at_hand()
        digest = file.digest() if of_size[file.size] > 1 else b""
        if digest and digest in originals:
            left_out[name] = f"an exact copy of {originals[digest]}"
            continue
        try:
            found = read_sheets(file, reading, report)
        except limits.TooLarge:
            raise
        except InputError as fault:
            faults.append(fault)
            left_out[name] = f"{fault.where.removeprefix(name)}: {fault.note}".lstrip(",: ")
            continue
        originals[digest] = name
        left_out |= {sheet.name: REMOVED for sheet in found if is_removed(sheet.name, source)}
        sheets += [sheet for sheet in found if sheet.name not in left_out]
        cells += sum(sheet.cells.num_rows * sheet.cells.num_columns for sheet in found)
        if uploaded:
            limits.check_upload(cells, limits.MAX_CELLS, "cells")
        needed += sum(limits.memory_for(sheet.cells) for sheet in found)
        limits.check_memory(needed, "The input")
    return Opened(sheets, left_out, faults)
