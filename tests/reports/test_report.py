import html
import io
import json
import os
import re
import subprocess
import sys
import zipfile

import docx
import pandas as pd
import pytest

import core
from core.process import MODELS
from core.reports.manuscript import Manuscript, runs
from core.reports.report import write_report
from core.scoring import ALGORITHMS
from tests.importers import exports
from tests.mapping.tables import ALL, having
from tests.outcomes.made import AWKWARD_IDS, awkward_trials, load
from tests.scoring.made import trials
from tests.support import ROOT, dscorelab

RATING = "![r](http://example.invalid/r.png)"


def text_of(study):
    return " ".join(write_report(core.Analysis(study)).paper.texts())


def exhibits(paper):
    return tuple(paper.blocks.counts[kind] + paper.supplement.counts[kind] for kind in ("table", "chart"))


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def full():
    """Every part of a report, from data with awkward names and personal columns."""
    frame = awkward_trials()
    person = frame["participant"].factorize()[0]
    frame = frame.assign(
        contact=[f"p{n}@example.org" for n in person], shoe_size=[n or "ask Ann Smith" for n in person]
    )
    study = core.load(frame, algorithm="D1")
    study = study.with_settings(
        models={"group": "group", "shorter": {"IAT": {}}},
        process={"models": {"IAT": ["pdp"]}, "resamples": 100},
        outcomes={
            "reliability": {"splits": 200},
            "coded_ids": False,
            "correlated": ["d [IAT]", "speed_differential [IAT]", RATING],
            "hypotheses": [
                {"kind": "comparison", "outcomes": ["d [IAT]"], "between": ["group"]},
                {"kind": "prediction", "outcome": "group", "explicit": [RATING], "selection": "backward"},
            ],
        },
    )
    found = core.Analysis(study)
    return found, write_report(found).paper, unzipped(core.report_bytes(found, "zip"))


def test_the_method_names_the_algorithm_direction_exclusions_and_counts():
    frame = core.simulate(30, 3)
    study = core.load(frame, algorithm="D6", max_error_rate=0.3)
    scores, text = core.score(study).table, text_of(study)
    kept = frame[frame["participant"].astype(str).isin(scores["participant"][~scores["excluded"]])]
    for expected in (
        "the D6 algorithm (Greenwald et al., 2003)",
        "under 400 ms or over 10,000 ms",
        "faster responses in the compatible condition than in the incompatible condition",
        "more than 30% errors",
        "A total of 30 participants began",
        f"N = {scores['d'].count()}",
        f"{len(kept):,} trials, scoring dropped {(~kept['latency'].between(400, 10_000)).sum()} ",
        f"mean D was {scores['d'].mean():.2f}",
        f"reliability of D was {core.split_half(study).reliability:.2f}".replace("0.", "."),
    ):
        assert expected in text
    assert "Rasch" not in text and "Correlations" not in text


def test_it_covers_what_was_analysed(full):
    found, paper, _ = full
    main, extra = (
        [block.text for block in body if block.kind == "heading" and block.number < 3]
        for body in (paper.blocks, paper.supplement)
    )
    assert main[main.index("Results") + 1 :] == [
        "Reliability",
        "Hypothesis 1: D by Group",
        "Hypothesis 2: Predicting Group",
    ]
    assert [text.partition(" (")[0] for text in extra if text.endswith("(Exploratory)")] == [
        "Scores",
        "Correlations",
        "Rasch and Log-Normal Models",
        "Process Models",
    ]
    assert "left out." not in " ".join(write_report(found).notes) and not re.search(
        r"\b(nan|None)\b", " ".join(paper.texts())
    )


def test_every_citation_has_its_reference_and_no_other_is_listed(full):
    def years(paper):
        return sorted(re.search(r"\((\d{4})", reference[0][0])[1] for reference in paper.references())

    cited = set(
        re.findall(r"(\w+)(?: et al\.)?(?:, | \()((?:19|20)\d\d)[ab]?[);]", " ".join(full[1].texts()))
    )
    assert years(full[1]) == sorted(year for _, year in cited)
    sources = {each.source for each in ALGORITHMS.values()} | {"Shrout & Fleiss, 1979"}
    for source in sources.union(*(each.references for each in MODELS.values())):
        paper = Manuscript("")
        paper.blocks.add(source)
        assert years(paper) == re.findall(r"\d{4}", source), source


def test_symbols_are_italic():
    assert [text for text, italic in runs("It’s t(5) = 2, p < .05, a test = 3, R² = .1") if italic] == [
        "t",
        "p",
        "R",
    ]


def test_the_web_page_is_self_contained_and_keeps_text_as_text(full):
    page = full[2]["report.html"].decode()
    assert set(re.findall(r'(?:src|href)="(.{0,4})', page)) == {"data", "#par", "#ref", "#sup"}
    assert "<script" not in page and "<b>x" not in page
    for name in (*AWKWARD_IDS[:2], RATING, "<script>alert(1)</script>"):
        assert name in html.unescape(page)
    assert (page.count("<table>"), page.count("<img ")) == exhibits(full[1])


def test_the_word_document_has_everything_and_keeps_text_as_text(full):
    found, paper, _ = full
    document = docx.Document(io.BytesIO(core.report_bytes(found, "docx")))
    assert (len(document.tables), len(document.inline_shapes)) == exhibits(paper)
    cells = {cell.text for table in document.tables for row in table.rows for cell in row.cells}
    assert {*AWKWARD_IDS[:2], RATING} <= cells
    paragraphs = {paragraph.text.replace("\u00a0", " ") for paragraph in document.paragraphs}
    assert {block.text for block in paper.blocks if block.text} <= paragraphs


def test_the_deposit_is_inert_explained_and_without_personal_or_unused_variables(full):
    files = full[2]
    tables = {
        name: pd.read_csv(io.BytesIO(data), dtype=str)
        for name, data in files.items()
        if name.endswith(".csv")
    }
    assert {"'=1+1", *AWKWARD_IDS[1:]} <= set(tables["scores.csv"]["participant"])
    for name, table in tables.items():
        assert not table.map(lambda cell: str(cell).startswith(("=", "@"))).any(axis=None), name
    book = tables["codebook.csv"]
    assert book["meaning"].notna().all()
    assert set(book["file"]) == set(tables) - {"codebook.csv"}
    kept = pd.read_parquet(io.BytesIO(files["data/trials.parquet"]))
    assert not {"contact", "shoe_size"} & {*kept.columns, *tables["results/people.csv"].columns}
    assert not any(b"@example.org" in data or b"Ann Smith" in data for data in files.values())
    assert json.loads(files["settings.json"])["scoring"]["algorithms"] == {"IAT": "D1"}


def test_the_codebook_explains_every_column_of_every_model():
    study = core.load(core.simulate(40, seed=2, full=True), algorithm="D1")
    models = {"group": "group", "shorter": {"IAT": {}}, "preferred": {"IAT": {"accuracy": 4, "time": 4}}}
    process = {
        "models": {"IAT": ["quad", "real", "pdp", "diffusion", "dam", "mfrm"]},
        "categories": {"IAT": {"t1": ["Flowers"], "t2": ["Insects"], "p": ["Good"], "n": ["Bad"]}},
        "group": "group",
        "resamples": 100,
        "diffusion_method": "ml",
    }
    deposit = core.report_bytes(study.with_settings(models=models, process=process), "zip")
    with zipfile.ZipFile(io.BytesIO(deposit)) as archive:
        book = pd.read_csv(archive.open("codebook.csv"))
    assert book["file"].str.extract(r"results/(\w+)/")[0].nunique() == 7
    assert book[book["meaning"].isna()].empty
    meanings = book[book["file"] == "results/models/participants.csv"].set_index("column")["meaning"]
    assert meanings["speed_b"] == "Speed τ, in log seconds; lower is faster. In condition B"
    assert meanings["speed_b_low"] == "Lower end of the 95% interval of speed_b"


def repeat(folder, *arguments):
    """Run the deposited script where `dscorelab` is this clone."""
    (folder.parent / "site").mkdir(exist_ok=True)
    if not (link := folder.parent / "site" / "dscorelab").exists():
        link.symlink_to(ROOT)
    environment = os.environ | {"PYTHONPATH": str(link.parent)}
    command = [sys.executable, folder / "repeat.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment, cwd=folder.parent)


def test_the_deposited_script_repeats_the_analysis_and_refuses_other_data(tmp_path):
    data, folder = tmp_path / "input", tmp_path / "deposit"
    data.mkdir()
    awkward_trials().to_csv(data / "trials.csv", index=False)
    (data / "moods.csv").write_text("id,mood\n" + "".join(f"{n},{n % 7}\n" for n in range(2, 31)))
    options = ["--algorithm", "D5", "--correlate", "mood", "--omit", "reliability", "--omit", "robustness"]
    done = dscorelab("report", data, "--out", tmp_path / "out.zip", *options)
    assert done.exit_code == 0 and "no participant has (7, 18)" in done.stderr
    zipfile.ZipFile(tmp_path / "out.zip").extractall(folder)
    assert not (folder / "data").exists()
    assert "All 30 scores are the same" in repeat(folder, data).stdout
    for name in ("scores.csv", "results/correlations.csv", "settings.json"):
        assert (folder / name).read_bytes() == (folder / "repeated" / name).read_bytes()
    (data / "moods.csv").write_text("id,mood\n2,1\n")
    assert re.match(r"moods.csv .* is missing", repeat(folder, data).stderr)


def test_addresses_as_ids_become_codes_unless_personal_data_are_allowed():
    frame = trials()[10:].assign(participant=lambda rows: rows["participant"] + "@example.org")[5:]
    for allowed in (False, True):
        files = unzipped(
            core.report_bytes(load(frame, report=[], variables={"personal_data": allowed}), "zip")
        )
        assert any(b"@example.org" in data for data in files.values()) == allowed


@pytest.mark.parametrize(
    "frame", [trials(people=1), trials(people=3).assign(latency=200)], ids=["one", "none"]
)
def test_hardly_any_data_still_give_a_report(frame):
    study = load(
        frame, correlated=["d [IAT]", "gone"], hypotheses=[{"kind": "prediction", "outcome": "gone"}]
    )
    assert "scores.csv" in unzipped(core.report_bytes(study, "zip"))
    text = text_of(study)
    assert "Too few participants had a score to estimate the reliability" in text
    assert "Hypothesis 1 is left out" in " ".join(write_report(core.Analysis(study)).notes)
    assert not re.search(r"\bnan\b", text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "report.pdf"], ".html, .docx or .zip"),
        (["--out", "r.html", "--outcome", "choise"], 'no participant variable named "choise"'),
        (["--out", "r.html", "--selection", "forward"], "need --outcome"),
        (["--out", "r.html", "--include", "groups"], "needs its choices"),
    ],
)
def test_the_command_refuses_bad_options_and_writes_nothing(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    core.simulate(5, 1).to_csv("trials.csv", index=False)
    done = dscorelab("report", "trials.csv", "--algorithm", "D1", *options)
    assert done.exit_code == 2 and message in done.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["trials.csv"]


def _previewed_survey():
    everyone = exports.people(6)
    rows = exports.qualtrics(everyone, exports.iatgen_questions(everyone))
    frame = pd.DataFrame(rows[3:], columns=rows[0])
    return frame.assign(DistributionChannel=["preview", *["anonymous"] * 5])


@pytest.mark.parametrize(
    ("frame", "people"),
    [(having("category", "key", block="position"), ALL.participant.nunique()), (_previewed_survey(), 5)],
    ids=["order from the keys", "previews"],
)
def test_deposited_trials_have_all_that_the_mapping_reads(tmp_path, frame, people):
    study = core.load(frame, algorithm="D1")
    zipfile.ZipFile(io.BytesIO(core.report_bytes(study, "zip"))).extractall(tmp_path / "deposit")
    assert f"All {people} scores are the same" in repeat(tmp_path / "deposit").stdout


def test_a_report_counts_each_person_once():
    first, again = (core.simulate(size, seed=size, plant=False) for size in (20, 5))
    both = pd.concat([first, again])
    with pytest.raises(core.Question, match=r"5 IDs .* Which run counts"):
        core.report_bytes(core.load(both, algorithm="D1"))
    assert "t(19)" in text_of(core.load(both, algorithm="D1", runs="first"))
    apart = text_of(core.load(both, algorithm="D1", runs="separate"))
    assert "t(24)" in apart and "between “IAT, run 1” and “IAT, run 2”" in apart
