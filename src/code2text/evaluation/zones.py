"""Head, body and tail: the codes with many, some and few real training rows."""

from collections.abc import Sequence

import polars as pl

from code2text.evaluation.settings import EvaluationSettings

ZONES = ("head", "body", "tail")


def assign_zones(
    train_codes: pl.Series, leaves: Sequence[str], settings: EvaluationSettings
) -> pl.DataFrame:
    """`code, rows, zone` for every leaf, most frequent first; ties keep the order of `leaves`."""
    counts = train_codes.cast(pl.String).rename("code").value_counts(name="rows")
    rows, rank = pl.col("rows"), pl.int_range(1, pl.len() + 1)
    if settings.ranks:
        head, body = rank <= settings.ranks[0], rank <= settings.ranks[1]
    else:
        head, body = rows >= settings.head_rows, rows >= settings.body_rows
    zone = pl.when(head).then(pl.lit("head")).when(body).then(pl.lit("body"))
    return (
        pl.DataFrame({"code": leaves}, schema={"code": pl.String})
        .join(counts, on="code", how="left", maintain_order="left")
        .with_columns(rows.fill_null(0).cast(pl.Int64))
        .sort("rows", descending=True, maintain_order=True)
        .with_columns(zone=zone.otherwise(pl.lit("tail")))
    )
