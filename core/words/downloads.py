"""Bring a model or a norm set into the cache: whole and verified, or not at all."""

import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import pooch
import requests
from filelock import FileLock

from ..errors import InputError
from ..progress import Progress, silent
from .catalogue import CACHE_VARIABLE, DOWNLOADS, Download, cache_folder, locate, sha256

_PATIENCE_SECONDS = 60
_CHUNK_BYTES = 1 << 20


def fetch(name: str, source: str | Path | None = None, progress: Progress = silent) -> Path:
    """Return the folder of `spacy`, `minilm` or `warriner`, downloading it if it is not here yet.

    `source` replaces the publisher's address with a mirror's zip, or with a copy on this machine (a zip, a
    wheel, a folder or the file itself). The checksums are the same whatever the source.
    """
    download = DOWNLOADS[name]
    if present := locate(download):
        return present
    cache = cache_folder()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f".{name}.lock"):
            # Someone else may have finished it while we waited for the lock.
            return locate(download) or _install(download, str(source or download.archive), progress)
    except requests.RequestException as error:
        raise InputError(
            f"{download.title} could not be downloaded: {_cause(error)}.", _other_way(download)
        ) from error
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"What arrived is not {download.title}: it is not a whole zip file.", _other_way(download)
        ) from error
    except OSError as error:
        raise InputError(
            f"{download.title} could not be saved: {error.strerror or error}.",
            f"Free some disk space, or set {CACHE_VARIABLE} to a folder that can be written to.",
        ) from error


def _install(download: Download, source: str, progress: Progress) -> Path:
    folder = cache_folder() / download.name
    staging = folder.with_name(f".{download.name}.partial")
    shutil.rmtree(staging, ignore_errors=True)  # left by a process that was killed
    try:
        for file in download.files:
            (staging / file).parent.mkdir(parents=True, exist_ok=True)
        _gather(download, source, staging, progress)
        progress(1.0, f"Checking {download.title}")
        for file, checksum in download.files.items():
            if not (staging / file).is_file():
                raise InputError(f"The copy of {download.title} lacks {file}.", _other_way(download))
            if sha256(staging / file) != checksum:
                raise InputError(
                    f"{file} is not the published file of {download.title}: its checksum differs.",
                    _other_way(download),
                )
        shutil.rmtree(folder, ignore_errors=True)  # a folder that someone emptied in part
        return staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _gather(download: Download, source: str, staging: Path, progress: Progress) -> None:
    if not source:
        from huggingface_hub import constants, hf_hub_url

        patience = max(_PATIENCE_SECONDS, constants.HF_HUB_DOWNLOAD_TIMEOUT)
        meter = _Meter(download, progress)
        for file in download.files:
            with (staging / file).open("wb") as target:
                _receive(
                    hf_hub_url(download.repository, file, revision=download.revision), target, meter, patience
                )
    elif source.startswith(("http://", "https://")):
        with TemporaryFile(dir=staging) as archive:
            _receive(source, archive, _Meter(download, progress), _PATIENCE_SECONDS)
            _unpack(download, archive, staging)
    else:
        _copy(download, Path(source), staging)


def _copy(download: Download, source: Path, staging: Path) -> None:
    if source.is_dir():
        for file in download.files:
            if found := next(source.rglob(file), None):
                shutil.copyfile(found, staging / file)
    elif not source.is_file():
        raise InputError("There is no such file or folder.", "Check its name.", str(source))
    elif len(download.files) == 1 and not zipfile.is_zipfile(source):
        shutil.copyfile(source, staging / next(iter(download.files)))
    else:
        with source.open("rb") as archive:
            _unpack(download, archive, staging)


def _unpack(download: Download, archive: IO[bytes], staging: Path) -> None:
    """Take out the wanted files, under our own names, so that no name in the zip decides a path."""
    with zipfile.ZipFile(archive) as zipped:
        for file in download.files:
            members = [name for name in zipped.namelist() if f"/{name}".endswith(f"/{file}")]
            # Publishers rename supplements; the checksum decides.
            if not members and len(download.files) == 1:
                members = [name for name in zipped.namelist() if name.endswith(Path(file).suffix)]
            if members:
                with zipped.open(members[0]) as member, (staging / file).open("wb") as target:
                    shutil.copyfileobj(member, target, _CHUNK_BYTES)


@dataclass
class _Meter:
    """The progress bar that pooch drives."""

    download: Download
    progress: Progress
    total: int = 0  # pooch sets it for each file
    received: int = 0

    def update(self, size: int) -> None:
        if size == _CHUNK_BYTES:  # pooch ends by reporting the whole file again
            self.received += size
            expected = max(self.total, self.download.megabytes * 10**6)
            self.progress(min(self.received / expected, 1.0), f"Downloading {self.download.title}")

    def reset(self) -> None:
        """The count runs on across the files of one download."""

    close = reset


def _receive(address: str, target: IO[bytes], meter: _Meter, patience: int) -> None:
    pooch.HTTPDownloader(progressbar=meter, chunk_size=_CHUNK_BYTES, timeout=patience)(address, target, None)


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"the server answered with error {error.response.status_code}"
    if isinstance(error, requests.exceptions.SSLError):
        return "the server's certificate was not accepted"
    if isinstance(error, requests.Timeout):
        return "the server did not answer in time"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection broke part of the way through"
    return "the server could not be reached"


def _other_way(download: Download) -> str:
    address = download.archive or f"https://huggingface.co/{download.repository}"
    return (
        f"Nothing was kept. Check the connection and try again, or get it from {address} by another route "
        f"and run: dscorelab fetch {download.name} --from PATH"
    )
