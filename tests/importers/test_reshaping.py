"""Raw trials that do not stand one to a row."""

import json

import pandas as pd
import pytest

import core
from tests.mapping.tables import ALL, BY_POSITION, D1, D4, PEOPLE, SCORED, assert_answered, having, saved

EVEN = ["even IDs"]


def by_person(cells):
    return pd.DataFrame([{"id": who, **cells(own)} for who, own in SCORED.groupby("participant")])


def by_block(cells, column="block"):
    return by_person(
        lambda own: {
            k: v for label, rows in own.groupby(column, sort=False) for k, v in cells(label, rows).items()
        }
    )


def joined(values, mark):
    return mark.join(map(str, values))


def columns_for_each_block():
    frame = SCORED[["participant", "stimulus"]].copy()
    for label, own in SCORED.groupby("block"):
        for prefix in ("", "trials."):
            frame[f"{prefix}key_resp_{label}.corr"], frame[f"{prefix}key_resp_{label}.rt"] = (
                own.correct,
                own.latency / 1000,
            )
    return frame


def side_by_side():
    wide = SCORED.pivot(index=["participant", "trial"], columns="block", values=["latency", "correct"])
    return wide.set_axis([f"{block} {role}" for role, block in wide.columns], axis=1).reset_index()


SHAPES = {
    "columns for each block": (columns_for_each_block(), []),
    "blocks side by side": (side_by_side(), []),
    "columns for each trial": (
        by_person(
            lambda own: {
                f"{role}{n}": row[role]
                for n, (_, row) in enumerate(own.iterrows())
                for role in ("block", "correct", "latency")
            }
        ),
        [],
    ),
    "columns named by block and trial": (
        by_block(
            lambda at, rows: {
                f"B{at}_{name}_{t.trial}": value
                for t in rows.itertuples()
                for name, value in (("RT", t.latency), ("acc", t.correct))
            },
            "position",
        ),
        EVEN,
    ),
    "records in cells": (
        by_block(
            lambda at, rows: {
                f"iat_block{at}Responses": "_".join(
                    f"{t.trial}{'NY'[t.correct]}{t.latency}" for t in rows.itertuples()
                )
            },
            "position",
        ),
        EVEN,
    ),
    "a list in each cell": (
        by_block(
            lambda label, rows: {
                f"rt_{label}": str(rows.latency.tolist()),
                f"correct_{label}": joined(rows.correct, ";"),
            }
        ),
        [],
    ),
    "one list for all": (
        by_person(lambda own: {name: joined(own[name], ",") for name in ("block", "correct", "latency")}),
        [],
    ),
    "fields in cells": (
        by_block(
            lambda label, rows: {
                label: "|".join(f"{t.stimulus},{t.correct},{t.latency}" for t in rows.itertuples())
            }
        ),
        ["field 2"],
    ),
    "fields in turns": (
        by_block(
            lambda label, rows: {
                label: " ".join(f"{t.stimulus} {'xc'[t.correct]} {t.latency}" for t in rows.itertuples())
            }
        ),
        [],
    ),
    "JSON in a cell": (
        by_person(lambda own: {"iat": own[["block", "correct", "latency"]].to_json(orient="records")}),
        [],
    ),
    "a label shared with the training": (
        having().assign(kind=ALL.pairing.where(ALL.phase == "test", "practice"), trial=ALL.trial),
        ['Go by "kind"'],
    ),
    "only a trial counter": (having("trial"), EVEN),
    "only keys and a counter": (having("trial", "category", "key"), []),
    "no mark of a block at all": (having(), ["Count them off", *EVEN]),
}


@pytest.mark.parametrize(("frame", "answers"), SHAPES.values(), ids=SHAPES)
def test_each_shape_gives_the_scores_of_its_trials(tmp_path, frame, answers):
    assert_answered(saved(tmp_path, frame), answers, D4, "D4")


def test_a_cell_that_lists_the_pairings_gives_the_order(tmp_path):
    frame = SHAPES["records in cells"][0]
    orders = ["px|x+|p+|p+|x-|p-|p-", "nx|x+|n+|n+|x-|n-|n-"] * 4
    assert_answered(saved(tmp_path, frame.assign(iat_blockConditions=orders)), [], D1)


def test_a_damaged_cell_costs_only_its_own_score(tmp_path):
    frame = SHAPES["records in cells"][0].copy()
    frame.loc[0, "iat_block4Responses"] = frame.loc[0, "iat_block4Responses"][:-4]
    study = assert_answered(saved(tmp_path, frame), EVEN, [float("nan"), *D1[1:]])
    assert any("damaged cell" in note for note in study.notes)


def blocks_of(own):
    return {
        label: rows[["correct", "latency"]].to_dict("records")
        for label, rows in own.groupby("block", sort=False)
    }


@pytest.mark.parametrize(
    ("nest", "answers", "right"),
    [
        (lambda people: list(blocks_of(people[0]).values()), ["same for everyone"], BY_POSITION[:1]),
        (lambda people: blocks_of(people[0]), [], D1[:1]),
        (lambda people: [{"subject": n, "blocks": blocks_of(own)} for n, own in enumerate(people)], [], D1),
    ],
    ids=["a list for each block", "named lists", "people, then blocks"],
)
def test_nested_json(tmp_path, nest, answers, right):
    text = json.dumps(nest([own for _, own in ALL.groupby("participant")]))
    assert_answered(saved(tmp_path, text, "data.json"), answers, right)


@pytest.mark.parametrize("mark", [" ", ","])
def test_free_iat(tmp_path, mark):
    lines = []
    for person in PEOPLE:
        lines += [
            f"Participant: P {person.number} Test: Bugs. Stimulus, accuracy, time.",
            "1/2/2027 10:00:00 AM",
        ]
        for number, at in enumerate((0, 1, 3, 4, 6), start=1):
            cells = [f"a {t.word}{mark}{int(t.correct)}{mark}{t.ms}" for t in person.blocks[at]]
            rows = (mark.join(cells[start : start + 10]) for start in range(0, len(cells), 10))
            lines += [f"Block {number}: " + "\n".join(rows), f"Block {number} Time: 12345"]
    study = core.load(saved(tmp_path, "\n".join(lines), "AllData.txt"))
    theirs = [person.d(((3, 6),), 600) * (1 if person.compatible_first else -1) for person in PEOPLE]
    assert core.score(study).table.d.tolist() == pytest.approx(theirs)
    assert (study.table.software, study.participants[0]) == ("FreeIAT", "P 1")
    assert "a good0" in study.trials["IAT"].stimulus.categories
