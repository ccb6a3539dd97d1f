"""Every scoring algorithm, as a row of parameters."""

from dataclasses import dataclass
from itertools import product
from typing import Literal

from ..errors import InputError
from ..settings import KIND_NAMES, Kind, Measure, Scoring, Settings

SLOWEST = 10_000.0
TrialSet = Literal["correct", "all"]


@dataclass(frozen=True)
class Penalty:
    """An error becomes the mean of its block's `mean_of` trials + `ms` + `sds` SDs of its `sd_of` trials."""

    mean_of: TrialSet = "correct"
    ms: float = 0
    sds: float = 0
    sd_of: TrialSet = "correct"

    def __str__(self) -> str:
        added = f"{self.ms:g} ms" if self.ms else f"{self.sds:g} SD of {self.sd_of} trials"
        return f"the mean of {self.mean_of} trials + {added}"


@dataclass(frozen=True)
class Algorithm:
    name: str
    source: str
    kinds: tuple[Kind, ...]  # the measures it was made for
    fastest: float = 0  # trials under this are dropped
    penalty: Penalty | None = None
    pool_pairs: bool = False  # practice and test blocks count as one
    sd_over: Literal["replaced", "correct", "all"] = "replaced"  # the last two are latencies as recorded
    within_conditions: bool = False  # Cohen's denominator, not the SD of both conditions together
    clamp: tuple[float, float] | None = None
    winsorize: float = 0

    def describe(self) -> str:
        """What it does, in a sentence fit for a methods section."""
        dropped = f"under {self.fastest:g} ms or " if self.fastest else ""
        steps = [f"trials {dropped}over {SLOWEST:,.0f} ms are dropped"]
        if self.pool_pairs:
            steps.append("practice and test blocks are pooled")
        if self.clamp:
            steps.append(f"latencies are held between {self.clamp[0]:,.0f} and {self.clamp[1]:,.0f} ms")
        if self.winsorize:
            trials = "correct trials" if self.penalty else "trials"
            steps.append(f"the fastest and slowest {self.winsorize:.0%} of {trials} are winsorized")
        steps.append(f"an error becomes {self.penalty}" if self.penalty else "errors keep their latency")
        spread = "the SD within conditions" if self.within_conditions else "the SD"
        over = {"replaced": "all trials", "correct": "correct trials", "all": "all trials as recorded"}
        steps.append(f"the difference of means is divided by {spread} of {over[self.sd_over]}")
        return "; ".join(steps).capitalize().replace(" sd ", " SD ") + "."


_GREENWALD = "Greenwald, Nosek & Banaji, 2003"
_RICHETIN = "Richetin, Costantini, Perugini & Schönbrodt, 2015"
_TWO_SD, _PLUS_600 = Penalty(sds=2), Penalty(ms=600)
_TRIAL_SETS: tuple[TrialSet, ...] = ("correct", "all")

ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm("D1", _GREENWALD, ("iat",)),
        Algorithm("D2", _GREENWALD, ("iat",), 400),
        Algorithm("D3", _GREENWALD, ("iat",), 0, _TWO_SD),
        Algorithm("D4", _GREENWALD, ("iat",), 0, _PLUS_600),
        Algorithm("D5", _GREENWALD, ("iat",), 400, _TWO_SD),
        Algorithm("D6", _GREENWALD, ("iat",), 400, _PLUS_600),
        Algorithm(
            "SC-IAT", "Karpinski & Steinman, 2006", ("sciat",), 350, Penalty("all", 400), sd_over="correct"
        ),
        Algorithm("BIAT", "Nosek, Bar-Anan, Sriram, Axt & Greenwald, 2014", ("biat",), clamp=(400, 2000)),
        *(
            Algorithm(
                f"m{number}",
                "Epifania, 2020",
                ("iat", "sciat"),
                350,
                Penalty(sds=2, sd_of=penalty_sd),
                pool_pairs=True,
                sd_over=sd_over,
                within_conditions=cohen,
            )
            for number, (penalty_sd, cohen, sd_over) in enumerate(
                product(_TRIAL_SETS, (False, True), _TRIAL_SETS), start=1
            )
        ),
        *(
            Algorithm(name, _RICHETIN, ("iat",), penalty=penalty, pool_pairs=True, winsorize=0.1)
            for name, penalty in (("D2SWND", None), ("D5SWND", _TWO_SD), ("D6SWND", _PLUS_600))
        ),
    )
}


def find_algorithm(name: str) -> Algorithm:
    for algorithm in ALGORITHMS.values():
        if algorithm.name.replace("-", "").casefold() == name.replace("-", "").strip().casefold():
            return algorithm
    raise InputError(f'There is no algorithm named "{name}".', f"Choose from: {', '.join(ALGORITHMS)}.")


def errors_corrected(measure: Measure, scoring: Scoring) -> bool | None:
    """The answer to the error-correction question, which naming one of D1 to D6 gives too."""
    if measure.errors_corrected is None and measure.name in scoring.algorithms:
        named = find_algorithm(scoring.algorithms[measure.name])
        if named.kinds == ("iat",):
            return named.penalty is None
    return measure.errors_corrected


def valid_algorithms(measure: Measure, scoring: Scoring) -> list[Algorithm]:
    """Those made for this kind of measure. An IAT's errors go unpenalised only if they were corrected."""
    needs_penalty = measure.kind == "iat" and not errors_corrected(measure, scoring)
    suited = [
        algorithm
        for algorithm in ALGORITHMS.values()
        if measure.kind in algorithm.kinds and (algorithm.penalty or not needs_penalty)
    ]
    return (
        [ALGORITHMS["D1"], *suited]
        if measure.kind == "sciat" and errors_corrected(measure, scoring)
        else suited
    )


def offered_algorithms(measure: Measure, settings: Settings) -> list[Algorithm]:
    """The valid ones that the data allow, and the one in use even if it is not among them."""
    valid, errors_known = valid_algorithms(measure, settings.scoring), settings.mapping.columns.accuracy
    allowed = [algorithm for algorithm in valid if errors_known or not algorithm.penalty]
    return list(dict.fromkeys([*allowed, algorithm_for(measure, settings.scoring)]))


def algorithm_for(measure: Measure, scoring: Scoring) -> Algorithm:
    """The algorithm that was named, or else the default for this measure."""
    if measure.name in scoring.algorithms:
        return find_algorithm(scoring.algorithms[measure.name])
    if measure.kind == "biat":
        return ALGORITHMS["BIAT"]
    if measure.errors_corrected:
        return ALGORITHMS["D1"]  # the correction is the penalty
    if measure.kind == "sciat":
        return ALGORITHMS["SC-IAT"]
    if measure.errors_corrected is None:
        raise correction_question(measure)
    return ALGORITHMS["D4"]


def correction_question(measure: Measure) -> InputError:
    return InputError(
        f"Did participants have to correct their errors in this {KIND_NAMES[measure.kind]}? "
        "The answer changes the scores.",
        "Name an algorithm: --algorithm D1 if latencies run to the correct key, "
        f"--algorithm {'D4' if measure.kind == 'iat' else 'SC-IAT'} if they stop at the first key press.",
        measure.name,
    )
