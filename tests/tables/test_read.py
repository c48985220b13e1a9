import zipfile

import polars as pl
import pytest
import xlsxwriter

from code2text import store
from code2text.errors import InputError
from code2text.tables import workbook
from code2text.tables.columns import Column, match_columns
from code2text.tables.layout import ROW
from code2text.tables.read import read_batches, read_table
from code2text.tables.settings import TableSettings

ROWS = [("01.10", "café, thé"), ("02.20", "пекарня")]
FRAME = pl.DataFrame(ROWS, ["code", "text"], orient="row")


def saved(tmp_path, content, name="data.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return str(tmp_path / name)


def book(tmp_path, **sheets):
    with xlsxwriter.Workbook(tmp_path / "data.xlsx") as file:
        for name, rows in sheets.items():
            sheet = file.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return str(tmp_path / "data.xlsx")


@pytest.mark.parametrize(
    "content",
    [
        'code,text\n01.10,"café, thé"\n02.20,пекарня',
        "code;text\r\n01.10;café, thé\r\n02.20;пекарня\r\n",
        "\ufeffcode\ttext\r01.10\tcafé, thé\r02.20\tпекарня\r",
        "sep=;\ncode;text\n01.10;café, thé\n02.20;пекарня\n",
        "Export, 3 May\n\n code ;text;;\n;;;\n01.10;café, thé;;\n\n02.20;пекарня\n ; \n",
        'Survey,2024\ncode, text\n01.10, "café, thé"\n02.20, пекарня\n',
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read_table(saved(tmp_path, content)).equals(FRAME)


def test_a_single_column_keeps_its_commas(tmp_path):
    table = read_table(saved(tmp_path, "text\nbread, cakes\nnails\n"))
    assert table["text"].to_list() == ["bread, cakes", "nails"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_then_read(tmp_path, encoding):
    uri = saved(tmp_path, "code,text\n1,café\n".encode(encoding))
    with pytest.raises(InputError, match="encoding is not utf-8"):
        read_table(uri)
    assert read_table(uri, TableSettings(encoding=encoding)).rows() == [("1", "café")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("code,text\n1,a\n2,b\n3,Dupont, bread\n", "line 4: 3 fields under a header of 2"),
        ('code,text\n1,a\n2,"Dupont\n3,c\n', "line 3: not valid CSV"),
        ("\n\n", "empty"),
    ],
)
def test_a_broken_csv_names_the_line_but_not_its_text(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as error:
        read_table(saved(tmp_path, content))
    assert "Dupont" not in str(error.value)


def test_row_numbers_are_those_of_the_editor(tmp_path):
    csv = saved(tmp_path, 'Title\ncode,text\n1,"two\nlines"\n\n2,b\n')
    xlsx = book(tmp_path, one=[[], ["code", "text"], ["1", "a"], [], [], ["2", "b"]])
    for uri in (csv, xlsx):
        assert read_table(uri, numbered=True)[ROW].to_list() == [3, 6]


def test_the_sheet_with_the_columns_is_found_under_its_title(tmp_path):
    data = [[None, "Survey"], [], [None, "code", "text"], *([None, *row] for row in ROWS)]
    assert read_table(book(tmp_path, readme=[["Read me"]] * 9, data=data, empty=[])).equals(FRAME)


def test_twin_sheets_must_be_chosen_between(tmp_path):
    uri = book(tmp_path, old=[FRAME.columns, ROWS[0]], new=[FRAME.columns, ROWS[1]])
    with pytest.raises(InputError, match="old, new have the same columns"):
        read_table(uri)
    assert read_table(uri, TableSettings(sheet="new")).rows() == ROWS[1:]
    with pytest.raises(InputError, match="no sheet 'next' among old, new"):
        read_table(uri, TableSettings(sheet="next"))


def test_a_partitioned_folder_is_one_table(root):
    for code, text in ROWS:
        part = store.join(root, "data.parquet", f"code={code}", "part-0.parquet")
        store.write_parquet(part, pl.DataFrame({"text": [text]}))
    store.write_bytes(store.join(root, "data.parquet", "_temporary", "part-1.parquet"), b"PAR")
    assert read_table(store.join(root, "data.parquet")).select("code", "text").equals(FRAME)


def test_a_folder_of_unlike_files_is_refused(tmp_path):
    FRAME.write_parquet(tmp_path / "a.parquet")
    FRAME.rename({"text": "title"}).write_parquet(tmp_path / "b.parquet")
    with pytest.raises(InputError, match=r"b\.parquet: its columns differ"):
        read_table(str(tmp_path))


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.parquet", "not a readable Parquet"), ("a.xlsx", "not a readable xlsx"), ("a.json", "csv")],
)
def test_a_file_of_another_format_says_so(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(tmp_path, "code,text\n1,a\n", name))


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.xlsx", "folder"])
def test_a_missing_file_says_so(root, name):
    with pytest.raises(InputError, match="no such file"):
        read_table(store.join(root, name))


def test_limits(tmp_path, monkeypatch):
    FRAME.write_parquet(tmp_path / "a.parquet")
    xlsx = book(tmp_path, one=[FRAME.columns, *ROWS])
    for uri in (str(tmp_path / "a.parquet"), saved(tmp_path, FRAME.write_csv()), xlsx):
        with pytest.raises(InputError, match="limit of 1 rows"):
            read_table(uri, max_rows=1)
    size = sum(part.file_size for part in zipfile.ZipFile(xlsx).infolist())
    monkeypatch.setattr(workbook, "MAX_UNZIPPED_BYTES", size - 1)
    with pytest.raises(InputError, match="unzipped"):
        read_table(xlsx)


@pytest.mark.parametrize("rows", [0, 6, 7])
def test_batches_hold_every_row_in_order(tmp_path, rows):
    frame = pl.DataFrame({"text": [f"text {n}" for n in range(rows)]}, {"text": pl.String})
    frame.write_parquet(tmp_path / "a.parquet")
    xlsx = book(tmp_path, one=[frame.columns, *frame.rows()])
    for uri in (str(tmp_path / "a.parquet"), saved(tmp_path, frame.write_csv()), xlsx):
        batches = list(read_batches(uri, batch_rows=3))
        assert [len(batch) for batch in batches] == {0: [0], 6: [3, 3], 7: [3, 3, 1]}[rows]
        assert pl.concat(batches).equals(frame)


def test_a_column_goes_to_the_role_that_explains_most_of_its_name():
    columns = [Column("in", ("includes",)), Column("also", ("includesalso", "alsoincludes"))]
    header = ["Rev 5 Includes Also", "Rev 5 INCLUDES"]
    assert match_columns(header, columns, "f") == {"also": header[0], "in": header[1]}
    assert match_columns(["alsoIncludes"], columns, "f") == {"also": "alsoIncludes"}
    assert match_columns(["My Col"], [Column("in", given="my_col")], "f") == {"in": "My Col"}
