"""The texts that LabelGuard learns from: as many human as LLM texts of each code."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from code2text.embeddings.encoder import Encoder, Vectors
from code2text.errors import InputError
from code2text.labelguard.settings import LabelGuardSettings
from code2text.labelguard.surface import count_ngrams
from code2text.style.samples import paired, shuffled, stacked
from code2text.text import fold

MIN_PAIRS = 10


@dataclass(frozen=True)
class Batch:
    """Texts as the candidates see them."""

    texts: list[str]
    vectors: Vectors

    @cached_property
    def ngrams(self) -> list[csr_matrix]:
        return count_ngrams(self.texts)


@dataclass(frozen=True)
class Sample(Batch):
    is_llm: NDArray[np.bool_]

    def head(self, size: int) -> "Sample":
        return Sample(self.texts[:size], self.vectors[:size], self.is_llm[:size])


def draw_sample(
    real: pl.DataFrame, synthetic: pl.DataFrame, settings: LabelGuardSettings
) -> pl.DataFrame:
    """`code, text, synthetic, validation`, drawn without replacement, training rows first.

    Human and LLM rows alternate, so the first rows of the training set are balanced too.
    """
    seed, random = settings.seed, np.random.default_rng(settings.seed)
    sides = [
        shuffled(rows, seed).filter(pl.col("text").is_first_distinct())
        for rows in (real, synthetic)
    ]
    pairs = paired(sides[0], sides[1], seed)
    priority = pl.col("rank").clip(upper_bound=settings.min_per_code)
    pairs = pairs[random.permutation(len(pairs))].sort(priority, maintain_order=True)
    rows = stacked(pairs.head(settings.sample_size))

    # Spellings of one text stay on one side, or validation would measure memory.
    rows = rows[random.permutation(len(rows))].with_columns(folded=fold(pl.col("text")))
    groups = rows.unique("folded", keep="first", maintain_order=True)
    held = groups[random.permutation(len(groups))].filter(
        pl.int_range(pl.len()).over("synthetic")
        < pl.len().over("synthetic") * settings.validation_share
    )
    rows = rows.with_columns(validation=pl.col("folded").is_in(held["folded"].implode()))
    if len(pairs) < MIN_PAIRS or rows.n_unique(["synthetic", "validation"]) < 4:
        raise InputError(
            f"LabelGuard needs {MIN_PAIRS} different real texts and as many drafts of the same "
            f"codes, and has {len(pairs)}: generate more, loosen `cleaning`, or turn it off"
        )
    order = ["validation", pl.int_range(pl.len()).over("validation", "synthetic"), "synthetic"]
    return rows.sort(order).drop("folded")


def embed_sample(rows: pl.DataFrame, encoder: Encoder) -> tuple[Sample, Sample]:
    """The training and validation sets, as two views of one matrix."""
    texts, is_llm = rows["text"].to_list(), rows["synthetic"].to_numpy()
    vectors, cut = encoder.encode(texts), int((~rows["validation"]).sum())
    return (
        Sample(texts[:cut], vectors[:cut], is_llm[:cut]),
        Sample(texts[cut:], vectors[cut:], is_llm[cut:]),
    )
