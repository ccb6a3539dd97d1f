"""A simulated IAT with every column that a lab might save, and its scores by the textbook formula."""

import numpy as np
import pandas as pd
import pytest

import core
from tests.importers import exports
from tests.mapping.answering import by_buttons, by_options

PEOPLE = exports.people(8, seed=3)
D1, D4 = (np.array([person.d(penalty=penalty) for person in PEOPLE]) for penalty in (None, 600))
BY_POSITION = D1 * np.resize([1, -1], 8)  # if everyone's first pairing counts as A


def _row(person, at, number, trial):
    pairing = ("incompatible", "compatible")[person.is_compatible(at)]
    phase = {2: "practice", 3: "test", 5: "practice", 6: "test"}.get(at)
    return {
        "participant": person.number,
        "block": f"{phase}_{pairing}" if phase else ("targets", "attributes")[at == 1] + "2" * (at == 4),
        "position": at + 1,
        "pairing": pairing if phase else "",
        "phase": phase or "practice",
        "trial": number,
        "stimulus": trial.word,
        "category": exports.CATEGORIES[trial.category],
        "side": "ei"[person.goes_right(at, trial)],
        "key": "ei"[person.goes_right(at, trial) == trial.correct],
        "correct": int(trial.correct),
        "latency": trial.ms,
    }


ALL = pd.DataFrame(
    [
        _row(person, at, number, trial)
        for person in PEOPLE
        for at, block in enumerate(person.blocks)
        for number, trial in enumerate(block, start=1)
    ]
)
SCORED = ALL[ALL.pairing != ""].reset_index(drop=True)


def having(*columns, rows=ALL, **renamed):
    """The participant, accuracy and latency, with these columns and others under new names."""
    return rows[["participant", "correct", "latency", *columns]].assign(
        **{new: rows[old] for new, old in renamed.items()}
    )


def saved(folder, data, name="data.csv"):
    (folder / name).write_text(data if isinstance(data, str) else data.to_csv(index=False), encoding="utf-8")
    return folder / name


def assert_answered(path, answers, right, algorithm="D1", **options):
    """Just these questions come, and a script's answers and the page's both give the right scores."""
    for study in (
        by_options([path], answers, algorithm=algorithm, **options),
        by_buttons([path], answers, **options),
    ):
        assert core.score(study, algorithm).table.d.tolist() == pytest.approx(
            list(right), abs=1e-10, nan_ok=True
        )
    return study
