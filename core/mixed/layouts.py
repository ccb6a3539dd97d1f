"""Ways to cut the cells into tiles, and what each would cost.

With few levels on one side, every tile has all of them. With many on both, it matters which side is
eliminated, and that people who saw the same set of stimuli share a tile.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Ints, pieces
from .grid import MOST_KEPT_CELLS, Grid, Index, Tile
from .observations import Observations

_MANY_LEVELS = 100
_PAIRS_IN_CACHE = 32_768
_TILE_HEIGHTS = (8, 16, 32, 64, 128, 256, 512, 1024)
_HUB = 4  # a level that meets this many times the usual number belongs to no one set

# Measured, in the time of one operation of a large matrix product.
_FOR_A_TILE, _FOR_A_CELL, _FOR_AN_ENTRY = 2.5e7, 750, 400


@dataclass(frozen=True, eq=False)
class Tiling:
    side: int  # 0 when participants are the major side
    majors: list[Index]  # of each tile
    minors: list[Index]  # likewise, private levels first
    shapes: Ints  # (3, tiles): the numbers of major, minor and private levels
    shared: Ints

    def unknowns(self, terms: tuple[int, int]) -> int:
        """The size of the largest matrix that is factored whole."""
        return terms[1 - self.side] * max(len(self.shared), int(self.shapes[1].max()))

    def operations(self, terms: tuple[int, int], rows: int) -> float:
        """Roughly the work of one evaluation."""
        q, r = terms[self.side], terms[1 - self.side]
        height, width, private = self.shapes.astype(float)
        tiles = (
            _FOR_A_TILE
            + _FOR_A_CELL * rows * height * width
            + (3 * q * height + _FOR_AN_ENTRY + 3 * r * private) * (r * width) ** 2
        )
        return float(tiles.sum()) + float(r * len(self.shared)) ** 3

    def fill(self, observations: Observations, rows: int, fullest: int) -> Grid:
        """Count the observations into tiles. No cell has more than `fullest`."""
        major_levels, minor_levels = observations.levels[:: -1 if self.side else 1]
        height, width, private = self.shapes
        starts = np.concatenate([[0], np.cumsum(rows * height * width)])
        small = bool(starts[-1] <= MOST_KEPT_CELLS)
        counts = np.zeros(starts[-1], dtype=float if small else np.min_scalar_type(fullest))
        tile_of, line = np.zeros((2, major_levels), dtype=np.intp)
        slot = np.zeros((len(height), minor_levels), dtype=np.min_scalar_type(width.max()))
        tiles = []
        for at, (majors, minors) in enumerate(zip(self.majors, self.minors, strict=True)):
            tile_of[majors], line[majors] = at, starts[at] + width[at] * np.arange(height[at])
            slot[at, minors] = np.arange(width[at])
            shared = (
                minors if isinstance(minors, slice) else np.searchsorted(self.shared, minors[private[at] :])
            )
            count = counts[starts[at] : starts[at + 1]].reshape(rows, height[at], width[at])
            tiles.append(Tile(majors, minors, int(private[at]), shared, count))
        for _, row, levels, _ in observations:
            major, minor = levels[self.side], levels[1 - self.side]
            tile = tile_of[major]
            cell = line[major] + row * (height * width)[tile] + slot.ravel()[tile * minor_levels + minor]
            np.add.at(counts, cell, counts.dtype.type(1))
        spans = slice(observations.levels[0]), slice(observations.levels[0], None)
        every = slice(None) if len(self.shared) == minor_levels else self.shared
        return Grid(self.side, (spans[self.side], spans[1 - self.side]), tiles, every, small)


def layouts_for(observations: Observations) -> list[Tiling]:
    levels = observations.levels
    if min(levels) < _MANY_LEVELS:
        return [_full(levels, int(levels[1] > levels[0]))]
    met = _pairs(observations)
    return [_full(levels, 0), _full(levels, 1), *_fitted(met, 0), *_fitted(met.T.tocsr(), 1)]


def _full(levels: tuple[int, int], side: int) -> Tiling:
    major, minor = levels[side], levels[1 - side]
    majors = pieces(major, max(_PAIRS_IN_CACHE // minor, min(2 * minor, _TILE_HEIGHTS[-1] * 5 // 4)))
    shapes = np.array([(min(some.stop, major) - some.start, minor, 0) for some in majors]).T
    return Tiling(side, [*majors], [slice(None)] * len(majors), shapes, np.arange(minor))


def _pairs(observations: Observations) -> Any:
    """A sparse matrix of which participants meet which stimuli."""
    from scipy.sparse import csr_array

    found = []
    for _, _, (participant, stimulus), _ in observations:
        pairs = np.sort(participant * observations.levels[1] + stimulus)
        is_new = np.diff(pairs, prepend=-1) > 0
        distinct = pairs[is_new]
        both = np.divmod(distinct, observations.levels[1])
        found.append(np.array(both, "i4"))
    participant, stimulus = np.concatenate(found, axis=1)
    return csr_array((np.ones(len(stimulus), dtype=bool), (participant, stimulus)), observations.levels)


def _fitted(met: Any, side: int) -> Iterator[Tiling]:
    """Tiles of several heights, each with only the minor levels that it meets."""
    from scipy.sparse import block_array, csr_array
    from scipy.sparse.csgraph import connected_components

    major, minor = met.shape
    meetings = np.bincount(met.indices, minlength=minor)
    links = met[:, meetings <= _HUB * np.median(meetings)]
    sets = connected_components(block_array([[None, links], [links.T, None]]), directed=False)[1][:major]
    order = np.argsort(sets, kind="stable")
    _, first, own, size = np.unique(sets[order], return_index=True, return_inverse=True, return_counts=True)
    for height in _TILE_HEIGHTS:
        tile = np.where(size[own] <= height, first[own], np.arange(major)) // height  # a small set is not cut
        bounds = np.append(np.flatnonzero(np.diff(tile, prepend=-1)), major)
        inside = csr_array((np.ones(major, dtype=bool), order, bounds)) @ met
        private = np.bincount(inside.indices, minlength=minor) == 1
        if inside.nnz > 0.9 * minor * inside.shape[0]:  # no better than full tiles, and nor are higher ones
            return
        minors = np.split(inside.indices.astype(np.intp), inside.indptr[1:-1])
        yield Tiling(
            side,
            [*np.split(order, bounds[1:-1])],
            [levels[np.argsort(~private[levels], kind="stable")] for levels in minors],
            np.array([np.diff(bounds), np.diff(inside.indptr), inside @ private.astype(np.intp)]),
            np.flatnonzero(~private),
        )
