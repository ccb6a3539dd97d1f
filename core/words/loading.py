"""Open vectors and norms by name or by path."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd
import pooch

from ..errors import InputError
from ..importers.sheets import Source
from ..progress import Progress, silent
from .catalogue import (
    BUILT_IN_NORMS,
    BUILT_IN_VECTORS,
    MINILM,
    SPACY,
    WARRINER,
    WARRINER_FILE,
    present,
    why_unavailable,
)
from .downloads import fetch
from .embedding import Vectors
from .ensemble import WordModel
from .model import RatingModel
from .norms import Norms, norms_from_table, vader_norms
from .spacy_vectors import SpacyVectors
from .store import digest
from .tables import read_cells
from .vector_files import VectorFile

VectorsSource = str | Path | Source | None
NormsSource = str | Path | Source | pd.DataFrame | None


def load_model(
    vectors: VectorsSource = None, norms: NormsSource = None, progress: Progress = silent
) -> WordModel:
    """Naming a built-in choice downloads it if need be; None takes all that are already on this machine."""
    private = isinstance(vectors, Source) or isinstance(norms, Source | pd.DataFrame)
    # The norms first, since a fault there is found in no time.
    rated = [load_norms(each, progress) for each in (present(BUILT_IN_NORMS) if norms is None else [norms])]
    here = present(BUILT_IN_VECTORS) if vectors is None else []
    opened = [load_vectors(each, progress) for each in here] or [load_vectors(vectors, progress)]
    return WordModel(tuple(RatingModel(*pair, private=private) for pair in product(opened, rated)))


def load_vectors(source: VectorsSource, progress: Progress = silent) -> Vectors:
    if not source:
        lighter = (
            "" if why_unavailable(MINILM.name) else f" or dscorelab fetch minilm ({MINILM.megabytes} MB)"
        )
        raise InputError(
            "There are no word vectors on this machine yet.",
            f"Download some: dscorelab fetch spacy (the most accurate, {SPACY.megabytes} MB){lighter}. "
            "Or give the path of a word2vec or GloVe file.",
        )
    if isinstance(source, Source):
        return VectorFile(source.data, source.name, progress)
    if (name := _built_in(source, BUILT_IN_VECTORS)) is None:
        return _vectors_at(Path(source), progress)
    folder = fetch(name, progress=progress)
    try:
        if name == SPACY.name:
            return SpacyVectors(folder, SPACY.title, SPACY.name)
        from .minilm import MiniLM  # ONNX Runtime is slow to load, and not available everywhere

        return MiniLM(folder)
    except Exception as error:  # the three libraries that read these files share no narrower class
        raise InputError(
            f"The files of {name} cannot be read ({str(error)[:200]}).",
            f"Delete {folder}, and download them again.",
        ) from error


def load_norms(source: str | Path | Source | pd.DataFrame, progress: Progress = silent) -> Norms:
    if isinstance(source, pd.DataFrame):
        return norms_from_table(source.reset_index(drop=True), "Your norms")
    if not isinstance(source, Source):
        name = _built_in(source, BUILT_IN_NORMS)
        if name == "vader":
            return vader_norms()
        if name:
            return replace(load_norms(fetch(name, progress=progress) / WARRINER_FILE), title=WARRINER.title)
        source = Path(source)
        _require(source, BUILT_IN_NORMS)
    return norms_from_table(*read_cells(source, may_lack_header=True))


def _vectors_at(path: Path, progress: Progress) -> Vectors:
    _require(path, BUILT_IN_VECTORS)
    try:
        if path.is_file():
            return VectorFile(path, path.name, progress)
        keys = next(path.rglob("vocab/key2row"), None)
        if keys is None:
            raise InputError("This folder holds no spaCy model.", "Give a word2vec or GloVe file.", str(path))
        folder = keys.parents[1]
        checksums = {file: pooch.file_hash(folder / file) for file in SPACY.files}
        if checksums == SPACY.files:
            return SpacyVectors(folder, SPACY.title, SPACY.name)
        return SpacyVectors(folder, folder.name, digest(*checksums.values()))
    except (OSError, ValueError) as error:
        raise InputError(f"The vectors cannot be read ({error}).", "Check the file.", str(path)) from error


def _built_in(source: str | Path, names: tuple[str, ...]) -> str | None:
    return source.lower() if isinstance(source, str) and source.lower() in names else None


def _require(path: Path, names: tuple[str, ...]) -> None:
    if not path.exists():
        raise InputError("There is no such file.", f"Give {' or '.join(names)}, or a path.", str(path))
