import polars as pl

from tests.support.program import EXAMPLE, code2text

SET_ASIDE = "hand forged weathervanes for church spires"


def gate(folder, *options):
    real = folder / "real.csv"
    real.write_text(f"{(EXAMPLE / 'libelles.csv').read_text()}99.99,{SET_ASIDE}\n")
    drafts = folder / "drafts.csv"
    drafts.write_text(f"code;label\n0111;rye loaves daily\n02.22;{SET_ASIDE.upper()}\n9;reeds\n")
    files = ("--notice", EXAMPLE / "notice.csv", "--real", real, "--drafts", drafts)
    return code2text("gate", *files, *options)


def test_keeps_good_drafts_and_protects_real_rows_of_an_unknown_code(tmp_path):
    done = gate(tmp_path, "--out", tmp_path / "kept.parquet", "--rejected", tmp_path / "no.parquet")

    assert done.returncode == 0, done.stderr
    kept = pl.read_parquet(tmp_path / "kept.parquet")
    assert kept.select("code", "text", "method").rows() == [
        ("01.11", "rye loaves daily", "external")
    ]
    assert pl.read_parquet(tmp_path / "no.parquet")["reason"].to_list() == ["copy", "unknown_code"]
    assert "3 drafts = 1 kept + 2 rejected" in done.stdout
    assert "weathervanes" not in (done.stdout + done.stderr).lower()


def test_never_writes_over_an_input(tmp_path):
    done = gate(tmp_path, "--out", tmp_path / "real.csv")
    assert done.returncode == 2
    assert SET_ASIDE in (tmp_path / "real.csv").read_text()
