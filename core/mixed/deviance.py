"""The deviance and its exact gradient: Laplace's approximation for binary rows, exact for normal rows.

Every model has the predictor η = β_c + a_c·u + b_c·v, with standard normal u and v for the two factors.
They share one (terms, levels) array of *modes*, which is zero where a term is not of a level's factor.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .grid import Tile
from .structure import Design
from .system import System

SETTLED = 1e-12  # deviance that the modes leave ungained, when it is to be of no account
_ROUNDING = 1e-9  # below it, a step that gains no less than the last has met rounding error
_MOST_NEWTON_STEPS = 100
# The share of that deviance left after a step, above which H is worth factoring again.
_SLOW, _SLOW_IF_WIDE, _WIDE = 0.02, 0.3, 200  # a wide tile takes as long to factor as many steps


@dataclass(frozen=True)
class Point:
    """The model evaluated at one parameter vector."""

    vector: Floats
    deviance: float
    gradient: Floats
    modes: Floats  # spherical
    mode_variances: list[Floats]  # for each factor: (levels, terms, terms), spherical
    system: System
    slack: float  # the most deviance that the modes left ungained


def evaluate(design: Design, vector: Floats, near: Point | None = None, slack: float = SETTLED) -> Point:
    """Raises ArithmeticError or LinAlgError where the parameters are too wild to evaluate."""
    design.pulse()
    with np.errstate(over="raise", invalid="raise", divide="raise", under="ignore"):
        return _Evaluation(design, vector).run(near, slack)


def cross_products(design: Design, weights: Floats) -> Floats:
    """X' W X for each fixed term, from (rows, levels) weights."""
    between = design.cells.membership
    by_term = design.fixed.T @ weights[:, design.cells.spans[0]]
    return np.array([between.T * each @ between for each in by_term])


def fixed_information(design: Design, point: Point) -> Floats:
    """X' V⁻¹ X: the information on the fixed effects when the variances are known."""
    cells, system, (terms, groups) = design.cells, point.system, design.fixed_shape
    loadings = design.terms @ design.unpack(point.vector).root
    information = np.zeros((terms, groups, terms, groups))
    np.einsum("igih->igh", information)[...] = cross_products(design, system.margins)
    by_group = []
    for member in cells.membership.T:
        margins = system.margins
        if (member != 1).any():
            inside = np.zeros(margins.shape)
            inside[:, cells.spans[0]] = member
            margins = margins * inside + design.grid.crossed(system.weights, inside)
        by_group.append(margins)
    for term, group in np.ndindex(terms, groups):
        column = (loadings.T * design.fixed[:, term]) @ by_group[group]
        effects = loadings @ system.solve(column)
        information[term, group] -= design.fixed.T @ np.vecdot(by_group, effects).T
    return information.reshape(design.fixed_size, -1)


class _Evaluation:
    def __init__(self, design: Design, vector: Floats) -> None:
        self.design, self.cells, self.grid, self.vector = design, design.cells, design.grid, vector
        fixed, root, self.log_sd = design.unpack(vector)
        self.loadings = design.terms.dot(root)
        self.offset = design.fixed.dot(fixed).dot(self.cells.membership.T)
        self.binary = slice(self.cells.binary_rows)
        self.normal = slice(self.cells.binary_rows, None)
        self.precision = float(np.exp(-2 * self.log_sd))

    def run(self, near: Point | None, slack: float) -> Point:
        """Both results are corrected, to first order, for the pull that is left on the modes."""
        cells, binary, normal = self.cells, self.binary, self.normal
        system, pull, slack = self._find_modes(near, slack)
        inverse = system.invert(cells.binary_rows, lambda tile: self._tilt(system, tile))
        deviance = system.log_det + float(np.vdot(self.modes, self.modes))
        slopes, by_loading, by_log_sd = -2 * self.residuals, inverse.log_det_slopes, 0.0
        if cells.has_normal:
            squares = cells.normal_squares(self.predictor, self.residuals / self.precision) * self.precision
            deviance += squares + cells.normal_observations * (np.log(2 * np.pi) + 2 * self.log_sd)
            # Scaling the normal rows' loadings up acts on H as scaling their residual SD down.
            through_h = float(np.vdot(by_loading[normal], self.loadings[normal]))
            by_log_sd = 2 * (cells.normal_observations - squares) - through_h
        if cells.binary_rows:
            # The weights follow η, and the modes follow the parameters; log det H follows both.
            response = system.solve(self.loadings[binary].T.dot(inverse.leverages) - 2 * pull)
            deviance += self._binary_misfit() + float(np.vdot(response, pull))
            effects = self.loadings.dot(response)
            slopes[binary] += inverse.leverages
            slopes -= system.margins * effects + self.grid.crossed(system.weights, effects)
            by_loading += self.residuals.dot(response.T)
            by_log_sd -= 2 * float(np.vdot(self.residuals[normal], effects[normal]))
        design = self.design
        by_root = design.terms.T.dot(by_loading + slopes.dot(self.modes.T))
        by_fixed = design.fixed.T.dot(slopes[:, cells.spans[0]].dot(cells.membership))
        gradient = design.pack(by_fixed, design.axes.T.dot(by_root), by_log_sd)
        return Point(self.vector, deviance, gradient, self.modes, inverse.blocks, system, slack)

    def _move_to(self, modes: Floats) -> None:
        """Set each level's share of η, the binary cells' chances, and the weighted residuals' margins."""
        cells, grid, binary, normal = self.cells, self.grid, self.binary, self.normal
        self.modes, self.predictor = modes, self.loadings.dot(modes)
        self.predictor[:, cells.spans[0]] += self.offset
        fitted = np.zeros(self.predictor.shape)
        if cells.binary_rows:
            odds = grid.split(np.exp(-self.predictor[binary]))  # so that the cells need no exponential

            def chances(tile: Tile) -> Floats:
                against = tile.per_cell(np.multiply, odds)
                against += 1
                return np.reciprocal(against, out=against)

            self.chances, into = grid.remembering(chances), grid.split(fitted[binary])
            for tile in grid.tiles:
                tile.add(tile.margins(tile.count[binary] * self.chances(tile)), into)
        if cells.has_normal:
            own = self.predictor[normal]
            fitted[normal] = cells.counts[normal] * own + grid.crossed(lambda tile: tile.count[normal], own)
        self.residuals = np.subtract(cells.totals, fitted, out=fitted)
        if cells.has_normal:
            self.residuals[normal] *= self.precision

    def _factor(self) -> System:
        binary, precision = self.binary, self.precision
        chances = self.chances if self.cells.binary_rows else None

        def weights(tile: Tile) -> Floats:
            cells: Floats = tile.count * precision
            if chances:
                chance, own = chances(tile), cells[binary]
                np.multiply(tile.count[binary], chance, out=own)
                own *= 1 - chance
            return cells

        return System(self.design, self.grid.remembering(weights), self.loadings)

    def _tilt(self, system: System, tile: Tile) -> Floats:
        """The slope of each binary weight in η."""
        return system.weights(tile)[self.binary] * (1 - 2 * self.chances(tile))

    def _find_modes(self, near: Point | None, slack: float) -> tuple[System, Floats, float]:
        """Newton's method, on the last H that was factored for as long as that gains quickly.

        Returns H at the modes, the pull left on them, and the most deviance that it could gain.
        """
        self._move_to(near.modes if near else np.zeros(self.design.own.shape))
        fresh = near is None or not self.cells.binary_rows
        system, last_gain = self._factor() if fresh or not near else near.system, 0.0
        wide = self.grid.tiles[0].count.shape[2] > _WIDE
        for _ in range(_MOST_NEWTON_STEPS):
            pull = (self.loadings.T.dot(self.residuals) - self.modes) * self.design.own
            if (
                fresh and self.cells.binary_rows and (most := float(np.vdot(pull, pull))) < slack
            ):  # H is at least I
                return system, pull, most
            step = system.solve(pull)
            if not self.cells.binary_rows:  # the deviance is quadratic in the modes
                self._move_to(self.modes + step)
                return system, pull, 0.0
            gain = float(np.vdot(pull, step))
            if fresh and (gain < slack or 0 < last_gain / 2 < gain < _ROUNDING):
                return system, pull, min(gain, slack)
            change = 2 * float(np.abs(self.loadings[self.binary].dot(step)).max())
            # A weight changes by at most exp(change), so a step shortened this much always descends.
            self._move_to(self.modes + (step * (np.log1p(change) / change) if change > 3 else step))
            measured = bool(last_gain) and not fresh
            left = gain / last_gain if measured else change**2 / 50
            fresh, last_gain = left > (_SLOW_IF_WIDE if wide else _SLOW) or gain * left < slack / 4, gain
            fresh &= measured or not wide or gain < slack
            if fresh:
                del system
                system = self._factor()
        raise ArithmeticError("the random effects did not settle")

    def _binary_misfit(self) -> float:
        """-2 log p(y | modes). y log μ + (n - y) log(1 - μ) = n log μ - (n - y) η, and η is additive."""
        cells, binary = self.cells, self.binary
        logs = sum(float(np.vdot(tile.count[binary], np.log(self.chances(tile)))) for tile in self.grid.tiles)
        errors = cells.counts[binary] - cells.totals[binary]
        linear = float(np.vdot(errors, self.predictor[binary]))
        return 2 * (linear - logs)
