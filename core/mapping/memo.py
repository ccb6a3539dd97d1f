"""What a table remembers of a mapping's work, since a guess tries many mappings that differ little."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from .rows import TableRows


def remembered[T](*choices: str) -> Callable[[Callable[[TableRows], T]], cached_property[T]]:
    """A property of `TableRows` that its table keeps while these fields of the mapping stay the same."""
    key_of = attrgetter(*choices)

    def remembering(work: Callable[[TableRows], T]) -> cached_property[T]:
        def recall(rows: TableRows) -> T:
            key, known = key_of(rows.mapping), rows.table.memo.get(work.__name__)
            if known is None or known[0] != key:
                known = rows.table.memo[work.__name__] = key, work(rows)
            return cast(T, known[1])

        return cached_property(recall)

    return remembering
