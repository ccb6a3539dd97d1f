"""One logistic or linear model of an outcome, with its cross-validated accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, starmap
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..settings.hypotheses import Selection
from .selection import FOLDS, aic, deviance, search

MAX_COEFFICIENTS = 40
INTERCEPT = "Intercept"
COEFFICIENT_COLUMNS = ["term", "estimate", "se", "statistic", "p", "low", "high"]

_PEOPLE_PER_PREDICTOR = 10
_CERTAIN_LOG_ODDS = 12


@dataclass(frozen=True)
class Cases:
    """The people whom all models share. `y` is 1 or 0 for a choice."""

    y: Floats
    logistic: bool
    folds: Ints  # (repeat, person)


@dataclass(frozen=True)
class Predictor:
    """A predictor: one column of numbers, or one for each of its groups but the first."""

    label: str
    columns: pd.DataFrame


@dataclass(frozen=True)
class OutcomeModel:
    """Without `fit`, the model could not be fitted, and `notes` say why."""

    name: str
    n: int
    notes: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()  # the selected ones, without those that every model holds
    size: int = 0  # coefficients, with the intercept
    fit: dict[str, float] = field(default_factory=dict)
    coefficients: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COEFFICIENT_COLUMNS))
    steps: tuple[tuple[str, float], ...] = ()  # what selection did, and the AIC after it
    predictions: Floats | None = None  # log-odds or values


def _design(terms: Sequence[Predictor], n: int) -> Floats:
    return np.column_stack([np.ones(n), *(term.columns.to_numpy(float) for term in terms)])


def _has_full_rank(design: Floats) -> bool:
    centred = design[:, 1:] - design[:, 1:].mean(axis=0)
    return bool(np.linalg.matrix_rank(centred / centred.std(axis=0), rtol=1e-7) == centred.shape[1])


def usable_terms(
    terms: Sequence[Predictor], held: Sequence[Predictor], notes: list[str], *, together: bool = True
) -> list[Predictor]:
    """Without constants, or terms that follow from the `held` ones (and, if `together`, earlier ones)."""
    kept: list[Predictor] = []
    for term in terms:
        if not term.columns.shape[1] or not np.ptp(term.columns.to_numpy(float), axis=0).all():
            notes.append(f"{term.label} is the same for everyone, so it is left out.")
        elif not _has_full_rank(_design([*held, *(kept if together else ()), term], len(term.columns))):
            notes.append(f"{term.label} follows exactly from the other predictors, so it is left out.")
        else:
            kept.append(term)
    return kept


def _separates(design: Floats, y: Floats, log_odds: Floats) -> bool:
    """Whether some line puts nobody on the wrong side, which sends its coefficients to infinity."""
    if np.abs(log_odds).max() < _CERTAIN_LOG_ODDS:
        return False
    from scipy.optimize import linprog

    signed = design / np.abs(design).max(axis=0) * (2 * y - 1)[:, None]
    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(y)), bounds=(-1, 1))
    return best.fun is not None and -best.fun > 1e-6


def _estimate(design: Floats, sample: Cases) -> Any:
    if not sample.logistic:
        from statsmodels.regression.linear_model import OLS

        return OLS(sample.y, design).fit()
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    return GLM(sample.y, design, Binomial()).fit(tol=1e-12)


def _measures(sample: Cases, predictions: Floats, held_out: Floats, size: int) -> dict[str, float]:
    """`held_out` is (repeat, person): each person's prediction from the folds that lacked them."""
    y, n = sample.y, len(sample.y)
    misfit = deviance(y, predictions, sample.logistic).sum()
    found = {"aic": aic(np.asarray(misfit), n, size, sample.logistic), "deviance": misfit}
    if sample.logistic:
        null = deviance(y, np.full(n, np.log(y.mean() / (1 - y.mean()))), True).sum()
        found["nagelkerke_r2"] = np.expm1((misfit - null) / n) / np.expm1(-null / n)
        for prefix, log_odds in (("", predictions), ("cv_", held_out)):
            right = (log_odds > 1e-9) == (y == 1)  # even odds are not a prediction of the event
            for suffix, who in (("", y >= 0), ("_event", y == 1), ("_other", y == 0)):
                found[f"{prefix}accuracy{suffix}"] = right[..., who].mean()
    else:
        error = ((held_out - y) ** 2).mean()
        found |= {
            "r2": 1 - misfit / n / y.var(),
            "adjusted_r2": 1 - misfit / (n - size) / y.var(ddof=1),
            "rmse": np.sqrt(misfit / n),
            "cv_r2": 1 - error / y.var(),
            "cv_rmse": np.sqrt(error),
        }
    return {name: float(value) for name, value in found.items()}


def _too_few(sample: Cases, predictors: int) -> list[str]:
    y = sample.y
    count = int(min(y.sum(), len(y) - y.sum())) if sample.logistic else len(y)
    if count >= _PEOPLE_PER_PREDICTOR * predictors:
        return []
    who = "made the rarer choice" if sample.logistic else "are in the model"
    return [
        f"Only {count} people {who}, fewer than the {_PEOPLE_PER_PREDICTOR} for each predictor that are "
        "advised. Trust the cross-validated figure over the others."
    ]


def fit_model(
    name: str,
    sample: Cases,
    candidates: Sequence[Predictor],
    held: Sequence[Predictor] = (),
    selection: Selection = "none",
) -> OutcomeModel:
    """Regress the outcome on the `held` terms and on those `candidates` that selection keeps.

    The results are those of R's `glm` or `lm`, after `step`. Intervals are Wald's.
    """
    y, n = sample.y, len(sample.y)
    notes: list[str] = []
    wanted = 1 + sum(term.columns.shape[1] for term in (*held, *candidates))
    if wanted > MAX_COEFFICIENTS:
        return OutcomeModel(name, n, (f"It has {wanted} coefficients, and the limit is {MAX_COEFFICIENTS}.",))
    if wanted + 2 > n - -(-n // FOLDS):
        return OutcomeModel(
            name, n, (f"{n} people are too few for {wanted} coefficients. Use fewer predictors.",)
        )
    terms = usable_terms(candidates, held, notes, together=selection != "forward")
    if candidates and not terms:
        return OutcomeModel(name, n, tuple(notes))

    design = _design([*held, *terms], n)
    ends = design.shape[1] - np.cumsum([0, *(term.columns.shape[1] for term in reversed(terms))])[::-1]
    repeats = len(sample.folds)
    training: Flags = (sample.folds[:, None] != np.arange(FOLDS)[:, None]).reshape(-1, n)
    samples = np.vstack([np.ones(n, dtype=bool), training])
    found = search(design, y, list(starmap(range, pairwise(ends))), samples, sample.logistic, selection)
    held_out = found.predictions[1 + FOLDS * np.arange(repeats)[:, None] + sample.folds, np.arange(n)]

    chosen = [term for term, kept in zip(terms, found.held[0], strict=True) if kept]
    notes += _too_few(sample, design.shape[1] - 1)
    design, predictions = _design([*held, *chosen], n), found.predictions[0]
    coefficients = pd.DataFrame(columns=COEFFICIENT_COLUMNS)
    if sample.logistic and _separates(design, y, predictions):
        notes.append(
            "Perfect separation: the predictors tell the choices apart without error, for everyone or within "
            "a group, so the coefficients would be infinite and are not given. Use fewer predictors, merge "
            "rare groups, or test more people."
        )
    elif not sample.logistic and np.mean((y - predictions) ** 2) < 1e-14 * y.var():
        return OutcomeModel(
            name, n, ("The outcome follows exactly from these predictors, so there is nothing to test.",)
        )
    else:
        result = _estimate(design, sample)
        names = [INTERCEPT, *(column for term in (*held, *chosen) for column in term.columns)]
        columns = (names, result.params, result.bse, result.tvalues, result.pvalues, *result.conf_int().T)
        coefficients = pd.DataFrame(dict(zip(COEFFICIENT_COLUMNS, columns, strict=True)))
        predictions = design @ result.params

    verb = "Add" if selection == "forward" else "Drop"
    steps = [("Start" if at is None else f"{verb} {terms[at].label}", after) for at, after in found.steps]
    return OutcomeModel(
        name,
        n,
        tuple(notes),
        tuple(term.label for term in chosen),
        design.shape[1],
        _measures(sample, predictions, held_out, design.shape[1]),
        coefficients,
        tuple(steps) if selection != "none" else (),
        predictions,
    )
