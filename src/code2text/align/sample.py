"""The real texts that alignment learns from."""

import polars as pl

from code2text.corpus.cleaning import clean
from code2text.corpus.settings import CleaningSettings
from code2text.style.samples import distinct

# Past these sizes the aggregates no longer move, so the cost stops growing with the real data.
_MAX_TEXTS = 100_000
_MAX_PER_CODE = 2_000
# In what is measured across codes, a frequent code counts for no more than this many texts.
VOICE = 100


def sample_real(real: pl.DataFrame, cleaning: CleaningSettings, seed: int) -> pl.DataFrame:
    """Distinct texts: `text_id, code, text`, `rank` within the code, and `cut` if truncated."""
    rows = distinct(real, seed).filter(pl.col("rank") < _MAX_PER_CODE)
    rows = rows.sort("rank", maintain_order=True).head(_MAX_TEXTS)
    length = pl.col("text").str.len_chars()
    cuts = [*cleaning.truncated_lengths, *find_cuts(rows["text"])]
    # A form trims the space on which its cut may fall, hence the length just below.
    cut = pl.coalesce(
        *(pl.when(length.is_between(c - 1, c)).then(c) for c in cuts), pl.lit(None, pl.Int32)
    )
    # Cut texts and figures are part of how people write. What the patterns name is not wanted.
    patterns = cleaning.model_copy(update={"truncated_lengths": [], "digit_run": None})
    rows, _ = clean(rows.with_columns(cut=cut), patterns)
    return rows.with_columns(
        pl.col("text").str.replace_all(r"\s+", " "), rank=pl.int_range(pl.len()).over("code")
    ).with_row_index("text_id")


def find_cuts(texts: pl.Series) -> list[int]:
    counts = dict(texts.str.len_chars().value_counts().iter_rows())
    return [
        n
        for n, c in counts.items()
        if c >= max(10, 0.005 * len(texts))
        and c > counts.get(n + 1, 0)
        and c > 5 * max(1, sum(counts.get(n - i, 0) for i in range(2, 12)) / 10)
        and n > 30
    ]
