"""What can be downloaded, and where it lives on this machine."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from types import MappingProxyType

import pooch
from huggingface_hub import constants

CACHE_VARIABLE = "DSCORELAB_CACHE"


@dataclass(frozen=True)
class Download:
    name: str
    title: str
    megabytes: int
    licence: str
    files: Mapping[str, str]  # path inside the download -> SHA-256
    archive: str = ""  # address of a zip that holds the files...
    repository: str = ""  # ...or a Hugging Face repository, at a fixed revision
    revision: str = ""


SPACY = Download(
    name="spacy",
    title="spaCy's en_core_web_lg",
    megabytes=400,
    licence="CC0, by Explosion",
    files={
        "vocab/vectors": "dd82f972c4fca3d440c505cdd94c88efdded56457cc86851d584b751f7dea673",
        "vocab/key2row": "c8163b927a234a675074bb38ce62c17a57182998dc83fb9275d35500559a582a",
    },
    archive="https://github.com/explosion/spacy-models/releases/download/"
    "en_core_web_lg-3.8.0/en_core_web_lg-3.8.0-py3-none-any.whl",
)
MINILM = Download(
    name="minilm",
    title="all-MiniLM-L6-v2",
    megabytes=90,
    licence="Apache 2.0, by Sentence Transformers",
    files={
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    },
    repository="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
)
WARRINER_FILE = "BRM-emot-submit.csv"
WARRINER = Download(
    name="warriner",
    title="Warriner's norms",
    megabytes=4,
    licence="CC BY-NC-ND 3.0 (non-commercial use only), by Warriner, Kuperman & Brysbaert (2013)",
    files={WARRINER_FILE: "85f6d7e35069b0eff3d9d88c4dbe08e6ae7dbdb81eac64be3f89ed0f5079d8e3"},
    archive="https://static-content.springer.com/esm/art%3A10.3758%2Fs13428-012-0314-x/"
    "MediaObjects/13428_2012_314_MOESM1_ESM.zip",
)

VADER_TITLE = "VADER's norms"  # they come with their package

DOWNLOADS = MappingProxyType({download.name: download for download in (SPACY, MINILM, WARRINER)})
BUILT_IN_VECTORS = ("spacy", "minilm")  # best first
BUILT_IN_NORMS = ("warriner", "vader")


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("dscorelab")).expanduser()


def own_vectors_folder() -> Path:
    """Where the machine's owner puts vector files that are too large to upload."""
    return cache_folder() / "own-vectors"


def own_vector_files() -> list[Path]:
    return sorted(path for path in own_vectors_folder().glob("[!.]*") if path.is_file())


def locate(download: Download) -> Path | None:
    """The folder that holds the download's files: ours, or one that another program installed."""
    places = [cache_folder() / download.name]
    if download.name == "spacy" and (package := find_spec("en_core_web_lg")) and package.origin:
        places.append(Path(package.origin).parent / "en_core_web_lg-3.8.0")
    if download.repository:
        folder = "models--" + download.repository.replace("/", "--")
        places.append(Path(constants.HF_HUB_CACHE, folder, "snapshots", download.revision))
    return next((place for place in places if all((place / file).is_file() for file in download.files)), None)


def why_unavailable(name: str) -> str:
    """Why built-in vectors cannot work on this computer, or nothing if they can."""
    if name != MINILM.name or find_spec("onnxruntime"):
        return ""
    return (
        f"{MINILM.title} needs ONNX Runtime, which is not installed. "
        "There is none for Python 3.15, for Intel Macs, or for macOS before version 14."
    )


def is_present(name: str) -> bool:
    """Whether built-in vectors or norms can be used without a download."""
    return name == "vader" or (not why_unavailable(name) and locate(DOWNLOADS[name]) is not None)


def present(names: tuple[str, ...]) -> list[str]:
    return list(filter(is_present, names))
