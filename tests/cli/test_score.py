import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner

import core
from core.cli import main


def run(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


@pytest.fixture
def file(tmp_path):
    assert run("simulate", "--participants", 25, "--seed", 1, "--out", tmp_path / "trials.csv").exit_code == 0
    return tmp_path / "trials.csv"


def test_scores_go_to_standard_output_and_messages_to_standard_error(file):
    result = run("score", file, "--algorithm", "d2")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert table.d.equals(core.score(core.load(core.simulate(25, 1), algorithm="D2")).table.d)
    assert "23 scored, 2 excluded" in result.stderr
    assert "faster responses in compatible" in result.stderr


def test_intervals_and_variables_stay_with_their_participant(tmp_path):
    trials = core.simulate(25, 1, full=True).sort_values("participant", ascending=False, kind="stable")
    trials.to_csv(tmp_path / "trials.csv", index=False)
    result = run("score", tmp_path / "trials.csv", "--algorithm", "D1", "--intervals", "--variables")
    table = pd.read_csv(io.StringIO(result.stdout), index_col="participant")
    people = trials.groupby("participant")[["group", "age"]].first()
    assert table[["group", "age"]].to_dict() == people.to_dict()
    scored = table.dropna(subset="d")
    assert len(scored) > 20 and ((scored.d_low < scored.d) & (scored.d < scored.d_high)).all()


@pytest.mark.parametrize(
    ("ending", "read"),
    [
        ("csv", pd.read_csv),
        ("xlsx", lambda p: pd.read_excel(p, engine="calamine")),
        ("sav", lambda p: pyreadstat.read_sav(p)[0]),
    ],
)
def test_output_files(file, ending, read):
    out, cleaned = file.with_name(f"scores.{ending}"), file.with_name(f"cleaned.{ending}")
    assert run("score", file, "--algorithm", "D1", "--out", out, "--trials", cleaned).stdout == ""
    ours = core.score(core.load(file, algorithm="D1")).table.d
    assert read(out).d.tolist() == pytest.approx(ours.tolist(), abs=1e-14, nan_ok=True)
    assert len(read(cleaned)) == len(pd.read_csv(file))


def test_saved_settings_repeat_the_analysis(file):
    options = {"algorithm": "D6", "max_error_rate": 0.2, "keep_fast": True, "drop": {"stimulus": "rose"}}
    saved = file.with_name("settings.json")
    saved.write_text(core.load(file, **options).settings.to_json())
    flags = ["--algorithm", "D6", "--max-error-rate", 0.2, "--keep-fast", "--drop", "stimulus=rose"]
    assert run("score", file, "--settings", saved).stdout == run("score", file, *flags).stdout != ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "correct their errors"),
        (["--algorithm", "D1", "--out", "scores.pdf"], "End it in"),
        (["--algorithm", "D1", "--out", "no/such/folder.csv"], "No such file"),
        (["--column", "latency"], "ROLE=NAME"),
        (["--settings", "absent.json"], "absent.json"),
        (["absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_exits_with_2(file, arguments, message):
    result = run("score", file, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_input_is_never_overwritten(file):
    before = file.read_bytes()
    for option in ("--out", "--trials"):
        assert run("score", file, "--algorithm", "D1", option, file).exit_code == 2
        assert run("score", file.parent, "--algorithm", "D1", option, file).exit_code == 2
    assert file.read_bytes() == before


def test_scoring_loads_no_heavy_library(file):
    script = (
        "import sys, core; assert 'numpy' not in sys.modules; from core.cli import main;"
        f"main(['score', {str(file)!r}, '--algorithm', 'D1'], standalone_mode=False);"
        "assert not {'scipy', 'statsmodels', 'matplotlib', 'streamlit', 'plotly'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True, capture_output=True
    )


@pytest.mark.parametrize("by_folder", [False, True])
def test_a_plan_is_never_written_over_its_pilot(file, by_folder):
    trials, pilot = file.read_bytes(), file.parent if by_folder else file
    result = run("plan", "--pilot", pilot, "--algorithm", "D1", "--studies", 2, "--out", file)
    assert file.read_bytes() == trials
    assert result.exit_code == 2 and "would overwrite" in result.stderr
