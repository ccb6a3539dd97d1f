"""What is meant for publication holds what was analysed, and counts for the rest."""

import re
from dataclasses import replace

import pandas as pd

from ..analysis import Analysis
from ..analysis.results import result
from ..loading.sealing import keyed
from ..outcomes.people import People
from ..scoring.rules import BY_RULE, id_values, meets
from ..study import Study
from ..variables.personal import are_codes

# The reasons whose details are our own figures. Any other may quote a cell, a file's name or the researcher.
_OWN_WORDS = ("too fast", "too many errors", "incomplete", "possibly two runs under one ID", BY_RULE)


def uses_codes(study: Study) -> bool:
    choices = study.settings.outcomes
    if choices.coded_ids is not None:
        return choices.coded_ids
    return not (choices.variables.personal_data or are_codes(study.file_ids))


def codes_of(study: Study) -> pd.Series[str]:
    """By ID in the files. The same raw data give the same codes, and without them a code tells nothing."""
    digest, ids = keyed(study.table), study.file_ids.unique()
    ranks = pd.Series([digest(name) for name in ids.tolist()], ids).rank().astype(int)
    return "C" + ranks.astype("str").str.zfill(len(str(len(ids))))


@result("mapping", keep=1)
def _coded(analysis: Analysis) -> Analysis:
    study = replace(analysis.study.as_mapped or analysis.study, settings=analysis.settings)
    runs = (name[len(own) :] for name, own in zip(study.participants, study.file_ids, strict=True))
    names = pd.Index(codes_of(study)[study.file_ids] + list(runs), dtype="str")
    trials, singles = (
        {measure: replace(each, participants=names) for measure, each in own.items()}
        for own in (study.trials, study.single_trials)
    )
    return Analysis(replace(study, participants=names, trials=trials, single_trials=singles))


def without_id_rules(study: Study) -> Study:
    """A rule on the ID would give it away, so those whom it excludes are excluded by hand instead."""
    scoring = study.settings.scoring
    by_id = [rule for rule in scoring.rules if rule.name == "participant"]
    names = [name for rule in by_id for name in study.participants[meets(rule, id_values(study))]]
    excluded = [*scoring.excluded, *({"participant": name, "reason": "withheld"} for name in names)]
    return study.with_settings(
        scoring={"rules": [each for each in scoring.rules if each not in by_id], "excluded": excluded}
    )


def for_publication(analysis: Analysis) -> Analysis:
    """The same analysis, of participants who go by codes if they are to. So no ID can slip through."""
    if not uses_codes(analysis.study):
        return analysis
    coded, settings = _coded(analysis), without_id_rules(analysis.study).settings
    names = dict(zip(analysis.study.participants, coded.study.participants, strict=True))
    excluded = [
        each.replace(participant=names[each.participant], trials=None)
        for each in settings.scoring.excluded
        if each.participant in names
    ]
    coded = coded.with_settings(
        **dict(settings.updated(scoring={"excluded": excluded}, outcomes={"coded_ids": True}))
    )
    coded.progress = analysis.progress
    return coded


def analysed_people(analysis: Analysis) -> People | None:
    """With only the variables that a hypothesis or the matrix names; None if there is neither."""
    choices = analysis.settings.outcomes
    if not (columns := set(map(str, choices.columns()))):
        return None
    return analysis.people(choices.needs_models).with_variables(columns)


def public_reason(reason: str) -> str:
    kept = []
    for each in reason.split("; "):
        kind = each.partition(":")[0]
        kept.append(each if kind in _OWN_WORDS else kind)
        if kind not in _OWN_WORDS:
            break
    return "; ".join(kept)


def public_table(frame: pd.DataFrame, coded: bool) -> pd.DataFrame:
    """With codes, the files' order goes too, since it may be that of the names."""
    if "reason" in frame:
        frame = frame.assign(reason=frame["reason"].map(public_reason, na_action="ignore"))
    if coded and "participant" in frame:
        frame = frame.sort_values("participant", kind="stable", key=lambda ids: ids.astype("str"))
    return frame


def public_row_counts(study: Study) -> dict[str, int]:
    """What became of the rows, without the values by which some were left out."""
    counts: dict[str, int] = {}
    for what, count in study.row_counts.items():
        kind = re.sub(r" \(.*", "", what, flags=re.DOTALL)
        counts[kind] = counts.get(kind, 0) + count
    return counts
