"""A nearest-centroid classifier. Every code weighs the same, however few texts it has."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from code2text.align.ngrams import count_ngrams
from code2text.text import fold_texts

_SIZES = range(4, 5)
_BLOCK = 2_000


class Centroids:
    """Learns from sets of rows `code, text`. Each set that has a code counts alike for it."""

    def __init__(self, codes: list[str], *sources: pl.DataFrame) -> None:
        self._codes = pl.Enum(codes)
        rows = pl.concat(
            source.select("code", "text", weight=1 / pl.len().over("code").sqrt())
            for source in sources
        )
        self._weighting = TfidfTransformer(sublinear_tf=True)
        vectors = self._weighting.fit_transform(_count(rows["text"]))
        members = (self._ids(rows), np.arange(rows.height))
        weights = rows["weight"].cast(pl.Float32).to_numpy()
        sums = sparse.csr_array((weights, members), (len(codes), rows.height)) @ vectors
        self._norms = sparse.linalg.norm(sums, axis=1)
        self._centroids = normalize(sums).T.tocsr()

    def compare(self, rows: pl.DataFrame, *, learnt: bool = False) -> pl.DataFrame:
        """Add the cosine to the row's own code (`own`) and to the nearest other (`rival`, `near`).

        `learnt` says that these rows are one of the sources: each is then left out of its code.
        """
        ids = self._ids(rows)
        own, near, rival = np.zeros(len(ids)), np.zeros(len(ids)), np.zeros(len(ids), np.int64)
        for block, cosines in self._cosines(rows["text"]):
            places = np.arange(len(cosines)), ids[block]
            own[block] = cosines[places]
            cosines[places] = 0
            near[block], rival[block] = cosines.max(axis=1), cosines.argmax(axis=1)
        if learnt:
            norm, weight = self._norms[ids], 1 / np.sqrt(np.bincount(ids))[ids]
            rest = np.sqrt(np.maximum(norm**2 - 2 * weight * own * norm + weight**2, 1e-6))
            own = np.maximum(own * norm - weight, 0) / rest
        return rows.with_columns(own=own, near=near, rival=self._codes.categories.gather(rival))

    def _cosines(self, texts: pl.Series) -> Iterator[tuple[slice, NDArray[np.float32]]]:
        for start in range(0, len(texts), _BLOCK):
            vectors = self._weighting.transform(_count(texts.slice(start, _BLOCK)))
            yield slice(start, start + _BLOCK), (vectors @ self._centroids).toarray()

    def _ids(self, rows: pl.DataFrame) -> NDArray[np.int64]:
        return rows["code"].cast(self._codes).to_physical().to_numpy().astype(np.int64)


def _count(texts: pl.Series) -> sparse.csr_array:
    return count_ngrams([f" {text} " for text in fold_texts(texts)], _SIZES)
