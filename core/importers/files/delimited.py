"""Text files with a separator between cells."""

import codecs
import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import IO, Literal

import chardet
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, Using
from ...progress import Progress, silent
from ...settings import Reading
from ...text import counted
from .. import limits
from ..sheets import Sheet, Source
from . import slabs
from .layout import SEPARATORS, Layout, find_layout, head_of

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Western European", "gb18030": "Chinese"}

type Text = io.TextIOWrapper[IO[bytes]]

_CONTROL_CHARACTERS = bytes([*range(9), *range(14, 27)])
_PIECE, _TELLING_PIECES = 1 << 19, 64  # in which the encoding is looked for
_TELLING_VALUES = 30
_SAVE_AGAIN = "Export the data again, as CSV or XLSX."


def encoding_of(source: Source, reading: Reading) -> str:
    if reading.encoding:
        return reading.encoding
    with source.open() as stream:
        parts = iter(lambda: (stream.read(_PIECE), stream.readline(_PIECE)), (b"", b""))
        # A lone accent may stand in the last row; without any, there is nothing to look for.
        accented = (part for part in parts if not all(map(bytes.isascii, part)))
        telling = b"".join(chain(*islice(parts, 1), *islice(accented, _TELLING_PIECES)))
    found = chardet.detect(
        telling,
        include_encodings=["ascii", "utf_8_sig", *ENCODINGS],
        max_bytes=1_000 if telling.isascii() else len(telling),
    )
    name = codecs.lookup(found["encoding"] or "utf_8").name.replace("-", "_")
    return name if name in ENCODINGS else "utf_8"


def decode(source: Source, reading: Reading | None = None) -> str:
    whole = source.in_memory()
    with _in_its_encoding(whole, reading or Reading()) as encoding, _text(whole, encoding) as text:
        return text.read()


def read_delimited(source: Source, reading: Reading, progress: Progress = silent) -> Sheet:
    with _in_its_encoding(source, reading) as encoding:
        return _read(source, encoding, "".join(SEPARATORS), reading.header, progress)


@contextmanager
def _in_its_encoding(source: Source, reading: Reading) -> Iterator[str]:
    encoding = encoding_of(source, reading)
    try:
        yield encoding
    except (UnicodeError, LookupError) as error:
        if not reading.encoding:
            raise _not_text(source) from error
        problem = f'It cannot be read in the encoding "{encoding}".'
        remedy = "Save it as UTF-8, or choose another encoding ", Using(encoding="NAME"), "."
        raise InputError(problem, remedy, source.name) from error


def read_rows(name: str, rows: Iterable[Iterable[object]], header: bool | None) -> Sheet:
    """Rows that another reader has split, so that titles and headers are found in one way everywhere."""
    return _read(Source(name, b"".join(slabs.as_csv(rows))), "utf_8", ",", header, silent)


def _read(source: Source, encoding: str, separators: str, header: bool | None, progress: Progress) -> Sheet:
    with _text(source, encoding) as text:
        head = head_of(text)
    _check_is_table(source, head)
    layout = find_layout(head, separators, header)
    if layout is None:
        raise InputError("The file is empty.", _SAVE_AGAIN, source.name)
    limits.check(len(layout.names), limits.MAX_COLUMNS, "columns", source.name)
    notes = (
        [f"{counted(layout.title_rows, 'title row was', 'title rows were')} passed over"]
        if layout.title_rows
        else []
    )

    try:
        with _text(source, encoding) as text:
            cells = _gathered(source, text, _regular(text, head, layout), progress)
    except slabs.Irregular:
        remarks: list[int] = []
        cells = None
        with _text(source, encoding) as text, suppress(slabs.Irregular):
            rows = _evened(source, text, _quoting(source, encoding, layout), layout, remarks)
            cells = _gathered(source, text, slabs.parsed(slabs.as_csv(rows), layout.names, ","), progress)
        if remarks:
            notes.append(
                f"{counted(len(remarks), 'remark was', 'remarks were')} passed over (row {remarks[0]})"
            )
    if cells is None or not cells.num_rows:
        raise InputError("There are no rows of data under its first line.", _SAVE_AGAIN, source.name)
    _check_last_cell(source, encoding, cells, layout.rows_above + cells.num_rows)
    form = f"{SEPARATORS[layout.separator]}-separated text, {ENCODINGS.get(encoding, encoding)}"
    form += "" if layout.has_header else ", without a header row"
    return Sheet(source.name, cells, layout.rows_above + 1, form, tuple(notes))


def _check_is_table(source: Source, head: str) -> None:
    start = head[:4_000].encode(errors="replace")
    if len(start.translate(None, _CONTROL_CHARACTERS)) < 0.98 * len(start):
        raise _not_text(source)
    if head.startswith("*** Header Start ***"):
        remedy = "Merge the .edat files in E-Merge, and export them from E-DataAid as text for Excel."
        raise InputError("This is E-Prime's log of one run, not a table.", remedy, source.name)


def _check_last_cell(source: Source, encoding: str, cells: pa.Table, row: int) -> None:
    """A file that ends in the middle of its last number still has all its cells."""
    column = cells.columns[-1].chunks[-1]
    last = (column[-1].as_py() or "") if len(column) else ""
    if len(column.dictionary) < _TELLING_VALUES or not last.rstrip(".,").isdecimal():
        return
    lengths = pc.utf8_length(column.dictionary.filter(pc.match_substring_regex(column.dictionary, r"^\d")))
    codes = column.indices.to_numpy()
    if pc.sum(pc.less_equal(lengths, len(last))).as_py() > 1 or codes[-1] in codes[:-1]:
        return
    with _text(source, encoding) as text:
        if deque(text, 1)[0].endswith(last):
            raise InputError(
                f'The file seems to be cut off: it ends in "{last}", which is shorter than any number '
                "above it.",
                "Copy or export the file again. If that number is right, add a line break after it.",
                f"{source.name}, row {row}",
            )


def _regular(text: Text, head: str, layout: Layout) -> Iterator[pa.Table]:
    mark = layout.separator
    if mark == " " or re.search(rf'[{mark}] "[^"{mark}\r\n]', head):
        raise slabs.Irregular
    if text.encoding == "utf_8_sig" and head.count("\r") <= 2 * head.count("\n"):
        parts = slabs.cut(text.buffer.read, text.buffer.readline)  # as it stands, it is what Arrow reads
    else:
        parts = slabs.cut(lambda size: text.read(size).encode(), lambda: text.readline().encode())
    return slabs.parsed(parts, layout.names, mark, layout.lines_above)


def _gathered(source: Source, text: Text, parts: Iterator[pa.Table], progress: Progress) -> pa.Table | None:
    found, memory = [], 0
    for part in parts:
        found.append(part)
        memory += limits.memory_for(part)
        share = text.buffer.tell() / source.size
        limits.check_memory(memory / share, source.name)  # its start shows what the whole will need
        progress(share, "")
    return slabs.joined(found) if found else None


def _evened(
    source: Source, text: Text, quoting: Literal[0, 3], layout: Layout, remarks: list[int]
) -> Iterator[list[str]]:
    """The rows at the table's width, where that is safe. Row numbers of remarks are added to `remarks`."""
    width, lines = len(layout.names), islice(text, layout.lines_above, None)
    reader = csv.reader(
        lines, delimiter=layout.separator, skipinitialspace=True, strict=True, quoting=quoting
    )
    number, short, last_is_optional = layout.rows_above, [], False
    try:
        for number, cells in enumerate(reader, start=layout.rows_above + 1):
            filled = [cell for cell in cells if cell.strip()]
            if len(cells) < width and len(filled) == 1 and re.search(r"\w \w|^(#|```)", filled[0]):
                remarks.append(number)
                cells = []
            elif any(cell.strip() for cell in cells[width:]):
                raise InputError(
                    f"This row has {len(cells)} cells, where the table has {width}.",
                    "Look for an extra separator, such as a decimal comma in a comma-separated file.",
                    f"{source.name}, row {number}",
                )
            elif filled and len(cells) < layout.needed:
                short.append(number)
            elif filled and not cells[layout.needed - 1].strip():
                last_is_optional = True
            yield cells[:width] + [""] * (width - len(cells))
    except csv.Error as error:
        problem = "A quotation mark is not closed, or the file is cut off."
        raise InputError(problem, _SAVE_AGAIN, f"{source.name}, row {number + 1}") from error
    # Spreadsheets leave out empty cells at the ends of many rows; a lone short row has lost something.
    cut_off = short[-1:] == [number] and number - 1 not in short[-2:]
    if short and (cut_off or not (last_is_optional or len(short) > max(2, number / 20))):
        problem = "The file seems to be cut off" if cut_off else "A cell is missing"
        raise InputError(
            f"{problem}: this row has fewer than the table's {width} cells.",
            "Copy or export the file again, or mend or delete that row.",
            f"{source.name}, row {number if cut_off else short[0]}",
        )


def _quoting(source: Source, encoding: str, layout: Layout) -> Literal[0, 3]:
    """Inquisit and its like write tab-separated text in which a quotation mark is just a character."""
    if layout.separator == "\t":
        try:
            with _text(source, encoding) as text:
                # Two stray marks make one cell of the whole rows between them.
                if any(
                    "\n" in cell and cell.count("\t") == cell.count("\n") * (len(cells) - 1)
                    for cells in csv.reader(text, delimiter="\t", strict=True)
                    for cell in cells
                ):
                    return csv.QUOTE_NONE
        except csv.Error:
            return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL


@contextmanager
def _text(source: Source, encoding: str) -> Iterator[Text]:
    with source.open() as stream:
        yield io.TextIOWrapper(stream, "utf_8_sig" if encoding == "utf_8" else encoding, newline="")


def _not_text(source: Source) -> InputError:
    return InputError(
        "This is not a table of text. It may be a picture, or a program's own format under another name.",
        _SAVE_AGAIN,
        source.name,
    )
