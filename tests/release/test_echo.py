"""A whole run against a server that gives back the real texts it is shown."""

import csv
import json
import os

import polars as pl

from code2text.text import fold_texts
from tests.support.gating import real_files
from tests.support.llm_server import echo, serve
from tests.support.program import EXAMPLE, code2text

NAMES = {
    "Zorblat": "Reed roofs combed by Zorblat and partners",
    "kowalczyk": "ridge repairs with kowalczyk straw",
    "OKONKWO": "OKONKWO WATER REED SUPPLIES",
}


def reply(call):
    texts = echo(call)
    if shown := [name for name in NAMES if name in call.user]:
        texts[-1] = f"ask {shown[call.number % len(shown)].swapcase()} about job {call.number % 90}"
    return texts


def test_no_example_and_no_name_reaches_the_release_or_the_logs(tmp_path):
    rows = pl.read_csv(EXAMPLE / "libelles.csv", infer_schema=False)
    planted = pl.DataFrame({"code": "02.22", "text": list(NAMES.values())})
    train = pl.concat([rows.filter(pl.col("code") != "02.22"), planted])
    with serve(reply) as server:
        config = {
            "notice": {"path": str(EXAMPLE / "notice.csv")},
            "real": real_files(tmp_path, train),
            "llm": {"url": server.url, "model": "test", "allow_real_text": True},
            "train": {"enabled": False},
            "audit": {"enabled": False},
        }
        (tmp_path / "config.yaml").write_text(json.dumps(config))
        noisy = os.environ | {"OPENAI_LOG": "debug", "POLARS_VERBOSE": "1"}
        done = code2text("run", tmp_path / "config.yaml", "--store", tmp_path, env=noisy)
    assert done.returncode == 0, done.stderr

    shown = {text for call in server.calls for text in call.quoted}
    assert shown >= set(NAMES.values())
    rejected = pl.read_parquet(tmp_path / "private/default/gate/rejected.parquet")
    assert {"copy", "near_copy", "echo", "name"} <= set(rejected["reason"])
    release = tmp_path / "release/default"
    funnel = json.loads((release / "release.json").read_text())["funnels"]["naive"]
    assert funnel["requested"] == funnel["kept"] + rejected.height + funnel["failed"]

    with (release / "corpus.csv").open() as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert cells >= set(pl.read_parquet(release / "corpus.parquet")["text"])
    assert set(fold_texts(cells)).isdisjoint(fold_texts(train["text"]))
    public = [p for p in release.iterdir() if p.suffix != ".parquet"]
    public += tmp_path.glob("private/**/manifest.json")
    pages = [done.stdout, done.stderr, *(path.read_text() for path in public)]
    everything = f" {' | '.join(fold_texts(line for p in pages for line in p.splitlines()))} "
    (notice,) = fold_texts([(EXAMPLE / "notice.csv").read_text()])
    secrets = [text for text in fold_texts(shown) if text.count(" ") >= 2 and text not in notice]
    assert len(secrets) > 100
    assert [text for text in [*secrets, *fold_texts(NAMES)] if f" {text} " in everything] == []
