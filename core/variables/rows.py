"""Participant variables inside the trial file: columns that stay the same, and questionnaire rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Flags, Ints
from ..mapping.rows import TableRows
from ..settings.variables import Questionnaire
from ..study import Study
from ..table import FILE, FIRST_CONDITION, cells
from ..table.cells import Column
from ..table.names import plain
from ..table.stretches import changes

MAX_QUESTIONS = 2000

QUESTION_NAMES = ("question", "questionkey", "questionname", "variable", "item", "trialcode", "trialname")
ANSWER_NAMES = ("response", "answer", "value", "rating", "resp", "risposta")
# A slip in a few people's rows does not make a column one of trials.
_MOST_CONFLICTS = 0.1


@dataclass(frozen=True)
class Found:
    """One variable as text, with an entry for each participant."""

    name: str
    values: Column
    conflicts: Flags  # who had differing values, and so has none


def agreed(owner: Ints, codes: Ints, owners: int) -> tuple[Ints, Flags]:
    """Each owner's one code, or -1; and who has several. Empty cells and rows of nobody (-1) do not count."""
    known = (codes >= 0) & (owner >= 0)
    if not known.all():
        owner, codes = owner[known], codes[known]
    value = np.full(owners, -1, dtype=codes.dtype)
    value[owner] = codes
    conflicts = np.zeros(owners, dtype=bool)
    conflicts[owner[value[owner] != codes]] = True
    value[conflicts] = -1
    return value, conflicts


class StudyRows:
    """Whose each row of the table is. Trials are one run's; other rows go by ID and session."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.rows = TableRows(study.table, study.settings.mapping)
        self.people = len(study.participants)
        measures = study.trials.values()
        self.trial_rows = np.concatenate([trials.row for trials in measures])
        self.trial_owner = np.concatenate([trials.participant for trials in measures]).astype(np.intp)

    @cached_property
    def other_rows(self) -> Ints:
        other = np.ones(len(self.rows), dtype=bool)
        other[self.trial_rows] = False
        return np.flatnonzero(other)

    @cached_property
    def _sittings(self) -> tuple[Ints, Ints]:
        """The sitting (ID and session) of each row, and the one in which each participant took the task."""
        sessions = [self.rows.column(name) for name in self.rows.columns.session]
        codes = cells.joined([self.study.row_ids, *sessions]).codes
        return codes, agreed(self.trial_owner, codes[self.trial_rows], self.people)[0]

    def among(self, rows: Ints, column: Column) -> tuple[Ints, Flags]:
        """Each participant's value in rows that are not trials: from their own sitting, or else their ID."""
        ids = self.study.row_ids
        own_id = ids.categories.get_indexer(self.study.file_ids)
        value, conflicts = agreed(ids.codes[rows], column.codes[rows], len(ids.categories))
        value, conflicts = value[own_id], conflicts[own_id]
        if conflicts.any() and self.rows.columns.session:
            sitting, own = self._sittings
            closer = agreed(sitting[rows], column.codes[rows], int(sitting.max()) + 1)[0][own]
            settled = conflicts & (own >= 0) & (closer >= 0)
            value, conflicts = np.where(settled, closer, value), conflicts & ~settled
        return value, conflicts

    def constant_columns(self, skip: set[str]) -> Iterator[Found]:
        """Columns with one value for each participant, whether it is in all their rows or in only one."""
        frame, roles = self.study.table.frame, self.rows.columns
        skip = skip | set(roles.replace(session=()).named())
        for name in frame.columns:
            column = cells.column(frame, name)
            if name in skip or len(column.categories) < 2:
                continue
            # Files and dates matter only where they put people into groups.
            if name in (FILE, *roles.session) and len(column.categories) > self.people / 2:
                continue
            if name == FIRST_CONDITION and self.study.table.software:
                yield from self._first_condition()
                continue
            if self._plainly_varies(column):
                continue
            codes = column.codes[self.trial_rows]
            opens = changes(self.trial_owner, codes)
            value, conflicts = agreed(self.trial_owner[opens], codes[opens], self.people)
            if (silent := (value < 0) & ~conflicts).any():
                elsewhere, differing = self.among(self._other_rows_of(silent), column)
                value, conflicts = np.where(silent, elsewhere, value), conflicts | (silent & differing)
            if conflicts.sum() <= _MOST_CONFLICTS * ((value >= 0) | conflicts).sum():
                yield Found(name, cells.from_codes(value, column.categories), conflicts)

    def _other_rows_of(self, people: Flags) -> Ints:
        ids = self.study.row_ids
        theirs = cells.with_label(ids, ids.categories.isin(self.study.file_ids[people]))
        return self.other_rows[theirs[self.other_rows]]

    def _plainly_varies(self, column: Column) -> bool:
        """Whether the first trials alone have too many conflicts, which spares a pass over the rest."""
        some = slice(int(1.2 * _MOST_CONFLICTS * len(self.trial_rows)))
        conflicts = agreed(self.trial_owner[some], column.codes[self.trial_rows[some]], self.people)[1]
        return bool(conflicts.sum() > _MOST_CONFLICTS * self.people)

    def _first_condition(self) -> Iterator[Found]:
        """From the trials: the table's column knows A and B only as they were before any swap."""
        known = [each for each in self.study.trials.values() if each.blocks_in_order and len(each)]
        firsts = [each.take(each.starts[:-1][np.diff(each.starts) > 0]) for each in known]
        if firsts:
            owner = np.concatenate([each.participant for each in firsts])
            value, conflicts = agreed(owner, np.concatenate([each.condition for each in firsts]), self.people)
            if conflicts.sum() <= _MOST_CONFLICTS * len(np.unique(owner)):
                yield Found(FIRST_CONDITION, cells.from_codes(value, ["A", "B"]), conflicts)

    def _block_labels(self, rows: Ints) -> pd.Series:
        return pd.Series(self.rows.blocks[rows]).cat.add_categories([""]).fillna("")

    def spare_blocks(self) -> list[str]:
        """The labels of the blocks that belong to no measure; "" if some rows have no block."""
        used = {cells.fold(b) for each in self.study.measures for b in (*each.blocks, *each.single_blocks)}
        labels = self._block_labels(self.other_rows).unique()
        return [str(label) for label in labels if cells.fold(label) not in used]

    def guess_questionnaire(self) -> Questionnaire:
        """Blocks outside the measures in which each person meets each question about once."""
        names = {plain(name): name for name in self.study.table.frame.columns}
        question = next((names[name] for name in QUESTION_NAMES if name in names), None)
        answer = next((names[name] for name in ANSWER_NAMES if name in names), None)
        if question is None or answer is None:
            return Questionnaire()
        spare = self.spare_blocks()
        rows = self._rows_of(Questionnaire(blocks=tuple(spare), question=question, answer=answer))
        asked = pd.DataFrame(
            {
                "block": self._block_labels(rows),
                "id": self.study.row_ids.codes[rows],
                "question": self.rows.column(question).codes[rows],
            }
        )
        repeats = asked.duplicated().groupby(asked["block"], observed=True).mean()
        blocks = tuple(label for label in spare if repeats.get(label, 1) <= 0.5)
        return Questionnaire(blocks=blocks, question=question, answer=answer)

    def _rows_of(self, questionnaire: Questionnaire) -> Ints:
        assert questionnaire.question and questionnaire.answer
        rows = cells.is_any_of(self.rows.blocks, questionnaire.blocks)
        for name in (questionnaire.question, questionnaire.answer):
            rows &= self.rows.column(name).codes >= 0
        return np.flatnonzero(rows)

    def answers(self, questionnaire: Questionnaire) -> list[Found] | None:
        """A variable for each question; None if there are too many for these to be questions."""
        if not (questionnaire.blocks and questionnaire.question and questionnaire.answer):
            return []
        rows = self._rows_of(questionnaire)
        answer = self.rows.column(questionnaire.answer)
        keys = [self._block_labels(rows), pd.Series(self.rows.column(questionnaire.question)[rows])]
        grouped = pd.Series(rows).groupby(keys, observed=True, sort=False)
        if grouped.ngroups > MAX_QUESTIONS:
            return None
        asked = [(str(block), str(name), own.to_numpy()) for (block, name), own in grouped]
        in_blocks = pd.Series([name for _, name, _ in asked]).value_counts()
        found = []
        for block, name, own in asked:
            value, conflicts = self.among(own, answer)
            label = f"{name} ({block})" if in_blocks[name] > 1 else name
            found.append(Found(label, cells.from_codes(value, answer.categories), conflicts))
        return found
