"""Embed the benchmark's texts, against a default `SentenceTransformer.encode` call.

python benchmarks/embedding.py [--texts 3000]
"""

import argparse
import tempfile
import time

import numpy as np
import polars as pl
import torch
from scale_data import benchmark_folder
from sentence_transformers import SentenceTransformer

from code2text.embeddings.cache import CachedEncoder
from code2text.embeddings.settings import EmbeddingSettings


def timed(label, encode, texts):
    """In CPU time, on one thread, so that other work on the machine weighs on neither side."""
    start, wall = time.process_time(), time.perf_counter()
    vectors = encode(texts)
    seconds, wall = time.process_time() - start, time.perf_counter() - wall
    print(f"{label}: {len(texts) / seconds:,.0f} texts/s ({len(texts) / wall:,.0f} by the clock)")
    return vectors, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=3000, help="drawn from real texts and drafts")
    size = parser.parse_args().texts
    columns = {"train": "libelle", "val": "libelle", "test": "libelle", "drafts": "label"}
    files = {name: pl.read_parquet(benchmark_folder() / f"{name}.parquet") for name in columns}
    every = pl.concat(files[name][column].alias("text") for name, column in columns.items())
    distinct = every.unique().sort().shuffle(seed=0).to_list()
    texts, warm_up = distinct[:size], [text.upper() for text in distinct[-64:]]

    torch.set_num_threads(1)
    settings = EmbeddingSettings()
    with tempfile.TemporaryDirectory() as folder:
        ours, default = CachedEncoder(settings, folder), SentenceTransformer(settings.model)
        ours.encode(warm_up)  # loading the model is timed on neither side
        default.encode(warm_up)
        expected, theirs = timed("SentenceTransformer.encode", default.encode, texts)
        vectors, cold = timed("code2text, empty cache", ours.encode, texts)
        timed("code2text, full cache", CachedEncoder(settings, folder).encode, texts)
    cosines = (vectors * expected).sum(axis=1) / np.linalg.norm(expected, axis=1)
    print(f"{theirs / cold:.1f}x; cosine: least {cosines.min():.4f}, mean {cosines.mean():.5f}")


if __name__ == "__main__":
    main()
