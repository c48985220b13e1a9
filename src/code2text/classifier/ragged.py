"""Rows of ids of unequal lengths, in two flat arrays: the words of texts, the pieces of words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Ragged:
    values: Ids
    offsets: Ids  # row i is values[offsets[i] : offsets[i + 1]]

    @classmethod
    def from_lengths(cls, values: Ids, lengths: Ids) -> Self:
        offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
        np.cumsum(lengths, out=offsets[1:])
        return cls(values, offsets)

    @classmethod
    def from_lists(cls, lists: pl.Series) -> Self:
        return cls.from_lengths(_ids(lists.explode().drop_nulls()), _ids(lists.list.len()))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ids:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def owners(self) -> Ids:
        """The row of each value."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def slice(self, start: int, stop: int) -> "Ragged":
        offsets = self.offsets[start : stop + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    def take(self, rows: Ids, limit: int | None = None) -> "Ragged":
        """These rows, each cut at `limit` values."""
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        if limit is not None:
            lengths = np.minimum(lengths, limit)
        shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        return Ragged.from_lengths(self.values[shifts + np.arange(len(shifts))], lengths)

    def head(self, limit: int) -> "Ragged":
        return self.take(np.arange(len(self)), limit)

    def filter(self, keep: NDArray[np.bool_]) -> "Ragged":
        """The same rows, with only the values where `keep` is true."""
        return Ragged(self.values[keep], np.append(0, np.cumsum(keep))[self.offsets])

    def expand(self, parts: "Ragged") -> "Ragged":
        """Replace each value v with the values of row v of `parts`."""
        flat = parts.take(self.values)
        return Ragged(flat.values, flat.offsets[self.offsets])

    def compact(self) -> tuple[Ids, "Ragged", "Ragged"]:
        """The distinct values; the rows as positions among them; the rows that hold each."""
        # Sorting value and position as one number is several times faster than an argsort.
        keys = np.sort((self.values << 32) | np.arange(len(self.values)))
        ordered, places = keys >> 32, keys & 0xFFFFFFFF
        starts = np.flatnonzero(np.diff(ordered, prepend=-1))
        holders = Ragged(self.owners[places], np.append(starts, len(keys)))
        local = np.empty_like(self.values)
        local[places] = holders.owners
        return ordered[starts], Ragged(local, self.offsets), holders


def index_strings(lists: pl.Series) -> tuple[pl.Series, Ragged]:
    """The distinct strings of a column of lists, and each list as positions among them."""
    flat = lists.explode().drop_nulls()
    distinct = flat.unique(maintain_order=True)
    ids = flat.cast(pl.Enum(distinct)).to_physical()
    return distinct, Ragged.from_lengths(_ids(ids), _ids(lists.list.len()))


def _ids(numbers: pl.Series) -> Ids:
    return numbers.to_numpy().astype(np.int64)
