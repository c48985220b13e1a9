"""Drafts for the example's codes, as tidy and as uniform as an LLM's."""

import polars as pl

from code2text.corpus.schema import CORPUS_SCHEMA

_PATTERNS = ("Professional {}", "Provision of {}", "Specialised {} services", "Local {}")


def as_drafts(rows):
    frame = pl.DataFrame(rows, ["code", "text"], orient="row")
    provenance = {"method": "external", "model": "test", "prompt_version": "test", "round": 0}
    return frame.with_columns(**{k: pl.lit(v) for k, v in provenance.items()}).cast(CORPUS_SCHEMA)


def example_drafts(notice):
    items = notice.items_frame().filter(pl.col("text").str.len_chars() < 50).rows()
    return as_drafts([(code, p.format(text.lower())) for code, text in items for p in _PATTERNS])
