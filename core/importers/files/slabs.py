"""Delimited text to columns, a slab of rows at a time on every core, so that no file is ever held whole."""

import csv
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ...arrays import CORES, on_cores, pieces
from ..sheets import TEXT

_SLAB = 8 << 20  # bytes, and then on to the end of the row

_LONGEST_ROW = 16 << 20
_ROWS_IN_SLAB = 20_000
_SLABS_IN_PART = 8


class Irregular(Exception):
    """Arrow cannot be trusted with this text: its rows differ in width, or a quotation mark is astray."""


def cut(read: Callable[[int], bytes], read_line: Callable[[], bytes]) -> Iterator[bytes]:
    """Slabs that end with a row, and not with a line inside quotation marks."""
    while start := read(_SLAB):
        parts, beyond = [start, read_line()], 0
        quotes = _count(start, b'"') + parts[1].count(b'"')
        while quotes % 2:
            parts.append(line := read_line())
            quotes, beyond = quotes + line.count(b'"'), beyond + len(line)
            if not line or beyond > _LONGEST_ROW:
                raise Irregular
        yield b"".join(parts)


def as_csv(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    remaining = iter(rows)
    while True:
        text = io.StringIO()
        csv.writer(text).writerows(islice(remaining, _ROWS_IN_SLAB))
        if not text.tell():
            return
        yield text.getvalue().encode()


def parsed(slabs: Iterator[bytes], names: list[str], separator: str, skip: int = 0) -> Iterator[pa.Table]:
    """The cells of slabs of UTF-8, without the first `skip` lines.

    Some slabs are joined at a time: thousands of small arrays would leave the memory between them unusable.
    """
    each = _each(slabs, partial(_parse, names=names, separator=separator), skip)
    while some := list(islice(each, _SLABS_IN_PART)):
        yield joined(some)


def _each(slabs: Iterator[bytes], parse: Callable[[bytes, int], pa.Table], skip: int) -> Iterator[pa.Table]:
    yield from (parse(first, skip) for first in islice(slabs, 1))
    waiting: deque[Future[pa.Table]] = deque()
    with ThreadPoolExecutor(CORES) as cores:
        for slab in slabs:
            waiting.append(cores.submit(parse, slab, 0))
            if len(waiting) > 3 * CORES:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


def _parse(slab: bytes, skip: int, names: list[str], separator: str) -> pa.Table:
    quoted = b'"' in slab
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(slab),
            pyarrow.csv.ReadOptions(
                column_names=names, skip_rows=skip, block_size=len(slab) + 1, use_threads=False
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
        cells.validate(full=True)  # checks the encoding of each distinct value, not of every cell
    except pa.ArrowInvalid as error:
        raise Irregular from error
    # Between tabs a quotation mark may be just a character, and two of them would swallow the rows between.
    if quoted and separator == "\t":
        lines = _count(slab, b"\n") + (not slab.rstrip(b"\0").endswith(b"\n"))
        if cells.num_rows != lines - skip:
            raise Irregular
    return cells


def _count(data: bytes, mark: bytes) -> int:
    """Five times faster than `bytes.count`."""
    if mark not in data:
        return 0
    codes = np.frombuffer(data, np.uint8)
    return sum(int(np.count_nonzero(codes[piece] == ord(mark))) for piece in pieces(len(codes), 1 << 18))


def joined(parts: list[pa.Table]) -> pa.Table:
    """One table with one list of labels for each column. `parts` is emptied, to free each column in turn."""
    if len(parts) == 1:
        return parts.pop()
    names = parts[0].column_names
    columns = {
        name: [chunk for part in parts for chunk in part.column(at).chunks] for at, name in enumerate(names)
    }
    parts.clear()
    return pa.table(on_cores(lambda name: _unified(columns.pop(name)), names), names)


def _unified(chunks: list[pa.DictionaryArray]) -> pa.DictionaryArray:
    """With the codes that pandas would choose, which for most columns take one byte in place of four."""
    labels = pa.concat_arrays([chunk.dictionary for chunk in chunks]).dictionary_encode()
    new_codes = labels.indices.to_numpy().astype(np.min_scalar_type(-len(labels.dictionary) - 2))
    codes, row, label = np.empty(sum(map(len, chunks)), new_codes.dtype), 0, 0
    for chunk in chunks:
        new_codes[label:].take(chunk.indices.to_numpy(), out=codes[row : row + len(chunk)], mode="wrap")
        row, label = row + len(chunk), label + len(chunk.dictionary)
    return pa.DictionaryArray.from_arrays(codes, labels.dictionary, safe=False)
