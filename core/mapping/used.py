"""Which of a table's columns it takes to apply a mapping."""

from .columns import POSITION
from .keys import key_columns
from .rows import TableRows
from .sample import Sample


def used_columns(rows: TableRows) -> list[str]:
    """Those with a role, and those by which trials are ordered, cut into blocks, or given their pairing."""
    names, sample = [*rows.columns.named(), rows.counter], Sample.of(rows)
    if POSITION in names:
        names += [*sample.steady, *sample.counters]
    for measure in rows.mapping.measures:
        if measure.order and measure.order.swapped == "by_keys":
            names += key_columns(rows, Sample.of(rows, rows.scored).at, measure.order.column)
    return [name for name in rows.table.columns if name in names]
