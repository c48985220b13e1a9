"""Kernel herding: choose the set whose mean, in character n-grams, is that of the real texts.

Keeping the texts that look most real would keep a few kinds of text many times. Herding takes
whatever the set still lacks, so a trait stops being rewarded once it is as frequent as in the real
texts. It follows two gaps: that of the whole corpus, which is style, and each code's own.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from code2text.align.ngrams import count_ngrams
from code2text.align.sample import VOICE
from code2text.progress import track

Vector = NDArray[np.float32]

_SIZES = range(1, 5)
_MAX_FEATURES = 30_000
_RARE_WEIGHT = 0.05  # all rare n-grams share one column, which must not outweigh the others
_ROUNDS = 20
_OWN_GAP = 7  # the weight of a code's own gap beside the corpus's
_HALF_TRUST = 20  # real texts from which a code's mean counts as much as its candidates'
_REUSE_COST = 0.15  # of each earlier use of a draft, in standard deviations of the score


class Space:
    """TF-IDF of the cased n-grams that at least `support` real texts share."""

    def __init__(self, sample: pl.DataFrame, support: int) -> None:
        counts = count_ngrams(sample["text"].to_list(), _SIZES)
        weights = sample.select((VOICE / pl.len().over("code")).clip(0, 1)).to_series().to_numpy()
        texts = np.bincount(counts.indices, minlength=counts.shape[1])
        self._kept = texts >= max(support, np.sort(texts)[-_MAX_FEATURES])
        self._columns = np.where(self._kept, np.cumsum(self._kept), 0).astype(np.int32)
        self.size = int(self._kept.sum()) + 1
        shares = (1 + weights @ counts.sign()) / (1 + weights.sum())
        self._idf = (1 - np.log(shares)).astype(np.float32)
        self.real = self._weigh(counts)
        mean = weights @ self.real / weights.sum()
        variance = weights @ self.real.multiply(self.real) / weights.sum() - mean**2
        # A gap counts for more in an n-gram that varies little among real texts.
        self.precision: Vector = (1 / (variance + variance.mean() + 1e-9)).astype(np.float32)

    def vectors(self, texts: pl.Series) -> sparse.csr_array:
        return self._weigh(count_ngrams(texts.to_list(), _SIZES))

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        counts.data = (1 + np.log(counts.data)) * self._idf[counts.indices]
        rows = normalize(counts, copy=False)
        rows.data[~self._kept[rows.indices]] *= _RARE_WEIGHT
        shape = (rows.shape[0], self.size)
        return sparse.csr_array((rows.data, self._columns[rows.indices], rows.indptr), shape)


@dataclass
class _Pool:
    """One code's candidates, and how far those taken are from its target."""

    rows: NDArray[np.uint32]
    drafts: NDArray[np.intp]
    vectors: sparse.csr_array
    quota: int
    voice: int
    real: Vector
    target: Vector
    gap: Vector
    taken: NDArray[np.bool_]

    def take(self, count: int, corpus_gap: Vector, precision: Vector) -> None:
        """Take the candidates that best close both gaps, and update these."""
        own_gap = _OWN_GAP * max(self.voice, 10) * self.gap
        scores = self.vectors @ (precision * (corpus_gap + own_gap))
        uses = np.bincount(self.drafts, self.taken)[self.drafts]
        scores = scores / (scores.std() + 1e-9) - _REUSE_COST * uses
        best = np.argsort(np.where(self.taken, np.inf, -scores), kind="stable")[:count]
        self.taken[best] = True
        chosen = np.zeros(len(scores), np.float32)
        chosen[best] = 1
        added = chosen @ self.vectors
        corpus_gap += self.voice * (count * self.real - added) / self.quota
        self.gap += (count * self.target - added) / self.quota


def select(
    candidates: pl.DataFrame,
    sample: pl.DataFrame,
    quotas: Mapping[str, int],
    support: int,
    seed: int,
) -> pl.DataFrame:
    """Up to its quota of each code's `candidates`, which have `code, text, draft`."""
    space = Space(sample, support)
    real_rows = dict(sample.group_by("code").agg("text_id").iter_rows())
    corpus_gap = np.zeros(space.size, np.float32)
    pools = []
    by_code = candidates.with_row_index("row").partition_by("code")
    for own in track(by_code, "n-grams"):
        code, vectors = own["code"][0], space.vectors(own["text"])
        seen = real_rows.get(code, [])
        offered, real = _mean(vectors), _mean(space.real[seen])
        # The mean of a handful of texts would lead to those very texts.
        trust = len(seen) / (len(seen) + _HALF_TRUST) * (len(seen) >= support)
        pool = _Pool(
            rows=own["row"].to_numpy(),
            drafts=np.unique(own["draft"].to_numpy(), return_inverse=True)[1],
            vectors=vectors,
            quota=min(quotas[code], own.height),
            voice=min(len(seen), VOICE),
            real=real,
            target=offered + trust * (real - offered),
            gap=np.asarray(trust * (real - offered) / _ROUNDS, np.float32),
            taken=np.zeros(own.height, bool),
        )
        corpus_gap += pool.voice * (real - offered) / _ROUNDS
        pools.append(pool)

    # Every code takes a slice of its quota in each round, so that none gets only the leftovers.
    rng = np.random.default_rng(seed)
    phases = rng.random(len(pools))
    for turn in track(range(1, _ROUNDS + 1), "selection"):
        for index in rng.permutation(len(pools)):
            pool = pools[index]
            due = int(pool.quota * turn / _ROUNDS + phases[index]) - int(pool.taken.sum())
            if due:
                pool.take(due, corpus_gap, space.precision)
    return candidates[[int(row) for pool in pools for row in pool.rows[pool.taken]]]


def _mean(vectors: sparse.csr_array) -> Vector:
    mean: Vector = np.ones(vectors.shape[0], np.float32) @ vectors / max(1, vectors.shape[0])
    return mean
