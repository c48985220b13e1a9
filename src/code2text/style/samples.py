"""Seeded samples of coded texts that do not depend on the order of the rows."""

import numpy as np
import polars as pl


def shuffled(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    order = np.random.default_rng(seed).permutation(len(rows))
    return rows.select("code", "text").sort("code", "text")[order]


def distinct(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """The distinct (code, text) pairs, shuffled, with each one's `rank` within its code."""
    pairs = shuffled(rows.select("code", "text").unique(), seed)
    return pairs.with_columns(rank=pl.int_range(pl.len()).over("code"))


def matched(real: pl.DataFrame, synthetic: pl.DataFrame, per_code: int, seed: int) -> pl.DataFrame:
    """As many distinct real as synthetic texts of each code: `code, text, synthetic`."""
    pairs = distinct(real, seed).join(distinct(synthetic, seed + 1), on=["code", "rank"])
    pairs = pairs.filter(pl.col("rank") < per_code).sort("code", "rank")
    return pl.concat(
        pairs.select("code", text=column, synthetic=pl.lit(is_synthetic))
        for column, is_synthetic in (("text", False), ("text_right", True))
    )


def halves(rows: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each code's distinct texts, dealt in two: what real against real is measured on."""
    pairs, even = distinct(rows, seed), pl.col("rank") % 2 == 0
    return pairs.filter(even).drop("rank"), pairs.filter(~even).drop("rank")


def texts_by_code(rows: pl.DataFrame) -> dict[str, list[str]]:
    return dict(rows.group_by("code", maintain_order=True).agg("text").iter_rows())
