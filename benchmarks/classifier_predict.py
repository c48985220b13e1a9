"""`code2text predict` against fastText: whole processes, from a Parquet file to a Parquet file.

It takes the folder in which classifier_accuracy.py left its models. The first run also trains
fastText on the same rows and makes the texts, all distinct.
"""

import argparse
import time
from pathlib import Path

import polars as pl
from classifier_data import gated_drafts, load, run_code2text, run_peer
from scale_data import real_rows

from code2text.stopwords import stop_words
from code2text.text import fold_texts

TEXTS = 500_000


def prepare(work, peers, stops):
    _, splits = load()
    drafts = pl.read_parquet(gated_drafts(work), columns=["code", "text"])
    pl.concat([splits["train"], drafts]).sample(fraction=1, shuffle=True, seed=0).write_parquet(
        work / "train.parquet"
    )
    splits["test"].write_parquet(work / "test.parquet")
    top1 = run_peer(peers, work, "train_fasttext", stop_words=stops)["top1"]
    print(f"fastText's top-1 on test: {top1:.3f}")
    texts = real_rows(TEXTS * 3 // 2, "test").select(pl.col("libelle").unique(maintain_order=True))
    texts.sample(TEXTS, seed=0).write_parquet(work / "texts.parquet")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--peers", required=True, help="Python of the peers' environment")
    args = parser.parse_args()
    work, stops = args.work, fold_texts(stop_words("fr"))
    if not (work / "texts.parquet").exists():
        prepare(work, args.peers, stops)
    for processes in (1, 2):
        started = time.perf_counter()
        run_peer(args.peers, work, "predict_fasttext", stop_words=stops, processes=processes)
        print(f"fastText, {processes} process(es): {time.perf_counter() - started:.1f} s")
    for kind in ("report", "best"):
        wall, _, memory = run_code2text(
            "predict",
            work / f"{kind}-drafts",
            work / "texts.parquet",
            "--out",
            work / "out.parquet",
        )
        print(f"code2text, {kind}: {wall:.1f} s, {memory:.1f} GB", flush=True)


if __name__ == "__main__":
    main()
