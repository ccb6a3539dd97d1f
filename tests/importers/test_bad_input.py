"""Each fault gets a message that names the file, the place and the remedy; no bytes get anything worse."""

import io
import random
import zipfile

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import core
from core.importers import limits
from core.importers.reader import read_table
from core.importers.sheets import Source
from core.loading import Options, propose
from core.mapping import build_study
from tests.importers import exports
from tests.importers.checks import assert_scores
from tests.importers.exports import as_csv, as_zip
from tests.importers.test_resaved import FORMATS, FOUR, workbook

ROWS = exports.template(FOUR)
GOOD = as_csv(ROWS)
PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(1).randbytes(3_000)


def changed(row, column, value):
    return as_csv([*ROWS[:row], [*ROWS[row][:column], value, *ROWS[row][column + 1 :]], *ROWS[row + 1 :]])


def far_off_cell():
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "participant")
        sheet.write("XFD1048576", 1)
    return saved.getvalue()


def swelling_workbook():
    with zipfile.ZipFile(io.BytesIO(workbook(ROWS[:3]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    return as_zip(parts | {"xl/sharedStrings.xml": b" " * 30_000_000})


FAULTS = {
    "empty": ("a.csv", lambda: b"", "empty"),
    "blank": ("a.csv", lambda: b"\r\n \r\n", "empty"),
    "header only": ("a.csv", lambda: as_csv(ROWS[:1]), "no rows"),
    "cut off": ("a.csv", lambda: GOOD[:-12], "row 481.*cut off"),
    "cut off in quotes": ("a.csv", lambda: GOOD + b'4,"test_comp', "row 482.*cut off"),
    "cell missing": ("a.csv", lambda: as_csv([*ROWS[:9], ROWS[9][1:], *ROWS[10:]]), "row 10.*missing"),
    "decimal comma": (
        "a.csv",
        lambda: as_csv([*ROWS[:9], [*ROWS[9], 5], *ROWS[10:]]),
        "row 10.*decimal comma",
    ),
    "picture": ("a.csv", lambda: PICTURE, "picture"),
    "workbook named .csv": ("a.csv", lambda: workbook(ROWS), "another name"),
    "summary": ("a.csv", lambda: as_csv([["subject", "d"], [1, 0.3], [2, 0.5]]), "summary"),
    "no responses": ("a.csv", lambda: as_csv([row[:3] for row in ROWS]), "No correct column"),
    "text for a latency": ("a.csv", lambda: changed(7, 4, "slow"), 'row 8.*"slow"'),
    "E-Prime log": (
        "a.txt",
        lambda: "*** Header Start ***\r\nVersionPersist: 1\r\n".encode("utf-16"),
        "E-DataAid",
    ),
    "zip cut off": ("a.zip", lambda: as_zip({"a.csv": GOOD})[:-40], "damaged"),
    "zip without data": ("a.zip", lambda: as_zip({"a.png": PICTURE}), "no data files"),
    "zip that swells": ("a.zip", lambda: as_zip({"a.csv": b"0" * 30_000_000}), "expand to 30 MB"),
    "workbook cut off": ("a.xlsx", lambda: workbook(ROWS)[:-500], "not a readable workbook"),
    "workbook that swells": ("a.xlsx", swelling_workbook, "expand to 30 MB"),
    "far-off cell": ("a.xlsx", far_off_cell, "row 1,048,576 and column XFD"),
    "too wide": ("a.csv", lambda: b"a," * 20_000 + b"\n" + b"1," * 20_000, "columns.*limit"),
    "not SPSS": ("a.sav", lambda: PICTURE, "not a readable SPSS"),
    "not Parquet": ("a.parquet", lambda: PICTURE, "not a readable Parquet"),
    "JSON cut off": ("a.json", lambda: b'[{"rt": 500},\n{"rt"', "line 2"),
    "JSON without trials": ("a.json", lambda: b'{"version": 1}', "not a list of trials"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_message_names_the_file_the_fault_and_a_remedy(load, fault):
    name, make, says = FAULTS[fault]
    with pytest.raises(core.InputError, match=says) as raised:
        load({name: make()})
    assert name in raised.value.where
    assert raised.value.remedy


def test_a_bad_file_among_good_ones_is_named_and_the_rest_is_scored(load):
    study = load({"good.csv": GOOD, "photo.csv": PICTURE})
    assert_scores(study, FOUR)
    assert any("photo.csv" in note and "picture" in note for note in study.notes)


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_CELLS", "MAX_BYTES"])
def test_limits_hold_for_all_uploads_together(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, {"MAX_FILES": 1, "MAX_CELLS": 3_000, "MAX_BYTES": len(GOOD)}[limit])
    with pytest.raises(core.InputError, match="limit") as raised:
        read_table([Source("a.csv", GOOD), Source("b.csv", GOOD.upper())])
    assert ("command line" in str(raised.value)) == (limit != "MAX_FILES")


def scores_or_our_error(name, data):
    try:
        table = read_table([Source(name, data)])
        study = build_study(table, core.Settings(mapping=propose(table, Options())))
        result = core.score(study, "D1").table
    except core.InputError as error:
        assert error.problem
    else:
        assert sum(study.row_counts.values()) == len(table.frame)
        assert (result["d"].notna() | (result["reason"] != "")).all()


PIECES = [
    b",",
    b"\t",
    b";",
    b'"',
    b"\n",
    b"\r",
    b" ",
    b"\0",
    b"\xff",
    b"-",
    b"/",
    b"0",
    b"999",
    b"1e99",
    b"END",
    b"NA",
]


def damage(data, rng):
    """A few cuts, copies and stray characters, as often near the header as anywhere else."""
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(min(len(data), rng.choice([300, len(data)])) + 1)
        end = at + rng.choice([0, 0, 1, 3, 40, 2_000, len(data)])
        data = data[:at] + rng.choice([*PIECES, b"", data[at:end] * 2]) + data[end:]
    return data


def damage_cells(rows, rng):
    """Still a table, but with columns and rows emptied, removed or filled with something else."""
    rows = [list(row) for row in rows]
    for _ in range(rng.randint(1, 3)):
        column, start = rng.randrange(len(rows[0])), rng.choice([1, rng.randrange(len(rows))])
        value = rng.choice(["", "", "0", "-1", "x", "a/b,c", "END", rng.choice(rng.choice(rows))])
        for row in rows[start : start + rng.choice([1, 30, len(rows)])]:
            row[column] = (
                value if rng.random() < 0.9 else damage(str(row[column]).encode(), rng).decode("latin-1")
            )
    gone = rng.randrange(2 * len(rows[0]))
    return as_csv(row[:gone] + row[gone + 1 :] for row in rows[: rng.choice([2, 5, 50, None, None])])


@pytest.mark.parametrize("name", FORMATS)
def test_damaged_exports(name):
    rng, rows = random.Random(name), FORMATS[name][0]
    for _ in range(15):
        scores_or_our_error("a.csv", damage(as_csv(rows), rng))
        scores_or_our_error("a.csv", damage_cells(rows, rng))


def binary_files(folder):
    frame = pd.DataFrame(ROWS[1:121], columns=ROWS[0])
    pyreadstat.write_sav(frame, folder / "a.sav")
    return {
        "a.sav": (folder / "a.sav").read_bytes(),
        "a.parquet": frame.to_parquet(),
        "a.json": frame.to_json(orient="records").encode(),
        "a.xlsx": workbook(ROWS[:121]),
        "a.zip": as_zip({"a.csv": GOOD}),
    }


def test_damaged_files_of_other_types(tmp_path):
    rng = random.Random(1)
    for name, data in binary_files(tmp_path).items():
        for _ in range(20):
            scores_or_our_error(name, damage(data, rng))


@given(
    st.sampled_from(["csv", "xlsx", "xls", "sav", "parquet", "json", "zip"]),
    st.binary(max_size=200) | st.lists(st.sampled_from([*PIECES, b"rt", b"block", b"1C5,"])).map(b"".join),
)
def test_any_bytes(ending, data):
    scores_or_our_error("a.csv", data)
    scores_or_our_error(f"a.{ending}", data)


def test_a_cut_inside_the_last_number_is_seen():
    whole = core.simulate(3, seed=1, plant=False)[["participant", "block", "correct", "latency"]]
    text = whole.round().astype({"latency": int}).to_csv(index=False).encode().rstrip()
    assert len(read_table([Source("a.csv", text)]).frame) == len(whole)
    cut = text[: text.rindex(b",") + 3]
    with pytest.raises(core.InputError, match=f"row {len(whole) + 1}.*cut off"):
        read_table([Source("a.csv", cut)])
    assert len(read_table([Source("a.csv", cut + b"\n")]).frame) == len(whole)
