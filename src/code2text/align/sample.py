"""The real texts that alignment learns from."""

import polars as pl

from code2text.audit.texts import lengths
from code2text.corpus.cleaning import clean
from code2text.corpus.settings import CleaningSettings
from code2text.style.samples import distinct

# Past these sizes the aggregates no longer move, so the cost stops growing with the real data.
_MAX_TEXTS = 100_000
_MAX_PER_CODE = 2_000
_MAX_CHARS = 1_000
# In what is measured across codes, a frequent code counts for no more than this many texts.
VOICE = 100


def sample_real(real: pl.DataFrame, cleaning: CleaningSettings, seed: int) -> pl.DataFrame:
    """Distinct texts: `text_id, code, text`, `rank` within the code, and `cut` if truncated."""
    rows = distinct(real, seed).filter(pl.col("rank") < _MAX_PER_CODE)
    rows = rows.sort("rank", maintain_order=True).head(_MAX_TEXTS)
    length = pl.col("text").str.len_chars()
    found = lengths(rows["text"])
    # A spike among the short texts is a common pattern, not a cut.
    spikes = {s.length for s in found.spikes if s.length >= found.median}
    spikes |= set(cleaning.truncated_lengths)
    # A form trims the space on which its cut may fall, hence the length just below.
    cuts = sorted(spike for spike in spikes if spike + 1 not in spikes)
    cut = pl.coalesce(
        *(pl.when(length.is_between(c - 1, c)).then(c) for c in cuts), pl.lit(None, pl.Int32)
    )
    # Cut texts and figures are part of how people write. What the patterns name is not wanted.
    patterns = cleaning.model_copy(update={"truncated_lengths": [], "digit_run": None})
    rows, _ = clean(rows.with_columns(cut=cut), patterns)
    return rows.with_columns(
        pl.col("text").str.replace_all(r"\s+", " ").str.head(_MAX_CHARS),
        rank=pl.int_range(pl.len()).over("code"),
    ).with_row_index("text_id")
