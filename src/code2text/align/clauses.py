"""Texts as tokens and as clauses, in any script."""

import polars as pl

_MARKS = r"\p{Terminal_Punctuation}()"
# A token keeps the space after it, so that tokens join back into their text.
_TOKEN = rf"(?:(?:\d[.,]\d|[^\s'’{_MARKS}])+['’]?|[{_MARKS}]+|['’])\s*"
BOUNDARY = "|"
"""The `word` of a punctuation mark."""
# The share of a word's uses in which a comma is also seen, from which it is a conjunction.
_MIN_SWAPPED = 0.1
_FUNCTION_WORDS = 20
_MAX_OPENS = 0.01


def tokenise(texts: pl.DataFrame) -> pl.DataFrame:
    """One row per `token` of the rows `text_id, text`, with its lower-case `word`."""
    token, text_id = pl.col("token"), pl.col("text_id")
    worded = token.str.contains(r"[\p{L}\p{N}]")
    return (
        texts.with_columns(
            token=pl.col("text").str.extract_all(_TOKEN),
            shouted=~pl.col("text").str.contains(r"\b\p{Ll}"),
        )
        .drop("text")
        .explode("token")
        .drop_nulls("token")
        .with_columns(
            word=pl.when(worded)
            .then(token.str.strip_chars().str.to_lowercase())
            .otherwise(pl.lit(BOUNDARY)),
            first=text_id.is_first_distinct(),
            last=text_id.is_last_distinct(),
        )
    )


def usual_case(tokens: pl.DataFrame, support: int) -> pl.DataFrame:
    """`word, usual`: how it is mostly written in mid-sentence, where that is not lower case."""
    inner = tokens.filter(~pl.col("first"), ~pl.col("shouted"), pl.col("word").shift(1) != BOUNDARY)
    return (
        inner.group_by("word", usual=pl.col("token").str.strip_chars())
        .agg(texts=pl.col("text_id").n_unique())
        .sort("texts", "usual", descending=True)
        .unique("word", keep="first")
        .filter(pl.col("texts") >= support, pl.col("word") != BOUNDARY)
        .drop("texts")
    )


def uncapitalise(tokens: pl.DataFrame, usual: pl.DataFrame) -> pl.DataFrame:
    """Keep only the capitals that belong to a word, such as an acronym's. `typed` has them all."""
    token = pl.col("token")
    acronym = ~pl.col("shouted") & token.str.contains(r"\w\p{Lu}")
    plain = pl.when(acronym).then(token).otherwise(token.str.to_lowercase())
    return (
        tokens.join(usual, on="word", how="left", maintain_order="left")
        .with_columns(
            typed=token, token=pl.coalesce(pl.col("usual") + token.str.extract(r"(\s*)$"), plain)
        )
        .drop("usual")
    )


def find_conjunction(tokens: pl.DataFrame, support: int) -> str | None:
    """The word that most often stands where other texts have a comma: "and" in English."""
    word = pl.col("word")
    between = (
        tokens.select("first", "last", "word", before=word.shift(1), after=word.shift(-1))
        .filter(~pl.col("first"), ~pl.col("last"))
        .unique()
    )
    swapped = (word == BOUNDARY).any().over("before", "after")
    found = (
        between.with_columns(swapped=swapped)
        .filter(word != BOUNDARY)
        .group_by("word")
        .agg(count=pl.sum("swapped"), share=pl.mean("swapped"))
        .filter(pl.col("count") >= support, pl.col("share") >= _MIN_SWAPPED)
        .sort("count", "word", descending=True)
    )
    return found["word"][0] if found.height else None


def find_function_words(tokens: pl.DataFrame, support: int) -> tuple[set[str], set[str]]:
    """The most frequent words, and those of them that hardly ever open a text: "of", not "the"."""
    mark = pl.col("word") == BOUNDARY
    alone = (pl.col("first") | mark.shift(1)) & (pl.col("last") | mark.shift(-1))
    frequent = (
        tokens.with_columns(alone=alone)
        .filter(~mark)
        .group_by("word")
        .agg(texts=pl.n_unique("text_id"), opens=pl.mean("first"), alone=pl.mean("alone"))
        # In a script without spaces, a frequent "word" is a whole clause.
        .filter(pl.col("texts") >= support, pl.col("alone") < 0.5)
        .sort("texts", "word", descending=True)
        .head(_FUNCTION_WORDS)
    )
    return set(frequent["word"]), set(frequent.filter(pl.col("opens") <= _MAX_OPENS)["word"])


def split_clauses(tokens: pl.DataFrame, conjunction: str | None) -> pl.DataFrame:
    """Each text's clauses and what stands between them (`link`), in order."""
    link = pl.col("word").is_in([BOUNDARY, *filter(None, [conjunction])])
    return (
        tokens.with_columns(link=link)
        .group_by(run=pl.struct("text_id", "link").rle_id(), maintain_order=True)
        .agg(
            pl.first("text_id", "code", "cut", "link", "first", "word"),
            pl.last("last"),
            pl.col("token", "typed").str.join(""),
        )
        .rename({"token": "text"})
    )
