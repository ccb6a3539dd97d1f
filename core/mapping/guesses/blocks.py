"""Guessing which column names the blocks, and which blocks make up each measure."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...settings import Mapping, Measure, Order
from ...table import FILE, Table, cells
from ...table.names import mentions, role_of
from ...table.stretches import are_blocks, changes
from ..columns import POSITION
from ..keys import items_of
from ..labels import compatibility_of, crossed, measure_from_blocks, measures_from_labels, precedence, side_of
from ..order import is_positional
from ..rows import TableRows
from ..sample import MOST_LABELS, Sample
from .arrangements import arrangements
from .pairings import confirmed_by_keys, has_one_order

_UNTELLING = 9


def guess_block_column(table: Table, mapping: Mapping) -> Mapping:
    """The column whose labels say most about the pairings; among equals, the one with the likeliest name."""
    rows = TableRows(table, mapping)
    sample = Sample.of(rows)
    named = [name for name in table.header.like("block") if name in rows.unused]
    named = [name for name in named if 1 < len(rows.column(name).categories) <= MOST_LABELS]
    others = sorted(sample.varying, key=lambda name: (name not in sample.steady, not mentions("block", name)))
    names = [name for name in dict.fromkeys((*named, *others)) if name != FILE or name in sample.steady]
    names = [name for name in names if role_of(name) != "site"]
    ranks = {name: _rank(sample, name, name in named) for name in names}
    best = min(ranks, key=ranks.__getitem__, default=None)
    if best is None or ranks[best] == _UNTELLING:
        steady = [name for name in names if name in sample.steady and role_of(name) != "time_point"]
        finest = sorted(steady, key=lambda name: (name not in named, -min(len(sample.labels(name)), 7)))
        best = next(iter([*finest, *(name for name in named if name not in sample.personal), *named]), None)
    if best is None and len(rows.column(POSITION).categories) > 1:
        best = POSITION
    return mapping.replace(columns=mapping.columns.replace(block=(best,) if best else ()))


def _measures(rows: TableRows, labels: list[str]) -> list[Measure]:
    """Where two labels name each pairing but no word says "practice", the shorter or earlier block is."""
    if measures := measures_from_labels(labels, " ".join(rows.columns.block)):
        return measures
    for conditions in crossed(labels):
        sample = Sample.of(
            rows, cells.is_any_of(rows.blocks, [label for own in conditions.values() for label in own])
        )
        block = rows.blocks.codes[sample.at]
        pairing = np.isin(
            block, rows.blocks.categories.get_indexer(pd.Index(next(iter(conditions.values()))))
        )
        worded = {side_of(name) for name in conditions} == {0, 1}
        in_two_halves = np.count_nonzero(changes(sample.person, pairing.view(np.int8))) <= 2.2 * sample.people
        if worded or (
            not rows.disorder and in_two_halves and not has_one_order(sample, pairing.view(np.int8))
        ):
            counts, names = cells.counts(rows.blocks[sample.at]), sorted(conditions, key=precedence)
            a, b = (
                sorted(
                    conditions[name],
                    key=lambda label: (
                        round(np.log2(counts.get(label, 1) / counts.max())),
                        labels.index(label),
                    ),
                )
                for name in names
            )
            measure = measure_from_blocks([*a, *b])
            return [measure.replace(a=measure.a.replace(name=names[0]), b=measure.b.replace(name=names[1]))]
    return []


def _rank(sample: Sample, name: str, named: bool) -> int:
    steady = name in sample.steady
    labels = sample.rows.column(name).categories.tolist()
    if name in sample.personal or not (named or steady or len(labels) <= 12):
        return _UNTELLING
    measures = _measures(sample.rows.with_roles(block=(name,)), sample.labels(name))
    if not measures:
        return _UNTELLING
    first = measures[0]
    says_pairing = compatibility_of(first.a.name) is not None or len(first.a.test) > 1
    if not (steady or says_pairing or (named and (first.a.practice or sample.rows.disorder))):
        return _UNTELLING
    if is_positional(first, (name,)):
        return (
            3 if _are_not_positions(sample, name, first) else 5 if first.a.practice and named else _UNTELLING
        )
    if first.a.practice:
        return 0
    if says_pairing or side_of(first.a.name) is not None:
        return 1
    by_design = named or not has_one_order(sample, sample.codes(name))
    return 4 if steady and by_design and not mentions("time_point", name) else _UNTELLING


def _are_not_positions(sample: Sample, name: str, measure: Measure) -> bool:
    """Labels such as tar1att2_1 come in several orders, while another column counts the blocks."""
    if all(len(re.findall(r"\d+", label)) < 2 for label in measure.blocks) or sample.rows.disorder:
        return False
    counting = (other for other in sample.steady if other != name and len(sample.labels(other)) >= 4)
    return not has_one_order(sample, sample.codes(name)) and any(
        has_one_order(sample, sample.codes(other)) for other in counting
    )


def guess_measures(table: Table, mapping: Mapping) -> Mapping:
    """Measures from the block labels; or else from the blocks' lengths, stimuli and keys."""
    rows = TableRows(table, mapping)
    labels = cells.present(rows.blocks, rows.candidates)
    if len(labels) > MOST_LABELS:
        return mapping
    column = " ".join(mapping.columns.block)
    measures = _measures(rows, labels)
    numbered = len(mapping.columns.block) == 1 and measures and is_positional(measures[0], (column,))
    if numbered and _are_not_positions(Sample.of(rows.with_roles(block=())), column, measures[0]):
        measures = [each.replace(order=Order(swapped="nobody")) for each in measures]
    if not measures or (len(measures) == 1 and _leaves_out_practice(rows, measures[0])):
        mapping = _from_arrangement(rows)
    else:
        mapping = mapping.replace(measures=measures)
    return with_kinds(TableRows(table, mapping))


def with_kinds(rows: TableRows) -> Mapping:
    measures = rows.mapping.measures
    return rows.mapping.replace(
        measures=[each.as_kind("sciat") if _has_one_target(rows, each) else each for each in measures]
    )


def _leaves_out_practice(rows: TableRows, measure: Measure) -> bool:
    """Whether the labels name only the test blocks of a task that has the usual seven, or four."""
    if measure.a.practice or not measure.task.scores_practice or len(rows.blocks.categories) < 3:
        return False
    sample = Sample.of(rows, rows.candidates)
    block = rows.blocks.codes[sample.at]
    opens = changes(sample.person, block)
    if rows.disorder or not are_blocks(opens):
        return False
    scored = rows.belongs(measure, measure.blocks)[sample.at]
    if (
        np.count_nonzero(
            changes(sample.person[scored], *(sample.codes(name)[scored] for name in sample.steady))
        )
        > 3 * sample.people
    ):
        return False  # another column tells practice from test
    if measure.single_blocks and len(rows.blocks.categories) == len(measure.single_blocks) + len(
        measure.blocks
    ):
        return False
    return any(len(each.labels) == 4 for each in arrangements(rows)[:1])


def _from_arrangement(rows: TableRows) -> Mapping:
    """An arrangement is a guess, so it stands only if the keys confirm it or a question follows."""
    found = arrangements(rows)
    for each in found:
        mapping = each.applied(rows.mapping)
        if confirmed_by_keys(TableRows(rows.table, mapping)):
            return mapping
    rivals = [each for each in found if each.column == found[0].column]
    if len(rivals) == 1 and is_positional((mapping := found[0].applied(rows.mapping)).measures[0]):
        if _numbers_follow_pairings(TableRows(rows.table, mapping)):
            return mapping.with_measure(0, mapping.measures[0].replace(order=Order(swapped="nobody")))
        return mapping
    return rows.mapping


def _numbers_follow_pairings(rows: TableRows) -> bool:
    """Some people have 1, 2, 6, 7, 5, 3, 4. No sorting leaves 5 in between, so these are no positions."""
    measure, sample = rows.mapping.measures[0], Sample.of(rows, rows.candidates)
    in_a, in_b = (
        rows.belongs(measure, side.practice + side.test)[sample.at] for side in (measure.a, measure.b)
    )
    part = in_a + 2 * in_b
    opens = changes(sample.person, part)
    orders = Counter(tuple(own) for own in np.split(part[opens], np.flatnonzero(sample.opens[opens])[1:]))
    both = orders[0, 1, 0, 2], orders[0, 2, 0, 1]
    return not rows.disorder and min(both) > 0.2 * sample.people and sum(both) > 0.7 * sample.people


def _has_one_target(rows: TableRows, measure: Measure) -> bool:
    """An SC-IAT's block has three categories, each of them common; an IAT's has four."""
    if not rows.columns.category or not measure.task.four_categories:
        return False
    at = rows.sampled[rows.belongs(measure, measure.a.test)[rows.sampled]]
    seen = np.bincount(items_of(rows.column(rows.columns.category)).codes[at] + np.intp(1))[1:]
    common = seen[seen > 0.1 * seen.sum()]
    # Two targets and one label for all attributes would give shares of a quarter, a quarter and a half.
    return bool(len(common) == 3 and common.sum() > 0.95 * seen.sum() and common.max() < 0.45 * common.sum())


def column_with(table: Table, mapping: Mapping, labels: Sequence[str]) -> str | None:
    """The column that holds these block labels, or the positions, for numbers that none holds."""
    wanted = set(map(cells.fold, labels))
    rows = TableRows(table, mapping)
    numbers = all(label.isdigit() for label in wanted)
    names = [*table.header.like("block"), *(rows.unused if not numbers else ())]
    if numbers and mapping.columns.participant:
        sample = Sample.of(rows)
        few = [name for name in sample.varying if len(rows.column(name).categories) <= 12]
        names += [*sample.steady, *few * bool(rows.disorder or not sample.steady), POSITION]
    for name in names:
        if wanted <= set(map(cells.fold, rows.column(name).categories[:MOST_LABELS].tolist())):
            return name
    return None
