"""From paths, folders and zips to files that are ready to be read."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from os import SEEK_END, PathLike
from pathlib import Path, PurePosixPath
from typing import IO

from ...errors import InputError
from .. import limits
from ..sheets import Source, Stored

DATA_ENDINGS = ("csv", "tsv", "txt", "dat", "iqdat", "xlsx", "xls", "sav", "parquet", "json")

# What a damaged, encrypted or oddly compressed archive raises.
ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    RuntimeError,
    NotImplementedError,
    EOFError,
    OSError,
    ValueError,
)


def ending(name: str) -> str:
    return PurePosixPath(name).suffix.lower().removeprefix(".")


def damaged(name: str, kind: str) -> InputError:
    problem = f"This is not a readable {kind}: it may be cut off, locked, or another kind of file."
    return InputError(problem, "Open it in the program that made it, and save it again.", name)


def open_paths(paths: Sequence[str | PathLike[str] | Source]) -> list[Source]:
    """The named files, and the data files in the named folders."""
    files: dict[Path, str] = {}
    for path in (Path(each) for each in paths if not isinstance(each, Source)):
        if path.is_dir():
            inside = {file: file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()}
            wanted = [file for file in inside if _is_data(inside[file]) or ending(inside[file]) == "zip"]
            if not wanted:
                raise InputError("This folder holds no data files.", _what_we_read(), str(path))
            files |= {file: inside[file] for file in sorted(wanted, key=lambda file: _natural(inside[file]))}
        else:
            files[path] = path.name
    # P1/data.csv and P2/data.csv are told apart by their folders, as they would be inside one.
    uses = Counter(files.values())
    files |= {file: f"{file.resolve().parent.name}/{name}" for file, name in files.items() if uses[name] > 1}
    limits.check(len(files), limits.MAX_FILES, "files", "The input")
    opened = [each for each in paths if isinstance(each, Source)]
    return opened + [_on_disk(file, name) for file, name in files.items()]


def _on_disk(file: Path, name: str) -> Source:
    @contextmanager
    def reading() -> Iterator[IO[bytes]]:
        try:
            with file.open("rb") as stream:
                yield stream
        except OSError as error:
            raise InputError(f"{error.strerror}.", "Check the name of the file.", str(file)) from error

    with reading() as stream:
        # A pipe can be read only once.
        return Source(name, Stored(stream.seek(0, SEEK_END), reading) if stream.seekable() else stream.read())


@contextmanager
def unpacked(source: Source) -> Iterator[tuple[list[Source], list[str]]]:
    """The data files in a zip, which can be read while it is open, and the names of its other files."""
    with source.at_hand().open() as stream:
        try:
            archive = zipfile.ZipFile(stream)
        except ZIP_FAULTS as error:
            raise _broken(source) from error

        @contextmanager
        def reading(member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
            try:
                with archive.open(member) as inner:
                    yield inner
            except InputError, UnicodeDecodeError:  # faults of the text inside
                raise
            except ZIP_FAULTS as error:
                raise _broken(source) from error

        members = [member for member in archive.infolist() if not member.is_dir()]
        limits.check(len(members), limits.MAX_FILES, "files", source.name)
        wanted = [member for member in members if _is_data(member.filename)]
        if not wanted:
            raise InputError("This zip holds no data files.", _what_we_read(), source.name)
        limits.check_unpacked(sum(member.file_size for member in wanted), source.size, source.name)
        wanted.sort(key=lambda member: _natural(member.filename))
        files = [Source(each.filename, Stored(each.file_size, partial(reading, each))) for each in wanted]
        others = (member.filename for member in members if not _is_data(member.filename))
        yield files, [name for name in others if not _is_hidden(name)]


def _broken(source: Source) -> InputError:
    problem = "This zip is damaged, cut off or protected by a password."
    return InputError(problem, "Make the zip again, without a password.", source.name)


def _is_hidden(name: str) -> bool:
    return any(
        part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts
    )


def _is_data(name: str) -> bool:
    return ending(name) in DATA_ENDINGS and not _is_hidden(name)


def _natural(name: str) -> str:
    """A sort key that puts subject-2 before subject-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _what_we_read() -> str:
    return f"DscoreLab reads files ending in {', '.join(DATA_ENDINGS)}."
