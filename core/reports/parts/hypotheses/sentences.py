"""A hypothesis's answer in APA style. Every figure has the sign of the sentence that states it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ....analysis.hypotheses import Tested
from ....hypotheses.comparing import MAIN, SIMPLE, Compared
from ....hypotheses.correlating import Correlated
from ....hypotheses.layout import SITTING
from ....hypotheses.linear import is_welchs
from ....hypotheses.on_trials import OnTrials
from ....outcomes.prediction import Prediction
from ....scoring.inference import ALPHA
from ....scoring.sittings import sitting_called
from ....text import f_text, in_words, interval, number, p_value, sentence, spelled, t_text
from ..prediction import prediction_text
from ..robustness import scorings_text, significant

_MOST_FOLLOWED = 6  # contrasts that are told in words
Row = dict[Any, Any]


@dataclass(frozen=True)
class Statement:
    claim: str  # a sentence without figures
    result: str  # the same with its means and its test
    follow_up: str = ""
    tells_simple_effects: bool = False

    @property
    def evidence(self) -> str:
        """To stand under the claim: the result, without words that would only repeat it."""
        return self.result.removeprefix(f"{self.claim[:-1]}, ")


def statement(found: Compared | Correlated | Prediction) -> Statement:
    if isinstance(found, Compared):
        return _compared(found)
    if isinstance(found, Prediction):
        claim, evidence = prediction_text(found)
        return Statement(claim, f"{claim.removesuffix('.')}, {evidence}" if evidence else claim)
    (x, y), r = found.labels, found.test
    claim = f"{x} was not significantly correlated with {y}"
    if r.p < ALPHA:
        claim = f"{x} correlated {'positively' if r.r > 0 else 'negatively'} with {y}"
    test = f"r({r.n - 2}) = {number(r.r, bounded=True)}, 95% CI {interval(r.low, r.high, bounded=True)}"
    return Statement(sentence(claim), sentence(f"{claim}, {test}, {p_value(r.p, named=True)}"))


def title(found: Compared | Correlated | Prediction) -> str:
    """The user's name for it, or else what it is about."""
    if isinstance(found, Prediction):
        return found.choices.name or f"Predicting {found.outcome}"
    if isinstance(found, Correlated):
        return found.hypothesis.name or sentence(" and ".join(found.labels))[:-1]
    by = [found.labels[name] for name in found.focus]
    return (
        found.hypothesis.name
        or sentence(f"{found.label} by {in_words(by)}" if by else f"mean {found.label}")[:-1]
    )


def _digits(row: Row) -> int:
    """A slope may be small, and two decimals would then say nothing."""
    return next((digits for digits in (2, 3, 4, 5) if row["se"] >= 10.0**-digits), 6)


def bayes_text(factor: float) -> str:
    return "BF₁₀ > 1,000" if factor > 1000 else f"BF₁₀ = {number(factor, 2 if factor < 100 else 0)}"


def _contrast(found: Compared, row: Row, name: str = "difference", corrected: bool = False) -> str:
    digits, slope = _digits(row), pd.isna(row["d"])
    test = t_text(row["t"], row["df"], row["p_holm" if corrected else "p"])
    size = f"{'b' if slope else name} = {number(row['estimate'], digits)}, " if name else ""
    text = (
        f"{size}95% CI {interval(row['low'], row['high'], digits)}, "
        f"{'Welch’s ' * is_welchs(found.layout)}{test}"
    )
    return text if slope else f"{text}, d = {number(row['d'])}, {bayes_text(row['bf10'])}"


def _omnibus(found: Compared) -> str:
    test = found.test
    kind = "η²" if is_welchs(found.layout) else "partial η²"
    statistic = f_text(*test[["f", "df1", "df2", "p"]])
    return (
        f"{'Welch’s ' * is_welchs(found.layout)}{statistic}, {kind} = "
        f"{number(test['eta_squared'], bounded=True)}"
    )


def _where(found: Compared, name: str, level: str) -> str:
    if name == SITTING:
        return sitting_called(level)
    return f"the {level} group" if level[:1].isalpha() else f"{found.labels[name]} {level}"


def _described(found: Compared, levels: dict[str, str]) -> str:
    mean, sd = found.described(levels)
    return f" (M = {number(mean)}, SD = {number(sd)})"


def _pair(found: Compared, row: Row, held: dict[str, str], p: float, figures: bool) -> str:
    """Two levels of one factor, or a slope."""
    name, label, up = row["factor"], found.label, row["estimate"] > 0
    if not found.layout.is_factor(name):
        verb = ("increased" if up else "decreased") if p < ALPHA else "did not change significantly"
        return f"{label} {verb} with {found.labels[name]}"
    first, second = (
        _where(found, name, level) + (_described(found, held | {name: level}) if figures else "")
        for level in (row["first"], row["second"])
    )
    if name == SITTING:
        verb = ("rose" if up else "fell") if p < ALPHA else "did not change significantly"
        return f"{label} {verb} from {second} to {first}"
    if p < ALPHA:
        return f"{label} was {'higher' if up else 'lower'} in {first} than in {second}"
    return f"{label} did not differ significantly between {first} and {second}"


def _interaction(found: Compared) -> str:
    *others, last = found.focus
    depends = "depended on" if found.test["p"] < ALPHA else "did not depend significantly on"
    on = in_words([found.labels[name] for name in others])
    on = f"the combination of {on}" if len(others) > 1 else on
    if last == SITTING:
        return f"the change in {found.label} between the sittings {depends} {on}"
    if not found.layout.is_factor(last):
        return f"the relation between {found.labels[last]} and {found.label} {depends} {on}"
    return f"the effect of {found.labels[last]} on {found.label} {depends} {on}"


def _compared(found: Compared) -> Statement:
    focus, label, p = found.focus, found.label, found.test["p"]
    main = next(iter(found.of_kind(MAIN).to_dict("records")), None)
    adjusted = [found.labels[name] for name in found.layout.covariates if name not in focus]
    opening = f"adjusted for {in_words(adjusted)}, " if adjusted else ""
    if main and not focus:
        null = found.hypothesis.against
        side = (
            ("was above" if main["estimate"] > 0 else "was below")
            if p < ALPHA
            else "did not differ significantly from"
        )
        claim = f"mean {label} {side} {f'{null:g}' if null else 'zero'}"
        result = (
            f"{claim}{_described(found, {})}, "
            f"{_contrast(found, main, 'difference' * bool(null or found.layout.factors))}"
        )
    elif main and len(focus) == 1:
        claim = _pair(found, main, {}, p, False)
        result = f"{_pair(found, main, {}, p, True)}, {_contrast(found, main)}"
    elif len(focus) == 1:
        (name,), verb = focus, "differed" if p < ALPHA else "did not differ significantly"
        claim = (
            f"{label} {verb} between the "
            f"{'sittings' if name == SITTING else f'levels of {found.labels[name]}'}"
        )
        result = f"{claim}, {_omnibus(found)}"
    else:
        claim = _interaction(found)
        result = f"{claim}, {_omnibus(found)}"
    simple = _followed(found)
    follow_up = " ".join(_follow_up(found, main, simple))
    return Statement(sentence(opening + claim), sentence(opening + result), follow_up, not simple.empty)


def _followed(found: Compared) -> pd.DataFrame:
    """The simple effects that are told in words. After a test that found nothing, they would only mislead."""
    simple = found.of_kind(SIMPLE)
    simple = simple[simple["factor"].isin(found.focus[-1:])]
    return simple if found.test["p"] < ALPHA and len(simple) <= _MOST_FOLLOWED else simple[:0]


def _follow_up(found: Compared, main: Row | None, simple: pd.DataFrame) -> Iterator[str]:
    focus, layout = found.focus, found.layout
    corrected = bool(focus) and layout.is_factor(focus[-1]) and len(layout.levels(focus[-1])) > 2
    for row in simple.to_dict("records"):
        levels = {name: at for name, at in row["place"].items() if isinstance(at, str)}
        held = [f"in {_where(found, name, at)}" for name, at in levels.items() if layout.is_factor(name)]
        held += [
            f"with {found.labels[name]} {at}" for name, at in levels.items() if not layout.is_factor(name)
        ]
        by_level = {name: at for name, at in levels.items() if layout.is_factor(name)}
        p, figures = row["p_holm" if corrected else "p"], len(by_level) == len(levels)
        opening = f"{' '.join(held)}, " if held else ""
        yield sentence(
            f"{opening}{_pair(found, row, by_level, p, figures)}, "
            f"{_contrast(found, row, corrected=corrected)}"
        )
    if corrected and len(simple):
        yield "The p values of these comparisons were corrected by Holm’s method; their CIs were not."
    if main and len(focus) == 2 and layout.is_factor(focus[0]):
        what = "change" if focus[1] == SITTING else "difference" if layout.is_factor(focus[1]) else "slope"
        first, second = (_where(found, focus[0], level) for level in layout.levels(focus[0]))
        value = number(main["estimate"], _digits(main))
        yield f"The {what} in {first} minus that in {second} was {value}, {_contrast(found, main, '')}."
    if main and (smallest := found.hypothesis.smallest_effect):
        verb = "showed" if main["p_equivalence"] < ALPHA else "did not show"
        test = t_text(main["t_equivalence"], main["df"], main["p_equivalence"])
        yield f"Two one-sided tests {verb} that the effect was smaller than ±{smallest:g}, {test}."
    if (site := found.hypothesis.site) and site not in focus:
        across = found.tests.iloc[[set(term) for term in found.terms].index({*focus, site})]
        verb = "differed" if across["p"] < ALPHA else "did not differ significantly"
        yield (
            f"The effect {verb} between the levels of {found.labels[site]}, "
            f"{f_text(*across[['f', 'df1', 'df2', 'p']])}."
        )


def _direction(found: Compared | Correlated) -> tuple[float, float]:
    """Its p, and its estimate if it has a sign."""
    if isinstance(found, Correlated):
        return found.test.p, found.test.r
    return found.test["p"], next(iter(found.of_kind(MAIN)["estimate"]), 0.0)


def _agrees(found: Compared | Correlated, trials: OnTrials) -> bool:
    p, estimate = _direction(found)
    same_way = trials.effect is None or trials.effect.estimate * estimate > 0
    return bool((trials.test["p"] < ALPHA) == (p < ALPHA) and (same_way or p >= ALPHA))


def checks(each: Tested, with_robustness: bool = True) -> Statement | None:
    """Whether the test on the scores, the test on the trials and the other scorings agree."""
    found, robustness = each.found, each.robustness if with_robustness else None
    if isinstance(found, Prediction) or not (each.time or robustness):
        return None
    (p, estimate), details, dissent = _direction(found), [], []
    if time := each.time:
        crossed = "participants and stimuli" if time.stimuli else "participants"
        opposite = time.test["p"] < ALPHA and time.effect and time.effect.estimate * estimate < 0
        verdict = (
            "significant" + " in the opposite direction" * bool(opposite)
            if time.test["p"] < ALPHA
            else "not significant"
        )
        text = (
            f"In the mixed model of the trials, with {crossed} as random factors, the effect on log "
            f"latency was {verdict}, {_f(time)}"
        )
        if accuracy := each.accuracy:
            text += (
                "; that on accuracy was "
                f"{'significant' if accuracy.test['p'] < ALPHA else 'not significant'}, {_f(accuracy)}"
            )
        details.append(f"{text}.")
        dissent += ["the test on the trials"] * (not _agrees(found, time))
    if robustness:
        above, below, count = significant(robustness)
        same = (above if estimate >= 0 else below) if p < ALPHA else count - above - below
        share = {0: "none of the", count: "all"}.get(above + below, f"{above + below} of the")
        details.append(
            f"Under {scorings_text(robustness)}, the test on D was significant in {share} "
            f"{spelled(count, 'analysis', 'analyses')}."
        )
        dissent += ["some of the other scorings"] * (same < count)
    others = in_words(
        ["the test on the trials"] * bool(each.time) + ["every other scoring"] * bool(robustness)
    )
    claim = (
        f"{in_words(dissent)} led to a different conclusion"
        if dissent
        else f"{others} led to the same conclusion"
    )
    return Statement(sentence(claim), " ".join(details))


def _f(trials: OnTrials) -> str:
    return f_text(*trials.test[["f", "df1", "df2", "p"]])


def method(tested: list[Tested], with_robustness: bool) -> str:
    """Only what these hypotheses use."""
    compared = [each.found for each in tested if isinstance(each.found, Compared)]
    modelled = [each.layout for each in compared if not is_welchs(each.layout) and len(each.tests) > 1]
    used = {
        (
            "Independent groups were compared by Welch’s tests, which do not assume equal variances "
            "(Welch, 1947)."
        ): any(is_welchs(each.layout) for each in compared),
        (
            "Analyses of variance used Type III sums of squares, and were followed up on the estimated "
            "marginal means."
        ): modelled,
        "Covariates were centred.": any(each.layout.covariates for each in compared),
        (
            "With more than two sittings, degrees of freedom were corrected for sphericity (Greenhouse & "
            "Geisser, 1959)."
        ): any(len(each.layout.sittings) > 2 for each in compared),
        "Several comparisons within one factor were corrected by Holm’s method (Holm, 1979).": any(
            (each.effects["p_holm"] != each.effects["p"]).any() for each in compared
        ),
        "The effect size d is a difference divided by its standard deviation between participants: "
        "the pooled one "
        "for groups, and that of the change for sittings. The Bayes factor BF₁₀ is the evidence for "
        "an effect over "
        "none, under a Cauchy prior with scale 0.707 (Rouder et al., 2009).": any(
            each.effects["d"].count() for each in compared
        ),
        "Equivalence was tested by two one-sided tests (Lakens, 2017).": any(
            each.hypothesis.smallest_effect for each in compared
        ),
        "A test on D treats the stimuli as fixed (Wolsiefer et al., 2017). So we also tested each "
        "hypothesis about D "
        "on the single trials, as an interaction with the pairing, in linear and logistic mixed "
        "models that let "
        "the pairing’s effect vary at random (Bates et al., 2015), with Satterthwaite’s degrees of freedom "
        "(Kuznetsova et al., 2017).": any(each.time for each in tested),
        "Each test on D was repeated under the other published scoring algorithms, with and without each "
        "exclusion.": with_robustness and any(each.robustness for each in tested),
    }
    return " ".join(text for text, applies in used.items() if applies)
