"""Maximum likelihood with standard errors."""

from itertools import count

import numpy as np

from ..arrays import Floats, one_blas_thread
from ..progress import Progress, silent
from .cells import Cells
from .checks import check_estimable, check_noise, check_size
from .deviance import Point, evaluate, fixed_information
from .errors import Unfittable
from .result import Fit, RandomEffects
from .search import Minimum, minimise
from .start import rough_hessian
from .structure import Design, Structure

_DIFFERENCE_STEP = 3e-4  # in rough standard errors
_FLAT = 1e-3  # curvature, relative to the rough Hessian, below which a direction carries no information
_UNMEASURED = 1e-3  # the share of a fixed effect's variance that may rest on the search's own Hessian


def fit(
    cells: Cells, structure: Structure, *, small_sample: bool = False, progress: Progress = silent
) -> Fit:
    """Fit by maximum likelihood, or raise Unfittable.

    Standard errors are lme4's: from the full Hessian with a binary response, and given the variances with
    a normal one. `small_sample` adds what Satterthwaite's degrees of freedom need, as in lmerTest.
    """
    evaluations = count()
    design: Design = Design(
        cells, structure, lambda: progress(1 - 0.5 ** (next(evaluations) / design.size), "Fitting")
    )
    check_size(cells, structure)
    check_estimable(design)
    try:
        with one_blas_thread():
            return _describe(design, minimise(design), small_sample)
    except (ArithmeticError, np.linalg.LinAlgError) as error:
        raise Unfittable("numerical") from error


def _describe(design: Design, minimum: Minimum, small_sample: bool) -> Fit:
    cells, point, size = design.cells, minimum.point, design.fixed_size
    parameters = design.unpack(point.vector)
    residual_variance = float(np.exp(2 * parameters.log_sd)) if cells.has_normal else None
    if residual_variance is not None:
        check_noise(cells, residual_variance * cells.normal_observations)
    errors, covariance_errors = np.zeros((0, design.size)), np.zeros((0, size, size))
    if small_sample or (cells.binary_rows and (cells.has_normal or not minimum.converged)):
        errors, covariance_errors = _sampling_errors(design, point, small_sample)
    if not cells.binary_rows:
        fixed_covariance = _covariance_given_variances(design, point)
    else:
        of_fixed = errors[:, :size] if len(errors) else _fixed_errors(design, minimum)
        fixed_covariance = of_fixed.T @ of_fixed
    effects = [_random_effects(design, minimum, factor, errors) for factor in design.factors]
    return Fit(
        fixed=parameters.fixed.ravel(),
        fixed_covariance=fixed_covariance,
        fixed_covariance_errors=covariance_errors,
        participant=effects[0],
        stimulus=effects[1] if len(effects) > 1 else None,
        residual_variance=residual_variance,
        log_likelihood=-float(point.deviance) / 2,
        parameters=design.size,
        observations=cells.size,
        converged=minimum.converged,
        steps=minimum.steps,
    )


def _covariance_given_variances(design: Design, point: Point) -> Floats:
    return np.asarray(np.linalg.inv(fixed_information(design, point)), dtype=float)


def _nudge(design: Design, point: Point, axis: Floats) -> tuple[Point, Floats]:
    """A point a little way along an axis, and the Hessian times that axis."""
    nearby = evaluate(design, point.vector + _DIFFERENCE_STEP * axis, point)
    return nearby, (nearby.gradient - point.gradient) / _DIFFERENCE_STEP


def _one_se_changes(hessian: Floats) -> Floats:
    curvatures, directions = np.linalg.eigh((hessian + hessian.T) / 2)
    informative = curvatures > _FLAT
    return np.asarray((directions[:, informative] * np.sqrt(2 / curvatures[informative])).T)


def _sampling_errors(design: Design, point: Point, small_sample: bool) -> tuple[Floats, Floats]:
    """Independent one-SE changes of the parameters, and what each does to the fixed effects' covariance."""
    axes, size = np.linalg.inv(np.linalg.cholesky(rough_hessian(design, point))), design.fixed_size
    known = 0 if design.cells.binary_rows else size  # there the rough Hessian is exact for the fixed effects
    base = _covariance_given_variances(design, point) if small_sample else np.zeros((size, size))
    hessian, shifts = np.eye(design.size), np.zeros((design.size, size, size))
    for index in range(known, design.size):
        nearby, slope = _nudge(design, point, axes[index])
        hessian[index] = axes @ slope
        if small_sample:
            shifts[index] = (_covariance_given_variances(design, nearby) - base) / _DIFFERENCE_STEP
        del nearby
    hessian[:known, known:] = hessian[known:, :known].T
    mixing = _one_se_changes(hessian)
    return mixing @ axes, np.tensordot(mixing, shifts, 1) if small_sample else shifts[:0]


def _fixed_errors(design: Design, minimum: Minimum) -> Floats:
    """Those changes, for the fixed effects alone: the Hessian is measured only where it bears on them.

    By the search's own account the Hessian along these axes is I, and only the first few move a fixed
    effect. What that account misses shows as a tie to the other axes, which are then measured in turn.
    """
    axes, size = np.linalg.cholesky(minimum.inverse_hessian).T, design.fixed_size
    hessian = np.eye(design.size)
    for index in range(design.size):
        if index >= size:
            ties = np.linalg.solve(hessian[:index, :index], hessian[:index, index:])[:size]
            if np.vdot(ties, ties) < _UNMEASURED:
                break
            turn = np.linalg.svd(ties)[2]
            axes[index:], hessian[:index, index:] = turn @ axes[index:], hessian[:index, index:] @ turn.T
            hessian[index:, :index] = hessian[:index, index:].T
        hessian[index] = hessian[:, index] = axes @ _nudge(design, minimum.point, axes[index])[1]
    return np.asarray(_one_se_changes(hessian) @ axes[:, :size])


def _random_effects(design: Design, minimum: Minimum, factor: int, errors: Floats) -> RandomEffects:
    point, own = minimum.point, design.block(factor)
    root = design.unpack(point.vector).root[own]
    halves = np.array([design.unpack(error).root[own] @ root.T for error in errors]).reshape(-1, *root.shape)
    return RandomEffects(
        covariance=root @ root.T,
        modes=point.modes[own[0], design.cells.spans[factor]].T @ root.T,
        mode_covariances=root @ point.mode_variances[factor] @ root.T,
        singular=minimum.singular[factor],
        covariance_errors=halves + halves.mT,
    )
