"""Words that people have rated."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

import numpy as np
import pandas as pd

from ..errors import InputError
from .catalogue import VADER_TITLE
from .pairs import MAX_PHRASE_LENGTH, tidy
from .store import digest
from .tables import describes_precision, holds_numbers, numbers

MAX_WORDS = 100_000
MAX_COLUMNS = 200

_WORD_COLUMN = re.compile(r"(english.)?(words?|terms?|tokens?|lemmas?|items?|description)", re.IGNORECASE)
_VALENCE_COLUMN = re.compile(r"valen|pleasant|^val\b|^val_", re.IGNORECASE)
_WARRINER_NAMES = {"v.mean.sum": "valence", "a.mean.sum": "arousal", "d.mean.sum": "dominance"}
_WARRINER_SUBGROUP = re.compile(r"[VAD]\.Mean\.[A-Z]", re.IGNORECASE)
_SHARED_WORDS = 20  # with VADER, to tell which way a scale runs


@dataclass(frozen=True, eq=False)
class Norms:
    title: str
    ratings: pd.DataFrame  # indexed by word, in alphabetical order; one column for each dimension
    valence: str | None  # the dimension that runs from bad to good, if that is certain
    notes: tuple[str, ...] = ()

    @cached_property
    def fingerprints(self) -> Mapping[str, str]:
        """A digest of each dimension that does not depend on how its file was saved."""
        # Spreadsheets change the case of the words TRUE and FALSE.
        folded = self.ratings.groupby(self.ratings.index.str.lower()).mean().round(6) + 0.0
        words = digest(*folded.index.tolist())
        return {
            str(name): digest(words, column.fillna(np.inf).to_numpy("<f8").tobytes())
            for name, column in folded.items()
        }

    @cached_property
    def binary(self) -> frozenset[str]:
        return frozenset(
            str(name) for name, column in self.ratings.items() if column.dropna().isin([0, 1]).all()
        )

    @property
    def main_dimensions(self) -> list[str]:
        return [name for name in self.ratings.columns if not _WARRINER_SUBGROUP.fullmatch(name)]

    def dimension(self, name: str | None) -> str:
        """The dimension of that name, in any letter case, or the valence."""
        choose = f"Choose a dimension: {', '.join(self.ratings.columns)}."
        if name is None:
            if self.valence is None:
                raise InputError(
                    "No column is clearly a valence that runs from bad to good.", choose, self.title
                )
            return self.valence
        wanted = _WARRINER_NAMES.get(name.lower(), name.lower())
        for column in (name, *self.ratings.columns):
            if column in self.ratings and column.lower() == wanted:
                return column
        raise InputError(f"There is no dimension “{name}”.", choose, self.title)


def vader_norms() -> Norms:
    """The words of the VADER lexicon (Hutto & Gilbert, 2014), without its emoticons."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    entries = [line.split("\t")[:2] for line in lines]
    words = [
        (word, float(rating))
        for word, rating in entries
        if re.fullmatch(r"[a-z][a-z' -]+[a-z]|[a-z]{2}", word)
    ]
    return Norms(
        VADER_TITLE, pd.DataFrame(words, columns=["word", "valence"]).groupby("word").mean(), "valence"
    )


def norms_from_table(table: pd.DataFrame, title: str) -> Norms:
    """From a column of words and columns of ratings, or from rows of word, dimension and rating."""
    if table.shape[1] > MAX_COLUMNS:
        raise InputError(f"There are more than {MAX_COLUMNS} columns.", "Keep the ratings you need.", title)
    table = table.rename(columns=lambda name: _WARRINER_NAMES.get(str(name).lower(), str(name)))
    candidates = [
        name for name in table.columns if not describes_precision(name) and table[name].notna().any()
    ]
    rated = [name for name in candidates if holds_numbers(table[name])]
    textual = [name for name in candidates if name not in rated]
    if not textual or not rated:
        raise InputError(
            f"There is no column of {'ratings' if textual else 'words'}.",
            "Give a column named word, and a column of numbers for each dimension, such as valence.",
            title,
        )
    named = [name for name in textual if _WORD_COLUMN.fullmatch(name)]
    word_column = named[0] if named else max(textual, key=lambda name: table[name].nunique())
    words = table[word_column].astype("str").fillna("").map(tidy)
    if not words.str.match(r"\W*[a-z]").any():  # capitals throughout are a house style, not names
        words = words.str.lower()
    ratings = pd.DataFrame({name: numbers(table, name, title) for name in rated})
    ratings = ratings.loc[:, [not _counts_rows(column) for _, column in ratings.items()]]
    usable = words.str.len().between(1, MAX_PHRASE_LENGTH) & ratings.notna().any(axis=1)
    notes = [f"Rows of the norms left out for lack of a word or a rating: {(~usable).sum():,}."] * (
        not usable.all()
    )
    words, ratings = words[usable], ratings[usable]
    if words.nunique() > MAX_WORDS:
        raise InputError(f"There are more than {MAX_WORDS:,} words.", "Keep the commonest ones.", title)

    kinds = [name for name in textual if name != word_column and table[name].nunique() <= 100]
    if len(kinds) == 1 and ratings.shape[1] == 1 and words.nunique() <= len(words) / 1.5:
        kind = table[kinds[0]][usable].astype("str").fillna("(unnamed)")
        by_word = ratings.iloc[:, 0].groupby([words, kind]).mean().unstack()
    else:
        by_word = ratings.groupby(words).mean()
        if repeats := len(words) - len(by_word):
            notes.append(f"Rows of the norms that repeat a word, and were averaged: {repeats:,}.")
    by_word = by_word.loc[:, by_word.nunique() > 1].rename_axis(index="word", columns=None)
    if by_word.empty:
        raise InputError("No column of ratings varies between words.", "Check the file.", title)
    return Norms(title, by_word, _valence(by_word), tuple(notes))


def _counts_rows(column: pd.Series[float]) -> bool:
    return len(column) > 2 and bool((np.diff(np.sort(column)) == 1).all())


def _valence(ratings: pd.DataFrame) -> str | None:
    """Some scales run from good to bad, which would reverse every prediction, so VADER has a say."""
    reference = vader_norms().ratings["valence"].reindex(ratings.index.str.lower()).to_numpy()
    graded = ratings.loc[:, ratings.nunique() > 2]
    agreement = graded.assign(**{"\0": reference}).corr(min_periods=_SHARED_WORDS)["\0"].iloc[:-1]
    named = [name for name in graded.columns if _VALENCE_COLUMN.search(name)]
    exact = [name for name in named if name.lower() == "valence"]
    if len(exact or named) == 1:
        name = (exact or named)[0]
        return None if agreement[name] < -0.3 else name
    agreeing = agreement.index[agreement > 0.7]
    return str(agreeing[0]) if len(agreeing) == 1 and not named else None
