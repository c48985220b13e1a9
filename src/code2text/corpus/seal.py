"""The seal of a test set: results are comparable only under the same seal."""

import hashlib

import polars as pl


def seal(rows: pl.DataFrame) -> str:
    """A hash of the `code, text` rows, whatever their order and the file they came from."""
    text = pl.col("text")
    lines = rows.select(pl.concat_str("code", text.str.len_bytes(), text, separator="\t").sort())
    return hashlib.sha256(lines.to_series().str.join("\n").item().encode()).hexdigest()[:16]
