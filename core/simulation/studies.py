"""Simulated studies: the app's examples, `dscorelab simulate`, and data for tests and benchmarks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..errors import InputError
from ..settings import Condition, Measure
from . import designs
from .designs import Effects, SimulatedTask

MAX_PARTICIPANTS = 200_000

# Positions of the people planted for visitors to find.
FAST_RESPONDER, ERROR_PRONE, DROPOUT = 6, 12, 17

_SINGLE_BLOCKS = ("targets", "attributes", "targets_reversed")
_CATEGORIES = list(designs.WORDS)
_STIMULI = [word for words in designs.WORDS.values() for word in words.split()]
_PER_CATEGORY = len(_STIMULI) // len(_CATEGORIES)


@dataclass(frozen=True)
class Example:
    tasks: tuple[SimulatedTask, ...]
    participants: int
    seed: int

    def measures(self) -> tuple[Measure, ...]:
        def condition(task: SimulatedTask, side: int) -> Condition:
            practice = (task.block("practice", side),) if task.is_iat else ()
            return Condition(name=task.conditions[side], practice=practice, test=(task.block("test", side),))

        return tuple(
            Measure(
                name=task.name,
                kind="iat" if task.is_iat else "sciat",
                a=condition(task, 0),
                b=condition(task, 1),
                where=task.sitting,
                single_blocks=_SINGLE_BLOCKS if task.is_iat else (),
                errors_corrected=task.errors_corrected,
            )
            for task in self.tasks
        )


EXAMPLES = {
    "iat": Example(designs.FLOWERS_AND_INSECTS, 80, 1),
    "battery": Example(designs.TEA_AND_COFFEE, 150, 11),
    "training": Example(designs.LIKING_INSECTS, 100, 3),
}


def simulate(
    participants: int, seed: int | None = None, study: str = "iat", *, full: bool = False, plant: bool = True
) -> pd.DataFrame:
    """Simulate trials from the Rasch and log-normal models, with block order counterbalanced.

    The columns are participant, block, latency, correct, stimulus and category. `study` is "iat" (errors
    had to be corrected), "battery" (an IAT and two SC-IATs, without correction) or "training" (an IAT
    before and after, with a column `sitting`, of which half were trained in between). `full` adds single-task
    blocks, first key presses and participant variables. `plant` adds a poor stimulus and, from 20
    participants up, a fast responder (ID 7), an error-prone person (13) and a dropout (18).

    >>> core.simulate(participants=2, seed=1).shape
    (240, 6)
    """
    if not 1 <= participants <= MAX_PARTICIPANTS:
        raise InputError(f"The number of participants must be from 1 to {MAX_PARTICIPANTS:,}.")
    if study not in EXAMPLES:
        raise InputError(
            f'There is no example study named "{study}".', f"Choose from: {', '.join(EXAMPLES)}."
        )
    rng = np.random.default_rng(seed)
    tasks = EXAMPLES[study].tasks
    # A person's general level and their liking for the first target carry across tasks and ratings.
    traits = rng.standard_normal((3, participants))
    blocks: dict[str, int] = {}
    # Sittings of one task share their stimuli, and most of what sets each person apart.
    lasting = int(rng.integers(2**32)) if tasks[0].sitting else None
    parts = [_task_trials(task, traits, blocks, rng, full, plant, lasting) for task in tasks]
    grid = {name: np.hstack([part[name] for part in parts]) for name in parts[0]}

    taken: Flags = np.ones(grid["block"].shape, dtype=bool)
    if plant and participants >= 20:
        length = len(taken[0])
        grid["first"][FAST_RESPONDER] = grid["latency"][FAST_RESPONDER] = rng.integers(120, 480, length)
        grid["correct"][FAST_RESPONDER] = rng.random(length) < 0.6
        taken[DROPOUT, -32 if len(tasks) == 1 else -60 :] = False
    person = np.nonzero(taken)[0]
    stimulus = grid["stimulus"][taken]
    columns = {
        "participant": person + 1,
        "block": _labelled(grid["block"][taken], list(blocks)),
        "latency": grid["latency"][taken],
        "correct": grid["correct"][taken].astype(np.int8),
        "stimulus": _labelled(stimulus, _STIMULI),
        "category": _labelled(stimulus // _PER_CATEGORY, _CATEGORIES),
    }
    if lasting is not None:
        sitting = np.repeat(np.arange(len(tasks)), [part["block"].shape[1] for part in parts])
        columns["sitting"] = _labelled(sitting[np.nonzero(taken)[1]], [str(task.sitting) for task in tasks])
    if full:
        if any(task.errors_corrected for task in tasks):
            columns["first_latency"] = grid["first"][taken]
        columns |= {name: values[person] for name, values in _variables(study, traits[2], rng).items()}
    return pd.DataFrame(columns)


def _labelled(codes: Ints, labels: list[str]) -> pd.Series:
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels))).cat.remove_unused_categories()


def _task_trials(
    task: SimulatedTask,
    traits: Floats,
    blocks: dict[str, int],
    rng: np.random.Generator,
    full: bool,
    plant: bool,
    lasting: int | None,
) -> dict[str, np.ndarray]:
    """Arrays of shape (participant, trial). New block labels are added to `blocks`."""
    people = traits.shape[1]
    first = (np.arange(people) % 2)[:, None]  # the condition that each person starts with
    attributes = ("Good", "Bad")
    phases = (("practice", 20), ("test", 40)) if task.is_iat else (("practice", 24), ("test", 72))
    plan: list[tuple[tuple[str, str], int, tuple[str, ...], int | None]] = []
    for half in (0, 1):
        if full and task.is_iat:
            singles = zip(_SINGLE_BLOCKS, (task.targets, attributes, task.targets), (0, 0, 1), strict=True)
            plan += [((label, label), 20, sorted_, None) for label, sorted_, when in singles if when == half]
        for phase, length in phases:
            plan.append(
                ((task.block(phase, 0), task.block(phase, 1)), length, task.targets + attributes, half)
            )

    block, condition, stimulus, single = [], [], [], []
    for labels, length, categories, turn in plan:
        side = np.broadcast_to(0 * first if turn is None else first ^ turn, (people, length)).astype(np.int8)
        codes = np.array([blocks.setdefault(label, len(blocks)) for label in labels], dtype=np.int8)
        order = np.resize([_CATEGORIES.index(name) for name in categories], length).astype(np.int8)
        category = rng.permuted(np.tile(order, (people, 1)), axis=1)
        block.append(codes[side])
        condition.append(side)
        stimulus.append(
            category * _PER_CATEGORY + rng.integers(_PER_CATEGORY, size=side.shape, dtype=np.int8)
        )
        single.append(np.full(length, turn is None))
    return {"block": np.hstack(block)} | _responses(
        task, traits, np.hstack(condition), np.hstack(stimulus), np.hstack(single), rng, plant, lasting
    )


def _responses(
    task: SimulatedTask,
    traits: Floats,
    condition: Ints,
    stimulus: Ints,
    single: np.ndarray,
    rng: np.random.Generator,
    plant: bool,
    lasting: int | None,
) -> dict[str, np.ndarray]:
    stable = rng if lasting is None else np.random.default_rng(lasting)
    liking = -traits[2] if task.targets == ("Coffee",) else traits[2]
    poor = np.array(_STIMULI) == designs.POOR_STIMULUS if plant else np.zeros(len(_STIMULI))

    def predictor(effects: Effects, level: Floats, towards_a: Floats, poor_shift: float) -> Floats:
        level = 0.8 * level + 0.6 * stable.standard_normal(len(level))
        contrast = 0.6 * towards_a + 0.8 * stable.standard_normal(len(level))
        if lasting is not None:
            level, contrast = 0.8 * np.array([level, contrast]) + 0.6 * rng.standard_normal((2, len(level)))
        shared, own = np.sqrt((1 + np.array([1, -1]) * designs.CONDITION_CORRELATION) / 2)
        standard = shared * level[:, None] + own * contrast[:, None] * [1, -1]
        person = effects.mean + standard * np.sqrt(effects.person_variance)
        related = effects.stimulus_correlation
        item = stable.multivariate_normal([0, 0], [[1, related], [related, 1]], len(_STIMULI))
        item = item * np.sqrt(effects.stimulus_variance) + poor_shift * poor[:, None]
        of_person = np.take_along_axis(person, condition.astype(np.intp), axis=1)
        total: Floats = of_person + item[stimulus, condition]
        return total

    is_attribute = stimulus >= _CATEGORIES.index("Good") * _PER_CATEGORY
    switch = np.diff(is_attribute, axis=1, prepend=is_attribute[:, :1]) & ~single
    log_odds = predictor(task.accuracy, traits[0], liking, -1.6) + 0.25 - 0.45 * switch
    # Associations mislead on targets more than on attributes.
    log_odds += np.where(is_attribute, 0.25, -0.25) * condition * task.is_iat
    if plant and len(log_odds) >= 20:
        log_odds[ERROR_PRONE] = np.where(condition[ERROR_PRONE] == 0, 1.5, 0.1)
    correct = rng.logistic(size=log_odds.shape) < log_odds
    log_time = predictor(task.time, traits[1], -liking, 0.25) - 0.08 * single
    log_time -= task.training * condition * _is_trained(len(log_time))[:, None]
    # Skewed noise: people are often much slower than usual, and seldom much faster.
    shape = 4.0
    log_time += (rng.standard_gamma(shape, log_time.shape) - shape) * np.sqrt(
        designs.RESIDUAL_VARIANCE / shape
    )
    first = np.rint(1000 * np.exp(log_time)).astype(np.int32)
    latency = first.copy()
    if task.errors_corrected:
        latency[~correct] += np.rint(rng.lognormal(6.2, 0.4, (~correct).sum())).astype(np.int32)
    return {"stimulus": stimulus, "correct": correct, "first": first, "latency": latency}


def _is_trained(people: int) -> Flags:
    """In turns of two, so that each group has both block orders."""
    return np.asarray(np.arange(people) // 2 % 2 == 0)


def _variables(study: str, liking: Floats, rng: np.random.Generator) -> dict[str, np.ndarray]:
    def noisy(weight: float) -> Floats:
        return weight * liking + rng.standard_normal(len(liking))

    def rating(values: Floats) -> Ints:
        return np.rint(values).clip(1, 7).astype(np.int8)

    age = np.rint(18 + rng.gamma(2, 4, len(liking))).astype(np.int8)
    if study == "iat":
        group = np.where(noisy(0.7) > 0, "Gardeners", "Biologists")
        return {"group": group, "age": age, "flower_rating": rating(5 + noisy(0.7))}
    if study == "training":
        attitude = noisy(-0.6) + 0.7 * _is_trained(len(liking))
        # Items 2 and 4 are worded the other way round.
        items = {f"insects_{k}": rating(4 - (-1) ** k * (attitude + noisy(0) - 0.6)) for k in range(1, 6)}
        return {
            "group": np.where(_is_trained(len(liking)), "Training", "Control"),
            "age": age,
            "gender": rng.choice(["woman", "man", "non-binary"], len(liking), p=[0.58, 0.38, 0.04]),
            "attention_check": np.where(rng.random(len(liking)) < 0.05, "failed", "passed"),
            **items,
        }
    return {
        "age": age,
        "tea_rating": rating(4.8 + noisy(0.9)),
        "coffee_rating": rating(4.2 + noisy(-0.9)),
        "choice": np.where(noisy(1.2) > -0.2, "Tea", "Coffee"),
    }
