"""Which effects a model has, and how its parameters are packed into one vector."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Flags, Floats
from .cells import Cells
from .grid import Grid


@dataclass(frozen=True)
class Structure:
    """For each row of the cells, the number of the term that it takes.

    With two conditions, `(0, 1)` is lme4's `0 + condition` and `(0, 0)` is `1`. A factor's terms are all
    correlated, except that `independent` fixes the correlations between the two responses at zero.
    """

    fixed: tuple[int, ...]
    participant: tuple[int, ...]
    stimulus: tuple[int, ...] | None = None
    independent: bool = False

    @property
    def sizes(self) -> tuple[int, int]:
        """The numbers of random terms for participants and for stimuli."""
        return max(self.participant) + 1, max(self.stimulus or (0,)) + 1

    def beside(self, normal: Self, *, independent: bool = False) -> Structure:
        """The joint model of a binary response with this structure and a normal response with another."""

        def chain(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
            return first + tuple(term + max(first) + 1 for term in second)

        return Structure(
            chain(self.fixed, normal.fixed),
            chain(self.participant, normal.participant),
            chain(self.stimulus, normal.stimulus) if self.stimulus and normal.stimulus else None,
            independent,
        )


class Parameters(NamedTuple):
    fixed: Floats  # (fixed terms, groups)
    root: Floats  # of the random terms' covariance: a square root, with a block for each factor
    log_sd: float  # of the normal response's residuals; zero and unused without one


class Design:
    """A structure laid over particular cells. The participants' random terms come before the stimuli's.

    A vector holds the fixed effects, a lower triangle L and the log SD. The root is `axes` times L.
    """

    def __init__(self, cells: Cells, structure: Structure, pulse: Callable[[], None] = lambda: None) -> None:
        self.cells, self.sizes = cells, structure.sizes
        self.pulse = pulse  # called before each evaluation, so that a long fit can report or be abandoned
        self.fixed = _indicators(structure.fixed, cells.rows)
        self.terms = np.hstack(
            [_indicators(terms, cells.rows) for terms in (structure.participant, structure.stimulus)]
        )
        self.term_spans = slice(self.sizes[0]), slice(self.sizes[0], None)
        # (terms, levels): whether the term is of the level's factor
        self.own = np.eye(2, dtype=bool).repeat(self.sizes, 0).repeat(cells.observations.levels, 1)
        self.factors = (0, 1) if structure.stimulus else (0,)
        self.free = np.tri(sum(self.sizes), dtype=bool)
        self.free[self.sizes[0] :, : self.sizes[0] if structure.stimulus else None] = False
        self.axes, self.binary_terms = np.eye(len(self.free)), self.is_binary(self.terms)
        self.independent = structure.independent
        if self.independent:
            self.free &= self.binary_terms[:, None] == self.binary_terms
        self.fixed_shape = (self.fixed.shape[1], cells.membership.shape[1])
        self.fixed_size = self.fixed_shape[0] * self.fixed_shape[1]
        self.root_span = slice(self.fixed_size, self.fixed_size + int(self.free.sum()))
        self.size = self.root_span.stop + cells.has_normal

    @cached_property
    def grid(self) -> Grid:
        return self.cells.grid(self.sizes)

    def is_binary(self, terms: Floats) -> Flags:
        return np.asarray(terms[: self.cells.binary_rows].any(axis=0))

    def by_term(self, factor: int, values: Floats) -> Floats:
        """Sum a (rows, levels) array into one factor's (terms, levels)."""
        return np.asarray(self.terms[:, self.term_spans[factor]].T @ values[:, self.cells.spans[factor]])

    def block(self, factor: int) -> tuple[slice, slice]:
        """One factor's part of a matrix over the terms."""
        return self.term_spans[factor], self.term_spans[factor]

    def pack(self, fixed: Floats, triangle: Floats, log_sd: float) -> Floats:
        return np.concatenate([fixed.ravel(), triangle[self.free], [log_sd]])[: self.size]

    def unpack(self, vector: Floats) -> Parameters:
        triangle = np.zeros(self.free.shape)
        triangle[self.free] = vector[self.root_span]
        fixed = vector[: self.fixed_size].reshape(self.fixed_shape)
        return Parameters(fixed, self.axes.dot(triangle), float(vector[-1]) if self.cells.has_normal else 0.0)

    def with_root(self, vector: Floats, factor: int, root: Floats) -> Floats:
        """The vector with another covariance for one factor. L keeps its signs, so its modes still fit."""
        own, triangle, changed = self.block(factor), np.zeros(self.free.shape), vector.copy()
        triangle[self.free] = vector[self.root_span]
        lower = np.linalg.qr(np.linalg.solve(self.axes[own], root).T).R.T
        triangle[own] = lower * np.copysign(1, lower.diagonal() * triangle[own].diagonal())
        changed[self.root_span] = triangle[self.free]
        return changed


def _indicators(terms: tuple[int, ...] | None, rows: int) -> Floats:
    if terms is None:  # an absent factor is one term that no row takes, which spares every kernel a branch
        return np.zeros((rows, 1))
    if len(terms) != rows:
        raise ValueError(f"the structure describes {len(terms)} rows and the cells have {rows}")
    return np.eye(max(terms) + 1)[list(terms)]
