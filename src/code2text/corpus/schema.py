"""The columns of a synthetic corpus."""

import polars as pl

CORPUS_SCHEMA = pl.Schema(
    {
        "code": pl.String(),  # spelled as in the notice
        "text": pl.String(),
        "method": pl.String(),  # naive, retext, aligned, or external for another generator's
        "model": pl.String(),
        "prompt_version": pl.String(),
        "round": pl.Int32(),
    }
)
