import json
import shutil
import subprocess

import openpyxl
import polars as pl
import pytest
from typer.testing import CliRunner

from code2text.cli.main import app
from code2text.errors import InputError
from code2text.notice.read import read_notice
from code2text.review.sheet import draw_sample, read_sheet
from tests.support.example import LIBELLES, NOTICE
from tests.support.services import missing

TEXTS = [
    "=1+1",
    "+44 bakery",
    "- cakes",
    "@home baker",
    "1/2",
    "007",
    "пекарня",
    "TRUE",
    "a\nb",
    "é",
]


def review(*arguments):
    return CliRunner().invoke(app, ["review", "--notice", NOTICE, *map(str, arguments)])


@pytest.fixture
def exported(tmp_path):
    pl.DataFrame({"code": "01.11", "text": TEXTS}).write_parquet(tmp_path / "corpus.parquet")
    out = tmp_path / "sheet.xlsx"
    result = review("--corpus", tmp_path / "corpus.parquet", "--real", LIBELLES, "--out", out)
    assert "10 rows (head 10)" in result.output
    return out


def fill(sheet, path, wrong):
    book = openpyxl.load_workbook(sheet)
    for text, _, _, verdict, right_code, *_ in book.active.iter_rows(min_row=2):
        verdict.value, right_code.value = ("Wrong ", 1.21) if text.value in wrong else ("yes", None)
    book.save(path)
    return path


def test_the_sample_is_sized_for_the_margin_and_covers_small_zones():
    codes = ["h"] * 99_000 + ["b"] * 990 + ["t"] * 10
    corpus = pl.DataFrame({"code": codes, "text": "same"})
    zones = pl.DataFrame({"code": ["h", "b", "t"], "zone": ["head", "body", "tail"]})
    sample = draw_sample(corpus, zones, margin=0.02, expected=0.8, seed=0)
    # 1,537 rows for an endless corpus, 1,514 for this one, 99% of them in the head.
    assert sorted(sample.group_by("zone", "zone_rows").len().rows()) == [
        ("body", 990, 30),
        ("head", 99_000, 1499),
        ("tail", 10, 10),
    ]
    assert sample["id"].is_unique().all()
    assert sample.equals(draw_sample(corpus, zones, margin=0.02, expected=0.8, seed=0))


def test_sheets_survive_libreoffice(exported, tmp_path):
    if not shutil.which("soffice"):
        missing("LibreOffice is not on PATH (Debian: libreoffice-calc-nogui)")

    def resave(folder, *files):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        convert = ["soffice", profile, "--headless", "--convert-to", "xlsx:Calc MS Excel 2007 XML"]
        subprocess.run([*convert, "--outdir", folder, *files], check=True, capture_output=True)
        return [folder / file.name for file in files]

    (opened,) = resave(tmp_path / "opened", exported)
    filled = [fill(opened, tmp_path / f"{n}.xlsx", TEXTS[:n]) for n in (2, 3)]
    sheets = resave(tmp_path / "saved", *filled)
    assert sorted(read_sheet(str(sheets[0]), read_notice(NOTICE))["text"]) == sorted(TEXTS)
    page = openpyxl.load_workbook(sheets[0]).active
    assert page["C2"].value == "Baking of bread, cakes and pastries"
    assert "sourdough" in page["G2"].value

    result = review(*sheets, "--out", tmp_path / "r.json", "--disagreements", tmp_path / "d.csv")
    statistics = json.loads((tmp_path / "r.json").read_text())
    assert statistics["precision"]["value"] == pytest.approx(0.75)
    assert statistics["kappa"] == pytest.approx((0.9 - 0.62) / (1 - 0.62))
    assert statistics["alpha"] == pytest.approx(1 - 19 * 1 / (15 * 5))
    assert "01.11 should be 01.21: 3" in result.output
    assert pl.read_csv(tmp_path / "d.csv")["text"].to_list() == ["'- cakes"] * 2


def test_a_sheet_is_never_overwritten(exported, tmp_path):
    before = exported.read_bytes()
    result = review("--corpus", LIBELLES, "--out", exported)
    assert "may hold a reviewer's work" in str(result.exception)
    assert exported.read_bytes() == before


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("r2,all,9,0111,a,maybe,", "row 3: the verdict is not"),
        ("r2,all,9,0111,a,wrong,99", "row 3: right_code is not a leaf"),
        ("r2,all,9,0111,a,right,0112", "row 3: the verdict is right, but"),
        ("r1,all,9,0111,a,right,", "row 3: it repeats"),
        ("r2,all,,0111,a,right,", "row 3: id, zone or zone_rows is lost"),
    ],
)
def test_an_unclear_row_is_named(tmp_path, row, message):
    header = "id,zone,zone_rows,code,text,verdict,right_code\nr1,all,9,0111,a,,0112\n"
    (tmp_path / "sheet.csv").write_text(header)
    sheet = read_sheet(str(tmp_path / "sheet.csv"), read_notice(NOTICE))
    assert sheet["verdict"].to_list() == ["wrong"]
    (tmp_path / "sheet.csv").write_text(header + row)
    with pytest.raises(InputError, match=message):
        read_sheet(str(tmp_path / "sheet.csv"), read_notice(NOTICE))
