"""The one fitter of tree models: counts of correct answers and errors in, estimates and tests out.

Counts have the shape (..., cells, 2), correct answers first.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import xlogy

from ..arrays import Floats, Ints, pieces
from ..progress import Progress, part_of, silent
from .newton import Derivatives, Maxima, maximise
from .trees import Branch, TreeModel

EDGE = 1e-7
RANDOM_STARTS = 6
PRIOR_TRIALS = 10


class Equations:
    """A model's error probabilities as polynomials, so that they and their derivatives are matrix products.

    No parameter occurs twice on a path, so each term is a product of distinct parameters.
    """

    def __init__(self, model: TreeModel) -> None:
        self.size = len(model.parameters)
        cells = [_expand(tree, model.parameters) for tree in model.trees.values()]
        terms = sorted(
            {
                part
                for cell in cells
                for term in cell
                for n in range(len(term) + 1)
                for part in _parts(term, n)
            },
            key=sorted,
        )
        row = {term: number for number, term in enumerate(terms)}
        degree = max(map(len, terms))
        self._factors = np.array([[*term, *[self.size] * (degree - len(term))] for term in terms])
        self._plain = np.array([[cell.get(term, 0) for cell in cells] for term in terms], dtype=float)
        lowering = np.zeros((self.size, len(terms), len(terms)))  # differentiation, as a map between terms
        for term in terms:
            for parameter in term:
                lowering[parameter, row[term - {parameter}], row[term]] = 1
        self._first = np.einsum("itu,uc->tci", lowering, self._plain)
        second = np.einsum("jtu,uci->tcij", lowering, self._first)
        self._curved = np.nonzero(second.any(axis=(2, 3)))
        self._second = second[self._curved]

    def correct(self, values: Floats) -> Floats:
        """The probability of a correct answer in each cell: (..., parameters) to (..., cells)."""
        return 1 - self._errors(self._terms(values))

    def log_likelihood(self, values: Floats, counts: Floats) -> Derivatives:
        terms = self._terms(values)
        wrong, jacobian = self._errors(terms), np.tensordot(terms, self._first, axes=1)
        hits, misses = counts[..., 0] / (1 - wrong), counts[..., 1] / wrong
        slope, bend = misses - hits, misses / wrong + hits / (1 - wrong)
        curved: Floats = terms[:, self._curved[0]] * slope[:, self._curved[1]]
        hessian = np.tensordot(curved, self._second, axes=1)
        hessian -= jacobian.transpose(0, 2, 1) @ (jacobian * bend[..., None])
        value = (counts[..., 0] * np.log1p(-wrong) + counts[..., 1] * np.log(wrong)).sum(axis=1)
        return value, (slope[:, None, :] @ jacobian)[:, 0], hessian

    def jacobian(self, values: Floats) -> Floats:
        """(cells, parameters): the slopes of the error probabilities at one point."""
        return np.tensordot(self._terms(values), self._first, axes=1)

    def information(self, values: Floats, trials: Floats) -> Floats:
        """The expected information at one point, given each cell's number of trials."""
        wrong, jacobian = self._errors(self._terms(values)), self.jacobian(values)
        information: Floats = jacobian.T @ (jacobian * (trials / (wrong * (1 - wrong)))[:, None])
        return information

    def influence(self, values: Floats) -> Floats:
        """How much each parameter moves the cell it moves most. At 0 the parameter has no meaning."""
        influence: Floats = np.abs(self.jacobian(values)).max(axis=0)
        return influence

    def _terms(self, values: Floats) -> Floats:
        padded = np.concatenate([values, np.ones((*values.shape[:-1], 1))], axis=-1)
        terms: Floats = padded[..., self._factors].prod(axis=-1)
        return terms

    def _errors(self, terms: Floats) -> Floats:
        errors: Floats = np.clip(terms @ self._plain, 1e-14, 1 - 1e-14)
        return errors


def _parts(term: frozenset[int], size: int) -> Iterable[frozenset[int]]:
    return map(frozenset, combinations(term, size))


def _expand(node: Branch | bool, parameters: Sequence[str]) -> dict[frozenset[int], float]:
    """P(error) = otherwise + chance * (then - otherwise), multiplied out."""
    if isinstance(node, bool):
        return {} if node else {frozenset(): 1.0}
    then, otherwise = _expand(node.then, parameters), _expand(node.otherwise, parameters)
    named = frozenset(parameters.index(factor) for factor in node.factors if isinstance(factor, str))
    constant = float(np.prod([factor for factor in node.factors if not isinstance(factor, str)]))
    expanded = dict(otherwise)
    for term in then.keys() | otherwise.keys():
        difference = then.get(term, 0) - otherwise.get(term, 0)
        expanded[term | named] = expanded.get(term | named, 0) + constant * difference
    return expanded


@dataclass(frozen=True)
class TreeFit:
    values: Floats  # (groups, parameters)
    g_squared: float
    df: int
    converged: bool
    free: Floats  # (free parameters, groups * parameters): 1 where it sets that parameter


def fit_counts(
    equations: Equations,
    counts: Floats,
    seed: int,
    equal: Iterable[Sequence[int]] = (),
    fixed: Iterable[tuple[int, float]] = (),
) -> TreeFit:
    """One fit to the counts (groups, cells, 2) of one or more groups.

    Restrictions number the parameters group after group: each set in `equal` shares one value.
    """
    n_groups, size = len(counts), equations.size
    spread, constants = np.eye(n_groups * size), np.zeros(n_groups * size)
    for first, *others in equal:
        spread[first, others], spread[others] = 1, 0
    for parameter, value in fixed:
        constants[parameter], spread[parameter] = np.clip(value, EDGE, 1 - EDGE), 0
    spread = spread[spread.any(axis=1)]
    by_group = spread.reshape(-1, n_groups, size).transpose(1, 0, 2)

    def objective(points: Floats, _: object) -> Derivatives:
        values = (points @ spread + constants).reshape(-1, size)
        value, gradient, hessian = equations.log_likelihood(values, np.tile(counts, (len(points), 1, 1)))
        hessian = by_group @ hessian.reshape(-1, n_groups, size, size) @ by_group.transpose(0, 2, 1)
        gradient = gradient.reshape(len(points), -1) @ spread.T
        return value.reshape(-1, n_groups).sum(axis=1), gradient, hessian.sum(axis=1)

    starts = np.random.default_rng(seed).uniform(0.05, 0.95, (RANDOM_STARTS, 1, len(spread)))
    found = maximise(objective, starts, EDGE, 1 - EDGE)
    trials = counts.sum(axis=-1, keepdims=True)
    saturated = xlogy(counts, counts / np.maximum(trials, 1e-300)).sum()
    return TreeFit(
        (found.points[0] @ spread + constants).reshape(n_groups, size),
        max(2 * float(saturated - found.values[0]), 0.0),
        int(np.count_nonzero(trials)) - len(spread),
        bool(found.converged[0]),
        spread,
    )


def standard_errors(equations: Equations, values: Floats, trials: Floats) -> Floats:
    """From the expected information; infinite for a parameter that the data say nothing about."""
    sizes, directions = np.linalg.eigh(equations.information(values, trials))
    variance = directions**2 @ (1 / np.maximum(sizes, 1e-12))
    errors: Floats = np.where(variance < 1e4, np.sqrt(variance), np.inf)
    return errors


def resample(
    equations: Equations,
    counts: Floats,
    estimate: Floats,
    samples: int,
    seed: int,
    progress: Progress = silent,
) -> Floats:
    """Estimates (samples, parameters) from resampling the people of `counts` (people, cells, 2)."""
    generator, n_people = np.random.default_rng(seed), len(counts)
    flat, sums = counts.reshape(n_people, -1), np.empty((samples, counts[0].size))
    for some in pieces(samples, 16):  # one pass over the counts serves several resamples
        progress(some.start / samples / 2, f"Resample {some.start:,} of {samples:,}")
        weights = np.empty((len(sums[some]), n_people))
        for row in weights:
            row[:] = np.bincount(generator.integers(n_people, size=n_people), minlength=n_people)
        sums[some] = weights @ flat
    pooled = sums.reshape(samples, -1, 2)
    return maximise(
        lambda points, which: equations.log_likelihood(points, pooled[which]),
        _starts_near(estimate, samples),
        EDGE,
        1 - EDGE,
        progress=part_of(progress, 1, 2),
    ).points


def fit_people(equations: Equations, counts: Floats, group: Floats, progress: Progress = silent) -> Maxima:
    """Each person's estimates, shrunken toward the group's by a prior worth ten observations."""
    centre = np.clip(group, 0.02, 0.98)
    diagonal = np.arange(equations.size)

    def objective(points: Floats, which: Ints) -> Derivatives:
        value, gradient, hessian = equations.log_likelihood(points, counts[which])
        up, down = PRIOR_TRIALS * centre / points, PRIOR_TRIALS * (1 - centre) / (1 - points)
        hessian[:, diagonal, diagonal] -= up / points + down / (1 - points)
        prior = PRIOR_TRIALS * (np.log(points) @ centre + np.log1p(-points) @ (1 - centre))
        return value + prior, gradient + up - down, hessian

    return maximise(objective, np.tile(centre, (1, len(counts), 1)), EDGE, 1 - EDGE, progress=progress)


def _starts_near(estimate: Floats, samples: int) -> Floats:
    # The second start is the way out of a corner where one parameter at 0 makes another irrelevant.
    starts = np.array([estimate, np.clip(estimate, 0.3, 0.7)])
    return np.repeat(starts[:, None, :], samples, axis=1)
