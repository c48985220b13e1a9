"""The tensor operations that both trainings are made of."""

import math
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional
from torch.optim.adam import adam

from code2text.classifier.ragged import Ids, Ragged

_BETA1, _BETA2, _EPSILON = 0.9, 0.999, 1e-8


def on(device: torch.device, array: NDArray[Any]) -> torch.Tensor:
    return torch.from_numpy(array).to(device)


def sum_rows(
    table: torch.Tensor, bags: Ragged, weights: torch.Tensor | None = None
) -> torch.Tensor:
    """For each bag, the sum of the table's rows that it names."""
    return functional.embedding_bag(
        on(table.device, bags.values),
        table,
        on(table.device, bags.offsets),
        mode="sum",
        per_sample_weights=weights,
        include_last_offset=True,
    )


def shuffled_batches(
    rows: int, batch_size: int, min_steps: int, rng: np.random.Generator
) -> list[Ids]:
    """An epoch: every row once, or as many times as it takes to make `min_steps` batches."""
    passes = math.ceil(min_steps / math.ceil(rows / batch_size))
    cuts = range(batch_size, rows, batch_size)
    return [batch for _ in range(passes) for batch in np.split(rng.permutation(rows), cuts)]


class Adam:
    """torch's fused Adam. Its Optimizer class would import the compiler, a second's work."""

    def __init__(self, weights: list[torch.Tensor]) -> None:
        self._weights = weights
        self._means = [torch.zeros_like(weight) for weight in weights]
        self._squares = [torch.zeros_like(weight) for weight in weights]
        self._steps = [torch.zeros((), device=weight.device) for weight in weights]

    def step(self, gradients: list[torch.Tensor], rate: float, decay: float = 0.0) -> None:
        adam(
            self._weights,
            gradients,
            self._means,
            self._squares,
            [],
            self._steps,
            fused=True,
            decoupled_weight_decay=True,
            amsgrad=False,
            beta1=_BETA1,
            beta2=_BETA2,
            lr=rate,
            weight_decay=decay,
            eps=_EPSILON,
            maximize=False,
        )


class RowAdam:
    """Adam for a table of which a step touches few rows, at the cost of those rows alone.

    Dense Adam spreads a gradient over the following steps, with weights that add up to one, and
    decays the second moment of rows that it does not see. Here the whole move is made at once and
    the decay is caught up at the row's next visit, so rare rows travel as far as with dense Adam.
    """

    def __init__(self, table: torch.Tensor) -> None:
        self._table = table
        self._squares = torch.zeros_like(table)
        self._visited = np.zeros(len(table), dtype=np.int64)
        self._step = 0

    def step(self, rows: Ids, gradient: torch.Tensor, rate: float) -> None:
        """`rows` are distinct."""
        self._step += 1
        decay = torch.from_numpy(_BETA2 ** (self._step - self._visited[rows])).to(gradient)
        self._visited[rows] = self._step
        index = on(gradient.device, rows)
        squares = self._squares.index_select(0, index).mul_(decay[:, None])
        squares.addcmul_(gradient, gradient, value=1 - _BETA2)
        self._squares.index_copy_(0, index, squares)
        correction = 1 - _BETA2**self._step
        scale = squares.add_(_EPSILON**2 * correction).rsqrt_()
        moved = self._table.index_select(0, index)
        moved.addcmul_(gradient, scale, value=-rate * math.sqrt(correction))
        self._table.index_copy_(0, index, moved)


class RowAdagrad:
    """Adagrad with one accumulator a row: rare rows keep a high rate, at almost no memory."""

    def __init__(self, table: torch.Tensor) -> None:
        self._table = table
        self._squares = torch.zeros(len(table), device=table.device)

    def step(self, rows: Ids, gradient: torch.Tensor, rate: float) -> None:
        """`rows` are distinct, and `gradient` is used up."""
        index = on(gradient.device, rows)
        squares = torch.linalg.vector_norm(gradient, dim=1).square_().div_(gradient.shape[1])
        squares += self._squares.index_select(0, index)
        self._squares.index_copy_(0, index, squares)
        scale = squares.add_(_EPSILON**2).rsqrt_().mul_(-rate)
        self._table.index_add_(0, index, gradient.mul_(scale[:, None]))
