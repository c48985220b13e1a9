"""The drafts and their clauses, each with its chance of being used.

An LLM asked for variety writes more exotic texts than people do. So a piece is drawn by the ratio
of its words' frequencies in real texts and in drafts: tempered, so that all keep a chance.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

import polars as pl

from code2text.align.backoff import Choice
from code2text.align.clauses import BOUNDARY
from code2text.align.sample import VOICE

_SMOOTHING = 3  # texts added to both sides, so that a word that neither has weighs nothing
_MAX_LOG_RATIO = 2
# The power of the ratio, the log weight of each word, and that of a word that real texts seldom
# have. People add short, ordinary clauses; but a rare code's drafts need their rare words.
_DRAFT, _CLAUSE, _EVEN = (0.5, -0.1, 0), (0.7, -0.3, -1.2), (0, 0, 0)


@dataclass(frozen=True, eq=False)
class Piece:
    """A draft without its final stop, or one of its clauses."""

    draft: int
    code: str
    tokens: tuple[str, ...]
    words: tuple[str, ...]
    ratios: tuple[float, ...]
    rare: tuple[bool, ...]

    def clauses(self) -> Iterator["Piece"]:
        for is_mark, run in groupby(range(len(self.words)), lambda n: self.words[n] == BOUNDARY):
            places = list(run)
            own = slice(places[0], places[-1] + 1)
            if not is_mark:
                columns = self.tokens[own], self.words[own], self.ratios[own], self.rare[own]
                yield Piece(self.draft, self.code, *columns)


class Pieces:
    """`drafts` and `clauses` draw a piece of a code."""

    def __init__(self, tokens: pl.DataFrame, conjunction: str | None, *, weighted: bool) -> None:
        """`tokens` are those of the drafts, as `with_ratios` gives them."""
        stop = pl.col("last") & pl.col("token").str.contains(r"^\p{Terminal_Punctuation}+$")
        rows = tokens.filter(~stop).group_by("text_id", "code", maintain_order=True)
        by_code = defaultdict(list)
        for draft, code, *columns in rows.agg("token", "word", "ratio", "rare").iter_rows():
            by_code[code].append(Piece(draft, code, *map(tuple, columns)))
        clauses = {
            code: [c for draft in drafts for c in draft.clauses() if c.words[0] != conjunction]
            for code, drafts in by_code.items()
        }
        self.drafts = _choices(by_code, *(_DRAFT if weighted else _EVEN))
        self.clauses = _choices(clauses, *(_CLAUSE if weighted else _EVEN))


def _choices(
    pieces: Mapping[str, list[Piece]], power: float, per_word: float, per_rare: float
) -> dict[str, Choice]:
    def weight(piece: Piece) -> float:
        ratio = min(_MAX_LOG_RATIO, sum(piece.ratios))
        return math.exp(power * ratio + per_word * len(piece.words) + per_rare * sum(piece.rare))

    return {code: Choice.of({p: weight(p) for p in own}) for code, own in pieces.items()}


def with_ratios(real: pl.DataFrame, drafts: pl.DataFrame, support: int) -> pl.DataFrame:
    """The drafts' tokens with a log `ratio`, from their code's texts or else from all codes'."""
    keys, seen, expected = ["code", "word"], pl.col("seen"), pl.col("expected")
    counts = (
        _texts(real, keys, "seen")
        .join(_texts(drafts, keys, "written"), on=keys, how="full", coalesce=True)
        .fill_null(0)
        .join(_texts(real, ["code"], "real"), on="code")
        .join(_texts(drafts, ["code"], "drafts"), on="code")
        .with_columns(expected=pl.col("written") * pl.col("real") / pl.col("drafts"))
        .sort(keys)  # so that sums do not depend on the order in which threads finish
    )
    voice = (VOICE / pl.col("real")).clip(0, 1)
    overall = counts.group_by("word").agg(
        (seen * voice).sum(), (expected * voice).sum(), shared=seen.sum() >= support
    )
    own = counts.filter(pl.max_horizontal(seen, expected) >= support)
    own = own.with_columns(shared=seen >= support)
    ratio = ((seen * pl.col("shared") + _SMOOTHING) / (expected + _SMOOTHING)).log()
    return (
        drafts.join(own.select(*keys, own=ratio), on=keys, how="left", maintain_order="left")
        .join(
            overall.select("word", "shared", overall=ratio),
            on="word",
            how="left",
            maintain_order="left",
        )
        .with_columns(
            ratio=pl.coalesce("own", "overall", 0).round(3), rare=~pl.col("shared").fill_null(False)
        )
    )


def _texts(tokens: pl.DataFrame, keys: list[str], name: str) -> pl.DataFrame:
    words = tokens.filter(pl.col("word") != BOUNDARY)
    return words.group_by(keys).agg(pl.n_unique("text_id").alias(name))
