import polars as pl
import pytest
import xlsxwriter
from typer.testing import CliRunner

from code2text.cli.main import app
from code2text.errors import InputError
from code2text.notice.notes import Item
from code2text.notice.read import read_notice
from code2text.notice.settings import NoticeSettings
from tests.support.example import NOTICE


def read(tmp_path, content, **settings):
    (tmp_path / "notice.csv").write_text(content)
    return read_notice(str(tmp_path / "notice.csv"), NoticeSettings(**settings))


@pytest.mark.parametrize(
    ("name", "nodes", "leaves", "leaf", "ancestors", "excluded"),
    [
        ("nace21-en.xlsx", 1047, 651, "01.14", "01.1 01 A", "01.13"),
        ("naf2025-subclasses.xlsx", 747, 747, "01.15Y", "", "01.63Y 12.00Y"),
        ("isic5.xlsx", 830, 463, "0114", "011 01 A", "0113"),
        ("coicop2018.csv", 871, 538, "02.2.0.0", "02.2.0 02.2 02", ""),
        ("naics2022.xlsx", 2125, 1012, "311811", "31181 3118 311 31-33", ""),
    ],
)
def test_official_files_need_no_mapping(data_dir, name, nodes, leaves, leaf, ancestors, excluded):
    notice = read_notice(str(data_dir / "notices" / name))
    assert (notice.frame.height, len(notice.leaves)) == (nodes, leaves)
    assert notice.ancestors(leaf) == ancestors.split()
    assert notice.context(leaf).excluded_codes == tuple(excluded.split())
    assert not notice.frame["title"].str.contains(r"^\s|\s$|[a-z)]T$").any()


def test_a_context_holds_what_the_notice_says():
    notice = read_notice(NOTICE)
    context = notice.context("01.12")
    assert (context.parent, context.siblings) == ("Making food and drink", ("01.11",))
    assert context.items[0].examples == ("cask ale", "lager", "stout", "alcohol-free beer")
    assert context.items[-1] == Item("brewing under contract for other brands")
    assert context.excludes == ("serving drinks made by others, see group 01.2",)
    assert context.excluded_codes == ("01.21", "01.22")
    assert len(notice.items_frame().filter(code="01.12")) == 1 + 5 + 4


def test_an_only_child_looks_further_up(tmp_path):
    context = read(tmp_path, "code,title\n1,Farms\n11,Rice\n11Y,Rice\n12,Oats\n").context("11Y")
    assert (context.parent, context.siblings) == ("Farms", ("12",))


def test_one_description_column_is_spread(tmp_path):
    description = (
        "Grows roots.\n\nIllustrative Examples:\n\nBeet\nYam\n\nCross-References.\nOats, see 12"
    )
    notice = read(tmp_path, f'Code,Title,Description\n11,Roots,"{description}"\n12,Oats,\n')
    assert [item.text for item in notice.context("11").items] == ["Grows roots.", "Beet", "Yam"]
    assert notice.context("11").excluded_codes == ("12",)


def test_parents_may_be_given_by_id(tmp_path):
    notice = read(tmp_path, "ID,CODE,NAME,PARENT_ID\n7,A,Farms,\n8,x,Rice,7\n")
    assert notice.ancestors("x") == ["A"]


def test_unknown_columns_are_mapped(tmp_path):
    with pytest.raises(InputError, match=r"no code column.*notice\.columns\.code"):
        read(tmp_path, "tunnus,nimi\n1,Maatalous\n")
    notice = read(
        tmp_path, "tunnus,nimi\n1,Maatalous\n", columns={"code": "Tunnus", "title": "nimi"}
    )
    assert notice.title("1") == "Maatalous"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,a,\nB,b,\n\nA,c,", "row 5: duplicate code A, already on row 2"),
        ("1.1,a,\n1.1,b,", "01.10 as 1.1"),
        ("A,a,\nB,b,Z", "row 3: B is an orphan: its parent Z"),
        ("A,a,B\nB,b,C\nC,c,B", r"row 3: the parents form a cycle \(B > C > B\)"),
        ("A,a,A", r"row 2: .* cycle \(A > A\)"),
        ("A,a,\n,b,", "row 3: no code"),
        ("A,,", "row 2: no title"),
        ("A,a,\nB,b,\n01,c,\n011,d,", "row 2: nothing says which codes belong to section A"),
        ("", "no rows"),
    ],
)
def test_a_fault_names_its_row(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"code,title,parent\n{rows}\n")


@pytest.mark.parametrize(
    ("number", "form", "code"),
    [(114, "0000", "0114"), (114, '"0"#', "0114"), (1.1, "00.00", "01.10"), (1.1, "General", None)],
)
def test_a_numeric_code_is_read_as_shown_or_refused(tmp_path, number, form, code):
    uri = str(tmp_path / "notice.xlsx")
    with xlsxwriter.Workbook(uri) as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["code", "title"])
        sheet.write_row(3, 1, [number, "Rice"], book.add_format({"num_format": form}))
    if code:
        assert read_notice(uri).leaves == [code]
    else:
        with pytest.raises(InputError, match=r"row 4: the spreadsheet turned the code"):
            read_notice(uri)


@pytest.mark.parametrize("suffix", ["parquet", "csv", "xlsx"])
def test_the_command_writes_a_notice_that_reads_back(tmp_path, suffix):
    out = str(tmp_path / f"notice.{suffix}")
    result = CliRunner().invoke(app, ["notice", NOTICE, "--out", out, "--code", "0221"])
    assert "21 nodes on 3 levels, 12 leaves" in result.output
    assert "Excluded codes: 02.11, 02.12, 03.21" in result.output
    assert read_notice(out).frame.equals(read_notice(NOTICE).frame)
    if suffix == "parquet":
        columns = "code title parent level is_leaf includes includes_also excludes"
        assert pl.read_parquet(out).columns == columns.split()
