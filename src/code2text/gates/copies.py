"""Exact search for the texts that are within an edit similarity of some real text.

Similarity is the Indel ratio, 2 * LCS / (n + m). It is never below the Levenshtein similarity,
1 - distance / max(n, m), so a text that passes here passes under both definitions.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

# Under this many real texts, comparing every pair costs less than compiling the scan.
SCAN_FROM = 50_000
# Rounding must not let through a text that sits exactly on the threshold.
_SLACK = 1e-7
_BUCKETS = 32
# A Johnson counter: each step, 15 to 0 included, changes one bit.
_COUNTER = np.array(
    [(1 << n) - 1 for n in range(8)] + [255 << n & 255 for n in range(8)], dtype=np.uint8
)
_BATCH = 128
_FIRST_TRIES = 4


def signatures(texts: pl.Series) -> NDArray[np.uint64]:
    """256 bits per text, shape (4, texts): its character counts, in 32 buckets of one byte.

    Inserting or deleting a character changes one bit, so the Hamming distance between two
    signatures never exceeds the Indel distance between the texts.
    """
    result = np.empty((_BUCKETS // 8, len(texts)), dtype=np.uint64)
    for start in range(0, len(texts), 2048):
        part = texts.slice(start, 2048).to_list()
        points = np.frombuffer("".join(part).encode("utf-32-le"), dtype=np.int32)
        cells = np.repeat(np.arange(len(part)) * _BUCKETS, [len(text) for text in part])
        cells += points & (_BUCKETS - 1)
        counts = np.bincount(cells, minlength=len(part) * _BUCKETS)
        bits = _COUNTER[counts & 15].view(np.uint64).reshape(len(part), -1)
        result[:, start : start + len(part)] = bits.T
    return result


@dataclass(frozen=True)
class CopyIndex:
    texts: pl.Series  # folded, shortest first
    signatures: NDArray[np.uint64]

    @classmethod
    def build(cls, folded: pl.Series) -> Self:
        texts = folded.gather(np.argsort(folded.str.len_chars().to_numpy(), kind="stable"))
        return cls(texts, signatures(texts))

    def near(self, folded: pl.Series, similarity: float) -> NDArray[np.bool_]:
        """Whether each text is at least this similar to a real one."""
        similarity -= _SLACK
        search = self._compare_all if len(self.texts) < SCAN_FROM else self._scan
        batches = list(_same_length(folded))

        def run(batch: tuple[int, NDArray[np.intp]]) -> NDArray[np.intp]:
            length, rows = batch
            # Texts whose lengths differ by more than this ratio cannot be similar enough.
            ratio = similarity / (2 - similarity)
            bounds = [int(np.ceil(length * ratio)), int(length / ratio) + 1]
            start, stop = self._lengths.searchsorted(np.array(bounds, dtype=np.int64)).tolist()
            return rows[search(folded.gather(rows), start, stop, similarity)]

        found = np.zeros(len(folded), dtype=bool)
        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            for rows in (pool.map if len(folded) > _BATCH else map)(run, batches):
                found[rows] = True
        return found

    @cached_property
    def _lengths(self) -> NDArray[np.int64]:
        return self.texts.str.len_chars().to_numpy().astype(np.int64)

    @cached_property
    def _strings(self) -> list[str]:
        return self.texts.to_list()

    def _compare_all(
        self, texts: pl.Series, start: int, stop: int, similarity: float
    ) -> NDArray[np.bool_]:
        scores = process.cdist(
            texts.to_list(),
            self._strings[start:stop],
            scorer=fuzz.ratio,
            score_cutoff=100 * similarity,
            dtype=np.uint8,
        )
        return np.asarray(scores.any(axis=1))

    def _scan(
        self, texts: pl.Series, start: int, stop: int, similarity: float
    ) -> NDArray[np.bool_]:
        """Compare only the pairs whose signatures are close enough."""
        from code2text.gates.scan import close_pairs

        strings = np.array(texts.to_list(), dtype=object)
        pairs = close_pairs(
            signatures(texts),
            self.signatures,
            self._lengths,
            len(strings[0]),
            start,
            stop,
            1 - similarity,
        )
        pairs.sort()
        rank = np.arange(len(pairs)) - pairs.searchsorted(pairs >> 48 << 48)
        found = np.zeros(len(texts), dtype=bool)
        # A copy of boilerplate has thousands of candidates, and its closest ones settle it.
        for turn in (pairs[rank < _FIRST_TRIES], pairs[rank >= _FIRST_TRIES]):
            open_pairs = turn[~found[turn >> 48]]
            rows, real = open_pairs >> 48, open_pairs & 0xFFFFFFFF
            scores = process.cpdist(
                strings[rows],
                self.texts.gather(real).to_list(),
                scorer=fuzz.ratio,
                score_cutoff=100 * similarity,
            )
            found[rows[scores > 0]] = True
        return found


def _same_length(texts: pl.Series) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Batches of rows that share a length, and so the range of real texts to search."""
    lengths = texts.str.len_chars().to_numpy()
    for length in np.unique(lengths).tolist():
        rows = np.flatnonzero(lengths == length)
        for start in range(0, len(rows), _BATCH):
            yield length, rows[start : start + _BATCH]
