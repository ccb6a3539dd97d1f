"""Who is left out, and why."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats
from ..settings import Measure, Scoring
from ..study import Study
from ..trials import Trials
from .formula import ERROR
from .rules import BY_SAMPLE, Steps, ruled_out
from .tally import TOO_FAST, Tally, eligible, tally

MAX_FAST_SHARE = 0.10

# A block this much longer than usual holds more than one run's trials.
_DOUBLED = 1.75


@dataclass(frozen=True)
class Screening:
    """Each array has one entry for each participant."""

    fast_share: Floats
    error_rate: Floats  # in the worse condition
    unscorable: dict[int, str]  # participant position: what is wrong with their data
    by_hand: dict[int, str]
    by_rules: Steps

    @property
    def too_fast(self) -> Flags:
        return self.fast_share > MAX_FAST_SHARE

    def error_prone(self, scoring: Scoring) -> Flags:
        return self.error_rate > scoring.max_error_rate

    def reasons(self, scoring: Scoring) -> dict[int, str]:
        """Every reason for each participant who is left out."""
        found = {person: [reason] for person, reason in self.unscorable.items()}
        for person in np.flatnonzero(self.too_fast & scoring.exclude_fast).tolist():
            reason = f"too fast: {self.fast_share[person]:.1%} of trials under {TOO_FAST:.0f} ms"
            found.setdefault(person, []).append(reason)
        for person in np.flatnonzero(self.error_prone(scoring) & scoring.exclude_errors).tolist():
            reason = f"too many errors: {self.error_rate[person]:.1%} in one condition"
            found.setdefault(person, []).append(reason)
        own_rules = [step for step in self.by_rules if step[0] != BY_SAMPLE]
        for reason, flags in own_rules:
            for person in np.flatnonzero(flags).tolist():
                found.setdefault(person, []).append(reason)
        for person, reason in self.by_hand.items():
            found.setdefault(person, []).append(f"excluded by the researcher: {reason}")
        for reason, flags in self.by_rules[len(own_rules) :]:
            found = {person: [reason] for person in np.flatnonzero(flags).tolist()} | found
        return {person: "; ".join(reasons) for person, reasons in found.items()}

    def retained(self, scoring: Scoring) -> Flags:
        retained = np.ones(len(self.fast_share), dtype=bool)
        retained[list(self.reasons(scoring))] = False
        return retained


def screen(study: Study, measure: Measure, counted: Tally) -> Screening:
    counts = counted.counts
    by_condition = counts.sum(axis=0)
    in_time, trials = by_condition, study.trials[measure.name]
    if measure.response_window:
        # Programs log a time-out as an error, but it is no response at all.
        in_time = tally(eligible(trials, measure, Scoring())).counts.sum(axis=0)
    with np.errstate(invalid="ignore"):
        fast_share = counted.under(TOO_FAST) / by_condition.sum(axis=(0, 1))
        error_rate = np.fmax.reduce(in_time[:, ERROR] / in_time.sum(axis=1))
    chosen = study.settings.scoring.excluded
    names = [each.participant for each in chosen]
    positions = study.participants.get_indexer(pd.Index(names, dtype="str")).tolist() if names else []
    by_hand = {int(at): each.reason for at, each in zip(positions, chosen, strict=True) if at >= 0}
    pooling = study.settings.mapping.repeated_runs == "pool"
    unscorable = _wrong_lengths(counts.sum(axis=2), measure, pooling) | study.flaws[measure.name]
    return Screening(fast_share, error_rate, unscorable, by_hand, ruled_out(study, measure))


def retained_people(study: Study, measure: Measure) -> Flags:
    return screen(study, measure, tally(study.trials[measure.name])).retained(study.settings.scoring)


def retained_trials(study: Study, measure: str | None = None) -> Trials:
    """What the models read: the trials of participants whom no rule excludes, whatever their latency.

    Warm-up trials, dropped stimuli and answers past the response window are left out.
    """
    chosen, scoring = study.measure(measure), study.settings.scoring
    trials = study.trials[chosen.name]
    retained = retained_people(study, chosen)
    return eligible(trials.take(retained[trials.participant]), chosen, scoring)


def block_name(measure: Measure, pairs: int, pair: int, condition: int) -> str:
    name = (measure.a, measure.b)[condition].name
    if measure.task.blocks_recur:
        return f"{name} {pair + 1}"
    return name if pairs == 1 else f"{name} {('practice', 'test')[pair]}"


def _wrong_lengths(lengths: Floats, measure: Measure, pooling: bool) -> dict[int, str]:
    """Participants with a missing, short or doubled block. `lengths` is (pair, condition, participant)."""
    took_part = lengths.any(axis=(0, 1))
    found = dict.fromkeys(np.flatnonzero(~took_part).tolist(), "incomplete: no trials in the scored blocks")
    for pair, both in enumerate(lengths):
        present = [np.sort(block[block > 0]) for block in both]
        longest = max(_upper_median(block) for block in present)
        # The lower median, since of two people the one with more trials is the suspect.
        single = max(_upper_median(block[::-1]) for block in present)
        total = both.sum(axis=0)
        surplus = total > _upper_median(np.sort(total[both.all(axis=0)])[::-1])
        for condition, block in enumerate(both):
            name = block_name(measure, len(lengths), pair, condition)
            usual = _usual_length(present[condition], longest)
            for person in np.flatnonzero(block < max(usual / 2, 1)).tolist():
                state = f"has {block[person]:.0f} of {usual:.0f} trials" if block[person] else "is missing"
                found.setdefault(person, f"incomplete: block {name} {state}")
            if not pooling:
                for person in np.flatnonzero(surplus & (block >= _DOUBLED * single)).tolist():
                    state = f"has {block[person]:.0f} trials, where {single:.0f} is usual"
                    found.setdefault(person, f"possibly two runs under one ID: block {name} {state}")
    return found


def _upper_median(ascending: Floats) -> float:
    return float(ascending[len(ascending) // 2]) if len(ascending) else 0


def _usual_length(ascending: Floats, twin: float) -> float:
    """A block's median length, unless most people quit in it: then its twin shows how long it should be."""
    median = _upper_median(ascending)
    if not median or median < 0.9 * twin <= ascending[-1]:
        return twin
    by_design = (ascending == median).sum() > max(2, len(ascending) / 2)
    return median if by_design or median >= twin / 2 else twin
