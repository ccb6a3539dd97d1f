"""Collecting the participant variables from wherever they are, as numbers or groups."""

from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np
import pandas as pd

from ..errors import InputError, Using
from ..questions import VariableQuestion
from ..reprs import brief
from ..settings.variables import Definition, Difference, FromId, Questionnaire, Recode, Scale, VariableChoices
from ..study import Study
from ..table import cells
from ..text import counted, listed
from .joining import Join
from .making import Consistency, from_id, numbers_of, recoded, scale
from .personal import could_identify
from .rows import MAX_QUESTIONS, Found, StudyRows
from .values import as_groups, code_questions, marks_gaps_with_na, read_values
from .versions import is_logged, joined_files

MAX_GROUPS = 12
TRIAL_FILE, QUESTIONNAIRE, MADE = "trial file", "questionnaire rows", "made by you"


@dataclass(frozen=True)
class Variables:
    """`frame` has a row for each of `Study.participants`, in order, and float or categorical columns.

    >>> study = core.load(core.simulate(participants=20, seed=1, full=True), algorithm="D1")
    >>> core.participant_variables(study).groups("group").cat.categories.tolist()
    ['Biologists', 'Gardeners']
    """

    frame: pd.DataFrame
    sources: dict[str, str]  # where each variable comes from
    questions: dict[str, str]  # a survey's own words, where it has them
    withheld: tuple[str, ...]  # free text and identifying columns, which are in the frame only if allowed
    doubts: dict[str, VariableQuestion]  # by variable; it joins the frame once this has its answer
    questionnaire: Questionnaire  # as chosen or guessed
    joins: tuple[Join, ...]
    notes: tuple[str, ...]
    scales: dict[str, Consistency] = field(default_factory=dict)
    faults: dict[str, InputError] = field(
        default_factory=dict
    )  # why a definition or column gives no variable

    __repr__ = brief

    @property
    def numeric(self) -> list[str]:
        return [str(name) for name, kind in self.frame.dtypes.items() if kind == np.float64]

    @property
    def grouping(self) -> list[str]:
        """The variables that divide the participants into a few groups; those in words come first."""
        few = [name for name in self.frame.columns if 2 <= self.frame[name].nunique() <= MAX_GROUPS]
        return sorted(few, key=set(self.numeric).__contains__)

    @property
    def unusable(self) -> dict[str, InputError]:
        """Why a variable that was found is not in the frame."""
        problem = '"{}" holds free text or could identify someone, so it is left out.'
        return (
            {
                name: InputError(problem.format(name), ("To use it, allow it ", Using(allow=[name]), "."))
                for name in self.withheld
            }
            | self.faults
            | self.doubts
        )

    def values(self, name: str) -> pd.Series:
        if name in self.unusable:
            raise self.unusable[name]
        if name not in self.frame:
            known = f"The variables are: {listed(self.frame.columns, 25) or 'none'}."
            raise InputError(f'There is no participant variable named "{name}".', known)
        return self.frame[name]

    def settled(self) -> Variables:
        """For whatever uses them all: raises the first open question."""
        for doubt in self.doubts.values():
            raise doubt
        return self

    def groups(self, name: str) -> pd.Series:
        """A variable as categorical text, also where its groups are numbered."""
        return as_groups(self.values(name))

    def overview(self) -> pd.DataFrame:
        """A row for each variable, to check that it was read as meant."""

        def extent(values: pd.Series) -> str:
            if values.dtype == np.float64:
                return f"numbers from {values.min():g} to {values.max():g}" if values.count() else ""
            return listed(values.cat.categories, 6)

        rows = [(name, self.sources[str(name)], own.count(), extent(own)) for name, own in self.frame.items()]
        table = pd.DataFrame(rows, columns=["Variable", "From", "Participants with a value", "Values"])
        return table.assign(Question=table["Variable"].map(self.questions)) if self.questions else table

    def added_to(self, table: pd.DataFrame, participants: pd.Index) -> pd.DataFrame:
        """A table with a `participant` column, such as the scores, with these variables after its own."""
        rows = self.frame.iloc[participants.get_indexer(pd.Index(table["participant"]))]
        return table.join(rows.set_axis(table.index), suffixes=("", " (variable)"))


def participant_variables(study: Study) -> Variables:
    """Collect the variables of the trial file's columns, its questionnaire rows and any further files.

    >>> study = core.load(core.simulate(participants=20, seed=1, full=True), algorithm="D1")
    >>> core.participant_variables(study).numeric
    ['age', 'flower_rating']
    """
    return collect_variables(study).settled()


def collect_variables(study: Study) -> Variables:
    """With its open questions. Rules and hypotheses ask often, so the table remembers the last answer."""
    key = study.settings.mapping, study.settings.outcomes.variables, id(study.participants)
    known, found = study.table.memo.get("variables", (None, ()))
    if known != key:
        found = study.participants, _collected(study)  # holding the IDs keeps their `id` theirs
        study.table.memo["variables"] = key, found
    return cast(Variables, found[1])


def _collected(study: Study) -> Variables:
    choices, rows = study.settings.outcomes.variables, StudyRows(study)
    questionnaire, answers, notes = _questionnaire(rows, choices)
    skip = {str(questionnaire.question), str(questionnaire.answer)} if answers else set()
    found = {TRIAL_FILE: list(rows.constant_columns(skip)), QUESTIONNAIRE: answers}
    joins, doubts = joined_files(study, found)
    notes += [note for each in joins for note in (each.summary, *each.notes())]

    values: dict[str, pd.Series] = {}
    sources, withheld, taken = {}, [], {"participant"}
    for source, columns in found.items():
        na_is_gap = any(marks_gaps_with_na(each.values) for each in columns)
        for each in columns:
            text = cells.without_unused(each.values)
            # Experiment programs log many settings that are the same for everyone.
            if len(text.categories) < (2 if source == TRIAL_FILE else 1):
                continue
            name = each.name
            while name in taken:
                name = f"{name} ({source})"
            taken.add(name)
            if each.name in doubts:
                continue
            try:
                read, remarks = read_values(text, name, choices, na_is_gap)
            except VariableQuestion as doubt:
                doubts[name] = doubt
                continue
            allowed = choices.personal_data or name in choices.allowed
            if not allowed and could_identify(
                each.name, study.table.questions.get(each.name, ""), text, read
            ):
                withheld.append(name)
                continue
            values[name], sources[name] = read, source
            notes += remarks
            if source in (TRIAL_FILE, QUESTIONNAIRE) and len(who := study.participants[each.conflicts]):
                notes.append(
                    f"{name} counts as missing for {counted(len(who), 'participant')} "
                    f"whose rows disagree ({listed(who)})."
                )
    doubts |= code_questions({name: own for name, own in values.items() if not is_logged(name)}, choices)
    if withheld:
        notes.append(f"Left out as free text, or because they could identify someone: {listed(withheld)}.")
    # What a program logs about the sitting is seldom what a researcher is looking for.
    kept = sorted((name for name in values if name not in doubts), key=is_logged)
    frame = pd.DataFrame({name: values[name] for name in kept}, index=pd.RangeIndex(len(study.participants)))
    about = {name: sources[name] for name in kept}, study.table.questions, tuple(withheld), doubts
    variables = Variables(frame, *about, questionnaire, tuple(joins), tuple(notes))
    for definition in choices.made:
        try:
            variables = _with_made(variables, definition, rows)
        except InputError as fault:
            variables = replace(
                variables,
                faults=variables.faults | {definition.name: fault},
                notes=(*variables.notes, f"{definition.name} cannot be made. {fault.problem}"),
            )
    idle = {
        name: InputError(f'"{name}" is the same for everyone who has a value.', "Leave it out.")
        for name in study.table.frame.columns
        if name not in (*taken, *variables.frame, *(each.name for each in choices.made))
        and len(cells.column(study.table.frame, name).categories) == 1
    }
    return replace(variables, faults=idle | variables.faults)


def _with_made(variables: Variables, definition: Definition, rows: StudyRows) -> Variables:
    name, scales = definition.name, variables.scales
    if name in variables.frame or name in variables.unusable or name == "participant":
        raise InputError("Another variable has that name.", "Choose another name.", name)
    match definition:
        case Scale():
            values, consistency = scale(definition, variables.values)
            scales = scales | {name: consistency}
        case Difference(first=str(first), second=str(second)):
            values = numbers_of(variables.values(first), first) - numbers_of(variables.values(second), second)
        case Difference():
            return variables  # scores come later, since variables help to decide who has one
        case Recode():
            values = recoded(definition, variables.values)
        case FromId():
            values = from_id(definition, rows)
    frame, sources = variables.frame.assign(**{name: values}), variables.sources | {name: MADE}
    return replace(variables, frame=frame, sources=sources, scales=scales)


def _questionnaire(rows: StudyRows, choices: VariableChoices) -> tuple[Questionnaire, list[Found], list[str]]:
    chosen = choices.questionnaire or rows.guess_questionnaire()
    try:
        answers = rows.answers(chosen)
    except InputError as error:
        return Questionnaire(), [], [f"The questionnaire rows were not read. {error.problem}"]
    if answers is None:
        return chosen, [], [f'"{chosen.question}" names over {MAX_QUESTIONS:,} questions, so none was read.']
    return chosen, answers, []
