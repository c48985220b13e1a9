"""Words that many real texts put between two words of a draft: openers, asides and closers.

"[the purchase and] sale of [all] goods [in bulk]": the words on both sides are the context, which
keeps the grammar right without knowing any.
"""

from collections.abc import Collection, Sequence
from random import Random

import polars as pl

from code2text.align.backoff import Backoff, Choice
from code2text.align.clauses import BOUNDARY
from code2text.notice.model import Notice

START = "^"
_MAX_TOKENS = 8

Template = tuple[str | Choice, ...]
"""A draft's tokens, and between them the gaps that may be filled."""


class Fillers:
    def __init__(
        self, tokens: pl.DataFrame, function_words: Collection[str], notice: Notice, support: int
    ) -> None:
        self._function_words = function_words
        self._table = Backoff(_gaps(tokens, function_words, support), notice, support, content=True)

    def template(
        self, code: str, tokens: Sequence[str], words: Sequence[str], start: str
    ) -> Template:
        """`start` is START for the words that open a text, and BOUNDARY for a later clause."""
        parts: list[str | Choice] = []
        padded = [start, *words, BOUNDARY, BOUNDARY]
        for place, token in enumerate([*tokens, ""]):
            before, word, after = padded[place : place + 3]
            context = f"{before} {word}" + f" {after}" * (word in self._function_words)
            if context in self._table.contexts:
                parts.append(self._table.choice(code, context))
            parts.append(token)
        return tuple(parts)


def fill(template: Template, rng: Random) -> str:
    parts = [part if isinstance(part, str) else part.draw(rng) or "" for part in template]
    return " ".join("".join(parts).split())


def _gaps(tokens: pl.DataFrame, function_words: Collection[str], support: int) -> pl.DataFrame:
    """What stands between two words of the real texts: a frequent filler, or null for nothing."""
    word, last = pl.col("word"), pl.col("last")
    # Where a form cut the text, nobody knows what came next.
    whole = pl.col("cut").is_null()
    following = pl.when(~last).then(word.shift(-1)).when(whole).then(pl.lit(BOUNDARY))
    # "of" says too little about what may come before it, so the next word counts too.
    right = pl.when(word.is_in(list(function_words))).then(word + " " + following).otherwise(word)
    rows = tokens.with_columns(
        before=pl.when("first").then(pl.lit(START)).otherwise(word.shift(1)),
        right=right,
        after=following,
    ).with_columns(next_right=pl.when(last).then("after").otherwise(pl.col("right").shift(-1)))
    before, nothing = pl.col("before"), pl.lit(None, pl.String)
    gaps = [
        rows.select("code", "text_id", context=before + " " + pl.col("right"), value=nothing),
        rows.filter(last).select(
            "code", "text_id", context=word + " " + pl.col("after"), value=nothing
        ),
    ]
    for size in range(1, _MAX_TOKENS + 1):
        span = [pl.col("token").shift(-n) for n in range(size)]
        final, after = word.shift(1 - size), pl.col("after").shift(1 - size)
        marked = pl.any_horizontal(word.shift(-n) == BOUNDARY for n in range(size))
        text, closes = pl.concat_str(span), after == BOUNDARY
        fillers = rows.with_columns(
            context=before + " " + pl.col("next_right").shift(1 - size),
            value=pl.when(closes).then(" " + text.str.strip_chars()).otherwise(text),
        ).filter(
            pl.col("text_id").shift(1 - size) == pl.col("text_id"),
            word != BOUNDARY,
            (before == START) | ~marked,  # only an opener may be several clauses
            ~(closes & before.is_in([START, BOUNDARY])),  # a whole clause is a phrase
            word != after,  # these two would say a word of the draft twice
            final != before,
            ~pl.col("value").str.contains(r"\d"),
        )
        frequent = pl.len().over("context", "value") >= support
        gaps.append(fillers.select("code", "text_id", "context", "value").filter(frequent))
    seen = pl.concat(gaps).drop_nulls("context")
    return seen.filter(pl.col("value").is_not_null().any().over("context"))
