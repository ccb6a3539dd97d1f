"""Where the search starts and how it is scaled, both from treating each factor as if it stood alone."""

import numpy as np

from ..arrays import Flags, Floats, pieces
from .deviance import Point, cross_products, fixed_information
from .structure import Design
from .system import inverse_roots, outer_rows

# Starting variance over sampling variance. Zero is a stationary point, so the search never starts there.
_LEAST_SIGNAL = 0.1
_MOST_LOG_ODDS_VARIANCE = 1.5
_SUREST = 1e-6  # a covariate can carry a share past 0 or 1
_LOGIT_ATTENUATION = 0.346  # Zeger, Liang & Albert (1988)


def moment_estimates(design: Design) -> Floats:
    """Also turns the design's axes to these covariances' own, strongest first.

    A variance that the data do not want then fades along one coordinate, and not along a curved valley.
    """
    cells, people = design.cells, design.cells.spans[0]
    binary, normal = slice(cells.binary_rows), slice(cells.binary_rows, None)
    totals = design.fixed.T @ (cells.totals[:, people] @ cells.membership)
    mean = np.linalg.solve(cross_products(design, cells.counts), totals[..., None])[..., 0]
    expected = np.zeros(cells.counts.shape)
    expected[:, people] = design.fixed @ mean @ cells.membership.T
    expected[binary, people] = expected[binary, people].clip(_SUREST, 1 - _SUREST)

    def summed(values: Floats) -> Floats:
        return cells.counts * values + design.grid.crossed(lambda tile: tile.count, values)

    residuals = cells.totals - summed(expected)
    weights, total = summed(expected * (1 - expected)) if cells.binary_rows else cells.counts.copy(), 1.0
    if cells.has_normal:
        total = cells.normal_squares(expected, residuals) / cells.normal_observations
        residuals[normal] /= total
        weights[normal] = cells.counts[normal] / total

    root = np.zeros(design.free.shape)
    for factor in design.factors:
        root[design.block(factor)] = _moment_root(design, factor, residuals, weights)
    spread = np.square(design.terms @ root).sum(axis=1)
    if cells.binary_rows:
        logistic = design.is_binary(design.fixed)
        widening = np.sqrt(1 + _LOGIT_ATTENUATION * (spread @ design.fixed) / design.fixed.sum(axis=0))
        shares = (cells.membership @ mean[logistic].T).clip(_SUREST, 1 - _SUREST)
        log_odds = np.linalg.lstsq(cells.membership, np.log(shares / (1 - shares)))[0]
        mean[logistic] = log_odds.T * widening[logistic, None]
    residual = max(total - spread[normal].mean(), total / 10) if cells.has_normal else 1.0
    lengths = np.linalg.norm(root, axis=0)
    np.divide(root, lengths, out=design.axes, where=lengths > 0)
    return design.pack(np.asarray(mean, dtype=float), np.diag(lengths), np.log(residual) / 2)


def _moment_root(design: Design, factor: int, residuals: Floats, weights: Floats) -> Floats:
    free = design.free[design.block(factor)]
    residuals, weights = design.by_term(factor, residuals), design.by_term(factor, weights)
    total = weights.sum(axis=1)
    covariance = (residuals @ residuals.T - np.diag(total)) / (weights @ weights.T)
    scale = np.sqrt(total / weights.shape[1])[:, None]
    values, vectors = np.linalg.eigh(covariance * (free | free.T) * scale * scale.T)
    root: Floats = (vectors * np.sqrt(np.maximum(values, _LEAST_SIGNAL)) / scale)[:, ::-1]
    if design.independent:  # each axis must stay with its response
        root[...] = np.linalg.cholesky(root @ root.T)
    binary = design.binary_terms[design.term_spans[factor]]
    root /= np.sqrt(np.maximum(np.vecdot(root, root) * binary / _MOST_LOG_ODDS_VARIANCE, 1))[:, None]
    return root


def rough_hessian(design: Design, point: Point) -> Floats:
    """A positive definite stand-in for the deviance's Hessian, from the expected information."""
    hessian, start = np.zeros((design.size, design.size)), design.fixed_size
    hessian[:start, :start] = 2 * fixed_information(design, point)
    fixed, root, _ = design.unpack(point.vector)
    for factor in design.factors:
        own, weights = design.block(factor), design.by_term(factor, point.system.margins)
        part = _root_information(design.free[own], design.axes[own], root[own], weights)
        hessian[start : start + len(part), start : start + len(part)] = part
        start += len(part)
    if design.cells.has_normal:
        hessian[-1, -1] = 4 * design.cells.normal_observations
    if design.cells.binary_rows:
        shear = _shear(design, point, fixed, root)
        return np.asarray(shear.T @ hessian @ shear)
    return hessian


def _shear(design: Design, point: Point, fixed: Floats, root: Floats) -> Floats:
    """How the share correct follows the parameters: it falls with the variance that the modes miss.

    The weights are approximate, and only save steps.
    """
    missed = np.zeros(root.shape)
    for factor in design.factors:
        variance = point.mode_variances[factor].mean(axis=0)
        missed[design.block(factor)] = 2 * variance - variance @ variance
    row, column = np.nonzero(design.free)
    widening = (design.terms @ design.axes)[:, row] * (design.terms @ root @ missed)[:, column]
    by_term = design.fixed.T @ widening / design.fixed.sum(axis=0)[:, None]
    growth = np.tanh(fixed / 2) * design.is_binary(design.fixed)[:, None]
    shear = np.eye(design.size)
    shear[: design.fixed_size, design.root_span] = -(growth[:, :, None] * by_term[:, None]).reshape(
        -1, len(row)
    )
    return shear


def _root_information(free: Flags, axes: Floats, root: Floats, weights: Floats) -> Floats:
    size, unit = len(root), np.eye(len(root))
    products = np.zeros((size,) * 4)
    for some in pieces(weights.shape[1]):
        own = weights[:, some]
        whiten, _ = inverse_roots((outer_rows(root).T @ own).reshape(size, size, -1))
        whitened = root @ whiten * own
        precisions = unit[:, :, None] * own - np.einsum("kip,kjp->ijp", whitened, whitened)
        precisions = precisions.reshape(size * size, -1)
        products += (precisions @ precisions.T).reshape(products.shape)
    row, column = np.nonzero(free)
    half = axes.T[row][:, :, None] * root.T[column][:, None, :]
    changes = (half + half.mT).reshape(len(row), size * size)
    information = changes @ products.transpose(1, 2, 0, 3).reshape(size * size, -1) @ changes.T
    # The information vanishes with the variance, where the curvature is of the size of the score's noise.
    squares = outer_rows(axes.T)
    noise = np.sqrt(np.vecdot(squares @ products.reshape(size * size, -1), squares))[row]
    return np.asarray(information + np.diag(noise**2 / (noise + information.diagonal())))
