"""Exact search for the texts that are within an edit similarity of some real text.

Similarity is the Indel ratio, 2 * LCS / (n + m). It is never below the Levenshtein similarity,
1 - distance / max(n, m), so a text that passes here passes under both definitions. Bounds that
can only overstate it discard nearly all pairs, and RapidFuzz judges the rest.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

# From this many real texts, or pairs, compiling the scan (2 s) pays for itself.
COMPILE_FROM_TEXTS = 200_000
COMPILE_FROM_PAIRS = 2_000_000_000
BUCKETS = 32
# Rounding must not let through a text that sits exactly on the threshold.
_SLACK = 1e-7
# A Johnson counter: each step, 15 to 0 included, changes one bit.
_COUNTER = np.array(
    [(1 << n) - 1 for n in range(8)] + [255 << n & 255 for n in range(8)], dtype=np.uint8
)
_BATCH = 256
_CHUNK = 2048  # texts whose temporary arrays fit in the cache


class Sketches(NamedTuple):
    """Texts, shortest first, with each character reduced to one of 32 buckets."""

    buckets: NDArray[np.uint8]  # all the texts, end to end
    offsets: NDArray[np.int64]
    lengths: NDArray[np.int64]
    signatures: NDArray[np.uint64]
    """Shape (4, texts): a byte per bucket counts its characters. An insertion or a deletion
    changes one bit, so the Hamming distance never exceeds the Indel distance."""


def sketch(texts: pl.Series) -> Sketches:
    lengths = texts.str.len_chars().to_numpy().astype(np.int64)
    offsets = lengths.cumsum() - lengths
    buckets = np.empty(lengths.sum(), dtype=np.uint8)
    signatures = np.empty((BUCKETS // 8, len(texts)), dtype=np.uint64)
    for start in range(0, len(texts), _CHUNK):
        sizes = lengths[start : start + _CHUNK]
        encoded = texts.slice(start, _CHUNK).str.join("").item().encode("utf-32-le")
        part = np.frombuffer(encoded, dtype=np.int32) & (BUCKETS - 1)
        buckets[offsets[start] : offsets[start] + len(part)] = part
        cells = np.repeat(np.arange(len(sizes)) * BUCKETS, sizes) + part
        counts = np.bincount(cells, minlength=len(sizes) * BUCKETS)
        bits = _COUNTER[counts & 15].view(np.uint64).reshape(len(sizes), -1)
        signatures[:, start : start + _CHUNK] = bits.T
    return Sketches(buckets, offsets, lengths, signatures)


@dataclass(frozen=True)
class CopyIndex:
    texts: pl.Series  # folded, shortest first

    @classmethod
    def build(cls, folded: pl.Series) -> Self:
        return cls(folded.gather(_by_length(folded)))

    @cached_property
    def _sketches(self) -> Sketches:
        return sketch(self.texts)

    def near(self, folded: pl.Series, similarity: float) -> NDArray[np.bool_]:
        """Whether each text is at least this similar to a real one."""
        similarity -= _SLACK
        real, size = self._sketches, len(self.texts)
        find_pairs = close_pairs
        if size >= COMPILE_FROM_TEXTS or size * len(folded) >= COMPILE_FROM_PAIRS:
            from code2text.gates import scan

            find_pairs = scan.close_pairs
        found = np.zeros(len(folded), dtype=bool)

        def search(rows: NDArray[np.intp]) -> None:
            texts = folded.gather(rows)
            queries = sketch(texts)
            # Texts whose lengths differ by more than this ratio cannot be similar enough.
            ratio = similarity / (2 - similarity)
            starts = real.lengths.searchsorted(np.ceil(queries.lengths * ratio).astype(np.int64))
            stops = real.lengths.searchsorted((queries.lengths / ratio).astype(np.int64), "right")
            pairs = find_pairs(queries, real, starts, stops, 1 - similarity)
            query, other = np.divmod(pairs, size)
            if len(pairs):
                scores = process.cpdist(
                    texts.gather(query).to_list(),
                    self.texts.gather(other).to_list(),
                    scorer=fuzz.ratio,
                    score_cutoff=100 * similarity,
                )
                found[rows[query[scores > 0]]] = True

        order = _by_length(folded)
        batches = [order[start : start + _BATCH] for start in range(0, len(order), _BATCH)]
        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            threaded = find_pairs is not close_pairs and len(batches) > 1
            list((pool.map if threaded else map)(search, batches))
        return found


def close_pairs(
    queries: Sketches,
    real: Sketches,
    starts: NDArray[np.intp],
    stops: NDArray[np.intp],
    edit_share: float,
) -> NDArray[np.int64]:
    """Every pair that may differ by at most `edit_share` of its two lengths.

    A query is compared with the real texts from its start to its stop. A pair is numbered
    query * real texts + real text.
    """
    pairs = []
    for query, (start, stop) in enumerate(zip(starts.tolist(), stops.tolist(), strict=True)):
        differences = real.signatures[:, start:stop] ^ queries.signatures[:, query, None]
        bits = np.bitwise_count(differences).sum(axis=0, dtype=np.uint16)
        close = bits <= (real.lengths[start:stop] + queries.lengths[query]) * edit_share
        pairs.append(close.nonzero()[0] + (query * len(real.lengths) + start))
    return np.concatenate(pairs)


def _by_length(texts: pl.Series) -> NDArray[np.intp]:
    return np.argsort(texts.str.len_chars().to_numpy(), kind="stable")
