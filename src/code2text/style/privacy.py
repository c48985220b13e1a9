"""What a corpus gives away about the training texts, always against held-out texts.

Short texts meet by chance ("Bakery"), so each figure stands beside the same figure for real texts
that the generator never saw.
"""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from sklearn.metrics import roc_auc_score

from code2text.embeddings.encoder import Encoder
from code2text.gates.copies import CopyIndex
from code2text.style.samples import shuffled
from code2text.text import fold

NEAR = 0.9  # the edit similarity from which a text is a near copy
_REFERENCES_PER_CODE = 2000
_FOLDED = fold(pl.col("text"))


@dataclass(frozen=True)
class Membership:
    auc: float  # 0.5: no leak. Above: members are closer to the corpus. Below: they are avoided.
    margin: float  # half of the 95% interval around 0.5 when nothing leaks
    members: int
    non_members: int
    members_near: float  # shares with a synthetic text at a similarity of 0.9 or more
    non_members_near: float


@dataclass(frozen=True)
class ClosestRecord:
    closer_to_train: float  # 0.5 when nothing leaks; a tie counts for half
    texts: int
    train: dict[str, float]  # quantiles of the edit distance, from 0 to 1
    held_out: dict[str, float]


def occurring_once(
    train: pl.DataFrame, held_out: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of each set whose text occurs once in both together. Give rows with their repeats.

    A text on both sides is neither seen nor unseen. Dropping only those would leave more common
    phrases on the larger side, and any generator comes close to common phrases. Under a random
    split, the side of a text that occurs once says nothing about the text.
    """
    texts = pl.concat([train.select("text"), held_out.select("text")])
    once = texts.lazy().select(_FOLDED).collect().to_series().is_unique()
    return train.filter(once[: len(train)]), held_out.filter(once[len(train) :])


def index_texts(rows: pl.DataFrame) -> CopyIndex:
    return CopyIndex.build(rows.select(_FOLDED.unique()).to_series())


def copy_rates(rows: pl.DataFrame, real: CopyIndex, similarity: float = NEAR) -> dict[str, float]:
    """The shares of `rows` that equal a real text once folded, and that equal or nearly do."""
    folded = rows.select(_FOLDED.fill_null("")).to_series()
    return {
        "exact": float(folded.is_in(real.texts.implode()).to_numpy().mean()),
        "near": float(real.near(folded, similarity).mean()),
    }


def membership_inference(
    train: pl.DataFrame,
    held_out: pl.DataFrame,
    synthetic: pl.DataFrame,
    encoder: Encoder | None = None,
    size: int = 5000,
    seed: int = 0,
) -> Membership | None:
    """Guess that a real text was in training from its closest synthetic text of the same code.

    Closeness is the gates' edit similarity, or the cosine if there is an encoder.
    """
    members, others = (
        shuffled(rows.join(synthetic, on="code", how="semi"), seed).head(size)
        for rows in occurring_once(train, held_out)
    )
    m, n = len(members), len(others)
    if not m or not n:
        return None
    scores = _closest(pl.concat([members, others]), synthetic, encoder)
    return Membership(
        auc=float(roc_auc_score(np.arange(m + n) < m, scores)),
        margin=1.96 * math.sqrt((m + n + 1) / (12 * m * n)),
        members=m,
        non_members=n,
        members_near=float(np.mean(scores[:m] >= NEAR)),
        non_members_near=float(np.mean(scores[m:] >= NEAR)),
    )


def closest_record(
    train: pl.DataFrame,
    held_out: pl.DataFrame,
    synthetic: pl.DataFrame,
    size: int = 5000,
    seed: int = 0,
) -> ClosestRecord | None:
    """Edit distance to the closest real text of the code, among as many train as held-out rows."""
    sides = [
        shuffled(rows, seed).with_columns(rank=pl.int_range(pl.len()).over("code"))
        for rows in (train, held_out)
    ]
    pairs = sides[0].join(sides[1], on=["code", "rank"])
    pairs = pairs.filter(pl.col("rank") < _REFERENCES_PER_CODE)
    sample = shuffled(synthetic.join(pairs, on="code", how="semi"), seed).head(size)
    if sample.is_empty():
        return None
    to_train, to_held_out = (
        1 - _closest(sample, pairs.select("code", text=side)) for side in ("text", "text_right")
    )
    return ClosestRecord(
        closer_to_train=float(np.mean(np.sign(to_held_out - to_train) + 1) / 2),
        texts=len(sample),
        train=_quantiles(to_train),
        held_out=_quantiles(to_held_out),
    )


def _closest(
    queries: pl.DataFrame, references: pl.DataFrame, encoder: Encoder | None = None
) -> NDArray[np.float32]:
    """Each query's highest similarity to a reference of its code."""
    references = references.join(queries, on="code", how="semi")
    both = pl.concat(rows.select("code", "text") for rows in (queries, references))
    if encoder:
        vectors = encoder.encode(both["text"].to_list())
    else:
        folded = both.select(_FOLDED).to_series()
    best = np.zeros(len(queries), np.float32)
    for rows in both.with_row_index().group_by("code").agg("index")["index"]:
        index = rows.to_numpy()
        asked, known = index[index < len(queries)], index[index >= len(queries)]
        if encoder:
            similarity = vectors[asked] @ vectors[known].T
        else:
            scorer = Indel.normalized_similarity
            similarity = cdist(folded[asked].to_list(), folded[known].to_list(), scorer=scorer)
        best[asked] = similarity.max(axis=1)
    return best


def _quantiles(values: NDArray[np.floating]) -> dict[str, float]:
    return {f"p{p}": float(np.percentile(values, p)) for p in (1, 5, 25, 50, 75)}
