"""What real texts go on to say after their first clause, and how they link and end clauses."""

from random import Random

import polars as pl

from code2text.align.backoff import Backoff
from code2text.align.centroids import Centroids
from code2text.align.clauses import split_clauses
from code2text.align.shapes import case_of
from code2text.notice.model import Notice

_CAPITAL = "\x00"  # ends a link after which the clause takes a capital
# A clause is of another code when it is this close to it, and twice as close as to the text's own.
_MIN_COSINE = 0.25


class Sequels:
    def __init__(
        self,
        sample: pl.DataFrame,
        tokens: pl.DataFrame,
        conjunction: str | None,
        centroids: Centroids,
        notice: Notice,
        support: int,
    ) -> None:
        self._conjunction = f" {conjunction} "
        clauses = split_clauses(tokens, conjunction)
        text, link, first, last = pl.col("text"), pl.col("link"), pl.col("first"), pl.col("last")
        whole = pl.col("cut").is_null()
        later = clauses.filter(~link, ~first, whole | ~last).with_columns(text.str.strip_chars())
        self.clause_length = int(later.select(text.str.len_chars().median()).item() or 0)

        # Across the whole nomenclature, phrases and codes would meet by accident: hence `top`.
        phrases = later.with_columns(value=pl.when(~text.str.contains(r"\d")).then(text))
        self.phrases = Backoff(phrases, notice, support, content=True)
        compared = centroids.compare(later.filter(pl.len().over("text") < support))
        elsewhere = pl.col("near") > pl.max_horizontal(_MIN_COSINE, 2 * pl.col("own"))
        others = compared.with_columns(value=pl.when(elsewhere).then("rival"))
        self.other_codes = Backoff(others, notice, support, content=True, top=1)

        cases = sample.select("text_id", context=case_of(text))
        clauses = clauses.join(cases, on="text_id", maintain_order="left").with_columns(
            spaced=text.shift(1).str.extract(r"(\s*)$") + text,
            capital=pl.col("typed").shift(-1).str.contains(r"^\p{Lu}"),
        )
        links = clauses.filter(link, ~first, ~last, ~text.str.contains(r"""[)"“”«»'’]"""))
        capital = pl.when("capital").then(pl.lit(_CAPITAL)).otherwise(pl.lit(""))
        self._links = Backoff(links.with_columns(value=pl.col("spaced") + capital), notice, support)
        marks = pl.col("spaced").str.extract(r"(\s?\p{Terminal_Punctuation}*)$")
        endings = clauses.filter(last, whole).with_columns(
            value=pl.when(link).then(marks).otherwise(pl.lit(""))
        )
        self._endings = Backoff(endings, notice, support)

    def link(self, code: str, case: str, previous: str, clause: str, rng: Random) -> str | None:
        """The clause with what joins it to `previous`, or None if the link drawn does not fit."""
        link: str | None = self._links.draw(code, rng, case)
        if link is None or (self._conjunction in link and self._conjunction in previous + clause):
            return None
        if link.endswith(_CAPITAL):
            link, clause = link[:-1], capitalise(clause)
        return link + clause + ")" * link.count("(")

    def ending(self, code: str, case: str, rng: Random) -> str:
        return self._endings.draw(code, rng, case) or ""


def capitalise(text: str) -> str:
    return text[:1].title() + text[1:]
