"""Seeded samples of coded texts that do not depend on the order of the rows."""

from collections.abc import Mapping

import numpy as np
import polars as pl


def shuffled(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    order = np.random.default_rng(seed).permutation(len(rows))
    return rows.select("code", "text").sort("code", "text")[order]


def distinct(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """The distinct (code, text) pairs, shuffled, with each one's `rank` within its code."""
    pairs = shuffled(rows.select("code", "text").unique(), seed)
    return pairs.with_columns(rank=pl.int_range(pl.len()).over("code"))


def paired(real: pl.DataFrame, synthetic: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Distinct texts of the same code, two by two: `code, rank, text, text_right`."""
    pairs = distinct(real, seed).join(distinct(synthetic, seed + 1), on=["code", "rank"])
    return pairs.sort("code", "rank")


def stacked(pairs: pl.DataFrame) -> pl.DataFrame:
    """One row per text of the pairs: `code, text, synthetic`."""
    return pl.concat(
        pairs.select("code", text=column, synthetic=pl.lit(is_synthetic))
        for column, is_synthetic in (("text", False), ("text_right", True))
    )


def matched(real: pl.DataFrame, synthetic: pl.DataFrame, per_code: int, seed: int) -> pl.DataFrame:
    """As many distinct real as synthetic texts of each code, and at most `per_code`."""
    return stacked(paired(real, synthetic, seed).filter(pl.col("rank") < per_code))


def equal_sizes(sets: Mapping[str, pl.DataFrame], per_code: int, seed: int) -> dict[str, list[str]]:
    """Distinct texts of each set: the same number of each code in all, and at most `per_code`."""
    ranked = {name: distinct(rows, seed) for name, rows in sets.items()}
    slots = pl.concat(rows.select("code", "rank") for rows in ranked.values())
    shared = slots.filter(pl.len().over("code", "rank") == len(sets), pl.col("rank") < per_code)
    return {
        name: rows.join(shared, on=["code", "rank"], how="semi", maintain_order="left")[
            "text"
        ].to_list()
        for name, rows in ranked.items()
    }


def halves(rows: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each code's distinct texts, dealt in two: what real against real is measured on."""
    pairs, even = distinct(rows, seed), pl.col("rank") % 2 == 0
    return pairs.filter(even).drop("rank"), pairs.filter(~even).drop("rank")


def texts_by_code(rows: pl.DataFrame) -> dict[str, list[str]]:
    return dict(rows.group_by("code", maintain_order=True).agg("text").iter_rows())
