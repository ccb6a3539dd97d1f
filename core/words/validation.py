"""Set predictions against observed mean Ds, as in figures 1 to 3 of Bhatia & Walasek (2023)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..progress import Progress, silent
from ..scoring.inference import ALPHA, correlation
from .attributes import pleasant_side
from .calibration import Conversion, fit_line
from .choices import METHODS, Choices
from .ensemble import WordModel
from .factors import Factors, varimax_factors
from .pairs import ATTRIBUTE_COLUMNS, COLUMNS, pair_names, pair_table
from .prediction import WordPrediction, predict_pairs
from .tables import describes_precision, holds_numbers, numbers

MIN_IATS = 8
MAX_EXPLICIT_MEASURES = 40
MAX_OTHER_DIMENSIONS = 12
ALL_MEASURES = "All measures (adjusted R²)"

_OBSERVED_NAME = re.compile(r"(iat)?(mean|observed)?d(score)?(mean)?|observed", re.IGNORECASE)


@dataclass(frozen=True)
class Validation:
    """In each table, `significant` is after Bonferroni's correction."""

    prediction: WordPrediction
    points: pd.DataFrame  # figure 2: iat, prediction, observed, score_x, score_y
    accuracy: Conversion
    methods: pd.DataFrame  # figure 1A: method, n, r, r2, p, significant
    explicit: pd.DataFrame  # figure 1B: the same, with the prediction against each `measure`
    added: pd.DataFrame  # figure 3A: measure, n, r2_alone, r2_with_words, p, significant
    factors: Factors | None  # figure 3B
    notes: tuple[str, ...]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            "points": self.points,
            "methods": self.methods,
            "explicit": self.explicit,
            "added": self.added,
        }
        if self.factors:
            tables["factors"] = self.factors.loadings.reset_index(names="variable")
        return {name: table for name, table in tables.items() if not table.empty}


def measure_columns(table: pd.DataFrame) -> list[str]:
    """The columns that could hold observed means or explicit measures."""
    return [
        str(name)
        for name, column in table.items()
        if name not in COLUMNS + ATTRIBUTE_COLUMNS and holds_numbers(column)
    ]


def guess_observed(columns: Sequence[str]) -> str | None:
    named = [column for column in columns if _OBSERVED_NAME.fullmatch(re.sub(r"[\W_]", "", column))]
    return named[0] if len(named) == 1 else None


def guess_explicit(columns: Sequence[str], observed: str | None) -> list[str]:
    return [column for column in columns if column != observed and not describes_precision(column)]


def validate(
    model: WordModel,
    iats: pd.DataFrame,
    choices: Choices,
    observed: str,
    explicit: Sequence[str] = (),
    *,
    factor_count: int | None = None,
    progress: Progress = silent,
) -> Validation:
    """`iats` is a table of pairs whose column `observed` holds the mean D, signed as a prediction is."""
    table, notes = _with_good_beside_y(pair_table(iats))
    explicit = [name for name in dict.fromkeys(explicit) if name != observed]
    if len(explicit) > MAX_EXPLICIT_MEASURES:
        raise InputError(f"There are more than {MAX_EXPLICIT_MEASURES} explicit measures.", "Choose fewer.")
    means = numbers(table, observed)
    measures = pd.DataFrame({name: numbers(table, name) for name in explicit}, index=table.index)
    prediction = predict_pairs(model, table, choices, progress)
    predicted = prediction.table["difference"]
    usable = predicted.notna() & means.notna()
    if usable.sum() < MIN_IATS or min(means[usable].nunique(), predicted[usable].nunique()) < 3:
        raise InputError(
            f"{usable.sum()} IATs have both a prediction and a value of “{observed}”.",
            f"Validation needs at least {MIN_IATS}, and both must vary between them.",
        )

    if lacking := int(means.isna().sum()):
        notes.append(f"IATs left out for lack of an observed mean: {lacking:,}.")
    for name in explicit:
        if measures[name][usable].count() < MIN_IATS or measures[name][usable].nunique() < 2:
            notes.append(f"“{name}” is left out: it needs at least {MIN_IATS} values that vary.")
            del measures[name]
    differences = _differences_by_method(model, table, prediction, choices, notes, progress)

    points = prediction.table[["prediction", "score_x", "score_y"]].assign(observed=means)
    points.insert(0, "iat", pair_names(table))
    everything = pd.concat([predicted.rename(prediction.basis.title), means, measures], axis=1).dropna()
    can_factor = (
        measures.shape[1] >= 2 and len(everything) > everything.shape[1] and everything.nunique().min() > 1
    )
    if measures.shape[1] >= 2 and not can_factor:
        notes.append("The factor analysis needs more complete IATs than variables.")
    return Validation(
        prediction,
        points[usable],
        fit_line(predicted[usable].to_numpy(), np.asarray(means[usable], np.float64)),
        _correlations(differences, means, "method"),
        _correlations(measures, predicted, "measure"),
        _added(measures, predicted, means),
        varimax_factors(everything, factor_count) if can_factor else None,
        tuple(dict.fromkeys(notes)),
    )


def _with_good_beside_y(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The IATs of good against bad, each turned so that a positive D favours Y; and a note on the rest."""
    side = pleasant_side(table)
    table = table.drop(columns=list(ATTRIBUTE_COLUMNS), errors="ignore")
    for x, y in (COLUMNS[:2], COLUMNS[2:]):
        if x in table and (side < 0).any():
            xs, ys = table[x].astype(object), table[y].astype(object)
            table = table.assign(**{x: xs.mask(side < 0, ys), y: ys.mask(side < 0, xs)})
    others = np.count_nonzero(side == 0)
    if others and len(table) - others < MIN_IATS:
        raise InputError(
            f"The attributes are Good and Bad in only {len(table) - others} of the {len(table):,} IATs.",
            f"Validation is for such IATs, and needs at least {MIN_IATS}.",
        )
    notes = [f"IATs left out because their attributes are not Good and Bad: {others:,}."] if others else []
    return table[side != 0].reset_index(drop=True), notes


def _differences_by_method(
    model: WordModel,
    table: pd.DataFrame,
    prediction: WordPrediction,
    choices: Choices,
    notes: list[str],
    progress: Progress,
) -> pd.DataFrame:
    """Any mean of models; then, by the first model, every method, and the paper's on each other dimension."""
    dimension = model.norms.dimension(choices.dimension) if choices.dimension else model.norms.valence
    others = [name for name in model.norms.main_dimensions if name != dimension]
    if len(others) > MAX_OTHER_DIMENSIONS:
        notes.append(f"Only the first {MAX_OTHER_DIMENSIONS} other dimensions of the norms are compared.")
    contenders = [replace(choices, method=method) for method in METHODS]
    contenders += [replace(choices, method="ridge", dimension=name) for name in others[:MAX_OTHER_DIMENSIONS]]
    differences = {prediction.basis.title: prediction.table["difference"]} if prediction.basis.is_mean else {}
    if differences:
        notes.append(f"The other methods use {model.vectors.title} and {model.norms.title} alone.")
    for contender in contenders:
        try:
            found = predict_pairs(model.first, table, contender, progress)
        except InputError as error:
            notes.append(f"Not compared: {error.problem}")
            continue
        differences[found.basis.title] = found.table["difference"]
    if METHODS["weat"] in differences:
        notes.append(f"WEAT sets {', '.join(choices.good)} against {', '.join(choices.bad)}.")
    return pd.DataFrame(differences)


def _correlations(columns: pd.DataFrame, target: pd.Series[float], heading: str) -> pd.DataFrame:
    rows = []
    for name, column in columns.items():
        found = correlation(column, target)
        rows.append((name, found.n, found.r, found.r**2, found.p, found.p < ALPHA / columns.shape[1]))
    return pd.DataFrame(rows, columns=[heading, "n", "r", "r2", "p", "significant"])


def _added(measures: pd.DataFrame, predicted: pd.Series[float], means: pd.Series[float]) -> pd.DataFrame:
    """R² for mean D from each explicit measure without and with the prediction, and the prediction's p."""
    rows = []
    threshold = ALPHA / max(2 * measures.shape[1], 1)  # the paper counts both regressions of each measure
    sets = [(str(name), measures[[name]]) for name in measures]
    for name, chosen in sets + [(ALL_MEASURES, measures)] * (len(sets) > 1):
        data = pd.concat([means, chosen, predicted], axis=1).dropna().to_numpy()
        if len(data) > data.shape[1] + 1:
            alone, joined = _regress(data[:, :-1]), _regress(data)
            r2 = [fit.rsquared_adj if chosen is measures else fit.rsquared for fit in (alone, joined)]
            rows.append((name, len(data), *r2, joined.pvalues[-1], joined.pvalues[-1] < threshold))
    return pd.DataFrame(rows, columns=["measure", "n", "r2_alone", "r2_with_words", "p", "significant"])


def _regress(data: Floats) -> Any:
    """The first column on the others."""
    from statsmodels.regression.linear_model import OLS

    return OLS(data[:, 0], np.column_stack([np.ones(len(data)), data[:, 1:]])).fit()
