"""The inner loop of the copy search, compiled on first use.

Numba's disk cache stays off: it needs a writable folder, and holds pickles.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

# Signatures of this many real texts stay in the L1 cache while every query passes over them.
_TILE = 256


@intrinsic
def _popcount(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


popcount: Any = _popcount


@njit(nogil=True)
def close_pairs(
    queries: NDArray[np.uint64],
    real: NDArray[np.uint64],
    lengths: NDArray[np.int64],
    length: int,
    start: int,
    stop: int,
    edit_share: float,
) -> NDArray[np.int64]:
    """The pairs whose signatures differ by at most `edit_share` of their summed lengths.

    All queries have `length` characters. A pair is packed as query, distance, real text (16, 16
    and 32 bits), so that sorting puts each query's closest texts first.
    """
    pairs = []
    for first in range(start, stop, _TILE):
        last = min(first + _TILE, stop)
        # Real texts are sorted by length, so the last one has the tile's largest budget.
        budget = int((length + lengths[last - 1]) * edit_share)
        r0, r1 = real[0][first:last], real[1][first:last]
        r2, r3 = real[2][first:last], real[3][first:last]
        for query in range(queries.shape[1]):
            q0, q1 = queries[0, query], queries[1, query]
            q2, q3 = queries[2, query], queries[3, query]
            # Without a branch this loop is vectorised, and it clears most tiles.
            least = 256
            for i in range(last - first):
                bits = popcount(q0 ^ r0[i]) + popcount(q1 ^ r1[i])
                least = min(least, bits + popcount(q2 ^ r2[i]) + popcount(q3 ^ r3[i]))
            if least > budget:
                continue
            for i in range(last - first):
                bits = popcount(q0 ^ r0[i]) + popcount(q1 ^ r1[i])
                bits += popcount(q2 ^ r2[i]) + popcount(q3 ^ r3[i])
                if bits <= budget:
                    pairs.append((query << 48) | (bits << 32) | (first + i))
    return np.array(pairs)
