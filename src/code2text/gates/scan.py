"""The compiled form of `copies.close_pairs`, for large sets, with a second bound for long texts.

Numba's disk cache stays off: it needs a writable folder, and holds pickles.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from code2text.gates.copies import BUCKETS, Sketches

# This many real texts stay in the cache while every query passes over them.
_TILE = 256
_BLOCK = 64


def _ctpop(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


_popcount: Any = intrinsic(_ctpop)


def close_pairs(
    queries: Sketches,
    real: Sketches,
    starts: NDArray[np.intp],
    stops: NDArray[np.intp],
    edit_share: float,
) -> NDArray[np.int64]:
    rows = np.repeat(np.arange(len(queries.lengths)), queries.lengths)
    block, bit = np.divmod(np.arange(len(rows)) - queries.offsets[rows], _BLOCK)
    # For each query, block of 64 characters and bucket: where the bucket occurs in the block.
    masks = np.zeros((len(queries.lengths), block.max(initial=0) + 1, BUCKETS), dtype=np.uint64)
    np.add.at(masks, (rows, block, queries.buckets), np.uint64(1) << bit.astype(np.uint64))
    return np.array(_scan(queries, masks, real, starts, stops, edit_share), dtype=np.int64)


@njit(nogil=True)
def _scan(
    queries: Sketches,
    masks: NDArray[np.uint64],
    real: Sketches,
    starts: NDArray[np.intp],
    stops: NDArray[np.intp],
    edit_share: float,
) -> list[int]:
    pairs = []
    ours, theirs = queries.signatures, real.signatures
    distances = np.empty(_TILE, dtype=np.int64)
    for first in range(starts[0], stops[-1], _TILE):
        last = min(first + _TILE, stops[-1])
        r0, r1 = theirs[0][first:last], theirs[1][first:last]
        r2, r3 = theirs[2][first:last], theirs[3][first:last]
        for query in range(len(starts)):
            if last <= starts[query] or first >= stops[query]:
                continue
            q0, q1, q2, q3 = ours[0, query], ours[1, query], ours[2, query], ours[3, query]
            length = queries.lengths[query]
            budget = int((length + real.lengths[last - 1]) * edit_share)  # the tile's largest
            # Without a branch this loop is vectorised, and it clears most tiles.
            close = 0
            for i in range(last - first):
                bits = _popcount(q0 ^ r0[i]) + _popcount(q1 ^ r1[i])
                bits += _popcount(q2 ^ r2[i]) + _popcount(q3 ^ r3[i])
                distances[i] = bits
                close += bits <= budget
            other = first - 1
            for _ in range(close):
                other += 1
                while distances[other - first] > budget:
                    other += 1
                offset, size = real.offsets[other], real.lengths[other]
                if _may_align(masks, query, length, real.buckets, offset, size, budget):
                    pairs.append(query * len(real.lengths) + other)
    return pairs


@njit(nogil=True, inline="always")
def _may_align(
    masks: NDArray[np.uint64],
    query: int,
    length: int,
    buckets: NDArray[np.uint8],
    offset: int,
    size: int,
    budget: int,
) -> bool:
    """False when the query has more characters without a match than the budget allows.

    Long texts in one language have much the same letter counts, so order must count too. A block
    of the query can only match within a window of the real text, and a bit-parallel longest
    common subsequence says how much of it does at best.
    """
    deletions = (budget + length - size) // 2
    insertions = (budget + size - length) // 2
    unmatched = 0
    for start in range(0, length, _BLOCK):
        stop = min(start + _BLOCK, length)
        state = ~np.uint64(0)
        for i in range(max(0, start - deletions), min(size, stop + insertions)):
            matches = state & masks[query, start // _BLOCK, buckets[np.uint64(offset + i)]]
            state = (state + matches) | (state - matches)
        unmatched += stop - start - _popcount(~state)
        if unmatched > deletions:
            return False
    return True
