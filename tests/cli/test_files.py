"""The commands on files, where one file's settings meet another file."""

import shutil

import polars as pl

from tests.support.program import EXAMPLE, code2text

NOTICE = EXAMPLE / "notice.csv"


def gate(folder, real, drafts, setting, encoding="utf-8"):
    """The reason of each draft that is rejected."""
    for name, texts, charset in (("real", real, encoding), ("drafts", drafts, "utf-8")):
        rows = "".join(f"01.11,{text}\n" for text in texts)
        (folder / f"{name}.csv").write_text(f"code,text\n{rows}", charset)
    files = ["--real", "real.csv", "--drafts", "drafts.csv", "--rejected", "rejected.parquet"]
    done = code2text(
        "gate", "--notice", NOTICE, *files, "--out", "kept.parquet", "--set", setting, cwd=folder
    )
    assert done.returncode == 0, done.stderr
    return pl.read_parquet(folder / "rejected.parquet")["reason"].to_list()


def test_the_real_files_encoding_does_not_garble_the_drafts(tmp_path):
    texts = ["pâté crêpe café"]
    assert gate(tmp_path, texts, texts, "real.encoding=cp1252", "cp1252") == ["copy"]


def test_the_cleaned_form_of_a_row_that_cleaning_drops_is_still_real(tmp_path):
    setting = r"cleaning.strip_patterns=['REF \d+']"
    assert gate(tmp_path, ["REF 20231 rye bread"], ["rye bread"], setting) == ["copy"]


def test_review_never_writes_over_the_notice(tmp_path):
    notice = shutil.copy(NOTICE, tmp_path)
    done = code2text("review", "--notice", notice, "filled.xlsx", "--disagreements", notice)
    assert (done.returncode, "write over" in done.stderr) == (2, True)
