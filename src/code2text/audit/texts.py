"""What counting alone reveals: cut texts, duplicates, and overlap between splits."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from code2text.audit.result import Duplicates, Lengths, Spike
from code2text.corpus.duplicates import exact_families, near_families

_NEIGHBOURS = 5
_SPIKE_RATIO = 4


def lengths(texts: pl.Series) -> Lengths:
    """A spike is a length that far more distinct texts have than the lengths around it."""
    sizes = texts.str.len_chars().to_numpy()
    rows = np.bincount(sizes)
    # Distinct, because one very common text is no sign of a cut.
    distinct = np.bincount(texts.unique().str.len_chars(), minlength=len(rows) + _NEIGHBOURS)
    spikes = []
    for length in np.flatnonzero(distinct >= max(10, 0.002 * distinct.sum())):
        sides = (distinct[max(0, length - _NEIGHBOURS) : length], distinct[length + 1 :])
        usual = max(np.median(side[:_NEIGHBOURS]) if len(side) else 0 for side in sides)
        if distinct[length] > _SPIKE_RATIO * (usual + 2):
            spikes.append(Spike(length=length, rows=rows[length], share=rows[length] / len(sizes)))
    return Lengths(median=float(np.median(sizes)), longest=len(rows) - 1, spikes=spikes)


def with_families(splits: Mapping[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """Add the ids `exact` and `near`, which twins share across all the splits."""
    named = (split.with_columns(split=pl.lit(name)) for name, split in splits.items())
    rows = pl.concat(named, how="diagonal")
    exact, distinct = exact_families(rows["text"])
    rows = rows.with_columns(exact=exact, near=near_families(distinct)[exact])
    return {name: rows.filter(split=name).drop("split") for name in splits}


def duplicates(train: pl.DataFrame) -> tuple[Duplicates, pl.DataFrame]:
    """The counts, and `text, code, rows` for each text that lies under several codes."""
    conflicts = train.filter(pl.col("code").n_unique().over("exact") > 1)
    counts = Duplicates(
        exact=train.height - train["exact"].n_unique(),
        near=train["exact"].n_unique() - train["near"].n_unique(),
        texts_under_several_codes=conflicts["exact"].n_unique(),
        rows_under_several_codes=conflicts.height,
    )
    table = (
        conflicts.group_by("exact", "code")
        .agg(pl.col("text").min(), rows=pl.len())
        .sort(pl.col("rows").sum().over("exact"), "exact", "rows", "code", descending=True)
    )
    return counts, table.select("text", "code", "rows")


def seen_in(train: pl.DataFrame, rows: pl.DataFrame, family: str) -> pl.Series:
    return rows[family].is_in(train[family].implode())
