"""What the export formats share in proposing a mapping."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Flags, Ints
from ..settings import Columns, Condition, Mapping, Measure, Order
from ..table import FILE, FIRST_CONDITION, Table, cells
from ..table.cells import Column

B_FIRST = Order(swapped="by_column", column=FIRST_CONDITION, values=("B",))


def proposal(
    frame: pd.DataFrame,
    columns: Columns,
    measures: Sequence[Measure],
    unit: Literal["ms", "s"],
    marks_errors: bool = False,
) -> Mapping:
    """A mapping whose accuracy column holds 1 and 0, or what a spreadsheet has made of them."""
    assert columns.accuracy
    labels = cells.column(frame, columns.accuracy).categories[:20]
    values = cells.label_numbers(labels)
    ones, zeros = (
        dict.fromkeys([str(number), *labels[(values == number) | (labels.str.lower() == word)]])
        for number, word in ((1, "true"), (0, "false"))
    )
    right, wrong = (zeros, ones) if marks_errors else (ones, zeros)
    return Mapping(
        columns=columns,
        unit=unit,
        correct_values=tuple(right),
        error_values=tuple(wrong),
        drop_first_rows=False,
        measures=tuple(measures),
    )


def column_holding(frame: pd.DataFrame, names: Iterable[str | None], labels: Sequence[str]) -> str | None:
    """The first of these columns with all these block labels; unless they are numbers, any other will do."""
    wanted = set(map(cells.fold, labels))
    others = () if all(label.isdigit() for label in wanted) else frame.columns
    for name in filter(None, (*names, *others)):
        if wanted <= set(cells.folded(cells.column(frame, name).categories[:500])):
            return name
    return None


def proposal_for(table: Table, labels: Sequence[str] | None) -> Mapping | None:
    """The table's proposal, moved onto one of the file's own columns if only that has these block labels."""
    mapping, frame = table.proposal, table.frame
    if mapping is None or labels is None or len(labels) < 2:
        return mapping
    name = column_holding(frame, (*mapping.columns.block, table.block_numbers), labels)
    if name is None or name in mapping.columns.block:
        return mapping
    a, b = Condition(name="A", test=(labels[0],)), Condition(name="B", test=(labels[-1],))
    order = B_FIRST if name == table.block_numbers and FIRST_CONDITION in frame else None
    measures = [each.replace(a=a, b=b, order=order, single_blocks=()) for each in mapping.measures[:1]]
    return mapping.replace(columns=mapping.columns.replace(block=(name,)), measures=measures)


def with_columns(frame: pd.DataFrame, added: dict[str, Column]) -> pd.DataFrame:
    """The frame with further columns. One of the file's own that had such a name is kept under another."""
    taken = {name: f"{name} (in the data)" for name in frame.columns if cells.fold(name) in added}
    own = {taken.get(name, name): cells.column(frame, name) for name in frame.columns}
    return pd.DataFrame(own | added, frame.index, copy=False)  # `assign` would copy them


def first_condition(run: Ints, in_a: Flags, in_b: Flags) -> Column:
    """For each row, the condition of the first scored row of its run."""
    scored = np.flatnonzero(in_a | in_b)[::-1]
    began = np.full(run.max(initial=0) + 1, -1, dtype=np.int8)
    began[run[scored]] = in_b[scored]
    return cells.from_codes(began[run], ["A", "B"])


def ids_or_file_names(frame: pd.DataFrame, name: str | None) -> Column:
    """Participant IDs, with the file's name standing in where nobody typed one."""
    files = cells.relabel(cells.column(frame, FILE), file_stem)
    if name is None:
        return files
    ids = cells.column(frame, name)
    typed = np.where(ids.codes < 0, files.codes.astype(np.int32) + len(ids.categories), ids.codes)
    return cells.without_unused(cells.from_codes(typed, ids.categories.append(files.categories)))


def file_stem(name: str) -> str:
    """A file's name without folder or ending. A worksheet keeps its own name: "data [Anna]"."""
    return re.sub(r"\.\w+( \[.*\])?$", r"\1", PurePosixPath(name).name)
