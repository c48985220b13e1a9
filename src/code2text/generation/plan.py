"""How many texts each code should keep, and the real examples that its prompts draw from."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from code2text.errors import InputError
from code2text.generation.items import chunk_items
from code2text.generation.settings import GenerationSettings
from code2text.hashing import stable_seed
from code2text.notice.model import CodeContext


@dataclass(frozen=True)
class Quota:
    """One row of a plan, with what the notice says of its code."""

    context: CodeContext
    texts: int
    examples: list[str]


def make_plan(
    contexts: Mapping[str, CodeContext],
    real_codes: pl.Series,
    examples: pl.DataFrame,
    settings: GenerationSettings,
    seed: int,
) -> pl.DataFrame:
    """Columns `code`, `texts` and `examples`. `real_codes` has the code of each real row."""
    if settings.plan == "exhaustive":
        texts = [exhaustive_texts(context, settings) for context in contexts.values()]
    else:
        texts = _follow_distribution(list(contexts), real_codes, settings, seed)
    plan = pl.DataFrame({"code": list(contexts), "texts": texts}).filter(pl.col("texts") > 0)
    # Enough for each call to get its own; a shard then never loads the whole training set.
    calls = (pl.col("texts") * settings.budget / settings.texts_per_call).ceil()
    order = np.random.default_rng(stable_seed(seed, "examples")).permutation(examples.height)
    pools = (
        examples.select("code", "text")[order]
        .join(plan, on="code", maintain_order="left")
        .filter(pl.int_range(pl.len()).over("code") < calls * settings.examples)
        .group_by("code")
        # On one line, so that no text can pass for a part of the prompt.
        .agg(examples=pl.col("text").str.replace_all(r"\s+", " ").str.head(settings.max_chars))
    )
    return plan.join(pools, on="code", how="left", maintain_order="left").with_columns(
        pl.col("examples").fill_null([])
    )


def exhaustive_texts(context: CodeContext, settings: GenerationSettings) -> int:
    chunks = chunk_items(context.items, settings.items_per_call)
    return len(chunks) * settings.calls_per_chunk * settings.texts_per_call


def _follow_distribution(
    codes: list[str], real_codes: pl.Series, settings: GenerationSettings, seed: int
) -> list[int]:
    base = settings.min_per_code * len(codes)
    if base > settings.total_texts:
        raise InputError(
            f"generation.total_texts must be at least {base}, for {len(codes)} codes to have "
            f"{settings.min_per_code} texts each (generation.min_per_code)"
        )
    rows = dict(real_codes.value_counts().iter_rows())
    weights = np.array([rows.get(code, 0) for code in codes])
    rng = np.random.default_rng(stable_seed(seed, "distribution"))
    drawn = rng.multinomial(settings.total_texts - base, weights / weights.sum())
    return [settings.min_per_code + int(count) for count in drawn]


def shard_of(plan: pl.DataFrame, shard: int, shards: int) -> pl.DataFrame:
    """Whole codes, largest first, each to the shard that has the fewest texts so far."""
    loads = [(0, index) for index in range(shards)]
    own = []
    for code, texts in plan.sort("texts", "code", descending=[True, False])["code", "texts"].rows():
        load, index = loads[0]
        heapq.heapreplace(loads, (load + texts, index))
        if index == shard:
            own.append(code)
    return plan.filter(pl.col("code").is_in(own))


def quotas(plan: pl.DataFrame, contexts: Mapping[str, CodeContext]) -> list[Quota]:
    rows = plan.select("code", "texts", "examples").iter_rows()
    return [Quota(contexts[code], texts, examples) for code, texts, examples in rows]
