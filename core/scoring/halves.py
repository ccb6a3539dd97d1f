"""Thousands of random halves at once.

Block sums are linear in the 0/1 mask of a half. So each person's trials are shuffled once, and one
product with a matrix of random masks gives everyone's sums in every split.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import CORES, Flags, Floats, Ints, on_cores, one_blas_thread, pieces
from ..progress import Progress, silent
from ..trials import Trials
from .algorithms import Algorithm
from .parts import d_of_parts, latency_key, summed_latencies

# Single precision is twice as fast, and moves a half's D by about 1e-6 once latencies are centred.
Singles = NDArray[np.float32]
Masks = dict[tuple[int, int], Singles]

# A tile of people, and how many of their splits are drawn at once. Other sizes would give other splits.
_PEOPLE, _CELLS = 128, 12_288
_DRAWS = 8  # of such splits at a time, since threads gain nothing on shorter work
_TILES = 64  # that are held at a time, so that memory does not grow with the study


@dataclass(frozen=True)
class _Run:
    """One block's trials, for those people of a tile who have equally many."""

    block: int
    people: Ints | slice
    places: NDArray[Any]  # (person, trial): places in the block, shuffled within each person


class Halver:
    """One measure's trials, ready to be halved within each block. `people` says whose."""

    def __init__(self, trials: Trials, people: Flags, seed: int) -> None:
        self.trials, self.blocks = trials, 2 * trials.pairs
        self.rng = np.random.default_rng(seed)
        lengths = np.concatenate(trials.by_group(self._lengths))
        # People whose blocks are equally long share their masks, so they go side by side.
        chosen = np.flatnonzero(people)
        chosen = chosen[np.lexsort(lengths[chosen].T)]
        self.tiles = np.array_split(chosen, max(1, -(-len(chosen) // _PEOPLE)))
        self.runs = [list(self._runs(lengths[tile])) for tile in self.tiles]
        self.lengths = sorted({(run.block, run.places.shape[1]) for runs in self.runs for run in runs})

    def _lengths(self, trials: Trials) -> Ints:
        return np.bincount(trials.cell, None, len(trials.participants) * self.blocks).reshape(-1, self.blocks)

    def _runs(self, lengths: Ints) -> Iterator[_Run]:
        for block in range(self.blocks):
            distinct = np.unique(lengths[:, block])
            for length in distinct:
                who = slice(None) if len(distinct) == 1 else np.flatnonzero(lengths[:, block] == length)
                places = np.tile(np.arange(length), (len(lengths[who]), 1))
                yield _Run(block, who, self.rng.permuted(places, axis=1).astype(np.min_scalar_type(length)))

    def shuffled(self, tile: int) -> tuple[Trials, list[Ints]]:
        """A tile's trials, and for each run which of them it holds: (person, trial)."""
        trials = self.trials.among(self.tiles[tile])
        lengths, by_cell = self._lengths(trials), np.argsort(trials.cell, kind="stable")
        starts = np.cumsum(lengths).reshape(lengths.shape) - lengths
        return trials, [
            by_cell[starts[run.people, run.block][:, None] + run.places] for run in self.runs[tile]
        ]

    def masks(self, splits: int) -> Masks:
        """By block and length, (trial, split): 1 in the first half. An odd trial goes to either half."""
        masks = {}
        for block, length in self.lengths:
            mask = np.zeros((splits, length), dtype=np.intp)
            mask[:, : length // 2] = 1
            if length % 2:
                mask[:, -1] = self.rng.integers(2, size=splits)
            masks[block, length] = self.rng.permuted(mask, axis=1, out=mask).astype(np.float32).T
        return masks

    def batches(self, splits: int) -> Iterator[tuple[slice, Masks]]:
        """Some of the splits at a time, with their masks."""
        step = _CELLS // len(self.tiles[0])
        for own in pieces(splits, _DRAWS * step):
            drawn = [self.masks(min(step, splits - start)) for start in range(splits)[own][::step]]
            yield own, {run: np.hstack([masks[run] for masks in drawn]) for run in self.lengths}

    def sums(self, tile: int, terms: list[Singles], masks: Masks) -> Any:
        """Both halves' sums: (version, power, pair, condition, accuracy, half, person, split)."""
        (versions, _, kinds), splits = terms[0].shape[:3], next(iter(masks.values())).shape[1]
        sums = np.empty((versions, 3, self.blocks, kinds, 2, len(self.tiles[tile]), splits), dtype=np.float32)
        for run, own in zip(self.runs[tile], terms, strict=True):
            mask = masks[run.block, own.shape[-1]]
            whole = (own @ np.ones(len(mask), dtype=np.float32))[..., None]
            first, second = sums[:, :, run.block, :, 0], sums[:, :, run.block, :, 1]
            if isinstance(run.people, slice):
                np.matmul(own, mask, out=first)
                np.subtract(whole, first, out=second)
            else:
                first[..., run.people, :] = part = own @ mask
                second[..., run.people, :] = whole - part
        return sums.reshape(versions, 3, -1, 2, *sums.shape[3:])


def terms_of(trials: Trials, runs: list[Ints], *algorithms: Algorithm) -> list[Singles]:
    """For each run, what each trial adds: (version, power, accuracy, person, trial).

    The algorithms have one `latency_key`. Unless one of them needs it, accuracy is not told apart.
    """
    people = len(trials.participants)
    x = summed_latencies(trials, algorithms[0])
    kept = ~np.isnan(x[0])
    x[:, ~kept] = 0
    # No score changes when all of a person's latencies shift together.
    counts = np.bincount(trials.participant, kept, people).clip(1)
    x -= np.rint(np.bincount(trials.participant, x[0], people) / counts)[trials.participant]
    blind = all(each.is_blind for each in algorithms)
    kinds = [kept] if blind else [kept & ~trials.correct, kept & trials.correct]
    terms = np.empty((len(x), 3, len(kinds), len(trials)), dtype=np.float32)
    terms[:, 0] = kinds
    centred = x.astype(np.float32)[:, None]
    for power in (1, 2):
        np.multiply(terms[:, power - 1], centred, out=terms[:, power])
    return [terms.take(rows, axis=3) for rows in runs]


class _Tile:
    """Some people's trials, ready to be scored in any splits."""

    def __init__(self, halver: Halver, algorithms: Sequence[Algorithm], samples: Flags, tile: int) -> None:
        self.halver, self.tile, self.algorithms = halver, tile, algorithms
        self.counted = samples[..., halver.tiles[tile]].astype(np.float32)
        alike: dict[tuple[object, ...], list[int]] = {}
        for position, algorithm in enumerate(algorithms):
            alike.setdefault(latency_key(algorithm), []).append(position)
        shuffled = halver.shuffled(tile)
        self.terms = [(own, terms_of(*shuffled, *(algorithms[at] for at in own))) for own in alike.values()]

    def add_to(self, totals: Floats, masks: Masks) -> None:
        for positions, terms in self.terms:
            sums = self.halver.sums(self.tile, terms, masks)
            scores = d_of_parts(sums, [self.algorithms[at] for at in positions])
            for at, d in zip(positions, scores, strict=True):
                totals[at] += self.counted[at] @ _products(d)


def _totals(shape: tuple[int, ...], masks: Masks, tiles: list[_Tile]) -> Floats:
    """What each correlation sums: (algorithm, kind of sum, sample, split)."""
    totals = np.zeros(shape)
    for tile in tiles:
        tile.add_to(totals, masks)
    return totals


def half_correlations(
    trials: Trials,
    algorithms: Sequence[Algorithm],
    samples: Flags,
    splits: int,
    seed: int,
    progress: Progress = silent,
) -> Floats:
    """Pearson's r of the two halves' scores: (algorithm, sample, split).

    `samples` is (algorithm, sample, participant), and says who counts. Every algorithm and sample meets the
    same splits. Whoever lacks a score in one half is left out of that split.
    """
    totals = np.zeros((len(algorithms), 6, samples.shape[1], splits))
    if samples.any():
        halver = Halver(trials, np.asarray(samples.any(axis=(0, 1))), seed)
        state, count = halver.rng.bit_generator.state, len(halver.tiles)
        cores = CORES if splits * len(halver.tiles[0]) > _CELLS else 1
        with one_blas_thread():
            for some in pieces(count, _TILES):
                tiles = [_Tile(halver, algorithms, samples, tile) for tile in range(count)[some]]
                shares = [tiles[core::cores] for core in range(min(cores, len(tiles)))]
                halver.rng.bit_generator.state = state  # the same masks for every tile
                for own, masks in halver.batches(splits):
                    done = (some.start + len(tiles) * own.start / splits) / count
                    progress(done, f"Split {int(done * splits):,} of {splits:,}")
                    totals[..., own] += sum(on_cores(partial(_totals, totals[..., own].shape, masks), shares))
    n, x, y, xx, yy, xy = totals.swapaxes(0, 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        r = (n * xy - x * y) / np.sqrt((n * xx - x * x) * (n * yy - y * y))
    return np.where((n >= 3) & np.isfinite(r), r.clip(-1, 1), np.nan)


def _products(d: Floats) -> Any:
    """What a correlation sums over people, from scores of shape (half, person, split)."""
    products = np.empty((6, *d.shape[1:]), dtype=d.dtype)
    products[0] = scored = np.isfinite(d[0] + d[1])
    products[1:3] = d if scored.all() else np.where(scored, d, 0)
    np.square(products[1:3], out=products[3:5])
    np.multiply(products[1], products[2], out=products[5])
    return products
