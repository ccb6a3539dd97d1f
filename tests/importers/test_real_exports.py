"""Real exports against scores from Inquisit, iatgen and the formula."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import core
from core.cli.score import command
from core.study import ABSENT
from tests.importers.checks import scores


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "exports"


@pytest.fixture(scope="module")
def expected(folder):
    return pd.read_csv(folder / "expected.csv", dtype={"participant": str})


def read_output(text):
    return pd.read_csv(io.StringIO(text), dtype={"participant": str}).set_index("participant")


def through_api(path, algorithm):
    return scores(core.load(path, algorithm=algorithm))


def through_command(path, algorithm):
    result = CliRunner().invoke(command, [str(path), "--algorithm", algorithm], catch_exceptions=False)
    return read_output(result.stdout)


def assert_matches(table, rows):
    """iatgen leaves its too-fast people empty; the other sources give scores before any exclusion."""
    ours = table.loc[rows["participant"]]
    column = "d" if rows["source"].str.startswith("iatgen").all() else "d_before_exclusion"
    np.testing.assert_allclose(ours[column], rows["d"], atol=1e-6, rtol=0)
    for reason, source in zip(ours["reason"], rows["source"], strict=True):
        if source.endswith(("incomplete", "too fast")):
            # iatgen does not tell those who quit from previews, or from those who never began.
            assert source.split("; ")[-1] in reason or reason.startswith(ABSENT)


@pytest.mark.parametrize("score", [through_api, through_command])
def test_every_expected_score_from_each_file_alone(folder, expected, score):
    assert len(expected) == 155
    for (name, algorithm), rows in expected.groupby(["file", "algorithm"]):
        assert_matches(score(folder / name, algorithm), rows)


@pytest.mark.parametrize(("name", "algorithm"), [("psychopy_openiat", "D4"), ("psychopy_seven_blocks", "D1")])
def test_a_folder_needs_no_options(folder, expected, name, algorithm):
    run = subprocess.run(
        [sys.executable, "-m", "core.cli", "score", folder / name],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    table = read_output(run.stdout)
    assert set(table["algorithm"]) == {algorithm}
    assert_matches(table, expected[expected["file"].str.startswith(name)])
    assert ("empty_run.csv" in run.stderr) == (name == "psychopy_openiat")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (
            "inquisit/iat_raw.csv",
            {"blocks": "compatibletest1,compatibletest2,incompatibletest1,incompatibletest2"},
        ),
        (
            "inquisit/custom_script.dat",
            {"blocks": "PracticeWhitegood,TestWhitegood,PracticeWhitebad,TestWhitebad"},
        ),
        ("minno/one_cell.csv", {"blocks": "3,4,6,7"}),
        ("project_implicit/iat.txt", {"blocks": "BLOCK2,BLOCK3,BLOCK5,BLOCK6"}),
        ("iatgen/qualtrics_export.csv", {"blocks": "3,4,6,7"}),
        ("psychopy_openiat", {"blocks": "cong_test.xlsx,incong_test.xlsx"}),
        ("psychopy_seven_blocks", {"blocks": "2,3,5,6"}),
        ("psychopy_seven_blocks", {"swap": "even"}),
    ],
)
def test_naming_the_files_own_blocks_changes_nothing(folder, expected, name, options):
    rows = expected[expected["file"].str.startswith(name)]
    assert_matches(scores(core.load(folder / name, algorithm=rows["algorithm"].iloc[0], **options)), rows)


def test_the_summary_tells_two_iats_apart(folder):
    raw, summary = folder / "inquisit/iat_raw.csv", folder / "inquisit/iat_summary.csv"
    assert any("people fall into 2 groups" in note for note in core.load(raw).notes)
    table = core.score(core.load([raw, summary])).table.dropna(subset="d_before_exclusion")
    theirs = pd.read_csv(summary, dtype={"script.subjectid": str}).set_index("script.subjectid")
    theirs = theirs.loc[table["participant"]]
    assert len(table) == 11
    assert list(table["measure"] + ".iqx") == list(theirs["script.filename"])
    for column in ("d_before_exclusion", "d_software"):
        np.testing.assert_allclose(table[column], theirs["expressions.d"], atol=1e-6)
    with pytest.raises(core.InputError, match=r"iat_summary\.csv.*summary.*raw"):
        core.load(summary)


def test_inquisits_sc_iat_is_d1_and_a_quitter_gets_no_score(folder):
    study = core.load(folder / "inquisit/sciat_raw.csv", algorithm="D1")
    table = scores(study)
    assert study.measure().kind == "sciat"
    assert np.isnan(table.loc["18", "d_before_exclusion"])
    assert "incomplete" in table.loc["18", "reason"]
    assert study.row_counts["not trials (response is Ctrl+'Q')"] == 1
    others = table.drop("18")
    np.testing.assert_allclose(others["d_before_exclusion"], others["d_software"], atol=1e-6)


def test_minnos_own_score_is_d2_with_the_other_sign(folder):
    table = scores(core.load(folder / "minno/one_cell.csv", algorithm="D2"))
    assert table["d_software"].item() == -0.23
    assert table["d"].item() == pytest.approx(0.23, abs=0.005)
