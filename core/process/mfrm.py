"""The Many-Facet Rasch Model on binned latencies, and each stimulus's part in the effect."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ..apa import ApaTable
from ..arrays import Flags, Floats, Ints
from ..errors import InputError, choose_column
from ..progress import Progress, stage
from ..scoring.inference import ALPHA, Z_95, holm
from ..text import counted, in_words, interval, number
from . import facets
from .result import ProcessEstimates, flag_texts
from .runs import totals
from .sample import OUT_OF_RANGE, ProcessData, left_out
from .trees import CONDITIONS

ACCEPTABLE_FIT = (0.5, 1.5)
FEWEST_SHOWINGS = 5

_MEANINGS = {
    "Person speed (β)": "How fast a person is, in logits. Higher is faster.",
    "Stimulus slowness (δ)": "How much a stimulus slows everyone, against the average stimulus.",
    "Condition slowness (γ)": "How much a condition slows everyone. The IAT effect is γ in {incompatible} "
    "minus γ in {compatible}.",
    "Threshold (τ)": "The speed at which one latency bin and the next faster bin are equally likely.",
    "Contribution": "A stimulus's own IAT effect minus the overall effect. Positive: it adds to the "
    "advantage of {compatible}.",
    "Infit and outfit": "Observed against expected scatter; 1 is ideal, and 0.5 to 1.5 acceptable. "
    "Outfit reacts more to rare surprises.",
}


def check(sample: ProcessData) -> str:
    sample.check_latencies()
    stimulus = sample.trials.stimulus
    if stimulus is None or not (stimulus.codes >= 0).any():
        raise InputError(
            "This model needs to know which word or picture each trial showed.",
            choose_column("stimulus"),
        )
    showings = np.bincount(stimulus.codes[stimulus.codes >= 0])
    if np.median(showings[showings > 0]) < FEWEST_SHOWINGS:
        raise InputError(
            f"Most stimuli were shown fewer than {FEWEST_SHOWINGS} times, which is too few to measure them.",
            "Check that the stimulus column names the word or picture, and not the trial.",
        )
    return ""


class _Binned(NamedTuple):
    levels: list[Ints]  # each trial's participant, stimulus and condition, numbered without gaps
    present: list[Flags]  # for each of those facets, which of the study's levels have trials left
    score: Ints
    cuts: Floats
    extreme: list[int]  # how many participants, and how many stimuli, have none left
    notes: tuple[str, ...]


def _binned(sample: ProcessData) -> _Binned:
    assert sample.trials.stimulus is not None
    named = sample.trials.stimulus.codes >= 0
    timed = sample.timed(sample.trials.take(named), first_press=False)
    trials = timed.trials
    assert trials.latency is not None and trials.stimulus is not None
    if not len(trials):
        raise InputError(f"Every trial is {OUT_OF_RANGE}.", "Check the unit of the latencies.")
    score, cuts = facets.bin_latencies(trials.latency, sample.choices.cut_quantiles)
    codes: list[Ints] = [sample.person(trials), trials.stimulus.codes, trials.condition]
    kept = facets.estimable(codes, score, len(cuts))
    present = [np.bincount(code[kept], minlength=int(code.max()) + 1) > 0 for code in codes]
    levels: list[Ints] = [
        (np.cumsum(there) - 1)[code[kept]] for there, code in zip(present, codes, strict=True)
    ]
    extreme = [
        len(sample.ids) - int(present[0].sum()),
        int(np.count_nonzero(np.bincount(codes[1]))) - int(present[1].sum()),
    ]
    notes = (
        *left_out((~named).sum(), "without a stimulus"),
        *left_out(timed.out_of_range, OUT_OF_RANGE),
        *left_out((~kept).sum(), "of participants or stimuli with an extreme score"),
    )
    return _Binned(levels, present, score[kept], cuts, extreme, notes)


def fit(sample: ProcessData, progress: Progress) -> ProcessEstimates:
    names, stimuli, quantiles = sample.names(False), sample.trials.stimulus, sample.choices.cut_quantiles
    assert stimuli is not None
    levels, present, score, cuts, extreme, notes = _binned(sample)
    _check_design(levels, score, len(cuts))
    found = facets.fit_facets(levels, score, len(cuts), stage(progress, 0, 0.8, "Placing people and stimuli"))

    persons, items, conditions = _measures(found, levels, score)
    effect = float(conditions["estimate"][1] - conditions["estimate"][0])
    progress(0.8, "Measuring each stimulus's contribution")
    stimulus_table = pd.concat([items, _contrasts(found, levels[1], levels[2], score)], axis=1)
    stimulus_table.insert(0, "stimulus", stimuli.categories[np.flatnonzero(present[1])])
    stimulus_table = stimulus_table.rename(columns={"estimate": "delta", "se": "delta_se"})
    progress(0.9, "Measuring each participant's effect")
    own = _contrasts(found, levels[0], levels[2], score)
    people = _people(persons, own, effect, np.flatnonzero(present[0]), sample.ids)

    estimates = pd.concat(
        [
            _rows("beta", "participant", sample.ids[np.flatnonzero(present[0])], persons),
            _rows("delta", "stimulus", pd.Index(stimulus_table["stimulus"]), items),
            _rows("gamma", "condition", pd.Index(CONDITIONS), conditions),
            _rows(
                "tau",
                "threshold",
                pd.RangeIndex(1, len(cuts) + 1),
                pd.DataFrame({"estimate": found.thresholds}),
            ),
        ],
        ignore_index=True,
    )
    summary = _summary(conditions, effect, people["IAT_effect"], names)
    chances = facets.probabilities(found.speed, found.thresholds)
    log_likelihood = float(np.log(chances[score, np.arange(len(score))]).sum())
    standing_out = int((stimulus_table["p_holm"] < ALPHA).sum())
    faster = names["compatible" if effect > 0 else "incompatible"]
    shown_cuts = in_words([number(cut, 0) for cut in cuts])
    return ProcessEstimates(
        headline=f"Responses were {number(abs(effect))} logits faster in {faster}; "
        f"{standing_out or 'none'} of the {len(items):,} stimuli departed clearly from that effect.",
        detail=f"The IAT effect was {number(effect)}, 95% CI "
        f"{interval(summary['low'][0], summary['high'][0])}. "
        f"The {len(score):,} trials were cut at {shown_cuts} ms. Stimuli were compared at p < .05 with "
        "Holm's correction.",
        method=f"Latencies from 300 ms to 10 s were scored in {len(cuts) + 1} bins, cut at the sample's "
        f"{in_words([number(level, 3, bounded=True) for level in quantiles])} quantiles "
        f"({shown_cuts} ms). "
        "A rating-scale Many-Facet Rasch Model with participants, stimuli and conditions as facets was "
        "fitted by joint maximum likelihood without bias correction. Each stimulus's contribution was the "
        f"difference between its speed offsets in {names['compatible']} and {names['incompatible']}, with "
        "the main fit held fixed.",
        estimates=estimates,
        summary=summary,
        meanings={label: text.format_map(names) for label, text in _MEANINGS.items()},
        people=people,
        person_labels={"IAT_effect": "IAT effect (logits)", "beta": "Speed (logits)"},
        predicted=_predicted(chances, score, levels[2], cuts, names),
        published=(_stimulus_table(stimulus_table, names),),
        details={
            "stimuli": stimulus_table,
            "fit": pd.DataFrame(
                [{"trials": len(score), "loglik": log_likelihood, "converged": found.converged}]
            ),
            "cuts": pd.DataFrame({"quantile": quantiles, "latency_ms": cuts}),
        },
        cautions=_cautions(found.converged, extreme, _misfit(persons), _misfit(items), people),
        notes=notes,
    )


def _check_design(levels: list[Ints], score: Ints, top: int) -> None:
    person, stimulus, condition = levels
    if not np.bincount(score, minlength=top + 1).all():
        raise InputError(
            "One of the latency bins is empty, because too many latencies are equal or extreme.",
            "Use fewer bins.",
        )
    in_both = (
        np.bincount(stimulus * 2 + condition, minlength=2 * int(stimulus.max()) + 2)
        .reshape(-1, 2)
        .all(axis=1)
    )
    if not in_both.any():
        raise InputError(
            "No stimulus appears in both conditions, so stimuli and conditions cannot be told apart.",
            "Choose a stimulus column whose labels are the same in every block.",
        )
    linked, before = person == 0, 0
    while linked.sum() > before:
        before = int(linked.sum())
        for level in (stimulus, person):
            linked = (np.bincount(level, linked) > 0)[level]
    if not linked.all():
        raise InputError(
            "Groups of participants saw entirely different stimuli, so they cannot be placed on one scale.",
            "Analyse each version of the task on its own.",
        )


def _measures(found: facets.FacetFit, levels: list[Ints], score: Ints) -> Iterator[pd.DataFrame]:
    mean, variance = facets.expectation(found.speed, found.thresholds)
    for sign, effect, level in zip((1, -1, -1), found.effects, levels, strict=True):
        error, infit, outfit = facets.fit_statistics(level, score, mean, variance)
        yield pd.DataFrame({"estimate": sign * effect, "se": error, "infit": infit, "outfit": outfit})


def _rows(parameter: str, facet: str, levels: pd.Index, measures: pd.DataFrame) -> pd.DataFrame:
    keys = pd.DataFrame({"parameter": parameter, "facet": facet, "level": levels.astype(str)})
    return pd.concat([keys, measures], axis=1)


def _misfit(measures: pd.DataFrame) -> pd.Series:
    fits = measures[["infit", "outfit"]]
    return ((fits < ACCEPTABLE_FIT[0]) | (fits > ACCEPTABLE_FIT[1])).any(axis=1)


def _contrasts(found: facets.FacetFit, level: Ints, condition: Ints, score: Ints) -> pd.DataFrame:
    offset, error = facets.offsets(found, level * 2 + condition, score, 2 * int(level.max()) + 2)
    contrast, spread = offset[::2] - offset[1::2], np.hypot(error[::2], error[1::2])
    p = 2 * ndtr(-np.abs(contrast / spread))
    offsets = {"offset_compatible": offset[::2], "offset_incompatible": offset[1::2]}
    tests = {"z": contrast / spread, "p": p, "p_holm": holm(p)}
    return pd.DataFrame({**offsets, "contrast": contrast, "contrast_se": spread, **tests})


def _people(
    persons: pd.DataFrame, own: pd.DataFrame, effect: float, fitted: Ints, ids: pd.Index
) -> pd.DataFrame:
    people = persons.rename(columns={"estimate": "beta", "se": "beta_se"})
    people.insert(0, "IAT_effect", own["contrast"] + effect)
    people.insert(1, "IAT_effect_se", own["contrast_se"])
    people["flags"] = flag_texts(
        {"misfit": _misfit(persons).to_numpy(), "extreme in one condition": own["contrast"].isna().to_numpy()}
    )
    people = people.set_axis(fitted).reindex(range(len(ids))).fillna({"flags": "extreme score"})
    people.insert(0, "participant", ids)
    return people


def _summary(conditions: pd.DataFrame, effect: float, own: pd.Series, names: dict[str, str]) -> pd.DataFrame:
    # The model takes the effect to be the same in everyone; where people differ more, so does the interval.
    error = np.fmax(np.hypot(*conditions["se"]), own.std() / np.sqrt(max(own.count(), 1)))
    summary = pd.DataFrame(
        {
            "parameter": ["IAT_effect", *(f"gamma_{condition}" for condition in CONDITIONS)],
            "label": ["IAT effect", *(f"Slowness of {names[condition]}" for condition in CONDITIONS)],
            "estimate": [effect, *conditions["estimate"]],
            "se": [error, error / 2, error / 2],
        }
    )
    return summary.assign(
        low=summary["estimate"] - Z_95 * summary["se"], high=summary["estimate"] + Z_95 * summary["se"]
    )


def _stimulus_table(stimuli: pd.DataFrame, names: dict[str, str]) -> ApaTable:
    headings = {
        "stimulus": "Stimulus",
        "delta": "Slowness",
        "infit": "Infit",
        "outfit": "Outfit",
        "contrast": "Contribution",
        "contrast_se": "SE",
        "z": "z",
        "p_holm": "p",
    }
    ranked = stimuli.sort_values("contrast", ascending=False, ignore_index=True)
    note = (
        f"Logits. A positive contribution adds to the advantage of {names['compatible']}. "
        "p values carry Holm's correction."
    )
    return ApaTable("Many-Facet Rasch Model: stimuli", ranked[list(headings)].rename(columns=headings), note)


def _cautions(
    converged: bool, extreme: list[int], persons: pd.Series, stimuli: pd.Series, people: pd.DataFrame
) -> tuple[str, ...]:
    def both(counts: list[int]) -> str:
        texts = counted(counts[0], "participant"), f"{counts[1]:,} of the stimuli"
        return " and ".join(text for text, count in zip(texts, counts, strict=True) if count)

    misfits = [int(persons.sum()), int(stimuli.sum())]
    one_sided = people["flags"].str.contains("one condition").sum()
    cautions = {
        "The fit did not converge: do not report these estimates.": not converged,
        f"{both(extreme)} had no trials, or all in the fastest or slowest bin, and have no estimate.": any(
            extreme
        ),
        f"{counted(one_sided, 'participant')} had all of one condition in the fastest or slowest bin, "
        "which leaves no finite IAT effect. More bins would help.": one_sided,
        f"{both(misfits)} had an infit or outfit outside 0.5 to 1.5.": any(misfits),
    }
    return tuple(text for text, applies in cautions.items() if applies)


def _predicted(
    chances: Floats, score: Ints, condition: Ints, cuts: Floats, names: dict[str, str]
) -> pd.DataFrame:
    bins = [f"Up to {number(cut, 0)} ms" for cut in cuts] + [f"Over {number(cuts[-1], 0)} ms"]
    trials = np.bincount(condition)
    rows = [
        (names[name], label, seen, expected)
        for value, label in zip(range(len(cuts), -1, -1), bins, strict=True)
        for name, seen, expected in zip(
            CONDITIONS,
            100 * np.bincount(condition[score == value], minlength=2) / trials,
            100 * totals(condition, chances[value], 2) / trials,
            strict=True,
        )
    ]
    return pd.DataFrame(rows, columns=["condition", "cell", "observed", "predicted"]).assign(
        quantity="Trials (%)"
    )
