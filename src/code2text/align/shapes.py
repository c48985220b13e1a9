"""The length and the casing of a code's real texts."""

from dataclasses import dataclass
from random import Random

import polars as pl

from code2text.align.backoff import Backoff
from code2text.align.sample import VOICE
from code2text.notice.model import Notice

_LENGTH_STEP = 1.2  # lengths are counted in bins of this ratio


@dataclass(frozen=True)
class Shape:
    length: int
    cut: bool
    """The text goes on past `length`, where a form cuts it."""
    limit: int | None
    """The cut that it would meet if it ran long."""
    case: str
    """upper, lower, title, sentence, or plain for a small first letter and capitals further on."""


def case_of(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(~text.str.contains(r"\p{Lu}"))
        .then(pl.lit("lower"))
        .when(~text.str.contains(r"\p{Ll}"))
        .then(pl.lit("upper"))
        .when(~text.str.contains(r"^\P{L}*\p{Lu}"))
        .then(pl.lit("plain"))
        .when(text.str.contains(r" \p{Lu}") & ~text.str.contains(r" \p{Ll}"))
        .then(pl.lit("title"))
        .otherwise(pl.lit("sentence"))
    )


class Shapes:
    def __init__(self, sample: pl.DataFrame, notice: Notice, support: int) -> None:
        texts = sample.filter(pl.col("rank") < VOICE)
        step = pl.col("text").str.len_chars().log(_LENGTH_STEP).round()
        binned = (_LENGTH_STEP**step).round().cast(pl.Int32)
        # A cut is one more value of the length, told from the bins by its sign.
        lengths = texts.with_columns(value=pl.coalesce(-pl.col("cut"), binned))
        self._lengths = Backoff(lengths, notice, support)
        self._cases = Backoff(texts.with_columns(value=case_of(pl.col("text"))), notice, support)
        self._cuts: list[int] = sample["cut"].drop_nulls().unique().sort().to_list()

    def draw(self, code: str, rng: Random) -> Shape:
        """With too few real texts to tell, a length of 0 and a capital first letter."""
        length = self._lengths.draw(code, rng) or 0
        if length < 0:
            limit: int | None = -length
        else:
            limit = next((cut for cut in self._cuts if cut * _LENGTH_STEP**0.5 >= length), None)
        return Shape(abs(length), length < 0, limit, self._cases.draw(code, rng) or "sentence")
