"""A comparison of means, with all that follows it up."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from ..outcomes.people import People
from ..reprs import brief
from ..scoring.inference import holm
from ..settings.columns import ScoreKey
from ..settings.hypotheses import Comparison
from .design import Observed, focus, observed
from .evidence import bayes_factor, equivalence
from .layout import SITTING, Factorial, Place, Slope, Term, term_name
from .linear import Effect, LinearModel, model_of

MAIN, SIMPLE, SITE = "main", "simple", "site"
VALUE = " value"  # no variable's name begins with a space
LOW, HIGH = "1 SD below its mean", "1 SD above its mean"
_EFFECT_COLUMNS = [
    "kind",
    "factor",
    "first",
    "second",
    "within",
    "estimate",
    "se",
    "low",
    "high",
    "t",
    "df",
    "p",
]
_EFFECT_COLUMNS += ["p_holm", "d", "d_low", "d_high", "bf10", "t_equivalence", "p_equivalence", "place"]


@dataclass(frozen=True)
class Compared:
    """docs/hypotheses.md lists the columns of its tables."""

    hypothesis: Comparison
    label: str  # of what is compared
    labels: dict[str, str]  # of the variables in the terms
    data: Observed
    focus: Term
    tests: pd.DataFrame  # a row for each term
    means: pd.DataFrame  # a row for each cell and sitting
    effects: pd.DataFrame  # the focus as one contrast, if it is one; simple effects; the focus at each site

    __repr__ = brief

    @property
    def layout(self) -> Factorial:
        return self.data.layout

    @property
    def test(self) -> pd.Series[float]:
        own: pd.DataFrame = self.tests[self.tests["term"] == term_name(self.focus)]
        return own.iloc[0]

    @property
    def cells(self) -> pd.DataFrame:
        """The means of the whole design."""
        own: pd.DataFrame = self.means[self.means["factors"] == self.means["factors"][0]]
        return own

    def of_kind(self, kind: str) -> pd.DataFrame:
        return self.effects[self.effects["kind"] == kind]

    def described(self, levels: Mapping[str, str]) -> tuple[float, float]:
        """The observed mean and SD of those at these levels, over the sittings unless one is named."""
        return _described(self.data, levels)[1:]

    def term_label(self, term: Term) -> str:
        return " × ".join(self.labels[name] for name in term) or "mean"

    @property
    def terms(self) -> list[Term]:
        """Those that are tested. The mean of different conditions answers no question."""
        return [term for term in self.layout.terms if term or not self.focus]

    @property
    def people(self) -> pd.DataFrame:
        """A row for each participant and sitting."""
        layout, count = self.layout, len(self.layout.sittings)
        about = pd.DataFrame({"participant": self.data.participants, **layout.factors, **layout.covariates})
        rows = about.loc[about.index.repeat(count)].reset_index(drop=True)
        sittings = pd.Categorical.from_codes(np.tile(range(count), layout.size), pd.Index(layout.sittings))
        return rows.assign(**{SITTING: sittings} if count > 1 else {}, **{VALUE: self.data.values.ravel()})


def fitted(data: Observed, comparison: Comparison) -> tuple[LinearModel, Term]:
    term = focus(comparison, data.layout)
    return model_of(data.layout, data.values - comparison.against * (not term)), term


def compare(people: People, comparison: Comparison) -> Compared:
    data = observed(people, comparison)
    (model, term), layout = fitted(data, comparison), data.layout
    labels = {name: people.label(name) for name in (*layout.factors, *layout.covariates, SITTING)}
    tests = [
        {"term": term_name(each), **asdict(model.test(each))} for each in layout.terms if each or not term
    ]
    families = [
        [_row(model, comparison, labels, *each) for each in family]
        for family in _families(layout, term, comparison)
    ]
    rows = [
        row | {"p_holm": adjusted}
        for family in families
        for row, adjusted in zip(family, holm([row["p"] for row in family]), strict=True)
    ]
    means = _means(data, term)
    label = _outcome_label(people, comparison)
    return Compared(
        comparison,
        label,
        labels,
        data,
        term,
        pd.DataFrame(tests),
        means,
        pd.DataFrame(rows, columns=_EFFECT_COLUMNS),
    )


def _outcome_label(people: People, comparison: Comparison) -> str:
    first, *others = comparison.outcomes
    if not others:
        return people.label(str(first))
    if isinstance(first, ScoreKey) and all(
        isinstance(each, ScoreKey) and each.name == first.name for each in others
    ):
        return people.scores[str(first)].label.removesuffix(f" ({first.measure})")
    return "the score"


def _families(layout: Factorial, term: Term, comparison: Comparison) -> Iterator[list[tuple[str, Place]]]:
    """The contrasts, in the families that Holm's correction goes by."""
    whole = layout.single_contrast(term)
    if whole is not None:
        yield [(MAIN, whole)]

    def values(name: str) -> list[Any]:
        if layout.is_factor(name):
            return layout.levels(name)
        return [sign * float(layout.covariates[name].std(ddof=1)) for sign in (-1, 1)]

    # Changes come first, and slopes, since they are what such a design is about.
    for name in reversed(term) if whole is None or len(term) > 1 else ():
        others = [each for each in term if each != name]
        contrasts: list[tuple[str, str] | Slope] = [Slope()]
        if layout.is_factor(name):
            pairs = combinations(layout.levels(name), 2)
            contrasts = [(second, first) if name == SITTING else (first, second) for first, second in pairs]
        for cell in product(*map(values, others)):
            yield [(SIMPLE, {name: each, **dict(zip(others, cell, strict=True))}) for each in contrasts]
    if comparison.site and comparison.site not in term and whole is not None:
        for level in layout.levels(comparison.site):
            yield [(SITE, {**whole, comparison.site: level})]


def _row(
    model: LinearModel, comparison: Comparison, labels: dict[str, str], kind: str, place: Place
) -> dict[str, Any]:
    effect = model.effect(place)
    varied = {name: at for name, at in place.items() if isinstance(at, tuple | Slope)}
    # Where the contrast is taken: at a factor's level, or at a covariate's.
    held = {
        name: at if isinstance(at, str) else LOW if at < 0 else HIGH
        for name, at in place.items()
        if isinstance(at, str | float)
    }
    pairs = [at for at in varied.values() if isinstance(at, tuple)]
    row: dict[str, Any] = {
        "kind": kind,
        "factor": term_name(tuple(varied)),
        "first": ", ".join(first for first, _ in pairs),
        "second": ", ".join(second for _, second in pairs),
        "within": ", ".join(
            at if model.layout.is_factor(name) else f"{labels[name]} {at}" for name, at in held.items()
        ),
        "place": held,
        **_test(effect),
    }
    if len(pairs) == len(varied):  # a slope has no size in SDs that its units do not decide
        d, low, high = effect.cohens_d
        row |= {"d": d, "d_low": low, "d_high": high, "bf10": bayes_factor(effect)}
    if comparison.smallest_effect:
        row |= dict(
            zip(
                ("t_equivalence", "p_equivalence"),
                equivalence(effect, comparison.smallest_effect),
                strict=True,
            )
        )
    return row


def _test(effect: Effect) -> dict[str, float]:
    low, high = effect.interval
    return {
        "estimate": effect.estimate,
        "se": effect.se,
        "low": low,
        "high": high,
        "t": effect.statistic,
        "df": effect.df,
        "p": effect.p,
    }


def _described(data: Observed, levels: Mapping[str, str]) -> tuple[int, float, float]:
    layout = data.layout
    inside = np.ones(layout.size, dtype=bool)
    for name in levels.keys() - {SITTING}:
        inside &= layout.factors[name] == levels[name]
    values = data.values[inside] @ layout.weights(levels)[1]
    return len(values), float(values.mean()), float(values.std(ddof=1))


def _means(data: Observed, term: Term) -> pd.DataFrame:
    """As observed, and as estimated at the covariates' means: of every cell, then of the term's levels."""
    layout, rows = data.layout, []
    model, every = model_of(layout, data.values), (*layout.factors, *[SITTING] * (len(layout.sittings) > 1))
    for names in dict.fromkeys((every, tuple(filter(layout.is_factor, term)))):
        for cell in product(*map(layout.levels, names)):
            place = dict(zip(names, cell, strict=True))
            seen, estimated = _described(data, place), _test(model.effect(place))
            rows.append(
                {
                    "factors": ":".join(names),
                    "cell": cell,
                    **dict(zip(("n", "mean", "sd"), seen, strict=True)),
                }
                | {name: estimated[name] for name in ("estimate", "se", "low", "high")}
            )
    return pd.DataFrame(rows)
