from dataclasses import replace

import pandas as pd
import pyreadstat
import pytest

import core
from tests.importers import exports
from tests.importers.checks import assert_scores, categories, scores
from tests.scoring import by_hand


@pytest.mark.parametrize("corrected", [True, False])
def test_the_template_shows_whether_errors_were_corrected(load, eight, corrected):
    rows = exports.inquisit(eight, corrected)
    study = load({"raw.iqdat": exports.as_csv(rows, delimiter="\t")}, algorithm=None)
    assert study.table.software == "Inquisit"
    assert_scores(study, eight, penalty=None if corrected else 600)
    assert list(scores(study)["d_software"]) == pytest.approx([person.d() for person in eight])
    assert {category for _, category in categories(study)} == {
        "attributeA",
        "attributeB",
        "targetA",
        "targetB",
    }
    assert len(study.single_trials["IAT"]) == 8 * 80


@pytest.mark.parametrize("ending", ["sav", "xlsx", "parquet"])
def test_other_file_types_give_the_same(tmp_path, eight, ending):
    header, *rows = exports.inquisit(eight[:2])
    frame = pd.DataFrame(rows, columns=header).astype({"subject": float})
    frame["blockcode"] = frame["blockcode"].str.replace("test", "Test")
    path = tmp_path / f"raw.{ending}"
    write = {"sav": pyreadstat.write_sav, "parquet": pd.DataFrame.to_parquet}
    write.get(ending, lambda frame, path: frame.to_excel(path, index=False))(frame, path)
    assert_scores(core.load(path), eight[:2])


def test_a_summary_splits_iats_that_share_block_names(load, eight):
    raw = exports.inquisit(eight, prefix=lambda person: "xy"[person.number > 4])
    pooled = load(raw)
    assert_scores(pooled, eight)
    with pytest.raises(core.Question, match=r"people fall into 2 groups.*summary file") as asked:
        core.report_bytes(pooled, "docx")
    for pooling in (
        core.fit_models,
        core.split_half,
        core.reliability_table,
        core.retest,
        core.robustness,
        lambda study: core.fit_process(study, "pdp"),
        lambda study: core.Analysis(study).pilot_plan("IAT"),
    ):
        with pytest.raises(core.Question, match="people fall into 2 groups"):
            pooling(pooled)
    assert core.report_bytes(load(raw, **asked.value.answers[-1].options), "docx")
    summary = [["script.filename", "script.startdate", "script.starttime", "script.subjectid"]]
    summary += [[f"{'xy'[n > 4]}.iqx", "10227", f"9:{n:02}:00", n] for n in range(1, 8)]
    study = load({"raw.csv": raw, "summary.csv": summary})
    for measure, who in (("x", eight[:4]), ("y", eight[4:7]), ("not in the summary", eight[7:])):
        assert_scores(study, who, measure)


def test_one_persons_two_iats_are_told_apart_by_their_start(load, eight):
    later = [["010327", *row[1:]] for row in exports.inquisit([replace(eight[2], number=1)])[1:]]
    summary = [["script.filename", "script.startdate", "script.starttime", "script.subjectid"]]
    summary += [["pre.iqx", "010227", "09:01:00", 1], ["post.iqx", "010327", "09:01:00", 1]]
    study = load({"raw.csv": exports.inquisit(eight[:1]) + later, "summary.csv": summary})
    assert [scores(study, name)["d"].item() for name in ("pre", "post")] == pytest.approx(
        [eight[0].d(), eight[2].d()]
    )


def test_quitting_is_not_a_trial(load, eight):
    rows = exports.inquisit(eight)
    rows.append([*rows[-1][:6], "Ctrl+'Q'", 1, 9000, "", 0])
    assert_scores(load(rows), eight)


def brief_blocks(person):
    """Four blocks of 20 in turns. Each opens with four targets."""
    for at in (2, 5, 3, 6):
        targets = [trial for trial in person.blocks[0] if trial.category > 1]
        yield at, targets[at : at + 4] + person.blocks[at][:16]


@pytest.mark.parametrize("recorded", [0, 4], ids=["with warm-up", "without"])
@pytest.mark.parametrize("names", [("A", "B"), ("compatibletest{}", "incompatibletest{}")])
def test_the_brief_iat_is_known_by_its_design(load, eight, names, recorded):
    rows, theirs = [["subject", "blockcode", "trialcode", "correct", "latency"]], []
    for person in eight:
        by_pairing = {True: [], False: []}
        short = [("shortA", 2 if person.compatible_first else 5, person.blocks[3][:12])]
        for turn, (at, trials) in enumerate(brief_blocks(person)):
            by_pairing[person.is_compatible(at)].append([(t.ms, t.correct) for t in trials])
            short.append((names[not person.is_compatible(at)].format(turn // 2 + 1), at, trials[recorded:]))
        for name, at, trials in short:
            rows.append([person.number, name, "introinstructions", 1, 5000])
            for t in trials:
                code = ("attributeA", "attributeB", "targetA", "targetB")[t.category]
                code += ("Left", "Right")[person.goes_right(at, t)] * (t.category > 1)
                rows.append([person.number, name, code, int(t.correct), t.ms])
        theirs.append(by_hand.nosek(list(zip(by_pairing[True], by_pairing[False], strict=True))))
    assert list(scores(load(rows, algorithm=None))["d"]) == pytest.approx(theirs)


def test_an_sciat_whose_errors_were_corrected_gets_d1(load, eight):
    header, *rows = exports.inquisit(eight)
    kept = [
        [*row[:3], row[3][:-1], *row[4:]]
        for row in rows
        if row[3].endswith("test2") and "targetB" not in row[5]
    ]

    def pair(person):
        blocks = sorted((3, 6), key=person.is_compatible, reverse=True)
        return [[(t.ms, t.correct) for t in person.blocks[at] if t.category != 3] for at in blocks]

    table = scores(load([header, *kept], algorithm=None))
    assert list(table["d"]) == pytest.approx([by_hand.greenwald(1, [pair(person)]) for person in eight])
