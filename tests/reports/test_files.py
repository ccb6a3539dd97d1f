import io
import shutil
import subprocess
import tempfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from core.errors import InputError
from core.reports import files
from tests.support import require


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "participant": ["007", "felicità 你好", "=1+1"],
            "d": [1 / 3, np.nan, -1e-12],
            "n": [120, 0, 7],
            "excluded": [False, True, False],
            "order": pd.Categorical(['a, "b"', None, "line\nbreak"]),
        },
        index=[5, 5, 9],
    )


def workbook(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def read_sav(data):
    return pyreadstat.read_sav(io.BytesIO(data))


def test_csv_keeps_every_digit_and_accent(frame):
    data = files.table_bytes(frame, ".CSV")
    back = pd.read_csv(io.BytesIO(data), dtype={"participant": str})
    assert data.startswith(b"\xef\xbb\xbfparticipant,d,")
    assert back["participant"].tolist() == ["007", "felicità 你好", "'=1+1"]
    np.testing.assert_array_equal(back["d"], frame["d"])
    assert back["excluded"].tolist() == [False, True, False]
    assert back["order"].fillna("none").tolist() == ['a, "b"', "none", "line\nbreak"]


def test_a_long_csv_has_one_header_and_its_rows_in_order():
    written = files.csv_bytes(pd.DataFrame({"n": range(40_000)}), bom=False)
    assert written.decode().split() == ["n", *map(str, range(40_000))]


def test_csv_disarms_formulas_but_not_signed_numbers():
    texts = ["=A1", "+A1", "-A1", "@SUM(A1)", "\t=A1", "-1+2", "-5", "+0.5", "a=b"]
    lines = files.csv_bytes(pd.DataFrame({"=x": texts}), bom=False).decode().splitlines()
    assert lines == ["'=x", *(f"'{text}" for text in texts[:6]), *texts[6:]]


def test_excel_holds_text_as_text(frame):
    rows = workbook(files.xlsx_bytes(frame)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows[0] == list(frame.columns)
    assert rows[1] == ["007", pytest.approx(1 / 3, rel=1e-15), 120, False, 'a, "b"']
    assert rows[2] == ["felicità 你好", "", 0, True, ""]
    assert rows[3][0] == "=1+1"


def test_sheet_names_are_made_legal_and_distinct(frame):
    data = files.xlsx_bytes({"a/b": frame, "A:B": frame, "x" * 40: frame})
    assert workbook(data).sheet_names == ["a b", "A B 2", "x" * 31]


def test_too_many_rows_for_excel_are_refused_rather_than_cut():
    with pytest.raises(InputError, match="CSV"):
        files.xlsx_bytes(pd.DataFrame({"x": np.zeros(files.EXCEL_ROWS + 1)}))


def test_unknown_kind(frame):
    with pytest.raises(InputError, match=r"\.xlsx"):
        files.table_bytes(frame, "ods")


def test_spss_file_reads_back_exactly(frame):
    back, _ = read_sav(files.table_bytes(frame, "sav"))
    assert back["participant"].tolist() == frame["participant"].tolist()
    np.testing.assert_array_equal(back[["d", "n", "excluded"]], frame[["d", "n", "excluded"]].astype(float))
    assert back["order"].tolist() == ['a, "b"', "", "line\nbreak"]


def test_spss_names_are_made_legal_and_the_originals_kept():
    titles = ["D score", "d_score", "2nd", "by", "età", "%", "x" * 90]
    _, about = read_sav(files.table_bytes(pd.DataFrame([range(7)], columns=titles), "sav"))
    assert about.column_names == ["D_score", "d_score_2", "v_2nd", "v_by", "età", "v", "x" * 56]
    assert about.column_labels == [*titles[:4], None, *titles[5:]]


@given(st.lists(st.integers(0, 700), min_size=1, max_size=3), st.sampled_from(["abcdefg", "àb你"]))
def test_spss_text_of_any_length(lengths, letters):
    texts = [(letters * 700)[:length] for length in lengths]
    back, _ = read_sav(files.table_bytes(pd.DataFrame({"a": texts, "b": 1.5, "c": texts}), "sav"))
    assert back.to_dict("list") == {"a": texts, "b": [1.5] * len(texts), "c": texts}


def test_r_reads_the_spss_file_too(frame, tmp_path):
    require(shutil.which("Rscript"), "Rscript")
    (tmp_path / "x.sav").write_bytes(files.table_bytes(frame, "sav"))
    script = 'x <- foreign::read.spss("x.sav"); cat(names(x), x$n, x$d[2], x$d[1] == 1/3, trimws(x[[1]][1]))'
    said = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert said.stdout == "participant d n excluded order 120 0 7 NA TRUE 007"


@pytest.mark.parametrize("kind", ["csv", "xlsx", "sav"])
def test_no_rows_and_no_temporary_files(frame, kind, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert len(files.table_bytes(frame, kind)) > len(files.table_bytes(frame.iloc[:0], kind)) > 0
