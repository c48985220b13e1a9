"""Doubtful labels, from the probabilities of a model that never saw the row it judges.

The model compares a text with the mean TF-IDF vector of each code. Taking a row out of a mean is
exact and free, so every row is its own fold; and wrong labels barely move a mean, whereas a
trained classifier learns them.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer

from code2text.notice.model import Notice
from code2text.progress import track
from code2text.text import fold_texts

DOUBTFUL = 0.25  # under a half, as the fit takes some wrong labels for hard rows
_LEAST_SHARE = 0.02
_BLOCK_CELLS = 4_000_000
_MEAN_CELLS = 100_000_000

Floats = NDArray[np.floating]


class LeaveOneOut:
    def __init__(self, rows: pl.DataFrame, notice: Notice) -> None:
        # The notice's own words give a mean to the codes that have no other row.
        known = pl.concat([rows.select("code", "text"), notice.items_frame()])
        labels = known["code"].cast(pl.Enum(notice.leaves)).to_physical().to_numpy()
        codes = len(notice.leaves)
        vectors = TfidfVectorizer(
            analyzer="char_wb",
            ngram_range=(2, 4),
            lowercase=False,
            sublinear_tf=True,
            max_features=_MEAN_CELLS // codes,
            dtype=np.float32,
        ).fit_transform(fold_texts(known["text"]))
        members = (np.ones(len(labels), np.float32), (labels, np.arange(len(labels))))
        sums = sparse.csr_matrix(members, (codes, len(labels))) @ vectors
        self._sums = sums.T.toarray(order="C")
        self._squares = np.einsum("ij,ij->j", self._sums, self._sums) + 1e-4
        self._vectors = vectors[: rows.height]
        self.labels = labels[: rows.height].astype(np.int64)
        self.counts = np.bincount(self.labels, minlength=codes).astype(np.float32)
        self.block_rows = max(1, _BLOCK_CELLS // codes)

    def cosines(self, rows: slice | NDArray[np.int64]) -> Floats:
        vectors, labels = self._vectors[rows], self.labels[rows]
        products = vectors @ self._sums
        own = np.arange(len(labels)), labels
        itself = np.asarray(vectors.power(2).sum(axis=1)).ravel()
        cosines: Floats = products / np.sqrt(self._squares)
        rest = np.maximum(self._squares[labels] - 2 * products[own] + itself, 1e-4)
        cosines[own] = (products[own] - itself) / np.sqrt(rest)
        return cosines

    def probabilities(self, cosines: Floats, weights: Floats) -> Floats:
        """`weights` are those of the cosine and of the code's frequency."""
        sharpness, prior = weights.astype(np.float32)
        return np.asarray(softmax(sharpness * cosines + prior * np.log1p(self.counts), axis=1))

    def calibrate(self) -> tuple[Floats, Floats]:
        """The likeliest weights, and with them the shares of the three `sources` of a label."""
        rows = np.random.default_rng(0).permutation(len(self.labels))[: self.block_rows]
        cosines = self.cosines(rows)

        def fit(weights: Floats) -> tuple[float, Floats]:
            sources = self.sources(self.probabilities(cosines, weights), self.labels[rows])
            shares = np.array([0.9, 0.05, 0.05])
            for _ in range(50):  # expectation-maximisation
                shares = shares * (sources / (sources @ shares)[:, None]).mean(axis=0)
            return -np.log(sources @ shares).mean(), shares

        options = {
            "xatol": 0.1,
            "fatol": 1e-3,
            "initial_simplex": [[20, 0.7], [25, 0.7], [20, 0.4]],
        }
        found = minimize(
            lambda weights: fit(weights)[0],
            [20, 0.7],
            method="Nelder-Mead",
            bounds=[(1, 60), (0, 1.5)],
            options=options,
        )
        return found.x, fit(found.x)[1]

    def sources(self, probabilities: Floats, labels: NDArray[np.int64]) -> Floats:
        """A label's probability if it follows the text, is any code, or is a frequent code."""
        return np.column_stack(
            [
                probabilities[np.arange(len(labels)), labels],
                np.full(len(labels), 1 / len(self.counts)),
                self.counts[labels] / len(self.labels),
            ]
        )


def label_doubts(rows: pl.DataFrame, notice: Notice) -> Floats:
    """For each row, the probability that its code has nothing to do with its text."""
    model = LeaveOneOut(rows, notice)
    weights, shares = model.calibrate()
    # No coding is perfect, and shares of zero would leave the rows unranked.
    shares = np.maximum(shares, _LEAST_SHARE)
    doubts = []
    for start in track(range(0, rows.height, model.block_rows), "labels"):
        block = slice(start, start + model.block_rows)
        probabilities = model.probabilities(model.cosines(block), weights)
        likelihoods = shares * model.sources(probabilities, model.labels[block])
        doubts.append(1 - likelihoods[:, 0] / likelihoods.sum(axis=1))
    return np.concatenate(doubts)
