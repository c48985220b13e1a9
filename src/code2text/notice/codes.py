"""Recognising a code however it was typed, or after a spreadsheet made a number of it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal

import polars as pl


def code_key(code: str) -> str:
    """`01.30Y`, `0130y` and `01 30 Y` have one key."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", code)).upper()


def as_number(code: str) -> Decimal | None:
    return Decimal(code.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", code) else None


def unique_index(
    codes: Iterable[str], keys: Callable[[str], Iterable[object]]
) -> dict[object, str]:
    """Each key that leads to one code only."""
    index = defaultdict(set)
    for code in codes:
        for key in keys(code):
            index[key].add(code)
    return {key: min(found) for key, found in index.items() if len(found) == 1 and key is not None}


class LeafFinder:
    def __init__(self, leaves: list[str], branches: Iterable[str]) -> None:
        self._leaves = set(leaves)
        self._branches = set(branches)
        self._by_key = unique_index(leaves, lambda leaf: [code_key(leaf)])
        self._by_number = unique_index(
            leaves, lambda leaf: [as_number(leaf), as_number(code_key(leaf))]
        )

    def resolve(self, codes: pl.Series) -> pl.Series:
        codes = codes.cast(pl.String)
        written = {value: value.strip().lstrip("'") for value in codes.drop_nulls().unique()}
        zeros_kept = any(re.match(r"0\d", code) for code in written.values())
        found = {value: self._find(code, zeros_kept) for value, code in written.items()}
        return codes.replace_strict(found, default=None, return_dtype=pl.String)

    def _find(self, code: str, zeros_kept: bool) -> str | None:
        if code in self._leaves:
            return code
        # Where other codes kept their leading zero, 210 is the group 210, not the class 0210.
        if zeros_kept and code in self._branches:
            return None
        by_key = self._by_key.get(code_key(code.removesuffix(".0")))
        by_number = None if re.match(r"0\d", code) else self._by_number.get(as_number(code))
        if by_key and by_number and by_key != by_number:
            return by_key if zeros_kept else None
        return by_key or by_number
