"""Block elimination of H = I + Σ w z z', the curvature of the deviance in the spherical random effects.

For a cell in row c, z holds the loading a_c at its major level and b_c at its minor level. The major part
of H is block diagonal, so it is eliminated tile by tile, at a cost linear in its levels.
Small matrices are multiplied with `dot`, which takes half as long to call as `@`.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .grid import PerCell, Tile
from .schur import Schur, diagonal_blocks
from .structure import Design


class Inverse(NamedTuple):
    """The parts of H⁻¹ that the gradient and the conditional variances need."""

    blocks: list[Floats]  # on the diagonal, for participants and for stimuli: (levels, terms, terms)
    log_det_slopes: Floats  # (rows, terms): the derivative of log det H in the loadings, at fixed weights
    leverages: Floats  # (binary rows, levels): the margins of z' H⁻¹ z, times each cell's `tilt`


class System:
    def __init__(self, design: Design, weights: PerCell, loadings: Floats) -> None:
        self.grid = grid = design.grid
        self.weights = weights
        self._terms = design.term_spans[grid.side], design.term_spans[1 - grid.side]
        self._a, self._b = a, b = [loadings[:, own].copy() for own in self._terms]
        q, r = a.shape[1], b.shape[1]
        self._aa, self._bb = outer_rows(a), outer_rows(b)
        self._ab = (a.T[:, None] * b.T).reshape(q, -1)
        self.margins = np.zeros(design.cells.counts.shape)
        into = grid.split(self.margins)
        self._own = np.empty((q, q, into[0].shape[1]))  # the inverses of the major blocks
        self._schur, self.log_det = Schur(grid, r, into[1].shape[1]), 0.0
        for tile in grid.tiles:
            cells = weights(tile)
            major, minor = margins = tile.margins(cells)
            tile.add(margins, into)
            whiten, log_det = inverse_roots(self._aa.T.dot(major).reshape(q, q, -1))
            self.log_det += log_det
            self._own[..., tile.major] = np.einsum("kip,kjp->ijp", whiten, whiten)
            coupling = self._coupling(self._mixing(whiten), cells)
            left = coupling.T.dot(coupling).reshape(r, minor.shape[1], r, minor.shape[1])
            np.negative(left, out=left)
            diagonal_blocks(left)[...] += minor.T.dot(self._bb).reshape(-1, r, r)
            self._schur.add(tile, left)
        self._schur.factor()
        self.log_det += self._schur.log_det

    def _mixing(self, blocks: Floats) -> Floats:
        """Each (q, q, major) block times a_c b_c', as (major, q * r, rows)."""
        q, _, major = blocks.shape
        mixing: Floats = blocks.transpose(2, 0, 1).reshape(-1, q).dot(self._ab)
        return mixing.reshape(major, -1, len(self._a))

    def _coupling(self, mixing: Floats, cells: Floats) -> Floats:
        """A tile's off-diagonal part of H, behind its blocks: (major * q, r * minor)."""
        return np.asarray((mixing @ cells.transpose(1, 0, 2)).reshape(len(mixing) * len(self._own), -1))

    def solve(self, right: Floats) -> Floats:
        """H⁻¹ times a (terms, levels) vector."""
        spans, tiles, solution = self.grid.spans, self.grid.tiles, np.zeros(right.shape)
        major, minor = right[self._terms[0], spans[0]], right[self._terms[1], spans[1]]
        effects = self._a.dot(np.einsum("ijp,jp->ip", self._own, major))
        sums = np.zeros((len(effects), minor.shape[1]))
        for tile in tiles:
            sums[:, tile.minor] += np.vecmat(effects[:, tile.major], self.weights(tile))
        solution[self._terms[1], spans[1]] = minor = self._schur.solve(minor - self._b.T.dot(sums))
        sums = self._b.dot(minor)
        for tile in tiles:
            effects[:, tile.major] = np.matvec(self.weights(tile), sums[:, tile.minor])
        solution[self._terms[0], spans[0]] = np.einsum(
            "ijp,jp->ip", self._own, major - self._a.T.dot(effects)
        )
        return solution

    def invert(self, binary_rows: int, tilt: PerCell) -> Inverse:
        grid, a, b = self.grid, self._a, self._b
        (rows, q), r = a.shape, b.shape[1]
        margins, leverages = grid.split(self.margins), np.zeros_like(self.margins[:binary_rows])
        major, minor = np.empty((margins[0].shape[1], q, q)), np.empty((margins[1].shape[1], r, r))
        inverse_over, crossed = self._schur.invert(minor), np.zeros((q, r, rows))

        def add(tile: Tile) -> None:
            cells, own, local = self.weights(tile), self._own[..., tile.major], inverse_over(tile)
            mixing, (_, height, width) = self._mixing(own), cells.shape
            across = self._coupling(mixing, cells).dot(local.reshape(r * width, r * width))
            across = across.reshape(height, q * r, width)  # the off-diagonal blocks of H⁻¹, negated
            weighted = across @ cells.transpose(1, 2, 0)
            crossed[...] += weighted.sum(axis=0).reshape(q, r, rows)
            blocks = weighted.reshape(height, q, -1) @ mixing.reshape(height, q, -1).mT
            major[tile.major] = blocks = blocks + own.transpose(2, 0, 1)
            if binary_rows:
                each = (-2 * self._ab.reshape(q * r, rows).T[:binary_rows]) @ across
                each += blocks.reshape(height, -1).dot(self._aa[:binary_rows].T)[:, :, None]
                each += self._bb[:binary_rows].dot(minor[tile.minor].reshape(width, r * r).T)
                tilted = tilt(tile)
                tilted *= each.transpose(1, 0, 2)
                tile.add(tile.margins(tilted), grid.split(leverages))

        for tile in grid.tiles:
            add(tile)
        slopes = np.empty((rows, q + r))
        for side, (blocks, own, other) in enumerate(((major, a, b), (minor, b, a))):
            summed = (margins[side] @ blocks.reshape(len(blocks), -1)).reshape(rows, own.shape[1], -1)
            slopes[:, self._terms[side]] = np.matvec(summed, own) - np.vecmat(other, crossed.T)
            crossed = crossed.transpose(1, 0, 2)
        return Inverse([minor, major] if grid.side else [major, minor], 2 * slopes, leverages)


def outer_rows(loading: Floats) -> Floats:
    return (loading[:, :, None] * loading[:, None, :]).reshape(len(loading), -1)


def inverse_roots(blocks: Floats) -> tuple[Floats, float]:
    """Inverse Cholesky factors of I + each (terms, terms, levels) block, and their total log determinant.

    Elimination across the whole batch at once is several times faster than LAPACK block by block.
    """
    terms = len(blocks)
    work = np.zeros((terms, 2 * terms, blocks.shape[2]))
    work[:, :terms] = blocks
    for term, line in enumerate(work):
        line[term::terms] += 1
        line /= np.sqrt(line[term])
        if term + 1 < terms:
            work[term + 1 :] -= line[term + 1 : terms, None] * line
    return work[:, terms:], 2 * float(np.log(work.diagonal()).sum())
