"""The unbiased Wiener diffusion with unit noise: density, EZ estimates and maximum likelihood.

Parameters are always in the order drift v, boundary separation a, non-decision time t0; times are seconds.
A "fit" is one person in one condition.
"""

import numpy as np
from scipy.special import expit, log_expit

from ..arrays import Flags, Floats, Ints
from ..progress import Progress, silent
from .newton import Derivatives, Maxima, maximise
from .runs import Runs, moments, totals

DRIFT_LIMIT = 50.0
SEPARATION_BOUNDS = (0.2, 8.0)
SHORTEST_DECISION = 0.001


def ez(accuracy: Floats, variance: Floats, mean: Floats, n: Floats, noise: float = 1.0) -> Floats:
    """Closed-form estimates (fits, 3) from accuracy and the moments of correct latencies.

    Accuracies of 0, one half and 1 have no solution, and are moved by half a trial.
    """
    accuracy = accuracy + np.select([accuracy == 1, (accuracy == 0) | (accuracy == 0.5)], [-0.5, 0.5]) / n
    logit = np.log(accuracy / (1 - accuracy))
    fourth_power = logit * (logit * accuracy**2 - logit * accuracy + accuracy - 0.5) / variance
    drift = np.sign(accuracy - 0.5) * noise * fourth_power**0.25
    separation = noise**2 * logit / drift
    return np.stack([drift, separation, mean - separation / (2 * drift) * (2 * accuracy - 1)], axis=-1)


def log_density(time: Floats, sign: Floats, drift: Floats, separation: Floats, rest: Floats) -> Floats:
    """Log density of answering at `time`, correctly (`sign` +1) or not (-1)."""
    decision = time - rest
    driftless: Floats = _log_standard_density(decision / separation**2)[0] - 2 * np.log(separation)
    return driftless + sign * drift * separation / 2 - drift**2 * decision / 2


def accuracy(parameters: Floats) -> Floats:
    return expit(parameters[:, 0] * parameters[:, 1])


def latency_quantiles(parameters: Floats, levels: Floats) -> Floats:
    """Predicted latency quantiles (fits, levels), the same for correct answers and errors."""
    drift, separation, rest = parameters.T
    # In units of a², the distribution depends on |v a| alone: tabulate it once and interpolate.
    strengths = np.geomspace(0.01, 500, 240)
    log_times = np.linspace(np.log(2e-4), np.log(6), 1200)
    times = np.exp(log_times)
    log_mass = _log_standard_density(times)[0] + log_times - strengths[:, None] ** 2 * times / 2
    mass = np.exp(log_mass - log_mass.max(axis=1, keepdims=True))
    cumulative = (mass.cumsum(axis=1) - mass / 2) / mass.sum(axis=1, keepdims=True)
    table = np.array([np.interp(levels, row, log_times) for row in cumulative])
    pull = np.abs(drift * separation).clip(min=float(strengths[0]))
    strength = np.log(pull)
    standard = np.exp([np.interp(strength, np.log(strengths), column) for column in table.T]).T
    quantiles: Floats = rest[:, None] + separation[:, None] ** 2 * standard
    return quantiles


def fit_likelihood(
    fit: Ints, time: Floats, correct: Flags, n_fits: int, timed_errors: bool, progress: Progress = silent
) -> tuple[Maxima, Flags]:
    """Maximum-likelihood estimates, and which of them lie on a bound. Each fit needs a timed trial."""
    timed = correct | timed_errors
    untimed = np.bincount(fit[~timed], minlength=n_fits)
    margin = totals(fit, np.where(correct, 1.0, -1.0), n_fits)
    fit, time = fit[timed], time[timed]
    runs, total_time = Runs.of(fit, n_fits), totals(fit, time, n_fits)
    fastest = np.minimum.reduceat(time[runs.order], runs.offsets)

    def objective(points: Floats, which: Ints) -> Derivatives:
        trials, position = runs.select(which)
        v, a, t0 = points.T
        standard_time = (time[trials] - t0[position]) / (a**2)[position]
        value, first, second = _log_standard_density(standard_time)
        scaled = second * standard_time
        h, h1, h1u, h2, h2u, h2uu = (
            totals(position, term, len(which))
            for term in (value, first, first * standard_time, second, scaled, scaled * standard_time)
        )
        n, errors = runs.sizes[which], untimed[which]
        decision = total_time[which] - n * t0
        # Everything that depends on v and a through their product alone, with its two derivatives.
        lead, right = (margin[which] + errors) / 2, expit(v * a)
        choice = lead * v * a + errors * log_expit(-v * a)
        choice1, choice2 = lead - errors * right, -errors * right * (1 - right)
        gradient = [
            choice1 * a - v * decision,
            choice1 * v - 2 * (n + h1u) / a,
            n * v**2 / 2 - h1 / a**2,
        ]
        va, at0 = choice1 + choice2 * v * a, 2 * (h1 + h2u) / a**3
        hessian = [
            [choice2 * a**2 - decision, va, n * v],
            [va, choice2 * v**2 + (2 * n + 6 * h1u + 4 * h2uu) / a**2, at0],
            [n * v, at0, h2 / a**4],
        ]
        log_likelihood = h + choice - 2 * n * np.log(a) - v**2 * decision / 2
        return log_likelihood, np.array(gradient).T, np.array(hessian).transpose(2, 0, 1)

    mean_time = moments(fit, time, n_fits)[0]
    lead = margin / (runs.sizes + untimed)
    starts = np.array(
        [
            [a * lead / (2 * (mean_time - share * fastest)), np.full(n_fits, a), share * fastest]
            for a, share in ((1.2, 0.8), (2.0, 0.5))
        ]
    ).transpose(0, 2, 1)
    lower = np.array([-DRIFT_LIMIT, SEPARATION_BOUNDS[0], 0.0])
    upper = np.tile([DRIFT_LIMIT, SEPARATION_BOUNDS[1], 0.0], (n_fits, 1))
    upper[:, 2] = fastest - SHORTEST_DECISION
    found = maximise(objective, starts, lower, upper, batch=256, progress=progress)
    return found, (found.points <= lower + 1e-6) | (found.points >= upper - 1e-6)


def _log_standard_density(u: Floats) -> Derivatives:
    """ln h(u) and its two derivatives, h being the driftless density between boundaries one apart.

    The small-time and large-time expansions share the series 1 - 3q + 5q³ - 7q⁶, for different q.
    """
    small, inverse = u < 0.16, 1 / u
    inverse2 = inverse * inverse
    q = np.exp(np.maximum(np.where(small, -inverse, -4 * np.pi**2 * u), -60))
    q3 = q * q * q
    series = 1 - 3 * q + q3 * (5 - 7 * q3)
    series1 = (q3 * (15 - 42 * q3) - 3 * q) / series  # derivatives of ln(series) by ln q
    series2 = (q3 * (45 - 252 * q3) - 3 * q) / series - series1**2
    value = np.log(series) + np.where(
        small, -1.5 * np.log(u) - inverse / 8 - np.log(8 * np.pi) / 2, np.log(np.pi) - np.pi**2 * u / 2
    )
    first = np.where(small, (series1 + 1 / 8) * inverse2 - 1.5 * inverse, -(np.pi**2) * (0.5 + 4 * series1))
    second = np.where(
        small,
        inverse2 * (1.5 - (0.25 + 2 * series1) * inverse + series2 * inverse2),
        16 * np.pi**4 * series2,
    )
    return value, first, second
