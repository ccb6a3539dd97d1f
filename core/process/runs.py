"""Trials held in runs of unequal length, one run for each problem of a batch."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints


@dataclass(frozen=True)
class Runs:
    order: Ints  # trial numbers, sorted by owner
    sizes: Ints
    offsets: Ints

    @classmethod
    def of(cls, owner: Ints, n_owners: int) -> Self:
        sizes = np.bincount(owner, minlength=n_owners)
        return cls(np.argsort(owner, kind="stable"), sizes, np.cumsum(sizes) - sizes)

    def select(self, owners: Ints) -> tuple[Ints, Ints]:
        """The trials of these owners, and for each trial the position of its owner in `owners`."""
        sizes = self.sizes[owners]
        position = np.repeat(np.arange(len(owners)), sizes)
        shift = self.offsets[owners] - (np.cumsum(sizes) - sizes)
        return self.order[np.arange(len(position)) + shift[position]], position


def totals(owner: Ints, values: Floats, n_owners: int) -> Floats:
    return np.bincount(owner, values, n_owners).astype(np.float64, copy=False)


def moments(owner: Ints, values: Floats, n_owners: int) -> tuple[Floats, Floats]:
    """Each owner's mean and variance (n - 1 form); missing where there are too few values."""
    counts = np.bincount(owner, minlength=n_owners)
    size: Floats = np.where(counts > 0, counts, np.nan)
    mean = totals(owner, values, n_owners) / size
    squares = totals(owner, (values - mean[owner]) ** 2, n_owners)
    freedom: Floats = np.where(counts > 1, size - 1, np.nan)
    return mean, squares / freedom
