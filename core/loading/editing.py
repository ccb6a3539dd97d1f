"""Changing a mapping or its files, with every choice kept that still holds, and no other."""

import json
import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Ints
from ..mapping.columns import find_column
from ..mapping.guesses import complete
from ..mapping.guesses.deadlines import with_response_window
from ..mapping.labels import measure_from_blocks
from ..mapping.rows import TableRows
from ..questions import Answer
from ..scoring.algorithms import find_algorithm
from ..settings import Mapping, Measure, Settings
from ..table import Table
from ..table.cells import column, fold
from .choices import with_choices
from .options import Options
from .proposing import propose
from .sealing import unsealed

_CODINGS = ("unit", "correct_values", "error_values", "no_response_values")
_ABOUT_BLOCKS = ("blocks", "sequence", "order", "pairings", "measures")


def with_mapping(table: Table, settings: Settings, mapping: Mapping, by_hand: bool = True) -> Settings:
    """The settings under a changed mapping, with guesses for whatever that leaves open."""
    mapping = complete(table, mapping)
    before = settings.mapping.measures
    if by_hand and [set(each.blocks) for each in before] != [set(each.blocks) for each in mapping.measures]:
        # What was confirmed of other blocks says nothing of these.
        mapping = mapping.replace(confirmed=[each for each in mapping.confirmed if each not in _ABOUT_BLOCKS])
    if len(before) == len(mapping.measures):
        for position, (old, new) in enumerate(zip(before, mapping.measures, strict=True)):
            if new.name != old.name and new.replace(name=old.name) == old:
                if any(new.name == each.name for each in before):
                    return settings  # the name is taken, and two measures' choices would merge
                return settings.with_measure_renamed(old.name, new.name).replace(mapping=mapping)
            if (
                (old.kind, set(old.blocks)) != (new.kind, set(new.blocks))
                and new.is_complete
                and mapping.unit
            ):
                mapping = mapping.with_measure(position, with_response_window(TableRows(table, mapping), new))
    # An algorithm stays while it suits the measure's kind, and the answer about its errors.
    was = {(each.name, each.kind): each.errors_corrected for each in before}
    algorithms = {
        each.name: chosen
        for each in mapping.measures
        if (chosen := settings.scoring.algorithms.get(each.name))
        and (each.name, each.kind) in was
        and (
            was[each.name, each.kind] == each.errors_corrected
            or bool(find_algorithm(chosen).penalty) != each.errors_corrected
        )
    }
    return settings.replace(mapping=mapping, scoring=settings.scoring.replace(algorithms=algorithms))


def answered(table: Table, settings: Settings, chosen: Answer) -> Settings:
    """The settings after this answer to a question."""
    options = Options(**chosen.options)
    mapping = propose(table, options, settings.mapping)
    return with_choices(table, with_mapping(table, settings, mapping, by_hand=False), options)


def named_after_blocks(measure: Measure, labels: Sequence[str]) -> Measure:
    """A condition named after a block takes its new block's name, or it might name the other pairing."""
    if not (measure.a.test and measure.b.test):
        return measure
    fresh = measure_from_blocks([measure.a.test[0], measure.b.test[0]])
    sides = {}
    for side in ("a", "b"):
        own = getattr(measure, side)
        from_label = own.name in ("A", "B") or any(fold(own.name) in fold(label) for label in labels)
        sides[side] = own.replace(name=getattr(fresh, side).name) if from_label else own
    return measure.replace(**sides)


def applied_to(table: Table, saved: Settings) -> Settings:
    """Saved settings, if the table has the columns they name. If they hold no mapping, one is proposed."""
    saved = unsealed(saved, table)
    mapping = saved.mapping if saved.mapping.columns.named() else propose(table)
    orders = [each.order.column for each in mapping.measures if each.order and each.order.column]
    for name in (*mapping.columns.named(), *(rule.column for rule in mapping.drop + mapping.keep), *orders):
        find_column(table, name)
    return saved.replace(mapping=mapping)


def carried_over(settings: Settings, before: Table, after: Table) -> Settings:
    """The user's choices, for the same study with a file more or fewer. Raises if its columns are gone."""
    old, new = propose(before), propose(after)
    if settings.mapping == old or not settings.mapping.measures:
        return applied_to(after, settings.replace(mapping=new))
    mapping = settings.mapping
    if new != old:
        guessed = {(each.where, frozenset(each.blocks)) for each in old.measures}
        present = {(each.where, frozenset(each.blocks)) for each in new.measures}
        kept = [
            each for each in mapping.measures if (each.where, frozenset(each.blocks)) not in guessed - present
        ]
        if new.columns.measure != old.columns.measure and len(mapping.measures) == len(old.measures):
            mapping = _at_other_time_points(mapping, new)
        elif kept:
            taken = {each.name for each in kept}
            added = [each for each in new.measures if (each.where, frozenset(each.blocks)) not in guessed]
            mapping = mapping.replace(measures=[*kept, *(each for each in added if each.name not in taken)])
        mapping = mapping.replace(
            drop=[*mapping.drop, *(rule for rule in new.drop if rule not in (*old.drop, *mapping.drop))],
            **{name: getattr(new, name) for name in _CODINGS if getattr(mapping, name) == getattr(old, name)},
        )
    names = {each.name for each in settings.mapping.measures}
    chosen = {each.blocks: settings.scoring.algorithms.get(each.name) for each in settings.mapping.measures}
    inherited = {each.name: chosen.get(each.blocks) for each in mapping.measures if each.name not in names}
    algorithms = settings.scoring.algorithms | {name: own for name, own in inherited.items() if own}
    return applied_to(after, settings.updated(mapping=mapping, scoring={"algorithms": algorithms}))


def _at_other_time_points(mapping: Mapping, guessed: Mapping) -> Mapping:
    """Each measure that is now guessed, as the user had set up the one with its blocks."""
    own = {frozenset(each.blocks): each for each in reversed(mapping.measures)}
    measures = [
        own.get(frozenset(each.blocks), each).replace(name=each.name, where=each.where)
        for each in guessed.measures
    ]
    return mapping.replace(
        columns=mapping.columns.replace(measure=guessed.columns.measure), measures=measures
    )


def respelt(settings: Settings, before: Table, after: Table) -> Settings:
    """The choices in the new spelling of the same cells, as after a change of the encoding."""
    spellings: dict[str, str] = {}
    for old, new in zip((before.frame, *before.side), (after.frame, *after.side), strict=False):
        if old.shape == new.shape:
            for was, now in zip(old.columns, new.columns, strict=True):
                first: Ints = np.unique(column(old, was).codes, return_index=True)[1]
                spellings |= {was: now} | dict(
                    zip(column(old, was)[first], column(new, now)[first], strict=True)
                )
    # Only text beyond ASCII can differ, so no key or keyword of the settings is touched.
    changed = {
        json.dumps(was, ensure_ascii=False)[1:-1]: json.dumps(now, ensure_ascii=False)[1:-1]
        for was, now in spellings.items()
        if isinstance(was, str) and isinstance(now, str) and was != now and not was.isascii()
    }
    text = settings.to_json()
    used = sorted((was for was in changed if was in text), key=len, reverse=True)
    return (
        Settings.from_json(re.sub("|".join(map(re.escape, used)), lambda was: changed[was[0]], text))
        if used
        else settings
    )
