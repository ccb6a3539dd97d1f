"""A large file is cut among the cores, and reads as a small one does."""

import csv

import numpy as np
import pytest

from core.errors import InputError
from core.importers import limits, sheets
from core.importers.files import delimited, layout, slabs
from core.table import cells
from core.table.stretches import changes
from tests.importers import exports
from tests.importers.checks import assert_scores
from tests.importers.exports import as_csv

EVERYONE = exports.people(12)
ROWS = exports.template(EVERYONE)


@pytest.fixture(autouse=True)
def small_slabs(monkeypatch):
    monkeypatch.setattr(slabs, "_SLAB", 1_000)
    monkeypatch.setattr(delimited, "_PIECE", 1_000)
    monkeypatch.setattr(slabs, "_ROWS_IN_SLAB", 50)
    monkeypatch.setattr(slabs, "_SLABS_IN_PART", 3)
    monkeypatch.setattr(sheets, "_SMALL", 0)


def with_stimulus(text):
    return [ROWS[0], *([*row[:2], text, *row[3:]] for row in ROWS[1:])]


@pytest.mark.parametrize(
    "data",
    [
        as_csv(ROWS),
        as_csv(ROWS, lineterminator="\n").rstrip(),
        as_csv(ROWS, lineterminator="\r"),
        b"\xef\xbb\xbf" + as_csv([["Study 2"], [], *ROWS]),
        as_csv(with_stimulus("two\nlines"), quoting=csv.QUOTE_NONNUMERIC),
        as_csv(ROWS).decode().encode("utf-16"),
    ],
    ids=["plain", "no last line end", "old Mac", "title", "quoted line ends", "UTF-16"],
)
def test_every_row_is_read_once(load, data):
    study = load(data)
    assert len(study.table.frame) == len(ROWS) - 1
    assert_scores(study, EVERYONE)


def test_a_late_fault_names_its_row(load):
    with pytest.raises(InputError, match=r"row 1001: This row has 6 cells"):
        load(as_csv([*ROWS[:1000], [*ROWS[1000], "extra"], *ROWS[1001:]]))


def test_a_late_byte_outside_the_named_encoding_is_refused(load, monkeypatch):
    monkeypatch.setattr(layout, "_HEAD", 900)
    data = as_csv(ROWS) + as_csv(with_stimulus("città")[-1:]).decode().encode("cp1252")
    with pytest.raises(InputError, match="cannot be read in the encoding"):
        load(data, encoding="utf_8")


@pytest.mark.parametrize("zipped", [False, True])
def test_a_file_on_the_disk_is_never_held_whole(load, monkeypatch, zipped):
    monkeypatch.setattr(limits, "MAX_BYTES", 5_000)
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    files = {"a.csv": as_csv(ROWS), "copy.csv": as_csv(ROWS)}
    study = load({"all.zip": exports.as_zip(files)} if zipped else files)
    assert_scores(study, EVERYONE)
    assert study.table.files[1].use == "an exact copy of a.csv"


def test_files_whose_labels_outgrow_a_byte_only_together(load):
    everyone = exports.people(200, lengths=(0, 0, 8, 8, 0, 8, 8))
    halves = {f"{start}.csv": exports.template(everyone[start : start + 100]) for start in (0, 100)}
    assert_scores(load(halves), everyone)


def test_an_irregular_row_late_in_the_file_loses_nothing(load):
    assert_scores(load(as_csv([*ROWS[:900], ["The computer froze here"], *ROWS[900:]])), EVERYONE)


def test_a_late_accent_decides_the_encoding(load):
    data = as_csv([*ROWS[:-1], with_stimulus("città")[-1]]).decode().encode("cp1252")
    assert load(data).table.frame.iloc[-1, 2] == "città"


def test_what_will_not_fit_is_refused_from_its_start_and_not_left_out(load, monkeypatch):
    monkeypatch.setattr(limits, "memory", lambda: 50_000)
    shares = []
    with pytest.raises(InputError, match="of memory") as raised:
        load({"large.csv": ROWS, "small.csv": ROWS[:200]}, progress=lambda share, _: shares.append(share))
    assert raised.value.where == "large.csv"
    assert max(shares) < 0.3


def test_progress_moves_within_one_file(load):
    shares = []
    load(ROWS, progress=lambda share, _: shares.append(share))
    assert shares == sorted(shares)
    assert len(set(shares)) > 10


def test_a_zip_that_is_damaged_far_inside(load):
    packed = bytearray(exports.as_zip({"a.csv": as_csv(ROWS)}))
    packed[len(packed) * 3 // 4] ^= 0xFF
    with pytest.raises(InputError, match="zip is damaged"):
        load({"all.zip": bytes(packed)})


def test_passes_over_a_vast_column_agree_with_numpy():
    random = np.random.default_rng(1)
    codes = random.integers(-1, 7, 1_400_001).astype(np.int8).repeat(3)
    values, flags = random.random(7), np.arange(7) % 3 == 0
    assert np.array_equal(cells.looked_up(codes, values, -1.0), np.append(values, -1)[codes])
    assert np.array_equal(cells.flagged(codes, flags), np.isin(codes, [0, 3, 6]))
    assert np.array_equal(cells.label_counts(codes, 7), np.bincount(codes[codes >= 0]))
    assert np.array_equal(changes(codes), np.diff(codes, prepend=99) != 0)
