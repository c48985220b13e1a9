"""Which real rows may serve as examples of how people write."""

import polars as pl

from code2text.corpus.settings import CleaningSettings
from code2text.text import fold


def clean(rows: pl.DataFrame, settings: CleaningSettings) -> tuple[pl.DataFrame, dict[str, int]]:
    """The distinct rows that pass, and how many each rule dropped or, for `stripped`, changed."""
    text = pl.col("text")
    counts = {}

    def drop(rule: str, unwanted: pl.Expr) -> None:
        nonlocal rows
        kept = rows.filter(~unwanted)
        counts[rule], rows = rows.height - kept.height, kept

    drop("truncated", text.str.len_chars().is_in(settings.truncated_lengths))
    digits = text.str.replace_all(r"\d{1,3}(?:[.,]\d+)?\s?[%％٪]", "")
    run = settings.digit_run
    drop("digits", digits.str.contains(rf"\d{{{run}}}") if run else pl.lit(False))
    patterns = [text.str.contains(f"(?i){pattern}") for pattern in settings.drop_patterns]
    drop("dropped_by_pattern", pl.any_horizontal(pl.lit(False), *patterns))

    before = rows["text"]
    rows = rows.with_columns(text=strip(rows["text"], settings))
    counts["stripped"] = int((rows["text"] != before).sum())
    rows = rows.with_columns(text.str.strip_chars()).with_columns(folded=fold(text))
    drop("emptied", pl.col("folded") == "")
    drop("duplicates", ~pl.struct("code", "folded").is_first_distinct())
    return rows.drop("folded"), counts


def strip(texts: pl.Series, settings: CleaningSettings) -> pl.Series:
    """The cleaned form of every text, whether or not another rule drops it."""
    for pattern in settings.strip_patterns:
        texts = texts.str.replace_all(f"(?i){pattern}", "")
    return texts
