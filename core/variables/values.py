"""From a variable's text to numbers or groups. Where a guess could change a result, it asks."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats
from ..errors import Using
from ..questions import VariableQuestion, answer
from ..settings.variables import VariableChoices
from ..table import cells
from ..table.cells import Column
from ..table.names import words_of
from ..text import counted, first_few, listed

# Among words, "none" and "-" can be real answers.
_MISSING_WORDS = ("", "n/a", "nan", "null", "undefined", ".", "#n/a", "#null!")
_MOSTLY = 0.8
_LABELLED = re.compile(
    r"(-?\d{1,3})(?:\s*[-–—=:.)(]\s*|(\s+))[^\W\d_].*|[^\W\d_].*[(=]\s*(-?\d{1,3})\)?", re.DOTALL
)
_TICKS = re.compile(r"[1-9]\d?(,[1-9]\d?)+")
_GROUPED = r"[-−]?[1-9]\d{0,2}[.,]\d{3}"
_CODE = re.compile(r"-[1789]|9|-?(9+[6789]|88+|77+|66+)")
_REGIONS = {"region", "continent", "country", "area", "market", "territory"}


def as_groups(values: pd.Series) -> pd.Series:
    groups = values.astype("category").cat.remove_unused_categories()
    if values.dtype != np.float64:
        return groups
    return groups.cat.rename_categories(list(map(plain_number, groups.cat.categories)))


def plain_number(number: float) -> str:
    return np.format_float_positional(number, trim="-")


def marks_gaps_with_na(text: Column) -> bool:
    """NA among numbers shows that its file writes NA for no answer, as R does."""
    return "NA" in text.categories and bool(np.isnan(cells.label_numbers(text.categories)).mean() < 0.5)


def read_values(
    text: Column, name: str, choices: VariableChoices, na_is_gap: bool
) -> tuple[pd.Series, list[str]]:
    """Numbers where nearly all values are numbers, and otherwise groups; with what was lost on the way."""
    codes = pd.Index([*choices.missing_codes, *choices.missing_in.get(name, ())], dtype="str")
    numbers, labelled = _numbers(text)
    missing = cells.is_any_of(text, (*_MISSING_WORDS, *codes)) | np.isin(numbers, cells.label_numbers(codes))
    words = np.isnan(numbers) & ~missing & ~cells.is_any_of(text, cells.MISSING)
    known = ~np.isnan(numbers) & ~missing
    if known.any() and known.sum() >= _MOSTLY * (known | words).sum() and not _are_ticks(text, name, choices):
        numbers = np.where(known, numbers, np.nan)
        if name not in choices.categorical:
            numbers = _with_thousands(text, numbers, name, choices)
            return pd.Series(numbers), list(_remarks(name, text, words, labelled))
        if not (words.any() or labelled):
            return as_groups(pd.Series(numbers)), []
    notes, na = [], cells.is_any_of(text, ["na"]) & ~missing
    if na.any() and "NA" not in choices.real_codes and (na_is_gap or not _na_is_a_value(text, name)):
        missing |= na
        notes += [f'{name}: "NA" counts as no answer ({counted(na.sum(), "participant")}).'] * (not na_is_gap)
    spellings: dict[str, str] = {}
    groups = cells.relabel(
        cells.without_unused(cells.only(text, ~missing)),
        lambda label: spellings.setdefault(cells.fold(label), label),
    )
    return pd.Series(groups.reorder_categories(sorted(groups.categories, key=str.casefold))), notes


def _numbers(text: Column) -> tuple[Floats, list[str]]:
    """Each row's number, also where a scale's point has a label, as "1 - very cold" has; and those labels."""
    labels = text.categories
    numbers = cells.label_numbers(labels)
    bare, others = ~np.isnan(numbers), np.flatnonzero(np.isnan(numbers))[:100]
    points = {
        at: float(found[1] or found[3])
        for at in others.tolist()
        if (found := _LABELLED.fullmatch(labels[at])) and (bare.any() or not found[2])
    }
    if not bare.any() and len(set(points.values())) < max(3, len(points)):  # as "1 - male" and "2 - female"
        points = {}
    numbers[list(points)] = list(points.values())
    return cells.per_row(text, numbers, np.nan), list(labels[list(points)])


def _are_ticks(text: Column, name: str, choices: VariableChoices) -> bool:
    """Whether "1,2" is two boxes that were ticked, and not 1.2."""
    labels = text.categories
    with_comma = labels[labels.str.contains(",", regex=False)].tolist()
    if not with_comma or name in choices.numeric or not all(map(_TICKS.fullmatch, with_comma)):
        return False
    lists = [[int(part) for part in label.split(",")] for label in with_comma]
    if name in choices.categorical or any(len(each) > 2 for each in lists):
        return True
    boxes = [*map(int, labels[labels.str.fullmatch(r"\d{1,2}")]), *(first for first, _ in lists)]
    seconds = {second for _, second in lists}
    rising = all(first < second for first, second in lists)
    if not rising or max(seconds) > max(boxes) + 2 or (seconds == {5} and len(lists) > 1):
        return False
    if seconds != {5} and max(seconds) <= max(boxes) + 1:
        return True
    raise VariableQuestion(
        f'Is "{with_comma[0]}" one number with a decimal comma, or two boxes that were ticked?',
        [
            answer("One number", variable_type=[(name, "numbers")]),
            answer("Ticked boxes", variable_type=[(name, "groups")]),
        ],
        name,
    )


def _with_thousands(text: Column, numbers: Floats, name: str, choices: VariableChoices) -> Floats:
    """So far 1,200 was read as 1.2. Beside 0,75 or 2 it is; beside 950 it is twelve hundred."""
    labels = pd.Index(cells.present(text, ~np.isnan(numbers)), dtype="str")
    for mark in ",." * (name not in choices.numeric):
        marked = labels[labels.str.fullmatch(rf"[-−]?\d*[{mark}]\d+")]
        if marked.empty or not marked.str.fullmatch(_GROUPED).all():
            continue
        rows = cells.is_any_of(text, marked) & (np.abs(numbers) < 1000)
        others = [each for each in numbers[~rows & (np.abs(numbers) > 0)] if not _CODE.fullmatch(f"{each:g}")]
        # How many times larger the other values are. Sums of money are round, and few means or times are.
        ratio = pd.Series(others, dtype=float).abs().median() / pd.Series(numbers[rows]).abs().median()
        is_round = marked.str.endswith("0").mean() >= 0.5
        if not (name in choices.thousands or (ratio > 100 and (mark == "," or is_round))):
            if not rows.any() or (not is_round and (not ratio > 30 if mark == "." else ratio < 3)):
                continue
            raise VariableQuestion(
                f'Does the mark in "{marked[0]}" separate thousands, or decimals?',
                [
                    answer(f"Thousands: {marked[0].replace(mark, '')}", variable_type=[(name, "thousands")]),
                    answer(
                        f"Decimals: {cells.label_numbers(marked)[0]:g}", variable_type=[(name, "numbers")]
                    ),
                ],
                name,
            )
        numbers = np.where(rows, np.round(1000 * numbers), numbers)
    return numbers


def _na_is_a_value(text: Column, name: str) -> bool:
    """As North America is, beside EU and APAC."""
    others = text.categories.drop("NA", errors="ignore")
    alike = others.str.fullmatch("[A-Z]{2,5}").all() and len(others)
    return "NA" in text.categories and bool(alike or _REGIONS.intersection(map(str.lower, words_of(name))))


def _remarks(name: str, text: Column, words: Flags, labelled: list[str]) -> Iterator[str]:
    if words.any():
        whom, examples = counted(words.sum(), "participant"), listed(list(text[words].unique()), 5)
        yield f"{name}: text in place of a number counts as missing, for {whom} ({examples})."
    if labelled:
        yield f"{name}: labelled answers count as their numbers ({listed(labelled, 3)})."


def code_questions(
    variables: Mapping[str, pd.Series], choices: VariableChoices
) -> dict[str, VariableQuestion]:
    """By variable, the question about a value such as -99 that stands apart from the rest."""
    numeric = {
        name: values.dropna().unique() for name, values in variables.items() if values.dtype == np.float64
    }
    suspects: dict[str, list[str]] = {}
    for name, distinct in numeric.items():
        for code in _standing_apart(np.asarray(distinct)):
            if code not in choices.real_codes:
                suspects.setdefault(code, []).append(name)
    questions: dict[str, VariableQuestion] = {}
    for code, names in suspects.items():
        everywhere = sum(float(code) in distinct for distinct in numeric.values()) == len(names)
        rest = numeric[names[0]][numeric[names[0]] != float(code)]
        question = VariableQuestion(
            f'"{names[0]}" has the value {code}, while its other values run from {rest.min():g} to '
            f"{rest.max():g}. Does {code} mean that there was no answer?",
            [
                answer(
                    "Yes, it is missing", missing=[code] if everywhere else [(each, code) for each in names]
                ),
                answer("No, it is a real value", not_missing=[code]),
            ],
            first_few(names, 4),
            ("If it names a group, say so ", Using(variable_type=[(names[0], "groups")]), "."),
        )
        questions = dict.fromkeys(names, question) | questions
    return questions


def _standing_apart(distinct: Floats) -> list[str]:
    whole = distinct[(distinct % 1 == 0) & (np.abs(distinct) < 1e6)]
    codes = [number for number in whole.tolist() if _CODE.fullmatch(f"{number:.0f}")]
    rest = distinct[~np.isin(distinct, codes)]
    if len(rest) < 2:
        return []
    low, high = rest.min(), rest.max()
    gap = max(2, (high - low) / 3)
    return [
        f"{code:.0f}"
        for code in codes
        if code >= high + gap or code <= low - gap or (code < 0 <= low and (low - code > 1 or high >= 10))
    ]
