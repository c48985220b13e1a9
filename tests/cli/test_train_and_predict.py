import polars as pl
import pytest

from tests.support.program import EXAMPLE, code2text

FILES = ("--notice", EXAMPLE / "notice.csv", "--real", EXAMPLE / "libelles.csv")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train")
    (folder / "drafts.csv").write_text("code,label\n" + "0222,zorblat works\n" * 9)
    done = code2text(
        *("train", *FILES, "--val", EXAMPLE / "libelles.csv", "--out", folder / "model"),
        *("--synthetic", folder / "drafts.csv", "--set", "train.best.members=1"),
    )
    assert done.returncode == 0, done.stderr
    assert "the best model, from 655 real and 9 synthetic rows" in done.stdout
    assert "Top-1 on validation" in done.stdout
    return folder / "model"


def test_a_file_of_several_batches_comes_back_in_order(model, tmp_path):
    texts = ["nail salon", "ZORBLAT works", "", "window cleaning"]
    table = pl.DataFrame({"id": range(100_004, 0, -1), "libelle": texts * 25_001})
    table.write_parquet(tmp_path / "in.parquet")
    done = code2text("predict", model, tmp_path / "in.parquet", "--out", tmp_path / "out.parquet")

    assert "100,004 rows, of which 25,001 have no text" in done.stdout, done.stderr
    found = pl.read_parquet(tmp_path / "out.parquet")
    assert found.select(table.columns).equals(table)
    assert found["predicted_code"].to_list() == ["03.11", "02.22", None, "03.21"] * 25_001
    assert (found["confidence"] >= found["confidence_2"]).all()


def test_predict_never_writes_over_its_input(model, tmp_path):
    (file := tmp_path / "in.csv").write_text("text\nbakery\n")
    assert code2text("predict", model, file, "--out", file).returncode == 2
    assert file.read_text() == "text\nbakery\n"


def test_a_file_without_a_header_does_not_lose_its_first_text(model, tmp_path):
    (file := tmp_path / "in.csv").write_text("bread and cakes\nnail salon\n")
    done = code2text("predict", model, file, "--out", tmp_path / "out.csv")
    assert (done.returncode, "not a header" in done.stderr) == (2, True)
    assert "cakes" not in done.stderr
    assert not (tmp_path / "out.csv").exists()


def test_train_refuses_a_folder_that_is_not_a_model(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    done = code2text("train", *FILES, "--out", tmp_path)
    assert (done.returncode, "is not a model" in done.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]
