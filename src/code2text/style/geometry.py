"""Closeness (W2) and diversity (DCScore) of sets of embeddings, code by code."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import ot
import polars as pl
from scipy.special import softmax

from code2text.embeddings.encoder import Encoder, Vectors
from code2text.errors import Code2TextError
from code2text.hashing import stable_seed
from code2text.style.samples import distinct, texts_by_code

REAL = "real"  # the name under which real texts are compared with other real texts
METRICS = ("w2", "dcscore", "dcscore_sharp")
_DRAWS = 10
_OPTIMAL = 1  # POT's result code


def wasserstein2(a: Vectors, b: Vectors, max_iterations: int = 10_000_000) -> float:
    """The root of the least mean squared distance that moves the rows of `a` onto those of `b`."""
    cost = ot.dist(a.astype(np.float64), b.astype(np.float64), metric="sqeuclidean")
    total, log = ot.emd2([], [], cost, numItermax=max_iterations, log=True)
    if log["result_code"] != _OPTIMAL:  # POT only warns, and returns a wrong cost
        raise Code2TextError("optimal transport did not converge: lower style.per_code")
    return float(np.sqrt(max(total, 0.0)))


def dcscore(vectors: Vectors, tau: float = 1.0) -> float:
    """From 1, when all rows are the same, up to their number."""
    rows = vectors.astype(np.float64)
    return float(np.trace(softmax(rows @ rows.T / tau, axis=1)))


def per_code_geometry(
    real: pl.DataFrame,
    corpora: Mapping[str, pl.DataFrame],
    encoder: Encoder,
    codes: Collection[str],
    per_code: int = 30,
    seed: int = 0,
) -> pl.DataFrame:
    """`code, corpus, size, w2, dcscore` (τ = 1) and `dcscore_sharp` (τ = 0.1).

    Both metrics depend on the sample's size, so all samples of a code have the same: half of its
    distinct real texts, at most `per_code` and at most what the smallest corpus has. The other
    half of the real texts is measured like a corpus, named "real": that is the floor.
    """
    wanted = pl.col("code").is_in(list(codes))
    pools = {
        name: distinct(rows.filter(wanted), seed).filter(pl.col("rank") < 2 * per_code)
        for name, rows in {REAL: real, **corpora}.items()
    }
    texts = pl.concat(pool["text"] for pool in pools.values()).unique().sort().to_list()
    vectors, row_of = encoder.encode(texts), {text: row for row, text in enumerate(texts)}
    by_code = {name: texts_by_code(pool) for name, pool in pools.items()}
    results = []
    for code in sorted(set(codes).intersection(*by_code.values())):
        sets = {name: vectors[[row_of[t] for t in pool[code]]] for name, pool in by_code.items()}
        size = min(len(sets[REAL]) // 2, *(len(rows) for rows in sets.values()))
        if size >= 2:
            results += [(code, *draw) for draw in _draws(sets, size, stable_seed(seed, code))]
    schema = {"code": pl.String, "corpus": pl.String, "size": pl.Int64}
    frame = pl.DataFrame(results, schema | dict.fromkeys(METRICS, pl.Float64), orient="row")
    return frame.group_by(*schema, maintain_order=True).mean()


def _draws(
    sets: Mapping[str, Vectors], size: int, seed: int
) -> Iterator[tuple[str, int, float, float, float]]:
    for draw in range(_DRAWS):
        real = np.random.default_rng([seed, draw]).permutation(sets[REAL])
        for name, rows in sets.items():
            random = np.random.default_rng([seed, draw, 1])
            sample = real[-size:] if name == REAL else random.permutation(rows)[:size]
            yield (
                name,
                size,
                wasserstein2(real[:size], sample),
                dcscore(sample),
                dcscore(sample, 0.1),
            )
