"""Several files of variables, of which a later one may be another version of an earlier one."""

from dataclasses import replace

import numpy as np

from ..arrays import Flags
from ..questions import VariableQuestion, answer
from ..study import Study
from ..table import cells
from ..table.names import plain
from ..text import counted
from .joining import Join, join, parts_of
from .rows import Found

_BOOKKEEPING = (
    *("status", "progress", "finished", "durationinseconds", "distributionchannel", "userlanguage"),
    *("startdate", "enddate", "recordeddate", "date", "time", "framerate", "elapsedtime", "column1"),
    *("set", "firstcondition"),  # how iatgen counterbalanced
)


def is_logged(name: str) -> bool:
    return plain(name) in _BOOKKEEPING


def joined_files(
    study: Study, found: dict[str, list[Found]]
) -> tuple[list[Join], dict[str, VariableQuestion]]:
    """Adds each file's columns to `found`. Gives how they were joined, and the doubts by variable."""
    joins: dict[str, Join] = {}
    doubts: dict[str, VariableQuestion] = {}
    answers = study.settings.outcomes.variables.second_files
    for part in (part for side in study.table.side for part in parts_of(side, study)):
        account, columns = join(part, study)
        if account.doubt:
            doubts |= dict.fromkeys(account.columns, account.doubt)
        for earlier in [name for name in joins if name in found and answers.get(account.file) != "apart"]:
            twins = {each.name: each for each in found[earlier] if not is_logged(each.name)}
            shared = [each for each in columns if each.name in twins]
            if 2 * len(shared) <= len(twins):
                continue
            changed = np.any([_differ(each, twins[each.name]) for each in shared], axis=0).sum()
            if answers.get(account.file) == "replaces" or not changed:
                if account.file not in answers:  # the same answers again, perhaps of more people
                    columns = _merged(found[earlier], columns)
                else:
                    joins[earlier] = Join(earlier, joins[earlier].columns, (), replaced_by=account.file)
                del found[earlier]
            else:
                doubts |= dict.fromkeys(twins, _which_file(earlier, account.file, int(changed)))
        joins[account.file], found[account.file] = account, columns
    return list(joins.values()), doubts


def _differ(first: Found, second: Found) -> Flags:
    """Who has an answer in both, and not the same one."""
    one, other = first.values, second.values
    as_text = np.asarray(one, dtype=object) != np.asarray(other, dtype=object)
    return np.asarray(
        as_text & (cells.numbers(one) != cells.numbers(other)) & (one.codes >= 0) & (other.codes >= 0)
    )


def _merged(earlier: list[Found], later: list[Found]) -> list[Found]:
    merged = {each.name: each for each in earlier}
    for each in later:
        both = [each.values, merged[each.name].values] if each.name in merged else [each.values]
        merged[each.name] = replace(each, values=cells.first_filled(both))
    return list(merged.values())


def _which_file(earlier: str, later: str, changed: int) -> VariableQuestion:
    return VariableQuestion(
        f"{later} has the same questions as {earlier}, with other answers from "
        f"{counted(changed, 'participant')}. Does it replace that file?",
        [
            answer(f"Yes, use only {later}", second_file=[(later, "replaces")]),
            answer("No, keep both, as separate variables", second_file=[(later, "apart")]),
        ],
        later,
    )
