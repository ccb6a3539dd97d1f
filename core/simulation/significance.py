"""The planned tests, for many simulated studies at once. Studies lie along the first axis."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from ..arrays import Floats
from ..scoring.formula import Moments
from .plans import StudyPlan


@dataclass(frozen=True)
class GroupSummaries:
    """Arrays of shape (studies, groups)."""

    n: Floats
    mean: Floats
    variance: Floats

    @staticmethod
    def of(values: Floats, groups: int) -> GroupSummaries:
        """From (studies, people), who take turns to join the groups. Missing values are left out."""
        member, known = np.eye(groups)[np.arange(values.shape[1]) % groups], np.nan_to_num(values)
        sums = Moments(np.isfinite(values) @ member, known @ member, known**2 @ member)
        return GroupSummaries(sums.n, sums.mean, sums.sd**2)

    @property
    def squares(self) -> Floats:
        """About the groups' means."""
        return np.asarray(np.nansum((self.n - 1) * self.variance, axis=1))


@dataclass(frozen=True)
class FTests:
    """A t test is the F test of its square."""

    f: Floats
    df1: int
    df2: Floats
    allowance: Floats | float = 1.0  # what Welch divides F by

    @property
    def p(self) -> Floats:
        return np.asarray(fdtrc(self.df1, self.df2, self.f / self.allowance))


def _wald(contrasts: Floats, means: Floats, squared_errors: Floats) -> Floats:
    estimates = (means @ contrasts.T)[..., None]
    covariance = (contrasts * squared_errors[:, None]) @ contrasts.T
    return np.asarray((estimates * np.linalg.solve(covariance, estimates)).sum(axis=(1, 2)) / len(contrasts))


def pooled_test(contrasts: Floats, groups: GroupSummaries) -> FTests:
    """The one-sample or paired t test, or a term of an analysis of variance."""
    df = (groups.n - 1).sum(axis=1)
    return FTests(
        _wald(contrasts, groups.mean, (groups.squares / df)[:, None] / groups.n), len(contrasts), df
    )


def scores_test(plan: StudyPlan, groups: GroupSummaries) -> FTests:
    """The plan's test of people's D, or of their change in D."""
    contrasts = plan.layout.contrasts
    if not plan.asked.unequal_variances:
        return pooled_test(contrasts, groups)
    count, weights = plan.groups, groups.n / groups.variance
    doubt = ((1 - weights / weights.sum(axis=1, keepdims=True)) ** 2 / (groups.n - 1)).sum(axis=1)
    doubt /= count**2 - 1
    f = _wald(contrasts, groups.mean, 1 / weights)
    return FTests(f, count - 1, 1 / (3 * doubt), 1 + 2 * (count - 2) * doubt)


def mixed_variance(
    plan: StudyPlan, effects: GroupSummaries, noise: Floats, of_stimuli: Floats
) -> tuple[Floats, Floats]:
    """Model 4's variance for one person's effect, stimuli included, and its Satterthwaite degrees of freedom.

    In a balanced design, maximum likelihood needs only sums of squares, so nothing has to be fitted.
    `effects` are people's effects in log time, or their changes. `noise` is the variance that trials alone
    give one of those, and `of_stimuli` the stimuli's sum of squares on the same scale.
    """
    people = effects.n.sum(axis=1)
    # Where groups or sittings are compared, all see the same stimuli, which so cancel out.
    squares = np.array([effects.squares, of_stimuli * (plan.question == "mean")])
    free = np.array([people - plan.layout.groups, np.full(len(people), plan.stimuli - 1)])
    share = np.array([[1.0], [0.0]])
    for _ in range(5):
        # Maximum likelihood charges the fixed effects' degrees of freedom to the two samples, by their share.
        counts = free + plan.layout.groups * share
        strata = np.maximum(squares / counts, noise)
        variance = strata.sum(axis=0) - noise
        share = strata / variance
    unsteadiness = ((strata > noise) * share**2 / counts).sum(axis=0)  # a variance of zero counts as known
    return variance, 1 / np.maximum(unsteadiness, 1 / (people * plan.trials))


def mixed_test(plan: StudyPlan, effects: GroupSummaries, noise: Floats, of_stimuli: Floats) -> FTests:
    variance, df = mixed_variance(plan, effects, noise, of_stimuli)
    contrasts = plan.layout.contrasts
    return FTests(_wald(contrasts, effects.mean, variance[:, None] / effects.n), len(contrasts), df)
