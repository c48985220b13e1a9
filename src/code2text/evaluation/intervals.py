"""Paired bootstrap intervals for the top-1 of models scored on the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

RESAMPLES = 2000
DRAWS_AT_ONCE = 100


class Interval(BaseModel):
    """An estimate and its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


@dataclass(frozen=True)
class Draws:
    """A model's top-1, and its top-1 in each bootstrap draw."""

    value: float
    draws: NDArray[np.float64]

    def __sub__(self, other: "Draws") -> "Draws":
        return Draws(self.value - other.value, self.draws - other.draws)

    def interval(self) -> Interval:
        low, high = np.quantile(self.draws, [0.025, 0.975])
        return Interval(value=self.value, low=low, high=high)


def bootstrap(hits: Sequence[NDArray[np.bool_]]) -> list[Draws]:
    """`hits` has, for each model, a (seeds, rows) array of the rows that it got right.

    Each draw resamples the rows and the seeds, the same ones for every model: differences
    between the results are paired, and hold the noise of training as well as that of the rows.
    """
    stacked = np.stack(hits).astype(np.float32)
    _, seeds, rows = stacked.shape
    rng = np.random.default_rng(0)
    parts = []
    for _ in range(RESAMPLES // DRAWS_AT_ONCE):
        by_seed = stacked.reshape(-1, rows) @ _times_drawn(rng, rows).T
        weighted = by_seed.reshape(len(hits), seeds, -1) * _times_drawn(rng, seeds).T
        parts.append(weighted.sum(axis=1, dtype=np.float64))
    draws = np.concatenate(parts, axis=1) / (seeds * rows)
    return [Draws(float(right.mean()), row) for right, row in zip(hits, draws, strict=True)]


def _times_drawn(rng: np.random.Generator, size: int) -> NDArray[np.float32]:
    picks = rng.integers(size, size=(DRAWS_AT_ONCE, size))
    return np.array([np.bincount(row, minlength=size) for row in picks], dtype=np.float32)
