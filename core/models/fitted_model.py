"""One model fitted to one response, or the reason why it could not be."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from .. import mixed
from ..arrays import Floats
from ..progress import Progress
from ..reprs import brief
from .catalogue import EFFECT_WEIGHTS, FACTORS, PLURALS, Factor, Model, Response, term_of_row
from .data import ModelData

FEWEST_PARTICIPANTS = 3
_FEW_ERRORS_A_LEVEL = 0.5
_MOST_VARIANCE, _MOST_VARIANCE_IF_FEW = 9.0, 0.75  # in log-odds; real IATs give 0.1 to 1
_NO_VARIANCE = 1e-12


@dataclass(frozen=True)
class Estimates:
    """One factor's estimates; arrays are (levels, terms)."""

    term_of_row: tuple[int, ...]
    effects: mixed.RandomEffects
    estimate: Floats  # with the fixed effect added, if there are several terms
    trials: Floats
    outfit: Floats  # NaN without trials

    def varies(self, weights: Floats) -> bool:
        """Whether levels differ at all in this combination of the terms."""
        return bool(weights @ self.effects.covariance @ weights > _NO_VARIANCE)

    def combined(self, weights: Floats) -> tuple[Floats, Floats]:
        """A combination of the terms with its conditional SD; NaN for a level that lacks one of them."""
        unseen = np.where((self.trials[:, weights != 0] == 0).any(axis=1), np.nan, 0)
        variance = np.maximum(self.effects.mode_covariances @ weights @ weights, 0)
        return self.estimate @ weights + unseen, np.sqrt(variance) + unseen


@dataclass(frozen=True, eq=False)
class FittedModel:
    data: ModelData
    response: Response
    model: Model
    fit: mixed.Fit | None  # None if it could not be fitted, or did not converge
    problem: str = ""  # why not

    __repr__ = brief

    @property
    def name(self) -> str:
        return self.model.name(self.response)

    @property
    def structure(self) -> mixed.Structure:
        return self.model.structure(len(self.data.measures))

    def term_names(self, factor: Factor) -> list[str]:
        return self.data.term_names(self.model.term(factor) or "1")

    @property
    def status(self) -> str:
        return "failed" if self.fit is None else "singular" if self.fit.singular else "converged"

    @property
    def flaw(self) -> str:
        """Why it failed or is singular, as a clause; empty for a sound fit."""
        return self.problem if self.fit is None else singularity(self.fit)

    @property
    def effect(self) -> mixed.Contrast:
        """The difference between a single measure's conditions, with the sign of D."""
        assert self.fit
        return self.fit.contrast(EFFECT_WEIGHTS[self.response])

    @cached_property
    def estimates(self) -> dict[Factor, Estimates]:
        fit, data = self.fit, self.data
        if fit is None:
            return {}
        effects = {factor: found for factor in FACTORS if (found := getattr(fit, factor)) is not None}
        terms = {factor: getattr(self.structure, factor) for factor in effects}
        trials = {factor: np.zeros(found.modes.size) for factor, found in effects.items()}
        squares = {factor: zeros.copy() for factor, zeros in trials.items()}
        fixed = fit.fixed[list(term_of_row(self.model.fixed, len(data.measures)))]
        modes = {factor: found.modes.ravel() for factor, found in effects.items()}
        for batch in data.batches(self.response):
            places = {
                factor: getattr(batch, factor) * len(found.covariance)
                + np.take(terms[factor], batch.condition)
                for factor, found in effects.items()
            }
            predictor = fixed[batch.condition] + sum(modes[factor][at] for factor, at in places.items())
            own = self._squared_residuals(batch, predictor)
            observed = ~np.isnan(own)
            for factor, at in places.items():
                np.add.at(trials[factor], at[observed], 1.0)
                np.add.at(squares[factor], at[observed], own[observed])

        def summarise(factor: Factor) -> Estimates:
            found = effects[factor]
            seen, total = (sums[factor].reshape(found.modes.shape) for sums in (trials, squares))
            estimate = found.modes + fit.fixed if found.modes.shape[1] > 1 else found.modes
            return Estimates(terms[factor], found, estimate, seen, total / np.where(seen > 0, seen, np.nan))

        return {factor: summarise(factor) for factor in effects}

    def _squared_residuals(self, batch: mixed.Batch, predictor: Floats) -> Floats:
        if batch.binary is not None:  # (x - p)² / (p (1 - p)) is the odds against what happened
            against: Floats = np.where(batch.binary, -predictor, predictor)
            return np.exp(against)
        assert self.fit and self.fit.residual_variance and batch.normal is not None
        return np.asarray(np.square(batch.normal - predictor) / self.fit.residual_variance)


def natural_scale(response: Response, values: Floats) -> Floats:
    """Log-odds as percent correct, and log seconds as milliseconds."""
    return 100 * expit(values) if response == "accuracy" else 1000 * np.exp(values)


def singularity(fit: mixed.Fit) -> str:
    clauses = []
    for plural, effects in (("participants", fit.participant), ("stimuli", fit.stimulus)):
        if effects is None or not effects.singular:
            continue
        if effects.covariance.diagonal().max() <= _NO_VARIANCE:
            clauses.append(f"the variance between {plural} was estimated as zero")
        else:
            link = "were perfectly correlated" if len(effects.covariance) == 2 else "determined one another"
            clauses.append(f"the separate estimates of the {plural} {link}")
    return " and ".join(clauses)


def attempt(
    data: ModelData,
    cells: mixed.Cells,
    model: Model,
    structure: mixed.Structure,
    progress: Progress,
    *,
    small_sample: bool = False,
) -> tuple[mixed.Fit | None, str]:
    """A fit that can be trusted, or else a clause that says what stands in the way."""

    what = f"{'time' if cells.has_normal else 'accuracy'} model {model.number}"
    if cells.binary_rows and cells.has_normal:
        what = "the joint model"

    def report(share: float, doing: str) -> None:
        progress(share, f"{data.name}: fitting {what}")

    try:
        fit = mixed.fit(cells, structure, small_sample=small_sample, progress=report)
    except mixed.Unfittable as obstacle:
        return None, _in_words(obstacle, data, cells, model)
    for factor in FACTORS:
        if (terms := getattr(structure, factor)) and _runs_away(cells, getattr(fit, factor), terms):
            return None, f"too few {PLURALS[factor]} had errors for their variance to be estimated"
    return (fit, "") if fit.converged else (None, "the search for the best estimates did not converge")


def _accuracy_by_row(cells: mixed.Cells) -> tuple[Floats, Floats]:
    """The numbers of trials and of correct ones."""
    own = slice(cells.binary_rows), cells.spans[1]
    return cells.counts[own].sum(axis=1), cells.totals[own].sum(axis=1)


def _runs_away(cells: mixed.Cells, effects: mixed.RandomEffects, terms: tuple[int, ...]) -> bool:
    """Laplace's approximation invents variance between levels that mostly have no errors at all."""
    binary = np.array(terms[: cells.binary_rows], dtype=np.intp)
    trials, correct = (np.bincount(binary, each) for each in _accuracy_by_row(cells))
    thin = np.minimum(correct, trials - correct) < _FEW_ERRORS_A_LEVEL * len(effects.modes)
    limits = np.where(thin, _MOST_VARIANCE_IF_FEW, _MOST_VARIANCE)
    return bool((effects.covariance.diagonal()[: len(limits)] > limits).any())


def _in_words(obstacle: mixed.Unfittable, data: ModelData, cells: mixed.Cells, model: Model) -> str:
    names = data.term_names(model.fixed)
    place = "" if obstacle.term is None else names[obstacle.term % len(names)]
    if obstacle.reason == "constant":
        if obstacle.term is None:
            return "the latencies did not vary from trial to trial"
        trials, correct = _accuracy_by_row(cells)
        if (correct == trials).all():
            return "no error was recorded, so there was nothing for an accuracy model to explain"
        inside = np.array(term_of_row(model.fixed, len(data.measures))) == obstacle.term
        share = correct[inside].sum() / trials[inside].sum()
        happened = "no errors" if share > 0.5 else "no correct responses"
        whose = " for one group" if 0 < share < 1 else ""
        return f"there were {happened} in {place}{whose}, which made its log-odds infinite"
    return {
        "empty": f"there were no usable trials in {place}",
        "few_levels": f"a condition had only one {obstacle.factor}",
        "no_overlap": f"two of the conditions had no {obstacle.factor} in common",
        "no_replication": f"no {obstacle.factor} had more than one trial in a condition",
        "too_large": "there were too many participants and too many distinct stimuli at once",
        "numerical": "the likelihood could not be computed for these data",
    }[obstacle.reason]
