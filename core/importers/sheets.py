"""A file on its way to a table: its bytes, then its sheets."""

import hashlib
import io
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from threading import Event
from typing import IO

import pyarrow as pa

from . import limits

TEXT = pa.dictionary(pa.int32(), pa.string())

_SMALL = 16 << 20


@dataclass(frozen=True)
class Stored:
    """Bytes that stay on the disk, or in a zip, until they are read."""

    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class Source:
    """An uploaded or opened file."""

    name: str
    content: bytes | Stored

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.size

    @property
    def data(self) -> bytes:
        """All of it at once, for the kinds of file that cannot be read in pieces."""
        limits.check(self.size, limits.MAX_BYTES, "bytes", self.name)
        return self.start(-1)

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open()

    def start(self, length: int) -> bytes:
        with self.open() as stream:
            return stream.read(length)

    def in_memory(self) -> Source:
        """For a reader that asks for `data` more than once, which would read the disk each time."""
        return Source(self.name, self.data)

    def at_hand(self) -> Source:
        """In memory if it is small, since a reader looks at a file several times."""
        return self.in_memory() if self.size < _SMALL else self

    def digest(self, kind: str = "sha256", until: Event | None = None) -> bytes:
        total = hashlib.new(kind)
        with self.open() as stream:
            while (piece := stream.read(1 << 20)) and not (until and until.is_set()):
                total.update(piece)
        return total.digest()


@dataclass(frozen=True)
class Sheet:
    """One text file or worksheet. It stays in Arrow until it is stacked, since there may be thousands."""

    name: str
    cells: pa.Table  # columns of TEXT, or with narrower codes, under distinct names
    first_row: int = 1  # the number, in the file, of the first row of cells
    form: str = ""  # for the account: "comma-separated text, UTF-8"
    notes: tuple[str, ...] = ()
    questions: dict[str, str] = field(default_factory=dict)  # a survey's question text, by column
