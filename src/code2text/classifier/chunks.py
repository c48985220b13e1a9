"""Texts as runs of chunks, so that costly work is done once per distinct chunk."""

from collections.abc import Collection, Sequence

import polars as pl

from code2text.classifier.ragged import Ragged, index_strings
from code2text.text import fold_texts

Texts = Sequence[str] | pl.Series
# Far more than either model reads. It bounds the cost of a cell that holds a whole document.
_MAX_CHARACTERS = 4000


def as_series(texts: Texts) -> pl.Series:
    return pl.Series("text", texts, dtype=pl.String).fill_null("")


def split_chunks(texts: Texts) -> tuple[pl.Series, Ragged]:
    """The distinct pieces between spaces, and each text as positions among them."""
    return index_strings(as_series(texts).str.head(_MAX_CHARACTERS).str.split(" "))


def folded_stop_words(stop_words: Collection[str]) -> list[str]:
    return sorted(set(" ".join(fold_texts(stop_words)).split()))


def without(folded: pl.Expr, stop_words: list[str]) -> pl.Expr:
    """The list of the words that are not stop words."""
    stops = pl.Series(stop_words, dtype=pl.String).implode()
    return folded.str.split(" ").list.filter(~pl.element().is_in(stops))
