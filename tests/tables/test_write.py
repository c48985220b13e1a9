import csv

import openpyxl
import polars as pl
import pytest

from code2text import store
from code2text.errors import InputError
from code2text.tables.read import read_table
from code2text.tables.write import check_output, write_batches, write_table

TEXTS = ["=1+1", "+cmd", "- bread", "@SUM(A1)", "'=quoted", "{=A1}", "-5", 'a "b",\nc', "01.10"]
FRAME = pl.DataFrame({"text": TEXTS})


@pytest.mark.parametrize("suffix", ["parquet", "csv", "xlsx"])
def test_batches_come_back_as_they_were_written(root, suffix):
    uri = store.join(root, f"out.{suffix}")
    assert write_batches(FRAME.iter_slices(4), uri) == len(TEXTS)
    assert read_table(uri).equals(FRAME)


def test_no_csv_cell_is_a_formula(tmp_path):
    write_table(FRAME.rename({"text": "=text"}), str(tmp_path / "out.csv"))
    cells = [row[0] for row in csv.reader((tmp_path / "out.csv").read_text().splitlines())]
    assert cells[:6] == ["'=text", "'=1+1", "'+cmd", "'- bread", "'@SUM(A1)", "''=quoted"]
    assert "-5" in cells


def test_xlsx_texts_are_text_cells_and_numbers_are_numbers(tmp_path):
    write_table(FRAME.with_columns(confidence=0.5), str(tmp_path / "out.xlsx"))
    rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2)
    assert [(a.data_type, a.value, b.value) for a, b in rows] == [("s", t, 0.5) for t in TEXTS]


def test_a_failure_leaves_the_previous_file(tmp_path):
    def batches():
        yield FRAME
        raise InputError("line 9")

    (tmp_path / "out.csv").write_text("before")
    with pytest.raises(InputError):
        write_batches(batches(), str(tmp_path / "out.csv"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]


def test_what_a_sheet_would_cut_is_refused(tmp_path):
    with pytest.raises(InputError, match="32,767"):
        write_table(pl.DataFrame({"text": ["x" * 40_000]}), str(tmp_path / "out.xlsx"))
    with pytest.raises(InputError, match="'vector' does not fit"):
        write_table(pl.DataFrame({"vector": [[1, 2]]}), str(tmp_path / "out.csv"))


def test_an_output_never_replaces_an_input(tmp_path):
    check_output(f"{tmp_path}/a.csv", f"{tmp_path}/b.csv", None)
    for source in (f"{tmp_path}/x/../a.parquet", str(tmp_path)):
        with pytest.raises(InputError, match="over the input"):
            check_output(f"{tmp_path}/a.parquet", source)
    with pytest.raises(InputError, match="must end in"):
        check_output("a.json")
