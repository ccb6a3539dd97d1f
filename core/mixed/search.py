"""Minimising the deviance, and deciding whether the minimum lies on the boundary."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .deviance import SETTLED, Point, evaluate
from .start import moment_estimates, rough_hessian
from .structure import Design

_MOST_STEPS = 300
_MOST_HALVINGS = 25
_CONVERGED_GAIN = 1e-8  # deviance still to be gained
_STALLED_GAIN = 1e-4  # the same, when rounding error stops the line search first
_LONGEST_STEP = 1.0  # in log-odds, or in residual SDs
_FAINT_SIGNAL = 0.02  # variance over sampling variance, below which zero is worth trying
_BOUNDARY_SLACK = 1e-5  # deviance that a zero variance may cost and still count as the minimum
_ROUGH = 1e-3  # the share of a step's gain that the modes may leave ungained
_NEARLY_THERE = 1e-5  # a gain so small that the step may be the last


class Minimum(NamedTuple):
    point: Point
    converged: bool
    singular: list[bool]  # for each factor
    steps: int
    inverse_hessian: Floats  # as far as the search has learnt it


def minimise(design: Design) -> Minimum:
    point, converged, steps, inverse_hessian = _descend(design)
    singular, root = [], design.unpack(point.vector).root
    for factor in design.factors:
        settled = _settle_on_boundary(design, point, factor, root[design.block(factor)])
        singular.append(settled is not point)
        point = settled
    return Minimum(point, converged, singular, steps, inverse_hessian)


def _descend(design: Design) -> tuple[Point, bool, int, Floats]:
    """BFGS from the expected information, with steps kept short enough for the modes to follow."""
    point = evaluate(design, moment_estimates(design), slack=_ROUGH)
    inverse, unit = np.linalg.inv(rough_hessian(design, point)).astype(float), np.eye(design.size)
    for steps in range(_MOST_STEPS):
        direction = -inverse @ point.gradient
        gain = -float(direction @ point.gradient) / 2
        following = None if gain < _CONVERGED_GAIN else _line_search(design, point, direction)
        if following is None and point.slack > SETTLED:
            point = evaluate(design, point.vector, point)
            continue
        if following is None:
            return point, 0 <= gain < _STALLED_GAIN, steps, inverse
        moved, turned = following.vector - point.vector, following.gradient - point.gradient
        curvature = float(moved @ turned)
        if curvature > 0:
            projection = unit - moved[:, None] * turned / curvature
            inverse = projection @ inverse @ projection.T + moved[:, None] * moved / curvature
        else:  # the surface bends down here: stride out along this line
            inverse = inverse + direction[:, None] * direction / gain
        point = following
    return point, False, _MOST_STEPS, inverse


def _line_search(design: Design, point: Point, direction: Floats) -> Point | None:
    unit = max(1.0, float(np.exp(design.unpack(point.vector).log_sd)))
    length = min(1.0, _LONGEST_STEP * unit / float(np.abs(direction).max()))
    slope = float(direction @ point.gradient)
    rounding = 1e-8 + 1e-13 * abs(point.deviance) + point.slack
    slack = _ROUGH * min(1.0, -slope) if -slope > _NEARLY_THERE else SETTLED
    for _ in range(_MOST_HALVINGS):
        try:
            trial = evaluate(design, point.vector + length * direction, point, slack)
        except ArithmeticError, np.linalg.LinAlgError:
            length /= 4
            continue
        rise = trial.deviance - point.deviance
        if rise <= 1e-4 * length * slope + rounding:
            return trial
        length *= max(0.1, -slope * length / (2 * (rise - slope * length)))  # the parabola's minimum
    return None


def _settle_on_boundary(design: Design, point: Point, factor: int, root: Floats) -> Point:
    """Set to exactly zero each direction of a covariance that the likelihood does not want.

    The search only approaches zero, so a threshold on the estimate would call the same fit singular or not
    by how soon it stopped.
    """
    weights = design.by_term(factor, point.system.margins)
    scale = np.sqrt(weights.sum(axis=1, keepdims=True) / weights.shape[1])
    directions, sizes, _ = np.linalg.svd(root * scale)
    for weakest in reversed(range(len(sizes))):
        if sizes[weakest] ** 2 > _FAINT_SIGNAL:
            break
        sizes[weakest] = 0
        trial = evaluate(design, design.with_root(point.vector, factor, directions * sizes / scale), point)
        if trial.deviance > point.deviance + _BOUNDARY_SLACK:
            break
        point = trial
    return point
