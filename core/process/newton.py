"""Many small bounded maximisations at once, by damped Newton steps.

A person's likelihood takes microseconds to evaluate, so one optimiser call for each person spends nearly
all its time in Python. Here every array operation serves a whole batch of people.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import CORES, Flags, Floats, Ints, on_cores, one_blas_thread, pieces
from ..progress import Progress, silent

Derivatives = tuple[Floats, Floats, Floats]  # value (n), gradient (n, k), Hessian (n, k, k)
Objective = Callable[[Floats, Ints], Derivatives]  # points (n, k), and the problem that each belongs to

TOLERANCE = 1e-9  # of the gain in log-likelihood that one more step promises
MOST_STEPS = 300
LEAST_DAMPING = 1e-9


@dataclass(frozen=True)
class Maxima:
    points: Floats  # (problems, k)
    values: Floats
    converged: Flags


def maximise(
    objective: Objective,
    starts: Floats,
    lower: Floats | float,
    upper: Floats | float,
    batch: int = 512,
    progress: Progress = silent,
) -> Maxima:
    """The best maximum of each problem, from `starts` of shape (starts, problems, k)."""
    n_starts, n_problems, size = starts.shape
    lowest, highest = (np.broadcast_to(bound, (n_problems, size)) for bound in (lower, upper))
    points, values = np.empty((n_problems, size)), np.empty(n_problems)
    converged = np.empty(n_problems, dtype=bool)

    def solve(first: int) -> None:
        problems = np.arange(first, min(first + batch, n_problems))
        which = np.tile(problems, n_starts)
        found = _climb(objective, starts[:, problems].reshape(-1, size), which, lowest[which], highest[which])
        best = found.values.reshape(n_starts, -1).argmax(axis=0) * len(problems) + np.arange(len(problems))
        points[problems], values[problems] = found.points[best], found.values[best]
        converged[problems] = found.converged[best]

    firsts = range(0, n_problems, batch)
    with one_blas_thread():
        for some in pieces(len(firsts), 2 * CORES):
            done = firsts[some.start]
            progress(done / n_problems, f"Fit {done + 1:,} of {n_problems:,}")
            on_cores(solve, firsts[some])
    return Maxima(points, values, converged)


def _climb(objective: Objective, start: Floats, which: Ints, lower: Floats, upper: Floats) -> Maxima:
    points = np.clip(start, lower, upper)
    values, gradient, hessian = objective(points, which)
    damping = np.full(len(points), 1e-2)
    converged = np.zeros(len(points), dtype=bool)
    live = np.arange(len(points))
    for _ in range(MOST_STEPS):
        here = points[live]
        step, promised, headroom = _step(
            gradient[live], hessian[live], lower[live] - here, upper[live] - here, damping[live]
        )
        # Heavy damping shrinks the promise too, which must not pass for having arrived.
        arrived = headroom * (1 + damping[live]) < TOLERANCE + 1e-14 * np.abs(values[live])
        converged[live[arrived]] = True
        going = ~arrived & (damping[live] < 1e12)
        live, promised = live[going], promised[going]
        if not len(live):
            break
        trial = np.clip(here[going] + step[going], lower[live], upper[live])
        new_values, new_gradient, new_hessian = objective(trial, which[live])
        gain = new_values - values[live]
        better = (gain > 0) & np.isfinite(new_hessian).all(axis=(1, 2))
        eased = np.maximum(damping[live] * np.where(gain > 0.25 * promised, 0.1, 2), LEAST_DAMPING)
        raised: Floats = (damping[live] * 8).clip(min=1e-4)
        damping[live] = np.where(better, eased, raised)
        moved = live[better]
        points[moved], values[moved] = trial[better], new_values[better]
        gradient[moved], hessian[moved] = new_gradient[better], new_hessian[better]
    return Maxima(points, values, converged)


def _step(
    gradient: Floats, hessian: Floats, room_below: Floats, room_above: Floats, damping: Floats
) -> tuple[Floats, Floats, Floats]:
    """A step inside the bounds, the gain it promises, and how much is left to gain at a guess."""
    identity = np.eye(gradient.shape[1])
    free = ~((room_below >= 0) & (gradient <= 0) | (room_above <= 0) & (gradient >= 0))
    width = np.maximum(room_above - room_below, 1e-12)
    # The other terms give a scale to a parameter along which the likelihood is straight or flat.
    scale = np.sqrt(np.abs(np.einsum("nii->ni", hessian)) + np.abs(gradient) / width + 1e-4 / width**2)
    weight = free / scale
    slope, below, above = gradient * weight, room_below * scale, room_above * scale
    curvature = _positive(-hessian * weight[:, :, None] * weight[:, None, :] + identity * ~free[:, None, :])
    damped = curvature + damping[:, None, None] * identity

    step = np.linalg.solve(damped, slope[..., None])[..., 0]
    position, held = np.zeros_like(step), np.zeros_like(free)
    rows = np.arange(len(step))
    while True:  # go as far as the first bound in the way, hold that parameter there, and solve for the rest
        outside = (step[rows] < below[rows]) | (step[rows] > above[rows])
        rows, outside = rows[outside.any(axis=1)], outside[outside.any(axis=1)]
        if not len(rows):
            break
        heading, wall = step[rows] - position[rows], np.clip(step[rows], below[rows], above[rows])
        reach = np.divide(wall - position[rows], heading, out=np.ones_like(heading), where=outside)
        nearest = reach.min(axis=1, keepdims=True)
        struck = outside & (reach <= nearest)
        position[rows] = np.where(struck, wall, position[rows] + nearest * heading)
        position[rows] = np.clip(position[rows], below[rows], above[rows])
        held[rows] |= struck
        system = np.where(held[rows, :, None], identity, damped[rows])
        fixed: Flags = held[rows]
        here: Floats = position[rows]
        solved: Floats = np.linalg.solve(system, np.where(fixed, here, slope[rows])[..., None])[..., 0]
        step[rows] = np.where(fixed, here, solved)

    promised = (step * (slope - 0.5 * (curvature @ step[..., None])[..., 0])).sum(axis=1)
    alone = np.clip(slope, below, above)
    headroom = np.maximum(promised, (alone * slope).max(axis=1) / (2 + 2 * damping))
    exact = np.where(step <= below, 2 * room_below, np.where(step >= above, 2 * room_above, step / scale))
    return exact, promised, headroom  # overshooting a bound lets the caller's clip land exactly on it


def _positive(curvature: Floats) -> Floats:
    """The matrices with negative eigenvalues reflected, so that every step goes uphill."""
    # Elimination finds the few that need it; numpy's Cholesky would only say that some matrix does.
    rest = curvature.transpose(1, 2, 0).copy()
    bent = np.zeros(len(curvature), dtype=bool)
    while len(rest):
        pivot = rest[0, 0] + LEAST_DAMPING / 2
        bent |= pivot <= 0
        rest = rest[1:, 1:] - rest[1:, :1] * (rest[:1, 1:] / np.where(bent, np.inf, pivot))
    sizes, directions = np.linalg.eigh(curvature[bent])
    curvature[bent] = (directions * np.abs(sizes)[:, None, :]) @ directions.transpose(0, 2, 1)
    return curvature
