"""A p for G² that allows for differences between people.

G² takes all trials for one person's, so it runs too high where people differ. It is divided by its design
effect: how much more the tested contrast varies when participants are resampled than when trials are
(the correction of Rao and Scott, in its F form). That variance is known exactly, so nothing is drawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import chdtrc, fdtrc

from ..arrays import Floats
from .multinomial import Equations, TreeFit


@dataclass(frozen=True)
class Clustering:
    """The groups' error counts in every cell, in units of the spread that trials alone would give them."""

    slopes: Floats  # (groups * cells, groups * parameters): how the counts move with the parameters
    covariances: Floats  # (groups, cells, cells): over resamples of each group's participants
    people: Floats  # in each group
    trials: float

    @classmethod
    def of(cls, equations: Equations, members: Sequence[Floats], values: Sequence[Floats]) -> Self:
        """From each group's counts (people, cells, 2) and its unrestricted estimates."""
        slopes, covariances = [], []
        for counts, own in zip(members, values, strict=True):
            trials, correct = counts.sum(axis=(0, 2)), equations.correct(own)
            variance: Floats = trials.clip(min=1) * correct * (1 - correct)
            weight = (trials > 0) / np.sqrt(variance)
            rate = counts[..., 1].sum(axis=0) / np.maximum(trials, 1)
            excess = counts[..., 1] * (1 - rate) - counts[..., 0] * rate
            covariances.append(excess.T @ excess * np.outer(weight, weight) / max(1 - 1 / len(counts), 0.5))
            slopes.append(equations.jacobian(own) * (trials * weight)[:, None])
        apart = np.einsum("gh,gcp->gchp", np.eye(len(members)), slopes)
        sizes = np.array(list(map(len, members)), dtype=float)
        total = sum(counts.sum() for counts in members)
        return cls(apart.reshape(-1, len(members) * equations.size), np.array(covariances), sizes, total)

    def test(self, g_squared: float, df: int, restricted: TreeFit | None = None) -> dict[str, float]:
        """Of the rise in G² under a restriction, or without one, of the model's own G²."""
        tested = _projection(self.slopes)
        if restricted is None:
            tested = np.eye(len(tested)) - tested
        else:
            tested -= _projection(self.slopes @ restricted.free.T)
        found = {"G2": g_squared, "df": df, "p": np.nan, "w": (g_squared / self.trials) ** 0.5}
        found["design_effect"] = np.nan
        if df > 0 and self.people.min() > 1:
            by_group = tested.reshape(len(self.people), -1, len(tested))
            parts = by_group.transpose(0, 2, 1) @ self.covariances @ by_group
            total = parts.sum(axis=0)
            # People cannot make a sum steadier than its trials: an effect below 1 is chance.
            expected = max(total.trace(), df)
            df1, df2 = df, self.people.sum() - len(self.people)
            if total.trace() > 1e-6:  # Satterthwaite's degrees of freedom
                df1 = total.trace() ** 2 / (total**2).sum()
                df2 = total.trace() ** 2 / ((parts**2).sum(axis=(1, 2)) / (self.people - 1)).sum()
            found |= {"p": float(fdtrc(df1, df2, g_squared / expected)), "design_effect": expected / df}
        return found | {"p_pooled": float(chdtrc(df, g_squared)) if df else np.nan}


def _projection(columns: Floats) -> Floats:
    units = columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
    return np.asarray(units @ np.linalg.pinv(units, 1e-8))
