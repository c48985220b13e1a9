import polars as pl
import pytest

from code2text.corpus.read import find_text_column, read_coded, read_drafts
from code2text.corpus.schema import CORPUS_SCHEMA
from code2text.corpus.settings import RealSettings
from code2text.errors import InputError
from code2text.notice.read import read_notice
from tests.support.example import NOTICE

notice = read_notice(NOTICE)


def saved(tmp_path, content):
    (tmp_path / "real.csv").write_text(content)
    return str(tmp_path / "real.csv")


@pytest.mark.parametrize(
    "content",
    [
        "code,text\n01.11,Bread \n02.11,Сантехник",
        "id,LIBELLÉ,trades2031\n1,Bread ,0111\n2,Сантехник,0211",
        "text,label\nBread ,1.11\nСантехник,2.11",
        "label,code\nBread ,111\nСантехник,211",
        "Register extract\n\ntoimiala,kuvaus\n0111,Bread \n0211,Сантехник",
    ],
)
def test_columns_are_found_by_name_or_content(tmp_path, content):
    rows = read_coded(saved(tmp_path, content), notice).rows
    assert rows.rows() == [("01.11", "Bread "), ("02.11", "Сантехник")]


def test_unusable_rows_are_counted_and_set_aside(tmp_path):
    bad = f"99.99,a\n01.1,b\n,c\n01.11, ?\n01.11,\n01.11,{'x' * 10_001}\n"
    coded = read_coded(saved(tmp_path, "code,text\n" + bad + "01.11,bread\n" * 60), notice)
    assert coded.rows.height == 60
    assert coded.counts == {"empty_code": 1, "empty_text": 2, "text_too_long": 1, "unknown_code": 2}
    assert coded.set_aside["row"].to_list() == [2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("code,text\n011,Dupont\n0111,b", "1 of 2 rows.*above the leaves"),
        ("code,text\n47.11Z,Dupont", "another nomenclature"),
        ("code,text\n2024-11-01,Dupont", "into dates"),
        ("code,text\nDupont,01.11", "another nomenclature"),
        ("code,text\n,Dupont", "not coded yet"),
        ("sector,text\n47.11Z,Dupont", "no column holds leaf codes"),
        ("old,new,text\n0111,0112,Dupont", "'old', 'new' all hold codes"),
        ("0111,Dupont\n0112,beer", "header row is missing"),
        ("code,one,two\n0111,Dupont,bread", r"no text column.*real\.columns\.text"),
        ("code,text\n", "no rows"),
    ],
)
def test_a_wrong_file_gives_the_likely_cause_and_no_text(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as error:
        read_coded(saved(tmp_path, content), notice)
    assert "Dupont" not in str(error.value)


def test_named_columns_win(tmp_path):
    settings = RealSettings(columns={"code": "new", "text": "clean"})
    uri = saved(tmp_path, "code,new,text,clean\n0111,0112,a,b\n")
    assert read_coded(uri, notice, settings).rows.rows() == [("01.12", "b")]


def test_drafts_keep_their_bad_rows_and_their_provenance(tmp_path):
    uri = saved(tmp_path, "code,label,model,method_notes\n0111,bread,m,x\n9,beer,,x\n0112,,m,x\n")
    drafts = read_drafts(uri, notice)
    assert drafts.schema == CORPUS_SCHEMA
    assert drafts.select("code", "text", "model", "method").rows() == [
        ("01.11", "bread", "m", "external"),
        ("9", "beer", "unknown", "external"),
        ("01.12", "", "m", "external"),
    ]


def test_the_text_column_of_uncoded_rows():
    assert find_text_column(pl.DataFrame({"id": ["7"], "kuvaus": ["leipomo"]}), "f") == "kuvaus"
    with pytest.raises(InputError, match="not text"):
        find_text_column(pl.DataFrame({"text": [1]}), "f")
