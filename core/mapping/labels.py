"""Reading block labels: which belong together, which are practice, and which condition is A."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from ..settings import Condition, Measure
from ..table.cells import MISSING, fold
from ..table.names import plain
from ..tasks import TASKS, Kind
from ..text import shared_start

PRACTICE = (
    r"practi[cs]e|pr[aá]c?tica|pratique|pract|prac|training|train|prova|übung|uebung|"
    r"oefen(?:ing)?|entra[iî]nement|entrenamiento|treino|warm[ _-]?up|练习"
)
TEST = r"teste\b|test|critical|crit|main|experimental|prueba|正式"
_ALIKE = r"[ck]omp[ae]t|[ck]ongr|consist|[ck]oher|coerent"
_INCOMPATIBLE = re.compile(
    rf"(?<![a-z])(?:in|non|un|on|not|nicht)[ _-]?(?:[ck]omp|[ck]ong|con\b|c\b)|"
    rf"in(?:{_ALIKE})|不一致|不相容"
)
_COMPATIBLE = re.compile(rf"{_ALIKE}|(?<![a-z])(?:[ck]omp|[ck]ong|con\b)|一致|相容")
_GOOD = re.compile(r"good|pos|(?<!un)pleasant|buon|(?<![a-z])(?:gut|bon|goed|bom)(?![a-z])|buen")
_BAD = re.compile(r"bad|neg|unpleasant|cattiv|s(?:ch)?lecht|mauvais|(?<![a-z])(?:mal[oa]|mau)(?![a-z])")
_SINGLE = re.compile(r"target|attribut|single|concept")
_POSITION = re.compile(
    r"(?:b(?=[ _.#-]*\d)|blk|blo(?:ck|cco|que|co|c|k)|phase|fase|parte?|teil|step|stage|round|half|"
    r"pairing|iat|first|second[oae]?|1st|2nd|erste[rs]?|zweite[rs]?|prim(?:er)?[oa]|primer|premi[eè]re?|"
    r"deuxi[eè]me|segund[oa]|eerste|tweede|early|late|one|two|initial|original|"
    r"reversed?|rev|switch(?:ed)?|combined?|mixed|task|"
    rf"{PRACTICE}|{TEST}|[\d\W_])++"
)
_TRUE = "1 true t yes y wahr ja vrai vero".split()
_FALSE = "0 -1 false f no n falsch nein faux falso".split()
_NEGATION = re.compile(r"(?=((?:in|im|un|non|mis|anti|counter)[ _-]?))")
_MARKS = " _.-/:"
_MOST_CONDITIONS = 250  # past the limit on measures, so that it is that limit which is named


def measures_from_labels(labels: Sequence[str], column: str = "") -> list[Measure]:
    """The measures that these labels of a column plainly make up; none where that is not plain."""
    if stated := _yes_or_no(labels, column) or _spelt_out(labels):
        return [stated]
    conditions = _with_two_phases(labels)
    if len(conditions) < 2:
        usable = [label for label in labels if not _SINGLE.search(fold(label))]
        named = [label for label in usable if compatibility_of(label) is not None]
        tests = [label for label in usable if re.search(TEST, fold(label))]
        chosen = next((group for group in (named, tests, labels) if len(group) == 2), ())
        if chosen and are_phases(*chosen):
            return []
        conditions = [Condition(name=_without(TEST, label) or label, test=(label,)) for label in chosen]
    pairs = _paired(conditions) if len(conditions) <= _MOST_CONDITIONS else []
    measures = [_measure(a, b, several=len(pairs) > 1) for a, b in pairs]
    if len(measures) == 1:
        others = [label for label in labels if label not in measures[0].blocks]
        return [measures[0].replace(single_blocks=[label for label in others if _SINGLE.search(fold(label))])]
    return measures if len({measure.name for measure in measures}) == len(measures) else []


def _yes_or_no(labels: Sequence[str], column: str) -> Measure | None:
    """TRUE and FALSE in a column called "congruent", or "incompatible"."""
    stated = [label for label in labels if fold(label) not in MISSING]
    yes, no = (tuple(label for label in stated if fold(label) in words) for words in (_TRUE, _FALSE))
    if compatibility_of(column) is None or not len(yes) == len(no) == len(stated) - 1 == 1:
        return None
    names = ("congruent", "incongruent") if "ongr" in plain(column) else ("compatible", "incompatible")
    a, b = (no, yes) if compatibility_of(column) else (yes, no)
    return Measure(
        name=TASKS["iat"].name, a=Condition(name=names[0], test=a), b=Condition(name=names[1], test=b)
    )


def _sides(label: str) -> list[list[str]]:
    """ "Cats/Good,Dogs/Bad" and "Cats or Good vs Dogs or Bad" name two categories for each key."""
    parts = [part.strip() for part in re.split(r"(?i)[/,+&|;_]| (?:or|and|vs\.?|-) ", label) if part.strip()]
    return [parts[:2], parts[2:]] if len(set(parts)) == len(parts) == 4 else []


def _spelt_out(labels: Sequence[str]) -> Measure | None:
    """Labels that name who shares a key, in up to four spellings as the sides swap."""
    spellings: dict[frozenset[frozenset[str]], list[str]] = {}
    for label in sorted(labels):
        if sides := _sides(label):
            spellings.setdefault(frozenset(frozenset(map(fold, side)) for side in sides), []).append(label)
    if len(spellings) != 2 or len({frozenset().union(*pairing) for pairing in spellings}) != 1:
        return None
    if all(len(own) == 1 for own in spellings.values()) and len(labels) == 2:
        return None  # each is its own name
    words = [word for side in _sides(next(iter(spellings.values()))[0]) for word in side]
    anchor = min(words, key=lambda word: (valence_of(word) != 0, fold(word)))
    conditions = []
    for own in spellings.values():
        side = next(side for side in _sides(own[0]) if fold(anchor) in map(fold, side))
        conditions.append(Condition(name=" + ".join(side), test=tuple(own)))
    a, b = sorted(conditions, key=lambda each: fold(each.name).replace(fold(anchor), "").strip(" +"))
    singles = [
        label
        for label in labels
        if sum(fold(word) in fold(label) for word in words) >= 2 and not _sides(label)
    ]
    return Measure(name=TASKS["iat"].name, a=a, b=b, single_blocks=tuple(singles))


def sides_by_label(labels: Sequence[str], column: str) -> dict[str, int]:
    """For the labels that say so, 0 if they belong to condition A and 1 if to B."""
    if measure := _yes_or_no(labels, column) or _spelt_out(labels):
        return {label: side for side, each in enumerate((measure.a, measure.b)) for label in each.test}
    return {label: side for label in labels if (side := side_of(label)) is not None}


def crossed(labels: Sequence[str]) -> list[dict[str, list[str]]]:
    """Four labels such as "short X", "long X", "short Y" and "long Y", grouped by each of their two parts."""
    found = []
    for pattern in (r"(.+?)[ _.\-/]+(.+)", r"(.+)[ _.\-/]+(.+?)"):
        parts = {label: split.groups() for label in labels[:20] if (split := re.fullmatch(pattern, label))}
        uses = Counter(part for own in parts.values() for part in enumerate(own))
        grid = {label: own for label, own in parts.items() if all(uses[part] == 2 for part in enumerate(own))}
        if len(grid) == 4:
            for at in (0, 1):
                found.append(
                    {
                        own[at]: [label for label in grid if grid[label][at] == own[at]]
                        for own in grid.values()
                    }
                )
    return [each for each in found if len(each) == 2 and not are_positions(list(each))]


def are_phases(one: str, other: str) -> bool:
    """As "practice" and "main" are: they differ in being practice, and so name no two pairings."""
    return is_practice(one) != is_practice(other) and len({_stem(one), _stem(other)}) == 1


def is_practice(label: str) -> bool:
    return bool(re.search(PRACTICE, label.lower()))


def _stem(label: str) -> str:
    return re.sub(rf"{PRACTICE}|{TEST}|full|real|exp\w*|trials?|blocks?|[\d\W_]", "", fold(label))


def are_positions(labels: Sequence[str]) -> bool:
    """Whether they are numbers or ordinals, which say when a block came but not its pairing."""
    folded = [fold(label) for label in labels]
    but_for_numbers = {re.sub(rf"{PRACTICE}|{TEST}|[\d\s_.-]", "", label) for label in folded}
    return len(but_for_numbers) == 1 or all(map(_POSITION.fullmatch, folded))


def measure_from_blocks(blocks: Sequence[str]) -> Measure:
    """From A_PRACTICE, A_TEST, B_PRACTICE, B_TEST, or from A, B."""
    halves = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    known = {condition.test[0]: condition.name for condition in _with_two_phases(blocks)}
    stems = [known.get(half[-1]) or _without(TEST, half[-1]) for half in halves]
    distinct = all(re.search(r"[^\W\d_]", stem) for stem in stems) and fold(stems[0]) != fold(stems[1])
    a, b = (
        Condition(name=name, practice=tuple(half[:-1]), test=(half[-1],))
        for name, half in zip(stems if distinct else "AB", halves, strict=True)
    )
    a, b, _ = _without_shared_start(a, b)
    return Measure(name=TASKS["iat"].name, a=a, b=b)


def _without(words: str, label: str) -> str:
    return re.sub(rf"[{re.escape(_MARKS)}]*(?:{words})", "", label, count=1, flags=re.IGNORECASE).strip(
        _MARKS
    )


def _with_two_phases(labels: Sequence[str]) -> list[Condition]:
    """Conditions that have a practice and a test block: "practiceX" and "testX", or "Xtest1" and "Xtest2"."""
    for early, late in (
        ("test ?1", "test ?2"),
        (PRACTICE, TEST),
        (PRACTICE, ""),
        ("^p", "^t"),
        ("(?<!\\d)1$", "(?<!\\d)2$"),
    ):
        practice = {fold(_without(early, x)): x for x in labels if re.search(early, fold(x))}
        tests = [x for x in labels if x not in practice.values() and re.search(late, fold(x))]
        conditions = []
        for label in tests:
            stem = _without(late, label) if late else label
            twin = practice.get(fold(stem)) or practice.get(fold(label))
            if twin and stem:
                conditions.append(Condition(name=stem, practice=(twin,), test=(label,)))
        if len(conditions) >= 2:
            return conditions
    return []


def _paired(conditions: list[Condition]) -> list[tuple[Condition, Condition]]:
    """Two conditions are one measure's when their names share more than either shares with any other."""
    if len(conditions) == 2:
        return [(conditions[0], conditions[1])]

    def likeness(pair: tuple[Condition, Condition]) -> int:
        names = [fold(condition.name) for condition in pair]
        if side_of(names[0]) is not None and side_of(names[0]) == side_of(names[1]):
            return 0
        return shared_start(names) + shared_start([name[::-1] for name in names])

    pairs, free = [], set(conditions)
    for pair in sorted(combinations(conditions, 2), key=likeness, reverse=True):
        if free.issuperset(pair) and likeness(pair) >= 3:
            pairs.append(pair)
            free -= set(pair)
    return (
        []
        if free
        else sorted(pairs, key=lambda pair: (not TASKS[_kind(pair[0])].four_categories, fold(pair[0].name)))
    )


def side_of(name: str) -> int | None:
    """0 if the name sounds like condition A, 1 if like B."""
    side = compatibility_of(name)
    return valence_of(name) if side is None else side


def compatibility_of(name: str) -> int | None:
    return next(
        (side for side, words in ((1, _INCOMPATIBLE), (0, _COMPATIBLE)) if words.search(fold(name))), None
    )


def valence_of(name: str) -> int | None:
    good, bad = _GOOD.search(fold(name)), _BAD.search(fold(name))
    return None if bool(good) == bool(bad) else int(bool(bad))


def precedence(name: str) -> tuple[int, str]:
    """Of two conditions, the one that sorts first by this is A."""
    return {0: 0, None: 1, 1: 2}[side_of(name)], fold(name)


def _negates(name: str, other: str) -> bool:
    """As "inkongruent" does "kongruent"."""
    return any(name[: found.start()] + name[found.end(1) :] == other for found in _NEGATION.finditer(name))


def _kind(condition: Condition) -> Kind:
    return "sciat" if re.search(r"(?<![a-z])s[ct][ _.-]|s[ct][ _-]?iat", fold(condition.name)) else "iat"


def _measure(first: Condition, second: Condition, several: bool) -> Measure:
    # Never by the data or their order, so that the sign is the same for every sample of one study.
    a, b = sorted((first, second), key=lambda each: precedence(each.name))
    if _negates(fold(a.name), fold(b.name)):
        a, b = b, a
    kind = _kind(a)
    if not TASKS[kind].scores_practice:
        a, b = a.replace(practice=()), b.replace(practice=())
    a, b, shared = _without_shared_start(a, b)
    name = (shared or f"{a.name} vs {b.name}") if several else TASKS[kind].name
    return Measure(name=name, kind=kind, a=a, b=b)


def _without_shared_start(a: Condition, b: Condition) -> tuple[Condition, Condition, str]:
    """ "iat.Milkgood" and "iat.Milkbad" are the conditions Milkgood and Milkbad of the measure "iat"."""
    shared = re.sub(r"[^_.]*$", "", a.name[: shared_start([a.name, b.name])])
    if not (a.name[len(shared) :] and b.name[len(shared) :]):
        return a, b, ""
    return a.replace(name=a.name[len(shared) :]), b.replace(name=b.name[len(shared) :]), shared.strip(_MARKS)
