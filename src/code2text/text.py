"""The one definition of "the same text": case, accents, punctuation and spacing folded."""

from collections.abc import Iterable

import polars as pl

# Letters that Unicode does not decompose, and that people type as plain ones.
_PLAIN = {"œ": "oe", "æ": "ae", "ß": "ss", "ø": "o", "đ": "d", "ł": "l", "ı": "i", "ς": "σ"}
# Accents, Hebrew and Arabic vowel points, and invisible characters. Other marks stay: in Indic
# scripts or Thai they are the vowels.
_OPTIONAL = r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f\p{Cf}]"


def fold(text: pl.Expr) -> pl.Expr:
    """Lower-case words without accents, joined by single spaces, in any script."""
    return (
        text.str.normalize("NFKD")
        .str.to_lowercase()
        .str.replace_all(_OPTIONAL, "")
        .str.replace_many(list(_PLAIN), list(_PLAIN.values()))
        .str.replace_all(r"[^\p{L}\p{N}\p{M} ]", " ")
        .str.replace_all(r"  +", " ")
        .str.strip_chars(" ")
        .str.normalize("NFC")
    )


def fold_texts(texts: Iterable[str]) -> list[str]:
    frame = pl.DataFrame({"text": pl.Series(list(texts), dtype=pl.String)})
    return frame.select(fold(pl.col("text"))).to_series().to_list()
