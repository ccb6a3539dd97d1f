"""Reliability and precision: in words, in APA tables, and as a part of the report."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import zip_longest

import numpy as np
import pandas as pd

from ...analysis import Analysis
from ...apa import ApaTable
from ...scoring import ALGORITHMS
from ...scoring.reliability import PERMUTATION, Reliability, SplitHalf, reliability_frame
from ...scoring.retest import Retest
from ...scoring.sittings import called
from ...text import in_words, interval, intervals, number, percent
from ..manuscript import Manuscript
from ..scores import r_text
from . import Folder, Part

_MOST_IN_WORDS = 3


def answer(split: SplitHalf) -> tuple[str, str]:
    if np.isnan(split.reliability):
        why = f"It takes at least 3 included participants whose scores differ, and there are {split.n:,}."
        return "Reliability cannot be estimated.", why
    return (
        f"Split-half reliability is {_estimate(split)}.",
        f"It is the mean of {split.splits:,} random splits, scored with {split.algorithm} and corrected by "
        f"the Spearman-Brown formula, n = {split.n:,}.",
    )


def _estimate(split: SplitHalf) -> str:
    span = "" if np.isnan(split.low) else f", 95% CI {interval(split.low, split.high, bounded=True)}"
    return number(split.reliability, bounded=True) + span


def grouping(analysis: Analysis) -> str | None:
    """The variable within whose groups reliability is given too."""
    choices = analysis.settings.outcomes
    return choices.reliability.group or next(
        (name for name in choices.factors if name in analysis.variables().grouping), None
    )


def groups_frame(within: Mapping[str, SplitHalf]) -> pd.DataFrame:
    rows = [
        (each.measure, group, each.n, each.reliability, each.low, each.high) for group, each in within.items()
    ]
    return pd.DataFrame(rows, columns=["measure", "group", "n", "reliability", "low", "high"])


def groups_table(rows: pd.DataFrame) -> ApaTable:
    frame = rows[["measure", "group", "n", "reliability"]].set_axis(
        ["Measure", "Group", "n", "Reliability"], axis=1
    )
    note = "Permutation split-half. Groups that differ in D raise the figure for everyone together."
    return ApaTable(
        "Reliability within groups",
        frame.assign(**{"95% CI": intervals(rows, bounded=True)}),
        note,
        bounded=["Reliability"],
    )


def method_text(found: Sequence[Reliability]) -> str:
    splits = [each.permutation for each in found]
    winsorized = any(ALGORITHMS[split.algorithm].winsorize for split in splits)
    return (
        "Reliability was estimated by the permutation split-half method (Parsons et al., 2019): each "
        f"participant’s trials were halved at random within blocks {splits[0].splits:,} times, both halves "
        "were scored, and their Spearman-Brown corrected correlations were averaged. Its CI came from a "
        "jackknife over participants."
        + " Cronbach’s α was computed over the differences between the two conditions’ latencies, trial by "
        "trial (Schnabel et al., 2008)."
        * found[0].in_order
        + " Latencies were winsorized once, before splitting." * winsorized
    )


def _why_empty(found: Sequence[Reliability]) -> str:
    why = " The odd-even method and alpha need the order of the trials, which this sorted file has lost."
    return why * (not found[0].in_order)


def methods_table(found: Sequence[Reliability]) -> ApaTable:
    rows = reliability_frame(found)
    frame = pd.DataFrame(
        {
            "Measure": rows["measure"] + " (" + rows["algorithm"] + ")",
            "Method": rows["method"],
            "n": rows["n"],
            "r": rows["r"],
            "Reliability": rows["reliability"],
            "95% CI": intervals(rows, bounded=True),
        }
    )
    note = (
        "r = correlation of the two parts; reliability = r after the Spearman-Brown correction. "
        f"CI = confidence interval.{_why_empty(found)}"
    )
    if len(found) == 1:
        title = f"{found[0].permutation.measure}: reliability of {found[0].permutation.algorithm}, by method"
        return ApaTable(title, frame.drop(columns="Measure"), note, bounded=["r", "Reliability"])
    frame["Measure"] = frame["Measure"].mask(frame["Measure"].duplicated(), "")
    return ApaTable("Reliability, by method", frame, note, bounded=["r", "Reliability"])


def algorithms_table(found: Sequence[Reliability]) -> ApaTable:
    rows = reliability_frame(found)
    random = rows[rows["method"] == PERMUTATION].set_index("algorithm")
    frame = random[["n", "reliability"]].rename(columns={"reliability": PERMUTATION})
    frame["95% CI"] = intervals(random, bounded=True)
    for method, own in rows[rows["method"] != PERMUTATION].groupby("method"):
        frame[str(method)] = own.set_index("algorithm")["reliability"]
    split = found[0].permutation
    note = (
        f"All but alpha are Spearman-Brown corrected. Every algorithm met the same {split.splits:,} "
        f"random splits.{_why_empty(found)}"
    )
    frame = frame.rename_axis("Algorithm").reset_index()
    return ApaTable(
        f"{split.measure}: reliability, by algorithm", frame, note, bounded=list(rows["method"].unique())
    )


def precision_text(table: pd.DataFrame, past: bool = False) -> str:
    """`table` is one measure's rows of `with_intervals`."""
    known = table.dropna(subset=["d_low", "d_high"])
    if known.empty:
        return "No included participant has enough trials for an interval."
    reach = ((known["d_high"] - known["d_low"]) / 2).median()
    clear = ((known["d_low"] > 0) | (known["d_high"] < 0)).mean()
    return (
        f"A typical participant’s D {'was' if past else 'is'} known to within ±{number(reach)}, "
        f"and the 95% interval {'left' if past else 'leaves'} out zero for {percent(clear)} of them."
    )


def retest_text(found: Retest, untreated: bool, names: Mapping[str, str]) -> str:
    """Where something was done between the sittings, their correlation is no reliability."""
    first, second = (names.get(each, f"“{each}”") for each in (found.first, found.second))
    if not untreated:
        return f"The correlation of D between {first} and {second} was {r_text(found.correlation)}."
    icc = found.agreement
    return (
        f"From {first} to {second}, the test-retest correlation was {r_text(found.correlation)}; "
        f"the intraclass correlation for absolute agreement was {number(icc.estimate, bounded=True)}, "
        f"95% CI {interval(icc.low, icc.high, bounded=True)}."
    )


def _retests(found: Sequence[Retest]) -> pd.DataFrame:
    return pd.DataFrame(
        {"first": each.first, "second": each.second, "method": method, "n": each.correlation.n}
        | dict(zip(("estimate", "low", "high"), vars(value).values(), strict=False))
        for each in found
        for method, value in (
            ("r", each.correlation),
            ("ICC(2,1)", each.agreement),
            ("ICC(3,1)", each.consistency),
        )
    )


def retest_table(found: Sequence[Retest], untreated: bool) -> ApaTable:
    rows = _retests(found)
    rows = rows if untreated else rows[rows["method"] == "r"]
    frame = (
        rows[["first", "second", "method", "n", "estimate"]]
        .rename(columns=str.capitalize)
        .rename(columns={"N": "n"})
    )
    note = (
        "ICC = intraclass correlation of a single sitting (Shrout & Fleiss, 1979). Only ICC(2,1) counts a "
        "shift in the mean."
    )
    title = "Test-retest reliability" if untreated else "Correlation between the measures"
    return ApaTable(
        title,
        frame.assign(**{"95% CI": intervals(rows, bounded=True)}),
        note * untreated,
        bounded=["Estimate"],
    )


def _within(analysis: Analysis, found: list[Reliability]) -> list[pd.DataFrame]:
    variable = grouping(analysis)
    measures = [each.permutation.measure for each in found if variable]
    return [groups_frame(analysis.reliability_within(name, str(variable))) for name in measures]


def _reported(found: Reliability, within: pd.DataFrame | None, name: str) -> str:
    split, whose = found.permutation, f" in {name}" * bool(name)
    if np.isnan(split.reliability):
        return f"Too few participants had a score to estimate the reliability of D{whose}."
    alpha = f", and Cronbach’s α was {number(found.alpha.estimate, bounded=True)}" * found.in_order
    text = f"The split-half reliability of D{whose} was {_estimate(split)}{alpha}."
    if within is not None and len(known := within.dropna(subset="reliability")):
        values = [
            f"{number(value, bounded=True)} ({group})"
            for group, value in known[["group", "reliability"]].to_numpy()
        ]
        text += f" Within the groups, the split-half reliability was {in_words(values)}."
    return text


def _says(paper: Manuscript, analysis: Analysis, found: list[Reliability]) -> None:
    within, retests, names = _within(analysis, found), analysis.retest(), called(analysis.study)
    untreated, few = analysis.settings.outcomes.reliability.untreated, len(found) <= _MOST_IN_WORDS
    paper.supplement.heading("Reliability")
    tables = paper.supplement.add(
        methods_table(found),
        groups_table(pd.concat(within)) if within else None,
        retest_table(retests, untreated) if retests else None,
    )
    sentences = [
        _reported(each, own, names[each.permutation.measure] * (len(found) > 1))
        for each, own in zip_longest(found, within)
    ]
    if not few:
        low, high = (
            number(end([each.permutation.reliability for each in found]), bounded=True)
            for end in (np.nanmin, np.nanmax)
        )
        sentences = [f"The split-half reliability of D ranged from {low} to {high} across the measures."]
    paper.blocks.heading("Reliability")
    paper.blocks.add(
        *sentences,
        *(retest_text(each, untreated, names) for each in retests if len(retests) <= _MOST_IN_WORDS),
        f"Further estimates are in {tables}.",
    )
    if retests and not untreated:
        paper.notes.append(
            "The sittings’ correlation is called a retest reliability only once you say that nothing "
            "was done between them."
        )


def _tabulates(analysis: Analysis, found: list[Reliability]) -> Iterator[Folder]:
    measures = [each.permutation.measure for each in found]
    every = [each for name in measures for each in analysis.reliabilities(name, every_algorithm=True)]
    tables = {"reliability": reliability_frame(found), "reliability_by_algorithm": reliability_frame(every)}
    yield Folder(
        tables
        | {
            "retest": _retests(analysis.retest()),
            "reliability_within_groups": pd.concat([pd.DataFrame(), *_within(analysis, found)]),
        }
    )


def _own(analysis: Analysis, measure: str) -> Reliability:
    return analysis.reliabilities(measure)[0]


PART = Part(
    title="Reliability",
    computes=lambda analysis: {
        f"The reliability of {name} is": partial(_own, analysis, name) for name in called(analysis.study)
    },
    method=lambda paper, _, found: paper.blocks.add(method_text(found)),
    says=_says,
    tabulates=_tabulates,
)
