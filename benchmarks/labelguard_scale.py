"""Time and memory of LabelGuard, the cache and the style metrics on large or tiny inputs.

    python benchmarks/labelguard_scale.py labelguard --rows 100000 --dimension 4096
    python benchmarks/labelguard_scale.py cache|style --rows 1500000

Texts are recombined from the benchmark's and vectors are random, so no accuracy means anything
and no time includes an embedding model.
"""

import argparse
import resource
import tempfile
import time
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import polars as pl
from scale_data import draft_rows, real_rows

from code2text.embeddings.cache import CachedEncoder
from code2text.embeddings.settings import EmbeddingSettings
from code2text.labelguard.settings import LabelGuardSettings
from code2text.style.settings import StyleSettings


class RandomEncoder:
    def __init__(self, dimension):
        self.dimension, self.random = dimension, np.random.default_rng(0)

    def encode(self, texts):
        vectors = self.random.standard_normal((len(texts), self.dimension), np.float32)
        vectors /= np.sqrt(self.dimension, dtype=np.float32)
        return vectors


@contextmanager
def measured(label):
    start, cpu = time.perf_counter(), time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    seconds = f"{time.perf_counter() - start:.1f} s ({time.process_time() - cpu:.1f} s of CPU)"
    print(f"{label}: {seconds}, peak {peak:.1f} GB", flush=True)


def coded(rows):
    """With undotted codes on both sides."""
    text, code = ("libelle", "nace2025") if "libelle" in rows else ("label", "code")
    return rows.select(code=pl.col(code).str.replace(".", "", literal=True), text=text)


def labelguard(options, encoder):
    from code2text.labelguard.training import train_labelguard

    # Real rows on both sides: their codes match, so the sample reaches its full size.
    real, other = (coded(real_rows(3 * options.rows, seed=seed)) for seed in (0, 1))
    other = other.with_columns(pl.col("text") + ".")
    families = {"families": options.families} if options.families else {}
    settings = LabelGuardSettings(sample_size=options.rows, **families)
    with measured("labelguard"):
        print(train_labelguard(real, other, encoder, settings)[1]["sample"])


def cache(options, encoder):
    texts = coded(real_rows(options.rows)).sort("code")["text"]
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("code2text.embeddings.cache.load_encoder", lambda settings: encoder),
    ):
        for label in ("fill", "fill again"):
            with measured(label):
                CachedEncoder(EmbeddingSettings(), folder).fill(texts.to_list())
        with measured("read a fifteenth, at random"):
            sample = texts.sample(fraction=1 / 15, seed=0).to_list()
            CachedEncoder(EmbeddingSettings(), folder).encode(sample)


def style(options, encoder):
    from code2text.style.measure import measure_privacy, measure_style
    from code2text.style.privacy import index_texts

    train, test = coded(real_rows(options.rows)), coded(real_rows(options.rows // 3, "test", 1))
    corpora, index = {"naive": coded(draft_rows(options.rows // 15))}, index_texts(train)
    with measured("style"):
        measure_style(train, test, corpora, encoder, StyleSettings())
    with measured("privacy"):
        rejected = {"naive": train.clear()}
        measure_privacy(train, test, corpora, rejected, index, encoder, StyleSettings())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (labelguard, cache, style)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--rows", type=int, required=True)
    parser.add_argument("--dimension", type=int, default=384)
    parser.add_argument("--families", nargs="+")
    arguments = parser.parse_args()
    parts[arguments.part](arguments, RandomEncoder(arguments.dimension))
