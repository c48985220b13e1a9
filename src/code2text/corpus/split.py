"""Holding rows out of one file, so that nothing held out has a twin in training."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from code2text.corpus.duplicates import Ids, exact_families, near_families
from code2text.corpus.settings import SplitSettings
from code2text.errors import InputError


def split_rows(
    rows: pl.DataFrame, shares: Mapping[str, float], settings: SplitSettings
) -> dict[str, pl.DataFrame]:
    """`train` and each held-out split. `rows` has a `group` or `time` column if it is needed.

    By time, the splits follow one another in the order of `shares`.
    """
    families = _families(rows["text"], settings)
    if settings.by == "time":
        sides = _by_time(_moments(rows["time"]), families, shares)
    elif settings.by == "group":
        sides = _by_group(rows["group"], families, shares, settings.seed)
    else:
        sides = _at_random(rows["code"], families, shares, settings.seed)
    names = ["train", *shares]
    splits = {name: rows.select("code", "text").filter(sides == i) for i, name in enumerate(names)}
    for name, split in splits.items():
        if split.is_empty():
            raise InputError(
                f"real.train: a split ({settings.by}) of {rows.height:,} rows leaves none for "
                f"{name}. Give more rows, give real.val and real.test, or change real.split."
            )
    return splits


def _families(texts: pl.Series, settings: SplitSettings) -> Ids:
    if settings.duplicates == "ignore":
        return np.arange(len(texts))
    ids, distinct = exact_families(texts)
    return near_families(distinct)[ids] if settings.duplicates == "near" else ids


def _at_random(strata: pl.Series, families: Ids, shares: Mapping[str, float], seed: int) -> Ids:
    """Deal each stratum's families, largest first, to the side that lacks the most rows."""
    generator = np.random.default_rng(seed)
    stratum = pl.col("stratum")
    rows = pl.DataFrame({"family": families, "stratum": strata.rank("dense")})
    units = (
        rows.group_by("family", "stratum")
        .len()
        .sort("len", "stratum", descending=True)
        .group_by("family")
        .agg(stratum.first(), size=pl.col("len").sum())
        .sort("family")
    )
    units = units.with_columns(order=generator.permutation(units.height))
    # Only the large families go first: sorting them all would send every repeated text to train.
    large = pl.col("size") > pl.max_horizontal(1, 0.05 * pl.col("size").sum().over(stratum))
    units = units.sort(
        stratum, pl.when(large).then(-pl.col("size").cast(pl.Int64)).otherwise(0), "order"
    )
    wanted = [1 - sum(shares.values()), *shares.values()]
    sides = np.zeros(families.max() + 1, np.int64)
    lacking = [0.0] * len(wanted)  # carried from stratum to stratum, so that rare codes share too
    for _, unit in units.group_by("stratum", maintain_order=True):
        total = int(unit["size"].sum())
        lacking = [
            min(max(n, -1), 1) + share * total for n, share in zip(lacking, wanted, strict=True)
        ]
        chosen: list[int] = []
        for size, draw in zip(unit["size"], generator.random(unit.height).tolist(), strict=True):
            side = _draw_side(lacking, size, draw) if chosen else 0  # every code is trained on
            lacking[side] -= size
            chosen.append(side)
        sides[unit["family"].to_numpy()] = chosen
    return sides[families]


def _draw_side(lacking: list[float], size: int, draw: float) -> int:
    """A side with room for the family, in proportion to that room; or else the emptiest."""
    room = [n if n >= size else 0 for n in lacking]
    point = draw * sum(room)
    for side, n in enumerate(room):
        if point < n:
            return side
        point -= n
    return lacking.index(max(lacking))


def _by_group(groups: pl.Series, families: Ids, shares: Mapping[str, float], seed: int) -> Ids:
    """Whole groups go to one side; a text that several sides would share stays in the first.

    Merging the groups that share a text instead would chain nearly all of them into one.
    """
    _require_values(groups, "group")
    ids = groups.cast(pl.String).str.strip_chars().rank("dense").to_numpy().astype(np.int64)
    sides = _at_random(pl.zeros(len(ids), eager=True), ids, shares, seed)
    return _first_side_only(sides, families)


def _by_time(moments: pl.Series, families: Ids, shares: Mapping[str, float]) -> Ids:
    earlier = (moments.rank("min").to_numpy() - 1) / len(moments)
    starts = 1 - np.cumsum(list(shares.values())[::-1])[::-1]
    return _first_side_only(np.searchsorted(starts - 1e-9, earlier).astype(np.int64), families)


def _first_side_only(sides: Ids, families: Ids) -> Ids:
    """-1, for no side, where a row repeats a text of an earlier side."""
    first = np.full(families.max() + 1, sides.max())
    np.minimum.at(first, families, sides)
    return np.where(sides == first[families], sides, -1)


def _moments(values: pl.Series) -> pl.Series:
    _require_values(values, "time")
    if values.dtype.is_temporal() or values.dtype.is_numeric():
        return values
    texts = values.cast(pl.String).str.strip_chars()
    if not (numbers := texts.cast(pl.Float64, strict=False)).has_nulls():
        return numbers
    if (unclear := ~texts.str.contains(r"^\d{4}-(\d\d(-\d\d([T ]\d\d.*)?)?|Q\d)$")).any():
        raise InputError(
            f"real.columns.time: {unclear.sum():,} values are not numbers or dates written "
            "YYYY-MM-DD, and 01/02/2024 could be January or February. Write them that way."
        )
    return texts.str.replace("T", " ")


def _require_values(values: pl.Series, role: str) -> None:
    if empty := (values.cast(pl.String).str.strip_chars().fill_null("") == "").sum():
        raise InputError(f"real.columns.{role}: {empty:,} rows have no value. Fill or remove them.")
