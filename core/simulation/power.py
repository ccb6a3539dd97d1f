"""A plan's power at any size, from the distribution of its test, and the size that gives enough."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import chdtri, chndtr, fdtri, ncfdtr, ndtr, stdtrit

from ..errors import InputError
from ..reprs import brief
from .plans import RANGES, StudyPlan, Test
from .population import Expectation
from .significance import GroupSummaries, mixed_variance, pooled_test, scores_test

_MOST = 10**10  # where a search gives up
_CERTAIN = 1e5  # a noncentrality beyond which the distributions cannot be computed, and need not be
_NODES, _WEIGHTS = hermegauss(20)


@dataclass(frozen=True)
class Calculation:
    """Power by formula, from the variances of a large simulated population. It needs no simulated studies."""

    plan: StudyPlan
    expected: Expectation

    __repr__ = brief

    @cached_property
    def _known(self) -> dict[tuple[Test, int], float]:
        return {}

    def power(self, test: Test, participants: int) -> float:
        """The share of studies with a significant result."""
        if (test, participants) not in self._known:
            self._known[test, participants] = self._power(test, participants)
        return self._known[test, participants]

    def _power(self, test: Test, participants: int) -> float:
        if self.plan.question == "correlation":
            return self._of_correlation(participants)
        plan, layout = self.plan, self.plan.layout
        n = np.ceil((participants - np.arange(layout.groups)) / layout.groups)
        means = layout.response(plan.means if test == "scores" else self.expected.shifts)
        groups = GroupSummaries(n[None], means[None], self.expected.variances[test][None])
        # In a test of one mean, all share the luck of the stimuli. This is its variance, for one person.
        leaning = plan.assumed.stimulus_effect_sd * (self.expected.d_per_shift if test == "scores" else 1)
        luck = leaning**2 / plan.stimuli * participants * (plan.question == "mean")
        return self._of_scores(groups, luck) if test == "scores" else self._of_mixed_model(groups, luck)

    def _of_scores(self, groups: GroupSummaries, luck: float) -> float:
        true, own = scores_test(self.plan, groups), groups.variance.mean()
        seen = own / (own + luck)  # the share of its true variance that the test allows for
        critical = fdtri(true.df1, true.df2, 1 - self.plan.alpha) * true.allowance * seen
        missed = ncfdtr(true.df1, true.df2, np.minimum(true.f * true.df1 * seen, _CERTAIN), critical)
        return 1 - float(np.nan_to_num(missed[0]))  # NaN where the share missed is too small to hold

    def _of_mixed_model(self, groups: GroupSummaries, luck: float) -> float:
        """Averaged over the variances that a study may find among its participants and among its stimuli."""
        plan, own = self.plan, groups.variance.mean()
        true = pooled_test(plan.layout.contrasts, groups)
        tails = ndtr(np.reshape(np.meshgrid(_NODES, _NODES), (2, -1)))
        of_people, of_stimuli = chdtri([true.df2, [plan.stimuli - 1]], tails)
        noise = 4 * plan.layout.sittings * plan.assumed.trial_sd**2 / plan.trials
        found = replace(groups, variance=groups.variance * (of_people / true.df2)[:, None])
        believed, df = mixed_variance(plan, found, np.array([noise]), (luck + noise) * of_stimuli)
        critical = true.df1 * fdtri(true.df1, df, 1 - plan.alpha) * believed / (own + luck)
        missed = chndtr(critical, true.df1, np.minimum(true.f * true.df1 * own / (own + luck), _CERTAIN))
        return 1 - float(np.average(np.nan_to_num(missed), weights=np.outer(_WEIGHTS, _WEIGHTS).ravel()))

    def _of_correlation(self, people: int) -> float:
        """By Fisher's z, with its small-sample bias."""
        r, t = self.plan.effect * self.expected.validity, stdtrit(people - 2, 1 - self.plan.alpha / 2)
        critical = np.arctanh(t / np.sqrt(t**2 + people - 2))
        centre, root = np.arctanh(r) + r / (2 * (people - 1)), np.sqrt(people - 3)
        return float(ndtr((centre - critical) * root) + ndtr((-centre - critical) * root))

    def needed(self, test: Test = "scores") -> float:
        """The fewest participants, in equal groups, that reach the plan's aim.

        NaN without an effect, and for a mixed model whose stimuli are too few for any number of people.
        """
        if test not in self.plan.tests:
            raise InputError(f"This plan's tests are: {', '.join(self.plan.tests)}.")

        def enough(people: int) -> bool:
            return self.power(test, people) >= self.plan.power

        step = self.plan.layout.groups
        sizes, reach = range(max(2 * step, 4), _MOST, step), 1
        while self.plan.effect and reach < len(sizes):
            if enough(sizes[reach]):
                return float(sizes[bisect_left(sizes, True, reach // 2, reach, key=enough)])
            reach *= 2
        return np.nan

    def with_sd(self, sd: float) -> Calculation:
        """As if D had this SD."""
        scaled = {test: each * (sd / self.expected.sd) ** 2 for test, each in self.expected.variances.items()}
        return replace(self, expected=replace(self.expected, sd=sd, variances=scaled))

    def with_fixed_stimuli(self) -> Calculation:
        """As a textbook has it, where a study's stimuli bring no luck of their own."""
        return replace(self, expected=replace(self.expected, d_per_shift=0.0))

    def with_enough_stimuli(self) -> Calculation:
        """Stimuli doubled, within a plan's range, until the mixed model needs at most twice the people."""
        most = int(RANGES["stimuli"][1])
        if self.plan.stimuli == most or self.needed("mixed") <= 2 * self.needed("scores"):
            return self
        more = replace(self.plan, stimuli=min(2 * self.plan.stimuli, most))
        return replace(self, plan=more).with_enough_stimuli()
