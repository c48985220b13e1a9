import json

import polars as pl
import pytest
from typer.testing import CliRunner

from code2text.cli.main import app
from code2text.corpus.prepare import prepare
from code2text.corpus.seal import seal
from code2text.corpus.settings import RealSettings
from code2text.errors import InputError
from code2text.notice.read import read_notice
from tests.support.example import LIBELLES, NOTICE

notice = read_notice(NOTICE)


def test_the_seal_follows_the_rows_but_not_their_order():
    rows = pl.DataFrame({"code": ["1", "2"], "text": ["a", "b"]})
    changed = [rows.head(1), rows.with_columns(pl.col("code").reverse()), rows.vstack(rows)]
    assert seal(rows.reverse()) == seal(rows)
    assert seal(rows) not in map(seal, changed)


def test_a_given_test_set_is_kept_and_validation_is_split(tmp_path):
    (tmp_path / "test.csv").write_text("code,text\n0111,bakery 12345\n")
    real = prepare(RealSettings(train=LIBELLES, test=str(tmp_path / "test.csv")), notice)
    assert real.test.rows() == [("01.11", "bakery 12345")]
    assert len(real.train) + len(real.val) == 655
    assert len(real.val) == pytest.approx(65, abs=3)


def test_a_pinned_seal_refuses_another_test_set():
    pinned = prepare(RealSettings(train=LIBELLES), notice).test_seal
    prepare(RealSettings(train=LIBELLES, test_seal=pinned), notice)
    with pytest.raises(InputError, match="test set has changed"):
        prepare(RealSettings(train=LIBELLES, test_seal=pinned, split={"seed": 1}), notice)


def test_the_training_file_is_no_test_set():
    with pytest.raises(InputError, match=r"holds the rows of real\.train"):
        prepare(RealSettings(train=LIBELLES, val=LIBELLES, test=LIBELLES), notice)


def test_the_step_cleans_the_examples_but_not_the_splits(tmp_path):
    config = {
        "store": "store",
        "notice": {"path": NOTICE},
        "real": {"train": LIBELLES},
        "cleaning": {"drop_patterns": ["plumb"]},
    }
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    result = CliRunner().invoke(app, ["run", str(tmp_path / "config.yaml"), "--until", "prepare"])
    assert result.exit_code == 0, result.exception
    folder = tmp_path / "store" / "private" / "default" / "prepare"
    train, test, examples = (
        pl.read_parquet(folder / f"{name}.parquet") for name in ("train", "test", "examples")
    )
    counts = json.loads((folder / "manifest.json").read_text())["counts"]
    plumbers = train["text"].str.contains("(?i)plumb").sum()
    assert counts["cleaning"]["dropped_by_pattern"] == plumbers > 0
    assert not examples["text"].str.contains("(?i)plumb").any()
    assert (counts["test_seal"], counts["codes_without_example"]) == (seal(test), 1)
