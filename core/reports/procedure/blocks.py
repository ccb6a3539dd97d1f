"""A task's blocks in sequence, and the order of its conditions."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from string import ascii_lowercase
from typing import NamedTuple

import pandas as pd

from ...analysis import Analysis
from ...analysis.results import result
from ...apa import ApaTable
from ...mapping.design import NOT_SCORED, SINGLE_TASK
from ...mapping.labels import is_practice
from ...scoring.sittings import sitting_called
from ...settings import Measure
from ...text import MISSING, in_words, spelled
from .wording import for_author

_SINGLE, _UNSCORED = "single-task", "unscored practice"
_SINGLE_MEANS = "In a single-task block, participants sorted only the targets or only the attributes."
_MOST_STEPS = 8  # that a sentence can carry
_FEWEST = 8  # trials, in a block that is not instructions or questions
_BALANCED = 0.25  # the least share of the rarer order


class _Block(NamedTuple):
    kind: str  # the adjective of "block"
    trials: int
    condition: str = ""  # of a scored block


Order = tuple[_Block, ...]


def _rows_in_order(analysis: Analysis) -> bool:
    return all(each.in_order and each.blocks_in_order for each in analysis.study.trials.values())


def _drawn(analysis: Analysis, measure: str) -> list[Order]:
    """Without instructions and questions, which a file may hold as blocks too."""
    design, orders = analysis.design(), []
    for _, rows in design[design["measure"] == measure].groupby("order"):
        blocks = []
        for row in rows.to_dict("records"):
            trials = round(row["trials"])
            if row["use"] == SINGLE_TASK:
                blocks.append(_Block(_SINGLE, trials))
            elif row["use"] != NOT_SCORED:
                blocks.append(_Block(row["phase"] or "scored", trials, row["condition"]))
            elif is_practice(row["block"]) and trials > 1:
                blocks.append(_Block(_UNSCORED, trials))
        orders.append(tuple(blocks))
    return orders


def _unexplained(analysis: Analysis, measure: str) -> int:
    """How many long blocks of the commonest order `_drawn` leaves out."""
    design = analysis.design()
    own = design[design["measure"] == measure]
    left = own[(own["order"] == own["order"].min()) & (own["use"] == NOT_SCORED) & (own["trials"] >= _FEWEST)]
    return sum(not is_practice(label) for label in left["block"])


def _from_trials(analysis: Analysis, measure: Measure) -> list[Order]:
    """The scored blocks alone, for a measure that the design does not draw in full or by itself."""
    trials = analysis.study.trials[measure.name]
    frame = pd.DataFrame({"person": trials.participant, "pair": trials.pair, "side": trials.condition})
    sizes = frame.groupby(["person", "pair", "side"], sort=False).size().reset_index(name="trials")
    sizes["first"] = sizes.groupby("person")["side"].transform("first")
    sizes["place"] = sizes.groupby("person").cumcount()
    orders = []
    for first in sizes["first"].value_counts().index:
        usual = sizes[sizes["first"] == first].groupby(["pair", "side"], as_index=False).median()
        orders.append(
            tuple(
                _Block(
                    ("practice", "test")[int(row["pair"])] if measure.has_practice else "scored",
                    round(row["trials"]),
                    (measure.a, measure.b)[int(row["side"])].name,
                )
                for row in usual.sort_values("place").to_dict("records")
            )
        )
    return orders


@result("mapping")
def _block_orders(analysis: Analysis, measure: str) -> list[Order]:
    """The commonest full sequence that begins with each condition, the commoner of the two first."""
    own, pairs = analysis.study.measure(measure), analysis.study.trials[measure].pairs
    complete = [order for order in _drawn(analysis, measure) if len(_conditions(order)) >= 2 * pairs]
    by_first: dict[str, Order] = {}
    for order in complete or _from_trials(analysis, own):
        by_first.setdefault(_conditions(order)[0], order)
    return list(by_first.values())


def _conditions(order: Order) -> list[str]:
    return [block.condition for block in order if block.condition]


def _shape(order: Order) -> Order:
    """The same for both orders of a counterbalanced task."""
    first = _conditions(order)[0]
    return tuple(
        block._replace(condition=block.condition and ("first" if block.condition == first else "second"))
        for block in order
    )


def _some(blocks: Sequence[_Block]) -> str:
    """Blocks of one kind, as in "two single-task blocks (20 trials each)"."""
    kind, lengths = blocks[0].kind, sorted({block.trials for block in blocks})
    if len(blocks) == 1:
        return f"{'an' if kind == _UNSCORED else 'a'} {kind} block ({spelled(lengths[0], 'trial')})"
    if len(lengths) == 1:
        return f"{spelled(len(blocks))} {kind} blocks ({spelled(lengths[0], 'trial')} each)"
    return f"{spelled(len(blocks))} {kind} blocks ({spelled(lengths[0])} to {spelled(lengths[-1])} trials)"


def _in_sequence(shape: Order) -> list[str]:
    steps = []
    for condition, blocks in groupby(shape, lambda block: block.condition):
        alike = [_some(list(same)) for _, same in groupby(blocks)]
        steps.append(in_words(alike) + f" of the {condition} condition" * bool(condition))
    return steps


def _by_kind(shape: Order) -> str:
    kinds = dict.fromkeys(block.kind for block in shape)
    return in_words([_some([block for block in shape if block.kind == kind]) for kind in kinds])


def describe_blocks(analysis: Analysis, measures: Sequence[str]) -> list[str]:
    measure = analysis.study.measure(measures[0])
    shapes = [_shape(order) for name in measures for order in _block_orders(analysis, name)]
    if not shapes:
        return [for_author("Give the blocks and their numbers of trials.")]
    shape, known = shapes[0], _rows_in_order(analysis)
    has_singles = any(block.kind == _SINGLE for block in shape)
    lacks_singles = measure.task.four_categories and not has_singles
    unexplained = _unexplained(analysis, measure.name)
    part = "analysed" if unexplained else "recorded" * lacks_singles
    subject = f"The {part} part of the task" if part else "The task"
    if known and len(set(shapes)) > 1:
        subject = f"In its most common form, {subject.lower()}"
    steps, conditions = _in_sequence(shape), _conditions(shape)
    if known and not measure.task.blocks_recur and len(steps) <= _MOST_STEPS:
        lettered = in_words(
            [f"({letter}) {step}" for letter, step in zip(ascii_lowercase, steps, strict=False)]
        )
        sentences = [f"{subject} had {spelled(len(shape), 'block')}, in this sequence: {lettered}."]
    else:
        sentences = [f"{subject} had {_by_kind(shape)}."]
        if known and len(conditions) > 2 and all(one != other for one, other in pairwise(conditions)):
            sentences.append("The two conditions alternated from one scored block to the next.")
    if has_singles:
        sentences.append(_SINGLE_MEANS)
    if measure.has_practice:
        scored = sum(block.trials for block in shape if block.condition)
        sentences.append(f"Both the practice and the test blocks were scored ({scored:,} trials in all).")
    if unexplained:
        further = spelled(unexplained, "further block")
        sentences.append(
            for_author(f"The data hold {further}, not analysed. Add any that belong to the task.")
        )
    elif lacks_singles:
        sentences.append(for_author("Add any blocks in which only targets or only attributes were sorted."))
    return sentences


def describe_order(analysis: Analysis, measures: Sequence[str]) -> list[str]:
    if not _rows_in_order(analysis):
        return [for_author("Give the sequence of the blocks, and say how many began with each condition.")]
    noun = "participant" if analysis.study.file_ids.is_unique else "run"
    sentences, totals = [], Counter[int]()
    for name in measures:
        summary = analysis.summary(name)
        counts, (a, b) = (summary.a_first.n, summary.b_first.n), summary.conditions
        totals.update(dict(enumerate(counts)))
        if all(counts):
            sentence = (
                f"of the {spelled(sum(counts), noun)} analysed, {spelled(counts[0])} began with the {a} "
                f"condition and {spelled(counts[1])} with the {b} condition."
            )
        elif any(counts):
            sentence = f"every {noun} analysed began with the {a if counts[0] else b} condition."
        else:
            continue
        sentences.append(
            f"In {sitting_called(name)}, {sentence}"
            if len(measures) > 1
            else sentence[0].upper() + sentence[1:]
        )
    if not (rarer := min(totals[0], totals[1])):
        return [*sentences, for_author("Confirm that the order of the conditions was fixed, and say why.")]
    how = "was counterbalanced across" if rarer >= _BALANCED * totals.total() else "varied between"
    return [
        f"The order of the conditions {how} participants.",
        *sentences,
        for_author("Say how participants were assigned to an order."),
    ]


def blocks_table(analysis: Analysis, measure: str) -> ApaTable | None:
    """The blocks of each order in sequence; None if the data do not show the sequence."""
    if not (_rows_in_order(analysis) and (orders := _block_orders(analysis, measure))):
        return None
    rows = []
    for order in orders if len(set(map(_shape, orders))) > 1 else orders[:1]:
        first = _conditions(order)[0]
        rows += [
            (f"{first} first", place, block.kind.capitalize(), block.trials, block.condition or MISSING)
            for place, block in enumerate(order, start=1)
        ]
    frame = pd.DataFrame(rows, columns=["Order", "Block", "Type", "Trials", "Condition"])
    notes = ["Numbers of trials are medians across participants."]
    if frame["Order"].nunique() == 1:
        frame = frame.drop(columns="Order")
        if len(orders) > 1:
            frame = frame.rename(columns={"Condition": "Condition in Order 1"})
            frame["Condition in Order 2"] = [block.condition or MISSING for block in orders[1]]
    if any(block.kind == _SINGLE for order in orders for block in order):
        notes.append(_SINGLE_MEANS)
    return ApaTable(f"{measure}: Sequence of Blocks", frame, " ".join(notes))
