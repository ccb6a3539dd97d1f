"""Excel workbooks."""

import io
import re
import zipfile
from dataclasses import replace
from typing import TYPE_CHECKING

from ...errors import InputError
from ...settings import Reading
from .. import limits
from ..sheets import Sheet, Source
from .delimited import read_rows
from .sources import ZIP_FAULTS, damaged

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

# The address of a cell that has a value: one that is only formatted closes at once, with "/>".
_LOW_CELL = re.compile(rb' r="[A-Z]{1,3}(\d{4,10})"[^>/]*>')
_FAR_CELL = re.compile(rb' r="([A-Z]{2,4})\d+"[^>/]*>')


def read_workbook(source: Source, reading: Reading) -> list[Sheet]:
    """A sheet for each worksheet that holds a table."""
    import python_calamine

    try:
        if zipfile.is_zipfile(io.BytesIO(source.data)):
            _check_size(source)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        grids = {
            name: _grid(book.get_sheet_by_name(name, load_merged_cells=True)) for name in book.sheet_names
        }
    except (python_calamine.CalamineError, *ZIP_FAULTS) as error:
        raise damaged(source.name, "workbook") from error
    filled = {name: rows for name, rows in grids.items() if _has_two_filled_rows(rows)}
    if not filled:
        raise InputError("The workbook has no rows of data.", "Export the data again.", source.name)
    sheets = []
    for name, rows in filled.items():
        title = source.name if len(filled) == 1 else f"{source.name} [{name}]"
        sheet = read_rows(title, (map(cell_value, row) for row in rows), reading.header)
        sheets.append(replace(sheet, form=f'worksheet "{name}"'))
    return sheets


def cell_value(cell: object) -> object:
    """Spreadsheets and SPSS hold the ID 235 as 235.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _grid(sheet: CalamineSheet) -> list[list[object]]:
    """The cells. One that was merged downwards, as an ID beside its trials may be, counts in all its rows."""
    rows: list[list[object]] = sheet.to_python(skip_empty_area=False)  # type: ignore[assignment]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and 0 < top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _has_two_filled_rows(rows: list[list[object]]) -> bool:
    filled = (row for row in rows if any(cell != "" for cell in row))
    return bool(next(filled, None) and next(filled, None))


def _check_size(source: Source) -> None:
    """A worksheet is loaded as a full grid, so one far-off cell costs as much as filling all up to it."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        members = archive.infolist()
        limits.check_whole(sum(member.file_size for member in members), source.size, source.name)
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("This is not an XLSX workbook.", "Save it as XLSX or CSV.", source.name)
        for member in (member for member in members if "worksheets/" in member.filename):
            xml = archive.open(member).read(member.file_size)
            rows = max((int(found[1]) for found in _LOW_CELL.finditer(xml)), default=999)
            far = {found[1] for found in _FAR_CELL.finditer(xml)}
            letters = max(far, key=lambda name: (len(name), name), default=b"Z")
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
            # A filled cell takes over 20 bytes, so a grid with more cells than bytes is nearly all gap.
            if rows * columns > min(limits.MAX_WORKSHEET_CELLS, max(len(xml), 5_000_000)):
                raise InputError(
                    f"Its cells reach to row {rows:,} and column {letters.decode()}, past the limit.",
                    "Delete stray cells far from the table, or save the table alone as CSV.",
                    source.name,
                )
