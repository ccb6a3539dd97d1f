"""Whether the participants may be taken as one sample."""

import numpy as np

from ..questions import VariableQuestion, answer
from ..study import Study
from ..text import counted, listed
from .scorer import Scores


def pooling_question(study: Study, scores: Scores) -> VariableQuestion | None:
    """What a result of the whole sample must wait for.

    Runs under one ID would count twice in a test, or part someone's first sitting from their second.
    """
    if study.before_pooling:
        return study.before_pooling
    if study.settings.mapping.repeated_runs or not study.file_ids.has_duplicates:
        return None
    scored = np.any([~scores.of(each.name)["excluded"].to_numpy() for each in study.measures], axis=0)
    ids = study.file_ids[scored]
    if not ids.has_duplicates:
        return None
    repeated = ids[ids.duplicated()].unique()
    return VariableQuestion(
        f"The task was begun more than once under {counted(len(repeated), 'ID')} ({listed(repeated)}), "
        "and a test must count each person once. Which run counts?",
        [
            answer("The last, as after a crash", runs="last"),
            answer("The first", runs="first"),
            answer("Each: they are different people", runs="separate"),
        ],
        study.table.name,
    )
