"""Check word stimuli against their predicted valence."""

from __future__ import annotations  # so that `inspect.signature` works on the public names

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from ..errors import InputError, Using
from ..progress import Progress, silent
from ..reprs import brief
from ..scoring.inference import ALPHA, holm, welch_test
from ..study import Study
from .attributes import guess_attributes, valence_of_names
from .choices import Choices
from .english import not_english
from .ensemble import WordModel
from .pairs import MAX_PHRASE_LENGTH, SIDES, concept_words, list_names, pair_table, split_words, tidy

MAX_CATEGORIES = 20
MAX_STIMULI = 5_000

# A file name, or a code such as "bf14" or "flower_2".
_NOT_A_WORD = re.compile(r"\.(jpe?g|png|gif|bmp|svg|webp|tiff?|wav|mp[34])\b|^\S*\d\S*$|^\W*$", re.IGNORECASE)
_WORD_COLUMNS = ("stimulus", "stimuli", "word", "words")


@dataclass(frozen=True)
class StimulusCheck:
    """`words` has each stimulus's predicted valence, `targets` compares the sets, and `headline` sums up.

    >>> lists = {"Good": "joy, love, funeral", "Bad": "pain, hate"}
    >>> core.check_stimuli(lists, vectors="minilm").headline
    'On the wrong side of neutral: funeral.'
    """

    words: pd.DataFrame  # stimulus, category, role, valence, wrong_side, unknown_words
    targets: pd.DataFrame  # for each two target sets: their mean valence, and Welch's test, corrected by Holm
    neutral: float  # the middle of the norms' range
    not_words: tuple[str, ...]
    foreign: bool  # the attributes seem not to be in the language of the norms
    unfamiliar: tuple[str, ...]  # not in the English dictionary

    __repr__ = brief

    def with_easiness(self, easiness: pd.Series[float] | None) -> StimulusCheck:
        if easiness is None:
            return self
        return replace(self, words=self.words.assign(easiness=self.words["stimulus"].map(easiness)))

    @property
    def warnings(self) -> list[str]:
        unknown = [parts.replace("|", ", ") for parts in self.words["unknown_words"] if parts]
        lists = {"Unknown words, left out": unknown, "Taken for pictures, and not checked": self.not_words}
        lists["Not in the English dictionary, so check the spelling"] = (
            () if self.foreign else self.unfamiliar
        )
        return [f"{what}: {', '.join(names)}." for what, names in lists.items() if names]

    @property
    def headline(self) -> str:
        if self.foreign:
            return "These words cannot be judged: they do not seem to be in the language of the norms."
        findings = []
        if wrong := self.words.loc[self.words["wrong_side"], "stimulus"].tolist():
            findings.append(f"On the wrong side of neutral: {', '.join(wrong)}.")
        elif self.words["role"].isin(["good", "bad"]).any():
            findings.append("Every known attribute word is on its own side of neutral.")
        for pair in self.targets[self.targets["p"] < ALPHA].to_dict("records"):
            higher, lower = ("second", "first") if pair["difference"] > 0 else ("first", "second")
            findings.append(f"The words for {pair[higher]} are more pleasant than those for {pair[lower]}.")
        if len(self.targets) and not (self.targets["p"] < ALPHA).any():
            sets = "lists" if (self.words["role"] == "attribute").any() else "target sets"
            findings.append(f"The {sets} show no clear difference in valence.")
        return (
            " ".join(findings) or "There are no attribute words, and no two sets of target words, to check."
        )


def study_stimuli(study: Study, measure: str | None = None) -> pd.DataFrame:
    """The measure's distinct `stimulus` and `category` pairs."""
    trials = study.trials[study.measure(measure).name]
    if trials.stimulus is None or trials.category is None:
        raise InputError(
            "The check needs to know each trial's stimulus and its category.",
            ("Name both columns ", Using(columns=[("stimulus", "NAME"), ("category", "NAME")]), "."),
        )
    frame = (
        pd.DataFrame({"category": trials.category, "stimulus": trials.stimulus}).dropna().drop_duplicates()
    )
    return _within_limits(frame).astype(str).sort_values(["category", "stimulus"], ignore_index=True)


def holds_lists(table: pd.DataFrame) -> bool:
    """Whether a table is plainly one of word lists, and not of trials."""
    names = {re.sub(r"[\W_]", "", str(name).lower()) for name in table}
    return "labelx" in names or any(names == {"category", column} for column in _WORD_COLUMNS)


def listed_stimuli(lists: Mapping[str, str | Sequence[str]] | pd.DataFrame, name: str = "") -> pd.DataFrame:
    """The same from each category's words, from rows of category and word, or from a table of one pair."""
    if isinstance(lists, pd.DataFrame):
        if not holds_lists(lists):
            raise InputError(
                "This is not a table of word lists.", "Give it two columns: category and word.", name
            )
        table = lists.rename(columns=lambda column: re.sub(r"[\W_]", "", str(column).lower()))
        if "labelx" in table:
            return _within_limits(_stimuli_of_pair(pair_table(lists, name), name))
        cells = (
            table.astype("str").ffill(axis=0).where(table.notna() | (table.columns == "category")).dropna()
        )
        entries = list(zip(cells.pop("category"), cells.iloc[:, 0], strict=True))
    else:
        entries = [
            (key, words if isinstance(words, str) else "|".join([*words, ""])) for key, words in lists.items()
        ]
    rows = [(str(category).strip(), word) for category, words in entries for word in split_words(words)]
    return _within_limits(pd.DataFrame(rows, columns=["category", "stimulus"]).drop_duplicates())


def _stimuli_of_pair(table: pd.DataFrame, name: str) -> pd.DataFrame:
    if len(table) > 1:
        raise InputError(f"There are {len(table):,} IATs.", "Check the stimuli of one at a time.", name)
    uses = concept_words(table, with_labels=False)
    names = list_names(uses, 0)
    rows = [
        (names[side], uses.distinct[word], side >= SIDES.index("attribute_x"))
        for side, word in zip(uses.side[~uses.is_label], uses.word[~uses.is_label], strict=True)
    ]
    return pd.DataFrame(rows, columns=["category", "stimulus", "is_attribute"]).drop_duplicates()


def _within_limits(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.empty:
        raise InputError("There are no stimuli to check.", "Give each category some words.")
    if frame["category"].nunique() > MAX_CATEGORIES or len(frame) > MAX_STIMULI:
        raise InputError(
            f"There are more than {MAX_CATEGORIES} categories or {MAX_STIMULI:,} stimuli.",
            "Check which columns are named as the stimulus and the category.",
        )
    return frame


def fitted_easiness(estimates: pd.DataFrame, measure: str) -> pd.Series[float] | None:
    """Each stimulus's easiness from `ModelResults.stimuli`, averaged over the conditions where it has two."""
    columns = [name for name in ("easiness", "easiness_a", "easiness_b") if name in estimates]
    own = estimates[estimates["measure"] == measure] if columns else estimates
    if not columns or own[columns].isna().all(axis=None):
        return None
    return own[columns].mean(axis=1).groupby(own["stimulus"].astype(str)).mean()


def good_and_bad(stimuli: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The categories whose names say so. Marked attributes are read as in a prediction."""
    if "is_attribute" not in stimuli:
        return guess_attributes(stimuli["category"].unique().tolist())
    names = stimuli.loc[stimuli["is_attribute"], "category"].unique().tolist()
    valence = dict(zip(names, valence_of_names(names) if names else (), strict=True))
    return [name for name in names if valence[name] > 0], [name for name in names if valence[name] < 0]


def judge_stimuli(
    model: WordModel,
    stimuli: pd.DataFrame,
    good: Sequence[str] | None = None,
    bad: Sequence[str] | None = None,
    *,
    method: str | None = None,
    progress: Progress = silent,
) -> StimulusCheck:
    """`good` and `bad` name the attribute categories, and are guessed if None; the rest are targets."""
    guessed_good, guessed_bad = good_and_bad(stimuli)
    good, bad = guessed_good if good is None else good, guessed_bad if bad is None else bad
    categories = stimuli["category"].unique().tolist()
    for name in (*good, *bad):
        if name not in categories or (name in good and name in bad):
            raise InputError(
                f"“{name}” must be one category, good or bad.", f"There are: {', '.join(categories)}."
            )
    is_word = np.array(
        [not _NOT_A_WORD.search(text) and len(text) <= MAX_PHRASE_LENGTH for text in stimuli["stimulus"]]
    )
    if not is_word.any():
        raise InputError(
            "None of the stimuli is a word: they look like pictures or codes.", "Only words can be checked."
        )
    words = stimuli.loc[is_word].reset_index(drop=True)
    is_attribute = words.pop("is_attribute") if "is_attribute" in words else False
    spelt = words["stimulus"].map(tidy)
    scores = model.score(spelt.tolist(), Choices(method if method == "ridge" else None), progress)
    side = words["category"].isin(good).astype(int) - words["category"].isin(bad).astype(int)
    unfamiliar = not_english(spelt.tolist(), model.vectors)
    attributes = spelt[side != 0].str.lower()
    unrated = len(attributes) >= 4 and attributes.isin(model.norms.ratings.index.str.lower()).mean() < 1 / 3
    foreign = bool(unrated or unfamiliar[side != 0 if side.any() else slice(None)].mean() > 1 / 2)
    words = words[["stimulus", "category"]].assign(
        role=side.map({1: "good", -1: "bad", 0: "target"}).mask((side == 0) & is_attribute, "attribute"),
        valence=scores.values,
        wrong_side=((scores.values - scores.basis.neutral) * side < 0) & (not foreign),
        unknown_words=["|".join(scores.unknown_parts.get(row, ())) for row in words.index],
    )
    return StimulusCheck(
        words,
        _compare_targets(words[side == 0].dropna(subset="valence")),
        scores.basis.neutral,
        tuple(stimuli["stimulus"][~is_word]),
        foreign,
        tuple(words["stimulus"][unfamiliar & ~np.isnan(scores.values)]),
    )


def _compare_targets(words: pd.DataFrame) -> pd.DataFrame:
    rows = []
    groups = words.groupby(["role", "category"])["valence"]
    sets = [(role, name, valence) for (role, name), valence in groups if valence.nunique() > 1]
    for (role, first, x), (other_role, second, y) in combinations(sets, 2):
        if role != other_role:
            continue
        test = welch_test(y, x)
        rows.append((first, second, x.mean(), y.mean(), test.estimate, test.t, test.df, test.p))
    table = pd.DataFrame(
        rows, columns=["first", "second", "mean_first", "mean_second", "difference", "t", "df", "p"]
    )
    return table.assign(p=holm(table["p"]))
