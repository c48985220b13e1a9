"""Where a classifier ranks each true code, at every level of the hierarchy, a batch at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from code2text.errors import InputError
from code2text.notice.model import Notice

LEAF = "leaf"
NEVER = np.iinfo(np.int32).max  # the rank of a code that the classifier does not know
BATCH_CELLS = 4_000_000

Probabilities = NDArray[np.floating]


@dataclass(frozen=True)
class Outcomes:
    """One value per held-out row, at one level."""

    truth: NDArray[np.int32]  # a number for the true node
    rank: NDArray[np.int32]  # 0 when it comes first
    confidence: NDArray[np.float32]  # the probability of whichever node comes first


def rank_truths(
    probabilities: Probabilities | Callable[[list[str]], Probabilities],
    codes: Sequence[str],
    truth: pl.DataFrame,
    notice: Notice,
) -> dict[str, Outcomes]:
    """The leaf level, then each level above it. A node's probability is the sum of its leaves'."""
    if strangers := sorted(set(codes) - set(notice.leaves)):
        raise InputError(f"The classifier's code {strangers[0]} is no leaf of this notice.")
    if not callable(probabilities) and probabilities.shape != (truth.height, len(codes)):
        raise ValueError("probabilities need a row per held-out row and a column per code")
    outcomes, node_of_column = {}, {}
    for level, node_of in _levels(notice).items():
        # The classifier's nodes are numbered first, so a higher number is one it cannot predict.
        nodes = dict.fromkeys([*(node_of[code] for code in codes), *node_of.values()])
        number = {node: i for i, node in enumerate(nodes)}
        numbers = {leaf: number[node] for leaf, node in node_of.items()}
        node_of_column[level] = [numbers[code] for code in codes]
        outcomes[level] = Outcomes(
            truth["code"].replace_strict(numbers, return_dtype=pl.Int32).to_numpy(),
            np.empty(truth.height, np.int32),
            np.empty(truth.height, np.float32),
        )
    size = max(1, BATCH_CELLS // len(codes))
    for start in range(0, truth.height, size):
        rows = slice(start, start + size)
        if callable(probabilities):
            batch = probabilities(truth["text"][rows].to_list())
        else:
            batch = probabilities[rows]
        by_code = np.ascontiguousarray(batch.T, dtype=np.float32)
        # NaN loses no comparison, so a diverged model would rank every true code first.
        if not np.isfinite(by_code).all():
            raise InputError("The classifier's probabilities are not finite: lower its rate.")
        for level, found in outcomes.items():
            by_node = by_code if level == LEAF else _sum_rows(by_code, node_of_column[level])
            found.rank[rows] = _rank(by_node, found.truth[rows])
            found.confidence[rows] = by_node.max(axis=0)
    return outcomes


def _levels(notice: Notice) -> dict[str, dict[str, str]]:
    """Each leaf's node at each level. A leaf that lies above a level stands for itself there."""
    paths = {leaf: [*reversed(notice.ancestors(leaf)), leaf] for leaf in notice.leaves}
    levels = {LEAF: {leaf: leaf for leaf in paths}}
    for depth in range(max(map(len, paths.values())) - 1, 0, -1):
        levels[str(depth)] = {leaf: path[:depth][-1] for leaf, path in paths.items()}
    return levels


def _sum_rows(by_code: NDArray[np.float32], nodes: list[int]) -> NDArray[np.float32]:
    by_node = np.zeros((max(nodes) + 1, by_code.shape[1]), np.float32)
    for node, row in zip(nodes, by_code, strict=True):
        by_node[node] += row
    return by_node


def _rank(by_node: NDArray[np.float32], truth: NDArray[np.int32]) -> NDArray[np.int32]:
    known = truth < len(by_node)
    own = by_node[np.where(known, truth, 0), np.arange(len(truth))]
    earlier = np.arange(len(by_node), dtype=np.int32)[:, None] < truth
    # A tie goes to the earlier node, as argmax decides it.
    ahead = (by_node > own) | ((by_node == own) & earlier)
    return np.where(known, ahead.sum(axis=0, dtype=np.int32), NEVER)
