"""The files here are what earlier releases saved. They are never edited, and must always open whole."""

import json
from functools import partial
from pathlib import Path

import pytest

import core
from tests.scoring import by_hand
from tests.scoring.made import block, trials

SAVED = (Path(__file__).parent / "version_1.json").read_text()


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old, strict=True))
    return new == old


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_version_opens_whole_and_applies(version):
    saved = (Path(__file__).parent / f"version_{version}.json").read_text()
    settings = core.Settings.from_json(saved)
    old = json.loads(saved) | {"version": 3}
    groups, prediction = (old["outcomes"].pop(name) for name in ("groups", "prediction"))
    prediction["sets"] = [
        "d",
        "differentials",
        "best_d",
        "latencies",
        "components",
        *old["process"]["models"].get("IAT", ()),
    ]
    old["outcomes"]["hypotheses"] = [
        {"outcomes": [groups["column"]], "between": [groups["variable"]]},
        prediction,
    ]
    assert holds(json.loads(settings.to_json()), old)
    study = core.load(core.simulate(30, seed=1, full=True), settings)
    assert study.settings == settings
    table = core.score(study).table
    assert set(table.algorithm) == {"D2"}
    assert "phone rang" in table.reason[2] and "exclude 3 by hand" in study.notes[-1]


def test_version_3_opens_whole_and_gives_the_numbers_of_its_release():
    saved = (Path(__file__).parent / "version_3.json").read_text()
    settings = core.Settings.from_json(saved)
    assert holds(json.loads(settings.to_json()), json.loads(saved))
    study = core.load(core.simulate(30, seed=1, full=True), settings)
    reliabilities = core.reliability_table(study).reliability.tolist()
    assert reliabilities == pytest.approx([0.9397412, 0.9506101, 0.9574006, 0.9188361], abs=1e-6)
    assert core.analyse(study).tests.p[:3].tolist() == pytest.approx(
        [0.1896338, 0.1155818, 0.2148611], abs=1e-6
    )


@pytest.mark.parametrize(("corrected", "named"), [(True, None), (None, None), (False, None), (True, "m1")])
def test_an_sciat_saved_in_version_1_keeps_its_score(corrected, named):
    frame = trials().assign(latency=lambda f: f.latency + 900 * (1 - f.correct))
    sides = {side: {"name": side, "test": [f"t{side.upper()}"]} for side in "ab"}
    columns = {
        "participant": ["participant"],
        "block": ["block"],
        "latency": "latency",
        "accuracy": "correct",
    }
    mapping = {"columns": columns, "unit": "ms", "correct_values": ["1"], "error_values": ["0"]}
    mapping["measures"] = [{"name": "SC", "kind": "sciat", "errors_corrected": corrected, **sides}]
    saved = {"version": 1, "mapping": mapping, "scoring": {"algorithms": {"SC": named} if named else {}}}
    settings = core.Settings.from_json(json.dumps(saved))
    assert core.Settings.from_json(settings.to_json()) == settings
    formula = partial(by_hand.modified, 1) if named else by_hand.karpinski
    theirs = [formula(block(frame, who, "tA"), block(frame, who, "tB")) for who in frame.participant.unique()]
    assert core.score(core.load(frame, settings)).table.d_before_exclusion.tolist() == pytest.approx(theirs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAVED.replace('"version": 1', '"version": 4'), "Update DscoreLab"),
        (SAVED.replace('"exclude_fast"', '"exclude_fsat"'), "at scoring.exclude_fsat"),
        (SAVED[:200], "not valid"),
        ("{}", "no version"),
    ],
    ids=["newer", "misspelt", "cut off", "other JSON"],
)
def test_other_files_are_refused_with_the_reason(text, message):
    with pytest.raises(core.InputError, match=message):
        core.Settings.from_json(text)
