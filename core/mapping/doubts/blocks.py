"""Each person takes both conditions, in runs of many trials."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np

from ...arrays import Flags, Ints
from ...errors import InputError
from ...questions import Question, answer, comma_list
from ...table import cells
from ...table.stretches import SHORTEST_BLOCK, are_blocks, changes, lengths, places
from ...text import counted
from ..keys import item_columns, items_of
from ..labels import measures_from_labels
from .assignments import other_blocks
from .people import ALTERNATIVES
from .scored import Scored

_OPENING = 16  # trials: fewer than a training block has, and enough to show every category
_BRIEF_BLOCK = 32  # trials, at most


def doubts(scored: Scored) -> Iterator[InputError]:
    if not scored.confirmed("blocks"):
        yield from _mismatched(scored)
        for problem in _unlike_an_iat(scored):
            answers = [
                *other_blocks(scored.rows),
                answer("The blocks are right: score them", confirm=["blocks"]),
            ]
            advice = "Otherwise choose other blocks or columns. If the task is no IAT, it has no D score."
            yield Question(problem, answers, scored.measure.name, advice)
    yield from _sequence(scored)
    yield from _mistyped(scored)


def _unlike_an_iat(scored: Scored) -> Iterator[str]:
    sizes = scored.sizes
    a, b = (scored.label(scored.slots - 2 + condition) for condition in (0, 1))
    if not (a and b):
        return  # everyone quit, as their rows will say
    took = sizes.sum(axis=1) > 0
    if not took.all(axis=1).any() and scored.people > 3:
        yield f'Nobody has both "{a}" and "{b}", but in an IAT each person takes both pairings.'
    if np.quantile(sizes[sizes > 0], 0.75) < SHORTEST_BLOCK - 1:
        yield (
            f"A person has only about {counted(round(np.median(sizes[sizes > 0])), 'trial')} in a block, "
            "where an IAT has 20 or more."
        )
    longest = sizes[:, -1].max(axis=0)
    usual = np.median(sizes[took.all(axis=1), -1], axis=0) if took.all(axis=1).any() else longest
    if scored.people > 2 and min(longest.max() / longest.min(), usual.max() / max(usual.min(), 1)) >= 1.75:
        yield (
            f'"{a}" has {usual[0]:.0f} trials and "{b}" has {usual[1]:.0f}, '
            "but the pairings of an IAT are equally long."
        )
    practice, test = np.median(sizes, axis=0)[[0, -1]]
    if scored.measure.task.scores_practice and (practice > 1.25 * test).all() and test.all():
        yield (
            f"The practice blocks have {practice[0]:.0f} trials, and the test blocks only {test[0]:.0f}. "
            "They may include the training."
        )
    for slot in _with_training(scored):
        yield (
            f'"{scored.label(slot)}" begins with trials of only targets or only attributes, '
            "which belong in no score."
        )
    shares = [_unshared(scored, name) for name in item_columns(scored.rows)]
    if shares and min(shares) > 0.35 and not scored.rows.table.software:
        yield (
            f"{min(shares):.0%} of the trials of one condition show stimuli that the other never has "
            f'("{a}" and "{b}").'
        )


def _with_training(scored: Scored) -> Iterator[int]:
    """The blocks whose opening trials leave out a good part of the categories, or always the same stimuli."""
    rows, opens = scored.rows, changes(scored.person, scored.slot)
    if rows.disorder or rows.table.software or not are_blocks(opens):
        return
    for name in item_columns(rows)[:1]:
        items = items_of(rows.column(name)).codes[scored.at].astype(np.intp) + 1
        weight = np.bincount(items) / len(items)
        opening = (places(opens) < _OPENING) & np.repeat(lengths(opens) >= _OPENING, lengths(opens))
        for slot in range(scored.slots):
            own = opening & (scored.slot == slot)
            if len(weight) <= 9:
                seen = np.unique(scored.person[own] * len(weight) + items[own])
                shares = np.bincount(seen // len(weight), weight[seen % len(weight)])
                lacking = bool(own.sum() > 2 * _OPENING and np.mean(shares[shares > 0] < 0.72) > 0.8)
            else:
                shown = np.unique(items[own])
                lacking = bool(
                    own.sum() > 5 * len(weight) and len(shown) < _OPENING and weight[shown].sum() < 0.72
                )
            if lacking:
                yield slot


def _unshared(scored: Scored, name: str) -> float:
    items = items_of(scored.rows.column(name)).codes[scored.at].astype(np.intp) + 1
    seen = np.bincount(items * 2 + scored.condition, minlength=2 * items.max() + 2).reshape(-1, 2)[1:]
    common = seen[seen.sum(axis=1) >= 5]  # a rare stimulus may miss a condition by chance
    alone = (common * (common[:, ::-1] == 0)).sum(axis=0)
    return float((alone / np.maximum(seen.sum(axis=0), 1)).max())


def _mismatched(scored: Scored) -> Iterator[Question]:
    """A pairing's practice block comes just before its test block, and their labels agree."""
    measure = scored.measure
    if scored.slots != 4 or not measure.task.scores_practice:
        return
    (pa,), (ta,), (pb,), (tb,) = (
        own[:1] for own in (measure.a.practice, measure.a.test, measure.b.practice, measure.b.test)
    )
    rivals = {(0, 3, 1, 2): (pb, ta, pa, tb), (2, 0, 1, 3): (ta, pa, pb, tb), (0, 2, 3, 1): (pa, ta, tb, pb)}
    read = [each.blocks for each in measures_from_labels([pa, ta, pb, tb])]
    orders = _orders(scored)
    for sequence, labels in rivals.items():
        turned = (*sequence[2:], *sequence[:2])
        by_order = sum(order in (sequence, turned) for order in orders) > 0.8 * len(orders)
        by_labels = bool(read) and read[0] in (labels, (*labels[2:], *labels[:2]))
        if by_labels or (by_order and read[:1] not in ([(pa, ta, pb, tb)], [(pb, tb, pa, ta)])):
            yield Question(
                f'"{pa}" is given as the practice for "{ta}", and "{pb}" for "{tb}". Going by their '
                f'{"labels" if by_labels else "order"}, "{labels[0]}" leads to "{labels[1]}", '
                f'and "{labels[2]}" to "{labels[3]}".',
                [
                    answer("Pair them so", blocks=comma_list(labels)),
                    answer("They are right as given", confirm=["blocks"]),
                ],
                measure.name,
            )


def _orders(scored: Scored) -> list[tuple[int, ...]]:
    """The blocks of each person who has them all, each in one piece."""
    opens = np.flatnonzero(changes(scored.person, scored.slot))
    whole = np.bincount(scored.person[opens]) == scored.slots
    opens = opens[whole[scored.person[opens]]]
    return (
        []
        if scored.rows.disorder
        else list(map(tuple, scored.slot[opens].reshape(-1, scored.slots).tolist()))
    )


def _sequence(scored: Scored) -> Iterator[InputError]:
    rows, measure = scored.rows, scored.measure
    if not rows.in_order and (measure.warm_up_trials or measure.task.blocks_recur):
        yield out_of_order(rows.table.name, rows.disorder)
    if scored.confirmed("sequence") or rows.disorder:
        return
    turns = np.count_nonzero(changes(scored.person, scored.condition)) / scored.people
    if turns > len(scored) / scored.people / SHORTEST_BLOCK and turns > 6:
        yield Question(
            f"The condition changes about {turns:.0f} times within each person. "
            "An IAT has its pairings in long "
            "blocks; conditions that change from trial to trial belong to another task, such as priming.",
            [*other_blocks(rows), answer("It is an IAT whose rows were shuffled", confirm=["sequence"])],
            measure.name,
        )
    sizes = np.median(scored.sizes, axis=0)
    if (
        measure.task.scores_practice
        and scored.slots == 4
        and turns > 3.5
        and sizes.min() == sizes.max() <= _BRIEF_BLOCK
    ):
        yield Question(
            f"The two pairings take turns, in blocks of {sizes.max():.0f} trials. Is this a Brief IAT?",
            [answer("It is a Brief IAT", measure="biat"), answer("It is an IAT", confirm=["sequence"])],
            measure.name,
        )


def _beside_blocks(scored: Scored) -> tuple[Ints, Ints, Flags]:
    """Unscored trials next to scored ones; those neighbours; and which of them are inside a block."""
    rows, at = scored.rows, scored.at
    steps = np.diff(at)
    same = ~changes(scored.person, rows.blocks.codes[at])[1:]
    inside = np.append(same & (steps <= SHORTEST_BLOCK), np.zeros(len(at) + 1, dtype=bool))
    stray, beside = np.append(at + 1, at - 1), np.tile(at, 2)
    stray = stray.clip(0, len(rows) - 1)
    kept = rows.candidates[stray] & rows.answered[stray] & ~rows.scored[stray]
    kept &= rows.ids.codes[stray] == rows.ids.codes[beside]
    return stray[kept], beside[kept], inside[kept]


def _mistyped(scored: Scored) -> Iterator[Question]:
    """Trials inside a block under another label. Fillers have theirs for everyone, and spelt differently."""
    rows, measure = scored.rows, scored.measure
    if scored.confirmed("unanswered") or rows.disorder or rows.table.software or measure.task.blocks_recur:
        return
    block, labels = rows.blocks.codes, rows.blocks.categories
    stray, beside, inside = _beside_blocks(scored)
    for code in np.unique(block[stray]):
        mine = block[stray] == code
        if inside[mine].any():
            mine &= inside
        own, neighbours = stray[mine], block[beside[mine]]
        label = str(labels[code])
        likeness = {
            str(each): SequenceMatcher(None, label[:100], each[:100]).ratio()
            for each in labels[np.unique(neighbours)]
        }
        around = max(likeness, key=likeness.__getitem__)
        people = len(np.unique(rows.ids.codes[own]))
        alike = likeness[around] > 0.8
        if inside[mine].any():
            doubtful = len(likeness) == 1 and (people < scored.people / 4 or alike)
        else:  # at a block's edge stand instructions too, but for everyone
            lone = people == 1 < scored.people and int(np.count_nonzero(block == code)) <= 2
            doubtful = lone and (alike or around in label)
        if doubtful and label not in measure.single_blocks:
            parts = filter(None, (measure.a.practice, measure.a.test, measure.b.practice, measure.b.test))
            mended = [
                ALTERNATIVES.join([*part, *[label] * (cells.fold(around) in map(cells.fold, part))])
                for part in parts
            ]
            alone = all(each.blocks == measure.blocks for each in rows.mapping.measures)
            yield Question(
                f'Trials labelled "{label}" stand among those of "{around}". Do they belong to it?',
                [
                    *[answer("Yes, score them with it", blocks=comma_list(mended))] * alone,
                    answer("No, leave them out", confirm=["unanswered"]),
                ],
                rows.table.place(int(own[0])),
                "" if alone else "If they do, mend their label in the file.",
            )


def out_of_order(where: str, sign: str) -> InputError:
    problem = (
        "A Brief IAT is scored by consecutive blocks, "
        f"and these rows are not in the order of the task: {sign}."
    )
    return InputError(
        problem, "Sort the file by participant, block and trial, or add columns that number them.", where
    )
