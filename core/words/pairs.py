"""A table of concept pairs, with any attributes, and the words that stand for each."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Flags, Floats, Ints
from ..errors import InputError

COLUMNS = ("label_x", "label_y", "words_x", "words_y")
ATTRIBUTE_COLUMNS = ("attribute_x", "attribute_y", "attribute_words_x", "attribute_words_y")
SIDES = ("x", "y", "attribute_x", "attribute_y")
MAX_PAIRS = 200_000
MAX_DISTINCT_WORDS = 200_000
MAX_WORDS_IN_A_CONCEPT = 500
MAX_PHRASE_LENGTH = 200
MAX_CHARACTERS = 50_000_000

_STAND_INS = ("X", "Y", "Attribute X", "Attribute Y")
_BULLET = re.compile(r"^\s*(\d+[.)]|[-–•*])\s+(?=\S)", re.MULTILINE)
_APOSTROPHES = str.maketrans("’‘`", "'''")


@dataclass(frozen=True)
class ConceptWords:
    """One entry for each use of a word. A list's `concept` is its side times the pairs, plus its pair."""

    distinct: list[str]
    word: Ints  # position in `distinct`
    concept: Ints
    is_label: Flags
    labels: pa.Array  # of each concept
    pair_count: int

    @cached_property
    def side(self) -> Ints:
        """A position in SIDES."""
        return self.concept // self.pair_count

    @cached_property
    def pair(self) -> Ints:
        return self.concept - self.side * self.pair_count

    def sums(self, values: Floats | Flags) -> Floats:
        """Sides x pairs, from a value for each use."""
        return np.bincount(self.concept, values, len(self.labels)).astype(float).reshape(-1, self.pair_count)

    def means(self, values: Floats) -> Floats:
        """The same for the mean of the values that are not NaN."""
        known = ~np.isnan(values)
        counts = self.sums(known)
        return self.sums(np.where(known, values, 0)) / np.where(counts > 0, counts, np.nan)

    def by_pair(self, chosen: Ints) -> pd.Series[str]:
        """For each pair, the words of these uses in the order given, separated by |."""
        chosen = chosen[np.argsort(self.pair[chosen], kind="stable")]
        ends = np.searchsorted(self.pair[chosen], np.arange(self.pair_count + 1))
        lists = pa.ListArray.from_arrays(ends, pa.array(self.distinct, pa.string()).take(self.word[chosen]))
        return pd.Series(pc.binary_join(lists, "|"), dtype="str").where(np.diff(ends) > 0)


def list_names(uses: ConceptWords, pair: int) -> list[str]:
    """The names of one pair's lists, made distinct."""
    names = [uses.labels[at].as_py().strip() for at in range(pair, len(uses.labels), uses.pair_count)]
    return [
        f"{name} ({stand_in})" if name and names.count(name) > 1 else name or stand_in
        for name, stand_in in zip(names, _STAND_INS, strict=False)
    ]


def tidy(text: str) -> str:
    """A word as it is looked up: single spaces, plain apostrophes, accents composed."""
    return " ".join(
        (text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_APOSTROPHES)).split()
    )


def split_words(text: str) -> tuple[str, ...]:
    """The words of a typed or pasted list."""
    entries = _split(pa.array([_BULLET.sub("", text)]))[0].as_py()
    return tuple(word for word in map(tidy, entries) if word)


def one_pair(
    label_x: str,
    label_y: str,
    words_x: Sequence[str] = (),
    words_y: Sequence[str] = (),
    attributes: Sequence[tuple[str, Sequence[str]]] = (),
) -> pd.DataFrame:
    """`attributes` are the name and words of X's attribute, then those of Y's."""
    cells = [label_x, label_y, "|".join(words_x), "|".join(words_y)]
    cells += [name for name, _ in attributes] + ["|".join(words) for _, words in attributes]
    return pd.DataFrame([cells], columns=(COLUMNS + ATTRIBUTE_COLUMNS)[: len(cells)])


def pair_table(frame: pd.DataFrame, name: str = "") -> pd.DataFrame:
    """The frame with its label and word columns under their usual names, however they were spelt."""
    usual = {re.sub(r"[\W_]", "", column): column for column in COLUMNS + ATTRIBUTE_COLUMNS}
    usual |= {"wordx": "words_x", "wordy": "words_y"}
    table = frame.rename(columns=lambda column: usual.get(re.sub(r"[\W_]", "", str(column).lower()), column))
    present = table.columns.tolist()
    remedy = "Give label_x and label_y, and optionally words_x and words_y with the words separated by |."
    for column in COLUMNS + ATTRIBUTE_COLUMNS:
        if present.count(column) > 1:
            raise InputError(f"Two columns are named {column}.", "Remove or rename one.", name)
    lacking = [column for column in COLUMNS[:2] if column not in present]
    attributes = [column for column in ATTRIBUTE_COLUMNS if column in present]
    if not lacking and attributes:
        remedy = "Give attribute_x and attribute_y, and optionally attribute_words_x and attribute_words_y."
        wanted = ATTRIBUTE_COLUMNS if attributes[-1] in ATTRIBUTE_COLUMNS[2:] else ATTRIBUTE_COLUMNS[:2]
        lacking = [column for column in wanted if column not in present]
    if not lacking and ("words_x" in present) != ("words_y" in present):
        lacking, remedy = (
            [column for column in COLUMNS[2:] if column not in present],
            "Give both, or neither.",
        )
    if lacking:
        found = ", ".join(map(str, frame.columns[:12]))
        raise InputError(f"There is no column {' or '.join(lacking)}; the columns are {found}.", remedy, name)
    if table.empty:
        raise InputError("There are no pairs below the header.", remedy, name)
    if len(table) > MAX_PAIRS:
        raise InputError(f"There are more than {MAX_PAIRS:,} pairs.", "Split the table.", name)
    return table.reset_index(drop=True)


def texts(table: pd.DataFrame, stem: str) -> pa.Array:
    """The X column of a stem such as `label`, followed by the Y column."""
    if f"{stem}_x" not in table:
        return pa.repeat(pa.scalar("", pa.large_string()), 2 * len(table))
    sides = pd.concat([_as_text(table[f"{stem}_{side}"]) for side in "xy"]).fillna("")
    joined = pa.array(sides, pa.large_string())
    return joined.combine_chunks() if isinstance(joined, pa.ChunkedArray) else joined


def _as_text(cells: pd.Series) -> pd.Series[str]:
    """In Python, a cell may hold a list of words."""
    if cells.dtype == object:
        cells = cells.map(
            lambda cell: "|".join([*map(str, cell), ""]) if pd.api.types.is_list_like(cell) else cell
        )
    return cells.astype("str")


def pair_names(table: pd.DataFrame) -> pd.Series[str]:
    """A distinct name for each pair, such as "Insects – Flowers"."""
    x, y = (table[column].astype("str").fillna("?") for column in COLUMNS[:2])
    names = x + " – " + y
    return names.mask(names.duplicated(keep=False), names + " (" + (table.index + 1).astype("str") + ")")


def concept_words(table: pd.DataFrame, *, with_labels: bool) -> ConceptWords:
    labels, cells = texts(table, "label"), texts(table, "words")
    if ATTRIBUTE_COLUMNS[0] in table:
        labels = pa.concat_arrays([labels, texts(table, "attribute")])
        cells = pa.concat_arrays([cells, texts(table, "attribute_words")])
    if cells.nbytes > MAX_CHARACTERS:
        raise InputError(f"The words take more than {MAX_CHARACTERS:,} characters.", "Split the table.")
    lists = _split(cells)
    concept = np.r_[np.arange(len(labels)), pc.list_parent_indices(lists).to_numpy()]
    is_label = np.arange(len(concept)) < len(labels)
    spellings = pa.concat_arrays([labels, lists.flatten()]).dictionary_encode()
    if len(spellings.dictionary) > MAX_DISTINCT_WORDS:
        raise InputError(
            f"The pairs hold more than {MAX_DISTINCT_WORDS:,} different words.", "Split the table."
        )
    tidied = pa.array([tidy(text) or None for text in spellings.dictionary.to_pylist()], pa.string())
    encoded = tidied.dictionary_encode()
    word = encoded.indices.fill_null(-1).to_numpy()[spellings.indices.to_numpy()]

    used = word >= 0
    word_counts = np.bincount(concept[used & ~is_label], minlength=len(labels))
    always = 2 * len(table) if with_labels else 0  # an attribute's name only ever stands in for its words
    used[always : len(labels)] &= word_counts[always:] == 0
    distinct = encoded.dictionary.to_pylist()
    if word_counts.max() > MAX_WORDS_IN_A_CONCEPT:
        raise InputError(
            f"A concept has more than {MAX_WORDS_IN_A_CONCEPT} words.",
            "Keep the most typical ones.",
            f"Pair {word_counts.argmax() % len(table) + 1}",
        )
    if len(longest := max(distinct, key=len, default="")) > MAX_PHRASE_LENGTH:
        raise InputError(
            f"“{longest[:40]}…” is longer than {MAX_PHRASE_LENGTH} characters.", "Separate the words with |."
        )
    return ConceptWords(distinct, word[used], concept[used], is_label[used], labels, len(table))


def _split(cells: pa.Array) -> pa.Array:
    """Cut each cell at bars and line ends and, if it has no bar, at commas and semicolons too."""
    untidy = pc.match_substring_regex(cells, r"[,;\n\r\t]")  # the others are spared two more passes
    typed = cells.filter(untidy)
    typed = pc.if_else(pc.match_substring(typed, "|"), typed, pc.replace_substring_regex(typed, "[,;]", "|"))
    typed = pc.replace_substring_regex(typed, r"[\n\r\t]", "|")
    return pc.split_pattern(pc.replace_with_mask(cells, untidy, typed), "|")
