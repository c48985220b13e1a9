"""The release step, at the end of a real run on outside drafts."""

import hashlib
import json

import polars as pl
import pytest

from code2text import store
from code2text.config import load_config
from code2text.errors import InputError
from code2text.gates.gate import Gated, Gates
from code2text.pipeline.lease import lease
from code2text.pipeline.runner import run_pipeline
from code2text.release.check import LeakError
from code2text.release.publish import latest_run
from tests.support.gating import example_rows, real_files
from tests.support.program import EXAMPLE

GOOD = ["rye loaves daily", "=1+1 spelt rolls", "<script>alert(1)</script> buns", 'pies, "hot"']


@pytest.fixture
def night(tmp_path):
    def run(root, name, *overrides, drafts=GOOD, until="release"):
        pl.DataFrame({"code": "01.11", "text": drafts}).write_csv(tmp_path / "drafts.csv")
        settings = {
            "store": str(root),
            "run": name,
            "notice": {"path": str(EXAMPLE / "notice.csv")},
            "real": real_files(tmp_path, example_rows()),
            "generation": {"enabled": False, "drafts": [str(tmp_path / "drafts.csv")]},
            "train": {"enabled": False},
            "audit": {"enabled": False},
        }
        return run_pipeline(load_config(None, overrides, settings), until)

    return run


def released(root):
    return store.read_files(store.join(str(root), "release"))


def test_a_release_is_complete_and_loads_as_a_data_set(night, tmp_path):
    night(tmp_path, "v1", "release.name=Buns: <b>all</b> | more", drafts=[*GOOD, "nail tech"])
    folder = tmp_path / "release" / "v1"

    sums = dict(line.split()[::-1] for line in (folder / "SHA256SUMS").read_text().splitlines())
    assert set(sums) == {
        *("corpus.parquet", "corpus.csv", "report.html"),
        *("README.md", "datasheet.md", "release.json"),
    }
    assert all(hashlib.sha256((folder / n).read_bytes()).hexdigest() == sums[n] for n in sums)
    description = json.loads((folder / "release.json").read_text())
    assert description["format_version"] == 1
    assert description["funnels"]["naive"] == {
        **{"requested": 5, "kept": 4, "rejected": 1, "failed": 0},
        "reasons": {"copy": 1},
    }
    datasheet = (folder / "datasheet.md").read_text()
    assert "not differential privacy" in datasheet
    assert "<b>" not in datasheet
    assert "<script>alert" not in (folder / "report.html").read_text()
    assert "01.11,'=1+1 spelt rolls" in (folder / "corpus.csv").read_text()

    from datasets import load_dataset

    loaded = load_dataset(str(folder), split="train", cache_dir=str(tmp_path / "cache"))
    assert list(loaded["text"]) == GOOD
    assert loaded[0]["code"] == "01.11"
    assert loaded.column_names == ["code", "text", "method", "model", "prompt_version", "round"]


def test_a_failed_check_or_an_empty_corpus_changes_nothing(night, root, monkeypatch):
    night(root, "monday")
    before = released(root)
    assert before["latest"] == b"monday\n"

    with pytest.raises(InputError, match="no draft passed"):
        night(root, "tuesday", drafts=["nail tech"])
    # A broken gate step, which keeps everything.
    nothing = pl.DataFrame(schema={"reason": pl.String})
    monkeypatch.setattr(Gates, "apply", lambda _, drafts: Gated(drafts, nothing))
    for name in ("wednesday", "monday"):
        with pytest.raises(LeakError):
            night(root, name, "release.keep_runs=1", drafts=[*GOOD, "Nail Tech"])
    assert released(root) == before


def test_a_damaged_release_is_published_again(night, tmp_path):
    night(tmp_path, "v1")
    before = released(tmp_path)
    (tmp_path / "release/v1/corpus.csv").write_text("code")
    night(tmp_path, "v1")
    assert released(tmp_path) == before


def test_retention_removes_only_old_finished_runs(night, root):
    for name in ("a-pinned", "b-old", "c-busy", "d-recent"):
        night(root, name)
    night(root, "a-unfinished", until="notice")
    for other in ("private/notes/release/x.txt", "private/_cache/x", "release/theirs/x.txt"):
        store.write_bytes(store.join(root, other), b"mine")
    private = store.join(root, "private")
    before = set(store.list_folders(private))
    assert "b-old" in before

    with lease(store.join(private, "c-busy", "_locks", "gate-0")):
        night(root, "e-new", "release.keep_runs=2", "release.pinned_runs=[a-pinned]")

    assert set(store.list_folders(private)) == before - {"b-old"} | {"e-new"}
    kept = ["a-pinned", "c-busy", "d-recent", "e-new", "theirs"]
    assert store.list_folders(store.join(root, "release")) == kept
    assert latest_run(root) == "e-new"


def test_no_run_may_be_named_latest(night, tmp_path):
    with pytest.raises(InputError, match="another name"):
        night(tmp_path, "latest")


def test_a_gate_that_cannot_run_keeps_nothing(night, tmp_path, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("code2text.gates.copies.CopyIndex.near", fail)
    with pytest.raises(MemoryError):
        night(tmp_path, "v1")
    assert not list(tmp_path.glob("private/v1/gate/*"))
    assert released(tmp_path) == {}
