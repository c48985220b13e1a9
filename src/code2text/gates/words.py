"""Texts as runs of words, hashed so that millions of them can be looked up at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
import pyarrow.compute as pc
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from code2text.text import fold

Hashes = NDArray[np.uint64]

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
"""Scripts without spaces. Each of their characters counts as a word."""
_BASE = np.uint64(0x9E3779B97F4A7C15)


def fold_series(texts: pl.Series) -> pl.Series:
    return texts.to_frame("text").lazy().select(fold(pl.col("text"))).collect().to_series()


def hash_strings(strings: pl.Series) -> Hashes:
    """Unlike Polars' own hash, the same in every version, so it can be stored."""
    encoded = strings.cast(pl.Binary).to_list()
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(encoded))


def tally(hashes: Hashes, table: Hashes) -> NDArray[np.intp]:
    """How many times each hash occurs in a sorted table."""
    return table.searchsorted(hashes, "right") - table.searchsorted(hashes)


def among(hashes: Hashes, table: Hashes) -> NDArray[np.bool_]:
    """Whether each hash occurs in a sorted table."""
    found = np.zeros(len(hashes), dtype=bool)
    if len(table):
        order = hashes.argsort()  # searches in order stay in the cache
        found[order] = table.take(table.searchsorted(hashes[order]), mode="clip") == hashes[order]
    return found


@dataclass(frozen=True)
class Words:
    """The words of folded texts, end to end."""

    distinct: pl.Series
    ids: NDArray[np.int32]  # each word's place in `distinct`
    hashes: Hashes
    rows: NDArray[np.int32]  # each word's text
    left: NDArray[np.int32]  # words from this one to the end of its text
    sizes: NDArray[np.int32]  # words in each text

    @classmethod
    def of(cls, folded: pl.Series) -> Self:
        if folded.str.contains(UNSPACED).any():
            spaced = folded.str.replace_all(rf"({UNSPACED}\p{{M}}*)", " $1 ")
            folded = spaced.str.replace_all("  +", " ").str.strip_chars(" ")
        lists = pc.split_pattern(folded.rechunk().to_arrow(), " ")
        encoded = lists.flatten().dictionary_encode()
        distinct = pl.Series("word", encoded.dictionary, dtype=pl.String)
        ids = encoded.indices.to_numpy()
        sizes = pc.list_value_length(lists).to_numpy().astype(np.int32)
        rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        left = np.repeat(sizes.cumsum(dtype=np.int32), sizes) - np.arange(len(ids), dtype=np.int32)
        return cls(distinct, ids, hash_strings(distinct)[ids], rows, left, sizes)

    def runs(self, longest: int) -> Iterator[tuple[int, NDArray[np.bool_], Hashes]]:
        """For each length from 1: which words start a run that long, and those runs' hashes."""
        hashes = np.zeros(len(self.ids), dtype=np.uint64)
        for length in range(1, min(longest, int(self.sizes.max(initial=0))) + 1):
            hashes *= _BASE
            hashes[: len(hashes) - length + 1] += self.hashes[length - 1 :]
            starts = self.left >= length
            yield length, starts, hashes[starts]

    def runs_of(self, length: int) -> Hashes:
        found = (hashes for size, _, hashes in self.runs(length) if size == length)
        return next(found, self.hashes[:0].copy())

    def whole(self) -> Hashes:
        """The hash of each text, as `runs` gives it for the run that spans the text."""
        powers = _BASE ** np.arange(int(self.sizes.max(initial=0)), dtype=np.uint64)
        firsts = self.sizes.cumsum() - self.sizes
        return np.asarray(np.add.reduceat(self.hashes * powers[self.left - 1], firsts))

    def count_texts(self) -> NDArray[np.intp]:
        """For each distinct word, how many texts hold it."""
        pairs = self.ids.astype(np.int64) << 32 | self.rows
        pairs.sort()
        firsts = pairs[np.diff(pairs, prepend=-1) != 0]
        return np.bincount(firsts >> 32, minlength=len(self.distinct))
