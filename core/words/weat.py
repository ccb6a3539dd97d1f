"""The WEAT of Caliskan, Bryson & Narayanan (2017): word scores, effect size and test, and an interval."""

from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from .embedding import Embedding
from .pairs import ConceptWords

PERMUTATIONS = 20_000  # every split of the words is tried when there are no more than this
_PAIRS_PER_PASS = 64
_USES_PER_PASS = 4096


def _counted(embedding: Embedding, uses: ConceptWords) -> Flags:
    """The uses that stand for their list: its known words, or its name if it has none."""
    known = embedding.known[uses.word]
    return np.asarray(
        known & (~uses.is_label | (uses.sums(known & ~uses.is_label).ravel()[uses.concept] == 0))
    )


def leanings(embedding: Embedding, uses: ConceptWords) -> Floats:
    """A target word's mean cosine with Y's attribute less that with X's; an attribute's, with Y less X."""
    from scipy.sparse import csr_array

    known, counted = embedding.known[uses.word], _counted(embedding, uses)
    sizes = uses.sums(counted)
    # A mean of cosines with unit vectors is the product with their mean, so two lists make one axis.
    weights = counted * np.where(uses.side % 2, 1, -1) / sizes.ravel()[uses.concept].clip(min=1)
    role = uses.side // 2
    shape = (2 * uses.pair_count, len(uses.distinct))
    axes = csr_array((weights, (role * uses.pair_count + uses.pair, uses.word)), shape)
    faced = (1 - role) * uses.pair_count + uses.pair
    matrix, scores = embedding.matrix.astype(np.float64), np.empty(len(faced))
    for part in np.array_split(np.argsort(faced, kind="stable"), 1 + len(faced) // _USES_PER_PASS):
        rows, at = np.unique(faced[part], return_inverse=True)
        scores[part] = np.einsum("ij,ij->i", matrix[uses.word[part]], (axes[rows] @ matrix)[at])
    has_axis = (sizes[::2] * sizes[1::2]).ravel()[faced] > 0
    return np.where(known & has_axis, scores, np.nan)


def effect_intervals(embedding: Embedding, uses: ConceptWords, wanted: Flags) -> Floats:
    """Two rows: the 95% interval of each wanted pair's effect size, over other words for all four lists.

    It is a jackknife on Fisher's z. Cosines are skewed where the effect is large, so an interval from normal
    theory is too narrow there.
    """
    from scipy.special import stdtrit

    counted = np.flatnonzero(_counted(embedding, uses))
    words = uses.word[counted[np.argsort(uses.concept[counted], kind="stable")]]
    sizes = np.bincount(uses.concept[counted], minlength=4 * uses.pair_count).reshape(4, -1)
    starts = sizes.cumsum().reshape(4, -1) - sizes
    usable = np.flatnonzero(wanted & (sizes[:2].min(axis=0) >= 2) & (sizes[2:].min(axis=0) >= 1))
    z, variances = np.full(uses.pair_count, np.nan), np.zeros(sizes.shape)
    with np.errstate(divide="ignore", invalid="ignore"):
        for _, alike in pd.Series(usable).groupby(list(sizes[:, usable])):
            counts = sizes[:, alike.iloc[0]]
            side = np.repeat(np.arange(4), counts)
            place = np.arange(len(side)) - (counts.cumsum() - counts)[side]
            step = max(1, _USES_PER_PASS // len(side))
            for pairs in np.split(alike.to_numpy(), range(step, len(alike), step)):
                vectors = embedding.matrix[words[starts[:, pairs].T[:, side] + place]].astype(np.float64)
                cosines = vectors[:, side < 2] @ vectors[:, side >= 2].transpose(0, 2, 1)
                z[pairs], variances[:, pairs] = _jackknife(cosines, counts)
        variance = variances.sum(axis=0)
        freedom = variance**2 / (variances**2 / (sizes - 1).clip(min=1)).sum(axis=0)
        # Where one word makes all the spread, nothing can be ruled out.
        reach = np.nan_to_num(stdtrit(freedom, 0.975) * np.sqrt(variance), nan=np.inf)
        limits = np.tanh(np.where(np.isfinite(z), z, np.nan) + np.outer([-1, 1], reach))
        balance: Floats = np.sqrt(sizes[0] * sizes[1])
        scaled: Floats = limits * sizes[:2].sum(axis=0) / balance
        return scaled


def _jackknife(cosines: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """From pairs x targets x attributes: Fisher's z of each pair, and each list's part of its variance."""
    count_x, count_y, count_a, _ = counts
    total = count_x + count_y

    def fisher(difference: Floats, squares: Floats, words: int) -> Floats:
        """Of the correlation between a word's score and its list, to which Caliskan's d is proportional."""
        spread = np.sqrt(np.where(squares > 1e-16, squares, 0) / (words - 2))
        return np.asarray(np.arcsinh(difference / spread * np.sqrt(count_x * count_y) / total))

    def summed(scores: Floats) -> tuple[Floats, Floats]:
        x, y = scores[:, :count_x], scores[:, count_x:]
        return y.mean(axis=1) - x.mean(axis=1), count_x * x.var(axis=1) + count_y * y.var(axis=1)

    def shifts(values: Floats, axis: int) -> Floats:
        """How far the mean falls without each value."""
        return np.asarray((values - values.mean(axis, keepdims=True)) / max(values.shape[axis] - 1, 1))

    a, b = cosines[..., :count_a], cosines[..., count_a:]
    scores = b.mean(axis=2, keepdims=True) - a.mean(axis=2, keepdims=True)
    difference, squares = summed(scores)
    without_each = []
    for sign, own in ((1, scores[:, :count_x, 0]), (-1, scores[:, count_x:, 0])):
        shift, count = shifts(own, 1), own.shape[1]
        lost = count * (count - 1) * shift**2
        without_each.append(fisher(difference + sign * shift, squares - lost, total - 1))
    for sign, own in ((1, a), (-1, b)):
        without_each.append(fisher(*summed(scores + sign * shifts(own, 2)), total))
    variances = [(each.shape[1] - 1) * each.var(axis=1) for each in without_each]
    return fisher(difference, squares, total)[:, 0], np.array(variances)


def weat_tests(scores: Floats, concepts: Ints, pair_count: int, seed: int = 0) -> pd.DataFrame:
    """Test each pair's words. `concepts` numbers each score's set: X of pair i is i, and Y is pair_count + i.

    `effect_size` is the mean of Y less that of X, over the SD of all their words. `p` is two-sided;
    `p_one_sided` is Caliskan's test that Y is the nearer to the good words. Each set needs two words.
    """
    ordered = scores[np.argsort(concepts, kind="stable")]
    sizes = np.bincount(concepts, minlength=2 * pair_count)
    starts = np.cumsum(sizes) - sizes
    size_x, size_y = sizes.reshape(2, -1)
    results = np.full((pair_count, 3), np.nan)
    for count_x, count_y in set(zip(size_x.tolist(), size_y.tolist(), strict=True)):
        if min(count_x, count_y) < 2:
            continue
        contrasts, exact = _contrasts(min(count_x, count_y), max(count_x, count_y), seed)
        alike = np.flatnonzero((size_x == count_x) & (size_y == count_y))
        for pairs in np.array_split(alike, 1 + len(alike) // _PAIRS_PER_PASS):
            x = ordered[starts[pairs, None] + np.arange(count_x)]
            y = ordered[starts[pair_count + pairs, None] + np.arange(count_y)]
            results[pairs] = _test(x, y, contrasts, exact)
    return pd.DataFrame(results, columns=["effect_size", "p", "p_one_sided"])


def _contrasts(smaller: int, larger: int, seed: int) -> tuple[Floats, bool]:
    """Words x splits: weights that give the mean of the smaller set less that of the larger."""
    total = smaller + larger
    weights = np.full(total, -1 / larger)
    if comb(total, smaller) > PERMUTATIONS:
        weights[:smaller] = 1 / smaller
        return np.random.default_rng(seed).permuted(np.tile(weights, (PERMUTATIONS, 1)), axis=1).T, False
    chosen = np.array(list(combinations(range(total), smaller)))
    splits = np.tile(weights, (len(chosen), 1))
    np.put_along_axis(splits, chosen, 1 / smaller, axis=1)
    return splits.T, True


def _test(x: Floats, y: Floats, contrasts: Floats, exact: bool) -> Floats:
    pooled = np.sort(np.hstack([x, y]), axis=1)  # so that the order of the words cannot change p
    observed = (y.mean(axis=1) - x.mean(axis=1))[:, None]
    shuffled = (pooled if y.shape[1] <= x.shape[1] else -pooled) @ contrasts
    rounding = 1e-12
    as_extreme = np.count_nonzero(np.abs(shuffled) >= np.abs(observed) - rounding, axis=1)
    as_high = np.count_nonzero(shuffled >= observed - rounding, axis=1)
    itself = 0 if exact else 1  # random splits may miss the observed one, which always counts
    spread = pooled.std(axis=1, ddof=1)
    effect_size = observed[:, 0] / np.where(spread > rounding, spread, np.nan)
    shares = (np.column_stack([as_extreme, as_high]) + itself) / (contrasts.shape[1] + itself)
    return np.column_stack([effect_size, shares])
