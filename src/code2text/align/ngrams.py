"""Hashed character n-grams, counted for all texts at once."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

BITS = 20
_MIX = np.uint32(0x9E3779B1)


def count_ngrams(texts: Sequence[str], sizes: range) -> sparse.csr_array:
    """One row per text. A text's start and end count as characters."""
    chars = np.frombuffer("".join(f"\x02{t}\x03" for t in texts).encode("utf-32-le"), np.uint32)
    lengths = np.array([len(text) + 2 for text in texts], np.int64)
    ends = np.cumsum(lengths)
    room = np.repeat(ends, lengths) - np.arange(len(chars))
    columns = np.empty((len(chars), len(sizes)), np.int32)
    counts = np.empty(columns.shape, np.float32)
    state = np.zeros(len(chars), np.uint32)
    for size in range(1, sizes.stop):
        state = ((state ^ (state >> 15)) + np.roll(chars, 1 - size)) * _MIX
        if size in sizes:
            columns[:, size - sizes.start] = state >> (32 - BITS)
            counts[:, size - sizes.start] = room >= size
    starts = (np.concatenate([[0], ends]) * len(sizes)).astype(np.int32)
    matrix = sparse.csr_array((counts.ravel(), columns.ravel(), starts), (len(texts), 1 << BITS))
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix
