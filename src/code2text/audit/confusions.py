"""The pairs of codes that are most often taken for each other."""

from typing import TYPE_CHECKING

from pydantic import BaseModel

if TYPE_CHECKING:
    import polars as pl


class Confusion(BaseModel):
    code: str
    suggested_code: str
    rows: int


def top_confusions(rows: "pl.DataFrame", count: int = 10) -> list[Confusion]:
    """`rows` has `code` and `suggested_code`."""
    pairs = rows.group_by("code", "suggested_code").len("rows")
    pairs = pairs.sort("rows", "code", "suggested_code", descending=[True, False, False])
    return [Confusion(**pair) for pair in pairs.head(count).iter_rows(named=True)]
