"""Training sets that mix real and synthetic rows: M_α, and the oversampling baseline."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np
import polars as pl

from code2text.errors import InputError
from code2text.hashing import stable_seed


@dataclass(frozen=True)
class Side:
    """The real rows or a corpus, in the order in which blocks take them.

    First comes the base, one row for each code that this side has; then the reservoir, shuffled
    once. Every block is a prefix, so a smaller one lies inside a larger and no row is repeated.
    """

    rows: pl.DataFrame
    base: int

    @classmethod
    def shuffled(cls, rows: pl.DataFrame, seed: int) -> Self:
        rows = rows.select("code", "text")[np.random.default_rng(seed).permutation(rows.height)]
        first = rows["code"].is_first_distinct()
        return cls(pl.concat([rows.filter(first), rows.filter(~first)]), int(first.sum()))

    def refusal(self, size: int, name: str) -> str | None:
        """Why this side has no block of that size. An empty block is always allowed."""
        if size > self.rows.height:
            return f"needs {size:,} {name} rows, and there are {self.rows.height:,}"
        if 0 < size < self.base:
            return f"{size:,} {name} rows cannot hold one for each of {self.base:,} codes"
        return None


def share_of(share: float, rows: int) -> int:
    """⌊share × rows⌋ for the decimal as written: in floating point, 0.29 × 100 is under 29."""
    return int(Fraction(str(share)) * rows)


def mixture_refusal(real: Side, synthetic: Side, alpha: float, size: int) -> str | None:
    count = share_of(alpha, size)
    if alpha and not count:
        return f"gives no synthetic row out of {size:,}"
    return synthetic.refusal(count, "synthetic") or real.refusal(size - count, "real")


def mixture(real: Side, synthetic: Side, alpha: float, size: int) -> pl.DataFrame:
    """M_α: `size` rows, the last ⌊α × size⌋ of them synthetic."""
    if reason := mixture_refusal(real, synthetic, alpha, size):
        raise InputError(f"α = {alpha} is refused: {reason}. Change α or the number of rows.")
    count = share_of(alpha, size)
    return pl.concat([real.rows.head(size - count), synthetic.rows.head(count)])


def real_sample(real: pl.DataFrame, size: int, seed: int) -> pl.DataFrame:
    """D_real: one row per code and the rest at random; all the rows if there are fewer."""
    side = real_side(real, seed)
    if size < side.base:
        raise InputError(
            f"{size:,} rows cannot hold one for each of the {side.base:,} codes in the real data: "
            "raise `grid.rows` and `sweep.rows`."
        )
    return side.rows.head(size)


def real_side(real: pl.DataFrame, seed: int) -> Side:
    return Side.shuffled(real, stable_seed("real", seed))


def synthetic_side(corpus: pl.DataFrame, seed: int) -> Side:
    return Side.shuffled(corpus, stable_seed("synthetic", seed))


def oversample(real: pl.DataFrame, floor: int) -> pl.DataFrame:
    """The real rows, those of a rare code repeated in turn until it has `floor` of them."""
    have, turn = pl.len().over("code"), pl.int_range(pl.len()).over("code")
    copies = pl.max_horizontal(1, floor // have + (turn < floor % have))
    return real[real.select(pl.int_range(pl.len()).repeat_by(copies).explode()).to_series()]
