"""Counts per code that back off up the hierarchy, and hold only what many real texts share."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from random import Random
from typing import Any

import polars as pl

from code2text.notice.model import Notice

ROOT = ""
# Observations that a node needs before it counts as much as its ancestors.
_PRIOR = 10


class Choice:
    """Values with their probabilities. What is left up to 1 draws None."""

    def __init__(self, shares: Mapping[Any, float]) -> None:
        self._values = [*shares, None]
        self._bounds = list(accumulate(shares.values()))

    @classmethod
    def of(cls, weights: Mapping[Any, float]) -> "Choice":
        """In proportion to the weights."""
        total = sum(weights.values())
        return cls({value: weight / total for value, weight in weights.items()})

    def draw(self, rng: Random) -> Any:
        return self._values[bisect(self._bounds, rng.random())]


class Backoff:
    """P(value | code, context), from rows `code, text_id, value` and an optional `context`.

    Only values that `support` distinct texts share are kept. With `content`, they are words or
    codes rather than lengths or commas: a node needs that many texts of its own, and what it keeps
    goes no higher, so the stock phrases of a frequent code never reach its neighbours. `top` is
    the highest level that counts, 0 being the whole nomenclature.
    """

    def __init__(
        self,
        seen: pl.DataFrame,
        notice: Notice,
        support: int,
        *,
        content: bool = False,
        top: int = 0,
    ) -> None:
        self._paths = {c: (ROOT, *reversed(notice.ancestors(c)), c) for c in notice.leaves}
        self._content = content
        self._shares: dict[tuple[str, str], dict[Any, float]] = defaultdict(dict)
        self._choices: dict[tuple[str, str], Choice] = {}
        if "context" not in seen.columns:
            seen = seen.with_columns(context=pl.lit(""))
        seen, keys = (
            seen.select("code", "text_id", "context", "value"),
            ["node", "context", "value"],
        )
        if not content:
            seen = seen.filter(pl.n_unique("text_id").over("context", "value") >= support)
        for depth in reversed(range(top, max(map(len, self._paths.values())))):
            nodes = {code: path[depth] for code, path in self._paths.items() if depth < len(path)}
            node = pl.col("code").replace_strict(nodes, default=None, return_dtype=pl.String)
            seen = seen.with_columns(node=node)
            kept = (
                seen.drop_nulls("node")
                .group_by(keys)
                .agg(count=pl.len(), texts=pl.col("text_id").n_unique())
                .with_columns(share=pl.col("count") / (pl.sum("count").over(keys[:2]) + _PRIOR))
                .filter(
                    pl.col("texts") >= (support if content else 1), pl.col("value").is_not_null()
                )
                .sort(keys)
            )
            for name, context, value, share in kept.select(*keys, "share").iter_rows():
                self._shares[name, context][value] = share
            if content:
                seen = seen.join(kept, on=keys, how="anti")
        self.contexts = {context for _, context in self._shares}

    def choice(self, code: str, context: str = "") -> Choice:
        if (code, context) not in self._choices:
            shares: dict[Any, float] = defaultdict(float)
            left = 1.0
            for node in reversed(self._paths[code]):
                own = self._shares.get((node, context), {})
                for value, share in own.items():
                    shares[value] += left * share
                left *= 1 - sum(own.values())
            self._choices[code, context] = Choice(shares) if self._content else Choice.of(shares)
        return self._choices[code, context]

    def draw(self, code: str, rng: Random, context: str = "") -> Any:
        """None when the real texts have nothing frequent enough to offer."""
        return self.choice(code, context).draw(rng)
