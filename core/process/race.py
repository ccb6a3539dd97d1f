"""The counter race of the Discrimination-Association Model: likelihood, predictions and per-person fits.

A person has 19 parameters: the rates own, opp, with and against of each of four categories, then the
criteria of the single, compatible and incompatible blocks. A cell is category * 3 + block type.
"""

import numpy as np
from scipy.special import betainc, digamma, expit, gammaincc, gammaln, zeta

from ..arrays import Flags, Floats, Ints
from ..progress import Progress, silent
from .newton import Derivatives, Maxima, maximise
from .runs import Runs, moments, totals

RATES = ("own", "opp", "with", "against")
N_CELLS, N_RATES = 12, 16
RATE_BOUNDS, CRITERION_BOUNDS = (0.001, 500.0), (1.0, 200.0)
_RELATIVE_STEP = 1e-4  # for derivatives by the criterion, which have no closed form


def design(association: bool = True) -> Floats:
    """(12 cells, 3, parameters): the correct key's rate, the wrong key's rate and the criterion of each cell.

    Without association, `with` and `against` are one rate, which leaves 15 parameters.
    """
    own, opp, partner, rival = np.eye(4) if association else np.eye(3)[[0, 1, 2, 2]]
    keys = np.array([[own, opp], [own + partner, opp + rival], [own + rival, opp + partner]])
    width = len(own)
    matrix = np.zeros((4, 3, 3, 4 * width + 3))
    for category in range(4):
        matrix[category, :, :2, category * width : (category + 1) * width] = keys
    matrix[:, :, 2, -3:] = np.eye(3)
    return matrix.reshape(N_CELLS, 3, -1)


def cell_parameters(points: Floats) -> Floats:
    """(people, 19) as (people, 12 cells, 3)."""
    return np.tensordot(points, design(), axes=(1, 2))


def log_density(time: Floats, winner: Floats, loser: Floats, criterion: Floats) -> Floats:
    """Log density that the counter of rate `winner` reaches the criterion first, at `time`."""
    arrival = criterion * np.log(winner * time) - np.log(time) - winner * time - gammaln(criterion)
    return np.asarray(arrival + _log_survival(criterion, loser * time))


def accuracy(right: Floats, wrong: Floats, criterion: Floats) -> Floats:
    return np.asarray(betainc(criterion, criterion, right / (right + wrong)), np.float64)


def mean_time(winner: Floats, loser: Floats, criterion: Floats) -> Floats:
    """Mean time of the races that `winner` wins."""
    wins = np.maximum(accuracy(winner, loser, criterion), 1e-300)
    return criterion / winner * betainc(criterion + 1, criterion, winner / (winner + loser)) / wins


def fit_races(
    person: Ints,
    cell: Ints,
    time: Floats,
    correct: Flags,
    n_people: int,
    timed_errors: bool,
    association: bool = True,
    progress: Progress = silent,
) -> Maxima:
    """Each person's maximum-likelihood parameters. Those that no trial bears on keep their start."""
    matrix = design(association)
    flat = matrix.reshape(3 * N_CELLS, -1)
    slot = person * N_CELLS + cell
    errors = np.bincount(slot[~correct], minlength=n_people * N_CELLS).reshape(n_people, N_CELLS)
    start = _start(person[correct] * 3 + cell[correct] % 3, time[correct], errors, association)

    timed = correct | timed_errors
    person, time = person[timed], time[timed]
    outcome = cell[timed] * 2 + ~correct[timed]  # 24 for each person: which key won, in which cell
    runs, log_time = Runs.of(person, n_people), np.log(time)
    count, sum_time, sum_log_time = (
        totals(person * 2 * N_CELLS + outcome, term, n_people * 2 * N_CELLS).reshape(n_people, N_CELLS, 2)
        for term in (np.ones_like(time), time, log_time)
    )

    def objective(points: Floats, which: Ints) -> Derivatives:
        cells = (points @ flat.T).reshape(-1, N_CELLS, 3)
        rates, criterion = cells[..., :2], cells[..., 2:]
        gradient, hessian = np.zeros(cells.shape), np.zeros((*cells.shape, 3))

        # The winner's gamma density needs only each outcome's totals.
        n, log_rates = count[which], np.log(rates)
        log_events = n * log_rates + sum_log_time[which]
        won = criterion * log_events - sum_log_time[which] - rates * sum_time[which] - n * gammaln(criterion)
        trials, position = runs.select(which)
        owner = position * 2 * N_CELLS + outcome[trials]
        lost, by_rate, by_rate2, by_both, by_criterion, by_criterion2 = (
            totals(owner ^ 1, term, n.size).reshape(n.shape)
            for term in _loser_terms(time[trials], owner ^ 1, rates.ravel(), criterion.ravel())
        )
        value = (won + lost).sum(axis=2)
        gradient[..., :2] = (n * criterion + by_rate) / rates - sum_time[which]
        gradient[..., 2] = (log_events - n * digamma(criterion) + by_criterion).sum(axis=2)
        hessian[..., [0, 1], [0, 1]] = (by_rate2 - n * criterion) / rates**2
        hessian[..., 2, :2] = hessian[..., :2, 2] = (n + by_both) / rates
        hessian[..., 2, 2] = by_criterion2.sum(axis=2) - n.sum(axis=2) * zeta(2, criterion[..., 0])
        if not timed_errors:
            erred = errors[which] > 0
            weight, (log_error, slope, curvature) = errors[which][erred], _log_error(cells[erred])
            value[erred] += weight * log_error
            gradient[erred] += weight[:, None] * slope
            hessian[erred] += weight[:, None, None] * curvature
        spread = (hessian @ matrix).reshape(len(points), 3 * N_CELLS, -1)
        return value.sum(axis=1), gradient.reshape(len(points), -1) @ flat, flat.T @ spread

    is_rate = np.arange(start.shape[1]) < start.shape[1] - 3
    lower, upper = np.where(is_rate, np.array(RATE_BOUNDS)[:, None], np.array(CRITERION_BOUNDS)[:, None])
    return maximise(objective, start[None], lower, upper, batch=128, progress=progress)


def _start(block: Ints, time: Floats, errors: Ints, association: bool) -> Floats:
    """Criteria from the shape of the correct latencies, and rates that give their mean."""
    n_people = len(errors)
    mean, variance = (moment.reshape(n_people, 3) for moment in moments(block, time, n_people * 3))
    criteria = np.clip(np.nan_to_num(mean**2 / np.maximum(variance, 1e-9), nan=10), 2, 50)
    pace = np.nanmean(criteria / mean, axis=1)
    shares = np.array([0.8, 0.35, 0.2, 0.2] if association else [0.8, 0.35, 0.2])
    rates = np.tile(pace[:, None, None] * shares, (1, 4, 1))
    # Without errors the likelihood only rises as `opp` falls, too gently for any optimiser to follow.
    rates[errors.reshape(n_people, 4, 3).sum(axis=2) == 0, 1] = RATE_BOUNDS[0]
    return np.hstack([rates.reshape(n_people, -1), criteria])


def _loser_terms(time: Floats, loser: Ints, rates: Floats, criteria: Floats) -> tuple[Floats, ...]:
    """ln S of the losing counter on each trial; then r d/dr, r² d²/dr², r d²/dr dK, d/dK and d²/dK² of it."""
    cell = loser >> 1
    events, criterion = rates[loser] * time, criteria[cell]
    step = criterion * _RELATIVE_STEP
    below, value, above = (_log_survival(criterion + shift, events) for shift in (-step, 0, step))
    by_criterion = (above - below) / (2 * step)
    log_events = np.log(events)
    by_rate = -np.exp(criterion * log_events - events - gammaln(criteria)[cell] - value)
    return (
        value,
        by_rate,
        by_rate * (criterion - 1 - events - by_rate),
        by_rate * (log_events - digamma(criteria)[cell] - by_criterion),
        by_criterion,
        (above - 2 * value + below) / step**2,
    )


def _log_survival(criterion: Floats, events: Floats) -> Floats:
    survival = gammaincc(criterion, events)
    logs: Floats = np.log(np.maximum(survival, 1e-290))
    far = survival < 1e-290
    if far.any():  # the first term of the continued fraction, where the function itself underflows
        k, x = np.broadcast_to(criterion, far.shape)[far], np.broadcast_to(events, far.shape)[far]
        logs[far] = k * np.log(x) - x - gammaln(k) - np.log(x - k + 1)
    return logs


def _log_error(cells: Floats) -> Derivatives:
    """ln P(error) of cells (n, 3), and its derivatives by the two rates and the criterion."""
    right, wrong, criterion = cells.T
    log_odds = np.log(wrong / right)
    share, step = expit(log_odds), criterion * _RELATIVE_STEP
    chances = (betainc(k, k, share) for k in (criterion - step, criterion, criterion + step))
    below, value, above = (np.log(chance.clip(1e-300)) for chance in chances)
    log_spread = np.log(right * wrong / (right + wrong) ** 2)
    by_odds = np.exp(criterion * log_spread + gammaln(2 * criterion) - 2 * gammaln(criterion) - value)
    by_odds2 = by_odds * (criterion * (1 - 2 * share) - by_odds)
    by_criterion = (above - below) / (2 * step)
    by_both = by_odds * (log_spread + 2 * (digamma(2 * criterion) - digamma(criterion)) - by_criterion)
    across = -by_odds2 / (right * wrong)
    hessian = [
        [(by_odds2 + by_odds) / right**2, across, -by_both / right],
        [across, (by_odds2 - by_odds) / wrong**2, by_both / wrong],
        [-by_both / right, by_both / wrong, (above - 2 * value + below) / step**2],
    ]
    gradient = [-by_odds / right, by_odds / wrong, by_criterion]
    return value, np.array(gradient).T, np.array(hessian).transpose(2, 0, 1)
