"""What is left of H over the minor side, once the major side is eliminated.

Each tile's private levels are eliminated in turn, so only the shared levels are factored as a whole.
Matrices are (terms, levels, terms, levels), and vectors (terms, levels).
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotri, dpotrs

from ..arrays import Floats, Ints
from .grid import Grid, Tile


class _Front(NamedTuple):
    """A tile's private levels."""

    private: Ints
    inverse: Floats  # of their own block
    follow: Floats  # how they move with the tile's shared levels


class Schur:
    """I plus a matrix for each tile: `add` them all, then `factor`."""

    def __init__(self, grid: Grid, terms: int, levels: int) -> None:
        self.grid, self.terms, self.log_det = grid, terms, 0.0
        shared = levels if isinstance(grid.shared, slice) else len(grid.shared)
        self._matrix = np.zeros((terms, shared, terms, shared))
        self._fronts: dict[Tile, _Front] = {}

    def add(self, tile: Tile, matrix: Floats) -> None:
        if k := tile.private:
            assert not isinstance(tile.minor, slice)
            inverse = _inverse(self._factor(_flat(matrix[:, :k, :, :k])))
            across = _flat(matrix[:, :k, :, k:])
            front = self._fronts[tile] = _Front(tile.minor[:k], inverse, -inverse @ across)
            matrix = matrix[:, k:, :, k:]
            matrix = matrix + (across.T @ front.follow).reshape(matrix.shape)
        self._matrix[self._square(tile)] += matrix

    def factor(self) -> None:
        self._root = self._factor(_flat(self._matrix))

    def _factor(self, matrix: Floats) -> Floats:
        """The Cholesky factor of I + matrix, which it overwrites."""
        np.einsum("ii->i", matrix)[...] += 1
        root, failed = dpotrf(matrix.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("the Schur complement is not positive definite")
        self.log_det += 2 * float(np.log(root.diagonal()).sum())
        return np.asarray(root)

    def _square(self, tile: Tile) -> Any:
        """The index of a tile's shared levels in a matrix."""
        if isinstance(tile.shared, slice):
            return ...
        return np.ix_(*(np.arange(self.terms), tile.shared) * 2)

    def solve(self, right: Floats) -> Floats:
        """Overwrites `right` with the solution."""
        shared = right[:, self.grid.shared]
        for tile, front in self._fronts.items():
            shared[:, tile.shared] += (right[:, front.private].ravel() @ front.follow).reshape(self.terms, -1)
        if shared.size:
            shared = dpotrs(self._root, shared.reshape(-1, 1), lower=True)[0].reshape(shared.shape)
        right[:, self.grid.shared] = shared
        for tile, (private, inverse, follow) in self._fronts.items():
            own = inverse @ right[:, private].ravel() + follow @ shared[:, tile.shared].ravel()
            right[:, private] = own.reshape(self.terms, -1)
        return right

    def invert(self, blocks: Floats) -> Callable[[Tile], Floats]:
        """The inverse over any tile's levels. `blocks` gets the shared levels' (terms, terms) blocks."""
        whole = _inverse(self._root).reshape(self._matrix.shape)
        blocks[self.grid.shared] = diagonal_blocks(whole)

        def over(tile: Tile) -> Floats:
            shared: Floats = whole[self._square(tile)]
            if not (k := tile.private):
                return shared
            front, terms, width = self._fronts[tile], self.terms, tile.count.shape[2]
            across = front.follow @ _flat(shared)
            local = np.empty((terms, width, terms, width))
            local[:, :k, :, :k] = (front.inverse + across @ front.follow.T).reshape(terms, k, terms, k)
            local[:, :k, :, k:] = across.reshape(terms, k, terms, -1)
            local[:, k:, :, :k] = across.T.reshape(terms, -1, terms, k)
            local[:, k:, :, k:] = shared
            blocks[front.private] = diagonal_blocks(local)[:k]
            return local

        return over


def diagonal_blocks(matrix: Floats) -> Floats:
    """A writeable (levels, terms, terms) view."""
    blocks: Floats = np.einsum("isjs->sij", matrix)
    return blocks


def _flat(matrix: Floats) -> Floats:
    return matrix.reshape(matrix.shape[0] * matrix.shape[1], matrix.shape[2] * matrix.shape[3])


def _inverse(root: Floats) -> Floats:
    if not root.size:
        return root
    lower = dpotri(root, lower=True)[0]
    inverse: Floats = np.add(lower, lower.T, order="C")
    inverse.ravel()[:: len(inverse) + 1] /= 2
    return inverse
