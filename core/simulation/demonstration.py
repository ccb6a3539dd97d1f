"""The IAT that a visitor can take: its words, its trials, and the file of their answers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

import numpy as np
import pandas as pd

from ..errors import InputError
from ..importers.exports.classroom import DIVIDER, MARK, USUAL_CATEGORIES, mark_of, measure_of
from ..settings import Measure
from ..text import counted, shortened
from . import designs

FEWEST_WORDS, MOST_WORDS = 3, 12  # in a category
LONGEST_NAME, LONGEST_WORD = 20, 24  # characters: what fits on a phone
CODE_LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"  # nothing to misread, and no vowels to spell words with


@dataclass(frozen=True)
class TaskWords:
    """Two targets, then two attributes. A positive D means that the first of each go together."""

    names: tuple[str, ...]
    words: tuple[tuple[str, ...], ...]

    def __post_init__(self) -> None:
        if not (len(self.names) == len(self.words) == len(USUAL_CATEGORIES) and all(self.names)):
            raise InputError("An IAT needs four categories.", "Give each of the four a name.")
        for name, words in zip(self.names, self.words, strict=True):
            _check_category(name, words)
        if twice := _repeated(self.names):
            raise InputError(f"Two categories are called “{twice}”.", "Give each a name of its own.")
        if twice := _repeated([word for words in self.words for word in words]):
            raise InputError(f"“{twice}” is listed twice.", "Each word must belong to one category, once.")

    @staticmethod
    def typed(names: Sequence[str], lists: Sequence[str]) -> TaskWords:
        """From text in which commas, semicolons or new lines part the words."""

        def tidy(text: str) -> str:
            return " ".join(text.split())

        words = (tuple(filter(None, map(tidy, re.split(r"[,;\n\t，、]", text)))) for text in lists)
        return TaskWords(tuple(map(tidy, names)), tuple(words))

    @property
    def measure(self) -> Measure:
        return measure_of(mark_of(self.names))


def _check_category(name: str, words: Sequence[str]) -> None:
    if len(name) > LONGEST_NAME or DIVIDER in name:
        remedy = f"Use at most {LONGEST_NAME} characters, and no {DIVIDER}."
        raise InputError(f"“{shortened(name)}” cannot be a category’s name.", remedy)
    if not FEWEST_WORDS <= len(words) <= MOST_WORDS:
        remedy = f"Give it {FEWEST_WORDS} to {MOST_WORDS}, with commas between them."
        raise InputError(f"{name} has {counted(len(words), 'word')}.", remedy)
    if len(longest := max(words, key=len)) > LONGEST_WORD:
        remedy = f"Use at most {LONGEST_WORD} characters, and put commas between words."
        raise InputError(f"“{shortened(longest)}” is too long to read at a glance.", remedy)


def _repeated(texts: Sequence[str]) -> str | None:
    counts = Counter(map(str.casefold, texts))
    return next((text for text in texts if counts[text.casefold()] > 1), None)


FLOWERS_AND_INSECTS = TaskWords(
    USUAL_CATEGORIES,
    tuple(
        tuple(designs.WORDS[name].replace(designs.POOR_STIMULUS, "daffodil").split())
        for name in USUAL_CATEGORIES
    ),
)


@dataclass(frozen=True)
class Block:
    label: str
    left: tuple[str, ...]  # the categories on each key
    right: tuple[str, ...]
    trials: tuple[tuple[str, str], ...]  # word and category


def blocks(seed: int, categories: TaskWords = FLOWERS_AND_INSECTS) -> tuple[Block, ...]:
    """The seven blocks, at four fifths of their usual length. Odd seeds start with condition B."""
    chance, measure = Random(seed), categories.measure
    words = dict(zip(categories.names, categories.words, strict=True))

    def block(label: str, left: tuple[str, ...], right: tuple[str, ...], length: int) -> Block:
        # A category's words all come once before any comes again, and none comes twice in a row.
        decks = {name: cycle(chance.sample(words[name], len(words[name]))) for name in left + right}
        trials = list[tuple[str, str]]()
        while len(trials) < length:
            each = min((length - len(trials)) // len(decks), *(len(words[name]) for name in decks))
            dealt = [(word, name) for name, deck in decks.items() for word in islice(deck, each)]
            chance.shuffle(dealt)
            trials += dealt[::-1] if trials[-1:] == dealt[:1] else dealt
        return Block(label, left, right, tuple(trials))

    found, (*targets, first, second) = [], categories.names
    for half in (0, 1):
        side = (seed + half) % 2
        condition, left, right = (measure.a, measure.b)[side], targets[side], targets[1 - side]
        # More practice with the reversed keys weakens the order effect (Nosek et al., 2005).
        found.append(block(measure.single_blocks[2 * half], (left,), (right,), 32 if half else 16))
        if not half:
            found.append(block(measure.single_blocks[1], (first,), (second,), 16))
        found.append(block(condition.practice[0], (left, first), (right, second), 16))
        found.append(block(condition.test[0], (left, first), (right, second), 32))
    return tuple(found)


def participant_id(seed: int) -> str:
    """One of 280 billion codes: nobody needs to give a name, and no two in a class will share one."""
    letters = "".join(Random(f"id {seed}").choices(CODE_LETTERS, k=8))
    return f"P-{letters[:4]}-{letters[4:]}"


def answered(
    seed: int, answers: Sequence[Sequence[float]], categories: TaskWords = FLOWERS_AND_INSECTS
) -> pd.DataFrame:
    """The trial file. An answer is (right at first, ms to the first press, ms to the right one, tapped)."""
    rows = [(block.label, *trial) for block in blocks(seed, categories) for trial in block.trials]
    values = np.array(answers, dtype=float)
    if values.shape != (len(rows), 4) or not (np.isfinite(values) & (values >= 0)).all():
        raise InputError("Your answers did not arrive whole.", "Please take the test again.")
    correct, first_latency, latency, touched = values.T
    labels, words, names = zip(*rows, strict=True)
    return pd.DataFrame(
        {
            "participant": participant_id(seed),
            "block": labels,
            "trial": range(1, len(rows) + 1),
            "stimulus": words,
            "category": names,
            "correct": correct.astype(int),
            "first_latency": first_latency.round().astype(int),
            "latency": latency.round().astype(int),
            "device": "touch" if touched.mean() > 0.5 else "keyboard",
            MARK: mark_of(categories.names),
        }
    )
